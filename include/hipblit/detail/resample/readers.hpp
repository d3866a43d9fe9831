#pragma once

// A reader gives 1, 2 or 4 neighbouring `Pixels` of a frame, from column x on. Those past the end
// of a row are junk. It takes two steps, so that a thread can have several rows in flight:
//   load(block, y)       starts to load them
//   planes(loaded)       a word for each channel, whose low bytes are the pixels'
//   prefetch(block, y)   asks the cache for them

#include "hipblit/detail/resample/picture.hpp"

namespace hipblit::detail {

template <int Channels>
using channel_words = lane_group<uint32_t, Channels>;

/// The low bytes of a word, from so many numbers that are each clamped.
template <int Count>
HIPBLIT_INLINE uint32_t saturated_bytes(const lane_group<int, Count>& numbers) {
  if constexpr (Count == 1) return static_cast<uint32_t>(clamped_to_byte(numbers.lane[0]));
  uint32_t word = 0;
  HIPBLIT_EACH(i, Count / 2)
    word = push_saturated(word, numbers.lane[Count - 1 - 2 * i], numbers.lane[Count - 2 - 2 * i]);
  return word;
}

/// Takes the words as the rows of a square of bytes.
HIPBLIT_INLINE vector transposed_bytes(const vector& rows) {
  vector columns;
  HIPBLIT_EACH(i, 4) {
    const uint32_t order = i < 2 ? 0x05010400 : 0x07030602;
    columns.word[i] = pick_bytes(pick_bytes(rows.word[0], rows.word[1], order),
                                 pick_bytes(rows.word[2], rows.word[3], order),
                                 i % 2 == 0 ? 0x05040100 : 0x07060302);
  }
  return columns;
}

/// So many `Bytes` at any address, in the aligned words that hold them.
template <int Bytes, bool IsAligned>
struct shifted_bytes {
  lane_group<uint32_t, divide_up(Bytes, 4) + 1> aligned;
  int skew;

  template <class Block>
  HIPBLIT_INLINE static shifted_bytes load(const Block& block, address at) {
    const address first = IsAligned ? at : renewed(at & -4);
    return {decltype(aligned)::from([&](int i) {
              const bool is_needed =
                  4 * i < Bytes || (!IsAligned && (to_int(at) & 3) > 4 * i - Bytes);
              return is_needed ? block.template load<uint32_t>(first + 4 * i) : 0;
            }),
            to_int(at)};
  }
  HIPBLIT_INLINE uint32_t operator[](int i) const {
    return IsAligned ? aligned.lane[i] : align_bytes(aligned.lane[i], aligned.lane[i + 1], skew);
  }
  HIPBLIT_INLINE void arrive() const {
    HIPBLIT_EACH(i, divide_up(Bytes, 4) + 1) await(aligned.lane[i]);
  }
};

/// It gives four pixels' channels in the order that they have in memory, even if that is reversed.
template <int Channels, int Pixels, bool IsAligned = false>
struct packed_reader {
  static constexpr int rows_in_flight = 4;
  using loaded = shifted_bytes<Pixels * Channels, IsAligned>;

  const frame& source;
  int x;
  bool is_reversed = source.format == frame_format::reversed;
  address column = source.pixels.data + x * Channels - (is_reversed ? Channels - 1 : 0);

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE loaded load(const Block& block, int y) const {
    return loaded::load(block, column + wide_product(y, source.pixels.row_stride));
  }
  template <class Block>
  HIPBLIT_INLINE void prefetch(const Block& block, int y) const {
    block.prefetch(column + wide_product(y, source.pixels.row_stride));
  }

  [[nodiscard]] HIPBLIT_INLINE channel_words<Channels> planes(const loaded& in) const {
    return channel_words<Channels>::from([&](int c) {
      const auto own = static_cast<uint32_t>(is_reversed && Pixels < 4 ? Channels - 1 - c : c);
      if (Pixels == 1) return pick_bytes(in[0], 0, 0x04040400 | own);
      if (Pixels == 2) return pick_bytes(in[0], in[1], own * 0x101 + Channels * 0x100);
      if (Channels == 4) return transposed_bytes({{in[0], in[1], in[2], in[3]}}).word[c];
      return pick_bytes(
          pick_bytes(in[0], in[1], own * 0x010101 + 0x060300 - (c == 2 ? 0x010000 : 0)), in[2],
          c == 0 ? 0x05020100 : (c == 1 ? 0x06020100 : 0x07040100));
    });
  }
};

/// Fewer than four pixels are as quick byte by byte.
template <int Channels>
struct planar_reader {
  static constexpr int rows_in_flight = 2;
  using loaded = lane_group<shifted_bytes<4, false>, Channels>;

