#pragma once

// What is particular to HIP on AMD. nvidia.hpp has the same names.

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"

#if defined(HIPBLIT_HIP)

#define HIPBLIT_KERNEL_ARGUMENT const
#define HIPBLIT_KERNEL_BOUNDS(Body) __launch_bounds__(block_threads)

// A kernel's one parameter, read where the launch put it. Given the parameter itself, the compiler
// may copy a table that is indexed at run time to scratch memory, once for every thread. This is a
// macro because the builtin gives null in any function but a kernel, unless that is inlined.
#if defined(__HIP_DEVICE_COMPILE__)
#define HIPBLIT_IN_PLACE(parameter) (*(decltype(&parameter))__builtin_amdgcn_kernarg_segment_ptr())
#else
#define HIPBLIT_IN_PLACE(parameter) parameter
#endif

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

using stream_handle = hipStream_t;

template <class File>
struct runtime {
  using error = hipError_t;
  static constexpr error success = hipSuccess;

  static const char* describe(error code) { return hipGetErrorString(code); }
  static error current_device(int& device) { return hipGetDevice(&device); }

  HIPBLIT_OUT_OF_LINE static error find_tuning(int device, const tuning*& row) {
    hipDeviceProp_t properties;
    const error code = hipGetDeviceProperties(&properties, device);
    if (code == success) row = &tuning_for(properties.gcnArchName);
    return code;
  }

  static error launch(const void* kernel, const grid& blocks, void** arguments, stream_handle on) {
    return hipLaunchKernel(kernel, dim3(static_cast<unsigned>(blocks.blocks)), dim3(block_threads),
                           arguments, static_cast<std::size_t>(blocks.shared_bytes), on);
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

using words = std::uint32_t __attribute__((ext_vector_type(4)));
typedef words unaligned_words __attribute__((aligned(1)));  // NOLINT(modernize-use-using)

struct device_memory {
  static constexpr bool loads_unaligned = true;

  bool streaming_loads;

  /// An MI300 deals blocks in turn to its eight dies, each with a cache of its own. This numbers
  /// them so that each die gets 2^`die_bits` neighbours, which may then share cache lines.
  static HIPBLIT_DEVICE unsigned block_number(unsigned blocks, unsigned die_bits) {
    constexpr unsigned dies = 8;
    const unsigned dealt = blockIdx.x;
    const unsigned in_round = dealt & ((dies << die_bits) - 1);
    if (dealt - in_round + (dies << die_bits) > blocks) return dealt;
    return dealt - in_round + (in_round % dies << die_bits) + in_round / dies;
  }

  // Told that an address is global, the compiler avoids the slower flat instructions.
  template <class T>
  static HIPBLIT_DEVICE auto global(address at) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<__attribute__((address_space(1))) T*>(at);
  }

  template <class T>
  static HIPBLIT_DEVICE T load_word(address at) {
    return *global<const T>(at);
  }
  template <class T>
  static HIPBLIT_DEVICE void store_word(address at, T value) {
    *global<T>(at) = value;
  }

  [[nodiscard]] HIPBLIT_DEVICE chunk load_chunk(address at) const { return load_unaligned(at); }

  // In these two, empty statements keep the optimiser from merging both accesses into a plain one.
  [[nodiscard]] HIPBLIT_DEVICE chunk load_unaligned(address at) const {
    // Not through global(): a template argument would lose the type's alignment.
    using pointer = const __attribute__((address_space(1))) unaligned_words*;
    const auto from = reinterpret_cast<pointer>(at);  // NOLINT(performance-no-int-to-ptr)
    words value;
    if (streaming_loads) {
      asm volatile("");
      value = __builtin_nontemporal_load(from);
      asm volatile("");
    } else {
      value = *from;
    }
    return {{value.x, value.y, value.z, value.w}};
  }

  static HIPBLIT_DEVICE void store_chunk(address at, const chunk& c, bool streaming) {
    const words value = {c.word[0], c.word[1], c.word[2], c.word[3]};
    if (streaming) {
      asm volatile("");
      __builtin_nontemporal_store(value, global<words>(at));
      asm volatile("");
    } else {
      *global<words>(at) = value;
    }
  }

  static HIPBLIT_DEVICE void prefetch(address /*at*/) {}
  static HIPBLIT_DEVICE void admit_next_launch() {}
  static HIPBLIT_DEVICE void await_launches() {}
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
