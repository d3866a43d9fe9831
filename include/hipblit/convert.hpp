#pragma once

// Copy, border and pad that also change the element type, with a scale and a bias for each channel.
// The types are uint8_t, int8_t, uint16_t, int16_t, float, and the 16-bit floats of float16.hpp.

#include <array>  // for std::data and its like; <iterator> is slow to compile
#include <initializer_list>
#include <type_traits>

#include "hipblit/border.hpp"
#include "hipblit/detail/plan.hpp"
#include "hipblit/detail/describe/scaling.hpp"
#include "hipblit/float16.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// One float for all channels, or one for each: `0.5f`, `{r, g, b}`, or a container of floats.
class per_channel : public detail::small_vector<float, 8> {
 public:
  per_channel(float all) : per_channel({all}) {}
  per_channel(std::initializer_list<float> each) { assign(each); }
  template <class Range, class = decltype(std::size(std::declval<const Range&>()))>
  per_channel(const Range& each) {
    assign(each);
  }

 private:
  template <class Range>
  void assign(const Range& each) {
    if (!reset(static_cast<std::int64_t>(std::size(each))).ok()) return;
    float* next = data();
    for (const auto value : each) *next++ = static_cast<float>(value);
  }
};

/// `x * scale + bias` in float, rounded after each step; then to the nearest of the destination's
/// type, ties to even. Integers saturate and take NaN as 0; 16-bit floats overflow to infinity.
struct conversion {
  per_channel scale, bias;

  /// The default bias is -0, which unlike +0 changes nothing.
  conversion(const per_channel& scales = 1.0F, const per_channel& biases = detail::negative_zero())
      : scale(scales), bias(biases) {}
};

/// The plan of a call that converts.
template <class Dst, class Src>
class convert_plan : public detail::plan_base {
  static constexpr bool supported =
      detail::is_convertible_element<Dst> && detail::is_convertible_element<Src>;
  static_assert(!std::is_const_v<Dst>,
                "hipblit: the destination is a view of const. Are the arguments swapped? "
                "Destinations come first");
  static_assert(supported || std::is_const_v<Dst>,
                "hipblit: conversions take 8- and 16-bit integers, 16-bit floats and float");

 public:
  /// For the library's own use.
  template <class Prepare>
  convert_plan(const char* operation, const conversion& how, Prepare prepare)
      : plan_base(operation) {
    conclude(prepare(mapping_, detail::element_type::of<Src>(sizeof(Src))));
    if (ok()) conclude(scaling_.prepare(mapping_, how.scale, how.bias));
  }

  /// Runs on views that have the planned geometry and these pointers.
  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(Dst* dst, const Src* src, On on = {}) const {
    return run_on<File>(on, [&](const auto& executor) {
      return scaling_.run(executor, mapping_, detail::address_of(dst), detail::address_of(src));
    });
  }

  /// How the work is launched on `on`.
  template <class On = detail::default_on, class File = detail::this_file>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    return tiling_on<File>(on, [&](const auto& recorder) {
      return scaling_.run(recorder, mapping_, detail::imagined_dst, detail::imagined_src);
    });
  }

 private:
  detail::mapping mapping_;
  // A refused pair falls back to one that compiles, so that the assertion is the only message.
  std::conditional_t<supported, detail::scaling<Dst, Src>, detail::scaling<float, float>> scaling_;
};

/// Plans a convert.
template <class Dst, class Src>
convert_plan<Dst, std::remove_const_t<Src>> plan_convert(const view<Dst>& dst, const view<Src>& src,
                                                         const conversion& how) {
  return {"convert", how, [&](detail::mapping& plan, const detail::element_type& /*type*/) {
            return plan.prepare_copy(raw(dst).form, raw(src).form);
          }};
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
  return {"convert_pad", how, [&](detail::mapping& plan, const detail::element_type& type) {
            return plan.prepare_pad(raw(dst).form, raw(src).form, before, after, type, rule);
          }};
}

/// A pad, then a convert, in one pass. A constant is a value of the source's type.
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
  return {"convert_make_border", how, [&](detail::mapping& plan, const detail::element_type& type) {
            return plan.prepare_image(raw(dst).form, raw(src).form, order, around, type, rule);
          }};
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
