#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/lanes.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// Byte i of the result is byte `(i + shift) % 16` of `c`.
HIPBLIT_INLINE chunk rotate(chunk c, int shift) {
  if ((shift & 8) != 0) c = {{c.word[2], c.word[3], c.word[0], c.word[1]}};
  if ((shift & 4) != 0) c = {{c.word[1], c.word[2], c.word[3], c.word[0]}};
  return align_words(c.word[0], c.word[1], c.word[2], c.word[3], c.word[0], shift);
}

/// One thread's share of a contiguous copy: the `slot`-th aligned chunk that `dst` touches. The
/// first and last may be leftovers; all between are whole.
template <class Block, class Index>
HIPBLIT_INLINE void copy_slot(const Block& block, address dst, address src, Index bytes,
                              Index slot) {
  const Index offset = slot * chunk_bytes - misalignment(dst);
  if (offset >= bytes) return;
  const int from = to_int(greater(-offset, 0));
  const int to = to_int(lesser(bytes - offset, chunk_bytes));

  chunk c{};
  if (bytes >= chunk_bytes) {
    // A leftover is loaded from just inside the source and rotated back, so all share one load.
    const Index inside = clamped(offset, 0, bytes - chunk_bytes);
    c = load_anywhere(block, src + inside);
    if (inside != offset) c = rotate(c, misalignment(offset - inside));
  } else {
    // Eight at a time, since sixteen bytes in flight would set the whole kernel's register count.
    HIPBLIT_ROLLED
    for (int half = 0; half < chunk_bytes; half += 8) {
      const chunk next =
          load_lanes<8>(block, 1, bit_range(from, to) >> half, evenly{src + offset + half, 1});
      c = {{c.word[2], c.word[3], next.word[0], next.word[1]}};
    }
  }
  renew(c);  // or AMD's compiler waits for the load before each store, and so for the last store
  to - from == chunk_bytes ? block.store(dst + offset, c)
                           : store_some(block, dst + offset, c, from, to);
}

/// Copies one buffer: left leftover, whole chunks and right leftover, a thread for each.
struct buffer_copy_kernel {
  static constexpr const char* name = "buffer_copy";
  using index_type = std::int64_t;

  address dst, src;
  std::int64_t bytes;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      copy_slot(block, dst, src, bytes, block.index * block_threads + thread);
    });
  }
};

template <class Executor>
status launch_buffer_copy(const launcher<Executor>& on, address dst, address src,
                          std::int64_t bytes) {
  return on.moving(2 * static_cast<double>(bytes))
      .launch(buffer_copy_kernel{dst, src, bytes}, divide_up(slots_for(bytes, dst), block_threads));
}

}  // namespace hipblit::detail
