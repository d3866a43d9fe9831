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

TEST_CASE("a call in place runs once", "[gpu][specialized-types]") {
  kernel_store store(3);
  const hb::detail::tuning always_timed = as_if_large();
  const literal<float, support::on_gpu> values({3}, {1, 2, 3});
  const hb::view<void> any(values.data(), hb::dtype::float32, {3});
  for (int call = 0; call < 2; ++call) {
    REQUIRE_OK(hb::convert(any, any, hb::conversion{2.0F},
                           specialized_stream{{}, &store, nullptr, &always_timed}));
  }
  CHECK(values.read()[2] == 12);
  CHECK(store.compiled() == 1);
}

}  // namespace
}  // namespace test
