#pragma once

// Which kernel takes a job. The rules are in order, and each gives its reason.

#include <cstdint>
#include <optional>

#include "hipblit/detail/describe/cuts.hpp"
#include "hipblit/detail/launch/coalescing.hpp"
#include "hipblit/detail/launch/row_shape.hpp"
#include "hipblit/detail/launch/squares.hpp"
#include "hipblit/detail/launch/tile_plan.hpp"

namespace hipblit::detail {

/// What the rules need to know of a call's kernels.
struct kernel_facts {
  int vector_lanes;  ///< of a conversion; 0 for a call that moves lanes of any size
  bool has_tiles, is_plain_copy;
  int table_bytes;  ///< of shared memory, that its `Op` takes
};

struct choice {
  kernel_kind kernel = kernel_kind::elementwise;
  cut instead;           ///< if it has a count, the job is cut and nothing is launched
  int lanes = 1;         ///< of the elementwise kernel's vectors
  int square_bytes = 0;  ///< of the lanes that its squares have
  row_shape row;
  std::optional<tile_plan> tile;
};

class rules {
 public:
  rules(job& work, const piece& box, const kernel_facts& facts, const tuning& tuned, choice& made)
      : work_(work), box_(box), facts_(facts), tuned_(tuned), made_(made) {}

  /// Widens the job's lanes to suit its kernel.
  HIPBLIT_FOR_SPEED void choose(bool is_in_place) {
    const int aligned = work_.aligned_lanes(moves_bytes() ? vector_bytes : facts_.vector_lanes);
    if (moves_bytes()) work_.widen(lesser(aligned, 4));
    aligned_ = moves_bytes() ? aligned / work_.dense_bytes
                             : (aligned == facts_.vector_lanes ? aligned : 1);

    // Only the elementwise kernel can leave out a source that is in place, or convert pairs. A
    // scatter keeps each aligned element whole, which takes one store.
    if (is_in_place || work_.call.has_pairs ||
        (work_.call.writes_by_index() && moves_bytes() && aligned >= 8))
      return take_elementwise();
    if (tuned_.forced != kernel_kind::by_rules) return take_forced();

    // Aligned vectors of 8 bytes or more need no help, if they fill sectors. But a wavefront that
    // looks them up in the tables of several parts would collide in shared memory.
    const bool mixes_tables = facts_.table_bytes > 0 && !tuned_.caches(work_.traffic()) &&
                              part_lanes() * work_.dst_bytes() < line_bytes;
    if (aligned_ > 1 && !mixes_tables && coalesces(work_, sector_bytes)) return take_elementwise();
    if (!needs_cut()) choose_for_narrow_lanes();
  }

