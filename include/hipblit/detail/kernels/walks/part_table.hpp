#pragma once

// The parts of a list travel as kernel arguments. So a launch needs no device memory, and a graph
// keeps its own copy.

#include <cstdint>

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// Arguments cost launch time, so a few parts get a short table.
inline constexpr int short_table_words = 48;

/// An address from the halves in which a table holds it.
HIPBLIT_INLINE constexpr address join_address(int low, int high) {
  return high * (std::int64_t{1} << 32) + static_cast<std::uint32_t>(low);
}

// `Fields` has `most`, `count()`, `entries()` and `next(values)`, which gives each entry in turn.

/// A bit for each field that is not the same in all entries.
template <class Fields>
HIPBLIT_OUT_OF_LINE std::uint64_t varying_fields(Fields fields) {
  int first[Fields::most];
  int other[Fields::most];
  fields.next(first);
  std::uint64_t bits = 0;
  for (std::int64_t i = 1; i < fields.entries(); ++i) {
    fields.next(other);
    for (int f = 0; f < fields.count(); ++f)
      bits |= other[f] != first[f] ? std::uint64_t{1} << f : 0;
  }
  return bits;
}

/// How many of the entries a table of so many `words` holds.
template <class Fields>
std::int64_t table_capacity(const Fields& fields, int words) {
  const int varying = greater(__builtin_popcountll(varying_fields(fields)), 1);
  return (words - fields.count() + varying) / varying;
}

/// A column for each field, of just one word if it is the same in all entries. `Scattered` says
/// that neighbouring threads may read many different entries.
template <int Words, int MostFields, bool Scattered = false>
struct part_table {
  std::uint16_t
      columns[static_cast<unsigned>(MostFields)];  ///< twice its first word, plus 1 if it varies
  int words[static_cast<unsigned>(Words)];

  template <class Fields>
  HIPBLIT_FOR_SPEED void describe(Fields fields) {
    // Where there is room, that is found out afterwards, which saves a pass over the parts.
    const bool has_room = fields.entries() * fields.count() <= Words;
    const std::uint64_t varying = has_room ? UINT64_MAX : varying_fields(fields);
    const int entries = to_int(fields.entries());
    for (int f = 0, next = 0; f < fields.count(); ++f) {
      columns[f] = static_cast<std::uint16_t>(2 * next);
      next += (varying >> f & 1) != 0 ? entries : 1;
    }
    int values[Fields::most];
    for (int entry = 0; entry < entries; ++entry) {
      fields.next(values);
      for (int f = 0; f < fields.count(); ++f) {
        int* column = &words[columns[f] >> 1];
        column[(varying >> f & 1) != 0 ? entry : 0] = values[f];
        if (values[f] != column[0]) columns[f] |= 1;
      }
    }
  }

  [[nodiscard]] HIPBLIT_INLINE int get(int field, int entry) const {
    const int& value = words[word_of(field, entry)];
    return Scattered ? read_scattered(value) : value;
  }
  [[nodiscard]] HIPBLIT_INLINE address get_address(int field, int entry) const {
    return join_address(get(field, entry), get(field + 1, entry));
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE int word_of(int field, int entry) const {
    return (columns[field] >> 1) + (columns[field] & 1) * entry;
  }
};

}  // namespace hipblit::detail
