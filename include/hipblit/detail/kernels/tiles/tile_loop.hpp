#pragma once

// The tile engine, for runs too short to fill chunks. A block moves a series of tiles that differ
// only in their addresses, and so works out once what each thread does with all of them:
//
//     source           registers        image in shared memory     registers     destination
//   [chunk] --load--> [chunk] --stage--> ..a..b..c..d.. --pick--> [abcd] --store--> [chunk]
//
// The image holds the source's chunks as they are. All rearranging is in the picks: for each lane
// of a destination's chunk, its place in the image. box_tiles.hpp and concat_tiles.hpp are the two
// ways to work those out.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/tiles/swizzle.hpp"
#include "hipblit/detail/kernels/tiles/tile_series.hpp"

namespace hipblit::detail {

/// Picks have 16 bits, and the top one stands for a border's constant.
inline constexpr int max_image_bytes = 1 << 15;

/// `n / d`, for both under 2^16, given `small_reciprocal(d)`.
HIPBLIT_INLINE int small_quotient(int n, std::uint32_t reciprocal) {
  return to_int(multiply_high(static_cast<std::uint32_t>(n + 1), reciprocal));
}
HIPBLIT_INLINE std::uint32_t small_reciprocal(int d) {
  return UINT32_MAX / static_cast<std::uint32_t>(d);
}

/// One aligned chunk of global memory in each tile of a series, or some bytes of it.
struct tile_slot {
  static constexpr std::uint32_t partial = 1, whole = 2;

  address at = 0;
  int step = 0;  ///< to the next tile
  /// The rest, in one register. From the top: channel, from, to, a load's place in the image, and
  /// in the place's two spare bits one of the above, or neither if the slot is idle.
  std::uint32_t packed = 0;

  /// Bytes `from` up to `to` may reach past the chunk, or miss it.
  HIPBLIT_INLINE void cover(int from, int to) {
    from = greater(from, 0);
    to = lesser(to, chunk_bytes);
    const std::uint32_t some =
        from < to ? static_cast<std::uint32_t>(from << 20 | (to - 1) << 16) | partial : 0;
    packed |= to - from == chunk_bytes ? whole : some;
  }

  /// Covers what lies from `low` up to `high` in the first tile.
  HIPBLIT_INLINE void cover_within(address low, address high) {
    if (at >= low && at <= high - chunk_bytes) {
      packed |= whole;
    } else {
      cover(to_int(clamped(low - at, 0, chunk_bytes)), to_int(clamped(high - at, 0, chunk_bytes)));
    }
  }

  HIPBLIT_INLINE static constexpr std::uint32_t channel_bits(int channel) {
    return static_cast<std::uint32_t>(channel) << 24;
  }

  [[nodiscard]] HIPBLIT_INLINE bool is(std::uint32_t kinds) const { return (packed & kinds) != 0; }
  [[nodiscard]] HIPBLIT_INLINE bool is_idle() const { return !is(whole | partial); }
  [[nodiscard]] HIPBLIT_INLINE int channel() const { return to_int(packed >> 24); }
  [[nodiscard]] HIPBLIT_INLINE int from() const { return to_int(packed >> 20 & 15); }
  [[nodiscard]] HIPBLIT_INLINE int to() const { return to_int(packed >> 16 & 15) + 1; }
  [[nodiscard]] HIPBLIT_INLINE int place() const { return to_int(packed & 0xfffc); }
};

/// As many slots as fit 80 registers, and so three blocks on an NVIDIA multiprocessor. Stores of
/// bytes hold the most picks. Spare loads serve overhangs, steps and misaligned spans.
struct thread_slots {
  int loads, stores;

