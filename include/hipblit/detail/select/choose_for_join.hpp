#pragma once

// Chooses the kernels for a join. Regular neighbours share launches, and any other piece is a job.

#include <cstdint>

#include "hipblit/detail/kernels/direct/launch_direct_concat.hpp"
#include "hipblit/detail/kernels/runs/launch_concat_rows.hpp"
#include "hipblit/detail/kernels/join_tables.hpp"
#include "hipblit/detail/kernels/tiles/launch_join_tiles.hpp"
#include "hipblit/detail/select/choose.hpp"

namespace hipblit::detail {

/// What the choice of a kernel needs to know of a batch's rows.
struct join_row {
  std::int64_t pieces = 0;
  std::int64_t bytes;
  std::int64_t runs = 0;
  std::int64_t dst_bits = 0;  ///< the destination's addresses, strides and widths, or-ed together

  explicit join_row(const join_batch& batch) : bytes(batch.row_bytes()) {
    const join& shape = batch.shape;
    batch.for_each([&](std::int64_t i) {
      ++pieces;
      runs += shape.stacked ? shape.extent(i) : 1;
      dst_bits |= batch.dst(i) | batch.dst_stride_bits(i) |
                  (shape.stacked ? shape.run_bytes : batch.width(i));
    });
  }

  /// Aligned runs may be shorter, unless a wavefront would have more than a few pieces to look up.
  [[nodiscard]] bool has_short_runs(const join& shape, const tuning& tuned) const {
    const bool cheap = misalignment(dst_bits) == 0 && (pieces <= 4 || shape.stacked);
    return bytes / runs < (cheap ? tuned.short_aligned_run : tuned.short_run);
  }

  /// A thread of join_columns costs more for each piece that its neighbours write to.
  [[nodiscard]] bool is_small(const join& shape, const strands& work, const tuning& tuned) const {
    constexpr std::int64_t neighbours = 32;
    const std::int64_t written =
        shape.splitting ? lesser(neighbours * work.unit * runs / bytes, runs) : 0;
    return work.threads + work.threads * written / 4 <= tuned.small_job;
  }
};

template <class Executor, class OpOf>
HIPBLIT_OUT_OF_LINE status launch_each_piece(const Executor& executor, const join_batch& batch,
                                             const OpOf& op_of) {
  if (batch.end - batch.begin > 1) executor.expect_several_launches();
  for (std::int64_t i = batch.begin; i < batch.end; ++i) {
    if (batch.shape.extent(i) == 0) continue;
    HIPBLIT_TRY(launch_job(executor, batch.shape.job_of(i, batch.whole, batch.at[i]),
                           uniform_transform<decltype(op_of(i))>{op_of(i)}));
  }
  return {};
}

template <class Executor>
status launch_short_pieces(const Executor& executor, const join_batch& batch, const join_row& row) {
  const tuning& tuned = executor.tuned();
  if (row.bytes * batch.shape.rows() > tuned.limits.narrow ||
      !row.is_small(batch.shape, column_shape(batch, tuned).work, tuned)) {
    return launch_in_parts<join_tiles_kernel>(
        executor, batch, row.pieces,
        [&](const join_batch& part, auto /*kernel*/) { return launch_join_tiles(executor, part); });
  }
  return launch_in_tables<direct_concat_kernel<few_table_words>,
                          direct_concat_kernel<many_table_words>>(
      executor, batch, row.pieces, [&](const join_batch& part, auto kernel) {
        return launch_join_columns<typename decltype(kernel)::type>(executor, part);
      });
}

template <class Executor, class OpOf>
HIPBLIT_OUT_OF_LINE status launch_pieces(const Executor& executor, const join_batch& batch,
                                         const OpOf& op_of) {
  using op = decltype(op_of(0));
  const join& shape = batch.shape;
  const tuning& tuned = executor.tuned();
  const join_row row(batch);
  if (row.pieces < 2 || shape.widest > tuned.limits.narrow) {
    return launch_each_piece(executor, batch, op_of);
  }
  if (limited_product(row.bytes / chunk_bytes + 2 * row.runs, shape.rows()) > max_int32_count) {
    const std::int64_t middle = (batch.begin + batch.end) / 2;
    HIPBLIT_TRY(
        launch_pieces(executor, {shape, batch.whole, batch.at, batch.begin, middle}, op_of));
    return launch_pieces(executor, {shape, batch.whole, batch.at, middle, batch.end}, op_of);
  }

  if constexpr (!op::converts) {
    if (row.has_short_runs(shape, tuned)) {
      if (!shape.stacked && shape.outer_rank > 0) return launch_short_pieces(executor, batch, row);
      if (shape.stacked && row.bytes * shape.rows() > tuned.small_job) {
        return launch_each_piece(executor, batch, op_of);
      }
    }
  }
  return launch_in_tables<concat_rows_kernel<few_table_words, op>,
                          concat_rows_kernel<many_table_words, op>>(
      executor, batch, row.pieces, [&](const join_batch& part, auto kernel) {
        return launch_join_rows<typename decltype(kernel)::type>(executor, part, op_of);
      });
}

/// `op_of(i)` gives what is done to the elements of piece `i`.
template <class Executor, class OpOf>
status launch_join(const Executor& executor, const join& shape, address whole,
                   const address_list& at, const OpOf& op_of) {
  if (shape.whole.size == 0) return {};
  const auto is_done = [&](std::int64_t i) {
    return !decltype(op_of(i))::converts && shape.is_in_place(i, whole, at[i]);
  };
  const auto may_share = [&](std::int64_t i) {
    return shape.extent(i) == 0 || (shape.pieces[i].regular && !is_done(i));
  };
  for (std::int64_t begin = 0, end = 0; begin < at.size(); begin = end) {
    end = begin + 1;
    if (shape.extent(begin) == 0 || is_done(begin)) continue;
    while (shape.pieces[begin].regular && end < at.size() && may_share(end)) ++end;
    if (end < at.size()) executor.expect_several_launches();
    HIPBLIT_TRY(launch_pieces(executor, {shape, whole, at, begin, end}, op_of));
  }
  return {};
}

}  // namespace hipblit::detail
