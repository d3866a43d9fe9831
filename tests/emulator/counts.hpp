#pragma once

#include <cstdint>
#include <unordered_map>

namespace emulator {

/// What launches executed. These are counts, and say nothing certain of speed.
struct counts {
  // Instructions, each counted once for its wavefront. Waits and hints are left out.
  std::int64_t scalar = 0, vector = 0, shared = 0, global = 0;
  std::int64_t stored_bytes = 0;

  // On gfx9 only, where one counter holds a wavefront's loads and stores in order.
  std::int64_t waits_for_stores = 0;
  std::int64_t most_loads_in_flight = 0;

  /// An MI300X deals blocks in turn to so many dies, each with a cache of its own.
  static constexpr unsigned dies = 8, line_bytes = 128;
  unsigned die = 0;                                   ///< of the block that is running
  std::unordered_map<std::uint64_t, unsigned> lines;  ///< a bit for each die that has read one

  void note_read(std::uint64_t at, int bytes) {
    lines[at / line_bytes] |= 1U << die;
    lines[(at + static_cast<unsigned>(bytes) - 1) / line_bytes] |= 1U << die;
  }
  /// As if no cache ever dropped a line.
  [[nodiscard]] std::int64_t fetches() const {
    std::int64_t total = 0;
    for (const auto& [line, readers] : lines) total += __builtin_popcount(readers);
    return total;
  }
};

}  // namespace emulator
