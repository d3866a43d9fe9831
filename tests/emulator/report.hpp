#pragma once

// What the emulator tells its user. Kernels are given by their symbols.

#include <string>

#include "counts.hpp"

namespace emulator {

void note_kernel(const std::string& kernel);
void note_launch(const std::string& kernel, const counts& counted);

/// Says that the GPU was emulated, and fails the program if a kernel that had to run did not.
void report_at_exit();

/// Prints `why`, and ends the program with a failure.
[[noreturn]] void stop(const std::string& why, const std::string& kernel = "");

}  // namespace emulator
