#pragma once

#include <cstdint>

#include "hipblit/detail/backend/executor.hpp"
#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/device/divider.hpp"
#include "hipblit/status.hpp"

namespace hipblit::detail {

/// `divisor` is from 1 to 2^31 - 1.
inline divider divider_for(std::int64_t divisor) {
  const int shift =
      divisor == 1 ? 31 : 95 - __builtin_clzll(static_cast<std::uint64_t>(divisor - 1));
  return {to_int(divisor), static_cast<std::uint32_t>(divide_up(std::int64_t{1} << shift, divisor)),
          shift};
}

/// For a number's last digit, which is all that is left of it. So nothing depends on `extent`.
inline divider last_divider(std::int64_t extent) { return {to_int(extent), 0, 0}; }

/// One that is always 0.
inline constexpr digit no_digit{{1, 1U << 31, 31}, {1, 1U << 31, 31}};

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
    executor.note_traffic(bytes);
    return {executor, order, admits_next, outgrows_cache || !tuned().caches(bytes)};
  }

  /// Runs `blocks` blocks of a kernel, in one launch unless the grid would be too large.
  template <class Body>
  HIPBLIT_OUT_OF_LINE status launch(const Body& body, std::int64_t blocks,
                                    std::int64_t shared_bytes = 0,
                                    int threads = most_threads<Body>) const {
    const std::int64_t most = tuned().limits.blocks / divide_up(threads, block_threads);
    for (std::int64_t first = 0; first < blocks; first += most) {
      HIPBLIT_TRY(executor.launch(
          body, grid_from(first, lesser(blocks - first, most), shared_bytes, threads)));
    }
    return {};
  }

 private:
  [[nodiscard]] HIPBLIT_OUT_OF_LINE grid grid_from(std::int64_t first, std::int64_t blocks,
                                                   std::int64_t shared_bytes, int threads) const {
    // Blocks that start early and wait take room from other work, which a long job would not repay.
    const bool crowds = order == launch_order::waiting && outgrows_cache;
    return {first,
            blocks,
            to_int(shared_bytes),
            threads,
            crowds || first > 0 ? launch_order::after : order,
            admits_next,
            outgrows_cache};
  }
};

}  // namespace hipblit::detail
