#pragma once

// Writes resized pixels. A channel has only 256 values, so a block converts each of them once, into
// a table at the start of its shared memory, and then looks them up.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/ops/conversion.hpp"
#include "hipblit/detail/kernels/resample/frames.hpp"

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

  /// `Bytes` is `element_bytes`, or 0.
  template <int Bytes, int Channels, class Block>
  HIPBLIT_INLINE void write(const Block& block, int y, const pixel_codes (&pixels)[2]) const {
    with_lane(Bytes > 0 ? Bytes : element_bytes, [&](auto zero) HIPBLIT_INLINE_LAMBDA {
      write_as<decltype(zero), Channels>(block, top + wide_product(y, row_stride), pixels);
    });
  }

  /// The first of them alone.
  template <int Bytes, int Channels, class Block>
  HIPBLIT_INLINE void write(const Block& block, int y, const pixel_codes& pixel) const {
    write<Bytes, Channels>(block, y, {pixel, pixel});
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

  /// Where a conversion's scale and zero point are, for each item and channel.
  struct operand {
    address data;
    std::int64_t item_stride, channel_stride;
  } operands[operand_count];

  [[nodiscard]] HIPBLIT_INLINE int table_bytes() const {
    return round_up(greater(channels, 3) * channel_entries * element_bytes, chunk_bytes);
  }

  /// Each thread converts four codes of one channel.
  template <class Block, class Op>
  HIPBLIT_INLINE void fill_table(const Block& block, int thread, const Op& op, int item) const {
    const int channel = thread / 64;
    const int first = thread % 64 * 4;
    if (channel >= channels) return;
    const auto put = [&](int entry, const chunk& values, int count) {
      HIPBLIT_UNROLL
      for (int w = 0; w < 4; ++w) {
        if (4 * w < count * element_bytes)
          block.put((channel * channel_entries + entry) * element_bytes + 4 * w, values.word[w]);
      }
    };
    const std::uint32_t codes = 0x03020100U + 0x01010101U * static_cast<std::uint32_t>(first);
    if (first == 0)
      put(own_constant,
          {{static_cast<std::uint32_t>(constants[channel]),
            static_cast<std::uint32_t>(constants[channel] >> 32)}},
          1);
    if constexpr (Op::converts) {
      const auto operand_at = [&](int o) {
        return operands[o].data + item * operands[o].item_stride +
               channel * operands[o].channel_stride;
      };
      const lane_factors where{
          channel, 0, {{operand_at(scale_operand), 0}, {operand_at(zero_operand), 0}}, ~0U};
      row_operands fetched{};
      if (op.steps.use != operand_use::none)
        fetched = op.steps.fetch(block, operand_at(scale_operand), operand_at(zero_operand),
                                 op.zero_bytes());
      op.prepare(fetched);
      if constexpr (Op::most_lanes >= 4) {
        if (element_bytes < 8)
          return put(first, op.template convert<4>(block, {{codes}}, fetched, where), 4);
      }
      if constexpr (Op::any_sizes || Op::most_lanes < 4) {
        HIPBLIT_ROLLED
        for (int i = 0; i < 4; i += 2)
          put(first + i, op.template convert<2>(block, {{codes >> 8 * i}}, fetched, where), 2);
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
