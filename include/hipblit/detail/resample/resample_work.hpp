#pragma once

// What the two resampling kernels share: their arguments, each block's picture, and its border.

#include "hipblit/detail/device/convert_numbers.hpp"
#include "hipblit/detail/device/divider.hpp"
#include "hipblit/detail/resample/canvas.hpp"
#include "hipblit/detail/resample/taps.hpp"

namespace hipblit::detail {

struct placed_frame {
  frame source;
  placed_axis rows, columns;

  [[nodiscard]] HIPBLIT_INLINE picture whole(const canvas& out, int item) const {
    return {source,
            {0, source.height, source.height, rows, rows.visible(out.height)},
            {0, source.width, source.width, columns, columns.visible(out.width)},
            item,
            false};
  }
};

/// Numbers on the device, for each item: a frame; the left, top, right and bottom edges of a box
/// in it; and perhaps whether to mirror that.
struct box_array {
  address data;  ///< 0 if the call has none
  int64_t item_stride, field_stride;
  any_format<8> format;
  int fields, frames;

  static constexpr int farthest = 1 << 29;

  /// Cuts a picture down to its box, and returns the number of its frame. A box that is not usable
  /// leaves nothing visible.
  template <class Block>
  HIPBLIT_INLINE int cut(const Block& block, picture& image) const {
    lane_group<int, 6> box{};
    box.replace_in_turn([&](int field, int /*unset*/) {
      const uint64_t real = read(block, image.item, lesser(field, fields - 1));
      return uniform(field < 5 ? rounded_down(real) : (fields > 5 && real << 1 != 0 ? 1 : 0));
    });
    const int number = box.lane[0];
    bool is_usable = number >= 0 && number < frames;
    const auto take = [&](picture_axis& axis, int first, int end) {
      is_usable = is_usable && end != farthest && end > first && end - first <= max_side;
      axis.start = first, axis.extent = end - first;
      image.overhangs = image.overhangs || first < 0 || end > axis.frame_extent;
    };
    take(image.columns, box.lane[1], box.lane[3]);
    take(image.rows, box.lane[2], box.lane[4]);
    image.columns.placed.is_mirrored = box.lane[5] != 0;
    if (!is_usable) image.rows.visible = {};
    return is_usable ? number : 0;
  }

 private:
  /// The bits of a double.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE uint64_t read(const Block& block, int item, int field) const {
    const address at = data + item * item_stride + field * field_stride;
    vector bits[1];
    with_size<1, 8>(format.bytes,
                    [&](auto size) { bits[0] = load_aligned<size.bytes>(block, at); });
    convert_numbers<1>(fixed_format<dtype::float64>{}, format, {}, bits, [](auto& /*values*/) {});
    return lane_of<uint64_t>(bits[0], 0);
  }

  /// One that is not finite, or is further off than `farthest`, gives `farthest`.
  HIPBLIT_INLINE static int rounded_down(uint64_t real) {
    if ((real & ~double_sign) >= bit_cast<uint64_t>(double{farthest})) return farthest;
    const int whole = static_cast<int>(bit_cast<double>(real));
    return real > double_sign && bit_cast<uint64_t>(static_cast<double>(whole)) != real ? whole - 1
                                                                                        : whole;
  }
};

/// The most frames of a list that one launch has.
inline constexpr int most_placed_frames = 32;

struct resample_arguments {
  canvas out;
  divider item_blocks;
  int first_item, shared_bytes;
  filter way;
  bool is_list;  ///< each item has an entry of its own; otherwise the first stands for all frames
  int64_t frame_stride, chroma_frame_stride;
  box_array boxes;
  placed_frame entries[most_placed_frames];
};

/// `Channels` is 3 or 4. Any that an image lacks are filtered for nothing.
template <class Op, int Channels>
struct resample_work : resample_arguments {
  Op op;

 protected:
  using To = decltype(Op::to);

  /// Fills the canvas's table, and the block's share of the border. Then gives `f` the picture, if
  /// it is visible, and the block's number among its item's.
  template <class Block, class F>
  HIPBLIT_INLINE void with_picture(const Block& block, F f) const {
    const division own = item_blocks.divide(to_int(block.index));
    picture image = entries[is_list ? own.quotient : 0].whole(out, first_item + own.quotient);
    const int number = boxes.data != 0 ? boxes.cut(block, image) : (is_list ? 0 : image.item);
    image.source.pixels.data += number * frame_stride;
    image.source.chroma.data += number * chroma_frame_stride;

    block.threads([&](int thread)
                      HIPBLIT_INLINE_LAMBDA { out.fill_table(block, thread, op, image.item); });
    if (image.rows.visible.size() < out.height || image.columns.visible.size() < out.width) {
      block.barrier();
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        fill_border(block, own.remainder * block_threads + thread, image);
      });
    }
    if (image.is_visible()) f(image, own.remainder);
  }

 private:
  /// `thread` counts through all the blocks of an item.
  template <class Block>
  HIPBLIT_INLINE void fill_border(const Block& block, int thread, const picture& image) const {
    constexpr int row_threads = 64;
    HIPBLIT_ROLLED
    for (int y = thread / row_threads; y < out.height;
         y += item_blocks.value * (block_threads / row_threads)) {
      const span covered = image.rows.visible.has(y) ? image.columns.visible : span{};
      HIPBLIT_ROLLED
      for (int x = thread % row_threads * 2; x < out.width && covered.size() < out.width;
           x += 2 * row_threads) {
        const uint32_t has =
            bits_where<2>([&](int p) { return x + p < out.width && !covered.has(x + p); });
        if (has != 0)
          out.write<To, Channels>(block, out.pair_at(image.item, y, x, has),
                                  {out.border, out.border});
      }
    }
  }
};

}  // namespace hipblit::detail
