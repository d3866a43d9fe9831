// Plans the benchmark's random calls, with no GPU, and looks for the marks of a cliff.

#include "benchmarks/with_conversion.hpp"
#include "tests/support/catch.hpp"

namespace test {
namespace {

TEST_CASE("no drawn call has nearly empty blocks or needless launches", "[host]") {
  constexpr int calls = 20000;
  // A thread for each element, and as many that are idle, is the least that a launch should do.
  constexpr std::int64_t most_element_threads = 2;
  // A launch takes several times as long as so many bytes do.
  constexpr std::int64_t launch_bytes = 1 << 20;
  constexpr std::int64_t list_parts = 16;  // that any launch has room for
  for (int i = 0; i < calls; ++i) {
    bench::workload job =
        (i % 50 == 0 ? bench::random_inference_workload : bench::random_workload)(2, i, 1);
    const bench::arenas at = bench::imagined_arenas(job);
    const hb::detail::tuning& row =
        hb::detail::tuning_table[static_cast<std::size_t>(i) % std::size(hb::detail::tuning_table)];
    const hb::tiling tiles = (job.converts() ? bench::with_conversion<0>(job, at, nullptr)
                                             : bench::calls_on_views<void, void>(job, at, nullptr))
                                 .tiling(row);
    const std::int64_t elements =
        job.kind == bench::operation::split ? job.srcs[0].size() : job.dense().size();
    const auto parts = static_cast<std::int64_t>(std::max(job.dsts.size(), job.srcs.size()));
    const std::int64_t bytes = elements * (job.element + job.dst_element);

    INFO(job.name << ", " << job.describe() << ", on " << row.architecture << ": " << tiles.launches
                  << " launches, " << tiles.blocks << " blocks of " << tiles.kernel);
    CHECK(tiles.launches > 0);
    CHECK(tiles.blocks * tiles.threads <= most_element_threads * elements);
    CHECK(tiles.launches <= std::max((parts + list_parts - 1) / list_parts, bytes / launch_bytes));
  }
}

}  // namespace
}  // namespace test
