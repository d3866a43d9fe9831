#pragma once

// A border's or a fill's constant, as kernels get it.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/describe/copy_desc.hpp"
#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/indexing.hpp"

namespace hipblit::detail {

inline constexpr int pattern_words = 72;

/// How the constant of a simplified copy repeats. With RGB bytes interleaved the period is 3, and
/// there is one plane. With a plane for each channel there are three, of period 1 or more.
struct pattern_shape {
  std::int64_t period = 1;  ///< in bytes, along a row
  std::int64_t planes = 1;

  HIPBLIT_OUT_OF_LINE static pattern_shape of(const copy_desc& copy) {
    if (copy.constant == nullptr || !copy.uses_constant()) return {};
    if (copy.constant_stride != 0) {
      // Period 1 stands for one byte everywhere, so planes of bytes get 2.
      return {greater(copy.row_channels * copy.constant_element(), copy.planes() > 1 ? 2 : 1),
              copy.planes()};
    }
    const auto rest = static_cast<std::size_t>(copy.constant_element() - 1);
    return {std::memcmp(copy.constant, copy.constant + 1, rest) == 0 ? 1 : copy.constant_element()};
  }

  /// How many channels a pattern can hold, of elements of so many bytes.
  static std::int64_t most_channels(std::int64_t element, bool interleaved) {
    return interleaved ? 4 * (pattern_words - 4) / element
                       : pattern_words / pattern_shape{greater(element, 2)}.plane_words();
  }

  /// One period, and a chunk that starts at its last byte.
  [[nodiscard]] std::int64_t plane_words() const { return (period - 1) / 4 + 5; }
  [[nodiscard]] bool fits() const {
    return limited_product(planes, plane_words()) <= pattern_words;
  }

  HIPBLIT_OUT_OF_LINE void write(const copy_desc& copy, std::uint32_t* words) const {
    words[0] = 0;
    if (copy.constant == nullptr || !copy.uses_constant()) return;

    const auto value_of = [&](std::int64_t index) {
      return copy.constant +
             (copy.first_channel + index * copy.channel_step) * copy.constant_stride;
    };
    if (period == 1) {
      words[0] = 0x01010101U * *value_of(0);
      return;
    }
    auto* next = reinterpret_cast<unsigned char*>(words);
    for (std::int64_t plane = 0; plane < planes; ++plane) {
      std::int64_t byte = 0;
      std::int64_t in_row = 0;
      for (std::int64_t i = 0; i < 4 * plane_words(); ++i) {
        *next++ = value_of(plane + in_row)[byte];
        if (++byte < copy.constant_element()) continue;
        byte = 0;
        if (++in_row == copy.row_channels) in_row = 0;
      }
    }
  }
};

struct pattern {
  divider period;
  int plane_words;
  std::uint32_t word[pattern_words];

  /// The chunk at byte `offset` of a row, which is above -16.
  [[nodiscard]] HIPBLIT_INLINE chunk at(int plane, int offset) const {
    if (period.value == 1) return {{word[0], word[0], word[0], word[0]}};
    const int phase = period.divide(offset + chunk_bytes * period.value).remainder;
    const int i = plane * plane_words + (phase >> 2);
    return align_words(word[i], word[i + 1], word[i + 2], word[i + 3], word[i + 4], phase);
  }

  HIPBLIT_OUT_OF_LINE void describe(const copy_desc& copy) {
    const pattern_shape shape = pattern_shape::of(copy);
    period = divider(shape.period);
    plane_words = shape.planes > 1 ? to_int(shape.plane_words()) : 0;
    shape.write(copy, word);
  }
};

}  // namespace hipblit::detail
