#pragma once

#include "hipblit/border.hpp"
#include "hipblit/conversion.hpp"
#include "hipblit/list.hpp"
#include "hipblit/plans.hpp"
#include "hipblit/view.hpp"

namespace hipblit {
namespace detail {

/// `how` is a conversion, or nothing.
template <class Plan, class Dst, class Src, class... How>
Plan make_ragged_plan(const view<Dst>& dst, const view_list<const Src>& sources,
                      const list<dims>* offsets, const border& rule, const How&... how) {
  if constexpr (sizeof...(How) == 0) require_movable<Dst, Dst>();
  const raw_view_list& views = internal::items(sources);
  const element_type source =
      views.size() == 0 ? element_type::of<Src>(dst.element_bytes(), dst.type())
                        : element_type::of<Src>(views[0].form.element_bytes, views[0].type);
  const element_type type = constant_type(dst, source, rule, how...);
  return make_plan<Plan>(
      "pad_and_stack",
      [&](call_desc& call) { return describe_ragged(call, raw(dst), views, offsets, type, rule); },
      how...);
}

}  // namespace detail

/// Plans a pad_and_stack.
template <class T>
pad_and_stack_plan plan_pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                                      const border& rule) {
  return detail::make_ragged_plan<pad_and_stack_plan>(dst, sources, nullptr, rule);
}

/// Plans a pad_and_stack with offsets.
template <class T>
pad_and_stack_plan plan_pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                                      const list<dims>& offsets, const border& rule) {
  return detail::make_ragged_plan<pad_and_stack_plan>(dst, sources, &offsets, rule);
}

/// Puts source i at the origin of `dst[i]`, with a border where it is smaller. One that is larger
/// is refused. The last axis is the channels of a constant.
template <class T, class On = detail::default_on, class = detail::not_a_conversion<On>,
          class = detail::this_file>
status pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources, const border& rule,
                     On on = {}) {
  return plan_pad_and_stack(dst, sources, rule).run(detail::output(dst), sources.pointers(), on);
}

/// The same, with the origin of source i at `offsets[i]` of `dst[i]`. What falls outside is
/// cropped, and offsets may be negative.
template <class T, class On = detail::default_on, class = detail::not_a_conversion<On>,
          class = detail::this_file>
status pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                     const list<dims>& offsets, const border& rule, On on = {}) {
  return plan_pad_and_stack(dst, sources, offsets, rule)
      .run(detail::output(dst), sources.pointers(), on);
}

// These convert on the way. `sources` is a container of views, or a braced list, whose types
// are taken at run time and may differ.

/// Plans a pad_and_stack that converts.
template <class Dst, class Views = view_list<const void>, class Src = detail::element_of<Views>>
convert_pad_and_stack_plan<Dst, Src> plan_pad_and_stack(const view<Dst>& dst, const Views& sources,
                                                        const border& rule, const conversion& how) {
  return detail::make_ragged_plan<convert_pad_and_stack_plan<Dst, Src>>(
      dst, view_list<const Src>(sources), nullptr, rule, how);
}

/// Plans a pad_and_stack with offsets that converts.
template <class Dst, class Views = view_list<const void>, class Src = detail::element_of<Views>>
convert_pad_and_stack_plan<Dst, Src> plan_pad_and_stack(const view<Dst>& dst, const Views& sources,
                                                        const list<dims>& offsets,
                                                        const border& rule, const conversion& how) {
  return detail::make_ragged_plan<convert_pad_and_stack_plan<Dst, Src>>(
      dst, view_list<const Src>(sources), &offsets, rule, how);
}

/// A pad_and_stack, then a convert, in one pass. To change the layout too, permute `dst`.
template <class Dst, class Views = view_list<const void>, class On = detail::default_on,
          class Src = detail::element_of<Views>, class = detail::this_file>
status pad_and_stack(const view<Dst>& dst, const Views& sources, const border& rule,
                     const conversion& how, On on = {}) {
  return plan_pad_and_stack(dst, sources, rule, how)
      .run(dst.data(), view_list<const Src>(sources).pointers(), on);
}

/// The same with offsets.
template <class Dst, class Views = view_list<const void>, class On = detail::default_on,
          class Src = detail::element_of<Views>, class = detail::this_file>
status pad_and_stack(const view<Dst>& dst, const Views& sources, const list<dims>& offsets,
                     const border& rule, const conversion& how, On on = {}) {
  return plan_pad_and_stack(dst, sources, offsets, rule, how)
      .run(dst.data(), view_list<const Src>(sources).pointers(), on);
}

}  // namespace hipblit
