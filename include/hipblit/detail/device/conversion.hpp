#pragma once

// The `Op` that changes the type of elements. Between the two types it computes, in this order:
//
//   dequantise, or multiply by a scale on the device;  scale and bias from the host;  quantise

#include "hipblit/detail/device/convert_numbers.hpp"
#include "hipblit/detail/device/verbatim.hpp"

namespace hipblit::detail {

template <class Format>
inline constexpr bool may_be_integer_code =
    may_be_any<Format, dtype::int8, dtype::uint8, dtype::int16, dtype::uint16>;
template <class Format>
inline constexpr bool may_be_code =
    may_be_integer_code<Format> ||
    may_be_any<Format, dtype::float8_e4m3fn, dtype::float8_e5m2, dtype::float8_e4m3fnuz,
               dtype::float8_e5m2fnuz, dtype::float4_e2m1x2>;
template <class Format>
inline constexpr bool may_be_real =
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
};

/// For the host, which converts a border's constant as a kernel would.
HIPBLIT_INLINE vector convert_one(const any_format<8>& to, const any_format<8>& from,
                                  const conversion_rules& rules, affine factors,
                                  const vector& bits) {
  vector one[] = {bits};
  convert_numbers<1>(to, from, rules, one,
                     [&](auto& values) { values.lane[0] = factors.of(values.lane[0]); });
  return one[0];
}

/// The settings of a conversion, which are the same whatever its types.
struct conversion_steps {
  static constexpr int max_channels = 128, most_lanes = 8;

  conversion_rules rules;
  structural<operand_use> use;
  structural<dtype> scale_type;
  structural<int> scale_bytes;
  structural<bool> has_zero, is_affine;
  bool constant_has[operand_count];  ///< a border's constant is scaled, or shifted, by the operand
  structural<bool> has_channels, channels_alternate;  ///< the latter, along a vector
  structural<digit> channel;                          ///< of a lane
  affine factors[max_channels + most_lanes];          ///< they repeat for one more vector
};

/// Run-time types cost a case for each source type and one for each destination type, and not one
/// for each pair.
template <class To, class From>
struct conversion_op {
  static constexpr bool converts = true, has_table = false;
  /// In a vector, which is 16 bytes on the wider side.
  static constexpr int vector_lanes = lesser(
      vector_bytes / greater(To::most_bytes, From::most_bytes), +conversion_steps::most_lanes);

  To to;
  From from;
  conversion_steps steps;

  HIPBLIT_INLINE static constexpr int table_bytes() { return 0; }
  template <class Block>
  HIPBLIT_INLINE static void prepare(const Block& /*block*/, int /*threads*/) {}

