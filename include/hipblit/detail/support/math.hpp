#pragma once

// Integer helpers for both host and device, where the standard library's are not available.

#include <cstdint>
#include <limits>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit::detail {

template <class T>
struct type_identity {
  using type = T;
};
/// Keeps a parameter out of template argument deduction.
template <class T>
using same = typename type_identity<T>::type;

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

// In brackets, because Windows makes macros of `min` and `max`.
template <class T>
inline constexpr T lowest = (std::numeric_limits<T>::min)();
template <class T>
inline constexpr T highest = (std::numeric_limits<T>::max)();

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
constexpr std::int64_t floor_power_of_two(std::int64_t value) {
  std::int64_t power = 1;
  while (power <= value / 2) power *= 2;
  return power;
}

/// The largest power of two, up to `most`, that divides all the numbers or-ed into `bits`.
HIPBLIT_INLINE constexpr int common_alignment(std::int64_t bits, int most) {
  const int low = static_cast<int>(bits & (most - 1)) | most;
  return low & -low;
}

/// For values already known to fit an int.
template <class T>
HIPBLIT_INLINE constexpr int to_int(T value) {
  return static_cast<int>(value);
}

}  // namespace hipblit::detail
