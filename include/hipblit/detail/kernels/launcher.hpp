#pragma once

#include <cstdint>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/support/math.hpp"
#include "hipblit/status.hpp"

namespace hipblit::detail {

/// Runs `blocks` blocks of a kernel, in one launch unless the grid would be too large.
template <class Executor, class Body>
status launch(const Executor& executor, const Body& body, std::int64_t blocks,
              std::int64_t shared_bytes = 0) {
  const std::int64_t most = executor.tuned().limits.blocks;
  for (std::int64_t first = 0; first < blocks; first += most) {
    HIPBLIT_TRY(
        executor.launch(body, grid{first, lesser(blocks - first, most), to_int(shared_bytes)}));
  }
  return {};
}

/// The most threads or rows that a 32-bit kernel numbers.
inline constexpr std::int64_t max_int32_count = INT32_MAX - block_threads;

/// The size of a tile's images: smaller than the tuned one if that would leave the device idle.
inline std::int64_t tile_budget(int tuned_bytes, std::int64_t job_bytes, const tuning& tuned) {
  constexpr int least = 2048;
  return clamped(job_bytes / divide_up(tuned.resident_blocks, 4), lesser(least, tuned_bytes),
                 tuned_bytes);
}

/// Whole sectors of rows where that wastes little, so that tiles of packed rows start aligned.
inline std::int64_t round_tile_rows(std::int64_t rows) {
  return rows >= 3 * std::int64_t{sector_bytes}
             ? round_down(rows, sector_bytes)
             : (rows >= 16 ? round_down(rows, 8) : greater(rows, 1));
}

}  // namespace hipblit::detail
