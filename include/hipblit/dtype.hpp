#pragma once

// Element types as values, for tensors whose type is known only at run time.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/vendor_floats.hpp"
#include "hipblit/detail/support/number_format.hpp"  // for `dtype` itself

namespace hipblit {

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
    if (is_named<T>("__hip_fp8_e8m0") || is_named<T>("__nv_fp8_e8m0")) return dtype::float8_e8m0;
    if (is_named<T>("__hip_fp4x2_e2m1") || is_named<T>("__nv_fp4x2_e2m1"))
      return dtype::float4_e2m1x2;
    return is_named<T>("__hip_fp8_e5m2_fnuz") ? dtype::float8_e5m2fnuz : dtype::unknown;
  }
};

template <dtype Type>
struct dtype_finder<byte_float<Type>> {
  static constexpr dtype find() { return Type; }
};

inline const char* name_of(dtype type) {
  constexpr const char* names[] = {"a type that is not a number",
                                   "bool",
                                   "int8",
                                   "uint8",
                                   "int16",
                                   "uint16",
                                   "int32",
                                   "uint32",
                                   "int64",
                                   "uint64",
                                   "float16",
                                   "bfloat16",
                                   "float32",
                                   "float64",
                                   "float8_e4m3fn",
                                   "float8_e5m2",
                                   "float8_e4m3fnuz",
                                   "float8_e5m2fnuz",
                                   "float8_e8m0",
                                   "float4_e2m1x2"};
  return names[number_format::of(type).bytes > 0 ? static_cast<int>(type) : 0];
}

}  // namespace detail

/// The dtype of a C++ type. The vendors' 8- and 16-bit floats have one too.
template <class T>
inline constexpr dtype dtype_of = detail::dtype_finder<std::remove_cv_t<T>>::find();

}  // namespace hipblit
