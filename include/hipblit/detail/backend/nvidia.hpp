#pragma once

// What is particular to CUDA on NVIDIA. amd.hpp has the same names.

#include <cstdio>

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"

#if defined(HIPBLIT_CUDA)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define HIPBLIT_KERNEL_ARGUMENT const
#else
#define HIPBLIT_KERNEL_ARGUMENT const __grid_constant__
#endif

#define HIPBLIT_IN_PLACE(parameter) parameter

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
#define HIPBLIT_KERNEL_BOUNDS(Body) \
  __launch_bounds__(block_threads, blocks_within(register_budget<Body>))
#else
#define HIPBLIT_KERNEL_BOUNDS(Body) __launch_bounds__(block_threads)
#endif

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

using stream_handle = cudaStream_t;

/// How many blocks share a multiprocessor's 65,536 registers, at so many for each thread.
HIPBLIT_HOST_DEVICE constexpr int blocks_within(int registers) {
  return registers == 0 ? 0 : 65536 / block_threads / registers;
}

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
    found.tile_bytes = tuning_for("gfx94").tile_bytes;
    found.setup_bytes = tuning_for("gfx94").setup_bytes;
#endif
    return cudaDeviceGetAttribute(&found.units, cudaDevAttrMultiProcessorCount, device);
  }

  HIPBLIT_OUT_OF_LINE static error launch(const void* kernel, const grid& blocks, void** arguments,
                                          stream_handle on) {
    const auto count = static_cast<unsigned>(blocks.blocks);
    auto shared_bytes = static_cast<std::size_t>(blocks.shared_bytes);
#if defined(HIPBLIT_PORTABLE)
    if (const error code = limit_to_amd_residency(kernel, shared_bytes); code != success)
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
          with_waiter, dim3(block_threads), shared_bytes, on, &early, 1};
      return cudaLaunchKernelExC(&config, kernel, arguments);
    }
#endif
    return cudaLaunchKernel(kernel, dim3(count), dim3(block_threads), arguments, shared_bytes, on);
  }

  /// For HIPBLIT_PORTABLE. Asks for so much shared memory that no more blocks fit a multiprocessor
  /// than would fit the 64 KiB of an AMD compute unit.
  static error limit_to_amd_residency(const void* kernel, std::size_t& shared_bytes) {
    constexpr int most_blocks = 8;        // that a multiprocessor has threads for
    constexpr int reserved_bytes = 1024;  // that CUDA adds for each block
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

struct device_memory {
  static constexpr bool loads_unaligned = false, overlaps_launches = true;

  bool streaming;  ///< not used

  static HIPBLIT_DEVICE unsigned block_number(const die_order& /*order*/) { return blockIdx.x; }

  // Accesses are spelled out, because nvcc cannot tell that a number is a global address. Loads do
  // not take the read-only path, on which they might pass the wait for an earlier launch.
  template <class T>
  static HIPBLIT_DEVICE T load_word(address at) {
    lane_word<T> word = 0;
    if constexpr (sizeof(T) == 1) {
      asm volatile("ld.global.u8 %0, [%1];" : "=r"(word) : "l"(at));
    } else if constexpr (sizeof(T) == 2) {
      asm volatile("ld.global.u16 %0, [%1];" : "=r"(word) : "l"(at));
    } else if constexpr (sizeof(T) == 4) {
      asm volatile("ld.global.u32 %0, [%1];" : "=r"(word) : "l"(at));
    } else {
      asm volatile("ld.global.u64 %0, [%1];" : "=l"(word) : "l"(at));
    }
    if constexpr (sizeof(T) < 4) {
      __builtin_assume(word >> 8 * sizeof(T) == 0);
      return static_cast<T>(word);
    } else {
      return bit_cast<T>(word);
    }
  }
  template <class T>
  static HIPBLIT_DEVICE void store_word(address at, T value) {
    const auto word = static_cast<std::uint32_t>(value);
    if constexpr (sizeof(T) == 1) {
      asm volatile("st.global.u8 [%0], %1;" ::"l"(at), "r"(word) : "memory");
    } else if constexpr (sizeof(T) == 2) {
      asm volatile("st.global.u16 [%0], %1;" ::"l"(at), "h"(static_cast<std::uint16_t>(value))
                   : "memory");
    } else if constexpr (sizeof(T) == 4) {
      asm volatile("st.global.u32 [%0], %1;" ::"l"(at), "r"(word) : "memory");
    } else {
      asm volatile("st.global.u64 [%0], %1;" ::"l"(at), "l"(value) : "memory");
    }
  }

  template <class T>
  static HIPBLIT_DEVICE T load_streamed(address at) {
    return load_word<T>(at);
  }
  template <class T>
  static HIPBLIT_DEVICE void store_streamed(address at, T value) {
    store_word(at, value);
  }

  static HIPBLIT_DEVICE bool all(bool condition) {
    return __all_sync(__activemask(), condition) != 0;
  }

  static HIPBLIT_DEVICE void prefetch([[maybe_unused]] address at) {
#if !defined(HIPBLIT_PORTABLE)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
#endif
  }

  static HIPBLIT_DEVICE chunk load_chunk(address at) {
    chunk c;
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(c.word[0]), "=r"(c.word[1]), "=r"(c.word[2]), "=r"(c.word[3])
                 : "l"(at));
    return c;
  }

  static HIPBLIT_DEVICE void store_chunk(address at, const chunk& c) {
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(at), "r"(c.word[0]),
                 "r"(c.word[1]), "r"(c.word[2]), "r"(c.word[3])
                 : "memory");
  }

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
