#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/runs/buffer_copy.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

template <class Executor>
status launch_buffer_copy(const Executor& executor, address dst, address src, std::int64_t bytes) {
  return launch(executor, buffer_copy_kernel{dst, src, bytes},
                divide_up(slots_for(bytes, dst), block_threads));
}

}  // namespace hipblit::detail
