#pragma once

// What runs the kernel bodies of one call: a GPU, the host, or a test's stand-in.

#include <cstdint>

#include "hipblit/detail/backend/compiler.hpp"
#include "hipblit/detail/backend/machine.hpp"

namespace hipblit::detail {

/// When a launch may start, on a GPU that can overlap launches. It ends after the one before.
enum class launch_order : uint8_t {
  after,      ///< once the stream's earlier work has ended
  waiting,    ///< sooner, and then all its blocks wait for that work
  alongside,  ///< while the same call's last launch still runs
};

/// One launch: the blocks numbered from `first`.
struct grid {
  int64_t first;
  int64_t blocks;
  int shared_bytes;
  int threads = block_threads;  ///< in each
  launch_order order = launch_order::after;
  /// The same call's next launch may start alongside. No other kernel is ever let in early, since
  /// it might not wait.
  bool admits_next = false;
  bool outgrows_cache = false;  ///< the job does, so there is no use in keeping its bytes there
};

/// In each round a die gets `stretch` neighbouring blocks, a power of two up to 64. A launch of
/// under four rounds is made one.
inline die_order order_for_dies(int64_t blocks, int dies, int stretch) {
  if (dies < 2 || blocks < dies) return {};
  const bool is_one_round = stretch > 1 && blocks < 4 * dies * stretch;
  const int64_t own = is_one_round ? blocks / dies : stretch;
  return {static_cast<unsigned>(blocks - blocks % (dies * own)),
          UINT32_MAX / static_cast<unsigned>(dies) + 1, static_cast<uint8_t>(dies),
          static_cast<uint8_t>(own),
          static_cast<uint16_t>(is_one_round ? UINT16_MAX : stretch - 1)};
}

/// Whether a kernel can use an address.
enum class access { granted, denied, at_another_address };

/// The base of executors, which also have `tuned()`, `launch(body, grid)` and
/// `access_to(address)`.
struct executor_tag {
  /// The GPU that it runs on, or -1.
  static int device_number() { return -1; }
  static constexpr int most_blocks = 0;  ///< in a launch; 0 for no limit
  /// Whether it has `run_quickest`, which picks a tuning for each kind of call.
  static constexpr bool times_candidates = false;
  /// Is told the bytes that a call reads and writes.
  static void note_traffic(double /*bytes*/) {}
};

/// The base of an `on` that makes its own executor, and gives it to `work` in `open<File>(work)`.
struct executor_source {};

}  // namespace hipblit::detail
