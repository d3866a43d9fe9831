#pragma once

// The arguments of box_tiles that do not depend on its `Op`.

#include <cstdint>
#include <utility>

#include "hipblit/detail/describe/job.hpp"
#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/kernels/tiles/box_axis.hpp"
#include "hipblit/detail/kernels/tiles/box_shape.hpp"

namespace hipblit::detail {

inline constexpr int max_box_parts = 64;
inline constexpr int max_box_borders = 8;

/// Copies that differ only in their addresses.
struct equal_parts {
  int count = 1;
  std::int64_t dst_bits = 0, src_bits = 0;  ///< the offsets below, or-ed together
  std::int64_t dst_offset[max_box_parts], src_offset[max_box_parts];  ///< from the first

  /// The first so many `parts` of a list, or a job's one copy.
  HIPBLIT_OUT_OF_LINE equal_parts(const job& list, std::int64_t parts) : count(to_int(parts)) {
    for (int i = 0; i < count; ++i) {
      dst_bits |= dst_offset[i] = list.dst(i) - list.dst(0);
      src_bits |= src_offset[i] = list.src(i) - list.src(0);
    }
  }
};

/// The copy that a job's boxes are cut from: the first of a list, or a scatter as the gather that
/// it is once its indices are inverted.
HIPBLIT_OUT_OF_LINE inline copy_desc box_copy(const job& work) {
  copy_desc copy = simplified(work.alone(0));
  for (int k = 1; k < copy.rank; ++k) {
    if (!copy.axis[k].looked_up()) continue;
    if (copy.scatters) std::swap(copy.axis[k].extent, copy.axis[k].src_extent);
    copy.axis[k].before = 0;  // a cut's place in the array is for the kernel to add
  }
  return copy;
}

/// Lanes that are not converted are the widest of 1, 2 and 4 bytes that fit.
HIPBLIT_OUT_OF_LINE inline tile_budget box_budget(const copy_desc& copy, const equal_parts& parts,
                                                  bool converts, bool looks_up,
                                                  const tuning& tuned) {
  const std::int64_t period = pattern_shape::of(copy).period;
  const int lane = common_alignment(
      copy.alignment_bits() | parts.dst_bits | parts.src_bits | (period > 1 ? period : 0), 4);
  const tile_views views = looks_up ? tile_views::indexed : tile_views::one;
  const thread_slots each = converts ? thread_slots::of(copy.src_element, copy.dst_element, views)
                                     : thread_slots::of(1, 1, views);
  return tile_budget::of(converts ? to_int(copy.src_element) : lane,
                         converts ? to_int(copy.dst_element) : lane, each,
                         copy.bytes() * parts.count, tuned);
}

/// Where one of the equal parts is.
struct box_part {
  address dst;
  address lowest;  ///< byte of its source
};

/// Shared memory holds the constant, the image and the `Op`'s table. The borders' tables borrow the
/// image's room until the picks are known.
struct box_arguments {
  static constexpr int constant_bytes = round_up(4 * pattern_words, line_bytes);
  /// The grid's first axes are the two where the box ends: in the destination, and in the source or
  /// across several planes. On each of the others a tile has one index, or all.
  static constexpr int partial_axes = 2;

  // Blocks are numbered as their first tiles are, but for the series' axis.
  divider part_blocks, inner_tiles, series_blocks;
  int series_tiles;
  tile_series series;
  int dst_step, src_step;
  std::int64_t src_bytes;  ///< from the source's lowest to its highest
  std::int64_t src_start;  ///< of tile 0, from the source's lowest byte
  tile_repeats repeats;
  swizzle swizzled;

  int span_bytes, run_bytes;
  int image_start;
  int first_place;   ///< of the tile's first lane, from that of its lowest byte
  int shared_bytes;  ///< without the `Op`'s table
  int run_stride;    ///< of the grid's axis 0 if runs end on it, or else 0
  int owned_bytes;   ///< of a run
  int sector_mask;   ///< 31 if a sector belongs to the tile where it ends, or else 0
  small_digit partial_digits[partial_axes];  ///< of a run's number
  int grid_rank;                             ///< the axes that have several tiles come first
  int border_count, run_borders;             ///< those of the run's axes come first
  int channel_axis;                          ///< in the grid, or -1
  small_digit channel_digit;
  border_mode mode;
  bool has_constant;
  bool prefetch;   ///< which costs more than it gains if spans are much shorter than a line
  divider period;  ///< in the destination's bytes, of the constant or of the channels
  box_grid_axis grid[max_rank + partial_axes];
  box_segments spans, runs;
  box_lanes run_lanes;
  divider tiles_inside[max_rank + partial_axes];
  box_border borders[max_box_borders];
  pattern constant;

