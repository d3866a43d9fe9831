#pragma once

#include "tests/support/catch.hpp"

namespace test {

struct owned_stream {
  hipStream_t handle = nullptr;

  explicit owned_stream(unsigned flags = hipStreamNonBlocking) {
    support::check(hipStreamCreateWithFlags(&handle, flags));
  }
  owned_stream(const owned_stream&) = delete;
  owned_stream& operator=(const owned_stream&) = delete;
  ~owned_stream() { static_cast<void>(hipStreamDestroy(handle)); }
};

/// Keeps the null stream busy, so that the calls that follow queue up.
static __global__ void hold_stream(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

}  // namespace test
