#pragma once

#include <type_traits>

#include "hipblit/border.hpp"
#include "hipblit/plans.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// Plans a fill.
template <class T, class Value = T>
fill_plan plan_fill(const view<T>& dst, const Value& value) {
  detail::require_movable<T, T>();
  return detail::make_plan<fill_plan>("fill", [&](detail::call_desc& call) {
    const auto type = detail::element_type_of(dst);
    if constexpr (std::is_convertible_v<Value, border>) {
      return detail::describe_fill(call, raw(dst), type, value);
    } else {
      return detail::describe_fill(call, raw(dst), type, constant(value));
    }
  });
}

/// Sets every element to `value`, which is taken as `constant(value)` takes it. With
/// `constant({r, g, b})`, each index of the last axis has its own.
template <class T, class Value = T, class On = detail::default_on, class = detail::this_file>
status fill(const view<T>& dst, const Value& value, On on = {}) {
  return plan_fill(dst, value).run(detail::output(dst), on);
}

}  // namespace hipblit
