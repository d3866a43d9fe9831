// Runs a small likeness of each standard benchmark row and of some drawn calls, for the emulator to
// count their instructions.

#include <iostream>

#include "benchmarks/with_conversion.hpp"

namespace {

constexpr int shrink = 32;

void run(bench::workload job, const hipblit::detail::tuning& tuned) {
  const support::buffer<std::uint8_t> dst(job.lay_out_destinations());
  const support::buffer<std::uint8_t> src(lay_out(job.srcs, job.element));
  const support::buffer<std::uint8_t> indices(job.index_array());
  const bench::arenas at{dst.data(), src.data(), indices.data()};
  // The standard rows have just these two pairs of types.
  const auto convert =
      job.from == bench::dtype::uint8 ? bench::with_conversion<1> : bench::with_conversion<3>;
  const bench::library_calls calls =
      (job.converts() ? convert : bench::without_conversion)(job, at, &tuned);
  const auto elements = [&](const std::vector<bench::tensor>& tensors) {
    std::int64_t total = 0;
    for (const bench::tensor& t : tensors) total += std::min(t.size(), t.span());
    return job.indices.empty() ? total : std::min(total, job.dense().size());
  };
  std::cerr << "row: " << job.name << ' ' << calls.tiling(tuned).kernel << ' '
            << elements(job.srcs) * job.element << ' ' << elements(job.dsts) * job.dst_element
            << '\n';
  calls.planned();
  support::check(hipDeviceSynchronize());
}

}  // namespace

int main() try {
  // On a device that is smaller in the same measure, each row takes its own route.
  hipblit::detail::tuning tuned = hipblit::detail::tuning_for("gfx942");
  tuned.units /= shrink;
  tuned.launch_bytes /= shrink;
  tuned.cache_mib = 0;
  for (const bench::workload& job : bench::standard_workloads(1.0 / shrink)) run(job, tuned);

  // Conversions between other types would take minutes to compile.
  constexpr int drawn_calls = 40;
  for (int i = 0, done = 0; done < drawn_calls; ++i) {
    bench::workload job = bench::random_workload(2, i, 1.0 / shrink);
    if (job.converts()) continue;
    job.name = "drawn-" + job.name;
    run(job, tuned);
    ++done;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
