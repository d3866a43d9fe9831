// Users' kernels that call each helper, for scripts/check-amd to read the assembly of.

#include <hipblit/bordered_view.hpp>
#include <hipblit/vec4.hpp>

namespace hb = hipblit;

template <class T, int MaxChannels>
__global__ void read_border(T* out, hb::bordered_view<const T, MaxChannels> image, int channel) {
  const auto i = static_cast<int>(threadIdx.x);
  out[i] = image.at(0, i - 9, 9 - i, i % image.channels());
  out[i + 256] = image.at(0, std::int64_t{-1}, i, channel);
}

struct rgb {
  std::uint8_t red, green, blue;
};

template __global__ void read_border(std::uint8_t*, hb::bordered_view<const std::uint8_t>, int);
template __global__ void read_border(hb::float16*, hb::bordered_view<const hb::float16>, int);
template __global__ void read_border(float*, hb::bordered_view<const float, 16>, int);
template __global__ void read_border(rgb*, hb::bordered_view<const rgb>, int);
template __global__ void read_border(float4*, hb::bordered_view<const float4>, int);

template <class T>
__global__ void use_vec4(hb::vec4<T>* values, hb::vec4<float>* out, T one) {
  hb::vec4<T> v = hb::add(values[threadIdx.x], hb::make_vec4<T>(one));
  hb::set(v, v.w, v.z, v.y, v.x);
  values[threadIdx.x] = hb::scale(v, 3);
  if constexpr (std::is_integral_v<T>) out[threadIdx.x] = hb::normalize(v);
}

template __global__ void use_vec4(hb::vec4<std::uint8_t>*, float4*, std::uint8_t);
template __global__ void use_vec4(hb::vec4<short>*, float4*, short);
template __global__ void use_vec4(hb::vec4<long>*, float4*, long);
template __global__ void use_vec4(hb::vec4<hb::float16>*, float4*, hb::float16);
template __global__ void use_vec4(hb::vec4<hb::bfloat16>*, float4*, hb::bfloat16);
template __global__ void use_vec4(hb::vec4<double>*, float4*, double);
