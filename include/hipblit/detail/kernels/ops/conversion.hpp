#pragma once

// The `Op` that changes the type of elements. It rounds alike on the host and on any GPU.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/ops/arithmetic.hpp"
#include "hipblit/detail/kernels/strips/strip.hpp"

namespace hipblit::detail {

template <int Count>
using lane_count = std::integral_constant<int, Count>;

/// Each format is fixed, or one of all that are known only at run time. All pairs of those share a
/// kernel, since a strip is one chunk on either side whatever they are.
template <class To, class From>
struct conversion_op {
  static constexpr bool converts = true;
  static constexpr int table_bytes = 0;
  static constexpr bool any_sizes = std::is_same_v<To, number_format>;
  static constexpr bool any_formats = std::is_base_of_v<number_format, To>;
  /// Tiles of run-time types do without, since there are nine of them to compile.
  static constexpr bool has_usual = any_sizes || !any_formats;
  static constexpr int least_dst_bytes = any_sizes ? 1 : sizeof(typename To::lane);
  static constexpr lane_sizes fixed_sizes =
      lane_sizes::of(least_dst_bytes, any_sizes ? 1 : sizeof(typename From::lane), true);
  static constexpr int most_lanes = fixed_sizes.count;

  To to;
  From from;
  conversion_rules rules;
  bool is_usual;  ///< it has the usual rules and at most one step, and no type is wide unless fixed
  lane_sizes size;
  arithmetic steps;

  [[nodiscard]] HIPBLIT_INLINE lane_sizes sizes(const lane_sizes& /*chosen*/) const {
    constexpr lane_sizes known = fixed_sizes;
    return any_sizes ? size : known;
  }

  template <class Block, class Walk>
  [[nodiscard]] HIPBLIT_INLINE row_operands fetch(const Block& block, const Walk& walk,
                                                  const place& at, bool is_needed) const {
    if (!is_needed) return {};
    if (steps.use == operand_use::none)
      return steps.is_affine ? steps.factors_of(at.channel) : row_operands{};
    return steps.fetch(block, operand_at(walk, at, scale_operand, 0).first,
                       operand_at(walk, at, zero_operand, 0).first, zero_bytes());
  }

  HIPBLIT_INLINE void prepare(row_operands& fetched) const {
    // Or AMD's compiler would wait for them at each use, and so for the stores and loads since.
    await(bit_cast<std::uint32_t>(fetched.scale.value));
    await(bit_cast<std::uint32_t>(fetched.scale.inverse));
    await(fetched.zero);
    if (may_be_quantized<To> && steps.use == operand_use::quantizes)
      fetched.scale = divisor::of(fetched.scale.value);
  }

  /// For the `lanes` of a row from `first`.
  template <class Block, class Walk>
  [[nodiscard]] HIPBLIT_INLINE chunk apply(const Block& block, const chunk& in,
                                           const row_operands& fetched, const Walk& walk,
                                           const place& at, int first, std::uint32_t lanes) const {
    const auto compute = [&](auto& values) HIPBLIT_INLINE_LAMBDA {
      if (!walk.row.factors_vary && steps.apply_only_step<To, From>(values, fetched)) return;
      const int lane = renewed(first);
      steps.apply(
          block, to, from, values, fetched,
          {at.channel + lane * walk.row.channel_step,
           walk.row.channel_step,
           {operand_at(walk, at, scale_operand, lane), operand_at(walk, at, zero_operand, lane)},
           lanes});
    };
    if constexpr (any_sizes) {
      if (size.count == 4) return convert_numbers<4>(to, from, rules, in, compute);
      if (size.count == 2) return convert_numbers<2>(to, from, rules, in, compute);
    }
    return convert_numbers<most_lanes>(to, from, rules, in, compute);
  }

