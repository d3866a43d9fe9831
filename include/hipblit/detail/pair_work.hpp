#pragma once

// Two scatters with the same indices. They share a launch if one `Op` serves both.

#include <cstdint>

#include "hipblit/detail/work.hpp"

namespace hipblit::detail {

template <class Transform>
struct pair_work {
  work<rows_from::indices, Transform> halves[2];

  template <class Executor>
  status run(const launcher<Executor>& on, const void* first_dst, const void* second_dst,
             const void* first_src, const void* second_src, const void* indices) const {
    const address_list first_source(&first_src, 1, as_address{});
    const address_list second_source(&second_src, 1, as_address{});
    const bound_call first{halves[0].call, address_of(first_dst), first_source,
                           address_of(indices)};
    const bound_call second{halves[1].call, address_of(second_dst), second_source,
                            address_of(indices)};
    HIPBLIT_TRY(halves[0].check_run(on.executor, first));
    HIPBLIT_TRY(halves[1].check_run(on.executor, second));
    if (!first.call.is_empty() && !second.call.is_empty()) {
      HIPBLIT_TRY(check_apart(
          overlap_of(first.whole, first.call.whole.form, second.whole, second.call.whole.form),
          {"the first destination"}, {"the second"}));
      HIPBLIT_TRY(check_not_read(on.executor, first, second, halves[1].transform));
      HIPBLIT_TRY(check_not_read(on.executor, second, first, halves[0].transform));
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
  HIPBLIT_OUT_OF_LINE status launch(const launcher<Executor>& given, const bound_call& first,
                                    const bound_call& second) const {
    if (are_alike(first.call, second.call)) {
      const copy_desc copies[] = {first.copy(0), second.copy(0)};
      const job jobs[] = {{first, copies[0]}, {second, copies[1]}};
      const launcher<Executor> on = given.moving(jobs[0].traffic() + jobs[1].traffic());
      op_facts facts = Transform::facts;
      facts.needs_strips = true;
      const auto choose = [&](const job& work) {
        return chooser(work, facts, on.tuned(), on.tuned().forced).best();
      };
      choice chosen[] = {choose(jobs[0]), choose(jobs[1])};
      facts.needs_direct = chosen[0].layout.in_runs != chosen[1].layout.in_runs;
      for (int i = 0; i < 2 && facts.needs_direct; ++i) {
        if (chosen[i].layout.in_runs) chosen[i] = choose(jobs[i]);
      }
      if (chosen[0].way == route::strips && chosen[1].way == route::strips) {
        const strip_layout layouts[] = {chosen[0].layout, chosen[1].layout};
        return layouts[0].in_runs ? launch_both<runs_kernel>(on, jobs, layouts)
                                  : launch_both<direct_kernel>(on, jobs, layouts);
      }
    }
    if (!first.call.is_empty())
      HIPBLIT_TRY(run_call<rows_from::indices>(given.in_order(), first, halves[0].transform));
    return second.call.is_empty()
               ? status()
               : run_call<rows_from::indices>(given.in_order(), second, halves[1].transform);
  }

  [[nodiscard]] bool are_alike(const call_desc& first, const call_desc& second) const {
    const bool same_types = !first.converts || (first.whole.type == second.whole.type &&
                                                first.source(0).type == second.source(0).type);
    return !first.is_empty() && !second.is_empty() && same_types &&
           halves[0].transform.is_like(halves[1].transform) &&
           greater(first.dense().bytes(), second.dense().bytes()) <= most_shared_bytes;
  }

  template <template <class, class, int> class Kernel, class Executor>
  status launch_both(const launcher<Executor>& on, const job (&jobs)[2],
                     const strip_layout (&layouts)[2]) const {
    Kernel<scatter_walk, typename Transform::strip_op, 2> body{};
    for (int i = 0; i < 2; ++i)
      body.describe(i, jobs[i], layouts[i], halves[i].transform, on.outgrows_cache);
    return launch_strips(on, body, 1);
  }
};

}  // namespace hipblit::detail
