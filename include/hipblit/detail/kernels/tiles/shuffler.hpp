#pragma once

// The middle step of a tile: from the image of the source to that of the destination.

#include <cstdint>

#include "hipblit/detail/kernels/indexing.hpp"

namespace hipblit::detail {

/// One unit of each of `rows` rows. `To` is an int for shared memory, or a global address.
template <class To>
struct column_path {
  int from, from_step;
  To to;
  int to_step;
  int rows;
};

/// A thread works out one column's path, which may be slow, and follows it down many rows.
struct shuffler {
  int unit;  ///< 1, 2 or 4 bytes
  int columns;
  int phases;  ///< threads that share a column
  /// Neighbouring threads take neighbouring columns, unless those lie in different runs of an
  /// image. Runs start in few banks, so then they first share a column.
  bool phases_first;
  divider<int> first;

  /// `alignment_bits` are all addresses, strides and widths, or-ed together.
  static shuffler of(std::int64_t row_bytes, std::int64_t alignment_bits, bool scattered = false) {
    const int unit = common_alignment(alignment_bits, 4);
    const int columns = to_int(row_bytes / unit);
    const int phases = greater(block_threads / columns, 1);
    const bool phases_first = scattered && phases <= 8;
    return {unit, columns, phases, phases_first, divider<int>(phases_first ? phases : columns)};
  }

  /// `path_of(byte)` gives the column_path for that byte of a row. Row i is `from_step` times i
  /// from its start or, if there is a `row_list` in shared memory, times the list's i-th int. A
  /// kernel whose columns are never scattered says so, and saves a register.
  template <bool MayScatter = true, class Block, class PathOf>
  HIPBLIT_INLINE void run(const Block& block, int thread, int row_list, PathOf path_of) const {
    HIPBLIT_ROLLED
    for (int i = thread; i < columns * phases; i += block_threads) {
      const division<int> mine = first.divide(i);
      const bool swapped = MayScatter && phases_first;
      const int phase = swapped ? mine.remainder : mine.quotient;
      const auto path = path_of((swapped ? mine.quotient : mine.remainder) * unit);
      if (row_list != 0) {
        with_unit([&](auto zero) { follow_list<decltype(zero)>(block, path, phase, row_list); });
      } else {
        follow(block, path, phase);
      }
    }
  }

 private:
  template <class F>
  HIPBLIT_INLINE void with_unit(F f) const {
    if (unit == 1) return f(std::uint8_t{});
    if (unit == 2) return f(std::uint16_t{});
    f(std::uint32_t{});
  }

  template <class Block, class Unit>
  HIPBLIT_INLINE static void write(const Block& block, address to, Unit value) {
    block.store(to, value);
  }
  template <class Block, class Unit>
  HIPBLIT_INLINE static void write(const Block& block, int to, Unit value) {
    block.put(to, value);
  }

  /// Threads that share a column take four rows in turn, whose entries are one load.
  template <class Unit, class Block, class To>
  HIPBLIT_INLINE void follow_list(const Block& block, column_path<To> path, int phase,
                                  int row_list) const {
    const auto read = [&](std::uint32_t entry) {
      return block.template get<Unit>(path.from + path.from_step * to_int(entry));
    };
    const auto write_row = [&](int i, Unit value) {
      write(block, path.to + To{i} * path.to_step, value);
    };
    int row = 4 * phase;
    HIPBLIT_ROLLED
    for (; row + 4 <= path.rows; row += 4 * phases) {
      const auto entries = block.template get<chunk>(row_list + 4 * row);
      Unit units[4];
      HIPBLIT_UNROLL
      for (int i = 0; i < 4; ++i) units[i] = read(entries.word[i]);
      HIPBLIT_UNROLL
      for (int i = 0; i < 4; ++i) write_row(row + i, units[i]);
    }
    HIPBLIT_ROLLED
    for (; row < path.rows; ++row) {
      write_row(row, read(block.template get<std::uint32_t>(row_list + 4 * row)));
    }
  }

  template <class Block, class To>
  HIPBLIT_INLINE void follow(const Block& block, column_path<To> path, int phase) const {
    path.from += phase * path.from_step;
    path.to += To{phase} * path.to_step;
    path.from_step *= phases;
    path.rows -= phase;
    with_unit([&](auto zero) {
      move<decltype(zero), 4>(block, path);
      move<decltype(zero), 1>(block, path);
    });
  }

  // Loads come in batches, since the compiler cannot move them past the stores itself.
  template <class Unit, int Batch, class Block, class To>
  HIPBLIT_INLINE void move(const Block& block, column_path<To>& path) const {
    HIPBLIT_ROLLED
    for (; path.rows > (Batch - 1) * phases; path.rows -= Batch * phases) {
      Unit units[static_cast<unsigned>(Batch)];
      HIPBLIT_UNROLL
      for (int i = 0; i < Batch; ++i, path.from += path.from_step) {
        units[i] = block.template get<Unit>(path.from);
      }
      HIPBLIT_UNROLL
      for (int i = 0; i < Batch; ++i, path.to += To{phases} * path.to_step) {
        write(block, path.to, units[i]);
      }
    }
  }
};

}  // namespace hipblit::detail
