#pragma once

// Random calls through the specializer, with the real run-time compiler. Only for a GPU build.

#include <hipblit/specializer.hpp>

#include "tests/support/random_cases.hpp"

namespace test {

using hb::detail::kernel_store, hb::detail::specialized_stream;

/// Runs `one(seed, on, watcher)` so many `times` for each candidate, which `on` forces.
template <class F>
void with_each_candidate(const char* tag, std::uint64_t times, F one) {
  constexpr std::uint64_t count = std::size(hb::detail::candidates);
  int compiled = 0;
  for_each_seed(tag, times * count, [&](std::uint64_t seed) {
    kernel_store store(1);
    hb::detail::tuning tuned = hb::detail::candidates[seed % count].applied_to(
        tuning_for_seed(seed / count + 7 * (seed % 5)), 1);
    if (seed % 4 < std::size(hb::detail::vector_factors))
      tuned.vector_factor = hb::detail::vector_factors[seed % 4];
    watcher<support::on_gpu> none;
    one(seed, specialized_stream{{}, &store, nullptr, &tuned}, none);
    REQUIRE_OK(store.last_problem());
    compiled += store.compiled();
  });
  CHECK(compiled > 0);
}

}  // namespace test
