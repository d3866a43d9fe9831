#pragma once

// The kernel of copy_make_border, and of any other copy, fill, conversion, gather or scatter whose
// rows are long.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/runs/row_writer.hpp"

namespace hipblit::detail {

/// Whether so little is read that finding the row is much of a thread's work: from a fifth of the
/// bytes in the border, or half if that is a constant, which is cheap to write.
HIPBLIT_OUT_OF_LINE inline bool is_largely_border(const copy_desc& copy) {
  std::int64_t interior = copy.fill_only ? 0 : 1;
  for (int k = 0; k < copy.rank; ++k)
    interior *= copy.axis[k].interior_end() - copy.axis[k].interior_begin();
  return interior < copy.count() - copy.count() / (copy.mode == border_mode::constant ? 2 : 5);
}

/// Groups of about equal size, so that few rows are left over.
inline std::int64_t rows_per_group(const copy_desc& copy, const row_shape& row, bool converts) {
  // Rows this long are whole blocks. Ungrouped, their cheap borders run beside costly conversions.
  constexpr std::int64_t long_row_bytes = 1 << 16;
  if (!row.along.padded() || (converts && row.bytes() >= long_row_bytes)) return 1;
  const std::int64_t rows = copy.count(row.outer);
  return divide_up(rows, divide_up(rows, row_shape::most_group_rows));
}

/// Threads are numbered by groups of rows: all the group's interiors, then its left borders, then
/// its right ones. So borders have wavefronts to themselves, and still follow their rows so closely
/// that the cache joins the sectors they share.
template <class Index>
struct row_groups {
  struct zone {
    Index begin, end;        ///< in lanes
    Index first_thread;      ///< in a group
    divider<Index> threads;  ///< for each row
  };

  Index rows;
  divider<Index> threads;
  Index even_threads;  ///< those of the interiors, if they are even
  zone zones[3];

  /// Returns the number of blocks.
  HIPBLIT_OUT_OF_LINE std::int64_t describe(const copy_desc& copy, const row_shape& row,
                                            bool converts, row_cost cost, bool is_even,
                                            const tuning& tuned) {
    const std::int64_t left = row.along.interior_begin() * row.pixel_bytes;
    const std::int64_t right = copy.fill_only ? 0 : row.along.interior_end() * row.pixel_bytes;
    const std::int64_t bounds[3][2] = {{left, right}, {0, left}, {right, row.bytes()}};
    const std::int64_t lane_bytes = converts ? copy.dst_element : 1;
    const bool several_chunks = cost != row_cost::low || is_largely_border(copy);
    rows = static_cast<Index>(rows_per_group(copy, row, converts));
    std::int64_t total = 0;
    for (int z = 0; z < 3; ++z) {
      const auto [begin, end] = bounds[z];
      std::int64_t own =
          begin == end ? 0 : slots_for(end - begin, copy.dst + begin, row.stride_bits);
      const std::int64_t each =
          several_chunks ? chunks_per_thread(own, copy.bytes(), cost, tuned) : 1;
      if (each > 1) own = round_up(divide_up(own, each), sector_bytes / chunk_bytes);
      zones[z] = {static_cast<Index>(begin / lane_bytes), static_cast<Index>(end / lane_bytes),
                  static_cast<Index>(total), divider<Index>(greater(own, 1))};
      total += rows * own;
    }
    threads = divider<Index>(total);
    even_threads = is_even ? zones[1].first_thread : 0;
    return divide_up(divide_up(copy.count(row.outer), rows) * total, block_threads);
  }

  /// `thread` is a group, and one of its threads.
  [[nodiscard]] HIPBLIT_INLINE row_share<Index> share_of(division<Index> thread, int z) const {
    const zone& mine = zones[z];
    const division<Index> row = mine.threads.divide(thread.remainder - mine.first_thread);
    return {thread.quotient * rows + row.quotient,
            mine.begin,
            mine.end,
            z == 0,
            row.remainder,
            mine.threads.value};
  }
};

template <class Index, class Op, class Walk>
struct bordered_rows_kernel {
  static constexpr const char* name = "bordered_rows";
  using index_type = Index;

  address dst, src;
  row_groups<Index> groups;
  source_axis<Index> along;
  row_writer<Index, Op, Walk> writer;
  Op op;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    if constexpr (Op::table_bytes > 0) {
      block.threads([&](int thread) { op.fill_table(block, thread, 0); });
      block.barrier();
    }
    block.threads([&](int thread) {
      const division<Index> mine = groups.threads.divide(grid_thread<Index>(block, thread));
      if (mine.remainder < groups.even_threads)
        return writer.template write<true>(block, op, groups.share_of(mine, 0), dst, src, along);
      const int z = mine.remainder < groups.zones[1].first_thread
                        ? 0
                        : (mine.remainder < groups.zones[2].first_thread ? 1 : 2);
      writer.template write<false>(block, op, groups.share_of(mine, z), dst, src, along);
    });
  }
};

template <class Op, class Walk>
inline constexpr int register_budget<bordered_rows_kernel<int, Op, Walk>> = row_registers<Op>;

template <class Index, class Executor, class Copy, class Op>
HIPBLIT_OUT_OF_LINE status launch_bordered_rows(const launcher<Executor>& on, const Copy& copy,
                                                const Op& op) {
  const row_shape row = row_shape::of(copy, Op::converts);
  bordered_rows_kernel<Index, Op, typename walk_for<Copy, Index>::type> body{};
  body.dst = copy.dst;
  body.src = copy.src;
  body.along = source_axis<Index>::of(row.along);
  body.writer.describe(copy, row);
  body.op = op;
  const row_cost cost =
      Op::converts || !std::is_same_v<Copy, copy_desc> ? row_cost::high : row_cost::low;
  const std::int64_t blocks = body.groups.describe(copy, row, Op::converts, cost,
                                                   body.writer.is_even(body.along), on.tuned());
  return on.launch(body, blocks, Op::table_bytes);
}

}  // namespace hipblit::detail
