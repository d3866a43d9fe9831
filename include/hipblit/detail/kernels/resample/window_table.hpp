#pragma once

// The windows of a tile's rows or columns and their weights, in shared memory.

#include <cstdint>

#include "hipblit/detail/kernels/resample/resample_work.hpp"

namespace hipblit::detail {

struct window_table {
  using span = window_filter::span;

  /// What the host sets aside. A longer window keeps only its sum, and works each weight out when
  /// it needs it.
  struct room {
    int place, entries, taps;

    [[nodiscard]] int end() const { return place + entries * (to_int(sizeof(span)) + 4 * taps); }
  };

  room own;
  int source_extent;
  placed_axis placed;
  int start;  ///< on the canvas
  bool is_cubic;

  template <class Block>
  HIPBLIT_INLINE void fill(const Block& block, int entry) const {
    const window_filter filter = whole_axis();
    const int i = placed.index(start + entry);
    const span taps = filter.window(i);
    const double sum = filter.sum(i);
    block.put(window_place(entry), bit_cast<std::uint64_t>(taps));
    if (!holds(taps)) {
      block.put(weight_place(entry, 0), static_cast<std::uint32_t>(double_bits(sum)));
      block.put(weight_place(entry, 1), static_cast<std::uint32_t>(double_bits(sum) >> 32));
      return;
    }
    const double_divisor total = double_divisor::of(sum);
    HIPBLIT_ROLLED
    for (int j = taps.first; j < taps.end; ++j)
      block.put(weight_place(entry, j - taps.first), filter.weight(i, j, total));
  }

  /// Of so many entries together.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE span reach(const Block& block, int entry, int count) const {
    return {window(block, entry).first, window(block, entry + count - 1).end};
  }

  /// Calls `f(j, weight)` for each pixel j of an entry's window that is from `first` up to `end`.
  template <class Block, class F>
  HIPBLIT_INLINE void for_each_tap(const Block& block, int entry, int first, int end, F f) const {
    const span taps = window(block, entry);
    const int begin = greater(taps.first, first), stop = lesser(taps.end, end);
    // One loop after the other, since AMD's compiler would copy all that `f` changes into and out
    // of either branch.
    const int held_stop = holds(taps) ? stop : begin;
    int place = weight_place(entry, begin - taps.first);
    HIPBLIT_ROLLED
    for (int j = begin; j < held_stop; ++j, place += 4 * own.entries)
      f(j, block.template get<int>(place));
    if (__builtin_expect(held_stop < stop, false)) {
      const auto word = [&](int tap) {
        return block.template get<std::uint32_t>(weight_place(entry, tap));
      };
      const window_filter filter = whole_axis();
      const auto total = double_divisor::of(bit_cast<double>(join_words(word(0), word(1))));
      HIPBLIT_ROLLED
      for (int j = begin; j < stop; ++j) f(j, filter.weight(placed.index(start + entry), j, total));
    }
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE window_filter whole_axis() const {
    return window_filter::of(renewed(source_extent), renewed(+placed.extent), is_cubic,
                             placed.bits);
  }
  [[nodiscard]] HIPBLIT_INLINE bool holds(const span& taps) const {
    return taps.end - taps.first <= own.taps;
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE span window(const Block& block, int entry) const {
    return bit_cast<span>(block.template get<std::uint64_t>(window_place(entry)));
  }
  [[nodiscard]] HIPBLIT_INLINE int window_place(int entry) const {
    return own.place + entry * to_int(sizeof(span));
  }
  [[nodiscard]] HIPBLIT_INLINE int weight_place(int entry, int tap) const {
    return window_place(own.entries) + (multiply_short(tap, own.entries) + entry) * 4;
  }
};

}  // namespace hipblit::detail
