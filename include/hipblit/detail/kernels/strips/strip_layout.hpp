#pragma once

// The runs and the direct engine move strips: a few evenly spaced lanes of a row, which fill at
// most one chunk on either side. A layout says what the rows of a job are, and in which order
// threads take them.
//
//     a row of RGB pixels      |k k k|R G B|R G B|R G B|R G B|R G B|R G B|k k k|
//     strips of 8 lanes     . . [---------][---------------][---------------][-] . . .
//
// Where the destination is contiguous, strips start at its aligned addresses, so the first and the
// last may be partial.

#include <cstdint>

#include "hipblit/detail/describe/job.hpp"
#include "hipblit/detail/kernels/lanes.hpp"

namespace hipblit::detail {

inline constexpr int most_lanes_apart = 8;

/// The lanes of a strip.
struct lane_sizes {
  int dst_bits, src_bits;  ///< the logarithms of their bytes
  int count;

  /// Lanes that are held `apart` each take a register, so a strip has fewer of them.
  HIPBLIT_INLINE static constexpr lane_sizes of(int dst_bytes, int src_bytes, bool apart) {
    const auto bits = [](int bytes) { return bytes / 2 - bytes / 8; };
    return {bits(dst_bytes), bits(src_bytes),
            lesser(chunk_bytes / greater(dst_bytes, src_bytes),
                   apart ? most_lanes_apart : chunk_bytes)};
  }
  [[nodiscard]] HIPBLIT_INLINE constexpr int dst_bytes() const { return 1 << dst_bits; }
  [[nodiscard]] HIPBLIT_INLINE constexpr int src_bytes() const { return 1 << src_bits; }
};

/// The most strips that a thread of the runs engine takes.
inline constexpr int most_depth = 4;

struct strip_layout {
  lane_sizes size;
  int pixel = -1;           ///< the axis of a pixel's lanes, or -1 if a pixel is one lane
  int along = 0;            ///< the axis of a row's pixels
  bool in_runs = false;     ///< the runs engine takes the rows
  bool in_squares = false;  ///< the squares kernel does, and transposes them in registers
  int depth = 1;            ///< strips that a thread takes of its row
  /// Of a row's n threads, thread t takes lanes t, t + n, t + 2n and so on. So lanes that are
  /// loaded and stored one at a time lie beside those of neighbouring threads.
  bool interleaved = false;

  // The other axes, the fastest first. A row's threads and the first `inner` of them would have
  // consecutive numbers. But `group` neighbours take the same of those, and consecutive indices of
  // the rest. That lets a wavefront cover some of each side's innermost axis in a transpose.
  int rank = 0;
  std::int8_t order[max_axes] = {};
  int inner = 0;
  int group = 1;

  // A thread of the direct engine may take several rows instead: `steps` that are `spacing` apart
  // on the `series` axis.
  int series = -1;
  int steps = 1, spacing = 1;

  /// Axis `k` of a part, where axis 0 counts lanes.
  [[nodiscard]] copy_axis axis(const copy_desc& copy, int k) const {
    copy_axis found = copy.axis[k];
    if (k > 0) return found;
    found.extent = found.src_extent = copy.pixel_bytes() >> size.dst_bits;
    found.dst_stride = size.dst_bytes();
    found.src_stride = size.src_bytes();
    return found;
  }
  [[nodiscard]] std::int64_t extent(const copy_desc& copy, int k) const {
    return k == 0 ? copy.pixel_bytes() >> size.dst_bits : copy.axis[k].extent;
  }
  [[nodiscard]] std::int64_t stride(const copy_desc& copy, int k, bool in_dst) const {
    if (k == 0) return in_dst ? size.dst_bytes() : size.src_bytes();
    return in_dst ? copy.axis[k].dst_stride : copy.axis[k].src_stride;
  }
  [[nodiscard]] std::int64_t whole_extent(const job& work, int k) const {
    return k == 0 ? work.extent(0) * work.first.dst_element >> size.dst_bits : work.extent(k);
  }

