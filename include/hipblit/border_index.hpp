#pragma once

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/compiler.hpp"
#include "hipblit/detail/support/border_modes.hpp"  // for `border_mode` itself

namespace hipblit {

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
