#pragma once

// Chooses a tile: how many indices it has of each axis, and along which axis it is cut into steps.

#include <cstdint>

#include "hipblit/detail/device/tile_layout.hpp"
#include "hipblit/detail/launch/repeat_shape.hpp"

namespace hipblit::detail {

/// One part's runs on one side of a tile.
struct tile_runs {
  std::int64_t bytes;      ///< in each
  std::int64_t start = 0;  ///< from a run's first lane to its lowest byte
  std::int64_t count = 1;
  int next_axis = -1;  ///< on which the tile has to grow for longer runs; -1 if they cannot be
};

class tile_shape {
 public:
  const job& work;
  int lanes;  ///< that a thread stores at a time
  int join;   ///< the axis of the parts, or -1
  std::int64_t period;
  std::int64_t count[max_job_axes];
  unsigned source_axes = 0, destination_axes = 0;  ///< a bit for each that lies along the runs
  int run_axis = 0;                                ///< the outermost of the destination's
  std::int64_t halo = 0;                           ///< indices of that axis, before the tile's own
  int step_axis = -1, steps = 1;

  tile_shape(const job& given, int vector_lanes, const tuning& tuned)
      : work(given),
        lanes(vector_lanes),
        join(given.part_axis_number()),
        period(channel_period(given)),
        most_steps_(to_int(clamped(
            floor_power_of_two(given.lanes() / vector_lanes / (tuned.units * tuned.unit_threads)),
            usual_tile_loads, tuned.tile_steps))) {
    for (int i = 0; i < work.part_count && join >= 0; ++i) {
      if (work.of(work.axes[join], i).extent < work.of(work.axes[join], narrowest_).extent)
        narrowest_ = i;
      if (work.of(work.axes[join], i).extent > work.of(work.axes[join], widest_).extent)
        widest_ = i;
    }
    for (int k = 0; k < work.rank; ++k) {
      int place = k;
      for (; place > 0 && source_key(source_order_[place - 1]) > source_key(k); --place)
        source_order_[place] = source_order_[place - 1];
      source_order_[place] = k;
    }
  }

  /// Makes it about so many vectors. False if the destination has no runs.
  HIPBLIT_FOR_SPEED bool fit(std::int64_t budget) {
    grow(budget);
    bool is_stepped = choose_steps();
    // Large blocks leave a compute unit too few to overlap one's loads with another's stores.
    if (const int wanted = wanted_steps(measure_source(false)); is_stepped && steps < wanted) {
      const int k = step_axis;
      const std::int64_t each = lesser(step_count(k), step_grain(k, sector_bytes));
      if (each * wanted <= work.axes[k].extent) {
        is_stepped = grow(budget, k, each * wanted);
        is_stepped = choose_steps() && is_stepped;
      }
    }
    // Fewer steps leave room for a source that a tile must have a lot of.
    for (int wanted = wanted_steps(measure_source(false)), k = roomiest_axis();
         !is_stepped && k >= 0 && wanted > 1; wanted /= 2) {
      is_stepped = grow(budget, k, step_grain(k) * wanted);
      choose_steps();
    }
    measure_destination(true);
    if (destination_axes == 0) return false;
    if (needs_halo())
      halo = divide_up<std::int64_t>(sector_bytes - work.dst_bytes(),
                                     unit(narrowest_) * work.dst_bytes());
    measure_source(true);
    return true;
  }

  [[nodiscard]] int narrowest() const { return narrowest_; }
  [[nodiscard]] int widest() const { return widest_; }
  [[nodiscard]] bool is_whole(int k) const { return count[k] >= work.axes[k].extent; }
  [[nodiscard]] bool holds_parts() const { return join >= 0 && count[join] > 1; }
  [[nodiscard]] bool joins() const { return holds_parts() && !work.writes_mapped; }
  [[nodiscard]] bool splits() const { return holds_parts() && work.writes_mapped; }
  [[nodiscard]] bool is_indexed_in_tile() const {
    const int k = work.axis_with(axis_role::entry);
    return k >= 0 && count[k] > 1;
  }

