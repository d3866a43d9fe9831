#pragma once

// A reader gives the pixel pairs of one column of a picture, in two steps, so that a thread can
// have several in flight:
//   load(block, y)            starts to load the nearest pair that the frame has
//   weigh(loaded, c, weights) channel c of the two, times the halves of `weights`, added up
//   sample(loaded, c, weights) the same where one has all the weight, and that counts as 1
//   prefetch(block, y)        asks the cache for it

#include <cstdint>

#include "hipblit/detail/resample/frames.hpp"

namespace hipblit::detail {

/// For packed pixels. It loads the aligned words that hold a pair, and so is not for the frame's
/// first row or its last, where those might reach past its bytes.
template <int Channels>
class word_reader {
 public:
  static constexpr bool is_quick = true;  ///< enough to be worth a loop of its own for sampling
  struct loaded {
    std::uint32_t word[3];
    int skew;

    HIPBLIT_INLINE void arrive() const {
      HIPBLIT_UNROLL
      for (const std::uint32_t& one : word) await(one);
    }
  };

  HIPBLIT_INLINE word_reader(const picture& image, int x)
      : image_(image),
        column_(image.source.pixels.data + image.nearest_column(x) * Channels -
                (is_reversed() ? Channels - 1 : 0)) {}

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE loaded load(const Block& block, int y) const {
    const address at = start(y);
    const address first = renewed(at & -4);
    const auto word = [&](int i) { return block.template load<std::uint32_t>(first + 4 * i); };
    return {{word(0), word(1), (to_int(at) & 3) > 8 - 2 * Channels ? word(2) : 0}, to_int(at)};
  }

  [[nodiscard]] HIPBLIT_INLINE std::uint32_t weigh(const loaded& in, int c,
                                                   std::uint32_t weights) const {
    const std::uint32_t low = align_bytes(in.word[0], in.word[1], in.skew);
    const std::uint32_t high = align_bytes(in.word[1], in.word[2], in.skew);
    // The numbers of the first pixel's bytes, in the order of its channels.
    const std::uint32_t order =
        is_reversed() ? 0x00010203U >> 8 * (max_image_channels - Channels) : 0x03020100U;
    return weigh_bytes(pick_bytes(low, high, order),
                       pick_bytes(low, high, order + 0x01010101U * Channels), c, weights);
  }

  [[nodiscard]] HIPBLIT_INLINE std::uint32_t sample(const loaded& in, int c,
                                                    std::uint32_t weights) const {
    return weigh(in, c, weights >> 16 == 0 ? 1 : 1 << 16);
  }

  template <class Block>
  HIPBLIT_INLINE void prefetch(const Block& block, int y) const {
    block.prefetch(start(y));
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE bool is_reversed() const {
    return image_.source.format == frame_format::reversed;
  }
  [[nodiscard]] HIPBLIT_INLINE address start(int y) const {
    return column_ + wide_product(y + image_.top, image_.source.pixels.row_stride);
  }

  const picture& image_;
  address column_;
};

/// For any strides, and for YUV. Unless it reads `Both` pixels, the column's own has all the
/// weight.
template <int Channels, bool IsYuv, bool Both = true>
class byte_reader {
 public:
  static constexpr bool is_quick = !Both;
  struct loaded {
    std::uint32_t byte[2][static_cast<unsigned>(Channels)];

    HIPBLIT_INLINE void arrive() const {
      HIPBLIT_UNROLL
      for (int i = 0; i < (Both ? 2 : 1) * Channels; ++i) await(byte[i / Channels][i % Channels]);
    }
  };

  HIPBLIT_INLINE byte_reader(const picture& image, int x)
      : image_(image), matrix_(yuv_matrix::of(image.source.matrix)) {
    const frame& source = image.source;
    HIPBLIT_UNROLL
    for (int p = 0; p < 2; ++p) {
      const int column =
          clamped(Both ? image.nearest_column(x) + p : x + image.left, 0, source.width - 1);
      first_[p] = column * source.pixels.pixel_stride;
      rest_[p] = (column >> halvings) * source.chroma.pixel_stride;
    }
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE loaded load(const Block& block, int y) const {
    loaded found{};
    HIPBLIT_UNROLL
    for (int i = 0; i < (Both ? 2 : 1) * Channels; ++i)
      found.byte[i / Channels][i % Channels] =
          block.template load<std::uint8_t>(at(y, i / Channels, i % Channels));
    return found;
  }

  [[nodiscard]] HIPBLIT_INLINE std::uint32_t weigh(const loaded& in, int c,
                                                   std::uint32_t weights) const {
    return Both ? value(in, 0, c) * (weights & 0xffff) + value(in, 1, c) * (weights >> 16)
                : value(in, 0, c) * ((weights & 0xffff) + (weights >> 16));
  }
  [[nodiscard]] HIPBLIT_INLINE std::uint32_t sample(const loaded& in, int c,
                                                    std::uint32_t /*weights*/) const {
    return value(in, 0, c);
  }

  template <class Block>
  HIPBLIT_INLINE void prefetch(const Block& block, int y) const {
    HIPBLIT_UNROLL
    for (int c = 0; c < (IsYuv ? 2 : Channels); ++c) block.prefetch(at(y, 0, c));
  }

 private:
  static constexpr int halvings = IsYuv ? 1 : 0;

  [[nodiscard]] HIPBLIT_INLINE std::uint32_t value(const loaded& in, int p, int c) const {
    const auto byte = [&](int which) { return to_int(in.byte[p][which]); };
    return static_cast<std::uint32_t>(IsYuv ? matrix_.rgb(c, byte(0), byte(1), byte(2)) : byte(c));
  }

  [[nodiscard]] HIPBLIT_INLINE address at(int y, int p, int c) const {
    const frame& source = image_.source;
    const int row = image_.nearest_row(y);
    if (c == 0)
      return source.pixels.data + wide_product(row, source.pixels.row_stride) + renewed(first_[p]);
    return source.chroma.data + std::int64_t{c - 1} * source.chroma.channel_stride +
           wide_product(row >> halvings, source.chroma.row_stride) + renewed(rest_[p]);
  }

  const picture& image_;
  yuv_matrix matrix_;
  int first_[2], rest_[2];  ///< offsets in a row
};

/// Calls `f(reader_of)`, where `reader_of(x)` reads the picture's column `x` from row `first` to
/// `last`.
template <int Channels, class F>
HIPBLIT_INLINE void with_readers(const picture& image, int first, int last, bool wants_right, F f) {
  const frame_format format = image.source.format;
  if constexpr (Channels == 3) {
    if (format == frame_format::yuv && wants_right)
      return f([&](int x) { return byte_reader<3, true>(image, x); });
    if (format == frame_format::yuv)
      return f([&](int x) { return byte_reader<3, true, false>(image, x); });
  }
  if (format == frame_format::strided || format == frame_format::planar || first + image.top < 1 ||
      last + image.top > image.source.height - 2)
    return f([&](int x) { return byte_reader<Channels, false>(image, x); });
  f([&](int x) { return word_reader<Channels>(image, x); });
}

}  // namespace hipblit::detail
