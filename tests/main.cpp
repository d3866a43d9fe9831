// With --gpu, runs the GPU's tests or exits with CTest's code for a skip. Otherwise takes Catch2's
// own arguments; with none it runs all that this machine can, and says what it left out.

#define CATCH_CONFIG_RUNNER
#include <cstdio>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"

int main(int count, char** words) {
  std::vector<const char*> arguments(words, words + count);
  const bool gpu_only = count > 1 && std::string(words[1]) == "--gpu";
  if (gpu_only) arguments[1] = "[gpu]";
  if (!support::gpu_present() && (gpu_only || count == 1)) {
    std::puts("SKIPPED: the GPU's tests, because there is no GPU or this is not a GPU build");
    if (gpu_only) return 77;
    arguments.push_back("~[gpu]~[large]");
  }
  return Catch::Session().run(static_cast<int>(arguments.size()), arguments.data()) == 0 ? 0 : 1;
}
