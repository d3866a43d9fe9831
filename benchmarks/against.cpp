// Times today's headers beside those of earlier commits.

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "suites.hpp"

namespace bench {

earlier_commit::earlier_commit(const std::string& module)
    : name(std::filesystem::path(module).stem()),
      module_(dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (module_ == nullptr) throw std::runtime_error(dlerror());  // NOLINT(concurrency-mt-unsafe)
}

void* earlier_commit::find(const char* function) const {
  void* found = dlsym(module_, function);
  if (found == nullptr) throw std::runtime_error(name + " has no " + function);
  return found;
}

timed_calls earlier_commit::calls(const workload& job, arenas at) const try {
  timed_calls made;
  reinterpret_cast<decltype(&with_earlier_hipblit)>(find("with_earlier_hipblit"))(job, at, made);
  return made;
} catch (const std::runtime_error& refusal) {
  std::printf("%s refuses %s: %s\n", name.c_str(), job.name.c_str(), refusal.what());
  return {};
}

void print_losses(const std::vector<result>& results) {
  constexpr double noise = 2;
  const auto by_share = [](const auto& a, const auto& b) { return a.second < b.second; };
  std::printf("rows that fell by over %.0f points\n", noise);
  for (const result& row : results) {
    const auto best = std::max_element(row.earlier.begin(), row.earlier.end(), by_share);
    if (best == row.earlier.end() || best->second <= row.share() + noise) continue;
    std::printf("%-24s %5.1f%%, from %5.1f%% in %s\n", row.job.name.c_str(), row.share(),
                best->second, best->first.c_str());
  }
}

void run_planning(rig& bench, const options& chosen) {
  const auto best_of = [](const timed_calls& calls) {
    double best = rig::microseconds_per_call(calls.planning);
    for (int round = 1; round < 5; ++round)
      best = std::min(best, rig::microseconds_per_call(calls.planning));
    return best;
  };
  std::printf("the host's time for a one-shot call, without its launches\n");
  for (workload& job : filtered(planning_workloads(), chosen)) {
    bench.load(job);
    std::printf("%-24s %7.2f us ", job.name.c_str(), best_of(with_hipblit(job, bench.memory())));
    for (const earlier_commit& commit : chosen.against)
      std::printf(" %s %.2f", commit.name.c_str(), best_of(commit.calls(job, bench.memory())));
    std::printf("\n");
  }
}

}  // namespace bench
