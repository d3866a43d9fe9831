#pragma once

// The platform's four-lane types.

#include <type_traits>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit::detail {

/// Stands in where the platform has no type of its own.
template <class T>
struct alignas(4 * sizeof(T) < 16 ? 4 * sizeof(T) : 16) four_lanes {
  T x, y, z, w;
};

inline namespace HIPBLIT_BACKEND {

template <class T>
struct four_lane_type {
  using type = four_lanes<T>;
};

#if defined(HIPBLIT_GPU)
template <>
struct four_lane_type<char> {
  using type = std::conditional_t<std::is_signed_v<char>, char4, uchar4>;
};
template <>
struct four_lane_type<signed char> {
  using type = char4;
};
template <>
struct four_lane_type<unsigned char> {
  using type = uchar4;
};
template <>
struct four_lane_type<short> {
  using type = short4;
};
template <>
struct four_lane_type<unsigned short> {
  using type = ushort4;
};
template <>
struct four_lane_type<int> {
  using type = int4;
};
template <>
struct four_lane_type<unsigned> {
  using type = uint4;
};
template <>
struct four_lane_type<float> {
  using type = float4;
};

// CUDA 13 deprecates the 32-byte types, and gives their layout a new name.
#if defined(HIPBLIT_CUDA) && CUDART_VERSION >= 13000
#define HIPBLIT_WIDE(name) name##_16a
#else
#define HIPBLIT_WIDE(name) name
#endif
template <>
struct four_lane_type<long> {
  using type = HIPBLIT_WIDE(long4);
};
template <>
struct four_lane_type<unsigned long> {
  using type = HIPBLIT_WIDE(ulong4);
};
template <>
struct four_lane_type<long long> {
  using type = HIPBLIT_WIDE(longlong4);
};
template <>
struct four_lane_type<unsigned long long> {
  using type = HIPBLIT_WIDE(ulonglong4);
};
template <>
struct four_lane_type<double> {
  using type = HIPBLIT_WIDE(double4);
};
#undef HIPBLIT_WIDE
#endif

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail
