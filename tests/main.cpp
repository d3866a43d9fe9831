// Takes Catch2's arguments. With none it runs all that this machine can, and says what it left out.

#define CATCH_CONFIG_RUNNER
#include <cstdio>
#include <vector>

#include "tests/support/catch.hpp"

int main(int count, char** words) {
  std::vector<const char*> arguments(words, words + count);
  if (count == 1 && !support::gpu_present()) {
    std::puts("SKIPPED: the GPU's tests, because there is no GPU or this is not a GPU build");
    arguments.push_back("~[gpu]~[large-gpu]~[large]");
  }
  return Catch::Session().run(static_cast<int>(arguments.size()), arguments.data()) == 0 ? 0 : 1;
}
