#pragma once

// The kernel for two or more parts of a concat, a stack or a split.

#include <cstdint>

#include "hipblit/detail/kernels/direct/direct_concat.hpp"
#include "hipblit/detail/kernels/runs/concat_rows.hpp"
#include "hipblit/detail/kernels/tiles/concat_tiles.hpp"
#include "hipblit/detail/select/choose_for_list.hpp"

namespace hipblit::detail {

/// What the choice needs to know of a concat's or a split's parts, in one row of the whole.
struct concat_row {
  std::int64_t rows;  ///< of the whole
  std::int64_t bytes = 0, runs = 0;
  /// The destination's addresses, strides and runs' sizes, or-ed together.
  std::int64_t dst_bits = 0;
  std::int64_t widest = 0;  ///< the largest number in a part's entry

  HIPBLIT_OUT_OF_LINE explicit concat_row(const copy_list& list) : rows(list.rows()) {
    for (std::int64_t i = 0; i < list.size; ++i) {
      const copy_desc& part = list[i];
      const std::int64_t own_runs = part.count(1);
      runs += own_runs;
      bytes += own_runs * part.pixel_bytes();
      dst_bits |= list.dst(i) | part.dst_stride_bits(1) | part.pixel_bytes();
      widest = greater(widest, part.pixel_bytes());
      for (int k = 1; k < part.rank; ++k)
        widest = greater(widest, magnitude(list.own_stride(i, k)));
    }
    runs /= rows;
    bytes /= rows;
  }

  [[nodiscard]] std::int64_t most_slots() const { return bytes / chunk_bytes + 2 * runs; }

  [[nodiscard]] bool has_short_runs(const copy_list& list, const op_facts& op,
                                    const tuning& tuned) const {
    // With more parts than this, a wavefront spends long on looking them up.
    constexpr int few_parts = 4;
    const bool side_by_side = list.join_axis() == 0;
    if (op.has_tables) return bytes / runs < tuned.short_requantized_run_bytes;
    return is_short_run(bytes / runs,
                        misalignment(dst_bits) == 0 && (list.size <= few_parts || !side_by_side),
                        tuned);
  }

  /// A thread of direct_concat costs a quarter more for each output that its wavefront writes to.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE bool is_small(const copy_list& list,
                                                  const tuning& tuned) const {
    constexpr std::int64_t wavefront = 32;
    if (bytes * rows > tuned.limits.int32) return false;
    const unit_grid work = unit_grid_of(list, tuned);
    const std::int64_t outputs =
        list.call.splitting() ? lesser(wavefront * work.unit * runs / bytes, runs) : 0;
    return work.threads + work.threads * outputs / 4 <= tuned.small_threads;
  }
};

/// `way`, with the shorter of its two tables if that holds the list.
HIPBLIT_OUT_OF_LINE inline choice in_concat_table(route way, const copy_list& list,
                                                  int kernel_words, std::int64_t most,
                                                  const tuning& tuned) {
  return if_it_holds(
      list, lesser<std::int64_t>(concat_capacity(list, long_table_words, kernel_words), most),
      tuned, {way, 1, false, list.size <= concat_capacity(list, short_table_words, kernel_words)});
}

HIPBLIT_OUT_OF_LINE inline choice choose_for_concat(const copy_list& list, const op_facts& op,
                                                    const tuning& tuned) {
  // Their tables take a quarter of a compute unit's shared memory.
  constexpr int most_op_tables = 64;
  if (list.rank() > 1 + max_list_rank) return cut_list(list, 1);
  const concat_row row(list);
  const bool side_by_side = list.join_axis() == 0;
  const std::int64_t threads = limited_product(row.most_slots(), row.rows);
  const std::int64_t most = 2 * tuned.limits.int32;  // an entry's numbers are never added up
  const choice halves = cut_list(list, divide_up(list.size, 2));
  if (row.widest > most || (side_by_side && row.bytes / run_unit(list) > most)) return halves;

  const choice rows = threads > max_int32_count
                          ? halves
                          : in_concat_table(route::concat_rows, list, 1 + op.words,
                                            op.has_tables ? most_op_tables : list.size, tuned);
  if (!row.has_short_runs(list, op, tuned)) return rows;

  // Tiles number their rows in 32 bits, and their blocks, of which there are fewer than chunks.
  constexpr int spare_blocks = 1 << 16;  // for the series that are rounded up
  const bool fits_tiles = side_by_side && list.rank() > 1 &&
                          magnitude(list.whole_stride(1)) <= most && row.bytes <= most &&
                          limited_product(row.rows, divide_up(row.bytes, chunk_bytes)) <=
                              max_int32_count - spare_blocks;
  if (!fits_tiles) return choose_for_short_parts(list, threads, rows, op, tuned);
  if (row.is_small(list, tuned))
    return op.converts ? rows : in_concat_table(route::direct_concat, list, 0, list.size, tuned);
  using tiles = concat_tiles_kernel<verbatim>;
  return if_it_holds(list,
                     concat_capacity(list, tiles::table_words, tiles::kernel_words + op.words),
                     tuned, {route::concat_tiles});
}

}  // namespace hipblit::detail