  static constexpr thread_slots of(std::int64_t source_lane, std::int64_t dest_lane,
                                   bool own_steps = false) {
    // By the source's lane, then the destination's: 1, 2, 4 and 8 bytes.
    constexpr thread_slots by_lanes[4][4] = {{{4, 2}, {3, 3}, {3, 4}, {3, 4}},
                                             {{4, 2}, {4, 3}, {3, 4}, {3, 4}},
                                             {{5, 1}, {5, 2}, {4, 3}, {3, 4}},
                                             {{5, 1}, {5, 1}, {5, 2}, {4, 3}}};
    if (own_steps && source_lane == 2 && dest_lane == 2) return {4, 2};
    return by_lanes[__builtin_ctz(static_cast<unsigned>(source_lane))]
                   [__builtin_ctz(static_cast<unsigned>(dest_lane))];
  }
};

/// What one thread does with each tile. `StageOp` changes the source's chunks on their way into the
/// image, and `PickOp` the lanes on their way out. `OwnSteps` says that slots differ in their
/// steps.
template <class StageOp, class PickOp, bool OwnSteps = false>
struct tile_thread {
  using lane = typename PickOp::source_lane;
  static constexpr int source_bytes = sizeof(lane);
  static constexpr int dest_bytes = sizeof(typename PickOp::dest_lane);
  static constexpr int chunk_lanes = chunk_bytes / dest_bytes;

  static constexpr thread_slots slot_counts = thread_slots::of(source_bytes, dest_bytes, OwnSteps);
  static constexpr int load_slots = slot_counts.loads;
  static constexpr int store_slots = slot_counts.stores;
  static constexpr int registers = 80;
  /// Picks are worked out so many at a time, which bounds the registers that it takes.
  static constexpr int group_lanes = lesser(chunk_lanes, 8);

  tile_slot loads[load_slots];
  tile_slot stores[store_slots];
  std::uint32_t picks[store_slots][chunk_lanes / 2];
  chunk loaded[load_slots];
  chunk picked[store_slots];

  /// `find(lane, places)` gives the places of a group of lanes from `lane`. Their low halves count.
  template <class Find>
  HIPBLIT_INLINE void set_picks(int slot, const swizzle& swizzled, Find find) {
    HIPBLIT_ROLLED
    for (int first = 0; first < chunk_lanes; first += group_lanes) {
      int places[group_lanes];
      find(first, places);
      // Earlier groups move down, since a run-time index would put the picks in memory.
      HIPBLIT_UNROLL
      for (int i = 0; i < chunk_lanes / 2; ++i) {
        const int l = 2 * i - (chunk_lanes - group_lanes);
        picks[slot][i] = l < 0 ? picks[slot][i + group_lanes / 2]
                               : swizzled(pack_halves(static_cast<std::uint32_t>(places[l]),
                                                      static_cast<std::uint32_t>(places[l + 1])));
      }
    }
  }

  /// Starts all of a tile's loads, and waits for none. Registers alone hold too few bytes in
  /// flight, so it may also ask the cache for the next tile.
  template <class Block>
  HIPBLIT_INLINE void load(const Block& block, bool prefetch) {
    HIPBLIT_UNROLL
    for (int i = 0; i < load_slots; ++i) {
      if (loads[i].is(tile_slot::whole)) loaded[i] = block.template load<chunk>(loads[i].at);
      loads[i].at += loads[i].step;
    }
    if (!prefetch) return;
    HIPBLIT_UNROLL
    for (const tile_slot& slot : loads) {
      if (slot.is(tile_slot::whole)) block.prefetch(slot.at);
    }
  }

  template <class Block>
  HIPBLIT_INLINE void stage(const Block& block) {
    std::uint32_t kinds = 0;
    HIPBLIT_UNROLL
    for (int i = 0; i < load_slots; ++i) {
      renew(loads[i].packed);
      kinds |= loads[i].packed;
    }
    // With no load to wait for, AMD would wait for its stores.
    if ((kinds & (tile_slot::whole | tile_slot::partial)) == 0) return;
    HIPBLIT_UNROLL
    for (chunk& c : loaded) renew(c);
    if ((kinds & tile_slot::partial) != 0) stage_ends(block);
    HIPBLIT_UNROLL
    for (int i = 0; i < load_slots; ++i) {
      if (loads[i].is(tile_slot::whole)) {
        const chunk c = StageOp{}(block, {{loaded[i]}}, loads[i].channel());
        block.put(loads[i].place() & -chunk_bytes, swizzle::words_of(c, loads[i].place()));
      }
    }
  }

