#pragma once

// How large tiles are, and which of them a block takes.

#include <cstdint>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// What a kernel's threads and the size of the work allow a tile.
struct tile_budget {
  int source_lane, dest_lane;  ///< in bytes
  int load_slots, store_slots;
  int block_tiles, chunk_lanes;
  int enough_blocks;

  /// Half as many again as a tile stores, for overhangs and misaligned spans.
  static int loads_within(int thread_slots, const tuning& tuned) {
    return lesser(tuned.tile_bytes / chunk_bytes * 3 / 2, thread_slots * block_threads);
  }

  /// `Thread` is a tile_thread, and `bytes` what the launch writes.
  template <class Thread>
  static tile_budget of(std::int64_t bytes, const tuning& tuned) {
    // For their registers, under half as many of these blocks are resident. A launch keeps the
    // device busy with a quarter, and its tiles shrink if there are fewer than two thirds.
    const int enough_blocks = divide_up(tuned.resident_blocks, 4);
    const std::int64_t share = bytes / chunk_bytes / divide_up(2 * tuned.resident_blocks, 3);
    const int most_stores = tuned.tile_bytes / chunk_bytes;
    return {Thread::source_bytes,
            Thread::dest_bytes,
            loads_within(Thread::load_slots, tuned),
            to_int(lesser(round_up(share + 1, block_threads),
                          lesser(most_stores, Thread::store_slots * block_threads))),
            tuned.block_tiles,
            Thread::chunk_lanes,
            enough_blocks};
  }

  /// For a launch of so many tiles. Short series keep the blocks close together in memory and end
  /// the launch evenly; long ones share the set-up. That costs as much as 24 lanes of a chunk for a
  /// plain tile of bytes, and some tiles have `extra_lanes` more.
  [[nodiscard]] int series_length(std::int64_t tiles, int extra_lanes) const {
    constexpr int fixed_lanes = 8;
    const int wanted = divide_up(block_tiles * (fixed_lanes + chunk_lanes + extra_lanes),
                                 fixed_lanes + chunk_bytes);
    return to_int(lesser(divide_up(tiles, enough_blocks), wanted));
  }
  /// The gaps that keep an image's rows aligned may add a quarter to it.
  [[nodiscard]] int image_bytes() const { return load_slots * chunk_bytes * 5 / 4; }
};

/// Deals the tiles along one axis to blocks. The tiles of a series must be alike: whole, clear of
/// any border, and aligned in the same way, which may take a `period` of several. Each of the
/// others has a block to itself. With period 2 and length 3:
///
///     tile    0 | 1  2  3  4  5  6 | 7  8  9  10 11 | 12
///     block   0 | 2  3  2  3  2  3 | 4  5  4  5  4  | 1
struct tile_series {
  int first_alike = 0, alike = 0;
  int singles = 0;
  int period_bits = 0;
  int length = 1;

  struct share {
    int first, count;
  };

  /// Tiles `begin` up to `end` of `tiles` are alike but for alignment. `period` is a power of two,
  /// and no side's tiles are more than `widest_step` bytes apart.
  static tile_series of(int tiles, int begin, int end, int period, std::int64_t widest_step,
                        int most) {
    const int rounds = divide_up(greater(end - begin, 0), period);
    if (rounds < 2 || most < 2 || widest_step * period > INT32_MAX) return {0, 0, tiles};
    return {begin, end - begin, tiles - (end - begin), __builtin_ctz(static_cast<unsigned>(period)),
            divide_up(rounds, divide_up(rounds, most))};
  }

  [[nodiscard]] int blocks() const {
    return singles + (divide_up(alike, length << period_bits) << period_bits);
  }

  /// The count may be 0.
  [[nodiscard]] HIPBLIT_INLINE share share_of(int block) const {
    if (block < singles) return {block < first_alike ? block : block + alike, 1};
    block -= singles;
    const int last_phase = (1 << period_bits) - 1;
    const int first = (block & ~last_phase) * length + (block & last_phase);
    return {first_alike + first, lesser((alike - first + last_phase) >> period_bits, length)};
  }
};

/// Each picked chunk is stored so many times, `step` apart: once, unless an outer axis is
/// broadcast.
struct tile_repeats {
  int count = 1, step = 0;
};

/// After how many steps of `bytes` an address is aligned as before, modulo a power of two.
inline int alignment_period(std::int64_t bytes, int modulus) {
  return modulus / common_alignment(bytes, modulus);
}

}  // namespace hipblit::detail
