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

#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/ops/verbatim.hpp"
#include "hipblit/detail/kernels/tiles/swizzle.hpp"
#include "hipblit/detail/kernels/tiles/tile_series.hpp"
#include "hipblit/detail/kernels/tiles/tile_slot.hpp"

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

/// What one thread does with each tile. `StageOp` changes the source's chunks on their way into the
/// image, and `PickOp` the lanes on their way out.
template <class StageOp, class PickOp, tile_views Views>
struct tile_thread {
  static constexpr int least_lane = sizeof(typename PickOp::dest_lane);
  static constexpr int most_lanes = chunk_bytes / least_lane;

  /// Most tiles load no more than this.
  static constexpr int usual_loads = 2;
  static constexpr thread_slots slot_counts =
      thread_slots::of(sizeof(typename PickOp::source_lane), least_lane, Views);
  static constexpr int load_slots = slot_counts.loads;
  static constexpr int store_slots = slot_counts.stores;
  /// For four blocks on an NVIDIA multiprocessor, three that do arithmetic, or two of large tiles.
  static constexpr int registers =
      Views == tile_views::indexed ? 128 : (PickOp::converts && PickOp::table_bytes == 0 ? 80 : 64);
  /// Picks are worked out so many at a time, which bounds the registers that it takes.
  static constexpr int group_lanes = lesser(most_lanes, PickOp::converts ? 4 : 8);

  bool has_more_loads;  ///< than the usual ones, in any of the block's threads
  tile_slot loads[load_slots];
  tile_slot stores[store_slots];
  std::uint32_t picks[store_slots][most_lanes / 2];
  chunk loaded[load_slots];
  chunk picked[store_slots];

  /// In a scatter, a bit for each lane of a store that is written. 0 if no index is missing.
  std::uint32_t named_lanes[Views == tile_views::indexed ? store_slots : 1];

  template <class F>
  HIPBLIT_INLINE void for_each_load(F f) const {
    HIPBLIT_UNROLL
    for (int i = 0; i < load_slots; ++i) {
      if (i == usual_loads && !has_more_loads) return;
      f(i);
    }
  }

  /// `find(first, places)` gives the places of a group of lanes. Their low halves count.
  template <class Find>
  HIPBLIT_INLINE void set_picks(int slot, lane_size<PickOp> lane, const swizzle& swizzled,
                                Find find) {
    // Later groups come first and move up, since a run-time index would put the picks in memory.
    HIPBLIT_ROLLED
    for (int first = greater(lane.lanes_in(chunk_bytes) - group_lanes, 0); first >= 0;
         first -= group_lanes) {
      int places[group_lanes];
      find(first, places);
      HIPBLIT_UNROLL
      for (int i = most_lanes / 2 - 1; i >= 0; --i) {
        picks[slot][i] = 2 * i >= group_lanes
                             ? picks[slot][i - group_lanes / 2]
                             : swizzled(pack_halves(static_cast<std::uint32_t>(places[2 * i]),
                                                    static_cast<std::uint32_t>(places[2 * i + 1])));
      }
    }
  }

  /// Has a store skip the lanes whose bits are set in `holes`.
  HIPBLIT_INLINE void leave_out(int slot, lane_size<PickOp> lane, std::uint32_t holes) {
    tile_slot& own = stores[slot];
    const std::uint32_t covered =
        own.is(tile_slot::whole) ? bit_range(0, lane.lanes_in(chunk_bytes))
                                 : bit_range(lane.lanes_in(own.from()), lane.lanes_in(own.to()));
    if ((covered & holes) == 0) return;
    named_lanes[slot] = covered & ~holes;
    if (named_lanes[slot] == 0) own.packed &= ~(tile_slot::whole | tile_slot::partial);
  }

  /// Starts the loads of the first of so many `tiles`, and waits for none. Registers alone hold too
  /// few bytes in flight, so it may also ask the cache for the second.
  template <class Block>
  HIPBLIT_INLINE void load(const Block& block, int tiles, bool prefetch) {
    // Or these would hold their registers while the last tile is stored.
    HIPBLIT_UNROLL
    for (int i = usual_loads; i < load_slots; ++i) forget(loaded[i]);
    for_each_load([&](int i) {
      if (tiles > 0 && loads[i].is(tile_slot::whole))
        loaded[i] = block.template load<chunk>(loads[i].at());
      advance(loads[i]);
    });
    if (!prefetch || tiles < 2) return;
    for_each_load([&](int i) {
      if (loads[i].is(tile_slot::whole)) block.prefetch(loads[i].at());
    });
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
    for_each_load([&](int i) {
      if (!loads[i].is(tile_slot::whole)) return;
      const chunk c = StageOp{}(block, {{loaded[i]}}, loads[i].channel());
      block.put(loads[i].place() & -chunk_bytes, swizzle::words_of(c, loads[i].place()));
    });
  }

  /// `finish(chunk, picks, channel)` may amend what `op` has made of the lanes.
  template <class Block, class Fetched, class Finish>
  HIPBLIT_INLINE void pick(const Block& block, const PickOp& op, const Fetched& fetched,
                           lane_size<PickOp> lane, Finish finish) {
    HIPBLIT_UNROLL
    for (auto& own : picks) {
      HIPBLIT_UNROLL
      for (std::uint32_t& pair : own) renew(pair);
    }
    if constexpr (!PickOp::converts) {
      if (lane.bytes() == 4)
        return pick_with(block, verbatim_lanes<std::uint32_t>{}, fetched, finish);
      if (lane.bytes() == 2)
        return pick_with(block, verbatim_lanes<std::uint16_t>{}, fetched, finish);
    }
    pick_with(block, op, fetched, finish);
  }

