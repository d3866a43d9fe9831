#pragma once

// A quad reader gives four neighbouring pixels of a frame's row, with a word for each channel, in
// two steps, so that a thread can have several in flight:
//   load(block, y, x, quads)   starts to load those that are so many quads past column x
//   planes(loaded)             the words

#include <cstdint>

#include "hipblit/detail/device/lanes.hpp"
#include "hipblit/detail/resample/frames.hpp"

namespace hipblit::detail {

template <int Channels>
using quad = lane_group<std::uint32_t, Channels>;

/// `Count` words, so many `words` past any address. The aligned words that hold them are loaded,
/// and so up to three bytes on each side.
template <int Count>
struct shifted_words {
  lane_group<std::uint32_t, Count + 1> aligned;
  int skew;

  template <class Block>
  HIPBLIT_INLINE static shifted_words load(const Block& block, address at, int words) {
    const address first = (at & -4) + 4 * words;
    return {decltype(aligned)::from([&](int i) {
              return i < Count || (at & 3) != 0 ? block.template load<std::uint32_t>(first + 4 * i)
                                                : 0;
            }),
            to_int(at)};
  }
  HIPBLIT_INLINE std::uint32_t operator[](int i) const {
    return align_bytes(aligned.lane[i], aligned.lane[i + 1], skew);
  }
};

/// For packed pixels, and not for the frame's first row or its last. It gives the channels in the
/// order that they have in memory.
template <int Channels>
struct packed_quads {
  static constexpr int rows_in_flight = 4;
  using loaded = shifted_words<Channels>;

  const frame& source;

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE loaded load(const Block& block, int y, int x, int quads) const {
    const int byte = x * Channels - (source.format == frame_format::reversed ? Channels - 1 : 0);
    return loaded::load(block,
                        source.pixels.data + byte + wide_product(y, source.pixels.row_stride),
                        quads * Channels);
  }

  [[nodiscard]] HIPBLIT_INLINE static quad<Channels> planes(const loaded& in) {
    if constexpr (Channels == 3) {
      const std::uint32_t a = in[0], b = in[1], c = in[2];
      const std::uint32_t low = pick_bytes(a, b, 0x05020401), high = pick_bytes(b, c, 0x06030502);
      return {{pick_bytes(a, high, 0x05040300), pick_bytes(low, high, 0x07060100),
               pick_bytes(low, c, 0x07040302)}};
    } else {
      const auto pairs = [&](int i, std::uint32_t order) {
        return pick_bytes(in[i], in[i + 1], order);
      };
      return quad<Channels>::from([&](int c) {
        const std::uint32_t order = c < 2 ? 0x05010400 : 0x07030602;
        return pick_bytes(pairs(0, order), pairs(2, order), c % 2 == 0 ? 0x05040100 : 0x07060302);
      });
    }
  }
};

/// The same for a frame with a plane for each channel.
template <int Channels>
struct planar_quads {
  static constexpr int rows_in_flight = 4;
  using loaded = lane_group<shifted_words<1>, Channels>;

  const frame& source;

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE loaded load(const Block& block, int y, int x, int quads) const {
    // Sixteen addresses would take too many registers, if a loop held them.
    const std::int64_t offset =
        x + wide_product(Channels == 3 ? y : renewed(y), source.pixels.row_stride);
    return loaded::from([&](int c) {
      const address plane =
          c == 0 ? source.pixels.data
                 : source.chroma.data + std::int64_t{c - 1} * source.chroma.channel_stride;
      return shifted_words<1>::load(block, plane + offset, quads);
    });
  }

  [[nodiscard]] HIPBLIT_INLINE static quad<Channels> planes(const loaded& in) {
    return quad<Channels>::from([&](int c) { return in.lane[c][0]; });
  }
};

/// For any strides and for YUV, and for any row or column: it takes the nearest that the frame has.
template <int Channels>
struct byte_quads {
  static constexpr int rows_in_flight = 1;
  using loaded = lane_group<std::uint32_t, 4 * Channels>;

  const frame& source;

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE loaded load(const Block& block, int y, int x, int quads) const {
    const int halvings = is_yuv() ? 1 : 0;
    const int row = clamped(y, 0, source.height - 1);
    const address first = source.pixels.data + wide_product(row, source.pixels.row_stride);
    const address rest =
        source.chroma.data + wide_product(row >> halvings, source.chroma.row_stride);
    return loaded::from([&](int i) {
      const int c = i / 4, column = lesser(x + 4 * quads + i % 4, source.width - 1);
      return block.template load<std::uint8_t>(
          c == 0 ? first + wide_product(column, source.pixels.pixel_stride)
                 : rest + std::int64_t{c - 1} * source.chroma.channel_stride +
                       wide_product(column >> halvings, source.chroma.pixel_stride));
    });
  }

  [[nodiscard]] HIPBLIT_INLINE quad<Channels> planes(loaded in) const {
    if (is_yuv()) {
      const yuv_matrix matrix = yuv_matrix::of(source.matrix);
      const auto byte = [&](int c, int p) { return to_int(in.lane[4 * c + p]); };
      in = loaded::from(
          [&](int i) { return matrix.rgb(i / 4, byte(0, i % 4), byte(1, i % 4), byte(2, i % 4)); });
    }
    return quad<Channels>::from([&](int c) {
      return pack<uint8_t>(lane_group<uint32_t, 4>::from([&](int p) { return in.lane[4 * c + p]; }))
          .word[0];
    });
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE bool is_yuv() const {
    return Channels == 3 && source.format == frame_format::yuv;
  }
};

}  // namespace hipblit::detail
