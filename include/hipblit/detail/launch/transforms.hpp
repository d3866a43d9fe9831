#pragma once

// A transform is what a plan remembers of what happens to elements on their way. It has:
//   converts                                  whether lanes are numbers, or just bytes
//   describe(call, ...), validate(), check_operands(executor, run)
//   describe_op(op, operands, job, plane)     fills in a kernel's `Op`
//   cut_for_op(job)                           a cut, if that `Op` cannot hold all channels or parts
// One that moves bytes has an `op<Least, Most>` for lanes of those sizes. One that converts has
// `with_scalar_op(job, f)` and `with_vector_op(job, f)`.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "hipblit/detail/describe/conversion_desc.hpp"
#include "hipblit/detail/describe/shapes.hpp"
#include "hipblit/detail/device/conversion.hpp"
#include "hipblit/detail/device/verbatim.hpp"
#include "hipblit/detail/launch/arguments.hpp"

namespace hipblit::detail {

struct moving {
  static constexpr bool converts = false, changes_bytes = false, may_quantize = false;
  template <int Least, int Most>
  using op = verbatim<Least, Most>;
  using scalar_op = verbatim<1, 1>;

  static status describe(const call_desc& call) { return check_same_elements(call); }
  static status validate() { return {}; }
  template <class Executor>
  static status check_operands(const Executor& /*executor*/, const bound_call& /*run*/) {
    return {};
  }
  static status check_beside(const moving& /*other*/) { return {}; }
  static bool is_like(const moving& /*other*/) { return true; }
  static int vector_lanes(const job& /*work*/) { return 0; }
  static cut cut_for_op(const job& /*work*/) { return {}; }
  static int table_bytes(const job& /*work*/) { return 0; }

  template <class Op>
  static void describe_op(Op& made, operand_arrays& /*operands*/, const job& work,
                          const digit& /*plane*/) {
    made.to = made.from = {work.dst_bytes()};
  }
};

/// The part of a conversion's transform that is the same for all types.
class conversion_settings : public conversion_desc {
 public:
  static constexpr bool converts = true, changes_bytes = true;

  template <class Conversion>
  status describe(call_desc& call, const Conversion& how) {
    HIPBLIT_TRY(internal::describe(how, *this, call));
    return host_converts_constant() ? convert_constant(call) : status();
  }

  static int table_bytes(const job& /*work*/) { return 0; }
  static cut cut_for_op(const job& work) {
    const std::int64_t channels =
        work.call.scaled_by_channel ? work.row_channels * work.planes() : 1;
    const std::int64_t launches = divide_up(channels, conversion_steps::max_channels);
    return launches > 1 ? cut{launches, work.call.channel_axis} : cut{};
  }

  /// For so many `channels` from the `first`.
  HIPBLIT_FOR_SPEED void describe_steps(conversion_steps& steps, const number_format& to,
                                        const number_format& from, std::int64_t first, int step,
                                        std::int64_t channels) const {
    steps.rules = rules_for(to, from);
    steps.use = options().use;
    steps.scale_type = options().operands[scale_operand].type;
    steps.scale_bytes = number_format::of(steps.scale_type).bytes;
    steps.has_zero = options().has_zero;
    steps.is_affine = is_affine(from);
    for (int o = 0; o < operand_count; ++o) steps.constant_has[o] = constant_has(o);
    steps.has_channels = channels > 1;
    steps.channels_alternate = false;
    steps.channel = {divider_for(1), divider_for(channels)};
    for (std::int64_t i = 0; i < channels + (channels > 1 ? conversion_steps::most_lanes : 0); ++i)
      steps.factors[i] = factors_of(first + i % channels * step);
  }

 protected:
  HIPBLIT_FOR_SPEED void describe_steps(conversion_steps& steps, operand_arrays& operands,
                                        const job& work, const digit& plane) const {
    const bool by_channel = work.call.scaled_by_channel;
    describe_steps(steps, to_format(work), from_format(work), work.first_channel, work.channel_step,
                   by_channel ? work.row_channels * work.planes() : 1);
    steps.channels_alternate = by_channel && work.row_channels > 1;
    if (by_channel && work.plane_axis() >= 0) steps.channel = plane;
    for (int o = 0; o < operand_count; ++o) {
      operands.data[o] = operand_address(o);
      operands.lane_step[o] =
          work.call.has_pairs ? work.call.operands[o].pair_stride : work.axes[0].operand_stride[o];
    }
  }

  static number_format to_format(const job& work) {
    return number_format::of(work.call.destination(work.parts[0].number).type);
  }
  static number_format from_format(const job& work) {
    return number_format::of(work.call.source(work.parts[0].number).type);
  }

 private:
  [[nodiscard]] affine factors_of(std::int64_t channel) const {
    return {scale_of(channel), bias_of(channel)};
  }

  [[nodiscard]] conversion_rules rules_for(const number_format& to,
                                           const number_format& from) const {
    const conversion_options& given = options();
    const bool computes = is_affine(from) || given.use != operand_use::none;
    const bool by_default =
        to.specials != float_specials::ieee || given.use == operand_use::quantizes;
    return {
        computes, given.way_of_rounding == 1,
        given.overflows == overflow::by_type ? by_default : given.overflows == overflow::saturates,
        given.overflows == overflow::never_saturates && to.integer && from.integer && !computes,
        given.use == operand_use::dequantizes && from.wide};
  }

