#pragma once

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/part_table.hpp"

namespace hipblit::detail {

/// Concat or split, where each piece's part of a row is a run worth copying on its own.
///
/// An entry's strides are those of `rows`; then, if the runs are stacked, that of the join axis.
/// Its last words are its `Op`.
template <int Words, class Op>
struct concat_rows_kernel {
  static constexpr const char* name = "join_rows";
  using index_type = int;
  using table_type = part_table<Words>;
  static constexpr int op_words = Op::converts ? sizeof(Op) / 4 : 0;
  static constexpr int own_words = op_words + 1;

  address whole;
  bool splitting;
  int slot_count;
  divider<int> row_slots;

  // Where the whole has gaps along the join axis, a piece is a stack of equal runs, and starts
  // count runs. Otherwise it is one run, starts count bytes, and `run_bytes` is 0.
  int run_bytes;
  int run_stride;
  divider<int> run_slots;

  axis_walk<int> rows;
  table_type pieces;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      const int index = grid_thread<int>(block, thread);
      if (index >= slot_count) return;
      const division<int> in_row = row_slots.divide(index);
      const int entry = pieces.find(table_type::first_slot, in_row.remainder);

      row_starts at = pieces.locate(whole, rows, in_row.quotient, entry);
      int slot = in_row.remainder - pieces.get(entry, table_type::first_slot);
      int bytes = run_bytes;
      if (run_bytes == 0) {
        at.whole += pieces.get(entry, table_type::start);
        bytes = pieces.length(entry);
      } else {
        const division<int> in_run = run_slots.divide(slot);
        at.whole +=
            std::int64_t{pieces.get(entry, table_type::start) + in_run.quotient} * run_stride;
        at.piece +=
            std::int64_t{in_run.quotient} * pieces.get(entry, table_type::strides + rows.rank);
        slot = in_run.remainder;
      }
      copy_slot(block, splitting ? at.piece : at.whole, splitting ? at.whole : at.piece, bytes,
                slot, op_of(entry));
    });
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE Op op_of([[maybe_unused]] int entry) const {
    if constexpr (Op::converts) {
      int words[static_cast<unsigned>(op_words)];
      HIPBLIT_UNROLL
      for (int i = 0; i < op_words; ++i)
        words[i] = pieces.get(entry + 1, table_type::first_slot - op_words + i);
      return bit_cast<Op>(words);
    } else {
      return {};
    }
  }
};

template <int Words, class Op>
inline constexpr bool is_lean<concat_rows_kernel<Words, Op>> = is_lean_op<Op>;

}  // namespace hipblit::detail
