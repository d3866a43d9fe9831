#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rig.hpp"

namespace bench {

/// The module that scripts/bench has built from another commit's headers.
class earlier_commit {
 public:
  explicit earlier_commit(const std::string& module);

  std::string name;
  [[nodiscard]] timed_calls calls(const workload& job, arenas at) const;
  /// One of its functions. Throws if it has none of that name.
  [[nodiscard]] void* find(const char* function) const;

 private:
  void* module_;
};

struct options {
  std::string filter;  ///< part of a name
  std::int64_t scale = 1;
  std::uint64_t seed = 1;
  int count = 600;  ///< of random jobs
  bool has_peers = true;
  std::vector<earlier_commit> against;
  int specialized_candidates = 0;  ///< 0 for the general kernels
};

struct result {
  workload job;
  std::int64_t bytes;
  double microseconds, ceiling_microseconds;
  hipblit::tiling tiling;
  std::vector<std::pair<std::string, double>> peers, earlier;  ///< shares of the ceiling
  double first_call_seconds = 0;                               ///< through a specializer

  [[nodiscard]] double share() const { return 100 * ceiling_microseconds / microseconds; }
};

/// Those that `chosen` names. Throws if there is none.
std::vector<workload> filtered(std::vector<workload> jobs, const options& chosen);

/// Checks hipblit's result, which throws if it is wrong, and times it. Beside a specializer's,
/// the general kernels count as an earlier commit.
result measure(rig& bench, workload job, const options& chosen = {});

double geometric_mean(const std::vector<result>& results);

// Each prints a table.
std::vector<result> run_rows(rig& bench, std::vector<workload> jobs, const options& chosen);
std::vector<result> run_sweep(rig& bench, const options& chosen);
void run_small_jobs(rig& bench, const options& chosen);
void run_growth(rig& bench, const options& chosen);
void run_overlap_growth();
void run_serving(rig& bench);
void run_resizing(rig& bench, const options& chosen);
void run_planning(rig& bench, const options& chosen);
void run_tuner(rig& bench, const options& chosen);
void print_losses(const std::vector<result>& results);

void write_json(const std::string& path, const std::vector<result>& results);

}  // namespace bench
