#pragma once

// How the antialiased kernel takes a tile: which pass is first, how wide its strip is, and where
// everything is in shared memory. A block works it out, since only the device knows a box's size.

#include "hipblit/detail/resample/canvas.hpp"
#include "hipblit/detail/resample/window_table.hpp"

namespace hipblit::detail {

inline constexpr int step_quads = 4;         ///< of lines
inline constexpr int most_open_windows = 4;  ///< along the strip, that a step leaves unfinished

/// An odd number of vectors, so that neighbours lie in different banks.
HIPBLIT_INLINE constexpr int cell_bytes_for(int channels) { return (channels | 1) * vector_bytes; }

/// Its flags are ints, since AMD would copy the gap after a bool by unaligned accesses.
struct alignas(vector_bytes) sweep_plan {
  picture image;
  int is_vertical_first;
  window_table across, along;  ///< of the first pass, and of the second
  int width_bits;
  int chunk_quads;  ///< that are staged at a time: all of a strip's, unless it is the narrowest
  int group_bytes;  ///< for four entries: a step's filtered cells, and then any open windows' sums
  int staged, filtered, halves, across_sums, outside, end;  ///< places in shared memory

  span resized;    ///< the tile's indices along the strip, in the resized image
  span lines;      ///< the quads of the frame that they need
  int is_last;     ///< of the block's tiles
  address origin;  ///< on the canvas, of the strip's first entry in the resized image's first line
  alignas(vector_bytes) int64_t half_step;  ///< half a strip
  int entry_step, line_step;
  int line_threads;  ///< the resized lines that the second pass takes at once

  /// The widest strip that fits between `place` and `limit`; the narrowest fits 32 KiB.
  HIPBLIT_INLINE static sweep_plan of(const picture& image, filter way, int cell_bytes, int place,
                                      int limit) {
    sweep_plan plan{};
    plan.image = image;
    plan.is_vertical_first = window_filter::is_vertical_first(image, way);
    plan.across.axis = image.axis(plan.is_vertical_first);
    plan.along.axis = image.axis(!plan.is_vertical_first);
    const auto filter_of = [&](const picture_axis& own) {
      return window_filter::of(own.extent, own.placed.extent, is_bicubic(way), own.placed.bits);
    };
    plan.across.weigher = filter_of(plan.across.axis);
    plan.along.weigher = filter_of(plan.along.axis);
    // A shorter table costs less speed than a narrower strip.
    plan.width_bits = log2_of(block_threads / step_quads);
    HIPBLIT_ROLLED
    for (int entry_bits = 6;; entry_bits = 5) {
      plan.lay_out(place, entry_bits, cell_bytes);
      if (plan.end <= limit || plan.is_narrowest()) break;
      if (entry_bits == 5) --plan.width_bits;
    }
    return plan;
  }

  /// Each phase reads what it needs of the plan, which would otherwise take most of the registers.
  template <class Block>
  HIPBLIT_INLINE static sweep_plan read(const Block& block) {
    static_assert(sizeof(sweep_plan) <= canvas::table_place);
    return block.template get<sweep_plan>(0);
  }

  [[nodiscard]] HIPBLIT_INLINE int width() const { return 1 << width_bits; }
  /// Of line `i` of a filtered cell, from the cell's first.
  [[nodiscard]] HIPBLIT_INLINE int entry_in_cell(int i) const {
    return i % 2 + i / 2 * (width() / 2);
  }
  /// As many of the tile's resized lines as the second pass's table holds.
  [[nodiscard]] HIPBLIT_INLINE span lines_held_from(int line) const {
    const int first = greater(line, resized.first);
    return {uniform(first), uniform(lesser(first + along.room.entries(), resized.end))};
  }
  [[nodiscard]] HIPBLIT_INLINE tile_grid grid() const {
    return tile_grid::of(across.axis.visible, along.axis.visible, width());
  }

  /// Narrows the plan to one of the tiles that so many `blocks` share. It may have no lines.
  HIPBLIT_INLINE void take_tile(const canvas& out, int number, int blocks) {
    const tile_grid tiles = grid().shared_by(blocks, least_length());
    is_last = number + blocks >= tiles.count;
    if (number >= tiles.count) return;
    const canvas_tile tile = tiles.tile(number);
    const placed_axis placed = along.axis.placed;
    const int one_end = placed.index(tile.along.first),
              other_end = placed.index(tile.along.end - 1);
    resized = {lesser(one_end, other_end), greater(one_end, other_end) + 1};
    // The lines come in the source's order, so this table counts the resized image's pixels.
    along.axis.placed = {0, placed.extent, placed.bits, false};
    lines = {along.quads_of(resized.first).first, along.quads_of(resized.end - 1).end};
    across.start = tile.start;

    entry_step = is_vertical_first ? +out.row_stride : +out.pixel_stride;
    half_step = wide_product(width() / 2, entry_step);
    line_threads = block_threads >> (width_bits - 2);
    line_step = is_vertical_first ? +out.pixel_stride : +out.row_stride;
    origin = out.data + image.item * out.item_stride + wide_product(tile.start, entry_step) +
             wide_product(placed.first + (placed.is_mirrored ? placed.extent - 1 : 0), line_step);
    if (placed.is_mirrored) line_step = -line_step;
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE bool is_narrowest() const { return width_bits == 2; }

  /// Neighbouring tiles filter some lines twice. In a tile this long, either those are a small
  /// share of its lines, or they take no longer than writing it. So time stays linear in the
  /// pixels.
  [[nodiscard]] HIPBLIT_INLINE int least_length() const {
    return 8 * (1 + lesser(along.axis.placed.extent / along.axis.extent,
                           across.axis.extent / across.axis.placed.extent));
  }

  HIPBLIT_INLINE void lay_out(int place, int entry_bits, int cell_bytes) {
    // Longer windows get fewer entries, so this table stays under 8 KiB. Past 18 quads, it holds
    // only a step's weights.
    const int quads = most_quads(along.most_taps());
    along.room = table_room::of(place, quads <= 6 ? entry_bits : (quads <= 8 || quads > 18 ? 5 : 4),
                                quads, quads <= 18 ? quads : step_quads + 1);
    const picture_axis& axis = across.axis;
    const int most = is_narrowest() ? 30 : max_side, taps = across.most_taps();
    const int pixels = (width() - 1) * axis.extent / axis.placed.extent + 1 + taps;
    // Twice an odd number, so that neighbouring threads' cells lie in different banks.
    chunk_quads = (lesser(most_quads(lesser(pixels, axis.frame_extent)), most) + 1) / 4 * 4 + 2;
    across.room = table_room::of(along.room.place_of(along.room.entries()), width_bits,
                                 most_quads(taps), most);
    // A short window lies within a step and the last quad of the one before.
    const int open_cells = along.most_taps() <= quad_pixels + 1 ? 0 : 2 * most_open_windows;
    group_bytes = (1 + step_quads + open_cells) * cell_bytes;
    staged = across.room.place_of(width());
    filtered = staged + step_quads * chunk_quads * cell_bytes;
    halves = filtered + width() / 4 * group_bytes;
    across_sums = halves + cell_bytes;
    outside = across_sums + (is_narrowest() ? step_quads * width() * cell_bytes : 0);
    end = outside + 4 * width();
  }
};

}  // namespace hipblit::detail
