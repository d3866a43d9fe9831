#pragma once

#include "hipblit/detail/join_plan.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The plan of a split.
class split_plan : public detail::join_plan<> {
 public:
  /// For the library's own use.
  split_plan(const detail::raw_view_list& outputs, const detail::geometry& src, int axis)
      : join_plan("split") {
    conclude(shape_.prepare(detail::join::kind::split, src, outputs, axis));
  }

  /// Runs on views that have the planned geometry and these pointers.
  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(const pointer_list<void>& outputs, const void* src, On on = {}) const {
    return run_join<File>(on, src, outputs);
  }
};

/// Plans a split.
template <class T>
split_plan plan_split(const detail::outputs_of<T>& outputs, const view<T>& src, int axis) {
  return {outputs, raw(src).form, axis};
}

/// Cuts `src` along `axis`. The outputs' extents on that axis give the sizes.
template <class T, class On = detail::default_on, class = detail::this_file>
status split(const detail::outputs_of<T>& outputs, const view<T>& src, int axis, On on = {}) {
  return plan_split(outputs, src, axis).run(outputs.pointers(), src.data(), on);
}

}  // namespace hipblit
