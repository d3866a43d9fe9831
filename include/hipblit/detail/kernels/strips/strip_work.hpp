#pragma once

// What the runs and the direct engine share: all that happens to a strip once it has been read.
//
// An `Op` says what becomes of the lanes. It has:
//   converts, most_lanes, sizes(chosen)   the lanes that it takes; a launch chooses those of bytes
//   fetch(block, walk, place)             starts to load what is the same for a row's strips
//   prepare(fetched)                      finishes that, once the strips' own loads have started
//   apply(block, lanes, fetched, ...)     a chunk of the destination's lanes
//   apply_to_all(block, out, in, ...)     the same for several strips at less cost, or else false
//   table_bytes, fill_tables(block, ...)  shared memory that it needs for each part

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/kernels/strips/strip.hpp"

namespace hipblit::detail {

/// For a walk that has no border.
struct no_pattern {
  static void describe(const copy_desc& /*copy*/) {}
};

/// A launch has the rows of one job, or of `Jobs` that differ only in their walks.
template <class Walk, class Op, int Jobs>
struct strip_work {
  using index_type = int;

  int turns;  ///< blocks that each one plays, to share the cost of the `Op`'s tables
  bool converts_constant;
  Walk walks[static_cast<unsigned>(Jobs)];
  std::conditional_t<Walk::has_border, pattern, no_pattern> constant;
  Op op;

  /// Calls `move(walk, place)` for each thread that has a row.
  template <class Block, class Move>
  HIPBLIT_INLINE void for_each_row(const Block& block, Move move) const {
    const auto take = [&](int number, int thread) HIPBLIT_INLINE_LAMBDA {
      const bool is_second = Jobs > 1 && number >= walks[0].block_count;
      const Walk& walk = walks[is_second ? Jobs - 1 : 0];
      place at = walk.locate(block, is_second ? number - walks[0].block_count : number, thread);
      if (!at.skipped) move(walk, at);
    };
    if constexpr (Op::table_bytes == 0) {
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA { take(to_int(block.index), thread); });
    } else {
      block.threads([&](int thread) { op.fill_tables(block, thread); });
      block.barrier();
      block.threads([&](int thread) {
        const int end = lesser((to_int(block.index) + 1) * turns, walks[0].block_count);
        HIPBLIT_ROLLED
        for (int number = to_int(block.index) * turns; number < end; ++number) take(number, thread);
      });
    }
  }

  /// Whether the `Op` sees any lane of a row.
  [[nodiscard]] HIPBLIT_INLINE bool applies_to(const place& at) const {
    return !at.filled || converts_constant;
  }

  /// For the strip from lane `first`, whose lanes have 2^`bits` bytes.
  [[nodiscard]] HIPBLIT_INLINE chunk constant_at(const Walk& walk, const place& at, int first,
                                                 int bits) const {
    const int phase =
        (constant.plane_words == 0 ? at.channel : 0) + (walk.row.advances_phase ? first : 0);
    const chunk value = constant.at(at.channel, phase * (1 << bits));
    return walk.row.advances_phase ? value : repeat_first_lane(value, 1 << bits);
  }

  /// The destination's `lanes` from `first`: those that were read and the constant, converted.
  template <class Block, class Fetched>
  HIPBLIT_INLINE chunk finish(const Block& block, const Walk& walk, const place& at,
                              const lane_sizes& size, int first, std::uint32_t lanes,
                              loaded_strip in, const Fetched& fetched) const {
    if constexpr (Walk::has_border) {
      const auto with_constant = [&](int bits) {
        const chunk value = constant_at(walk, at, first, bits);
        return in.present == 0 ? value : blend(value, in.lanes, in.present, 1 << bits);
      };
      if (Op::converts && in.present != lanes && converts_constant) {
        in = {with_constant(size.src_bits), lanes};
      }
      if (in.present != 0) in.lanes = op.apply(block, in.lanes, fetched, walk, at, first, lanes);
      return in.present != lanes ? with_constant(size.dst_bits) : in.lanes;
    } else {
      return op.apply(block, in.lanes, fetched, walk, at, first, lanes);
    }
  }

  /// The lane of a contiguous row where the strip of its first thread starts.
  HIPBLIT_INLINE static int first_aligned_lane(address row, const lane_sizes& size) {
    return -(to_int(row & ((size.count << size.dst_bits) - 1)) >> size.dst_bits);
  }

  /// `transform` makes the `Op`, and has the operands' addresses.
  template <class Transform>
  HIPBLIT_FOR_SPEED void describe(int slot, const job& work, const strip_layout& layout,
                                  const Transform& transform, bool outgrows_cache) {
    walks[slot].describe(work, layout);
    walks[slot].row.prefetches = outgrows_cache && splits_sectors(work);
    for (int o = 0; o < operand_count; ++o)
      walks[slot].operand_base[o] = transform.operand_address(o);
    if (slot > 0) return;
    converts_constant = work.first.converts_constant;
    constant.describe(work.first);
    transform.describe_op(op, work);
  }
};

/// Launches a kernel that is a `strip_work`, whose walks have been described.
template <class Executor, class Kernel>
HIPBLIT_FOR_SPEED status launch_strips(const launcher<Executor>& on, Kernel& body,
                                       std::int64_t parts) {
  std::int64_t blocks = 0;
  for (const auto& walk : body.walks) blocks += walk.blocks();
  constexpr int table_bytes = decltype(body.op)::table_bytes;
  body.turns = table_bytes == 0
                   ? 1
                   : to_int(clamped(blocks / on.tuned().resident_blocks(), 1, 2 + parts / 2));
  return on.launch(body, divide_up(blocks, body.turns), parts * table_bytes);
}

}  // namespace hipblit::detail
