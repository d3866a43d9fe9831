#pragma once

// What the kernels do with located lanes: load them, fill the missing ones, apply the `Op`, store.

#include "hipblit/detail/device/constant.hpp"
#include "hipblit/detail/device/locate.hpp"

namespace hipblit::detail {

/// Where a conversion's scales and zero points are.
struct operand_arrays {
  address data[operand_count];
  structural<int> lane_step[operand_count];  ///< in elements, along a vector
};

/// The threads of a block of the elementwise or the rows kernel. A block holds its registers until
/// its last wavefront ends, so it is small, unless it has a table to repay.
template <class Op>
inline constexpr int threads_for = Op::has_table ? 256 : 128;

/// A job, as its kernel gets it.
template <class Map>
struct job_arguments {
  operand_arrays operands;
  job_geometry<Map> geometry;

  [[nodiscard]] HIPBLIT_INLINE bool writes_mapped() const {
    return Map::may_be_written && geometry.writes_mapped != 0;
  }
};

/// Whether an `Op`'s lanes of over one byte are two elements, `op.pair_stride` apart. A lane on its
/// own then takes two accesses.
template <class Op>
inline constexpr bool has_pairs = false;

template <int Lanes, int Bytes, class Block, class Op>
HIPBLIT_INLINE vector load_lanes(const Block& block, [[maybe_unused]] const Op& op, address at) {
  if constexpr (has_pairs<Op> && Lanes == 1 && Bytes > 1) {
    using Element = unsigned_of<Bytes / 2>;
    return pack<Element>(lane_group<lane_word<Element>, 2>::from(
        [&](int i) { return block.template load<Element>(at + i * op.pair_stride); }));
  } else {
    return load_aligned<Bytes>(block, at);
  }
}

template <int Lanes, int Bytes, class Block, class Op>
HIPBLIT_INLINE void store_lanes(const Block& block, [[maybe_unused]] const Op& op, address at,
                                const vector& v) {
  if constexpr (has_pairs<Op> && Lanes == 1 && Bytes > 1) {
    HIPBLIT_EACH(i, 2) block.store(at + i * op.pair_stride, lane_of<unsigned_of<Bytes / 2>>(v, i));
  } else {
    store_aligned<Bytes>(block, at, v);
  }
}

/// Turns loaded vectors into those to store, and stores them.
template <int Lanes, int LeastBytes, int MostBytes, class Block, class Op, int Count>
HIPBLIT_INLINE void convert_and_store(const Block& block, const Op& op,
                                      const operand_arrays& operands,
                                      const border_constant& constant, int stored_bytes,
                                      vector (&vectors)[Count], const transfers<Count>& moves) {
  const auto fill = [&] {
    if (moves.reads == moves.writes) return;
    const vector value = constant.at(moves.first.number);
    HIPBLIT_EACH(i, Count) {
      if (!moves.is_read(i)) vectors[i] = value;
    }
  };
  if (Op::converts && constant.is_converted) fill();
  op.template apply<Lanes>(block, vectors, moves.first, operands);
  if (!Op::converts || !constant.is_converted) fill();
  HIPBLIT_EACH(i, Count)
    HIPBLIT_EACH(w, divide_up(MostBytes, 4)) await(vectors[i].word[w]);
  with_size<LeastBytes, MostBytes>(stored_bytes, [&](auto size) {
    HIPBLIT_EACH(i, Count) {
      if (moves.is_written(i)) store_lanes<Lanes, size.bytes>(block, op, moves.dst[i], vectors[i]);
    }
  });
}

/// A thread's vectors of so many lanes that are aligned on both sides, on their way.
template <class Op, int Lanes, int Count>
struct aligned_move {
  using From = decltype(Op::from);
  using To = decltype(Op::to);

  transfers<Count> moves;
  vector vectors[Count] = {};

  template <class Block>
  HIPBLIT_INLINE void load(const Block& block, const Op& op) {
    with_size<Lanes * From::least_bytes, Lanes * From::most_bytes>(
        Lanes * op.from.bytes, [&](auto size) {
          HIPBLIT_EACH(i, Count) {
            if (moves.is_read(i))
              vectors[i] = load_lanes<Lanes, size.bytes>(block, op, moves.src[i]);
          }
        });
  }

  template <class Block>
  HIPBLIT_INLINE void store(const Block& block, const Op& op, const operand_arrays& operands,
                            const border_constant& constant) {
    convert_and_store<Lanes, Lanes * To::least_bytes, Lanes * To::most_bytes>(
        block, op, operands, constant, Lanes * op.to.bytes, vectors, moves);
  }
};

}  // namespace hipblit::detail
