#pragma once

// What the kernels can do to elements on their way. Each operation makes one chunk of the
// destination from as many lanes of the source, and rounds alike on the host and on any GPU.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/vec4.hpp"

namespace hipblit::detail {

template <class T>
inline constexpr bool is_convertible_element =
    is_small_float<T> ||
    is_one_of<T, std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, float>;

template <class T>
using bits_of =
    std::conditional_t<sizeof(T) == 1, std::uint8_t,
                       std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>>;

/// The bits of the nearest `T`, ties to even. Integers saturate, and take NaN as 0.
template <class T>
HIPBLIT_INLINE bits_of<T> rounded_bits(float value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<bits_of<T>>(clamped(round_to_int(value), lowest<T>, highest<T>));
  } else if constexpr (is_small_float<T>) {
    return format_of<T>::encode(value);
  } else {
    return bit_cast<std::uint32_t>(value);
  }
}

/// A chunk of `Dst` from lanes of `Src`. `f(values, i)` changes lanes i to i + 3, as floats.
template <class Dst, class Src, int Count, class F>
HIPBLIT_INLINE chunk convert_lanes(const lanes<bits_of<Src>, Count>& in, F f) {
  bits_of<Dst> out[static_cast<unsigned>(Count)];
  HIPBLIT_UNROLL
  for (int i = 0; i < Count; i += 4) {
    const auto bits = make_vec4(in[i], in[i + 1], in[i + 2], in[i + 3]);
    const vec4<float> values =
        f(map(bits, [](bits_of<Src> x) { return to_float(bit_cast<Src>(x)); }), i);
    const auto rounded = map(values, [](float x) { return rounded_bits<Dst>(x); });
    out[i] = rounded.x;
    out[i + 1] = rounded.y;
    out[i + 2] = rounded.z;
    out[i + 3] = rounded.w;
  }
  return lanes<bits_of<Dst>, Count>::from([&](int i) { return std::uint32_t{out[i]}; }).part[0];
}

struct affine {
  float scale, bias;

  /// Two roundings, as NumPy and PyTorch make.
  HIPBLIT_INLINE float operator()(float x) const {
    return add_rounded(multiply_rounded(x, scale), bias);
  }
};

/// `x * scale + bias`, by channel.
template <class Dst, class Src>
struct affine_conversion {
  static constexpr bool converts = true;
  static constexpr int table_bytes = 0;
  static constexpr int max_channels = 128;
  static constexpr int count = chunk_bytes / sizeof(Dst);
  using source_lane = bits_of<Src>;
  using dest_lane = bits_of<Dst>;

  /// 1 if channels alternate along a row; the table then repeats for one more chunk.
  int channel_step;
  affine table[max_channels + chunk_bytes];

  template <class Block>
  HIPBLIT_INLINE chunk operator()(const Block& /*block*/, const lanes<source_lane, count>& in,
                                  int channel) const {
    if (channel_step == 0) {
      const affine all = table[channel];
      return convert_lanes<Dst, Src>(
          in, [&](const vec4<float>& x, int /*lane*/) { return map(x, all); });
    }
    return convert_lanes<Dst, Src>(in, [&](const vec4<float>& x, int lane) {
      const int i = channel + lane;
      return make_vec4(table[i](x.x), table[i + 1](x.y), table[i + 2](x.z), table[i + 3](x.w));
    });
  }
};

/// From one scale and zero point of an 8-bit type to another. A division for each code would cost
/// more than moving it, so a block works out all 256 results once, and looks them up. The inputs of
/// a concat are its channels.
struct requantization {
  static constexpr bool converts = true;
  static constexpr int table_bytes = block_threads;
  using source_lane = std::uint8_t;
  using dest_lane = std::uint8_t;

  float scale_in, scale_out;
  std::int16_t least;              ///< the type's lowest value
  std::uint8_t zero_in, zero_out;  ///< above that

  template <class Block>
  HIPBLIT_INLINE void fill_table(const Block& block, int thread, int channel) const {
    const float real = multiply_rounded(static_cast<float>(thread - zero_in), scale_in);
    const float code =
        add_rounded(divide_rounded(real, scale_out), static_cast<float>(least + zero_out));
    block.put(channel * table_bytes + ((least + thread) & 255),
              static_cast<std::uint8_t>(clamped(round_to_int(code), least, least + 255)));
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
