#pragma once

// Checks a call's conversion against its views, and keeps what the kernels need of it.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/describe/computed_scales.hpp"

namespace hipblit::detail {

class conversion_desc {
 public:
  HIPBLIT_OUT_OF_LINE status describe(call_desc& call, const host_factors& scales,
                                      const host_factors& biases,
                                      const conversion_options& options) {
    call.converts = true;
    call.dequantizes = options.use == operand_use::dequantizes;
    options_ = options;
    HIPBLIT_TRY(check_options());
    for (std::int64_t i = 0; i < call.parts.size(); ++i) HIPBLIT_TRY(check_types(call, i));
    if (call.has_pairs) HIPBLIT_TRY(check_pairs(call, greater(scales.size(), biases.size())));
    HIPBLIT_TRY(take_factors(call, scales, biases));
    if (options.use == operand_use::computes) {
      if (!changes_values_ && !adds_zero_) return describe_computed_scales(call, options);
      return {errc::invalid_argument,
              "quantizing_dynamically takes no scale or bias from the host"};
    }
    for (int o = 0; o < options.operands_in_use(); ++o) HIPBLIT_TRY(lay_operand(call, o));
    // The zero point of an 8-bit float is checked like any other, and then not used.
    if (!number_format::of(options_.operands[zero_operand].type).integer) {
      options_.has_zero = false;
      call.operands[zero_operand] = {};
    }
    return take_constant(call);
  }

  status validate() const { return factors_.validate(); }

  template <class Executor>
  status check_operands(const Executor& executor, const bound_call& run) const {
    for (int o = 0; o < options_.operands_in_use(); ++o) {
      const raw_view& operand = options_.operands[o];
      HIPBLIT_TRY(check_operand(executor, options_.name(o), operand.data, operand, run.call,
                                run.whole, run.parts));
    }
    if (options_.use != operand_use::computes) return {};
    return check_scales_apart(options_.operands[scale_operand], options_.name(scale_operand), run);
  }

  /// That it writes none of the operands of the other half of a pair.
  status check_beside(const conversion_desc& other) const {
    const raw_view& own = options_.operands[scale_operand];
    for (int o = 0; o < other.options_.operands_in_use() && options_.use == operand_use::computes;
         ++o) {
      const raw_view& theirs = other.options_.operands[o];
      HIPBLIT_TRY(check_apart(overlap_of(own.data, own.form, theirs.data, theirs.form),
                              {"one's `scales`"}, {"the other's scale or zero point"}));
    }
    return {};
  }

  [[nodiscard]] address operand_address(int which) const { return options_.operands[which].data; }

  /// Whether one `Op` can serve both.
  [[nodiscard]] bool is_like(const conversion_desc& other) const {
    const conversion_options& theirs = other.options_;
    return options_.use == theirs.use && options_.has_zero == theirs.has_zero &&
           options_.operands[scale_operand].type == theirs.operands[scale_operand].type &&
           options_.overflows == theirs.overflows && options_.rule() == theirs.rule() &&
           options_.way_of_rounding == theirs.way_of_rounding && factors_.size() == 1 &&
           other.factors_.size() == 1 &&
           // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): -0 is not 0
           std::memcmp(factors_.begin(), other.factors_.begin(), sizeof(channel_factors)) == 0;
  }

  [[nodiscard]] const conversion_options& options() const { return options_; }

 protected:
  [[nodiscard]] bool host_converts_constant() const { return host_converts_constant_; }
  /// Whether a constant that the kernel converts takes an operand, as an element would.
  [[nodiscard]] bool constant_has(int operand) const { return constant_has_[operand]; }

  /// Adding +0 changes -0, which integers lack.
  [[nodiscard]] bool is_affine(const number_format& from) const {
    return changes_values_ || (adds_zero_ && !from.integer);
  }
  [[nodiscard]] std::int64_t factor_count() const { return factors_.size(); }
  [[nodiscard]] float scale_of(std::int64_t channel) const {
    return factors_[channel % factors_.size()].scale;
  }
  [[nodiscard]] float bias_of(std::int64_t channel) const {
    return factors_[channel % factors_.size()].bias;
  }

 private:
  struct channel_factors {
    float scale, bias;
  };

  status check_options() const {
    if (options_.way_of_rounding != 0 && options_.way_of_rounding != 1)
      return failure(errc::invalid_argument, "{} is not a way of rounding",
                     options_.way_of_rounding);
    if (options_.has_two_uses)
      return {errc::invalid_argument,
              "a conversion takes only one of quantizing, quantizing_dynamically, dequantizing and "
              "with_device_scale"};
    const bool computes = options_.use == operand_use::computes;
    if ((options_.use == operand_use::quantizes || computes) && options_.way_of_rounding != 0)
      return {errc::invalid_argument, "quantizing rounds to the nearest, and not toward zero"};
    for (int o = 0; o < options_.operands_in_use(); ++o) {
      const geometry& form = options_.operands[o].form;
      HIPBLIT_TRY(form.validate(options_.name(o)));
      if ((form.high - form.low) / form.element_bytes > INT32_MAX)
        return failure(errc::too_large, "{} spans more than 2^31 - 1 elements", options_.name(o));
    }
    const dtype scale = options_.operands[scale_operand].type;
    if (options_.use == operand_use::none || computes || is_real(scale) ||
        scale == dtype::float8_e4m3fn || scale == dtype::float8_e8m0)
      return {};
    return failure(errc::invalid_argument,
                   "the scale holds {}, but it must hold float32, float16, bfloat16, "
                   "float8_e4m3fn or float8_e8m0",
                   name_of(scale));
  }

