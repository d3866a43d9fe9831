#pragma once

// What a job's rows are, and how the threads of the rows kernel share them.

#include <cstdint>

#include "hipblit/detail/describe/cuts.hpp"
#include "hipblit/detail/describe/simplify.hpp"
#include "hipblit/detail/device/rows.hpp"
#include "hipblit/detail/launch/repeat_shape.hpp"

namespace hipblit::detail {

struct row_shape {
  static constexpr int least_lanes = 4;

  int axes = 0;   ///< the innermost ones, which make up a row; 0 if the kernel cannot take the job
  int lanes = 0;  ///< of a vector
  int thread_vectors = 0;
  int aligned_lanes = 0;    ///< a row's first thread starts at a multiple of this
  bool is_strided = false;  ///< the source's lanes
  repeat_shape repeat;
  bool repeats_within = false;  ///< a row, and not along `repeat`'s axis
  double leftovers = 0;         ///< lanes, for each whole vector

  /// `vector_lanes` is a conversion's, or 0.
  HIPBLIT_FOR_SPEED static row_shape of(const job& work, int vector_lanes, const tuning& tuned) {
    const job_axis& inner = work.axes[0];
    const bool is_even = work.all_parts(inner, [&](const part_axis& /*own*/, int i) {
      return work.dst_stride(0, i) == work.dst_bytes() &&
             work.src_stride(0, i) == work.src_stride(0);
    });
    if (!is_even || inner.role == axis_role::item || inner.role == axis_role::entry ||
        inner.is_channels || (vector_lanes > 0 && vector_lanes < least_lanes))
      return {};

    row_shape row;
    row.thread_vectors = tuned.thread_vectors(row_thread_vectors);
    const bool is_contiguous = work.fills || work.src_stride(0) == work.src_bytes();
    row.lanes = vector_lanes > 0 ? vector_lanes
                                 : lesser(vector_bytes / work.dst_bytes(), is_contiguous ? 16 : 8);
    row.is_strided = !is_contiguous || row.lanes * work.src_bytes() < 4;
    if (magnitude(work.src_stride(0)) > INT32_MAX / row.lanes) return {};
    for (row.axes = 1; row.axes < work.rank && joins_row(work, row.axes);) ++row.axes;
    if (work.weight(row.axes) > tuned.limits.int32) return {};
    row.share_out(work, tuned);
    // A thread converts all its vectors, even if it has just one.
    return vector_lanes == 0 || row.repeats_within || row.repeat.axis >= 0 ? row : row_shape{};
  }

  /// The axis within a row along which parts follow each other, or -1.
  [[nodiscard]] int join_axis(const job& work) const {
    return work.axes[axes - 1].role == axis_role::join ? axes - 1 : -1;
  }

  /// The threads of a row, or of part `i` of one.
  [[nodiscard]] std::int64_t threads(const job& work, int i) const {
    const int join = join_axis(work);
    const part_axis all{0, work.axes[axes - 1].extent, 0};
    const part_axis& own = join < 0 ? all : work.of(work.axes[join], i);
    const std::int64_t pixel = work.weight(axes - 1) * work.dst_bytes();
    const int aligned = aligned_lanes * work.dst_bytes(),
              grain = common_alignment(start_bits_, aligned);
    const address start = work.writes_mapped ? work.parts[i].data : work.dense + own.before * pixel;
    const std::int64_t vectors = divide_up(
        (start & (grain - 1)) + aligned - grain + own.extent * pixel, lanes * work.dst_bytes());
    return round_up(divide_up(vectors, repeats_within ? thread_vectors : 1), thread_grain_);
  }

 private:
  /// The axes before `k` are a pixel that fills its steps, and that has no border unless it is a
  /// crop's.
  static bool joins_row(const job& work, int k) {
    job_axis pixel = work.axes[0];
    pixel.extent = work.weight(k);
    const job_axis& last = work.axes[k - 1];
    const bool is_whole =
        last.role == axis_role::plain || (last.role == axis_role::origin && k == 1);
    // Margins that are copied would be leftovers.
    const bool is_own_row = work.axes[k].is_mapped() && work.call.mode != border_mode::constant &&
                            pixel.extent * work.dst_bytes() >= 2 * line_bytes;
    return is_whole && !is_own_row && continues(work, pixel, work.axes[k]);
  }

  void share_out(const job& work, const tuning& tuned) {
    const int join = join_axis(work), vector = lanes * work.dst_bytes();
    const std::int64_t length = work.weight(axes),
                       vectors = length / lanes / (join < 0 ? 1 : work.part_count);
    start_bits_ = work.written_stride_bits();
    for (int i = 0; i < work.part_count; ++i) {
      if (work.writes_mapped && join < 0) start_bits_ |= work.parts[i].data - work.parts[0].data;
      for (int k = axes; k < work.rank; ++k) start_bits_ |= work.dst_stride(k, i);
    }

    repeat = repeat_shape::of(work, {thread_vectors, lanes, axes, vector}, tuned);
    bool may_repeat = vectors >= 2 * thread_vectors;
    for (int k = 0; k < axes; ++k) may_repeat = may_repeat && keeps_operands(work, work.axes[k]);
    repeats_within = may_repeat &&
                     (repeat.worth < 0.55 ||
                      (vectors >= 1024 && leftover_lanes(work) < static_cast<double>(vectors) / 8));
    if (repeats_within) repeat = {};

    // A long row starts with idle threads, so that its wavefronts store whole lines, or sectors.
    const int aligned = vectors >= (repeats_within ? 512 : 128)
                            ? line_bytes
                            : (vectors >= 16 ? sector_bytes : vector);
    aligned_lanes = aligned / work.dst_bytes();
    thread_grain_ = aligned / vector;
    const std::int64_t period = channel_period(work);
    if (repeats_within) thread_grain_ = std::lcm(thread_grain_, period / std::gcd(period, lanes));
    leftovers = leftover_lanes(work) * lanes / static_cast<double>(length);
  }

  /// In a row: the vectors that each end of a run cuts, and the margins that are not constant.
  [[nodiscard]] double leftover_lanes(const job& work) const {
    const job_axis& axis = work.axes[axes - 1];
    const bool ends_are_aligned =
        (start_bits_ | work.weight(axes) * work.dst_bytes()) % (lanes * work.dst_bytes()) == 0;
    double ends = ends_are_aligned ? 0 : 1, margins = 0;
    if (axis.role == axis_role::join) ends += work.part_count - 1;
    if (axis.role == axis_role::bordered || axis.role == axis_role::position) {
      const part_axis& own = work.of(axis, work.part_count / 2);
      const std::int64_t inside =
          axis.role == axis_role::position
              ? axis.extent / 2
              : index_range{own.before, own.before + own.extent}.within({0, axis.extent}).size();
      ends += axis.role == axis_role::bordered && own.before > 0 ? 2 : 1;
      if (work.call.mode != border_mode::constant)
        margins = static_cast<double>((axis.extent - inside) * work.weight(axes - 1));
    }
    return ends * lanes + margins;
  }

  std::int64_t start_bits_ = 0;  ///< what may be added to the address of a row, or-ed together
  std::int64_t thread_grain_ = 1;
};

}  // namespace hipblit::detail
