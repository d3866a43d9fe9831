#pragma once

// What differs between architectures. `scripts/bench --tune` prints a row for the card at hand.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit::detail {

/// Bounds on one launch. Tests lower them, so that small inputs take the paths of huge ones.
struct launch_limits {
  std::int64_t blocks = (1 << 24) - 1;    ///< AMD needs blocks x threads under 2^32
  std::int64_t narrow = (1 << 30) - 256;  ///< extents and strides up to this use 32-bit arithmetic
  std::int64_t halve_above = 1 << 29;  ///< a job of more bytes is halved, if that makes it narrow
  int table_entries = 1024;            ///< inputs, if the kernel's arguments hold as many
};

struct tuning {
  const char* architecture;  ///< matches every name that starts with it
  bool measured;             ///< false: a guess from the architecture's documents
  int tile_bytes;            ///< size of each of a tile's two images in shared memory
  int transpose_bytes;       ///< the same, for transposes
  int short_run;             ///< unaligned runs under this many bytes go through tiles
  int short_aligned_run;     ///< the same, for runs of whole aligned chunks
  int short_bordered_row;    ///< the same, for rows with borders at their ends
  int thread_chunks;         ///< chunks of a long run that each thread takes; a power of two
  int small_job;             ///< up to this many threads latency rules, and tiles do not pay
  int resident_blocks;       ///< about how many blocks the device runs at once
  bool streaming_stores;     ///< non-temporal stores
  launch_limits limits = {};
};

// The first match wins.
// clang-format off
inline constexpr tuning tuning_table[] = {
    // architecture, measured, tile, transpose, run, aligned, bordered, chunks, small, blocks, streaming
    {"sm_90", true,  16384, 16384, 256, 64, 2048, 2, 262144, 1056, false},
    {"gfx94", false,  6144,  4096, 256, 64, 1024, 2, 262144, 2432, true},
    {"gfx95", false, 12288,  8192, 256, 64, 2048, 2, 262144, 2048, true},
    {"gfx9",  false,  6144,  4096, 256, 64, 1024, 2, 262144,  880, false},
    {"gfx",   false,  6144,  8192, 256, 64, 1024, 2, 262144,  384, false},
    {"",      false,  8192,  8192, 256, 64, 1536, 2, 262144,  768, false},
};
// clang-format on

inline const tuning& tuning_for(const char* architecture) {
  const tuning* row = tuning_table;
  while (std::strncmp(architecture, row->architecture, std::strlen(row->architecture)) != 0) ++row;
  return *row;
}

}  // namespace hipblit::detail
