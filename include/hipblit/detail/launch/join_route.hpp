#pragma once

// Chooses the kernels for a join. Regular neighbours share launches, and any other piece is a job.

#include <cstdint>

#include "hipblit/detail/launch/join_rows.hpp"
#include "hipblit/detail/launch/join_tiles.hpp"
#include "hipblit/detail/launch/plan.hpp"
#include "hipblit/detail/launch/route.hpp"

namespace hipblit::detail {

// Kernel arguments cost launch time, so a few pieces get a small table.
template <class Op>
using few_pieces_kernel = join_rows_kernel<96, Op>;
template <class Op>
using many_pieces_kernel = join_rows_kernel<940, Op>;

template <class Executor, class OpOf>
status launch_batch(const Executor& executor, const join_batch& batch, const OpOf& op_of) {
  using op = decltype(op_of(0));
  const join& shape = batch.shape;
  const tuning& tuned = executor.tuned();
  int pieces = 0;
  std::int64_t bytes = 0;
  std::int64_t runs = 0;
  std::int64_t dst_bits = 0;
  batch.for_each([&](std::int64_t i) {
    ++pieces;
    bytes += batch.width(i);
    runs += shape.stacked ? shape.extent(i) : 1;
    dst_bits |= batch.dst(i) | batch.dst_stride_bits(i) |
                (shape.stacked ? shape.run_bytes : batch.width(i));
  });

  const bool narrow =
      shape.widest <= tuned.limits.narrow &&
      limited_product(bytes / chunk_bytes + 2 * runs, shape.rows()) <= max_narrow_count;
  // Aligned runs may be shorter, unless a wavefront would have many pieces to look up.
  const bool cheap_runs = misalignment(dst_bits) == 0 && (pieces <= 16 || shape.stacked);
  const bool wants_tiles = !op::converts && bytes * shape.rows() > tuned.small_job &&
                           bytes / runs < (cheap_runs ? tuned.short_aligned_run : tuned.short_run);
  if (pieces < 2 || !narrow || (wants_tiles && shape.stacked)) {
    for (std::int64_t i = batch.begin; i < batch.end; ++i) {
      if (shape.extent(i) > 0) {
        HIPBLIT_TRY(launch_job(executor, shape.job_of(i, batch.whole, batch.at[i]),
                               uniform_transform<op>{op_of(i)}));
      }
    }
    return {};
  }
  if constexpr (!op::converts) {
    if (wants_tiles && shape.outer_rank > 0) return launch_join_tiles(executor, batch);
  }
  using few = few_pieces_kernel<op>;
  if (pieces <= few::table_type::capacity(join_batch::entry_words(shape, few::op_words))) {
    return launch_join_rows<few>(executor, batch, op_of);
  }
  return launch_join_rows<many_pieces_kernel<op>>(executor, batch, op_of);
}

/// `op_of(i)` gives what is done to the elements of piece `i`.
template <class Executor, class OpOf>
status launch_join(const Executor& executor, const join& shape, address whole,
                   const address_list& at, const OpOf& op_of) {
  using many = many_pieces_kernel<decltype(op_of(0))>;
  if (shape.whole.size == 0) return {};

  const int capacity =
      lesser(many::table_type::capacity(join_batch::entry_words(shape, many::op_words)),
             executor.tuned().limits.table_entries);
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
    HIPBLIT_TRY(launch_batch(executor, {shape, whole, at, begin, end}, op_of));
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