  /// Gives it a value of the destination's type for each channel that has factors of its own.
  HIPBLIT_OUT_OF_LINE status convert_constant(call_desc& call) const {
    const any_format<8> to{number_format::of(call.whole.type)},
        from{number_format::of(call.parts[0].view.type)};
    constant_values& constant = call.constant;
    const constant_values given = constant;
    HIPBLIT_TRY(given.bytes.validate());
    const std::int64_t count = greater(given.count(), factor_count());
    HIPBLIT_TRY(constant.bytes.reset(count * to.bytes));
    constant.type = element_type::of<void>(to.bytes, to.type);
    for (std::int64_t c = 0; c < count; ++c) {
      vector bits = {};
      if (given.count() > 0)
        std::memcpy(&bits, &given.bytes[c % given.count() * from.bytes],
                    static_cast<std::size_t>(from.bytes));
      bits = convert_one(to, from, rules_for(to, from), factors_of(c), bits);
      std::memcpy(&constant.bytes[c * to.bytes], &bits, static_cast<std::size_t>(to.bytes));
    }
    return {};
  }
};

/// Each format is a fixed_format, or both are any_format<8>.
template <class To, class From>
struct converting : conversion_settings {
  using scalar_op = conversion_op<To, From>;
  static constexpr bool has_fixed_types = !is_same<To, any_format<8>>;
  static constexpr bool may_quantize = may_be_real<From> && may_be_code<To>;
  static constexpr bool has_fixed_pairs = (may_be<To, dtype::float4_e2m1x2> && may_be_real<From>) ||
                                          (may_be<From, dtype::float4_e2m1x2> && may_be_real<To>);

  /// Gives `f(tag)`, whose `type` is the Op that suits the job's types.
  template <class F>
  static auto with_scalar_op([[maybe_unused]] const job& work, F f) {
    if constexpr (!has_fixed_types) {
      if (work.call.has_pairs) return with_paired_op<dtype::float32>(work, f);
    }
    return f(type_tag<conditional<has_fixed_pairs, paired_op<To, From>, scalar_op>>{});
  }

  /// The same with the one that has the longest vectors.
  template <class F>
  static auto with_vector_op(const job& work, F f) {
    if constexpr (!has_fixed_types) {
      const number_format to = to_format(work), from = from_format(work);
      if (greater(to.bytes, from.bytes) <= 2) {
        return work.call.has_pairs ? with_paired_op<>(work, f)
                                   : f(type_tag<conversion_op<any_format<2>, any_format<2>>>{});
      }
      if (!to.wide && !from.wide && !work.call.has_pairs)
        return f(type_tag<conversion_op<any_format<4>, any_format<4>>>{});
    }
    return with_scalar_op(work, f);
  }

  /// Between float4_e2m1x2 and a 16-bit float, or one of the `Wider` types.
  template <dtype... Wider, class F>
  static auto with_paired_op(const job& work, F f) {
    using codes = fixed_format<dtype::float4_e2m1x2>;
    using reals = one_of<dtype::bfloat16, dtype::float16, Wider...>;
    return work.dst_bytes() == 1 ? f(type_tag<paired_op<codes, reals>>{})
                                 : f(type_tag<paired_op<reals, codes>>{});
  }

  static int vector_lanes(const job& work) {
    return with_vector_op(work, [](auto tag) { return decltype(tag)::type::vector_lanes; });
  }

  template <class Op>
  void describe_op(Op& made, operand_arrays& operands, const job& work, const digit& plane) const {
    if constexpr (has_pairs<Op>) {
      made.to = {work.dst_bytes()};
      made.from = {work.src_bytes()};
      made.pair_stride = work.pair_stride;
      describe_op(made.elements, operands, work, plane);
    } else {
      describe_formats(made, to_format(work), from_format(work));
      describe_steps(made.steps, operands, work, plane);
    }
  }

  template <class Op>
  static void describe_formats([[maybe_unused]] Op& made, [[maybe_unused]] const number_format& to,
                               [[maybe_unused]] const number_format& from) {
    if constexpr (std::is_base_of_v<number_format, decltype(made.to)>) made.to = {to};
    if constexpr (std::is_base_of_v<number_format, decltype(made.from)>) made.from = {from};
  }
};

/// The compile-time checks of a call that converts, and its transform.
template <class Dst, class Src>
struct checked_conversion {
  static constexpr bool typed = dtype_of<Dst> != dtype::unknown && dtype_of<Src> != dtype::unknown;
  static_assert(!std::is_const_v<Dst>,
                "hipblit: the destination is a view of const. Are the arguments swapped? "
                "Destinations come first");
  static_assert(
      (dtype_of<Dst> != dtype::unknown || std::is_void_v<Dst>) &&
          (dtype_of<Src> != dtype::unknown || std::is_void_v<Src>),
      "hipblit: conversions take bool, integers of up to 64 bits, and floats of 4 to 64 bits");

  template <class T>
  using format = std::conditional_t<typed, fixed_format<dtype_of<T>>, any_format<8>>;
  using type = converting<format<Dst>, format<Src>>;
};

template <class Dst, class Src>
using converting_for = typename checked_conversion<Dst, Src>::type;

}  // namespace hipblit::detail
