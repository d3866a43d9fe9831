#pragma once

// What becomes of one item, and how its blocks share that.
//
//     frame  --box-->  picture  --filter-->  resized  --placement-->  canvas

#include "hipblit/detail/resample/frames.hpp"

namespace hipblit::detail {

struct span {
  int first, end;

  [[nodiscard]] HIPBLIT_INLINE int size() const { return end - first; }
  [[nodiscard]] HIPBLIT_INLINE bool has(int i) const { return i >= first && i < end; }
  /// An empty result lies in `other` all the same.
  [[nodiscard]] HIPBLIT_INLINE span within(span other) const {
    return {clamped(first, other.first, other.end), clamped(end, other.first, other.end)};
  }
};

/// One axis of a placement.
struct placed_axis {
  int first;
  uint16_t extent;
  uint8_t bits;  ///< of the fractions of a window's weights
  bool is_mirrored;

  /// The resized image's index for one of the canvas, or the nearest.
  [[nodiscard]] HIPBLIT_INLINE int index(int on_canvas) const {
    const int i = clamped(on_canvas - first, 0, extent - 1);
    return is_mirrored ? extent - 1 - i : i;
  }
  [[nodiscard]] HIPBLIT_INLINE span visible(int canvas_extent) const {
    return span{first, first + extent}.within({0, canvas_extent});
  }
};

struct picture_axis {
  int start, extent;  ///< in the frame, beyond which it may reach
  int frame_extent;
  placed_axis placed;
  span visible;  ///< on the canvas

  [[nodiscard]] HIPBLIT_INLINE span in_frame() const {
    return span{start, start + extent}.within({0, frame_extent});
  }
};

struct picture {
  frame source;
  picture_axis rows, columns;
  int item;
  int overhangs;  ///< the frame, where the border's constant stands for its pixels

  /// Field by field, since Clang would choose between two structs in scratch memory.
  [[nodiscard]] HIPBLIT_INLINE picture_axis axis(bool is_vertical) const {
    const auto pick = [&](auto of_rows, auto of_columns) {
      return is_vertical ? of_rows : of_columns;
    };
    const placed_axis &down = rows.placed, &across = columns.placed;
    return {pick(rows.start, columns.start),
            pick(rows.extent, columns.extent),
            pick(rows.frame_extent, columns.frame_extent),
            {pick(down.first, across.first), pick(down.extent, across.extent),
             pick(down.bits, across.bits), pick(down.is_mirrored, across.is_mirrored)},
            {pick(rows.visible.first, columns.visible.first),
             pick(rows.visible.end, columns.visible.end)}};
  }
  [[nodiscard]] HIPBLIT_INLINE bool is_visible() const {
    return rows.visible.size() > 0 && columns.visible.size() > 0;
  }
};

/// The visible pixels of one strip, and some of those along it.
struct canvas_tile {
  int start;  ///< of the strip. It is even, so that pairs of pixels are aligned
  span along;
};

/// Cuts what is visible into strips of some `width`, and those into a tile for each block.
struct tile_grid {
  span across, along;
  int width, strips, length = 0, count = 0;

  HIPBLIT_INLINE static tile_grid of(span across, span along, int width) {
    return {across, along, width, divide_up(across.end - (across.first & ~1), width)};
  }
  [[nodiscard]] HIPBLIT_INLINE tile_grid shared_by(int blocks, int least_length) const {
    const int each = greater(divide_up(along.size(), greater(blocks / strips, 1)), least_length);
    return {across, along, width, strips, each, strips * divide_up(along.size(), each)};
  }

  [[nodiscard]] HIPBLIT_INLINE canvas_tile tile(int number) const {
    const int first = along.first + number / strips * length;
    return {(across.first & ~1) + number % strips * width,
            {first, lesser(first + length, along.end)}};
  }
};

/// What a kernel asks of the host, for one picture.
struct tile_needs {
  int strips, length, shared_bytes;
};

}  // namespace hipblit::detail
