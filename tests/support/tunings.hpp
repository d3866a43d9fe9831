#pragma once

// Other tunings than a place's own, so that small inputs take the paths of large ones.

#include <cstdint>
#include <hipblit/hipblit.hpp>
#include <iterator>

#include "tests/support/catch.hpp"

namespace test {

inline hb::detail::tuning as_if_large(hb::detail::tuning tuned = hb::detail::tuning_table[0]) {
  tuned.small_threads = tuned.tiny_bytes = 0;
  return tuned;
}

inline hb::detail::tuning tuning_for_seed(std::uint64_t seed) {
  hb::detail::tuning tuned = hb::detail::tuning_table[seed % std::size(hb::detail::tuning_table)];
  const std::uint64_t variant = seed / std::size(hb::detail::tuning_table) % 8;
  if (variant > 1) tuned = as_if_large(tuned);
  if (variant != 0 && variant != 2) tuned.resident_blocks = 1;
  if (variant == 4 || variant == 5) tuned.tile_bytes = variant == 4 ? 512 : 2048;  // long series
  if (variant == 5) tuned.small_threads = 400;               // lists stay together
  if (variant == 6) tuned.limits = {3, 0, INT64_MAX, 1024};  // 64-bit indices
  if (variant == 7) tuned.limits = {5, 2000, 4000, 3};
  tuned.streaming_loads = variant % 2 == 1;
  return tuned;
}

/// An `on` for a place, with another tuning than its own.
inline auto with_tuning(support::on_host /*place*/, const hb::detail::tuning& tuned) {
  return hb::detail::host_executor{{}, &tuned};
}

#if defined(HIPBLIT_GPU)
inline auto with_tuning(support::on_gpu /*place*/, const hb::detail::tuning& tuned) {
  return hb::detail::tuned_stream{nullptr, &tuned};
}
#endif

/// Calls `f(on)` twice: with the place's own `on`, as a user would, and as if the job were large.
template <class Place, class F>
void as_small_and_large(F f) {
  f(Place::on());

  INFO("as a large job");
  const hb::detail::tuning tuned = as_if_large();
  f(with_tuning(Place{}, tuned));
}

}  // namespace test
