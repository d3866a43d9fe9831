#pragma once

#include "hipblit/border.hpp"
#include "hipblit/plans.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// Plans a pad.
template <class Dst, class Src>
copy_plan plan_pad(const view<Dst>& dst, const view<Src>& src, const dims& before,
                   const dims& after, const border& rule) {
  detail::require_movable<Dst, Src>();
  return detail::make_plan<copy_plan>("pad", [&](detail::call_desc& call) {
    return detail::describe_pad(call, raw(dst), raw(src), before, after,
                                detail::element_type_of(dst, src.type()), rule);
  });
}

/// `dst[i] = src[index(i - before)]` on every axis, with margins of any width and sign. The last
/// axis is the channels of a constant. If `src` is `dst`'s interior, only the border is written.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pad(const view<Dst>& dst, const view<Src>& src, const dims& before, const dims& after,
           const border& rule, On on = {}) {
  return plan_pad(dst, src, before, after, rule).run(detail::output(dst), src.data(), on);
}

}  // namespace hipblit
