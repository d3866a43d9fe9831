#pragma once

// The kernel for one copy, or a way to cut it.

#include <cstdint>

#include "hipblit/detail/kernels/direct/direct_copy.hpp"
#include "hipblit/detail/kernels/runs/row_shape.hpp"
#include "hipblit/detail/kernels/tiles/box_arguments.hpp"
#include "hipblit/detail/select/choice.hpp"

namespace hipblit::detail {

/// Whether some other axis lies closer together in the source than the destination's innermost.
HIPBLIT_OUT_OF_LINE inline bool is_transposed(const copy_desc& copy) {
  bool found = false;
  for (int k = 2; k < copy.rank; ++k) {
    const std::int64_t stride = magnitude(copy.axis[k].src_stride);
    found = found || (stride != 0 && stride < magnitude(copy.axis[1].src_stride));
  }
  return found;
}

/// Whether the destination is runs so short, with gaps between them, that few of its chunks are
/// whole. Memory then sets the pace whatever writes them, and single units split the fewest
/// sectors.
HIPBLIT_OUT_OF_LINE inline bool is_scattered(const copy_desc& copy) {
  std::int64_t run = copy.pixel_bytes();
  int k = 1;
  for (; k < copy.rank && copy.axis[k].dst_stride == run; ++k) run *= copy.axis[k].extent;
  return k < copy.rank && run < (copy.alignment_bits() % 2 == 1 ? 2 : 1) * sector_bytes;
}

/// Whether misaligned rows are each written many times. Shifting them for every store would set the
/// pace, where a tile shifts them once for a series.
HIPBLIT_OUT_OF_LINE inline bool is_long_broadcast(const copy_desc& copy) {
  bool found = false;
  for (int k = 1; k < copy.rank; ++k) {
    const copy_axis& axis = copy.axis[k];
    found = found || (axis.src_stride == 0 &&
                      axis.extent >= 2 * alignment_period(axis.dst_stride, chunk_bytes));
  }
  return found && !copy.padded() && misalignment(copy.alignment_bits()) != 0;
}

HIPBLIT_OUT_OF_LINE inline bool has_short_runs(const copy_desc& copy, const row_shape& row,
                                               const tuning& tuned) {
  if (row.is_strided(copy) || is_long_broadcast(copy)) return true;
  if (row.outer == copy.rank) return false;
  const bool aligned = misalignment(copy.dst | row.stride_bits |
                                    (row.along.padded() ? row.pixel_bytes : row.bytes())) == 0;
  if (row.along.padded() && !aligned) return row.bytes() < tuned.short_bordered_row_bytes;
  // Rows with gaps between them have their ends in a tile too.
  if (row.has_gap_after(copy) && !copy.scatters) return is_scattered(copy);
  return is_short_run(row.bytes(), aligned, tuned);
}

/// A converted row is read lane by lane if it must be. That costs less than blending a constant
/// into a tile, if the row is long and its lanes lie as close together as an image's channels do.
inline bool converts_well_in_rows(const copy_desc& copy, const row_shape& row,
                                  const tuning& tuned) {
  constexpr int most_channels = 4;
  const bool one_lane = row.pixel_bytes == copy.dst_element;
  const std::int64_t lane_stride = one_lane ? row.along.src_stride : row.lane_stride;
  return copy.uses_constant() && (one_lane || row.pixel_bytes >= line_bytes) &&
         row.bytes() >= tuned.short_bordered_row_bytes &&
         magnitude(lane_stride) <= most_channels * copy.src_element;
}

inline bool fits_direct(const copy_desc& copy, const tuning& tuned) {
  return copy.rank <= max_direct_axes && copy.bytes() <= tuned.limits.int32 &&
         copy.fits_int32(tuned.limits.int32);
}

/// Whether the direct kernel would finish before any other.
inline bool is_tiny(const copy_desc& copy, const tuning& tuned) {
  return copy.bytes() <= tuned.tiny_bytes && fits_direct(copy, tuned);
}

/// Whether it would finish before tiles or several launches: until its threads outnumber what the
/// device holds.
HIPBLIT_OUT_OF_LINE inline bool is_small(const copy_desc& copy, const tuning& tuned) {
  // The threads of a transpose each read a sector of their own, which costs as much as four
  // threads.
  const int thread_cost = is_transposed(copy) ? 4 : 1;
  return fits_direct(copy, tuned) &&
         unit_grid_of(copy, tuned).threads <= tuned.small_threads / thread_cost;
}

inline bool suits_box(const copy_desc& copy, const op_facts& op) {
  if (op.any_types && !op_facts::has_tiles_for(copy.dst_element, copy.src_element)) return false;
  int borders = 0;
  for (int k = 0; k < copy.rank; ++k) borders += copy.axis[k].padded() ? 1 : 0;
  return !copy.fill_only && borders <= max_box_borders &&
         (is_small_pixel(copy) || copy.rank < max_axes);
}

/// A tile reads an axis that wraps index by index, unless it has all of it. That is slow where the
/// indices lie close together, and the two borders and the interior are better off apart.
HIPBLIT_OUT_OF_LINE inline bool has_narrow_wrap(const copy_desc& copy, const tuning& tuned) {
  if (copy.mode != border_mode::wrap || !copy.padded()) return false;
  const copy_axis& axis = copy.axis[copy.outermost_border()];
  const std::int64_t stride = magnitude(axis.src_stride);
  const bool wraps_once = axis.before <= axis.src_extent &&
                          axis.extent - axis.before <= 2 * axis.src_extent &&
                          axis.interior_begin() < axis.interior_end();
  const std::int64_t bytes = greater(stride * axis.src_extent, axis.dst_stride * axis.extent);
  return wraps_once && stride < line_bytes && bytes > tuned.tile_bytes / 2;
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

/// Whether a kernel's arguments hold the constant and the factors.
inline bool fits_arguments(const copy_desc& copy, const op_facts& op) {
  return pattern_shape::of(copy).fits() && copy.row_channels * copy.planes() <= op.max_channels;
}
inline choice cut_to_fit_arguments(const copy_desc& copy) {
  return {copy.row_channels * copy.planes() > 1 ? route::cut_channels : route::cut_elements};
}

HIPBLIT_OUT_OF_LINE inline choice choose_for_copy(const copy_desc& copy, const op_facts& op,
                                                  const tuning& tuned) {
  if (copy.border_only && !copy.padded()) return {route::nothing};
  if (copy.rank == 1 && !copy.fill_only && !op.converts) return {route::buffer_copy};
  const bool fits = fits_arguments(copy, op);
  if (fits && !op.converts && is_tiny(copy, tuned)) return {route::direct_copy};

  const row_shape row = row_shape::of(copy, op.converts);
  const bool short_runs =
      has_short_runs(copy, row, tuned) && !(op.converts && converts_well_in_rows(copy, row, tuned));
  if (fits && !op.converts && (short_runs || copy.border_only) && is_small(copy, tuned))
    return {route::direct_copy};
  if (copy.border_only) return {route::cut_border, 0, true};
  if (!fits) return cut_to_fit_arguments(copy);

  const bool direct = !op.converts && copy.rank <= max_direct_axes &&
                      (copy.fill_only || (is_scattered(copy) && !is_transposed(copy)));
  if (short_runs && (direct || (suits_box(copy, op) && copy.bytes() > tuned.tiny_bytes))) {
    if (direct && fits_direct(copy, tuned)) return {route::direct_copy};
    if (!direct && has_narrow_wrap(copy, tuned)) return {route::cut_wrap, 0, true};
    if (!direct && fits_box(copy, 1, tuned)) return {route::box_tiles};
    if (!direct && copy.fits_int32(tuned.limits.int32)) return {route::cut_longest, 0, true};
    if (copy.bytes() > tuned.limits.least_halved_bytes) return {route::cut_outermost, 0, true};
  }
  if (row.fits_int32(copy, tuned.limits.int32)) return {route::bordered_rows};
  return {op.any_types ? route::direct_convert : route::bordered_rows_64};
}

}  // namespace hipblit::detail
