#pragma once

// Single steps of IEEE 754 arithmetic that give the same bits under any flags. `-ffast-math` would
// otherwise fuse steps, divide roughly, assume that there is no NaN, and flush subnormal numbers.

#include "hipblit/detail/backend/intrinsics.hpp"

namespace hipblit::detail {

/// The same integer, of which the optimiser then knows nothing.
template <class Bits>
HIPBLIT_INLINE Bits opaque(Bits bits) {
#if defined(__HIP_DEVICE_COMPILE__)
  asm("" : "+v"(bits));
  return bits;
#elif defined(__CUDA_ARCH__)
  return bits;  // nvcc assumes nothing about NaN, and every step below is spelled out
#else
  const volatile Bits stored = bits;
  return stored;
#endif
}

HIPBLIT_INLINE float opaque(float value) {
  return bit_cast<float>(opaque(bit_cast<uint32_t>(value)));
}

/// An `asm` with an output costs an MI300 an `s_nop`, so a GPU has one here only under flags that
/// would otherwise rule out NaN and infinity.
HIPBLIT_INLINE uint32_t float_bits(float value) {
#if defined(HIPBLIT_DEVICE_PASS) && !__FINITE_MATH_ONLY__
  return bit_cast<uint32_t>(value);
#else
  return opaque(bit_cast<uint32_t>(value));
#endif
}
HIPBLIT_INLINE uint64_t double_bits(double value) { return opaque(bit_cast<uint64_t>(value)); }
HIPBLIT_INLINE double opaque(double value) { return bit_cast<double>(double_bits(value)); }

inline constexpr uint32_t float_sign = 0x80000000;
inline constexpr uint32_t float_infinity = 0x7f800000;
inline constexpr uint32_t float_nan = 0x7fc00000;
inline constexpr uint64_t double_sign = uint64_t{1} << 63;
inline constexpr uint64_t double_infinity = uint64_t{0x7ff} << 52;

HIPBLIT_INLINE bool is_finite(float value) {
  return (float_bits(value) & ~float_sign) < float_infinity;
}
HIPBLIT_INLINE float negative_zero() { return bit_cast<float>(opaque(float_sign)); }

#if defined(__HIP_DEVICE_COMPILE__)

/// A constant of which the optimiser knows nothing. All its uses share one scalar register.
HIPBLIT_INLINE float opaque_constant(uint32_t bits) {
  asm("" : "+s"(bits));
  return bit_cast<float>(bits);
}

// Every step is a fused multiply-add already, so the compiler has nothing to fuse or reorder.
HIPBLIT_INLINE float fused(float a, float b, float c) {
  return bit_cast<float>(float_bits(__builtin_fmaf(a, b, c)));
}
HIPBLIT_INLINE float add_rounded(float a, float b) {
  return fused(a, opaque_constant(0x3f800000), b);
}
HIPBLIT_INLINE float multiply_rounded(float a, float b) {
  return fused(a, b, opaque_constant(float_sign));
}
HIPBLIT_INLINE float rough_inverse(float value) { return __builtin_amdgcn_rcpf(value); }
inline constexpr int division_corrections = 2;

/// The steps that the compiler takes when it is not told to be fast.
HIPBLIT_INLINE float divide_rounded(float a, float b) {
  bool rescales = false;
  const float divisor = __builtin_amdgcn_div_scalef(a, b, false, &rescales);
  const float dividend = __builtin_amdgcn_div_scalef(a, b, true, &rescales);
  float inverse = rough_inverse(divisor);
  inverse = fused(fused(-divisor, inverse, 1), inverse, inverse);
  float quotient = multiply_rounded(dividend, inverse);
  quotient = fused(fused(-divisor, quotient, dividend), inverse, quotient);
  quotient =
      __builtin_amdgcn_div_fmasf(fused(-divisor, quotient, dividend), inverse, quotient, rescales);
  return __builtin_amdgcn_div_fixupf(quotient, b, a);
}

HIPBLIT_INLINE double widened(float value) { return opaque(static_cast<double>(opaque(value))); }
HIPBLIT_INLINE float narrowed(double value) { return opaque(static_cast<float>(opaque(value))); }

HIPBLIT_INLINE int truncate_to_int(float value) {
  int result;
  asm("v_cvt_i32_f32 %0, %1" : "=v"(result) : "v"(value));
  return result;
}
HIPBLIT_INLINE int round_to_int(float value) { return truncate_to_int(__builtin_rintf(value)); }

#elif defined(__CUDA_ARCH__)

HIPBLIT_INLINE float add_rounded(float a, float b) {
  asm("add.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
HIPBLIT_INLINE float multiply_rounded(float a, float b) {
  asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
HIPBLIT_INLINE float fused(float a, float b, float c) { return __fmaf_rn(a, b, c); }
HIPBLIT_INLINE float rough_inverse(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}
inline constexpr int division_corrections = 1;

HIPBLIT_INLINE float divide_rounded(float a, float b) {
  asm("div.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
HIPBLIT_INLINE double widened(float value) {
  double result;
  asm("cvt.f64.f32 %0, %1;" : "=d"(result) : "f"(value));
  return result;
}
HIPBLIT_INLINE float narrowed(double value) {
  float result;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(result) : "d"(value));
  return result;
}
HIPBLIT_INLINE int truncate_to_int(float value) { return __float2int_rz(value); }
HIPBLIT_INLINE int round_to_int(float value) { return __float2int_rn(value); }

#else

// A program that is linked with `-ffast-math` has its processor flush subnormal floats. So the host
// works in double, where none of these values is subnormal. A double has over twice the digits, so
// rounding twice gives what rounding once would.

HIPBLIT_INLINE double widened(float value) {
  const uint32_t bits = float_bits(value);
  if ((bits & float_infinity) != 0) return opaque(static_cast<double>(value));
  const auto size = bit_cast<uint64_t>((bits & ~float_sign) * 0x1p-149);
  return bit_cast<double>(opaque(size | uint64_t{bits & float_sign} << 32));
}

HIPBLIT_INLINE float narrowed(double value) {
  const auto bits = opaque(bit_cast<uint64_t>(value));
  const uint64_t size = bits << 1 >> 1;
  if (size >= bit_cast<uint64_t>(0x1p-126)) return static_cast<float>(bit_cast<double>(bits));
  const auto steps = static_cast<uint32_t>(__builtin_rint(bit_cast<double>(size) * 0x1p149));
  return bit_cast<float>(opaque(steps | (static_cast<uint32_t>(bits >> 32) & float_sign)));
}

HIPBLIT_INLINE float add_rounded(float a, float b) { return narrowed(widened(a) + widened(b)); }
HIPBLIT_INLINE float multiply_rounded(float a, float b) {
  return narrowed(widened(a) * widened(b));
}
HIPBLIT_INLINE float divide_rounded(float a, float b) { return narrowed(widened(a) / widened(b)); }
/// May round twice.
HIPBLIT_INLINE float fused(float a, float b, float c) {
  return narrowed(widened(a) * widened(b) + widened(c));
}

/// These two saturate, and take NaN as 0.
HIPBLIT_INLINE int truncate_to_int(float value) {
  const uint32_t bits = float_bits(value);
  if ((bits & ~float_sign) > float_infinity) return 0;
  if ((bits & ~float_sign) >= bit_cast<uint32_t>(0x1p31F))
    return bits < float_sign ? 0x7fffffff : -0x7fffffff - 1;
  return static_cast<int>(value);
}
HIPBLIT_INLINE int round_to_int(float value) {
  return truncate_to_int(is_finite(value) ? __builtin_rintf(value) : value);
}

#endif

/// A divisor whose inverse serves several divisions. On a GPU these are the steps of its own true
/// division, less those that guard the ends of the range. So a quotient is exact if the divisor
/// `is_moderate` and the quotient is over 2^-18, has the right sign if it is smaller, and is NaN if
/// it would overflow.
struct divisor {
  float value, inverse;

  static constexpr uint32_t least_bits = (127 - 60) << 23, most_bits = (127 + 60) << 23;

  /// From 2^-60 to 2^60, where `lowest` and `highest` are the bits of some divisors' extremes.
  HIPBLIT_INLINE static bool is_moderate(uint32_t lowest, uint32_t highest) {
    return lowest >= least_bits && highest <= most_bits;
  }

#if defined(HIPBLIT_DEVICE_PASS)
  HIPBLIT_INLINE static divisor of(float value) {
    const float rough = rough_inverse(value);
    return {value, fused(fused(-value, rough, 1), rough, rough)};
  }
  [[nodiscard]] HIPBLIT_INLINE float quotient(float x) const {
    float q = multiply_rounded(x, inverse);
    // The remainder is negated twice, which keeps the sign of a zero.
    HIPBLIT_UNROLL
    for (int i = 0; i < division_corrections; ++i) q = fused(-fused(value, q, -x), inverse, q);
    return q;
  }
#else
  HIPBLIT_INLINE static divisor of(float value) { return {value, 0}; }
  [[nodiscard]] HIPBLIT_INLINE float quotient(float x) const { return divide_rounded(x, value); }
#endif
};

HIPBLIT_INLINE bool is_nan(float value) {
  return (float_bits(value) & ~float_sign) > float_infinity;
}

/// To the nearest whole number, ties to even.
HIPBLIT_INLINE float round_to_whole(float value) {
#if defined(HIPBLIT_DEVICE_PASS)
  return bit_cast<float>(float_bits(__builtin_rintf(value)));
#else
  return is_finite(value) ? __builtin_rintf(value) : value;
#endif
}

#if defined(__CUDA_ARCH__)

HIPBLIT_INLINE double add_rounded(double a, double b) { return __dadd_rn(a, b); }
HIPBLIT_INLINE double multiply_rounded(double a, double b) { return __dmul_rn(a, b); }
HIPBLIT_INLINE uint64_t whole_number(double size, bool toward_zero) {
  return toward_zero ? __double2ull_rz(size) : __double2ull_rn(size);
}

#else

HIPBLIT_INLINE double add_rounded(double a, double b) { return opaque(a + b); }
HIPBLIT_INLINE double multiply_rounded(double a, double b) { return opaque(a * b); }

/// It saturates. `size` is neither negative nor NaN.
HIPBLIT_INLINE uint64_t whole_number(double size, bool toward_zero) {
  if (double_bits(size) >= bit_cast<uint64_t>(0x1p64)) return ~uint64_t{0};
  return static_cast<uint64_t>(toward_zero ? size : __builtin_rint(size));
}

#endif

/// As `divisor`, for doubles that are far from the ends of a float's range.
struct double_divisor {
  double value, inverse;

#if defined(HIPBLIT_DEVICE_PASS)
  HIPBLIT_INLINE static double_divisor of(double value) {
    double inverse = rough_inverse(static_cast<float>(value));
    HIPBLIT_UNROLL
    for (int i = 0; i < 3; ++i)
      inverse = opaque(__builtin_fma(opaque(__builtin_fma(-value, inverse, 1)), inverse, inverse));
    return {value, inverse};
  }
  [[nodiscard]] HIPBLIT_INLINE double quotient(double x) const {
    const double rough = multiply_rounded(x, inverse);
    return opaque(__builtin_fma(opaque(__builtin_fma(-value, rough, x)), inverse, rough));
  }
#else
  HIPBLIT_INLINE static double_divisor of(double value) { return {value, 0}; }
  [[nodiscard]] HIPBLIT_INLINE double quotient(double x) const {
    return opaque(opaque(x) / opaque(value));
  }
#endif
};

HIPBLIT_INLINE double divide_rounded(double a, double b) {
  return double_divisor::of(b).quotient(a);
}

}  // namespace hipblit::detail
