#pragma once

// A vector's lanes: its elements, or in a plain copy the aligned bytes that move as one.

#include "hipblit/detail/device/vectors.hpp"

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

  /// The lanes of the `v`-th of several vectors.
  template <int Lanes>
  [[nodiscard]] HIPBLIT_INLINE lane_group<T, Lanes> part(int v) const {
    return lane_group<T, Lanes>::from([&](int i) { return lane[v * Lanes + i]; });
  }
  template <int Lanes>
  HIPBLIT_INLINE void set_part(int v, const lane_group<T, Lanes>& values) {
    HIPBLIT_EACH(i, Lanes) lane[v * Lanes + i] = values.lane[i];
  }

  // The rest is for rolled loops, in which a run-time index would put the lanes in memory.

  /// Moves the lanes down, and puts `last` after them.
  template <int Added>
  HIPBLIT_INLINE void push(const lane_group<T, Added>& last) {
    *this = from([&](int i) {
      return i + Added < Count ? T(lane[(i + Added) % Count])
                               : T(last.lane[(i + Added) % Count % Added]);
    });
  }

  /// Sets each lane to `f(i, lane[i])`, with one copy of `f`.
  template <class F>
  HIPBLIT_INLINE void replace_in_turn(F f) {
    HIPBLIT_ROLLED
    for (int i = 0; i < Count; ++i) push(lane_group<T, 1>{{f(i, lane[0])}});
  }
};

/// Lane `i` of a vector of `Lane`s. `i` must be a constant, once loops are unrolled.
template <class Lane>
HIPBLIT_INLINE Lane lane_of(const vector& v, int i) {
  const int byte = i * to_int(sizeof(Lane));
  if constexpr (sizeof(Lane) == 8) {
    return join_words(v.word[byte / 4 % 4], v.word[(byte / 4 + 1) % 4]);
  } else {
    return static_cast<Lane>(v.word[byte / 4 % 4] >> 8 * (byte % 4));
  }
}

/// A vector of `Lane`s, from the low bits of as many of `bits` as it holds.
template <class Lane, class Word, int Count>
HIPBLIT_INLINE vector pack(const lane_group<Word, Count>& bits) {
  constexpr int size = sizeof(Lane);
  const auto low = [&](int i) { return static_cast<uint32_t>(bits.lane[i % Count]); };
  vector packed{};
  HIPBLIT_EACH(w, lesser(divide_up(Count * size, 4), 4)) {
    const int i = 4 * w / size;
    uint32_t word = low(i);
    if constexpr (size == 8) word = w % 2 == 0 ? word : static_cast<uint32_t>(bits.lane[i] >> 32);
    if constexpr (size == 2 && Count > 1) word = pack_halves(word, low(i + 1));
    if constexpr (size == 1 && Count > 1) word = pack_bytes(word, low(i + 1));
    if constexpr (size == 1 && Count > 2)
      word = pack_halves(word, pack_bytes(low(i + 2), low(i + 3)));
    packed.word[w] = word;
  }
  return packed;
}

/// Bit i is `test(i)`.
template <int Count, class Test>
HIPBLIT_INLINE uint32_t bits_where(Test test) {
  uint32_t bits = 0;
  HIPBLIT_EACH(i, Count) bits |= test(i) ? 1U << i : 0U;
  return bits;
}

}  // namespace hipblit::detail
