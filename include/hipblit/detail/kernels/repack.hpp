#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/kernels/tile.hpp"

namespace hipblit::detail {

/// Tiles of short rows, each rearranged in the same way: cropped, bordered, flipped or picked from.
/// Rows that are evenly spaced in the destination form a sheet, and a tile is part of one sheet.
///
/// Shared memory holds the tile's corner, the places of its first source rows, the two images, and
/// a row of the constant.
struct repack_kernel {
  static constexpr const char* name = "repack";
  using index_type = int;

  struct alignas(16) corner {
    std::int64_t dst;
    int plane;
    int one_run;  ///< the source rows follow one another closely, with no border between
  };
  static constexpr int row_places = sizeof(corner);
  static constexpr std::int64_t constant_row = INT64_MIN;

  address dst, src;       ///< `src` is the first row's lowest byte
  std::int64_t src_span;  ///< from there to the end of the source
  int dst_bytes;          ///< in a row
  int src_bytes;          ///< from a row's lowest byte to its highest; 0 for a fill
  int src_origin;         ///< where the row's first element lies among them
  int sheet_rows, tile_rows;
  int placed_rows;  ///< how many are located once for the block; others, once for each chunk
  divider<int> sheet_tiles;
  divider<int> row_chunks;  ///< of a source row that is staged on its own
  divider<int> pixel;
  int src_image, dst_image, constant_image;
  border_mode mode;
  bool has_constant;
  shuffler shuffle;
  axis_walk<int> rows, columns;
  source_axes<int> source_rows, source_columns;
  pattern<int> constant;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const division<int> tile = sheet_tiles.divide(to_int(block.index));
    const int first = tile.quotient * sheet_rows + tile.remainder * tile_rows;
    const int count = lesser(tile_rows, sheet_rows - tile.remainder * tile_rows);

    block.threads([&](int thread) {
      if (thread >= lesser(placed_rows, count)) return;
      const place row = rows.locate(first + thread, source_rows, mode);
      block.put(row_places + 8 * thread, source_offset(row));
      if (thread == 0) {
        block.put(0, corner{row.dst, row.plane, row.inside && is_one_run(first, count) ? 1 : 0});
      }
    });
    block.barrier();

    const auto here = block.template get<corner>(0);
    if (has_gaps()) {
      block.threads([&](int thread) { prefetch_gaps(block, thread, dst + here.dst, count); });
    }
    int in_origin = src_image + src_origin;
    int in_step = row_chunks.value * chunk_bytes;
    if (here.one_run != 0) {
      in_step = source_rows(0).stride;
      const address first_row = src + block.template get<std::int64_t>(row_places);
      const panel in = panel::of({in_step, in_step, 0}, first_row, count, src_bytes,
                                 in_line_with(first_row, src_image));
      in_origin = in.origin + src_origin;
      block.threads([&](int thread) {
        for_each_chunk(thread, in.image, in.image_end, [&](int at) { in.stage(block, at); });
      });
    } else if (src_bytes > 0) {
      block.threads([&](int thread) {
        for_each_chunk(thread, 0, count * in_step,
                       [&](int at) { stage_by_row(block, at, first, here.plane); });
      });
    }
    if (has_constant) {
      block.threads([&](int thread) {
        for_each_chunk(thread, 0, dst_bytes, [&](int at) {
          block.put(constant_image + at, constant.at(here.plane, at));
        });
      });
    }
    block.barrier();

    const auto shuffle_to = [&](auto origin, decltype(origin) step) {
      block.threads([&](int thread) {
        shuffle.run<false>(block, thread, [&](int byte) {
          const division<int> x = pixel.divide(byte);
          const place column = columns.locate(x.quotient, source_columns, mode);
          const bool is_constant = has_constant && (!column.inside || src_bytes == 0);
          return column_path<decltype(origin)>{
              is_constant ? constant_image + byte : in_origin + to_int(column.src) + x.remainder,
              is_constant ? 0 : in_step, origin + byte, step, count};
        });
      });
    };

    // Rows with gaps between them have few whole chunks, and go straight out.
    if (has_gaps()) return shuffle_to(dst + here.dst, rows.axis[0].stride);

    const panel out =
        panel::of({dst_bytes, dst_bytes, 0}, dst + here.dst, count, dst_bytes, dst_image);
    shuffle_to(out.origin, dst_bytes);
    block.barrier();
    block.threads([&](int thread) {
      for_each_chunk(thread, out.image, out.image_end, [&](int at) { out.flush(block, at); });
    });
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE bool has_gaps() const { return rows.axis[0].stride != dst_bytes; }

  /// A sector that is written in part has to be read first, and that is far quicker if asked for
  /// early.
  template <class Block>
  HIPBLIT_INLINE void prefetch_gaps(const Block& block, int thread, address first_row,
                                    int count) const {
    const int pitch = rows.axis[0].stride;
    const bool every_sector = panel_layout::reads_through(pitch, dst_bytes);
    const int requests =
        every_sector ? divide_up((count - 1) * pitch + dst_bytes, sector_bytes) : 2 * count;
    HIPBLIT_ROLLED
    for (int i = thread; i < requests; i += block_threads) {
      block.prefetch(first_row + (every_sector
                                      ? i * sector_bytes
                                      : std::int64_t{i >> 1} * pitch + (i & 1) * (dst_bytes - 1)));
    }
  }

  [[nodiscard]] HIPBLIT_INLINE std::int64_t source_offset(const place& row) const {
    return has_constant && !row.inside ? constant_row : row.src;
  }

  [[nodiscard]] HIPBLIT_INLINE bool is_one_run(int first, int count) const {
    const source_axis<int> from = source_rows(0);
    const int end = rows.axis[0].extent.divide(first).remainder + count;
    return src_bytes > 0 && end <= rows.axis[0].extent.value && end - from.before <= from.extent &&
           panel_layout::reads_through(from.stride, src_bytes);
  }

  /// Otherwise each row starts a new chunk of the image, and its last may run on past it.
  template <class Block>
  HIPBLIT_INLINE void stage_by_row(const Block& block, int at, int first, int plane) const {
    const division<int> in_row = row_chunks.divide(at >> 4);
    const std::int64_t row =
        in_row.quotient < placed_rows
            ? block.template get<std::int64_t>(row_places + 8 * in_row.quotient)
            : source_offset(rows.locate(first + in_row.quotient, source_rows, mode));
    const int offset = in_row.remainder * chunk_bytes;
    if (row == constant_row) {
      block.put(src_image + at, constant.at(plane, offset));
    } else if (row + offset + chunk_bytes > src_span) {
      block.put(src_image + at, gather<std::uint8_t, chunk_bytes>(
                                    block, src + row + offset, bit_range(0, src_bytes - offset), 1)
                                    .part[0]);
    } else if (misalignment(src + row) == 0) {
      block.stage(src_image + at, src + row + offset);
    } else {
      block.put(src_image + at, load_anywhere(block, src + row + offset));
    }
  }
};

}  // namespace hipblit::detail
