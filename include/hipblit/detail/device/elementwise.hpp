#pragma once

// The elementwise kernel. A thread moves a few aligned vectors, and ends. With vectors of one lane
// it takes every job, and it is the quickest wherever they have 8 bytes or more.

#include "hipblit/detail/device/move.hpp"

namespace hipblit::detail {

/// A thread moves `Count` vectors of `Lanes` lanes. Two `Jobs` share a launch in a scatter_pair.
template <class Map, class Op, int Lanes, int Count, int Jobs = 1>
struct elementwise_kernel {
  static constexpr const char* name = "elementwise";

  int first_job_blocks;
  int planned_count = Count;        ///< more need the specializer
  int rounds = 1;                   ///< of vectors that a block moves, if it has a table to repay
  structural<bool> skips_in_place;  ///< the source is in place, and only its border is written
  /// The lanes of a destination's run that cuts sectors; else 0.
  structural<divider> gapped_run = {};
  job_arguments<Map> jobs[Jobs];
  border_constant constant;
  Op op;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const bool is_second = Jobs > 1 && to_int(block.index) >= first_job_blocks;
    const job_arguments<Map>& job = jobs[is_second ? Jobs - 1 : 0];
    const int index = to_int(block.index) - (is_second ? first_job_blocks : 0);
    op.prepare(block, threads_for<Op>);
    if constexpr (Op::has_table) {
      HIPBLIT_ROLLED
      for (int i = 0; i < rounds; ++i) move_round(block, job, index * rounds + i);
    } else {
      move_round(block, job, index);
    }
  }

 private:
  template <class Block>
  HIPBLIT_INLINE void move_round(const Block& block, const job_arguments<Map>& job,
                                 int round) const {
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      const job_geometry<Map>& geometry = job.geometry;
      const int number = (round * threads_for<Op> + thread) * Lanes;
      if (number >= geometry.count) return;
      location at = geometry.start(geometry.map.part_of(number));
      geometry.walk(block, number, 0, geometry.rank, at);
      transfers<Count> moves = geometry.template spread<Count>(block, at, number, planned_count,
                                                               Jobs > 1 || job.writes_mapped());
      if (Jobs > 1) moves.first.scale_step = 0;  // it always is, and saying so frees a register
      if (!Op::converts && !Map::may_be_written && skips_in_place) {
        moves.writes &=
            ~moves.reads | bits_where<Count>([&](int i) { return moves.dst[i] != moves.src[i]; });
        moves.reads &= moves.writes;
      }
      aligned_move<Op, Lanes, Count> all{moves};
      all.load(block, op);
      if (gapped_run.value != 0) prefetch_ends(block, number, moves);
      all.store(block, op, job.operands, constant);
    });
  }

  /// Memory has to read a sector that is written only in part. That is quicker early than when the
  /// cache evicts it.
  template <class Block>
  HIPBLIT_INLINE void prefetch_ends(const Block& block, int number,
                                    const transfers<Count>& moves) const {
    const int lane = gapped_run.divide(number).remainder;
    HIPBLIT_EACH(i, Count) {
      const address start = lane == 0 ? moves.dst[i] : 0;
      const address end = lane + Lanes == gapped_run.value ? moves.dst[i] + Lanes * op.to.bytes : 0;
      if (moves.is_written(i) && ((start | end) & (sector_bytes - 1)) != 0)
        block.prefetch(moves.dst[i]);
    }
  }
};

template <class Map, class Op, int Lanes, int Count, int Jobs>
inline constexpr int register_budget<elementwise_kernel<Map, Op, Lanes, Count, Jobs>> = [] {
  constexpr int bytes = Count * decltype(Op::from)::most_bytes;
  return bytes > 64 ? 96 : (Op::converts && bytes == 64 ? 72 : 64);
}();

template <class Map, class Op, int Lanes, int Count, int Jobs>
inline constexpr int most_threads<elementwise_kernel<Map, Op, Lanes, Count, Jobs>> =
    threads_for<Op>;

}  // namespace hipblit::detail
