#pragma once

// What the two resampling kernels share: from a block's number to its item, its picture and its
// tile.
//
//     frame  --window or box-->  picture  --filter-->  resized  --placement-->  canvas

#include <cstdint>

#include "hipblit/detail/device/convert_numbers.hpp"
#include "hipblit/detail/device/divider.hpp"
#include "hipblit/detail/resample/canvas.hpp"
#include "hipblit/detail/resample/taps.hpp"

namespace hipblit::detail {

/// One axis of a placement.
struct placed_axis {
  int first;
  std::uint16_t extent;
  std::uint8_t bits;  ///< of the fractions of a window's weights

  /// The resized image's index for one of the canvas, or the nearest.
  [[nodiscard]] HIPBLIT_INLINE int index(int on_canvas) const {
    return clamped(on_canvas - first, 0, extent - 1);
  }
  /// Whether the image has any of so many indices of the canvas.
  [[nodiscard]] HIPBLIT_INLINE bool covers(int on_canvas, int count = 1) const {
    return static_cast<unsigned>(on_canvas + count - 1 - first) <
           static_cast<unsigned>(extent + count - 1);
  }
};

struct placed_frame {
  frame source;
  placed_axis rows, columns;
};

/// [N, 5] numbers on the device: a frame, and the left, top, right and bottom edges of a box in it.
struct box_array {
  address data;  ///< 0 if the call has none
  std::int64_t item_stride, field_stride;
  any_format<8> format;

  static constexpr int farthest = 1 << 29;

  /// Rounded down. One that is not finite, or is further off than `farthest`, gives `farthest`.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE int read(const Block& block, int item, int field) const {
    const address at = data + item * item_stride + field * field_stride;
    vector bits[1];
    with_size<1, 8>(format.bytes,
                    [&](auto size) { bits[0] = load_aligned<size.bytes>(block, at); });
    convert_numbers<1>(fixed_format<dtype::float64>{}, format, {}, bits, [](auto& /*values*/) {});
    const std::uint64_t real = lane_of<std::uint64_t>(bits[0], 0);
    if ((real & ~double_sign) >= bit_cast<std::uint64_t>(double{farthest})) return farthest;
    const int whole = static_cast<int>(bit_cast<double>(real));
    return real > double_sign && bit_cast<std::uint64_t>(static_cast<double>(whole)) != real
               ? whole - 1
               : whole;
  }
};

/// A block's share of one item of the canvas.
struct resample_tile {
  int item, top, left;
  picture image;
  placed_axis rows, columns;
};

/// The source pixels from one resized pixel to the next.
struct resize_steps {
  double down, across;
};

/// The most frames of a list that one launch has.
inline constexpr int most_placed_frames = 32;

struct resample_arguments {
  canvas out;
  divider column_tiles, row_tiles;
  int tile_rows;
  int first_item;
  bool is_cubic;
  bool is_list;  ///< each item has an entry of its own; otherwise the first stands for all frames
  int frames;
  std::int64_t frame_stride, chroma_frame_stride;
  box_array boxes;
  placed_frame entries[most_placed_frames];

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE resample_tile tile_of(const Block& block, int tile_columns) const {
    const division column = column_tiles.divide(to_int(block.index));
    const division row = row_tiles.divide(column.quotient);
    const placed_frame& own = entries[is_list ? row.quotient : 0];
    std::uint32_t outside = 0;
    HIPBLIT_UNROLL
    for (int c = 0; c < max_image_channels; ++c)
      outside |= static_cast<std::uint32_t>(out.border.code[c] & 0xff) << 8 * c;
    resample_tile tile{first_item + row.quotient,
                       row.remainder * tile_rows,
                       column.remainder * tile_columns,
                       {own.source, 0, 0, own.source.height, own.source.width, false, outside},
                       own.rows,
                       own.columns};
    const int number = boxes.data != 0 ? take_box(block, tile) : (is_list ? 0 : tile.item);
    tile.image.source.pixels.data += number * frame_stride;
    tile.image.source.chroma.data += number * chroma_frame_stride;
    return tile;
  }

 private:
  /// Returns the number of its frame. A box that is not usable is placed off the canvas.
  template <class Block>
  HIPBLIT_INLINE int take_box(const Block& block, resample_tile& tile) const {
    // The fields move down, since a run-time index would put them in memory.
    int number = 0, left = 0, top = 0, right = 0, bottom = 0;
    bool usable = true;
    HIPBLIT_ROLLED
    for (int field = 0; field < 5; ++field) {
      number = left;
      left = top;
      top = right;
      right = bottom;
      bottom = uniform(boxes.read(block, tile.item, field));
      usable = usable && bottom != box_array::farthest;
    }
    const auto is_side = [](int side) { return side >= 1 && side <= max_side; };
    if (!usable || number < 0 || number >= frames || !is_side(right - left) ||
        !is_side(bottom - top)) {
      tile.rows.first = -2 * max_side;
      return 0;
    }
    picture& image = tile.image;
    image = {image.source,
             top,
             left,
             bottom - top,
             right - left,
             top < 0 || left < 0 || bottom > image.source.height || right > image.source.width,
             image.outside};
    return number;
  }
};

template <class Op>
struct resample_work : resample_arguments {
  Op op;
};

/// Writes columns `x`, which is even, and `x + 1` of a tile.
template <class Op, int Channels>
class pair_writer {
 public:
  HIPBLIT_INLINE pair_writer(const canvas& out, const resample_tile& tile, int x)
      : columns_(out.columns(tile.item, x, true)),
        border_(out.border),
        rows_(tile.rows),
        covers_{tile.columns.covers(x), tile.columns.covers(x + 1)} {}

  /// Pixels that the resized image does not cover get the border.
  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block, int y, pixel_codes (&pixels)[2]) const {
    if (__builtin_expect(!rows_.covers(y) || !covers_[0] || !covers_[1], false)) {
      HIPBLIT_UNROLL
      for (int p = 0; p < 2; ++p) {
        if (!rows_.covers(renewed(y)) || !covers_[p]) pixels[p] = border_;
      }
    }
    columns_.write<decltype(Op::to), Channels>(block, y, pixels);
  }

 private:
  canvas_columns columns_;
  pixel_codes border_;
  placed_axis rows_;
  bool covers_[2];
};

}  // namespace hipblit::detail
