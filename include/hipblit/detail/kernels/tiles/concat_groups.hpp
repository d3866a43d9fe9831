#pragma once

// Launches concat_tiles: chooses a tile's rows, packs the parts into groups that fit a tile, and
// cuts up any part that is too wide for one.

#include <cstdint>

#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/tiles/concat_tiles.hpp"

namespace hipblit::detail {

/// The tile of a list, and a walk over its parts.
class concat_groups {
 public:
  /// Some bytes of a part's rows, and their place in a group.
  struct entry {
    std::int64_t part, offset;
    int width;
    int first_slot, first_chunk;
  };

  /// The entries of a tile so far.
  struct group {
    int entries = 0, width = 0;
    int own_slots = 0, own_chunks = 0, own_runs = 0;
  };

  int rows = 0;
  int own_slack = 0, whole_slack = 0;

  HIPBLIT_OUT_OF_LINE concat_groups(const panel_list& list, const tile_budget& budget,
                                    int max_group)
      : list_(list), budget_(budget), max_group_(max_group), row_bytes_(list.row_bytes()) {
    const int tile_bytes = lesser(budget.load_slots, budget.store_slots) * chunk_bytes;
    // With this many rows, the parts' runs are about as long as the whole's.
    int square = 1;
    while (std::int64_t{2} * square * square * row_bytes_ <=
           tile_bytes * lesser<std::int64_t>(list.work.size, max_group * 2))
      square *= 2;
    // Short runs cost more to write than to read.
    if (splitting()) square *= 2;

    // Whole rows make the whole one run, which is worth shorter runs in the parts.
    const std::int64_t fewest =
        lesser<std::int64_t>(divide_up(square, splitting() ? 2 : 4), list.extent(1));
    for (std::int64_t wanted = tile_bytes / row_bytes_;
         wanted >= fewest && list.work.size <= max_group; wanted = rows - 1 - rows / 16) {
      set_rows(rounded(wanted));
      if (fits_one_group()) return;
    }
    whole_rows_ = false;
    for (set_rows(square); rows > 1 && widest_ < 2 * sector_bytes;) set_rows(rows / 2);
  }

  [[nodiscard]] bool has_whole_rows() const { return whole_rows_; }
  [[nodiscard]] bool done() const { return part_ == list_.work.size; }

  /// Takes the next entry into `into`, if it fits there.
  HIPBLIT_OUT_OF_LINE bool take(group& into, entry& taken) {
    if (done() || into.entries == max_group_) return false;
    const int width = to_int(lesser(list_.work[part_].pixel_bytes() - offset_, widest_));
    const panel_layout own =
        panel_layout::of(rows, width + to_int(list_.folded_bytes(part_)),
                         to_int(list_.own_stride(part_, 1)), !splitting(), own_slack);
    const group grown{into.entries + 1, into.width + width * list_.passes(),
                      into.own_slots + own.slot_count, into.own_chunks + own.image_chunks,
                      into.own_runs + (own.one_run ? 1 : rows)};
    if (into.entries > 0 && !whole_rows_ && !fits(grown)) return false;
    taken = {part_, offset_, width, into.own_slots, into.own_chunks};
    into = grown;
    offset_ += width;
    if (offset_ == list_.work[part_].pixel_bytes()) {
      ++part_;
      offset_ = 0;
    }
    return true;
  }

  [[nodiscard]] panel_layout whole_layout(int width) const {
    return panel_layout::of(rows, width, to_int(list_.whole_stride(1)), splitting(), whole_slack);
  }

  [[nodiscard]] int image_bytes(const group& tile) const {
    return chunk_bytes * (splitting() ? whole_layout(tile.width).image_chunks : tile.own_chunks);
  }

  [[nodiscard]] HIPBLIT_OUT_OF_LINE swizzle swizzled() const {
    if (splitting() && whole_rows_ && budget_.source_lane < 4) return swizzle_for_split();
    // None if, as for RGB and alpha, each thread's picks are an odd number of words past the
    // last's.
    bool spread = !splitting() && list_.folded == 0 && chunk_bytes % row_bytes_ == 0;
    for (std::int64_t i = 0; spread && i < list_.work.size; ++i)
      spread = list_.own_stride(i, 1) * chunk_bytes / row_bytes_ % 8 == 4;
    return spread ? swizzle::by(0) : swizzle::by();
  }

