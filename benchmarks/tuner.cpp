// Finds a card's tuning row: first the values that shape a launch, each in turn with the others
// held, and then the weights with which candidates are compared.

#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cost_fit.hpp"
#include "suites.hpp"

namespace bench {
namespace {

using hipblit::detail::tuning;
using nlohmann::json;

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

/// Calls `f` with each job that the weights are fitted to.
template <class F>
void for_each_job(double scale, std::uint64_t seed, int count, F f) {
  for (const auto& rows : {standard_workloads(scale), combined_workloads(scale),
                           quantized_workloads(scale), cached_workloads()}) {
    for (const workload& job : rows) {
      if (job.kind != operation::batch && job.kind != operation::buffer) f(job);
    }
  }
  for (int i = 0; i < count; ++i) f(random_workload(seed, i, scale));
}

/// Keeps a value only if the standard rows are clearly faster with it.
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
    std::printf(" %d: %+.1f%%", +value, 100 * (base / time - 1));
    if (time >= least) continue;
    least = time;
    best = trial;
  }
  std::printf("\n");
}

json measure_card(const options& chosen) {
  const auto scale = static_cast<double>(chosen.scale > 0 ? chosen.scale : default_scale());
  rig bench;
  tuning best = device_tuning();
  if (chosen.filter != "weights") {
    std::vector<workload> rows = standard_workloads(scale);
    try_values(bench, rows, best, "tile_bytes", &tuning::tile_bytes, {8192, 12288, 16384});
    try_values(bench, rows, best, "setup_bytes", &tuning::setup_bytes, {40, 56, 80, 120});
#if defined(HIPBLIT_HIP)
    try_values(bench, rows, best, "die_blocks", &tuning::die_blocks, {1, 4, 16, 64});
    try_values(bench, rows, best, "streams", &tuning::streams, {false, true});
#endif
  }

  json times;
  for_each_job(scale, chosen.seed, chosen.count, [&](workload job) {
    bench.load(job);
    const std::int64_t bytes = bench.bytes_moved(job);
    tuning tuned = best;
    tuned.forced = 0;
    const library_calls calls = with_hipblit(job, bench.memory(), &tuned);
    json& row =
        times[job.name] = {{"ceiling", bench.ceiling(bytes)}, {"description", job.describe()}};
    for (const int count = calls.tiling(tuned).candidates; tuned.forced < count; ++tuned.forced) {
      const hipblit::tiling planned = calls.tiling(tuned);
      row["kernels"].push_back(planned.kernel);
      row["microseconds"].push_back(bench.microseconds_for(bytes, calls.planned, 3));
    }
  });
  return {{"architecture", architecture()},
          {"scale", scale},
          {"seed", chosen.seed},
          {"count", chosen.count},
          {"units", best.units},
          {"dies", best.dies},
          {"tile_bytes", best.tile_bytes},
          {"setup_bytes", best.setup_bytes},
          {"streams", best.streams},
          {"die_blocks", best.die_blocks},
          {"times", times}};
}

void print_row(const std::string& name, const tuning& row) {
  std::array<float, sizeof row.cost / sizeof(float)> weights{};
  std::memcpy(weights.data(), &row.cost, sizeof weights);
  std::printf(
      "\nAdd this row at the top of tuning_table in include/hipblit/detail/backend/tuning.hpp:\n"
      "    {\"%s\", true, %d, %d, %d, %d, %d, %d, %s, %d,\n     {",
      name.c_str(), row.units, row.dies, row.cache_mib, row.tile_bytes, row.setup_bytes,
      row.tiny_bytes, row.streams ? "true" : "false", row.die_blocks);
  for (const float& weight : weights)
    std::printf("%#.3gF%s", weight, &weight == &weights.back() ? "}},\n" : ", ");
}

}  // namespace

void run_tuner(const options& chosen) {
  std::ifstream kept(chosen.times);
  if (!kept && !support::gpu_present())
    throw std::runtime_error("the tuner needs a GPU, or --times with an earlier run's file");
  const json card = kept ? json::parse(kept) : measure_card(chosen);
  if (!kept.is_open() && !chosen.times.empty()) {
    if (!(std::ofstream(chosen.times) << card << '\n'))
      throw std::runtime_error("cannot write " + chosen.times);
    std::printf("Wrote the times. Run the same command again to fit them, which needs no GPU.\n");
    return;
  }

  const std::string name = card["architecture"];
  tuning row = hipblit::detail::tuning_for(name.c_str());
  row.units = card["units"];
  row.dies = card["dies"];
  row.tile_bytes = card["tile_bytes"];
  row.setup_bytes = card["setup_bytes"];
  row.streams = card["streams"];
  row.die_blocks = card["die_blocks"];

  std::vector<timed_job> jobs;
  for_each_job(card["scale"], card["seed"], card["count"], [&](workload job) {
    const timed_job timed{job.name, with_hipblit(job, imagined_arenas(job)).tiling,
                          card["times"].at(job.name)["microseconds"]};
    tuning first = row;
    first.forced = 0;
    if (timed.microseconds.size() == static_cast<std::size_t>(timed.tiling(first).candidates))
      jobs.push_back(timed);
  });
  const double before = regret(jobs, row);
  row.cost = fit_costs(jobs, row);
  std::printf(
      "On %zu jobs, the choice took %.3f times as long as the best candidate, and now takes "
      "%.3f.\n",
      jobs.size(), before, regret(jobs, row));
  print_row(name, row);
}

}  // namespace bench
