#include <cstdio>
#include <cxxopts.hpp>
#include <string>
#include <vector>

#include "suites.hpp"

namespace {

cxxopts::Options flags() {
  cxxopts::Options all("scripts/bench",
                       "Times hipblit as a share of a device memcpy that moves as many bytes. "
                       "Results are checked first.\n"
                       "Before the others, --portable (under nvcc) builds it as AMD would run it, "
                       "--peers adds PyTorch, and each --against REV adds an earlier commit.\n");
  all.add_options("suites")("standard",
                            "large jobs of every kind, beside their native peers (the default)")(
      "combined", "jobs in which several features meet")(
      "quantized", "fp8 with scales on the device")("inference",
                                                    "computed scales, the MX formats and pages")(
      "cached", "one frame or one layer, which the cache holds")(
      "resizing", "frames and boxes into a batch")("sweep", "calls that are drawn at random")(
      "small", "the cost of a small job, against an empty kernel's launch")(
      "planning", "the host's time to plan a call")("growth",
                                                    "ten times the bytes, inputs or entries")(
      "overlap", "the host's check of 10^4 to 10^6 outputs of a split")(
      "serving", "a decoding step in a graph, mixed frames, and a swap to pinned memory")(
      "tune", "tries each threshold on many jobs, and prints a tuning row for this card");
  all.add_options()("json", "also write the rows or the sweep there", cxxopts::value<std::string>(),
                    "FILE")("module", "an earlier commit, as --against builds it",
                            cxxopts::value<std::vector<std::string>>(), "FILE")(
      "scale", "N times the usual batch, for a card with a large cache",
      cxxopts::value<std::uint16_t>()->default_value("0"),
      "N")("seed", "of the random calls", cxxopts::value<std::uint32_t>()->default_value("1"), "N")(
      "count", "of the random calls; a sixth more are those of --inference",
      cxxopts::value<std::uint16_t>()->default_value("600"), "N")(
      "specialized", "through a specializer that compiles N candidates, beside the general kernels",
      cxxopts::value<std::uint8_t>()->implicit_value("8")->default_value("0"),
      "N")("alone", "leave out the native peers")("filter", "only names that contain this",
                                                  cxxopts::value<std::string>()->default_value(""))(
      "help", "print this");
  all.parse_positional("filter");
  all.positional_help("[FILTER]");
  return all;
}

void run(const cxxopts::ParseResult& given) {
  bench::options chosen{given["filter"].as<std::string>(),
                        given["scale"].as<std::uint16_t>(),
                        given["seed"].as<std::uint32_t>(),
                        given["count"].as<std::uint16_t>(),
                        given.count("alone") == 0,
                        {},
                        given["specialized"].as<std::uint8_t>()};
  if (given.count("module") > 0) {
    for (const std::string& path : given["module"].as<std::vector<std::string>>())
      chosen.against.emplace_back(path);
  }
  bool any_suite = false;
  const auto wants = [&](const char* suite) {
    any_suite = any_suite || given.count(suite) > 0;
    return given.count(suite) > 0;
  };
  if (!support::gpu_present())
    throw std::runtime_error("the benchmarks need a GPU, and none was found");
  if (chosen.scale == 0) chosen.scale = bench::default_scale();
  const auto scale = static_cast<double>(chosen.scale);

  std::printf("%s\n", bench::device_name().c_str());
  bench::rig rig;
  std::vector<bench::result> results;
  const auto keep = [&](const std::vector<bench::result>& more) {
    results.insert(results.end(), more.begin(), more.end());
  };
  if (wants("tune")) run_tuner(rig, chosen);
  if (wants("planning")) run_planning(rig, chosen);
  if (wants("small")) run_small_jobs(rig, chosen);
  if (wants("growth")) run_growth(rig, chosen);
  if (wants("overlap")) bench::run_overlap_growth();
  if (wants("resizing")) run_resizing(rig, chosen);
  if (wants("serving")) run_serving(rig);
  if (wants("combined")) keep(run_rows(rig, bench::combined_workloads(scale), chosen));
  if (wants("quantized")) keep(run_rows(rig, bench::quantized_workloads(scale), chosen));
  if (wants("inference")) keep(run_rows(rig, bench::inference_workloads(scale), chosen));
  if (wants("cached")) keep(run_rows(rig, bench::cached_workloads(), chosen));
  if (wants("sweep")) keep(run_sweep(rig, chosen));
  if (wants("standard") || !any_suite)
    keep(run_rows(rig, bench::standard_workloads(scale), chosen));
  if ((!chosen.against.empty() || chosen.specialized_candidates > 0) && !results.empty())
    bench::print_losses(results);
  if (given.count("json") > 0) write_json(given["json"].as<std::string>(), results);
}

}  // namespace

int main(int count, char** arguments) try {
  cxxopts::Options all = flags();
  const cxxopts::ParseResult given = all.parse(count, arguments);
  if (given.count("help") > 0) return std::fputs(all.help().c_str(), stdout) < 0 ? 1 : 0;
  run(given);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
