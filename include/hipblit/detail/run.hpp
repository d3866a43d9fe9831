#pragma once

// Carries out what select/ chooses: a launch, or a cut whose pieces are run in turn.
//
// A `Transform` says what happens to elements on their way. It has an `op_type`, the `facts` about
// that, and `op_for(copy)`, which makes one for a simplified copy.

#include <cstdint>

#include "hipblit/detail/describe/pointers.hpp"
#include "hipblit/detail/describe/shapes.hpp"
#include "hipblit/detail/kernels/runs/bordered_rows.hpp"
#include "hipblit/detail/kernels/runs/buffer_copy.hpp"
#include "hipblit/detail/kernels/tiles/box_tiles.hpp"
#include "hipblit/detail/kernels/tiles/concat_groups.hpp"
#include "hipblit/detail/select/choose_for_concat.hpp"

namespace hipblit::detail {

struct no_transform {
  using op_type = verbatim;
  static constexpr op_facts facts{};

  static verbatim op_for(const copy_desc& /*copy*/) { return {}; }
  static status validate() { return {}; }
  static status describe(const call_desc& call) { return check_same_elements(call); }
};

/// For piece `i` of a cut.
template <class Executor>
launcher<Executor> for_piece(const launcher<Executor>& on, const choice& cut, std::int64_t i,
                             std::int64_t pieces) {
  return cut.overlap ? on.overlapping(i, i + 1 == pieces) : launcher<Executor>{on.executor};
}

/// Half `i` of a copy that is cut in two.
HIPBLIT_OUT_OF_LINE inline copy_desc half_of(const copy_desc& copy, route way, int i) {
  if (way == route::cut_elements)
    return copy.slice_elements(copy.dst_element * i / 2, copy.dst_element * (i + 1) / 2);
  int k = copy.channel_axis();
  if (way != route::cut_channels) {
    const auto size = [&](copy_axis axis) {
      if (axis.extent == 1) return std::int64_t{0};
      axis.src_extent = lesser(axis.src_extent, axis.extent);  // slicing leaves it as it was
      return way == route::cut_longest ? axis.length_bytes() : magnitude(axis.dst_stride);
    };
    k = 0;
    for (int other = 1; other < copy.rank; ++other)
      k = size(copy.axis[other]) > size(copy.axis[k]) ? other : k;
  }
  return copy.slice(k, copy.axis[k].extent * i / 2, copy.axis[k].extent * (i + 1) / 2);
}

/// `given` is not empty. It is not simplified either, since a cut may need axes that would merge.
template <class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status run_copy(const launcher<Executor>& on, const copy_desc& given,
                                    const Transform& transform) {
  const copy_desc copy = simplified(given);
  const choice chosen = choose_for_copy(copy, Transform::facts, on.tuned());
  if constexpr (!Transform::facts.converts) {
    if (chosen.way == route::buffer_copy)
      return launch_buffer_copy(on, copy.dst, copy.src, copy.bytes());
    if (chosen.way == route::direct_copy) return launch_direct_copy(on, copy);
  }
  if constexpr (Transform::facts.any_types) {
    if (chosen.way == route::box_tiles || chosen.way == route::bordered_rows) {
      return transform.with_op(copy, [&](const auto& op) {
        if constexpr (op_facts::has_tiles_for(decltype(op.to)::bytes, decltype(op.from)::bytes)) {
          if (chosen.way == route::box_tiles) return launch_box_tiles(on, copy, equal_parts(), op);
        }
        return launch_bordered_rows<int>(on, copy, op);
      });
    }
    if (chosen.way == route::direct_convert) return transform.launch_direct(on, copy);
  } else {
    if (chosen.way == route::box_tiles)
      return launch_box_tiles(on, copy, equal_parts(), transform.op_for(copy));
    if (chosen.way == route::bordered_rows)
      return launch_bordered_rows<int>(on, copy, transform.op_for(copy));
    if (chosen.way == route::bordered_rows_64)
      return launch_bordered_rows<std::int64_t>(on, copy, transform.op_for(copy));
  }
  std::int64_t piece = 0;
  std::int64_t pieces = 0;
  const auto count_piece = [&](const copy_desc& /*next*/) { return ++pieces, status(); };
  const auto run_piece = [&](const copy_desc& next) {
    return run_copy(for_piece(on, chosen, piece++, pieces), next, transform);
  };
  switch (chosen.way) {
    case route::nothing: return {};
    case route::cut_border:
      HIPBLIT_TRY(given.for_each_slab(count_piece));
      return given.for_each_slab(run_piece);
    case route::cut_wrap: {
      copy_desc settled = given;
      settle_borders(settled);
      HIPBLIT_TRY(settled.for_each_zone(count_piece));
      return settled.for_each_zone(run_piece);
    }
    default:
      pieces = 2;
      HIPBLIT_TRY(run_piece(half_of(given, chosen.way, 0)));
      return run_piece(half_of(given, chosen.way, 1));
  }
}

/// No part of `list` is empty or in place. A program compiles the kernels of only the lists that it
/// has: `Ragged` ones or the others.
template <bool Ragged, class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status run_list(const launcher<Executor>& on, const copy_list& list,
                                    const Transform& transform) {
  if (list.size == 1) return run_copy(on, list.alone(0), transform);
  const choice chosen = Ragged ? choose_for_ragged(list, Transform::facts, on.tuned())
                               : choose_for_concat(list, Transform::facts, on.tuned());
  if constexpr (Ragged) {
    if (chosen.way == route::ragged_rows) return launch_ragged_rows(on, list, transform);
  } else {
    if (chosen.way == route::concat_tiles) return launch_concat_tiles(on, list, transform);
    if (chosen.way == route::concat_rows) {
      return chosen.short_table ? launch_concat_rows<short_table_words>(on, list, transform)
                                : launch_concat_rows<long_table_words>(on, list, transform);
    }
  }
  if constexpr (!Ragged && !Transform::facts.converts) {
    if (chosen.way == route::direct_concat) {
      return chosen.short_table ? launch_direct_concat<short_table_words>(on, list)
                                : launch_direct_concat<long_table_words>(on, list);
    }
  }
  if constexpr (!Transform::facts.converts) {
    if (chosen.way == route::box_tiles)
      return launch_box_tiles(on, simplified(list.alone(0)), equal_parts(list), verbatim{});
  }
  for (std::int64_t i = 0, begin = 0; i < chosen.pieces; ++i) {
    const std::int64_t end = begin + divide_up(list.size - begin, chosen.pieces - i);
    HIPBLIT_TRY(run_list<Ragged>(for_piece(on, chosen, i, chosen.pieces), list.slice(begin, end),
                                 transform));
    begin = end;
  }
  return {};
}

/// A call of one source, whose pointers have been checked.
template <class Executor, class Transform>
status run_single(const launcher<Executor>& on, const call_desc& call, address dst, address src,
                  const Transform& transform) {
  if (call.whole.form.size == 0) return {};
  copy_desc copy = call.copy_of(0, dst, src);
  copy.border_only =
      !Transform::facts.converts && is_near_whole(call, 0, dst, src) && is_in_place(copy);
  return run_copy(on, copy, transform);
}

/// A call of a list, whose pointers have been checked. A part that is in place has only its border
/// written, and the parts between such ones run as lists.
template <bool Ragged, class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status run_parts(const launcher<Executor>& on, const call_desc& call,
                                     address whole, const address_list& pointers,
                                     const Transform& transform) {
  const copy_list all{call, whole, pointers, call.parts.data(), call.listed};
  const auto is_placed = [&](std::int64_t i) {
    return !Transform::facts.converts &&
           is_near_whole(call, all[i].view, whole, pointers[all[i].view]) &&
           is_in_place(all.alone(i));
  };
  std::int64_t piece = 0;
  for (std::int64_t begin = 0, end = 1; begin < all.size; begin = end++) {
    if (is_placed(begin)) {
      copy_desc border = all.alone(begin);
      border.border_only = true;
      if (border.padded()) HIPBLIT_TRY(run_copy(on.overlapping(piece++, true), border, transform));
      continue;
    }
    while (end < all.size && all.parts[end].continues_list && !is_placed(end)) ++end;
    const bool only = piece == 0 && end == all.size;
    HIPBLIT_TRY(
        run_list<Ragged>(only ? on : on.overlapping(piece++, end == all.size || is_placed(end)),
                         all.slice(begin, end), transform));
  }
  return {};
}

}  // namespace hipblit::detail
