// How the host's check that a split's outputs are disjoint grows with their number.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <hipblit/split.hpp>
#include <random>

#include "suites.hpp"

namespace bench {
namespace {

namespace hb = hipblit;
using bytes = hb::view<std::uint8_t>;

/// Never read.
std::uint8_t* place(std::int64_t i) { return hb::detail::pointer_to<std::uint8_t>(i << 44); }

/// About `count` windows of [2, 4, 4] that tile a buffer along its last `axes` axes, and one apart.
std::vector<bytes> windows(std::int64_t count, int axes) {
  const std::int64_t n = std::llround(std::pow(count, 1.0 / axes));
  const std::int64_t depth = axes > 2 ? n : 1, height = axes > 1 ? n : 1;
  const bytes buffer(place(2), {2 * depth, 4 * height, 4 * n});
  std::vector<bytes> all = {bytes(place(1), {2, 4, 4})};
  for (std::int64_t i = 0; i < depth * height * n; ++i) {
    const std::int64_t z = i / n / height, y = i / n % height, x = i % n;
    all.push_back(
        buffer.slice(0, 2 * z, 2 * z + 2).slice(1, 4 * y, 4 * y + 4).slice(2, 4 * x, 4 * x + 4));
  }
  std::shuffle(all.begin(), all.end(), std::mt19937(1));
  return all;
}

}  // namespace

void run_overlap_growth() {
  std::printf("%-16s %10s %10s %10s   (ms to check a split, launches left out)\n", "outputs are",
              "10^4", "10^5", "10^6");
  for (const auto& [name, axes] : {std::pair{"columns", 1}, {"tiles", 2}, {"bricks", 3}}) {
    std::printf("%-16s", name);
    for (const std::int64_t count : {10'000, 100'000, 1'000'000}) {
      const std::vector<bytes> outputs = windows(count, axes);
      const auto start = std::chrono::steady_clock::now();
      const hb::split_plan plan =
          hb::plan_split(outputs, bytes(place(3), {2, 4, 4 * outputs.size()}), 2);
      support::check(plan.status());
      static_cast<void>(plan.tiling(hb::host));
      std::printf(" %10.1f", std::chrono::duration<double, std::milli>(
                                 std::chrono::steady_clock::now() - start)
                                 .count());
    }
    std::printf("\n");
  }
}

}  // namespace bench
