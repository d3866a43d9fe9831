#pragma once

// Reads the pixels of a frame in any format. A pixel is a word, with a channel in each byte.

#include <cstdint>

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// The longest side of a frame, a box or a resized image.
inline constexpr int max_side = 32768;
inline constexpr int max_image_channels = 4;

HIPBLIT_INLINE int channel_of(std::uint32_t pixel, int c) { return to_int(pixel >> 8 * c & 0xff); }

/// In units of 2^-20. The first is OpenCV's.
struct yuv_matrix {
  int black, luma, v_red, u_green, v_green, u_blue;

  /// `which` is a `yuv`.
  HIPBLIT_INLINE static yuv_matrix of(int which) {
    if (which == 0) return {16, 1220542, 1673527, -409993, -852492, 2116026};
    if (which == 1) return {0, 1048576, 1470104, -360853, -748826, 1858077};
    if (which == 2) return {16, 1220945, 1879825, -223607, -558796, 2215014};
    return {0, 1048576, 1651297, -196424, -490864, 1945738};
  }

  [[nodiscard]] HIPBLIT_INLINE std::uint32_t rgb(int y, int u, int v) const {
    const int level = greater(y - black, 0) * luma + (1 << 19);
    const auto byte = [&](int difference) {
      return static_cast<std::uint32_t>(clamped((level + difference) >> 20, 0, UINT8_MAX));
    };
    return byte(v_red * (v - 128)) | byte(u_green * (u - 128) + v_green * (v - 128)) << 8 |
           byte(u_blue * (u - 128)) << 16;
  }
};

struct plane {
  address data;
  int row_stride, pixel_stride, channel_stride;

  [[nodiscard]] HIPBLIT_INLINE address at(int y, int x) const {
    return data + std::int64_t{y} * row_stride + x * pixel_stride;
  }
};

enum class frame_format : std::uint8_t {
  strided,
  packed,    ///< a row's bytes follow each other, in rows of 12 or more
  reversed,  ///< the same, but each pixel's channels run backwards, as in BGR
  yuv
};

struct frame {
  plane pixels, chroma;
  std::uint16_t height, width;
  frame_format format;
  std::uint8_t matrix;
};

/// Two neighbours in a row.
struct pixel_pair {
  std::uint32_t pixel[2];
};

/// A window of a frame, which is an image of its own. It may reach beyond the frame.
struct picture {
  frame source;
  int channels;
  int top, left, height, width;
  bool overhangs;
  std::uint32_t outside;  ///< the pixel that stands for those beyond the frame

  [[nodiscard]] HIPBLIT_INLINE bool has_rows(int first, int end) const {
    return first + top < source.height && end + top > 0;
  }

  /// The pixels at `(y(i), x(i))`, and if `wants_right` those to their right, all loaded at once.
  /// One that is just past the picture's last column has any value.
  template <int Count, class Block, class Row, class Column>
  HIPBLIT_INLINE void read(const Block& block, Row y, Column x, bool wants_right,
                           pixel_pair (&out)[static_cast<unsigned>(Count)]) const {
    bool in_words =
        source.format == frame_format::packed || source.format == frame_format::reversed;
    HIPBLIT_UNROLL
    for (int i = 0; i < Count; ++i)
      in_words = in_words && has_words_around(y(i) + top, x(i) + left);
    const auto each = [&](auto one) {
      HIPBLIT_UNROLL
      for (int i = 0; i < Count; ++i) one(out[i], y(i) + top, x(i) + left);
    };
    if (in_words)
      return each(
          [&](pixel_pair& pair, int row, int column) { pair = read_words(block, row, column); });

    const auto both = [&](auto inside) {
      const auto side = [&](int right) {
        each([&](pixel_pair& pair, int row, int column) {
          if (!overhangs) {
            pair.pixel[right] =
                inside(row, right == 0 ? column : lesser(column + 1, source.width - 1));
            return;
          }
          const int near_row = clamped(row, 0, source.height - 1);
          const int near_column = clamped(column + right, 0, source.width - 1);
          const std::uint32_t nearest = inside(near_row, near_column);
          pair.pixel[right] = near_row == row && near_column == column + right ? nearest : outside;
        });
      };
      each([](pixel_pair& pair, int /*row*/, int /*column*/) { pair = {}; });
      if (!wants_right) return side(0);
      side(0);
      side(1);
    };
    if (source.format != frame_format::yuv)
      return both([&](int row, int column) { return read_bytes(block, row, column); });
    const yuv_matrix matrix = yuv_matrix::of(source.matrix);
    both([&](int row, int column) {
      const address chroma = source.chroma.at(row >> 1, column >> 1);
      return matrix.rgb(byte_at(block, source.pixels.at(row, column)), byte_at(block, chroma),
                        byte_at(block, chroma + source.chroma.channel_stride));
    });
  }

 private:
  template <class Block>
  HIPBLIT_INLINE static int byte_at(const Block& block, address at) {
    return block.template load<std::uint8_t>(at);
  }

  /// Whether the three aligned words that hold a pair lie between the frame's first byte and its
  /// last.
  [[nodiscard]] HIPBLIT_INLINE bool has_words_around(int row, int column) const {
    const auto within = [](int i, int first, int end) { return first <= i && i < end; };
    const bool is_inner_row = within(row, 1, source.height - 1);
    if (!overhangs && is_inner_row) return true;
    return within(row, 0, source.height) && (is_inner_row ? within(column, 0, source.width - 1)
                                                          : within(column, 3, source.width - 11));
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE pixel_pair read_words(const Block& block, int row,
                                                     int column) const {
    const bool is_reversed = source.format == frame_format::reversed;
    const address at = source.pixels.at(row, column) - (is_reversed ? channels - 1 : 0);
    const auto word = [&](int i) {
      return block.template load<std::uint32_t>((at & ~address{3}) + 4 * i);
    };
    const std::uint32_t middle = word(1);
    const std::uint32_t low = align_bytes(word(0), middle, to_int(at));
    const std::uint32_t high = align_bytes(middle, word(2), to_int(at));
    // The numbers of the first pixel's bytes, in the order of its channels.
    const std::uint32_t order =
        is_reversed ? 0x00010203U >> 8 * (max_image_channels - channels) : 0x03020100U;
    return {{pick_bytes(low, high, order),
             pick_bytes(low, high, order + 0x01010101U * static_cast<std::uint32_t>(channels))}};
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE std::uint32_t read_bytes(const Block& block, int row,
                                                        int column) const {
    const address at = source.pixels.at(row, column);
    std::uint32_t pixel = 0;
    HIPBLIT_UNROLL
    for (int c = 0; c < max_image_channels; ++c) {
      if (c < channels)
        pixel |= static_cast<std::uint32_t>(
                     byte_at(block, at + std::int64_t{c} * source.pixels.channel_stride))
                 << 8 * c;
    }
    return pixel;
  }
};

}  // namespace hipblit::detail
