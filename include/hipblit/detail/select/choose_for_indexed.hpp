#pragma once

// The kernel for a copy whose indices are on the device. It is cut only if its constant or its
// factors do not fit a kernel's arguments.

#include <cstdint>

#include "hipblit/detail/kernels/runs/crop_rows.hpp"
#include "hipblit/detail/select/choose_for_copy.hpp"

namespace hipblit::detail {

/// The one axis that is looked up, or -1 if there are several.
inline int only_looked_up_axis(const copy_desc& copy) {
  int found = 0;
  for (int k = 1; k < copy.rank; ++k)
    found = copy.axis[k].looked_up() ? (found == 0 ? k : -1) : found;
  return found;
}

/// Whether a tile holds all of a gather's source along its axis, and the gather takes enough of
/// that to be worth loading it.
HIPBLIT_OUT_OF_LINE inline bool suits_gathering_box(const copy_desc& copy, const op_facts& op,
                                                    const tuning& tuned) {
  const int k = only_looked_up_axis(copy);
  if (k < 0 || copy.scatters || !is_small_pixel(copy)) return false;
  const copy_axis& axis = copy.axis[k];
  const std::int64_t stride = magnitude(axis.src_stride);
  const std::int64_t pixel = copy.axis[0].extent * copy.src_element;
  if (axis.dst_stride < 0 || axis.extent == 1 || stride == 0) return false;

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
  const thread_slots counts =
      op.converts ? thread_slots::of(copy.src_element, copy.dst_element) : thread_slots::of(1, 1);
  // Bytes loaded, for each in the sectors that single loads would read.
  constexpr int most_waste = 2;
  return loads <= tile_budget::loads_within(counts, tuned) &&
         loads * chunk_bytes <= most_waste * axis.extent * round_up(pixel, sector_bytes);
}

HIPBLIT_OUT_OF_LINE inline choice choose_for_indexed(const indexed_copy& copy, const op_facts& op,
                                                     const tuning& tuned) {
  if (!fits_arguments(copy, op)) return cut_to_fit_arguments(copy);
  if (copy.lookup.kind == lookup_kind::origins) {
    return {crop_shape(copy, op.converts).fits_int32(tuned.limits.int32) ? route::crop_rows
                                                                         : route::crop_rows_64};
  }

  if (copy.lookup.array.form.high - copy.lookup.array.form.low > tuned.limits.int32)
    return {route::bordered_rows_64};
  const row_shape row = row_shape::of(copy, op.converts);
  const bool short_runs = has_short_runs(copy, row, tuned);
  if (!op.converts && (is_tiny(copy, tuned) || (short_runs && is_small(copy, tuned))))
    return {route::direct_copy};
  if (short_runs && suits_box(copy, op) && suits_gathering_box(copy, op, tuned) &&
      fits_box(copy, 1, tuned))
    return {route::box_tiles};
  // In units under a word, a row of a sector or more is quicker in chunks, whatever its ends cost.
  constexpr int word_bytes = 4;
  const bool few_units =
      copy.alignment_bits() % word_bytes == 0 || copy.pixel_bytes() < sector_bytes;
  if (short_runs && few_units && !op.converts && fits_direct(copy, tuned))
    return {route::direct_copy};
  return {row.fits_int32(copy, tuned.limits.int32) ? route::bordered_rows
                                                   : route::bordered_rows_64};
}

}  // namespace hipblit::detail
