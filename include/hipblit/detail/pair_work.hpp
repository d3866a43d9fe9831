#pragma once

// Two scatters with the same indices. They share a launch if one `Op` serves both.

#include <cstdint>

#include "hipblit/detail/work.hpp"

namespace hipblit::detail {

template <class Transform>
struct pair_work {
  work<index_map, Transform> halves[2];

  template <class Executor>
  status run(const launcher<Executor>& on, const void* first_dst, const void* second_dst,
             const void* first_src, const void* second_src, const void* indices) const {
    const address_list first_source(&first_src, 1, as_address{});
    const address_list second_source(&second_src, 1, as_address{});
    const bound_call first{
        halves[0].call, address_of(first_dst), first_source, {address_of(indices), 0}};
    const bound_call second{
        halves[1].call, address_of(second_dst), second_source, {address_of(indices), 0}};
    HIPBLIT_TRY(halves[0].check_run(on.executor, first));
    HIPBLIT_TRY(halves[1].check_run(on.executor, second));
    if (!first.call.is_empty() && !second.call.is_empty()) {
      HIPBLIT_TRY(check_apart(
          overlap_of(first.whole, first.call.whole.form, second.whole, second.call.whole.form),
          {"the first destination"}, {"the second"}));
      HIPBLIT_TRY(check_not_read(on.executor, first, second, halves[1].transform));
      HIPBLIT_TRY(check_not_read(on.executor, second, first, halves[0].transform));
      HIPBLIT_TRY(halves[0].transform.check_beside(halves[1].transform));
      HIPBLIT_TRY(halves[1].transform.check_beside(halves[0].transform));
    }
    return launch(on, first, second);
  }

  status rehearse(const launcher<tiling_recorder>& on) const {
    return halves[0].with_planned_pointers([&](const bound_call& first) {
      return halves[1].with_planned_pointers(
          [&](const bound_call& second) { return launch(on, first, second); });
    });
  }

 private:
  /// The usual write to a cache is bound by instructions, so with run-time types it gets an `Op`
  /// that tests for fewer.
  using cache_op = conversion_op<byte_codes, short_reals>;

  /// Past this size a launch more costs nothing, and the two might not fit one grid.
  static constexpr std::int64_t most_shared_bytes = std::int64_t{1} << 28;

  /// That nothing which `writer` writes is read by `reader`, whose transform that is.
  template <class Executor>
  static status check_not_read(const Executor& executor, const bound_call& writer,
                               const bound_call& reader, const Transform& transform) {
    const overlap found = overlap_of(writer.whole, writer.call.whole.form, reader.parts[0],
                                     reader.call.parts[0].view.form);
    HIPBLIT_TRY(check_apart(found, {"one destination"}, {"the other's source"}));
    return transform.check_operands(executor, writer);
  }

  template <class Executor>
  status launch(const launcher<Executor>& given, const bound_call& first,
                const bound_call& second) const {
    bool is_launched = false;
    if (are_alike(first.call, second.call))
      HIPBLIT_TRY(launch_both(given.moving(first.call.traffic() + second.call.traffic()), first,
                              second, is_launched));
    if (is_launched) return {};
    if (!first.call.is_empty())
      HIPBLIT_TRY(run_call<index_map>(given.in_order(), first, halves[0].transform));
    return second.call.is_empty()
               ? status()
               : run_call<index_map>(given.in_order(), second, halves[1].transform);
  }

  [[nodiscard]] bool are_alike(const call_desc& first, const call_desc& second) const {
    const bool same_types =
        !first.converts ||
        (first.whole.type == second.whole.type && first.source(0).type == second.source(0).type &&
         first.whole.form.pair_stride == second.whole.form.pair_stride &&
         first.dense().pair_stride == second.dense().pair_stride);
    return !first.is_empty() && !second.is_empty() && same_types &&
           halves[0].transform.is_like(halves[1].transform) &&
           greater(first.dense().bytes(), second.dense().bytes()) <= most_shared_bytes;
  }

  static bool fit(const job* jobs, const piece* boxes, const tuning& tuned) {
    return cut_to_fit(jobs[0], boxes[0], tuned.limits.int32).count == 0 &&
           cut_to_fit(jobs[1], boxes[1], tuned.limits.int32).count == 0;
  }

  /// Both take the groups kernel or the elementwise one, with the longest vectors that suit both.
  template <class Executor>
  HIPBLIT_FOR_SPEED status launch_both(const launcher<Executor>& on, const bound_call& first,
                                       const bound_call& second, bool& is_launched) const {
    job jobs[] = {job(first), job(second)};
    const piece boxes[] = {piece::all_of(first.call), piece::all_of(second.call)};
    for (int i = 0; i < 2; ++i) {
      job_builder(jobs[i], boxes[i]).build(Transform::converts);
      simplify(jobs[i]);
    }
    if constexpr (Transform::may_quantize) {
      if (first.call.computes_scales) {
        group_work groups[] = {{jobs[0], halves[0].transform}, {jobs[1], halves[1].transform}};
        is_launched = fit(jobs, boxes, on.tuned());
        return is_launched ? launch_groups(on, groups, 2) : status();
      }
    }
    const int most = Transform::converts ? Transform::vector_lanes(jobs[0]) : vector_bytes;
    const int aligned = jobs[1].aligned_lanes(jobs[0].aligned_lanes(most));
    for (int i = 0; i < 2 && !Transform::converts; ++i) jobs[i].widen(aligned);
    is_launched = fit(jobs, boxes, on.tuned());
    if (!is_launched) return {};
    const auto launch_as = [&](auto tag, auto lanes) {
      using Op = typename decltype(tag)::type;
      constexpr int each = decltype(lanes)::bytes, count = thread_vectors<Op, each>;
      elementwise_kernel<index_map, Op, each, count, 2> body;
      body.skips_in_place = false;
      int launches = 1;
      const auto describe = [&](int i) {
        return describe_elementwise<each>(body, body.jobs[i], jobs[i], halves[i].transform,
                                          repeat_shape::of(jobs[i], {count, each}, on.tuned()),
                                          launches);
      };
      body.first_job_blocks = to_int(describe(0));
      return on.launch(body, body.first_job_blocks + describe(1));
    };
    if constexpr (is_same<typename Transform::scalar_op,
                          conversion_op<any_format<8>, any_format<8>>>) {
      if (aligned == most && byte_codes::has(first.call.whole.type) &&
          short_reals::has(first.call.source(0).type))
        return launch_as(type_tag<cache_op>{}, size_tag<cache_op::vector_lanes>{});
    }
    return with_elementwise_op<index_map, Transform>(jobs[0], aligned == most ? most : 1,
                                                     launch_as);
  }
};

}  // namespace hipblit::detail
