#pragma once

// The 4-, 8- and 16-bit floating-point formats as bits.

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

/// 2^(code - 127). That of 0 is subnormal and that of 255 is NaN, so both have a fraction.
HIPBLIT_INLINE float decode_e8m0(uint32_t code) {
  const bool is_end = static_cast<uint8_t>(code + 1) < 2;
  return bit_cast<float>(code << float_fraction_bits | (is_end ? 1U << 22 : 0));
}

/// Ties go up.
HIPBLIT_INLINE uint32_t encode_e8m0(float value) {
  const uint32_t bits = float_bits(value);
  if (bits == 0 || bits >= float_infinity) return 255;
  return bits <= 1U << 22 ? 0 : (bits + (1U << 22)) >> float_fraction_bits;
}

/// The `i`-th of a word's eight codes. Its bits, spread over a byte, are the top of a binary16 that
/// is 2^14 times smaller. Each step serves several codes, once the compiler has merged the calls.
HIPBLIT_INLINE float decode_e2m1(uint32_t codes, int i) {
  const uint32_t four = codes >> 4 * (i % 2);
  const uint32_t bytes = (four & 0x07070707) << 1 | (four & 0x08080808) << 4;
  const uint32_t halves = pick_bytes(bytes, 0, i < 4 ? 0x01040004 : 0x03040204);
  const auto half = static_cast<uint16_t>(halves >> 16 * (i / 2 % 2));
  return multiply_rounded(binary16::decode(half), 0x1p14F);
}

HIPBLIT_INLINE float unless_nan(float value) { return is_nan(value) ? 0 : value; }

/// A word of up to eight codes, for values that are not NaN. The codes of 0, 0.5, 1, 1.5, 2, 3, 4
/// and 6 lie on the lowest of four lines: 2x, x + 2, x / 2 + 4 and 7.
template <int Count>
HIPBLIT_INLINE uint32_t encode_e2m1(const float (&values)[Count]) {
  // A sum with this is rounded to a whole number, ties to even, which is then its low bits.
  constexpr float rounder = 0x1p23F;
  constexpr uint32_t rounder_bits = 0x4b000000;
  uint32_t codes = 0, signs = 0;
  HIPBLIT_EACH(i, Count) {
    const float value = values[Count - 1 - i];
    const auto line = [&](float slope, float start) {
      return float_bits(fused(__builtin_fabsf(value), slope, rounder + start));
    };
    const uint32_t lowest =
        lesser(lesser(line(2, 0), line(1, 2)), lesser(line(0.5F, 4), rounder_bits + 7));
    codes = codes * 16 + lowest - rounder_bits;
    signs = signs << 4 | float_bits(value) >> 28;
  }
  return codes | (signs & 0x88888888);
}

}  // namespace hipblit::detail
