// A program of its own, because the macro must be the same in all of a program's files.

#define HIPBLIT_CHECK_POINTERS
#include <cstdio>
#include <cstring>
#include <hipblit/copy.hpp>

#include "support/memory.hpp"

int main() {
  const support::buffer<char> device(32);
  const char on_stack[16] = "on the stack";
  support::check(hipblit::copy(device.data(), device.data() + 16, 16));

  // Some systems let the GPU read any memory. There the copy must work.
  const hipblit::status result = hipblit::copy(device.data(), on_stack, 16);
  std::printf("%s\n", result.ok() ? "this GPU reaches pageable memory" : result.message());
  if (result.ok()) return std::memcmp(device.read().data(), on_stack, 16) == 0 ? 0 : 1;
  return std::strcmp(result.message(),
                     "copy: the source is not in memory that the GPU can reach") == 0
             ? 0
             : 1;
}
