#pragma once

// What a conversion computes between its two types, in this order:
//
//   dequantise, or multiply by a scale on the device;  scale and bias from the host;  quantise

#include <cstdint>

#include "hipblit/detail/describe/copy_desc.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/ops/convert_numbers.hpp"

namespace hipblit::detail {

/// What a conversion does with its operands on the device.
enum class operand_use : std::uint8_t { none, multiplies, quantizes, dequantizes };

template <class Format>
inline constexpr bool may_be_quantized =
    may_be_any<Format, dtype::int8, dtype::uint8, dtype::int16, dtype::uint16, dtype::float8_e4m3fn,
               dtype::float8_e5m2, dtype::float8_e4m3fnuz, dtype::float8_e5m2fnuz>;
template <class Format>
inline constexpr bool may_be_dequantized =
    may_be_any<Format, dtype::float16, dtype::bfloat16, dtype::float32>;

/// A factor in the type that a conversion works in.
template <class Real>
HIPBLIT_INLINE Real as_real(float factor) {
  if constexpr (sizeof(Real) == 8) {
    return widened(factor);
  } else {
    return factor;
  }
}

struct alignas(8) affine {
  float scale, bias;

  /// Two roundings, as NumPy and PyTorch make.
  template <class Real>
  [[nodiscard]] HIPBLIT_INLINE Real of(Real x) const {
    return add_rounded(multiply_rounded(x, as_real<Real>(scale)), as_real<Real>(bias));
  }
  template <class Real, int Count>
  HIPBLIT_INLINE void operator()(lane_group<Real, Count>& values) const {
    values = values.template map<Real>([this](Real x) { return of(x); });
  }
};

/// The first scale and zero point of a row, which serve all of it unless they have a step. With
/// none on the device, they are the host's scale and bias.
struct row_operands {
  divisor scale;
  std::uint32_t zero;

  /// For a conversion that does not divide, and has no other step.
  [[nodiscard]] HIPBLIT_INLINE affine only_step() const { return {scale.value, scale.inverse}; }
};

/// Where the factors of a strip's lanes are.
struct lane_factors {
  int channel, channel_step;
  evenly operands[operand_count];
  std::uint32_t lanes;  ///< a bit for each that exists
};

/// NaN if `so_far` or any of the `values` is, and seldom otherwise.
template <int Count>
HIPBLIT_INLINE float with_nans_of(const lane_group<float, Count>& values, float so_far) {
  HIPBLIT_UNROLL
  for (int i = 0; i < Count; i += 2) so_far = fused(values.lane[i], values.lane[i + 1], so_far);
  return so_far;
}

struct arithmetic {
  static constexpr int max_channels = 128;

  operand_use use;
  bool has_zero, is_affine;
  bool has_one_step;  ///< a division, or a product and a sum
  divider channels;
  affine table[max_channels + chunk_bytes];  ///< it repeats for one more strip

  template <class Block>
  HIPBLIT_INLINE row_operands fetch(const Block& block, address scale, address zero,
                                    int zero_bytes) const {
    row_operands found{};
    found.scale = {block.template load<float>(scale), negative_zero()};
    if (has_zero)
      found.zero = zero_bytes == 1 ? block.template load<std::uint8_t>(zero)
                                   : block.template load<std::uint16_t>(zero);
    return found;
  }

  template <class Block, class To, class From, class Real, int Count>
  HIPBLIT_INLINE void apply(const Block& block, const To& to, const From& from,
                            lane_group<Real, Count>& values, const row_operands& row,
                            const lane_factors& where) const {
    constexpr bool in_floats = sizeof(Real) == 4 && Count >= 4;
    constexpr bool may_dequantize = in_floats && may_be_quantized<From> && may_be_dequantized<To>;
    constexpr bool may_quantize = in_floats && may_be_dequantized<From> && may_be_quantized<To>;
    const bool varies = where.operands[scale_operand].step != 0;

    if constexpr (may_dequantize) {
      if (use == operand_use::dequantizes && has_zero) {
        const auto zeros = zero_points<Count>(block, from, row, where);
        values = values.from([&](int i) { return add_rounded(values.lane[i], -zeros.lane[i]); });
      }
      if (use == operand_use::dequantizes && varies) {
        const auto scales = scales_of<Count>(block, where);
        values =
            values.from([&](int i) { return multiply_rounded(values.lane[i], scales.lane[i]); });
      }
    }
    if (use == operand_use::multiplies ||
        (may_dequantize && use == operand_use::dequantizes && !varies)) {
      const Real scale = as_real<Real>(row.scale.value);
      values = values.template map<Real>([&](Real x) { return multiply_rounded(x, scale); });
    }
    if (is_affine) apply_affine(values, where);
    if constexpr (may_quantize) {
      if (use != operand_use::quantizes) return;
      divide(block, values, row, where);
      if (!has_zero || !to.integer) return;
      const auto zeros = zero_points<Count>(block, to, row, where);
      values = values.from(
          [&](int i) { return add_rounded(round_to_whole(values.lane[i]), zeros.lane[i]); });
    }
  }

