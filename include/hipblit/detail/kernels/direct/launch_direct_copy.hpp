#pragma once

// Launches the columns kernel, for a simplified job.

#include <cstdint>

#include "hipblit/detail/kernels/direct/direct_copy.hpp"
#include "hipblit/detail/kernels/arguments.hpp"
#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/describe/simplify.hpp"
#include "hipblit/detail/kernels/direct/launch_strands.hpp"

namespace hipblit::detail {

/// The axis that threads follow: the outermost, if its rows are all alike.
inline copy_axis followed_axis(const job& work, const pixel_shape& pixel) {
  const int k = work.rank - 1;
  const bool alike = k >= pixel.next && !work.axis[k].padded() && !work.axis[k].channels;
  return alike ? work.axis[k] : copy_axis{1, 0, 1, 0, 0};
}

inline strand_shape column_shape(const job& work, const pixel_shape& pixel, const tuning& tuned) {
  const int unit = widest_unit(work);
  const copy_axis down = followed_axis(work, pixel);
  return strand_shape::of(unit, work.bytes() / (unit * down.extent), down.extent,
                          greater(down.dst_stride, magnitude(down.src_stride)), tuned);
}

/// The units of a pixel are one more axis, and the job's bytes are numbered in 32 bits.
inline bool fits_columns(const job& work, const pixel_shape& pixel, const tuning& tuned) {
  return work.rank - pixel.next < max_rank && work.bytes() <= tuned.limits.narrow &&
         fits_int32(work, tuned.limits.narrow);
}

template <class Executor>
HIPBLIT_OUT_OF_LINE status launch_columns(const Executor& executor, const job& work,
                                          const pixel_shape& pixel) {
  direct_copy_kernel body{};
  const strand_shape shape = column_shape(work, pixel, executor.tuned());
  const int unit = shape.work.unit;
  const std::int64_t pixel_units = pixel.bytes / unit;
  if (pixel_units > 1) push_axis(body.units, {pixel_units, unit, pixel_units, unit, 0});
  for (int k = pixel.next; k < work.rank; ++k) push_axis(body.units, work.axis[k]);

  const copy_axis down = followed_axis(work, pixel);
  body.dst = {work.dst, to_int(shape.row_step * down.dst_stride)};
  body.src = {work.src, to_int(shape.row_step * down.src_stride)};
  body.work = shape.work;
  body.mode = work.mode;
  body.fill_only = work.fill_only;
  body.keep_interior = work.keep_interior;
  fill_pattern(body.constant, work);
  return launch(executor, body, shape.blocks());
}

}  // namespace hipblit::detail
