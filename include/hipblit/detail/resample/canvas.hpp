#pragma once

// Writes resized pixels. A channel has only 256 values, so a block converts each of them once, into
// a table at the start of its shared memory, and then looks them up.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/device/conversion.hpp"
#include "hipblit/detail/device/vectors.hpp"
#include "hipblit/detail/resample/frames.hpp"

namespace hipblit::detail {

/// A pixel's index in the table for each channel: a byte, or `canvas::own_constant`.
struct pixel_codes {
  int code[max_image_channels];
};

inline constexpr int channel_entries = 260;

/// Two neighbouring columns of the destination.
struct canvas_columns {
  address top;
  std::int64_t channel_stride;
  int row_stride, pixel_stride, channels, element_bytes;
  bool has_both;
  bool in_planes, interleaved;  ///< how two lanes can be stored as one, if at all

  /// `To` is the format of the elements.
  template <class To, int Channels, class Block>
  HIPBLIT_INLINE void write(const Block& block, int y, const pixel_codes (&pixels)[2]) const {
    with_size<To::least_bytes, To::most_bytes>(element_bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
      write_as<unsigned_of<size.bytes>, Channels>(block, top + wide_product(y, row_stride), pixels);
    });
  }

  /// The first of them alone.
  template <class To, int Channels, class Block>
  HIPBLIT_INLINE void write(const Block& block, int y, const pixel_codes& pixel) const {
    write<To, Channels>(block, y, {pixel, pixel});
  }

 private:
  template <class Lane, int Channels, class Block>
  HIPBLIT_INLINE void write_as(const Block& block, address at,
                               const pixel_codes (&pixels)[2]) const {
    constexpr int bytes = sizeof(Lane);
    const auto look_up = [&](int p, int c) -> lane_word<Lane> {
      return block.template get<Lane>((c * channel_entries + pixels[p].code[c]) * bytes);
    };
    const auto has_channel = [&](int c) { return c == 0 || Channels > 3 || c < channels; };
    if constexpr (bytes < 8) {
      using two_lanes =
          std::conditional_t<bytes == 1, std::uint16_t,
                             std::conditional_t<bytes == 2, std::uint32_t, std::uint64_t>>;
      const auto store_pairs = [&](std::int64_t step, auto low, auto high) {
        const auto pairs = lane_group<two_lanes, Channels>::from([&](int i) {
          return bytes == 2 ? pack_halves(low(i), high(i))
                            : low(i) | std::uint64_t{high(i)} << 8 * bytes;
        });
        HIPBLIT_UNROLL
        for (int i = 0; i < Channels; ++i) {
          if (has_channel(i)) block.store(at + i * step, pairs.lane[i]);
        }
      };
      if (in_planes)
        return store_pairs(
            channel_stride, [&](int c) { return look_up(0, c); },
            [&](int c) { return look_up(1, c); });
      const auto in_order = [&](int i) { return look_up(i / Channels, i % Channels); };
      if (interleaved)
        return store_pairs(
            2 * bytes, [&](int i) { return in_order(2 * i); },
            [&](int i) { return in_order(2 * i + 1); });
    }
    const auto values =
        lane_group<Lane, 2 * Channels>::from([&](int i) { return look_up(i % 2, i / 2); });
    HIPBLIT_UNROLL
    for (int i = 0; i < 2 * Channels; ++i) {
      if (has_channel(i / 2) && (i % 2 == 0 || has_both))
        block.store(at + i / 2 * channel_stride + i % 2 * pixel_stride, values.lane[i]);
    }
  }
};

/// The destination, in [N, H, W, C].
struct canvas {
  /// The entry for a constant that is of the destination's type.
  static constexpr int own_constant = 256;

  /// How two neighbouring pixels can be stored.
  enum class pairing : std::uint8_t { none, in_planes, interleaved };

  address data;
  std::int64_t item_stride, channel_stride;
  int row_stride, pixel_stride;
  int height, width, channels, element_bytes;
  pairing pairs;
  pixel_codes border;
  std::uint64_t constants[max_image_channels];

  operand_arrays operands;
  int item_operand_stride[operand_count], channel_operand_stride[operand_count];

  [[nodiscard]] HIPBLIT_INLINE int table_bytes() const {
    return round_up(greater(channels, 3) * channel_entries * element_bytes, vector_bytes);
  }

  /// Each thread converts four codes of one channel.
  template <class Block, class Op>
  HIPBLIT_INLINE void fill_table(const Block& block, int thread, const Op& op, int item) const {
    const int channel = thread / 64;
    const int first = thread % 64 * 4;
    if (channel >= channels) return;
    const auto put = [&](int entry, const vector& values, int count) {
      const int at = (channel * channel_entries + entry) * element_bytes;
      if (count * element_bytes == 2)
        return block.put(at, static_cast<std::uint16_t>(values.word[0]));
      HIPBLIT_EACH(w, 4) {
        if (4 * w < count * element_bytes) block.put(at + 4 * w, values.word[w]);
      }
    };
    const std::uint32_t codes = 0x03020100U + 0x01010101U * static_cast<std::uint32_t>(first);
    if (first == 0)
      put(own_constant,
          {{static_cast<std::uint32_t>(constants[channel]),
            static_cast<std::uint32_t>(constants[channel] >> 32)}},
          1);
    if constexpr (Op::converts) {
      constexpr int lanes = lesser(+Op::vector_lanes, 4);
      first_lane at{channel, 0, {}, true};
      HIPBLIT_EACH(o, operand_count) {
        at.operand[o] = static_cast<std::uint32_t>(item * item_operand_stride[o] +
                                                   channel * channel_operand_stride[o]);
      }
      HIPBLIT_ROLLED
      for (int i = 0; i < 4; i += lanes) {
        vector values[1] = {{{codes >> 8 * i}}};
        op.template apply<lanes>(block, values, at, operands);
        put(first + i, values[0], lanes);
      }
    } else {
      put(first, {{codes}}, 4);
    }
  }

  /// Column `x`, and if it is even and `is_pair` also `x + 1`.
  [[nodiscard]] HIPBLIT_INLINE canvas_columns columns(int item, int x, bool is_pair) const {
    const bool has_both = is_pair && x + 1 < width;
    return {data + item * item_stride + x * pixel_stride,
            channel_stride,
            row_stride,
            pixel_stride,
            channels,
            element_bytes,
            has_both,
            has_both && pairs == pairing::in_planes,
            has_both && pairs == pairing::interleaved};
  }
};

}  // namespace hipblit::detail
