#pragma once

// What the plan of a call with indices on the device remembers, and how it runs.

#include <cstdint>

#include "hipblit/detail/kernels/indexed_walk.hpp"
#include "hipblit/detail/select/choose_for_indexed.hpp"
#include "hipblit/detail/view_work.hpp"

namespace hipblit::detail {

/// `given` is not empty, and not simplified. A program compiles the kernels for `Crops` or the
/// others only if it has such a call.
template <bool Crops, class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status run_indexed(const launcher<Executor>& on, const indexed_copy& given,
                                       const Transform& transform) {
  const indexed_copy copy = given.with(simplified(given));
  const route way = choose_for_indexed(copy, Transform::facts, on.tuned()).way;
  if (way == route::cut_channels || way == route::cut_elements) {
    const launcher<Executor> in_order{on.executor};
    HIPBLIT_TRY(run_indexed<Crops>(in_order, given.with(half_of(given, way, 0)), transform));
    return run_indexed<Crops>(in_order, given.with(half_of(given, way, 1)), transform);
  }

  const auto op = transform.op_for(copy);
  if constexpr (Crops) {
    return way == route::crop_rows ? launch_crop_rows<int>(on, copy, op)
                                   : launch_crop_rows<std::int64_t>(on, copy, op);
  } else {
    if constexpr (!Transform::facts.converts) {
      if (way == route::direct_copy) return launch_direct_copy(on, copy);
    }
    if (way == route::box_tiles) {
      const copy_axis& axis = copy.axis[only_looked_up_axis(copy)];
      const std::int64_t stride = copy.lookup.array.form.strides[axis.array_axis];
      return launch_box_tiles(
          on, copy, equal_parts(), op,
          {copy.array - axis.before * stride, copy.lookup.array.type == dtype::int64}, stride);
    }
    return way == route::bordered_rows ? launch_bordered_rows<int>(on, copy, op)
                                       : launch_bordered_rows<std::int64_t>(on, copy, op);
  }
}

template <bool Crops, class Transform = no_transform>
struct indexed_work {
  call_desc call;
  lookup_desc lookup;
  Transform transform;

  template <class Executor>
  status run(const launcher<Executor>& on, const void* dst, const void* src,
             const void* array) const {
    HIPBLIT_TRY(transform.validate());
    HIPBLIT_TRY(check_pointers(on.executor, call, address_of(dst), {&src, 1, as_address{}},
                               Transform::facts.converts));
    if (call.is_empty()) return {};
    HIPBLIT_TRY(check_operand(on.executor, lookup.name(), address_of(array), lookup.array, call,
                              address_of(dst)));
    return run_indexed<Crops>(
        on, {call, lookup, address_of(dst), address_of(src), address_of(array)}, transform);
  }

  status rehearse(const launcher<tiling_recorder>& on) const {
    HIPBLIT_TRY(transform.validate());
    HIPBLIT_TRY(call.validate());
    if (call.is_empty()) return {};
    const planned_pointers at = planned_pointers::of(call, Transform::facts.converts);
    return run_indexed<Crops>(on, {call, lookup, at.whole, at.parts[0], imagined_part}, transform);
  }
};

/// One of the five calls, without its types.
struct indexed_call {
  const char* operation;
  arrangement kind;
  lookup_desc lookup;
  const border& rule;
};

/// `how` is a conversion, or nothing.
template <class Plan, class Dst, class Src, class... How>
Plan make_indexed_plan(const view<Dst>& dst, const view<Src>& src, const indexed_call& what,
                       const How&... how) {
  if constexpr (sizeof...(How) == 0) require_movable<Dst, Src>();
  return internal::make<Plan>(what.operation, [&](auto& work) {
    work.lookup = what.lookup;
    work.lookup.mode = what.rule.mode();
    HIPBLIT_TRY(describe_lookup(work.call, what.kind, raw(dst), raw(src), work.lookup,
                                constant_type<How...>(dst, src, what.rule), what.rule));
    HIPBLIT_TRY(check_lookup_shapes(work.call, work.lookup));
    return work.transform.describe(work.call, how...);
  });
}

}  // namespace hipblit::detail
