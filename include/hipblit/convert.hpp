#pragma once

// Copy, border and pad that also change the element type, with a scale and a bias for each channel.
// The types are those of dtype.hpp, known at compile time or, in a `view<void>`, at run time.

#include <array>  // for std::data and its like; <iterator> is slow to compile
#include <initializer_list>
#include <type_traits>

#include "hipblit/border.hpp"
#include "hipblit/detail/scaling.hpp"
#include "hipblit/detail/view_work.hpp"
#include "hipblit/float16.hpp"
#include "hipblit/float8.hpp"
#include "hipblit/layout.hpp"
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

  detail::small_vector<float, 8> items_;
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
    return changed([&](conversion& how) {
      how.options_.has_device_scale = true;
      how.options_.device_scale = detail::address_of(factor);
    });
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
  friend detail::scaling;

  template <class Change>
  [[nodiscard]] conversion changed(Change change) const {
    conversion result = *this;
    change(result);
    return result;
  }

  per_channel scale_, bias_;
  detail::conversion_options options_;
};

/// The plan of a convert, a convert_pad or a convert_make_border: `run(dst, src, on)`.
template <class Dst, class Src>
class convert_plan : public detail::plan<detail::single_work<detail::scaling_for<Dst, Src, true>>,
                                         Dst*, const Src*> {
  friend detail::internal;
  using convert_plan::plan::plan;
};

namespace detail {

/// `describe(call)` checks the shapes.
template <class Dst, class Src, class Describe>
convert_plan<Dst, Src> make_convert_plan(const char* operation, const conversion& how,
                                         Describe describe) {
  return internal::make<convert_plan<Dst, Src>>(operation, [&](auto& work) {
    HIPBLIT_TRY(describe(work.call));
    return work.transform.describe(work.call, how);
  });
}

}  // namespace detail

/// Plans a convert.
template <class Dst, class Src>
convert_plan<Dst, std::remove_const_t<Src>> plan_convert(const view<Dst>& dst, const view<Src>& src,
                                                         const conversion& how) {
  return detail::make_convert_plan<Dst, std::remove_const_t<Src>>(
      "convert", how,
      [&](detail::call_desc& call) { return detail::describe_copy(call, raw(dst), raw(src)); });
}

/// A strided copy that converts. The last axis is the channels; for another, permute both views.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status convert(const view<Dst>& dst, const view<Src>& src, const conversion& how, On on = {}) {
  return plan_convert(dst, src, how).run(dst.data(), src.data(), on);
}

/// Plans a convert_pad.
template <class Dst, class Src>
convert_plan<Dst, std::remove_const_t<Src>> plan_convert_pad(const view<Dst>& dst,
                                                             const view<Src>& src,
                                                             const dims& before, const dims& after,
                                                             const border& rule,
                                                             const conversion& how) {
  return detail::make_convert_plan<Dst, std::remove_const_t<Src>>(
      "convert_pad", how, [&](detail::call_desc& call) {
        return detail::describe_pad(call, raw(dst), raw(src), before, after,
                                    detail::constant_type<conversion>(dst, src, rule), rule);
      });
}

/// A pad, then a convert, in one pass. A constant is a value of the source's type, unless it is
/// `after_conversion()`.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status convert_pad(const view<Dst>& dst, const view<Src>& src, const dims& before,
                   const dims& after, const border& rule, const conversion& how, On on = {}) {
  return plan_convert_pad(dst, src, before, after, rule, how).run(dst.data(), src.data(), on);
}

/// Plans a convert_make_border.
template <class Dst, class Src>
convert_plan<Dst, std::remove_const_t<Src>> plan_convert_make_border(
    const view<Dst>& dst, const view<Src>& src, layout order, const margins& around,
    const border& rule, const conversion& how) {
  return detail::make_convert_plan<Dst, std::remove_const_t<Src>>(
      "convert_make_border", how, [&](detail::call_desc& call) {
        return detail::describe_make_border(call, raw(dst), raw(src), order, around,
                                            detail::constant_type<conversion>(dst, src, rule),
                                            rule);
      });
}

/// A copy_make_border, then a convert, in one pass. To change the layout too, permute a view.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status convert_make_border(const view<Dst>& dst, const view<Src>& src, layout order,
                           const margins& around, const border& rule, const conversion& how,
                           On on = {}) {
  return plan_convert_make_border(dst, src, order, around, rule, how)
      .run(dst.data(), src.data(), on);
}

}  // namespace hipblit