  [[nodiscard]] std::int64_t pixel_lanes(const copy_desc& copy) const {
    return pixel < 0 ? 1 : extent(copy, pixel);
  }
  [[nodiscard]] std::int64_t row_lanes(const copy_desc& copy) const {
    return pixel_lanes(copy) * extent(copy, along);
  }
  /// The axis on which a strip's neighbouring lanes differ.
  [[nodiscard]] copy_axis lane_axis(const copy_desc& copy) const {
    copy_axis found = axis(copy, pixel < 0 ? along : pixel);
    // Where no step is ever taken, any stride will do.
    if (found.extent == 1 && !found.looked_up()) found.dst_stride = size.dst_bytes();
    if (copy.fill_only || (found.src_extent == 1 && !found.looked_up()))
      found.src_stride = size.src_bytes();
    return found;
  }
  /// Between a row's pixels in the source.
  [[nodiscard]] std::int64_t pixel_stride(const copy_desc& copy) const {
    const bool takes_steps = pixel >= 0 && !copy.fill_only &&
                             (copy.axis[along].src_extent != 1 || copy.axis[along].looked_up());
    return takes_steps ? copy.axis[along].src_stride
                       : pixel_lanes(copy) * lane_axis(copy).src_stride;
  }
  [[nodiscard]] bool is_along_indices(const copy_desc& copy) const {
    return copy.axis[along].role == axis_role::entry;
  }
  [[nodiscard]] bool has_contiguous_source(const copy_desc& copy) const {
    return lane_axis(copy).src_stride == size.src_bytes() &&
           pixel_stride(copy) == pixel_lanes(copy) << size.src_bits &&
           (copy.scatters || !is_along_indices(copy));
  }
  [[nodiscard]] bool has_contiguous_destination(const job& work) const {
    bool all = !interleaved && !(work.first.scatters && is_along_indices(work.first));
    // The parts of a concat share its strides, and the first may have only one lane.
    if (work.is_joined() && !work.call.splitting())
      return all && axis(work.first, pixel < 0 ? along : pixel).dst_stride == size.dst_bytes();
    for (std::int64_t i = 0; all && i < (work.call.splitting() ? work.size : 1); ++i)
      all = lane_axis(work[i]).dst_stride == size.dst_bytes();
    return all;
  }

  /// Where part `i`'s rows may start, from where its first does: some strides, or-ed together.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t row_start_bits(const job& work, std::int64_t i,
                                                              bool in_dst) const {
    std::int64_t bits = work.unwalked_bits(in_dst);
    if (work.is_list() && !work.is_joined() && in_dst) bits |= work.call.whole.form.strides[0];
    for (int n = 0; n < rank; ++n) bits |= stride(work[i], order[n], in_dst);
    return bits;
  }

  /// For each row of part `i`. `aligns` is `has_contiguous_destination`.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t row_threads(const job& work, std::int64_t i,
                                                           bool aligns) const {
    const std::int64_t lanes = row_lanes(work[i]);
    std::int64_t strips = aligns ? 0 : divide_up(lanes, size.count);
    if (interleaved)
      return round_up(divide_up(strips, depth), strips > 64 * std::int64_t{depth} ? 32 : 1);
    if (aligns)
      strips = slots_for(lanes << size.dst_bits, work.dst(i), row_start_bits(work, i, true),
                         size.count << size.dst_bits);
    // An even number keeps the two halves of a sector in one store.
    return depth == 1 || strips < 2 ? strips : round_up(divide_up(strips, depth), 2);
  }

  /// For each row of the whole.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t row_threads(const job& work) const {
    const bool aligns = has_contiguous_destination(work);
    const bool side_by_side = work.first.axis[along].joins;
    std::int64_t threads = 0;
    for (std::int64_t i = 0; i < (side_by_side || work.call.splitting() ? work.size : 1); ++i)
      threads = side_by_side ? threads + row_threads(work, i, aligns)
                             : greater(threads, row_threads(work, i, aligns));
    return threads;
  }

  /// The indices of `order[n]` that have threads of their own.
  [[nodiscard]] std::int64_t walked_extent(const job& work, int n) const {
    const std::int64_t all = whole_extent(work, order[n]);
    return order[n] == series ? divide_up(all, std::int64_t{steps} * spacing) * spacing : all;
  }
  /// The same of `order` from `begin` up to `end`.
  [[nodiscard]] std::int64_t rows(const job& work, int begin, int end) const {
    std::int64_t count = 1;
    for (int n = begin; n < end; ++n) count *= walked_extent(work, n);
    return count;
  }

  /// Of a launch, or of one part of a ragged list, idle ones included.
  [[nodiscard]] std::int64_t threads(const job& work, std::int64_t each_row) const {
    return limited_product(each_row,
                           rows(work, 0, inner) * round_up(rows(work, inner, rank), group));
  }
};

/// What one index of axis `k` adds to a lane's channel. That is its plane, if the channels have an
/// axis to themselves, and otherwise its number in a row along which they alternate.
inline int channel_step_of(const copy_desc& copy, const strip_layout& layout, int k) {
  if (copy.channel_axis() >= 0) return copy.axis[k].channels ? 1 : 0;
  const bool alternate_on_axis_1 = copy.row_channels > 1 && copy.axis[0].extent == 1;
  return k == 0 ? 1 : (k == 1 && alternate_on_axis_1 ? to_int(layout.extent(copy, 0)) : 0);
}

/// Whether the destination has gaps that leave sectors written in part.
HIPBLIT_OUT_OF_LINE inline bool splits_sectors(const job& work) {
  const copy_desc& copy = work.first;
  const auto extent = [&](int k) {
    return work.call.splitting() ? copy.axis[k].extent : work.extent(k);
  };
  std::int64_t run = extent(0) * copy.dst_element;
  int k = 1;
  for (; k < copy.rank && copy.axis[k].dst_stride == run &&
         !(copy.scatters && copy.axis[k].looked_up());
       ++k)
    run *= extent(k);
  return k < copy.rank && (copy.dst | copy.dst_stride_bits(k) | run) % sector_bytes != 0;
}

}  // namespace hipblit::detail
