#pragma once

#include "hipblit/detail/view_work.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The plan of a concat or a stack: `run(dst, sources, on)`.
class concat_plan
    : public detail::plan<detail::list_work<>, void*, const pointer_list<const void>&> {
  friend detail::internal;
  using plan::plan;
};

/// Plans a concat.
template <class T>
concat_plan plan_concat(const view<T>& dst, const detail::sources_of<T>& sources, int axis) {
  detail::require_movable<T, T>();
  return detail::internal::make<concat_plan>("concat", [&](detail::list_work<>& work) {
    return detail::describe_concat(work.call, detail::arrangement::concat, raw(dst),
                                   detail::internal::items(sources), axis);
  });
}

/// Joins any number of views along `axis`. They may be empty or strided.
template <class T, class On = detail::default_on, class = detail::this_file>
status concat(const view<T>& dst, const detail::sources_of<T>& sources, int axis, On on = {}) {
  return plan_concat(dst, sources, axis).run(detail::output(dst), sources.pointers(), on);
}

/// Plans a concat_width.
template <class T>
concat_plan plan_concat_width(const view<T>& dst, const detail::sources_of<T>& sources,
                              layout order) {
  detail::require_movable<T, T>();
  return detail::internal::make<concat_plan>("concat_width", [&](detail::list_work<>& work) {
    HIPBLIT_TRY(raw(dst).form.validate({"the output"}));
    HIPBLIT_TRY(detail::image_axes::validate({"the output"}, order, dst.rank()));
    return detail::describe_concat(work.call, detail::arrangement::concat, raw(dst),
                                   detail::internal::items(sources),
                                   detail::image_axes::of(order, dst.rank()).width);
  });
}

/// Joins images, or batches of them, side by side.
template <class T, class On = detail::default_on, class = detail::this_file>
status concat_width(const view<T>& dst, const detail::sources_of<T>& sources, layout order,
                    On on = {}) {
  return plan_concat_width(dst, sources, order).run(detail::output(dst), sources.pointers(), on);
}

}  // namespace hipblit
