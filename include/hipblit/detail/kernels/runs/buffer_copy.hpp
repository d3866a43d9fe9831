#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// Copies one buffer: left leftover, whole chunks and right leftover, a thread for each.
struct buffer_copy_kernel {
  static constexpr const char* name = "buffer_copy";
  using index_type = std::int64_t;

  address dst, src;
  std::int64_t bytes;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      copy_slot(block, dst, src, bytes, grid_thread<std::int64_t>(block, thread));
    });
  }
};

template <class Executor>
status launch_buffer_copy(const launcher<Executor>& on, address dst, address src,
                          std::int64_t bytes) {
  return on.launch(buffer_copy_kernel{dst, src, bytes},
                   divide_up(slots_for(bytes, dst), block_threads));
}

}  // namespace hipblit::detail
