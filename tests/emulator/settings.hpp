#pragma once

// What the environment asks of the emulator. docs/testing.md describes each variable.

#include <cstdlib>
#include <string>

namespace emulator {

struct environment {
  std::string architecture = get("HIPBLIT_EMULATE", "gfx90a");
  std::string disassembler = get("HIPBLIT_EMULATOR_DISASSEMBLER", "llvm-objdump-22");
  std::string must_launch = get("HIPBLIT_EMULATOR_MUST_LAUNCH", "");
  bool prints_counts = !get("HIPBLIT_EMULATOR_COUNT", "").empty();

  /// 9 for gfx90a and gfx942, 10 for gfx1030, and so on.
  int generation = std::stoi(architecture.substr(3, architecture.size() - 5));

 private:
  static std::string get(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return value != nullptr ? value : otherwise;
  }
};

inline const environment& settings() {
  static const environment& read = *new environment;  // outlives the runtime's exit handlers
  return read;
}

}  // namespace emulator
