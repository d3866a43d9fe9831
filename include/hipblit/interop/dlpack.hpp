#pragma once

#include <dlpack/dlpack.h>

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/view.hpp"

namespace hipblit {
namespace detail {

// Codes that older DLPack headers lack.
enum : int {
  dlpack_bool = 6,
  dlpack_e4m3fn = 10,
  dlpack_e4m3fnuz,
  dlpack_e5m2,
  dlpack_e5m2fnuz,
  dlpack_e8m0,
  dlpack_e2m1 = 17
};

inline dtype dtype_from_dlpack(DLDataType type) {
  struct known {
    int code;
    dtype type;
    int lanes = 1;
  };
  constexpr known all[] = {{kDLInt, dtype::int8},
                           {kDLInt, dtype::int16},
                           {kDLInt, dtype::int32},
                           {kDLInt, dtype::int64},
                           {kDLUInt, dtype::uint8},
                           {kDLUInt, dtype::uint16},
                           {kDLUInt, dtype::uint32},
                           {kDLUInt, dtype::uint64},
                           {kDLFloat, dtype::float16},
                           {kDLFloat, dtype::float32},
                           {kDLFloat, dtype::float64},
                           {kDLBfloat, dtype::bfloat16},
                           {dlpack_bool, dtype::boolean},
                           {dlpack_e4m3fn, dtype::float8_e4m3fn},
                           {dlpack_e4m3fnuz, dtype::float8_e4m3fnuz},
                           {dlpack_e5m2, dtype::float8_e5m2},
                           {dlpack_e5m2fnuz, dtype::float8_e5m2fnuz},
                           {dlpack_e8m0, dtype::float8_e8m0},
                           {dlpack_e2m1, dtype::float4_e2m1x2, 2}};
  for (const known& one : all) {
    if (one.code == type.code && one.lanes == type.lanes &&
        8 * number_format::of(one.type).bytes == type.bits * type.lanes)
      return one.type;
  }
  return dtype::unknown;
}

/// Null if the type fits. A `T` that has no dtype, and void, are matched by size alone.
inline const char* dlpack_type_mismatch(DLDataType type, const element_type& wanted) {
  if (type.bits * type.lanes % 8 != 0) return "holds {} bits x {}, but hipblit moves whole bytes";
  // Before DLPack had codes for 8-bit floats, they travelled as bytes.
  const bool as_bytes =
      wanted.bytes == 1 && wanted.format().kind >= number_kind::floating && type.code <= kDLUInt;
  const bool same =
      wanted.type == dtype::unknown || wanted.type == dtype_from_dlpack(type) || as_bytes;
  if (same && type.bits * type.lanes == 8 * wanted.bytes) return nullptr;
  switch (type.code) {
    case kDLInt: return "holds int{} x {}, which is not its element type";
    case kDLUInt: return "holds uint{} x {}, which is not its element type";
    case kDLFloat: return "holds float{} x {}, which is not its element type";
    case kDLBfloat: return "holds bfloat{} x {}, which is not its element type";
    case kDLComplex: return "holds complex{} x {}, which is not its element type";
    case dlpack_bool: return "holds bool{} x {}, which is not its element type";
    default: return "holds {} bits x {} of DLPack type {}, which is not its element type";
  }
}

inline const char* dlpack_device_mismatch(DLDeviceType device, memory_kind wanted) {
  const auto unless = [&](memory_kind kind, bool host_too, const char* text) {
    return wanted == kind || (host_too && wanted == memory_kind::host) ? nullptr : text;
  };
  switch (device) {
    case kDLCPU:
      return unless(memory_kind::host, true,
                    "is on kDLCPU and not pinned, so the GPU cannot reach it");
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

template <class T, class File = this_file>
view<T> dlpack_view(const DLTensor& tensor, memory_kind wanted) {
  const auto refuse = [](const char* text, int a, int b = 0, int c = 0) {
    return view_of<view<T>>({0, geometry::flawed(errc::invalid_argument, text, a, b, c)});
  };
  const DLDataType type = tensor.dtype;
  std::int64_t bytes = type.bits * type.lanes / 8;
  if constexpr (!std::is_void_v<T>) bytes = sizeof(T);
  if (const char* text = dlpack_type_mismatch(type, element_type::of<T>(bytes))) {
    return refuse(text, type.bits, type.lanes, type.code);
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
  address data = tensor.data == nullptr
                     ? 0
                     : address_of(static_cast<const char*>(tensor.data) + tensor.byte_offset);
  const geometry form = tensor.strides == nullptr ? geometry::packed(bytes, shape)
                                                  : geometry::strided(bytes, shape, strides, bytes);
  const DLDeviceType place = tensor.device.device_type;
  const char* unreachable = dlpack_device_mismatch(place, wanted);
  if (unreachable != nullptr && place == kDLCPU && form.size > 0) {
    // PyTorch exports pinned tensors as this too.
    data = address_on_gpu<File>(data, form.low, form.high);
    if (data != 0) unreachable = nullptr;
  }
  if (unreachable != nullptr && form.size > 0) return refuse(unreachable, place);
  const bool on_one_gpu = (place == kDLROCM || place == kDLCUDA) && form.size > 0;
  return view_of<view<T>>(
      {data, form, dtype_from_dlpack(type), on_one_gpu ? tensor.device.device_id : -1});
}

}  // namespace detail

/// A view of a DLPack tensor, for calls on `on`. `T` may be `void` or `const void`, and the view
/// then has the tensor's dtype. A call refuses it if the current device is not the tensor's.
template <class T, class On = detail::default_on, class = detail::this_file>
view<T> from_dlpack(const DLTensor& tensor, On /*on*/ = {}) {
  return detail::dlpack_view<T>(tensor, detail::memory_of<On>());
}

}  // namespace hipblit
