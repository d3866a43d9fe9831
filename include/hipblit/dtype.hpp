#pragma once

// Element types as values, for tensors whose type is known only at run time.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/float_formats.hpp"

namespace hipblit {

/// The types that can be converted. The 8-bit floats have the names that ml_dtypes gives them.
enum class dtype : std::uint8_t {
  unknown,  ///< any other, which can only be moved
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  float8_e4m3fn,    ///< OCP's, with no infinity
  float8_e5m2,      ///< OCP's
  float8_e4m3fnuz,  ///< MI300's, with no infinity and no -0
  float8_e5m2fnuz,  ///< likewise
};

namespace detail {

template <dtype Type>
struct byte_float;

template <class T>
struct dtype_finder {
  static constexpr dtype find() {
    if constexpr (std::is_same_v<T, bool>) {
      return dtype::boolean;
    } else if constexpr (std::is_integral_v<T>) {
      constexpr bool has_sign = std::is_signed_v<T>;
      if (sizeof(T) == 1) return has_sign ? dtype::int8 : dtype::uint8;
      if (sizeof(T) == 2) return has_sign ? dtype::int16 : dtype::uint16;
      if (sizeof(T) == 4) return has_sign ? dtype::int32 : dtype::uint32;
      return sizeof(T) > 8 ? dtype::unknown : (has_sign ? dtype::int64 : dtype::uint64);
    } else if constexpr (is_small_float<T>) {
      return std::is_same_v<format_of<T>, binary16> ? dtype::float16 : dtype::bfloat16;
    } else if constexpr (std::is_floating_point_v<T>) {
      return sizeof(T) > 8 ? dtype::unknown : (sizeof(T) == 4 ? dtype::float32 : dtype::float64);
    } else {
      return vendors_float8();
    }
  }

  static constexpr dtype vendors_float8() {
    if (is_named<T>("__hip_fp8_e4m3") || is_named<T>("__nv_fp8_e4m3")) return dtype::float8_e4m3fn;
    if (is_named<T>("__hip_fp8_e5m2") || is_named<T>("__nv_fp8_e5m2")) return dtype::float8_e5m2;
    if (is_named<T>("__hip_fp8_e4m3_fnuz")) return dtype::float8_e4m3fnuz;
    return is_named<T>("__hip_fp8_e5m2_fnuz") ? dtype::float8_e5m2fnuz : dtype::unknown;
  }
};

template <dtype Type>
struct dtype_finder<byte_float<Type>> {
  static constexpr dtype find() { return Type; }
};

}  // namespace detail

/// The dtype of a C++ type. The vendors' 8- and 16-bit floats have one too.
template <class T>
inline constexpr dtype dtype_of = detail::dtype_finder<std::remove_cv_t<T>>::find();

}  // namespace hipblit
