#pragma once

// Recognises the vendors' own types for 8- and 16-bit floats.

#include <type_traits>

#include "hipblit/detail/backend/compiler.hpp"
#include "hipblit/detail/backend/float_formats.hpp"

namespace hipblit::detail {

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
  using type = conditional<is_half, binary16, conditional<is_brain, brain16, void>>;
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