  [[nodiscard]] int row_tiles() const { return to_int(divide_up(list_.extent(1), rows)); }

  /// For a launch of so many `tiles`, whose groups have this average `width`.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE tile_series series(std::int64_t tiles, int width,
                                                       int setup_instructions) const {
    std::int64_t pitches = list_.whole_stride(1);
    std::int64_t widest = magnitude(pitches);
    for (std::int64_t i = 0; i < list_.work.size; ++i) {
      pitches |= list_.own_stride(i, 1);
      widest = greater(widest, magnitude(list_.own_stride(i, 1)));
    }
    return tile_series::of(row_tiles(), 0, to_int(list_.extent(1) / rows),
                           alignment_period(rows * pitches, chunk_bytes), rows * widest,
                           budget_.series_length(tiles, 2 * list_.extent(1) * width / row_tiles(),
                                                 setup_instructions));
  }

 private:
  static constexpr int max_width = 4096;  // so that the columns' table is no larger than an image

  [[nodiscard]] bool splitting() const { return list_.work.call.splitting(); }

  /// By trying each on a few picks of a block's first threads.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE swizzle swizzle_for_split() const {
    const int step = whole_layout(to_int(row_bytes_)).step;
    constexpr int samples = 2;
    int places[samples][swizzle::banks] = {};
    int thread = 0;
    for (int i = 0, column = step < 0 ? (1 - rows) * step : 0; i < list_.work.size; ++i) {
      const int width = to_int(list_.work[i].pixel_bytes());
      for (int byte = 0; byte < rows * width && thread < swizzle::banks;
           byte += chunk_bytes, ++thread) {
        for (int s = 0; s < samples; ++s)
          places[s][thread] = (byte + 6 * s) / width * step + column + (byte + 6 * s) % width;
      }
      column += width;
    }
    return swizzle::best_for(places);
  }

  /// Whole sectors of rows where that wastes little, so that tiles of packed rows start aligned.
  static std::int64_t rounded(std::int64_t count) {
    return round_down(count, lesser<std::int64_t>(floor_power_of_two(count / 4), sector_bytes));
  }

  HIPBLIT_OUT_OF_LINE void set_rows(std::int64_t wanted) {
    rows = to_int(lesser(wanted, list_.extent(1)));
    // A panel this wide always fits, even with gaps and slack in each row.
    constexpr int spare_chunks = 3;
    const int row_chunks =
        greater(lesser(budget_.load_slots, budget_.store_slots) / rows - spare_chunks, 0);
    widest_ = whole_rows_ ? INT32_MAX
                          : clamped(round_down(row_chunks * chunk_bytes, sector_bytes),
                                    sector_bytes, max_width);

    // Runs start at each row, but at each tile where packed rows move together.
    const auto run_starts = [&](std::int64_t pitch, std::int64_t width) {
      return pitch == width && width <= widest_ ? rows * pitch : pitch;
    };
    std::int64_t own_bits = 0;
    std::int64_t whole_bits =
        list_.work.in_whole(0) |
        (whole_rows_ ? run_starts(list_.whole_stride(1), row_bytes_) : list_.whole_stride(1));
    for (int k = 2; k < list_.rank(); ++k) whole_bits |= list_.whole_stride(k);
    for (std::int64_t i = 0; i < list_.work.size; ++i) {
      const std::int64_t width = list_.work[i].pixel_bytes();
      own_bits |=
          list_.lowest(i) | run_starts(list_.own_stride(i, 1), width + list_.folded_bytes(i));
      for (int k = 2; k < list_.rank(); ++k) own_bits |= list_.own_stride(i, k);
      whole_bits |= whole_rows_ ? 0 : width;
    }
    own_slack = chunk_bytes - common_alignment(own_bits, chunk_bytes);
    whole_slack = chunk_bytes - common_alignment(whole_bits, chunk_bytes);
  }

  [[nodiscard]] HIPBLIT_OUT_OF_LINE bool fits(const group& tile) const {
    const int whole_slots = whole_layout(tile.width).slot_count;
    return (splitting() ? whole_slots : tile.own_slots) <= budget_.load_slots &&
           (splitting() ? tile.own_slots : whole_slots) <= budget_.store_slots &&
           image_bytes(tile) <= budget_.image_bytes() && tile.width <= max_width;
  }

  [[nodiscard]] HIPBLIT_OUT_OF_LINE bool fits_one_group() const {
    concat_groups trial = *this;
    group all;
    for (entry taken{}; trial.take(all, taken);) {
    }
    return trial.done() && fits(all);
  }

  const panel_list& list_;
  tile_budget budget_;
  int max_group_;
  std::int64_t row_bytes_;
  bool whole_rows_ = true;
  int widest_ = 0;
  std::int64_t part_ = 0, offset_ = 0;  // of the next entry
};

