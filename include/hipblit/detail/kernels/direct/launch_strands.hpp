#pragma once

#include <cstdint>

#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/kernels/direct/strands.hpp"
#include "hipblit/detail/support/geometry.hpp"

namespace hipblit::detail {

/// Deals `rows` rows of `columns` units to threads: one unit each until the device is busy.
struct strand_shape {
  strands work;
  int row_step;  ///< between a thread's units; 0 if it has just one

  static strand_shape of(int unit, std::int64_t columns, std::int64_t rows,
                         std::int64_t widest_stride, const tuning& tuned) {
    const std::int64_t busy = std::int64_t{tuned.resident_blocks} * block_threads / 16;
    const std::int64_t wanted = clamped(columns * rows / busy, 1, strands::most_depth(unit));
    const std::int64_t row_step =
        limited_product(rows, widest_stride) <= INT32_MAX ? divide_up(rows, wanted) : rows;
    const std::int64_t depth = divide_up(rows, row_step);
    return {{unit, to_int(columns * row_step), to_int(depth),
             to_int(columns * (rows - (depth - 1) * row_step))},
            depth > 1 ? to_int(row_step) : 0};
  }

  [[nodiscard]] std::int64_t blocks() const { return divide_up(work.threads, block_threads); }
};

}  // namespace hipblit::detail
