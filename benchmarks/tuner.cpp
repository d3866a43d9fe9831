// Tries each tuning value in turn with the others held, and keeps what is clearly faster.

#include <cmath>
#include <cstdio>

#include "suites.hpp"

namespace bench {
namespace {

using hipblit::detail::tuning;

struct knob {
  const char* name;
  std::vector<int> values;
  void (*set)(tuning&, int);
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

  std::vector<workload> large = standard_workloads(chosen.scale);
  for (workload& job : random_workloads(chosen.seed, chosen.count / 4, chosen.scale))
    large.push_back(std::move(job));
  std::vector<workload> frames = standard_workloads(0);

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
  const auto sweep = [&](std::vector<workload>& jobs, const knob& k) {
    const double base = score(jobs, best);
    double least = base * 0.997;  // anything less is noise
    const tuning held = best;
    std::printf("%-20s", k.name);
    for (const int value : k.values) {
      tuning trial = held;
      k.set(trial, value);
      const double time = score(jobs, trial);
      std::printf(" %d: %+.1f%%", value, 100 * (base / time - 1));
      if (time < least) {
        least = time;
        best = trial;
      }
    }
    std::printf("\n");
  };

  sweep(large, {"tile_bytes", {4096, 6144, 8192, 12288, 16384}, [](tuning& t, int v) {
                  t.tile_bytes = v;
                }});
  sweep(large,
        {"transpose_bytes", {4096, 8192, 16384}, [](tuning& t, int v) { t.transpose_bytes = v; }});
  sweep(large, {"short_run", {128, 256, 384, 512}, [](tuning& t, int v) { t.short_run = v; }});
  sweep(large, {"short_aligned_run", {16, 32, 64, 128, 256}, [](tuning& t, int v) {
                  t.short_aligned_run = v;
                }});
  sweep(large, {"short_bordered_row", {512, 1024, 1536, 2048}, [](tuning& t, int v) {
                  t.short_bordered_row = v;
                }});
  sweep(large, {"thread_chunks", {1, 2, 4, 8}, [](tuning& t, int v) { t.thread_chunks = v; }});
  sweep(large, {"resident_blocks", {256, 512, 1024, 2048, 4096}, [](tuning& t, int v) {
                  t.resident_blocks = v;
                }});
  sweep(large, {"streaming_stores", {0, 1}, [](tuning& t, int v) { t.streaming_stores = v != 0; }});
  sweep(frames, {"small_job", {1 << 16, 1 << 17, 1 << 18, 1 << 19, 1 << 20}, [](tuning& t, int v) {
                   t.small_job = v;
                 }});

  for (const workload& job : large)
    static_cast<void>(measure(bench, job, &best));  // checks the results
  std::printf(
      "\nAdd this row at the top of tuning_table in include/hipblit/detail/backend/tuning.hpp:\n");
  std::printf("    {\"%s\", true, %d, %d, %d, %d, %d, %d, %d, %d, %s},\n", name.c_str(),
              best.tile_bytes, best.transpose_bytes, best.short_run, best.short_aligned_run,
              best.short_bordered_row, best.thread_chunks, best.small_job, best.resident_blocks,
              best.streaming_stores ? "true" : "false");
}

}  // namespace bench
