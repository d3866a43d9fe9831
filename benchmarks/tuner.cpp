// Tries each tuning value in turn with the others held, and keeps what is clearly faster.

#include <array>
#include <cmath>
#include <cstdio>

#include "suites.hpp"

namespace bench {
namespace {

using hipblit::detail::tuning;

using number_field = int tuning::*;

struct knob {
  const char* name;
  number_field field;
  std::vector<int> values;
  bool for_frames = false;
};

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

}  // namespace

void run_tuner(rig& bench, const options& chosen) {
  const std::string name = architecture();
  tuning best = hipblit::detail::tuning_for(name.c_str());

  std::vector<workload> large = standard_workloads(static_cast<double>(chosen.scale));
  for (const auto draw : {random_workloads, random_layouts}) {
    for (workload& job : draw(chosen.seed, chosen.count / 8, chosen.scale))
      large.push_back(std::move(job));
  }
  std::vector<workload> frames = frame_workloads();

  // The geometric mean of the times, in microseconds.
  const auto score = [&](std::vector<workload>& jobs, const tuning& tuned) {
    double sum = 0;
    for (workload& job : jobs) {
      bench.load(job);
      sum += std::log(
          bench.microseconds(with_hipblit(job, bench.memory(), &tuned).planned, &jobs == &frames));
    }
    return std::exp(sum / static_cast<double>(jobs.size()));
  };
  const auto sweep = [&](const char* label, auto field, const auto& values,
                         std::vector<workload>& jobs) {
    const double base = score(jobs, best);
    double least = base * 0.997;  // anything less is noise
    const tuning held = best;
    std::printf("%-28s", label);
    for (const auto value : values) {
      tuning trial = held;
      trial.*field = value;
      const double time = score(jobs, trial);
      std::printf(" %d: %+.1f%%", +value, 100 * (base / time - 1));
      if (time < least) {
        least = time;
        best = trial;
      }
    }
    std::printf("\n");
  };

  const knob knobs[] = {
      {"tile_bytes", &tuning::tile_bytes, {4096, 8192, 12288, 16384}},
      {"setup_bytes", &tuning::setup_bytes, {40, 56, 80, 120}},
      {"short_run_bytes", &tuning::short_run_bytes, {128, 256, 384, 512}},
      {"short_aligned_run_bytes", &tuning::short_aligned_run_bytes, {16, 32, 64, 128, 256}},
      {"short_bordered_row_bytes", &tuning::short_bordered_row_bytes, {512, 1024, 2048, 4096}},
      {"short_requantized_run_bytes", &tuning::short_requantized_run_bytes, {48, 96, 192, 384}},
      {"thread_chunks", &tuning::thread_chunks, {1, 2, 4, 8}},
      {"resident_blocks", &tuning::resident_blocks, {256, 512, 1024, 2048, 4096}},
      {"die_blocks", &tuning::die_blocks, {1, 4, 16, 64}},
      {"small_threads",
       &tuning::small_threads,
       {1 << 16, 1 << 17, 1 << 18, 1 << 19, 1 << 20},
       true},
      {"tiny_bytes", &tuning::tiny_bytes, {1 << 14, 1 << 16, 1 << 18}, true},
  };
  for (const knob& k : knobs) sweep(k.name, k.field, k.values, k.for_frames ? frames : large);
  sweep("streaming_stores", &tuning::streaming_stores, std::array{false, true}, large);
  sweep("streaming_loads", &tuning::streaming_loads, std::array{false, true}, large);

  for (const workload& job : large)
    static_cast<void>(measure(bench, job, &best));  // checks the results
  std::printf(
      "\nAdd this row at the top of tuning_table in include/hipblit/detail/backend/tuning.hpp:\n");
  const auto word = [](bool value) { return value ? "true" : "false"; };
  std::printf("    {\"%s\", true, %d, %d, %d, %d, %d, %d, %d, %d, %d, %d, %s, %s, %d},\n",
              name.c_str(), best.tile_bytes, best.setup_bytes, best.short_run_bytes,
              best.short_aligned_run_bytes, best.short_bordered_row_bytes,
              best.short_requantized_run_bytes, best.thread_chunks, best.small_threads,
              best.tiny_bytes, best.resident_blocks, word(best.streaming_stores),
              word(best.streaming_loads), best.die_blocks);
}

}  // namespace bench
