#pragma once

// The source's side of a tile of short rows. Rows that lie close together in memory form a plane,
// and what a tile needs of one plane is a strip: one run of chunks, however its rows repeat in a
// border. A row that lies apart from the others is a plane of its own.

#include <cstdint>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/indexing.hpp"

namespace hipblit::detail {

/// The same part of each of a tile's planes. Rows are numbered as they lie in memory.
struct strip {
  int first_row;
  int bytes;
  int turn;  ///< from this byte on, a wrapping strip goes on at the start of its plane
};

struct source_plane {
  int rows;
  int pitch;  ///< not negative
  int row_bytes;
  int origin, direction;  ///< row r of the destination is at position `origin + direction * r`
  // A plane that wraps is a ring of whole chunks, `slip` bytes longer than `rows * pitch`.
  int slip;
  std::int64_t ring_bytes;

  [[nodiscard]] HIPBLIT_INLINE int position(int row) const { return origin + direction * row; }
  [[nodiscard]] HIPBLIT_INLINE bool holds(int position) const {
    return static_cast<unsigned>(position) < static_cast<unsigned>(rows);
  }

  /// What `count` rows of the destination need, from row `first`.
  [[nodiscard]] HIPBLIT_INLINE strip strip_for(int first, int count, border_mode mode) const {
    if (count >= rows) return {0, span(rows), INT32_MAX};
    const int least = position(direction > 0 ? first : first + count - 1);
    const stretch<int> even = border_stretch(least, rows, mode);
    const bool turns = even.count < static_cast<unsigned>(count);
    if (turns && mode == border_mode::wrap) {
      return {even.index, span(count) + slip, span(rows - even.index)};
    }
    // Fewer positions than rows turn at most once, at one of the plane's ends.
    const int last = border_stretch(least + count - 1, rows, mode).index;
    const int low = turns && even.step <= 0 ? 0 : lesser(even.index, last);
    const int high = turns && even.step > 0 ? rows - 1 : greater(even.index, last);
    return {low, span(high - low + 1), INT32_MAX};
  }

  /// Where the row for a position lies in a strip.
  [[nodiscard]] HIPBLIT_INLINE int offset_in(const strip& part, int position,
                                             border_mode mode) const {
    const int row = border_stretch(position, rows, mode).index - part.first_row;
    return row < 0 ? (row + rows) * pitch + slip : row * pitch;
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE int span(int count) const { return (count - 1) * pitch + row_bytes; }
};

/// Loads an aligned chunk, or as much of it as lies from `low` up to `high`.
template <class Block>
HIPBLIT_INLINE void stage_within(const Block& block, int to, address from, address low,
                                 address high) {
  if (from >= low && from + chunk_bytes <= high) return block.stage(to, from);
  const std::uint32_t wanted = bit_range(to_int(clamped(low - from, 0, chunk_bytes)),
                                         to_int(clamped(high - from, 0, chunk_bytes)));
  block.put(to, load_lanes<std::uint8_t, chunk_bytes>(block, from, wanted, 1).part[0]);
}

}  // namespace hipblit::detail
