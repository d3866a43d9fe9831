#pragma once

// Conversions by their definitions, in a type that holds every value of the others. Shares no code
// with the library.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "hipblit/dtype.hpp"

namespace test {

using real = long double;
using hipblit::dtype;  // only its names

enum class overflow { by_type, saturating, non_saturating };

struct number_type {
  dtype name;
  int bytes;
  char kind;  ///< NumPy's letter, or 'e' for an exponent alone
  int fraction_bits = 0, bias = 0;
  real largest = 0;
  bool has_infinity = true, has_minus_zero = true;
  bool is_paired = false;  ///< a number is half a byte. The low half is decoded

  [[nodiscard]] real top() const { return std::ldexp(real{1}, 8 * bytes); }
  [[nodiscard]] bool is_integer() const { return kind == 'i' || kind == 'u'; }
  /// The integer of this type that has the same low bits as a whole `value`.
  [[nodiscard]] real wrap(real value) const {
    const real rest = value - std::floor(value / top()) * top();
    return kind == 'i' && rest >= top() / 2 ? rest - top() : rest;
  }
  /// Whether it is scaled in double, and not in float.
  [[nodiscard]] bool is_wide() const { return bytes > (kind == 'f' ? 4 : 2); }

  [[nodiscard]] real decode(const void* element) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, element, static_cast<std::size_t>(bytes));
    const std::uint64_t sign = is_paired ? 8 : std::uint64_t{1} << (8 * bytes - 1);
    if (is_paired) bits %= 16;
    if (kind == 'e') return bits == 255 ? NAN : std::ldexp(real{1}, static_cast<int>(bits) - 127);
    if (kind == 'b') return bits != 0 ? 1 : 0;
    if (kind != 'f') return static_cast<real>(bits) - (kind == 'i' && bits >= sign ? top() : 0);

    const auto exponent = static_cast<int>(bits % sign >> fraction_bits);
    const std::uint64_t fraction = bits % (std::uint64_t{1} << fraction_bits);
    real value =
        std::ldexp(std::ldexp(static_cast<real>(fraction), -fraction_bits) + (exponent > 0 ? 1 : 0),
                   std::max(exponent, 1) - bias);
    if (value > largest) value = has_infinity && fraction == 0 ? INFINITY : NAN;
    if (bits == sign && !has_minus_zero) return NAN;
    return bits >= sign ? -value : value;
  }

  /// The value of this type that is nearest, ties to even.
  [[nodiscard]] real round(real value, bool toward_zero = false,
                           overflow rule = overflow::by_type) const {
    const bool saturates =
        is_paired || (rule == overflow::by_type ? !has_infinity : rule == overflow::saturating);
    if (is_paired && std::isnan(value)) return 0;
    if (kind == 'b') return value != 0 ? 1 : 0;
    if (kind != 'f') {
      const real least = kind == 'i' ? -top() / 2 : 0;
      const real whole = toward_zero ? std::trunc(value) : std::nearbyint(value);
      return std::isnan(value) ? 0 : std::clamp(whole, least, least + top() - 1) + 0;
    }
    if (std::isfinite(value) && value != 0) {
      const real unit = std::ldexp(real{1}, std::max(std::ilogb(value), 1 - bias) - fraction_bits);
      value = std::nearbyint(value / unit) * unit;
    }
    if (std::abs(value) > largest)
      value =
          std::copysign(saturates && bytes < 4 ? largest : (has_infinity ? INFINITY : NAN), value);
    return has_minus_zero ? value : value + 0;
  }
};

inline constexpr number_type number_types[] = {
    {dtype::boolean, 1, 'b'},
    {dtype::int8, 1, 'i'},
    {dtype::uint8, 1, 'u'},
    {dtype::int16, 2, 'i'},
    {dtype::uint16, 2, 'u'},
    {dtype::int32, 4, 'i'},
    {dtype::uint32, 4, 'u'},
    {dtype::int64, 8, 'i'},
    {dtype::uint64, 8, 'u'},
    {dtype::float16, 2, 'f', 10, 15, 65504},
    {dtype::bfloat16, 2, 'f', 7, 127, 0x1.fep127},
    {dtype::float32, 4, 'f', 23, 127, 0x1.fffffep127},
    {dtype::float64, 8, 'f', 52, 1023, 0x1.fffffffffffffp1023},
    {dtype::float8_e4m3fn, 1, 'f', 3, 7, 448, false},
    {dtype::float8_e5m2, 1, 'f', 2, 15, 57344},
    {dtype::float8_e4m3fnuz, 1, 'f', 3, 8, 240, false, false},
    {dtype::float8_e5m2fnuz, 1, 'f', 2, 16, 57344, false, false},
};

inline constexpr number_type e8m0{dtype::float8_e8m0, 1, 'e'};
inline constexpr number_type e2m1{dtype::float4_e2m1x2, 1, 'f', 1, 1, 6, false, true, true};

template <class T>
const number_type& type_of() {
  return number_types[static_cast<int>(hipblit::dtype_of<T>) - 1];
}

/// One step of arithmetic, which the compiler cannot fuse with the next.
template <class Real>
Real step(Real result) {
  const volatile Real rounded = result;
  return rounded;
}

/// A group's scale, by the `rule`-th of exact, power_of_two and ocp_mx.
inline float reference_scale(const std::vector<real>& group, const number_type& code, int rule) {
  float most = 0;
  for (const real value : group) {
    if (!std::isfinite(value)) return NAN;
    most = std::max(most, static_cast<float>(std::abs(value)));
  }
  const float largest = code.is_integer() ? 127 : static_cast<float>(code.largest);
  if (rule == 2)
    return std::ldexp(1.0F,
                      most == 0 ? -127 : std::max(std::ilogb(most) - std::ilogb(largest), -127));
  const float exact = step(std::max(most, 1e-10F) / largest);
  const float below = std::ldexp(1.0F, std::ilogb(exact));
  return rule == 0 || below == exact ? exact : 2 * below;
}

template <class T, class Quantization>
T reference_requantize(T code, const Quantization& in, const Quantization& out,
                       bool rounds_first = false) {
  const float steps = step(step(static_cast<float>(code - in.zero_point) * in.scale) / out.scale);
  return static_cast<T>(type_of<T>().round(
      step((rounds_first ? std::nearbyint(steps) : steps) + static_cast<float>(out.zero_point))));
}

inline bool same_value(real a, real b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

}  // namespace test
