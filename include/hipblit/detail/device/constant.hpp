#pragma once

// The value of a constant border or of a fill, as kernels get it.

#include "hipblit/detail/device/divider.hpp"
#include "hipblit/detail/device/vectors.hpp"

namespace hipblit::detail {

/// Bytes that repeat along the lanes. Interleaved RGB bytes have a period of 3 and one plane.
/// Planar ones have three planes, each with a period of one element.
struct border_constant {
  static constexpr int max_words = 72;

  structural<bool> is_used;
  structural<bool> is_uniform;    ///< every lane has the same bytes
  structural<bool> is_converted;  ///< it is of the source's type, and the kernel converts it
  structural<int> lane_bytes;
  structural<divider> period;   ///< in bytes
  structural<digit> plane;      ///< of a lane
  structural<int> plane_words;  ///< one period, and a vector that starts at its last byte
  uint32_t words[max_words];

  /// Where the bytes of the lane with this number start.
  [[nodiscard]] HIPBLIT_INLINE int offset_of(int number) const {
    const int phase = period.divide(period.divide(number).remainder * lane_bytes).remainder;
    return 4 * plane_words * plane.of(number) + phase;
  }

  /// The vector that starts at that lane.
  [[nodiscard]] HIPBLIT_INLINE vector at(int number) const {
    if (is_uniform) return {{words[0], words[1], words[2], words[3]}};
    const int offset = offset_of(number);
    const uint32_t* own = words + offset / 4;
    return align_words(own[0], own[1], own[2], own[3], own[4], offset);
  }
};

}  // namespace hipblit::detail