  /// `first` is the first of `equal`, each of which gets its entry in `parts`. Returns the
  /// number of each one's tiles. The steps depend on each other, in the order in which they stand.
  HIPBLIT_OUT_OF_LINE std::int64_t describe(const copy_desc& first, const equal_parts& equal,
                                            const tile_budget& budget, bool converts,
                                            box_part* parts) {
    const box_shape shape(first, budget, equal.dst_bits, equal.src_bits);
    const copy_desc& copy = shape.copy;
    mode = copy.mode;
    repeats = shape.repeats;
    has_constant = copy.uses_constant();
    constant.describe(copy);
    period = has_constant && copy.constant_stride == 0 && !converts
                 ? constant.period
                 : divider(copy.row_channels * copy.dst_element);
    image_start = has_constant ? constant_bytes : 0;

    int grid_axis[max_axes] = {};
    const std::int64_t tiles = lay_grid(shape, grid_axis);
    lay_tile(shape, grid_axis, budget.source_lane);
    choose_series(shape, grid_axis, tiles, budget, equal.count);
    choose_swizzle(copy.dst, budget);
    prefetch = span_bytes >= line_bytes * 3 / 4;

    for (int i = 0; i < equal.count; ++i)
      parts[i] = {copy.dst + equal.dst_offset[i], copy.src + equal.src_offset[i]};
    return tiles;
  }

  /// The set-up walks each axis, fills each border's table, and works out each pick.
  [[nodiscard]] int setup_instructions(const tile_budget& budget) const {
    const setup_weights& w = *budget.setup;
    int tables = 0;
    for (int b = 0; b < border_count; ++b)
      tables += w.border + w.table_entry * borders[b].count / block_threads;
    return w.box + w.axis * (grid_rank - partial_axes + spans.rank + runs.rank) + tables +
           budget.thread_picks *
               (w.box_pick + w.carry * run_lanes.carries + w.look_up * run_borders);
  }

 private:
  /// Gives each axis its place in the grid, and returns the number of tiles.
  HIPBLIT_OUT_OF_LINE std::int64_t lay_grid(const box_shape& shape, int* grid_axis) {
    const int dst_partial = shape.dst_partial();
    const int second_partial = shape.second_partial();
    int last = max_rank + partial_axes;
    grid_rank = partial_axes;
    for (int k = 1; k < shape.copy.rank; ++k) {
      const copy_axis& axis = shape.copy.axis[k];
      grid_axis[k] = k == dst_partial
                         ? 0
                         : (k == second_partial ? 1 : (shape.tiles(k) > 1 ? grid_rank++ : --last));
      grid[grid_axis[k]] = {divider(shape.tiles(k)),
                            to_int(axis.dst_stride),
                            axis.padded() ? 0 : to_int(axis.src_stride),
                            shape.box.tile[k],
                            shape.box.reach(k) - shape.box.tile[k],
                            to_int(axis.extent - shape.box.reach(k))};
    }
    // Neighbours on each partial axis share sectors, which the cache keeps only for a while. So the
    // axis with fewer tiles is the inner one.
    const int inner = grid[1].tiles.value < grid[0].tiles.value ? 1 : 0;
    std::int64_t tiles = 1;
    for (int i = 0; i < grid_rank; ++i) {
      const int g = i < partial_axes ? i ^ inner : i;
      tiles_inside[g] = divider(tiles);
      tiles *= grid[g].tiles.value;
    }
    return tiles;
  }

  HIPBLIT_OUT_OF_LINE void lay_tile(const box_shape& shape, const int* grid_axis, int source_lane) {
    const box_layout& box = shape.box;
    spans.chunks_reciprocal = small_reciprocal(spans.chunks = box.span_chunks);
    runs.chunks_reciprocal = small_reciprocal(runs.chunks = box.run_chunks);
    span_bytes = box.span_bytes;
    const int last_stride = to_int(shape.copy.axis[box.last_run_axis].dst_stride);
    run_bytes = box.reach(box.last_run_axis) * last_stride;
    owned_bytes = box.tile[box.last_run_axis] * last_stride;
    run_stride = box.last_run_axis == shape.dst_partial() ? last_stride : 0;
    sector_mask = box.overhang > 0 ? sector_bytes - 1 : 0;
    src_bytes = source_lane;
    channel_axis = -1;

    int tables_end = constant_bytes;
    for (int k = 0; k < shape.copy.rank; ++k) {
      const copy_axis& axis = shape.copy.axis[k];
      const bool flipped = axis.src_stride < 0;
      const bool in_run = k <= box.last_run_axis;
      const int image_step =
          axis.padded() ? 0 : (flipped ? -box.image_stride[k] : box.image_stride[k]);
      const small_digit in_dst = in_run ? run_lanes.push_back(box.reach(k), image_step)
                                        : runs.push_back(box.tile[k], axis.dst_stride, image_step);
      const small_digit in_spans =
          (box.span_axes >> k & 1) != 0
              ? small_digit()
              : spans.push_back(box.src_tile[k], shape.src_stride(k), box.image_stride[k]);
      src_bytes += (axis.src_extent - 1) * shape.src_stride(k);
      if (!in_run && grid_axis[k] < partial_axes) partial_digits[grid_axis[k]] = in_dst;
      if (axis.channels) {
        channel_axis = grid_axis[k];
        channel_digit = in_dst;
      }
      if (axis.padded()) {
        box_border& border = borders[border_count++];
        border = {grid_axis[k],
                  box.reach(k),
                  to_int(flipped ? axis.src_extent - 1 + axis.before : -axis.before),
                  flipped ? -1 : 1,
                  to_int(axis.src_extent),
                  to_int(shape.src_stride(k)),
                  box.src_tile[k],
                  box.image_stride[k],
                  box.wrap_shift[k],
                  tables_end,
                  in_dst,
                  in_spans};
        run_borders += in_run ? 1 : 0;
        tables_end = border.entry_place(border.count);
      } else if (flipped) {
        first_place += (box.reach(k) - 1) * box.image_stride[k];
        src_start += (axis.extent - box.reach(k)) * shape.src_stride(k);
      }
    }
    shared_bytes =
        round_up(greater(to_int(image_start + box.image_bytes), tables_end), 2 * line_bytes);
  }