  /// `finish(chunk, picks, channel)` may amend what `op` has made of the lanes.
  template <class Block, class Finish>
  HIPBLIT_INLINE void pick(const Block& block, const PickOp& op, Finish finish) {
    constexpr std::uint32_t place_mask = PickOp::converts ? max_image_bytes - 1 : 0xffff;
    HIPBLIT_UNROLL
    for (int i = 0; i < store_slots; ++i) {
      picked[i] = {};  // so that the last tile's are not kept
      if (stores[i].is_idle()) continue;
      HIPBLIT_UNROLL
      for (std::uint32_t& two : picks[i]) renew(two);
      const auto read = [&](int l) {
        return read_lane(block, to_int(picks[i][l / 2] >> 16 * (l % 2) & place_mask));
      };
      picked[i] = op(block, lanes<lane, chunk_lanes>::from(read), stores[i].channel());
      finish(picked[i], picks[i], stores[i].channel());
    }
  }

  template <class Block>
  HIPBLIT_INLINE void store(const Block& block, const tile_repeats& repeats) {
    std::uint32_t kinds = repeats.count > 1 ? tile_slot::partial : 0;
    HIPBLIT_UNROLL
    for (int i = 0; i < store_slots; ++i) {
      renew(stores[i].packed);
      kinds |= stores[i].packed;
      if (stores[i].is(tile_slot::whole)) block.store(stores[i].at, picked[i]);
    }
    if ((kinds & tile_slot::partial) != 0) store_rest(block, repeats);
    HIPBLIT_UNROLL
    for (tile_slot& slot : stores) slot.at += slot.step;
  }

 private:
  /// The swizzle moves words, and so may swap the two of a long lane.
  template <class Block>
  HIPBLIT_INLINE static lane_word<lane> read_lane(const Block& block, int place) {
    if constexpr (source_bytes == 8) {
      return block.template get<std::uint32_t>(place) |
             std::uint64_t{block.template get<std::uint32_t>(place ^ 4)} << 32;
    } else {
      return block.template get<lane>(place);
    }
  }

  /// Partial chunks, and all repeats.
  template <class Block>
  HIPBLIT_INLINE void store_rest(const Block& block, const tile_repeats& repeats) const {
    HIPBLIT_ROLLED
    for (int r = 0; r < repeats.count; ++r) {
      HIPBLIT_UNROLL
      for (int i = 0; i < store_slots; ++i) {
        const address at = stores[i].at + std::int64_t{r} * repeats.step;
        // The shift is 0, which nvcc cannot know. Or it would hold each byte's test in a register.
        const tile_slot slot{at, 0, stores[i].packed >> misalignment(at)};
        if (r > 0 && slot.is(tile_slot::whole)) block.store(at, picked[i]);
        if (slot.is(tile_slot::partial))
          store_some(block, at, picked[i], slot.from(), slot.to(), dest_bytes);
      }
    }
  }

  /// Chunks that hang over an end of the source. A view has just two, so size matters, not speed.
  template <class Block>
  HIPBLIT_INLINE void stage_ends(const Block& block) const {
    HIPBLIT_UNROLL
    for (const tile_slot& slot : loads) {
      if (!slot.is(tile_slot::partial)) continue;
      HIPBLIT_ROLLED
      for (int byte = slot.from(); byte < slot.to(); ++byte) {
        const chunk one =
            StageOp{}(block, {{{{block.template load<std::uint8_t>(slot.at - slot.step + byte)}}}},
                      slot.channel());
        block.put(slot.place() ^ byte, static_cast<std::uint8_t>(one.word[0]));
      }
    }
  }
};

/// Moves `tiles` tiles, of which `threads` have started to load the first.
template <class Block, class Threads, class PickOp, class Finish>
HIPBLIT_INLINE void move_tiles(const Block& block, Threads& threads, int tiles, bool prefetch,
                               const PickOp& op, const tile_repeats& repeats, Finish finish) {
  // A tile is stored only once the next has arrived. AMD counts loads and stores in one queue, and
  // in the other order a wait for the loads would be a wait for the stores behind them too.
  HIPBLIT_ROLLED
  for (int tile = 0;; ++tile) {
    if (tile < tiles) block.barrier();
    block.threads([&](int thread) {
      if (tile < tiles) threads[thread].stage(block);
      if (tile > 0) threads[thread].store(block, repeats);
      if (tile + 1 < tiles) threads[thread].load(block, prefetch && tile + 2 < tiles);
    });
    if (tile == tiles) return;
    block.barrier();
    block.threads([&](int thread) { threads[thread].pick(block, op, finish); });
  }
}

}  // namespace hipblit::detail
