#pragma once

// A transform is what a plan remembers of what happens to elements on their way. It has:
//   facts                      what the choice needs to know of it
//   strip_op, describe_op      the `Op` of the runs and the direct engine, and how to fill one in
//   with_tile_op(job, f)       gives `f(op)`, for box_tiles
//   describe(call, ...), validate(), check_operands(executor, run), operand_address(which)

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/describe/conversion_desc.hpp"
#include "hipblit/detail/describe/shapes.hpp"
#include "hipblit/detail/kernels/ops/conversion.hpp"
#include "hipblit/detail/kernels/ops/verbatim.hpp"
#include "hipblit/detail/select/choice.hpp"

namespace hipblit::detail {

/// For a transform that reads nothing on the device but its source.
struct without_operands {
  template <class Executor>
  static status check_operands(const Executor& /*executor*/, const bound_call& /*run*/) {
    return {};
  }
  static address operand_address(int /*which*/) { return 0; }
};

struct moving : without_operands {
  using strip_op = verbatim;
  using part_op = verbatim;  ///< of concat_tiles
  static constexpr op_facts facts{};

  static status describe(const call_desc& call) { return check_same_elements(call); }
  static status validate() { return {}; }
  static bool is_like(const moving& /*other*/) { return true; }
  static void describe_op(verbatim& /*op*/, const job& /*work*/) {}
  template <class F>
  static status with_tile_op(const job& /*work*/, F f) {
    return f(verbatim{});
  }
};

/// Each format is a fixed_format, or both are number_format.
template <class To, class From>
struct converting : conversion_desc {
  using strip_op = conversion_op<To, From>;
  static constexpr op_facts facts{op_kind::converts, strip_op::any_sizes};

  template <class Conversion>
  status describe(call_desc& call, const Conversion& how) {
    return internal::describe(how, *this, call);
  }

  template <class Op>
  void describe_op(Op& op, const job& work) const {
    describe_op(op, work.first, work.planes());
  }

  /// `planes` is the extent of the copy's channel axis, or 1.
  template <class Op>
  void describe_op(Op& op, const copy_desc& copy, std::int64_t planes) const {
    const number_format to = number_format::of(copy.dst_type);
    const number_format from = number_format::of(copy.src_type);
    if constexpr (strip_op::any_sizes) {
      op.to = {to};
      op.from = {from};
    }
    op.rules = rules_for(to, from);
    op.size = lane_sizes::of(to.bytes, from.bytes, true);
    describe_steps(op.steps, copy, planes);
    const conversion_rules usual =
        conversion_rules::usual(to, op.rules.computes, op.steps.use == operand_use::quantizes);
    op.is_usual = !(strip_op::any_sizes && (to.wide || from.wide)) && !op.rules.toward_zero &&
                  !op.rules.wraps && op.rules.saturates == usual.saturates && op.steps.has_one_step;
  }

  template <class F>
  status with_tile_op(const job& work, F f) const {
    const copy_desc& copy = work.first;
    const auto with_formats = [&](auto to, auto from) {
      tile_conversion<decltype(to), decltype(from)> made{};
      describe_op(made.op, work);
      made.operands[scale_operand] =
          operand_address(scale_operand) +
          copy.operand_offset[scale_operand] * std::int64_t{sizeof(float)};
      made.operands[zero_operand] =
          operand_address(zero_operand) +
          copy.operand_offset[zero_operand] * std::int64_t{made.op.zero_bytes()};
      made.channel_step = copy.scaled_by_channel && copy.row_channels > 1 ? 1 : 0;
      return f(made);
    };
    if constexpr (strip_op::any_sizes) {
      return with_size(copy.dst_element, [&](auto to) {
        return with_size(copy.src_element, [&](auto from) { return with_formats(to, from); });
      });
    } else {
      return with_formats(To{}, From{});
    }
  }

 private:
  /// All pairs of the same two sizes share their tiles.
  template <class F>
  static status with_size(std::int64_t bytes, F f) {
    if (bytes == 1) return f(sized_format<std::uint8_t>{});
    return bytes == 2 ? f(sized_format<std::uint16_t>{}) : f(sized_format<std::uint32_t>{});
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
      "hipblit: conversions take bool, integers of up to 64 bits, and floats of 8 to 64 bits");

  template <class T>
  using format = std::conditional_t<typed, fixed_format<dtype_of<T>>, number_format>;
  using type = converting<format<Dst>, format<Src>>;
};

template <class Dst, class Src>
using converting_for = typename checked_conversion<Dst, Src>::type;

}  // namespace hipblit::detail
