#pragma once

// The platform's four-lane types by lane type, and lane-wise helpers for host and device.

#include <limits>
#include <type_traits>

#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/backend/vector_types.hpp"
#include "hipblit/detail/support/math.hpp"
#include "hipblit/float16.hpp"

namespace hipblit {
namespace detail {

template <class T, class... Types>
inline constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

}  // namespace detail

/// Whether `vec4<T>` exists.
template <class T>
inline constexpr bool has_vec4 =
    detail::is_small_float<T> ||
    detail::is_one_of<T, char, signed char, unsigned char, short, unsigned short, int, unsigned,
                      long, unsigned long, long long, unsigned long long, float, double>;

namespace detail {
inline namespace HIPBLIT_BACKEND {

template <class T>
struct checked_vec4 : four_lane_type<T> {
  static_assert(has_vec4<T>,
                "hipblit: vec4<T> needs a built-in integer type, float, double, or a 16-bit float");
};

}  // namespace HIPBLIT_BACKEND

// Integers are added and multiplied unsigned, so that they wrap; 16-bit floats, as floats.
template <class T, class U, class Operation>
HIPBLIT_INLINE T lane_arithmetic(T a, U b, Operation operation) {
  if constexpr (is_small_float<T>) {
    return to_small_float<T>(operation(to_float(a), to_float(b)));
  } else if constexpr (std::is_integral_v<T>) {
    using wrapping = std::make_unsigned_t<decltype(+a)>;
    return static_cast<T>(operation(static_cast<wrapping>(a), static_cast<wrapping>(b)));
  } else {
    return operation(a, static_cast<T>(b));
  }
}

template <class T>
inline constexpr float largest = static_cast<float>((std::numeric_limits<T>::max)());

}  // namespace detail

inline namespace HIPBLIT_BACKEND {

/// `float4` for float, `uchar4` for unsigned char, and so on. For 16-bit floats, and under a plain
/// C++ compiler, an aligned struct with the same members `x`, `y`, `z` and `w`.
template <class T>
using vec4 = typename detail::checked_vec4<std::remove_cv_t<T>>::type;

/// The type of a vector's lanes.
template <class Vec4>
using lane_t = std::remove_cv_t<decltype(Vec4::x)>;

/// Gives the four lanes their values.
template <class Vec4>
HIPBLIT_INLINE void set(Vec4& v, lane_t<Vec4> x, lane_t<Vec4> y, lane_t<Vec4> z, lane_t<Vec4> w) {
  v.x = x;
  v.y = y;
  v.z = z;
  v.w = w;
}

/// Gives all lanes one value.
template <class Vec4>
HIPBLIT_INLINE void set(Vec4& v, lane_t<Vec4> all) {
  set(v, all, all, all, all);
}

/// A vector of four values.
template <class T>
HIPBLIT_INLINE vec4<T> make_vec4(T x, T y, T z, T w) {
  using lane = lane_t<vec4<T>>;
  return {static_cast<lane>(x), static_cast<lane>(y), static_cast<lane>(z), static_cast<lane>(w)};
}

/// A vector of one value four times.
template <class T>
HIPBLIT_INLINE vec4<T> make_vec4(T all) {
  return make_vec4<T>(all, all, all, all);
}

/// `f` of each lane. The result's lane type is what `f` returns.
template <class Vec4, class F, class = lane_t<Vec4>>
HIPBLIT_INLINE auto map(const Vec4& v, F f) {
  return make_vec4(f(v.x), f(v.y), f(v.z), f(v.w));
}

/// `f` of each pair of lanes.
template <class Vec4, class F, class = lane_t<Vec4>>
HIPBLIT_INLINE auto map(const Vec4& a, const Vec4& b, F f) {
  return make_vec4(f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w));
}

/// The sums of the lanes. Integers wrap.
template <class Vec4, class T = lane_t<Vec4>>
HIPBLIT_INLINE Vec4 add(const Vec4& a, const Vec4& b) {
  return map(a, b, [](T x, T y) {
    return detail::lane_arithmetic(x, y, [](auto p, auto q) { return p + q; });
  });
}

/// Each lane times `factor`. Integers wrap.
template <class Vec4, class Factor, class T = lane_t<Vec4>>
HIPBLIT_INLINE Vec4 scale(const Vec4& v, Factor factor) {
  static_assert(
      std::is_integral_v<Factor> || !std::is_integral_v<T>,
      "hipblit: integer lanes take an integer factor; normalize or map them to float first");
  return map(v, [factor](T x) {
    return detail::lane_arithmetic(x, factor, [](auto p, auto q) { return p * q; });
  });
}

/// Integer lanes as floats from -1 or 0 to 1: x / max, clamped at -1.
template <class Vec4, class T = lane_t<Vec4>>
HIPBLIT_INLINE vec4<float> normalize(const Vec4& v) {
  static_assert(std::is_integral_v<T>, "hipblit: normalize takes integer lanes");
  return map(v, [](T x) {
    return detail::greater(detail::divide_rounded(static_cast<float>(x), detail::largest<T>),
                           -1.0F);
  });
}

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit
