#pragma once

// One launcher for each of the three kernels. Each gives `too_long` the number of launches that the
// job's list needs instead, if its table does not fit the kernel's arguments.

#include <cstdint>

#include "hipblit/detail/device/elementwise.hpp"
#include "hipblit/detail/device/rows.hpp"
#include "hipblit/detail/device/verbatim.hpp"
#include "hipblit/detail/launch/rules.hpp"
#include "hipblit/detail/launch/tiles.hpp"

namespace hipblit::detail {

/// The table of a list gets what a kernel's other arguments leave, of which so many bytes are its
/// own.
template <class Op, int OwnBytes = 0>
using list_map =
    view_map<part_table<(max_argument_bytes - 64 - OwnBytes -
                         static_cast<int>(sizeof(Op) + sizeof(border_constant) +
                                          sizeof(job_arguments<view_map<part_table<2>>>))) /
                        8 * 2>>;

/// Stands for the list_map of each kernel.
struct any_list_map {};

template <class Map, class Op, int OwnBytes = 0>
using map_for = conditional<is_same<Map, any_list_map>, list_map<Op, OwnBytes>, Map>;

/// A thread takes enough vectors to repay finding the first.
template <class Op, int Lanes>
inline constexpr int thread_vectors =
    (Op::converts ? Lanes == 1 : decltype(Op::from)::most_bytes < 8) ? 8 : 4;

/// The lanes of each run of the destination, if gaps between them cut sectors; else 0.
HIPBLIT_FOR_SPEED inline std::int64_t gapped_run_lanes(const job& work,
                                                       const repeat_shape& repeat) {
  // The other parts of a split, or the other rows of a dense scatter, may soon fill the gaps.
  const int e = work.axis_with(axis_role::entry);
  if (work.writes_mapped && (e < 0 || 2 * work.axes[e].extent > work.call.indexed_rows())) return 0;
  int k = 0;
  while (k < work.rank && work.dst_stride(k) == work.weight(k) * work.dst_bytes() &&
         !(work.writes_mapped && work.axes[k].is_mapped()))
    ++k;
  if (k == work.rank || (repeat.axis >= 0 && repeat.axis < k)) return 0;
  std::int64_t bits =
      work.weight(k) * work.dst_bytes() |
      (work.writes_mapped ? work.parts[0].data | work.indexed_stride_bits() : work.dense);
  for (int outer = k; outer < work.rank; ++outer) bits |= work.dst_stride(outer);
  return bits % sector_bytes == 0 ? 0 : work.weight(k);
}

/// Writes what a kernel does to the lanes that it has located: its constant and its `Op`.
template <class Kernel, class Transform>
void describe_values(Kernel& body, operand_arrays& operands, const job& work,
                     const Transform& transform, const walk_order& order) {
  const digit plane = order.digit_of(work.plane_axis());
  describe_constant(body.constant, work, plane);
  transform.describe_op(body.op, operands, work, plane);
}

/// Returns how many launches the job's list needs.
template <class Map>
HIPBLIT_FOR_SPEED int describe_walk(job_geometry<Map>& geometry, const job& work,
                                    const repeat_shape& repeat, const walk_order& order) {
  geometry_writer<Map> writer(geometry, work);
  writer.write(order, repeat);
  writer.find_parts(order, repeat);
  geometry.count = to_int(order.count());
  return writer.launches_needed();
}

/// Writes one job of an elementwise kernel, and its `Op`. Returns its blocks.
template <int Lanes, class Kernel, class Map, class Transform>
std::int64_t describe_elementwise(Kernel& body, job_arguments<Map>& made, const job& work,
                                  const Transform& transform, const repeat_shape& repeat,
                                  int& too_long) {
  const walk_order order = walk_order::of(work, repeat);
  too_long = describe_walk(made.geometry, work, repeat, order);
  describe_values(body, made.operands, work, transform, order);
  return divide_up(made.geometry.count, most_threads<Kernel> * Lanes);
}

template <class Map, class Op, int Lanes, class Executor, class Transform>
status launch_elementwise(const launcher<Executor>& on, const job& work, const Transform& transform,
                          bool is_in_place, int& too_long) {
  elementwise_kernel<map_for<Map, Op>, Op, Lanes, thread_vectors<Op, Lanes>> body;
  body.skips_in_place = is_in_place;
  const auto repeating = [&](int usual) {
    const int count = body.planned_count = on.tuned().thread_vectors(usual);
    constexpr int elements = (has_pairs<Op> ? 2 : 1) * Lanes;
    const own_scales scales = elements == 1       ? own_scales::always
                              : elements >= count ? own_scales::to_dequantize
                                                  : own_scales::never;
    return repeat_shape::of(work, {count, Lanes, 0, 1, scales}, on.tuned());
  };
  repeat_shape repeat = repeating(thread_vectors<Op, Lanes>);
  if (!Transform::changes_bytes && is_better_with_half(work, repeat, on.tuned()))
    repeat = repeating(thread_vectors<Op, Lanes> / 2);
  const std::int64_t run = on.tuned().caches(work.traffic()) ? 0 : gapped_run_lanes(work, repeat);
  if (run > 0) body.gapped_run = divider_for(run);
  const std::int64_t blocks =
      describe_elementwise<Lanes>(body, body.jobs[0], work, transform, repeat, too_long);
  if (too_long > 1) return {};
  // A round of vectors costs about as much as one part's table.
  if constexpr (Op::has_table)
    body.rounds =
        to_int(clamped(blocks / on.tuned().resident_blocks(), 1, lesser(work.part_count + 1, 8)));
  return on.launch(body, divide_up(blocks, body.rounds), body.op.table_bytes());
}

/// The job is one of `cut_into_squares`, and had lanes of so many `Bytes`.
template <int Bytes, class Executor, class Transform>
status launch_squares(const launcher<Executor>& on, const job& work, const Transform& transform) {
  constexpr int side = square_side(Bytes);
  elementwise_kernel<single_map, transposing<Bytes>, 1, side> body;
  body.skips_in_place = false;
  int launches = 1;
  const std::int64_t blocks =
      describe_elementwise<1>(body, body.jobs[0], work, transform, {work.rank - 1, side}, launches);
  // Each thread has all of the last axis.
  job_geometry<single_map>& geometry = body.jobs[0].geometry;
  if (--geometry.rank > 0) {
    divider& outermost = geometry.axes[geometry.rank - 1].extent;
    outermost = last_divider(outermost.value);
  }
  return on.launch(body, blocks);
}

template <class Map>
HIPBLIT_FOR_SPEED int describe_rows(row_layout<typename Map::column>& made,
                                    job_geometry<Map>& geometry, const job& work,
                                    const row_shape& row, const walk_order& order) {
  geometry_writer<Map> writer(geometry, work);
  writer.write(order, row.repeat);
  const int join = row.join_axis(work);
  std::int64_t starts[job::max_parts + 1];
  starts[0] = 0;
  for (int i = 0; i < (join < 0 ? 1 : work.part_count); ++i)
    starts[i + 1] = starts[i] + row.threads(work, i);
  const std::int64_t threads = starts[join < 0 ? 1 : work.part_count];
  if (join < 0) {
    writer.find_parts(order, row.repeat, row.axes, threads);
  } else {
    writer.find_parts_by({divider_for(1), divider_for(threads)}, [&](int i) { return starts[i]; });
  }
  geometry.count = to_int(threads * order.count(row.axes));

  const std::int64_t length = work.weight(row.axes);
  const index_range ends = work.source_ends(0);
  made = {divider_for(threads),
          row.axes,
          to_int(length),
          work.axes[row.axes - 1].is_mapped() ? to_int(work.weight(row.axes - 1)) : 0,
          log2_of(row.lanes),
          log2_of(work.dst_bytes()),
          row.aligned_lanes - 1,
          to_int(work.src_stride(0)),
          row.is_strided,
          row.repeats_within,
          join >= 0,
          writer.column(
              [&](int i) {
                return join < 0 || i == work.part_count
                           ? length
                           : work.of(work.axes[join], i).before * work.weight(join);
              },
              true),
          row.is_strided || work.fills ? 0 : greater(4 / work.src_bytes() - 1, 0),
          static_cast<std::uint32_t>(ends.begin),
          static_cast<std::uint32_t>(ends.end)};
  return writer.launches_needed();
}

template <class Map, class Op, int MostLanes, class Executor, class Transform>
status launch_rows(const launcher<Executor>& on, const job& work, const Transform& transform,
                   const row_shape& row, int& too_long) {
  rows_kernel<map_for<Map, Op, sizeof(row_layout<list_column>)>, Op, MostLanes> body;
  body.planned_count = row.thread_vectors;
  const walk_order order = walk_order::of(work, row.repeat);
  too_long = describe_rows(body.row, body.job.geometry, work, row, order);
  if (too_long > 1) return {};
  describe_values(body, body.job.operands, work, transform, order);
  return on.launch(body, divide_up(body.job.geometry.count, threads_for<Op>),
                   body.op.table_bytes());
}

template <class Map, class Op, int Lanes, class Executor, class Transform>
status launch_tiled(const launcher<Executor>& on, const job& work, const Transform& transform,
                    const tile_plan& plan, int& too_long) {
  using Tiled = map_for<Map, Op, sizeof(tile_layout<list_column>)>;
  tiled_kernel<Tiled, Op, Lanes> body;
  tile_writer<Tiled> writer(body.tile, body.job.geometry, plan);
  too_long = writer.write();
  if (too_long > 1) return {};
  describe_values(body, body.job.operands, work, transform, walk_order::of(work));
  return on.launch(body, writer.blocks, plan.shared_bytes, plan.threads);
}

}  // namespace hipblit::detail
