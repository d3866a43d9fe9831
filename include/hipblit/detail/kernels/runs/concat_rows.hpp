#pragma once

// The kernel of concat_width, and of any other concat or split whose parts have long runs.

#include <cstdint>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/concat_table.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// Slots are numbered row by row, and within a row part by part. So the two parts that share a
/// sector write it at about the same time.
template <int Words, class Op>
struct concat_rows_kernel {
  static constexpr const char* name = "concat_rows";
  using index_type = int;

  enum : int { first_slot, op_field, kernel_words = op_field + op_words<Op> };

  int thread_count;
  int rows, row_step;  ///< a thread that needs an `Op`'s tables takes the same slot of several rows
  divider<int> row_slots;
  int run_bytes;  ///< if a part has several runs in a row; 0 if each has one, of its own length
  divider<int> run_slots;
  concat_table<Words, kernel_words> table;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const int first = to_int(block.index) * block_threads;
    if constexpr (Op::table_bytes > 0) {
      block.threads([&](int thread) { fill_op_tables(block, thread, first); });
      block.barrier();
    }
    block.threads([&](int thread) {
      if (first + thread >= thread_count) return;
      const division<int> row = row_slots.divide(first + thread);
      const int entry = table.find(first_slot, row.remainder);
      const int slot = row.remainder - table.parts.get(entry, first_slot);
      if constexpr (Op::table_bytes == 0) {
        copy(block, entry, row.quotient, slot);
      } else {
        HIPBLIT_ROLLED
        for (int i = row.quotient; i < rows; i += row_step) copy(block, entry, i, slot);
      }
    });
  }

 private:
  template <class Block>
  HIPBLIT_INLINE void copy(const Block& block, int entry, int row, int slot) const {
    part_place at = table.locate(entry, row);
    int bytes = run_bytes;
    if (run_bytes == 0) {
      bytes = table.length(entry) * to_int(table.start_bytes);
    } else {
      const division<int> run = run_slots.divide(slot);
      at = table.advanced(at, entry, table.row_axes, table.rank, run.quotient);
      slot = run.remainder;
    }
    copy_slot(block, table.splitting ? at.own : at.whole, table.splitting ? at.whole : at.own,
              bytes, slot, Op{}, entry);
  }

  /// For the entries that the block's slots meet, which may go on into the next row.
  template <class Block>
  HIPBLIT_INLINE void fill_op_tables(const Block& block, int thread, int first) const {
    const int in_row = row_slots.divide(first).remainder;
    int entry = table.find(first_slot, in_row);
    int covered = table.parts.get(entry, first_slot) - in_row;
    HIPBLIT_ROLLED
    for (int left = table.parts.count; left > 0 && covered < block_threads; --left) {
      table.parts.template get_value<Op>(entry, op_field).fill_table(block, thread, entry);
      covered += lesser(table.parts.get(entry + 1, first_slot) - table.parts.get(entry, first_slot),
                        INT32_MAX - block_threads);
      if (++entry == table.parts.count) entry = 0;
    }
  }
};

template <int Words, class Op>
inline constexpr int register_budget<concat_rows_kernel<Words, Op>> = row_registers<Op>;

/// The largest power of two that divides the length of every part's runs.
inline int run_unit(const copy_list& list) {
  std::int64_t bits = 0;
  for (std::int64_t i = 0; i < list.size; ++i) bits |= list[i].pixel_bytes();
  return common_alignment(bits, 1 << 30);
}

/// The most chunks that a run of part `i` touches.
HIPBLIT_OUT_OF_LINE inline std::int64_t run_slots_of(const copy_list& list, std::int64_t i) {
  return slots_for(list[i].pixel_bytes(), list.dst(i), list[i].dst_stride_bits(1));
}

/// Enough to share the cost of a block's tables, while the blocks still fill the device.
inline std::int64_t rows_per_thread(const copy_list& list, std::int64_t row_slots,
                                    const tuning& tuned) {
  const std::int64_t tables = lesser(list.size * block_threads / row_slots + 1, list.size);
  return clamped(row_slots * list.rows() / block_threads / tuned.resident_blocks / 2, 1,
                 3 + tables);
}

template <int Words, class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status launch_concat_rows(const launcher<Executor>& on, const copy_list& list,
                                              const Transform& transform) {
  using op = typename Transform::op_type;
  using kernel_type = concat_rows_kernel<Words, op>;
  const int join = list.join_axis();
  const std::int64_t rows = list.rows();

  kernel_type body{};
  body.table.describe(list, run_unit(list));
  std::int64_t run_slots = 1;
  for (std::int64_t i = 0; i < list.size && join > 0; ++i)
    run_slots = greater(run_slots, run_slots_of(list, i));
  body.run_bytes = join > 0 ? to_int(list[0].pixel_bytes()) : 0;
  body.run_slots = divider<int>(run_slots);

  std::int64_t row_slots = 0;
  for (std::int64_t i = 0; i < list.size; ++i) {
    const int entry = body.table.append(
        list, i,
        join > 0 ? list[i].axis[join].extent : list[i].pixel_bytes() / body.table.start_bytes);
    row_slots += join > 0 ? list[i].count(1) / rows * run_slots : run_slots_of(list, i);
    body.table.parts.set(entry + 1, kernel_type::first_slot, row_slots);
    if constexpr (op::converts)
      body.table.parts.set_value(entry, kernel_type::op_field, transform.op_for(list[i]));
  }
  body.table.prepare_to_find(kernel_type::first_slot);
  body.row_slots = divider<int>(row_slots);
  body.rows = to_int(rows);
  body.row_step = to_int(
      op::table_bytes > 0 ? divide_up(rows, rows_per_thread(list, row_slots, on.tuned())) : rows);
  body.thread_count = to_int(row_slots * body.row_step);
  return on.launch(body, divide_up(body.thread_count, block_threads), list.size * op::table_bytes);
}

}  // namespace hipblit::detail
