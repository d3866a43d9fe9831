#pragma once

#include <type_traits>

#include "hipblit/border.hpp"
#include "hipblit/detail/describe/call_desc.hpp"
#include "hipblit/detail/plan.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The plan of a fill. It keeps a copy of the value.
class fill_plan : public detail::plan_base {
 public:
  /// For the library's own use.
  fill_plan(const detail::geometry& dst, const detail::element_type& type, const border& value)
      : plan_base("fill") {
    conclude(mapping_.prepare_fill(dst, type, value));
  }

  template <class On = detail::default_on, class File = detail::this_file>
  hipblit::status run(void* dst, On on = {}) const {
    return run_on<File>(on, [&](const auto& executor) {
      return mapping_.run(executor, detail::address_of(dst), 0);
    });
  }

  /// How the work is launched on `on`.
  template <class On = detail::default_on, class File = detail::this_file>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    return tiling_on<File>(
        on, [&](const auto& recorder) { return mapping_.run(recorder, detail::imagined_dst, 0); });
  }

 private:
  detail::mapping mapping_;
};

/// Plans a fill.
template <class T, class Value = T>
fill_plan plan_fill(const view<T>& dst, const Value& value) {
  detail::require_movable<T, T>();
  const auto type = detail::element_type::of<T>(dst.element_bytes());
  if constexpr (std::is_convertible_v<Value, border>) {
    return {raw(dst).form, type, value};
  } else {
    return {raw(dst).form, type, constant(value)};
  }
}

/// Sets every element to `value`, which is taken as `constant(value)` takes it. With
/// `constant({r, g, b})`, each index of the last axis has its own.
template <class T, class Value = T, class On = detail::default_on, class = detail::this_file>
status fill(const view<T>& dst, const Value& value, On on = {}) {
  return plan_fill(dst, value).run(detail::output(dst), on);
}

}  // namespace hipblit
