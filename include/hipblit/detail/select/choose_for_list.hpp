#pragma once

// The kernel for a ragged list of two or more, and the rules that a concat's list shares with it.

#include <cstdint>

#include "hipblit/detail/kernels/runs/ragged_rows.hpp"
#include "hipblit/detail/select/choose_for_copy.hpp"

namespace hipblit::detail {

/// Pieces of at most `capacity` parts.
inline choice cut_list(const copy_list& list, std::int64_t capacity) {
  return {route::cut_list, divide_up(list.size, capacity), true};
}

/// `kernel`, if its table holds the list.
inline choice if_it_holds(const copy_list& list, std::int64_t capacity, const tuning& tuned,
                          const choice& kernel) {
  capacity = lesser(capacity, tuned.limits.parts);
  return list.size <= capacity ? kernel : cut_list(list, capacity);
}

/// Whether the parts differ only in their addresses.
HIPBLIT_OUT_OF_LINE inline bool are_equal(const copy_list& list) {
  for (std::int64_t i = 0; i < list.size; ++i) {
    if (list[i].fill_only) return false;
    for (int k = 0; k < list.rank(); ++k) {
      const copy_axis& a = list[0].axis[k];
      const copy_axis& b = list[i].axis[k];
      if (a.extent != b.extent || a.src_extent != b.src_extent || a.before != b.before ||
          list.own_stride(0, k) != list.own_stride(i, k))
        return false;
    }
  }
  return true;
}

/// For parts with short runs that do not lie side by side. `rows` is the list's kernel, which would
/// take `threads`. It is slow on such runs, but a launch for each part may be slower still.
HIPBLIT_OUT_OF_LINE inline choice choose_for_short_parts(const copy_list& list,
                                                         std::int64_t threads, const choice& rows,
                                                         const op_facts& op, const tuning& tuned) {
  if (threads <= tuned.small_threads) return rows;
  if (!op.converts && are_equal(list)) {
    const copy_desc first = simplified(list.alone(0));
    // A smaller part would leave most of its block's threads idle.
    const bool fills_block = first.bytes() >= lesser(block_threads * chunk_bytes, tuned.tile_bytes);
    if (fills_block && suits_box(first, op) && fits_box(first, max_box_parts, tuned) &&
        pattern_shape::of(first).fits() && (!is_scattered(first) || is_transposed(first))) {
      return if_it_holds(list, max_box_parts, tuned, {route::box_tiles});
    }
  }
  return threads / list.size > tuned.small_threads ? cut_list(list, 1) : rows;
}

HIPBLIT_OUT_OF_LINE inline choice choose_for_ragged(const copy_list& list, const op_facts& op,
                                                    const tuning& tuned) {
  if (list.rank() > 1 + max_list_rank) return cut_list(list, 1);
  const ragged_shape shape(list, op.converts);
  const row_shape& row = shape.row;
  if (!fits_arguments(shape.frame, op) || !row.fits_int32(shape.frame, tuned.limits.int32))
    return cut_list(list, 1);

  bool strided = false;
  for (std::int64_t i = 0; i < list.size; ++i) {
    const row_shape own{row.pixel_bytes, row.lane_stride, shape.along(list[i]), row.outer, 0};
    if (!own.fits_int32(list[i], tuned.limits.int32))
      return cut_list(list, divide_up(list.size, 2));
    strided = strided || (!op.converts && own.is_strided(list[i]) && row.pixel_bytes < chunk_bytes);
  }
  const int words = greater(count_bits(shape.varying_fields(list)), 1);
  const choice rows =
      if_it_holds(list,
                  lesser<std::int64_t>(ragged_fields::table_words(op.converts) / words,
                                       max_int32_count / shape.part_blocks()),
                  tuned, {route::ragged_rows});
  if (!strided && !is_short_run(row.bytes(), false, tuned)) return rows;
  // Each lane of a strided row is a load of its own, and so counts as a thread.
  const std::int64_t threads = strided ? shape.frame.count() : shape.part_blocks() * block_threads;
  return choose_for_short_parts(list, threads * list.size, rows, op, tuned);
}

}  // namespace hipblit::detail
