#pragma once

// Reads and writes of one vector. Each touches exactly the bytes that it is asked for.

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// How far into its aligned vector an address lies.
HIPBLIT_INLINE constexpr int misalignment(address at) { return to_int(at & (vector_bytes - 1)); }

/// Waits for a load before the first store. AMD counts loads and stores together, so a later wait
/// would also stall on that store.
HIPBLIT_INLINE void await(const vector& loaded) {
  HIPBLIT_EACH(i, 4) await(loaded.word[i]);
}

/// The vector that starts `shift % 4` bytes into five consecutive words.
HIPBLIT_INLINE vector align_words(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e,
                                  int shift) {
  return {{align_bytes(a, b, shift), align_bytes(b, c, shift), align_bytes(c, d, shift),
           align_bytes(d, e, shift)}};
}

/// The word that holds byte `at`. Selected, since a run-time index would spill the vector.
HIPBLIT_INLINE uint32_t word_holding(vector c, int at) {
  const uint32_t even = (at & 8) != 0 ? +c.word[2] : +c.word[0];
  const uint32_t odd = (at & 8) != 0 ? +c.word[3] : +c.word[1];
  return (at & 4) != 0 ? odd : even;
}

/// The 16 bytes at any address.
template <class Block>
HIPBLIT_INLINE vector load_anywhere(const Block& block, address at) {
  // Threads that run in step take one way together, or each way would wait for the last's loads.
  if (block.loads_unaligned || block.all(misalignment(at) == 0))
    return block.template load<vector>(at);

  // Three whole words always lie inside. The rest is one more word, or the ends of two.
  const int skew = misalignment(at) & 3;
  const address base = at - skew;
  const auto b = block.template load<uint32_t>(base + 4);
  const auto c = block.template load<uint32_t>(base + 8);
  const auto d = block.template load<uint32_t>(base + 12);
  if (block.all(skew == 0)) return {{block.template load<uint32_t>(base), b, c, d}};

  const bool odd = (skew & 1) != 0;
  const uint32_t first = odd ? block.template load<uint8_t>(at) : 0U;
  const uint32_t last = odd ? block.template load<uint8_t>(at + 15) : 0U;
  const uint32_t low = skew == 0 ? block.template load<uint16_t>(base) : 0U;
  const uint32_t head = skew < 3 ? block.template load<uint16_t>(base + 2) : 0U;
  const uint32_t tail = skew > 1 ? block.template load<uint16_t>(base + 16) : 0U;
  return align_words(low | first << 8 * skew | head << 16, b, c, d, tail | last << 8 * (skew & 2),
                     skew);
}

HIPBLIT_INLINE uint64_t join_words(uint32_t low, uint32_t high) {
  return low | uint64_t{high} << 32;
}

/// A size in bytes, as a type.
template <int Bytes>
struct size_tag {
  static constexpr int bytes = Bytes;
};

/// Calls `f(size_tag<bytes>)`, where `bytes` is a power of two from `Least` to `Most`.
template <int Least, int Most, class F>
HIPBLIT_INLINE void with_size(int bytes, F f) {
  if constexpr (Least < Most) {
    if (bytes != Most) return with_size<Least, Most / 2>(bytes, f);
  }
  f(size_tag<Most>{});
}

/// The first `Bytes` of a vector, from a multiple of that number.
template <int Bytes, class Block>
HIPBLIT_INLINE vector load_aligned(const Block& block, address at) {
  if constexpr (Bytes == vector_bytes) {
    return block.template load<vector>(at);
  } else if constexpr (Bytes == 8) {
    const auto pair = block.template load<narrow_vector<uint64_t>>(at).word;
    return {{static_cast<uint32_t>(pair), static_cast<uint32_t>(pair >> 32)}};
  } else {
    return {{block.template load<unsigned_of<Bytes>>(at)}};
  }
}

template <int Bytes, class Block>
HIPBLIT_INLINE void store_aligned(const Block& block, address at, const vector& v) {
  if constexpr (Bytes == vector_bytes) {
    block.store(at, v);
  } else if constexpr (Bytes == 8) {
    block.store(at, narrow_vector<uint64_t>{join_words(v.word[0], v.word[1])});
  } else {
    block.store(at, static_cast<unsigned_of<Bytes>>(v.word[0]));
  }
}

/// Writes bytes `from` up to `to` of `c` to the aligned vector `at`: at least one, but not all.
/// Both are multiples of `grain`.
template <bool Pairs = false, class Block>
HIPBLIT_INLINE void store_some(const Block& block, address at, vector c, int from, int to,
                               int grain = 1) {
  HIPBLIT_UNROLL
  for (int byte = 0; byte < vector_bytes; byte += 8) {
    const bool low = from <= byte && byte + 4 <= to;
    const bool high = from <= byte + 4 && byte + 8 <= to;
    // In one piece, so that an element of 8 bytes that two rows are scattered to comes from one.
    const bool both = Pairs && low && high;
    if (both) block.store(at + byte, join_words(c.word[byte / 4], c.word[byte / 4 + 1]));
    if (low && !both) block.store(at + byte, c.word[byte / 4]);
    if (high && !both) block.store(at + byte + 4, c.word[byte / 4 + 1]);
  }
  if (grain >= 4 || ((from | to) & 3) == 0) return;

  const uint32_t head = word_holding(c, from);
  const int pair = (from + 1) & ~1;
  if (grain == 1 && (from & 1) != 0)
    block.store(at + from, static_cast<uint8_t>(head >> 8 * (from & 3)));
  if ((pair & 2) != 0 && pair + 2 <= to) {
    block.store(at + pair, static_cast<uint16_t>(head >> 16));
  }

  const uint32_t tail = word_holding(c, to);
  if ((to & 2) != 0 && (to & ~3) >= from) {
    block.store(at + (to & ~3), static_cast<uint16_t>(tail));
  }
  if (grain == 1 && (to & 1) != 0)
    block.store(at + to - 1, static_cast<uint8_t>(tail >> 8 * (to & 2)));
}

/// The most aligned pieces of `piece` bytes that a run of `bytes` can touch, if it starts at
/// `start` plus any sum of the strides that are or-ed into `stride_bits`.
HIPBLIT_INLINE constexpr int64_t vectors_touched(int64_t bytes, address start,
                                                 int64_t stride_bits = 0,
                                                 int piece = vector_bytes) {
  const int grain = common_alignment(stride_bits, piece);
  return divide_up((start & (grain - 1)) + piece - grain + bytes, piece);
}

}  // namespace hipblit::detail
