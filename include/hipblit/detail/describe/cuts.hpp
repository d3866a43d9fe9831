#pragma once

// The cuts that bring a job within what a kernel can number.

#include <cstdint>

#include "hipblit/detail/describe/job.hpp"

namespace hipblit::detail {

/// The most lanes that a launch numbers, with room for idle threads after them.
inline constexpr std::int64_t max_job_lanes = INT32_MAX - (1 << 20);

inline cut between_parts(const job& work, std::int64_t count) {
  return {lesser(count, work.part_count), work.call.join_axis, cut::way::between_parts};
}

/// Whether 32 bits hold an axis. What an array on the device picks is worked out in 64.
inline bool fits_int32(const job& work, const job_axis& axis, std::int64_t limit) {
  if (axis.extent > limit || magnitude(axis.stride) > limit) return false;
  if (axis.role == axis_role::entry)
    return limited_product(axis.extent - 1, magnitude(axis.array_stride)) <=
           limit / work.call.lookup.dense_axes();
  return axis.role > axis_role::join || work.all_parts(axis, [&](const part_axis& own, int /*i*/) {
    const std::int64_t reach =
        axis.role == axis_role::bordered ? axis.extent + own.extent + magnitude(own.before) : 0;
    return magnitude(own.stride) <= limit && reach <= limit;
  });
}

/// No cut, if the kernels' 32 bits hold the job. `limit` is for its extents and strides.
HIPBLIT_FOR_SPEED inline cut cut_to_fit(const job& work, const piece& box, std::int64_t limit) {
  const int misfit =
      work.find_axis([&](const job_axis& axis) { return !fits_int32(work, axis, limit); });
  if (work.is_list() &&
      (work.rank > max_list_axes || (misfit >= 0 && work.axes[misfit].role != axis_role::plain)))
    return between_parts(work, 2);
  if (misfit < 0 && work.lanes() <= max_job_lanes) return {};

  int k = misfit < 0 ? work.rank - 1 : misfit;
  while (work.axes[k].extent == 1 && misfit < 0) --k;
  const job_axis& axis = work.axes[k];
  const part_axis& own = work.of(axis, 0);
  // A piece with a border keeps all the source's indices. So it is cut where the border turns.
  if (axis.role == axis_role::bordered && work.call.mode != border_mode::constant &&
      !work.is_list() && own.extent > limit / 4) {
    const index_range& range = box.range[axis.view_axis];
    const std::int64_t first =
        range.begin - interior_of(work.call, work.parts[0].number, axis.view_axis).begin;
    const std::uint64_t even = border_stretch(first, own.extent, work.call.mode).count;
    const std::int64_t turn =
        range.begin +
        static_cast<std::int64_t>(lesser(even, static_cast<std::uint64_t>(range.size() - 1)));
    return cut::at(axis.view_axis, {turn, turn});
  }
  return {2, axis.view_axis};
}

}  // namespace hipblit::detail
