#pragma once

// The map of views that the host knows: one for a copy, a fill or a pad, or a list of them for a
// concat, a split or a pad_and_stack.

#include "hipblit/detail/device/locate.hpp"

namespace hipblit::detail {

/// With one view, each of its numbers is a plain argument.
struct one_part {
  using column = int;
  static constexpr int max_axes = max_job_axes;
  static constexpr bool is_list = false;

  HIPBLIT_INLINE static int read(int value, int /*part*/) { return value; }
  HIPBLIT_INLINE static int find(int /*number*/) { return 0; }
};

/// Part i has `value + i * step`. Uneven numbers are in a table, from word `value`.
struct alignas(8) list_column {
  static constexpr int listed = 1 << 30;
  int value, step;
};

template <int Words>
struct part_table {
  using column = list_column;
  static constexpr int max_axes = max_list_axes;
  static constexpr int capacity = Words;
  static constexpr bool is_list = true;

  structural<digit> join;  ///< of a lane's number: the axis along which the parts follow each other
  structural<column> starts;  ///< of the parts on that axis
  structural<int> last_part;
  structural<int> first_step;  ///< of a binary search: the largest power of two up to `last_part`
  int words[Words];

  [[nodiscard]] HIPBLIT_INLINE int read(column own, int part) const {
    return (own.step == column::listed
                ? words[own.value + part]
                : to_int(static_cast<uint32_t>(own.value) + wrapping_product(part, own.step)));
  }

  [[nodiscard]] HIPBLIT_INLINE int find(int number) const {
    const int index = join.of(number);
    return starts.step == 1 ? lesser(index, last_part) : search(starts, index);
  }

  /// The last part whose number in an ascending column is at most `key`.
  [[nodiscard]] HIPBLIT_INLINE int search(column ascending, int key) const {
    int part = 0;
    HIPBLIT_STRUCTURAL
    for (int step = first_step; step > 0; step >>= 1) {
      const int next = lesser(part + step, last_part);
      if (read(ascending, next) <= key) part = next;
    }
    return part;
  }
};

template <class Parts>
struct view_map {
  using column = typename Parts::column;
  static constexpr int max_axes = Parts::max_axes;
  static constexpr bool is_list = Parts::is_list, may_be_written = is_list, has_indices = false,
                        may_skip = false;

  struct view_axis {
    structural<column> before, extent, stride;
  };

  column address_low, address_high;
  column operand_offset[operand_count];
  structural<border_mode> mode;
  structural<int> has_source;  ///< 0 in a fill
  structural<view_axis> axes[max_axes];
  Parts parts;

  [[nodiscard]] HIPBLIT_INLINE int part_of(int number) const { return parts.find(number); }

  HIPBLIT_INLINE void start(location& at) const {
    const auto word = [&](column own) { return static_cast<uint32_t>(parts.read(own, at.part)); };
    at.mapped = static_cast<address>(join_words(word(address_low), word(address_high)));
    at.exists = has_source != 0;
    HIPBLIT_EACH(o, operand_count) at.operand[o] = word(operand_offset[o]);
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE window<int> window_of(const Block& /*block*/, int a,
                                                     const location& at) const {
    return {parts.read(axes[a].before, at.part), parts.read(axes[a].extent, at.part),
            parts.read(axes[a].stride, at.part)};
  }
};

using single_map = view_map<one_part>;

}  // namespace hipblit::detail
