#pragma once

#include <cstdint>
#include <string_view>

#include "hipblit/detail/backend/dispatch.hpp"

namespace test {

/// Runs nothing, and notes whether each launch is one that AMD's runtime takes.
struct limits_executor : hipblit::detail::executor_tag {
  struct tally {
    std::int64_t launches = 0;
    std::int64_t most_launches = INT64_MAX;
    bool within_limits = true;
  };
  tally* seen;
  const hipblit::detail::tuning* row;

  [[nodiscard]] const hipblit::detail::tuning& tuned() const { return *row; }
  static auto access_to(hipblit::detail::address /*at*/) {
    return hipblit::detail::access::granted;
  }

  template <class Body>
  hipblit::status launch(const Body& /*body*/, const hipblit::detail::grid& grid) const {
    // These kernels number their blocks in 32 bits, through all of a job's launches.
    const std::string_view name = Body::name;
    if (name == "elementwise" || name == "rows" || name == "tiled" || name == "groups")
      seen->within_limits = seen->within_limits && grid.first + grid.blocks <= INT32_MAX;
    seen->within_limits = seen->within_limits && grid.blocks > 0 && grid.threads <= 1024 &&
                          grid.blocks * grid.threads < std::int64_t{1} << 32 &&
                          grid.shared_bytes >= 0 && grid.shared_bytes <= 48 * 1024 &&
                          sizeof(Body) + 24 <= 4096;
    return ++seen->launches < seen->most_launches
               ? hipblit::status()
               : hipblit::status(hipblit::errc::runtime, "enough launches");
  }
};

/// The `i`-th of some addresses that are far apart and never read.
inline std::uint8_t* imagined(std::int64_t i) {
  return hipblit::detail::pointer_to<std::uint8_t>(((i + 1) << 48) + i);
}

}  // namespace test
