#pragma once

// 16-bit floating-point storage for code that has no vendor type at hand. The library treats
// `__half`, `hip_bfloat16`, `__hip_bfloat16` and `__nv_bfloat16` in the same way.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/vendor_floats.hpp"
#include "hipblit/dtype.hpp"

namespace hipblit {
namespace detail {

template <class Format>
struct small_float {
  std::uint16_t bits;

  small_float() = default;
  HIPBLIT_INLINE explicit small_float(float value) : bits(Format::encode(value)) {}
  HIPBLIT_INLINE explicit operator float() const { return Format::decode(bits); }
};

template <class Format>
struct float_format<small_float<Format>> {
  using type = Format;
};

template <class T>
HIPBLIT_INLINE float to_float(const T& value) {
  if constexpr (is_small_float<T>) {
    return format_of<T>::decode(bit_cast<std::uint16_t>(value));
  } else {
    return static_cast<float>(value);
  }
}

template <class T>
HIPBLIT_INLINE T to_small_float(float value) {
  return bit_cast<T>(format_of<T>::encode(value));
}

}  // namespace detail

/// IEEE binary16: its `bits`, and explicit conversions to and from float that round to even.
using float16 = detail::small_float<detail::binary16>;
/// The same for bfloat16.
using bfloat16 = detail::small_float<detail::brain16>;

}  // namespace hipblit
