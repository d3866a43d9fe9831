#pragma once

// Launches the repack kernel, for a simplified job whose rows are short.

#include <cstdint>

#include "hipblit/detail/kernels/repack.hpp"
#include "hipblit/detail/launch/arguments.hpp"
#include "hipblit/detail/launch/launch.hpp"
#include "hipblit/detail/launch/simplify.hpp"

namespace hipblit::detail {

/// A tile's row: the pixel, and as many axes around it as stay short and compact on both sides.
struct repack_shape {
  pixel_shape pixel;
  int outer;               ///< the first axis outside the row
  std::int64_t dst_bytes;  ///< in a row
  std::int64_t src_low, src_high;

  [[nodiscard]] std::int64_t src_bytes() const { return src_high - src_low; }

  static repack_shape of(const job& work, const tuning& tuned) {
    const pixel_shape pixel = pixel_of(work);
    repack_shape row{pixel, pixel.next, pixel.bytes, 0, pixel.bytes};
    for (; row.outer < work.rank - 1; ++row.outer) {
      const job_axis& axis = work.axis[row.outer];
      const std::int64_t reach = (axis.src_extent - 1) * axis.src_stride;
      if (axis.channels || axis.dst_stride != row.dst_bytes ||
          !panel_layout::reads_through(axis.src_stride, row.src_bytes()) ||
          axis.extent * row.dst_bytes > tuned.short_bordered_row ||
          row.src_bytes() + magnitude(reach) > 2 * std::int64_t{tuned.short_bordered_row}) {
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
           dst_bytes <= tuned.short_bordered_row && work.count(outer) <= max_narrow_count &&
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

template <class Executor>
HIPBLIT_OUT_OF_LINE status launch_repack(const Executor& executor, const job& work,
                                         const repack_shape& row) {
  const job_axis& down = work.axis[row.outer];
  const std::int64_t src_bytes = work.blank ? 0 : row.src_bytes();
  // For both images, and a quarter more: this kernel has the most to set up for each tile.
  const std::int64_t budget =
      tile_budget(executor.tuned().tile_bytes, work.bytes(), executor.tuned()) * 5 / 2;
  const bool one_run = src_bytes > 0 && panel_layout::reads_through(down.src_stride, src_bytes);

  // A sheet takes in further axes only while it is too short for a few full tiles.
  std::int64_t sheet = down.extent;
  int past_sheet = row.outer + 1;
  for (; past_sheet < work.rank && sheet * row.dst_bytes < 4 * budget; ++past_sheet) {
    const job_axis& next = work.axis[past_sheet];
    if (next.channels || next.dst_stride != sheet * down.dst_stride) break;
    sheet *= next.extent;
  }

  const bool by_row = !one_run || work.padded(row.outer) || past_sheet > row.outer + 1;
  const std::int64_t src_step = greater(one_run ? magnitude(down.src_stride) : 0,
                                        by_row ? round_up(src_bytes, chunk_bytes) : 0);
  const std::int64_t tile_rows =
      lesser(round_tile_rows(budget / (row.dst_bytes + src_step)), sheet);
  const std::int64_t sheet_tiles = divide_up(sheet, tile_rows);

  repack_kernel body{};
  body.dst = work.dst;
  body.src = work.src + row.src_low;
  body.src_span = src_bytes;
  for (int k = row.outer; k < work.rank; ++k) {
    body.src_span += greater((work.axis[k].src_extent - 1) * work.axis[k].src_stride, 0);
  }
  body.dst_bytes = to_int(row.dst_bytes);
  body.src_bytes = to_int(src_bytes);
  body.src_origin = to_int(-row.src_low);
  body.sheet_rows = to_int(sheet);
  body.tile_rows = to_int(tile_rows);
  body.sheet_tiles = divider<int>(sheet_tiles);
  body.row_chunks = divider<int>(divide_up(row.src_bytes(), chunk_bytes));
  body.pixel = divider<int>(row.pixel.bytes);
  body.placed_rows =
      by_row && body.row_chunks.value > 1 ? to_int(lesser(tile_rows, block_threads)) : 1;
  body.src_image = round_up(repack_kernel::row_places + 8 * body.placed_rows, image_alignment);
  body.dst_image =
      body.src_image +
      to_int(round_up(tile_rows * src_step + src_bytes + image_alignment, chunk_bytes));
  body.constant_image =
      body.dst_image + to_int(round_up(tile_rows * row.dst_bytes + chunk_bytes, chunk_bytes));
  body.mode = work.blank ? border_mode::constant : work.mode;
  body.has_constant = work.uses_constant();
  body.shuffle =
      shuffler::of(row.dst_bytes, alignment_bits(work, row.pixel.next) | row.pixel.bytes);
  for (int k = row.pixel.next; k < work.rank; ++k) {
    if (k < row.outer) {
      push_axis(body.columns, body.source_columns, work.axis[k]);
    } else {
      push_axis(body.rows, body.source_rows, work.axis[k]);
    }
  }
  fill_pattern(body.constant, work);
  return launch(executor, body, work.count(row.outer) / sheet * sheet_tiles,
                body.constant_image + round_up(row.dst_bytes, chunk_bytes));
}

}  // namespace hipblit::detail
