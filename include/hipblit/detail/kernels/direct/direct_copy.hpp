#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/kernels/direct/strands.hpp"

namespace hipblit::detail {

/// Copies, borders or fills one view, a unit at a time. Its outermost axis is the rows.
struct direct_copy_kernel {
  static constexpr const char* name = "columns";
  using index_type = int;

  strand_end dst, src;
  strands work;
  border_mode mode;
  bool fill_only, keep_interior;
  copy_walk<int> units;
  pattern<int> constant;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      const int index = grid_thread<int>(block, thread);
      if (index >= work.threads) return;
      const place mine = units.locate(index, mode);
      if (keep_interior && mine.inside) return;
      const strand_end to{dst.at + mine.dst, dst.step};
      if (fill_only || (mode == border_mode::constant && !mine.inside)) {
        work.fill(block, index, to, constant.at(mine.plane, index * work.unit));
      } else {
        work.copy(block, index, to, {src.at + mine.src, src.step});
      }
    });
  }
};

}  // namespace hipblit::detail
