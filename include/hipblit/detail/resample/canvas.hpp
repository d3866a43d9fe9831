#pragma once

// Writes resized pixels. A channel has only 256 values, so a block converts each of them once, into
// a table in shared memory, and then looks them up.

#include "hipblit/detail/device/conversion.hpp"
#include "hipblit/detail/resample/frames.hpp"

namespace hipblit::detail {

/// A pixel's index in the table for each channel: a byte, or `canvas::own_constant`.
struct pixel_codes {
  int code[max_image_channels];
};

inline constexpr int channel_entries = 260;

/// How two neighbouring pixels lie. In the last two ways, two elements can be stored as one.
enum class pairing : uint8_t { none, in_misaligned_planes, in_planes, interleaved };

/// Where two neighbouring pixels go.
struct pixel_pair {
  address at;
  int step;
  uint32_t has;  ///< a bit for each that is written
  pairing pairs;
};

/// The destination, in [N, H, W, C].
struct canvas {
  /// The entry for a constant that is of the destination's type.
  static constexpr int own_constant = 256;
  static constexpr int table_place = 448;  ///< in shared memory. What is before is the kernel's

  address data;
  int64_t item_stride, channel_stride;
  int row_stride, pixel_stride;
  int height, width, channels, element_bytes, table_end;
  pairing pairs;
  pixel_codes border;
  uint64_t constants[max_image_channels];

  operand_arrays operands;
  int item_operand_stride[operand_count], channel_operand_stride[operand_count];

  /// Each thread converts four codes of one channel.
  template <class Block, class Op>
  HIPBLIT_INLINE void fill_table(const Block& block, int thread, const Op& op, int item) const {
    const int channel = thread / 64, first = thread % 64 * 4;
    if (channel >= channels) return;
    const auto put = [&](int entry, const vector& values, int count) {
      const int at = table_place + (channel * channel_entries + entry) * element_bytes;
      if (count * element_bytes == 2) return block.put(at, static_cast<uint16_t>(values.word[0]));
      HIPBLIT_EACH(w, 4) {
        if (4 * w < count * element_bytes) block.put(at + 4 * w, values.word[w]);
      }
    };
    const uint32_t codes = 0x03020100U + 0x01010101U * static_cast<uint32_t>(first);
    if (first == 0)
      put(own_constant,
          {{static_cast<uint32_t>(constants[channel]),
            static_cast<uint32_t>(constants[channel] >> 32)}},
          1);
    if constexpr (Op::converts) {
      constexpr int lanes = lesser(+Op::vector_lanes, 4);
      first_lane at{channel, 0, {}, true};
      HIPBLIT_EACH(o, operand_count) {
        at.operand[o] = static_cast<uint32_t>(item * item_operand_stride[o] +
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

  /// The pixel at an even `x`, and the next.
  [[nodiscard]] HIPBLIT_INLINE pixel_pair pair_at(int item, int y, int x, uint32_t has) const {
    return {data + item * item_stride + wide_product(y, row_stride) + wide_product(x, pixel_stride),
            pixel_stride, has, has == 3 ? pairs : pairing::none};
  }

  /// Writes a pair of pixels, or two that are `apart`. `To` is the format of the elements.
  template <class To, int Channels, class Block, int Pixels>
  HIPBLIT_INLINE void write(const Block& block, const pixel_pair& to,
                            const pixel_codes (&pixels)[Pixels], int64_t apart = 0) const {
    with_size<To::least_bytes, To::most_bytes>(element_bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
      using Lane = unsigned_of<size.bytes>;
      const auto values = lane_group<lane_word<Lane>, Pixels * Channels>::from([&](int i) {
        const int c = i % Channels;
        return block.template get<Lane>(
            table_place + (c * channel_entries + pixels[i / Channels].code[c]) * size.bytes);
      });
      store<Lane, Channels, Pixels>(block, to, apart, values);
    });
  }

 private:
  template <class Lane, int Channels, int Pixels, class Block, class Values>
  HIPBLIT_INLINE void store(const Block& block, const pixel_pair& to, int64_t apart,
                            const Values& values) const {
    constexpr int bytes = sizeof(Lane);
    if constexpr (bytes < 8) {
      // Each pair's lanes `first` and `second` are stored as one.
      const auto store_two = [&](address at, int first, int second) {
        HIPBLIT_EACH(p, Pixels / 2) {
          const auto own = values.template part<2 * Channels>(p);
          const vector both =
              pack<Lane>(lane_group<uint32_t, 2>{{own.lane[first], own.lane[second]}});
          block.store(at + p * apart, lane_of<unsigned_of<2 * bytes>>(both, 0));
        }
      };
      if (to.pairs == pairing::in_planes) {
        HIPBLIT_EACH(c, Channels) store_two(to.at + c * channel_stride, c, Channels + c);
        return;
      }
      if (to.pairs == pairing::interleaved) {
        HIPBLIT_EACH(i, Channels) store_two(to.at + 2 * i * bytes, 2 * i, 2 * i + 1);
        return;
      }
    }
    const auto store_each = [&](int step, uint32_t has, int count) HIPBLIT_INLINE_LAMBDA {
      HIPBLIT_EACH(i, Pixels * Channels) {
        const int p = i % Pixels, c = i / Pixels;
        if ((c == 0 || c < count) && has_bit(has, p))
          block.store(to.at + c * channel_stride + p / 2 * apart + p % 2 * step,
                      static_cast<Lane>(values.lane[p * Channels + c]));
      }
    };
    if (to.pairs == pairing::in_misaligned_planes) return store_each(bytes, ~0U, Channels);
    store_each(to.step, to.has, Channels > 3 ? Channels : +channels);
  }
};

}  // namespace hipblit::detail
