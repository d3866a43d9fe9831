#include "report.hpp"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>

#include "settings.hpp"

namespace emulator {
namespace {

// Never destroyed, since they are read while the program exits.
std::mutex& guard = *new std::mutex;
auto& launches = *new std::map<std::string, long>;

std::string readable(const std::string& symbol) {
  const std::string mangled = symbol.substr(0, symbol.find('.'));
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name != nullptr ? name.get() : mangled;
}

void report() {
  const std::lock_guard lock(guard);
  const std::string& required = settings().must_launch;
  long total = 0;
  bool any_required = false;
  std::string idle;
  for (const auto& [kernel, count] : launches) {
    total += count;
    if (required.empty() || kernel.find(required) == std::string::npos) continue;
    any_required = true;
    if (count == 0) idle += "\n  " + readable(kernel);
  }
  std::fprintf(stderr, "The GPU was an emulated %s, which ran %ld launches.\n",
               settings().architecture.c_str(), total);
  if (!required.empty() && !any_required) stop("no kernel has '" + required + "' in its name");
  if (!idle.empty()) stop("these kernels were never launched:" + idle);
}

}  // namespace

void note_kernel(const std::string& kernel) {
  const std::lock_guard lock(guard);
  launches.try_emplace(kernel, 0);
}

void note_launch(const std::string& kernel, const counts& counted) {
  const std::lock_guard lock(guard);
  ++launches[kernel];
  if (!settings().prints_counts || counted.stored_bytes == 0) return;
  const auto per_kib = [&](std::int64_t count) {
    return 1024.0 * static_cast<double>(count) / static_cast<double>(counted.stored_bytes);
  };
  std::fprintf(stderr,
               "count: %ld bytes; for each KiB %.1f scalar, %.1f vector, %.1f shared, %.1f global; "
               "%ld waits for stores; %ld loads in flight; %ld fetches of %zu lines; %s\n",
               counted.stored_bytes, per_kib(counted.scalar), per_kib(counted.vector),
               per_kib(counted.shared), per_kib(counted.global), counted.waits_for_stores,
               counted.most_loads_in_flight, counted.fetches(), counted.lines.size(),
               readable(kernel).c_str());
}

void report_at_exit() {
  if (std::atexit(report) != 0) stop("cannot register the report");
}

void stop(const std::string& why, const std::string& kernel) {
  std::fflush(stdout);
  std::fprintf(stderr, "emulator: %s\n", why.c_str());
  if (!kernel.empty()) std::fprintf(stderr, "  in %s\n", readable(kernel).c_str());
  std::_Exit(3);
}

}  // namespace emulator
