#pragma once

#include "hipblit/border.hpp"
#include "hipblit/detail/view_work.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The plan of a pad_and_stack: `run(dst, sources, on)`.
class pad_and_stack_plan
    : public detail::plan<detail::ragged_work, void*, const pointer_list<const void>&> {
  friend detail::internal;
  using plan::plan;
};

namespace detail {

template <class T>
pad_and_stack_plan make_ragged_plan(const view<T>& dst, const sources_of<T>& sources,
                                    const list<dims>* offsets, const border& rule) {
  require_movable<T, T>();
  return internal::make<pad_and_stack_plan>("pad_and_stack", [&](ragged_work& work) {
    return describe_ragged(work.call, raw(dst), internal::items(sources), offsets,
                           element_type::of<T>(dst.element_bytes()), rule);
  });
}

}  // namespace detail

/// Plans a pad_and_stack.
template <class T>
pad_and_stack_plan plan_pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                                      const border& rule) {
  return detail::make_ragged_plan(dst, sources, nullptr, rule);
}

/// Plans a pad_and_stack with offsets.
template <class T>
pad_and_stack_plan plan_pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                                      const list<dims>& offsets, const border& rule) {
  return detail::make_ragged_plan(dst, sources, &offsets, rule);
}

/// Puts source i at the origin of `dst[i]`, with a border where it is smaller and cropped where it
/// is larger. The last axis is the channels of a constant.
template <class T, class On = detail::default_on, class = detail::this_file>
status pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources, const border& rule,
                     On on = {}) {
  return plan_pad_and_stack(dst, sources, rule).run(detail::output(dst), sources.pointers(), on);
}

/// The same, with the origin of source i at `offsets[i]` of `dst[i]`. Offsets may be negative.
template <class T, class On = detail::default_on, class = detail::this_file>
status pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                     const list<dims>& offsets, const border& rule, On on = {}) {
  return plan_pad_and_stack(dst, sources, offsets, rule)
      .run(detail::output(dst), sources.pointers(), on);
}

}  // namespace hipblit
