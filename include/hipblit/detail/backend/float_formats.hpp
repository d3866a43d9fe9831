#pragma once

// The 8- and 16-bit floating-point formats as bits.

#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/support/math.hpp"
#include "hipblit/detail/support/number_format.hpp"

namespace hipblit::detail {

/// IEEE 754 binary16. Rounds to nearest, ties to even, and overflows to infinity.
struct binary16 {
  HIPBLIT_INLINE static float decode(uint16_t bits) {
#if defined(__HIP_DEVICE_COMPILE__)
    return static_cast<float>(bit_cast<_Float16>(bits));
#elif defined(__CUDA_ARCH__)
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    const uint32_t sign = (bits & 0x8000U) << 16;
    const uint32_t rest = bits & 0x7fffU;
    if (rest >= 0x7c00) return bit_cast<float>(sign | 0x7f800000 | rest << 13);
    if (rest >= 0x0400) return bit_cast<float>(sign | ((rest << 13) + (112U << 23)));
    return bit_cast<float>(sign | bit_cast<uint32_t>(static_cast<float>(rest) * 0x1p-24F));
#endif
  }

  HIPBLIT_INLINE static uint16_t encode(float value) {
#if defined(__HIP_DEVICE_COMPILE__)
    return bit_cast<uint16_t>(static_cast<_Float16>(opaque(value)));
#elif defined(__CUDA_ARCH__)
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
#else
    const uint32_t sign = float_bits(value) >> 16 & 0x8000;
    const uint32_t rest = float_bits(value) & ~float_sign;
    uint32_t bits = rest > float_infinity ? 0x7e00 : 0x7c00;  // NaN, or too large
    if (rest < 113U << 23) {                                  // subnormal: a multiple of 2^-24
      bits = static_cast<uint32_t>(round_to_int(bit_cast<float>(rest) * 0x1p24F));
    } else if (rest < 143U << 23) {
      bits = (rest - (112U << 23) + 0xfff + (rest >> 13 & 1)) >> 13;
    }
    return static_cast<uint16_t>(sign | bits);
#endif
  }
};

/// The upper half of a float. Rounds as binary16 does.
struct brain16 {
  HIPBLIT_INLINE static float decode(uint16_t bits) {
    return bit_cast<float>(uint32_t{bits} << 16);
  }

  HIPBLIT_INLINE static uint16_t encode(float value) {
    const uint32_t bits = float_bits(value);
    const bool nan = (bits & ~float_sign) > float_infinity;
    return static_cast<uint16_t>((nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
};

inline constexpr int float_fraction_bits = 23;

/// The bits of the float that equals a normal `code` of a narrower format.
template <class Format>
HIPBLIT_INLINE uint32_t as_float_bits(const Format& format, uint64_t code) {
  return (static_cast<uint32_t>(code) << (float_fraction_bits - format.fraction_bits)) +
         (static_cast<uint32_t>(127 - format.bias) << float_fraction_bits);
}

template <class Format>
HIPBLIT_INLINE float decode_float8(const Format& format, uint32_t code) {
  const uint32_t size = code & 0x7f;
  const uint32_t unit = 1U << format.fraction_bits;
  uint32_t bits = as_float_bits(format, size);
  // A subnormal code has no leading 1: it is read with one, which is then taken away.
  if (size < unit) {
    bits = float_bits(add_rounded(bit_cast<float>(as_float_bits(format, size + unit)),
                                  bit_cast<float>(as_float_bits(format, unit) | float_sign))) &
           ~float_sign;
  }
  const auto overflow = static_cast<uint32_t>(largest_code(format) + 1);
  if (format.specials == float_specials::minus_0_is_nan ? code == 0x80 : size >= overflow) {
    bits = format.specials == float_specials::ieee && size == overflow ? float_infinity : float_nan;
  }
  return bit_cast<float>(bits | (code & 0x80) << 24);
}

/// To the nearest, ties to even. It overflows to infinity, or to NaN if the format has none.
template <class Format>
HIPBLIT_INLINE uint32_t encode_float8(const Format& format, float value) {
  const int dropped = float_fraction_bits - format.fraction_bits;
  const uint32_t bits = float_bits(value);
  const uint32_t size = lesser(bits & ~float_sign, as_float_bits(format, largest_code(format) + 1));
  const uint32_t least_normal = as_float_bits(format, 1U << format.fraction_bits);
  const uint32_t exponent = greater(size & float_infinity, least_normal);

  // The last digit of `rounder` is one step of the format here, so the sum counts rounded steps.
  const uint32_t rounder = exponent + (static_cast<uint32_t>(dropped) << float_fraction_bits);
  uint32_t code = float_bits(add_rounded(bit_cast<float>(size), bit_cast<float>(rounder))) -
                  rounder + ((exponent - least_normal) >> dropped);
  if (format.specials == float_specials::ieee && (bits & ~float_sign) > float_infinity) code = 0x7e;
  if (format.specials == float_specials::minus_0_is_nan && code == 0) return 0;
  return code | (bits >> 24 & 0x80);
}

/// `value`, or a narrower format's largest of its sign if it is past that. NaN stays.
template <class Format>
HIPBLIT_INLINE float saturated(const Format& format, float value) {
  const uint32_t size = float_bits(value) & ~float_sign;
  const uint32_t most = as_float_bits(format, largest_code(format));
  return size > float_infinity
             ? value
             : bit_cast<float>((float_bits(value) & float_sign) | lesser(size, most));
}

}  // namespace hipblit::detail