  HIPBLIT_OUT_OF_LINE status check_types(const call_desc& call, std::int64_t i) const {
    const dtype to = call.destination(i).type;
    const dtype from = call.source(i).type;
    if (to == dtype::unknown || from == dtype::unknown) {
      return failure(errc::invalid_argument,
                     "{} has no dtype; make it with view<void>(pointer, dtype, shape)",
                     to == dtype::unknown ? call.destination_name(i) : call.source_name(i));
    }
    if (to == dtype::float8_e8m0) {
      return {errc::invalid_argument,
              "there is no conversion to float8_e8m0; quantizing_dynamically writes such scales"};
    }
    const bool to_pairs = to == dtype::float4_e2m1x2, from_pairs = from == dtype::float4_e2m1x2;
    if ((to_pairs || from_pairs) != call.has_pairs ||
        (call.has_pairs && !is_real(to_pairs ? from : to))) {
      return failure(errc::invalid_argument,
                     "float4_e2m1x2 converts only to and from float32, float16 or bfloat16, and "
                     "for all of a list or none; this is from {} to {}",
                     name_of(from), name_of(to));
    }
    const bool quantizes = options_.use == operand_use::quantizes;
    if (!quantizes && options_.use != operand_use::dequantizes) return {};

    const number_format code = number_format::of(quantizes ? to : from);
    const bool is_code = code.integer ? code.bytes <= 2 || (!quantizes && from == dtype::int32)
                                      : code.kind >= number_kind::floating && code.bytes == 1 &&
                                            code.type != dtype::float8_e8m0;
    if (!is_code || !is_real(quantizes ? from : to)) {
      return failure(errc::invalid_argument,
                     "{} is between float32, float16 or bfloat16 and an 8- or 16-bit integer or a "
                     "4- or 8-bit float{}, not from {} to {}",
                     quantizes ? "quantizing" : "dequantizing", quantizes ? "" : ", or from int32",
                     name_of(from), name_of(to));
    }
    const dtype zero = options_.operands[zero_operand].type;
    if (!options_.has_zero || zero == code.type) return {};
    return failure(errc::invalid_argument, "the zero point holds {}, but the quantised type is {}",
                   name_of(zero), name_of(code.type));
  }

  /// Nothing may come between the two halves of a byte, or treat them as channels.
  HIPBLIT_OUT_OF_LINE static status check_pairs(const call_desc& call, std::int64_t factors) {
    if (factors > 1 || call.constant.count() > 1) {
      return {errc::invalid_argument,
              "with float4_e2m1x2, a scale, a bias or a constant on the host is one for all "
              "channels"};
    }
    const int last = call.whole.form.rank() - 1;
    bool is_whole = !call.is_indexed() || !call.lookup.maps(call.indexed().rank() - 1);
    for (std::int64_t i = 0; i < call.parts.size() && !call.is_indexed(); ++i) {
      const index_range own = interior_of(call, i, last);
      is_whole = is_whole && (last == call.join_axis
                                  ? !call.stacks
                                  : own.begin == 0 && own.end == call.whole.form.shape[last]);
    }
    if (is_whole) return {};
    return {errc::invalid_argument,
            "the last axis of float4_e2m1x2 holds pairs, so a conversion cannot pad, crop, index "
            "or stack along it"};
  }

  HIPBLIT_OUT_OF_LINE status take_factors(call_desc& call, const host_factors& scales,
                                          const host_factors& biases) {
    for (const host_factors* values : {&scales, &biases}) {
      HIPBLIT_TRY(values->validate());
      if (values->size() == 1 || values->size() == call.channels()) continue;
      return failure(errc::shape_mismatch, "there are {} {} for {} channels", values->size(),
                     values == &scales ? "scales" : "biases", call.channels());
    }
    HIPBLIT_TRY(factors_.reset(
        scales.size() == 0 || biases.size() == 0 ? 0 : greater(scales.size(), biases.size())));
    call.scaled_by_channel = factors_.size() > 1;
    for (std::int64_t c = 0; c < factors_.size(); ++c) {
      const channel_factors& factors =
          factors_[c] = {scales[c % scales.size()], biases[c % biases.size()]};
      if (!is_finite(factors.scale) || !is_finite(factors.bias)) {
        return failure(errc::invalid_argument,
                       "channel {} has scale {} and bias {}, but both must be finite", c,
                       factors.scale, factors.bias);
      }
      adds_zero_ = adds_zero_ || float_bits(factors.bias) == 0;
      changes_values_ = changes_values_ || (float_bits(factors.bias) & ~float_sign) != 0 ||
                        float_bits(factors.scale) != float_bits(1.0F);
    }
    return {};
  }

