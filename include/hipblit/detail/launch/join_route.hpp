#pragma once

// Chooses the kernels for a join. Regular neighbours share launches, and any other piece is a job.

#include <cstdint>

#include "hipblit/detail/launch/join_columns.hpp"
#include "hipblit/detail/launch/join_rows.hpp"
#include "hipblit/detail/launch/join_tiles.hpp"
#include "hipblit/detail/launch/plan.hpp"
#include "hipblit/detail/launch/route.hpp"

namespace hipblit::detail {

// Kernel arguments cost launch time, so a few pieces get a small table.
inline constexpr int few_table_words = 96;
inline constexpr int many_table_words = 940;

/// What the choice of a kernel needs to know of a batch's rows.
struct join_row {
  int pieces = 0;
  std::int64_t bytes = 0;
  std::int64_t runs = 0;
  std::int64_t dst_bits = 0;  ///< the destination's addresses, strides and widths, or-ed together

  explicit join_row(const join_batch& batch) {
    const join& shape = batch.shape;
    batch.for_each([&](std::int64_t i) {
      ++pieces;
      bytes += batch.width(i);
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

  /// A thread of join_columns costs more for each piece that its neighbours are in.
  [[nodiscard]] bool is_small(const strands& work, const tuning& tuned) const {
    const std::int64_t pieces_met = lesser(32 * work.unit * runs / bytes, runs);
    return work.threads * (4 + pieces_met) <= 4 * std::int64_t{tuned.small_job};
  }
};

template <class Executor, class OpOf>
status launch_each_piece(const Executor& executor, const join_batch& batch, const OpOf& op_of) {
  if (batch.end - batch.begin > 1) executor.expect_several_launches();
  for (std::int64_t i = batch.begin; i < batch.end; ++i) {
    if (batch.shape.extent(i) == 0) continue;
    HIPBLIT_TRY(launch_job(executor, batch.shape.job_of(i, batch.whole, batch.at[i]),
                           uniform_transform<decltype(op_of(i))>{op_of(i)}));
  }
  return {};
}

template <class Executor, class OpOf>
status launch_pieces(const Executor& executor, const join_batch& batch, const OpOf& op_of) {
  using op = decltype(op_of(0));
  const join& shape = batch.shape;
  const tuning& tuned = executor.tuned();
  const join_row row(batch);
  const bool narrow =
      shape.widest <= tuned.limits.narrow &&
      limited_product(row.bytes / chunk_bytes + 2 * row.runs, shape.rows()) <= max_narrow_count;
  if (row.pieces < 2 || !narrow) return launch_each_piece(executor, batch, op_of);

  if constexpr (!op::converts) {
    const std::int64_t bytes = row.bytes * shape.rows();
    const bool short_runs = row.has_short_runs(shape, tuned);
    if (shape.stacked && short_runs && bytes > tuned.small_job) {
      return launch_each_piece(executor, batch, op_of);
    }
    if (!shape.stacked && shape.outer_rank > 0 && short_runs) {
      if (bytes > tuned.limits.narrow) return launch_join_tiles(executor, batch);
      const strand_shape dealt = column_shape(batch, row.bytes, tuned);
      if (!row.is_small(dealt.work, tuned)) return launch_join_tiles(executor, batch);
      using few = join_columns_kernel<few_table_words>;
      using many = join_columns_kernel<many_table_words>;
      return row.pieces <= join_batch::capacity<few>(shape)
                 ? launch_join_columns<few>(executor, batch, dealt)
                 : launch_join_columns<many>(executor, batch, dealt);
    }
  }
  using few = join_rows_kernel<few_table_words, op>;
  using many = join_rows_kernel<many_table_words, op>;
  return row.pieces <= join_batch::capacity<few>(shape)
             ? launch_join_rows<few>(executor, batch, op_of)
             : launch_join_rows<many>(executor, batch, op_of);
}

/// `op_of(i)` gives what is done to the elements of piece `i`.
template <class Executor, class OpOf>
status launch_join(const Executor& executor, const join& shape, address whole,
                   const address_list& at, const OpOf& op_of) {
  using many = join_rows_kernel<many_table_words, decltype(op_of(0))>;
  if (shape.whole.size == 0) return {};

  const int capacity =
      lesser(join_batch::capacity<many>(shape), executor.tuned().limits.table_entries);
  const auto is_done = [&](std::int64_t i) {
    return many::op_words == 0 && shape.is_in_place(i, whole, at[i]);
  };
  for (std::int64_t begin = 0, end = 0; begin < at.size(); begin = end) {
    end = begin + 1;
    if (shape.extent(begin) == 0 || is_done(begin)) continue;
    // A long list is cut evenly, so that no launch is left with a sliver.
    const std::int64_t left = at.size() - begin;
    const std::int64_t last =
        begin + (shape.pieces[begin].regular ? divide_up(left, divide_up(left, capacity)) : 1);
    while (end < last && (shape.extent(end) == 0 || (shape.pieces[end].regular && !is_done(end)))) {
      ++end;
    }
    if (end < at.size()) executor.expect_several_launches();
    HIPBLIT_TRY(launch_pieces(executor, {shape, whole, at, begin, end}, op_of));
  }
  return {};
}

struct all_verbatim {
  verbatim operator()(std::int64_t /*piece*/) const { return {}; }
  static status check() { return {}; }
};

/// What the plans of concat, stack and split share.
template <class OpOf = all_verbatim>
class join_plan : public plan_base {
 public:
  /// How the work is launched on `on`.
  template <class On = default_on>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    return tiling_on(on, [&](const auto& recorder) {
      HIPBLIT_TRY(op_of_.check());
      return launch_join(recorder, shape_, imagined_dst, imagined_sources(shape_.pieces.size()),
                         op_of_);
    });
  }

 protected:
  explicit join_plan(const char* operation) : plan_base(operation) {}

  template <class On>
  hipblit::status run_join(On on, const void* whole, const address_list& pieces) const {
    return run_on(on, [&](const auto& executor) {
      HIPBLIT_TRY(op_of_.check());
      HIPBLIT_TRY(shape_.check_pointers(executor, address_of(whole), pieces));
      return launch_join(executor, shape_, address_of(whole), pieces, op_of_);
    });
  }

  join shape_;
  OpOf op_of_;
};

}  // namespace hipblit::detail
