#pragma once

// In a call that converts, the sources are a container of views, or a braced list, whose types are
// taken at run time and may differ.

#include "hipblit/conversion.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/list.hpp"
#include "hipblit/plans.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

namespace detail {

/// `how` is a conversion, or nothing.
template <class Plan, class Dst, class Src, class... How>
Plan make_concat_plan(const char* operation, const view<Dst>& dst,
                      const view_list<const Src>& sources, int axis, bool stacks,
                      const How&... how) {
  if constexpr (sizeof...(How) == 0) require_movable<Dst, Dst>();
  return make_plan<Plan>(
      operation,
      [&](call_desc& call) {
        return describe_concat(call, arrangement::concat, raw(dst), internal::items(sources), axis,
                               stacks);
      },
      how...);
}

template <class Plan, class Dst, class Src, class... How>
Plan make_concat_width_plan(const view<Dst>& dst, const view_list<const Src>& sources, layout order,
                            const How&... how) {
  if constexpr (sizeof...(How) == 0) require_movable<Dst, Dst>();
  return make_plan<Plan>(
      "concat_width",
      [&](call_desc& call) {
        return describe_concat_width(call, raw(dst), internal::items(sources), order);
      },
      how...);
}

}  // namespace detail

/// Plans a concat.
template <class T>
concat_plan plan_concat(const view<T>& dst, const detail::sources_of<T>& sources, int axis) {
  return detail::make_concat_plan<concat_plan>("concat", dst, sources, axis, false);
}
template <class Dst, class Views = view_list<const void>, class Src = detail::element_of<Views>>
convert_concat_plan<Dst, Src> plan_concat(const view<Dst>& dst, const Views& sources, int axis,
                                          const conversion& how) {
  return detail::make_concat_plan<convert_concat_plan<Dst, Src>>(
      "concat", dst, view_list<const Src>(sources), axis, false, how);
}

/// Joins any number of views along `axis`. They may be empty or strided.
template <class T, class On = detail::default_on, class = detail::not_a_conversion<On>,
          class = detail::this_file>
status concat(const view<T>& dst, const detail::sources_of<T>& sources, int axis, On on = {}) {
  return plan_concat(dst, sources, axis).run(detail::output(dst), sources.pointers(), on);
}

/// A concat, then a convert, in one pass. The last axis of `dst` is the channels.
template <class Dst, class Views = view_list<const void>, class On = detail::default_on,
          class = detail::element_of<Views>, class = detail::this_file>
status concat(const view<Dst>& dst, const Views& sources, int axis, const conversion& how,
              On on = {}) {
  return plan_concat(dst, sources, axis, how)
      .run(dst.data(), view_list<const void>(sources).pointers(), on);
}

/// Plans a concat_width.
template <class T>
concat_plan plan_concat_width(const view<T>& dst, const detail::sources_of<T>& sources,
                              layout order) {
  return detail::make_concat_width_plan<concat_plan>(dst, sources, order);
}
template <class Dst, class Views = view_list<const void>, class Src = detail::element_of<Views>>
convert_concat_plan<Dst, Src> plan_concat_width(const view<Dst>& dst, const Views& sources,
                                                layout order, const conversion& how) {
  return detail::make_concat_width_plan<convert_concat_plan<Dst, Src>>(
      dst, view_list<const Src>(sources), order, how);
}

/// Joins images, or batches of them, side by side.
template <class T, class On = detail::default_on, class = detail::not_a_conversion<On>,
          class = detail::this_file>
status concat_width(const view<T>& dst, const detail::sources_of<T>& sources, layout order,
                    On on = {}) {
  return plan_concat_width(dst, sources, order).run(detail::output(dst), sources.pointers(), on);
}

/// A concat_width, then a convert, in one pass. The layout says which axis is the channels.
template <class Dst, class Views = view_list<const void>, class On = detail::default_on,
          class = detail::element_of<Views>, class = detail::this_file>
status concat_width(const view<Dst>& dst, const Views& sources, layout order, const conversion& how,
                    On on = {}) {
  return plan_concat_width(dst, sources, order, how)
      .run(dst.data(), view_list<const void>(sources).pointers(), on);
}

}  // namespace hipblit
