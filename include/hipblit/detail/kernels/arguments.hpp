#pragma once

// Parts of kernels' arguments, made from a simplified job.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/describe/simplify.hpp"

namespace hipblit::detail {

template <class Index>
source_axis<Index> source_of(const copy_axis& axis) {
  return {static_cast<Index>(axis.src_stride), static_cast<Index>(axis.src_extent),
          static_cast<Index>(axis.before)};
}

template <class Index>
void push_axis(copy_walk<Index>& walk, const copy_axis& axis) {
  if (axis.channels) walk.channel_axis = walk.axes.rank;
  walk.axes.axis[walk.axes.rank++] = {
      {divider<Index>(axis.extent), static_cast<Index>(axis.dst_stride)}, source_of<Index>(axis)};
}

/// The destination's strides from axis `first` outwards, or-ed together.
inline std::int64_t dst_stride_bits(const job& work, int first) {
  std::int64_t bits = 0;
  for (int k = first; k < work.rank; ++k) bits |= work.axis[k].dst_stride;
  return bits;
}

/// The widest access, up to a chunk, that is aligned and whole in every pixel on both sides.
inline int widest_unit(const job& work) {
  const pixel_shape pixel = pixel_of(work);
  std::int64_t bits = pixel.bytes | work.dst | (work.fill_only ? 0 : work.src);
  for (int k = pixel.next; k < work.rank; ++k) {
    bits |= work.axis[k].dst_stride | work.axis[k].src_stride;
  }
  return common_alignment(bits, chunk_bytes);
}

/// After how many bytes of a row the constant repeats; 1 if there is none.
inline std::int64_t constant_period(const job& work) {
  if (work.constant == nullptr || !work.uses_constant()) return 1;
  if (work.constant_stride != 0) {
    return greater(work.row_channels * work.dst_element, work.planes() > 1 ? 2 : 1);
  }
  return std::memcmp(work.constant, work.constant + 1,
                     static_cast<std::size_t>(work.dst_element - 1)) == 0
             ? 1
             : work.dst_element;
}

inline std::int64_t constant_planes(const job& work) {
  return work.constant_stride != 0 && work.uses_constant() ? work.planes() : 1;
}

HIPBLIT_OUT_OF_LINE inline bool constant_fits(const job& work) {
  return limited_product(constant_planes(work), pattern_plane_words(constant_period(work))) <=
         pattern_words;
}

template <class Index>
HIPBLIT_OUT_OF_LINE void fill_pattern(pattern<Index>& out, const job& work) {
  const std::int64_t period = constant_period(work);
  const std::int64_t planes = constant_planes(work);
  const std::int64_t words = pattern_plane_words(period);
  out.period = divider<Index>(period);
  out.same_in_every_chunk = chunk_bytes % period == 0;
  out.plane_words = planes > 1 ? to_int(words) : 0;
  out.word[0] = 0;
  if (work.constant == nullptr || !work.uses_constant()) return;

  if (period == 1) {
    out.word[0] = 0x01010101U * work.constant[work.first_channel * work.constant_stride];
    return;
  }
  auto* next = reinterpret_cast<unsigned char*>(out.word);
  for (std::int64_t plane = 0; plane < planes; ++plane) {
    std::int64_t byte = 0;
    std::int64_t in_row = 0;
    for (std::int64_t i = 0; i < 4 * words; ++i) {
      *next++ = work.constant[(work.first_channel + (plane + in_row) * work.channel_step) *
                                  work.constant_stride +
                              byte];
      if (++byte < work.dst_element) continue;
      byte = 0;
      if (++in_row == work.row_channels) in_row = 0;
    }
  }
}

}  // namespace hipblit::detail
