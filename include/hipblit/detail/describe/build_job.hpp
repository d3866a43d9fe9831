#pragma once

// From a piece of a call to a job, with an axis for each of the dense view's.

#include <cstdint>

#include "hipblit/detail/describe/job.hpp"

namespace hipblit::detail {

class job_builder {
 public:
  job_builder(job& built, const piece& box)
      : work_(built), call_(built.call), run_(built.run), box_(box) {}

  /// The piece is not empty, and has at most `job::most_parts`.
  HIPBLIT_FOR_SPEED void build(bool converts) {
    work_.dense = call_.scatters() ? run_.parts[0] : run_.whole;
    work_.array = call_.lookup.has_second() ? 0 : run_.arrays[0];
    work_.writes_mapped = call_.splitting() || call_.scatters();
    work_.element_bytes = box_.range[piece::bytes_axis];
    add_parts();
    const raw_view& part = call_.parts[work_.parts[0].number].view;
    const raw_view& mapped = call_.scatters() ? call_.whole : part;
    if (converts) {
      work_.dense_bytes = to_int(call_.lane_bytes(call_.scatters() ? part : call_.whole));
      work_.mapped_bytes = to_int(call_.lane_bytes(mapped));
      work_.pair_stride = call_.whole.form.pair_stride + part.form.pair_stride;  // one has none
    } else {
      add_bytes_axis();
    }
    work_.fills = !call_.is_indexed() && !work_.is_list() && mapped.form.size == 0;
    if (call_.is_indexed()) return add_lookup_axes();
    for (int k = call_.whole.form.rank() - 1; k >= 0; --k) add_view_axis(k);
    if (work_.writes_mapped && !work_.is_list()) work_.swap_sides();
  }

 private:
  [[nodiscard]] const geometry& view_of(int i) const {
    return call_.parts[work_.parts[i].number].view.form;
  }

  /// In the order of their addresses in the whole.
  void add_parts() {
    const index_range numbers = box_.parts(call_);
    const bool backwards = call_.join_axis >= 0 && call_.whole.form.strides[call_.join_axis] < 0;
    for (std::int64_t i = 0; i < numbers.size(); ++i) {
      const std::int64_t number = backwards ? numbers.end - 1 - i : numbers.begin + i;
      if (call_.parts[number].extent == 0) continue;
      work_.parts[work_.part_count++] = {
          call_.scatters() ? run_.whole : run_.parts[number], number, {}};
    }
  }

  /// The dense side of axis `k`, with room for so many parts' sides.
  job_axis& add_axis(int k, std::int64_t stride, int cells) {
    const index_range& range = box_.range[k];
    work_.dense += range.begin * stride;
    if (k == call_.channel_axis) work_.first_channel = range.begin;
    job_axis& axis = work_.axes[work_.rank++];
    axis = {range.size(),     stride,           0, {}, k, axis_role::plain, k == call_.channel_axis,
            work_.cell_count, cells > 1 ? 1 : 0};
    work_.cell_count += cells;
    return axis;
  }

  void take_operand_strides(job_axis& axis, int source_axis) const {
    for (int o = 0; o < operand_count; ++o)
      axis.operand_stride[o] = call_.operands[o].strides[source_axis];
  }

  void add_bytes_axis() {
    const job_axis& axis = add_axis(piece::bytes_axis, 1, 1);
    work_.of(axis, 0) = {1, axis.extent, 0};
    for (int i = 0; i < work_.part_count; ++i) work_.parts[i].data += work_.element_bytes.begin;
  }

  void add_view_axis(int k) {
    job_axis& axis = add_axis(k, call_.whole.form.strides[k], work_.part_count);
    take_operand_strides(axis, k);
    bool is_plain = true;
    for (int i = 0; i < work_.part_count; ++i) {
      const index_range interior = interior_of(call_, work_.parts[i].number, k);
      part_axis& own = work_.of(axis, i);
      own = {view_of(i).strides[k], interior.size(), interior.begin - box_.range[k].begin};
      for (int o = 0; o < operand_count && k == call_.join_axis; ++o) {
        if (call_.operands[o].follows_whole)
          work_.parts[i].operand[o] += to_int(interior.begin * axis.operand_stride[o]);
      }
      if (own.before != 0 || own.extent != axis.extent) settle(axis, i);
      is_plain = is_plain && own.before == 0 && own.extent == axis.extent;
    }
    if (!is_plain) axis.role = k == call_.join_axis ? axis_role::join : axis_role::bordered;
  }

