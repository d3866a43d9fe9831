#pragma once

// What is particular to HIP on AMD. nvidia.hpp has the same names.

#include "hipblit/detail/backend/intrinsics.hpp"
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
  static constexpr bool loads_unaligned = true, overlaps_launches = false;

  bool streaming;

  /// An MI300 deals blocks in turn to its dies, each with a cache of its own. This numbers them so
  /// that each die gets a stretch of neighbours, which may then share cache lines.
  static HIPBLIT_DEVICE unsigned block_number(const die_order& order) {
    const unsigned dealt = blockIdx.x;
    if (dealt >= order.whole_rounds) return dealt;
    const unsigned turn = multiply_high(dealt, order.reciprocal);
    const unsigned die = dealt - turn * order.dies;
    const unsigned within = turn & order.turn_mask;
    return (turn - within) * order.dies + die * order.stretch + within;
  }

  static HIPBLIT_DEVICE bool all(bool condition) { return __all(condition) != 0; }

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

  // In these, empty statements keep the optimiser from merging both accesses into a plain one.
  template <class T>
  [[nodiscard]] HIPBLIT_DEVICE T load_streamed(address at) const {
    if (!streaming) return load_word<T>(at);
    asm volatile("");
    const T value = __builtin_nontemporal_load(global<const T>(at));
    asm volatile("");
    return value;
  }
  template <class T>
  HIPBLIT_DEVICE void store_streamed(address at, T value) const {
    if (!streaming) return store_word(at, value);
    asm volatile("");
    __builtin_nontemporal_store(value, global<T>(at));
    asm volatile("");
  }

  [[nodiscard]] HIPBLIT_DEVICE chunk load_chunk(address at) const {
    // Not through load_streamed(): a template argument would lose the type's alignment.
    using pointer = const __attribute__((address_space(1))) unaligned_words*;
    const auto from = reinterpret_cast<pointer>(at);  // NOLINT(performance-no-int-to-ptr)
    words value;
    if (streaming) {
      asm volatile("");
      value = __builtin_nontemporal_load(from);
      asm volatile("");
    } else {
      value = *from;
    }
    return {{value.x, value.y, value.z, value.w}};
  }
  HIPBLIT_DEVICE void store_chunk(address at, const chunk& c) const {
    store_streamed(at, words{c.word[0], c.word[1], c.word[2], c.word[3]});
  }

  static HIPBLIT_DEVICE void prefetch(address /*at*/) {}
  static HIPBLIT_DEVICE void admit_next_launch() {}
  static HIPBLIT_DEVICE void await_launches() {}
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
