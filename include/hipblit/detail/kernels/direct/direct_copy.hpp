#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/direct/units.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/pattern.hpp"

namespace hipblit::detail {

/// With room for more, every small job would wait longer for its arguments.
inline constexpr int max_direct_axes = 9;

/// Copies, borders or fills one view, a unit at a time. Its outermost axis is the rows.
template <class Walk>
struct direct_copy_kernel {
  static constexpr const char* name = "direct_copy";
  using index_type = int;

  unit_column dst, src;
  unit_grid work;
  border_mode mode;
  bool fill_only, border_only;
  bool has_gaps;  ///< in the destination, so that its sectors are read to be completed
  Walk units;
  pattern<int> constant;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      const int index = grid_thread<int>(block, thread);
      if (index >= work.threads) return;
      const place mine = units.locate(block, index, mode);
      if (mine.skipped || (border_only && mine.inside)) return;
      const unit_column to{dst.at + mine.dst, dst.step};
      HIPBLIT_ROLLED
      for (int i = 0; __builtin_expect(has_gaps, false) && i < work.length(index); ++i)
        block.prefetch(to[i]);
      if (fill_only || (mode == border_mode::constant && !mine.inside)) {
        work.fill(block, index, to, constant.at(mine.plane, index * work.unit));
      } else {
        work.copy(block, index, to, {src.at + mine.src, src.step});
      }
    });
  }
};

/// The axis that threads follow: the outermost, if its rows are all alike.
inline const copy_axis& followed_axis(const copy_desc& copy) {
  static constexpr copy_axis none{1, 0, 1, 0, 0};
  const copy_axis& outermost = copy.axis[copy.rank - 1];
  return copy.rank > 1 && !outermost.padded() && !outermost.channels ? outermost : none;
}

HIPBLIT_OUT_OF_LINE inline unit_grid unit_grid_of(const copy_desc& copy, const tuning& tuned) {
  const int unit = common_alignment(copy.alignment_bits(), chunk_bytes);
  const copy_axis& down = followed_axis(copy);
  return unit_grid::of(unit, copy.bytes() / (unit * down.extent), down.extent,
                       greater(down.dst_stride, magnitude(down.src_stride)), tuned);
}

template <class Executor, class Copy>
HIPBLIT_OUT_OF_LINE status launch_direct_copy(const launcher<Executor>& on, const Copy& copy) {
  direct_copy_kernel<typename walk_for<Copy, int, max_direct_axes>::type> body{};
  body.work = unit_grid_of(copy, on.tuned());
  const int unit = body.work.unit;
  const std::int64_t pixel_units = copy.pixel_bytes() / unit;
  if (pixel_units > 1) body.units.push_back({pixel_units, unit, pixel_units, unit, 0});
  body.units.describe(copy, 1);

  const copy_axis& down = followed_axis(copy);
  body.dst = {copy.dst, to_int(body.work.row_step * down.dst_stride)};
  body.src = {copy.src, to_int(body.work.row_step * down.src_stride)};
  body.mode = copy.mode;
  body.fill_only = copy.fill_only;
  body.border_only = copy.border_only;
  body.has_gaps = copy.rank > 1 && copy.axis[1].dst_stride != copy.pixel_bytes() &&
                  body.work.threads > on.tuned().small_threads;
  body.constant.describe(copy);
  return on.launch(body, body.work.blocks());
}

}  // namespace hipblit::detail
