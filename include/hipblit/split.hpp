#pragma once

#include "hipblit/detail/view_work.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The plan of a split: `run(outputs, src, on)`.
class split_plan
    : public detail::plan<detail::list_work<>, const pointer_list<void>&, const void*> {
  friend detail::internal;
  using plan::plan;
};

/// Plans a split.
template <class T>
split_plan plan_split(const detail::outputs_of<T>& outputs, const view<T>& src, int axis) {
  return detail::internal::make<split_plan>("split", [&](detail::list_work<>& work) {
    return detail::describe_concat(work.call, detail::arrangement::split, raw(src),
                                   detail::internal::items(outputs), axis);
  });
}

/// Cuts `src` along `axis`. The outputs' extents on that axis give the sizes.
template <class T, class On = detail::default_on, class = detail::this_file>
status split(const detail::outputs_of<T>& outputs, const view<T>& src, int axis, On on = {}) {
  return plan_split(outputs, src, axis).run(outputs.pointers(), src.data(), on);
}

}  // namespace hipblit
