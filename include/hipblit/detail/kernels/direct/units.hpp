#pragma once

// The direct kernels go straight from memory to memory, in units of 1 to 16 bytes. They have the
// least code and no barrier, so they finish a small copy soonest.
//
// Units are numbered row by row. A thread finds its own, which may be slow, and then takes the same
// column of a few more rows.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/support/geometry.hpp"

namespace hipblit::detail {

/// Where a thread's first unit is, and how far on each next one.
struct unit_column {
  address at;
  int step;

  [[nodiscard]] HIPBLIT_INLINE address operator[](int i) const {
    return at + std::int64_t{i} * step;
  }
};

/// How the units are dealt to threads.
struct unit_grid {
  int unit;          ///< in bytes
  int threads;       ///< a whole number of rows' units
  int depth;         ///< units for each thread
  int full_threads;  ///< the others have one unit less
  int row_step;      ///< between a thread's units; 0 if it has just one

  /// A thread's units are all in flight at once, and must fit its registers.
  HIPBLIT_INLINE static constexpr int most_depth(int unit) { return lesser(chunk_bytes / unit, 8); }

  /// For `rows` rows of `columns` units, at most `widest_stride` bytes apart.
  static unit_grid of(int unit, std::int64_t columns, std::int64_t rows, std::int64_t widest_stride,
                      const tuning& tuned) {
    // Up to a sixteenth of the threads that the device holds, more threads finish sooner than
    // deeper ones.
    const std::int64_t enough_threads = std::int64_t{tuned.resident_blocks} * block_threads / 16;
    // What follows comes to the same for a depth of 1, but its divisions slow a tiny call.
    if (columns * rows < 2 * enough_threads)
      return {unit, to_int(columns * rows), 1, to_int(columns * rows), 0};
    const std::int64_t wanted = lesser(columns * rows / enough_threads, most_depth(unit));
    const std::int64_t row_step =
        limited_product(rows, widest_stride) <= INT32_MAX ? divide_up(rows, wanted) : rows;
    const std::int64_t depth = divide_up(rows, row_step);
    return {unit, to_int(columns * row_step), to_int(depth),
            to_int(columns * (rows - (depth - 1) * row_step)), depth > 1 ? to_int(row_step) : 0};
  }

  [[nodiscard]] std::int64_t blocks() const { return divide_up(threads, block_threads); }

  [[nodiscard]] HIPBLIT_INLINE int length(int index) const {
    return index < full_threads ? depth : depth - 1;
  }

  template <class Block>
  HIPBLIT_INLINE void copy(const Block& block, int index, unit_column to, unit_column from) const {
    with_unit([&](auto zero) {
      using Unit = decltype(zero);
      constexpr int most = most_depth(sizeof(Unit));
      if (depth == 1) return block.store(to.at, block.template load<Unit>(from.at));
      Unit units[static_cast<unsigned>(most)];
      HIPBLIT_UNROLL
      for (int i = 0; i < most; ++i)
        units[i] = i < length(index) ? block.template load<Unit>(from[i]) : zero;
      HIPBLIT_UNROLL
      for (int i = 0; i < most; ++i) {
        if (i < length(index)) block.store(to[i], units[i]);
      }
    });
  }

  /// Writes the first unit of `value` all down a thread's column.
  template <class Block>
  HIPBLIT_INLINE void fill(const Block& block, int index, unit_column to,
                           const chunk& value) const {
    with_unit([&](auto first) {
      __builtin_memcpy(&first, &value, sizeof first);
      HIPBLIT_ROLLED
      for (int left = length(index); left > 0; --left, to.at += to.step) block.store(to.at, first);
    });
  }

 private:
  template <class F>
  HIPBLIT_INLINE void with_unit(F f) const {
    if (__builtin_expect(unit < chunk_bytes, false)) return with_lane(unit, f);
    f(chunk{});
  }
};

}  // namespace hipblit::detail
