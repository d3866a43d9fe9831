#pragma once

// How large tiles are, and which of them a block takes.

#include <cstdint>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/kernels/tiles/tile_slot.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// What a kernel's threads and the size of the work allow a tile.
struct tile_budget {
  int source_lane, dest_lane;  ///< in bytes
  int load_slots, store_slots;
  int thread_picks;
  int setup_bytes;
  int enough_blocks;
  const setup_weights* setup;

  /// Half as many again as a tile stores, for overhangs and misaligned spans.
  static int loads_within(thread_slots each, const tuning& tuned) {
    return lesser(tuned.tile_bytes / chunk_bytes * 3 / 2, each.loads * block_threads);
  }

  /// For a launch that writes so many `bytes`.
  static tile_budget of(int source_lane, int dest_lane, thread_slots each, std::int64_t bytes,
                        const tuning& tuned) {
    // For their registers, at most half as many of these blocks are resident. A launch keeps the
    // device busy with a quarter, and its tiles shrink if there are fewer than two thirds.
    const int enough_blocks = divide_up(tuned.resident_blocks(), 4);
    const std::int64_t share = bytes / chunk_bytes / divide_up(2 * tuned.resident_blocks(), 3);
    const int most_stores = lesser(tuned.tile_bytes / chunk_bytes, each.stores * block_threads);
    return {source_lane,
            dest_lane,
            loads_within(each, tuned),
            to_int(lesser(round_up(share + 1, block_threads), most_stores)),
            each.stores * chunk_bytes / dest_lane,
            tuned.setup_bytes,
            enough_blocks,
            &tuned.setup};
  }

  /// For a launch of so many `tiles`, which on average read and write `moved_bytes`. Short series
  /// end the launch evenly. Long ones share the set-up, which takes a thread so many
  /// `instructions`.
  [[nodiscard]] int series_length(std::int64_t tiles, std::int64_t moved_bytes,
                                  int instructions) const {
    constexpr int longest = 32;  // no longer one has been measured
    const std::int64_t wanted = divide_up(std::int64_t{instructions} * setup_bytes, moved_bytes);
    return to_int(lesser(divide_up(tiles, enough_blocks), lesser(wanted, longest)));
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
