#pragma once

// Where the parts of a concat or a split are, for the three kernels that do those.

#include <cstdint>

#include "hipblit/detail/describe/copy_list.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/part_table.hpp"

namespace hipblit::detail {

/// The same element in the whole and in a part's own view.
struct part_place {
  address whole, own;
};

/// The words that each part needs for its `Op`.
template <class Op>
inline constexpr int op_words = Op::converts ? sizeof(Op) / 4 : 0;

/// How many parts fit a concat_table, where the kernel has `kernel_words` of its own for each.
inline int concat_capacity(const copy_list& list, int words, int kernel_words) {
  return (words - kernel_words - 1) / (kernel_words + 2 + list.rank());
}

/// The whole's side of a list.
struct concat_whole {
  struct whole_axis {
    divider<int> extent;
    std::int64_t stride;
  };

  address whole;
  std::int64_t start_bytes;  ///< for each step along the join axis
  bool splitting;
  int row_axes;  ///< those outside the join axis come first; then the others, but for the pixel
  int rank;
  whole_axis axes[max_list_rank];

 protected:
  HIPBLIT_OUT_OF_LINE void describe_whole(const copy_list& list, std::int64_t run_unit) {
    const int join = list.join_axis();
    whole = list.in_whole(0);
    start_bytes = join == 0 ? run_unit : list.whole_stride(join);
    splitting = list.call.splitting();
    rank = list.rank() - 1;
    row_axes = rank - join;
    for (int i = 0; i < rank; ++i) {
      const int k = axis_of(i);
      axes[i] = {divider<int>(k == join ? INT32_MAX : list.extent(k)), list.whole_stride(k)};
    }
  }

  /// Writes part `i`'s strides, in the order of `axes`.
  HIPBLIT_OUT_OF_LINE void write_strides(int* strides, const copy_list& list,
                                         std::int64_t i) const {
    for (int k = 0; k < rank; ++k) strides[k] = to_int(list.own_stride(i, axis_of(k)));
  }

 private:
  /// The list's axis for `axes[i]`.
  [[nodiscard]] int axis_of(int i) const {
    return 1 + (i < row_axes ? i + rank - row_axes : i - row_axes);
  }
};

/// An entry is the kernel's own words, and then the fields below. `start` is a running total along
/// the join axis, so the start of one more entry closes the table.
template <int Words, int KernelWords, bool Scattered = false>
struct concat_table : concat_whole {
  enum : int { start = KernelWords, own_address, own_strides = own_address + 2 };
  static constexpr bool is_long = Words > short_table_words;

  part_table<Words, Scattered && is_long> parts;
  bool even;  ///< the total that is searched rises by `even_step` with each entry
  divider<int> even_step;

  /// Leaves the table empty. If the parts are runs, starts count in units of `run_unit` bytes.
  void describe(const copy_list& list, std::int64_t run_unit = 1) {
    describe_whole(list, run_unit);
    parts.entry_words = own_strides + rank;
  }

  /// Adds an entry of `length` steps for part `i`, from byte `offset` of its runs, and returns it.
  int append(const copy_list& list, std::int64_t i, std::int64_t length, std::int64_t offset = 0) {
    const int entry = parts.count++;
    parts.set_address(entry, own_address, list.own(i) + offset);
    write_strides(&parts.word[entry * parts.entry_words + own_strides], list, i);
    parts.set(entry + 1, start, parts.get(entry, start) + length);
    return entry;
  }

  /// Equal parts, as in a stack, need no search. In a short table, asking costs more than it saves.
  HIPBLIT_OUT_OF_LINE void prepare_to_find(int total) {
    const int step = parts.get(1, total);
    even = is_long;
    for (int entry = 2; even && entry <= parts.count; ++entry) {
      even = parts.get(entry, total) - parts.get(entry - 1, total) == step;
    }
    if (even) even_step = divider<int>(step);
  }

  /// The last entry whose running `total` is at most `value`.
  template <int Ways = 2>
  [[nodiscard]] HIPBLIT_INLINE int find(int total, int value) const {
    // All threads of a scan read the same words: on AMD scalar loads, where a search would wait
    // for several vector loads in turn.
    constexpr int most_scanned = 4;
    if (is_long && even) return even_step.divide(value).quotient;
    if (is_long || parts.count > most_scanned) {
      return last_at_most<Ways>(parts.count, value, [&](int i) { return parts.get(i, total); });
    }
    int entry = 0;
    HIPBLIT_UNROLL
    for (int i = 1; i < most_scanned; ++i)
      entry += i < parts.count && parts.get(i, total) <= value ? 1 : 0;
    return entry;
  }

  [[nodiscard]] HIPBLIT_INLINE int length(int entry) const {
    return parts.get(entry + 1, start) - parts.get(entry, start);
  }

  /// Where an entry starts in a row.
  [[nodiscard]] HIPBLIT_INLINE part_place locate(int entry, int row) const {
    const part_place first{whole + parts.get(entry, start) * start_bytes,
                           parts.get_address(entry, own_address)};
    return advanced<1>(first, entry, 0, row_axes, row);
  }

  /// `at`, moved by a flat index into the axes from `first` up to `end`.
  template <int Unrolled = 0>
  [[nodiscard]] HIPBLIT_INLINE part_place advanced(part_place at, int entry, int first, int end,
                                                   int index) const {
    for_each_coordinate<Unrolled>(axes, first, end, index, [&](int k, int coordinate) {
      at.whole += coordinate * axes[k].stride;
      at.own += std::int64_t{coordinate} * parts.get(entry, own_strides + k);
    });
    return at;
  }
};

}  // namespace hipblit::detail
