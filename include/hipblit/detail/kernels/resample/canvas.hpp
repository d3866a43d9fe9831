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

/// The destination, in [N, H, W, C].
struct canvas {
  /// The entry for a constant that is of the destination's type.
  static constexpr int own_constant = 256;
  static constexpr int channel_entries = 260;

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
    return round_up(max_image_channels * channel_entries * element_bytes, chunk_bytes);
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

  /// Writes the pixels at `x`, which is even, and beside it. `Bytes` is `element_bytes`, or 0.
  template <int Bytes, class Block>
  HIPBLIT_INLINE void write(const Block& block, address row, int x,
                            const pixel_codes (&pixels)[2]) const {
    const int bytes = Bytes > 0 ? Bytes : element_bytes;
    if (bytes == 2) return write_as<std::uint16_t>(block, row, x, pixels);
    if (bytes == 1) return write_as<std::uint8_t>(block, row, x, pixels);
    bytes == 4 ? write_as<std::uint32_t>(block, row, x, pixels)
               : write_as<std::uint64_t>(block, row, x, pixels);
  }

  [[nodiscard]] HIPBLIT_INLINE address row_at(int item, int y) const {
    return data + item * item_stride + std::int64_t{y} * row_stride;
  }

 private:
  template <class Lane, class Block>
  HIPBLIT_INLINE void write_as(const Block& block, address row, int x,
                               const pixel_codes (&pixels)[2]) const {
    const address at = row + x * pixel_stride;
    const auto value = [&](int p, int c) -> lane_word<Lane> {
      return block.template get<Lane>((c * channel_entries + pixels[p].code[c]) *
                                      to_int(sizeof(Lane)));
    };
    const auto store_two = [&](address to, lane_word<Lane> low, lane_word<Lane> high) {
      if constexpr (sizeof(Lane) == 1)
        block.store(to, static_cast<std::uint16_t>(pack_bytes(low, high)));
      if constexpr (sizeof(Lane) == 2) block.store(to, pack_halves(low, high));
      if constexpr (sizeof(Lane) == 4) block.store(to, join_words(low, high));
    };
    const bool has_both = x + 1 < width;
    if (has_both && pairs == pairing::interleaved) {
      HIPBLIT_UNROLL
      for (int i = 0; i < 6; i += 2)
        store_two(at + i * to_int(sizeof(Lane)), value(i / 3, i % 3),
                  value((i + 1) / 3, (i + 1) % 3));
      return;
    }
    const auto each_channel = [&](auto store) {
      HIPBLIT_UNROLL
      for (int c = 0; c < max_image_channels; ++c) {
        if (c == 0 || c < channels) store(c, at + c * channel_stride);
      }
    };
    if (has_both && pairs == pairing::in_planes)
      return each_channel([&](int c, address to) { store_two(to, value(0, c), value(1, c)); });
    each_channel([&](int c, address to) {
      block.store(to, static_cast<Lane>(value(0, c)));
      if (has_both) block.store(to + pixel_stride, static_cast<Lane>(value(1, c)));
    });
  }
};

}  // namespace hipblit::detail