inline constexpr int most_group_parts(bool has_tables) { return has_tables ? 64 : 128; }

/// Lanes are the widest of 1, 2 and 4 bytes that fit.
inline tile_budget concat_tiles_budget(const job& list, const tuning& tuned) {
  const int lane = common_alignment(list.alignment_bits(), 4);
  return tile_budget::of(lane, lane, thread_slots::of(1, 1, tile_views::several), list.bytes(),
                         tuned);
}

/// Fills a kernel's table from `groups`. Returns the bytes of shared memory.
template <class Op, class Transform>
HIPBLIT_OUT_OF_LINE int take_groups(concat_tiles_kernel<Op>& body, concat_groups& groups,
                                    const panel_list& list,
                                    [[maybe_unused]] const Transform& transform, int capacity) {
  int shared_bytes = 0;
  int count = 0;
  int most_entries = 0;
  panel_table& table = body.table;
  while (!groups.done() && table.count < capacity) {
    concat_groups::group tile;
    for (concat_groups::entry taken{}; table.count < capacity && groups.take(tile, taken);) {
      const int entry = table.append(list, taken.part, taken.width, taken.offset);
      table.set(entry, panel_table::places, taken.first_chunk << 16 | taken.first_slot);
      if constexpr (Op::converts) table.set_op(entry, transform.op_for(list.work[taken.part]));
    }
    most_entries = greater(most_entries, tile.entries);
    body.group_start[++count] = static_cast<std::uint8_t>(table.count);
    shared_bytes = greater(
        shared_bytes, greater(groups.image_bytes(tile),
                              body.column_place(tile.entries, body.lane.lanes_in(tile.width))));
  }
  body.groups = divider(count);
  shared_bytes = round_up(shared_bytes, 2 * line_bytes);
  if constexpr (Op::table_bytes > 0) body.first_channel = shared_bytes / Op::table_bytes;
  return shared_bytes + most_entries * Op::table_bytes;
}

template <class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status launch_concat_tiles(const launcher<Executor>& on, const panel_list& list,
                                               const Transform& transform) {
  using op = typename Transform::part_op;
  const tile_budget budget = concat_tiles_budget(list.work, on.tuned());
  const int capacity = lesser(panel_capacity(list, op_words<op>), on.tuned().limits.parts);
  concat_groups groups(list, budget, most_group_parts(op::converts));
  // Parts that were cut up may overflow the table.
  for (int i = 0; !groups.done(); ++i) {
    concat_tiles_kernel<op> body{};
    body.lane = lane_size<verbatim>::of(budget.dest_lane);
    body.table.describe(list, op_words<op>);
    const int shared_bytes = take_groups(body, groups, list, transform, capacity);
    const std::int64_t across = list.rows() / list.extent(1) * body.groups.value;
    const int width = body.table.get(body.table.count, panel_table::start);
    body.swizzled = groups.swizzled();
    body.tile_rows = groups.rows;
    body.own_slack = groups.own_slack;
    body.whole_slack = groups.whole_slack;
    body.passes = list.passes();
    body.pass_bytes = divider(width);
    body.series = groups.series(
        across * groups.row_tiles(), body.passes * width / body.groups.value,
        panel_setup_instructions(body.table.count / body.groups.value, op::converts, budget));
    body.series_rows = body.series.length > 1 ? groups.rows << body.series.period_bits : 0;
    body.row_blocks = divider(body.series.blocks());
    HIPBLIT_TRY((i == 0 && groups.done() ? on : on.overlapping(i, groups.done()))
                    .launch(body, across * body.series.blocks(), shared_bytes));
  }
  return {};
}

}  // namespace hipblit::detail
