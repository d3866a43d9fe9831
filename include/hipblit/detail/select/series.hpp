#pragma once

// How many strips a thread of the direct engine takes, and along which axis.

#include <cstdint>

#include "hipblit/detail/kernels/strips/strip_layout.hpp"
#include "hipblit/detail/select/effort.hpp"

namespace hipblit::detail {

/// Whether a walk can leave axis `k` until it has found the rest of a row.
inline bool can_step_along(const job& work, int k, const tuning& tuned) {
  const call_desc& call = work.call;
  const copy_axis& axis = work.first.axis[k];
  if (axis.joins) return false;
  if (axis.role == axis_role::entry)
    return call.lookup.kind == lookup_kind::indices && call.indexed_rows() <= INT32_MAX;
  std::int64_t reach = axis.reach();
  if (axis.role == axis_role::position) {
    const int packed = call.lookup.axes[0];
    if (call.scatters() || (call.operands[scale_operand].strides[packed] |
                            call.operands[zero_operand].strides[packed]) != 0)
      return false;
    reach += call.dense().shape[1];
  }
  return reach <= tuned.limits.int32 && magnitude(axis.src_stride) <= tuned.limits.int32;
}

/// The fewest indices of axis `k` that move the destination by a multiple of so many `bytes`, or
/// all of them if none do.
inline std::int64_t aligned_spacing(const job& work, const strip_layout& layout, int k, int bytes) {
  if (work.first.scatters && work.first.axis[k].looked_up())
    return work.unwalked_bits(true) % bytes == 0 ? 1 : work.extent(k);
  std::int64_t bits = 0;
  for (std::int64_t i = 0; i < (work.call.splitting() ? work.size : 1); ++i)
    bits |= layout.stride(work[i], k, true);
  return bytes / common_alignment(bits, bytes);
}

/// The most strips that a thread should take.
inline std::int64_t wanted_steps(const job& work, const strip_layout& layout, const tuning& tuned) {
  const std::int64_t at_once = std::int64_t{tuned.series.unit_threads} * tuned.units;
  if (work.bytes() >> layout.size.dst_bits <= at_once || work.first.border_only) return 1;
  const bool is_ragged = work.is_list() && !work.is_joined();
  for (std::int64_t i = 0; is_ragged && i < work.size; ++i) {
    if (work.bound.is_placed(work[i].view)) return 1;
  }
  // The device runs the threads in rounds, and a last one that is nearly empty takes as long.
  const std::int64_t strips =
      layout.threads(work, layout.row_threads(work)) * (is_ragged ? work.size : 1);
  return divide_up(strips, at_once * divide_up(strips, at_once * tuned.series.steps));
}

/// For a layout that has all its axes.
HIPBLIT_FOR_SPEED inline void add_series(strip_layout& layout, const job& work,
                                         const tuning& tuned) {
  const std::int64_t steps = wanted_steps(work, layout, tuned);
  if (steps == 1) return;
  const copy_desc& copy = work.first;
  const copy_axis& along = copy.axis[layout.along];
  const bool has_indexed_lanes = layout.is_along_indices(copy);
  std::int64_t inside = layout.row_threads(work), in_group = 1;
  if (layout.pixel < 0 &&
      (has_indexed_lanes ? !copy.scatters && work.call.indexed_rows() > 0 : !along.padded())) {
    const std::int64_t part_threads = inside / (along.joins ? work.size : 1);
    layout.depth = to_int(
        clamped(part_threads / (layout.interleaved ? 1 : tuned.series.least_neighbours), 1, steps));
  }

  // An axis is worth the strips that a thread would get, and of two that are about alike the outer
  // wins. The row is worth half, since its ends differ, and its indices would be read at each step.
  double best = layout.depth / 2.0;
  const int strip_bytes =
      layout.has_contiguous_destination(work) ? layout.size.count << layout.size.dst_bits : 1;
  for (int n = 0; n < layout.rank; ++n) {
    const int k = layout.order[n];
    const std::int64_t extent = layout.whole_extent(work, k);
    std::int64_t spacing = clamped(divide_up(extent, steps),
                                   divide_up<std::int64_t>(tuned.series.least_neighbours, inside),
                                   divide_up<std::int64_t>(tuned.series.neighbours, inside));
    if (n >= layout.inner)
      spacing = greater(spacing, divide_up<std::int64_t>(layout.group, in_group));
    spacing = round_up(spacing, aligned_spacing(work, layout, k, strip_bytes));
    inside *= extent;
    in_group *= n < layout.inner ? 1 : extent;
    if (spacing >= extent || (has_indexed_lanes && copy.axis[k].looked_up()) ||
        !can_step_along(work, k, tuned))
      continue;

    const std::int64_t walked = divide_up(extent, spacing * steps) * spacing;
    const double worth = real(extent) / real(walked);
    if (worth < 0.9 * best) continue;
    best = greater(best, worth);
    layout.series = k;
    layout.spacing = to_int(spacing);
    layout.steps = to_int(divide_up(extent, walked));
  }
  if (layout.series >= 0) layout.depth = 1;
}

}  // namespace hipblit::detail
