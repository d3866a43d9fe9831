#pragma once

// The runner. It carries out what select/ chooses for a job: a launch, or a cut whose pieces are
// jobs in turn. A file compiles only the kernels of the walks and the transforms that it calls.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/kernels/direct/direct.hpp"
#include "hipblit/detail/kernels/direct/squares.hpp"
#include "hipblit/detail/kernels/ops/arithmetic.hpp"
#include "hipblit/detail/kernels/runs/buffer_copy.hpp"
#include "hipblit/detail/kernels/runs/runs.hpp"
#include "hipblit/detail/kernels/walks/crop_walk.hpp"
#include "hipblit/detail/kernels/walks/index_walk.hpp"
#include "hipblit/detail/kernels/walks/view_walk.hpp"
#include "hipblit/detail/select/choose.hpp"

namespace hipblit::detail {

/// Where a call's rows come from.
enum class rows_from { view, joined_parts, ragged_parts, indices, origins };

template <template <class, class, int> class Kernel, class Walk, class Executor, class Transform>
HIPBLIT_FOR_SPEED status launch_engine(const launcher<Executor>& on, const job& work,
                                       const strip_layout& layout, const Transform& transform) {
  Kernel<Walk, typename Transform::strip_op, 1> body{};
  body.describe(0, work, layout, transform, on.outgrows_cache);
  return launch_strips(on, body, work.size);
}

template <class Walk, class DirectWalk = Walk, class Executor, class Transform>
status launch_layout(const launcher<Executor>& on, const job& work, const strip_layout& layout,
                     const Transform& transform) {
  return layout.in_runs ? launch_engine<runs_kernel, Walk>(on, work, layout, transform)
                        : launch_engine<direct_kernel, DirectWalk>(on, work, layout, transform);
}

template <rows_from Rows, class Executor, class Transform>
status launch_kernel_for(const launcher<Executor>& on, const job& work, const choice& chosen,
                         const Transform& transform) {
  constexpr op_facts op = Transform::facts;
  if constexpr (Rows == rows_from::view && op.moves()) {
    if (chosen.way == route::buffer_copy)
      return launch_buffer_copy(on, work.first.dst, work.first.src, work.bytes());
  }
  if constexpr (Rows == rows_from::view && op.has_squares()) {
    if (chosen.layout.in_squares)
      return launch_engine<squares_kernel, view_walk>(on, work, chosen.layout, transform);
  }
  if constexpr (Rows == rows_from::view || Rows == rows_from::indices ||
                (Rows != rows_from::origins && op.moves())) {
    if (chosen.way == route::box_tiles)
      return transform.with_tile_op(work, [&](const auto& tile_op) {
        return launch_box_tiles<Rows == rows_from::indices>(on, work, tile_op);
      });
  }
  if constexpr (Rows == rows_from::joined_parts) {
    if constexpr (!op.converts()) {
      if (chosen.way == route::concat_tiles)
        return launch_concat_tiles(on, panel_list(work, chosen.folded), transform);
    }
    // A conversion's own arguments are long anyway.
    if constexpr (op.moves()) {
      if (chosen.short_table)
        return launch_layout<join_walk<short_table_words, false>>(on, work, chosen.layout,
                                                                  transform);
    }
    constexpr int words = join_fields::table_words(!op.moves());
    return launch_layout<join_walk<words, false>, join_walk<words, true>>(on, work, chosen.layout,
                                                                          transform);
  } else if constexpr (Rows == rows_from::ragged_parts) {
    return launch_layout<ragged_walk<ragged_fields::table_words(!op.moves())>>(
        on, work, chosen.layout, transform);
  } else {
    using walk =
        std::conditional_t<Rows == rows_from::view, view_walk,
                           std::conditional_t<Rows == rows_from::indices, index_walk, crop_walk>>;
    return launch_layout<walk>(on, work, chosen.layout, transform);
  }
}

/// `is_piece` says that a cut made the job.
template <rows_from Rows, class Executor, class Transform>
HIPBLIT_FOR_SPEED status run_job(const launcher<Executor>& on, const job& work,
                                 const Transform& transform, bool is_piece = false) {
  constexpr bool of_parts = Rows == rows_from::joined_parts || Rows == rows_from::ragged_parts;
  if constexpr (of_parts) {
    if (!work.is_list()) return run_job<rows_from::view>(on, work, transform, is_piece);
  }
  const chooser choices(work, Transform::facts, on.tuned(), is_piece ? -1 : on.tuned().forced);
  const choice& chosen = choices.best();
  if (!is_piece) on.executor.note_choice(choices.candidates(), chosen.nanoseconds);
  if (chosen.way == route::nothing) return {};
  if (chosen.way < route::cut_list) return launch_kernel_for<Rows>(on, work, chosen, transform);

  // A piece that is in place may launch nothing, and so could not end what the last one started.
  const bool may_overlap = !work.call.is_indexed() && Rows != rows_from::ragged_parts;
  std::int64_t next = 0;
  std::int64_t pieces = chosen.pieces;
  const auto run_piece = [&](const job& piece) {
    const std::int64_t i = next++;
    return run_job<Rows>(may_overlap ? on.overlapping(i, next == pieces) : on.in_order(), piece,
                         transform, true);
  };
  if constexpr (of_parts) {
    for (std::int64_t begin = 0; begin < work.size;) {
      const std::int64_t count = divide_up(work.size - begin, pieces - next);
      HIPBLIT_TRY(with_job(work.bound, work.parts() + begin, count, run_piece));
      begin += count;
    }
    return {};
  } else {
    pieces = 0;
    HIPBLIT_TRY(for_each_piece(work, chosen.way, on.tuned(),
                               [&](const copy_desc& /*piece*/) { return ++pieces, status(); }));
    return for_each_piece(work, chosen.way, on.tuned(), [&](const copy_desc& piece) {
      return run_piece(job(work.bound, piece));
    });
  }
}

/// Runs the parts of a call, as few lists as they are. A concat leaves out those that are in place.
template <rows_from Rows, class Executor, class Transform>
HIPBLIT_FOR_SPEED status run_lists(const launcher<Executor>& on, const bound_call& run,
                                   const part* parts, std::int64_t count,
                                   const Transform& transform) {
  const auto is_left_out = [&](std::int64_t i) {
    return Rows == rows_from::joined_parts && run.is_placed(parts[i].copy.view);
  };
  while (count > 0 && is_left_out(count - 1)) --count;
  std::int64_t piece = 0;
  for (std::int64_t begin = 0, end = 1; begin < count; begin = end++) {
    if (is_left_out(begin)) continue;
    while (end < count && parts[end].continues_list && !is_left_out(end)) ++end;
    const bool is_alone = piece == 0 && end == count;
    const launcher<Executor> own =
        is_alone ? on
                 : (Rows == rows_from::joined_parts ? on.overlapping(piece, end == count)
                                                    : on.in_order());
    ++piece;
    HIPBLIT_TRY(with_job(run, parts + begin, end - begin,
                         [&](const job& work) { return run_job<Rows>(own, work, transform); }));
  }
  return {};
}

/// How many channels' factors and constants the arguments of one launch hold.
HIPBLIT_OUT_OF_LINE inline std::int64_t channels_in_launch(const call_desc& call) {
  std::int64_t most = call.scaled_by_channel ? arithmetic::max_channels : INT64_MAX;
  if (call.constant.count() > 1 && call.constant_axes() != 0) {
    const std::int64_t stride = call.whole.form.strides[call.channel_axis];
    const bool is_looked_up = call.is_indexed() && call.lookup.indexes(call.indexed().rank() - 1);
    const bool interleaved = !is_looked_up && (call.is_indexed() ? stride : magnitude(stride)) ==
                                                  call.whole.form.element_bytes;
    most = lesser(most,
                  greater(pattern_shape::most_channels(call.constant.type.bytes, interleaved), 1));
  }
  return most;
}

/// Runs a call whose pointers have been checked, and that is not empty.
template <rows_from Rows, class Executor, class Transform>
status run_call(const launcher<Executor>& given, bound_call run, const Transform& transform) {
  constexpr bool of_parts = Rows == rows_from::joined_parts || Rows == rows_from::ragged_parts;
  const call_desc& call = run.call;
  const launcher<Executor> on =
      given.moving(real(call.dense().size) *
                   real(call.whole.form.element_bytes + call.parts[0].view.form.element_bytes));
  const auto run_channels = [&](const launcher<Executor>& own, const part* parts,
                                std::int64_t count) {
    if constexpr (of_parts) {
      return run_lists<Rows>(own, run, parts, count, transform);
    } else {
      const copy_desc copy = run.copy(0);
      return run_job<Rows>(own, job(run, copy), transform);
    }
  };
  const std::int64_t most = channels_in_launch(call);
  if (call.channels() <= most) return run_channels(on, call.parts.data(), call.listed);

  small_vector<part, 1> narrowed;
  if (of_parts) HIPBLIT_TRY(narrowed.reset(call.parts.size()));
  const std::int64_t group = divide_up(call.channels(), divide_up(call.channels(), most));
  for (std::int64_t begin = 0; begin < call.channels(); begin += group) {
    run.channels = {begin, begin + group};
    HIPBLIT_TRY(run_channels(on.in_order(), of_parts ? narrowed.data() : nullptr,
                             of_parts ? list_parts(call, narrowed.data(), run.channels) : 0));
  }
  return {};
}

}  // namespace hipblit::detail