  /// Leaves a part with only the indices that are read, and a small `before`. One whose indices are
  /// evenly spaced, as in a margin on its own, ends up with no border.
  void settle(job_axis& axis, int i) {
    part_axis& own = work_.of(axis, i);
    const index_range inside =
        index_range{own.before, own.before + own.extent}.within({0, axis.extent});
    if (call_.mode == border_mode::constant || inside.size() == axis.extent ||
        axis.view_axis == call_.join_axis) {
      if (inside.size() > 0) advance(axis, i, inside.begin - own.before);
      own = {own.stride, inside.size(), inside.begin};
      work_.fills = work_.fills || (inside.size() == 0 && !work_.is_list());
      return;
    }
    const stretch<std::int64_t> even = own.extent == 1
                                           ? stretch<std::int64_t>{0, 0, UINT64_MAX}
                                           : border_stretch(-own.before, own.extent, call_.mode);
    const std::uint64_t period = border_period(static_cast<std::uint64_t>(own.extent), call_.mode);
    if (!work_.is_list() && even.count >= static_cast<std::uint64_t>(axis.extent)) {
      advance(axis, i, even.index);
      own = {own.stride * even.step, axis.extent, 0};
      for (int& stride : axis.operand_stride) stride *= even.step;
    } else if (inside.size() == 0 && period > 0) {
      own.before = -static_cast<std::int64_t>(floor_modulo(-own.before, period));
    }
  }

  void advance(const job_axis& axis, int i, std::int64_t indices) {
    work_.parts[i].data += indices * work_.of(axis, i).stride;
    for (int o = 0; o < operand_count; ++o)
      work_.parts[i].operand[o] += to_int(indices * axis.operand_stride[o]);
  }

  /// The dense view has the indexed view's axes, with the array's own in place of those it indexes.
  HIPBLIT_FOR_SPEED void add_lookup_axes() {
    const lookup_desc& lookup = call_.lookup;
    const geometry& indexed = call_.indexed();
    const dims& array_strides = lookup.array.form.strides;
    int k = call_.dense().rank();
    const auto add = [&](axis_role role, int source_axis, std::int64_t extent,
                         std::int64_t array_stride) {
      --k;
      job_axis& axis = add_axis(k, call_.dense().strides[k], 1);
      const std::int64_t first = box_.range[k].begin;
      axis.role = role;
      axis.array_stride = array_stride;
      work_.of(axis, 0) = {role == axis_role::item ? 0 : indexed.strides[source_axis], extent,
                           -first};
      const bool steps_in_array = role == axis_role::entry || role == axis_role::item;
      if (steps_in_array) work_.array += first * array_stride;
      if (call_.has_dense_operands() || !steps_in_array)
        take_operand_strides(axis, call_.has_dense_operands() ? k : source_axis);
      if (role == axis_role::plain) {
        advance(axis, 0, first);
        work_.of(axis, 0) = {indexed.strides[source_axis], axis.extent, 0};
      } else if (call_.has_dense_operands()) {
        for (int o = 0; o < operand_count; ++o)
          work_.parts[0].operand[o] += to_int(first * axis.operand_stride[o]);
      }
    };

    for (int own = indexed.rank() - 1; own >= 0; --own) {
      if (lookup.kind == lookup_kind::origins) {
        add(axis_role::origin, own, indexed.shape[own], own * array_strides[1]);
      } else if (!lookup.indexes(own)) {
        add(axis_role::plain, own, 0, 0);
      } else if (lookup.kind == lookup_kind::offsets) {
        add(axis_role::position, own, indexed.shape[own], 0);
      } else if (own == lookup.axes[0]) {
        for (int i = lookup.dense_axes() - 1; i >= 0; --i)
          add(axis_role::entry, own, call_.indexed_rows(),
              lookup.has_second() ? 1 : array_strides[i]);
      }
    }
    if (lookup.kind == lookup_kind::offsets || lookup.kind == lookup_kind::origins)
      add(axis_role::item, 0, 1, array_strides[0]);
  }

  job& work_;
  const call_desc& call_;
  const bound_call& run_;
  const piece& box_;
};

}  // namespace hipblit::detail
