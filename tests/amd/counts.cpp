// Runs a small likeness of each standard benchmark row, for the emulator to count its instructions.

#include <iostream>

#include "benchmarks/contenders.hpp"

namespace {

constexpr int shrink = 32;

void run(bench::workload job, const hipblit::detail::tuning& tuned) {
  const support::buffer<std::uint8_t> dst(lay_out(job.dsts, job.dst_element));
  const support::buffer<std::uint8_t> src(lay_out(job.srcs, job.element));
  const bench::library_calls calls = bench::with_hipblit(job, {dst.data(), src.data()}, &tuned);
  std::cerr << "row: " << job.name << ' ' << calls.tiling.kernel << ' '
            << job.elements_read() * job.element << ' ' << job.elements_written() * job.dst_element
            << '\n';
  calls.planned();
  support::check(hipDeviceSynchronize());
}

}  // namespace

int main() try {
  // On a device that is smaller in the same measure, each row takes its own route.
  hipblit::detail::tuning tuned = hipblit::detail::tuning_for("gfx942");
  tuned.resident_blocks /= shrink;
  tuned.small_threads /= shrink;
  for (const bench::workload& job : bench::standard_workloads(1.0 / shrink)) run(job, tuned);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
