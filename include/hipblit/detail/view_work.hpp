#pragma once

// What the plans of calls on views remember: the call's description, and its transform.

#include <cstdint>

#include "hipblit/detail/describe/shapes.hpp"
#include "hipblit/detail/plan.hpp"
#include "hipblit/detail/run.hpp"

namespace hipblit::detail {

/// For a rehearsal: the pointers that the views had when they were planned, if those could be used.
struct planned_pointers {
  address whole;
  address_list parts;

  HIPBLIT_OUT_OF_LINE static planned_pointers of(const call_desc& call, bool converts) {
    const auto count = static_cast<std::size_t>(call.parts.size());
    const address_list own(call.parts.data(), count, as_planned{});
    if (check_pointers(tiling_recorder{}, call, call.whole.data, own, converts).ok())
      return {call.whole.data, own};
    return {imagined_whole, {call.parts.data(), count, as_imagined{}}};
  }

 private:
  struct as_planned {
    static address read(const part& one) { return one.view.data; }
  };
  struct as_imagined {
    static address read(const part& /*one*/) { return imagined_part; }
  };
};

/// A call of one source, or a fill.
template <class Transform = no_transform>
struct single_work {
  call_desc call;
  Transform transform;

  template <class Executor>
  status run(const launcher<Executor>& on, const void* dst, const void* src = nullptr) const {
    HIPBLIT_TRY(transform.validate());
    HIPBLIT_TRY(check_pointers(on.executor, call, address_of(dst), {&src, 1, as_address{}},
                               Transform::facts.converts));
    return run_single(on, call, address_of(dst), address_of(src), transform);
  }

  status rehearse(const launcher<tiling_recorder>& on) const {
    HIPBLIT_TRY(transform.validate());
    HIPBLIT_TRY(call.validate());
    const planned_pointers at = planned_pointers::of(call, Transform::facts.converts);
    return run_single(on, call, at.whole, at.parts[0], transform);
  }
};

/// A call of a list of views.
template <class Transform = no_transform, bool Ragged = false>
struct list_work {
  call_desc call;
  Transform transform;

  template <class Executor, class Void>
  status run(const launcher<Executor>& on, const void* whole,
             const pointer_list<Void>& parts) const {
    HIPBLIT_TRY(transform.validate());
    HIPBLIT_TRY(check_pointers(on.executor, call, address_of(whole), internal::items(parts),
                               Transform::facts.converts));
    return run_parts<Ragged>(on, call, address_of(whole), internal::items(parts), transform);
  }

  /// A split has its destinations first too.
  template <class Executor>
  status run(const launcher<Executor>& on, const pointer_list<void>& parts,
             const void* whole) const {
    return run(on, whole, parts);
  }

  status rehearse(const launcher<tiling_recorder>& on) const {
    HIPBLIT_TRY(transform.validate());
    HIPBLIT_TRY(call.validate());
    const planned_pointers at = planned_pointers::of(call, Transform::facts.converts);
    return run_parts<Ragged>(on, call, at.whole, at.parts, transform);
  }
};

/// The type of a call's constant. `How` is a conversion, or nothing.
template <class... How, class Dst, class Src>
element_type constant_type(const view<Dst>& dst, const view<Src>& src, const border& rule) {
  if constexpr (sizeof...(How) == 0) {
    return element_type_of(dst, src.type());
  } else {
    return values_of(rule).after_conversion ? element_type_of(dst) : element_type_of(src);
  }
}

}  // namespace hipblit::detail
