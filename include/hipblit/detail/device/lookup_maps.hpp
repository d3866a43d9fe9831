#pragma once

// The maps that read an array on the device: of indices, of offsets, or of origins.

#include "hipblit/detail/device/index_array.hpp"
#include "hipblit/detail/device/view_map.hpp"

namespace hipblit::detail {

/// What they share.
template <bool HasIndices, bool MayBeWritten>
struct lookup_map {
  using column = int;
  static constexpr int max_axes = max_job_axes;
  static constexpr bool is_list = false, has_indices = HasIndices, may_be_written = MayBeWritten,
                        may_skip = false;

  address data;
  int operand_offset[operand_count];
  index_array array;
  structural<border_mode> mode;
  structural<digit> item;  ///< of a lane's number: its sequence, or its crop
  one_part parts;

  [[nodiscard]] HIPBLIT_INLINE int part_of(int number) const {
    return HasIndices ? 0 : item.of(number);
  }

  HIPBLIT_INLINE void start(location& at) const {
    at.mapped = data;
    HIPBLIT_EACH(o, operand_count) at.operand[o] = static_cast<uint32_t>(operand_offset[o]);
  }
};

/// A gather or a scatter. `src[P,H,S,D]` with `axes{0,2}` and `indices[T]` gives `[T,H,D]`, and
/// index i means page `i / S`, slot `i % S`. Here T steps through the entries, and P and S are the
/// indexed axes.
struct index_map : lookup_map<true, true> {
  struct indexed_axis {
    int64_t stride;
    divider extent;
    int operand_stride[operand_count];

    HIPBLIT_INLINE void advance(int64_t index, location& at) const {
      at.mapped += index * stride;
      HIPBLIT_EACH(o, operand_count)
        at.operand[o] += wrapping_product(to_int(index), operand_stride[o]);
    }
  };

  int64_t rows;         ///< of the indexed axes together
  uint64_t plain_rows;  ///< an entry whose bits are less than this is its row
  structural<int> indexed_rank;
  /// A load that depends on an index waits twice for memory, so entries are prefetched.
  int prefetch_ahead, prefetch_end;
  structural<indexed_axis> outermost, inner[max_indexed_axes - 1];  ///< the fastest first

  /// Goes to the row that the lane's entry names.
  template <class Block>
  HIPBLIT_INLINE void look_up(const Block& block, location& at) const {
    go_to(load_entry(block, at.entry, 1), at);
  }

  /// The bits of the one at byte `entry * stride`.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE lane_group<uint64_t, 1> load_entry(const Block& block, int entry,
                                                                  int64_t stride) const {
    const auto bits = array.load<1>(block, [&](int /*i*/) { return entry * stride; });
    if (entry < prefetch_end) block.prefetch(array.data + (entry + prefetch_ahead) * stride);
    return bits;
  }

  /// `row` has the bits of an entry.
  HIPBLIT_INLINE void go_to(lane_group<uint64_t, 1> row, location& at) const {
    at.exists = resolve(row) == 0;
    for_each_digit(row, [&](int /*i*/, const indexed_axis& along, int64_t index) {
      along.advance(index, at);
    });
  }

  /// Finds the rows of several entries, whose operands are the same. A bad one gets a bit.
  template <class Block, int Count>
  HIPBLIT_INLINE uint32_t look_up(const Block& block, const location& at,
                                  const lane_group<int, Count>& entries,
                                  address (&found)[Count]) const {
    auto row = array.load<Count>(block, [&](int i) { return entries.lane[i]; });
    const uint32_t missing = resolve(row);
    // With one indexed axis, saying so spares each address a copy.
    if (indexed_rank == 1) {
      HIPBLIT_EACH(i, Count)
        found[i] = at.mapped + static_cast<int64_t>(row.lane[i]) * outermost.stride;
      return missing;
    }
    HIPBLIT_EACH(i, Count) found[i] = at.mapped;
    for_each_digit(row, [&](int i, const indexed_axis& along, int64_t index) {
      found[i] += index * along.stride;
    });
    return missing;
  }

 private:
  /// Turns entries into rows. One that names none gets row 0, and a bit in the result.
  template <int Count>
  HIPBLIT_INLINE uint32_t resolve(lane_group<uint64_t, Count>& row) const {
    bool are_plain = true;
    HIPBLIT_EACH(i, Count) are_plain &= row.lane[i] < plain_rows;
    uint32_t missing = 0;
    if (__builtin_expect(are_plain, true)) return 0;
    row.replace_in_turn([&](int i, uint64_t bits) {
      const int64_t found = array.row_of(bits, rows, mode);
      missing |= found < 0 ? 1U << i : 0U;
      return static_cast<uint64_t>(greater(found, 0));
    });
    return missing;
  }

  template <int Count, class F>
  HIPBLIT_INLINE void for_each_digit(lane_group<uint64_t, Count> row, F f) const {
    HIPBLIT_STRUCTURAL
    for (int k = 0; k + 1 < indexed_rank; ++k) {
      HIPBLIT_EACH(i, Count) {
        const division split = inner[k].extent.divide(to_int(row.lane[i]));
        f(i, inner[k], static_cast<uint32_t>(split.remainder));
        row.lane[i] = static_cast<uint32_t>(split.quotient);
      }
    }
    HIPBLIT_EACH(i, Count) f(i, outermost, static_cast<int64_t>(row.lane[i]));
  }
};

/// Packed sequences. The one mapped axis counts the rows of a padded sequence.
struct sequence_map : lookup_map<false, true> {
  int64_t rows;  ///< of the packed view
  structural<int64_t> row_stride;
  structural<int64_t> entry_stride;
  structural<int64_t> first_position, padded_length;
  structural<int> row_operand_stride[operand_count];

  /// Also goes to the sequence's first row.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE window<int64_t> window_of(const Block& block, int /*a*/,
                                                         location& at) const {
    const auto ends = array.load<2>(block, [&](int i) { return (at.part + i) * entry_stride; });
    const int64_t begin = array.offset_within(ends.lane[0], rows);
    const int64_t length = greater(array.offset_within(ends.lane[1], rows) - begin, 0);
    at.mapped += begin * row_stride;
    HIPBLIT_EACH(o, operand_count)
      at.operand[o] += wrapping_product(to_int(begin), row_operand_stride[o]);
    return {(array.from_end ? padded_length - length : 0) - first_position, length, row_stride};
  }
};

/// Crops. Each axis of the source is mapped, and its window starts at the crop's origin.
struct crop_map : lookup_map<false, false> {
  struct cropped_axis {
    structural<int64_t> stride;
    int64_t extent;  ///< of the source
    /// The first index of the crop that this launch has, and all of them.
    structural<int64_t> first, reach;
    structural<int64_t> column;  ///< in bytes, of its origin among a crop's
  };

  structural<int64_t> entry_stride;
  structural<cropped_axis> axes[max_axes];

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE window<int64_t> window_of(const Block& block, int a,
                                                         const location& at) const {
    const cropped_axis& own = axes[a];
    const auto origin =
        array.load<1>(block, [&](int /*i*/) { return own.column + at.part * entry_stride; });
    return {-array.origin_near(origin.lane[0], own.extent, own.reach, mode) - own.first, own.extent,
            own.stride};
  }
};

}  // namespace hipblit::detail
