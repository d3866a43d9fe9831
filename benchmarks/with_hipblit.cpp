#include <hipblit/hipblit.hpp>
#include <memory>

#include "contenders.hpp"

namespace bench {
namespace {

namespace hb = hipblit;

template <class Void, class Byte>
std::vector<hb::view<Void>> views_of(const std::vector<tensor>& tensors, Byte* arena,
                                     std::int64_t element) {
  std::vector<hb::view<Void>> views;
  views.reserve(tensors.size());
  for (const tensor& t : tensors)
    views.push_back(hb::untyped_view(arena + t.origin(element), static_cast<std::size_t>(element),
                                     t.shape, t.strides));
  return views;
}

template <class Void>
std::vector<Void*> pointers_of(const std::vector<hb::view<Void>>& views) {
  std::vector<Void*> pointers;
  pointers.reserve(views.size());
  for (const auto& view : views) pointers.push_back(view.data());
  return pointers;
}

/// `make()` gives a plan, and `run(plan, on)` runs it.
template <class Make, class Run>
library_calls calls(const hb::detail::tuning* tuned, Make make, Run run) {
  const auto with = [&](auto on) {
    const auto plan = make();
    return library_calls{[=] { support::check(run(plan, on)); },
                         [=] { support::check(run(make(), on)); },
                         [=] { static_cast<void>(make().tiling(on)); }, plan.tiling(on)};
  };
  return tuned == nullptr ? with(hb::stream_t{}) : with(hb::detail::tuned_stream{nullptr, tuned});
}

template <class T, class Void>
hb::view<T> typed(const hb::view<Void>& bytes) {
  return hb::byte_strided_view(static_cast<T*>(bytes.data()), bytes.shape(), bytes.byte_strides());
}

template <class Dst, class Src>
library_calls convert_calls(const workload& job, const hb::view<void>& dst,
                            const hb::view<const void>& src, const hb::border& rule,
                            const hb::detail::tuning* tuned) {
  return calls(
      tuned,
      [to = typed<Dst>(dst), from = typed<const Src>(src), before = hb::dims(job.before),
       after = hb::dims(job.after()), rule, scale = job.scale()] {
        return hb::plan_convert_pad(to, from, before, after, rule, {scale});
      },
      [=](const auto& plan, auto on) {
        return plan.run(static_cast<Dst*>(dst.data()), static_cast<const Src*>(src.data()), on);
      });
}

library_calls requantize_calls(const hb::view<void>& dst,
                               const std::vector<hb::view<const void>>& srcs, int axis,
                               const hb::detail::tuning* tuned) {
  const auto to = typed<std::uint8_t>(dst);
  const hb::quantization out{output_quantization.scale, output_quantization.zero_point};
  std::vector<hb::view<const std::uint8_t>> from;
  std::vector<hb::quantization> in;
  for (std::size_t i = 0; i < srcs.size(); ++i) {
    from.push_back(typed<const std::uint8_t>(srcs[i]));
    in.push_back({input_quantization(i).scale, input_quantization(i).zero_point});
  }
  return calls(
      tuned, [=] { return hb::plan_concat_requantize(to, out, from, in, axis); },
      [to, pointers = pointers_of(srcs)](const auto& plan, auto on) {
        return plan.run(to.data(), pointers, on);
      });
}

library_calls indexed_calls(const workload& job, const hb::view<void>& dst,
                            const hb::view<const void>& src, const hb::border& rule,
                            const hb::detail::tuning* tuned) {
  const auto held = std::make_shared<support::buffer<std::int64_t>>(job.indices);
  const hb::view<const std::int64_t> array(held->data(), {held->size()});
  const int axis = static_cast<int>(job.axis);
  const auto run = [=](const auto& plan, auto on) {
    return plan.run(dst.data(), src.data(), held->data(), on);
  };
  if (job.kind == operation::crop)
    return calls(
        tuned, [=] { return hb::plan_crop_batch(dst, src, array.reshape({-1, src.rank()}), rule); },
        run);
  return calls(
      tuned,
      [=, kind = job.kind] {
        if (kind == operation::sequences) return hb::plan_pad_sequences(dst, src, array, rule);
        return kind == operation::gather ? hb::plan_gather(dst, src, array, axis, rule)
                                         : hb::plan_scatter(dst, src, array, axis);
      },
      run);
}

}  // namespace

library_calls with_hipblit(const workload& job, arenas at, const hb::detail::tuning* tuned) {
  const auto dsts = views_of<void>(job.dsts, at.dst, job.dst_element);
  const auto srcs = views_of<const void>(job.srcs, at.src, job.element);
  const hb::view<void> dst = dsts[0];
  const hb::view<const void> src = srcs[0];
  const int axis = static_cast<int>(job.axis);
  const hb::dims before = job.before;
  const hb::dims after = job.after();
  const hb::border rule = job.mode == hb::border::constant ? hb::constant(job.constant) : job.mode;
  const auto one_to_one = [=](const auto& plan, auto on) {
    return plan.run(dst.data(), src.data(), on);
  };
  const auto many_to_one = [dst, from = pointers_of(srcs)](const auto& plan, auto on) {
    return plan.run(dst.data(), from, on);
  };

  switch (job.kind) {
    case operation::buffer:
      return calls(
          tuned, [=] { return hb::plan_copy(static_cast<std::size_t>(dst.size())); }, one_to_one);
    case operation::copy: return calls(tuned, [=] { return hb::plan_copy(dst, src); }, one_to_one);
    case operation::pad:
      return calls(tuned, [=] { return hb::plan_pad(dst, src, before, after, rule); }, one_to_one);
    case operation::concat:
      return calls(tuned, [=] { return hb::plan_concat(dst, srcs, axis); }, many_to_one);
    case operation::ragged:
      return calls(tuned, [=] { return hb::plan_pad_and_stack(dst, srcs, rule); }, many_to_one);
    case operation::split:
      return calls(
          tuned, [=] { return hb::plan_split(dsts, src, axis); },
          [src, to = pointers_of(dsts)](const auto& plan, auto on) {
            return plan.run(to, src.data(), on);
          });
    case operation::batch: {
      const std::size_t count = job.entries.size();
      const auto arrays = std::make_shared<batch_arrays>(job, at);
      const auto scratch =
          std::make_shared<support::buffer<char>>(hb::copy_batch_scratch_bytes(count));
      return calls(
          tuned, [=] { return hb::plan_copy_batch(count); },
          [=](const auto& plan, auto on) {
            return plan.run(arrays->dsts.data(), arrays->srcs.data(), arrays->sizes.data(),
                            scratch->data(), scratch->size(), on);
          });
    }
    case operation::convert:
      return with_types(
          job,
          [&](auto to, auto from) {
            return convert_calls<decltype(to), decltype(from)>(job, dst, src, rule, tuned);
          },
          hb::float16{});
    case operation::requantize: return requantize_calls(dst, srcs, axis, tuned);
    default: return indexed_calls(job, dst, src, rule, tuned);
  }
}

batch_arrays::batch_arrays(const workload& job, arenas at)
    : dsts(job.entries.size()), srcs(job.entries.size()), sizes(job.entries.size()) {
  std::vector<void*> to;
  std::vector<const void*> from;
  std::vector<std::size_t> bytes;
  for (const batch_entry& entry : job.entries) {
    to.push_back(at.dst + entry.dst);
    from.push_back(at.src + entry.src);
    bytes.push_back(static_cast<std::size_t>(entry.size));
  }
  dsts.write(to);
  srcs.write(from);
  sizes.write(bytes);
}

}  // namespace bench
