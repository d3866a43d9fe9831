#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rig.hpp"

namespace bench {

struct options {
  std::string filter;  ///< part of a name
  std::int64_t scale = 1;
  std::uint64_t seed = 1;
  int count = 600;    ///< of random jobs
  std::string times;  ///< the tuner's file
  bool has_peers = true;
};

struct result {
  workload job;
  std::int64_t bytes;
  double microseconds, ceiling_microseconds;
  hipblit::tiling tiling;
  std::vector<std::pair<std::string, double>> peers;  ///< shares of the ceiling

  [[nodiscard]] double share() const { return 100 * ceiling_microseconds / microseconds; }
};

/// Those that `chosen` names. Throws if there is none.
std::vector<workload> filtered(std::vector<workload> jobs, const options& chosen);

/// Checks hipblit's result, which throws if it is wrong, and times it.
result measure(rig& bench, workload job);

double geometric_mean(const std::vector<result>& results);

// Each prints a table.
std::vector<result> run_rows(rig& bench, std::vector<workload> jobs, const options& chosen);
std::vector<result> run_sweep(rig& bench, const options& chosen);
void run_small_jobs(rig& bench, const options& chosen);
void run_growth(rig& bench, const options& chosen);
void run_overlap_growth();
void run_serving(rig& bench);
void run_resizing(rig& bench, const options& chosen);
/// It needs a GPU only if the file of times is not there yet.
void run_tuner(const options& chosen);

void write_json(const std::string& path, const std::vector<result>& results);

}  // namespace bench
