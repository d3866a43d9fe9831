#pragma once

#include "hipblit/detail/kernels/indexing.hpp"

namespace hipblit::detail {

struct row_starts {
  address whole, piece;
};

struct piece_fields {
  /// The words of an entry. A kernel that counts slots has one more, before these. Slots and starts
  /// are running totals, so one more entry, of just those two, closes the table.
  enum : int { first_slot = -1, start, address_low, address_high, strides };
};

/// The pieces of a concat or a split. They travel as kernel arguments, so a launch needs no device
/// memory and a graph keeps its own copy. `Scattered` says that neighbouring threads may read many
/// different entries.
template <int Words, bool Scattered = false>
struct part_table : piece_fields {
  static constexpr bool is_long = Words > 256;

  int count = 0;
  int entry_words = 0;
  int word[static_cast<unsigned>(Words)];
  bool even = false;  ///< the total that is searched rises by `even_step` with each entry
  divider<int> even_step;

  static constexpr int capacity(int words_each) { return (Words - 2) / words_each; }

  [[nodiscard]] HIPBLIT_INLINE int get(int entry, int which) const {
    const int& value = word[entry * entry_words + which - first_slot];
    return Scattered && is_long ? read_scattered(value) : value;
  }
  void set(int entry, int which, std::int64_t value) {
    word[entry * entry_words + which - first_slot] = to_int(value);
  }

  void give_last_slots(std::int64_t slot_count) {
    set(count, first_slot, get(count - 1, first_slot) + slot_count);
  }

  /// Equal pieces, as in a stack, need no search. In a short table, asking costs more than it
  /// saves.
  void prepare_to_find(int which) {
    const int step = get(1, which);
    even = is_long;
    for (int entry = 2; even && entry <= count; ++entry) {
      even = get(entry, which) - get(entry - 1, which) == step;
    }
    if (even) even_step = divider<int>(step);
  }

  /// The last entry whose running total `which` is at most `value`.
  template <int Ways = 2>
  [[nodiscard]] HIPBLIT_INLINE int find(int which, int value) const {
    if (is_long && even) return even_step.divide(value).quotient;
    return last_at_most<Ways>(count, value, [&](int i) { return get(i, which); });
  }

  [[nodiscard]] HIPBLIT_INLINE int length(int entry) const {
    return get(entry + 1, start) - get(entry, start);
  }

  /// Where a row starts, in the whole and in the piece `entry`.
  [[nodiscard]] HIPBLIT_INLINE row_starts locate(address whole, const axis_walk<int>& rows, int row,
                                                 int entry) const {
    address piece = join_address(get(entry, address_low), get(entry, address_high));
    whole += rows.walk<1>(row, [&](int k, int coordinate) {
      piece += std::int64_t{coordinate} * get(entry, strides + k);
    });
    return {whole, piece};
  }
};

}  // namespace hipblit::detail
