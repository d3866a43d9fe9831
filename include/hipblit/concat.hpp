#pragma once

#include "hipblit/detail/join_plan.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The plan of a concat or a stack.
class concat_plan : public detail::join_plan<> {
 public:
  /// For the library's own use.
  template <class Prepare>
  concat_plan(const char* operation, Prepare prepare) : join_plan(operation) {
    conclude(prepare(shape_));
  }

  /// Runs on views that have the planned geometry and these pointers.
  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(void* dst, const pointer_list<const void>& sources, On on = {}) const {
    return run_join<File>(on, dst, sources);
  }
};

/// Plans a concat.
template <class T>
concat_plan plan_concat(const view<T>& dst, const detail::sources_of<T>& sources, int axis) {
  detail::require_movable<T, T>();
  return {"concat", [&](detail::join& plan) {
            return plan.prepare(detail::join::kind::concat, raw(dst).form, sources, axis);
          }};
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
  return {"concat_width", [&](detail::join& plan) {
            HIPBLIT_TRY(raw(dst).form.validate(plan.whole_name()));
            HIPBLIT_TRY(detail::image_axes::validate(plan.whole_name(), dst.rank()));
            return plan.prepare(detail::join::kind::concat, raw(dst).form, sources,
                                detail::image_axes::of(order, dst.rank()).width);
          }};
}

/// Joins images, or batches of them, side by side.
template <class T, class On = detail::default_on, class = detail::this_file>
status concat_width(const view<T>& dst, const detail::sources_of<T>& sources, layout order,
                    On on = {}) {
  return plan_concat_width(dst, sources, order).run(detail::output(dst), sources.pointers(), on);
}

}  // namespace hipblit
