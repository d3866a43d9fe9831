#pragma once

// Launches the repack kernel, for a simplified job whose rows are short.

#include <cstdint>

#include "hipblit/detail/kernels/tiles/repack.hpp"
#include "hipblit/detail/kernels/tiles/repack_shape.hpp"

namespace hipblit::detail {

template <class Executor>
HIPBLIT_OUT_OF_LINE status launch_repack(const Executor& executor, const job& work,
                                         const repack_shape& row) {
  const repack_tiles tiles(work, row, executor.tuned());
  const copy_axis& down = tiles.down;
  const bool flipped = down.src_stride < 0;

  repack_kernel body{};
  body.dst = work.dst;
  body.src = work.src + row.src_low + (flipped ? (down.src_extent - 1) * down.src_stride : 0);
  body.src_low = body.src;
  body.src_high = body.src + tiles.plane_span();
  for (int k = tiles.first_plane_axis; k < work.rank; ++k) {
    const std::int64_t reach = (work.axis[k].src_extent - 1) * work.axis[k].src_stride;
    (reach < 0 ? body.src_low : body.src_high) += reach;
    push_axis(body.planes, work.axis[k]);
  }
  for (int k = row.pixel.next; k < row.outer; ++k) push_axis(body.columns, work.axis[k]);
  body.plane.rows = to_int(down.src_extent);
  body.plane.pitch = to_int(tiles.pitch());
  body.plane.row_bytes = to_int(tiles.row_bytes);
  body.plane.origin = to_int(flipped ? down.src_extent - 1 + down.before : -down.before);
  body.plane.direction = flipped ? -1 : 1;
  body.plane.slip = to_int(tiles.slip());
  body.plane.ring_bytes = tiles.ring_bytes();
  body.dst_bytes = to_int(row.dst_bytes);
  body.dst_pitch = to_int(down.dst_stride);
  body.src_origin = to_int(-row.src_low);
  body.sheet_rows = to_int(tiles.sheet_rows);
  body.tile_rows = to_int(tiles.tile_rows);
  body.sheet_tiles = divider<int>(divide_up(tiles.sheet_rows, tiles.tile_rows));
  body.plane_rows = divider<int>(down.extent);
  body.strip_room = divider<int>(tiles.strip_room);
  body.strip_mask = tiles.strip_mask;
  body.mode = work.fill_only ? border_mode::constant : work.mode;
  body.pixel = divider<int>(row.pixel.bytes);
  body.shuffle = shuffler::of(row.dst_bytes, widest_unit(work));
  fill_pattern(body.constant, work);

  std::int64_t used = repack_kernel::strip_starts + 8 * tiles.strips();
  const auto reserve = [&](std::int64_t bytes, int alignment) {
    used = round_up(used, alignment) + bytes;
    return to_int(used - bytes);
  };
  body.constant_bytes = work.uses_constant()
                            ? to_int(round_up(greater(row.dst_bytes, tiles.row_bytes), chunk_bytes))
                            : 0;
  body.row_list = reserve(tiles.listed ? 4 * tiles.tile_rows : 0, chunk_bytes);
  body.src_image = reserve(tiles.strips() * tiles.strip_room, line_bytes);
  body.dst_image = reserve(tiles.tile_rows * row.dst_bytes + chunk_bytes, chunk_bytes);
  body.constant_image = reserve(body.constant_bytes, chunk_bytes);
  return launch(executor, body, work.count(row.outer) / tiles.sheet_rows * body.sheet_tiles.value,
                used);
}

}  // namespace hipblit::detail
