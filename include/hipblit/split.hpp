#pragma once

#include "hipblit/conversion.hpp"
#include "hipblit/list.hpp"
#include "hipblit/plans.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// Plans a split.
template <class T>
split_plan plan_split(const detail::outputs_of<T>& outputs, const view<T>& src, int axis) {
  return detail::make_plan<split_plan>("split", [&](detail::call_desc& call) {
    return detail::describe_concat(call, detail::arrangement::split, raw(src),
                                   detail::internal::items(outputs), axis);
  });
}
template <class Views = view_list<void>, class Src, class Dst = detail::element_of<Views>>
convert_split_plan<Dst, Src> plan_split(const Views& outputs, const view<Src>& src, int axis,
                                        const conversion& how) {
  const view_list<Dst> all(outputs);
  return detail::make_plan<convert_split_plan<Dst, Src>>(
      "split",
      [&](detail::call_desc& call) {
        return detail::describe_concat(call, detail::arrangement::split, raw(src),
                                       detail::internal::items(all), axis);
      },
      how);
}

/// Cuts `src` along `axis`. The outputs' extents on that axis give the sizes.
template <class T, class On = detail::default_on, class = detail::not_a_conversion<On>,
          class = detail::this_file>
status split(const detail::outputs_of<T>& outputs, const view<T>& src, int axis, On on = {}) {
  return plan_split(outputs, src, axis).run(outputs.pointers(), src.data(), on);
}

/// A convert, then a split, in one pass. The outputs are a container of views, or a braced list,
/// whose types are taken at run time and may differ. The last axis of `src` is the channels.
template <class Views = view_list<void>, class Src, class On = detail::default_on,
          class = detail::element_of<Views>, class = detail::this_file>
status split(const Views& outputs, const view<Src>& src, int axis, const conversion& how,
             On on = {}) {
  return plan_split(outputs, src, axis, how)
      .run(view_list<void>(outputs).pointers(), src.data(), on);
}

}  // namespace hipblit
