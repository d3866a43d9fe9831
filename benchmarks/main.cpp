#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "suites.hpp"

namespace {

constexpr const char* usage = R"(usage: scripts/bench [SUITE] [OPTION...] [FILTER]
Times hipblit as a share of a device memcpy that moves as many bytes. Results are checked first.
  (no suite)   the standard rows, beside their native peers
  --peers      the same with PyTorch, eager and compiled; writes a table and a chart
  --sweep      random shapes; takes --seed N and --count N (of each operation)
  --layouts    the same for permutes, flips, conversions and requantizing
  --frame      the border and concat rows at batch 1, with a cold cache
  --small      the cost of a small job, against an empty kernel's launch
  --growth     ten times the bytes, inputs or entries
  --overlap    the host's check of 10^4 to 10^6 outputs of a split
  --serving    small lookups in a graph, mixed frames, and a swap to pinned memory
  --types      conversions of types known only at run time, beside typed ones
  --tune       tries the tuning values, and prints a row for this card
  --portable   as the first word, under nvcc: with HIPBLIT_PORTABLE, as AMD would run it
  --json FILE  also write the results of the rows, a sweep or the frames
  --scale N    N times the usual batch, for a card with a large cache
  FILTER       only names that contain this
)";

constexpr const char* suites[] = {"--sweep",   "--layouts", "--frame", "--small", "--growth",
                                  "--overlap", "--serving", "--types", "--tune"};

std::int64_t positive(const std::string& option, const std::string& text) {
  if (text.empty() || text.size() > 9 ||
      text.find_first_not_of("0123456789") != std::string::npos || std::stoi(text) == 0) {
    throw std::runtime_error(option + " takes a positive number, not '" + text + "'");
  }
  return std::stoi(text);
}

int run(const std::vector<std::string>& arguments) {
  bench::options chosen;
  chosen.scale = 0;
  std::string suite;
  std::string json;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const auto value = [&] {
      if (++i == arguments.size()) throw std::runtime_error(word + " needs a value");
      return arguments[i];
    };
    if (word == "--help") return std::fputs(usage, stdout) < 0 ? 1 : 0;
    if (std::count(std::begin(suites), std::end(suites), word) > 0) {
      suite = word;
    } else if (word == "--json") {
      json = value();
    } else if (word == "--scale") {
      chosen.scale = positive(word, value());
    } else if (word == "--seed") {
      chosen.seed = static_cast<std::uint64_t>(positive(word, value()));
    } else if (word == "--count") {
      chosen.count = static_cast<int>(positive(word, value()));
    } else if (word[0] == '-') {
      throw std::runtime_error("unknown option " + word + "; try --help");
    } else {
      chosen.filter = word;
    }
  }
  const bool has_results =
      suite.empty() || suite == "--sweep" || suite == "--layouts" || suite == "--frame";
  if (!json.empty() && !has_results) throw std::runtime_error(suite + " writes no JSON");
  if (!support::gpu_present())
    throw std::runtime_error("the benchmarks need a GPU, and none was found");
  if (chosen.scale == 0) chosen.scale = bench::default_scale();

  std::printf("%s\n", bench::device_name().c_str());
  bench::rig rig;
  std::vector<bench::result> results;
  if (suite.empty()) results = run_rows(rig, chosen);
  if (suite == "--sweep") results = run_sweep(rig, chosen);
  if (suite == "--layouts") results = run_layouts(rig, chosen);
  if (suite == "--frame") results = run_frames(rig, chosen);
  if (suite == "--small") run_small_jobs(rig, chosen);
  if (suite == "--growth") run_growth(rig, chosen);
  if (suite == "--overlap") bench::run_overlap_growth();
  if (suite == "--serving") run_serving(rig);
  if (suite == "--types") run_types(rig, chosen);
  if (suite == "--tune") run_tuner(rig, chosen);
  if (!json.empty()) write_json(json, results);
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
  }
}
