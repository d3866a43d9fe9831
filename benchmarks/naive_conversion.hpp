#pragma once

// Conversions of finite numbers by their definitions, for the reference kernel.

#include <hip/hip_runtime.h>

#include <cstdint>

#include "workload.hpp"

namespace bench {

struct naive_type {
  int bytes = 0;
  char kind = 0;  ///< NumPy's letter
  int fraction_bits = 0, bias = 0;
  unsigned highest = 0;   ///< the code of a small float's largest value, or its infinity
  int width = 8 * bytes;  ///< in bits

  static naive_type of(dtype type, bool saturates) {
    switch (type) {
      case dtype::boolean: return {1, 'b'};
      case dtype::uint8: return {1, 'u'};
      case dtype::float16: return {2, 'f', 10, 15, 0x7c00};
      case dtype::bfloat16: return {2, 'f', 7, 127, 0x7f80};
      case dtype::float8_e4m3fn: return {1, 'f', 3, 7, 0x7e};
      case dtype::float8_e5m2: return {1, 'f', 2, 15, saturates ? 0x7bU : 0x7cU};
      case dtype::float4_e2m1x2: return {1, 'f', 1, 1, 7, 4};
      default:
        return {static_cast<int>(bytes_of(type)),
                type == dtype::float32 || type == dtype::float64 ? 'f' : 'i'};
    }
  }

  [[nodiscard]] __device__ double decode(std::uint64_t bits) const {
    const std::uint64_t sign = std::uint64_t{1} << (width - 1);
    if (kind == 'b') return bits != 0 ? 1 : 0;
    if (kind != 'f')
      return static_cast<double>(bits) -
             (kind == 'i' && bits >= sign ? 2 * static_cast<double>(sign) : 0);
    if (bytes > 2)
      return bytes == 8 ? __longlong_as_double(static_cast<long long>(bits))
                        : __uint_as_float(static_cast<unsigned>(bits));
    const auto exponent = static_cast<int>((bits & (sign - 1)) >> fraction_bits);
    const auto fraction = static_cast<int>(bits & ((1U << fraction_bits) - 1)) +
                          (exponent > 0 ? 1 << fraction_bits : 0);
    return ldexp(bits >= sign ? -static_cast<double>(fraction) : fraction,
                 (exponent > 0 ? exponent : 1) - bias - fraction_bits);
  }

  [[nodiscard]] __device__ std::uint64_t encode(double value) const {
    const auto half = static_cast<double>(std::uint64_t{1} << (width - 1));
    if (kind == 'b') return value != 0 ? 1 : 0;
    if (kind != 'f')
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(
          fmin(fmax(rint(value), kind == 'i' ? -half : 0), (kind == 'i' ? half : 2 * half) - 1)));
    if (bytes > 2)
      return bytes == 8 ? static_cast<std::uint64_t>(__double_as_longlong(value))
                        : __float_as_uint(static_cast<float>(value));
    const int exponent = value == 0 || ilogb(value) < 1 - bias ? 1 - bias : ilogb(value);
    const double code = ldexp(static_cast<double>(exponent + bias - 1), fraction_bits) +
                        rint(ldexp(fabs(value), fraction_bits - exponent));
    return static_cast<std::uint64_t>(fmin(code, static_cast<double>(highest)) +
                                      (copysign(1.0, value) < 0 ? half : 0));
  }
};

struct naive_conversion {
  naive_type to, from;
  device_step on_device;
  float scale;
  quantization codes_in, codes_out;  ///< a scale of 0 unless it requantizes

  /// The numbers in an element.
  [[nodiscard]] __device__ int count() const { return to.width == 4 || from.width == 4 ? 2 : 1; }
  [[nodiscard]] __device__ std::uint64_t number_in(std::uint64_t bits, int i) const {
    return count() == 1 ? bits : bits >> i * from.width & ((std::uint64_t{1} << from.width) - 1);
  }

  [[nodiscard]] __device__ std::uint64_t of(std::uint64_t bits, float own_scale) const {
    const std::uint64_t first = of_one(number_in(bits, 0), own_scale);
    if (count() == 1) return first;
    return first | of_one(number_in(bits, 1), own_scale) << to.width;
  }

  [[nodiscard]] __device__ std::uint64_t of_one(std::uint64_t bits, float own_scale) const {
    const double value = from.decode(bits);
    if (codes_in.scale == 0 && on_device == device_step::none && scale == 1)
      return to.encode(value);
    auto x = static_cast<float>(value);
    // Each fused step has one rounding, and the compiler cannot join two.
    if (codes_in.scale != 0)
      x = fmaf(
          fmaf(x - static_cast<float>(codes_in.zero_point), codes_in.scale, 0) / codes_out.scale, 1,
          static_cast<float>(codes_out.zero_point));
    if (on_device == device_step::multiplies || on_device == device_step::dequantizes)
      x *= own_scale;
    return to.encode(on_device == device_step::quantizes ? x * scale / own_scale : x * scale);
  }
};

}  // namespace bench
