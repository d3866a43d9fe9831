#pragma once

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/work.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// Code q stands for `(q - zero_point) * scale`.
struct quantization {
  float scale;     ///< finite and positive
  int zero_point;  ///< a value of the element type
};

/// When the output's zero point is added. The two differ only at or very near ties.
enum class requantize_order {
  add_then_round,  ///< as Arm's Compute Library does
  round_then_add,  ///< as ONNX's QuantizeLinear and PyTorch do
};

namespace detail {

/// The transform of a concat_requantize: an `Op` for each input.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): plans know their transform
class requantizing : public moving {
 public:
  static constexpr bool changes_bytes = true;
  template <int Least, int Most>
  using op = requantizing_op<Least, Most>;

  /// `least` is the lowest value of the element type.
  status describe(call_desc& call, const quantization& out, const list<quantization>& in, int least,
                  requantize_order order) {
    const std::int64_t inputs = call.parts.size();
    call.converts = true;
    if (in.size() != inputs) {
      return failure(errc::shape_mismatch, "there are {} inputs but {} quantizations", inputs,
                     in.size());
    }
    if (order != requantize_order::add_then_round && order != requantize_order::round_then_add)
      return failure(errc::invalid_argument, "{} is not a requantize_order", to_int(order));
    HIPBLIT_TRY(check_one({"the output"}, out, least));
    HIPBLIT_TRY(ops_.reset(inputs));
    for (std::int64_t i = 0; i < inputs; ++i) {
      HIPBLIT_TRY(check_one({"input", i}, in[i], least));
      ops_[i] = {in[i].scale,
                 out.scale,
                 static_cast<std::int8_t>(least),
                 static_cast<std::uint8_t>(in[i].zero_point - least),
                 static_cast<std::uint8_t>(out.zero_point - least),
                 order == requantize_order::round_then_add};
    }
    return {};
  }

  status validate() const { return ops_.validate(); }

  static int table_bytes(const job& work) { return 256 * work.part_count; }
  static cut cut_for_op(const job& work) {
    const int launches = divide_up(work.part_count, op<1, 1>::most_parts);
    return launches > 1 ? between_parts(work, launches) : cut{};
  }

  template <class Op>
  void describe_op(Op& made, operand_arrays& operands, const job& work, const digit& plane) const {
    moving::describe_op(made, operands, work, plane);
    made.count = work.part_count;
    for (int i = 0; i < made.count; ++i) made.parts[i] = ops_[work.parts[i].number];
  }

 private:
  static status check_one(label name, const quantization& q, int least) {
    if (float_bits(q.scale) == 0 || float_bits(q.scale) >= float_infinity) {
      return failure(errc::invalid_argument, "{} has scale {}, which is not finite and positive",
                     name, q.scale);
    }
    if (q.zero_point >= least && q.zero_point <= least + UINT8_MAX) return {};
    return failure(errc::invalid_argument, "{} has zero point {}, which its type cannot hold", name,
                   q.zero_point);
  }

  small_vector<requantization, 8> ops_;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

}  // namespace detail

/// The plan of a concat_requantize: `run(dst, sources, on)`.
template <class T>
using concat_requantize_plan =
    detail::plan<detail::work<detail::any_list_map, detail::requantizing>, T*,
                 const pointer_list<const void>&>;

/// Plans a concat_requantize.
template <class T>
concat_requantize_plan<T> plan_concat_requantize(
    const view<T>& dst, const quantization& out, const detail::sources_of<T>& sources,
    const list<quantization>& in, int axis,
    requantize_order order = requantize_order::add_then_round) {
  static_assert(std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::int8_t>,
                "hipblit: concat_requantize writes a view of uint8_t or int8_t");
  return detail::make_plan<concat_requantize_plan<T>>(
      "concat_requantize",
      [&](detail::call_desc& call) {
        return detail::describe_concat(call, detail::arrangement::concat, raw(dst),
                                       detail::internal::items(sources), axis);
      },
      out, in, std::is_signed_v<T> ? INT8_MIN : 0, order);
}

/// A concat of 8-bit codes that each have a quantization of their own. Each becomes
/// `saturate(round_half_even((q - zp_in) * scale_in / scale_out + zp_out))`, every step in float.
template <class T, class On = detail::default_on, class = detail::this_file>
status concat_requantize(const view<T>& dst, const quantization& out,
                         const detail::sources_of<T>& sources, const list<quantization>& in,
                         int axis, On on = {}) {
  return plan_concat_requantize(dst, out, sources, in, axis)
      .run(dst.data(), sources.pointers(), on);
}

/// The same, with a choice of when `zp_out` is added.
template <class T, class On = detail::default_on, class = detail::this_file>
status concat_requantize(const view<T>& dst, const quantization& out,
                         const detail::sources_of<T>& sources, const list<quantization>& in,
                         int axis, requantize_order order, On on = {}) {
  return plan_concat_requantize(dst, out, sources, in, axis, order)
      .run(dst.data(), sources.pointers(), on);
}

}  // namespace hipblit
