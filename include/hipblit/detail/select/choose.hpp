#pragma once

// Chooses the kernel for a job. The choice depends on alignment, so it is made for each run.

#include <cstdint>

#include "hipblit/detail/kernels/direct/launch_direct_copy.hpp"
#include "hipblit/detail/kernels/runs/launch_buffer_copy.hpp"
#include "hipblit/detail/kernels/tiles/launch_repack.hpp"
#include "hipblit/detail/kernels/runs/launch_bordered_rows.hpp"
#include "hipblit/detail/kernels/tiles/launch_transpose.hpp"

namespace hipblit::detail {

/// What happens to elements on their way: here nothing. A transform makes a kernel's operation for
/// a simplified job, if that `fits` the kernel's tables.
template <class Op = verbatim>
struct uniform_transform {
  using op_type = Op;
  Op op;

  static bool fits(const job& /*work*/) { return true; }
  [[nodiscard]] Op op_for(const job& /*work*/) const { return op; }
};

template <class Executor, class Transform = uniform_transform<>>
HIPBLIT_OUT_OF_LINE status launch_job(const Executor& executor, const job& given,
                                      const Transform& transform = {}, bool may_peel = true);

/// Whether the rows kernel would spend its time on the ends of runs, and tiles would not.
HIPBLIT_OUT_OF_LINE inline bool has_short_runs(const job& work, const row_shape& row,
                                               const tuning& tuned) {
  if (row.along.extent > 1 && row.along.src_stride != row.pixel.bytes) return true;
  if (row.outer == work.rank) return false;
  const bool aligned = misalignment(work.dst | row.stride_bits |
                                    (row.along.padded() ? row.pixel.bytes : row.bytes())) == 0;
  if (row.along.padded() && !aligned) return row.bytes() < longest_tile_row(work, tuned);

  // Rows with gaps between them have their ends in a tile too.
  const copy_axis& down = work.axis[row.outer];
  const bool apart = down.dst_stride != row.bytes() ||
                     (!panel_layout::reads_through(down.src_stride, row.bytes()) &&
                      transposed_axis(work, tuned) < 0);
  if (apart) return row.bytes() < (widest_unit(work) == 1 ? 2 : 1) * sector_bytes;
  return row.bytes() < (aligned ? tuned.short_aligned_run : tuned.short_run);
}

/// Whether the columns kernel would finish first. Against whole chunks it does only while a job is
/// tiny; against tiles or several launches, until its threads outnumber what the device holds.
HIPBLIT_OUT_OF_LINE inline bool is_small(const job& work, const row_shape& row,
                                         const tuning& tuned) {
  if (!fits_columns(work, row.pixel, tuned)) return false;
  if (work.bytes() <= tuned.small_job / 4) return true;
  if (!work.keep_interior && !has_short_runs(work, row, tuned)) return false;
  const bool scatters = transposed_axis(work, tuned) >= 0;
  return column_shape(work, row.pixel, tuned).work.threads <= tuned.small_job / (scatters ? 4 : 1);
}

/// Launches the border's slabs and the interior as jobs of their own.
template <class Executor>
HIPBLIT_OUT_OF_LINE status launch_peeled(const Executor& executor, job rest) {
  executor.expect_several_launches();
  const bool keep_interior = rest.keep_interior;
  rest.keep_interior = false;
  const auto launch_part = [&](const job& part) {
    return launch_job(executor, part, uniform_transform<>{}, false);
  };
  HIPBLIT_TRY(rest.peel_border(launch_part));
  return keep_interior ? status() : launch_part(rest);
}

/// Launches a job as two, when it is too much for one kernel's tables or for 32 bits.
template <class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status launch_halves(const Executor& executor, const job& given, int axis,
                                         const Transform& transform) {
  job halves[] = {given, given};
  if (axis >= 0) {
    halves[0] = given.slice(axis, 0, given.axis[axis].extent / 2);
    halves[1] = given.slice(axis, given.axis[axis].extent / 2, given.axis[axis].extent);
  } else {  // each element's bytes
    const std::int64_t half = given.dst_element / 2;
    halves[0].dst_element = halves[0].src_element = half;
    halves[1].dst_element = halves[1].src_element = given.dst_element - half;
    halves[1].dst += half;
    halves[1].src += half;
    halves[1].constant += half;
  }
  HIPBLIT_TRY(launch_job(executor, halves[0], transform));
  return launch_job(executor, halves[1], transform);
}

inline int outermost_axis(const job& work) {
  int found = -1;
  for (int k = 0; k < work.rank; ++k) {
    if (work.axis[k].extent > 1 && (found < 0 || magnitude(work.axis[k].dst_stride) >
                                                     magnitude(work.axis[found].dst_stride))) {
      found = k;
    }
  }
  return found;
}

template <class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status launch_job(const Executor& executor, const job& given,
                                      const Transform& transform, bool may_peel) {
  constexpr bool converts = Transform::op_type::converts;
  if (given.empty()) return {};
  const tuning& tuned = executor.tuned();
  const job work = simplified(given);
  const row_shape row = row_shape::of(work, converts);
  const bool fits = constant_fits(work) && transform.fits(work);

  if constexpr (!converts) {
    if (work.keep_interior && !work.padded()) return {};
    if (!work.fill_only && row.pixel.next == work.rank) {
      return launch_buffer_copy(executor, work.dst, work.src, work.bytes());
    }
    if (fits && is_small(work, row, tuned)) return launch_columns(executor, work, row.pixel);
    if (work.keep_interior) return launch_peeled(executor, given);
  }
  if (!fits) {
    return launch_halves(executor, given,
                         work.row_channels * work.planes() > 1 ? given.channel_axis() : -1,
                         transform);
  }

  if constexpr (!converts) {
    if (has_short_runs(work, row, tuned)) {
      const bool tiles_fit =
          fits_int32(work, tuned.limits.narrow) && work.count(row.pixel.next) <= max_int32_count;
      if (!tiles_fit && work.bytes() > tuned.limits.halve_above) {
        return launch_halves(executor, given, outermost_axis(given), transform);
      }
      if (tiles_fit) {
        const repack_shape tile_row = repack_shape::of(work, tuned);
        const int source_axis = transposed_axis(work, tuned);
        const bool transposes = source_axis >= tile_row.outer;
        if (transposes && !work.padded()) return launch_transpose(executor, work, source_axis);
        const bool repacks = tile_row.suits(work, tuned);
        const bool whole = repacks && tile_row.takes_constant_rows(work);
        if (may_peel && (transposes || repacks != whole)) return launch_peeled(executor, given);
        if (whole) return launch_repack(executor, work, tile_row);
      }
    }
  }
  return launch_rows(executor, work, row, transform.op_for(work),
                     row.fits_int32(work, tuned.limits.narrow));
}

}  // namespace hipblit::detail
