#pragma once

// Rewrites a job with as few axes as it can have, so that equal work takes equal paths.

#include <cstdint>

#include "hipblit/detail/describe/copy_desc.hpp"

namespace hipblit::detail {

/// Turns an axis whose source indices are evenly spaced into a plain one, and makes any other's
/// margin small.
inline void settle_border(job& work, copy_axis& axis) {
  const std::int64_t first = -axis.before;
  const bool has_border = first < 0 || first + axis.extent > axis.src_extent;
  if (work.mode == border_mode::constant && has_border) {
    work.fill_only = work.fill_only || axis.interior_begin() == axis.interior_end();
    return;
  }
  if (work.keep_interior && has_border) return;

  const stretch<std::int64_t> even = axis.src_extent == 1
                                         ? stretch<std::int64_t>{0, 0, UINT64_MAX}
                                         : border_stretch(first, axis.src_extent, work.mode);
  if (even.count >= static_cast<std::uint64_t>(axis.extent)) {
    work.src += even.index * axis.src_stride;
    axis = {axis.extent, axis.dst_stride, axis.extent, even.step * axis.src_stride,
            0,           axis.channels};
  } else if (axis.interior_begin() == axis.interior_end()) {
    axis.before = -static_cast<std::int64_t>(
        floor_modulo(first, border_period(static_cast<std::uint64_t>(axis.src_extent), work.mode)));
  }
}

/// Walks an axis the other way on both sides. Every border mode reads the same from either end.
inline void reverse(job& work, copy_axis& axis) {
  work.dst += (axis.extent - 1) * axis.dst_stride;
  work.src += (axis.src_extent - 1) * axis.src_stride;
  axis.dst_stride = -axis.dst_stride;
  axis.src_stride = -axis.src_stride;
  axis.before = axis.extent - axis.src_extent - axis.before;
  if (axis.channels) {
    work.first_channel += axis.extent - 1;
    work.channel_step = -1;
  }
}

inline bool continues(const copy_axis& inner, const copy_axis& outer) {
  return !inner.padded() && !outer.padded() && !inner.channels && !outer.channels &&
         outer.dst_stride == inner.extent * inner.dst_stride &&
         outer.src_stride == inner.extent * inner.src_stride;
}

/// The same work, which must not be empty. Afterwards no extent is 1, the destination's strides are
/// positive and rising, and no axis continues the one before it.
HIPBLIT_OUT_OF_LINE inline job simplified(const job& given) {
  job work = given;
  for (int k = 0; k < work.rank && !work.fill_only; ++k) settle_border(work, work.axis[k]);
  const bool by_channel =
      work.scaled_by_channel || (work.constant_stride != 0 && work.uses_constant());

  int kept = 0;
  for (int k = 0; k < work.rank; ++k) {
    copy_axis axis = work.axis[k];
    if (axis.extent == 1) continue;
    if (work.fill_only) {
      axis = {axis.extent, axis.dst_stride, axis.extent, axis.dst_stride, 0, axis.channels};
    }
    axis.channels = axis.channels && by_channel;
    if (axis.dst_stride < 0) reverse(work, axis);
    int place = kept++;
    for (; place > 0 && work.axis[place - 1].dst_stride > axis.dst_stride; --place) {
      work.axis[place] = work.axis[place - 1];
    }
    work.axis[place] = axis;
  }

  if (kept > 0 && work.axis[0].channels && work.axis[0].dst_stride == work.dst_element) {
    work.row_channels = work.axis[0].extent;
    work.axis[0].channels = false;
  }

  work.rank = lesser(kept, 1);
  for (int k = 1; k < kept; ++k) {
    copy_axis& inner = work.axis[work.rank - 1];
    if (continues(inner, work.axis[k])) {
      inner.src_extent = inner.extent *= work.axis[k].extent;
    } else {
      work.axis[work.rank++] = work.axis[k];
    }
  }
  return work;
}

/// The innermost bytes that are contiguous on both sides, and the first axis outside them.
struct pixel_shape {
  std::int64_t bytes;
  int next;
};

inline pixel_shape pixel_of(const job& work) {
  const copy_axis& inner = work.axis[0];
  const bool dense = work.rank > 0 && !inner.padded() && !inner.channels &&
                     inner.dst_stride == work.dst_element && inner.src_stride == work.src_element;
  return dense ? pixel_shape{inner.extent * work.dst_element, 1} : pixel_shape{work.dst_element, 0};
}

/// Whether 32 bits hold every extent, stride and count of a simplified job, and sums of two.
inline bool fits_int32(const job& work, std::int64_t limit) {
  bool narrow = work.dst_element <= limit;
  for (int k = 0; k < work.rank; ++k) {
    const copy_axis& axis = work.axis[k];
    const std::int64_t reach =
        axis.padded() ? axis.extent + axis.src_extent + magnitude(axis.before) : axis.extent;
    narrow =
        narrow && reach <= limit && axis.dst_stride <= limit && magnitude(axis.src_stride) <= limit;
  }
  return narrow;
}

}  // namespace hipblit::detail
