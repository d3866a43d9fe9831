#pragma once

// Other tunings than a place's own, so that small inputs take the paths of large ones.

#include <cstdint>
#include <hipblit/hipblit.hpp>
#include <iterator>

#include "tests/support/catch.hpp"

namespace test {

inline hb::detail::tuning as_if_large(hb::detail::tuning tuned = hb::detail::tuning_table[0]) {
  tuned.tiny_bytes = 0;
  tuned.cost.launch = tuned.cost.first_tile = tuned.cost.cache_wait = tuned.cost.memory_wait =
      tuned.cost.step = 0;
  return tuned;
}

inline hb::detail::tuning tuning_for_seed(std::uint64_t seed) {
  constexpr std::uint64_t rows = std::size(hb::detail::tuning_table);
  hb::detail::tuning tuned = hb::detail::tuning_table[seed % rows];
  const std::uint64_t variant = seed / rows % 8;
  if (variant > 0) tuned = as_if_large(tuned);
  if (variant > 2) tuned.units = 1;
  if (variant == 3 || variant > 5) tuned.series = {4, 12, 4, 2};
  if (variant % 2 == 1) tuned.cache_mib = 0;
  if (variant == 4 || variant == 5) tuned.tile_bytes = variant == 4 ? 512 : 2048;  // long series
  if (variant == 7) tuned.limits = {5, 4000, 3};
  // Any candidate must be right, whatever it costs. Tiles and cuts come last.
  if (variant > 1) tuned.forced = static_cast<int>(seed * 2654435761U >> 12 & 0xFFFF);
  if (variant == 4 || variant == 5) tuned.forced = 2520 - 1 - tuned.forced % 2;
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
