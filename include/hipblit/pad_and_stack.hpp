#pragma once

#include <type_traits>

#include "hipblit/border.hpp"
#include "hipblit/convert.hpp"
#include "hipblit/detail/view_work.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The plan of a pad_and_stack: `run(dst, sources, on)`.
class pad_and_stack_plan : public detail::plan<detail::list_work<detail::no_transform, true>, void*,
                                               const pointer_list<const void>&> {
  friend detail::internal;
  using plan::plan;
};

/// For one that converts.
template <class Dst, class Src>
class convert_pad_and_stack_plan
    : public detail::plan<detail::list_work<detail::scaling_for<Dst, Src>, true>, Dst*,
                          const pointer_list<const void>&> {
  friend detail::internal;
  using convert_pad_and_stack_plan::plan::plan;
};

namespace detail {

/// `how` is a conversion, or nothing.
template <class Plan, class Dst, class Src, class... How>
Plan make_ragged_plan(const view<Dst>& dst, const view_list<const Src>& sources,
                      const list<dims>* offsets, const border& rule, const How&... how) {
  if constexpr (sizeof...(How) == 0) require_movable<Dst, Dst>();
  return internal::make<Plan>("pad_and_stack", [&](auto& work) {
    const element_type type = sizeof...(How) == 0 || values_of(rule).after_conversion
                                  ? element_type_of(dst)
                                  : element_type::of<Src>();
    HIPBLIT_TRY(
        describe_ragged(work.call, raw(dst), internal::items(sources), offsets, type, rule));
    HIPBLIT_TRY(work.transform.describe(work.call, how...));
    work.call.list_parts();
    return status();
  });
}

/// The element type of a container of views.
template <class Views>
using element_of = std::remove_const_t<typename item_of<Views>::element_type>;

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
template <class T, class On = detail::default_on, class = detail::this_file>
status pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources, const border& rule,
                     On on = {}) {
  return plan_pad_and_stack(dst, sources, rule).run(detail::output(dst), sources.pointers(), on);
}

/// The same, with the origin of source i at `offsets[i]` of `dst[i]`. What falls outside is
/// cropped, and offsets may be negative.
template <class T, class On = detail::default_on, class = detail::this_file>
status pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                     const list<dims>& offsets, const border& rule, On on = {}) {
  return plan_pad_and_stack(dst, sources, offsets, rule)
      .run(detail::output(dst), sources.pointers(), on);
}

// These convert on the way. `sources` is a container of views of one type, such as a
// `std::vector` or a `std::array`.

/// Plans a pad_and_stack that converts.
template <class Dst, class Views, class Src = detail::element_of<Views>>
convert_pad_and_stack_plan<Dst, Src> plan_pad_and_stack(const view<Dst>& dst, const Views& sources,
                                                        const border& rule, const conversion& how) {
  return detail::make_ragged_plan<convert_pad_and_stack_plan<Dst, Src>>(
      dst, view_list<const Src>(sources), nullptr, rule, how);
}

/// Plans a pad_and_stack with offsets that converts.
template <class Dst, class Views, class Src = detail::element_of<Views>>
convert_pad_and_stack_plan<Dst, Src> plan_pad_and_stack(const view<Dst>& dst, const Views& sources,
                                                        const list<dims>& offsets,
                                                        const border& rule, const conversion& how) {
  return detail::make_ragged_plan<convert_pad_and_stack_plan<Dst, Src>>(
      dst, view_list<const Src>(sources), &offsets, rule, how);
}

/// A pad_and_stack, then a convert, in one pass. To change the layout too, permute `dst`.
template <class Dst, class Views, class On = detail::default_on,
          class Src = detail::element_of<Views>, class = detail::this_file>
status pad_and_stack(const view<Dst>& dst, const Views& sources, const border& rule,
                     const conversion& how, On on = {}) {
  return plan_pad_and_stack(dst, sources, rule, how)
      .run(dst.data(), view_list<const Src>(sources).pointers(), on);
}

/// The same with offsets.
template <class Dst, class Views, class On = detail::default_on,
          class Src = detail::element_of<Views>, class = detail::this_file>
status pad_and_stack(const view<Dst>& dst, const Views& sources, const list<dims>& offsets,
                     const border& rule, const conversion& how, On on = {}) {
  return plan_pad_and_stack(dst, sources, offsets, rule, how)
      .run(dst.data(), view_list<const Src>(sources).pointers(), on);
}

}  // namespace hipblit
