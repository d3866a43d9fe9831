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

/// Byte i of the result is byte `(i + shift) % 16` of `c`.
HIPBLIT_INLINE chunk rotate(chunk c, int shift) {
  if ((shift & 8) != 0) c = {{c.word[2], c.word[3], c.word[0], c.word[1]}};
  if ((shift & 4) != 0) c = {{c.word[1], c.word[2], c.word[3], c.word[0]}};
  return align_words(c.word[0], c.word[1], c.word[2], c.word[3], c.word[0], shift);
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
  if constexpr (Block::loads_unaligned) {
    return block.load_unaligned(at);
  } else {
    // Threads that run in step take one way together, or each way would wait for the last's loads.
    if (block.all(misalignment(at) == 0)) return block.template load<chunk>(at);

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
}

/// Bytes `offset` to `offset + 16 * Count` of a run of at least 16 `bytes`; those past its ends are
/// junk. A chunk that hangs over an end is loaded from just inside it and rotated back, so that all
/// threads share one load.
template <int Count, class Block, class Index>
HIPBLIT_INLINE void load_chunks(const Block& block, chunk* to, address run, Index bytes,
                                Index offset) {
  const auto inside = [&](int i) {
    return clamped(offset + i * chunk_bytes, 0, bytes - chunk_bytes);
  };
  HIPBLIT_UNROLL
  for (int i = 0; i < Count; ++i) to[i] = load_anywhere(block, run + inside(i));
  if (offset >= 0 && offset + Count * chunk_bytes <= bytes) return;
  HIPBLIT_UNROLL
  for (int i = 0; i < Count; ++i) to[i] = rotate(to[i], misalignment(offset - inside(i)));
}

/// `Count` lanes, packed into as many chunks as they need.
template <class Lane, int Count>
struct lanes {
  static constexpr int lane_bytes = sizeof(Lane);
  static constexpr int chunks = divide_up(Count * lane_bytes, chunk_bytes);

  chunk part[static_cast<unsigned>(chunks)];

  /// `i` must be a constant, once loops are unrolled.
  HIPBLIT_INLINE Lane operator[](int i) const {
    const int byte = i * lane_bytes;
    const std::uint32_t* word = &part[byte / chunk_bytes].word[byte / 4 % 4];
    if constexpr (lane_bytes == 8) return word[0] | std::uint64_t{word[1]} << 32;
    return static_cast<Lane>(word[0] >> 8 * (byte % 4));
  }

  /// From `lane(i)`, which gives a lane's bits in a lane_word, for each i in order.
  template <class F>
  HIPBLIT_INLINE static lanes from(F lane) {
    lane_word<Lane> bits[static_cast<unsigned>(Count)];
    HIPBLIT_UNROLL
    for (int i = 0; i < Count; ++i) bits[i] = lane(i);

    lanes result{};
    HIPBLIT_UNROLL
    for (int word = 0; word < divide_up(Count * lane_bytes, 4); ++word) {
      const int i = 4 * word / lane_bytes;
      auto packed = static_cast<std::uint32_t>(bits[i] >> (lane_bytes == 8 ? word % 2 * 32 : 0));
      if constexpr (lane_bytes == 1) packed = pack_bytes(packed, bits[i + 1]);
      if constexpr (lane_bytes == 2) packed = pack_halves(packed, bits[i + 1]);
      if constexpr (lane_bytes == 1 && Count > 2)
        packed = pack_halves(packed, pack_bytes(bits[i + 2], bits[i + 3]));
      result.part[word / 4].word[word % 4] = packed;
    }
    return result;
  }
};

/// Bits `from` up to `to`.
HIPBLIT_INLINE constexpr std::uint32_t bit_range(int from, int to) {
  return (1U << to) - (1U << from);
}

/// Loads the lanes whose bits are set in `wanted`, one at a time. Lane 0 is at `at`, and each is
/// `stride` after the one before, or `jump` after one whose bit is set in `jumps`.
template <class Lane, int Count, class Block, class Index>
HIPBLIT_INLINE lanes<Lane, Count> load_lanes(const Block& block, address at, std::uint32_t wanted,
                                             Index stride, std::uint32_t jumps = 0,
                                             same<Index> jump = 0) {
  const auto next = [&](int i) {
    const lane_word<Lane> bits = (wanted & 1U << i) != 0 ? block.template load<Lane>(at) : Lane{0};
    at += (jumps & 1U << i) != 0 ? jump : stride;
    return bits;
  };
  if constexpr (sizeof(Lane) == 1 && Count == chunk_bytes) {
    // Eight at a time, since sixteen bytes in flight would set the whole kernel's register count.
    chunk c{};
    HIPBLIT_ROLLED
    for (int half = 0; half < 2; ++half, wanted >>= 8, jumps >>= 8) {
      const chunk low = lanes<Lane, 8>::from(next).part[0];
      c = {{c.word[2], c.word[3], low.word[0], low.word[1]}};
    }
    return {{c}};
  } else {
    return lanes<Lane, Count>::from(next);
  }
}

/// One such chunk, of a run of any length that it meets.
template <class Block, class Index>
HIPBLIT_INLINE chunk load_run(const Block& block, address run, Index bytes, Index offset) {
  if (bytes >= chunk_bytes) {
    chunk c;
    load_chunks<1>(block, &c, run, bytes, offset);
    return c;
  }
  const std::uint32_t wanted =
      bit_range(greater(to_int(-offset), 0), lesser(to_int(bytes - offset), chunk_bytes));
  return load_lanes<std::uint8_t, chunk_bytes>(block, run + offset, wanted, 1).part[0];
}

/// Writes bytes `from` up to `to` of `c` to the aligned chunk `at`: at least one, but not all. Both
/// are multiples of `grain`.
template <class Block>
HIPBLIT_INLINE void store_some(const Block& block, address at, chunk c, int from, int to,
                               int grain = 1) {
  HIPBLIT_UNROLL
  for (int byte = 0; byte < chunk_bytes; byte += 4) {
    if (from <= byte && byte + 4 <= to) block.store(at + byte, c.word[byte / 4]);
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

/// The same, for any number of bytes but 0.
template <class Block>
HIPBLIT_INLINE void store_part(const Block& block, address at, chunk c, int from, int to) {
  renew(c);  // or AMD's compiler waits for the load before each store, and so for the last store
  if (to - from == chunk_bytes) return block.store(at, c);
  store_some(block, at, c, from, to);
}

/// Writes the part of `c` that lies in a run, where `run + offset` is aligned.
template <class Block, class Index>
HIPBLIT_INLINE void store_run(const Block& block, address run, Index bytes, Index offset,
                              const chunk& c) {
  store_part(block, run + offset, c, to_int(greater(-offset, 0)),
             to_int(lesser(bytes - offset, chunk_bytes)));
}

/// An `Op` makes a chunk of the destination from as many lanes of the source. This one leaves them
/// as they are; conversion.hpp has the others.
template <class Lane>
struct verbatim_lanes {
  static constexpr bool converts = false;
  /// Of shared memory for each channel, from its start. `fill_table` then writes them.
  static constexpr int table_bytes = 0;
  using source_lane = Lane;
  using dest_lane = Lane;

  /// `channel` is that of lane 0.
  template <class Block>
  HIPBLIT_INLINE chunk operator()(const Block& /*block*/,
                                  const lanes<Lane, chunk_bytes / sizeof(Lane)>& in,
                                  int /*channel*/) const {
    return in.part[0];
  }
};
using verbatim = verbatim_lanes<std::uint8_t>;

/// Calls `f` with an unsigned integer of 1, 2, 4 or 8 `bytes`.
template <class F>
HIPBLIT_INLINE void with_lane(int bytes, F f) {
  if (bytes == 1) return f(std::uint8_t{});
  if (bytes == 2) return f(std::uint16_t{});
  if (bytes == 4) return f(std::uint32_t{});
  f(std::uint64_t{});
}

/// The register budget of a kernel that writes rows with an `Op`.
template <class Op>
inline constexpr int row_registers = Op::converts ? 0 : 32;

/// One thread's share of a contiguous copy: the `slot`-th aligned chunk that `dst` touches. The
/// first and last may be leftovers; all between are whole.
template <class Block, class Index, class Op = verbatim>
HIPBLIT_INLINE void copy_slot(const Block& block, address dst, address src, Index bytes, Index slot,
                              const Op& op = {}, int channel = 0) {
  const Index offset = slot * chunk_bytes - misalignment(dst);
  if (offset < bytes) {
    store_run(block, dst, bytes, offset,
              op(block, {{load_run(block, src, bytes, offset)}}, channel));
  }
}

/// The most chunks that a run of `bytes` can touch, if it starts at `start` plus any sum of the
/// strides that are or-ed into `stride_bits`.
HIPBLIT_INLINE constexpr std::int64_t slots_for(std::int64_t bytes, address start,
                                                std::int64_t stride_bits = 0) {
  const int grain = common_alignment(stride_bits, chunk_bytes);
  return divide_up((start & (grain - 1)) + chunk_bytes - grain + bytes, chunk_bytes);
}

}  // namespace hipblit::detail
