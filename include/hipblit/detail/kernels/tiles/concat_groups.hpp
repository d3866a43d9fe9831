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
    int own_slots = 0, own_chunks = 0;
  };

  int rows = 0;
  int own_slack = 0, whole_slack = 0;

  HIPBLIT_OUT_OF_LINE concat_groups(const copy_list& list, const tile_budget& budget, int max_group)
      : list_(list),
        budget_(budget),
        max_group_(max_group),
        row_bytes_(list.bytes() / list.rows()) {
    const int tile_bytes = lesser(budget.load_slots, budget.store_slots) * chunk_bytes;
    // With this many rows, the parts' runs are about as long as the whole's.
    int square = 1;
    while (std::int64_t{2} * square * square * row_bytes_ <=
           tile_bytes * lesser<std::int64_t>(list.size, max_group * 2))
      square *= 2;
    // Short runs cost more to write than to read.
    if (splitting()) square *= 2;

    // Whole rows make the whole one run, which is worth shorter runs in the parts.
    const std::int64_t fewest =
        lesser<std::int64_t>(divide_up(square, splitting() ? 2 : 4), list.extent(1));
    for (std::int64_t wanted = tile_bytes / row_bytes_; wanted >= fewest && list.size <= max_group;
         wanted = rows - 1 - rows / 16) {
      set_rows(rounded(wanted));
      if (fits_one_group()) return;
    }
    whole_rows_ = false;
    for (set_rows(square); rows > 1 && widest_ < 2 * sector_bytes;) set_rows(rows / 2);
  }

  [[nodiscard]] bool done() const { return part_ == list_.size; }

  /// Takes the next entry into `into`, if it fits there.
  HIPBLIT_OUT_OF_LINE bool take(group& into, entry& taken) {
    if (done() || into.entries == max_group_) return false;
    const int width = to_int(lesser(list_[part_].pixel_bytes() - offset_, widest_));
    const panel_layout own =
        panel_layout::of(rows, width, to_int(list_.own_stride(part_, 1)), !splitting(), own_slack);
    const group grown{into.entries + 1, into.width + width, into.own_slots + own.slot_count,
                      into.own_chunks + own.image_chunks};
    if (into.entries > 0 && !whole_rows_ && !fits(grown)) return false;
    taken = {part_, offset_, width, into.own_slots, into.own_chunks};
    into = grown;
    offset_ += width;
    if (offset_ == list_[part_].pixel_bytes()) {
      ++part_;
      offset_ = 0;
    }
    return true;
  }

  [[nodiscard]] int image_bytes(const group& tile) const {
    return chunk_bytes * (splitting() ? whole_layout(tile.width).image_chunks : tile.own_chunks);
  }

  [[nodiscard]] HIPBLIT_OUT_OF_LINE swizzle swizzled() const {
    if (splitting() && whole_rows_ && budget_.source_lane < 4) return swizzle_for_split();
    // None if, as for RGB and alpha, each thread's picks are an odd number of words past the
    // last's.
    bool spread = !splitting() && chunk_bytes % row_bytes_ == 0;
    for (std::int64_t i = 0; spread && i < list_.size; ++i)
      spread = list_.own_stride(i, 1) * chunk_bytes / row_bytes_ % 8 == 4;
    return spread ? swizzle::by(0) : swizzle::by();
  }

  [[nodiscard]] int row_tiles() const { return to_int(divide_up(list_.extent(1), rows)); }

  /// For a launch of so many `tiles`, whose groups have this average `width`.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE tile_series series(std::int64_t tiles, int width,
                                                       int setup_instructions) const {
    std::int64_t pitches = list_.whole_stride(1);
    std::int64_t widest = magnitude(pitches);
    for (std::int64_t i = 0; i < list_.size; ++i) {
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

  [[nodiscard]] bool splitting() const { return list_.call.splitting(); }

  /// By trying each on a few picks of a block's first threads.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE swizzle swizzle_for_split() const {
    const int step = whole_layout(to_int(row_bytes_)).step;
    constexpr int samples = 2;
    int places[samples][swizzle::banks] = {};
    int thread = 0;
    for (int i = 0, column = step < 0 ? (1 - rows) * step : 0; i < list_.size; ++i) {
      const int width = to_int(list_[i].pixel_bytes());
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
        list_.in_whole(0) | list_.whole_stride_bits(2) |
        (whole_rows_ ? run_starts(list_.whole_stride(1), row_bytes_) : list_.whole_stride(1));
    for (std::int64_t i = 0; i < list_.size; ++i) {
      own_bits |= list_.own(i) | list_.own_stride_bits(i, 2) |
                  run_starts(list_.own_stride(i, 1), list_[i].pixel_bytes());
      whole_bits |= whole_rows_ ? 0 : list_[i].pixel_bytes();
    }
    own_slack = chunk_bytes - common_alignment(own_bits, chunk_bytes);
    whole_slack = chunk_bytes - common_alignment(whole_bits, chunk_bytes);
  }

  [[nodiscard]] panel_layout whole_layout(int width) const {
    return panel_layout::of(rows, width, to_int(list_.whole_stride(1)), splitting(), whole_slack);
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

  const copy_list& list_;
  tile_budget budget_;
  int max_group_;
  std::int64_t row_bytes_;
  bool whole_rows_ = true;
  int widest_ = 0;
  std::int64_t part_ = 0, offset_ = 0;  // of the next entry
};

/// Fills a kernel's table from `groups`. Returns the bytes of shared memory.
template <class Kernel, class Transform>
HIPBLIT_OUT_OF_LINE int take_groups(Kernel& body, concat_groups& groups, const copy_list& list,
                                    [[maybe_unused]] const Transform& transform, int capacity) {
  int shared_bytes = 0;
  int count = 0;
  int most_entries = 0;
  auto& parts = body.table.parts;
  while (!groups.done() && parts.count < capacity) {
    concat_groups::group tile;
    for (concat_groups::entry taken{}; parts.count < capacity && groups.take(tile, taken);) {
      if (parts.count == 0) body.table.whole = list.in_whole(taken.part) + taken.offset;
      const int entry = body.table.append(list, taken.part, taken.width, taken.offset);
      parts.set(entry, Kernel::places_field, taken.first_chunk << 16 | taken.first_slot);
      if constexpr (Transform::op_type::converts)
        parts.set_value(entry, Kernel::op_field, transform.op_for(list[taken.part]));
    }
    most_entries = greater(most_entries, tile.entries);
    body.group_start[++count] = static_cast<std::uint8_t>(parts.count);
    shared_bytes = greater(
        shared_bytes, greater(groups.image_bytes(tile),
                              Kernel::column_place(tile.entries, body.lane.lanes_in(tile.width))));
  }
  body.groups = divider<int>(count);
  shared_bytes = round_up(shared_bytes, 2 * line_bytes);
  constexpr int table_bytes = Transform::op_type::table_bytes;
  if constexpr (table_bytes > 0) body.first_channel = shared_bytes / table_bytes;
  return shared_bytes + most_entries * table_bytes;
}

template <class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status launch_concat_tiles(const launcher<Executor>& on, const copy_list& list,
                                               const Transform& transform) {
  using kernel_type = concat_tiles_kernel<typename Transform::op_type>;
  const auto lane = lane_size<verbatim>::dividing(list.alignment_bits());
  const tile_budget budget = kernel_type::thread_type::budget(lane, list.bytes(), on.tuned());
  const int capacity =
      lesser(concat_capacity(list, kernel_type::table_words, kernel_type::kernel_words),
             on.tuned().limits.parts);
  concat_groups groups(list, budget, kernel_type::max_group);
  // Parts that were cut up may overflow the table.
  for (int i = 0; !groups.done(); ++i) {
    kernel_type body{};
    body.lane = lane;
    body.table.describe(list);
    const int shared_bytes = take_groups(body, groups, list, transform, capacity);
    const std::int64_t across = list.rows() / list.extent(1) * body.groups.value;
    body.swizzled = groups.swizzled();
    body.tile_rows = groups.rows;
    body.own_slack = groups.own_slack;
    body.whole_slack = groups.whole_slack;
    const int width = body.table.parts.get(body.table.parts.count, body.table.start);
    body.series = groups.series(across * groups.row_tiles(), width / body.groups.value,
                                body.setup_instructions(budget));
    body.series_rows = body.series.length > 1 ? groups.rows << body.series.period_bits : 0;
    body.row_blocks = divider<int>(body.series.blocks());
    HIPBLIT_TRY((i == 0 && groups.done() ? on : on.overlapping(i, groups.done()))
                    .launch(body, across * body.series.blocks(), shared_bytes));
  }
  return {};
}

}  // namespace hipblit::detail
