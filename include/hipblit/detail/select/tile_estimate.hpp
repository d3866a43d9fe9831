#pragma once

// Which jobs the tile engine can take, and how long it would need.

#include <cstdint>

#include "hipblit/detail/kernels/tiles/box_tiles.hpp"
#include "hipblit/detail/kernels/tiles/concat_groups.hpp"
#include "hipblit/detail/select/choice.hpp"
#include "hipblit/detail/select/effort.hpp"

namespace hipblit::detail {

/// A launch of tiles, as its estimate sees it.
struct tile_shape {
  double tiles, blocks;
  double load_slots, store_slots;  ///< of a tile
  double spans, runs;
  double partial_runs;  ///< of those, with an end inside a chunk
  int dest_lane, setup_instructions;
  double repeats = 1;
  bool blends = false;  ///< a constant into converted lanes, which takes as long as to pick them

  [[nodiscard]] HIPBLIT_OUT_OF_LINE effort work(const op_facts& op, const cost_weights& w) const {
    const double rounds = __builtin_ceil(store_slots / block_threads);
    const double picks = rounds * chunk_bytes / dest_lane;
    const double ends = rounds * lesser(partial_runs * threads_in_step / store_slots, 1);
    const double each_pick = (blends ? 2.0 : 1.0) * w.pick +
                             (op.moves() ? 0 : (op.any_types ? w.any_pick : w.converted_pick));
    effort found;
    found.threads = blocks * block_threads;
    found.instructions =
        found.threads * setup_instructions +
        tiles * block_threads * (w.tile + picks * each_pick + repeats * ends * w.tile_end);
    found.waits = found.threads + tiles * block_threads / 2;
    const double slot_lines = real(chunk_bytes) / line_bytes;
    found.lines =
        tiles * (2 * load_slots * slot_lines + spans + repeats * (store_slots * slot_lines + runs) +
                 picks * w.pick_turns * block_threads / threads_in_step);
    found.sectors_read = tiles * (load_slots + spans) / 2;
    found.sectors_written = tiles * repeats * (store_slots / 2 + 3 * partial_runs);
    return found;
  }
};

/// Whether the parts differ only in their addresses.
HIPBLIT_OUT_OF_LINE inline bool are_equal(const job& list) {
  for (std::int64_t i = 0; i < list.size; ++i) {
    if (list[i].fill_only || list.bound.is_placed(list[i].view)) return false;
    for (int k = 0; k < list.rank(); ++k) {
      const copy_axis& a = list[0].axis[k];
      const copy_axis& b = list[i].axis[k];
      if (a.extent != b.extent || a.src_extent != b.src_extent || a.before != b.before ||
          list.own_stride(0, k) != list.own_stride(i, k))
        return false;
    }
  }
  return true;
}

/// Whether a tile can hold all of a gather's or a scatter's source along its one axis of indices.
HIPBLIT_OUT_OF_LINE inline bool holds_indexed_axis(const call_desc& call, const copy_desc& copy,
                                                   const tile_budget& budget) {
  int k = 0;
  for (int other = 1; other < copy.rank; ++other)
    k = copy.axis[other].looked_up() ? (k == 0 ? other : -1) : k;
  if (k < 1 || call.lookup.kind != lookup_kind::indices || call.lookup.axis_count > 1 ||
      !is_small_pixel(copy))
    return false;
  for (const operand_desc& operand : call.operands) {
    if (!copy.scatters && operand.strides[call.lookup.axes[0]] != 0) return false;
  }
  const copy_axis& axis = copy.axis[k];
  const std::int64_t stride = magnitude(axis.src_stride);
  const std::int64_t pixel = copy.axis[0].extent * copy.src_element;
  if (axis.dst_stride < 0 || axis.extent == 1 || stride == 0 || (copy.scatters && axis.channels))
    return false;

  bool one_span = stride < pixel + sector_bytes;
  std::int64_t start_bits = copy.src + lesser((axis.src_extent - 1) * axis.src_stride, 0);
  for (int other = 1; other < copy.rank; ++other) {
    if (other == k) continue;
    const std::int64_t apart = magnitude(copy.axis[other].src_stride);
    one_span = one_span && (apart == 0 || apart > stride);
    start_bits |= apart;
  }
  const std::int64_t loads = one_span
                                 ? slots_for((axis.src_extent - 1) * stride + pixel, 0, start_bits)
                                 : limited_product(axis.src_extent, slots_for(pixel, 0, 1) + 1);
  return loads <= budget.load_slots;
}

/// `copy` is the job's `box_copy`.
HIPBLIT_OUT_OF_LINE inline bool suits_box(const job& work, const copy_desc& copy,
                                          const op_facts& op) {
  // For types that are known only at run time, tiles of 8 bytes would add half to the time to
  // compile.
  if (op.any_types && greater(copy.dst_element, copy.src_element) == 8) return false;
  if (work.is_list() && !(op.moves() && are_equal(work))) return false;
  int borders = 0;
  for (int k = 0; k < copy.rank; ++k) {
    if (copy.axis[k].moves_operands()) return false;
    borders += copy.axis[k].padded() ? 1 : 0;
  }
  return !copy.fill_only && !copy.border_only && !copy.converts_constant &&
         borders <= max_box_borders && (is_small_pixel(copy) || copy.rank < max_axes);
}

inline bool fits_box(const copy_desc& copy, std::int64_t parts, const tuning& tuned) {
  if (!copy.fits_int32(tuned.limits.int32)) return false;
  const std::int64_t most_tiles =
      copy.count(1) * (is_small_pixel(copy) ? 1 : divide_up(copy.pixel_bytes(), line_bytes));
  // A slot counts its distance from a block's first tile in chunks, and in 32 bits.
  std::int64_t chunks = 0;
  for (int k = 0; k < copy.rank; ++k) chunks += copy.axis[k].length_bytes() / chunk_bytes;
  return chunks <= 2 * tuned.limits.int32 &&
         limited_product(most_tiles, parts) <= max_int32_count / 2;
}

/// For a job that suits and fits a box. 0 if its indexed axis does not fit a tile.
HIPBLIT_OUT_OF_LINE inline double box_nanoseconds(const job& work, const copy_desc& copy,
                                                  const op_facts& op, const tuning& tuned) {
  const bool looks_up = work.call.is_indexed();
  const equal_parts parts(work, lesser(work.size, max_box_parts));
  const tile_budget budget = box_budget(copy, parts, !op.moves(), looks_up, tuned);
  if (looks_up && !holds_indexed_axis(work.call, copy, budget)) return 0;
  box_arguments box{};
  box_part placed[max_box_parts];
  const double tiles = real(box.describe(copy, parts, budget, !op.moves(), placed));

  const bool has_ends =
      box.sector_mask == 0 &&
      misalignment(copy.dst | parts.dst_bits | box.runs.stride_bits() | box.run_bytes) != 0;
  const tile_shape shape{tiles,
                         real(box.part_blocks.value),
                         real(box.spans.count * box.spans.chunks),
                         real(box.runs.count * box.runs.chunks),
                         real(box.spans.count),
                         real(box.runs.count),
                         has_ends ? real(box.runs.count) : 0,
                         budget.dest_lane,
                         box.setup_instructions(budget),
                         real(box.repeats.count),
                         op.converts() && box.has_constant};
  effort each = shape.work(op, tuned.cost);
  each.sectors = sectors_of(copy, false);
  each.write(sectors_of(copy, true), real(copy.bytes()));
  effort all;
  all.add(each, real(work.size));
  return tuned.cost.first_tile +
         all.nanoseconds(work.traffic(), looks_up ? 2 : (op.converts() ? 3 : 4), tuned);
}

/// 0 if concat_tiles cannot take the list with so many axes `folded` into its rows.
HIPBLIT_OUT_OF_LINE inline double concat_tiles_nanoseconds(const job& work, int folded,
                                                           const op_facts& op,
                                                           const tuning& tuned) {
  if (op.converts() || !work.is_joined() || work.join_axis() != 0 || folded + 2 > work.rank())
    return 0;
  const panel_list list(work, folded);
  // Tiles number their rows in 32 bits, and their blocks, of which there are fewer than chunks.
  if (!list.can_fold(tuned.tile_bytes / 2) ||
      limited_product(list.rows(), divide_up(list.row_bytes(), chunk_bytes)) > max_int32_count)
    return 0;
  const tile_budget budget = concat_tiles_budget(work, tuned);
  concat_groups groups(list, budget, most_group_parts(!op.moves()));
  if (folded > 0 && !groups.has_whole_rows()) return 0;

  // The first group stands for all.
  concat_groups::group first;
  for (concat_groups::entry taken{}; groups.take(first, taken);) {
  }
  const bool splitting = work.call.splitting();
  const double across = real(list.rows() / list.extent(1)) * real(list.row_bytes()) / first.width;
  const int setup = panel_setup_instructions(first.entries, !op.moves(), budget);
  const tile_series series =
      groups.series(static_cast<std::int64_t>(across * groups.row_tiles()), first.width, setup);
  const panel_layout whole = groups.whole_layout(first.width);
  const double whole_runs = whole.one_run ? 1 : groups.rows;
  const double runs = splitting ? first.own_runs : whole_runs;
  const tile_shape shape{across * groups.row_tiles(),
                         across * series.blocks(),
                         real(splitting ? whole.slot_count : first.own_slots),
                         real(splitting ? first.own_slots : whole.slot_count),
                         splitting ? whole_runs : first.own_runs,
                         runs,
                         (splitting ? groups.own_slack : groups.whole_slack) > 0 ? runs : 0,
                         budget.dest_lane,
                         setup};
  effort all = shape.work(op, tuned.cost);

  copy_desc joined;
  joined.assign(work.first);
  joined.axis[0].extent = joined.axis[0].src_extent = work.extent(0);
  double own_sectors = 0;
  const double share = for_sample_parts(
      work, [&](std::int64_t i) { own_sectors += sectors_of(work[i], splitting); });
  all.sectors = splitting ? sectors_of(joined, false) : own_sectors / share;
  all.write(splitting ? own_sectors / share : sectors_of(joined, true), real(work.bytes()));
  return tuned.cost.first_tile + all.nanoseconds(work.traffic(), 4, tuned);
}

}  // namespace hipblit::detail
