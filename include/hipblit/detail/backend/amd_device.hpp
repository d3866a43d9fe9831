#pragma once

// How a block reaches memory on an AMD GPU. nvidia_device.hpp has the same names.

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"

#if defined(HIPBLIT_HIP)

#define HIPBLIT_KERNEL_ARGUMENT const
#define HIPBLIT_KERNEL_BOUNDS(Body) \
  __attribute__((amdgpu_flat_work_group_size(1, most_threads<Body>)))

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

using words = uint32_t __attribute__((ext_vector_type(4)));
typedef words unaligned_words __attribute__((aligned(1)));  // NOLINT(modernize-use-using)

/// Those of a wavefront that are here together.
struct active_threads {
  uint64_t mask;

  HIPBLIT_DEVICE active_threads() : mask(where(true)) {}
  [[nodiscard]] HIPBLIT_DEVICE int count() const { return __builtin_popcountll(mask); }
  [[nodiscard]] HIPBLIT_DEVICE int rank() const {
    return static_cast<int>(
        __builtin_amdgcn_mbcnt_hi(static_cast<uint32_t>(mask >> 32),
                                  __builtin_amdgcn_mbcnt_lo(static_cast<uint32_t>(mask), 0)));
  }
  static HIPBLIT_DEVICE bool all(bool condition) { return where(!condition) == 0; }

  static HIPBLIT_DEVICE uint64_t where(bool condition) {
    constexpr int not_equal = 33;
    return __builtin_amdgcn_uicmp(condition ? 1U : 0U, 0U, not_equal);
  }
};

struct device_memory {
  static constexpr bool loads_unaligned = true, overlaps_launches = false;

  bool streaming;

  /// An MI300 deals blocks in turn to its dies, each with a cache of its own. This numbers them so
  /// that each die gets a stretch of neighbours, which may then share cache lines.
  static HIPBLIT_DEVICE unsigned block_number(const die_order& order) {
    const unsigned dealt = __builtin_amdgcn_workgroup_id_x();
    if (dealt >= order.whole_rounds) return dealt;
    const unsigned turn = multiply_high(dealt, order.reciprocal);
    const unsigned die = dealt - turn * order.dies;
    const unsigned within = turn & order.turn_mask;
    return (turn - within) * order.dies + die * order.stretch + within;
  }

  static HIPBLIT_DEVICE int thread_number() {
    return static_cast<int>(__builtin_amdgcn_workitem_id_x());
  }

  static HIPBLIT_DEVICE void barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }

  static HIPBLIT_DEVICE bool all(bool condition) { return active_threads::all(condition); }

  /// The value of the thread whose number differs in the bit `distance`.
  static HIPBLIT_DEVICE uint32_t exchange(uint32_t value, int distance) {
    return static_cast<uint32_t>(
        __builtin_amdgcn_ds_bpermute(4 * (thread_number() ^ distance), static_cast<int>(value)));
  }

  static HIPBLIT_DEVICE char* shared_memory() {
    extern __attribute__((shared)) vector hipblit_shared_memory[];
    return reinterpret_cast<char*>(hipblit_shared_memory);
  }
  static HIPBLIT_DEVICE void* shared_memory(int at, int shift) {
    return shared_memory() + (at + shift);
  }

  template <class T>
  static HIPBLIT_DEVICE T add_atomically(T* sum, T value) {
    return __hip_atomic_fetch_add(sum, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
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

  [[nodiscard]] HIPBLIT_DEVICE vector load_vector(address at) const {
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
  HIPBLIT_DEVICE void store_vector(address at, const vector& c) const {
    store_streamed(at, words{c.word[0], c.word[1], c.word[2], c.word[3]});
  }

  static HIPBLIT_DEVICE void prefetch(address /*at*/) {}
  static HIPBLIT_DEVICE void admit_next_launch() {}
  static HIPBLIT_DEVICE void await_launches() {}
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
