#pragma once

// The machine that kernel bodies are written for.
//
// A body is a function object of one `block`, which gives it:
//   index                          the block's number
//   threads(phase)                 calls phase(thread) for each of the block's threads
//   barrier()                      orders the phases around it
//   load<T>(at), store(at, value)  global memory, at a multiple of sizeof(T)
//   loads_unaligned                whether a vector may be loaded from any address too
//   all(condition)                 whether it holds for all threads that run in step
//   all_of(count, test)            whether test(i) holds for each i; those threads share the work
//   combine(values, width, f)      gives each `width` neighbouring threads the `f` of all their
//                                  `registers`: a maximum, of a power of two up to `exchange_width`
//   prefetch(at)                   a hint to bring an address into the cache
//   fetch_add(at, value)           a 64-bit atomic addition
//   get<T>(at), put(at, value)     shared memory, by byte offset
//   get<T>(at, shift)              at their sum, where `shift` is the same for all threads
//   registers<T, Threads>()        a T for each thread, indexed by thread, that outlasts phases
//   await_launches()               waits for the call's earlier launches, which may still run
//   load_recent(at)                64 bits that one of those wrote
// Code outside `threads` is the same for the whole block. Nothing knows the wavefront's width.

#include "hipblit/detail/backend/language.hpp"

namespace hipblit::detail {

/// A pointer as a number. Kernels compute places just outside a buffer and never touch them, which
/// pointer arithmetic does not allow.
using address = int64_t;

HIPBLIT_INLINE address address_of(const void* pointer) {
  return reinterpret_cast<address>(pointer);
}

template <class T>
HIPBLIT_INLINE T* pointer_to(address at) {
  return reinterpret_cast<T*>(at);  // NOLINT(performance-no-int-to-ptr)
}

/// The widest access, and the unit in which destinations are written.
struct alignas(16) vector {
  uint32_t word[4];
};

/// The narrow side of a conversion's vector. Neighbouring threads have those beside it, so it is
/// cached or not as a vector is.
template <class Word>
struct narrow_vector {
  Word word;
};

/// A register, or a pair of them, that holds one lane of a vector.
template <class Lane>
using lane_word = conditional<sizeof(Lane) == 8, uint64_t, uint32_t>;

inline constexpr int vector_bytes = 16;
inline constexpr int sector_bytes = 32;    // the least that memory transfers
inline constexpr int line_bytes = 128;     // of the cache, and a row of shared memory's banks
inline constexpr int block_threads = 256;  // unless a body has its own `most_threads`
inline constexpr int exchange_width = 32;  // threads that share a wavefront on every GPU
inline constexpr int max_shared_bytes = 48 * 1024;
inline constexpr int max_argument_bytes = 4096;

/// Whether the specializer compiles this kernel, so that its `structural` arguments are constants.
#if defined(HIPBLIT_SPECIALIZED)
inline constexpr bool is_specialized = true;
#else
inline constexpr bool is_specialized = false;
#endif

/// How a launch's blocks are shared among the dies of a GPU that has several.
struct die_order {
  unsigned whole_rounds = 0;  ///< the blocks before a last round that some die would miss
  unsigned reciprocal = 0;    ///< 2^32 / dies, rounded up
  uint8_t dies = 1, stretch = 1;
  uint16_t turn_mask = 0;  ///< leaves a die's turn within its round
};

/// The registers that a body is known to fit, or 0. Holding the compiler to them keeps enough
/// blocks resident, and so enough loads in flight.
template <class Body>
inline constexpr int register_budget = 0;

/// The most threads that a body's blocks have.
template <class Body>
inline constexpr int most_threads = block_threads;

/// Whether a body may bypass the cache, in a job that outgrows it.
template <class Body>
inline constexpr bool may_stream = true;

/// The kernels of a body, for a stream and for a limited one. Null without a GPU compiler.
struct kernel_addresses {
  const void* whole;
  const void* limited;
};

/// Whether a body brings its kernels, in its member `compiled`. Then a file that launches it
/// compiles none, so those that never ask for its feature do not pay for it.
template <class Body>
inline constexpr bool is_compiled_apart = false;

}  // namespace hipblit::detail
