#pragma once

// The parts of the tiled kernels, which serve runs too short to fill chunks. A block
//   1. stages its part of the source in shared memory, in aligned chunks;
//   2. shuffles it, a few bytes at a time, into an image of the destination;
//   3. flushes that image, in aligned chunks.
// An image keeps its bytes' alignment modulo 16, so steps 1 and 3 never shift anything.

#include <cstdint>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/indexing.hpp"

namespace hipblit::detail {

/// Where to put the image of a run, in room that is aligned to a line and one line larger. Staging
/// is quickest when the cache's lines land whole in rows of shared memory's banks.
HIPBLIT_INLINE int in_line_with(address run, int room) {
  return room + to_int(run & (line_bytes - chunk_bytes));
}

/// How equal rows of a view lie in an image.
struct panel_layout {
  int pitch;                 ///< between rows in global memory
  int step;                  ///< between rows in the image
  std::uint32_t reciprocal;  ///< 2^32 / step, rounded up; 0 if the rows move as one run

  /// Sources are read straight through gaps too small to hold a sector.
  HIPBLIT_INLINE static constexpr bool reads_through(std::int64_t pitch, std::int64_t bytes) {
    return magnitude(pitch) < bytes + sector_bytes;
  }

  HIPBLIT_INLINE static panel_layout of(int pitch, int bytes, bool is_source) {
    const bool one_run = is_source ? reads_through(pitch, bytes) : magnitude(pitch) == bytes;
    return one_run ? panel_layout{pitch, pitch, 0} : by_row(pitch, bytes);
  }

  /// Suits rows of up to `bytes`.
  HIPBLIT_INLINE static panel_layout by_row(int pitch, int bytes) {
    // No two rows may share a chunk. An odd number of chunks spreads a column over the banks.
    int step = bytes + chunk_bytes - 1;
    step += misalignment(pitch - step);
    if (step % (2 * chunk_bytes) == 0) step += chunk_bytes;
    return {pitch, step, UINT32_MAX / static_cast<std::uint32_t>(step) + 1};
  }

  /// Enough for any alignment.
  [[nodiscard]] constexpr std::int64_t image_bytes(std::int64_t rows, std::int64_t bytes) const {
    return round_up((rows - 1) * magnitude(step) + bytes + chunk_bytes - 1, chunk_bytes);
  }
};

/// Rows of a view, and their image in shared memory.
struct alignas(16) panel {
  address start;  ///< of the first run
  panel_layout layout;
  int bytes;      ///< in each run
  int image;      ///< where the image starts; aligned
  int image_end;  ///< just past its last byte
  int origin;     ///< where byte 0 of row 0 is in it
  int column;     ///< for the panel's owner
  // Whether the view goes on for a chunk before and after each run, so that its ends load whole.
  int more_before, more_after;

  HIPBLIT_INLINE static panel of(const panel_layout& layout, address first_row, int rows,
                                 int row_bytes, int image) {
    const int reach = (rows - 1) * layout.step;
    const int back = lesser(reach, 0);
    const address start = first_row + back;
    const int span = magnitude(reach) + row_bytes;
    const int begin = image + misalignment(start);
    return {start,
            layout,
            layout.reciprocal == 0 ? span : row_bytes,
            image,
            begin + span,
            begin - back,
            0,
            0,
            0};
  }

  /// The panel lies on an axis of this `stride`, with so many more indices to either side.
  HIPBLIT_INLINE void note_neighbours(int earlier, int later, int stride) {
    const auto fill_a_chunk = [stride](int count) {
      return lesser(count, chunk_bytes) * lesser(magnitude(stride), chunk_bytes) >= chunk_bytes ? 1
                                                                                                : 0;
    };
    more_before |= fill_a_chunk(stride < 0 ? later : earlier);
    more_after |= fill_a_chunk(stride < 0 ? earlier : later);
  }

  /// Loads the chunk of the image at `at`.
  template <class Block>
  HIPBLIT_INLINE void stage(const Block& block, int at) const {
    const window w = window_at(at);
    if (w.offset >= bytes) return;
    if ((w.offset >= 0 || more_before != 0) &&
        (w.offset + chunk_bytes <= bytes || more_after != 0)) {
      block.stage(at, w.run + w.offset);
    } else {
      block.put(at, load_run(block, w.run, bytes, w.offset));
    }
  }

  /// Stores the chunk of the image at `at`.
  template <class Block>
  HIPBLIT_INLINE void flush(const Block& block, int at) const {
    const window w = window_at(at);
    if (w.offset < bytes) store_run(block, w.run, bytes, w.offset, block.template get<chunk>(at));
  }

  /// The same, if the chunk's sector starts from `begin` up to `end` bytes into its run.
  template <class Block>
  HIPBLIT_INLINE void flush_sectors(const Block& block, int at, int begin, int end) const {
    const window w = window_at(at);
    const int sector = w.offset - to_int((w.run + w.offset) & (sector_bytes - 1));
    if (sector >= begin && sector < end) flush(block, at);
  }

 private:
  struct window {
    address run;
    int offset;
  };

  [[nodiscard]] HIPBLIT_INLINE window window_at(int at) const {
    const int position = at - image - misalignment(start);
    const int run = to_int(
        multiply_high(static_cast<std::uint32_t>(position + chunk_bytes - 1), layout.reciprocal));
    return {start + std::int64_t{run} * layout.pitch, position - run * layout.step};
  }
};

/// Deals the chunks from `begin` up to `end` of shared memory to the threads.
template <class F>
HIPBLIT_INLINE void for_each_chunk(int thread, int begin, int end, F f) {
  HIPBLIT_ROLLED
  for (int at = begin + thread * chunk_bytes; at < end; at += block_threads * chunk_bytes) f(at);
}

/// One unit of each of `rows` rows. `To` is an int for shared memory, or a global address.
template <class To>
struct column_path {
  int from, from_step;
  To to;
  int to_step;
  int rows;
};

/// Step 2. A thread works out one column's path, which may be slow, and follows it down many rows.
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
