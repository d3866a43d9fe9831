#pragma once

#include <cstdint>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/support/math.hpp"
#include "hipblit/status.hpp"

namespace hipblit::detail {

/// The most threads or rows that a 32-bit kernel numbers, with room for idle ones after them.
inline constexpr std::int64_t max_int32_count = INT32_MAX - (1 << 20);

/// An executor, and when its next launch may start.
template <class Executor>
struct launcher {
  const Executor& executor;
  launch_order order = launch_order::after;
  bool admits_next = false;  ///< a later launch of the call will start alongside this work's last

  bool outgrows_cache = false;

  [[nodiscard]] const tuning& tuned() const { return executor.tuned(); }

  /// For piece `i` of this work, where no piece reads or writes what another writes, and each
  /// launches something. Once the first has waited for the stream, the others need not.
  [[nodiscard]] launcher overlapping(std::int64_t i, bool is_last) const {
    const bool follows = i > 0 || order == launch_order::alongside;
    return {executor, follows ? launch_order::alongside : launch_order::after,
            !is_last || admits_next, outgrows_cache};
  }
  /// For a piece of this work that must follow the last.
  [[nodiscard]] launcher in_order() const {
    return {executor, launch_order::after, false, outgrows_cache};
  }
  /// For a call that reads and writes so many `bytes`.
  [[nodiscard]] launcher moving(double bytes) const {
    return {executor, order, admits_next, outgrows_cache || !tuned().caches(bytes)};
  }

  /// Runs `blocks` blocks of a kernel, in one launch unless the grid would be too large.
  template <class Body>
  HIPBLIT_OUT_OF_LINE status launch(const Body& body, std::int64_t blocks,
                                    std::int64_t shared_bytes = 0) const {
    for (std::int64_t first = 0; first < blocks; first += tuned().limits.blocks)
      HIPBLIT_TRY(executor.launch(body, grid_from(first, blocks, shared_bytes)));
    return {};
  }

 private:
  [[nodiscard]] HIPBLIT_OUT_OF_LINE grid grid_from(std::int64_t first, std::int64_t blocks,
                                                   std::int64_t shared_bytes) const {
    // Blocks that start early and wait take room from other work, which a long job would not repay.
    const bool crowds = order == launch_order::waiting && outgrows_cache;
    return {first,
            lesser(blocks - first, tuned().limits.blocks),
            to_int(shared_bytes),
            crowds || first > 0 ? launch_order::after : order,
            admits_next,
            outgrows_cache};
  }
};

}  // namespace hipblit::detail
