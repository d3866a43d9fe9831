#pragma once

#include <cstdint>

namespace hipblit {

/// How a plan cuts its work into launches. It is there to be read in logs and
/// tests: the choices may change in any release.
struct tiling {
  int launches = 0;  ///< 0 for empty work, a failed plan, or a GPU that is not there
  double expected_microseconds = 0;  ///< at the speed of a memcpy
  // The rest describes the launch that has the most blocks.
  const char* kernel = "none";
  std::int64_t blocks = 0;
  int threads = 0;  ///< in a block
  int shared_bytes = 0;
};

}  // namespace hipblit
