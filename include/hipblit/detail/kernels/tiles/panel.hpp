#pragma once

// A tile of a concat or a split is some rows of some neighbouring parts. Each of those has a panel,
// and so has the whole:
//
//      part 0   part 1   part 2                whole
//      [aaa]    [b]      [cc]              [aaa b cc]
//      [aaa]    [b]      [cc]     <--->    [aaa b cc]

#include <cstdint>

#include "hipblit/detail/kernels/tiles/tile_loop.hpp"

namespace hipblit::detail {

/// How a panel's rows are dealt to slots, and laid in the image if they are the source's.
struct panel_layout {
  bool one_run;  ///< the rows move together; otherwise each is a run
  int run_chunks;
  int step;  ///< between rows in the image; equal to the pitch modulo 16
  int slot_count, image_chunks;

  /// `slack` is the most bytes by which a run may start past the start of a chunk.
  HIPBLIT_INLINE static panel_layout of(int rows, int width, int pitch, bool is_source, int slack) {
    // Sources are read straight through gaps that are too small to skip a sector.
    if (is_source ? magnitude(pitch) < width + sector_bytes : pitch == width) {
      const int chunks = (slack + (rows - 1) * magnitude(pitch) + width + chunk_bytes - 1) >> 4;
      return {true, chunks, pitch, chunks, chunks};
    }
    const int chunks = (slack + width + chunk_bytes - 1) >> 4;
    const int step = chunks * chunk_bytes + misalignment(pitch);
    return {false, chunks, step, rows * chunks, (rows * step + chunk_bytes - 1) >> 4};
  }
};

/// A panel of a block's first tile.
struct panel {
  address start;      ///< of its first run
  address low, high;  ///< what may be read of it, so that the later tiles stay inside the view too
  int pitch, step;
  int runs, run_bytes, run_chunks;
  int first_slot;
  int image;                                          ///< where `start` is in the image
  int origin;                                         ///< where row 0 is
  int column, width;                                  ///< within the tile, in bytes
  std::uint32_t chunks_reciprocal, lanes_reciprocal;  ///< of a run's chunks, and of a row's lanes

  /// A slot's run, and the byte of it where its chunk starts.
  struct slot_place {
    int run, byte;
    address at;
    bool exists;
  };

  [[nodiscard]] HIPBLIT_INLINE slot_place place_of(int slot) const {
    const int run = small_quotient(slot - first_slot, chunks_reciprocal);
    const address run_start = start + wide_product(run, pitch);
    const int byte = (slot - first_slot - run * run_chunks) * chunk_bytes - misalignment(run_start);
    return {run, byte, run_start + byte, run < runs && byte < run_bytes};
  }
};

}  // namespace hipblit::detail
