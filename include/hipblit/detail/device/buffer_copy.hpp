#pragma once

#include "hipblit/detail/device/lanes.hpp"

namespace hipblit::detail {

/// Byte i of the result is byte `(i + shift) % 16` of `c`.
HIPBLIT_INLINE vector rotate(vector c, int shift) {
  if ((shift & 8) != 0) c = {{c.word[2], c.word[3], c.word[0], c.word[1]}};
  if ((shift & 4) != 0) c = {{c.word[1], c.word[2], c.word[3], c.word[0]}};
  return align_words(c.word[0], c.word[1], c.word[2], c.word[3], c.word[0], shift);
}

/// One thread's share of a contiguous copy: the `slot`-th aligned vector that `dst` touches. The
/// first and last may be leftovers; all between are whole.
template <class Block, class Index>
HIPBLIT_INLINE void copy_slot(const Block& block, address dst, address src, Index bytes,
                              Index slot) {
  const Index offset = slot * vector_bytes - misalignment(dst);
  if (offset >= bytes) return;
  const int from = to_int(greater(-offset, 0));
  const int to = to_int(lesser(bytes - offset, vector_bytes));

  vector c{};
  if (bytes >= vector_bytes) {
    // A leftover is loaded from just inside the source and rotated back, so all share one load.
    const Index inside = clamped(offset, 0, bytes - vector_bytes);
    c = load_anywhere(block, src + inside);
    if (inside != offset) c = rotate(c, misalignment(offset - inside));
  } else {
    // Eight at a time, since sixteen bytes in flight would set the whole kernel's register count.
    HIPBLIT_ROLLED
    for (int half = 0; half < vector_bytes; half += 8) {
      const auto loaded = lane_group<uint32_t, 8>::from([&](int i) -> uint32_t {
        const bool is_wanted = half + i >= from && half + i < to;
        return is_wanted ? block.template load<uint8_t>(src + offset + half + i) : 0;
      });
      const vector next = pack<uint8_t>(loaded);
      c = {{c.word[2], c.word[3], next.word[0], next.word[1]}};
    }
  }
  await(c);
  to - from == vector_bytes ? block.store(dst + offset, c)
                            : store_some(block, dst + offset, c, from, to);
}

/// Copies one buffer: left leftover, whole vectors and right leftover, a thread for each.
struct buffer_copy_kernel {
  static constexpr const char* name = "buffer_copy";

  address dst, src;
  int64_t bytes;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      copy_slot(block, dst, src, bytes, block.index * block_threads + thread);
    });
  }
};

}  // namespace hipblit::detail
