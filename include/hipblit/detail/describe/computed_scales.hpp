#pragma once

// Checks a conversion whose kernel computes the scales, and says where those go.

#include <cstdint>

#include "hipblit/detail/describe/conversion_options.hpp"
#include "hipblit/detail/describe/pointers.hpp"

namespace hipblit::detail {

inline constexpr std::int64_t max_group_length = 65536;

/// Whether the call is a convert or a scatter: one whose every group is whole on both sides.
inline bool takes_whole_groups(const call_desc& call) {
  if (call.scatters()) return call.lookup.kind == lookup_kind::indices;
  if (call.kind != arrangement::single) return false;
  bool is_plain = call.parts[0].view.form.shape == call.whole.form.shape;
  for (const std::int64_t margin : call.parts[0].before) is_plain = is_plain && margin == 0;
  return is_plain;
}

HIPBLIT_OUT_OF_LINE inline status check_computed_types(const conversion_options& options, dtype to,
                                                       dtype from) {
  const number_format code = number_format::of(to);
  const bool is_code = to == dtype::int8 || to == dtype::float4_e2m1x2 ||
                       (code.kind == number_kind::floating && code.bytes == 1);
  if (!is_code || !is_real(from)) {
    return failure(errc::invalid_argument,
                   "quantizing_dynamically is from float32, float16 or bfloat16 to int8 or a 4- or "
                   "8-bit float, not from {} to {}",
                   name_of(from), name_of(to));
  }
  const dtype scale = options.operands[scale_operand].type;
  if (scale != dtype::float32 && scale != dtype::float8_e8m0) {
    return failure(errc::invalid_argument,
                   "`scales` holds {}, but it must hold float32 or float8_e8m0", name_of(scale));
  }
  if (options.rule() < scale_rule::exact || options.rule() > scale_rule::ocp_mx)
    return failure(errc::invalid_argument, "{} is not a scale_rule", to_int(options.rule()));
  if (scale == dtype::float32 || options.rule() != scale_rule::exact) return {};
  return {
      errc::invalid_argument,
      "scale_rule::exact needs `scales` of float32, since float8_e8m0 holds only powers of two"};
}

HIPBLIT_OUT_OF_LINE inline status describe_computed_scales(call_desc& call,
                                                           const conversion_options& options) {
  if (!takes_whole_groups(call)) {
    return {errc::invalid_argument,
            "quantizing_dynamically works only in convert, scatter and scatter_pair"};
  }
  HIPBLIT_TRY(check_computed_types(options, call.whole.type, call.source(0).type));
  dims shape = call.whole.form.shape;
  const int last = shape.rank() - 1;
  if (last < 0 || call.lookup.indexes(last)) {
    return {errc::shape_mismatch,
            "a group of quantizing_dynamically is the last axis, which must exist and not be "
            "indexed"};
  }
  const std::int64_t length = shape[last] * (call.has_pairs ? 2 : 1);
  if (length < 1 || length > max_group_length) {
    return failure(length < 1 ? errc::shape_mismatch : errc::too_large,
                   "a group of quantizing_dynamically has {} elements, but it must have 1 to {}",
                   length, max_group_length);
  }

  const label name = options.name(scale_operand);
  const geometry& scales = options.operands[scale_operand].form;
  shape[last] = 1;
  HIPBLIT_TRY(check_same_shape(name, scales.shape, {"a scale for each group"}, shape));
  HIPBLIT_TRY(check_writable(name, scales));
  call.computes_scales = true;
  for (int k = 0; k < last; ++k) {
    if (scales.shape[k] > 1)
      call.operands[scale_operand].strides[k] = to_int(scales.strides[k] / scales.element_bytes);
  }
  return {};
}

/// That the scales are written to nothing that `run` reads.
inline status check_scales_apart(const raw_view& scales, label name, const bound_call& run) {
  const call_desc& call = run.call;
  HIPBLIT_TRY(check_apart(overlap_of(scales.data, scales.form, run.parts[0], call.source(0).form),
                          name, call.source_name(0)));
  if (!call.is_indexed()) return {};
  return check_apart(overlap_of(scales.data, scales.form, run.arrays[0], call.lookup.array.form),
                     name, call.lookup.name());
}

}  // namespace hipblit::detail
