#pragma once

// The border modes as maps from any position on an axis to an index of the source.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit {

/// What lies outside the source. The examples pad `abcd` by 2.
enum class border_mode {
  constant,    ///< `kk abcd kk`
  replicate,   ///< `aa abcd dd`
  symmetric,   ///< `ba abcd dc`: OpenCV's BORDER_REFLECT
  reflect101,  ///< `cb abcd cb`: "reflect" in NumPy, PyTorch and ONNX
  wrap,        ///< `cd abcd ab`
};

namespace detail {

/// Positions whose source indices are evenly spaced: `count` of them, from `index` by `step`.
template <class Index>
struct stretch {
  Index index;
  int step;
  std::make_unsigned_t<Index> count;
};

/// After how many positions a mode repeats on an axis of `n`; 0 if it does not.
template <class Unsigned>
HIPBLIT_INLINE constexpr Unsigned border_period(Unsigned n, border_mode mode) {
  if (mode == border_mode::wrap) return n;
  if (mode == border_mode::symmetric) return 2 * n;
  return mode == border_mode::reflect101 ? 2 * n - 2 : 0;
}

/// `p` modulo `period`, never negative. Unsigned arithmetic holds twice any extent.
template <class Index, class Unsigned>
HIPBLIT_INLINE constexpr Unsigned floor_modulo(Index p, Unsigned period) {
  auto rest = static_cast<Unsigned>(p < 0 ? ~p : p);
  if (rest >= period) rest %= period;
  return p < 0 ? period - 1 - rest : rest;
}

/// The stretch that starts at position `p`, where `n` is at least 1. Constant acts as replicate.
template <class Index>
HIPBLIT_INLINE constexpr stretch<Index> border_stretch(Index p, Index n, border_mode mode) {
  using Unsigned = std::make_unsigned_t<Index>;
  const auto extent = static_cast<Unsigned>(n);
  const auto position = static_cast<Unsigned>(p);
  if (position < extent) return {p, 1, extent - position};

  const Unsigned period = border_period(extent, mode);
  if (period == 0) {
    return p < 0 ? stretch<Index>{0, 0, 0 - position} : stretch<Index>{n - 1, 0, ~Unsigned{0}};
  }

  const Unsigned q = floor_modulo(p, period);
  if (q < extent) return {static_cast<Index>(q), 1, extent - q};
  const Unsigned mirrored = period - q - (mode == border_mode::symmetric ? 1 : 0);
  return {static_cast<Index>(mirrored), -1, mirrored + 1};
}

}  // namespace detail

/// The source index for position `p` of an axis of `n` elements, in constant time for any `p`.
/// Gives -1 where there is none: outside the axis in constant mode, or if `n` is under 1. The
/// result is an int if both arguments always fit one, and otherwise has 64 bits.
template <class Position, class Extent>
HIPBLIT_INLINE constexpr auto border_index(Position p, Extent n, border_mode mode) {
  static_assert(std::is_integral_v<Position> && std::is_integral_v<Extent>,
                "hipblit: border_index takes integers");
  using Common = std::common_type_t<Position, Extent, int>;
  using Index = std::conditional_t<std::is_same_v<Common, unsigned>, std::int64_t,
                                   std::make_signed_t<Common>>;
  auto position = static_cast<Index>(p);
  const auto extent = static_cast<Index>(n);
  if constexpr (std::is_unsigned_v<Position> && sizeof(Position) == sizeof(Index)) {
    if (position < 0 && extent > 0) {  // past the largest Index
      const auto period = detail::border_period(static_cast<Position>(extent), mode);
      position = period == 0 ? extent : static_cast<Index>(p % period);
    }
  }
  if (extent < 1 || (mode == border_mode::constant && (position < 0 || position >= extent))) {
    return Index{-1};
  }
  return detail::border_stretch(position, extent, mode).index;
}

}  // namespace hipblit
