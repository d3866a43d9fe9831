#include "tests/support/random_cases.hpp"

namespace test {
namespace {

TEST_CASE("random calls equal the reference, on the host", "[host][random-host]") {
  for_each_seed("[random-host]", 300, [](std::uint64_t seed) {
    watcher<support::on_host> none;
    random_case<support::on_host, hb::host_t>(seed, hb::host, none).run();
  });
}

#if defined(HIPBLIT_GPU)
/// Carves a case's buffers from one allocation, since allocating is most of a long run's time.
/// Without one they have their own, so that a memory checker sees past their ends.
struct on_gpu_arena : support::on_gpu {
  static inline u8* next = nullptr;
  static inline const u8* end = nullptr;

  static void* allocate(std::size_t bytes) {
    if (end == nullptr) return on_gpu::allocate(bytes);
    if (bytes > static_cast<std::size_t>(end - next)) throw std::length_error("the arena is full");
    return std::exchange(next, next + (bytes + 255) / 256 * 256);
  }
  static void release(void* data) {
    if (end == nullptr) on_gpu::release(data);
  }
};

TEST_CASE("random calls equal the reference under every tuning, on the GPU", "[gpu][random-gpu]") {
  const support::buffer<u8, support::on_gpu> arena(std::size_t{1} << 28);
  for_each_seed("[random-gpu]", 2000, [&](std::uint64_t seed) {
    on_gpu_arena::next = arena.data();
    on_gpu_arena::end = seed < 1000 ? nullptr : arena.data() + arena.size();
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    watcher<on_gpu_arena> none;
    random_case<on_gpu_arena, hb::detail::tuned_stream>(seed, {nullptr, &tuned}, none).run();
  });
}
#endif

}  // namespace
}  // namespace test
