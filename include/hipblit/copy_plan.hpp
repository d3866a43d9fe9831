#pragma once

#include "hipblit/detail/view_work.hpp"

namespace hipblit {

/// The plan of a strided copy, a pad or a copy_make_border: `run(dst, src, on)`.
class copy_plan : public detail::plan<detail::single_work<>, void*, const void*> {
  friend detail::internal;
  using plan::plan;
};

namespace detail {

/// `describe(call)` checks the shapes.
template <class Describe>
copy_plan make_copy_plan(const char* operation, Describe describe) {
  return internal::make<copy_plan>(operation, [&](single_work<>& work) {
    HIPBLIT_TRY(describe(work.call));
    return check_same_elements(work.call);
  });
}

}  // namespace detail
}  // namespace hipblit