  /// The indices of axis `k` that the tile needs of the source, or of part `i` of it.
  [[nodiscard]] std::int64_t window(int k, int i) const {
    const job_axis& axis = work.axes[k];
    const std::int64_t wanted = count[k] + (k == run_axis ? halo : 0);
    if (work.writes_mapped || wanted == 1) return lesser(wanted, axis.extent);
    const bool may_be_anywhere =
        axis.role == axis_role::entry ||
        (axis.role == axis_role::bordered && work.call.mode == border_mode::wrap);
    return may_be_anywhere ? work.of(axis, i).extent : lesser(wanted, work.of(axis, i).extent);
  }
  /// Those that one step has of the destination, or of part `i` of it.
  [[nodiscard]] std::int64_t step_count(int k, int i = 0) const {
    if (work.writes_mapped && k == join) return lesser(count[k], work.of(work.axes[k], i).extent);
    return k == step_axis ? count[k] / steps : count[k];
  }

  [[nodiscard]] HIPBLIT_FOR_SPEED tile_runs source_runs(int i) const {
    tile_runs runs{work.src_bytes()};
    for (int k = 0; k < work.rank; ++k) {
      const std::int64_t indices = window(k, i), reach = (indices - 1) * work.src_stride(k, i);
      if (has_bit(source_axes, k)) {
        runs.bytes += magnitude(reach);
        runs.start += lesser(reach, 0);
      } else {
        runs.count *= indices;
      }
    }
    return runs;
  }
  /// In one step.
  [[nodiscard]] HIPBLIT_FOR_SPEED tile_runs destination_runs(int i) const {
    tile_runs runs{work.dst_bytes()};
    for (int k = 0; k < work.rank; ++k)
      (has_bit(destination_axes, k) ? runs.bytes : runs.count) *= step_count(k, i);
    return runs;
  }
  /// Whether tiles or steps cut the destination's runs.
  [[nodiscard]] bool cuts_runs() const { return !is_whole(run_axis) || run_axis == step_axis; }
  /// The lanes of such a run for one index of `run_axis`; or of a whole one.
  [[nodiscard]] std::int64_t unit(int i) const {
    return destination_runs(i).bytes / work.dst_bytes() / (cuts_runs() ? step_count(run_axis) : 1);
  }

  /// What a run's first thread is aligned to, in the destination.
  [[nodiscard]] int store_alignment() const {
    bool owns_sectors = halo > 0;
    for (int i = 0; i < (work.writes_mapped ? work.part_count : 1) && owns_sectors; ++i)
      owns_sectors = destination_runs(i).bytes % sector_bytes == 0;
    return owns_sectors ? sector_bytes : lanes * work.dst_bytes();
  }

  /// What may be added to the address of a source's run, or-ed together.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t source_steps(int i) const {
    std::int64_t bits = work.writes_mapped || is_indexed_in_tile() ? 0 : work.indexed_stride_bits();
    for (int k = 0; k < work.rank; ++k) {
      const std::int64_t own = work.writes_mapped ? work.axes[k].extent
                                                  : work.of(work.axes[k], i).extent,
                         indices = window(k, i);
      const bool is_regular = work.axes[k].role == axis_role::plain && !(k == run_axis && halo > 0);
      const std::int64_t moves = indices == own ? 0 : (is_regular ? count[k] | (own - indices) : 1);
      bits |= work.src_stride(k, i) * ((has_bit(source_axes, k) || indices == 1 ? moves : 1) & 15);
    }
    return bits;
  }
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t destination_steps(int i) const {
    std::int64_t bits = work.writes_mapped ? work.indexed_stride_bits() : 0;
    for (int k = 0; k < work.rank; ++k) {
      const bool is_cut = !is_whole(k) || k == step_axis;
      bits |= work.dst_stride(k, i) *
              (has_bit(destination_axes, k) ? (is_cut ? step_count(k) & 31 : 0) : 1);
    }
    return bits;
  }
  [[nodiscard]] address source_of(int i) const {
    return work.writes_mapped ? work.dense : work.parts[i].data;
  }
  [[nodiscard]] address destination_of(int i) const {
    return work.writes_mapped ? work.parts[i].data : work.dense;
  }

  /// What the addresses of the destination's runs are all multiples of, up to a sector.
  [[nodiscard]] HIPBLIT_FOR_SPEED int destination_alignment() const {
    std::int64_t bits = 0;
    for (int i = 0; i < (work.writes_mapped ? work.part_count : 1); ++i)
      bits |= destination_of(i) | destination_steps(i);
    return common_alignment(bits, sector_bytes);
  }

