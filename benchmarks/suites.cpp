#include "suites.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <hipblit/specializer.hpp>
#include <set>
#include <utility>

namespace bench {
namespace {

void print_heading() {
  std::printf("%-24s %9s %6s %8s  %-13s %s\n", "row", "us", "GB/s", "ceiling", "kernel", "peers");
}

void print(const result& row) {
  std::printf("%-24s %9.1f %6.0f %7.1f%%  %-13s", row.job.name.c_str(), row.microseconds,
              static_cast<double>(row.bytes) / row.microseconds / 1000, row.share(),
              row.tiling.kernel);
  for (const auto* others : {&row.earlier, &row.peers}) {
    for (const auto& [name, share] : *others) std::printf(" %s %.0f%%", name.c_str(), share);
  }
  if (row.first_call_seconds > 0) std::printf(" (first call %.2f s)", row.first_call_seconds);
  std::printf("\n");
}

bool slower(const result& a, const result& b) { return a.share() < b.share(); }

void print_summary(const std::vector<result>& results) {
  const result& worst = *std::min_element(results.begin(), results.end(), slower);
  std::printf("geometric mean %.1f%%, lowest %.1f%% (%s)\n", geometric_mean(results), worst.share(),
              worst.job.name.c_str());
}

template <class Predicate>
void print_percentiles(const std::string& label, const std::vector<result>& sorted,
                       Predicate counts) {
  std::vector<double> shares;
  for (const result& row : sorted) {
    if (counts(row.job)) shares.push_back(row.share());
  }
  if (shares.empty()) return;
  std::printf(
      "%-18s %4zu jobs: median %5.1f%%, 10th percentile %5.1f%%, 5th %5.1f%%, lowest %5.1f%%\n",
      label.c_str(), shares.size(), shares[shares.size() / 2], shares[(shares.size() - 1) / 10],
      shares[(shares.size() - 1) / 20], shares[0]);
}

/// Each row has a specializer of its own, so that its first call pays in full.
void specialize(rig& bench, result& row, const library_calls& calls, int candidates) {
  const hipblit::specializer tuned(candidates);
  const action run = calls.specialized(tuned);
  const auto start = std::chrono::steady_clock::now();
  run();
  row.first_call_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (!bench.gives_right_result(row.job, run))
    throw std::runtime_error(row.job.name + " gave a wrong result through the specializer");
  support::check(tuned.last_problem());
  // Compiling left the GPU idle, so all three are timed now.
  row.earlier.emplace_back(
      "general", 100 * bench.ceiling(row.bytes) / bench.microseconds_for(row.bytes, calls.planned));
  row.microseconds = bench.microseconds_for(row.bytes, run);
  row.ceiling_microseconds = bench.ceiling(row.bytes);
}

}  // namespace

std::vector<workload> filtered(std::vector<workload> jobs, const options& chosen) {
  const auto misses = [&](const workload& job) {
    return job.name.find(chosen.filter) == std::string::npos;
  };
  jobs.erase(std::remove_if(jobs.begin(), jobs.end(), misses), jobs.end());
  if (jobs.empty())
    throw std::runtime_error("no benchmark has '" + chosen.filter + "' in its name");
  return jobs;
}

result measure(rig& bench, workload job, const options& chosen) {
  bench.load(job);
  const library_calls calls = with_hipblit(job, bench.memory());
  if (!bench.gives_right_result(job, calls.planned))
    throw std::runtime_error(job.name + " gave a wrong result: " + job.describe());
  const std::int64_t bytes = bench.bytes_moved(job);
  result row{std::move(job),
             bytes,
             bench.microseconds_for(bytes, calls.planned),
             bench.ceiling(bytes),
             calls.tiling(device_tuning()),
             {},
             {}};
  if (chosen.specialized_candidates > 0)
    specialize(bench, row, calls, chosen.specialized_candidates);
  for (const earlier_commit& commit : chosen.against) {
    const action run = commit.calls(row.job, bench.memory()).planned;
    if (run && bench.gives_right_result(row.job, run))
      row.earlier.emplace_back(commit.name,
                               100 * row.ceiling_microseconds / bench.microseconds_for(bytes, run));
  }
  return row;
}

double geometric_mean(const std::vector<result>& results) {
  double sum = 0;
  for (const result& row : results) sum += std::log(row.share());
  return std::exp(sum / static_cast<double>(results.size()));
}

std::vector<result> run_rows(rig& bench, std::vector<workload> jobs, const options& chosen) {
  jobs = filtered(std::move(jobs), chosen);
  for (const peer& other : native_peers()) {
    if (other.prepare == nullptr) std::printf("%s is absent\n", other.name);
  }
  print_heading();
  std::vector<result> results;
  for (workload& job : jobs) {
    result row = measure(bench, std::move(job), chosen);
    for (const peer& other : native_peers()) {
      const action run = chosen.has_peers && other.prepare != nullptr
                             ? other.prepare(row.job, bench.memory())
                             : action();
      if (!run) continue;
      if (!bench.gives_right_result(row.job, run))
        throw std::runtime_error(std::string(other.name) + " gave a wrong result for " +
                                 row.job.name);
      row.peers.emplace_back(
          other.name, 100 * row.ceiling_microseconds / bench.microseconds_for(row.bytes, run));
    }
    print(row);
    results.push_back(std::move(row));
  }
  print_summary(results);
  return results;
}

std::vector<result> run_sweep(rig& bench, const options& chosen) {
  std::vector<result> results;
  std::set<std::string> families;
  for (int i = 0; i < chosen.count + chosen.count / 6; ++i) {
    workload job = (i < chosen.count ? random_workload : random_inference_workload)(
        chosen.seed, i, static_cast<double>(chosen.scale));
    if (job.name.find(chosen.filter) == std::string::npos) continue;
    families.insert(job.family);
    results.push_back(measure(bench, std::move(job), chosen));
  }
  std::sort(results.begin(), results.end(), slower);
  for (const std::string& family : families)
    print_percentiles(family, results, [&](const workload& job) { return job.family == family; });
  print_percentiles("converting", results, [](const workload& job) { return job.converts(); });
  print_percentiles("all", results, [](const workload& /*job*/) { return true; });
  std::printf("the worst, from source to destination, each [shape]/[strides]+misalignment\n");
  for (std::size_t i = 0; i < std::min<std::size_t>(20, results.size()); ++i) {
    std::printf("%5.1f%% %-13s %-13s %s\n", results[i].share(), results[i].job.name.c_str(),
                results[i].tiling.kernel, results[i].job.describe().c_str());
  }
  return results;
}

void run_small_jobs(rig& bench, const options& chosen) {
  using mode = hipblit::border_mode;
  workload buffer = copy_of("buffer", 1, packed({65536}).shifted(5), packed({65536}).shifted(3));
  buffer.kind = operation::buffer;
  const std::vector<workload> jobs = {
      buffer,
      copy_of("crop", 1, packed({256, 251}), packed({256, 300}).narrowed(251)),
      copy_of("transpose", 4, packed({128, 128}), packed({128, 128}).permuted({1, 0})),
      pad_of("constant-border", 1, packed({128, 128, 3}), {9, 9, 0}, {9, 9, 0}, mode::constant),
      pad_of("reflect-border", 1, packed({32, 32, 3}), {4, 4, 0}, {4, 4, 0}, mode::reflect101),
      concat_of("concat-2", 2, columns(48, {512, 64}), 1),
      concat_of("concat-4", 1, columns(16, {1001, 999, 1003, 997}), 1),
      concat_of("concat-3+1", 1, columns(16384, {3, 1}), 1),
      split_of("split-3", 2, columns(4, {4096, 1024, 1024}), 1),
  };
  std::printf("%-18s %10s %10s %10s   (times an empty kernel's launch)\n", "job", "empty, us",
              "plan.run", "one-shot");
  for (workload& job : filtered(jobs, chosen)) {
    const workload checked = measure(bench, job).job;
    const library_calls calls = with_hipblit(checked, bench.memory());
    // The host's speed drifts, so each ratio is of neighbouring measurements.
    std::vector<double> empty;
    std::vector<double> planned;
    std::vector<double> one_shot;
    for (int round = 0; round < 21; ++round) {
      empty.push_back(rig::microseconds_per_call(rig::launch_empty_kernel));
      planned.push_back(rig::microseconds_per_call(calls.planned) / empty.back());
      one_shot.push_back(rig::microseconds_per_call(calls.one_shot) / empty.back());
    }
    std::printf("%-18s %10.2f %10.2f %10.2f\n", job.name.c_str(), median(empty), median(planned),
                median(one_shot));
  }
}

void run_growth(rig& bench, const options& chosen) {
  const auto jobs_at = [&](std::int64_t n) {
    const auto count = static_cast<std::size_t>(n);
    std::vector<tensor> items;
    items.reserve(1000 * count);
    for (std::int64_t i = 0; i < 1000 * n; ++i) items.push_back(packed({1 + i % 64, 512}));
    const workload ragged = ragged_of("ragged-items", 4, {64, 512}, items);
    return filtered({pad_of("border-bytes", 1, packed({16 * n, 1080, 1920, 3}), {0, 7, 7, 0},
                            {0, 7, 7, 0}, hipblit::border_mode::reflect101),
                     concat_of("concat-bytes", 1, columns(25'000'000 * n, {3, 1}), 1),
                     concat_of("concat-inputs", 2, columns(256, ints(200 * count, 512)), 1),
                     split_of("split-outputs", 2, columns(256, ints(200 * count, 512)), 1), ragged,
                     batch_of("batch-entries", 500'000 * n, 1, 256)},
                    chosen);
  };
  const auto times = [&](const workload& job) {
    const result row = measure(bench, job);
    return std::pair(rig::host_microseconds(with_hipblit(row.job, bench.memory()).one_shot),
                     row.microseconds);
  };
  const std::vector<workload> small = jobs_at(1);
  const std::vector<workload> large = jobs_at(10);
  std::printf("%-16s %9s %9s %6s %10s %10s %6s\n", "ten times the", "host, us", "then", "ratio",
              "device, us", "then", "ratio");
  for (std::size_t i = 0; i < small.size(); ++i) {
    const auto [host, device] = times(small[i]);
    const auto [more_host, more_device] = times(large[i]);
    std::printf("%-16s %9.1f %9.1f %6.1f %10.1f %10.1f %6.1f\n", small[i].name.c_str(), host,
                more_host, more_host / host, device, more_device, more_device / device);
  }
}

}  // namespace bench
