#pragma once

// What the tiled kernel knows of its tile. launch/tiles.hpp works it out.
//
// A tile is a box of the job. On each side it is a set of runs, which are contiguous in memory. The
// destination's side is cut into a few equal steps along one axis, and a thread stores one vector
// of each step.

#include "hipblit/detail/device/divider.hpp"
#include "hipblit/detail/support/border_modes.hpp"

namespace hipblit::detail {

inline constexpr int max_tile_axes = 6, max_tile_threads = 1024;
/// The vectors that a thread loads.
inline constexpr int usual_tile_loads = 4, max_tile_loads = 6;

/// Fewer threads leave each the registers for more picks.
HIPBLIT_INLINE constexpr int most_tile_threads(bool is_list, int lanes) {
  return lanes * (is_list ? 2 : 1) > 8 ? 768 : max_tile_threads;
}

/// The tiles that one block moves: neighbours along one axis, if they are all whole. Each of the
/// others has a block to itself. With 1 leading tile, 7 whole ones and a length of 3:
///
///     tile    0 | 1  2  3  4  5  6  7 | 8
///     block   0 | 1  1  1  2  2  2  3 | 4
struct tile_rounds {
  structural<int> axis;  ///< among the tile's, or -1
  structural<int> leading;
  int length, whole, whole_blocks;
  digit block_number;

  struct share {
    int first, count;
  };
  [[nodiscard]] HIPBLIT_INLINE share share_of(int block) const {
    if (axis < 0) return {0, 1};
    const int own = block_number.of(block), group = own - leading;
    return {own + lesser(greater(group, 0) * (length - 1), whole - whole_blocks),
            group >= 0 && group < whole_blocks ? lesser(length, whole - group * length) : 1};
  }
};

/// A divisor that may differ between the parts of a list.
template <class Column>
struct alignas(8) part_divider {
  Column value;
  uint32_t multiplier;  ///< 0 if it does
};

/// An axis along which tiles differ, or along which a step has several runs of the destination.
template <class Column>
struct alignas(8) tile_axis {
  structural<divider> tiles;
  structural<int> count, extent;  ///< a tile's indices in the destination; the job's, plus any halo
  structural<int> before;         ///< the destination's index for the source's first, plus any halo
  structural<int> last_window;    ///< the last index of the source from which a tile loads
  structural<small_divider> runs;  ///< 1 if the axis lies along the runs
  structural<Column> source_stride, destination_stride, shared_stride;
  structural<Column> run_stride;  ///< in shared memory, between runs, unless a `pick_level` has it
  structural<int> run_weight;     ///< in that case, in the numbers of their lanes
  structural<int> job_weight;     ///< in the numbers of the job's lanes
  structural<int> level;          ///< whose table has this axis, if it is mapped; else -1
  structural<int> source_extent;
};

/// An axis along which the source has several runs.
template <class Column>
struct alignas(8) stacked_axis {
  structural<small_divider> runs;
  structural<Column> stride, shared_stride;
};

/// A lane's offset in shared memory is the sum of one term for each of the two digits of its
/// number. A term is the digit times a stride, or where that is too simple an entry of a table.
template <class Column>
struct alignas(8) pick_level {
  structural<Column> stride;
  structural<int> table, entries;  ///< its offset in shared memory; no entries if there is none
  structural<int> first_axis, end_axis;  ///< of the geometry, which fills the table
  /// Of its mapped axis that is cut into tiles, in the geometry's numbers.
  structural<int> origin_weight;
  int last_number;          ///< that the geometry has
  structural<Column> bias;  ///< keeps the entries of flipped axes from being negative
};

/// The bytes that a tile loads lie in shared memory at offsets that are linear in their indices.
/// Then some words are left out at even distances, so that neighbouring threads' picks, whose steps
/// are often powers of two, are in different banks.
struct alignas(8) shared_padding {
  structural<int> shift, bytes;  ///< so many bytes after each 2^shift

  [[nodiscard]] HIPBLIT_INLINE int operator()(int offset) const {
    return offset + multiply_short(offset >> shift, bytes);
  }
};

template <class Column>
struct tile_layout {
  divider tiles;  ///< for each index of the axes that only number blocks
  structural<int> threads, rank;
  /// The geometry's first so many axes fill the tables; the rest number blocks.
  structural<int> level_axes;
  /// The parts, or the indices, change within a tile and not between blocks.
  structural<int> maps_in_tile;
  /// Among `axes`, or -1: the outermost along the runs. The steps are along the last of them.
  structural<int> run_axis;
  structural<int> steps_along_run, prefetches;
  tile_rounds rounds;
  structural<Column> source_round, destination_round;  ///< from one tile of a block to the next
  shared_padding padded;
  /// A vector is not aligned in shared memory, so it goes there word by word.
  structural<int> shares_words;

  // The source's side. A thread's loads are evenly spaced along the last stacked axis, or the run.
  structural<Column> loading_threads;
  structural<int> loads;
  structural<int> stacked_rank;
  structural<int> load_spacing;                     ///< in runs; 0 if it is along the run
  structural<int> is_skewed;                        ///< some run is not aligned
  structural<Column> first_thread;                  ///< of each part, on the side that has them
  structural<part_divider<Column>> source_threads;  ///< for each run
  structural<Column> source_bytes;                  ///< in each run
  structural<Column> source_start;  ///< of a run, from its first lane: negative if it is flipped
  structural<Column> shared_start;  ///< of the first run, were that aligned
  structural<Column> pick_start;    ///< from there to the first lane, less the levels' biases
  Column low_end, high_end;  ///< the low bits of the vectors that hang over the view's ends, or odd

  // The destination's side.
  structural<part_divider<Column>> destination_threads;  ///< for each run
  structural<Column> storing_threads;
  structural<Column> unit;                ///< the lanes of a run for one index of `run_axis`
  structural<int> run_count, step_count;  ///< the indices of those axes in a tile, and in one step
  structural<int> run_span;               ///< those of the first that a step's picks may have
  structural<int> halo;  ///< the indices that a run may start before its tile, to own whole vectors
  structural<int> skew_mask;  ///< a run's first thread starts at a multiple of this plus 1 bytes
  structural<int> steps;
  structural<Column> destination_step;
  structural<Column> shared_step;    ///< after padding
  structural<small_divider> period;  ///< the lanes after which interleaved channels repeat; else 1

  structural<int> is_linear;    ///< the picks have one level, and it has no table
  structural<int> table_count;  ///< the levels up to the last that has one
  structural<part_divider<Column>> inner_level;
  structural<pick_level<Column>> levels[2];
  // In a concat each part fills its own entries of the first table, which also hold its strides.
  structural<Column> part_starts;
  structural<int> row_lanes;
  structural<int> entry_level;  ///< the one that has the axis of a gather's entries, or -1
  // A scatter is done as the gather by its inverse. Each entry fills a group of that level's table.
  structural<int> inverse_lanes;
  structural<int> inverse_group;

  structural<tile_axis<Column>> axes[max_tile_axes];
  structural<stacked_axis<Column>> stacked[max_tile_axes];
};

}  // namespace hipblit::detail
