#pragma once

// What is particular to CUDA on NVIDIA. amd.hpp has the same names.

#include <cstdio>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"

#if defined(HIPBLIT_CUDA)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define HIPBLIT_KERNEL_ARGUMENT const
#else
#define HIPBLIT_KERNEL_ARGUMENT const __grid_constant__
#endif

#define HIPBLIT_IN_PLACE(parameter) parameter

// Where 2,048 threads fit a multiprocessor, holding the lean kernels to that many keeps enough
// loads in flight.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
#define HIPBLIT_KERNEL_BOUNDS(Body) \
  __launch_bounds__(block_threads, is_lean<Body> ? 2048 / block_threads : 0)
#else
#define HIPBLIT_KERNEL_BOUNDS(Body) __launch_bounds__(block_threads)
#endif

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

using stream_handle = cudaStream_t;

template <class File>
struct runtime {
  using error = cudaError_t;
  static constexpr error success = cudaSuccess;

  static const char* describe(error code) { return cudaGetErrorString(code); }
  static error current_device(int& device) { return cudaGetDevice(&device); }

  static error find_tuning(int device, const tuning*& row) {
    int major = 0;
    int minor = 0;
    error code = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    if (code == success)
      code = cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
    char name[32];
    std::snprintf(name, sizeof name, "sm_%d%d", major, minor);
    if (code == success) row = &tuning_for(name);
    return code;
  }

  static error launch(const void* kernel, const grid& blocks, void** arguments, stream_handle on,
                      [[maybe_unused]] launch_order order) {
    const auto count = static_cast<unsigned>(blocks.blocks);
    const auto shared_bytes = static_cast<std::size_t>(blocks.shared_bytes);
#if CUDART_VERSION >= 12000 && defined(__CUDA_ARCH_LIST__)
    // Code for an older target lacks the instruction that waits, even on a newer device.
    constexpr int rising_targets[] = {__CUDA_ARCH_LIST__};
    if (rising_targets[0] >= 900 && order != launch_order::after && !is_captured(on)) {
      cudaLaunchAttribute early{};
      early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      early.val.programmaticStreamSerializationAllowed = 1;
      // One more block, which only waits, keeps the launch from ending before the last one.
      const dim3 with_waiter(order == launch_order::alongside ? count + 1 : count);
      const cudaLaunchConfig_t config{
          with_waiter, dim3(block_threads), shared_bytes, on, &early, 1};
      return cudaLaunchKernelExC(&config, kernel, arguments);
    }
#endif
    return cudaLaunchKernel(kernel, dim3(count), dim3(block_threads), arguments, shared_bytes, on);
  }

  /// A graph gets plain launches, since not all calls that read graphs accept other edges.
  static bool is_captured(stream_handle on) {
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

struct device_memory {
  static constexpr bool loads_unaligned = false;

  // No kernel uses a byte that it has written, so the read-only path is safe.
  template <class T>
  static HIPBLIT_DEVICE T load_word(address at) {
    return __ldg(pointer_to<const T>(at));
  }
  // Spelled out, because nvcc cannot tell that a number is a global address.
  template <class T>
  static HIPBLIT_DEVICE void store_word(address at, T value) {
    const auto word = static_cast<std::uint32_t>(value);
    if constexpr (sizeof(T) == 1) {
      asm volatile("st.global.u8 [%0], %1;" ::"l"(at), "r"(word) : "memory");
    } else if constexpr (sizeof(T) == 2) {
      asm volatile("st.global.u16 [%0], %1;" ::"l"(at), "r"(word) : "memory");
    } else if constexpr (sizeof(T) == 4) {
      asm volatile("st.global.u32 [%0], %1;" ::"l"(at), "r"(word) : "memory");
    } else {
      asm volatile("st.global.u64 [%0], %1;" ::"l"(at), "l"(value) : "memory");
    }
  }

  static HIPBLIT_DEVICE bool all(bool condition) {
    return __all_sync(__activemask(), condition) != 0;
  }

  static HIPBLIT_DEVICE void prefetch(address at) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
  }

  static HIPBLIT_DEVICE chunk load_chunk(address at) {
    const uint4 value = load_word<uint4>(at);
    return {{value.x, value.y, value.z, value.w}};
  }

  // Spelled out, because nvcc splits a plain store into words when a narrower one is near.
  static HIPBLIT_DEVICE void store_chunk(address at, const chunk& c, bool streaming) {
    if (streaming)
      return __stcs(pointer_to<uint4>(at), uint4{c.word[0], c.word[1], c.word[2], c.word[3]});
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(at), "r"(c.word[0]),
                 "r"(c.word[1]), "r"(c.word[2]), "r"(c.word[3])
                 : "memory");
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  // Asynchronous, so that a thread has all of its loads in flight at no cost in registers.
  static HIPBLIT_DEVICE void stage_chunk(chunk* to, address from) {
    const auto offset = static_cast<unsigned>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(offset), "l"(from) : "memory");
  }
  static HIPBLIT_DEVICE void await_staged() { asm volatile("cp.async.wait_all;" ::: "memory"); }
#else
  static HIPBLIT_DEVICE void stage_chunk(chunk* to, address from) { *to = load_chunk(from); }
  static HIPBLIT_DEVICE void await_staged() {}
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  static HIPBLIT_DEVICE void admit_next_launch() {
    asm volatile("griddepcontrol.launch_dependents;");
  }
  static HIPBLIT_DEVICE void await_launches() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
#else
  static HIPBLIT_DEVICE void admit_next_launch() {}
  static HIPBLIT_DEVICE void await_launches() {}
#endif
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
