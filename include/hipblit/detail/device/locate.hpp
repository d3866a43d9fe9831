#pragma once

// The geometry that all kernels share: from a lane's number to its two addresses.
//
// A job has a dense side and a mapped side. Every lane of the dense side takes part, and lanes are
// numbered along its axes. The mapped side is the source, except in a split or a scatter. A `Map`
// says where a lane is on that side, and has:
//   parts.read(column, part)   a number that may differ between parts
//   part_of(number)            a lane's part, sequence or crop
//   start(at)                  sets the address of that
//   window_of(block, a, at)    where it lies along an axis that `is_mapped`
// The map of a gather or a scatter has `look_up` in place of windows.

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/device/borders.hpp"
#include "hipblit/detail/device/divider.hpp"
#include "hipblit/detail/device/lanes.hpp"
#include "hipblit/detail/support/axes.hpp"

namespace hipblit::detail {

/// What is known of one lane. The compiler drops the fields that a kernel does not read.
struct location {
  address dense = 0, mapped = 0;
  bool exists = true;  ///< on the mapped side: false in a constant border, or for a bad index
  int part = 0;
  int entry = 0;                         ///< in bytes, of its index in the array of indices
  uint32_t operand[operand_count] = {};  ///< in elements, of its scale and its zero point
  int repeat_index = 0;                  ///< its digit on the repeated axis
  bool is_skipped = false;               ///< neither read nor written, by a map that `may_skip`
};

template <class Column>
struct alignas(8) axis {
  structural<divider> extent;
  structural<int> dense_stride;
  structural<Column> stride;  ///< of the mapped side
  structural<int> is_mapped, entry_stride;
  structural<int> operand_stride[operand_count];
};

/// A thread locates one lane, and takes more at even steps along one axis. So the geometry counts
/// threads and not lanes along that axis. With 4 for each thread on an axis of 11:
///
///     index    0 1 2 3 4 5 6 7 8 9 10
///     thread   0 1 2 0 1 2 0 1 2 0 1      one group, spacing 3
///     thread   0 1 0 1 0 1 0 1 2 3 2      groups of 2, spacing 2
///     thread   0 0 0 0 1 1 1 1 2 2 2      groups of 1, spacing 1
template <class Column>
struct alignas(8) repeated_axis {
  structural<int> axis;
  structural<int> group_mask;  ///< leaves the first thread of a group, if there are several
  structural<int> is_mapped;
  structural<Column> extent, spacing;
  structural<Column> stride;
  /// On a join axis: the indices that earlier parts have no threads for.
  structural<Column> dense_shift;
  structural<int> dense_stride, entry_stride;
  /// 0, unless each of a thread's vectors has a scale of its own.
  structural<int> scale_stride;
};

/// What an `Op` knows of the vectors that it changes.
struct first_lane {
  int number, part;
  uint32_t operand[operand_count];
  uint32_t reads;      ///< a bit for each vector that comes from the source, and not the constant
  int scale_step = 0;  ///< from one vector's scale to the next's
};

/// The way of a thread's vectors from the source to the destination. A mask has a bit for each.
template <int Count>
struct transfers {
  first_lane first;
  address dst[Count], src[Count];
  uint32_t reads, writes;

  [[nodiscard]] HIPBLIT_INLINE bool is_read(int i) const { return has_bit(reads, i); }
  [[nodiscard]] HIPBLIT_INLINE bool is_written(int i) const { return has_bit(writes, i); }
};

template <class Map>
struct job_geometry {
  using column = typename Map::column;

  address dense;
  int count;  ///< of numbers
  structural<int> rank;
  structural<int> writes_mapped, has_operands;
  repeated_axis<column> repeat;
  structural<axis<column>> axes[Map::max_axes];  ///< innermost first
  Map map;

  [[nodiscard]] HIPBLIT_INLINE int read(column own, int part) const {
    return map.parts.read(own, part);
  }

  [[nodiscard]] HIPBLIT_INLINE location start(int part) const {
    location at;
    at.dense = dense;
    at.part = part;
    map.start(at);
    return at;
  }

