#pragma once

#include <cstdint>

namespace emulator {

/// What launches executed. These are counts, and say nothing certain of speed.
struct counts {
  // Instructions, each counted once for its wavefront. Waits and hints are left out.
  std::int64_t scalar = 0, vector = 0, shared = 0, global = 0;
  std::int64_t stored_bytes = 0;

  // On gfx9 only, where one counter holds a wavefront's loads and stores in order.
  std::int64_t waits_for_stores = 0;
  std::int64_t most_loads_in_flight = 0;
};

}  // namespace emulator
