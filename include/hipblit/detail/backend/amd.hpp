#pragma once

// What is particular to HIP on AMD. nvidia.hpp has the same names.

#include "hipblit/detail/backend/executor.hpp"
#include "hipblit/detail/backend/tuning.hpp"

#if defined(HIPBLIT_HIP)

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

using stream_handle = hipStream_t;

template <class File>
struct runtime {
  using error = hipError_t;
  static constexpr error success = hipSuccess;

  static const char* describe(error code) { return hipGetErrorString(code); }
  static error current_device(int& device) { return hipGetDevice(&device); }

  HIPBLIT_OUT_OF_LINE static error find_tuning(int device, tuning& found) {
    hipDeviceProp_t properties;
    const error code = hipGetDeviceProperties(&properties, device);
    if (code != success) return code;
    found = tuning_for(properties.gcnArchName);
    // An MI300A, or a partition, has fewer dies than its row, each of as many units.
    const int die_units = found.units / found.dies;
    found.units = properties.multiProcessorCount;
    if (found.dies > 1) found.dies = (found.units + die_units - 1) / die_units;
#if HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR >= 701
    // The runtime may be older than its headers, and would leave an error for the caller to find.
    int version = 0;
    if (hipRuntimeGetVersion(&version) == success && version >= 70'100'000)
      return hipDeviceGetAttribute(&found.dies, hipDeviceAttributeNumberOfXccs, device);
#endif
    return success;
  }

  static error launch(const void* kernel, const grid& blocks, void** arguments, stream_handle on) {
    return hipLaunchKernel(kernel, dim3(static_cast<unsigned>(blocks.blocks)),
                           dim3(static_cast<unsigned>(blocks.threads)), arguments,
                           static_cast<std::size_t>(blocks.shared_bytes), on);
  }

  static bool is_captured(stream_handle on) {
#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
    if (on == nullptr) on = hipStreamPerThread;
#endif
    if (on == nullptr) return false;  // the legacy stream cannot be captured
    hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
    return hipStreamIsCapturing(on, &capture) != success || capture != hipStreamCaptureStatusNone;
  }

  static bool reads_pageable_memory(int device) {
    int yes = 0;
    return hipDeviceGetAttribute(&yes, hipDeviceAttributePageableMemoryAccess, device) == success &&
           yes != 0;
  }

  /// Null for memory that HIP does not know, which before ROCm 6 is an error.
  static const void* device_pointer(const void* pointer) {
    hipPointerAttribute_t attributes{};
    return hipPointerGetAttributes(&attributes, pointer) == success ? attributes.devicePointer
                                                                    : nullptr;
  }
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
