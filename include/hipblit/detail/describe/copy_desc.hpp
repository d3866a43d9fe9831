#pragma once

// A job is `dst[i] = src[border(i - before)]` on addresses and byte strides. Copies, fills, pads
// and conversions are all jobs, and so is any piece of a concat that is launched on its own.

#include <cstdint>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/geometry.hpp"

namespace hipblit::detail {

struct copy_axis {
  std::int64_t extent, dst_stride;
  std::int64_t src_extent, src_stride, before;
  bool channels = false;  ///< constants or scales differ along it

  [[nodiscard]] bool padded() const { return before != 0 || extent != src_extent; }
  [[nodiscard]] std::int64_t interior_begin() const { return clamped(before, 0, extent); }
  [[nodiscard]] std::int64_t interior_end() const {
    return clamped(before + src_extent, 0, extent);
  }
};

struct job {
  address dst = 0, src = 0;
  std::int64_t dst_element = 0, src_element = 0;  ///< in bytes
  int rank = 0;
  copy_axis axis[max_rank];  ///< innermost first
  border_mode mode = border_mode::constant;
  bool fill_only = false;          ///< all constant: the source is not read
  bool keep_interior = false;  ///< the source is in place, and only the border is written

  const unsigned char* constant = nullptr;  ///< in host memory; null for zeros
  std::int64_t constant_stride = 0;         ///< between channels; 0 if they share a value
  bool scaled_by_channel = false;

  // Index i of the channel axis is channel `first_channel + i * channel_step`.
  std::int64_t first_channel = 0;
  int channel_step = 1;
  /// Set by `simplified`: the extent of a channel axis that alternates along the rows, or else 1.
  std::int64_t row_channels = 1;

  /// `before` has an entry for each axis, or none.
  static job of(address dst, const geometry& to, address src, const geometry& from,
                const dims& before = {}, int channel_axis = -1) {
    job result;
    result.dst = dst;
    result.src = src;
    result.dst_element = to.element_bytes;
    result.src_element = from.element_bytes;
    result.fill_only = from.size == 0;
    for (int k = to.rank() - 1; k >= 0; --k) {
      result.axis[result.rank++] = {to.shape[k],     to.strides[k], from.shape[k],
                                    from.strides[k], before[k],     k == channel_axis};
    }
    return result;
  }

  [[nodiscard]] bool empty() const {
    bool any = false;
    for (int k = 0; k < rank; ++k) any = any || axis[k].extent == 0;
    return any;
  }

  /// For a job that is not empty: of the axes from `first` outwards.
  [[nodiscard]] std::int64_t count(int first = 0) const {
    std::int64_t product = 1;
    for (int k = first; k < rank; ++k) product *= axis[k].extent;
    return product;
  }
  [[nodiscard]] std::int64_t bytes() const { return count() * dst_element; }

  [[nodiscard]] bool padded(int first = 0) const {
    bool any = false;
    for (int k = first; k < rank; ++k) any = any || axis[k].padded();
    return any;
  }
  [[nodiscard]] bool uses_constant() const {
    return fill_only || (mode == border_mode::constant && padded());
  }

  [[nodiscard]] int channel_axis() const {
    int k = rank - 1;
    while (k >= 0 && !axis[k].channels) --k;
    return k;
  }
  /// How many channels have a place of their own in a kernel's tables.
  [[nodiscard]] std::int64_t planes() const {
    return channel_axis() < 0 ? 1 : axis[channel_axis()].extent;
  }

  [[nodiscard]] geometry dst_geometry() const {
    dims shape;
    dims strides;
    for (int k = 0; k < rank; ++k) {
      shape.push_back(axis[k].extent);
      strides.push_back(axis[k].dst_stride);
    }
    return geometry::strided(dst_element, shape, strides, 1);
  }

  /// The part from `begin` up to `end` of the destination's axis `k`.
  [[nodiscard]] job slice(int k, std::int64_t begin, std::int64_t end) const {
    job part = *this;
    part.dst += begin * axis[k].dst_stride;
    part.axis[k].extent = end - begin;
    part.axis[k].before -= begin;
    if (axis[k].channels) part.first_channel += begin;
    return part;
  }

  /// Calls `f(slab)` for boxes that together make up the border, and leaves the interior in
  /// `*this`.
  template <class F>
  HIPBLIT_OUT_OF_LINE status peel_border(F f) {
    for (int k = rank - 1; k >= 0 && !empty(); --k) {
      const std::int64_t begin = axis[k].interior_begin();
      const std::int64_t end = axis[k].interior_end();
      if (begin > 0) HIPBLIT_TRY(f(slice(k, 0, begin)));
      if (end < axis[k].extent) HIPBLIT_TRY(f(slice(k, end, axis[k].extent)));
      *this = slice(k, begin, end);
    }
    return {};
  }
};

}  // namespace hipblit::detail
