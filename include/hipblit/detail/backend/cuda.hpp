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

// Where 2,048 threads fit a multiprocessor, holding the 32-bit kernels to that many keeps enough
// loads in flight.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
#define HIPBLIT_KERNEL_BOUNDS(Index) \
  __launch_bounds__(block_threads, sizeof(Index) == 4 ? 2048 / block_threads : 0)
#else
#define HIPBLIT_KERNEL_BOUNDS(Index) __launch_bounds__(block_threads)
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

  static error launch(const void* kernel, const grid& blocks, void** arguments, stream on) {
    return cudaLaunchKernel(kernel, dim3(static_cast<unsigned>(blocks.blocks)), dim3(block_threads),
                            arguments, static_cast<std::size_t>(blocks.shared_bytes), on);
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
  template <class T>
  __device__ static void store_word(address at, T value) {
    *pointer_to<T>(at) = value;
  }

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
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
