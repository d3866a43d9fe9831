#pragma once

// Launches the transpose kernel, for a simplified job whose source runs along another axis than
// its destination does.

#include <cstdint>

#include "hipblit/detail/kernels/tiles/transpose.hpp"
#include "hipblit/detail/kernels/arguments.hpp"
#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/describe/simplify.hpp"

namespace hipblit::detail {

/// The axis that the source runs along, if the job is a transpose worth tiling; otherwise -1.
inline int transposed_axis(const job& work, const tuning& tuned) {
  const pixel_shape pixel = pixel_of(work);
  if (work.fill_only || pixel.next + 1 >= work.rank || pixel.bytes >= tuned.short_run) return -1;
  const copy_axis& b = work.axis[pixel.next];

  int found = pixel.next;
  for (int k = found + 1; k < work.rank; ++k) {
    const std::int64_t stride = magnitude(work.axis[k].src_stride);
    if (stride != 0 && stride < magnitude(work.axis[found].src_stride)) found = k;
  }
  const copy_axis& a = work.axis[found];

  // Writing parts of sectors would cost more than reading them.
  const std::int64_t dst_run = b.extent * pixel.bytes;
  const bool fills_sectors =
      b.dst_stride == pixel.bytes && (dst_run >= sector_bytes || a.dst_stride == dst_run);
  return found != pixel.next && fills_sectors &&
                 panel_layout::reads_through(a.src_stride, pixel.bytes) &&
                 work.count(pixel.next) <= max_int32_count
             ? found
             : -1;
}

/// For a job with no border.
template <class Executor>
HIPBLIT_OUT_OF_LINE status launch_transpose(const Executor& executor, const job& work,
                                            int source_axis) {
  const pixel_shape pixel = pixel_of(work);
  const copy_axis& a = work.axis[source_axis];
  const copy_axis& b = work.axis[pixel.next];
  const std::int64_t budget =
      tile_budget(executor.tuned().transpose_bytes, work.bytes(), executor.tuned());
  const std::int64_t cells = greater(budget / greater(pixel.bytes, magnitude(a.src_stride)), 1);

  // Square, unless one axis is short and leaves its room to the other.
  std::int64_t side = 1;
  while (4 * side * side <= cells) side *= 2;
  const auto fit = [](std::int64_t extent, std::int64_t tile) {
    return extent < tile + tile / 2 ? extent : tile;
  };
  std::int64_t tile_a = fit(a.extent, side);
  std::int64_t tile_b = fit(b.extent, floor_power_of_two(cells / tile_a));
  tile_a = fit(a.extent, floor_power_of_two(cells / tile_b));

  // About equal along `a`, so that the last is no sliver.
  tile_a = lesser(round_up(divide_up(a.extent, divide_up(a.extent, tile_a)), 8), tile_a);

  transpose_kernel body{};
  std::int64_t shared_bytes = 0;
  while (true) {
    const std::int64_t src_run = (tile_a - 1) * magnitude(a.src_stride) + pixel.bytes;
    const bool splits_sectors =
        tile_b < b.extent &&
        (work.dst | dst_stride_bits(work, pixel.next + 1) | tile_b * pixel.bytes) % sector_bytes !=
            0;
    body.overhang = splits_sectors ? divide_up(sector_bytes - 1, to_int(pixel.bytes)) : 0;
    const std::int64_t read_b = tile_b + body.overhang;
    const std::int64_t dst_run = read_b * pixel.bytes;
    body.src_layout = panel_layout::of(to_int(b.src_stride), to_int(src_run), true);
    body.dst_layout = tile_b == b.extent
                          ? panel_layout::of(to_int(a.dst_stride), to_int(dst_run), false)
                          : panel_layout::by_row(to_int(a.dst_stride), to_int(dst_run));
    body.dst_image = line_bytes + to_int(body.src_layout.image_bytes(read_b, src_run));
    shared_bytes = body.dst_image + body.dst_layout.image_bytes(tile_a, dst_run);
    if (shared_bytes <= lesser(3 * budget, max_shared_bytes) || tile_a * tile_b == 1) break;
    std::int64_t& longer = tile_a > tile_b ? tile_a : tile_b;
    longer = floor_power_of_two(longer - 1);
  }

  body.dst = work.dst;
  body.src = work.src;
  body.pixel = divider<int>(pixel.bytes);
  body.a = {to_int(a.extent), to_int(tile_a), divider<int>(divide_up(a.extent, tile_a))};
  body.b = {to_int(b.extent), to_int(tile_b), divider<int>(divide_up(b.extent, tile_b))};
  body.src_stride = to_int(a.src_stride);
  body.a_first = 2 * a.extent < b.extent;
  body.down_a = tile_a > tile_b + body.overhang;
  body.shuffle = shuffler::of(lesser(tile_a, tile_b + body.overhang) * pixel.bytes,
                              widest_unit(work), pixel.bytes <= 4);
  std::int64_t blocks = std::int64_t{body.a.tiles.value} * body.b.tiles.value;
  for (int k = pixel.next + 1; k < work.rank; ++k) {
    if (k == source_axis) continue;
    push_axis(body.outer, work.axis[k]);
    blocks *= work.axis[k].extent;
  }
  return launch(executor, body, blocks, shared_bytes);
}

}  // namespace hipblit::detail
