#pragma once

// What is particular to CUDA on NVIDIA. hip.hpp has the same names.

#include <cstdio>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"

#if defined(HIPBLIT_CUDA)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define HIPBLIT_KERNEL_ARGUMENT const
#else
#define HIPBLIT_KERNEL_ARGUMENT const __grid_constant__
#endif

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

struct runtime {
  using stream = cudaStream_t;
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

  static error launch(const void* kernel, const grid& blocks, void** arguments, stream on,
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
  static bool is_captured(stream on) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(on, &capture) != success || capture != cudaStreamCaptureStatusNone;
  }

  static bool reaches(int device, const void* pointer) {
    int pageable = 0;
    if (cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, device) == success &&
        pageable != 0)
      return true;
    cudaPointerAttributes attributes{};
    return cudaPointerGetAttributes(&attributes, pointer) == success &&
           attributes.devicePointer != nullptr;
  }
};

struct device_memory {
  static constexpr bool loads_unaligned = false;

  template <class Body>
  __device__ static const Body& first_argument(const Body& parameter) {
    return parameter;
  }

  // No kernel uses a byte that it has written, so the read-only path is safe.
  template <class T>
  __device__ static T load_word(address at) {
    return __ldg(pointer_to<const T>(at));
  }
  // Spelled out, because nvcc cannot tell that a number is a global address.
  template <class T>
  __device__ static void store_word(address at, T value) {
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

  __device__ static bool all(bool condition) { return __all_sync(__activemask(), condition) != 0; }

  __device__ static void prefetch(address at) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
  }

  __device__ static chunk load_chunk(address at) {
    const uint4 value = load_word<uint4>(at);
    return {{value.x, value.y, value.z, value.w}};
  }

  // Spelled out, because nvcc splits a plain store into words when a narrower one is near.
  __device__ static void store_chunk(address at, const chunk& c, bool streaming) {
    if (streaming)
      return __stcs(pointer_to<uint4>(at), uint4{c.word[0], c.word[1], c.word[2], c.word[3]});
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(at), "r"(c.word[0]),
                 "r"(c.word[1]), "r"(c.word[2]), "r"(c.word[3])
                 : "memory");
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  // Asynchronous, so that a thread has all of its loads in flight at no cost in registers.
  __device__ static void stage_chunk(chunk* to, address from) {
    const auto offset = static_cast<unsigned>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(offset), "l"(from) : "memory");
  }
  __device__ static void await_staged() { asm volatile("cp.async.wait_all;" ::: "memory"); }
#else
  __device__ static void stage_chunk(chunk* to, address from) { *to = load_chunk(from); }
  __device__ static void await_staged() {}
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  __device__ static void admit_next_launch() { asm volatile("griddepcontrol.launch_dependents;"); }
  __device__ static void await_launches() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
#else
  __device__ static void admit_next_launch() {}
  __device__ static void await_launches() {}
#endif
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