  template <class Block>
  HIPBLIT_INLINE void store(const Block& block, lane_size<PickOp> lane,
                            const tile_repeats& repeats) {
    std::uint32_t kinds = repeats.count > 1 ? tile_slot::partial : 0;
    HIPBLIT_UNROLL
    for (int i = 0; i < store_slots; ++i) {
      renew(stores[i].packed);
      if constexpr (Views == tile_views::indexed) renew(named_lanes[i]);
      kinds |= stores[i].packed;
      if (has_holes(i)) {
        store_lanes<most_lanes>(block, lane.bytes(), named_lanes[i], picked[i],
                                evenly{stores[i].at(), lane.bytes()});
      } else if (stores[i].is(tile_slot::whole)) {
        block.store(stores[i].at(), picked[i]);
      }
    }
    if ((kinds & tile_slot::partial) != 0) store_rest(block, repeats);
    HIPBLIT_UNROLL
    for (tile_slot& slot : stores) advance(slot);
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE bool has_holes(int slot) const {
    return Views == tile_views::indexed && named_lanes[slot] != 0;
  }

  HIPBLIT_INLINE static void advance(tile_slot& slot) {
    if constexpr (Views == tile_views::several) {
      slot.base += std::int64_t{slot.step} * chunk_bytes;
    } else {
      slot.offset += static_cast<std::uint32_t>(slot.step);
      renew(slot.offset);
    }
  }

  template <class Block, class Op, class Fetched, class Finish>
  HIPBLIT_INLINE void pick_with(const Block& block, const Op& op, const Fetched& fetched,
                                Finish finish) {
    using lane = typename Op::source_lane;
    constexpr int count = chunk_bytes / sizeof(typename Op::dest_lane);
    constexpr std::uint32_t place_mask = Op::converts ? max_image_bytes - 1 : 0xffff;
    HIPBLIT_UNROLL
    for (int i = 0; i < store_slots; ++i) {
      picked[i] = {};  // so that the last tile's are not kept
      // The first slot is too seldom idle to be worth a test.
      if (i > 0 && stores[i].is_idle()) continue;
      const auto read = [&](int l) {
        return read_lane<lane>(block, to_int(picks[i][l / 2] >> 16 * (l % 2) & place_mask));
      };
      picked[i] = op(block, lanes<lane, count>::from(read), stores[i].channel(), fetched);
      finish(picked[i], picks[i], stores[i].channel());
    }
  }

  /// The swizzle moves words, and so may swap the two of a long lane.
  template <class Lane, class Block>
  HIPBLIT_INLINE static lane_word<Lane> read_lane(const Block& block, int place) {
    if constexpr (sizeof(Lane) == 8) {
      return block.template get<std::uint32_t>(place) |
             std::uint64_t{block.template get<std::uint32_t>(place ^ 4)} << 32;
    } else {
      return block.template get<Lane>(place);
    }
  }

  /// Partial chunks, and all repeats.
  template <class Block>
  HIPBLIT_INLINE void store_rest(const Block& block, const tile_repeats& repeats) const {
    HIPBLIT_ROLLED
    for (int r = 0; r < repeats.count; ++r) {
      HIPBLIT_UNROLL
      for (int i = 0; i < store_slots; ++i) {
        const address at = stores[i].at() + std::int64_t{r} * repeats.step;
        // The shift is 0, which nvcc cannot know. Or it would hold each byte's test in a register.
        const tile_slot slot{at, 0, 0, stores[i].packed >> misalignment(at)};
        if (r > 0 && slot.is(tile_slot::whole)) block.store(at, picked[i]);
        if (slot.is(tile_slot::partial) && !has_holes(i))
          store_some(block, at, picked[i], slot.from(), slot.to(), least_lane);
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
        const chunk one = StageOp{}(
            block, {{{{block.template load<std::uint8_t>(slot.at(-1) + byte)}}}}, slot.channel());
        block.put(slot.place() ^ byte, static_cast<std::uint8_t>(one.word[0]));
      }
    }
  }
};

/// Moves `tiles` tiles, of which `threads` have started to load the first.
template <class Block, class Threads, class PickOp, class Finish>
HIPBLIT_INLINE void move_tiles(const Block& block, Threads& threads, int tiles, bool prefetch,
                               const PickOp& op, lane_size<PickOp> lane,
                               const tile_repeats& repeats, Finish finish) {
  const auto fetched = op.fetch(block);
  // A tile is stored only once the next has arrived. AMD counts loads and stores in one queue, and
  // in the other order a wait for the loads would be a wait for the stores behind them too.
  HIPBLIT_ROLLED
  for (bool has_picked = false;; has_picked = true, --tiles) {
    if (tiles > 0) block.barrier();
    block.threads([&](int thread) {
      if (tiles > 0) threads[thread].stage(block);
      if (has_picked) threads[thread].store(block, lane, repeats);
      threads[thread].load(block, tiles - 1, prefetch);
    });
    if (tiles == 0) return;
    block.barrier();
    block.threads([&](int thread) { threads[thread].pick(block, op, fetched, lane, finish); });
  }
}

}  // namespace hipblit::detail
