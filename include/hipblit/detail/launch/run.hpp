#pragma once

// Runs a call: each piece becomes a job, which the rules give to a kernel or cut into smaller
// pieces. A file compiles only the kernels of the maps and the transforms that it calls.

#include <cstdint>

#include "hipblit/detail/describe/build_job.hpp"
#include "hipblit/detail/launch/buffers.hpp"
#include "hipblit/detail/launch/groups.hpp"
#include "hipblit/detail/launch/kernels.hpp"

namespace hipblit::detail {

template <class Map>
inline constexpr bool has_tiles =
    is_same<Map, single_map> || is_same<Map, any_list_map> || is_same<Map, index_map>;

template <class Map, class Transform>
inline constexpr bool may_compute_scales =
    (is_same<Map, single_map> || is_same<Map, index_map>) && Transform::may_quantize;

/// Only such a call compiles the kernels for squares, and for tiles of 16 lanes.
template <class Map, class Transform>
inline constexpr bool is_plain_copy = is_same<Map, single_map> && !Transform::changes_bytes;

/// Gives `f(tag, lanes)` for the Op and the lanes of the elementwise kernel that suits a job.
template <class Map, class Transform, class F>
status with_elementwise_op(const job& work, [[maybe_unused]] int lanes, F f) {
  if constexpr (Transform::converts) {
    // A crop's origins could put its elements anywhere, so it never has aligned vectors.
    if constexpr (!is_same<Map, crop_map>) {
      const auto in_vectors = [&](auto tag) {
        return f(tag, size_tag<decltype(tag)::type::vector_lanes>{});
      };
      if (lanes > 1) return Transform::with_vector_op(work, in_vectors);
    }
    return Transform::with_scalar_op(work, [&](auto tag) { return f(tag, size_tag<1>{}); });
  } else {
    if (work.dst_bytes() == 16)
      return f(type_tag<typename Transform::template op<16, 16>>{}, size_tag<1>{});
    if (work.dst_bytes() == 8)
      return f(type_tag<typename Transform::template op<8, 8>>{}, size_tag<1>{});
    return f(type_tag<typename Transform::template op<1, 4>>{}, size_tag<1>{});
  }
}

template <class Map, class Executor, class Transform>
status launch_choice(const launcher<Executor>& on, const job& work, const Transform& transform,
                     const choice& chosen, bool is_in_place, int& too_long) {
  if (chosen.kernel == kernel_kind::elementwise) {
    return with_elementwise_op<Map, Transform>(work, chosen.lanes, [&](auto tag, auto lanes) {
      return launch_elementwise<Map, typename decltype(tag)::type, lanes.bytes>(
          on, work, transform, is_in_place, too_long);
    });
  }
  const auto in_tiles = [&]([[maybe_unused]] auto tag, [[maybe_unused]] auto lanes) {
    if constexpr (has_tiles<Map> && !has_pairs<typename decltype(tag)::type>) {
      if (chosen.tile)
        return launch_tiled<Map, typename decltype(tag)::type, lanes.bytes>(on, work, transform,
                                                                            *chosen.tile, too_long);
    }
    return status(errc::runtime, "the rules chose the tiled kernel without a tile");
  };
  if constexpr (Transform::converts) {
    return Transform::with_vector_op(work, [&](auto tag) {
      using Op = typename decltype(tag)::type;
      if constexpr (Op::vector_lanes >= row_shape::least_lanes && !has_pairs<Op>) {
        if (chosen.kernel == kernel_kind::rows)
          return launch_rows<Map, Op, Op::vector_lanes>(on, work, transform, chosen.row, too_long);
      }
      return in_tiles(tag, size_tag<Op::vector_lanes>{});
    });
  } else {
    if constexpr (is_plain_copy<Map, Transform>) {
      if (chosen.square_bytes == 1) return launch_squares<1>(on, work, transform);
      if (chosen.square_bytes == 2) return launch_squares<2>(on, work, transform);
      if (chosen.square_bytes == 4) return launch_squares<4>(on, work, transform);
    }
    if (chosen.kernel == kernel_kind::rows)
      return launch_rows<Map, typename Transform::template op<1, 4>, 8>(on, work, transform,
                                                                        chosen.row, too_long);
    if constexpr (is_plain_copy<Map, Transform>) {
      if (chosen.tile && chosen.tile->shape.lanes == 16)
        return in_tiles(type_tag<verbatim<1, 1>>{}, size_tag<16>{});
    }
    if (work.dst_bytes() == 1)
      return in_tiles(type_tag<typename Transform::template op<1, 1>>{}, size_tag<8>{});
    if (work.dst_bytes() == 2)
      return in_tiles(type_tag<typename Transform::template op<2, 2>>{}, size_tag<8>{});
    return in_tiles(type_tag<typename Transform::template op<4, 4>>{}, size_tag<4>{});
  }
}

/// A cut, if the job's constant is too long for a kernel's arguments.
HIPBLIT_FOR_SPEED inline cut cut_for_constant(const job& work) {
  const constant_shape shape = constant_shape::of(work);
  if (shape.launches_needed() == 1) return {};
  const std::int64_t channels = shape.channel_stride != 0 ? work.row_channels * shape.planes : 1;
  return channels > 1 ? cut{lesser(shape.launches_needed(), channels), work.call.channel_axis}
                      : cut{2, piece::bytes_axis};
}

inline bool is_one_buffer(const job& work) {
  return work.rank == 1 && !work.fills && !work.call.is_indexed() &&
         work.axes[0].role == axis_role::plain && work.axes[0].stride == 1 &&
         work.mapped_is_contiguous();
}

template <class Map, class Executor, class Transform>
status choose_and_launch(const launcher<Executor>& on, job& work, const piece& box,
                         const Transform& transform, bool is_in_place, cut& instead) {
  const kernel_facts facts{Transform::vector_lanes(work), has_tiles<Map>,
                           is_plain_copy<Map, Transform>, Transform::table_bytes(work)};
  choice chosen;
  rules(work, box, facts, on.tuned(), chosen).choose(is_in_place);
  instead = chosen.instead;
  if (instead.count > 0) return {};
  int too_long = 1;
  HIPBLIT_TRY(launch_choice<Map>(on, work, transform, chosen, is_in_place, too_long));
  if (too_long > 1) instead = between_parts(work, too_long);
  return {};
}

/// Launches a piece, or says how to cut it. The job is large, so it is kept out of the recursion.
template <class Map, class Executor, class Transform>
HIPBLIT_FOR_SPEED status launch_piece(const launcher<Executor>& on, const bound_call& run,
                                      const piece& box, const Transform& transform,
                                      bool is_in_place, cut& instead) {
  job work(run);
  job_builder(work, box).build(Transform::converts);
  simplify(work);
  if constexpr (may_compute_scales<Map, Transform>) {
    if (run.call.computes_scales) {
      instead = cut_to_fit(work, box, on.tuned().limits.int32);
      group_work groups(work, transform);
      return instead.count > 0 ? status() : launch_groups(on, &groups, 1);
    }
  }
  if constexpr (!Transform::changes_bytes) {
    if (is_one_buffer(work))
      return launch_buffer_copy(on, work.dense, work.parts[0].data, work.lanes());
  }
  instead = Transform::cut_for_op(work);
  if (instead.count == 0) instead = cut_for_constant(work);
  if (instead.count > 0) return {};
  if constexpr (is_same<Map, any_list_map>) {
    if (!work.is_list())
      return choose_and_launch<single_map>(on, work, box, transform, is_in_place, instead);
  }
  return choose_and_launch<Map>(on, work, box, transform, is_in_place, instead);
}

/// What is left to do for a piece whose source may be exactly where it would be copied to.
struct placed_piece {
  bool is_done = false, has_interior = false;
  cut instead;

