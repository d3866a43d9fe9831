#pragma once

// What device code needs of <cstdint> and <type_traits>. No standard header works under every
// run-time compiler, so nothing that a kernel includes may use one.

namespace hipblit::detail {

using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using uint32_t = unsigned;
#if defined(__INT64_TYPE__)
using int64_t = __INT64_TYPE__;
using uint64_t = __UINT64_TYPE__;
#else
using int64_t = long;
using uint64_t = unsigned long;
#endif

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <bool First, class A, class B>
struct choose {
  using type = A;
};
template <class A, class B>
struct choose<false, A, B> {
  using type = B;
};
template <bool First, class A, class B>
using conditional = typename choose<First, A, B>::type;

/// Passes a type as an argument.
template <class T>
struct type_tag {
  using type = T;
};

/// Keeps a parameter out of template argument deduction.
template <class T>
using same = typename type_tag<T>::type;

/// Marks a kernel's argument that is part of a job's structure, and not an address or a size. The
/// specializer compiles it in as a constant, so device code must never make its own value for one.
template <class T>
using structural = T;

template <int Bytes>
using unsigned_of = conditional<Bytes <= 2, conditional<Bytes == 1, uint8_t, uint16_t>,
                                conditional<Bytes == 4, uint32_t, uint64_t>>;

}  // namespace hipblit::detail
