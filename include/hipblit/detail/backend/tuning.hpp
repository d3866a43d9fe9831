#pragma once

// What differs between architectures. `scripts/bench --tune` measures it, and prints a row for the
// card at hand.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/backend/compiler.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// Bounds on one launch. Tests lower them, so that small inputs take the paths of huge ones.
struct launch_limits {
  std::int64_t blocks = (1 << 24) - 1;  ///< AMD needs blocks x threads under 2^32
  /// The largest extent or stride for 32-bit arithmetic, in which two of them must add up.
  std::int64_t int32 = (1 << 30) - 256;
  int parts = 1024;  ///< of a list, if the kernel's arguments hold as many
};

enum class kernel_kind { by_rules, elementwise, rows, tiled, squares };

struct tuning {
  const char* architecture;  ///< matches every name that starts with it
  bool measured;             ///< false: a guess from the architecture's documents

  int units;      ///< compute units; a call uses the device's own number
  int dies;       ///< likewise, where the runtime can tell
  int cache_mib;  ///< what the last level of cache keeps of a job
  int bandwidth;  ///< of a memcpy, in GB/s; only for `tiling::expected_microseconds`

  bool streams;    ///< jobs that outgrow the cache take non-temporal loads and stores; AMD only
  int die_blocks;  ///< neighbouring blocks that share a die; a power of two up to 64; AMD only
  int block_kib;   ///< of shared memory for a resize, so that blocks share a compute unit; 32 to 48

  int tile_bytes = 16384;   ///< about the most that a tile loads or stores
  int tile_steps = 16;      ///< the most vectors that a thread stores of one tile
  int thread_bytes = 288;   ///< that a thread of the tiled kernel moves, to repay a simple set-up
  float few_leftovers = 2;  ///< lanes for each vector: up to this, rows are quicker than tiles
  int launch_bytes = 1 << 21;  ///< that take about as long to move as a launch does
  int unit_threads = 768;      ///< that keep a compute unit busy
  int page_bytes = 4096;       ///< the most between a thread's vectors, on an axis that is long

  launch_limits limits = {};
  kernel_kind forced = kernel_kind::by_rules;  ///< another takes every job that it can
  /// 8 or 16, for a plain copy's tiles of bytes; 0 leaves it to the rules.
  int plain_tile_lanes = 0;
  /// Of a thread's usual vectors, in the elementwise and the rows kernels. Up to 1 is precompiled.
  float vector_factor = 1;

  [[nodiscard]] int thread_vectors(int usual) const {
    return greater(to_int(static_cast<float>(usual) * vector_factor), 1);
  }
  /// About how many blocks the device runs at once.
  [[nodiscard]] int resident_blocks() const { return 8 * units; }
  [[nodiscard]] bool caches(double bytes) const { return bytes <= cache_mib * 1048576.0; }
};

// The first match wins.
// clang-format off
inline constexpr tuning tuning_table[] = {
    //                  units dies cache GB/s  streams die_blocks block_kib
    {"sm_90",   true,   132,  1,   30,   4300, false,  1,         48},
    {"gfx94",   false,  304,  8,   256,  4000, true,   64,        32},
    {"gfx95",   false,  256,  8,   256,  6000, true,   64,        48},
    {"gfx1250", false,  256,  8,   192,  6000, true,   64,        48},
    {"gfx9",    false,  110,  1,   8,    1300, false,  1,         32},
    {"gfx",     false,  48,   1,   64,   800,  false,  1,         32},
    {"",        false,  96,   1,   30,   1000, false,  1,         32},
};
// clang-format on

inline const tuning& tuning_for(const char* architecture) {
  const tuning* row = tuning_table;
  while (std::strncmp(architecture, row->architecture, std::strlen(row->architecture)) != 0) ++row;
  return *row;
}

}  // namespace hipblit::detail
