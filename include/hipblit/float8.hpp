#pragma once

// 8-bit floating-point storage for code that has no vendor type at hand. The library treats
// `__hip_fp8_e4m3`, `__nv_fp8_e4m3` and their relatives in the same way.

#include <cstdint>

#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/support/math.hpp"
#include "hipblit/detail/support/number_format.hpp"
#include "hipblit/dtype.hpp"

namespace hipblit {
namespace detail {

inline constexpr int float_fraction_bits = 23;

/// The bits of the float that equals a normal `code` of a narrower format.
template <class Format>
HIPBLIT_INLINE std::uint32_t as_float_bits(const Format& format, std::uint64_t code) {
  return (static_cast<std::uint32_t>(code) << (float_fraction_bits - format.fraction_bits)) +
         (static_cast<std::uint32_t>(127 - format.bias) << float_fraction_bits);
}

template <class Format>
HIPBLIT_INLINE float decode_float8(const Format& format, std::uint32_t code) {
  const std::uint32_t size = code & 0x7f;
  const std::uint32_t unit = 1U << format.fraction_bits;
  std::uint32_t bits = as_float_bits(format, size);
  // A subnormal code has no leading 1: it is read with one, which is then taken away.
  if (size < unit) {
    bits = float_bits(add_rounded(bit_cast<float>(as_float_bits(format, size + unit)),
                                  bit_cast<float>(as_float_bits(format, unit) | float_sign))) &
           ~float_sign;
  }
  const auto overflow = static_cast<std::uint32_t>(largest_code(format) + 1);
  if (format.specials == float_specials::minus_0_is_nan ? code == 0x80 : size >= overflow) {
    bits = format.specials == float_specials::ieee && size == overflow ? float_infinity : float_nan;
  }
  return bit_cast<float>(bits | (code & 0x80) << 24);
}

/// To the nearest, ties to even. It overflows to infinity, or to NaN if the format has none.
template <class Format>
HIPBLIT_INLINE std::uint32_t encode_float8(const Format& format, float value) {
  const int dropped = float_fraction_bits - format.fraction_bits;
  const std::uint32_t bits = float_bits(value);
  const std::uint32_t size =
      lesser(bits & ~float_sign, as_float_bits(format, largest_code(format) + 1));
  const std::uint32_t least_normal = as_float_bits(format, 1U << format.fraction_bits);
  const std::uint32_t exponent = greater(size & float_infinity, least_normal);

  // The last digit of `rounder` is one step of the format here, so the sum counts rounded steps.
  const std::uint32_t rounder =
      exponent + (static_cast<std::uint32_t>(dropped) << float_fraction_bits);
  std::uint32_t code = float_bits(add_rounded(bit_cast<float>(size), bit_cast<float>(rounder))) -
                       rounder + ((exponent - least_normal) >> dropped);
  if (format.specials == float_specials::ieee && (bits & ~float_sign) > float_infinity) code = 0x7e;
  if (format.specials == float_specials::minus_0_is_nan && code == 0) return 0;
  return code | (bits >> 24 & 0x80);
}

/// `value`, or a narrower format's largest of its sign if it is past that. NaN stays.
template <class Format>
HIPBLIT_INLINE float saturated(const Format& format, float value) {
  const std::uint32_t size = float_bits(value) & ~float_sign;
  const std::uint32_t most = as_float_bits(format, largest_code(format));
  return size > float_infinity
             ? value
             : bit_cast<float>((float_bits(value) & float_sign) | lesser(size, most));
}

template <dtype Type>
struct byte_float {
  std::uint8_t bits;

  byte_float() = default;
  HIPBLIT_INLINE explicit byte_float(float value) {
    constexpr fixed_format<Type> format{};
    if (format.specials != float_specials::ieee) value = saturated(format, value);
    bits = static_cast<std::uint8_t>(encode_float8(format, value));
  }
  HIPBLIT_INLINE explicit operator float() const {
    return decode_float8(fixed_format<Type>{}, bits);
  }
};

}  // namespace detail

// Each has its `bits`, and explicit conversions to and from float that round to even. Those
// that have no infinity saturate.
using float8_e4m3fn = detail::byte_float<dtype::float8_e4m3fn>;
using float8_e5m2 = detail::byte_float<dtype::float8_e5m2>;
using float8_e4m3fnuz = detail::byte_float<dtype::float8_e4m3fnuz>;
using float8_e5m2fnuz = detail::byte_float<dtype::float8_e5m2fnuz>;

}  // namespace hipblit
