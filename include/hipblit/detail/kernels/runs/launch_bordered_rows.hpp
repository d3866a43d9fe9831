#pragma once

// Launches the rows kernel, which can do any job.

#include <cstdint>

#include "hipblit/detail/kernels/runs/bordered_rows.hpp"
#include "hipblit/detail/kernels/arguments.hpp"
#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/describe/simplify.hpp"

namespace hipblit::detail {

/// How a simplified job is cut into rows.
struct row_shape {
  pixel_shape pixel;
  std::int64_t lane_stride;  ///< in the source, for elements that are converted
  copy_axis along;            ///< of extent 1 if a row is one pixel
  int outer;                 ///< the first axis outside the row
  std::int64_t stride_bits;  ///< the destination's strides between rows, or-ed together

  [[nodiscard]] std::int64_t bytes() const { return along.extent * pixel.bytes; }

  static constexpr int most_group_rows = 64;

  /// Enough rows that their borders fill the widest wavefront, and that few are left over. A
  /// conversion's long rows are not grouped, so that cheap borders run beside costly interiors.
  [[nodiscard]] std::int64_t group_rows(const job& work, bool converts) const {
    constexpr std::int64_t long_row = 1 << 16;
    if (!along.padded() || (converts && bytes() >= long_row)) return 1;
    const std::int64_t rows = work.count(outer);
    return divide_up(rows, divide_up(rows, most_group_rows));
  }

  static row_shape of(const job& work, bool converts) {
    row_shape row{pixel_of(work), work.src_element, {}, 0, 0};
    const auto joins_row = [&](int k) {
      return k < work.rank && !work.axis[k].channels && work.axis[k].dst_stride == row.pixel.bytes;
    };

    // Converted elements are loaded one by one anyway, so their pixel may have any stride.
    if (converts && row.pixel.next == 0 && joins_row(0) && !work.axis[0].padded()) {
      row.pixel = {work.axis[0].extent * work.dst_element, 1};
      row.lane_stride = work.axis[0].src_stride;
    }

    // A large pixel that the source keeps apart from its neighbours makes a better row alone.
    const int k = row.pixel.next;
    const std::int64_t src_pixel = row.pixel.bytes / work.dst_element * row.lane_stride;
    const bool holds_channels = k == 0 && work.row_channels > 1;
    const bool joined = joins_row(k) && (row.pixel.bytes < chunk_bytes ||
                                         work.axis[k].src_stride == src_pixel || holds_channels);
    row.along = joined ? work.axis[k] : copy_axis{1, row.pixel.bytes, 1, src_pixel, 0};
    row.outer = joined ? k + 1 : k;
    row.stride_bits = dst_stride_bits(work, row.outer);
    return row;
  }

