#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/tiles/tile.hpp"

namespace hipblit::detail {

/// Tiles of pixels over two axes: the source runs along `a`, and the destination along `b`.
///
/// Two blocks that each write part of a sector are slow. So a sector belongs to the tile where it
/// starts, which reads on along `b` to finish it.
struct transpose_kernel {
  static constexpr const char* name = "transpose";
  using index_type = int;

  struct tiled_axis {
    int extent, tile;
    divider<int> tiles;
  };

  address dst, src;
  divider<int> pixel;  ///< in bytes
  tiled_axis a, b;
  int overhang;    ///< pixels past a tile along `b`
  int src_stride;  ///< along `a`; small, and may be negative
  panel_layout src_layout, dst_layout;
  int dst_image;  ///< the source's image is at 0
  bool a_first;   ///< blocks cross `a` first, as it is the shorter; so they share pages of memory
  bool down_a;    ///< threads follow `a`, the tile's longer side; otherwise `b`
  shuffler shuffle;
  copy_walk<int> outer;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const division<int> inner = (a_first ? a : b).tiles.divide(to_int(block.index));
    const division<int> next = (a_first ? b : a).tiles.divide(inner.quotient);
    const int first_a = (a_first ? inner : next).remainder * a.tile;
    const int first_b = (a_first ? next : inner).remainder * b.tile;
    const int count_a = lesser(a.tile, a.extent - first_a);
    const int count_b = lesser(b.tile + overhang, b.extent - first_b);

    address from =
        src + std::int64_t{first_a} * src_stride + std::int64_t{first_b} * src_layout.pitch;
    const address to = dst + std::int64_t{first_a} * dst_layout.pitch +
                       std::int64_t{first_b} * pixel.value +
                       outer.axes.walk(next.quotient, [&](int k, int i) {
                         from += std::int64_t{i} * outer.axes.axis[k].source.stride;
                       });

    const int reach = (count_a - 1) * src_stride;
    const int back = lesser(reach, 0);
    panel in = panel::of(src_layout, from + back, count_b, magnitude(reach) + pixel.value,
                         in_line_with(from + back, 0));
    in.note_neighbours(first_a, a.extent - first_a - count_a, src_stride);
    in.note_neighbours(first_b, b.extent - first_b - count_b, src_layout.pitch);
    const panel out = panel::of(dst_layout, to, count_a, count_b * pixel.value, dst_image);

    block.threads([&](int thread) {
      for_each_chunk(thread, in.image, in.image_end, [&](int at) { in.stage(block, at); });
    });
    block.barrier();
    block.threads([&](int thread) {
      shuffle.run(block, thread, 0, [&](int byte) {
        const division<int> x = pixel.divide(byte);
        const int source = in.origin - back + x.remainder;
        const int dest = out.origin + x.remainder;
        const int i = x.quotient;
        return down_a ? column_path<int>{source + i * src_layout.step, src_stride,
                                         dest + i * pixel.value, dst_layout.step,
                                         i < count_b ? count_a : 0}
                      : column_path<int>{source + i * src_stride, src_layout.step,
                                         dest + i * dst_layout.step, pixel.value,
                                         i < count_a ? count_b : 0};
      });
    });
    block.barrier();
    const int begin = first_b > 0 && overhang > 0 ? 0 : -sector_bytes;
    const int end = overhang > 0 ? b.tile * pixel.value : out.bytes;
    block.threads([&](int thread) {
      for_each_chunk(thread, out.image, out.image_end,
                     [&](int at) { out.flush_sectors(block, at, begin, end); });
    });
  }
};

}  // namespace hipblit::detail
