#pragma once

// What differs between architectures. `scripts/bench --tune` measures it, and prints a row for the
// card at hand.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit::detail {

/// Bounds on one launch. Tests lower them, so that small inputs take the paths of huge ones.
struct launch_limits {
  std::int64_t blocks = (1 << 24) - 1;  ///< AMD needs blocks x threads under 2^32
  /// The largest extent or stride for 32-bit arithmetic, in which two of them must add up.
  std::int64_t int32 = (1 << 30) - 256;
  int parts = 1024;  ///< of a list, if the kernel's arguments hold as many
};

/// What select/ estimates a kernel's time from. The tuner fits them all to measured times, so they
/// are near their physical meanings but not equal to them.
struct cost_weights {
  // Nanoseconds.
  float launch, memory_wait, cache_wait;
  float first_tile;  ///< before a launch of tiles has stored anything
  float step;        ///< from one instruction of a thread to its next
  // Nanoseconds of one compute unit's time. Lines and instructions are those of 32 threads.
  float memory_sector, cached_sector, partial_sector;
  float instruction, line, sector_read, sector_written;
  // Instructions of a thread that moves strips.
  float walk, axis, search, look_up;
  float run, strip, window, run_end, stretch;
  float series, new_steps, picks, border_picks, index_picks, direct_strip, lane_load, lane_store,
      row_end;
  float convert;                       ///< for each lane
  float any_types, any_types_in_runs;  ///< for each strip whose types are not fixed
  float direct_waits;                  ///< for each strip
  float square_lines;                  ///< of the cache, for each sector
  // Instructions, and turns of shared memory, of a thread for each tile.
  float tile, pick, pick_turns, tile_end;
  float converted_pick, any_pick;  ///< more for each pick, with fixed types or run-time ones
};

/// Instructions of a thread before its first tile, fitted to the best lengths of series.
struct setup_weights {
  int box = 480, axis = 50, border = 120, table_entry = 120, box_pick = 11, carry = 4, look_up = 14;
  int panels = 210, panel_pick = 27, search_round = 6, op_tables = 1200, op_table = 45;
};

/// How many strips a thread of the direct engine takes, and how far apart.
struct series_shape {
  int unit_threads = 512;  ///< a job is first spread over so many threads of each unit
  int steps = 20;          ///< the most
  /// Neighbouring threads that stay neighbours in memory, and the fewest on a short axis.
  int neighbours = 64, least_neighbours = 8;
};

struct tuning {
  const char* architecture;  ///< matches every name that starts with it
  bool measured;             ///< false: a guess from the architecture's documents

  int units;        ///< compute units; a call uses the device's own number
  int dies;         ///< likewise, where the runtime can tell
  int cache_mib;    ///< what the last level of cache keeps of a job
  int tile_bytes;   ///< the most that a tile writes, if its threads' registers hold so much
  int setup_bytes;  ///< that a block of tiles moves for each instruction of a thread's set-up
  int tiny_bytes;   ///< up to this size, estimating costs the host more than it saves the GPU

  bool streams;    ///< jobs that outgrow the cache take non-temporal loads and stores; AMD only
  int die_blocks;  ///< neighbouring blocks that share a die; a power of two up to 64; AMD only

  cost_weights cost;
  setup_weights setup = {};
  series_shape series = {};
  launch_limits limits = {};
  /// If not negative, a call takes this one of its candidates, counted round, whatever they cost.
  int forced = -1;

  /// About how many blocks the device runs at once.
  [[nodiscard]] int resident_blocks() const { return 8 * units; }
  [[nodiscard]] bool caches(double bytes) const { return bytes <= cache_mib * 1048576.0; }
};

// clang-format off
inline constexpr cost_weights h200_costs = {
    1450, 840, 234, 1450, 0.88F, 0.618F, 0.3F, 1.21F, 0.198F, 0.726F, 0.3F, 1.1F,
    109, 19.8F, 25, 29.4F, 132, 8, 25, 200, 158, 80, 150, 67.5F, 250, 130, 60, 6.82F, 7, 48.4F,
    4.5F, 110, 125, 1.15F, 0.5F, 48.9F, 1.67F, 1, 99, 13, 13};

// The first match wins.
inline constexpr tuning tuning_table[] = {
    //                units dies cache  tile  setup  tiny  streams die
    {"sm_90",  true,  132,  1,   30,    16384, 56, 262144, false,  1,  h200_costs},
    {"gfx94",  false, 304,  8,   256,   16384, 56, 262144, true,   64, h200_costs},
    {"gfx95",  false, 256,  8,   256,   16384, 56, 262144, true,   64, h200_costs},
    {"gfx9",   false, 110,  1,   8,     16384, 56, 262144, false,  1,  h200_costs},
    {"gfx",    false, 48,   1,   64,    16384, 56, 262144, false,  1,  h200_costs},
    {"",       false, 96,   1,   30,    16384, 56, 262144, false,  1,  h200_costs},
};
// clang-format on

inline const tuning& tuning_for(const char* architecture) {
  const tuning* row = tuning_table;
  while (std::strncmp(architecture, row->architecture, std::strlen(row->architecture)) != 0) ++row;
  return *row;
}

}  // namespace hipblit::detail
