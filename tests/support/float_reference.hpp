#pragma once

// Conversions by their definitions, in double. Shares no code with the library.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "hipblit/float16.hpp"

namespace test {

template <class T>
inline constexpr int fraction_bits = std::is_same_v<T, hipblit::float16> ? 10 : 7;

template <class T>
double reference_decode(const void* bytes) {
  if constexpr (std::is_arithmetic_v<T>) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  } else {
    constexpr int top = (1 << (15 - fraction_bits<T>)) - 1;
    const auto bits = static_cast<int>(reference_decode<std::uint16_t>(bytes));
    const int exponent = bits >> fraction_bits<T> & top;
    const double fraction = std::ldexp(bits % (1 << fraction_bits<T>), -fraction_bits<T>);
    double value = std::ldexp(fraction + (exponent > 0 ? 1 : 0), std::max(exponent, 1) - top / 2);
    if (exponent == top) value = fraction == 0 ? HUGE_VAL : std::nan("");
    return bits >= 0x8000 ? -value : value;
  }
}

/// The value of the `T` that is nearest, ties to even.
template <class T>
double reference_round(double value) {
  if constexpr (std::is_integral_v<T>) {
    return std::isnan(value)
               ? 0
               : std::clamp<double>(std::nearbyint(value), std::numeric_limits<T>::min(),
                                    std::numeric_limits<T>::max()) +
                     0.0;
  } else if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    if (!std::isfinite(value) || value == 0) return value;
    constexpr int bias = (1 << (14 - fraction_bits<T>)) - 1;
    const double unit = std::ldexp(1, std::max(std::ilogb(value), 1 - bias) - fraction_bits<T>);
    const double rounded = std::nearbyint(value / unit) * unit;
    return std::abs(rounded) < std::ldexp(1, bias + 1) ? rounded : std::copysign(HUGE_VAL, value);
  }
}

/// One step of float arithmetic, which the compiler cannot fuse with the next.
inline float step(float result) {
  const volatile float rounded = result;
  return rounded;
}

template <class T, class Quantization>
T reference_requantize(T code, const Quantization& in, const Quantization& out) {
  const float real = step(static_cast<float>(code - in.zero_point) * in.scale);
  return static_cast<T>(
      reference_round<T>(step(step(real / out.scale) + static_cast<float>(out.zero_point))));
}

inline bool same_value(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

}  // namespace test
