#pragma once

// The axes of a box, as the kernel sees them. A tile, a span, a run and a lane each have a number,
// whose digits are its coordinates on some of the axes.

#include <cstdint>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/tiles/tile_loop.hpp"

namespace hipblit::detail {

/// One digit of a number under 2^16. The default is always 0.
struct small_digit {
  std::uint32_t reciprocal = 0;  ///< 2^32 / the next digit's weight, rounded up
  std::uint32_t base = 1;

  small_digit() = default;
  /// `digits` is at least 2.
  small_digit(int weight, int digits)
      : reciprocal(small_reciprocal(weight * digits) + 1),
        base(static_cast<std::uint32_t>(digits)) {}

  /// The first product wraps round, which drops the higher digits and leaves a fraction.
  [[nodiscard]] HIPBLIT_INLINE int of(int number) const {
    return to_int(multiply_high(static_cast<std::uint32_t>(number) * reciprocal, base));
  }
};

/// The spans or the runs of a tile: where each is in global memory and in the image, from the
/// first.
struct box_segments {
  struct axis {
    std::uint32_t reciprocal;  ///< 2^32 / extent, rounded up
    int extent, stride, image_stride;
  };

  struct segment {
    int number, chunk;
    address at;
    int image;
  };

  std::uint32_t chunks_reciprocal;
  int chunks;  ///< slots for each
  int count = 1;
  int rank = 0;
  axis axes[max_rank];

  /// Returns the new axis' digit.
  HIPBLIT_OUT_OF_LINE small_digit push_back(int extent, std::int64_t stride, int image_stride) {
    if (extent == 1) return {};
    axes[rank++] = {small_reciprocal(extent) + 1, extent, to_int(stride), image_stride};
    count *= extent;
    return {count / extent, extent};
  }

  /// Where the segments may start, from the first: their strides, or-ed together.
  [[nodiscard]] int stride_bits() const {
    int bits = 0;
    for (int k = 0; k < rank; ++k) bits |= axes[k].stride;
    return bits;
  }

  /// The segments of a thread's slots, where the first segment is at `at` and `image`.
  template <int Slots>
  HIPBLIT_INLINE void find(int thread, address at, int image, segment (&found)[Slots]) const {
    std::uint32_t rest[Slots];
    HIPBLIT_UNROLL
    for (int i = 0; i < Slots; ++i) {
      const int slot = i * block_threads + thread;
      const int number = small_quotient(slot, chunks_reciprocal);
      found[i] = {number, slot - number * chunks, at, image};
      rest[i] = static_cast<std::uint32_t>(number);
    }
    HIPBLIT_ROLLED
    for (int k = 0; k < rank; ++k) {
      HIPBLIT_UNROLL
      for (int i = 0; i < Slots; ++i) {
        const std::uint32_t above = multiply_high(rest[i], axes[k].reciprocal);
        const int index = to_int(rest[i]) - to_int(above) * axes[k].extent;
        rest[i] = above;
        found[i].at += wide_product(index, axes[k].stride);
        found[i].image += index * axes[k].image_stride;
      }
    }
  }
};

/// The lanes of a run: where each is in the image, from the first. That is `step` for each lane,
/// and a `jump` each time that an axis starts over.
struct box_lanes {
  struct carry {
    std::uint32_t reciprocal;  ///< 2^32 / the lanes between its jumps, rounded up
    int jump;
  };

  int count = 1;
  int step = 0;
  int carries = 0;
  carry each[max_rank];

  /// Returns the new axis' digit.
  HIPBLIT_OUT_OF_LINE small_digit push_back(int extent, int image_stride) {
    if (extent == 1) return {};
    if (count == 1) {
      step = image_stride;
    } else if (image_stride != next_place_) {
      each[carries++] = {small_reciprocal(count) + 1, image_stride - next_place_};
    }
    next_place_ = extent * image_stride;
    count *= extent;
    return {count / extent, extent};
  }

  template <int Count>
  HIPBLIT_INLINE void find(const int (&numbers)[Count], int first_place,
                           int (&places)[Count]) const {
    HIPBLIT_UNROLL
    for (int l = 0; l < Count; ++l) places[l] = first_place + numbers[l] * step;
    HIPBLIT_ROLLED
    for (int k = 0; k < carries; ++k) {
      HIPBLIT_UNROLL
      for (int l = 0; l < Count; ++l)
        places[l] +=
            to_int(multiply_high(static_cast<std::uint32_t>(numbers[l]), each[k].reciprocal)) *
            each[k].jump;
    }
  }

 private:
  int next_place_ = 0;  // where the axes so far would go on
};

/// How tiles lie along an axis. All have the same size: one that would hang over an end is moved
/// inside, and then owns only some of its indices.
///
///     owned    |0 1 2 3|4 5 6 7|8 9|
///     covered  [-------]   [-------]
///                      [-------]
struct box_grid_axis {
  divider tiles;
  int dst_stride = 0, src_stride = 0;  ///< the source's is 0 if the axis has a border
  int tile = 1, overhang = 0;
  int last_begin = 0;

  [[nodiscard]] HIPBLIT_INLINE int begin_of(int number) const {
    return clamped(number * tile - overhang, 0, last_begin);
  }
};

/// An axis with a border. A table in shared memory has the image's place for each index of a tile.
struct box_border {
  int axis;               ///< in the grid
  int count;              ///< of a tile's indices
  int origin, direction;  ///< index i of the destination is at position `origin + direction * i`
  int src_extent, src_stride, src_count;
  int image_stride;
  int wrap_shift;  ///< added to the place of an index that has wrapped round to the start
  int table;
  small_digit in_dst;  ///< of a lane's number if the axis is in the run, or else of a run's
  small_digit in_spans;

  [[nodiscard]] HIPBLIT_INLINE int entry_place(int i) const {
    return table + i * to_int(sizeof(std::uint16_t));
  }

  /// The first of the source's indices for a tile from `begin`, numbered as they lie in memory.
  /// Under `wrap` they may run past the last, and on from 0.
  [[nodiscard]] HIPBLIT_INLINE int source_begin(int begin, border_mode mode) const {
    if (src_count == src_extent || src_stride == 0) return 0;
    // There are fewer positions than the source has indices, so they turn round at most once.
    const stretch<int> first =
        border_stretch(position_of(direction > 0 ? begin : begin + count - 1), src_extent, mode);
    if (mode == border_mode::wrap) return first.index;
    return clamped(first.step < 0 ? first.index - count + 1 : first.index, 0,
                   src_extent - src_count);
  }

  /// Where the destination's index `i` is in the source, counted as that lies in memory.
  [[nodiscard]] HIPBLIT_INLINE int position_of(int i) const { return origin + direction * i; }
  /// The same for the source's own `index`, in a gather or a scatter. -1 stays outside.
  [[nodiscard]] HIPBLIT_INLINE int position_of_source(int index) const {
    return direction > 0 ? index : src_extent - 1 - index;
  }

  /// What the table holds for a position.
  [[nodiscard]] HIPBLIT_INLINE int place_of(int position, int src_begin, border_mode mode) const {
    if (mode == border_mode::constant && (position < 0 || position >= src_extent))
      return max_image_bytes;
    const int index = border_stretch(position, src_extent, mode).index - src_begin;
    return index < 0 ? (index + src_extent) * image_stride + wrap_shift : index * image_stride;
  }
};

}  // namespace hipblit::detail
