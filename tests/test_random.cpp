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
/// Carves a case's buffers from one allocation, since allocating is most of a long run's time.
struct on_gpu_arena : support::on_gpu {
  static inline u8* next = nullptr;
  static inline const u8* end = nullptr;

  static void* allocate(std::size_t bytes) {
    if (bytes > static_cast<std::size_t>(end - next)) throw std::length_error("the arena is full");
    return std::exchange(next, next + (bytes + 255) / 256 * 256);
  }
  static void release(void* /*data*/) {}
};

template <class Place>
void run_on_gpu(std::uint64_t seed) {
  const hb::detail::tuning tuned = tuning_for_seed(seed);
  no_watcher none;
  random_case<Place, hb::detail::tuned_stream, no_watcher>(seed, with_tuning(Place{}, tuned), none)
      .run();
}

TEST_CASE("random calls equal the reference under every tuning, on the GPU", "[gpu][random-gpu]") {
  const support::buffer<u8, support::on_gpu> arena(std::size_t{1} << 28);
  for_each_seed("[random-gpu]", 2000, [&](std::uint64_t seed) {
    // The first seeds have buffers of their own, so that a memory checker sees past their ends.
    if (seed < 1000) return run_on_gpu<support::on_gpu>(seed);
    on_gpu_arena::next = arena.data();
    on_gpu_arena::end = arena.data() + arena.size();
    run_on_gpu<on_gpu_arena>(seed);
  });
}
#endif

}  // namespace
}  // namespace test
