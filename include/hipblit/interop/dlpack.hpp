#pragma once

#include <dlpack/dlpack.h>

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/detail/support/number.hpp"
#include "hipblit/view.hpp"

namespace hipblit {
namespace detail {

/// Null if the type fits. Types that are not numbers, and void, are matched by size alone.
inline const char* dlpack_type_mismatch(DLDataType type, const element_type& wanted) {
  using family = element_type::family;
  const auto unless = [&](family kind, const char* text) {
    const bool same_kind = wanted.read == nullptr || (wanted.kind == kind && type.lanes == 1);
    return same_kind && type.bits * type.lanes == 8 * wanted.bytes ? nullptr : text;
  };
  switch (type.code) {
    case kDLInt:
      return unless(family::signed_integer, "holds int{} x {}, which is not its element type");
    case kDLUInt:
      return unless(family::unsigned_integer, "holds uint{} x {}, which is not its element type");
    case kDLFloat:
      return unless(family::ieee_float, "holds float{} x {}, which is not its element type");
    case kDLBfloat:
      return unless(family::brain_float, "holds bfloat{} x {}, which is not its element type");
    case kDLComplex:
      return unless(family::opaque, "holds complex{} x {}, which is not its element type");
    case 6:
      return unless(family::boolean,
                    "holds bool{} x {}, which is not its element type");  // since DLPack 0.8
    default:
      return unless(family::opaque,
                    "holds {} bits x {} of DLPack type {}, which is not its element type");
  }
}

inline const char* dlpack_device_mismatch(DLDeviceType device, memory_kind wanted) {
  const auto unless = [&](memory_kind kind, bool host_too, const char* text) {
    return wanted == kind || (host_too && wanted == memory_kind::host) ? nullptr : text;
  };
  switch (device) {
    case kDLCPU: return unless(memory_kind::host, true, "is on kDLCPU, which the GPU cannot reach");
    case kDLROCM:
      return unless(memory_kind::amd, false, "is on kDLROCM, but the call is not for an AMD GPU");
    case kDLROCMHost:
      return unless(memory_kind::amd, true, "is on kDLROCMHost, but the GPU is not AMD's");
    case kDLCUDA:
      return unless(memory_kind::nvidia, false,
                    "is on kDLCUDA, but the call is not for an NVIDIA GPU");
    case kDLCUDAHost:
    case kDLCUDAManaged:
      return unless(memory_kind::nvidia, true,
                    "is in CUDA's host or managed memory, but the GPU is not NVIDIA's");
    default: return "is on DLPack device type {}, which hipblit cannot use";
  }
}

}  // namespace detail

/// A view of a DLPack tensor, for calls on `on`. `T` may be `void` or `const void`.
template <class T, class On = detail::default_on>
view<T> from_dlpack(const DLTensor& tensor, On /*on*/ = {}) {
  using detail::geometry;
  const auto refuse = [](const char* text, int a, int b = 0, int c = 0) {
    return detail::view_of<view<T>>({0, geometry::flawed(errc::invalid_argument, text, a, b, c)});
  };
  const DLDataType type = tensor.dtype;
  std::int64_t bytes = type.bits * type.lanes / 8;
  if constexpr (!std::is_void_v<T>) bytes = sizeof(T);
  if (const char* text = detail::dlpack_type_mismatch(type, detail::element_type::of<T>(bytes))) {
    return refuse(text, type.bits, type.lanes, type.code);
  }
  if (const char* text =
          detail::dlpack_device_mismatch(tensor.device.device_type, detail::memory_of<On>())) {
    return refuse(text, tensor.device.device_type);
  }
  if (tensor.ndim < 0 || (tensor.ndim > 0 && tensor.shape == nullptr)) {
    return refuse("has {} axes and no shape", tensor.ndim);
  }

  dims shape;
  dims strides;
  for (int axis = 0; axis < tensor.ndim; ++axis) {
    shape.push_back(tensor.shape[axis]);
    if (tensor.strides != nullptr) strides.push_back(tensor.strides[axis]);
  }
  const detail::address data =
      tensor.data == nullptr
          ? 0
          : detail::address_of(static_cast<const char*>(tensor.data) + tensor.byte_offset);
  return detail::view_of<view<T>>({data, tensor.strides == nullptr
                                             ? geometry::packed(bytes, shape)
                                             : geometry::strided(bytes, shape, strides, bytes)});
}

}  // namespace hipblit
