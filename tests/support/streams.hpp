#pragma once

#include "support/wait.hpp"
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

using support::hold_stream;

}  // namespace test
