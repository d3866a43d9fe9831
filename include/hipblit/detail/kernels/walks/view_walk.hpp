#pragma once

#include "hipblit/detail/kernels/walks/walk.hpp"

namespace hipblit::detail {

/// The rows of one copy, by strides and borders alone: copy, fill, pad and copy_make_border.
struct view_walk : walk_base<max_rank> {
  struct margin {
    int extent, before;
  };

  bool fill_only, border_only;
  byte_range source;
  margin margins[max_rank];

  HIPBLIT_FOR_SPEED void describe(const job& work, const strip_layout& layout) {
    describe_rows(work, layout);
    fill_only = work.first.fill_only;
    border_only = work.first.border_only;
    source = byte_range::of_source(work);
    for (int n = 0; n < rank; ++n) {
      const copy_axis axis = layout.axis(work.first, layout.order[n]);
      margins[n] = {to_int(axis.src_extent), to_int(axis.before)};
    }
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE place locate(const Block& /*block*/, int number, int thread) const {
    place at;
    const int index = start(at, number, thread);
    for_each_coordinate<2>(axes, rank, index, [&](int n, int coordinate) {
      step_bordered(at, n, coordinate, {axes[n].src_stride, margins[n].extent, margins[n].before});
    });
    at.filled = fill_only || (at.outside && mode == border_mode::constant);
    at.in_place = border_only && !at.outside;
    return at;
  }

  [[nodiscard]] HIPBLIT_INLINE byte_range source_bytes(const place& /*at*/) const { return source; }
};

}  // namespace hipblit::detail
