// What a quantised, paged cache needs: computed scales, MX formats, copy_indexed and gather_pages.

#include "tests/support/audit.hpp"
#include "tests/support/random_caches.hpp"
#include "tests/support/random_cases.hpp"

namespace test {
namespace {

#if defined(HIPBLIT_GPU)
TEST_CASE("random calls on caches equal the reference", "[gpu][random-caches]") {
  for_each_seed("[random-caches]", 600, [](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    watcher<support::on_gpu> none;
    random_cache<support::on_gpu, hb::detail::tuned_stream>(seed, {nullptr, &tuned}, none).run();
  });
}
#else
TEST_CASE("random calls on caches touch each byte once", "[host][random-caches]") {
  path_set reached;
  for_each_seed("[random-caches]", 400, [&](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    audit log;
    log.reversed = seed / 56 % 2 == 1;
    log.as_amd = seed / 112 % 2 == 1;
    random_cache<support::on_host, audit_executor>(seed, {{}, &log, &tuned}, log).run();
    reached.insert(log.paths.begin(), log.paths.end());
  });
  if (setting("HIPBLIT_CASES", 400) < 400) return;
  for (const char* path : {"groups lanes 1", "groups lanes 4", "groups lanes 8", "groups rounds", "groups short", "groups two for a team", "elementwise repeats across scales",
                           "groups wide team", "elementwise pairs",
                           "elementwise vectors of pairs", "elementwise copy_indexed",
                           "elementwise gather_pages", "rows copy_indexed", "rows gather_pages"}) {
    CAPTURE(path);
    CHECK(reached.count(path) == 1);
  }
}
#endif

}  // namespace
}  // namespace test
