#pragma once

// What the plan of any call on views remembers: the call's description, and its transform.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/describe/lookups.hpp"
#include "hipblit/detail/launch/run.hpp"
#include "hipblit/detail/launch/transforms.hpp"
#include "hipblit/detail/plan.hpp"

namespace hipblit::detail {

template <class Map, class Transform>
struct work {
  call_desc call;
  Transform transform;

  /// `describe_shapes(call)` checks the views. `how` is what the transform is made from.
  template <class Describe, class... How>
  status describe(Describe describe_shapes, const How&... how) {
    call.converts = Transform::converts;
    status described = describe_shapes(call);
    if (described.ok()) described = transform.describe(call, how...);
    if (!call.has_pairs || described.code() != errc::shape_mismatch) return described;
    return failure(errc::shape_mismatch, "{}; with float4_e2m1x2, a view's last axis counts pairs",
                   described.message());
  }

  template <class Executor>
  status run(const launcher<Executor>& on, const void* dst, const void* src = nullptr,
             const void* array = nullptr) const {
    const address_list source(&src, 1, as_address{});
    return check_and_run(on, {call, address_of(dst), source, {address_of(array), 0}});
  }
  /// A call that has two arrays names its `second` first.
  template <class Executor>
  status run(const launcher<Executor>& on, const void* dst, const void* src, const void* second,
             const void* array) const {
    const address_list source(&src, 1, as_address{});
    return check_and_run(on,
                         {call, address_of(dst), source, {address_of(array), address_of(second)}});
  }
  template <class Executor, class Void>
  status run(const launcher<Executor>& on, const void* whole,
             const pointer_list<Void>& parts) const {
    return check_and_run(on, {call, address_of(whole), internal::items(parts), {}});
  }
  /// A split has its destinations first too.
  template <class Executor>
  status run(const launcher<Executor>& on, const pointer_list<void>& parts,
             const void* whole) const {
    return run(on, whole, parts);
  }

  template <class Executor>
  status check_run(const Executor& executor, const bound_call& run) const {
    HIPBLIT_TRY(transform.validate());
    HIPBLIT_TRY(check_pointers(executor, call, run.whole, run.parts));
    if (call.is_empty()) return {};
    if (call.is_indexed())
      HIPBLIT_TRY(check_operand(executor, call.lookup.name(), run.arrays[0], call.lookup.array,
                                call, run.whole, run.parts));
    if (call.lookup.has_second())
      HIPBLIT_TRY(check_operand(executor, call.lookup.second_name(), run.arrays[1],
                                call.lookup.second, call, run.whole, run.parts));
    return transform.check_operands(executor, run);
  }

  /// Gives `f(run)` for the pointers that the views had when they were planned, if those could be
  /// used, and otherwise for aligned ones that are far apart.
  template <class F>
  status with_planned_pointers(F f) const {
    HIPBLIT_TRY(transform.validate());
    HIPBLIT_TRY(call.validate());
    const auto count = static_cast<std::size_t>(call.parts.size());
    const address_list own(call.parts.data(), count, as_planned{});
    const address_list imagined(call.parts.data(), count, as_imagined{});
    const bool usable = check_pointers(tiling_recorder{}, call, call.whole.data, own).ok();
    return f(bound_call{call,
                        usable ? call.whole.data : imagined_whole,
                        usable ? own : imagined,
                        {imagined_part, imagined_part}});
  }

  template <class Recorder>
  status rehearse(const launcher<Recorder>& on) const {
    return with_planned_pointers([&](const bound_call& run) {
      return call.is_empty() ? status() : run_call<Map>(on, run, transform);
    });
  }

 private:
  struct as_planned {
    static address read(const part& one) { return one.view.data; }
  };
  struct as_imagined {
    static address read(const part& /*one*/) { return imagined_part; }
  };

  template <class Executor>
  status check_and_run(const launcher<Executor>& on, const bound_call& run) const {
    HIPBLIT_TRY(check_run(on.executor, run));
    if (call.is_empty()) return {};
    if constexpr (Executor::times_candidates) {
      return on.executor.run_quickest(run, [&](const Executor& own) {
        return run_call<Map>(launcher<Executor>{own, on.order}, run, transform);
      });
    } else {
      return run_call<Map>(on, run, transform);
    }
  }
};

/// The plan of a call that moves elements as they are, and of one that converts them.
template <class Map, class... Pointers>
using moving_plan = plan<work<Map, moving>, Pointers...>;
template <class Map, class Dst, class Src, class... Pointers>
using converting_plan = plan<work<Map, converting_for<Dst, std::remove_const_t<Src>>>, Pointers...>;

/// `describe(call)` checks the shapes. `how` is a conversion, or nothing.
template <class Plan, class Describe, class... How>
Plan make_plan(const char* operation, Describe describe, const How&... how) {
  return internal::make<Plan>(operation,
                              [&](auto& made) { return made.describe(describe, how...); });
}

/// The type of a call's constant, where its sources have type `source`. `how` is a conversion, or
/// nothing.
template <class Dst, class... How>
element_type constant_type(const view<Dst>& dst, const element_type& source, const border& rule,
                           const How&... /*how*/) {
  if (sizeof...(How) == 0) return element_type_of(dst, source.type);
  return values_of(rule).after_conversion ? element_type_of(dst) : source;
}

/// For a call that has an array on the device.
template <class Plan, class Dst, class Src, class... How>
Plan make_indexed_plan(const char* operation, const view<Dst>& dst, const view<Src>& src,
                       const lookup_request& asked, const border& rule, const How&... how) {
  if constexpr (sizeof...(How) == 0) require_movable<Dst, Src>();
  const element_type type = constant_type(dst, element_type_of(src), rule, how...);
  return make_plan<Plan>(
      operation,
      [&](call_desc& call) { return describe_lookup(call, raw(dst), raw(src), asked, type, rule); },
      how...);
}

}  // namespace hipblit::detail