  template <class Block, class Strips, class Walk>
  HIPBLIT_INLINE bool apply_to_all(const Block& /*block*/, Strips& out, const Strips& in,
                                   unsigned wanted, const row_operands& fetched, const Walk& walk,
                                   const place& /*at*/) const {
    return !walk.row.factors_vary && as_usual(fetched, [&](auto convert_one) HIPBLIT_INLINE_LAMBDA {
      out = map_wanted(in, wanted, convert_one);
    });
  }

  /// Calls `f(convert_one)`, for strips that all have the same factors. To ask which steps there
  /// are costs as much as to take them, so this asks once. False if it is not one of the usual
  /// conversions, or its results are not to be used.
  template <class F>
  HIPBLIT_INLINE bool as_usual(const row_operands& fetched, F f) const {
    if (!is_usual) return false;
    constexpr bool may_quantize = may_be_dequantized<From> && may_be_quantized<To>;
    const bool quantizes = may_quantize && steps.use == operand_use::quantizes;
    const affine step = fetched.only_step();
    float any_nan = 0;
    const auto with = [&]([[maybe_unused]] auto count, bool divides) HIPBLIT_INLINE_LAMBDA {
      const auto usual = conversion_rules::usual(to, divides || rules.computes, divides);
      f([&](const chunk& in) HIPBLIT_INLINE_LAMBDA {
        const auto compute = [&](auto& values) HIPBLIT_INLINE_LAMBDA {
          if (!divides) return step(values);
          if constexpr (may_quantize && sizeof(values.lane[0]) == sizeof(float)) {
            values = values.template map<float>([&](float x) { return fetched.scale.quotient(x); });
            any_nan = with_nans_of(values, any_nan);
          }
        };
        if constexpr (any_sizes) {
          return convert_floats<decltype(count)::value>(to, from, usual, in, compute);
        } else {
          return convert_numbers<most_lanes>(to, from, usual, in, compute);
        }
      });
    };
    if constexpr (any_sizes) {
      size.count == 4 ? with(lane_count<4>{}, quantizes) : with(lane_count<8>{}, quantizes);
    } else {
      quantizes ? with(lane_count<most_lanes>{}, true) : with(lane_count<most_lanes>{}, false);
    }
    const std::uint32_t scale = float_bits(fetched.scale.value);
    return !quantizes || (divisor::is_moderate(scale, scale) && !is_nan(any_nan));
  }

  template <int Count, class Block>
  [[nodiscard]] HIPBLIT_INLINE chunk convert(const Block& block, const chunk& in,
                                             const row_operands& fetched,
                                             const lane_factors& where) const {
    return convert_numbers<Count>(to, from, rules, in, [&](auto& values) HIPBLIT_INLINE_LAMBDA {
      steps.apply(block, to, from, values, fetched, where);
    });
  }

  [[nodiscard]] HIPBLIT_INLINE int zero_bytes() const {
    return steps.use == operand_use::quantizes ? +to.bytes : +from.bytes;
  }

 private:
  template <class Strips, class F>
  HIPBLIT_INLINE static Strips map_wanted(Strips strips, unsigned wanted, F f) {
    const auto one = [&](int d, const chunk& in)
                         HIPBLIT_INLINE_LAMBDA { return (wanted & 1U << d) != 0 ? f(in) : in; };
    if constexpr (any_sizes) {
      strips.replace_in_turn(one);
      return strips;
    } else {
      return Strips::from([&](int d) HIPBLIT_INLINE_LAMBDA { return one(d, strips.lane[d]); });
    }
  }

  /// For the strip from lane `first` of a row.
  template <class Walk>
  [[nodiscard]] HIPBLIT_INLINE evenly operand_at(const Walk& walk, const place& at, int which,
                                                 int first) const {
    const int bytes = which == scale_operand ? to_int(sizeof(float)) : zero_bytes();
    const int step =
        walk.row.operand_step[which] * (walk.row.interleaved ? walk.row.threads.value : 1);
    return {walk.operand_base[which] + std::int64_t{at.operand[which] + first * step} * bytes,
            renewed(step * bytes)};
  }
};

/// The same for tiles, whose lanes have sizes that the compiler knows, and whose operands have one
/// value for the whole launch.
template <class To, class From>
struct tile_conversion {
  using strip_op = conversion_op<To, From>;
  static constexpr bool converts = true;
  static constexpr int table_bytes = 0;
  static constexpr int count = chunk_bytes / To::bytes;
  using source_lane = typename From::lane;
  using dest_lane = typename To::lane;

