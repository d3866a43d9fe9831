#pragma once

// The `Op` that changes the type of elements. It rounds alike on the host and on any GPU.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/ops/arithmetic.hpp"
#include "hipblit/detail/kernels/strips/read_strip.hpp"

namespace hipblit::detail {

/// Each format is fixed, or one of all that are known only at run time. All pairs of those share a
/// kernel, since a strip is one chunk on either side whatever they are.
template <class To, class From>
struct conversion_op {
  static constexpr bool converts = true;
  static constexpr int table_bytes = 0;
  static constexpr bool any_sizes = std::is_same_v<To, number_format>;
  static constexpr bool any_formats = std::is_base_of_v<number_format, To>;
  static constexpr int least_dst_bytes = any_sizes ? 1 : sizeof(typename To::lane);
  static constexpr lane_sizes fixed_sizes =
      lane_sizes::of(least_dst_bytes, any_sizes ? 1 : sizeof(typename From::lane), true);
  static constexpr int most_lanes = fixed_sizes.count;
  static constexpr int registers = any_sizes ? 56 : 48;
  static constexpr bool converts_bytes = !any_sizes && sizeof(typename From::lane) == 1;

  To to;
  From from;
  conversion_rules rules;
  bool is_usual;  ///< it has the usual rules, and at most one step
  lane_sizes size;
  arithmetic steps;

  [[nodiscard]] HIPBLIT_INLINE lane_sizes sizes(const lane_sizes& /*chosen*/) const {
    constexpr lane_sizes known = fixed_sizes;
    return any_sizes ? size : known;
  }

  template <class Block, class Walk>
  [[nodiscard]] HIPBLIT_INLINE row_operands fetch(const Block& block, const Walk& walk,
                                                  const place& at, bool is_needed) const {
    if (steps.use == operand_use::none || !is_needed) return {};
    return steps.fetch(block, operand_at(walk, at, scale_operand, 0).first,
                       operand_at(walk, at, zero_operand, 0).first, zero_bytes());
  }

  HIPBLIT_INLINE void prepare(row_operands& fetched) const {
    if (may_be_quantized<To> && steps.use == operand_use::quantizes)
      fetched.scale = divisor::of(fetched.scale.value);
  }

  template <class Block, class Walk>
  [[nodiscard]] HIPBLIT_INLINE chunk apply(const Block& block, const chunk& in,
                                           const row_operands& fetched, const Walk& walk,
                                           const place& at, const strip& own) const {
    const lane_factors where{at.channel + own.first * walk.row.channel_step,
                             walk.row.channel_step,
                             {operand_at(walk, at, scale_operand, own.first),
                              operand_at(walk, at, zero_operand, own.first)},
                             own.mask()};
    if constexpr (any_sizes) {
      if (size.count == 4) return convert<4>(block, in, fetched, where);
      if (size.count == 2) return convert<2>(block, in, fetched, where);
    }
    return convert<most_lanes>(block, in, fetched, where);
  }

  template <class Block, class Strips, class Walk>
  HIPBLIT_INLINE bool apply_to_all(const Block& /*block*/, Strips& out, const Strips& in,
                                   unsigned wanted, const row_operands& fetched, const Walk& walk,
                                   const place& at) const {
    return (walk.row.operand_step[scale_operand] | walk.row.channel_step) == 0 &&
           as_usual(fetched, at.channel, [&](auto convert_one) HIPBLIT_INLINE_LAMBDA {
             out = Strips::from([&](int d) HIPBLIT_INLINE_LAMBDA {
               return (wanted & 1U << d) != 0 ? convert_one(in.lane[d]) : in.lane[d];
             });
           });
  }

  /// Calls `f(convert_one)`, for strips that all have the same factors. To ask which steps there
  /// are costs as much as to take them, so this asks once. False if it is not one of the usual
  /// conversions, or its results are not to be used.
  template <class F>
  HIPBLIT_INLINE bool as_usual(const row_operands& fetched, int channel, F f) const {
    if constexpr (any_formats) {
      return false;
    } else {
      if (!is_usual) return false;
      const auto with = [&](const conversion_rules& usual, auto compute) HIPBLIT_INLINE_LAMBDA {
        f([&](const chunk& in) HIPBLIT_INLINE_LAMBDA {
          return convert_numbers<most_lanes>(to, from, usual, in, compute);
        });
      };
      if constexpr (may_be_dequantized<From> && may_be_quantized<To>) {
        if (steps.use == operand_use::quantizes) {
          float any_nan = 0;
          with(conversion_rules::usual(to, true, true), [&](auto& values) {
            if constexpr (sizeof(values.lane[0]) == sizeof(float)) {
              values =
                  values.template map<float>([&](float x) { return fetched.scale.quotient(x); });
              any_nan = with_nans_of(values, any_nan);
            }
          });
          const std::uint32_t scale = float_bits(fetched.scale.value);
          return divisor::is_moderate(scale, scale) && !is_nan(any_nan);
        }
      }
      with(conversion_rules::usual(to, rules.computes, false), steps.only_step(fetched, channel));
      return true;
    }
  }

  template <int Count, class Block>
  [[nodiscard]] HIPBLIT_INLINE chunk convert(const Block& block, const chunk& in,
                                             const row_operands& fetched,
                                             const lane_factors& where) const {
    return convert_numbers<Count>(to, from, rules, in, [&](auto& values) {
      steps.apply(block, to, from, values, fetched, where);
    });
  }

  [[nodiscard]] HIPBLIT_INLINE int zero_bytes() const {
    return steps.use == operand_use::quantizes ? +to.bytes : +from.bytes;
  }

 private:
  /// For the strip from lane `first` of a row.
  template <class Walk>
  [[nodiscard]] HIPBLIT_INLINE evenly operand_at(const Walk& walk, const place& at, int which,
                                                 int first) const {
    const int bytes = which == scale_operand ? to_int(sizeof(float)) : zero_bytes();
    const int step = walk.row.operand_step[which];
    return {walk.operand_base[which] + std::int64_t{at.operand[which] + first * step} * bytes,
            step * bytes * (walk.row.interleaved ? walk.row.threads.value : 1)};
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
    // Or AMD's compiler would wait for them at each tile, and so for the next tile's loads.
    renew(fetched.scale.value);
    renew(fetched.zero);
    op.prepare(fetched);
    return fetched;
  }

  /// A chunk of the destination, whose lane 0 is of that `channel`.
  template <class Block>
  HIPBLIT_INLINE chunk operator()(const Block& block, lanes<source_lane, count> in, int channel,
                                  const row_operands& fetched) const {
    chunk out{};
    if (channel_step == 0 &&
        op.as_usual(fetched, channel, [&](auto convert_one) HIPBLIT_INLINE_LAMBDA {
          auto rest = in;
          HIPBLIT_UNROLL
          for (int first = 0; first < count; first += strip_op::most_lanes)
            move_down<strip_op::most_lanes>(out, convert_one(rest.part[0]), rest);
        }))
      return out;

    // A tile's thread has registers for the factors of only a few lanes.
    constexpr int group = lesser(+strip_op::most_lanes, strip_op::any_formats ? 8 : 4);
    HIPBLIT_ROLLED
    for (int first = 0; first < count; first += group) {
      const lane_factors where{channel + first * channel_step,
                               channel_step,
                               {{operands[scale_operand], 0}, {operands[zero_operand], 0}},
                               ~0U};
      move_down<group>(out, op.template convert<group>(block, in.part[0], fetched, where), in);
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
