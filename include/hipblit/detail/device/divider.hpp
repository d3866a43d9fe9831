#pragma once

// From a flat number to its digits, with no division instruction.

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

struct division {
  int quotient, remainder;
};

/// Divides numbers from 0 to 2^31 - 1 by one that the host knows, with a product and a shift.
struct divider {
  int value;
  uint32_t multiplier;
  int shift;

  [[nodiscard]] HIPBLIT_INLINE division divide(int n) const {
    const int quotient = to_int(uint64_t{static_cast<uint32_t>(n)} * multiplier >> shift);
    return {quotient, n - quotient * value};
  }

  /// Removes the lowest digit from `n`, and returns it.
  HIPBLIT_INLINE int take_digit(int& n) const {
    const division split = divide(n);
    n = split.quotient;
    return split.remainder;
  }
};

/// The same within a tile, where a number times the divisor is under 2^31. The device can make one.
struct small_divider {
  int value;
  uint32_t multiplier;

  HIPBLIT_INLINE static small_divider of(int value) {
    return {value, (1U << 31) / static_cast<uint32_t>(value) + 1};
  }

  HIPBLIT_INLINE int take_digit(int& n) const {
    const int all = n;
    n = to_int(multiply_high(2 * static_cast<uint32_t>(n), multiplier));
    return all - multiply_short(n, value);
  }
};

/// One digit on its own: `n / weight % extent`.
struct digit {
  divider weight, extent;

  [[nodiscard]] HIPBLIT_INLINE int of(int n) const {
    return extent.divide(weight.divide(n).quotient).remainder;
  }
};

}  // namespace hipblit::detail
