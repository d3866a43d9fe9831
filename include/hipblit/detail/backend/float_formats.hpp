#pragma once

// The 16-bit floating-point formats as bits, and the vendors' types that hold them.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/floats.hpp"

namespace hipblit::detail {

/// IEEE 754 binary16. Rounds to nearest, ties to even, and overflows to infinity.
struct binary16 {
  HIPBLIT_INLINE static float decode(std::uint16_t bits) {
#if defined(__HIP_DEVICE_COMPILE__)
    return static_cast<float>(bit_cast<_Float16>(bits));
#elif defined(__CUDA_ARCH__)
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    const std::uint32_t sign = (bits & 0x8000U) << 16;
    const std::uint32_t rest = bits & 0x7fffU;
    if (rest >= 0x7c00) return bit_cast<float>(sign | 0x7f800000 | rest << 13);
    if (rest >= 0x0400) return bit_cast<float>(sign | ((rest << 13) + (112U << 23)));
    return bit_cast<float>(sign | bit_cast<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F));
#endif
  }

  HIPBLIT_INLINE static std::uint16_t encode(float value) {
#if defined(__HIP_DEVICE_COMPILE__)
    return bit_cast<std::uint16_t>(static_cast<_Float16>(opaque(value)));
#elif defined(__CUDA_ARCH__)
    std::uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
#else
    const std::uint32_t sign = float_bits(value) >> 16 & 0x8000;
    const std::uint32_t rest = float_bits(value) & ~float_sign;
    std::uint32_t bits = rest > float_infinity ? 0x7e00 : 0x7c00;  // NaN, or too large
    if (rest < 113U << 23) {                                       // subnormal: a multiple of 2^-24
      bits = static_cast<std::uint32_t>(round_to_int(bit_cast<float>(rest) * 0x1p24F));
    } else if (rest < 143U << 23) {
      bits = (rest - (112U << 23) + 0xfff + (rest >> 13 & 1)) >> 13;
    }
    return static_cast<std::uint16_t>(sign | bits);
#endif
  }
};

/// The upper half of a float. Rounds as binary16 does.
struct brain16 {
  HIPBLIT_INLINE static float decode(std::uint16_t bits) {
    return bit_cast<float>(std::uint32_t{bits} << 16);
  }

  HIPBLIT_INLINE static std::uint16_t encode(float value) {
    const std::uint32_t bits = float_bits(value);
    const bool nan = (bits & ~float_sign) > float_infinity;
    return static_cast<std::uint16_t>((nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >>
                                      16);
  }
};

/// Whether `T` is the class called `name`. The vendors' types are known by name, since their
/// headers are slow to compile, and a declaration would clash with the typedefs that porting
/// layers make of the same names.
template <class T>
HIPBLIT_HOST_DEVICE constexpr bool is_named(const char* name) {
  const char* signature = __PRETTY_FUNCTION__;  // ends in "T = NAME]"
  while (*signature != '\0' && *signature != '=') ++signature;
  for (signature += 2; *name != '\0' && *signature == *name; ++name) ++signature;
  return *name == '\0' && *signature == ']';
}

/// `type` is the format of a 16-bit floating-point type, and void for any other.
template <class T>
struct float_format {
  static constexpr bool is_half = is_named<T>("__half");
  static constexpr bool is_brain =
      is_named<T>("hip_bfloat16") || is_named<T>("__hip_bfloat16") || is_named<T>("__nv_bfloat16");
  using type = std::conditional_t<is_half, binary16, std::conditional_t<is_brain, brain16, void>>;
};
#if defined(HIPBLIT_HIP)
template <>
struct float_format<_Float16> {
  using type = binary16;
};
#endif

template <class T>
using format_of = typename float_format<T>::type;
template <class T>
inline constexpr bool is_small_float = !std::is_void_v<format_of<T>>;

}  // namespace hipblit::detail
