#pragma once

// The direct engine's kernel for aligned transposes. A thread loads a square of whole strips along
// the source's innermost axis, turns it in its registers, and stores it along the destination's.

#include <cstdint>

#include "hipblit/detail/kernels/strips/strip_work.hpp"

namespace hipblit::detail {

/// Its series is the source's innermost axis, with a step for each lane of a strip.
template <class Walk, class Op, int Jobs = 1>
struct squares_kernel : strip_work<Walk, Op, Jobs> {
  static constexpr const char* name = "squares";

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    this->for_each_row(block, [&](const Walk& walk, place& first) HIPBLIT_INLINE_LAMBDA {
      if constexpr (Op::converts) {
        move_square<typename decltype(Op::from)::lane, Op::most_lanes>(block, walk, first);
      } else {
        with_lane(walk.row.size.src_bytes(), [&](auto zero) HIPBLIT_INLINE_LAMBDA {
          move_square<decltype(zero), lesser<int>(most_lanes_apart, chunk_bytes / sizeof zero)>(
              block, walk, first);
        });
      }
    });
  }

 private:
  template <class Lane, int Side, class Block>
  HIPBLIT_INLINE void move_square(const Block& block, const Walk& walk, const place& first) const {
    using strips = lane_group<chunk, Side>;
    constexpr int src_bytes = sizeof(Lane),
                  dst_bytes = Op::converts ? Op::least_dst_bytes : src_bytes;
    const int lane = first.thread * Side, index = first.series.index * Side;
    const place at = walk.step(first, index, index);
    const evenly from{at.src + wide_product(lane, at.src_step), at.src_step};
    const evenly to{at.dst + lane * dst_bytes, at.series.dst_stride};

    const strips in =
        strips::from([&](int i) { return load_aligned(block, from(i), Side * src_bytes); });
    auto fetched = this->op.fetch(block, walk, at, true);
    strips out = strips::from([&](int j) {
      return lanes<Lane, Side>::from([&](int i) { return lanes<Lane, Side>{{in.lane[i]}}[j]; })
          .part[0];
    });
    this->op.prepare(fetched);
    if constexpr (Op::converts) {
      HIPBLIT_ROLLED
      for (int j = 0; j < Side; ++j) {
        store_aligned(
            block, to(j),
            this->op.apply(block, out.lane[0], fetched, walk, at, lane, bit_range(0, Side)),
            Side * dst_bytes);
        // The strips move down, since a run-time index would put them in memory.
        out = strips::from([&](int s) { return out.lane[lesser(s + 1, Side - 1)]; });
      }
    } else {
      HIPBLIT_UNROLL
      for (int j = 0; j < Side; ++j) store_aligned(block, to(j), out.lane[j], Side * dst_bytes);
    }
  }
};

template <class Walk, class Op, int Jobs>
inline constexpr int register_budget<squares_kernel<Walk, Op, Jobs>> =
    Op::converts && Op::most_lanes > 4 ? 80 : 64;

}  // namespace hipblit::detail
