#pragma once

// From a flat number to its digits.

#include <cstdint>

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

struct division {
  int quotient, remainder;
};

/// Divides numbers that are not negative by one that the host knows, by a product and a shift.
struct divider {
  int value = 1;
  std::uint32_t multiplier = 0;
  int shift = 0;

  divider() = default;
  explicit divider(std::int64_t divisor) : value(to_int(divisor)) {
    if (divisor == 1) return;
    shift = 64 - __builtin_clzll(static_cast<std::uint64_t>(divisor - 1));
    multiplier =
        static_cast<std::uint32_t>((((std::int64_t{1} << shift) - divisor) << 32) / divisor + 1);
  }
  [[nodiscard]] HIPBLIT_INLINE division divide(int n) const {
    const auto bits = static_cast<std::uint32_t>(n);
    const int quotient = to_int((multiply_high(bits, multiplier) + bits) >> shift);
    return {quotient, n - quotient * value};
  }
};

/// The last of `count` ascending keys that is at most `value`; the first is known to be. More
/// `Ways` read more keys, in fewer rounds of waiting for them.
template <int Ways = 2, class Value, class Key>
HIPBLIT_INLINE int last_at_most(int count, Value value, Key key, int first = 0) {
  HIPBLIT_ROLLED
  while (count >= Ways) {
    const int part = to_int(static_cast<unsigned>(count) / Ways);
    const int base = first;
    HIPBLIT_UNROLL
    for (int i = 1; i < Ways; ++i) {
      if (key(base + i * part) <= value) first += part;
    }
    count -= (Ways - 1) * part;
  }
  if constexpr (Ways > 2) first = last_at_most(count, value, key, first);
  return first;
}

/// Calls `visit(k, coordinate)` for a flat index into so many `axes`. The first ones are
/// `Unrolled`, since arguments at fixed places are operands and need no loads.
template <int Unrolled, class Axis, class Visit>
HIPBLIT_INLINE void for_each_coordinate(const Axis* axes, int rank, int index, Visit visit) {
  const auto take = [&](int k) {
    const division split = axes[k].extent.divide(index);
    visit(k, split.remainder);
    index = split.quotient;
  };
  HIPBLIT_UNROLL
  for (int k = 0; k < Unrolled; ++k) {
    if (k == rank) return;
    take(k);
  }
  HIPBLIT_ROLLED
  for (int k = Unrolled; k < rank; ++k) take(k);
}

}  // namespace hipblit::detail