  /// As `apply` for lanes that share their factors, in far fewer instructions. False if it has done
  /// nothing.
  template <class To, class From, class Real, int Count>
  HIPBLIT_INLINE bool apply_only_step(lane_group<Real, Count>& values,
                                      const row_operands& row) const {
    if (!has_one_step) return false;
    if constexpr (sizeof(Real) == 4 && Count >= 4 && may_be_dequantized<From> &&
                  may_be_quantized<To>) {
      if (use == operand_use::quantizes) {
        const auto quick =
            values.template map<float>([&](float x) { return row.scale.quotient(x); });
        const std::uint32_t bits = float_bits(row.scale.value);
        if (!divisor::is_moderate(bits, bits) || is_nan(with_nans_of(quick, 0))) return false;
        values = quick;
        return true;
      }
    }
    row.only_step()(values);
    return true;
  }

  [[nodiscard]] HIPBLIT_INLINE row_operands factors_of(int channel) const {
    const affine factors = table[entry_of(channel)];
    return {{factors.scale, factors.bias}, 0};
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE int entry_of(int channel) const {
    return channels.value == 1 ? 0
                               : channels.divide(channel + chunk_bytes * channels.value).remainder;
  }

  template <class Real, int Count>
  HIPBLIT_INLINE void apply_affine(lane_group<Real, Count>& values,
                                   const lane_factors& where) const {
    const int first = entry_of(where.channel);
    if (where.channel_step == 0) {
      const affine factors = table[first];
      factors(values);
    } else {
      values =
          values.from([&](int i) { return read_scattered(table[first + i]).of(values.lane[i]); });
    }
  }

  /// A lane that does not exist gets 1.
  template <int Count, class Block>
  HIPBLIT_INLINE static lane_group<float, Count> scales_of(const Block& block,
                                                           const lane_factors& where) {
    const evenly& at = where.operands[scale_operand];
    if (at.step == sizeof(float) && misalignment(at.first) == 0 &&
        where.lanes == bit_range(0, Count)) {
      lanes<std::uint32_t, Count> bits;
      HIPBLIT_UNROLL
      for (int c = 0; c < bits.chunks; ++c)
        bits.part[c] = block.template load<chunk>(at.first + c * chunk_bytes);
      return lane_group<float, Count>::from([&](int i) { return bit_cast<float>(bits[i]); });
    }
    return lane_group<float, Count>::from([&](int i) {
      return (where.lanes & 1U << i) != 0 ? block.template load<float>(at(i)) : 1.0F;
    });
  }

  template <int Count, class Block, class Format>
  HIPBLIT_INLINE static lane_group<float, Count> zero_points(const Block& block,
                                                             const Format& format,
                                                             const row_operands& row,
                                                             const lane_factors& where) {
    const auto decode = [&](std::uint32_t code) {
      const std::uint32_t sign = format.kind == number_kind::signed_integer
                                     ? static_cast<std::uint32_t>(sign_bit(format))
                                     : 0;
      return format.integer ? static_cast<float>(to_int((code ^ sign) - sign))
                            : decode_float8(format, code);
    };
    const evenly& at = where.operands[zero_operand];
    const float shared = decode(row.zero);
    if (at.step == 0) return lane_group<float, Count>::from([&](int /*i*/) { return shared; });
    return lane_group<std::uint32_t, Count>::from([&](int i) -> std::uint32_t {
             if ((where.lanes & 1U << i) == 0) return 0;
             return format.bytes == 1 ? block.template load<std::uint8_t>(at(i))
                                      : block.template load<std::uint16_t>(at(i));
           })
        .template map<float>(decode);
  }

  /// Gives what a true division would once it is quantised. The quick steps serve unless a scale is
  /// extreme, or they give a NaN.
  template <class Block, int Count>
  HIPBLIT_INLINE static void divide(const Block& block, lane_group<float, Count>& values,
                                    const row_operands& row, const lane_factors& where) {
    const evenly& at = where.operands[scale_operand];
    std::uint32_t lowest = float_bits(row.scale.value), highest = lowest;
    lane_group<float, Count> quick;
    if (at.step == 0) {
      quick = values.template map<float>([&](float x) { return row.scale.quotient(x); });
    } else {
      const auto scales = scales_of<Count>(block, where);
      quick = quick.from([&](int i) {
        lowest = lesser(lowest, float_bits(scales.lane[i]));
        highest = greater(highest, float_bits(scales.lane[i]));
        return divisor::of(scales.lane[i]).quotient(values.lane[i]);
      });
    }
    if (__builtin_expect(divisor::is_moderate(lowest, highest) && !is_nan(with_nans_of(quick, 0)),
                         true)) {
      values = quick;
      return;
    }
    values.replace_in_turn([&](int i, float x) {
      return divide_rounded(
          x, (where.lanes & 1U << i) != 0 ? block.template load<float>(at(i)) : 1.0F);
    });
  }
};

}  // namespace hipblit::detail
