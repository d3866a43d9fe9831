#pragma once

// The pieces of one copy. They are cut before it is simplified, since that merges axes.

#include <cstdint>

#include "hipblit/detail/describe/job.hpp"

namespace hipblit::detail {

/// Whether a walk's 32 bits hold an axis. What an array on the device picks is worked out in 64.
inline bool fits_walk(const call_desc& call, const copy_axis& axis, std::int64_t limit) {
  const bool picked_in_dst = call.scatters() && axis.looked_up();
  const bool picked_in_src = axis.has_role() && !picked_in_dst;
  const std::int64_t array_stride =
      axis.role == axis_role::entry ? call.lookup.array.form.strides[axis.array_axis] : 0;
  const std::int64_t widest = greater(greater(picked_in_dst ? 0 : magnitude(axis.dst_stride),
                                              picked_in_src ? 0 : magnitude(axis.src_stride)),
                                      magnitude(array_stride));
  return axis.extent == 1 ||
         (widest <= limit && (axis.has_role() ? axis.extent : axis.reach()) <= limit);
}

/// Calls `f(piece)` for two pieces of a copy, each nearer to fitting 32 bits.
template <class F>
HIPBLIT_OUT_OF_LINE status for_each_half(const call_desc& call, copy_desc copy, std::int64_t limit,
                                         F f) {
  settle_borders(copy);
  const auto size = [&](copy_axis axis) {
    if (axis.extent == 1) return std::int64_t{-1};
    if (!fits_walk(call, axis, limit)) return INT64_MAX;
    if (axis.looked_up())
      return axis.extent * magnitude(copy.scatters ? axis.src_stride : axis.dst_stride);
    axis.src_extent = lesser(axis.src_extent, axis.extent);
    return axis.length_bytes();
  };
  int k = 0;
  for (int other = 1; other < copy.rank; ++other)
    k = size(copy.axis[other]) >= size(copy.axis[k]) ? other : k;
  const copy_axis& axis = copy.axis[k];
  std::int64_t middle = axis.extent / 2;
  // A piece with a border keeps all the source's indices. So it is cut where the border turns.
  if (axis.padded() && !axis.has_role() && axis.src_extent > limit / 4)
    middle = static_cast<std::int64_t>(
        lesser(border_stretch(-axis.before, axis.src_extent, copy.mode).count,
               static_cast<std::uint64_t>(axis.extent - 1)));
  HIPBLIT_TRY(f(copy.slice(k, 0, middle)));
  return f(copy.slice(k, middle, axis.extent));
}

/// Calls `f(piece)` for each half of the bytes of a copy's elements.
template <class F>
status for_each_half_element(const copy_desc& copy, F f) {
  HIPBLIT_TRY(f(copy.slice_elements(0, copy.dst_element / 2)));
  return f(copy.slice_elements(copy.dst_element / 2, copy.dst_element));
}

/// Calls `f(zone)` for the interior of the outermost border's axis, and for what lies to each side.
template <class F>
HIPBLIT_OUT_OF_LINE status for_each_zone(copy_desc copy, F f) {
  settle_borders(copy);
  const int k = copy.outermost_border();
  const std::int64_t bounds[] = {0, copy.axis[k].interior_begin(), copy.axis[k].interior_end(),
                                 copy.axis[k].extent};
  for (int i = 0; i < 3; ++i) {
    if (bounds[i] < bounds[i + 1]) HIPBLIT_TRY(f(copy.slice(k, bounds[i], bounds[i + 1])));
  }
  return {};
}

}  // namespace hipblit::detail