  /// Adds the offsets along the axes from `first` up to `end`, whose digits are in `number`.
  template <class Block>
  HIPBLIT_INLINE void walk(const Block& block, int number, int first, int end, location& at) const {
    HIPBLIT_STRUCTURAL
    for (int a = first; a < end; ++a) {
      const axis<column>& along = axes[a];
      int index = along.extent.take_digit(number);
      if (a == repeat.axis) at.repeat_index = index;
      at.dense += wide_product(index, along.dense_stride);
      at.mapped += wide_product(index, read(along.stride, at.part));
      if constexpr (Map::has_indices) {
        at.entry += index * along.entry_stride;
      } else if (along.is_mapped != 0) {
        const auto own = map.window_of(block, a, at);
        const auto found = own.source_index(index, map.mode);
        at.exists = at.exists && is_within(found, own.extent);
        at.mapped = own.advance(at.mapped, found);
        if (writes_mapped == 0) index = to_int(found);  // operands follow the source
      }
      if (has_operands == 0) continue;
      HIPBLIT_EACH(o, operand_count)
        at.operand[o] += wrapping_product(index, along.operand_stride[o]);
    }
  }

  /// Locates the vectors of a thread that has walked to `at`, the lane with this `number`, and has
  /// `taken` so many. The mapped side `is_written`, or else read.
  template <int Count, class Block>
  [[nodiscard]] HIPBLIT_INLINE transfers<Count> spread(const Block& block, location at, int number,
                                                       int taken, bool is_written) const {
    if (is_specialized) taken = Count;
    const int skipped = (at.repeat_index & repeat.group_mask) * (taken - 1),
              first = at.repeat_index + skipped;
    const int spacing = read(repeat.spacing, at.part);
    const int room = read(repeat.extent, at.part) - first;
    if constexpr (Map::is_list)
      at.dense += wide_product(read(repeat.dense_shift, at.part), repeat.dense_stride);
    const auto step_from = [&](address start, int stride, address(&found)[Count]) {
      HIPBLIT_EACH(i, Count)
        found[i] = finished(start + wide_product(skipped + i * spacing, stride));
    };

    transfers<Count> found;
    // Those that are within the job, and those that do not exist on the mapped side.
    uint32_t live = bits_where<Count>([&](int i) { return i == 0 || i * spacing < room; }) &
                    ((1U << taken) - 1);
    uint32_t missing = 0;
    if (Map::may_skip || repeat.is_mapped == 0) {
      if constexpr (Map::has_indices) map.look_up(block, at);
      if (Map::may_skip && at.is_skipped) live = 0;
      const int stride = read(repeat.stride, at.part), dense_stride = repeat.dense_stride;
      step_from(is_written ? +at.mapped : +at.dense, is_written ? +stride : +dense_stride,
                found.dst);
      step_from(is_written ? +at.dense : +at.mapped, is_written ? +dense_stride : +stride,
                found.src);
    } else if constexpr (!Map::may_skip) {
      address mapped[Count], dense_side[Count];
      if constexpr (Map::has_indices) {
        const int first_entry = at.entry + skipped * repeat.entry_stride;
        const auto entries = lane_group<int, Count>::from([&](int i) {
          return first_entry + lesser(i * spacing, room - 1) * repeat.entry_stride;
        });
        missing = map.look_up(block, at, entries, mapped);
      } else {
        const auto own = map.window_of(block, repeat.axis, at);
        const auto indices = own.source_indices(
            lane_group<int, Count>::from([&](int i) { return first + i * spacing; }), map.mode,
            live, missing);
        HIPBLIT_EACH(i, Count) mapped[i] = own.advance(at.mapped, indices.lane[i]);
      }
      step_from(at.dense, repeat.dense_stride, dense_side);
      HIPBLIT_EACH(i, Count) {
        found.dst[i] = is_written ? +mapped[i] : +dense_side[i];
        found.src[i] = is_written ? +dense_side[i] : +mapped[i];
      }
    }
    at.operand[scale_operand] += wrapping_product(skipped, repeat.scale_stride);
    found.reads = at.exists ? live & ~missing : 0;
    found.writes = is_written ? +found.reads : +live;
    found.first = {number,
                   at.part,
                   {at.operand[scale_operand], at.operand[zero_operand]},
                   found.reads,
                   to_int(wrapping_product(spacing, repeat.scale_stride))};
    return found;
  }
};

}  // namespace hipblit::detail
