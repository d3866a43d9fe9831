#pragma once

// The parts of a list travel as kernel arguments. So a launch needs no device memory, and a graph
// keeps its own copy.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

// Arguments cost launch time, so a few parts get a short table.
inline constexpr int short_table_words = 96;
inline constexpr int long_table_words = 940;

/// An address from the halves in which a table holds it.
HIPBLIT_INLINE constexpr address join_address(int low, int high) {
  return high * (std::int64_t{1} << 32) + static_cast<std::uint32_t>(low);
}

/// An entry of equally many words for each part. `Scattered` says that neighbouring threads may
/// read many different entries.
template <int Words, bool Scattered = false>
struct part_table {
  int count = 0;
  int entry_words = 0;
  int word[static_cast<unsigned>(Words)];

  [[nodiscard]] HIPBLIT_INLINE int get(int entry, int field) const {
    const int& value = word[entry * entry_words + field];
    return Scattered ? read_scattered(value) : value;
  }
  void set(int entry, int field, std::int64_t value) {
    word[entry * entry_words + field] = to_int(value);
  }

  [[nodiscard]] HIPBLIT_INLINE address get_address(int entry, int field) const {
    return join_address(get(entry, field), get(entry, field + 1));
  }
  void set_address(int entry, int field, address at) {
    set(entry, field, at);
    set(entry, field + 1, at >> 32);
  }

  /// Any value of whole words.
  template <class T>
  [[nodiscard]] HIPBLIT_INLINE T get_value(int entry, int field) const {
    int words[sizeof(T) / 4];
    HIPBLIT_UNROLL
    for (int i = 0; i < to_int(sizeof(T) / 4); ++i) words[i] = get(entry, field + i);
    return bit_cast<T>(words);
  }
  template <class T>
  void set_value(int entry, int field, const T& value) {
    std::memcpy(&word[entry * entry_words + field], &value, sizeof value);
  }
};

}  // namespace hipblit::detail
