#pragma once

// The lanes of a chunk: elements, or pieces of 1 to 8 bytes that move as one.

#include <cstdint>

#include "hipblit/detail/kernels/chunks.hpp"

namespace hipblit::detail {

/// A value in a register of its own for each lane.
template <class T, int Count>
struct lane_group {
  T lane[static_cast<unsigned>(Count)];

  /// From `f(i)` for each lane in order.
  template <class F>
  HIPBLIT_INLINE static lane_group from(F f) {
    lane_group result;
    HIPBLIT_UNROLL
    for (int i = 0; i < Count; ++i) result.lane[i] = static_cast<T>(f(i));
    return result;
  }

  template <class U, class F>
  [[nodiscard]] HIPBLIT_INLINE lane_group<U, Count> map(F f) const {
    return lane_group<U, Count>::from([&](int i) { return f(lane[i]); });
  }

  /// Sets each lane to `f(i, lane[i])`, with one copy of `f`. The lanes go round, since a run-time
  /// index would put them in memory.
  template <class F>
  HIPBLIT_INLINE void replace_in_turn(F f) {
    HIPBLIT_ROLLED
    for (int i = 0; i < Count; ++i) {
      const T done = f(i, lane[0]);
      *this = from([&](int l) { return l + 1 < Count ? lane[(l + 1) % Count] : done; });
    }
  }
};

/// `Count` lanes, packed into as many chunks as they need.
template <class Lane, int Count>
struct lanes {
  static constexpr int lane_bytes = sizeof(Lane);
  static constexpr int chunks = divide_up(Count * lane_bytes, chunk_bytes);

  chunk part[static_cast<unsigned>(chunks)];

  /// `i` must be a constant, once loops are unrolled.
  HIPBLIT_INLINE Lane operator[](int i) const {
    const int byte = i * lane_bytes;
    const std::uint32_t* word = &part[byte / chunk_bytes].word[byte / 4 % 4];
    if constexpr (lane_bytes == 8) {
      return join_words(word[0], word[1]);
    } else {
      return static_cast<Lane>(word[0] >> 8 * (byte % 4));
    }
  }

  /// From `lane(i)`, which gives a lane's bits in a lane_word, for each i in order.
  template <class F>
  HIPBLIT_INLINE static lanes from(F lane) {
    const auto bits = lane_group<lane_word<Lane>, Count>::from(lane);
    lanes result{};
    HIPBLIT_UNROLL
    for (int word = 0; word < divide_up(Count * lane_bytes, 4); ++word) {
      const int i = 4 * word / lane_bytes;
      auto packed =
          static_cast<std::uint32_t>(bits.lane[i] >> (lane_bytes == 8 ? word % 2 * 32 : 0));
      if constexpr (lane_bytes == 1) packed = pack_bytes(packed, bits.lane[i + 1]);
      if constexpr (lane_bytes == 2) packed = pack_halves(packed, bits.lane[i + 1]);
      if constexpr (lane_bytes == 1 && Count > 2)
        packed = pack_halves(packed, pack_bytes(bits.lane[i + 2], bits.lane[i + 3]));
      result.part[word / 4].word[word % 4] = packed;
    }
    return result;
  }
};

/// Bits `from` up to `to`, where `from <= to`.
HIPBLIT_INLINE constexpr std::uint32_t bit_range(int from, int to) {
  return (1U << to) - (1U << from);
}

/// Calls `f` with an unsigned integer of 1, 2, 4 or 8 `bytes`, of which a chunk holds `Count`.
template <int Count = 2, class F>
HIPBLIT_INLINE void with_lane(int bytes, F f) {
  if (bytes == 1) return f(std::uint8_t{});
  if constexpr (Count <= 8) {
    if (bytes == 2 || Count > 4) return f(std::uint16_t{});
  }
  if constexpr (Count <= 4) {
    if (bytes == 4 || Count > 2) return f(std::uint32_t{});
  }
  if constexpr (Count <= 2) f(std::uint64_t{});
}

/// At most `Most` lanes of a chunk, which are loaded one at a time.
template <class Lane, int Most>
struct lanes_in_flight {
  static constexpr int count = lesser<int>(Most, chunk_bytes / sizeof(Lane));

  lane_group<lane_word<Lane>, count> loaded;

  /// For those whose bits are set in `wanted`; the others are 0. `next(i)` gives the address of
  /// each in order, wanted or not.
  template <class Block, class Next>
  HIPBLIT_INLINE static lanes_in_flight start(const Block& block, std::uint32_t wanted, Next next) {
    return {decltype(loaded)::from([&](int i) {
      const address at = next(i);
      return (wanted & 1U << i) != 0 ? lane_word<Lane>{block.template load<Lane>(at)} : 0;
    })};
  }

  /// Renewed, or AMD's compiler would pack each lane, and so wait for it, before it loads the next.
  [[nodiscard]] HIPBLIT_INLINE chunk packed() const {
    return lanes<Lane, count>::from([&](int i) { return renewed(loaded.lane[i]); }).part[0];
  }
};

/// The same, for lanes of so many `bytes`.
template <int Most, class Block, class Next>
HIPBLIT_INLINE chunk load_lanes(const Block& block, int bytes, std::uint32_t wanted, Next next) {
  chunk found{};
  with_lane(bytes, [&](auto zero) {
    found = lanes_in_flight<decltype(zero), Most>::start(block, wanted, next).packed();
  });
  return found;
}

/// The inverse.
template <int Most, class Block, class Next>
HIPBLIT_INLINE void store_lanes(const Block& block, int bytes, std::uint32_t wanted, const chunk& c,
                                Next next) {
  with_lane(bytes, [&](auto zero) {
    constexpr int count = lesser<int>(Most, chunk_bytes / sizeof(zero));
    const lanes<decltype(zero), count> values{{c}};
    HIPBLIT_UNROLL
    for (int i = 0; i < count; ++i) {
      const address at = next(i);
      if ((wanted & 1U << i) != 0) block.store(at, values[i]);
    }
  });
}

/// The addresses of evenly spaced lanes.
struct evenly {
  address first;
  int step;

  HIPBLIT_INLINE address operator()(int i) const {
    return i == 0 ? first : first + wide_product(i, step);
  }
};

/// The lanes of `chosen` whose bits are set in `mask`, and the others of `rest`.
HIPBLIT_INLINE chunk blend(chunk rest, const chunk& chosen, std::uint32_t mask, int bytes) {
  with_lane(bytes, [&](auto zero) {
    constexpr int size = sizeof(zero);
    HIPBLIT_UNROLL
    for (int w = 0; w < 4; ++w) {
      // A product moves each of the word's bits of the mask to the bottom of its lane.
      const std::uint32_t own = mask >> (4 * w / size);
      const std::uint32_t taken =
          size == 1 ? ((own & 15) * 0x204081 & 0x01010101) * 0xff
                    : (size == 2 ? ((own & 3) * 0x8001 & 0x10001) * 0xffff : 0 - (own & 1));
      rest.word[w] ^= (rest.word[w] ^ chosen.word[w]) & taken;
    }
  });
  return rest;
}

/// The first lane of `c` in every lane.
HIPBLIT_INLINE chunk repeat_first_lane(const chunk& c, int bytes) {
  const std::uint32_t low = bytes == 1 ? (c.word[0] & 0xff) * 0x01010101
                                       : (bytes == 2 ? (c.word[0] & 0xffff) * 0x10001 : c.word[0]);
  const std::uint32_t high = bytes == 8 ? c.word[1] : low;
  return {{low, high, low, high}};
}

}  // namespace hipblit::detail
