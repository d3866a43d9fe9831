#pragma once

// The windows of some resized rows or columns, and their weights, in shared memory. A window is
// taken in the frame's quads of four pixels, and those that it lacks have no weight.

#include "hipblit/detail/backend/weighted_sum.hpp"
#include "hipblit/detail/resample/taps.hpp"

namespace hipblit::detail {

inline constexpr int quad_pixels = 4;
/// A sum that starts with half a weight is rounded by a shift.
inline constexpr int weight_bits = window_filter::pillow_bits, half_weight = 1 << (weight_bits - 1);

/// The most that so many pixels touch.
HIPBLIT_INLINE constexpr int most_quads(int pixels) { return (pixels + 6) / quad_pixels; }

/// An entry is a vector for its window, and one for each of so many quads.
struct alignas(8) table_room {
  int place, entry_bytes, entry_bits;
  int is_whole;  ///< each window's quads all fit, so the weights are worked out just once

  /// An entry has an odd number of vectors, so that neighbours' lie in different banks.
  HIPBLIT_INLINE static table_room of(int place, int entry_bits, int quads, int most) {
    return {place, ((1 + lesser(quads, most)) | 1) * vector_bytes, entry_bits, quads <= most};
  }
  [[nodiscard]] HIPBLIT_INLINE int entries() const { return 1 << entry_bits; }
  [[nodiscard]] HIPBLIT_INLINE int place_of(int entry) const {
    return place + multiply_short(entry, entry_bytes);
  }
};

/// The part of a window that some cells in shared memory hold.
struct window_cells {
  int weights, cells;  ///< where its first are
  int count;
};

struct window_table {
  struct alignas(vector_bytes) window {
    uint16_t first, end;  ///< in quads. It has at least one, even if it lies outside the frame
    int beyond;           ///< the weight of its pixels that the frame lacks
    double sum;           ///< of the filter's values, by which each is divided
  };

  table_room room;
  picture_axis axis;
  window_filter weigher;
  int start;  ///< on the canvas, of entry 0

  [[nodiscard]] HIPBLIT_INLINE int most_taps() const {
    const int n = axis.extent, m = axis.placed.extent;
    return lesser((weigher.is_cubic != 0 ? 4 : 2) * greater(n, m) / m + 1, n);
  }

  [[nodiscard]] HIPBLIT_INLINE span quads_of(int entry) const {
    const span own = axis.in_frame(), taps = weigher.window(index_of(entry));
    const span read = span{axis.start + taps.first, axis.start + taps.end}.within(own);
    const int first = greater(lesser(read.first, own.end - 1), 0) / quad_pixels;
    return {first, greater(divide_up(read.end, quad_pixels), first + 1)};
  }

  /// Returns the weight of all its pixels, if the picture `overhangs`.
  template <class Block>
  HIPBLIT_INLINE int fill_window(const Block& block, int entry, bool overhangs) const {
    const int i = index_of(entry);
    const span quads = quads_of(entry), taps = overhangs ? weigher.window(i) : span{};
    window made{static_cast<uint16_t>(quads.first), static_cast<uint16_t>(quads.end), 0,
                weigher.sum(i)};
    int total = 0;
    HIPBLIT_ROLLED
    for (int j = taps.first; j < taps.end; ++j) {
      const int weight = weigher.weight(i, j, double_divisor::of(made.sum));
      total += weight;
      if (!axis.in_frame().has(axis.start + j)) made.beyond += weight;
    }
    block.put(room.place_of(entry), bit_cast<vector>(made));
    return total;
  }

  /// Of the first `count` entries. Unless the room `is_whole`, only for the `quads` at hand.
  template <class Block>
  HIPBLIT_INLINE void fill_weights(const Block& block, int thread, int count, span quads) const {
    const int entry = thread & (room.entries() - 1), i = index_of(entry);
    if (entry >= count) return;
    const window own = at(block, entry);
    if (room.is_whole) quads = {0, max_side};
    const double_divisor sum = double_divisor::of(own.sum);
    const span taps = weigher.window(i).within({-axis.start, axis.frame_extent - axis.start});
    const int first = greater(+own.first, quads.first);
    HIPBLIT_ROLLED
    for (int quad = first + (thread >> room.entry_bits); quad < lesser(+own.end, quads.end);
         quad += block_threads >> room.entry_bits) {
      lane_group<int, quad_pixels> found{};
      found.replace_in_turn([&](int p, int /*unset*/) {
        const int j = quad * quad_pixels + p - axis.start;
        return weigher.weight(i, j, sum) & (taps.has(j) ? -1 : 0);
      });
      block.put(room.place_of(entry) + (1 + quad - first) * vector_bytes,
                bit_cast<vector>(four_weights::of(found.lane)));
    }
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE window at(const Block& block, int entry) const {
    return bit_cast<window>(block.template get<vector>(room.place_of(entry)));
  }
  /// Those `quads` that are at hand have their cells from `place` on. The table has the weights
  /// from quad `from` on.
  [[nodiscard]] HIPBLIT_INLINE window_cells cells_of(int entry, const window& own, span quads,
                                                     int from, int place, int cell_bytes) const {
    const int first = greater(+own.first, quads.first);
    return {room.place_of(entry) + (1 + first - greater(+own.first, from)) * vector_bytes,
            place + multiply_short(first - quads.first, cell_bytes),
            lesser(+own.end, quads.end) - first};
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE int index_of(int entry) const {
    return axis.placed.index(start + entry);
  }
};

}  // namespace hipblit::detail
