#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/part_table.hpp"
#include "hipblit/detail/kernels/direct/strands.hpp"

namespace hipblit::detail {

/// Concat or split, a unit at a time. Threads follow the outermost axis of `rows`.
template <int Words>
struct direct_concat_kernel {
  static constexpr const char* name = "join_columns";
  using index_type = int;
  using table_type = part_table<Words, true>;
  static constexpr int own_words = 0;

  strand_end whole;
  strands work;
  bool splitting;
  int row_step;  ///< along that axis, between a thread's units
  divider<int> row_units;
  axis_walk<int> rows;
  table_type pieces;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      const int index = grid_thread<int>(block, thread);
      if (index >= work.threads) return;
      const division<int> in_row = row_units.divide(index);
      const int byte = in_row.remainder * work.unit;
      const int entry = pieces.template find<4>(table_type::start, byte);
      const row_starts at = pieces.locate(whole.at, rows, in_row.quotient, entry);

      const strand_end in_whole{at.whole + byte, whole.step};
      const strand_end in_piece{at.piece + (byte - pieces.get(entry, table_type::start)),
                                row_step * pieces.get(entry, table_type::strides + rows.rank - 1)};
      work.copy(block, index, splitting ? in_piece : in_whole, splitting ? in_whole : in_piece);
    });
  }
};

}  // namespace hipblit::detail
