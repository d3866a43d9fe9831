#pragma once

// How a block reaches memory on an NVIDIA GPU. amd_device.hpp has the same names.

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"

#if defined(HIPBLIT_CUDA)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define HIPBLIT_KERNEL_ARGUMENT const
#else
#define HIPBLIT_KERNEL_ARGUMENT const __grid_constant__
#endif

#define HIPBLIT_IN_PLACE(parameter) parameter

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
#define HIPBLIT_KERNEL_BOUNDS(Body) \
  __launch_bounds__(most_threads<Body>, blocks_within(register_budget<Body>, most_threads<Body>))
#else
#define HIPBLIT_KERNEL_BOUNDS(Body) __launch_bounds__(most_threads<Body>)
#endif

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

/// How many blocks share a multiprocessor's 65,536 registers, at so many for each thread.
HIPBLIT_HOST_DEVICE constexpr int blocks_within(int registers, int threads) {
  return registers == 0 ? 0 : 65536 / threads / registers;
}

/// Those of a warp that are here together.
struct active_threads {
  uint32_t mask;

  HIPBLIT_DEVICE active_threads() : mask(__activemask()) {}
  [[nodiscard]] HIPBLIT_DEVICE int count() const { return __popc(mask); }
  [[nodiscard]] HIPBLIT_DEVICE int rank() const {
    return __popc(mask & ((1U << threadIdx.x % 32) - 1));
  }
  [[nodiscard]] HIPBLIT_DEVICE bool all(bool condition) const {
    return __all_sync(mask, condition) != 0;
  }
};

struct device_memory {
  static constexpr bool loads_unaligned = false, overlaps_launches = true;

  bool streaming;  ///< not used

  static HIPBLIT_DEVICE unsigned block_number(const die_order& /*order*/) { return blockIdx.x; }

  static HIPBLIT_DEVICE int thread_number() { return static_cast<int>(threadIdx.x); }
  static HIPBLIT_DEVICE void barrier() { __syncthreads(); }

  static HIPBLIT_DEVICE char* shared_memory() {
    extern __shared__ vector hipblit_shared_memory[];
    return reinterpret_cast<char*>(hipblit_shared_memory);
  }
  /// An access can add one uniform register to its address. The empty statement keeps nvcc from
  /// splitting that sum, which would cost an addition for each access.
  static HIPBLIT_DEVICE void* shared_memory(int at, int shift) {
    int start = static_cast<int>(__cvta_generic_to_shared(shared_memory())) + shift;
    if constexpr (!is_specialized) asm("" : "+r"(start));
    return __cvta_shared_to_generic(static_cast<uint32_t>(start + at));
  }

  template <class T>
  static HIPBLIT_DEVICE T add_atomically(T* sum, T value) {
    return atomicAdd(sum, value);
  }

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
    const auto word = static_cast<uint32_t>(value);
    if constexpr (sizeof(T) == 1) {
      asm volatile("st.global.u8 [%0], %1;" ::"l"(at), "r"(word) : "memory");
    } else if constexpr (sizeof(T) == 2) {
      asm volatile("st.global.u16 [%0], %1;" ::"l"(at), "h"(static_cast<uint16_t>(value))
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

  static HIPBLIT_DEVICE bool all(bool condition) { return active_threads().all(condition); }

  /// The value of the thread whose number differs in the bit `distance`.
  static HIPBLIT_DEVICE uint32_t exchange(uint32_t value, int distance) {
    return __shfl_xor_sync(~0U, value, distance);
  }

  static HIPBLIT_DEVICE void prefetch([[maybe_unused]] address at) {
#if !defined(HIPBLIT_PORTABLE)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
#endif
  }

  static HIPBLIT_DEVICE vector load_vector(address at) {
    vector c;
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(c.word[0]), "=r"(c.word[1]), "=r"(c.word[2]), "=r"(c.word[3])
                 : "l"(at));
    return c;
  }

  static HIPBLIT_DEVICE void store_vector(address at, const vector& c) {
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
