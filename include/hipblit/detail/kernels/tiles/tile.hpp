#pragma once

// The parts of the tiled kernels, which serve runs too short to fill chunks. A block
//   1. stages its part of the source in shared memory, in aligned chunks;
//   2. shuffles it, a few bytes at a time, into an image of the destination;
//   3. flushes that image, in aligned chunks.
// An image keeps its bytes' alignment modulo 16, so steps 1 and 3 never shift anything.

#include <cstdint>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/tiles/shuffler.hpp"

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

}  // namespace hipblit::detail
