#pragma once

// Whether a wavefront that takes neighbouring lanes of a job uses most of what memory moves for it.

#include <cstdint>

#include "hipblit/detail/describe/job.hpp"

namespace hipblit::detail {

/// Follows one side's axes in the order of their strides, while they lengthen a run of `run_bytes`.
/// Each must be one that neighbouring threads go along, until the run has `enough_bytes`.
template <class AxisOf>
bool side_coalesces(const job& work, std::int64_t run_bytes, std::int64_t enough_bytes,
                    AxisOf axis_of) {
  const auto stride = [&](int k) { return magnitude(axis_of(k).stride); };
  for (unsigned taken = 0; run_bytes < enough_bytes;) {
    int next = -1;
    for (int k = 0; k < work.rank; ++k) {
      const bool is_free = !has_bit(taken, k) && stride(k) != 0 && axis_of(k).extent > 1;
      if (is_free && (next < 0 || stride(k) < stride(next))) next = k;
    }
    // No axis makes the run longer, so no other kernel would do better.
    if (next < 0 || stride(next) > run_bytes + sector_bytes) return true;
    // A short run will do, if it is broadcast to many neighbouring threads.
    std::int64_t used_bytes = run_bytes;
    for (int k = 0; k < next; ++k) {
      if (stride(k) == 0 && work.axes[k].role <= axis_role::bordered)
        used_bytes = limited_product(used_bytes, work.axes[k].extent);
    }
    if (used_bytes >= enough_bytes) return true;
    if (work.weight(next) * work.dense_bytes > line_bytes ||
        work.axes[next].role == axis_role::entry)
      return false;
    run_bytes = limited_product(stride(next), axis_of(next).extent);
    taken |= 1U << next;
  }
  return true;
}

/// Whether a wavefront's accesses make runs of so many bytes on both sides. A long list is sampled.
HIPBLIT_FOR_SPEED inline bool coalesces(const job& work, std::int64_t enough_bytes) {
  bool all = side_coalesces(work, work.dense_bytes, enough_bytes, [&](int k) {
    return part_axis{work.axes[k].stride, work.axes[k].extent, 0};
  });
  for (int i = 0; i < work.part_count && all; i += divide_up(work.part_count, 8))
    all = side_coalesces(work, work.mapped_bytes, enough_bytes,
                         [&](int k) { return work.of(work.axes[k], i); });
  return all;
}

}  // namespace hipblit::detail
