// Finds a card's tuning row: each value in turn, with the others held.

#include <cmath>
#include <cstdio>

#include "suites.hpp"

namespace bench {
namespace {

using hipblit::detail::tuning;

std::string architecture() {
  hipDeviceProp_t device;
  support::check(hipGetDeviceProperties(&device, 0));
#if defined(HIPBLIT_HIP)
  const std::string name = device.gcnArchName;
  return name.substr(0, name.find(':'));
#else
  return "sm_" + std::to_string(device.major) + std::to_string(device.minor);
#endif
}

/// Keeps a value only if the jobs are clearly faster with it.
template <class Value>
void try_values(rig& bench, std::vector<workload>& jobs, tuning& best, const char* label,
                Value tuning::* field, std::initializer_list<Value> values) {
  const auto score = [&](const tuning& tuned) {
    double sum = 0;
    for (workload& job : jobs) {
      bench.load(job);
      sum += std::log(
          bench.microseconds(with_hipblit(job, bench.memory(), &tuned).planned, false, {}, 5));
    }
    return std::exp(sum / static_cast<double>(jobs.size()));
  };
  const double base = score(best);
  double least = base * 0.997;  // anything less is noise
  tuning trial = best;
  std::printf("%-14s", label);
  for (const Value value : values) {
    trial.*field = value;
    const double time = score(trial);
    std::printf(" %g: %+.1f%%", static_cast<double>(value), 100 * (base / time - 1));
    if (time >= least) continue;
    least = time;
    best = trial;
  }
  std::printf("\n");
}

}  // namespace

void run_tuner(rig& bench, const options& chosen) {
  const auto scale = static_cast<double>(chosen.scale);
  std::vector<workload> jobs = standard_workloads(scale);
  for (const workload& job : combined_workloads(scale)) jobs.push_back(job);
  jobs = filtered(std::move(jobs), chosen);

  tuning best = device_tuning();
  try_values(bench, jobs, best, "tile_bytes", &tuning::tile_bytes, {8192, 12288, 16384, 24576});
  try_values(bench, jobs, best, "tile_steps", &tuning::tile_steps, {8, 16, 32});
  try_values(bench, jobs, best, "thread_bytes", &tuning::thread_bytes, {144, 288, 576});
  try_values(bench, jobs, best, "few_leftovers", &tuning::few_leftovers, {0.5F, 1.0F, 2.0F, 4.0F});
#if defined(HIPBLIT_HIP)
  try_values(bench, jobs, best, "die_blocks", &tuning::die_blocks, {1, 4, 16, 64});
  try_values(bench, jobs, best, "streams", &tuning::streams, {false, true});
#endif
  workload large = packing_of("", 1, packed({chosen.scale << 29}));
  bench.load(large);
  const std::int64_t bytes = 2 * large.dsts[0].size();
  best.bandwidth = static_cast<int>(static_cast<double>(bytes) / bench.ceiling(bytes) / 1000);

  std::printf(
      "\nAdd this row at the top of tuning_table in include/hipblit/detail/backend/tuning.hpp:\n"
      "    {\"%s\", true, %d, %d, %d, %d, %s, %d, %d, %d, %d, %d, %#.3gF},\n",
      architecture().c_str(), best.units, best.dies, best.cache_mib, best.bandwidth,
      best.streams ? "true" : "false", best.die_blocks, best.block_kib, best.tile_bytes,
      best.tile_steps, best.thread_bytes, static_cast<double>(best.few_leftovers));
}

}  // namespace bench