  /// By trying each on a few picks of a block's first threads.
  HIPBLIT_OUT_OF_LINE void choose_swizzle(address dst, const tile_budget& budget) {
    // A bordered run reads the source nearly in order, with slips that would upset a wider swizzle.
    swizzled = swizzle::by(run_borders > 0 ? 1 : swizzle::most_bits);
    if (run_borders > 0 || budget.source_lane >= 4) return;  // words take few picks
    constexpr int samples = 2;
    int places[samples][swizzle::banks];
    for (int thread = 0; thread < swizzle::banks; ++thread) {
      box_segments::segment run[1];
      runs.find(thread, dst, first_place, run);
      const int first = (run[0].chunk * chunk_bytes + misalignment(-run[0].at)) / budget.dest_lane;
      int picked[samples];
      run_lanes.find({lesser(first, run_lanes.count - 1), lesser(first + 3, run_lanes.count - 1)},
                     run[0].image, picked);
      for (int i = 0; i < samples; ++i) places[i][thread] = picked[i];
    }
    swizzled = swizzle::best_for(places);
  }

  /// Takes the axis that puts the most tiles in a block. Along a broadcast they need only be
  /// stored, and along an overhang the cache still has it, so those count for more. Of axes within
  /// an eighth of each other, the outermost leaves neighbouring tiles to neighbouring blocks.
  HIPBLIT_OUT_OF_LINE void choose_series(const box_shape& shape, const int* grid_axis,
                                         std::int64_t tiles, const tile_budget& budget,
                                         int copies) {
    const int instructions = setup_instructions(budget);
    const std::int64_t written = divide_up(shape.copy.count(), tiles) * budget.dest_lane;
    const std::int64_t read = written * shape.box.load_slots / shape.box.store_slots;
    double best_worth = 1;
    int best = 0;
    series = {0, 0, series_tiles = 1};
    for (int k = 1; k < shape.copy.rank; ++k) {
      if (shape.tiles(k) == 1) continue;
      const bool only_stores = shape.src_stride(k) == 0 && repeats.count == 1;
      const std::int64_t moved = written * repeats.count + (only_stores ? 0 : read);
      const tile_series along =
          series_along(shape, k, budget.series_length(tiles * copies, moved, instructions));
      const double in_block = static_cast<double>(shape.tiles(k)) / along.blocks();
      const double worth =
          in_block * (only_stores ? 3 : (shape.box.reach(k) > shape.box.tile[k] ? 1.5 : 1));
      if (along.length == 1 || worth * 9 < best_worth * 8) continue;
      best_worth = worth;
      best = k;
      series = along;
      series_tiles = shape.tiles(k);
    }
    const std::int64_t indices = std::int64_t{shape.box.tile[best]} << series.period_bits;
    dst_step = to_int(indices * shape.copy.axis[best].dst_stride);
    src_step = to_int(indices * shape.copy.axis[best].src_stride);
    if (repeats.count == 1) repeats.step = dst_step;  // for a series that only stores
    inner_tiles = tiles_inside[grid_axis[best]];
    series_blocks = divider(series.blocks());
    part_blocks = divider(tiles / series_tiles * series.blocks());
  }

  [[nodiscard]] HIPBLIT_OUT_OF_LINE tile_series series_along(const box_shape& shape, int k,
                                                             int most) const {
    const copy_axis& axis = shape.copy.axis[k];
    const std::int64_t tile = shape.box.tile[k];
    const bool changes_channel =
        axis.channels || (k == 1 && tile * axis.dst_stride % period.value != 0);
    if (changes_channel || shape.takes_whole_source(k)) most = 1;
    const int dst_alignment = shape.box.overhang > 0 ? sector_bytes : chunk_bytes;
    const int tiles_in_period = greater(alignment_period(tile * axis.dst_stride, dst_alignment),
                                        alignment_period(tile * axis.src_stride, chunk_bytes));
    return tile_series::of(
        shape.tiles(k), to_int(divide_up(axis.interior_begin() + shape.box.reach(k) - tile, tile)),
        to_int(axis.interior_end() / tile), tiles_in_period,
        tile * greater(axis.dst_stride, shape.src_stride(k)), most);
  }
};

}  // namespace hipblit::detail
