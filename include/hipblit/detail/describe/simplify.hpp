#pragma once

// Rewrites a job with as few axes as it can have, so that equal work takes equal paths. Afterwards
// the axes are in the order of the destination's strides. Those
// strides are positive where that can be arranged, and no axis continues the one before it.

#include <cstdint>
#include <utility>

#include "hipblit/detail/describe/job.hpp"

namespace hipblit::detail {

/// The stride that orders an axis: the destination's, or in a split that of its first part to have
/// one.
inline std::int64_t leading_stride(const job& work, const job_axis& axis) {
  if (axis.role == axis_role::entry && work.call.copies_by_index())
    return work.call.whole.form.strides[work.call.lookup.axes[0]];
  if (!work.writes_mapped || axis.role == axis_role::item) return axis.stride;
  int i = 0;
  while (i + 1 < work.cells_of(axis) && work.of(axis, i).extent == 1) ++i;
  return work.of(axis, i).stride;
}

/// Walks an axis the other way on both sides. Every border mode reads the same from either end.
HIPBLIT_OUT_OF_LINE inline void reverse(job& work, job_axis& axis) {
  work.dense += (axis.extent - 1) * axis.stride;
  axis.stride = -axis.stride;
  for (int i = 0; i < work.part_count; ++i) {
    part_axis& own = work.of(axis, i);
    work.parts[i].data += (own.extent - 1) * own.stride;
    for (int o = 0; o < operand_count; ++o)
      work.parts[i].operand[o] += to_int((own.extent - 1) * axis.operand_stride[o]);
    own = {-own.stride, own.extent, axis.extent - own.extent - own.before};
  }
  for (int& stride : axis.operand_stride) stride = -stride;
  if (axis.is_channels) {
    work.first_channel += axis.extent - 1;
    work.channel_step = -1;
  }
}

/// Equal parts need no search: their join axis becomes a plain one, and an item axis round it.
inline void separate_equal_parts(job& work, int k) {
  job_axis& join = work.axes[k];
  const std::int64_t each = work.of(join, 0).extent;
  if (!work.all_parts(join, [&](const part_axis& own, int /*i*/) { return own.extent == each; }))
    return;
  if (each > 1 && (join.is_channels || work.rank == max_job_axes)) return;
  const job_axis items{work.part_count,  each * join.stride, 0, {}, join.view_axis, axis_role::item,
                       join.is_channels, work.cell_count++,  0};
  work.of(items, 0) = {0, 1, 0};
  if (each > 1) {
    join.extent = each;
    join.role = axis_role::plain;
    for (int i = 0; i < work.part_count; ++i) work.of(join, i).before = 0;
    k = work.rank++;
  }
  work.axes[k] = items;
}

/// Drops the axes of one index, and sorts the others.
inline void sort_axes(job& work) {
  const auto key = [&](const job_axis& axis) {
    if (axis.view_axis == piece::bytes_axis) return std::int64_t{0};
    const std::int64_t stride = magnitude(leading_stride(work, axis));
    return stride == 0 || axis.extent == 1 ? INT64_MAX : stride;
  };
  int kept = 0;
  for (int k = 0; k < work.rank; ++k) {
    const job_axis axis = work.axes[k];
    const bool maps_index = axis.role != axis_role::plain && axis.role != axis_role::item &&
                            axis.role != axis_role::entry;
    if (axis.extent == 1 && !maps_index) continue;
    int place = kept++;
    for (; place > 0 && key(work.axes[place - 1]) > key(axis); --place)
      work.axes[place] = work.axes[place - 1];
    work.axes[place] = axis;
  }
  work.rank = kept;
}

/// Whether one step along `outer` is the same on both sides as going on along `inner`.
inline bool continues(const job& work, const job_axis& inner, const job_axis& outer) {
  bool same = outer.stride == limited_product(inner.extent, inner.stride) && !inner.is_channels &&
              !outer.is_channels;
  for (int o = 0; o < operand_count; ++o)
    same =
        same && outer.operand_stride[o] == limited_product(inner.extent, inner.operand_stride[o]);
  if (inner.role == axis_role::entry || outer.role == axis_role::entry)
    return same && inner.role == outer.role &&
           outer.array_stride == limited_product(inner.extent, inner.array_stride);
  // A part that has one index of an axis never takes a step along it.
  return same && inner.role != axis_role::item && outer.role != axis_role::item &&
         work.all_parts(outer, [&](const part_axis& own, int i) {
           return own.extent <= 1 ||
                  own.stride == limited_product(inner.extent, work.of(inner, i).stride);
         });
}

inline bool can_merge(const job& work, const job_axis& inner, const job_axis& outer) {
  const bool is_straight =
      outer.role == axis_role::plain || outer.role == axis_role::join ||
      (outer.role == axis_role::bordered && work.call.mode == border_mode::constant);
  return (inner.role == axis_role::entry || (inner.role == axis_role::plain && is_straight)) &&
         continues(work, inner, outer);
}

inline void merge_axes(job& work) {
  int kept = lesser(work.rank, 1);
  for (int k = 1; k < work.rank; ++k) {
    job_axis& inner = work.axes[kept - 1];
    job_axis outer = work.axes[k];
    if (!can_merge(work, inner, outer)) {
      work.axes[kept++] = outer;
      continue;
    }
    for (int i = 0; i < work.cells_of(outer) && outer.role != axis_role::entry; ++i) {
      part_axis& own = work.of(outer, i);
      own = {work.of(inner, i).stride, own.extent * inner.extent, own.before * inner.extent};
    }
    inner = {outer.extent * inner.extent,
             inner.stride,
             inner.array_stride,
             {inner.operand_stride[scale_operand], inner.operand_stride[zero_operand]},
             outer.view_axis,
             outer.role,
             false,
             outer.first_cell,
             outer.cell_step};
  }
  work.rank = kept;
}

/// Gives a fill no mapped side that could keep its axes apart.
HIPBLIT_OUT_OF_LINE inline void forget_source(job& work) {
  work.parts[0].data = 0;
  for (int k = 0; k < work.rank; ++k) {
    job_axis& axis = work.axes[k];
    // An operand that differs along a border is not read.
    for (int& stride : axis.operand_stride) stride = axis.role == axis_role::plain ? stride : 0;
    axis.role = axis_role::plain;
    work.of(axis, 0) = {0, axis.extent, 0};
  }
}

HIPBLIT_FOR_SPEED inline void simplify(job& work) {
  if (work.fills) forget_source(work);
  const bool by_channel =
      work.call.scaled_by_channel || (work.call.constant.count() > 1 && work.uses_constant());
  for (int k = work.rank - 1; k >= 0; --k) {
    job_axis& axis = work.axes[k];
    axis.is_channels = axis.is_channels && by_channel;
    const std::int64_t stride =
        axis.role == axis_role::join ? axis.stride : leading_stride(work, axis);
    if (stride < 0 && axis.role <= axis_role::join) reverse(work, axis);
    if (axis.role == axis_role::join) separate_equal_parts(work, k);
  }
  sort_axes(work);

  const int first = work.rank > 0 && work.axes[0].view_axis == piece::bytes_axis ? 1 : 0;
  if (first < work.rank && work.axes[first].is_channels) {
    work.row_channels = work.axes[first].extent;
    work.axes[first].is_channels = false;
  }
  merge_axes(work);

  if (work.rank == 0) {  // a single lane
    work.axes[work.rank++] = {
        1, work.dense_bytes, 0, {}, piece::bytes_axis, axis_role::plain, false, 0, 0};
    work.cells[0] = {0, 1, 0};
  }
  // A stride that is never taken should hinder nothing.
  for (int k = 0; k < work.rank; ++k) {
    job_axis& axis = work.axes[k];
    if (axis.extent == 1) axis.stride = k == 0 ? work.dense_bytes : 0;
    for (int i = 0; i < work.cells_of(axis) && axis.role != axis_role::item; ++i) {
      if (work.of(axis, i).extent <= 1) work.of(axis, i).stride = k == 0 ? work.mapped_bytes : 0;
    }
  }
}

}  // namespace hipblit::detail
