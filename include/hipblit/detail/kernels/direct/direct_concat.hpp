#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/concat_table.hpp"
#include "hipblit/detail/kernels/direct/units.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// Concat or split of parts that lie side by side, a unit at a time. Threads follow the outermost
/// axis.
template <int Words>
struct direct_concat_kernel {
  static constexpr const char* name = "direct_concat";
  using index_type = int;
  using table_type = concat_table<Words, 0, true>;

  unit_grid work;
  int whole_step;
  divider<int> row_units;
  table_type table;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      const int index = grid_thread<int>(block, thread);
      if (index >= work.threads) return;
      const division<int> row = row_units.divide(index);
      const int column = row.remainder * work.unit;
      const int entry = table.template find<4>(table_type::start, column);
      const part_place at = table.locate(entry, row.quotient);
      const int byte = column - table.parts.get(entry, table_type::start);

      const unit_column in_whole{at.whole + byte, whole_step};
      const unit_column in_own{
          at.own + byte,
          work.row_step * table.parts.get(entry, table_type::own_strides + table.rank - 1)};
      work.copy(block, index, table.splitting ? in_own : in_whole,
                table.splitting ? in_whole : in_own);
    });
  }
};

HIPBLIT_OUT_OF_LINE inline unit_grid unit_grid_of(const copy_list& list, const tuning& tuned) {
  const int outermost = list.rank() - 1;
  const int unit = common_alignment(list.alignment_bits(), chunk_bytes);
  std::int64_t widest_stride = magnitude(list.whole_stride(outermost));
  for (std::int64_t i = 0; i < list.size; ++i)
    widest_stride = greater(widest_stride, magnitude(list.own_stride(i, outermost)));
  const std::int64_t rows = list.extent(outermost);
  return unit_grid::of(unit, list.bytes() / (unit * rows), rows, widest_stride, tuned);
}

template <int Words, class Executor>
HIPBLIT_OUT_OF_LINE status launch_direct_concat(const launcher<Executor>& on,
                                                const copy_list& list) {
  direct_concat_kernel<Words> body{};
  body.work = unit_grid_of(list, on.tuned());
  body.whole_step = to_int(body.work.row_step * list.whole_stride(list.rank() - 1));
  body.table.describe(list);
  for (std::int64_t i = 0; i < list.size; ++i) body.table.append(list, i, list[i].pixel_bytes());
  body.table.prepare_to_find(body.table.start);
  body.row_units =
      divider<int>(body.table.parts.get(body.table.parts.count, body.table.start) / body.work.unit);
  return on.launch(body, body.work.blocks());
}

}  // namespace hipblit::detail
