#pragma once

// What the kernels can do to elements on their way. Each operation makes one chunk of the
// destination from as many lanes of the source, and rounds alike on the host and on any GPU.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/convert_numbers.hpp"

namespace hipblit::detail {

/// A factor in the type that a conversion works in.
template <class Real>
HIPBLIT_INLINE Real as_real(float factor) {
  if constexpr (sizeof(Real) == 8) {
    return widened(factor);
  } else {
    return factor;
  }
}

struct affine {
  float scale, bias;

  /// Two roundings, as NumPy and PyTorch make.
  template <class Real>
  [[nodiscard]] HIPBLIT_INLINE Real of(Real x) const {
    return add_rounded(multiply_rounded(x, as_real<Real>(scale)), as_real<Real>(bias));
  }
  template <class Real, int Count>
  HIPBLIT_INLINE void operator()(lane_group<Real, Count>& values) const {
    values = values.template map<Real>([&](Real x) { return of(x); });
  }
};

/// The factors of a conversion, and its rules.
struct channel_factors {
  static constexpr int max_channels = 128;

  address device_scale;  ///< of a float that multiplies first, or 0
  conversion_rules rules;
  /// 1 if channels alternate along a row; the table then repeats for one more chunk.
  int channel_step;
  affine table[max_channels + chunk_bytes];

  /// `channel` is that of lane 0.
  template <class Block, class Real, int Count>
  HIPBLIT_INLINE void apply(const Block& block, lane_group<Real, Count>& values,
                            int channel) const {
    if (device_scale == 0 && channel_step == 0) return affine{table[channel]}(values);
    if (device_scale != 0) {
      const Real first = as_real<Real>(block.template load<float>(device_scale));
      values = values.template map<Real>([&](Real x) { return multiply_rounded(x, first); });
    }
    values =
        values.from([&](int i) { return table[channel + i * channel_step].of(values.lane[i]); });
  }
};

/// From one format to another, through a scale and a bias for each channel.
template <class To, class From>
struct affine_conversion {
  static constexpr bool converts = true;
  static constexpr int table_bytes = 0;
  static constexpr int count = chunk_bytes / To::bytes;
  static constexpr bool any_types = std::is_base_of_v<number_format, To>;
  using source_lane = typename From::lane;
  using dest_lane = typename To::lane;

  To to;
  From from;
  channel_factors factors;

  template <class Block>
  HIPBLIT_INLINE chunk operator()(const Block& block, lanes<source_lane, count> in,
                                  int channel) const {
    // Larger groups share the tests of rules and formats, and take more registers.
    constexpr int group =
        lesser(count, From::bytes >= (any_types ? 2 : 8) || To::bytes + From::bytes == 2 ? 4 : 8);
    constexpr int source_words = divide_up(group * From::bytes, 4);
    constexpr int dest_words = group * To::bytes / 4;
    chunk out{};
    const auto convert_group = [&](int first) {
      const auto done = convert_numbers(
          to, from, factors.rules,
          lane_group<lane_word<source_lane>, group>::from([&](int i) { return in[i]; }),
          [&](auto& values) {
            factors.apply(block, values, channel + first * factors.channel_step);
          });
      // Later groups move down, since a run-time index would put the lanes in memory.
      const chunk words =
          lanes<dest_lane, group>::from([&](int i) { return done.lane[i]; }).part[0];
      HIPBLIT_UNROLL
      for (int w = 0; w < 4; ++w)
        out.word[w] =
            w + dest_words < 4 ? out.word[w + dest_words] : words.word[w + dest_words - 4];
      HIPBLIT_UNROLL
      for (int w = source_words; w < 4 * in.chunks; ++w)
        in.part[(w - source_words) / 4].word[(w - source_words) % 4] = in.part[w / 4].word[w % 4];
    };
    if constexpr (any_types) {
      HIPBLIT_ROLLED
      for (int first = 0; first < count; first += group) convert_group(first);
    } else {
      HIPBLIT_UNROLL
      for (int first = 0; first < count; first += group) convert_group(first);
    }
    return out;
  }
};

/// Converting sixteen lanes at once, or two chunks of source, takes many registers.
template <dtype To, dtype From>
inline constexpr int row_registers<affine_conversion<fixed_format<To>, fixed_format<From>>> =
    fixed_format<To>::bytes >= greater(fixed_format<From>::bytes, 2) && !fixed_format<To>::wide &&
            !fixed_format<From>::wide
        ? 32
        : 0;

/// Where little is read for each chunk, only many threads keep enough of it in flight.
template <class To, class From>
inline constexpr int row_registers<affine_conversion<sized_format<To>, sized_format<From>>> =
    sizeof(To) > sizeof(From) ? 32
                              : (sizeof(To) == sizeof(From) ? 40 : (sizeof(From) < 8 ? 48 : 0));

/// From one scale and zero point of an 8-bit type to another. A division for each code would cost
/// more than moving it, so a block works out all 256 results once, and looks them up. The inputs of
/// a concat are its channels.
struct requantization {
  static constexpr bool converts = true;
  static constexpr int table_bytes = block_threads;
  using source_lane = std::uint8_t;
  using dest_lane = std::uint8_t;

  float scale_in, scale_out;
  std::int8_t least;               ///< the type's lowest value
  std::uint8_t zero_in, zero_out;  ///< above that
  bool rounds_first;               ///< and then adds the zero point

  template <class Block>
  HIPBLIT_INLINE void fill_table(const Block& block, int thread, int channel) const {
    const float real = multiply_rounded(static_cast<float>(thread - zero_in), scale_in);
    const int late = rounds_first ? least + zero_out : 0;
    const float code =
        add_rounded(divide_rounded(real, scale_out), static_cast<float>(least + zero_out - late));
    block.put(channel * table_bytes + ((least + thread) & 255),
              static_cast<std::uint8_t>(
                  clamped(round_to_int(code), least - late, least + 255 - late) + late));
  }

  template <class Block>
  HIPBLIT_INLINE chunk operator()(const Block& block, const lanes<std::uint8_t, chunk_bytes>& in,
                                  int channel) const {
    const auto look_up = [&](int i) -> std::uint32_t {
      return block.template get<std::uint8_t>(channel * table_bytes + in[i]);
    };
    return lanes<std::uint8_t, chunk_bytes>::from(look_up).part[0];
  }
};

}  // namespace hipblit::detail
