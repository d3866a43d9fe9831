#pragma once

// Rewrites copies with as few axes as they can have, so that equal work takes equal paths.
//
// Afterwards axis 0 is the pixel: the elements that are contiguous on both sides, perhaps just one.
// The other axes follow by rising stride in the whole. None has extent 1, or continues the one
// before it. The parts of a list keep the same axes as each other, and an axis with a role is only
// moved.

#include <cstdint>
#include <utility>

#include "hipblit/detail/describe/copy_desc.hpp"

namespace hipblit::detail {

/// Turns a padded axis whose source indices are evenly spaced into a plain one, and makes any
/// other's margin small.
HIPBLIT_OUT_OF_LINE inline void settle_border(copy_desc& copy, copy_axis& axis) {
  const std::int64_t first = -axis.before;
  const bool has_border = first < 0 || first + axis.extent > axis.src_extent;
  const bool misses_source = axis.interior_begin() == axis.interior_end();
  if (copy.mode == border_mode::constant && has_border) {
    copy.fill_only = copy.fill_only || misses_source;
    return;
  }
  if (copy.border_only && has_border) return;

  const stretch<std::int64_t> even = axis.src_extent == 1
                                         ? stretch<std::int64_t>{0, 0, UINT64_MAX}
                                         : border_stretch(first, axis.src_extent, copy.mode);
  if (even.count >= static_cast<std::uint64_t>(axis.extent)) {
    copy.advance_source(axis, even.index);
    axis.src_extent = axis.extent;
    axis.step_source_by(even.step);
    axis.before = 0;
  } else if (misses_source) {
    axis.before = -static_cast<std::int64_t>(
        floor_modulo(first, border_period(static_cast<std::uint64_t>(axis.src_extent), copy.mode)));
  }
}

/// The parts of a ragged list must keep the same axes, so they settle only those of one index.
HIPBLIT_OUT_OF_LINE inline void settle_borders(copy_desc& copy, std::int64_t longest = max_size) {
  for (int k = 0; k < copy.rank && !copy.fill_only; ++k) {
    copy_axis& axis = copy.axis[k];
    if (axis.padded() && !axis.has_role() && axis.extent <= longest) settle_border(copy, axis);
  }
  copy.border_only = copy.border_only && !copy.fill_only;
  // A fill's source is made to look like its destination, so that it keeps no axes apart.
  for (int k = 0; k < copy.rank && copy.fill_only; ++k) {
    copy_axis& axis = copy.axis[k];
    axis.src_extent = axis.extent;
    axis.src_stride = axis.dst_stride;
    axis.before = 0;
  }
}

/// Walks an axis the other way on both sides. Every border mode reads the same from either end.
inline void reverse(copy_desc& copy, copy_axis& axis) {
  copy.dst += (axis.extent - 1) * axis.dst_stride;
  copy.advance_source(axis, axis.src_extent - 1);
  axis.dst_stride = -axis.dst_stride;
  axis.step_source_by(-1);
  axis.before = axis.extent - axis.src_extent - axis.before;
  if (axis.channels) {
    copy.first_channel += axis.extent - 1;
    copy.channel_step = -1;
  }
}

/// Drops, reverses and sorts axes by their strides in the whole, which is the source if
/// `splitting`. Then puts a pixel of one element inside them. Channels are kept apart only if
/// `by_channel`.
HIPBLIT_FOR_SPEED inline void sort_axes(copy_desc& copy, bool splitting, bool by_channel) {
  const auto stride = [&](const copy_axis& axis) {
    return splitting ? axis.src_stride : axis.dst_stride;
  };
  const auto key = [&](const copy_axis& axis) {
    return stride(axis) == 0 || (axis.extent == 1 && !axis.joins) ? INT64_MAX
                                                                  : magnitude(stride(axis));
  };
  int kept = 0;
  for (int k = 0; k < copy.rank; ++k) {
    copy_axis& axis = copy.axis[k];
    const bool stays = axis.joins || axis.has_role();
    if (axis.extent == 1 && !stays) continue;
    axis.channels = axis.channels && by_channel;
    if (stride(axis) < 0 && !stays) reverse(copy, axis);
    int place = kept++;
    if (place < k) copy.axis[place] = axis;
    for (; place > 0 && key(copy.axis[place - 1]) > key(copy.axis[place]); --place)
      std::swap(copy.axis[place - 1], copy.axis[place]);
  }
  if (kept > 0 && copy.axis[0].channels && !copy.axis[0].looked_up() && !copy.axis[0].joins &&
      copy.axis[0].dst_stride == copy.dst_element) {
    copy.row_channels = copy.axis[0].extent;
    copy.axis[0].channels = false;
  }
  for (int k = kept; k > 0; --k) copy.axis[k] = copy.axis[k - 1];
  copy.axis[0] = {1, copy.dst_element, 1, copy.src_element, 0};
  copy.rank = kept + 1;
}

/// Bit k is set if axis k of a sorted copy continues axis k - 1 on both sides.
inline unsigned continuing_axes(const copy_desc& copy, bool splitting) {
  unsigned bits = 0;
  for (int k = 1; k < copy.rank; ++k) {
    const copy_axis& inner = copy.axis[k - 1];
    const copy_axis& outer = copy.axis[k];
    if (inner.padded() || outer.padded() || inner.channels || outer.channels || inner.joins)
      continue;
    const bool in_dst = outer.dst_stride == inner.extent * inner.dst_stride;
    const bool in_src = outer.src_stride == inner.extent * inner.src_stride;
    bool in_operands = true;  // a pixel of one element takes on any stride in them
    for (int o = 0; o < operand_count && k > 1; ++o)
      in_operands =
          in_operands && outer.operand_stride[o] == inner.extent * inner.operand_stride[o];
    if (!in_operands) continue;
    // A part that has one index of the join axis never takes a step along it.
    if (outer.extent == 1 ? (splitting ? in_src : in_dst) : in_dst && in_src) bits |= 1U << k;
  }
  return bits;
}

/// Merges the axes whose bits are set in `continuing` into those before them.
HIPBLIT_FOR_SPEED inline void merge_axes(copy_desc& copy, unsigned continuing) {
  int kept = 1;
  for (int k = 1; k < copy.rank; ++k) {
    copy_axis& inner = copy.axis[kept - 1];
    if ((continuing >> k & 1) != 0) {
      for (int o = 0; o < operand_count && k == 1; ++o)
        inner.operand_stride[o] = copy.axis[k].operand_stride[o];
      inner.src_extent = inner.extent *= copy.axis[k].extent;
      inner.joins = copy.axis[k].joins;
    } else if (kept++ < k) {
      copy.axis[kept - 1] = copy.axis[k];
    }
  }
  copy.rank = kept;
}

/// A copy on its own, which must not be empty. Its destination's strides end up positive.
HIPBLIT_FOR_SPEED inline copy_desc simplified(const copy_desc& given) {
  copy_desc copy;
  copy.assign(given);
  settle_borders(copy);
  sort_axes(copy, false,
            copy.scaled_by_channel || (copy.constant_stride != 0 && copy.uses_constant()));
  merge_axes(copy, continuing_axes(copy, false));
  return copy;
}

}  // namespace hipblit::detail
