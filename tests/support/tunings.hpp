#pragma once

// Other tunings than a place's own, so that small inputs take the paths of large ones.

#include <cstdint>
#include <hipblit/hipblit.hpp>
#include <iterator>

#include "tests/support/catch.hpp"

namespace test {

inline constexpr hb::detail::kernel_kind all_kernels[] = {
    hb::detail::kernel_kind::elementwise, hb::detail::kernel_kind::rows,
    hb::detail::kernel_kind::tiled, hb::detail::kernel_kind::squares};

inline hb::detail::tuning as_if_large(hb::detail::tuning tuned = hb::detail::tuning_table[0]) {
  tuned.launch_bytes = 0;
  return tuned;
}

inline hb::detail::tuning tuning_for_seed(std::uint64_t seed) {
  constexpr std::uint64_t rows = std::size(hb::detail::tuning_table);
  hb::detail::tuning tuned = hb::detail::tuning_table[seed % rows];
  const std::uint64_t variant = seed / rows % 8;
  if (variant > 0) tuned = as_if_large(tuned);
  if (variant > 2) tuned.units = 1, tuned.unit_threads = 32, tuned.page_bytes = 4;
  if (variant % 2 == 1) tuned.cache_mib = 0;
  if (variant == 4 || variant == 5) tuned.tile_bytes = variant == 4 ? 512 : 2048;  // many tiles
  if (variant == 7) tuned.limits = {5, 4000, 3};
  // Each kernel must be right on any job that it can take, whatever that costs.
  using kind = hb::detail::kernel_kind;
  if (variant > 1) tuned.forced = static_cast<kind>(seed * 2654435761U % 1009 % 5);
  if (variant == 4 || variant == 5) tuned.forced = kind::tiled;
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
