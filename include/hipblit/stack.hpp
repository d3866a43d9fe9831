#pragma once

#include "hipblit/concat.hpp"

namespace hipblit {

/// Plans a stack.
template <class T>
concat_plan plan_stack(const view<T>& dst, const detail::sources_of<T>& sources, int axis) {
  detail::require_movable<T, T>();
  return detail::internal::make<concat_plan>("stack", [&](detail::list_work<>& work) {
    return detail::describe_concat(work.call, detail::arrangement::concat, raw(dst),
                                   detail::internal::items(sources), axis, true);
  });
}

/// Joins views of one shape along a new axis, which is `axis` of `dst`.
template <class T, class On = detail::default_on, class = detail::this_file>
status stack(const view<T>& dst, const detail::sources_of<T>& sources, int axis, On on = {}) {
  return plan_stack(dst, sources, axis).run(detail::output(dst), sources.pointers(), on);
}

}  // namespace hipblit
