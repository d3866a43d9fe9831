#pragma once

// What differs between architectures. `scripts/bench --tune` sweeps each value, and prints a row
// for the card at hand.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit::detail {

/// Bounds on one launch. Tests lower them, so that small inputs take the paths of huge ones.
struct launch_limits {
  std::int64_t blocks = (1 << 24) - 1;  ///< AMD needs blocks x threads under 2^32
  /// The largest extent or stride for 32-bit arithmetic, in which two of them must add up.
  std::int64_t int32 = (1 << 30) - 256;
  /// Halving a copy to fit 32 bits stops here, since a huge stride may never come to fit.
  std::int64_t least_halved_bytes = 1 << 29;
  int parts = 1024;  ///< of a list, if the kernel's arguments hold as many
};

struct tuning {
  const char* architecture;  ///< matches every name that starts with it
  bool measured;             ///< false: a guess from the architecture's documents

  int tile_bytes;   ///< the most that a tile writes, if its threads' registers hold so much
  int setup_bytes;  ///< that a block of tiles moves for each instruction of a thread's set-up

  // Runs shorter than these go through tiles.
  int short_run_bytes;
  int short_aligned_run_bytes;      ///< for runs of whole aligned chunks
  int short_bordered_row_bytes;     ///< for rows with borders at their ends
  int short_requantized_run_bytes;  ///< lower, as looking codes up already keeps shared memory busy

  int thread_chunks;    ///< chunks of a long run that each thread takes; a power of two
  int small_threads;    ///< while a direct kernel needs no more threads, tiles do not pay
  int tiny_bytes;       ///< up to this size a direct kernel also beats whole chunks
  int resident_blocks;  ///< about how many blocks the device runs at once

  bool streaming_stores;  ///< non-temporal stores; AMD only
  bool streaming_loads;   ///< non-temporal loads; AMD only
  int die_blocks;         ///< neighbouring blocks that share a die; a power of two; AMD only

  launch_limits limits = {};
};

// The first match wins.
// clang-format off
inline constexpr tuning tuning_table[] = {
    //               tiles      short runs         chunks  small   tiny  blocks  streaming     die
    {"sm_90", true,  16384, 56, 256, 64, 1024, 96, 2,     524288, 65536, 1056,   false, false, 1},
    {"gfx94", false, 16384, 56, 256, 64, 1024, 96, 2,     524288, 65536, 2432,   true,  false, 8},
    {"gfx95", false, 16384, 56, 256, 64, 1024, 96, 2,     524288, 65536, 2048,   true,  false, 8},
    {"gfx9",  false, 16384, 56, 256, 64, 1024, 96, 2,     524288, 65536,  880,   false, false, 1},
    {"gfx",   false, 16384, 56, 256, 64, 1024, 96, 2,     524288, 65536,  384,   false, false, 1},
    {"",      false, 16384, 56, 256, 64, 1024, 96, 2,     524288, 65536,  768,   false, false, 1},
};
// clang-format on

inline const tuning& tuning_for(const char* architecture) {
  const tuning* row = tuning_table;
  while (std::strncmp(architecture, row->architecture, std::strlen(row->architecture)) != 0) ++row;
  return *row;
}

}  // namespace hipblit::detail
