#pragma once

// The direct engine, which takes every job. A thread moves strips straight from memory to memory,
// along any axis, lane by lane on each side where the lanes are not contiguous. It finds its row
// and its lanes' picks once, for a whole series of strips, and then moves two at a time.

#include <cstdint>

#include "hipblit/detail/kernels/direct/picks.hpp"
#include "hipblit/detail/kernels/strips/strip_work.hpp"

namespace hipblit::detail {

template <class Walk, class Op, int Jobs = 1>
struct direct_kernel : strip_work<Walk, Op, Jobs> {
  static constexpr const char* name = "direct";

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    this->for_each_row(block, [&](const Walk& walk, place& at)
                                  HIPBLIT_INLINE_LAMBDA { move_series(block, walk, at); });
  }

 private:
  static constexpr int most_lanes = lesser(+Op::most_lanes, most_lanes_apart);
  using picks = strip_picks<most_lanes>;

  /// Steps of a series that differ only by a fixed distance on each side. Most series are one.
  struct alike_steps {
    place at;  ///< of the next, but `dst` is that of the strip
    std::int64_t dst_step, src_step;
    int end;                         ///< of their indices
    std::uint32_t written, present;  ///< their lanes, and those of them that the source has
  };

  template <class Block>
  HIPBLIT_INLINE void move_series(const Block& block, const Walk& walk, place& first) const {
    const row_format& row = walk.row;
    const lane_sizes size = this->op.sizes(row.size);
    const address own_row = first.dst + wide_product(first.series.index, first.series.dst_stride);
    const int aligned = row.contiguous_dst ? this->first_aligned_lane(own_row, size) : 0;
    const int lane =
        row.interleaved ? take_interleaved(row, first) : first.thread * size.count + aligned;
    const strip own = strip::of(first, lane, size.count);
    const series_range range = walk.start_series(first, lane, size.count);
    if (own.from >= own.to) return;

    picks picked{};
    if (!first.filled)
      picked = gathers_lanes(row) || scatters_lanes(row) ? lane_picks(block, walk, first, own)
                                                         : picks::of(walk, first, size, own);
    const auto in_order = [&] { return picks::evenly(renewed(lane), first.src_step, size); };
    const std::uint32_t whole =
        (scatters_lanes(row) ? in_order() : picked)
            .whole_lanes(block, picked.present & own.mask(), row.aligned_source, size);

    alike_steps now{first, 0, 0, range.begin, 0, 0};
    decltype(this->op.fetch(block, walk, first, true)) fetched{};
    HIPBLIT_ROLLED
    for (int index = range.begin; index < range.end;) {
      const bool starts = index >= now.end;
      if (starts) {
        now = steps_from(block, walk, first, size, lane, range, index, picked);
        fetched = this->op.fetch(block, walk, now.at, this->applies_to(first));
      }
      const bool has_two = index + range.spacing < now.end;
      std::uint32_t present[] = {now.present, now.present};
      if (row.prefetches)
        prefetch(block, row, now, has_two, size, renewed(lane_at(walk, lane, index)));

      const auto picks_of = [&](int s) HIPBLIT_INLINE_LAMBDA {
        if (scatters_lanes(row)) return in_order();
        if (gathers_lanes(row) && walk.series.axis < 0 && present[s] != 0) {
          const int from = lane + index + (has_two ? s * range.spacing : 0);
          if (from > lane)
            picked = lane_picks(block, walk, first, strip::of(first, from, size.count));
          present[s] &= picked.present;
          if constexpr (Walk::has_indexed_lanes)
            walk.prefetch_index(block, first, from + 2 * range.spacing);
        }
        return picked;
      };
      auto in = load_strips<most_lanes>(block, now.at.src, now.src_step, has_two, first.src,
                                        picks_of, present, whole, size);
      if (starts) this->op.prepare(fetched);

      const auto move = [&](const chunk& lanes, std::uint32_t found) HIPBLIT_INLINE_LAMBDA {
        store(block, row, now, size, picked,
              this->finish(block, walk, now.at, size, lane_at(walk, lane, index), now.written,
                           {lanes, found}, fetched));
        now.at.dst += now.dst_step;
        now.at.src += now.src_step;
        index += range.spacing;
      };
      if constexpr (Op::converts) {
        HIPBLIT_ROLLED
        for (int left = has_two ? 2 : 1; left > 0;
             --left, in.lane[0] = in.lane[1], present[0] = present[1])
          move(in.lane[0], present[0]);
      } else {
        move(in.lane[0], present[0]);
        if (has_two) move(in.lane[1], present[1]);
      }
    }
  }