  /// A large one is cut into its margins, so that no thread is spent on the interior.
  HIPBLIT_OUT_OF_LINE static placed_piece of(const call_desc& call, const piece& box,
                                             std::int64_t i, const tuning& tuned) {
    placed_piece found{true, true, {}};
    double bytes = 2 * static_cast<double>(call.whole.form.element_bytes);
    for (int k = call.whole.form.rank() - 1; k >= 0; --k) {
      const index_range interior = box.interior(call, i, k);
      if (interior.size() == 0) return {};
      bytes *= static_cast<double>(box.range[k].size());
      if (interior.size() < box.range[k].size()) found = {false, true, cut::at(k, interior)};
    }
    if (bytes <= 2.0 * tuned.launch_bytes) found.instead = {};
    return found;
  }
};

template <class Map, class Executor, class Transform>
HIPBLIT_FOR_SPEED status run_piece(const launcher<Executor>& on, const bound_call& run,
                                   const piece& box, const Transform& transform) {
  const call_desc& call = run.call;
  const index_range parts = box.parts(call);
  placed_piece placed;
  if (parts.size() == 1 && run.is_placed(parts.begin))
    placed = placed_piece::of(call, box, parts.begin, on.tuned());
  if (placed.is_done) return {};

  cut instead = placed.instead;
  const std::int64_t most_parts = lesser(job::most_parts(call), on.tuned().limits.parts);
  if (parts.size() > most_parts)
    instead = {divide_up(parts.size(), most_parts), call.join_axis, cut::way::between_parts};
  if (instead.count == 0)
    HIPBLIT_TRY(launch_piece<Map>(on, run, box, transform, placed.has_interior, instead));

  // A piece that is in place may launch nothing, and so could not end what the last one started.
  const bool may_overlap =
      !call.writes_by_index() && call.kind != arrangement::ragged && !placed.has_interior;
  const index_range all = box.range[instead.axis];
  for (std::int64_t i = 0, launched = 0, begin = all.begin; i < instead.count; ++i) {
    const std::int64_t end = instead.end_of(i, call, box);
    if (end <= begin) continue;
    HIPBLIT_TRY(
        run_piece<Map>(may_overlap ? on.overlapping(launched++, end == all.end) : on.in_order(),
                       run, box.with(instead.axis, {begin, end}), transform));
    begin = end;
  }
  return {};
}

/// Parts share a launch only if they have the same types, and none between them is in place.
template <class Executor, class Transform>
HIPBLIT_FOR_SPEED status run_lists(const launcher<Executor>& on, const bound_call& run,
                                   const Transform& transform) {
  const call_desc& call = run.call;
  const auto is_left_out = [&](std::int64_t i) {
    return call.kind != arrangement::ragged && run.is_placed(i);
  };
  std::int64_t count = call.parts.size();
  while (count > 0 && (call.parts[count - 1].extent == 0 || is_left_out(count - 1))) --count;
  for (std::int64_t begin = 0, end = 1, launched = 0; begin < count; begin = end++) {
    if (call.parts[begin].extent == 0 || is_left_out(begin)) continue;
    const auto is_alike = [&first = call.parts[begin].view](const raw_view& own) {
      return own.type == first.type && own.form.pair_stride == first.form.pair_stride;
    };
    while (end < count &&
           (call.parts[end].extent == 0 ||
            ((!call.converts || is_alike(call.parts[end].view)) && !is_left_out(end))))
      ++end;
    const piece box = piece::all_of(call).with(
        call.join_axis,
        {call.parts[begin].start, call.parts[end - 1].start + call.parts[end - 1].extent});
    const bool is_alone = launched == 0 && end == count;
    const launcher<Executor> own =
        is_alone ? on
                 : (call.kind == arrangement::ragged ? on.in_order()
                                                     : on.overlapping(launched, end == count));
    ++launched;
    HIPBLIT_TRY(run_piece<any_list_map>(own, run, box, transform));
  }
  return {};
}

/// Stands for the map of a plan that may have indices or offsets.
struct index_or_sequence_map {};

/// Runs a call whose pointers have been checked, and that is not empty.
template <class Map, class Executor, class Transform>
status run_call(const launcher<Executor>& given, const bound_call& run,
                const Transform& transform) {
  const call_desc& call = run.call;
  const launcher<Executor> on = given.moving(call.traffic());
  if constexpr (is_same<Map, any_list_map>) {
    return run_lists(on, run, transform);
  } else if constexpr (is_same<Map, index_or_sequence_map>) {
    return call.lookup.kind == lookup_kind::indices ? run_call<index_map>(on, run, transform)
                                                    : run_call<sequence_map>(on, run, transform);
  } else {
    return run_piece<Map>(on, run, piece::all_of(call), transform);
  }
}

}  // namespace hipblit::detail
