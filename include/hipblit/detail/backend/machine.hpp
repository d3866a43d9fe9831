#pragma once

// The machine that kernel bodies are written for.
//
// A body is a function object of one `block`, which gives it:
//   index                          the block's number
//   threads(phase)                 calls phase(thread) for each of block_threads threads
//   barrier()                      orders the phases around it
//   load<T>(at), store(at, value)  global memory, at a multiple of sizeof(T)
//   loads_unaligned                whether a chunk may be loaded from any address too
//   all(condition)                 whether it holds for all threads that run in step
//   prefetch(at)                   a hint to bring an address into the cache
//   fetch_add(at, value)           a 64-bit atomic addition
//   get<T>(at), put(at, value)     shared memory, by byte offset
//   registers<T>()                 a T for each thread, indexed by thread, that outlasts phases
//   await_launches()               waits for the call's earlier launches, which may still run
//   load_recent(at)                64 bits that one of those wrote
// Code outside `threads` is the same for the whole block. Nothing knows the wavefront's width.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit::detail {

/// A pointer as a number. Kernels compute places just outside a buffer and never touch them, which
/// pointer arithmetic does not allow.
using address = std::int64_t;

HIPBLIT_INLINE address address_of(const void* pointer) {
  return reinterpret_cast<std::intptr_t>(pointer);
}

template <class T>
HIPBLIT_INLINE T* pointer_to(address at) {
  return reinterpret_cast<T*>(at);  // NOLINT(performance-no-int-to-ptr)
}

/// The widest access, and the unit in which destinations are written.
struct alignas(16) chunk {
  std::uint32_t word[4];
};

/// The narrow side of a conversion's chunk. Neighbouring threads have those beside it, so it is
/// cached or not as a chunk is.
template <class Word>
struct narrow_chunk {
  Word word;
};

/// A register, or a pair of them, that holds one lane of a chunk.
template <class Lane>
using lane_word = std::conditional_t<sizeof(Lane) == 8, std::uint64_t, std::uint32_t>;

inline constexpr int chunk_bytes = 16;
inline constexpr int sector_bytes = 32;  // the least that memory transfers
inline constexpr int page_bytes = 4096;  // the least that is mapped
inline constexpr int line_bytes = 128;   // of the cache, and a row of shared memory's banks
inline constexpr int block_threads = 256;
inline constexpr int max_shared_bytes = 48 * 1024;
inline constexpr int max_argument_bytes = 4096;

/// When a launch may start, on a GPU that can overlap launches. It ends after the one before.
enum class launch_order : std::uint8_t {
  after,      ///< once the stream's earlier work has ended
  waiting,    ///< sooner, and then all its blocks wait for that work
  alongside,  ///< while the same call's last launch still runs
};

/// One launch: the blocks numbered from `first`.
struct grid {
  std::int64_t first;
  std::int64_t blocks;
  int shared_bytes;
  launch_order order = launch_order::after;
  /// The same call's next launch may start alongside. No other kernel is ever let in early, since
  /// it might not wait.
  bool admits_next = false;
  bool outgrows_cache = false;  ///< the job does, so there is no use in keeping its bytes there
};

/// How a launch's blocks are shared among the dies of a GPU that has several.
struct die_order {
  unsigned whole_rounds = 0;  ///< the blocks before a last round that some die would miss
  unsigned reciprocal = 0;    ///< 2^32 / dies, rounded up
  std::uint8_t dies = 1, stretch = 1;
  std::uint16_t turn_mask = 0;  ///< leaves a die's turn within its round

  /// In each round a die gets `stretch` neighbouring blocks, a power of two up to 64. A launch of
  /// under four rounds is made one.
  static die_order of(std::int64_t blocks, int dies, int stretch) {
    if (dies < 2 || blocks < dies) return {};
    const bool is_one_round = stretch > 1 && blocks < 4 * dies * stretch;
    const std::int64_t own = is_one_round ? blocks / dies : stretch;
    return {static_cast<unsigned>(blocks - blocks % (dies * own)),
            UINT32_MAX / static_cast<unsigned>(dies) + 1, static_cast<std::uint8_t>(dies),
            static_cast<std::uint8_t>(own),
            static_cast<std::uint16_t>(is_one_round ? UINT16_MAX : stretch - 1)};
  }
};

/// The registers that a body is known to fit, or 0. Holding the compiler to them keeps enough
/// blocks resident, and so enough loads in flight.
template <class Body>
inline constexpr int register_budget = 0;

/// Whether a kernel can use an address.
enum class access { granted, denied, at_another_address };

/// Base of what runs the bodies of one call. An executor has `tuned()`, `launch(body, grid)` and
/// `access_to(address)`.
struct executor_tag {
  /// The GPU that it runs on, or -1.
  static int device_number() { return -1; }
  static constexpr int most_blocks = 0;  ///< in a launch; 0 for no limit
  /// Is told how many candidates a call had, and the nanoseconds expected of the one that it took.
  static void note_choice(int /*candidates*/, double /*estimate*/) {}
};

}  // namespace hipblit::detail
