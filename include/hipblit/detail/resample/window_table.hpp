#pragma once

// The windows of a tile's rows or columns and their weights, in shared memory. A window is taken in
// quads of four pixels, numbered from the last, and pixels that it lacks have no weight.

#include <cstdint>

#include "hipblit/detail/backend/weighted_sum.hpp"
#include "hipblit/detail/resample/resample_work.hpp"

namespace hipblit::detail {

inline constexpr int quad_pixels = 4;

struct window_table {
  /// The quads whose weights every window has in the table, even if it is shorter.
  static constexpr int least_quads = 2;

  /// What the host sets aside. A window works out the weights of further quads each time.
  struct room {
    int place, entries, quads;

    /// An entry has an odd number of vectors, so that neighbours' lie in different banks.
    static room of(int place, int entries, int taps, int most_bytes) {
      const int fit = (most_bytes / (entries * vector_bytes) - 1) & ~1;
      return {place, entries,
              greater(lesser(round_up(divide_up(taps, quad_pixels), 2), fit), least_quads)};
    }
    [[nodiscard]] int end() const { return place + entries * (1 + quads) * vector_bytes; }
  };

  struct alignas(vector_bytes) entry {
    int first, last;  ///< the picture's pixels where its first quad starts, and its last
    double sum;       ///< of the filter's values, by which each is divided

    [[nodiscard]] HIPBLIT_INLINE int quads() const { return ((last - first) >> 2) + 1; }
  };

  room own;
  int source_extent;
  placed_axis placed;
  int start;  ///< on the canvas
  bool is_cubic;
  window_filter::span read;  ///< other pixels have no weight in a quad

  /// `cover(window)` gives the quads that it is read in, as a span of pixels.
  template <class Block, class Cover>
  HIPBLIT_INLINE void fill(const Block& block, int i, Cover cover) const {
    const window_filter filter = whole_axis();
    const window_filter::span quads = cover(filter.window(placed.index(start + i)));
    const entry made{quads.first, quads.end - quad_pixels, filter.sum(placed.index(start + i))};
    block.put(place_of(i, -1), bit_cast<vector>(made));
    HIPBLIT_ROLLED
    for (int quad = 0; quad < clamped(made.quads(), +least_quads, own.quads); ++quad)
      block.put(place_of(i, quad), bit_cast<vector>(work_out(filter, i, made, quad)));
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE entry at(const Block& block, int i) const {
    return bit_cast<entry>(block.template get<vector>(place_of(i, -1)));
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE four_weights weights(const Block& block, int i, int quad) const {
    if (__builtin_expect(quad >= own.quads, false))
      return work_out(whole_axis(), i, at(block, i), quad);
    return held_weights(block, i, quad);
  }
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE four_weights held_weights(const Block& block, int i,
                                                         int quad) const {
    return bit_cast<four_weights>(block.template get<vector>(place_of(i, quad)));
  }

  /// Of entry `i`'s pixels, except those in `left_out`.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE int total_weight(const Block& block, int i,
                                                const window_filter::span& left_out) const {
    const window_filter filter = whole_axis();
    const window_filter::span taps = filter.window(placed.index(start + i));
    const double_divisor sum = double_divisor::of(at(block, i).sum);
    int total = 0;
    HIPBLIT_ROLLED
    for (int j = taps.first; j < taps.end; ++j)
      total += j < left_out.first || j >= left_out.end
                   ? filter.weight(placed.index(start + i), j, sum)
                   : 0;
    return total;
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE window_filter whole_axis() const {
    return window_filter::of(renewed(source_extent), renewed(+placed.extent), is_cubic,
                             placed.bits);
  }

  [[nodiscard]] HIPBLIT_INLINE four_weights work_out(const window_filter& filter, int i,
                                                     const entry& window, int quad) const {
    const window_filter::span taps = filter.window(placed.index(start + i));
    const double_divisor sum = double_divisor::of(window.sum);
    lane_group<int, quad_pixels> found{};
    found.replace_in_turn([&](int p, int /*unset*/) {
      const int j = window.last - quad * quad_pixels + p;
      return j >= greater(taps.first, read.first) && j < lesser(taps.end, read.end)
                 ? filter.weight(placed.index(start + i), j, sum)
                 : 0;
    });
    return four_weights::of(found.lane);
  }

  [[nodiscard]] HIPBLIT_INLINE int place_of(int i, int quad) const {
    return own.place + (multiply_short(i, 1 + own.quads) + 1 + quad) * vector_bytes;
  }
};

}  // namespace hipblit::detail