  /// Broadcasts an operand against each source, or against all of them once they are joined. The
  /// two differ only in a stack, whose sources lack the join axis.
  HIPBLIT_OUT_OF_LINE status lay_operand(call_desc& call, int which) const {
    const geometry& form = options_.operands[which].form;
    operand_desc each, joined;
    std::int64_t misfit = -1;
    bool fits_each = call.stacks, fits_joined = true;
    for (std::int64_t i = 0; i < call.parts.size() && misfit < 0; ++i) {
      fits_each = fits_each && broadcast(each, form, call, i, call.join_axis);
      fits_joined = fits_joined && broadcast(joined, form, call, i, -1);
      if (!fits_each && !fits_joined) misfit = i;
    }
    if (misfit >= 0) {
      const geometry& source = call.source(misfit).form;
      return failure(
          errc::shape_mismatch, "{} is {}, which does not broadcast against {}, which is {}",
          options_.name(which), shape_text(form.shape).text, call.source_name(misfit),
          shape_text(call.stacks ? source.without_axis(call.join_axis).shape : source.shape).text);
    }
    if (fits_each && fits_joined && each.varying_axes != joined.varying_axes) {
      return failure(errc::shape_mismatch,
                     "{} is {}, which fits each source and also the stack; give it all {} axes of "
                     "the stack",
                     options_.name(which), shape_text(form.shape).text, call.whole.form.rank());
    }
    call.operands[which] = fits_each ? each : joined;
    return {};
  }

  /// Lays `form` along source `i` by NumPy's rule, passing over the `skipped` axis. False if it
  /// does not fit.
  static bool broadcast(operand_desc& laid, const geometry& form, const call_desc& call,
                        std::int64_t i, int skipped) {
    const geometry& source = call.source(i).form;
    for (int j = form.rank() - 1, k = source.rank() - 1; j >= 0; --j, --k) {
      if (k == skipped) --k;
      if (k < 0) return false;
      if (form.shape[j] == 1) continue;
      const int elements = call.has_pairs && k == source.rank() - 1 ? 2 : 1;  // for each index
      const bool spans_whole =
          k == call.join_axis && form.shape[j] == elements * call.whole.form.shape[k];
      if (!spans_whole && form.shape[j] != elements * source.shape[k]) return false;
      laid.follows_whole = laid.follows_whole || spans_whole;
      laid.strides[k] = to_int(elements * form.strides[j] / form.element_bytes);
      if (elements > 1) laid.pair_stride = to_int(form.strides[j] / form.element_bytes);
      laid.varying_axes |= 1U << k;
    }
    return true;
  }

  /// Decides who converts the constant: the kernel if it needs an operand, and otherwise the host.
  /// A border that was given no value is the real number 0, which no operand has to dequantise.
  HIPBLIT_OUT_OF_LINE status take_constant(call_desc& call) {
    constant_values& constant = call.constant;
    const unsigned bordered_axes = call.constant_axes();
    if (bordered_axes == 0 || call.is_empty() || call.mode != border_mode::constant)
      return constant.bytes.reset(0);
    if (constant.after_conversion) return {};

    for (const part& one : call.parts) {
      if (constant.count() == 0 || one.view.type == call.parts[0].view.type) continue;
      return {errc::invalid_argument,
              "the sources' types differ, so give the constant after_conversion()"};
    }
    const auto lacks = [&](int which) {
      return (call.operands[which].varying_axes & bordered_axes) != 0;
    };
    if (constant.count() > 0 && (lacks(scale_operand) || lacks(zero_operand))) {
      return {errc::invalid_argument,
              "the scale or the zero point differs along an axis that has a border, so the "
              "constant has none; give it after_conversion()"};
    }
    if (options_.use == operand_use::quantizes) {
      // With no scale, only zero has a code; with no zero point, that code is 0.
      call.converts_constant = !lacks(zero_operand) && !(lacks(scale_operand) && changes_values_);
    } else {
      call.converts_constant = options_.use != operand_use::none && constant.has_value() &&
                               !lacks(scale_operand) && !lacks(zero_operand);
      host_converts_constant_ = !call.converts_constant;
    }
    for (int o = 0; o < operand_count; ++o) constant_has_[o] = call.converts_constant && !lacks(o);
    // The host has no conversion of pairs.
    if (call.has_pairs && host_converts_constant_)
      call.converts_constant = true, host_converts_constant_ = false;
    return {};
  }

  small_vector<channel_factors, 8> factors_;
  conversion_options options_;
  bool changes_values_ = false, adds_zero_ = false;
  bool host_converts_constant_ = false, constant_has_[operand_count] = {};
};

}  // namespace hipblit::detail
