#pragma once

// Tiles of a concat or a split whose parts are narrow, and lie side by side.

#include <cstddef>
#include <cstdint>

#include "hipblit/detail/kernels/tiles/panel.hpp"
#include "hipblit/detail/kernels/tiles/panel_table.hpp"
#include "hipblit/detail/kernels/tiles/tile_series.hpp"

namespace hipblit::detail {

/// Panels are found by a search, and each may have a table to fill.
inline int panel_setup_instructions(int entries, bool has_tables, const tile_budget& budget) {
  const setup_weights& w = *budget.setup;
  const int search_rounds = 31 - __builtin_clz(static_cast<unsigned>(entries));
  return w.panels + budget.thread_picks * (w.panel_pick + w.search_round * search_rounds) +
         (has_tables ? w.op_tables + w.op_table * entries : 0);
}

/// The entries of the table are cut into groups, each as wide as a tile. Shared memory holds the
/// image and the `Op`'s tables. Until the picks are known, the image's room holds the panels, and
/// for each lane of a row its source's origin and step in the image.
template <class Op>
struct concat_tiles_kernel {
  static constexpr const char* name = "concat_tiles";
  using index_type = int;

  static constexpr int max_entries = panel_table::words / (panel_table::own_strides + 1);
  using thread_type = tile_thread<Op, verbatim, tile_views::several>;

  lane_size<verbatim> lane;
  int tile_rows;
  int series_rows;  ///< from one tile of a series to the next; 0 if each has only one
  int own_slack, whole_slack;
  int first_channel;  ///< the `Op`'s, for a group's first entry
  swizzle swizzled;
  divider groups, row_blocks;
  int passes;          ///< of a row through the parts
  divider pass_bytes;  ///< if there are several
  tile_series series;
  std::uint8_t group_start[max_entries + 1];
  panel_table table;

  /// Neighbouring threads read columns 16 apart, which the padding spreads over the banks.
  HIPBLIT_INLINE static constexpr int column_place(int entries, int column) {
    return panel_place(entries + 1) + 4 * (column + (column >> 4));
  }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const division group = groups.divide(to_int(block.index));
    const division down = row_blocks.divide(group.quotient);
    const tile_series::share mine = series.share_of(down.remainder);
    if (mine.count == 0) return;
    const int first = group_start[group.remainder];
    const int count = group_start[group.remainder + 1] - first;

    block.threads([&](int thread) {
      if (thread <= count)
        block.put(panel_place(thread), panel_of(first, count, thread, down.quotient, mine));
    });
    block.barrier();

    auto threads = block.template registers<thread_type>();
    block.threads([&](int thread) {
      find_loads(block, thread, count, threads[thread]);
      threads[thread].load(block, mine.count, true);
      fill_columns(block, thread, first, count);
      if constexpr (Op::table_bytes > 0) {
        HIPBLIT_ROLLED
        for (int i = 0; i < count; ++i)
          table.op<Op>(first + i).fill_table(block, thread, first_channel + i);
      }
    });
    block.barrier();
    block.threads([&](int thread) { find_stores(block, thread, count, threads[thread]); });
    move_tiles(block, threads, mine.count, true, verbatim{}, lane, {},
               [](const auto&... /*unchanged*/) {});
  }

 private:
  HIPBLIT_INLINE static constexpr int panel_place(int i) { return i * to_int(sizeof(panel)); }

  /// Panel `i` of a group of `count` entries from `first`. The last is the whole's.
  [[nodiscard]] HIPBLIT_INLINE panel panel_of(int first, int count, int i, int outer,
                                              const tile_series::share& mine) const {
    const bool is_whole = i == count;
    const int entry = first + (is_whole ? 0 : i);
    const auto start_of = [&](int e) { return table.get(e, panel_table::start); };
    const auto stride_of = [&](int k) -> std::int64_t {
      return is_whole ? table.axes[k].stride : table.get(entry, panel_table::own_strides + k);
    };
    const int all_rows = table.axes[0].extent.value;
    const int rows = lesser(tile_rows, all_rows - mine.first * tile_rows);
    const part_place at = table.locate(entry, outer * all_rows + mine.first * tile_rows);

    panel made{};
    made.pitch = to_int(stride_of(0));
    made.column = start_of(entry) - start_of(first);
    made.width = is_whole ? passes * (start_of(first + count) - start_of(entry))
                          : start_of(entry + 1) - start_of(entry) + table.folded_bytes(entry);
    const panel_layout layout =
        panel_layout::of(tile_rows, made.width, made.pitch, is_whole == table.splitting,
                         is_whole ? +whole_slack : +own_slack);
    const int places = is_whole ? 0 : table.get(entry, panel_table::places);
    const int reach = layout.one_run ? (rows - 1) * made.pitch : 0;
    made.start = (is_whole ? +at.whole : +at.own) + lesser(reach, 0);
    made.step = layout.step;
    made.runs = layout.one_run ? 1 : rows;
    made.run_bytes = magnitude(reach) + made.width;
    made.run_chunks = layout.run_chunks;
    made.first_slot = places & 0xffff;
    made.image = (places >> 16) * chunk_bytes + misalignment(made.start);
    made.origin = made.image - lesser(reach, 0);
    made.chunks_reciprocal = small_reciprocal(made.run_chunks);
    made.lanes_reciprocal = small_reciprocal(lane.lanes_in(made.width));

    const std::int64_t travel = std::int64_t{mine.count - 1} * series_rows * made.pitch;
    const address corner = is_whole ? table.whole + start_of(entry) : table.own(entry);
    made.low = corner - lesser(travel, 0);
    made.high = corner + made.width - greater(travel, 0);
    HIPBLIT_ROLLED
    for (int k = 0; k < table.rank; ++k) {
      const std::int64_t span = (table.axes[k].extent.value - 1) * stride_of(k);
      made.low += lesser(span, 0);
      made.high += greater(span, 0);
    }
    return made;
  }