  template <int Lanes, class Block, int Vectors>
  HIPBLIT_INLINE void apply(const Block& block, vector (&vectors)[Vectors], const first_lane& first,
                            const operand_arrays& operands) const {
    // These loads start before the vectors' own are waited for. Each `await` is within the test
    // that guards its load, or else AMD would wait, for earlier stores, where there was none.
    constexpr int width = Lanes == 1 ? Vectors : Lanes;
    auto scales = lane_group<float, width>::from([](int /*i*/) { return 1.0F; });
    // The last test keeps AMD's compiler from splitting all that follows, at 30 more registers.
    const bool is_by_vector = (may_dequantize || Lanes == 1) && Vectors > 1 && width >= Vectors &&
                              first.scale_step != 0 && renewed(first.scale_step) != 0;
    if (is_by_vector) {
      constexpr int count = lesser(Vectors, width);
      scales.set_part(0, load_scales<count>(block, operands, first, first.scale_step, first.reads));
      HIPBLIT_EACH(i, count) await(bit_cast<uint32_t>(scales.lane[i]));
      HIPBLIT_EACH(i, width - count) scales.lane[count + i] = scales.lane[0];
    } else if (steps.use != operand_use::none && uses(first, scale_operand)) {
      const auto own = scales_of<Lanes>(block, operands, first);
      HIPBLIT_EACH(i, Lanes) await(bit_cast<uint32_t>(own.lane[i]));
      scales = scales.from([&](int i) { return own.lane[i % Lanes]; });
    }

    convert_numbers<Lanes>(to, from, steps.rules, vectors, [&](auto& values) HIPBLIT_INLINE_LAMBDA {
      using Real = decltype(+values.lane[0]);
      const auto each_lane = [&](auto f) HIPBLIT_INLINE_LAMBDA {
        HIPBLIT_EACH(i, Lanes) {
          const auto change = f(i);
          HIPBLIT_EACH(v, Vectors) values.lane[v * Lanes + i] = change(values.lane[v * Lanes + i]);
        }
      };
      const auto add_zeros = [&](bool negates) HIPBLIT_INLINE_LAMBDA {
        Real zero = 0;
        each_lane([&](int i) {
          if (uses(first, zero_operand) && (i == 0 || operands.lane_step[zero_operand] != 0))
            zero = static_cast<Real>(zero_of(block, operands, first, i));
          return [term = negates ? -zero : zero](Real x) { return add_rounded(x, term); };
        });
      };

      if constexpr (sizeof(Real) == 4 && may_dequantize &&
                    (may_be_integer_code<From> || may_be<From, dtype::int32>)) {
        if (steps.use == operand_use::dequantizes && steps.has_zero) add_zeros(true);
      }
      const bool multiplies = steps.use != operand_use::none && steps.use != operand_use::quantizes;
      if (Lanes == 1 ? multiplies : is_by_vector) {
        values = values.from([&](int i) {
          return multiply_rounded(values.lane[i], as_real<Real>(scales.lane[i / Lanes % width]));
        });
      } else if (multiplies) {
        each_lane([&](int i) {
          return [scale = as_real<Real>(scales.lane[i])](Real x) {
            return multiply_rounded(x, scale);
          };
        });
      }
      if (steps.is_affine) {
        const affine* factors =
            steps.factors + (steps.has_channels ? steps.channel.of(first.number) : 0);
        if (Lanes > 1 && steps.channels_alternate) {
          each_lane([&](int i) { return [own = read(factors[i])](Real x) { return own.of(x); }; });
        } else {
          const affine own = steps.has_channels ? read(*factors) : steps.factors[0];
          values = values.template map<Real>([&](Real x) { return own.of(x); });
        }
      }
      if constexpr (sizeof(Real) == 4 && may_quantize) {
        if (steps.use != operand_use::quantizes) return;
        divide(values, scales, Lanes == 1 ? is_by_vector : operands.lane_step[scale_operand] != 0);
        if (!may_be_integer_code<To> || !steps.has_zero) return;
        values = values.template map<float>([](float q) { return round_to_whole(q); });
        add_zeros(false);
      }
    });
  }

 private:
  static constexpr bool may_quantize = may_be_real<From> && may_be_code<To>;
  static constexpr bool may_dequantize =
      (may_be_code<From> || may_be<From, dtype::int32>) && may_be_real<To>;

  [[nodiscard]] HIPBLIT_INLINE bool uses(const first_lane& first, int operand) const {
    return first.reads != 0 || steps.constant_has[operand];
  }

  HIPBLIT_INLINE static affine read(const affine& factors) {
    const affine own = read_scattered(factors);
    await(static_cast<uint32_t>(bit_cast<uint64_t>(own)));
    return own;
  }

  HIPBLIT_INLINE static address address_of(const operand_arrays& operands, int operand,
                                           const first_lane& first, int lane, int bytes) {
    return operands.data[operand] +
           wide_product(to_int(first.operand[operand]) + lane * operands.lane_step[operand], bytes);
  }

  template <int Lanes, class Block>
  [[nodiscard]] HIPBLIT_INLINE lane_group<float, Lanes> scales_of(const Block& block,
                                                                  const operand_arrays& operands,
                                                                  const first_lane& first) const {
    const int step = operands.lane_step[scale_operand];
    if (Lanes > 1 && step != 0) return load_scales<Lanes>(block, operands, first, step);
    const float scale = load_scales<1>(block, operands, first, 0).lane[0];
    return lane_group<float, Lanes>::from([&](int /*i*/) { return scale; });
  }

