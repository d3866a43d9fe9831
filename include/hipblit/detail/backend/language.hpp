#pragma once

// Which compiler is at work, and its spellings. HIPBLIT_HOST_DEVICE is public; the rest is not.

#include "hipblit/detail/support/types.hpp"

// Only Clang's HIP language defines __HIP__: hipcc for NVIDIA is a wrapper around nvcc. It is
// tested first because hipify, which PyTorch runs over an extension's headers, rewrites the other
// name.
#if defined(__HIP__)
#define HIPBLIT_HIP 1
#define HIPBLIT_BACKEND hip_backend
#elif defined(__CUDACC__)
#define HIPBLIT_CUDA 1
#define HIPBLIT_BACKEND cuda_backend
#else
#define HIPBLIT_BACKEND host_backend
#endif

// HIPBLIT_HOST_DEVICE marks a function as callable on the host and on the device. A device function
// is always inlined, so that a device link has no copies for different architectures to merge.
#if defined(HIPBLIT_HIP)
#define HIPBLIT_GPU 1
#define HIPBLIT_HOST_DEVICE __attribute__((host, device))
#define HIPBLIT_DEVICE __attribute__((device, always_inline))
#define HIPBLIT_KERNEL __attribute__((global))
#elif defined(HIPBLIT_CUDA)
#define HIPBLIT_GPU 1
#define HIPBLIT_HOST_DEVICE __host__ __device__
#define HIPBLIT_DEVICE __device__ __attribute__((always_inline))
#define HIPBLIT_KERNEL __global__
#else
#define HIPBLIT_HOST_DEVICE
#endif

// NVRTC has these under their plain names only.
#if defined(__CUDACC_RTC__)
#define __builtin_fabsf fabsf
#define __builtin_fma fma
#define __builtin_rintf rintf
#endif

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

// HIPBLIT_STRUCTURAL marks a loop whose length is part of a job's structure. It is unrolled only in
// a kernel that the specializer compiles, where HIPBLIT_SPECIALIZED names the body.
#if !defined(HIPBLIT_SPECIALIZED)
#define HIPBLIT_STRUCTURAL HIPBLIT_ROLLED
#elif defined(HIPBLIT_HIP)
#define HIPBLIT_STRUCTURAL _Pragma("clang loop unroll(full)")
#else
#define HIPBLIT_STRUCTURAL HIPBLIT_UNROLL
#endif

// Declares a `structural` member in such a kernel. The host could change a constant that it can
// link to, so AMD's compiler would load that and not fold it.
#if defined(HIPBLIT_HIP)
#define HIPBLIT_KNOWN __attribute__((internal_linkage)) static constexpr
#else
#define HIPBLIT_KNOWN static constexpr
#endif

// A loop of constant length, unrolled so that the arrays that it indexes can live in registers.
#define HIPBLIT_EACH(i, count) \
  HIPBLIT_UNROLL               \
  for (int i = 0; i < (count); ++i)

// For a lambda that holds most of a kernel. As a function it would take its arguments in memory.
#if defined(HIPBLIT_DEVICE_PASS)
#define HIPBLIT_INLINE_LAMBDA __attribute__((always_inline))
#else
#define HIPBLIT_INLINE_LAMBDA
#endif