  const frame& source;
  int x;

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE loaded load(const Block& block, int y) const {
    return loaded::from(
        [&](int c) { return shifted_bytes<4, false>::load(block, source.row_start(c, y) + x); });
  }
  template <class Block>
  HIPBLIT_INLINE void prefetch(const Block& block, int y) const {
    HIPBLIT_EACH(c, Channels) block.prefetch(source.row_start(c, y) + x);
  }
  [[nodiscard]] HIPBLIT_INLINE static channel_words<Channels> planes(const loaded& in) {
    return channel_words<Channels>::from([&](int c) { return in.lane[c][0]; });
  }
};

/// For any strides and any row: it takes the nearest that the frame has.
template <int Channels, int Pixels, bool IsYuv>
struct byte_reader {
  static constexpr int rows_in_flight = 1;
  struct loaded : lane_group<uint32_t, Channels * Pixels> {
    HIPBLIT_INLINE void arrive() const {
      HIPBLIT_EACH(i, Channels * Pixels) await(this->lane[i]);
    }
  };

  const frame& source;
  int x;
  yuv_matrix matrix = IsYuv ? yuv_matrix::of(source.matrix) : yuv_matrix{0, 0, 0, 0, 0, 0, {}};

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE loaded load(const Block& block, int y) const {
    loaded found{};
    HIPBLIT_EACH(i, Channels * Pixels) {
      // Four pixels start at an even column, and so share two samples of chroma.
      const bool is_as_last = IsYuv && Pixels == 4 && i >= Pixels && i % 2 == 1;
      found.lane[i] = is_as_last ? +found.lane[i & ~1]
                                 : block.template load<uint8_t>(at(y, i / Pixels, i % Pixels));
    }
    return found;
  }
  template <class Block>
  HIPBLIT_INLINE void prefetch(const Block& block, int y) const {
    HIPBLIT_EACH(c, IsYuv ? 2 : Channels) block.prefetch(at(y, c, 0));
  }

  [[nodiscard]] HIPBLIT_INLINE channel_words<Channels> planes(const loaded& in) const {
    return channel_words<Channels>::from([&](int c) {
      if (!IsYuv) return pack<uint8_t>(in.template part<Pixels>(c)).word[0];
      return saturated_bytes(lane_group<int, Pixels>::from([&](int p) {
        const auto sample = [&](int which) { return to_int(in.lane[which * Pixels + p]); };
        return matrix.rgb(c, sample(0), sample(1), sample(2));
      }));
    });
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE address at(int y, int c, int p) const {
    const int halvings = IsYuv && c > 0 ? 1 : 0;
    // Renewed, or a loop would hold two registers for each product.
    const int column = renewed(lesser(x + p, source.width - 1) >> halvings);
    return source.row_start(c, clamped(y, 0, source.height - 1) >> halvings) +
           wide_product(column, c == 0 ? +source.pixels.pixel_stride : +source.chroma.pixel_stride);
  }
};

/// Calls `f(type_tag<Reader>)` for a reader of these `rows`. Words are not read in the frame's
/// first row or its last, where they might reach outside it.
template <int Channels, int Pixels, class F>
HIPBLIT_INLINE void with_reader(const frame& source, span rows, F f) {
  const bool has_words = rows.first > 0 && rows.end < source.height;
  if constexpr (Pixels == 4) {
    if (source.is_aligned && rows.end <= source.height)
      return f(type_tag<packed_reader<Channels, 4, true>>{});
  }
  if constexpr (Channels == 3) {
    if (source.format == frame_format::yuv) return f(type_tag<byte_reader<3, Pixels, true>>{});
  }
  if constexpr (Pixels == 4) {
    if (has_words && source.format == frame_format::planar)
      return f(type_tag<planar_reader<Channels>>{});
  }
  if (has_words &&
      (source.format == frame_format::packed || source.format == frame_format::reversed))
    return f(type_tag<packed_reader<Channels, Pixels>>{});
  f(type_tag<byte_reader<Channels, Pixels, false>>{});
}

}  // namespace hipblit::detail