  /// Those of so many scales, `step` apart, that are `wanted`.
  template <int Count, class Block>
  [[nodiscard]] HIPBLIT_INLINE lane_group<float, Count> load_scales(const Block& block,
                                                                    const operand_arrays& operands,
                                                                    const first_lane& first,
                                                                    int step,
                                                                    uint32_t wanted = ~0U) const {
    constexpr int least_bytes = may_quantize || may_dequantize ? 1 : 4;
    lane_group<float, Count> scales;
    with_size<least_bytes, 4>(steps.scale_bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
      using Scale = unsigned_of<size.bytes>;
      constexpr int bytes = size.bytes;
      constexpr int lanes = lesser(Count, vector_bytes / bytes);  // of one vector
      const address at = address_of(operands, scale_operand, first, 0, size.bytes);
      const bool is_one_run =
          Count > 1 && wanted == ~0U && step == 1 && at % (lanes * size.bytes) == 0;
      HIPBLIT_EACH(v, Count / lanes) {
        const auto load_lane = [&](int i) {
          const address own = at + wide_product((v * lanes + i) * bytes, step);
          return has_bit(wanted, v * lanes + i) ? block.template load<Scale>(own) : 0;
        };
        const vector bits = is_one_run
                                ? load_aligned<lanes * size.bytes>(block, at + v * vector_bytes)
                                : pack<Scale>(lane_group<uint32_t, lanes>::from(load_lane));
        const auto decode = [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
          scales.set_part(v, decode_floats<lanes>(format, bits));
        };
        if constexpr (size.bytes == 4) {
          decode(fixed_format<dtype::float32>{});
        } else if constexpr (size.bytes == 2) {
          steps.scale_type == dtype::bfloat16 ? decode(fixed_format<dtype::bfloat16>{})
                                              : decode(fixed_format<dtype::float16>{});
        } else {
          steps.scale_type == dtype::float8_e8m0 ? decode(fixed_format<dtype::float8_e8m0>{})
                                                 : decode(fixed_format<dtype::float8_e4m3fn>{});
        }
      }
    });
    return scales;
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE int zero_of(const Block& block, const operand_arrays& operands,
                                           const first_lane& first, int lane) const {
    const bool quantizes = steps.use == operand_use::quantizes;
    const int bytes = quantizes ? +to.bytes : +from.bytes;
    const bool has_sign = (quantizes ? +(to.kind == number_kind::signed_integer)
                                     : +(from.kind == number_kind::signed_integer)) != 0;
    const int sign = has_sign ? 1 << (8 * lesser(bytes, 2) - 1) : 0;
    const address own = address_of(operands, zero_operand, first, lane, bytes);
    if (may_be<From, dtype::int32> && bytes == 4) return block.template load<int>(own);
    const int code =
        bytes == 1 ? block.template load<uint8_t>(own) : block.template load<uint16_t>(own);
    return (code ^ sign) - sign;
  }

  /// Gives what a true division would, once that is quantised. A `divisor` does so for moderate
  /// scales, and for values whose squares are finite.
  template <int Count, int Lanes>
  HIPBLIT_INLINE static void divide(lane_group<float, Count>& values,
                                    lane_group<float, Lanes> scales, bool scales_vary) {
    uint32_t lowest = float_bits(scales.lane[0]), highest = lowest;
    if (scales_vary) {
      HIPBLIT_EACH(i, Lanes) {
        lowest = lesser(lowest, float_bits(scales.lane[i]));
        highest = greater(highest, float_bits(scales.lane[i]));
      }
    }
    float squares = 0;
    HIPBLIT_EACH(i, Count) squares = fused(values.lane[i], values.lane[i], squares);
    if (__builtin_expect(
            !divisor::is_moderate(lowest, highest) || float_bits(squares) >= float_infinity,
            false)) {
      return values.replace_in_turn([&](int /*i*/, float x) {
        scales.push(scales.template part<1>(0));
        return divide_rounded(x, scales.lane[Lanes - 1]);
      });
    }
    if (Lanes == 1 || !scales_vary) {
      values = values.template map<float>(
          [by = divisor::of(scales.lane[0])](float x) { return by.quotient(x); });
    } else {
      HIPBLIT_EACH(i, Lanes) {
        const divisor by = divisor::of(scales.lane[i]);
        HIPBLIT_EACH(v, Count / Lanes)
          values.lane[v * Lanes + i] = by.quotient(values.lane[v * Lanes + i]);
      }
    }
  }
};

/// A conversion to or from float4_e2m1x2. A lane is one byte on that side, and two elements on the
/// other.
template <class To, class From>
struct paired_op {
  static constexpr bool converts = true, has_table = false;
  static constexpr int vector_lanes = conversion_op<To, From>::vector_lanes / 2;

  template <class Format>
  using lanes_of = sized_lanes<may_be<Format, dtype::float4_e2m1x2> ? 1 : 2 * Format::least_bytes,
                               Format::most_bytes == 1 ? 1 : 2 * Format::most_bytes>;

  lanes_of<To> to;
  lanes_of<From> from;
  structural<int64_t> pair_stride;  ///< from a lane's first element to its second
  conversion_op<To, From> elements;

  HIPBLIT_INLINE static constexpr int table_bytes() { return 0; }
  template <class Block>
  HIPBLIT_INLINE static void prepare(const Block& /*block*/, int /*threads*/) {}

  template <int Lanes, class Block, int Vectors>
  HIPBLIT_INLINE void apply(const Block& block, vector (&vectors)[Vectors], const first_lane& first,
                            const operand_arrays& operands) const {
    elements.template apply<2 * Lanes>(block, vectors, first, operands);
  }
};

template <class To, class From>
inline constexpr bool has_pairs<paired_op<To, From>> = true;

}  // namespace hipblit::detail
