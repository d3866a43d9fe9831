#pragma once

// How a simplified job whose rows are short is cut into tiles.

#include <cstdint>

#include "hipblit/detail/kernels/tiles/tile.hpp"
#include "hipblit/detail/kernels/arguments.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// Rows that must be shuffled a byte at a time pay only up to half the length.
inline std::int64_t longest_tile_row(const job& work, const tuning& tuned) {
  return tuned.short_bordered_row / (widest_unit(work) == 1 ? 2 : 1);
}

/// A tile's row: the pixel, and as many axes around it as stay short and compact on both sides.
struct repack_shape {
  pixel_shape pixel;
  int outer;               ///< the first axis outside the row
  std::int64_t dst_bytes;  ///< in a row
  std::int64_t src_low, src_high;

  [[nodiscard]] std::int64_t src_bytes() const { return src_high - src_low; }

  static repack_shape of(const job& work, const tuning& tuned) {
    const pixel_shape pixel = pixel_of(work);
    const std::int64_t longest = longest_tile_row(work, tuned);
    repack_shape row{pixel, pixel.next, pixel.bytes, 0, pixel.bytes};
    for (; row.outer < work.rank - 1; ++row.outer) {
      const copy_axis& axis = work.axis[row.outer];
      const std::int64_t reach = (axis.src_extent - 1) * axis.src_stride;
      if (axis.channels || axis.dst_stride != row.dst_bytes ||
          !panel_layout::reads_through(axis.src_stride, row.src_bytes()) ||
          axis.extent * row.dst_bytes > longest ||
          row.src_bytes() + magnitude(reach) > 2 * longest) {
        break;
      }
      row.dst_bytes *= axis.extent;
      (reach < 0 ? row.src_low : row.src_high) += reach;
    }
    return row;
  }

  /// Whether the kernel can do the job at all.
  [[nodiscard]] bool suits(const job& work, const tuning& tuned) const {
    return outer < work.rank && !work.axis[outer].channels &&
           dst_bytes <= tuned.short_bordered_row &&
           dst_bytes % (work.row_channels * work.dst_element) == 0;
  }

  /// Constant rows are staged as if they were source rows, which needs each pixel to start a
  /// period.
  [[nodiscard]] bool takes_constant_rows(const job& work) const {
    if (work.mode != border_mode::constant || !work.padded(outer)) return true;
    const std::int64_t period =
        work.constant_stride != 0 ? work.row_channels * work.dst_element : constant_period(work);
    bool in_phase = pixel.bytes % period == 0;
    for (int k = pixel.next; k < outer; ++k) {
      in_phase = in_phase && work.axis[k].src_stride % period == 0;
    }
    return in_phase;
  }
};

/// How the rows of a job fall into planes, sheets and tiles.
struct repack_tiles {
  copy_axis down;  ///< the rows of a plane
  int first_plane_axis;
  std::int64_t row_bytes;  ///< in the source
  bool listed;             ///< some tile's source rows are not evenly spaced
  int strip_mask = 0;
  std::int64_t strip_room = 0;
  std::int64_t sheet_rows, tile_rows;

  [[nodiscard]] std::int64_t pitch() const { return magnitude(down.src_stride); }
  [[nodiscard]] std::int64_t plane_span() const {
    return (down.src_extent - 1) * pitch() + row_bytes;
  }
  [[nodiscard]] std::int64_t ring_bytes() const {
    return round_up(plane_span() + chunk_bytes - 1, chunk_bytes);
  }
  [[nodiscard]] std::int64_t slip() const { return ring_bytes() - down.src_extent * pitch(); }
  [[nodiscard]] std::int64_t strips() const { return divide_up(tile_rows, down.extent); }

  repack_tiles(const job& work, const repack_shape& row, const tuning& tuned)
      : down(work.axis[row.outer]),
        first_plane_axis(row.outer + 1),
        row_bytes(work.fill_only ? 0 : row.src_bytes()) {
    const std::int64_t dst_pitch = down.dst_stride;
    if (work.fill_only) down.src_stride = 0;
    if (!panel_layout::reads_through(down.src_stride, row_bytes)) {
      down = {1, dst_pitch, 1, 0, 0};
      first_plane_axis = row.outer;
    }

    // For both images, and a quarter more: this kernel has the most to set up for each tile.
    const std::int64_t budget =
        tile_budget(tuned.tile_bytes, work.bytes(), tuned) * 5 / 2 - 2 * row_bytes;
    listed = work.padded(row.outer);
    const std::int64_t most_rows = budget / (row.dst_bytes + pitch() + (listed ? 4 : 0));
    sheet_rows = tile_rows = down.extent;
    if (down.extent > most_rows) {
      const std::int64_t rounded = round_tile_rows(most_rows);
      tile_rows =
          lesser(round_up(divide_up(sheet_rows, divide_up(sheet_rows, rounded)), 8), rounded);
    }
    size_strip(work);
    if (tile_rows < sheet_rows) return;

    // A sheet takes in further axes only while it is too short for a few full tiles.
    const std::int64_t planes =
        round_tile_rows(budget / (down.extent * (row.dst_bytes + 4) + strip_room + 8));
    for (int k = first_plane_axis; k < work.rank && sheet_rows < 8 * planes * down.extent; ++k) {
      if (work.axis[k].channels || work.axis[k].dst_stride != sheet_rows * dst_pitch) break;
      sheet_rows *= work.axis[k].extent;
    }
    tile_rows = lesser(planes * down.extent, sheet_rows);
    listed = listed || strips() > 1;
  }

 private:
  void size_strip(const job& work) {
    const bool may_wrap =
        work.mode == border_mode::wrap && down.padded() && tile_rows < down.src_extent;
    const std::int64_t bytes = (lesser(tile_rows, down.src_extent) - 1) * pitch() + row_bytes +
                               (may_wrap ? greater(slip(), 0) : 0);
    // A long strip keeps its place in the cache's lines, and any other in its chunks.
    strip_mask = work.fill_only ? 0 : (bytes >= 16 * line_bytes ? line_bytes : chunk_bytes) - 1;
    strip_room = round_up(greater(bytes + strip_mask, 1), greater(strip_mask + 1, chunk_bytes));
  }
};

}  // namespace hipblit::detail
