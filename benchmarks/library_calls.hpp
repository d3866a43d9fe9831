#pragma once

// Turns a workload into hipblit's calls. `scripts/bench --against` builds this with the headers of
// earlier versions too, which lack some of the calls.

#include <hipblit/hipblit.hpp>
#include <vector>

#include "contenders.hpp"

#if defined(HIPBLIT_GPU) && !defined(BENCH_EARLIER)
#include <hipblit/specializer.hpp>
#endif

namespace bench {

namespace hb = hipblit;

/// `make()` gives a plan, and `run(plan, on)` runs it.
template <class Make, class Run>
library_calls calls([[maybe_unused]] const hb::detail::tuning* tuned, const Make& make,
                    [[maybe_unused]] const Run& run) {
  const auto plan = make();
  support::check(plan.status());
  library_calls made;
#if defined(HIPBLIT_GPU)
  const auto run_on = [&](auto on) {
    made.planned = [=] { support::check(run(plan, on)); };
    made.one_shot = [=] { support::check(run(make(), on)); };
    made.planning = [=] { static_cast<void>(make().tiling(on)); };
  };
  run_on(hb::stream_t{});
  if (tuned != nullptr) run_on(hb::detail::tuned_stream{nullptr, tuned});
#endif
#if defined(HIPBLIT_GPU) && !defined(BENCH_EARLIER)
  made.specialized = [=](const hb::specializer& through) -> action {
    return [=, on = through.on()] { support::check(run(plan, on)); };
  };
#endif
#if !defined(BENCH_EARLIER)
  made.tiling = [plan](const hb::detail::tuning& row) {
    return plan.tiling(hb::detail::host_executor{{}, &row});
  };
#endif
  return made;
}

/// Of elements that have so many bytes, and if it is known a type.
template <class T, class Byte>
std::vector<hb::view<T>> views_of(const std::vector<tensor>& tensors, Byte* arena,
                                  std::int64_t element, dtype type) {
  std::vector<hb::view<T>> views;
  views.reserve(tensors.size());
  for (tensor t : tensors) {
    T* data = reinterpret_cast<T*>(arena + t.origin(element));
    if (type != dtype::unknown && element > bytes_of(type))  // its elements are pairs
      t = packed(t.narrowed(2 * t.shape.back()).shape);
    if constexpr (std::is_void_v<T>) {
      views.push_back(
          type == dtype::unknown
              ? hb::untyped_view(data, static_cast<std::size_t>(element), t.shape, t.strides)
              : hb::view<T>(data, type, t.shape, t.strides));
    } else {
      views.emplace_back(data, t.shape, t.strides);
    }
  }
  return views;
}

template <class T>
std::vector<T*> pointers_of(const std::vector<hb::view<T>>& views) {
  std::vector<T*> pointers;
  pointers.reserve(views.size());
  for (const auto& view : views) pointers.push_back(view.data());
  return pointers;
}

#if !defined(BENCH_LACKS_PAGES)
/// For a copy_indexed or a gather_pages. `array` has all of the job's indices.
template <class... How>
library_calls page_calls(const workload& job, const hb::detail::tuning* tuned,
                         const hb::view<void>& dst, const hb::view<const void>& src,
                         const hb::view<const void>& array, const How&... how) {
  const bool is_paged = job.kind == operation::gather_pages;
  const std::int64_t begin = is_paged ? dst.extent(0) : 0;
  const std::int64_t middle = is_paged ? begin + job.sequences + 1 : array.size() / 2;
  const auto first = array.slice(0, begin, middle), second = array.slice(0, middle, array.size());
  const auto run = [=](const auto& plan, auto on) {
    return plan.run(dst.data(), src.data(), second.data(), first.data(), on);
  };
  if (!is_paged)
    return calls(
        tuned, [=] { return hb::plan_copy_indexed(dst, src, second, first, 0, how...); }, run);
  return calls(
      tuned,
      [=, table = second.reshape({job.sequences, -1}), along = hb::axes{0, job.inner_axis}] {
        return hb::plan_gather_pages(dst, src, table, first, along, how...);
      },
      run);
}
#endif

/// For a job that has indices. `how` is a conversion, or nothing.
template <class Dst, class Src, class... How>
library_calls indexed_calls(const workload& job, arenas at, const hb::detail::tuning* tuned,
                            hb::view<Dst> dst, hb::view<Src> src, const hb::border& rule,
                            const How&... how) {
  const hb::view<const void> array(at.indices, job.index_bytes == 4 ? dtype::int32 : dtype::int64,
                                   {job.indices.size()});
#if HIPBLIT_VERSION < 300
  const int along = static_cast<int>(job.axis);
  if (job.inner_axis > 0) return {};
#else
  const auto along = job.inner_axis > 0 ? hb::axes{job.axis, job.inner_axis} : hb::axes{job.axis};
#endif
  if (job.inner_axis > 0) {
    if (job.kind != operation::scatter) dst = dst.select(static_cast<int>(job.inner_axis), 0);
    if (job.kind == operation::scatter) src = src.select(static_cast<int>(job.inner_axis), 0);
  }
  if (job.kind >= operation::copy_indexed) {
#if !defined(BENCH_LACKS_PAGES)
    if constexpr (std::is_void_v<Dst>) return page_calls(job, tuned, dst, src, array, how...);
#endif
    return {};
  }
  const auto run = [=](const auto& plan, auto on) {
    return plan.run(dst.data(), src.data(), array.data(), on);
  };
  if (job.kind == operation::crop)
    return calls(
        tuned,
        [=] {
          return hb::plan_crop_batch(dst, src, array.reshape({-1, src.rank()}), rule, how...);
        },
        run);
  return calls(
      tuned,
      [=, kind = job.kind] {
        if (kind == operation::sequences)
          return hb::plan_pad_sequences(dst, src, array, rule, how...);
        return kind == operation::gather ? hb::plan_gather(dst, src, array, along, rule, how...)
                                         : hb::plan_scatter(dst, src, array, along, how...);
      },
      run);
}

/// For any job on views but a requantizing one. `how` is a conversion, or nothing.
template <class Dst, class Src, class... How>
library_calls calls_on_views(const workload& job, arenas at, const hb::detail::tuning* tuned,
                             const How&... how) {
  const auto dsts = views_of<Dst>(job.dsts, at.dst, job.dst_element, job.to);
  const auto srcs = views_of<const Src>(job.srcs, at.src, job.element, job.from);
  const hb::view<Dst> dst = dsts[0];
  const hb::view<const Src> src = srcs[0];
  const int axis = static_cast<int>(job.axis);
  const hb::border rule =
      job.constant != 0 && job.mode == hb::border::constant ? hb::constant(job.constant) : job.mode;
  const auto one_to_one = [=](const auto& plan, auto on) {
    return plan.run(dst.data(), src.data(), on);
  };
  const auto many_to_one = [dst, from = pointers_of(srcs)](const auto& plan, auto on) {
    return plan.run(dst.data(), from, on);
  };
  const auto one_to_many = [src, to = pointers_of(dsts)](const auto& plan, auto on) {
    return plan.run(to, src.data(), on);
  };
  const auto plan_single = [=, before = hb::dims(job.before), after = hb::dims(job.after()),
                            pads = job.kind == operation::pad] {
    if constexpr (sizeof...(How) == 0) {
      return pads ? hb::plan_pad(dst, src, before, after, rule) : hb::plan_copy(dst, src);
    } else {
      return pads ? hb::plan_convert_pad(dst, src, before, after, rule, how...)
                  : hb::plan_convert(dst, src, how...);
    }
  };

  if (job.kind == operation::copy || job.kind == operation::pad)
    return calls(tuned, plan_single, one_to_one);

  // Before 0.3, lists could not convert, and the other calls only with fixed types.
  constexpr bool has_lists = HIPBLIT_VERSION >= 300 || sizeof...(How) == 0;
  if constexpr (has_lists) {
    if (job.kind == operation::concat)
      return calls(tuned, [=] { return hb::plan_concat(dst, srcs, axis, how...); }, many_to_one);
    if (job.kind == operation::split)
      return calls(tuned, [=] { return hb::plan_split(dsts, src, axis, how...); }, one_to_many);
  }
  if constexpr (has_lists || !std::is_void_v<Dst>) {
    if (job.kind == operation::ragged)
      return calls(
          tuned, [=] { return hb::plan_pad_and_stack(dst, srcs, rule, how...); }, many_to_one);
    if (!job.indices.empty()) return indexed_calls(job, at, tuned, dst, src, rule, how...);
  }
  return {};
}

}  // namespace bench
