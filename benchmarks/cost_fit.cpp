#include "cost_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace bench {
namespace {

using hipblit::detail::cost_weights;
using hipblit::detail::tuning;

std::vector<double> estimates_of(const timed_job& job, tuning tuned) {
  std::vector<double> estimates;
  for (tuned.forced = 0; estimates.size() < job.microseconds.size(); ++tuned.forced)
    estimates.push_back(job.tiling(tuned).expected_microseconds);
  return estimates;
}

/// Mostly the time that a slightly noisy choice loses. The estimates' own errors count a little, so
/// that the weights keep their meanings.
double loss(const std::vector<timed_job>& jobs, const tuning& tuned) {
  constexpr double sharpness = 16, error_weight = 0.1;
  double total = 0;
  for (const timed_job& job : jobs) {
    const std::vector<double> estimates = estimates_of(job, tuned);
    const double best = *std::min_element(job.microseconds.begin(), job.microseconds.end());
    double chances = 0, lost = 0;
    for (std::size_t c = 0; c < estimates.size(); ++c) {
      const double chance = std::pow(estimates[0] / estimates[c], sharpness);
      const double slowness = job.microseconds[c] / best;
      chances += chance;
      lost += chance * (slowness - 1);
      total += error_weight * std::pow(std::log(estimates[c] / job.microseconds[c]), 2) / slowness;
    }
    total += std::log1p(lost / chances);
  }
  return total;
}

}  // namespace

double regret(const std::vector<timed_job>& jobs, tuning tuned) {
  double sum = 0;
  for (const timed_job& job : jobs) {
    const std::vector<double> estimates = estimates_of(job, tuned);
    const auto chosen = static_cast<std::size_t>(
        std::min_element(estimates.begin(), estimates.end()) - estimates.begin());
    sum += std::log(job.microseconds[chosen] /
                    *std::min_element(job.microseconds.begin(), job.microseconds.end()));
  }
  return std::exp(sum / static_cast<double>(jobs.size()));
}

cost_weights fit_costs(const std::vector<timed_job>& jobs, tuning tuned) {
  std::array<float, sizeof(cost_weights) / sizeof(float)> weights{};
  std::memcpy(weights.data(), &tuned.cost, sizeof weights);
  double least = loss(jobs, tuned);
  const auto improves = [&](std::size_t which, float factor) {
    auto trial = weights;
    trial[which] *= factor;
    std::memcpy(&tuned.cost, trial.data(), sizeof trial);
    const double found = loss(jobs, tuned);
    if (!(found < least * 0.9997)) return false;
    least = found;
    weights = trial;
    return true;
  };
  // One weight at a time, in ever smaller steps.
  for (const float step : {1.5F, 1.5F, 1.25F, 1.25F, 1.1F, 1.1F}) {
    for (std::size_t which = 0; which < weights.size(); ++which) {
      if (!improves(which, step)) improves(which, 1 / step);
    }
  }
  std::memcpy(&tuned.cost, weights.data(), sizeof weights);
  return tuned.cost;
}

}  // namespace bench