 private:
  void choose_for_narrow_lanes() {
    const row_shape& row = made_.row = row_shape::of(work_, facts_.vector_lanes, tuned_);
    const std::int64_t row_bytes = row.axes > 0 ? work_.weight(row.axes) * work_.dst_bytes() : 0;
    const std::int64_t lane_stride = magnitude(work_.src_stride(0));
    const int lane_traffic = work_.dst_bytes() + work_.src_bytes();
    const bool is_large = !tuned_.caches(work_.traffic());
    const bool is_tiny = !outlasts(0.125);  // planning a tile would cost more than it saves
    const bool is_crowded = has_crowded_parts();
    const bool is_coalesced = !is_crowded && coalesces(work_, 2 * sector_bytes);

    // A conversion's vectors of two lanes are too short to repay a row's set-up, or a tile's.
    if (is_coalesced && facts_.vector_lanes == 2) return take_elementwise();

    // Long rows are nearly all whole vectors. Lanes of 4 bytes are quick enough without them,
    // unless the rows are very long, or each has an origin to load. Those of a few lines may have
    // more leftovers, since they fill tiles badly and repay no cut.
    const bool has_few_lines = row_bytes >= 2 * line_bytes && row_bytes < 8 * line_bytes;
    const bool has_long_rows = is_coalesced && !row.is_strided && row_bytes >= line_bytes &&
                               row.leftovers <= tuned_.few_leftovers * (has_few_lines ? 1.5 : 1);
    const bool has_origins = work_.call.lookup.kind == lookup_kind::origins;
    const bool gains_by_rows =
        has_narrow_lanes() || (is_large && row_bytes >= 8 * line_bytes) || has_origins;
    if (has_long_rows && gains_by_rows) return take(kernel_kind::rows);

    // A transpose that fits in the cache is over before a tile repays its set-up.
    if (!is_large && takes_squares()) return;

    // A wide margin is a fill, or keeps its rows from being plain copies, so it goes by itself.
    if (outlasts(32) && cuts_margins(&rules::is_wide_margin)) return;

    // Lanes that are near each other can be loaded one by one, if they come from the cache.
    const bool has_strided_rows =
        row.is_strided && row.leftovers <= 1 && lane_stride <= (is_coalesced ? 8 : 4);
    if (has_strided_rows && !is_large && lane_traffic <= 8 && (lane_stride <= 4 || has_origins))
      return take(kernel_kind::rows);

    // A gather's tile would fill a table to pick lanes that are whole vectors already.
    if (aligned_ > 1 && work_.call.is_indexed()) return take_elementwise();

    // Wide lanes that coalesce need only enough loads in flight. At 4 bytes, a full tile is
    // quicker.
    const bool has_wide_lanes = is_coalesced && lane_traffic >= (is_large ? 8 : 5);
    if (has_wide_lanes && (!is_large || lane_traffic > 8)) return take_elementwise();

    // A tile does the rest. The better the other kernels would do, the fuller it has to be.
    const bool has_large_parts = parts_repay_launches(is_coalesced || lane_traffic >= 8 ? 4 : 1);
    const bool has_own_kernels =
        has_large_parts && !is_coalesced && work_.axis_with(axis_role::join) >= 0;
    if (!is_tiny && !has_own_kernels &&
        (is_coalesced || is_large || is_crowded || has_narrow_lanes())) {
      const bool has_rival = (is_coalesced && (lane_traffic > 2 || row_bytes >= sector_bytes)) ||
                             (!is_large && !is_crowded && coalesces(work_, sector_bytes));
      const double least_fullness = has_wide_lanes ? 0.9 : (has_rival ? 0.7 : 0.45);
      if (is_crowded ? takes_tile(0.3, vector_bytes)
                     : takes_tile(least_fullness, has_rival ? line_bytes : sector_bytes))
        return;
      if (!is_coalesced && halves_fit_tiles(is_large)) return cut_between_parts(2);
    }

    // Rows with no leftovers store whole vectors, however short they are.
    if (is_large && row.axes > 0 && row.leftovers == 0 && lane_stride <= vector_bytes &&
        lane_traffic <= 8)
      return take(kernel_kind::rows);
    if (has_wide_lanes) return take_elementwise();

    // A large part, or an interior, gets a launch of its own, and so the kernel that suits it. So
    // do a split's few parts, if they would be written out of order: reading twice costs less.
    const bool has_scattered_parts = !is_coalesced && work_.call.splitting() && work_.is_list() &&
                                     work_.part_count <= 8 && outlasts(work_.part_count) &&
                                     (is_large || has_narrow_lanes());
    if (!has_strided_rows && (has_large_parts || has_scattered_parts))
      return cut_between_parts(work_.part_count);
    if (!has_strided_rows && outlasts(12) && cuts_margins(&rules::has_long_interior)) return;

    // Even with many leftovers, rows beat moving narrow lanes one by one.
    const bool has_rows = row_bytes >= sector_bytes && 2 * row.leftovers <= row.lanes &&
                          (!row.is_strided || lane_stride <= 8);
    if (has_rows && aligned_ == 1 && has_narrow_lanes()) return take(kernel_kind::rows);
    take_elementwise();
  }

  [[nodiscard]] bool moves_bytes() const { return facts_.vector_lanes == 0; }
  [[nodiscard]] bool has_narrow_lanes() const { return work_.dst_bytes() + work_.src_bytes() < 8; }

  /// Whether the job takes longer than so many launches.
  [[nodiscard]] bool outlasts(double launches) const {
    return work_.traffic() > launches * tuned_.launch_bytes;
  }

  /// Cuts a job that is too large for 32-bit arithmetic.
  bool needs_cut() {
    made_.instead = cut_to_fit(work_, box_, tuned_.limits.int32);
    return made_.instead.count > 0;
  }

  void cut_between_parts(int pieces) { made_.instead = between_parts(work_, pieces); }

