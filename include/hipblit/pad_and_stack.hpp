#pragma once

#include "hipblit/border.hpp"
#include "hipblit/detail/plan.hpp"
#include "hipblit/detail/select/choose_for_ragged.hpp"
#include "hipblit/list.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The plan of a pad_and_stack.
class pad_and_stack_plan : public detail::plan_base {
 public:
  /// For the library's own use.
  template <class T>
  pad_and_stack_plan(const view<T>& dst, const detail::raw_view_list& sources,
                     const list<dims>* offsets, const border& rule)
      : plan_base("pad_and_stack") {
    detail::require_movable<T, T>();
    conclude(shape_.prepare(raw(dst).form, sources, offsets,
                            detail::element_type::of<T>(dst.element_bytes()), rule));
  }

  /// Runs on views that have the planned geometry and these pointers.
  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(void* dst, const pointer_list<const void>& sources, On on = {}) const {
    return run_on<File>(on, [&](const auto& executor) {
      HIPBLIT_TRY(shape_.check_pointers(executor, detail::address_of(dst), sources));
      return detail::launch_ragged(executor, shape_, detail::address_of(dst), sources);
    });
  }

  /// How the work is launched on `on`.
  template <class On = detail::default_on, class File = detail::this_file>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    return tiling_on<File>(on, [&](const auto& recorder) {
      return detail::launch_ragged(recorder, shape_, detail::imagined_dst,
                                   detail::imagined_sources(shape_.items.size()));
    });
  }

 private:
  detail::ragged shape_;
};

/// Plans a pad_and_stack.
template <class T>
pad_and_stack_plan plan_pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                                      const border& rule) {
  return {dst, sources, nullptr, rule};
}

/// Plans a pad_and_stack with offsets.
template <class T>
pad_and_stack_plan plan_pad_and_stack(const view<T>& dst, const detail::sources_of<T>& sources,
                                      const list<dims>& offsets, const border& rule) {
  return {dst, sources, &offsets, rule};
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
