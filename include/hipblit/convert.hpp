#pragma once

// Copy, border and pad that also change the element type.

#include "hipblit/border.hpp"
#include "hipblit/conversion.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/plans.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// Plans a convert.
template <class Dst, class Src>
convert_plan<Dst, Src> plan_convert(const view<Dst>& dst, const view<Src>& src,
                                    const conversion& how) {
  return detail::make_plan<convert_plan<Dst, Src>>(
      "convert",
      [&](detail::call_desc& call) { return detail::describe_copy(call, raw(dst), raw(src)); },
      how);
}

/// A strided copy that converts. The last axis is the channels; for another, permute both views.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status convert(const view<Dst>& dst, const view<Src>& src, const conversion& how, On on = {}) {
  return plan_convert(dst, src, how).run(dst.data(), src.data(), on);
}

/// Plans a convert_pad.
template <class Dst, class Src>
convert_plan<Dst, Src> plan_convert_pad(const view<Dst>& dst, const view<Src>& src,
                                        const dims& before, const dims& after, const border& rule,
                                        const conversion& how) {
  return detail::make_plan<convert_plan<Dst, Src>>(
      "convert_pad",
      [&](detail::call_desc& call) {
        return detail::describe_pad(
            call, raw(dst), raw(src), before, after,
            detail::constant_type(dst, detail::element_type_of(src), rule, how), rule);
      },
      how);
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
convert_plan<Dst, Src> plan_convert_make_border(const view<Dst>& dst, const view<Src>& src,
                                                layout order, const margins& around,
                                                const border& rule, const conversion& how) {
  return detail::make_plan<convert_plan<Dst, Src>>(
      "convert_make_border",
      [&](detail::call_desc& call) {
        return detail::describe_make_border(
            call, raw(dst), raw(src), order, around,
            detail::constant_type(dst, detail::element_type_of(src), rule, how), rule);
      },
      how);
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
