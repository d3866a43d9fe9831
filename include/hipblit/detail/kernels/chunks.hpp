#pragma once

// Reads and writes of one chunk. Each touches exactly the bytes that it is asked for.

#include <cstdint>

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// How far into its aligned chunk an address lies.
HIPBLIT_INLINE constexpr int misalignment(address at) { return to_int(at & (chunk_bytes - 1)); }

HIPBLIT_INLINE void renew(chunk& c) {
  HIPBLIT_UNROLL
  for (std::uint32_t& word : c.word) renew(word);
}

/// The chunk that starts `shift % 4` bytes into five consecutive words.
HIPBLIT_INLINE chunk align_words(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d,
                                 std::uint32_t e, int shift) {
  return {{align_bytes(a, b, shift), align_bytes(b, c, shift), align_bytes(c, d, shift),
           align_bytes(d, e, shift)}};
}

/// The word that holds byte `at`. Selected, since a run-time index would spill the chunk.
HIPBLIT_INLINE std::uint32_t word_holding(chunk c, int at) {
  const std::uint32_t even = (at & 8) != 0 ? +c.word[2] : +c.word[0];
  const std::uint32_t odd = (at & 8) != 0 ? +c.word[3] : +c.word[1];
  return (at & 4) != 0 ? odd : even;
}

/// The 16 bytes at any address.
template <class Block>
HIPBLIT_INLINE chunk load_anywhere(const Block& block, address at) {
  // Threads that run in step take one way together, or each way would wait for the last's loads.
  if (block.loads_unaligned || block.all(misalignment(at) == 0))
    return block.template load<chunk>(at);

  // Three whole words always lie inside. The rest is one more word, or the ends of two.
  const int skew = misalignment(at) & 3;
  const address base = at - skew;
  const auto b = block.template load<std::uint32_t>(base + 4);
  const auto c = block.template load<std::uint32_t>(base + 8);
  const auto d = block.template load<std::uint32_t>(base + 12);
  if (block.all(skew == 0)) return {{block.template load<std::uint32_t>(base), b, c, d}};

  const bool odd = (skew & 1) != 0;
  const std::uint32_t first = odd ? block.template load<std::uint8_t>(at) : 0U;
  const std::uint32_t last = odd ? block.template load<std::uint8_t>(at + 15) : 0U;
  const std::uint32_t low = skew == 0 ? block.template load<std::uint16_t>(base) : 0U;
  const std::uint32_t head = skew < 3 ? block.template load<std::uint16_t>(base + 2) : 0U;
  const std::uint32_t tail = skew > 1 ? block.template load<std::uint16_t>(base + 16) : 0U;
  return align_words(low | first << 8 * skew | head << 16, b, c, d, tail | last << 8 * (skew & 2),
                     skew);
}

/// Any 16 bytes, as they are loaded where it is safe to read the aligned chunks around them too.
/// That takes two loads, where `load_anywhere` may take seven.
struct window {
  chunk low, high;

  /// What is read for the first so many `bytes` at `at`, counted from there.
  struct extent {
    int begin, end;
  };
  template <class Block>
  HIPBLIT_INLINE static extent reach(const Block& block, address at, int bytes) {
    const int skew = block.loads_unaligned ? 0 : misalignment(at);
    return {-skew, (skew + bytes > chunk_bytes ? 2 * chunk_bytes : chunk_bytes) - skew};
  }

  /// How far from each end of a run so many `bytes` must stay, for all that is read to be inside
  /// it.
  template <class Block>
  HIPBLIT_INLINE static extent margins(const Block& block, address run, int run_bytes, int bytes) {
    return block.loads_unaligned ? extent{0, chunk_bytes - bytes}
                                 : extent{misalignment(-run), misalignment(run + run_bytes)};
  }