  /// The neighbouring lanes that are of one part, on average.
  [[nodiscard]] std::int64_t part_lanes() const {
    return work_.is_list() ? work_.weight(work_.part_axis_number() + 1) / work_.part_count
                           : work_.lanes();
  }

  /// Whether a wavefront meets so many parts that its accesses are scattered. That costs wide lanes
  /// less, and loads less than stores.
  [[nodiscard]] bool has_crowded_parts() const {
    return work_.part_count > 8 &&
           (has_narrow_lanes() ? part_lanes() < 16 : work_.writes_mapped && part_lanes() < 4);
  }

  /// Whether many narrow parts were too much for one tile, and would be slower without any than in
  /// two launches.
  [[nodiscard]] bool halves_fit_tiles(bool is_large) const {
    const bool overflows = made_.tile && made_.tile->fullness() < 0.3 && work_.part_count > 16 &&
                           part_lanes() * work_.dense_bytes < 2 * sector_bytes;
    return overflows &&
           (work_.writes_mapped ? is_large || part_lanes() < 4 : is_large && has_narrow_lanes());
  }

  void take(kernel_kind kernel) { made_.kernel = kernel; }

  void take_elementwise() {
    if (moves_bytes()) work_.widen(aligned_);
    made_.lanes = moves_bytes() ? 1 : aligned_;
    needs_cut();
  }

  /// For tests and the specializer: the forced kernel takes any job that it can, whatever that
  /// costs.
  void take_forced() {
    if (tuned_.forced == kernel_kind::elementwise) return take_elementwise();
    if (needs_cut() || (tuned_.forced == kernel_kind::squares && takes_squares())) return;
    if (tuned_.forced == kernel_kind::tiled && takes_tile(0, 0)) return;
    made_.row = row_shape::of(work_, facts_.vector_lanes, tuned_);
    if (made_.row.axes > 0 && tuned_.forced == kernel_kind::rows) return take(kernel_kind::rows);
    take_elementwise();
  }

  bool takes_squares() {
    const int across = facts_.is_plain_copy ? square_axis(work_) : -1;
    if (across < 0) return false;
    made_.square_bytes = work_.dense_bytes;
    cut_into_squares(work_, across);
    take(kernel_kind::squares);
    return true;
  }

  bool takes_tile(double least_fullness, int least_run_bytes) {
    const bool has_source =
        !work_.fills && !(work_.call.is_indexed() && work_.call.indexed_rows() == 0);
    if (!facts_.has_tiles || !has_source || !has_uniform_operands()) return false;
    const bool inverts = is_short_scatter();
    if (inverts) work_.swap_sides();
    if (!inverts || cut_to_fit(work_, box_, tuned_.limits.int32).count == 0) {
      const tile_plan& tile = made_.tile.emplace(work_, tile_lanes(), facts_.table_bytes, tuned_);
      if (tile.fullness() > least_fullness && (!inverts || tile.shape.is_indexed_in_tile()) &&
          has_runs(tile.shape, least_run_bytes)) {
        take(kernel_kind::tiled);
        return true;
      }
    }
    if (inverts) work_.swap_sides();
    return false;
  }

  /// Picking 16 bytes takes more registers than the wider store saves, unless they lie in a line,
  /// and neighbouring threads' picks are in different banks of shared memory.
  [[nodiscard]] int tile_lanes() const {
    if (!moves_bytes()) return facts_.vector_lanes;
    const std::int64_t stride = magnitude(work_.src_stride(0));
    const bool is_simple = work_.axis_with(axis_role::bordered) < 0 &&
                           work_.axes[0].extent >= 2 * line_bytes &&
                           (stride <= 2 || stride >= line_bytes);
    const int lanes = tuned_.plain_tile_lanes > 0 ? tuned_.plain_tile_lanes : (is_simple ? 16 : 8);
    return lesser(vector_bytes / work_.dst_bytes(), facts_.is_plain_copy ? lanes : 8);
  }

  /// Whether a tile's runs are long enough for memory. A few short ones in the source do no harm.
  static bool has_runs(const tile_shape& tile, int least_bytes) {
    const tile_runs source = tile.source_runs(0);
    // A run of one sector would write half of each of two.
    const bool cuts_sectors = least_bytes == sector_bytes && tile.halo == 0 &&
                              tile.destination_alignment() < sector_bytes;
    // The steps of a split go on along each part.
    const int steps = tile.splits() && tile.step_axis == tile.run_axis ? tile.steps : 1;
    return tile.destination_runs(0).bytes * steps >= (cuts_sectors ? 2 : 1) * least_bytes &&
           (source.bytes >= lesser(least_bytes, sector_bytes) || source.count <= 4);
  }