 private:
  /// Runs that are shorter than this waste much of what memory moves.
  static constexpr std::int64_t least_run_bytes = 64;
  static constexpr std::int64_t long_run_bytes = 1024;
  /// A gap up to this long within a source's run is loaded and not used.
  static constexpr std::int64_t longest_gap = sector_bytes;
  /// Shorter runs of the destination must own whole sectors.
  static constexpr std::int64_t halo_run_bytes = 1024;
  /// In vectors. A tile may be this large, to have runs that are not too short.
  static constexpr std::int64_t largest_tile = 2560;

  [[nodiscard]] std::int64_t source_key(int k) const {
    return magnitude(work.src_stride(k, narrowest_));
  }

  /// Whether a tile can have more than one index of axis `k`.
  [[nodiscard]] bool can_grow(int k) const {
    const job_axis& axis = work.axes[k];
    if (axis.role == axis_role::bordered) return !work.is_list();
    if (k == join) return work.axis_with(axis_role::bordered) < 0 && !axis.is_channels;
    if (axis.role != axis_role::entry) return true;
    const auto is_another = [&](const job_axis& other) {
      return other.role == axis_role::entry && &other != &axis;
    };
    return !work.writes_mapped && work.call.lookup.axis_count == 1 &&
           work.find_axis(is_another) < 0 && work.of(axis, 0).extent <= largest_tile * vector_bytes;
  }

  /// Finds the axes along the source's runs. `exactly` asks every part, and not just the narrowest.
  HIPBLIT_FOR_SPEED tile_runs measure_source(bool exactly) {
    tile_runs runs{work.src_bytes()};
    source_axes = 0;
    bool is_open = true;
    for (int n = 0; n < work.rank; ++n) {
      const int k = source_order_[n];
      const std::int64_t indices = window(k, narrowest_), stride = source_key(k);
      const bool is_near =
          stride <= runs.bytes + longest_gap && (is_open || indices == 1 || stride <= runs.bytes);
      if (is_near && (!exactly || indices == 1 || k == join || is_near_in_all_parts(k))) {
        source_axes |= 1U << k;
        runs.bytes += (indices - 1) * stride;
        const bool is_partial =
            indices <
            (work.writes_mapped ? work.axes[k].extent : work.of(work.axes[k], narrowest_).extent);
        if (is_open && stride != 0 && (is_partial || (k == join && count[k] == 1)) &&
            !is_whole(k)) {
          runs.next_axis = k;
          is_open = false;
        }
      } else {
        runs.count *= indices;
        is_open = false;
      }
    }
    return runs;
  }

  [[nodiscard]] bool is_near_in_all_parts(int k) const {
    for (int i = 0; i < (work.writes_mapped ? 0 : work.part_count); ++i) {
      std::int64_t bytes = work.src_bytes();
      for (int inner = 0; inner < work.rank; ++inner) {
        if (has_bit(source_axes, inner))
          bytes += (window(inner, i) - 1) * magnitude(work.src_stride(inner, i));
      }
      if (magnitude(work.src_stride(k, i)) > bytes + longest_gap) return false;
    }
    return true;
  }

  /// The same for the destination, whose runs have no gaps.
  HIPBLIT_FOR_SPEED tile_runs measure_destination(bool exactly) {
    tile_runs runs{work.dst_bytes()};
    destination_axes = 0;
    for (int k = 0; k < work.rank; ++k) {
      if (work.writes_mapped && work.axes[k].role == axis_role::item) continue;
      bool goes_on = !work.axes[k].is_channels && follows_run(k, narrowest_);
      for (int i = 0; i < work.part_count && exactly && work.writes_mapped; ++i)
        goes_on = goes_on && follows_run(k, i);
      if (!goes_on || (work.axes[k].role == axis_role::entry && work.writes_mapped)) break;
      destination_axes |= 1U << k;
      runs.bytes *= step_count(k, narrowest_);
      run_axis = k;
      if (is_whole(k) && k != step_axis) continue;
      runs.next_axis = k;
      break;
    }
    return runs;
  }

  [[nodiscard]] bool follows_run(int k, int i) const {
    std::int64_t bytes = work.dst_bytes();
    for (int inner = 0; inner < k; ++inner) bytes *= step_count(inner, i);
    return work.dst_stride(k, i) == bytes ||
           (k == join && work.writes_mapped && work.of(work.axes[k], i).extent == 1);
  }

