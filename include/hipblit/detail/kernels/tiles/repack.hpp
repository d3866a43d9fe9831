#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/kernels/tiles/strips.hpp"
#include "hipblit/detail/kernels/tiles/tile.hpp"

namespace hipblit::detail {

/// Tiles of short rows, each rearranged in the same way: cropped, bordered, flipped or picked from.
/// Rows that are evenly spaced in the destination form a sheet. A tile is part of one sheet, and is
/// either whole planes or part of one.
///
/// Shared memory holds the tile's corner, the strips' addresses, a list of where each row is among
/// the strips, the two images, and a row of the constant.
struct repack_kernel {
  static constexpr const char* name = "repack";
  using index_type = int;

  struct alignas(16) corner {
    address dst;
    int channel;
    int even_rows;  ///< where the first row is, if the rest follow evenly; otherwise 0
    strip part;
  };
  static constexpr int strip_starts = sizeof(corner);
  static constexpr address constant_strip = INT64_MIN;

  address dst;
  address src;  ///< the first plane's lowest byte
  address src_low, src_high;
  int dst_bytes, dst_pitch;  ///< of a row
  int src_origin;            ///< where a source row's first element is, from its lowest byte
  int sheet_rows, tile_rows;
  divider<int> sheet_tiles, plane_rows;
  divider<int> strip_room;
  int strip_mask;  ///< the bits of its address that a strip keeps in its room
  int row_list, src_image, dst_image, constant_image, constant_bytes;
  border_mode mode;
  source_plane plane;  ///< whose rows have no bytes in a fill
  divider<int> pixel;
  shuffler shuffle;
  copy_walk<int> planes, columns;
  pattern<int> constant;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const division<int> tile = sheet_tiles.divide(to_int(block.index));
    const int count = lesser(tile_rows, sheet_rows - tile.remainder * tile_rows);
    const division<int> first =
        plane_rows.divide(tile.quotient * sheet_rows + tile.remainder * tile_rows);
    const int strips = plane_rows.divide(count - 1).quotient + 1;

    block.threads([&](int thread) {
      HIPBLIT_ROLLED
      for (int i = thread; i < strips; i += block_threads) locate_strip(block, i, first, count);
    });
    block.barrier();

    const auto here = block.template get<corner>(0);
    block.threads([&](int thread) {
      for_each_chunk(thread, 0, strips * strip_room.value,
                     [&](int at) { stage(block, at, here.part); });
      if (has_gaps()) prefetch_gaps(block, thread, here.dst, count);
      for_each_chunk(thread, 0, constant_bytes, [&](int at) {
        block.put(constant_image + at, constant.at(here.channel, at));
      });
      if (here.even_rows != 0) return;
      HIPBLIT_ROLLED
      for (int i = thread; i < count; i += block_threads) {
        block.put(row_list + 4 * i, find_row(block, first.remainder + i, here.part));
      }
    });
    block.barrier();

    const auto shuffle_to = [&](auto origin) {
      block.threads([&](int thread) {
        shuffle.run<false>(block, thread, here.even_rows != 0 ? 0 : row_list, [&](int byte) {
          const division<int> x = pixel.divide(byte);
          const place column = columns.locate(x.quotient, mode);
          const bool is_constant =
              mode == border_mode::constant && (!column.inside || plane.row_bytes == 0);
          const int step = here.even_rows != 0 ? plane.direction * plane.pitch : 1;
          return column_path<decltype(origin)>{
              is_constant ? constant_image + byte
                          : here.even_rows + src_origin + to_int(column.src) + x.remainder,
              is_constant ? 0 : step, origin + byte, dst_pitch, count};
        });
      });
    };

    // Rows with gaps between them have few whole chunks, and go straight out.
    if (has_gaps()) return shuffle_to(here.dst);

    const panel out = panel::of({dst_bytes, dst_bytes, 0}, here.dst, count, dst_bytes, dst_image);
    shuffle_to(out.origin);
    block.barrier();
    block.threads([&](int thread) {
      for_each_chunk(thread, out.image, out.image_end, [&](int at) { out.flush(block, at); });
    });
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE bool has_gaps() const { return dst_pitch != dst_bytes; }

  /// `first` is the tile's first plane, and its first row there.
  template <class Block>
  HIPBLIT_INLINE void locate_strip(const Block& block, int i, division<int> first,
                                   int count) const {
    const strip part = plane.strip_for(first.remainder, lesser(count, plane_rows.value), mode);
    const place found = planes.locate(first.quotient + i, mode);
    const bool is_constant = mode == border_mode::constant && !found.inside;
    const address start = src + found.src + std::int64_t{part.first_row} * plane.pitch;
    block.put(strip_starts + 8 * i, is_constant ? +constant_strip : start);
    if (i > 0) return;

    const int top = plane.position(first.remainder);
    const bool even =
        plane.row_bytes == 0 || (count <= plane_rows.value && !is_constant && plane.holds(top) &&
                                 plane.holds(plane.position(first.remainder + count - 1)));
    block.put(0,
              corner{dst + found.dst + std::int64_t{first.remainder} * dst_pitch, found.plane,
                     even ? image_of(0, start) + (top - part.first_row) * plane.pitch : 0, part});
  }

  [[nodiscard]] HIPBLIT_INLINE int image_of(int i, address start) const {
    return src_image + i * strip_room.value + to_int(start & strip_mask);
  }

  template <class Block>
  HIPBLIT_INLINE void stage(const Block& block, int at, const strip& part) const {
    const division<int> room = strip_room.divide(at);
    const auto start = block.template get<address>(strip_starts + 8 * room.quotient);
    const int offset = room.remainder - to_int(start & strip_mask);
    if (start == constant_strip || offset <= -chunk_bytes || offset >= part.bytes) return;
    stage_within(block, src_image + at,
                 start + offset - (offset >= part.turn ? plane.ring_bytes : 0), src_low, src_high);
  }

  /// The place in shared memory of the source for a row, counted from the top of the first plane.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE int find_row(const Block& block, int row, const strip& part) const {
    const division<int> in_plane = plane_rows.divide(row);
    const auto start = block.template get<address>(strip_starts + 8 * in_plane.quotient);
    const int position = plane.position(in_plane.remainder);
    if (mode == border_mode::constant && (start == constant_strip || !plane.holds(position))) {
      return constant_image;
    }
    return image_of(in_plane.quotient, start) + plane.offset_in(part, position, mode);
  }

  /// A sector that is written in part has to be read first, and that is far quicker if asked for
  /// early.
  template <class Block>
  HIPBLIT_INLINE void prefetch_gaps(const Block& block, int thread, address first_row,
                                    int count) const {
    const bool every_line = dst_pitch <= line_bytes;
    const int requests =
        every_line ? divide_up((count - 1) * dst_pitch + dst_bytes, line_bytes) : 2 * count;
    HIPBLIT_ROLLED
    for (int i = thread; i < requests; i += block_threads) {
      block.prefetch(first_row +
                     (every_line ? i * line_bytes
                                 : std::int64_t{i >> 1} * dst_pitch + (i & 1) * (dst_bytes - 1)));
    }
  }
};

}  // namespace hipblit::detail
