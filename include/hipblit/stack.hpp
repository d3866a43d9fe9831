#pragma once

#include "hipblit/concat.hpp"

namespace hipblit {

/// Plans a stack.
template <class T>
concat_plan plan_stack(const view<T>& dst, const detail::sources_of<T>& sources, int axis) {
  return detail::make_concat_plan<concat_plan>("stack", dst, sources, axis, true);
}
template <class Dst, class Views = view_list<const void>, class Src = detail::element_of<Views>>
convert_concat_plan<Dst, Src> plan_stack(const view<Dst>& dst, const Views& sources, int axis,
                                         const conversion& how) {
  return detail::make_concat_plan<convert_concat_plan<Dst, Src>>(
      "stack", dst, view_list<const Src>(sources), axis, true, how);
}

/// Joins views of one shape along a new axis, which is `axis` of `dst`.
template <class T, class On = detail::default_on, class = detail::not_a_conversion<On>,
          class = detail::this_file>
status stack(const view<T>& dst, const detail::sources_of<T>& sources, int axis, On on = {}) {
  return plan_stack(dst, sources, axis).run(detail::output(dst), sources.pointers(), on);
}

/// A stack, then a convert, in one pass. The sources are as for a concat that converts.
template <class Dst, class Views = view_list<const void>, class On = detail::default_on,
          class = detail::element_of<Views>, class = detail::this_file>
status stack(const view<Dst>& dst, const Views& sources, int axis, const conversion& how,
             On on = {}) {
  return plan_stack(dst, sources, axis, how)
      .run(dst.data(), view_list<const void>(sources).pointers(), on);
}

}  // namespace hipblit
