#pragma once

// Fits the weights of select/'s estimates to measured times.

#include <functional>
#include <string>
#include <vector>

#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/tiling.hpp"

namespace bench {

struct timed_job {
  std::string name;
  std::function<hipblit::tiling(const hipblit::detail::tuning&)> tiling;
  std::vector<double> microseconds;  ///< of each candidate
};

/// How much longer the chosen candidates take than the best, as a geometric mean.
double regret(const std::vector<timed_job>& jobs, hipblit::detail::tuning tuned);

/// Starts from the weights that `tuned` has.
hipblit::detail::cost_weights fit_costs(const std::vector<timed_job>& jobs,
                                        hipblit::detail::tuning tuned);

}  // namespace bench
