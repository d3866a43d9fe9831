#pragma once

// How a simplified copy is cut into rows, and the rows dealt to threads.

#include <cstdint>

#include "hipblit/detail/describe/copy_desc.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// A row is contiguous in the destination: the pixel, and perhaps one more axis.
struct row_shape {
  /// Rows whose borders share wavefronts: enough to fill the widest.
  static constexpr int most_group_rows = 64;

  std::int64_t pixel_bytes;
  std::int64_t lane_stride;  ///< in the source, for elements that are converted
  copy_axis along;           ///< of extent 1 if a row is one pixel
  int outer;                 ///< the first axis outside the row
  std::int64_t stride_bits;  ///< the destination's strides between rows, or-ed together

  HIPBLIT_OUT_OF_LINE static row_shape of(const copy_desc& copy, bool converts) {
    row_shape row{copy.pixel_bytes(), copy.src_element, {}, 1, 0};
    const auto is_contiguous = [&] {
      return row.outer < copy.rank && !copy.axis[row.outer].channels &&
             !copy.axis[row.outer].looked_up() &&
             copy.axis[row.outer].dst_stride == row.pixel_bytes;
    };

    // Converted elements are loaded one by one anyway, so their pixel may have any stride.
    if (converts && copy.axis[0].extent == 1 && is_contiguous() && !copy.axis[1].padded()) {
      row.pixel_bytes *= copy.axis[1].extent;
      row.lane_stride = copy.axis[row.outer++].src_stride;
    }

    // A large pixel that the source keeps apart from its neighbours makes a better row alone.
    const std::int64_t src_pixel = row.pixel_bytes / copy.dst_element * row.lane_stride;
    const bool along_channels = row.pixel_bytes == copy.dst_element && copy.row_channels > 1;
    const bool joined = is_contiguous() && (row.pixel_bytes < chunk_bytes || along_channels ||
                                            copy.axis[row.outer].src_stride == src_pixel);
    row.along = joined ? copy.axis[row.outer++] : copy_axis{1, row.pixel_bytes, 1, src_pixel, 0};
    row.stride_bits = copy.dst_stride_bits(row.outer);
    return row;
  }

  [[nodiscard]] std::int64_t bytes() const { return along.extent * pixel_bytes; }
  [[nodiscard]] bool has_gap_after(const copy_desc& copy) const {
    return outer < copy.rank && (copy.axis[outer].dst_stride != bytes() ||
                                 (copy.scatters && copy.axis[outer].looked_up()));
  }

  /// Whether neighbouring lanes of the row lie apart in the source.
  [[nodiscard]] bool is_strided(const copy_desc& copy) const {
    return !copy.fill_only &&
           (lane_stride != copy.src_element ||
            (along.extent > 1 &&
             along.src_stride != pixel_bytes / copy.dst_element * copy.src_element));
  }

  /// Whether 32 bits hold the numbers of the rows' threads, and every offset within a row.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE bool fits_int32(const copy_desc& copy,
                                                    std::int64_t limit) const {
    constexpr int spare_threads = 6;  // for the ends of three zones
    const std::int64_t lanes = pixel_bytes / copy.dst_element;
    const std::int64_t pixels =
        along.padded() ? along.extent + along.src_extent + magnitude(along.before) : along.extent;
    return copy.fits_int32(limit) && limited_product(lanes, magnitude(lane_stride)) <= limit &&
           limited_product(bytes() / chunk_bytes + spare_threads,
                           copy.count(outer) + most_group_rows) <= max_int32_count &&
           limited_product(pixels, lanes * greater(copy.dst_element, copy.src_element)) <= limit;
  }
};

/// How much a thread does beside moving its chunks.
enum class row_cost {
  low,
  high,     ///< it converts, or reads an index
  highest,  ///< so too, and it works out its row's zones
};

/// How many of a run's `chunks` each thread takes. One is best while memory sets the pace. Several
/// share the cost of finding the row, which tells where there is less to read and more to compute.
inline std::int64_t chunks_per_thread(std::int64_t chunks, std::int64_t total_bytes, row_cost cost,
                                      const tuning& tuned) {
  // A plain copy keeps a whole wavefront on each run. The others gain even with a few threads on
  // it.
  const int least_threads = cost == row_cost::low ? 64 : 8;
  const int most = tuned.thread_chunks * (cost == row_cost::highest ? 2 : 1);
  const std::int64_t waves =
      total_bytes / (std::int64_t{tuned.resident_blocks} * block_threads * chunk_bytes);
  return floor_power_of_two(lesser(lesser(chunks / least_threads, most), waves));
}

}  // namespace hipblit::detail
