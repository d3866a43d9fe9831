#pragma once

// What is particular to CUDA on NVIDIA. amd.hpp has the same names.

#include <cstdio>

#include "hipblit/detail/backend/executor.hpp"
#include "hipblit/detail/backend/tuning.hpp"

#if defined(HIPBLIT_CUDA)

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

using stream_handle = cudaStream_t;

template <class File>
struct runtime {
  using error = cudaError_t;
  static constexpr error success = cudaSuccess;

  static const char* describe(error code) { return cudaGetErrorString(code); }
  static error current_device(int& device) { return cudaGetDevice(&device); }

  HIPBLIT_OUT_OF_LINE static error find_tuning(int device, tuning& found) {
    int major = 0;
    int minor = 0;
    error code = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    if (code == success)
      code = cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
    if (code != success) return code;
    char name[32];
    std::snprintf(name, sizeof name, "sm_%d%d", major, minor);
    found = tuning_for(name);
#if defined(HIPBLIT_PORTABLE)
    found.block_kib = tuning_for("gfx942").block_kib;
#endif
    return cudaDeviceGetAttribute(&found.units, cudaDevAttrMultiProcessorCount, device);
  }

  HIPBLIT_OUT_OF_LINE static error launch(const void* kernel, const grid& blocks, void** arguments,
                                          stream_handle on) {
    const auto count = static_cast<unsigned>(blocks.blocks);
    auto shared_bytes = static_cast<std::size_t>(blocks.shared_bytes);
#if defined(HIPBLIT_PORTABLE)
    if (const error code = limit_to_amd_residency(kernel, blocks.threads, shared_bytes);
        code != success)
      return code;
#elif CUDART_VERSION >= 12000 && defined(__CUDA_ARCH_LIST__)
    const launch_order order = blocks.order;
    // Code for an older target lacks the instruction that waits, even on a newer device.
    constexpr int rising_targets[] = {__CUDA_ARCH_LIST__};
    if (rising_targets[0] >= 900 && order != launch_order::after && !is_captured(on)) {
      cudaLaunchAttribute early{};
      early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      early.val.programmaticStreamSerializationAllowed = 1;
      // One more block, which only waits, keeps the launch from ending before the last one.
      const dim3 with_waiter(order == launch_order::alongside ? count + 1 : count);
      const cudaLaunchConfig_t config{
          with_waiter, dim3(static_cast<unsigned>(blocks.threads)), shared_bytes, on, &early, 1};
      return cudaLaunchKernelExC(&config, kernel, arguments);
    }
#endif
    return cudaLaunchKernel(kernel, dim3(count), dim3(static_cast<unsigned>(blocks.threads)),
                            arguments, shared_bytes, on);
  }

  /// For HIPBLIT_PORTABLE. Asks for so much shared memory that no more blocks fit a multiprocessor
  /// than would fit the 64 KiB of an AMD compute unit.
  static error limit_to_amd_residency(const void* kernel, int threads, std::size_t& shared_bytes) {
    const auto most_blocks =
        static_cast<std::size_t>(2048 / threads);  // that a multiprocessor has threads for
    constexpr int reserved_bytes = 1024;           // that CUDA adds for each block
    if (shared_bytes <= 65536 / most_blocks) return success;
    int device = 0;
    int capacity = 0;
    error code = cudaGetDevice(&device);
    if (code == success)
      code = cudaDeviceGetAttribute(&capacity, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device);
    if (code != success || capacity <= 65536) return code;
    const std::size_t too_many = 65536 / shared_bytes + 1;
    const std::size_t crowding =
        static_cast<std::size_t>(capacity) / too_many - reserved_bytes + line_bytes;
    if (crowding > shared_bytes) shared_bytes = crowding;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, capacity / 2);
  }

  /// A graph gets plain launches, since not all calls that read graphs accept other edges.
  static bool is_captured(stream_handle on) {
#if !defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
    if (on == nullptr) return false;  // the legacy stream cannot be captured
#endif
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(on, &capture) != success || capture != cudaStreamCaptureStatusNone;
  }

  static bool reads_pageable_memory(int device) {
    int yes = 0;
    return cudaDeviceGetAttribute(&yes, cudaDevAttrPageableMemoryAccess, device) == success &&
           yes != 0;
  }

  /// Null for memory that CUDA does not know.
  static const void* device_pointer(const void* pointer) {
    cudaPointerAttributes attributes{};
    return cudaPointerGetAttributes(&attributes, pointer) == success ? attributes.devicePointer
                                                                     : nullptr;
  }
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