  /// Starts the loads, and waits for none.
  template <class Block>
  HIPBLIT_INLINE void load(const Block& block, address at, const extent& read) {
    low = block.template load<chunk>(at + read.begin);
    if (!block.loads_unaligned && read.end - read.begin > chunk_bytes)
      high = block.template load<chunk>(at + read.begin + chunk_bytes);
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE chunk bytes_at(const Block& block, address at) const {
    if (block.loads_unaligned) return low;
    const int skew = misalignment(at);
    std::uint32_t w[] = {low.word[0],  low.word[1],  low.word[2],  low.word[3],
                         high.word[0], high.word[1], high.word[2], high.word[3]};
    HIPBLIT_UNROLL
    for (int i = 0; i < 6; ++i) w[i] = (skew & 8) != 0 ? +w[i + 2] : +w[i];
    HIPBLIT_UNROLL
    for (int i = 0; i < 5; ++i) w[i] = (skew & 4) != 0 ? +w[i + 1] : +w[i];
    return align_words(w[0], w[1], w[2], w[3], w[4], skew);
  }
};

/// The first 2, 4, 8 or 16 `bytes` of a chunk, from a multiple of that number.
template <class Block>
HIPBLIT_INLINE chunk load_aligned(const Block& block, address at, int bytes) {
  if (bytes == chunk_bytes) return block.template load<chunk>(at);
  if (bytes == 8) {
    const auto pair = block.template load<narrow_chunk<std::uint64_t>>(at).word;
    return {{static_cast<std::uint32_t>(pair), static_cast<std::uint32_t>(pair >> 32)}};
  }
  return {{bytes == 4 ? block.template load<narrow_chunk<std::uint32_t>>(at).word
                      : block.template load<std::uint16_t>(at)}};
}

HIPBLIT_INLINE std::uint64_t join_words(std::uint32_t low, std::uint32_t high) {
  return low | std::uint64_t{high} << 32;
}

template <class Block>
HIPBLIT_INLINE void store_aligned(const Block& block, address at, const chunk& c, int bytes) {
  if (bytes == chunk_bytes) return block.store(at, c);
  if (bytes == 8)
    return block.store(at, narrow_chunk<std::uint64_t>{join_words(c.word[0], c.word[1])});
  if (bytes == 4) return block.store(at, narrow_chunk<std::uint32_t>{c.word[0]});
  block.store(at, static_cast<std::uint16_t>(c.word[0]));
}

/// Writes bytes `from` up to `to` of `c` to the aligned chunk `at`: at least one, but not all. Both
/// are multiples of `grain`.
template <bool Pairs = false, class Block>
HIPBLIT_INLINE void store_some(const Block& block, address at, chunk c, int from, int to,
                               int grain = 1) {
  HIPBLIT_UNROLL
  for (int byte = 0; byte < chunk_bytes; byte += 8) {
    const bool low = from <= byte && byte + 4 <= to;
    const bool high = from <= byte + 4 && byte + 8 <= to;
    // In one piece, so that an element of 8 bytes that two rows are scattered to comes from one.
    const bool both = Pairs && low && high;
    if (both) block.store(at + byte, join_words(c.word[byte / 4], c.word[byte / 4 + 1]));
    if (low && !both) block.store(at + byte, c.word[byte / 4]);
    if (high && !both) block.store(at + byte + 4, c.word[byte / 4 + 1]);
  }
  if (grain >= 4 || ((from | to) & 3) == 0) return;

  const std::uint32_t head = word_holding(c, from);
  const int pair = (from + 1) & ~1;
  if (grain == 1 && (from & 1) != 0)
    block.store(at + from, static_cast<std::uint8_t>(head >> 8 * (from & 3)));
  if ((pair & 2) != 0 && pair + 2 <= to) {
    block.store(at + pair, static_cast<std::uint16_t>(head >> 16));
  }

  const std::uint32_t tail = word_holding(c, to);
  if ((to & 2) != 0 && (to & ~3) >= from) {
    block.store(at + (to & ~3), static_cast<std::uint16_t>(tail));
  }
  if (grain == 1 && (to & 1) != 0)
    block.store(at + to - 1, static_cast<std::uint8_t>(tail >> 8 * (to & 2)));
}

/// The most aligned pieces of `piece` bytes that a run of `bytes` can touch, if it starts at
/// `start` plus any sum of the strides that are or-ed into `stride_bits`.
HIPBLIT_INLINE constexpr std::int64_t slots_for(std::int64_t bytes, address start,
                                                std::int64_t stride_bits = 0,
                                                int piece = chunk_bytes) {
  const int grain = common_alignment(stride_bits, piece);
  return divide_up((start & (grain - 1)) + piece - grain + bytes, piece);
}

}  // namespace hipblit::detail