  /// In chunks.
  [[nodiscard]] HIPBLIT_INLINE int tile_step(const panel& moved) const {
    return series_rows * moved.pitch >> 4;
  }

  /// The whole's panel, or the last of the parts' whose `field` is at most `value`.
  template <class Block>
  HIPBLIT_INLINE static int find_panel(const Block& block, bool in_whole, int count, int field,
                                       int value) {
    return in_whole ? count : last_at_most(count, value, [&](int i) {
      return block.template get<int>(panel_place(i) + field);
    });
  }

  template <class Block>
  HIPBLIT_INLINE void find_loads(const Block& block, int thread, int count,
                                 thread_type& mine) const {
    HIPBLIT_UNROLL
    for (int i = 0; i < thread_type::load_slots; ++i) {
      const int slot = i * block_threads + thread;
      const int number =
          find_panel(block, table.splitting, count, offsetof(panel, first_slot), slot);
      const auto from = block.template get<panel>(panel_place(number));
      const panel::slot_place place = from.place_of(slot);
      mine.loads[i] = {place.at, 0, tile_step(from)};
      if constexpr (Op::converts) mine.loads[i].set_channel(first_channel + number);
      if (!place.exists) continue;
      mine.loads[i].packed |=
          swizzled(static_cast<std::uint32_t>(from.image + place.run * from.step + place.byte));
      mine.loads[i].cover_within(place.at, from.low, from.high);
    }
  }

  template <class Block>
  HIPBLIT_INLINE void fill_columns(const Block& block, int thread, int first, int count) const {
    const int width = block.template get<int>(panel_place(count) + to_int(offsetof(panel, width)));
    HIPBLIT_ROLLED
    for (int column = thread * lane.bytes(); column < width;
         column += block_threads * lane.bytes()) {
      const division pass = passes > 1 ? pass_bytes.divide(column) : division{0, column};
      const int number =
          find_panel(block, table.splitting, count, offsetof(panel, column), pass.remainder);
      const auto from = block.template get<panel>(panel_place(number));
      block.put(column_place(count, lane.lanes_in(column)),
                from.step * 0x10000 + from.origin + pass.remainder - from.column +
                    table.pass_offset(first + number, pass.quotient));
    }
  }

  template <class Block>
  HIPBLIT_INLINE void find_stores(const Block& block, int thread, int count,
                                  thread_type& mine) const {
    HIPBLIT_UNROLL
    for (int i = 0; i < thread_type::store_slots; ++i) {
      const int slot = i * block_threads + thread;
      const auto to = block.template get<panel>(panel_place(
          find_panel(block, !table.splitting, count, offsetof(panel, first_slot), slot)));
      const panel::slot_place place = to.place_of(slot);
      mine.stores[i] = {place.at, 0, tile_step(to)};
      if (place.exists) mine.stores[i].cover(-place.byte, to.run_bytes - place.byte);
      if (mine.stores[i].is_idle()) continue;

      mine.set_picks(i, lane, swizzled, [&](int first, auto& places) {
        HIPBLIT_UNROLL
        for (int l = 0; l < thread_type::group_lanes; ++l) {
          const int number =
              to_int(lesser(static_cast<unsigned>(lane.lanes_in(place.byte) + first + l),
                            static_cast<unsigned>(lane.lanes_in(to.run_bytes) - 1)));
          const int row = small_quotient(number, to.lanes_reciprocal);
          const int source = block.template get<int>(column_place(
              count, lane.lanes_in(to.column) + number - row * lane.lanes_in(to.width)));
          places[l] = source + (place.run + row) * (source >> 16);
        }
      });
    }
  }
};

template <class Op>
inline constexpr int register_budget<concat_tiles_kernel<Op>> =
    concat_tiles_kernel<Op>::thread_type::registers;

}  // namespace hipblit::detail
