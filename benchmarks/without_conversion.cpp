#include <memory>

#include "library_calls.hpp"

namespace bench {
namespace {

library_calls requantize_calls(const workload& job, arenas at, const hb::detail::tuning* tuned) {
  const auto dst = views_of<std::uint8_t>(job.dsts, at.dst, 1, dtype::uint8)[0];
  const auto srcs = views_of<const std::uint8_t>(job.srcs, at.src, 1, dtype::uint8);
  const hb::quantization out{output_quantization.scale, output_quantization.zero_point};
  std::vector<hb::quantization> in;
  in.reserve(srcs.size());
  for (std::size_t i = 0; i < srcs.size(); ++i)
    in.push_back({input_quantization(i).scale, input_quantization(i).zero_point});
  return calls(
      tuned,
      [=, axis = static_cast<int>(job.axis)] {
        return hb::plan_concat_requantize(dst, out, srcs, in, axis);
      },
      [dst, pointers = pointers_of(srcs)](const auto& plan, auto on) {
        return plan.run(dst.data(), pointers, on);
      });
}

library_calls batch_calls(const workload& job, arenas at, const hb::detail::tuning* tuned) {
  const std::size_t count = job.entries.size();
  const auto arrays = std::make_shared<batch_arrays>(job, at);
  const auto scratch = std::make_shared<support::buffer<char>>(hb::copy_batch_scratch_bytes(count));
  return calls(
      tuned, [=] { return hb::plan_copy_batch(count); },
      [=](const auto& plan, auto on) {
        return plan.run(arrays->dsts.data(), arrays->srcs.data(), arrays->sizes.data(),
                        scratch->data(), scratch->size(), on);
      });
}

}  // namespace

library_calls without_conversion(const workload& job, arenas at, const hb::detail::tuning* tuned) {
  if (job.kind == operation::requantize) return requantize_calls(job, at, tuned);
  if (job.kind == operation::batch) return batch_calls(job, at, tuned);
  if (job.kind != operation::buffer) return calls_on_views<void, void>(job, at, tuned);
  return calls(
      tuned,
      [bytes = static_cast<std::size_t>(job.dsts[0].size())] { return hb::plan_copy(bytes); },
      [dst = at.dst + job.dsts[0].offset, src = at.src + job.srcs[0].offset](
          const auto& plan, auto on) { return plan.run(dst, src, on); });
}

}  // namespace bench