  /// The tiled kernel has one scale and one zero point for a whole launch.
  [[nodiscard]] bool has_uniform_operands() const {
    const call_desc& call = work_.call;
    return (call.operands[scale_operand].varying_axes | call.operands[zero_operand].varying_axes) ==
               0 &&
           !(call.converts_constant && work_.uses_constant());
  }

  /// A scatter along a short axis is tiled as the gather by its inverse.
  [[nodiscard]] bool is_short_scatter() const {
    const int k = work_.axis_with(axis_role::entry);
    if (!work_.call.scatters() || k < 0 || work_.call.lookup.axis_count != 1 ||
        work_.call.scaled_by_channel)
      return false;
    const std::int64_t rows = work_.of(work_.axes[k], 0).extent;
    return lesser(magnitude(work_.src_stride(k)), magnitude(work_.dst_stride(k))) <
               2 * sector_bytes &&
           rows > 1 && rows <= lesser(2 * work_.axes[k].extent, 8192);
  }

  /// Whether each part takes so many `times` as long as a launch. Parts that share the sectors of
  /// the whole never repay one: each would write, or read, only some of each sector.
  [[nodiscard]] bool parts_repay_launches(int times) const {
    if (!work_.is_list()) return false;
    const job_axis& join = work_.axes[work_.part_axis_number()];
    return outlasts(times * work_.part_count) &&
           limited_product(join.extent, magnitude(join.stride)) >=
               work_.part_count * 2 * sector_bytes;
  }

  /// One bordered axis, in indices, and its stride in the destination.
  struct margin_shape {
    std::int64_t margins, interior, stride;
    bool is_constant;
  };
  /// A margin of whole rows that is copied is not one: by itself it would read its source again.
  static bool is_wide_margin(const margin_shape& axis) {
    if (8 * axis.margins < axis.interior) return false;
    return axis.is_constant
               ? lesser(axis.margins, axis.interior) * axis.stride >= 16 * line_bytes
               : axis.stride < sector_bytes && axis.interior * axis.stride >= 8 * line_bytes;
  }
  static bool has_long_interior(const margin_shape& axis) {
    return axis.margins > 0 &&
           axis.interior * axis.stride >= (axis.is_constant ? 16 : 1) * line_bytes;
  }

  /// Cuts the outermost bordered axis that passes a test into its interior and its margins.
  bool cuts_margins(bool (*is_worth_it)(const margin_shape&)) {
    for (int k = work_.rank - 1; k >= 0 && !work_.is_list(); --k) {
      if (work_.axes[k].role != axis_role::bordered) continue;
      const int own = work_.axes[k].view_axis;
      const index_range interior = box_.interior(work_.call, work_.parts[0].number, own);
      if (!is_worth_it({box_.range[own].size() - interior.size(), interior.size(),
                        magnitude(work_.call.dense().strides[own]),
                        work_.call.mode == border_mode::constant}))
        continue;
      made_.instead = cut::at(own, interior);
      return true;
    }
    return false;
  }

  job& work_;
  const piece& box_;
  const kernel_facts& facts_;
  const tuning& tuned_;
  choice& made_;
  int aligned_ = 1;  ///< lanes that the elementwise kernel could move as one vector
};

/// Half the usual vectors for each thread of the elementwise kernel keep a wavefront's bytes closer
/// together, at twice the instructions for each. That pays in short pages, along which a thread has
/// to `repeat`, and in a large job of whole vectors that has no map to spend instructions on.
HIPBLIT_FOR_SPEED inline bool is_better_with_half(const job& work, const repeat_shape& repeat,
                                                  const tuning& tuned) {
  if (work.is_list()) return false;
  if (work.call.is_indexed()) return work.call.copies_by_index() && repeat.worth < 0.5;
  return work.dst_bytes() == vector_bytes && work.axis_with(axis_role::bordered) < 0 &&
         !tuned.caches(work.traffic());
}

}  // namespace hipblit::detail