  [[nodiscard]] bool fits_int32(const job& work, std::int64_t limit) const {
    const std::int64_t pixels =
        along.padded() ? along.extent + along.src_extent + magnitude(along.before) : along.extent;
    const std::int64_t most_threads = bytes() / chunk_bytes + 6;
    return detail::fits_int32(work, limit) &&
           limited_product(pixel.bytes / work.dst_element, magnitude(lane_stride)) <= limit &&
           limited_product(most_threads, work.count(outer) + most_group_rows) <= max_int32_count &&
           limited_product(pixels, pixel.bytes / work.dst_element *
                                       greater(work.dst_element, work.src_element)) <= limit;
  }
};

/// How many chunks of a run of `slots` each thread takes. One is best while memory sets the pace.
/// Several share the cost of finding the row, which tells where there is less to read and more to
/// compute: in jobs that are largely border, and above all in conversions.
inline std::int64_t chunks_per_thread(std::int64_t slot_count, std::int64_t job_bytes,
                                      bool converts, const tuning& tuned) {
  const std::int64_t waves =
      job_bytes / (std::int64_t{tuned.resident_blocks} * block_threads * chunk_bytes);
  const std::int64_t wanted = lesser(slot_count / (converts ? 8 : 64), tuned.thread_chunks);
  return floor_power_of_two(lesser(wanted, waves));
}

/// A constant is cheap to write, and counts only once it is most of the job.
inline bool is_largely_border(const job& work) {
  std::int64_t interior = work.fill_only ? 0 : 1;
  for (int k = 0; k < work.rank; ++k) {
    interior *= work.axis[k].interior_end() - work.axis[k].interior_begin();
  }
  return interior < work.count() - work.count() / (work.mode == border_mode::constant ? 2 : 5);
}

/// Fills all of a writer but its `op`.
template <class Index, class Op>
void describe_rows(row_writer<Index, Op>& writer, const job& work, const row_shape& row) {
  const std::int64_t pixel_lanes = row.pixel.bytes / writer.dest_bytes;
  writer.row_count = static_cast<Index>(work.count(row.outer));
  writer.pixel = divider<Index>(pixel_lanes);
  writer.lane_stride = static_cast<Index>(row.lane_stride);
  for (std::int64_t lane = 0; lane < chunk_bytes; lane += pixel_lanes) {
    writer.pixel_ends |= 1U << lane;
  }
  writer.mode = work.fill_only ? border_mode::constant : work.mode;
  const bool has_gaps = row.outer < work.rank && work.axis[row.outer].dst_stride != row.bytes();
  const bool splits_sectors = (work.dst | row.stride_bits | row.bytes()) % sector_bytes != 0;
  writer.last_byte = static_cast<Index>(has_gaps && splits_sectors ? row.bytes() - 1 : 0);
  writer.row_channels = divider<Index>(work.row_channels);
  for (int k = row.outer; k < work.rank; ++k) push_axis(writer.rows, work.axis[k]);
  fill_pattern(writer.constant, work);
}

template <class Index, class Executor, class Op>
HIPBLIT_OUT_OF_LINE status launch_rows(const Executor& executor, const job& work,
                                       const row_shape& row, const Op& op) {
  bordered_rows_kernel<Index, Op> body{};
  body.dst = work.dst;
  body.src = work.src;
  body.along = source_of<Index>(row.along);
  describe_rows(body.writer, work, row);
  body.writer.op = op;

  const std::int64_t left = row.along.interior_begin() * row.pixel.bytes;
  const std::int64_t right = work.fill_only ? 0 : row.along.interior_end() * row.pixel.bytes;
  const std::int64_t bounds[3][2] = {{left, right}, {0, left}, {right, row.bytes()}};
  const std::int64_t group_rows = row.group_rows(work, Op::converts);
  std::int64_t group_threads = 0;
  for (int p = 0; p < 3; ++p) {
    const auto [begin, end] = bounds[p];
    const std::int64_t slot_count =
        begin == end ? 0 : slots_for(end - begin, work.dst + begin, row.stride_bits);
    const std::int64_t each =
        Op::converts || is_largely_border(work)
            ? chunks_per_thread(slot_count, work.bytes(), Op::converts, executor.tuned())
            : 1;
    const std::int64_t threads =
        each == 1 ? slot_count : round_up(divide_up(slot_count, each), sector_bytes / chunk_bytes);
    body.parts[p] = {static_cast<Index>(begin / body.writer.dest_bytes),
                     static_cast<Index>(end / body.writer.dest_bytes),
                     static_cast<Index>(group_threads), divider<Index>(greater(threads, 1))};
    group_threads += group_rows * threads;
  }
  body.even_threads = body.writer.is_even(body.along) ? body.parts[1].first_thread : 0;
  body.group_rows = static_cast<Index>(group_rows);
  body.group_threads = divider<Index>(group_threads);
  return launch(
      executor, body,
      divide_up(divide_up(work.count(row.outer), group_rows) * group_threads, block_threads));
}

template <class Executor, class Op>
HIPBLIT_OUT_OF_LINE status launch_rows(const Executor& executor, const job& work,
                                       const row_shape& row, const Op& op, bool narrow) {
  return narrow ? launch_rows<int>(executor, work, row, op)
                : launch_rows<std::int64_t>(executor, work, row, op);
}

}  // namespace hipblit::detail
