#pragma once

// Frames in any format.

#include "hipblit/detail/device/lanes.hpp"

namespace hipblit::detail {

/// The longest side of a frame, a box or a resized image.
inline constexpr int max_side = 32768;
inline constexpr int max_image_channels = 4;

/// In units of 2^-20. The first is OpenCV's.
struct yuv_matrix {
  int black, luma, v_red, u_green, v_green, u_blue;
  /// The constant terms of red, green and blue. Renewed, or each pixel would add them up again.
  int offsets[3] = {offset(v_red), offset(u_green + v_green), offset(u_blue)};

  /// `which` is a `yuv`.
  HIPBLIT_INLINE static yuv_matrix of(int which) {
    const auto pick = [&](int a, int b, int c, int d) {
      return which < 2 ? (which == 0 ? a : b) : (which == 2 ? c : d);
    };
    return {pick(16, 0, 16, 0),
            pick(1220542, 1048576, 1220945, 1048576),
            pick(1673527, 1470104, 1879825, 1651297),
            pick(-409993, -360853, -223607, -196424),
            pick(-852492, -748826, -558796, -490864),
            pick(2116026, 1858077, 2215014, 1945738)};
  }

  /// Channel `c`, before it is clamped to a byte.
  [[nodiscard]] HIPBLIT_INLINE int rgb(int c, int y, int u, int v) const {
    int colour = offsets[c];
    if (c < 2) colour += multiply_short(v, c == 0 ? +v_red : +v_green);
    if (c > 0) colour += multiply_short(u, c == 2 ? +u_blue : +u_green);
    return (colour + multiply_short(greater(y, black), luma)) >> 20;
  }

  [[nodiscard]] HIPBLIT_INLINE int offset(int by_chroma) const {
    return renewed((1 << 19) - black * luma - 128 * by_chroma);
  }
};

struct plane {
  address data;
  int row_stride, pixel_stride, channel_stride;
};

enum class frame_format : uint8_t {
  strided,
  packed,    ///< of 3 or 4 channels, and a row's bytes follow each other
  reversed,  ///< the same, but each pixel's channels run backwards, as in BGR
  planar,    ///< each channel's bytes follow each other along a row
  yuv
};

struct frame {
  /// Whole words may reach this far beyond a row, so a frame that is read so has rows as far apart.
  static constexpr int overreach = 16;

  /// Unless it is YUV, `chroma` is the channels after the first, or the last one over again.
  plane pixels, chroma;
  uint16_t height, width;
  frame_format format;
  uint8_t matrix;
  uint16_t is_aligned;  ///< it is packed or reversed, and its rows are aligned quads of pixels

  /// Of channel `c` in a row of its own plane.
  [[nodiscard]] HIPBLIT_INLINE address row_start(int c, int row) const {
    return c == 0 ? pixels.data + wide_product(row, pixels.row_stride)
                  : chroma.data + int64_t{c - 1} * chroma.channel_stride +
                        wide_product(row, chroma.row_stride);
  }
};

}  // namespace hipblit::detail
