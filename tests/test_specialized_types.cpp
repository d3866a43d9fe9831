// Run-time types and caches through the specializer. Only a GPU build has these.

#include "tests/support/random_caches.hpp"
#include "tests/support/specialized_cases.hpp"

namespace test {
namespace {

TEST_CASE("random conversions of any types equal the reference with each candidate forced",
          "[gpu][specialized-types]") {
  with_each_candidate("[specialized-types]", 1, [](std::uint64_t seed, auto on, auto& none) {
    random_case<support::on_gpu, specialized_stream, void, void>(seed, on, none).run_conversion();
  });
}

TEST_CASE("random calls on caches equal the reference with each candidate forced",
          "[gpu][specialized-caches]") {
  with_each_candidate("[specialized-caches]", 2, [](std::uint64_t seed, auto on, auto& none) {
    random_cache<support::on_gpu, specialized_stream>(seed, on, none).run();
  });
}

}  // namespace
}  // namespace test
