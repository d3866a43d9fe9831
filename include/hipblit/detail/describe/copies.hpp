#pragma once

// From a call's parts to copies.

#include <cstdint>
#include <new>
#include <utility>

#include "hipblit/detail/describe/call_desc.hpp"
#include "hipblit/detail/describe/simplify.hpp"

namespace hipblit::detail {

/// Fewer than about so many bytes are not worth a launch of their own.
inline constexpr std::int64_t launch_bytes = 1 << 22;

/// Gives `axis` the operands' strides along axis `k` of the source.
inline void take_operands(copy_axis& axis, const call_desc& call, int k) {
  for (int o = 0; o < operand_count; ++o) axis.operand_stride[o] = call.operands[o].strides[k];
}

/// The axes of part `i`, which lies in a window of the whole.
inline void add_window_axes(copy_desc& copy, const call_desc& call, std::int64_t i) {
  const part& own = call.parts[i];
  const geometry& to = call.destination(i).form;
  const geometry& from = call.source(i).form;
  for (int k = to.rank() - 1; k >= 0; --k) {
    copy_axis& axis = copy.axis[copy.rank++];
    axis = {k == call.join_axis ? own.extent : call.whole.form.shape[k],
            to.strides[k],
            own.view.form.shape[k],
            from.strides[k],
            own.before[k],
            k == call.channel_axis};
    take_operands(axis, call, k);
  }
  if (call.join_axis < 0) return;
  (call.splitting() ? copy.src : copy.dst) += own.start * call.whole.form.strides[call.join_axis];
  if (call.join_axis == call.channel_axis) copy.first_channel = own.start;
  for (int o = 0; o < operand_count; ++o) {
    if (call.operands[o].follows_whole)
      copy.operand_offset[o] = to_int(own.start * call.operands[o].strides[call.join_axis]);
  }
}

/// The axes of a call that has an array on the device: those of its dense view.
HIPBLIT_OUT_OF_LINE inline void add_dense_axes(copy_desc& copy, const call_desc& call) {
  const lookup_desc& lookup = call.lookup;
  const geometry& dense = call.dense();
  const geometry& indexed = call.indexed();
  copy.scatters = call.scatters();
  const bool one_index = lookup.dense_axes() == 0 && call.mode == border_mode::constant;
  copy.may_lack_source = !copy.scatters && (lookup.kind == lookup_kind::offsets || one_index);

  int k = dense.rank();
  const auto add = [&](std::int64_t indexed_extent, std::int64_t indexed_stride, axis_role role,
                       int array_axis) -> copy_axis& {
    --k;
    copy_axis& axis = copy.axis[copy.rank++];
    axis = {dense.shape[k],
            dense.strides[k],
            indexed_extent,
            indexed_stride,
            0,
            k == call.channel_axis,
            false,
            role,
            static_cast<std::int8_t>(array_axis)};
    if (copy.scatters) {
      std::swap(axis.dst_stride, axis.src_stride);
      take_operands(axis, call, k);
    }
    return axis;
  };

  const bool crops = lookup.kind == lookup_kind::origins;
  for (int own = indexed.rank() - 1; own >= 0; --own) {
    if (!lookup.indexes(own)) {
      copy_axis& axis = add(indexed.shape[own], indexed.strides[own],
                            crops ? axis_role::window : axis_role::plain, own);
      if (!copy.scatters) take_operands(axis, call, own);
    } else if (own == lookup.axes[0]) {
      for (int i = lookup.dense_axes() - 1; i >= 0; --i) {
        const bool counts_rows = lookup.kind == lookup_kind::offsets && i == 1;
        add(call.indexed_rows(), indexed.strides[own],
            counts_rows ? axis_role::position : axis_role::entry, i);
      }
    }
  }
  if (crops) add(0, 0, axis_role::entry, 0);
}

/// Part `i` as a copy of its own, not simplified, given the pointers of the whole and the part.
HIPBLIT_FOR_SPEED inline copy_desc copy_of(const call_desc& call, std::int64_t i, address at_whole,
                                           address at_part) {
  const raw_view& to = call.destination(i);
  const raw_view& from = call.source(i);
  copy_desc copy;
  copy.view = i;
  copy.fill_only = call.parts[i].view.form.size == 0;
  if (copy.fill_only) at_part = 0;
  copy.dst = call.splitting() ? at_part : at_whole;
  copy.src = call.splitting() ? at_whole : at_part;
  copy.dst_element = to.form.element_bytes;
  copy.src_element = from.form.element_bytes;
  copy.dst_type = to.type;
  copy.src_type = from.type;
  copy.mode = call.mode;
  copy.scaled_by_channel = call.scaled_by_channel;
  copy.converts_constant = call.converts_constant;
  copy.constant = call.constant_bytes();
  copy.constant_stride = call.constant.count() > 1 ? copy.constant_element() : 0;
  call.is_indexed() ? add_dense_axes(copy, call) : add_window_axes(copy, call, i);
  return copy;
}

/// Leaves a copy, not yet simplified, with only some of the call's channels. False if it has none.
inline bool narrow_channels(copy_desc& copy, const channel_range& channels) {
  if (channels.end == INT64_MAX) return true;
  const int k = copy.channel_axis();
  const std::int64_t begin = greater(channels.begin - copy.first_channel, 0);
  const std::int64_t end = lesser(channels.end - copy.first_channel, copy.axis[k].extent);
  if (begin < end) copy = copy.slice(k, begin, end);
  return begin < end;
}

/// Marks where lists start. Parts of different types share none. One transposed part would leave
/// all of a list with runs of one element, so a list also ends where parts start or stop being
/// contiguous, unless that would take more launches than it is worth.
HIPBLIT_OUT_OF_LINE inline void group_parts(const call_desc& call, part* listed,
                                            std::int64_t count) {
  const std::int64_t most_lists = lesser(call.whole.form.bytes() / launch_bytes, 8);
  const auto is_contiguous = [](const copy_desc& copy) {
    const copy_axis& inner = copy.axis[lesser(1, copy.rank - 1)];
    return inner.extent == 1 ||
           (inner.dst_stride == copy.dst_element && inner.src_stride == copy.src_element);
  };
  // Parts that share the whole's rows would each write only part of its sectors.
  const bool share_rows = count > 0 && listed[0].copy.rank > 2 && listed[0].copy.axis[1].joins;
  std::int64_t lists = 1;
  for (std::int64_t i = 1; i < count; ++i) {
    listed[i].continues_list = is_contiguous(listed[i].copy) == is_contiguous(listed[i - 1].copy);
    if (!listed[i].continues_list) ++lists;
  }
  for (std::int64_t i = 1; i < count; ++i) {
    const copy_desc& own = listed[i].copy;
    const copy_desc& last = listed[i - 1].copy;
    const bool same_types =
        !call.converts || (own.dst_type == last.dst_type && own.src_type == last.src_type);
    listed[i].continues_list =
        same_types && (listed[i].continues_list || share_rows || lists > most_lists);
  }
}

/// Simplifies the parts that are not empty into `listed`, as one list or a few. Returns their
/// number.
HIPBLIT_FOR_SPEED inline std::int64_t list_parts(const call_desc& call, part* listed,
                                                 const channel_range& channels = {}) {
  std::int64_t count = 0;
  for (std::int64_t i = 0; i < call.parts.size() && call.whole.form.size > 0; ++i) {
    if (call.parts[i].extent == 0) continue;
    copy_desc& copy =
        *new (&listed[count].copy) copy_desc(copy_of(call, i, 0, 0));  // with no copying
    if (!narrow_channels(copy, channels)) continue;
    ++count;
    if (call.kind == arrangement::ragged) {
      settle_borders(copy, 1);
    } else {
      settle_borders(copy);
      copy.axis[copy.rank - 1 - call.join_axis].joins = true;
    }
    copy.constant = nullptr;  // it would dangle in a copy of the plan
    sort_axes(copy, call.splitting(), call.scaled_by_channel || copy.constant_stride != 0);
  }
  group_parts(call, listed, count);
  for (std::int64_t begin = 0, end = 0; begin < count; begin = end) {
    unsigned continuing = ~0U;
    do {
      continuing &= continuing_axes(listed[end++].copy, call.splitting());
    } while (end < count && listed[end].continues_list);
    for (std::int64_t i = begin; i < end; ++i) merge_axes(listed[i].copy, continuing);
  }
  return count;
}

}  // namespace hipblit::detail
