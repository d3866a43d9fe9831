#pragma once

// The maps that read two arrays on the device. Each is a gather whose entries are counted, and not
// given as offsets in an array, and in which a lane may be skipped.

#include "hipblit/detail/device/lookup_maps.hpp"

namespace hipblit::detail {

/// A copy_indexed. The second index moves the dense side, which has no stride along the entries.
struct index_pair_map : index_map {
  static constexpr bool may_be_written = false, may_skip = true;

  index_map destination;
  structural<int64_t> entry_strides[2];  ///< of the source's indices, and of the destination's

  template <class Block>
  HIPBLIT_INLINE void look_up(const Block& block, location& at) const {
    const auto from = load_entry(block, at.entry, entry_strides[0]);
    const auto to = destination.load_entry(block, at.entry, entry_strides[1]);
    location written;
    go_to(from, at);
    destination.go_to(to, written);
    at.dense += written.mapped;
    at.is_skipped = !at.exists || !written.exists;
  }
};

/// A gather_pages. An entry is a row of the packed view, and `array` holds the offsets.
struct page_map : lookup_map<true, false> {
  static constexpr bool may_skip = true;

  index_array table;
  structural<int64_t> offset_stride;
  int64_t table_strides[2];
  int64_t pages, table_width;
  int first_row, rows, sequences;
  structural<bool> fills_gaps;
  structural<index_map::indexed_axis> page, slot;

  template <class Block>
  HIPBLIT_INLINE void look_up(const Block& block, location& at) const {
    const int row = first_row + at.entry;
    int sequence = -1, begin = 0;
    with_size<1, 8>(array.bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
      using Entry = unsigned_of<size.bytes>;
      const auto offset = [&](int i) {
        const auto bits = block.template load<Entry>(array.data + i * offset_stride);
        return to_int(array.offset_within(bits, rows));
      };
      sequence = sequence_of(block, row, offset);
      if (sequence >= 0) begin = offset(sequence);
    });
    at.is_skipped = sequence < 0 && !fills_gaps;

    const division place = slot.extent.divide(row - begin);
    at.exists = sequence >= 0 && place.quotient < table_width;
    if (!at.exists) return;
    const int64_t number = table.value_of(table
                                              .load<1>(block,
                                                       [&](int /*i*/) {
                                                         return sequence * table_strides[0] +
                                                                place.quotient * table_strides[1];
                                                       })
                                              .lane[0]);
    at.exists = is_within(number, pages);
    if (!at.exists) return;
    page.advance(number, at);
    slot.advance(place.remainder, at);
  }

 private:
  /// One that has the row, or -1. Even if the offsets are not in order, a binary search finds one
  /// for a row between the first and the last. Any other row has one only if some offset falls.
  template <class Block, class Offset>
  HIPBLIT_INLINE int sequence_of(const Block& block, int row, Offset offset) const {
    int low = 0, high = sequences;
    if (offset(low) <= row && row < offset(high)) {
      HIPBLIT_ROLLED
      while (high - low > 1) {
        const int middle = low + ((high - low) >> 1);
        const bool is_later = offset(middle) <= row;
        low = is_later ? middle : low;
        high = is_later ? high : middle;
      }
      return low;
    }
    if (block.all_of(sequences, [&](int i) { return offset(i) <= offset(i + 1); })) return -1;
    HIPBLIT_ROLLED
    while (low < high && (offset(low) > row || row >= offset(low + 1))) ++low;
    return low < high ? low : -1;
  }
};

}  // namespace hipblit::detail
