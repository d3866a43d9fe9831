#pragma once

// The direct engine, which takes every job. A thread moves one strip straight from memory to
// memory, along any axis, lane by lane on each side where the lanes are not contiguous. It has no
// set-up and no barrier, so it also finishes small permutes soonest.

#include <cstdint>

#include "hipblit/detail/kernels/strips/strip_work.hpp"

namespace hipblit::detail {

template <class Walk, class Op, int Jobs = 1>
struct direct_kernel : strip_work<Walk, Op, Jobs> {
  static constexpr const char* name = "direct";

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    this->for_each_row(block, [&](const Walk& walk, place& at)
                                  HIPBLIT_INLINE_LAMBDA { move_strip(block, walk, at); });
  }

 private:
  template <class Block>
  HIPBLIT_INLINE void move_strip(const Block& block, const Walk& walk, place& at) const {
    const row_format& row = walk.row;
    lane_sizes size = this->op.sizes(row.size);
    if (Walk::has_indexed_lanes) size.count = row.size.count;
    const int first =
        at.thread * size.count + (row.contiguous_dst ? this->first_aligned_lane(at, size) : 0);
    const strip own =
        row.interleaved ? take_interleaved(row, at) : strip::of(at, first, size.count);
    std::uint32_t written = own.from < own.to ? own.mask() : 0;
    if (Walk::has_border && !Op::converts && at.in_place && written != 0)
      written &= ~own.interior(walk, at).mask();
    if (written == 0) return;
    const evenly to{at.dst + wide_product(own.first, at.dst_step), at.dst_step};
    if (row.prefetches) prefetch(block, row, at, size, own, to);

    // Where each lane has an index, the indexed view's lanes are found one by one.
    lane_group<int, most_indexed_lanes> rows{};
    std::uint32_t named = 0;
    const bool gathers = Walk::has_indexed_lanes && row.indexed_side == indexed_lanes::source;
    const bool scatters = Walk::has_indexed_lanes && row.indexed_side == indexed_lanes::destination;
    if constexpr (Walk::has_indexed_lanes) {
      if (gathers || scatters) {
        rows = walk.rows_of_lanes(block, at, own.first, written);
        HIPBLIT_UNROLL
        for (int i = 0; i < most_indexed_lanes; ++i)
          named |= rows.lane[i] >= 0 ? written & 1U << i : 0;
      }
    }
    const auto in_rows = [&](address base, int stride) {
      return [&rows, base, stride](int i) { return base + wide_product(rows.lane[i], stride); };
    };

    auto fetched = this->op.fetch(block, walk, at, this->applies_to(at));
    loaded_strip in{};
    if (gathers) {
      in = {load_lanes<most_indexed_lanes>(block, size.src_bytes(), named,
                                           in_rows(at.src, row.src_step)),
            named};
    } else if (!at.filled) {
      in = read(block, walk, at, size, own);
    }
    this->op.prepare(fetched);
    const chunk out = this->finish(block, walk, at, size, own, in, fetched);

    if (scatters)
      return store_lanes<most_indexed_lanes>(block, size.dst_bytes(), named, out,
                                             in_rows(at.dst, row.dst_step));
    if (row.contiguous_dst && written == own.mask())
      return this->store_contiguous(block, at, size, own, out);
    store_lanes<Op::most_lanes>(block, size.dst_bytes(), written, out, to);
  }

  /// Makes `at` a row of just the thread's lanes.
  HIPBLIT_INLINE static strip take_interleaved(const row_format& row, place& at) {
    const bool gathers_lanes = row.indexed_side == indexed_lanes::source;
    const bool scatters_lanes = row.indexed_side == indexed_lanes::destination;
    at.dst += scatters_lanes ? 0 : wide_product(at.thread, at.dst_step);
    at.src += gathers_lanes ? 0 : wide_product(at.thread, at.src_step);
    HIPBLIT_UNROLL
    for (int o = 0; o < operand_count; ++o) at.operand[o] += at.thread * row.operand_step[o];
    at.dst_step *= at.threads;
    at.src_step *= at.threads;
    at.lanes = row.size.count - (at.thread < row.full_threads ? 0 : 1);
    at.along = {at.src_step, at.lanes, 0};
    return {0, 0, at.lanes};
  }

  template <class Block>
  HIPBLIT_INLINE static loaded_strip read(const Block& block, const Walk& walk, const place& at,
                                          const lane_sizes& size, const strip& own) {
    const strip inside = own.interior(walk, at);
    const bool is_even = at.along.stride == walk.row.pixel.value * at.src_step &&
                         !(Walk::shifts_pixels && at.pixel_shift != 0);
    const bool suffices =
        walk.mode == border_mode::constant || inside.to - inside.from == own.to - own.from;
    if (!is_even || !suffices || at.src_step == size.src_bytes())
      return read_stretches<Op::most_lanes>(block, walk, at, size, own);
    const evenly from{at.src + wide_product(inside.first, at.src_step), at.src_step};
    return {load_lanes<Op::most_lanes>(block, size.src_bytes(), inside.mask(), from),
            inside.mask()};
  }

  template <class Block>
  HIPBLIT_INLINE void prefetch(const Block& block, const row_format& row, const place& at,
                               const lane_sizes& size, const strip& own, const evenly& to) const {
    if (row.contiguous_dst && at.thread == 0) this->prefetch_ends(block, at, size);
    if (row.contiguous_dst || row.indexed_side == indexed_lanes::destination) return;
    HIPBLIT_ROLLED
    for (int i = 0; i < own.to; ++i) block.prefetch(to(i));
  }
};

template <class Walk, class Op, int Jobs>
inline constexpr int register_budget<direct_kernel<Walk, Op, Jobs>> = Op::registers;

}  // namespace hipblit::detail
