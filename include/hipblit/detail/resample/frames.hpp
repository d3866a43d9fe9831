#pragma once

// Frames in any format, and windows of them. A pixel is a word, with a channel in each byte.

#include <cstdint>

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// The longest side of a frame, a box or a resized image.
inline constexpr int max_side = 32768;
inline constexpr int max_image_channels = 4;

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

  /// Channel `c` of red, green and blue.
  [[nodiscard]] HIPBLIT_INLINE int rgb(int c, int y, int u, int v) const {
    const int level = greater(y - black, 0) * luma + (1 << 19);
    const int sum = c == 0 ? level + v_red * (v - 128)
                           : (c == 1 ? level + u_green * (u - 128) + v_green * (v - 128)
                                     : level + u_blue * (u - 128));
    return clamped_to_byte(sum >> 20);
  }
};

struct plane {
  address data;
  int row_stride, pixel_stride, channel_stride;
};

enum class frame_format : std::uint8_t {
  strided,
  packed,    ///< of 3 or 4 channels, and a row's bytes follow each other
  reversed,  ///< the same, but each pixel's channels run backwards, as in BGR
  planar,    ///< each channel's bytes follow each other along a row
  yuv
};

struct frame {
  /// Unless it is YUV, `chroma` is the channels after the first, or the last one over again.
  plane pixels, chroma;
  std::uint16_t height, width;
  frame_format format;
  std::uint8_t matrix;
};

/// A window of a frame, which is an image of its own. It may reach beyond the frame.
struct picture {
  frame source;
  int top, left, height, width;
  bool overhangs;
  std::uint32_t outside;  ///< the pixel that stands for those beyond the frame

  // Pixels are read in pairs, from the nearest place in the frame that has one.

  [[nodiscard]] HIPBLIT_INLINE int nearest_row(int y) const {
    return clamped(y + top, 0, source.height - 1);
  }
  [[nodiscard]] HIPBLIT_INLINE int nearest_column(int x) const {
    return greater(lesser(x + left, source.width - 2), 0);
  }
  [[nodiscard]] HIPBLIT_INLINE bool has_row(int y) const { return nearest_row(y) == y + top; }
  /// Which of the nearest pair to column `x` is the pixel in `column`: 0, 1, or -1 if the frame has
  /// none.
  [[nodiscard]] HIPBLIT_INLINE int place_in_pair(int x, int column) const {
    return column + left >= 0 && column + left < source.width ? column + left - nearest_column(x)
                                                              : -1;
  }
};

}  // namespace hipblit::detail
