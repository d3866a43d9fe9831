#pragma once

// Rewrites an aligned transpose as a job of the elementwise kernel, whose threads each turn a
// square. That needs neither shared memory nor a barrier, so a small job ends sooner than in tiles.

#include <cstdint>

#include "hipblit/detail/describe/simplify.hpp"
#include "hipblit/detail/device/verbatim.hpp"

namespace hipblit::detail {

/// The axis along which the source is contiguous, if the job is made of aligned squares; else -1.
inline int square_axis(const job& work) {
  const int bytes = work.dense_bytes, side = square_side(bytes);
  const int across = work.find_axis(
      [&](const job_axis& axis) { return magnitude(work.of(axis, 0).stride) == bytes; });
  if (across < 1 || work.is_list() || work.rank + 2 > max_job_axes) return -1;

  const bool is_flipped = work.src_stride(across) < 0;
  std::int64_t bits = work.dense | (work.parts[0].data + (is_flipped ? bytes : 0));
  for (int k = 0; k < work.rank; ++k) {
    const job_axis& axis = work.axes[k];
    if (axis.role != axis_role::plain) return -1;
    bits |= k == 0 ? axis.extent * bytes : work.dst_stride(k);
    bits |= k == across ? axis.extent * bytes : work.src_stride(k);
  }
  const std::int64_t longest = greater(magnitude(work.src_stride(0)), work.dst_stride(across));
  const bool fits = longest <= INT32_MAX / (side * 64);
  return fits && work.dst_stride(0) == bytes && bits % (side * bytes) == 0 ? across : -1;
}

/// Makes each row of a square one lane. The last axis then goes down the square's rows, which on
/// each side lie along the axis that is not contiguous there.
HIPBLIT_FOR_SPEED inline void cut_into_squares(job& work, int across) {
  if (work.src_stride(across) < 0) reverse(work, work.axes[across]);
  const int side = square_side(work.dense_bytes);
  const auto plain_axis = [&](std::int64_t extent, std::int64_t dst, std::int64_t src) {
    job_axis axis{extent, dst, 0, {}, 0, axis_role::plain, false, work.cell_count++, 0};
    work.of(axis, 0) = {src, extent, 0};
    return axis;
  };
  job_axis axes[max_job_axes];
  int rank = 0;
  const auto add_squares = [&](int k, std::int64_t count, std::int64_t apart) {
    if (count > 1)
      axes[rank++] = plain_axis(count, apart * work.dst_stride(k), apart * work.src_stride(k));
  };

  // A few neighbouring threads go along the source, and the rest along the destination, so that a
  // wavefront has whole sectors on both sides.
  const std::int64_t down = work.axes[across].extent / side;
  std::int64_t neighbours = 4;
  while (down % neighbours != 0) --neighbours;
  add_squares(across, neighbours, side);
  add_squares(0, work.axes[0].extent / side, side);
  add_squares(across, down / neighbours, side * neighbours);
  for (int k = 1; k < work.rank; ++k) {
    if (k != across) axes[rank++] = work.axes[k];
  }
  axes[rank++] = plain_axis(side, work.dst_stride(across), work.src_stride(0));

  work.rank = rank;
  for (int k = 0; k < rank; ++k) work.axes[k] = axes[k];
  work.dense_bytes = work.mapped_bytes = side * work.dense_bytes;
}

}  // namespace hipblit::detail
