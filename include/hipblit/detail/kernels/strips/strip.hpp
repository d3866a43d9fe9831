#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/walks/walk.hpp"

namespace hipblit::detail {

/// It starts at lane `first` of its row, and its own lanes `from` up to `to` are in the row.
struct strip {
  int first, from, to;

  HIPBLIT_INLINE static strip of(const place& at, int first, int count) {
    return {first, greater(-first, 0), lesser(at.lanes - first, count)};
  }
  [[nodiscard]] HIPBLIT_INLINE std::uint32_t mask() const { return bit_range(from, to); }

  /// The part that is not in the row's border. Its `first` counts lanes of the source's row.
  template <class Walk>
  [[nodiscard]] HIPBLIT_INLINE strip interior(const Walk& walk, const place& at) const {
    if constexpr (!Walk::has_border) return *this;
    const int lane = first - at.along.before * walk.row.pixel.value;
    const int begin = clamped(-lane, from, to);
    return {lane, begin, clamped(at.along.extent * walk.row.pixel.value - lane, begin, to)};
  }
};

/// Lanes of the source. Those that are not `present` are to be the constant.
struct loaded_strip {
  chunk lanes;
  std::uint32_t present;
};

}  // namespace hipblit::detail
