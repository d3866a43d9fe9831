#pragma once

#include "hipblit/border.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/plans.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// Plans a copy_make_border.
template <class Dst, class Src>
copy_plan plan_copy_make_border(const view<Dst>& dst, const view<Src>& src, layout order,
                                const margins& around, const border& rule) {
  detail::require_movable<Dst, Src>();
  return detail::make_plan<copy_plan>("copy_make_border", [&](detail::call_desc& call) {
    return detail::describe_make_border(call, raw(dst), raw(src), order, around,
                                        detail::element_type_of(dst, src.type()), rule);
  });
}

/// Copies an image, or a batch of them, and surrounds each with a border made from the view alone.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status copy_make_border(const view<Dst>& dst, const view<Src>& src, layout order,
                        const margins& around, const border& rule, On on = {}) {
  return plan_copy_make_border(dst, src, order, around, rule)
      .run(detail::output(dst), src.data(), on);
}

}  // namespace hipblit
