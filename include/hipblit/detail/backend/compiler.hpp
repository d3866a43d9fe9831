#pragma once

// Which compiler is at work, and its spellings. HIPBLIT_HOST_DEVICE is public; the rest is not.

// Only Clang's HIP language defines __HIP__: hipcc for NVIDIA is a wrapper around nvcc. It is
// tested first because hipify, which PyTorch runs over an extension's headers, rewrites the other
// name.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HIPBLIT_HIP 1
#define HIPBLIT_BACKEND hip_backend
#elif defined(__CUDACC__)
#include <cuda_runtime.h>
#define HIPBLIT_CUDA 1
#define HIPBLIT_BACKEND cuda_backend
#else
#define HIPBLIT_BACKEND host_backend
#endif

#if defined(HIPBLIT_CUDA) || defined(HIPBLIT_HIP)
#define HIPBLIT_GPU 1
/// Marks a function as callable on the host and, under a GPU compiler, on the device.
#define HIPBLIT_HOST_DEVICE __host__ __device__
// Always inlined, so that a device link has no copies for different architectures to merge.
#define HIPBLIT_DEVICE __device__ __attribute__((always_inline))
#else
#define HIPBLIT_HOST_DEVICE
#endif

// For planning code, which runs once for each launch. Optimised for speed and inlined everywhere,
// it would take longer to compile than the kernels do.
#define HIPBLIT_OUT_OF_LINE [[gnu::cold]] __attribute__((noinline))
// For the part of it that every small call takes, where the host's time counts.
#define HIPBLIT_FOR_SPEED __attribute__((noinline))

// Kernel code is always inlined on the device: a call would copy the arguments to scratch memory.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define HIPBLIT_DEVICE_PASS 1
#define HIPBLIT_INLINE HIPBLIT_HOST_DEVICE inline __attribute__((always_inline))
#define HIPBLIT_UNROLL _Pragma("unroll")
#if defined(__HIP_DEVICE_COMPILE__)
// Clang would still vectorise it, at twice the registers.
#define HIPBLIT_ROLLED _Pragma("clang loop unroll(disable) vectorize_width(1) interleave_count(1)")
#else
#define HIPBLIT_ROLLED _Pragma("unroll 1")
#endif
#else
#define HIPBLIT_INLINE HIPBLIT_HOST_DEVICE inline
#define HIPBLIT_UNROLL
#define HIPBLIT_ROLLED
#endif

namespace hipblit::detail {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

/// Another type in each source file. What a launch means depends on the file's flags: the kernel's
/// architectures, the default stream, and hipblit's macros. So every function that can reach one
/// takes this as a template argument, and the linker never merges two files' copies of it.
struct this_file {};

}  // namespace
}  // namespace hipblit::detail

// For a lambda that holds most of a kernel. As a function it would take its arguments in memory.
#if defined(HIPBLIT_DEVICE_PASS)
#define HIPBLIT_INLINE_LAMBDA __attribute__((always_inline))
#else
#define HIPBLIT_INLINE_LAMBDA
#endif
