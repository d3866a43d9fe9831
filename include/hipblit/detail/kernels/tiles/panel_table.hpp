#pragma once

// Where the parts of a concat or a split are, for concat_tiles.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/describe/job.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/walks/part_table.hpp"

namespace hipblit::detail {

/// A list whose parts lie side by side, as rows. A tile has several rows along just one axis, and
/// would be nearly empty if that were short. So the first few axes of a concat may be folded into
/// its rows, which then pass through the parts several times:
///
///     part 0   part 1         whole, with an axis of 2 folded
///     [a b]    [x]     --->   [a x b x]
///     [c d]    [y]            [c y d y]
class panel_list {
 public:
  static constexpr int most_folded = 3;

  const job& work;
  int folded;

  HIPBLIT_OUT_OF_LINE panel_list(const job& list, int folded_axes)
      : work(list),
        folded(folded_axes),
        rows_(list.first.count(1 + folded)),
        row_bytes_(list.bytes() / rows_) {}

  // Axis 1 is the first that is not folded.
  [[nodiscard]] int rank() const { return work.rank() - folded; }
  [[nodiscard]] std::int64_t extent(int k) const { return work.first.axis[k + folded].extent; }
  [[nodiscard]] std::int64_t whole_stride(int k) const { return work.whole_stride(k + folded); }
  [[nodiscard]] std::int64_t own_stride(std::int64_t i, int k) const {
    return work.own_stride(i, k + folded);
  }
  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t row_bytes() const { return row_bytes_; }
  /// How often a row passes through the parts.
  [[nodiscard]] int passes() const { return to_int(work.first.count(1) / rows_); }

  /// What a row of part `i` reaches over beyond one pass, and where its first row's lowest byte is.
  [[nodiscard]] std::int64_t folded_bytes(std::int64_t i) const {
    std::int64_t bytes = 0;
    for (int k = 1 - folded; k < 1; ++k) bytes += (extent(k) - 1) * magnitude(own_stride(i, k));
    return bytes;
  }
  [[nodiscard]] address lowest(std::int64_t i) const {
    address at = work.own(i);
    for (int k = 1 - folded; k < 1; ++k) at += lesser((extent(k) - 1) * own_stride(i, k), 0);
    return at;
  }

  /// Whether a row is one run of the whole, and no part's is longer than so many bytes.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE bool can_fold(std::int64_t most_bytes) const {
    if (folded == 0) return true;
    bool can = !work.call.splitting() && row_bytes_ <= most_bytes;
    std::int64_t run = work.extent(0) * work.first.dst_element;
    for (int k = 1 - folded; can && k < 1; run *= extent(k++)) can = whole_stride(k) == run;
    for (std::int64_t i = 0; can && i < work.size; ++i) can = folded_bytes(i) <= most_bytes;
    return can;
  }

 private:
  std::int64_t rows_, row_bytes_;
};

/// The same element in the whole and in a part's own view.
struct part_place {
  address whole, own;
};

/// The words that each part needs for its `Op`.
template <class Op>
inline constexpr int op_words = Op::converts ? sizeof(Op) / 4 : 0;

/// An entry has the fields below, a stride for each axis and each folded one, and then its `Op`.
/// `start` is a running total of bytes, so the start of one more entry closes the table.
struct panel_table {
  static constexpr int words = 880;
  /// An entry's first slot and first chunk of the image, within its group, are halves of `places`.
  enum : int { start, places, own_address, own_strides = own_address + 2 };

  struct whole_axis {
    divider extent;
    std::int64_t stride;
  };

  address whole;
  bool splitting;
  int rank, folded;
  int count = 0, entry_words;
  whole_axis axes[max_list_rank];  ///< the folded ones come last
  int word[words];

  HIPBLIT_OUT_OF_LINE void describe(const panel_list& list, int words_for_op) {
    splitting = list.work.call.splitting();
    rank = list.rank() - 1;
    folded = list.folded;
    entry_words = own_strides + rank + folded + words_for_op;
    for (int i = 0; i < rank + folded; ++i)
      axes[i] = {divider(list.extent(axis_of(i))), list.whole_stride(axis_of(i))};
  }

  /// Adds an entry for `length` bytes of part `i`'s rows, from their byte `offset`, and returns it.
  HIPBLIT_OUT_OF_LINE int append(const panel_list& list, std::int64_t i, int length,
                                 std::int64_t offset) {
    if (count == 0) whole = list.work.in_whole(i) + offset;
    int* entry = word + count * entry_words;
    const address own = list.lowest(i) + offset;
    entry[own_address] = to_int(own);
    entry[own_address + 1] = to_int(own >> 32);
    for (int k = 0; k < rank + folded; ++k)
      entry[own_strides + k] = to_int(list.own_stride(i, axis_of(k)));
    entry[entry_words + start] = entry[start] + length;
    return count++;
  }

  void set(int entry, int field, int value) { word[entry * entry_words + field] = value; }
  template <class Op>
  void set_op(int entry, const Op& op) {
    std::memcpy(&word[(entry + 1) * entry_words - op_words<Op>], &op, sizeof op);
  }

  [[nodiscard]] HIPBLIT_INLINE int get(int entry, int field) const {
    return read_scattered(word[entry * entry_words + field]);
  }
  [[nodiscard]] HIPBLIT_INLINE address own(int entry) const {
    return join_address(get(entry, own_address), get(entry, own_address + 1));
  }
  template <class Op>
  [[nodiscard]] HIPBLIT_INLINE Op op(int entry) const {
    int own_words[op_words<Op>];
    HIPBLIT_UNROLL
    for (int i = 0; i < op_words<Op>; ++i)
      own_words[i] = get(entry, entry_words - op_words<Op> + i);
    return bit_cast<Op>(own_words);
  }

  /// Where an entry starts in a row.
  [[nodiscard]] HIPBLIT_INLINE part_place locate(int entry, int row) const {
    part_place at{whole + get(entry, start), own(entry)};
    for_each_coordinate<1>(axes, rank, row, [&](int k, int coordinate) {
      at.whole += coordinate * axes[k].stride;
      at.own += wide_product(coordinate, get(entry, own_strides + k));
    });
    return at;
  }

  /// As panel_list's.
  [[nodiscard]] HIPBLIT_INLINE int folded_bytes(int entry) const {
    int bytes = 0;
    HIPBLIT_ROLLED
    for (int k = rank; k < rank + folded; ++k)
      bytes += (axes[k].extent.value - 1) * magnitude(get(entry, own_strides + k));
    return bytes;
  }
  /// Where an entry's bytes for that `pass` are, from its row's lowest.
  [[nodiscard]] HIPBLIT_INLINE int pass_offset(int entry, int pass) const {
    int offset = 0;
    for_each_coordinate<0>(axes + rank, folded, pass, [&](int k, int coordinate) {
      const int stride = get(entry, own_strides + rank + k);
      offset += (stride < 0 ? coordinate + 1 - axes[rank + k].extent.value : coordinate) * stride;
    });
    return offset;
  }

 private:
  /// The list's axis for `axes[i]`.
  [[nodiscard]] int axis_of(int i) const { return 1 + (i < rank ? i : i - rank - folded); }
};

/// How many parts fit a panel_table.
inline int panel_capacity(const panel_list& list, int words_for_op) {
  return (panel_table::words - 1) /
         (panel_table::own_strides + list.work.rank() - 1 + words_for_op);
}

}  // namespace hipblit::detail