  /// For a thread whose first strip starts at that `lane` of its `first` row.
  template <class Block>
  HIPBLIT_INLINE static alike_steps steps_from(const Block& block, const Walk& walk,
                                               const place& first, const lane_sizes& size, int lane,
                                               const series_range& range, int index,
                                               const picks& picked) {
    const row_format& row = walk.row;
    const strip own = strip::of(first, lane_at(walk, lane, index), size.count);
    series_stretch stretch = walk.stretch_from(block, first, index, range);
    // Along a row, only whole strips are alike.
    if (walk.series.axis < 0) stretch.end = own.from > 0 ? index : range.end - size.count + 1;
    if (walk.series.changes_each_step) stretch.end = index;

    alike_steps found{
        walk.step(first, index, greater(stretch.source, 0)), 0, 0, stretch.end, own.mask(), 0};
    const place next = walk.step(first, index + range.spacing, greater(stretch.next_source, 0));
    found.dst_step = walk.series.axis < 0 ? wide_product(range.spacing, first.dst_step)
                                          : next.dst - found.at.dst;
    found.src_step = next.src - found.at.src;
    if (!scatters_lanes(row)) found.at.dst += wide_product(own.first, first.dst_step);

    // A source that is in place has no series.
    if (Walk::has_border && !Op::converts && first.in_place)
      found.written &= ~own.interior(walk, first).mask();
    const bool is_picked_anew = gathers_lanes(row) && walk.series.axis < 0 && !first.filled;
    found.present =
        stretch.source < 0 ? 0 : found.written & (is_picked_anew ? ~0U : picked.present);
    if (walk.skips_rows()) found.written = found.present;
    return found;
  }

  HIPBLIT_INLINE static int lane_at(const Walk& walk, int first, int index) {
    return walk.series.axis < 0 ? first + index : first;
  }

  HIPBLIT_INLINE static bool gathers_lanes(const row_format& row) {
    return Walk::has_indexed_lanes && row.indexed_side == indexed_lanes::source;
  }
  HIPBLIT_INLINE static bool scatters_lanes(const row_format& row) {
    return Walk::has_indexed_lanes && row.indexed_side == indexed_lanes::destination;
  }

  /// Makes `at` a row of just the thread's lanes, and returns the first.
  HIPBLIT_INLINE static int take_interleaved(const row_format& row, place& at) {
    at.dst += scatters_lanes(row) ? 0 : wide_product(at.thread, at.dst_step);
    at.src += gathers_lanes(row) ? 0 : wide_product(at.thread, at.src_step);
    at.entry += wide_product(at.thread, at.entry_step);
    HIPBLIT_UNROLL
    for (int o = 0; o < operand_count; ++o) at.operand[o] += at.thread * row.operand_step[o];
    at.dst_step *= at.threads;
    at.src_step *= at.threads;
    at.entry_step *= at.threads;
    at.lanes = row.shares.quotient + (at.thread < row.shares.remainder ? 1 : 0);
    at.along = {at.src_step, at.lanes, 0};
    at.threads = 1;
    return 0;
  }

  /// In the indexed view, where each lane has an index.
  template <class Block>
  HIPBLIT_INLINE static picks lane_picks(const Block& block, const Walk& walk, const place& at,
                                         const strip& own) {
    if constexpr (Walk::has_indexed_lanes)
      return walk.template rows_of_lanes<most_lanes>(block, at, own);
    else
      return {};
  }

  /// The sectors that are written in part, since they have to be read first.
  template <class Block>
  HIPBLIT_INLINE static void prefetch(const Block& block, const row_format& row,
                                      const alike_steps& now, bool has_two, const lane_sizes& size,
                                      int lane) {
    if (scatters_lanes(row) || (row.contiguous_dst && lane > 0 && lane + size.count < now.at.lanes))
      return;
    HIPBLIT_ROLLED
    for (int i = 0; now.written >> i != 0; i += row.contiguous_dst ? size.count : 1) {
      const address at = now.at.dst + wide_product(i, now.at.dst_step);
      block.prefetch(at);
      if (has_two) block.prefetch(at + now.dst_step);
    }
  }

  template <class Block>
  HIPBLIT_INLINE static void store(const Block& block, const row_format& row,
                                   const alike_steps& now, const lane_sizes& size,
                                   const picks& picked, const chunk& out) {
    const address to = now.at.dst;
    if (now.written == row.whole_store)
      return store_aligned(block, to, out, size.count << size.dst_bits);
    if (scatters_lanes(row))
      return store_lanes<most_lanes>(block, size.dst_bytes(), now.written, out, picked.in_row(to));
    store_lanes<most_lanes>(block, size.dst_bytes(), now.written, out,
                            evenly{to, renewed(now.at.dst_step)});
  }
};

template <class Walk, class Op, int Jobs>
inline constexpr int register_budget<direct_kernel<Walk, Op, Jobs>> =
    Walk::has_indexed_lanes || (Op::converts && Op::most_lanes >= 8) ? 80 : 64;

}  // namespace hipblit::detail