  /// The vectors that the tile loads, and those of `lanes` that it stores.
  [[nodiscard]] std::int64_t loaded(const tile_runs& source) const {
    return joins() ? source.count * source.bytes * count[join] / window(join, narrowest_) /
                             vector_bytes +
                         1
                   : source.count * divide_up(source.bytes, vector_bytes);
  }
  [[nodiscard]] std::int64_t stored() const {
    std::int64_t all = 1;
    for (int k = 0; k < work.rank; ++k) all *= count[k];
    return divide_up(all, lanes);
  }
  /// A thread loads about four vectors of a tile, and takes as many steps as that makes.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t size(const tile_runs& source) const {
    return greater(loaded(source), stored() * usual_tile_loads / most_steps_);
  }
  [[nodiscard]] HIPBLIT_FOR_SPEED int wanted_steps(const tile_runs& source) const {
    return to_int(
        clamped(floor_power_of_two(6 * stored() / loaded(source)), usual_tile_loads, most_steps_));
  }

  /// Doubles the side whose runs are shorter, until the tile has about `budget` vectors. It starts
  /// with so many steps along axis `stepped`, if there is one. False if its runs stay too short.
  bool grow(std::int64_t budget, int stepped = -1, std::int64_t first_count = 1) {
    bool are_long = true;
    halo = 0;
    step_axis = -1;
    steps = 1;
    for (int k = 0; k < work.rank; ++k) count[k] = 1;
    if (work.axes[0].role == axis_role::plain) count[0] = lesser(period, work.axes[0].extent);
    if (stepped >= 0) count[stepped] = clamped(first_count, 1, work.axes[stepped].extent);
    unsigned stuck = 0;
    // Short rows that start within a sector need longer runs in the destination, to fill sectors.
    const bool is_skewed =
        work.rank > 2 && work.axes[0].extent * work.dst_bytes() < line_bytes &&
        work.dst_bytes() > 1 &&
        (work.dst_stride(work.rank - 1, narrowest_) | work.dst_stride(1, narrowest_)) %
                sector_bytes !=
            0;
    tile_runs source = measure_source(false);
    for (std::int64_t now = size(source);;) {
      const tile_runs destination = measure_destination(false);
      const auto is_open = [&](int k) { return k >= 0 && !has_bit(stuck, k); };
      const bool for_source =
          is_open(source.next_axis) && (!is_open(destination.next_axis) ||
                                        source.bytes * (is_skewed ? 2 : 1) < destination.bytes);
      int k = for_source ? source.next_axis : destination.next_axis;
      const bool is_needed =
          is_open(k) && (for_source ? source : destination).bytes < least_run_bytes;
      // Once neither side's runs can be longer, more runs fill the block.
      for (int other = 0; !is_open(k) && other < work.rank; ++other) {
        if (!is_whole(other) && work.axes[other].role == axis_role::plain) k = other;
      }
      if (!is_open(k)) return are_long;
      // Small blocks fill the GPU more evenly, so a tile is large only to have long runs.
      const bool has_long_runs = lesser(source.bytes, destination.bytes) >= long_run_bytes;
      const std::int64_t most = is_needed ? greater(budget, largest_tile)
                                          : (has_long_runs ? budget * 3 / 4 : budget + budget / 4);

      const std::int64_t before = count[k];
      if (can_grow(k))
        count[k] = k == join ? work.axes[k].extent : lesser(2 * before, work.axes[k].extent);
      const tile_runs grown = measure_source(false);
      const std::int64_t needs = size(grown);
      if (count[k] > before && needs <= greater(most, now)) {
        source = grown;
        now = needs;
        continue;
      }
      count[k] = before;
      stuck |= 1U << k;
      are_long = are_long && !(is_needed && can_grow(k));
      if (2 * now > most && !is_needed) return are_long;
    }
  }

  /// The fewest indices of axis `k` that a step can have, for all steps to be alike; or 0.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t step_grain(int k, int alignment = 0) const {
    const job_axis& axis = work.axes[k];
    if (axis.role != axis_role::plain || axis.is_channels) return 0;
    std::int64_t bits = 0;
    for (int i = 0; i < (work.writes_mapped ? work.part_count : 1); ++i)
      bits |= magnitude(work.dst_stride(k, i));
    const std::int64_t grain =
        std::lcm(alignment_period(bits, alignment > 0 ? alignment : lanes * work.dst_bytes()),
                 period_along(work, k, period));
    return bits <= INT32_MAX / (count[k] + grain) ? grain : 0;
  }

  /// A step's runs are whole sectors if that leaves `most` steps, or if they would be too short.
  [[nodiscard]] std::int64_t grain_for_steps(int k, int most) const {
    std::int64_t grain = step_grain(k, sector_bytes);
    if (!has_bit(destination_axes, k)) return grain * most > count[k] ? step_grain(k) : grain;
    const std::int64_t long_bytes =
        holds_parts() ? work.part_count * least_run_bytes : long_run_bytes;
    for (int alignment = sector_bytes / 2;
         k == run_axis && alignment >= lanes * work.dst_bytes() && grain * most > count[k] &&
         grain * work.weight(k) * work.dst_bytes() >= long_bytes;
         alignment /= 2)
      grain = step_grain(k, alignment);
    return grain;
  }

  /// The axis that has room for the most steps, or -1.
  [[nodiscard]] int roomiest_axis() const {
    int best = -1;
    std::int64_t most = 1;
    for (int k = 0; k < work.rank; ++k) {
      const std::int64_t grain = step_grain(k),
                         room = grain == 0 ? 0 : lesser(work.axes[k].extent / grain, 16);
      if (room >= most && room > 1) best = k, most = room;
    }
    return best;
  }

  /// Also evens the tiles out along each axis, so that the last is not nearly empty. False if the
  /// tile has too few steps.
  bool choose_steps() {
    const int most = wanted_steps(measure_source(false));
    measure_destination(false);
    for (int k = 0; k < work.rank; ++k) {
      const std::int64_t extent = work.axes[k].extent;
      if (is_whole(k) || count[k] == 1 || extent > 16 * count[k]) continue;
      const std::int64_t strides = work.dst_stride(k, narrowest_) | work.src_stride(k, narrowest_);
      const std::int64_t grain =
          std::lcm(k == 0 ? period : 1, alignment_period(strides, sector_bytes));
      count[k] = lesser(count[k], round_up(divide_up(extent, divide_up(extent, count[k])), grain));
    }

    double best = 0;
    std::int64_t best_each = 0;
    for (int k = 0; k < work.rank; ++k) {
      const bool is_along = has_bit(destination_axes, k);
      std::int64_t grain = grain_for_steps(k, most);
      if (grain == 0 || 2 * grain > count[k]) continue;
      // Fewer steps than the loads allow only leave each thread fewer loads.
      const std::int64_t wanted = clamped(count[k] / grain, usual_tile_loads, most);
      // A step in shared memory that is whole lines lets it be padded well.
      const std::int64_t coarse = std::lcm(grain, alignment_period(source_key(k), line_bytes));
      if (has_bit(source_axes, k) && 3 * coarse * wanted <= count[k]) grain = coarse;
      const std::int64_t each = round_up(divide_up(count[k], wanted), grain);
      const std::int64_t run_bytes =
          is_along ? each * magnitude(work.dst_stride(k, narrowest_)) : INT32_MAX;
      double worth = static_cast<double>(count[k]) / static_cast<double>(each * wanted);
      if (wanted < most) worth *= 0.95;
      if (run_bytes < line_bytes) worth *= run_bytes < least_run_bytes ? 0.8 : 0.9;
      // A run that steps cut has no more of the axes outside it.
      if (is_along && k != run_axis) worth *= run_bytes < long_run_bytes / 2 ? 0.5 : 0.9;
      // Padding can be no finer than a step in shared memory.
      if (has_bit(source_axes, k) && each * source_key(k) % line_bytes != 0)
        worth *= each * source_key(k) < line_bytes ? 0.7 : 0.95;
      if (worth < best) continue;
      best = worth, best_each = each, step_axis = k;
    }
    if (step_axis < 0) return false;
    steps = to_int(divide_up(count[step_axis], best_each));
    count[step_axis] = steps * best_each;
    return best > 0.55;
  }

  /// A step cannot share a vector with the next, and a sector that two blocks write in part can
  /// halve the speed.
  [[nodiscard]] bool needs_halo() const {
    if (!cuts_runs() || work.axes[run_axis].role != axis_role::plain) return false;
    const int alignment = destination_alignment();
    if (run_axis == step_axis && alignment < lanes * work.dst_bytes()) return true;
    const std::int64_t bytes = destination_runs(0).bytes;
    return !work.writes_mapped && !is_whole(run_axis) && count[run_axis] > 1 &&
           bytes % sector_bytes == 0 &&
           bytes * (run_axis == step_axis ? steps : 1) < halo_run_bytes && alignment < sector_bytes;
  }

  int most_steps_;
  int narrowest_ = 0, widest_ = 0;
  int source_order_[max_job_axes];
};

}  // namespace hipblit::detail
