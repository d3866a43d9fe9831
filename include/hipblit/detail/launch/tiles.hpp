#pragma once

// Writes a tile_plan as the tiled kernel takes it.

#include <cstdint>

#include "hipblit/detail/device/tiled.hpp"
#include "hipblit/detail/launch/arguments.hpp"
#include "hipblit/detail/launch/tile_plan.hpp"

namespace hipblit::detail {

template <class Map>
class tile_writer {
  using column = typename Map::column;

 public:
  tile_writer(tile_layout<column>& made, job_geometry<Map>& geometry, const tile_plan& plan)
      : tile_(made),
        geometry_(geometry),
        plan_(plan),
        shape_(plan.shape),
        work_(plan.work),
        writer_(geometry, work_) {}

  std::int64_t blocks = 1;

  /// Returns how many launches the job's list needs.
  HIPBLIT_FOR_SPEED int write() {
    for (int i = 0, start = plan_.tiles_at; i < (work_.writes_mapped ? 1 : work_.part_count); ++i) {
      const tile_plan::shared_part own = plan_.in_shared(i);
      shared_starts_[i] = start;
      if (shape_.joins()) start += to_int(own.bytes);
      for (int k = 0; k < work_.rank; ++k)
        shared_strides_[i * work_.rank + k] = to_int(own.strides[k]);
    }
    tile_.threads = plan_.threads;
    tile_.padded = plan_.padding;
    tile_.prefetches = plan_.prefetches;
    tile_.shares_words = plan_.shares_words();
    tile_.period = small_divider::of(to_int(shape_.period));
    write_geometry();
    write_axes();
    write_source();
    write_destination();
    return writer_.launches_needed();
  }

 private:
  /// The part whose source part `i` has: in a split, all have the same.
  [[nodiscard]] int source(int i) const { return work_.writes_mapped ? 0 : i; }
  [[nodiscard]] int shared_stride(int k, int i) const {
    return shared_strides_[source(i) * work_.rank + k];
  }

  template <class Number>
  column source_column(Number number_of) {
    return work_.writes_mapped ? writer_.uniform(number_of(0)) : writer_.column(number_of);
  }
  template <class Number>
  column destination_column(Number number_of) {
    return work_.writes_mapped ? writer_.column(number_of) : writer_.uniform(number_of(0));
  }
  static part_divider<column> divider_of(column values) {
    if constexpr (Map::is_list) {
      return {values, values.step == 0 ? small_divider::of(values.value).multiplier : 0};
    } else {
      return {values, small_divider::of(values).multiplier};
    }
  }

  /// The picks' axes have shared memory for their mapped side. The others number the blocks.
  void write_geometry() {
    walk_order order;
    for (int n = 0; n < plan_.pick_rank; ++n) {
      const int k = plan_.pick_axes[n];
      const job_axis& axis = work_.axes[k];
      order.add(k, !axis.is_mapped()
                       ? plan_.table_span(k)
                       : (plan_.is_inverted() ? work_.of(axis, 0).extent : axis.extent));
    }
    for (int k = 0; k < work_.rank; ++k) {
      if (plan_.only_numbers_blocks(k)) order.add(k, work_.axes[k].extent);
    }
    tile_.level_axes = plan_.pick_rank;
    blocks = order.count(plan_.pick_rank);
    writer_.write_axes(order, [&](int n, int i) -> std::int64_t {
      return n < plan_.pick_rank ? shared_stride(order.axis[n], i)
                                 : work_.of(work_.axes[order.axis[n]], i).stride;
    });
    const int join = shape_.holds_parts() ? -1 : work_.axis_with(axis_role::join);
    std::int64_t starts[job::max_parts];
    starts[0] = 0;
    for (int i = 0; i < work_.part_count && join >= 0; ++i)
      starts[i] = work_.of(work_.axes[join], i).before;
    writer_.write_parts(join, starts);
    if (shape_.holds_parts()) {
      writer_.find_parts_by(no_digit, [](int i) { return i; });
    } else {
      writer_.find_parts(order, {}, plan_.pick_rank);
    }

    tile_.maps_in_tile = shape_.holds_parts() || shape_.is_indexed_in_tile();
    tile_.entry_level = -1;
    tile_.inverse_lanes = tile_.inverse_group = tile_.row_lanes = 0;
    tile_.first_thread = tile_.part_starts = {};
    tile_.table_count = plan_.table_entries[1] > 0 ? 2 : (plan_.table_entries[0] > 0 ? 1 : 0);
    tile_.is_linear = tile_.table_count == 0 && plan_.inner_rank == plan_.pick_rank;
    write_level(0, 0, plan_.inner_rank, order);
    write_level(1, plan_.inner_rank, plan_.pick_rank, order);
    tile_.inner_level =
        divider_of(destination_column([&](int i) { return pick_weight(plan_.inner_rank, i); }));
  }

  /// The numbers that the first `end` of the picks' axes make, in part `i` of a split.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t pick_weight(int end, int i = 0) const {
    std::int64_t weight = 1;
    for (int n = 0; n < end; ++n) weight *= plan_.pick_span(plan_.pick_axes[n], i);
    return weight;
  }

