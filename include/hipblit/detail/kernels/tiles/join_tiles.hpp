#pragma once

#include <cstddef>
#include <cstdint>

#include "hipblit/detail/kernels/part_table.hpp"
#include "hipblit/detail/kernels/tiles/tile.hpp"

namespace hipblit::detail {

/// Concat or split of narrow pieces. A tile is some rows of a group of neighbouring pieces.
///
/// Shared memory holds a panel for each piece and one for the whole, then the pieces' images, then
/// the whole's. In the table, slots are chunks of the pieces' images.
struct join_tiles_kernel {
  static constexpr const char* name = "join_tiles";
  using index_type = int;
  using table_type = part_table<880>;
  static constexpr int own_words = 1;
  static constexpr int max_entries = table_type::capacity(table_type::strides + 1 + own_words);
  static constexpr int max_group = 64;
  static constexpr int panel_bytes = sizeof(panel);

  address whole;
  bool splitting;
  int tile_rows;
  divider<int> groups, row_tiles;
  int piece_images, whole_image;
  shuffler shuffle;
  axis_walk<int> rows;
  std::uint8_t group_start[max_entries + 1];
  table_type pieces;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const division<int> group = groups.divide(to_int(block.index));
    const division<int> tile = row_tiles.divide(group.quotient);
    const int first = group_start[group.remainder];
    const int count = group_start[group.remainder + 1] - first;
    const int width =
        pieces.get(first + count, table_type::start) - pieces.get(first, table_type::start);
    const int sheet_rows = rows.axis[0].extent.value;
    const int first_row = tile.remainder * tile_rows;
    const int row_count = lesser(tile_rows, sheet_rows - first_row);

    block.threads([&](int thread) {
      if (thread > count) return;
      const bool is_whole = thread == count;
      const int entry = first + (is_whole ? 0 : thread);
      const int start = pieces.get(entry, table_type::start);
      const row_starts at =
          pieces.locate(whole + start, rows, tile.quotient * sheet_rows + first_row, entry);
      const int bytes = is_whole ? width : pieces.length(entry);
      const int pitch = is_whole ? rows.axis[0].stride : pieces.get(entry, table_type::strides);

      panel mine =
          panel::of(panel_layout::of(pitch, bytes, is_whole == splitting),
                    is_whole ? at.whole : at.piece, row_count, bytes,
                    is_whole ? in_line_with(at.whole, whole_image) : image_of(entry, first));
      mine.column = start - pieces.get(first, table_type::start);
      mine.note_neighbours(first_row, sheet_rows - first_row - row_count, pitch);
      block.put(thread * panel_bytes, mine);
    });
    block.barrier();

    const auto panel_at = [&](int i) { return block.template get<panel>(i * panel_bytes); };
    const auto field_of = [&](int i, int field) {
      return block.template get<int>(i * panel_bytes + field);
    };
    const auto find = [&](int field, int value) {
      return last_at_most(count, value, [&](int i) { return field_of(i, field); });
    };
    // Calls f(panel, chunk) for the chunks of the whole's image, or of the pieces'.
    const auto for_each_chunk_of = [&](bool of_whole, auto f) {
      block.threads([&](int thread) {
        const int end = field_of(of_whole ? count : count - 1, offsetof(panel, image_end));
        for_each_chunk(
            thread, field_of(of_whole ? count : 0, offsetof(panel, image)), end, [&](int at) {
              const panel owner = panel_at(of_whole ? count : find(offsetof(panel, image), at));
              if (at < owner.image_end) f(owner, at);
            });
      });
    };

    for_each_chunk_of(splitting, [&](const panel& in, int at) { in.stage(block, at); });
    block.barrier();
    block.threads([&](int thread) {
      shuffle.run(block, thread, 0, [&](int byte) {
        const panel all = panel_at(count);
        const panel piece = panel_at(find(offsetof(panel, column), byte));
        const int in_whole = all.origin + byte;
        const int in_piece = piece.origin + byte - piece.column;
        const int moved = byte < width ? row_count : 0;
        return splitting
                   ? column_path<int>{in_whole, all.layout.step, in_piece, piece.layout.step, moved}
                   : column_path<int>{in_piece, piece.layout.step, in_whole, all.layout.step,
                                      moved};
      });
    });
    block.barrier();
    for_each_chunk_of(!splitting, [&](const panel& out, int at) { out.flush(block, at); });
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE int image_of(int entry, int first) const {
    return piece_images +
           (pieces.get(entry, table_type::first_slot) - pieces.get(first, table_type::first_slot)) *
               chunk_bytes;
  }
};

}  // namespace hipblit::detail
