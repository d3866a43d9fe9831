#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/linear.hpp"
#include "hipblit/detail/launch/launch.hpp"

namespace hipblit::detail {

template <class Executor>
status launch_linear(const Executor& executor, address dst, address src, std::int64_t bytes) {
  return launch(executor, linear_kernel{dst, src, bytes},
                divide_up(slots_for(bytes, dst), block_threads));
}

}  // namespace hipblit::detail
