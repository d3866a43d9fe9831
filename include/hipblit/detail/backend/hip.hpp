#pragma once

// What is particular to HIP on AMD. cuda.hpp has the same names.

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"

#if defined(HIPBLIT_HIP)

#define HIPBLIT_KERNEL_ARGUMENT const
#define HIPBLIT_KERNEL_BOUNDS(Body) __launch_bounds__(block_threads)

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

struct runtime {
  using stream = hipStream_t;
  using error = hipError_t;
  static constexpr error success = hipSuccess;

  static const char* describe(error code) { return hipGetErrorString(code); }
  static error current_device(int& device) { return hipGetDevice(&device); }

  static error find_tuning(int device, const tuning*& row) {
    hipDeviceProp_t properties;
    const error code = hipGetDeviceProperties(&properties, device);
    if (code == success) row = &tuning_for(properties.gcnArchName);
    return code;
  }

  static error launch(const void* kernel, const grid& blocks, void** arguments, stream on,
                      launch_order /*order*/) {
    return hipLaunchKernel(kernel, dim3(static_cast<unsigned>(blocks.blocks)), dim3(block_threads),
                           arguments, static_cast<std::size_t>(blocks.shared_bytes), on);
  }

  static bool reaches(int device, const void* pointer) {
    int pageable = 0;
    if (hipDeviceGetAttribute(&pageable, hipDeviceAttributePageableMemoryAccess, device) ==
            success &&
        pageable != 0)
      return true;
    // Memory that HIP does not know is an error before ROCm 6, and has no device address since.
    hipPointerAttribute_t attributes{};
    return hipPointerGetAttributes(&attributes, pointer) == success &&
           attributes.devicePointer != nullptr;
  }
};

struct device_memory {
  static constexpr bool loads_unaligned = true;

  using words = std::uint32_t __attribute__((ext_vector_type(4)));
  typedef words unaligned_words __attribute__((aligned(1)));  // NOLINT(modernize-use-using)

  // Told that an address is global, the compiler avoids the slower flat instructions.
  template <class T>
  __device__ static auto global(address at) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<__attribute__((address_space(1))) T*>(at);
  }

  // The first argument, read where the launch put it. Given the parameter, the compiler may copy a
  // table that is indexed at run time to scratch memory, once for every thread.
  template <class Body>
  __device__ static const Body& first_argument([[maybe_unused]] const Body& parameter) {
#if defined(__HIP_DEVICE_COMPILE__)
    return *(const Body*)__builtin_amdgcn_kernarg_segment_ptr();
#else
    return parameter;
#endif
  }

  template <class T>
  __device__ static T load_word(address at) {
    return *global<const T>(at);
  }
  template <class T>
  __device__ static void store_word(address at, T value) {
    *global<T>(at) = value;
  }

  __device__ static chunk load_chunk(address at) {
    const words value = *global<const words>(at);
    return {{value.x, value.y, value.z, value.w}};
  }

  __device__ static chunk load_unaligned(address at) {
    // Not through global(): a template argument would lose the type's alignment.
    using pointer = const __attribute__((address_space(1))) unaligned_words*;
    const words value = *reinterpret_cast<pointer>(at);  // NOLINT(performance-no-int-to-ptr)
    return {{value.x, value.y, value.z, value.w}};
  }

  __device__ static void store_chunk(address at, const chunk& c, bool streaming) {
    const words value = {c.word[0], c.word[1], c.word[2], c.word[3]};
    if (streaming) {
      // The empty statements keep the optimiser from merging the two stores into a plain one.
      asm volatile("");
      __builtin_nontemporal_store(value, global<words>(at));
      asm volatile("");
    } else {
      *global<words>(at) = value;
    }
  }

  __device__ static void stage_chunk(chunk* to, address from) { *to = load_chunk(from); }
  __device__ static void await_staged() {}
  __device__ static void prefetch(address /*at*/) {}
  __device__ static void admit_next_launch() {}
  __device__ static void await_launches() {}
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