  /// What the flipped axes of a level's table take from its entries.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t bias(int l, int i) const {
    std::int64_t total = 0;
    for (int n = tile_.levels[l].first_axis;
         n < tile_.levels[l].end_axis && plan_.table_entries[l] > 0 && !shape_.joins(); ++n) {
      const int k = plan_.pick_axes[n];
      total += ((work_.axes[k].is_mapped() ? shape_.window(k, i) : plan_.table_span(k)) - 1) *
               greater(-shared_stride(k, i), 0);
    }
    return total;
  }

  void write_level(int l, int first, int end, const walk_order& order) {
    pick_level<column>& level = tile_.levels[l];
    level = {end - first == 1 && plan_.table_entries[l] == 0
                 ? source_column([&](int i) { return shared_stride(order.axis[first], i); })
                 : column{},
             plan_.tables_at + to_int(l * 2 * plan_.table_entries[0]),
             to_int(plan_.table_entries[l]),
             first,
             end,
             to_int(order.count(first, end - 1)),
             to_int(order.count(first, end) - 1),
             {}};
    level.bias = source_column([&](int i) { return bias(l, i); });
    if constexpr (Map::has_indices) {
      for (int n = first; n < end; ++n) {
        if (work_.axes[order.axis[n]].role != axis_role::entry) continue;
        tile_.entry_level = l;
        geometry_.map.outermost.stride = shared_stride(order.axis[n], 0);
        if (!plan_.is_inverted()) continue;
        geometry_.axes[n].stride = shared_stride(order.axis[n], 0);
        geometry_.repeat.axis = n;
        geometry_.map.outermost.stride = tile_.inverse_group = level.origin_weight;
        tile_.inverse_lanes = level.last_number + 1;
      }
    }
  }

  void write_axes() {
    tile_.rank = 0;
    tile_.run_axis = -1;
    tile_.steps_along_run = shape_.step_axis == shape_.run_axis;
    tile_.rounds.axis = -1;
    tile_.rounds.leading = 0;
    tile_.source_round = tile_.destination_round = {};
    std::int64_t tiles = 1;
    for (int k = 0; k < work_.rank; ++k) {
      if (plan_.is_tile_axis(k) && k != shape_.step_axis) tiles *= write_axis(k, tiles);
    }
    if (shape_.step_axis >= 0) tiles *= write_axis(shape_.step_axis, tiles);
    tile_.tiles = divider_for(tiles);
    blocks *= tiles;
  }

  /// Returns the blocks along it. Those of the axes before it make a `weight`.
  std::int64_t write_axis(int k, std::int64_t weight) {
    const job_axis& axis = work_.axes[k];
    const bool is_run_axis = k == shape_.run_axis && shape_.cuts_runs(), is_part = k == shape_.join;
    if (is_run_axis) tile_.run_axis = tile_.rank;
    const std::int64_t halo = is_run_axis ? shape_.halo : 0;
    std::int64_t count = divide_up(axis.extent + halo, shape_.count[k]);
    if (k == plan_.round_axis) {
      const std::int64_t whole = plan_.whole_tiles(k),
                         whole_blocks = divide_up(whole, plan_.rounds);
      count -= whole - whole_blocks;
      tile_.rounds = {
          tile_.rank,    halo > 0 ? 1 : 0,     to_int(divide_up(whole, whole_blocks)),
          to_int(whole), to_int(whole_blocks), {divider_for(weight), divider_for(count)}};
      tile_.source_round =
          source_column([&](int i) { return shape_.count[k] * work_.src_stride(k, i); });
      tile_.destination_round =
          destination_column([&](int i) { return shape_.count[k] * work_.dst_stride(k, i); });
    }
    int n = 0;
    while (n < plan_.pick_rank && plan_.pick_axes[n] != k) ++n;
    const bool is_picked = n < plan_.pick_rank;
    const std::int64_t source_extent = work_.writes_mapped ? axis.extent : work_.of(axis, 0).extent;
    const column shared = source_column([&](int i) { return shared_stride(k, i); });
    tile_.axes[tile_.rank++] = {
        divider_for(count),
        to_int(shape_.count[k]),
        to_int(axis.extent + halo),
        to_int(halo + (axis.role == axis_role::bordered ? work_.of(axis, 0).before : 0)),
        to_int(is_part ? 0 : source_extent - shape_.window(k, 0)),
        small_divider::of(has_bit(shape_.destination_axes, k) ? 1 : to_int(shape_.step_count(k))),
        source_strides_[k] = source_column([&](int i) { return work_.src_stride(k, i); }),
        destination_column([&](int i) { return work_.dst_stride(k, i); }),
        shared,
        is_picked || shape_.joins() ? column{} : shared,
        is_picked ? to_int(pick_weight(n)) : 0,
        to_int(work_.weight(k)),
        axis.is_mapped() ? (n >= plan_.inner_rank ? 1 : 0) : -1,
        to_int(source_extent)};
    return count;
  }

  /// The first thread of each part that the tile holds. Returns all the threads of that side.
  template <class Threads>
  column write_threads(bool is_their_side, Threads threads_of) {
    if (!is_their_side) return writer_.uniform(threads_of(0));
    if (!shape_.holds_parts()) return writer_.column(threads_of);
    int first[job::max_parts + 1];
    first[0] = 0;
    for (int i = 0; i < work_.part_count; ++i) first[i + 1] = first[i] + to_int(threads_of(i));
    tile_.first_thread = writer_.column([&](int i) { return first[i]; }, true);
    return writer_.uniform(first[work_.part_count]);
  }

  void write_source() {
    tile_.loading_threads =
        write_threads(!work_.writes_mapped, [&](int i) { return plan_.loading_threads(i); });
    tile_.loads = plan_.loads;
    tile_.load_spacing = plan_.load_axis < 0 ? 0 : to_int(plan_.load_spacing);
    tile_.stacked_rank = 0;
    for (int n = 0; n <= work_.rank; ++n) {
      const int k = n < work_.rank ? n : plan_.load_axis;
      if (k < 0 || !plan_.is_stacked(k) || n == plan_.load_axis) continue;
      tile_.stacked[tile_.stacked_rank++] = {
          small_divider::of(to_int(shape_.window(k, 0))),
          plan_.is_tile_axis(k) ? source_strides_[k]
                                : source_column([&](int i) { return work_.src_stride(k, i); }),
          source_column([&](int i) { return shared_stride(k, i); })};
    }

    std::int64_t bytes[job::max_parts], starts[job::max_parts];
    tile_.is_skewed = 0;
    for (int i = 0; i < (work_.writes_mapped ? 1 : work_.part_count); ++i) {
      const tile_runs runs = shape_.source_runs(i);
      bytes[i] = runs.bytes, starts[i] = runs.start;
      tile_.is_skewed |= plan_.is_skewed(i) ? 1 : 0;
    }
    tile_.source_threads =
        divider_of(source_column([&](int i) { return plan_.source_run_threads(i); }));
    tile_.source_bytes = source_column([&](int i) { return bytes[i]; });
    tile_.source_start = source_column([&](int i) { return starts[i]; });
    tile_.shared_start = source_column([&](int i) { return shared_starts_[i]; });
    tile_.pick_start = writer_.column([&](int i) {
      const std::int64_t offset =
          shape_.holds_parts() ? first_index(i) * shared_stride(shape_.join, i) : 0;
      return (shape_.splits() ? offset : -offset) - starts[source(i)] - bias(0, source(i)) -
             bias(1, source(i));
    });
    const auto overhanging = [&](address end) {
      return tile_.is_skewed == 0 || misalignment(end) == 0 ? 1 : end - misalignment(end);
    };
    tile_.low_end = source_column([&](int i) { return overhanging(work_.source_ends(i).begin); });
    tile_.high_end = source_column([&](int i) { return overhanging(work_.source_ends(i).end); });
  }

  /// Of part `i`, on the axis along which the parts follow each other.
  [[nodiscard]] std::int64_t first_index(int i) const {
    const job_axis& axis = work_.axes[shape_.join];
    return axis.role == axis_role::item ? i : work_.of(axis, i).before;
  }

  void write_destination() {
    tile_.storing_threads =
        write_threads(work_.writes_mapped, [&](int i) { return plan_.storing_threads(i); });
    tile_.destination_threads =
        divider_of(destination_column([&](int i) { return plan_.destination_run_threads(i); }));
    tile_.unit = destination_column([&](int i) { return shape_.unit(i); });
    tile_.run_count = shape_.cuts_runs() ? to_int(shape_.count[shape_.run_axis]) : 1;
    tile_.run_span = shape_.cuts_runs() ? to_int(plan_.pick_span(shape_.run_axis)) : 1;
    tile_.halo = to_int(shape_.halo);
    tile_.skew_mask = shape_.store_alignment() - 1;

    const int k = greater(shape_.step_axis, 0);
    const std::int64_t each = shape_.step_axis < 0 ? 0 : shape_.step_count(k);
    tile_.steps = shape_.steps;
    tile_.step_count = to_int(greater(each, 1));
    tile_.destination_step =
        destination_column([&](int i) { return each * work_.dst_stride(k, i); });
    tile_.shared_step =
        source_column([&](int i) { return plan_.padding(to_int(each * shared_stride(k, i))); });

    if (!shape_.joins()) return;
    int place = 0;
    while (plan_.pick_axes[place] != shape_.join) ++place;
    const std::int64_t weight = pick_weight(place);
    tile_.row_lanes = to_int(pick_weight(place + 1));
    tile_.part_starts = writer_.column(
        [&](int i) { return i < work_.part_count ? first_index(i) * weight : tile_.row_lanes; },
        true);
  }

  tile_layout<column>& tile_;
  job_geometry<Map>& geometry_;
  const tile_plan& plan_;
  const tile_shape& shape_;
  const job& work_;
  geometry_writer<Map> writer_;
  column source_strides_[max_job_axes];
  int shared_starts_[job::max_parts], shared_strides_[job::max_cells + 2 * job::max_parts];
};

}  // namespace hipblit::detail
