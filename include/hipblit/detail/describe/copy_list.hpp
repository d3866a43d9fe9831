#pragma once

#include <cstdint>

#include "hipblit/detail/describe/call_desc.hpp"
#include "hipblit/list.hpp"

namespace hipblit::detail {

/// The most axes, beside the pixel, that the kernels of lists have room for.
inline constexpr int max_list_rank = 8;

/// Neighbouring parts of a call that were simplified together, with the pointers of one run. All
/// have the same strides in the whole, and the same extents on every axis but the join axis.
struct copy_list {
  const call_desc& call;
  address whole;
  const address_list& pointers;
  const part* parts;
  std::int64_t size;

  /// Its addresses are only offsets; these functions have the real ones.
  const copy_desc& operator[](std::int64_t i) const { return parts[i].copy; }
  [[nodiscard]] address in_whole(std::int64_t i) const {
    return whole + (call.splitting() ? (*this)[i].src : (*this)[i].dst);
  }
  [[nodiscard]] address own(std::int64_t i) const {
    const copy_desc& copy = (*this)[i];
    return copy.fill_only ? 0 : pointers[copy.view] + (call.splitting() ? copy.dst : copy.src);
  }
  [[nodiscard]] address dst(std::int64_t i) const {
    return call.splitting() ? own(i) : in_whole(i);
  }

  [[nodiscard]] std::int64_t whole_stride(int k) const {
    return call.splitting() ? (*this)[0].axis[k].src_stride : (*this)[0].axis[k].dst_stride;
  }
  [[nodiscard]] std::int64_t own_stride(std::int64_t i, int k) const {
    const copy_axis& axis = (*this)[i].axis[k];
    return axis.extent == 1 ? 0 : (call.splitting() ? axis.dst_stride : axis.src_stride);
  }

  [[nodiscard]] int rank() const { return (*this)[0].rank; }
  [[nodiscard]] std::int64_t extent(int k) const { return (*this)[0].axis[k].extent; }
  /// 0 if each part's bytes in a row are one run. Not for a ragged list.
  [[nodiscard]] int join_axis() const {
    int k = 0;
    while (!(*this)[0].axis[k].joins) ++k;
    return k;
  }
  /// The indices of the axes outside the join axis.
  [[nodiscard]] std::int64_t rows() const { return (*this)[0].count(join_axis() + 1); }

  [[nodiscard]] std::int64_t bytes() const {
    std::int64_t total = 0;
    for (std::int64_t i = 0; i < size; ++i) total += (*this)[i].bytes();
    return total;
  }

  /// Part `i` as a copy of its own, not simplified.
  [[nodiscard]] copy_desc alone(std::int64_t i) const {
    return call.copy_of((*this)[i].view, whole, pointers[(*this)[i].view]);
  }

  [[nodiscard]] copy_list slice(std::int64_t begin, std::int64_t end) const {
    return {call, whole, pointers, parts + begin, end - begin};
  }

  /// The strides of part `i`'s own view from axis `from` outwards, or-ed together.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE std::int64_t own_stride_bits(std::int64_t i,
                                                                 int from = 1) const {
    std::int64_t bits = 0;
    for (int k = from; k < rank(); ++k) bits |= own_stride(i, k);
    return bits;
  }
  [[nodiscard]] std::int64_t whole_stride_bits(int from = 1) const {
    std::int64_t bits = 0;
    for (int k = from; k < rank(); ++k) bits |= whole_stride(k);
    return bits;
  }

  /// All addresses, strides and sizes of pixels, or-ed together.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE std::int64_t alignment_bits() const {
    std::int64_t bits = in_whole(0) | whole_stride_bits();
    for (std::int64_t i = 0; i < size; ++i)
      bits |= own(i) | own_stride_bits(i) | (*this)[i].pixel_bytes();
    return bits;
  }
};

}  // namespace hipblit::detail
