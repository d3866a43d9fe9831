#pragma once

// The horizontal pass of an antialiased resize, for one resized column.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/resample/quad_readers.hpp"
#include "hipblit/detail/resample/window_table.hpp"

namespace hipblit::detail {

template <int Channels>
using channel_sums = lane_group<weighted_sum, Channels>;

template <int Channels>
HIPBLIT_INLINE void add_quad(channel_sums<Channels>& sums, const quad<Channels>& pixels,
                             const four_weights& weights) {
  HIPBLIT_UNROLL
  for (int c = 0; c < Channels; ++c) sums.lane[c].add(pixels.lane[c], weights);
}

/// Counted as the picture's.
HIPBLIT_INLINE window_filter::span columns_in_frame(const picture& image) {
  return {-image.left, image.source.width - image.left};
}

/// The quads in which a window is read. They are within the frame, unless that is too narrow.
HIPBLIT_INLINE window_filter::span column_quads(const picture& image,
                                                const window_filter::span& taps) {
  const window_filter::span frame = columns_in_frame(image);
  const int first = greater(taps.first, frame.first);
  const int count = round_up(greater(lesser(taps.end, frame.end) - first, 0), quad_pixels);
  const int start = greater(lesser(first, frame.end - count), frame.first);
  return {start, start + count};
}

template <int Channels>
struct column_filter {
  int entry;        ///< of its window
  int last, quads;  ///< `last` is the frame's column where its last quad starts
  unsigned
      in_words;  ///< how many rows from the frame's second can start four that are read in words
  int beyond, total;  ///< the weights of the pixels beyond the frame, and of all, if it has any

  template <class Block>
  HIPBLIT_INLINE static column_filter of(const Block& block, const picture& image,
                                         const window_table& columns, int entry) {
    const window_table::entry window = columns.at(block, entry);
    const frame& source = image.source;
    lane_group<int, 2> weights{};
    if (image.overhangs)
      weights.replace_in_turn([&](int i, int /*unset*/) {
        return columns.total_weight(block, entry,
                                    i == 0 ? columns_in_frame(image) : window_filter::span{});
      });
    const int last = window.last + image.left;
    const bool has_words = last + quad_pixels <= source.width &&
                           source.format != frame_format::strided &&
                           source.format != frame_format::yuv;
    return {entry,
            last,
            window.quads(),
            static_cast<unsigned>(has_words ? greater(source.height - quad_pixels - 1, 0) : 0),
            weights.lane[0],
            weights.lane[1]};
  }

  /// The frame's four rows from `y`.
  template <class Block>
  HIPBLIT_INLINE quad<Channels> operator()(const Block& block, const picture& image,
                                           const window_table& columns, int y) const {
    const frame& source = image.source;
    const int one_half = 1 << (columns.placed.bits - 1);  // so that a shift rounds
    row_sums sums;
    bool is_reversed = false;
    if (static_cast<unsigned>(y - 1) < in_words) {
      prefetch(block, source, y + 2 * quad_pixels);
      is_reversed = source.format == frame_format::reversed;
      sums = source.format == frame_format::planar
                 ? weigh(block, columns, planar_quads<Channels>{source}, y, quads, one_half)
                 : weigh(block, columns, packed_quads<Channels>{source}, y, quads, one_half);
    } else {
      // All rows beyond the frame are alike, so a large box costs little more than its frame.
      const bool has_rows = y < source.height && y + quad_pixels > 0;
      sums = weigh(block, columns, byte_quads<Channels>{source}, y, has_rows ? quads : 0, one_half);
    }

    if (image.overhangs) {
      const std::uint32_t backwards = 0x00010203U >> 8 * (max_image_channels - Channels);
      const std::uint32_t outside =
          is_reversed ? pick_bytes(image.outside, 0, backwards) : image.outside;
      sums = row_sums::from([&](int i) {
        const bool has_row = static_cast<unsigned>(y + i / Channels) < source.height;
        return (has_row ? +sums.lane[i] : one_half) +
               to_int(byte_of(outside, i % Channels)) * (has_row ? +beyond : +total);
      });
    }
    const auto found = quad<Channels>::from([&](int c) {
      return pack<uint8_t>(lane_group<uint32_t, quad_pixels>::from([&](int r) {
               return clamped_to_byte(sums.lane[r * Channels + c] >> columns.placed.bits);
             }))
          .word[0];
    });
    // Renewed, or Clang would choose between two indices, and so put `found` in memory.
    return quad<Channels>::from([&](int c) {
      return is_reversed ? renewed(found.lane[Channels - 1 - c]) : +found.lane[c];
    });
  }

 private:
  using row_sums = lane_group<int, quad_pixels * Channels>;

  template <class Block, class Reader>
  HIPBLIT_INLINE row_sums weigh(const Block& block, const window_table& columns,
                                const Reader& reader, int y, int count, int one_half) const {
    auto sums = lane_group<channel_sums<Channels>, quad_pixels>::from([&](int /*row*/) {
      return channel_sums<Channels>::from([&](int /*c*/) { return weighted_sum{one_half}; });
    });
    HIPBLIT_ROLLED
    for (int q = 0; q < count; ++q) {
      const four_weights weights = columns.weights(block, entry, q);
      const auto load = [&](int r) { return reader.load(block, y + r, last, -q); };
      if constexpr (Reader::rows_in_flight == quad_pixels) {
        const auto loads = lane_group<typename Reader::loaded, quad_pixels>::from(load);
        HIPBLIT_UNROLL
        for (int r = 0; r < quad_pixels; ++r)
          add_quad(sums.lane[r], reader.planes(loads.lane[r]), weights);
      } else {
        lane_group<quad<Channels>, quad_pixels> rows{};
        rows.replace_in_turn(
            [&](int r, const quad<Channels>& /*unset*/) { return reader.planes(load(r)); });
        HIPBLIT_UNROLL
        for (int r = 0; r < quad_pixels; ++r) {
          add_quad(sums.lane[r], rows.lane[r], weights);
          // To spare registers.
          for (weighted_sum& sum : sums.lane[r].lane) sum = {sum.value()};
        }
      }
    }
    return row_sums::from(
        [&](int i) { return sums.lane[i / Channels].lane[i % Channels].value(); });
  }

  /// Each thread asks for one of four rows, which its neighbours share.
  template <class Block>
  HIPBLIT_INLINE void prefetch(const Block& block, const frame& source, int y) const {
    const int row = lesser(y + (entry & 3), source.height - 1);
    block.prefetch(source.pixels.data + last * source.pixels.pixel_stride +
                   wide_product(row, source.pixels.row_stride));
  }
};

}  // namespace hipblit::detail
