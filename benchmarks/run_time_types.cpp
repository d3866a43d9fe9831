// Conversions whose types are known only at run time, beside the same with typed views.

#include <cstdio>
#include <hipblit/convert.hpp>

#include "suites.hpp"

namespace bench {
namespace {

namespace hb = hipblit;

template <class Void>
hb::view<Void> view_of(Void* origin, const tensor& t, std::int64_t element) {
  const hb::dtype type =
      element == 1 ? hb::dtype::uint8 : (element == 2 ? hb::dtype::float16 : hb::dtype::float32);
  return {origin, type, t.shape, t.strides};
}

std::vector<workload> conversions(std::int64_t scale) {
  const tensor flat = packed({scale << 26});
  std::vector<workload> jobs = {
      converting(packing_of("u8-to-f16", 1, flat), 2),
      converting(packing_of("u8-to-f32", 1, flat), 4),
      converting(packing_of("f16-to-f32", 2, flat), 4),
      converting(packing_of("f32-to-f16", 4, flat), 2),
      converting(packing_of("f32-to-u8", 4, flat), 1),
      converting(packing_of("crop-f32-to-f16", 4, packed({scale << 16, 1200}).narrowed(1001)), 2)};
  for (const workload& job : standard_workloads(static_cast<double>(scale))) {
    if (job.kind == operation::convert) jobs.push_back(job);
  }
  return jobs;
}

}  // namespace

void run_types(rig& bench, const options& chosen) {
  std::printf("%-24s %8s %12s\n", "row", "typed", "at run time");
  for (const workload& given : filtered(conversions(chosen.scale), chosen)) {
    const result typed = measure(bench, given, chosen.tuned);
    const workload& job = typed.job;
    const auto dst = view_of<void>(bench.memory().dst + job.dsts[0].origin(job.dst_element),
                                   job.dsts[0], job.dst_element);
    const auto src = view_of<const void>(bench.memory().src + job.srcs[0].origin(job.element),
                                         job.srcs[0], job.element);
    const auto plan = hb::plan_convert_pad(dst, src, job.before, job.after(),
                                           hb::constant(job.constant), {job.scale()});
    const action run = [&] { support::check(plan.run(dst.data(), src.data())); };
    if (!bench.gives_right_result(job, run))
      throw std::runtime_error(job.name + " gave a wrong result");
    std::printf("%-24s %7.1f%% %11.1f%%\n", job.name.c_str(), typed.share(),
                100 * typed.ceiling_microseconds / bench.microseconds(run));
  }
}

}  // namespace bench
