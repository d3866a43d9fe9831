#pragma once

// 8- and 4-bit floating-point storage for code that has no vendor type at hand. The library treats
// `__hip_fp8_e4m3`, `__nv_fp8_e4m3` and their relatives in the same way.

#include <cstdint>

#include "hipblit/detail/backend/float_formats.hpp"
#include "hipblit/dtype.hpp"

namespace hipblit {
namespace detail {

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

template <>
struct byte_float<dtype::float8_e8m0> {
  std::uint8_t bits;

  byte_float() = default;
  HIPBLIT_INLINE explicit byte_float(float value)
      : bits(static_cast<std::uint8_t>(encode_e8m0(value))) {}
  HIPBLIT_INLINE explicit operator float() const { return decode_e8m0(bits); }
};

template <>
struct byte_float<dtype::float4_e2m1x2> {
  std::uint8_t bits;

  byte_float() = default;
  HIPBLIT_INLINE byte_float(float first, float second) {
    const float both[] = {unless_nan(first), unless_nan(second)};
    bits = static_cast<std::uint8_t>(encode_e2m1(both));
  }
  [[nodiscard]] HIPBLIT_INLINE float low() const { return decode_e2m1(bits, 0); }
  [[nodiscard]] HIPBLIT_INLINE float high() const { return decode_e2m1(bits, 1); }
};

}  // namespace detail

// Each has its `bits`, and explicit conversions to and from float that round to even. Those
// that have no infinity saturate.
using float8_e4m3fn = detail::byte_float<dtype::float8_e4m3fn>;
using float8_e5m2 = detail::byte_float<dtype::float8_e5m2>;
using float8_e4m3fnuz = detail::byte_float<dtype::float8_e4m3fnuz>;
using float8_e5m2fnuz = detail::byte_float<dtype::float8_e5m2fnuz>;

/// From a float it takes the nearest power of two, or NaN for one that is not positive or is past
/// the range.
using float8_e8m0 = detail::byte_float<dtype::float8_e8m0>;
/// `{low, high}` rounds to even, saturates at 6, and takes NaN as 0.
using float4_e2m1x2 = detail::byte_float<dtype::float4_e2m1x2>;

}  // namespace hipblit
