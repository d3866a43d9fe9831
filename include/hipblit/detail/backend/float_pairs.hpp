#pragma once

// The instructions that convert two 8- or 16-bit floats at once. A `float_pair<Type>` says which
// ways the GPU being compiled for has one. The first of a pair is in the low bits.

#include "hipblit/detail/backend/float_formats.hpp"

namespace hipblit::detail {

struct two_floats {
  float low, high;
};

/// `encode` rounds to even. That of an 8-bit float saturates too.
template <dtype Type>
struct float_pair {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  static constexpr bool decodes =
      __CUDA_ARCH__ >= 890 && (Type == dtype::float8_e4m3fn || Type == dtype::float8_e5m2);
  static constexpr bool encodes = decodes || Type == dtype::bfloat16 || Type == dtype::float16;

  HIPBLIT_INLINE static uint32_t encode(float low, float high) {
    uint32_t halves = 0;
    uint16_t bytes = 0;
    if constexpr (Type == dtype::bfloat16) {
      asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(halves) : "f"(low), "f"(high));
    } else if constexpr (Type == dtype::float16) {
      asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(halves) : "f"(low), "f"(high));
    } else if constexpr (Type == dtype::float8_e4m3fn) {
      asm("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;" : "=h"(bytes) : "f"(low), "f"(high));
    } else {
      asm("cvt.rn.satfinite.e5m2x2.f32 %0, %2, %1;" : "=h"(bytes) : "f"(low), "f"(high));
    }
    return halves | bytes;
  }

  HIPBLIT_INLINE static two_floats decode(uint32_t pair) {
    const auto bytes = static_cast<uint16_t>(pair);
    if constexpr (Type == dtype::float8_e4m3fn) {
      asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"(bytes));
    } else {
      asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(pair) : "h"(bytes));
    }
    return {binary16::decode(static_cast<uint16_t>(pair)),
            binary16::decode(static_cast<uint16_t>(pair >> 16))};
  }
#elif defined(__HIP_DEVICE_COMPILE__) && \
    (defined(__gfx942__) || defined(__gfx950__) || defined(__GFX12__))
  // The same instructions mean the fnuz types on an MI300, and OCP's on later GPUs.
#if defined(__gfx942__)
  static constexpr dtype fp8 = dtype::float8_e4m3fnuz, bf8 = dtype::float8_e5m2fnuz;
#else
  static constexpr dtype fp8 = dtype::float8_e4m3fn, bf8 = dtype::float8_e5m2;
#endif
  static constexpr bool decodes = Type == fp8 || Type == bf8;
#if defined(__gfx950__)
  static constexpr bool encodes = decodes || Type == dtype::bfloat16;
#else
  static constexpr bool encodes = decodes;
#endif

  HIPBLIT_INLINE static uint32_t encode(float low, float high) {
    // What an overflow gives depends on a mode of the wavefront, so none is let through.
    const auto within = [](float x) {
      constexpr float most =
          Type == bf8 ? 57344.0F : (Type == dtype::float8_e4m3fn ? 448.0F : 240.0F);
      return is_nan(x) ? x : __builtin_amdgcn_fmed3f(x, most, -most);
    };
    int pair = 0;
    if constexpr (Type == fp8) {
      pair = __builtin_amdgcn_cvt_pk_fp8_f32(within(low), within(high), 0, false);
    } else if constexpr (Type == bf8) {
      pair = __builtin_amdgcn_cvt_pk_bf8_f32(within(low), within(high), 0, false);
    } else {
      asm("v_cvt_pk_bf16_f32 %0, %1, %2" : "=v"(pair) : "v"(low), "v"(high));
    }
    return static_cast<uint32_t>(pair);
  }

  HIPBLIT_INLINE static two_floats decode(uint32_t pair) {
    const int bytes = static_cast<int>(pair);
    const auto both = Type == fp8 ? __builtin_amdgcn_cvt_pk_f32_fp8(bytes, false)
                                  : __builtin_amdgcn_cvt_pk_f32_bf8(bytes, false);
    return {both[0], both[1]};
  }
#else
  static constexpr bool decodes = false, encodes = false;
#endif
};

}  // namespace hipblit::detail
