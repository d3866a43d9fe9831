#pragma once

// An `Op` is what becomes of vectors between their load and their store. It has:
//   to, from                  the lanes' formats, each with `bytes`, `least_bytes` and `most_bytes`
//   converts                  whether those are types of numbers, and not just sizes
//   has_table, table_bytes()  the shared memory that it needs, which `prepare` fills
//   apply<Lanes>(...)         changes a thread's vectors in place. They all have the part, the
//                             channel and, but for a `scale_step`, the operands of the `first`
// Those here keep the size of a lane. conversion.hpp has those that do not.

#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/device/move.hpp"

namespace hipblit::detail {

/// Lanes of a power of two of bytes, from `Least` to `Most`.
template <int Least, int Most>
struct sized_lanes {
  static constexpr int least_bytes = Least, most_bytes = Most;
  structural<int> bytes;
};

/// Leaves the bytes as they are.
template <int Least, int Most>
struct verbatim {
  static constexpr bool converts = false, has_table = false;

  sized_lanes<Least, Most> to, from;

  HIPBLIT_INLINE static constexpr int table_bytes() { return 0; }
  template <class Block>
  HIPBLIT_INLINE static void prepare(const Block& /*block*/, int /*threads*/) {}
  template <int Lanes, class... Any>
  HIPBLIT_INLINE static void apply(const Any&... /*unused*/) {}
};

/// The lanes along each side of a square, if they have so many bytes.
HIPBLIT_INLINE constexpr int square_side(int bytes) { return lesser(vector_bytes / bytes, 8); }

/// Takes a thread's vectors as the rows of a square of lanes of so many `Bytes`, and transposes it.
template <int Bytes>
struct transposing : verbatim<square_side(Bytes) * Bytes, square_side(Bytes) * Bytes> {
  template <int Lanes, class Block, int Side, class... Any>
  HIPBLIT_INLINE static void apply(const Block& /*block*/, vector (&vectors)[Side],
                                   const Any&... /*unused*/) {
    using Lane = unsigned_of<Bytes>;
    const auto rows = lane_group<vector, Side>::from([&](int i) { return vectors[i]; });
    HIPBLIT_EACH(j, Side) {
      vectors[j] = pack<Lane>(
          rows.template map<uint32_t>([&](const vector& row) { return lane_of<Lane>(row, j); }));
    }
  }
};

/// From one scale and zero point of an 8-bit type to another.
struct requantization {
  float scale_in, scale_out;
  int8_t least;               ///< the type's lowest value
  uint8_t zero_in, zero_out;  ///< above that
  bool rounds_first;          ///< and then adds the zero point

  [[nodiscard]] HIPBLIT_INLINE uint8_t of(int code) const {
    const float real =
        multiply_rounded(static_cast<float>(((code - least) & 255) - zero_in), scale_in);
    const int late = rounds_first ? least + zero_out : 0;
    const float sum =
        add_rounded(divide_rounded(real, scale_out), static_cast<float>(least + zero_out - late));
    return static_cast<uint8_t>(clamped(round_to_int(sum), least - late, least + 255 - late) +
                                late);
  }
};

/// Requantises each byte. A division for each would cost more than moving it, so a block works out
/// all 256 results for each part, and looks them up.
template <int Least, int Most>
struct requantizing_op {
  static constexpr bool converts = false, has_table = true;
  /// Their tables take a quarter of a compute unit's shared memory.
  static constexpr int most_parts = 64;

  sized_lanes<Least, Most> to, from;
  structural<int> count;
  requantization parts[most_parts];

  [[nodiscard]] HIPBLIT_INLINE int table_bytes() const { return 256 * count; }

  template <class Block>
  HIPBLIT_INLINE void prepare(const Block& block, int threads) const {
    block.threads([&](int thread) {
      HIPBLIT_ROLLED
      for (int i = thread; i < table_bytes(); i += threads) block.put(i, parts[i >> 8].of(i & 255));
    });
    block.barrier();
  }

  template <int Lanes, class Block, int Count>
  HIPBLIT_INLINE static void apply(const Block& block, vector (&vectors)[Count],
                                   const first_lane& first, const operand_arrays& /*operands*/) {
    constexpr int bytes = lesser(Lanes * Most, vector_bytes);
    HIPBLIT_EACH(v, Count) {
      vectors[v] = pack<uint8_t>(lane_group<uint32_t, bytes>::from([&](int i) {
        // The code and the part's number are the two bytes of its offset in the tables.
        const uint32_t offset =
            pick_bytes(vectors[v].word[i / 4], static_cast<uint32_t>(first.part),
                       0x05050400U + static_cast<uint32_t>(i % 4));
        return block.template get<uint8_t>(to_int(offset));
      }));
    }
  }
};

}  // namespace hipblit::detail
