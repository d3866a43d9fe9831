#pragma once

// Integer helpers for both host and device, where the standard library's are not available.

#include "hipblit/detail/backend/language.hpp"

namespace hipblit::detail {

template <class T>
HIPBLIT_INLINE constexpr T lesser(T a, same<T> b) {
  return b < a ? b : a;
}
template <class T>
HIPBLIT_INLINE constexpr T greater(T a, same<T> b) {
  return a < b ? b : a;
}
template <class T>
HIPBLIT_INLINE constexpr T clamped(T value, same<T> low, same<T> high) {
  return lesser(greater(value, low), high);
}
template <class T>
HIPBLIT_INLINE constexpr T magnitude(T value) {
  return value < 0 ? -value : value;
}

// These take values that are not negative.
template <class T>
HIPBLIT_INLINE constexpr T divide_up(T value, same<T> by) {
  return (value + by - 1) / by;
}
template <class T>
HIPBLIT_INLINE constexpr T round_up(T value, same<T> to) {
  return divide_up(value, to) * to;
}
template <class T>
HIPBLIT_INLINE constexpr T round_down(T value, same<T> to) {
  return value / to * to;
}

/// The largest power of two that is at most `value`, and at least 1.
HIPBLIT_INLINE constexpr int64_t floor_power_of_two(int64_t value) {
  int64_t power = 1;
  while (power <= value / 2) power *= 2;
  return power;
}

/// For a power of two.
HIPBLIT_INLINE constexpr int log2_of(int64_t value) {
  int bits = 0;
  while (value >> bits > 1) ++bits;
  return bits;
}

/// The largest power of two, up to `most`, that divides all the numbers or-ed into `bits`.
HIPBLIT_INLINE constexpr int common_alignment(int64_t bits, int most) {
  const int low = static_cast<int>(bits & (most - 1)) | most;
  return low & -low;
}

HIPBLIT_INLINE constexpr bool has_bit(uint32_t bits, int n) { return (bits >> n & 1) != 0; }

/// The low 32 bits, for terms of a sum that fits although they may not.
HIPBLIT_INLINE constexpr uint32_t wrapping_product(int a, int b) {
  return static_cast<uint32_t>(a) * static_cast<uint32_t>(b);
}

/// For values already known to fit an int.
template <class T>
HIPBLIT_INLINE constexpr int to_int(T value) {
  return static_cast<int>(value);
}

}  // namespace hipblit::detail
