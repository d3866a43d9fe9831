#include "tests/support/random_cases.hpp"

namespace test {
namespace {

/// For places where only the result can be seen.
struct no_watcher {
  template <class... Anything>
  void reads(const Anything&... /*unused*/) {}
  template <class Tensor>
  void writes(const Tensor& /*unused*/) {}
  template <class Tensor>
  void uses(const Tensor& /*unused*/) {}
  void finish() {}
};

TEST_CASE("random calls equal the reference, on the host", "[host][random-host]") {
  for_each_seed("[random-host]", 300, [](std::uint64_t seed) {
    no_watcher none;
    random_case<support::on_host, hb::host_t, no_watcher>(seed, hb::host, none).run();
  });
}

#if defined(HIPBLIT_GPU)
TEST_CASE("random calls equal the reference under every tuning, on the GPU", "[gpu][random-gpu]") {
  for_each_seed("[random-gpu]", 4000, [](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    no_watcher none;
    random_case<support::on_gpu, hb::detail::gpu_executor, no_watcher>(
        seed, with_tuning(support::on_gpu{}, tuned), none)
        .run();
  });
}
#endif

}  // namespace
}  // namespace test