  address operands[operand_count];
  int channel_step;  ///< 1 if channels alternate along a run
  strip_op op;

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE row_operands fetch(const Block& block) const {
    row_operands fetched{};
    if (op.steps.use == operand_use::none) return fetched;
    fetched =
        op.steps.fetch(block, operands[scale_operand], operands[zero_operand], op.zero_bytes());
    op.prepare(fetched);
    return fetched;
  }

  /// A chunk of the destination, whose lane 0 is of that `channel`.
  template <class Block>
  HIPBLIT_INLINE chunk operator()(const Block& block, lanes<source_lane, count> in, int channel,
                                  const row_operands& fetched) const {
    chunk out{};
    if constexpr (strip_op::has_usual) {
      // Opaque, or Clang would choose between two addresses, and so put `fetched` in memory.
      const row_operands factors =
          op.steps.use == operand_use::none
              ? op.steps.factors_of(channel)
              : row_operands{{opaque(fetched.scale.value), opaque(fetched.scale.inverse)}, 0};
      if (channel_step == 0 && op.as_usual(factors, [&](auto convert_one) HIPBLIT_INLINE_LAMBDA {
            auto rest = in;
            HIPBLIT_UNROLL
            for (int first = 0; first < count; first += strip_op::most_lanes)
              move_down<strip_op::most_lanes>(out, convert_one(rest.part[0]), rest);
          }))
        return out;
    }

    // A tile's thread has registers for the factors of only a few lanes.
    constexpr int group = lesser(+strip_op::most_lanes, strip_op::any_formats ? 8 : 4);
    const auto convert_group = [&](int first) HIPBLIT_INLINE_LAMBDA {
      const lane_factors where{channel + first * channel_step,
                               channel_step,
                               {{operands[scale_operand], 0}, {operands[zero_operand], 0}},
                               ~0U};
      move_down<group>(out, op.template convert<group>(block, in.part[0], fetched, where), in);
    };
    // Whichever nvcc fits in a tile's registers.
    if constexpr (strip_op::any_formats || count * From::bytes < 64) {
      HIPBLIT_ROLLED
      for (int first = 0; first < count; first += group) convert_group(first);
    } else {
      HIPBLIT_UNROLL
      for (int first = 0; first < count; first += group) convert_group(first);
    }
    return out;
  }

 private:
  /// A group of lanes leaves the bottom of `in`, and what has become of it enters `out` at the top.
  /// A run-time index would put the lanes in memory.
  template <int Group>
  HIPBLIT_INLINE static void move_down(chunk& out, const chunk& done,
                                       lanes<source_lane, count>& in) {
    constexpr int source_words = divide_up(Group * From::bytes, 4);
    constexpr int dest_bytes = Group * To::bytes;
    if constexpr (dest_bytes == 2) {
      out = align_words(out.word[0], out.word[1], out.word[2], out.word[3], done.word[0], 2);
    } else {
      HIPBLIT_UNROLL
      for (int w = 0; w < 4; ++w)
        out.word[w] = w + dest_bytes / 4 < 4 ? out.word[(w + dest_bytes / 4) % 4]
                                             : done.word[(w + dest_bytes / 4) % 4];
    }
    HIPBLIT_UNROLL
    for (int w = source_words; w < 4 * in.chunks; ++w)
      in.part[(w - source_words) / 4].word[(w - source_words) % 4] = in.part[w / 4].word[w % 4];
  }
};

}  // namespace hipblit::detail
