#pragma once

// What a call does to elements beside moving them. The types are those of dtype.hpp, known at
// compile time or, in a `view<void>`, at run time.

#include <array>  // for std::data and its like; <iterator> is slow to compile
#include <initializer_list>
#include <type_traits>

#include "hipblit/detail/describe/conversion_desc.hpp"
#include "hipblit/detail/launch/groups.hpp"
#include "hipblit/float16.hpp"
#include "hipblit/float8.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// One float for all channels, or one for each: `0.5f`, `{r, g, b}`, or a container of floats.
class per_channel {
 public:
  per_channel(float all) : per_channel({all}) {}
  per_channel(std::initializer_list<float> each) { assign(each); }
  template <class Range, class = decltype(std::size(std::declval<const Range&>()))>
  per_channel(const Range& each) {
    assign(each);
  }

 private:
  friend detail::internal;

  template <class Range>
  void assign(const Range& each) {
    if (!items_.reset(static_cast<std::int64_t>(std::size(each))).ok()) return;
    auto value = std::begin(each);
    for (float& item : items_) item = static_cast<float>(*value++);
  }

  detail::host_factors items_;
};

/// How a number with a fraction becomes an integer.
enum class rounding {
  nearest_even,
  toward_zero,  ///< as a cast in C, NumPy or ONNX
};

/// `x * scale + bias`, rounded after each step; then to the nearest of the destination's type, ties
/// to even. Integers saturate and take NaN as 0. Write `conversion{}.with_scale(s).with_bias(b)`.
class conversion {
 public:
  /// The default bias is -0, which unlike +0 changes nothing.
  conversion(const per_channel& scales = 1.0F, const per_channel& biases = detail::negative_zero())
      : scale_(scales), bias_(biases) {}

  [[nodiscard]] conversion with_scale(const per_channel& scales) const {
    return changed([&](conversion& how) { how.scale_ = scales; });
  }
  [[nodiscard]] conversion with_bias(const per_channel& biases) const {
    return changed([&](conversion& how) { how.bias_ = biases; });
  }

  /// First multiplies by one float that the kernel reads, so a captured graph follows its value.
  [[nodiscard]] conversion with_device_scale(const float* factor) const {
    return with_operands(detail::operand_use::multiplies, view<const float>(factor, {}), nullptr);
  }

  /// ONNX's QuantizeLinear: `saturate(round_half_even(x / scale) + zero_point)`, or to an 8-bit
  /// float `saturate(x / scale)`. `scale` holds float32, float16, bfloat16, e4m3fn or e8m0, and
  /// `zero_point` the quantised type. Only the kernel reads them, and they broadcast against the
  /// source.
  [[nodiscard]] conversion quantizing(const view<const void>& scale) const {
    return with_operands(detail::operand_use::quantizes, scale, nullptr);
  }
  [[nodiscard]] conversion quantizing(const view<const void>& scale,
                                      const view<const void>& zero_point) const {
    return with_operands(detail::operand_use::quantizes, scale, &zero_point);
  }

  /// Quantises each group, which is the source's last axis, by a scale that the kernel computes
  /// and writes. `scales` has the destination's shape with a last extent of 1. It holds float32,
  /// whose rule is by default `exact`, or e8m0, whose is `power_of_two`. Only a file that calls
  /// this compiles those kernels.
  template <class File = detail::this_file>
  [[nodiscard]] conversion quantizing_dynamically(const view<void>& scales) const {
    conversion how = with_operands(detail::operand_use::computes, scales, nullptr);
    how.options_.kernels = &detail::compile_group_kernels<File>();
    how.options_.has_rule = false;
    return how;
  }
  template <class File = detail::this_file>
  [[nodiscard]] conversion quantizing_dynamically(const view<void>& scales, scale_rule rule) const {
    conversion how = quantizing_dynamically<File>(scales);
    how.options_.has_rule = true;
    how.options_.given_rule = rule;
    return how;
  }

  /// ONNX's DequantizeLinear: `(x - zero_point) * scale`, with the same kind of views.
  [[nodiscard]] conversion dequantizing(const view<const void>& scale) const {
    return with_operands(detail::operand_use::dequantizes, scale, nullptr);
  }
  [[nodiscard]] conversion dequantizing(const view<const void>& scale,
                                        const view<const void>& zero_point) const {
    return with_operands(detail::operand_use::dequantizes, scale, &zero_point);
  }

  /// For a destination of integers. Floats always take the nearest.
  [[nodiscard]] conversion with_rounding(rounding way) const {
    return changed([&](conversion& how) { how.options_.way_of_rounding = static_cast<int>(way); });
  }

  /// 8- and 16-bit floats stop at their largest value, even those that have an infinity.
  [[nodiscard]] conversion saturating() const {
    return changed([](conversion& how) { how.options_.overflows = detail::overflow::saturates; });
  }

  /// As NumPy's cast: an integer from an integer keeps its low bits, and a float that has no
  /// infinity overflows to NaN.
  [[nodiscard]] conversion non_saturating() const {
    return changed(
        [](conversion& how) { how.options_.overflows = detail::overflow::never_saturates; });
  }

 private:
  friend detail::internal;

  status describe(detail::conversion_desc& made, detail::call_desc& call) const {
    return made.describe(call, detail::internal::items(scale_), detail::internal::items(bias_),
                         options_);
  }

  [[nodiscard]] conversion with_operands(detail::operand_use use, const view<const void>& scale,
                                         const view<const void>* zero_point) const {
    return changed([&](conversion& how) {
      detail::conversion_options& options = how.options_;
      options.has_two_uses =
          options.has_two_uses || (options.use != detail::operand_use::none && options.use != use);
      options.use = use;
      options.has_zero = zero_point != nullptr;
      options.operands[detail::scale_operand] = raw(scale);
      if (options.has_zero) options.operands[detail::zero_operand] = raw(*zero_point);
    });
  }

  template <class Change>
  [[nodiscard]] conversion changed(Change change) const {
    conversion result = *this;
    change(result);
    return result;
  }

  per_channel scale_, bias_;
  detail::conversion_options options_;
};

namespace detail {

/// Keeps a conversion from being taken for the `on` of a call that does not convert.
template <class On>
using not_a_conversion = std::enable_if_t<!std::is_same_v<On, conversion>>;

}  // namespace detail
}  // namespace hipblit
