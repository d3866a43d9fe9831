#pragma once

// A call's views, validated and without their pointers. One view is the whole. Each of the others
// is copied to a window of it, or in a split from one.

#include <cstdint>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/support/axes.hpp"
#include "hipblit/detail/support/constant_values.hpp"
#include "hipblit/detail/support/small_vector.hpp"
#include "hipblit/view.hpp"

namespace hipblit::detail {

/// How the windows lie in the whole.
enum class arrangement {
  single,   ///< one view fills it: a copy, a pad, or with an empty view a fill
  concat,   ///< they follow each other along one axis
  split,    ///< the same, and the whole is the source
  ragged,   ///< each is one index of axis 0, and its view may have a border
  gather,   ///< indices on the device say where in one view each element of the whole comes from
  scatter,  ///< or where in the whole each of its elements goes
};

/// One view beside the whole.
struct part {
  raw_view view;               ///< whose pointer serves only to tell what a run would do
  dims before;                 ///< its leading margins, or no entries
  std::int64_t start, extent;  ///< of its window, on the join axis

  /// With no margins.
  HIPBLIT_FOR_SPEED void place(const raw_view& own, std::int64_t first, std::int64_t count) {
    view = own;
    before = {};
    start = first;
    extent = count;
  }
};

enum class lookup_kind { none, indices, offsets, origins };

/// An array of integers on the device. One view of its call is dense: each of its elements is
/// copied, from or to a place in the other, the indexed view, that the array gives.
struct lookup_desc {
  lookup_kind kind = lookup_kind::none;
  raw_view array;
  bool from_end = false;  ///< negative indices count from the end, or sequences end with their rows
  int axis_count = 0;
  int axes[max_indexed_axes] = {};  ///< of the indexed view, the slowest first

  [[nodiscard]] label name() const {
    constexpr const char* names[] = {"", "`indices`", "`offsets`", "`origins`"};
    return {names[static_cast<int>(kind)]};
  }

  /// How many axes of the dense view stand for the indexed ones, or in a crop come before them.
  [[nodiscard]] int dense_axes() const {
    return kind == lookup_kind::indices ? array.form.rank()
                                        : (kind == lookup_kind::offsets ? 2 : 1);
  }
  [[nodiscard]] bool indexes(int axis) const {
    bool found = false;
    for (int i = 0; i < axis_count; ++i) found = found || axes[i] == axis;
    return found;
  }
};

/// How an operand lies along the source's axes.
struct operand_desc {
  int strides[max_rank] = {};  ///< in elements; 0 where it is broadcast
  unsigned varying_axes = 0;   ///< a bit for each on which it is not broadcast
  bool follows_whole = false;  ///< on the join axis; otherwise it starts anew with each part
};

struct call_desc {
  arrangement kind = arrangement::single;
  raw_view whole;
  int join_axis = -1;
  bool stacks = false;  ///< the user's parts lack the join axis
  small_vector<part, 8> parts;
  lookup_desc lookup;

  border_mode mode = border_mode::constant;
  constant_values constant;
  int channel_axis = -1;

  // What a conversion adds.
  bool converts = false, scaled_by_channel = false, converts_constant = false;
  operand_desc operands[operand_count];

  [[nodiscard]] bool splitting() const { return kind == arrangement::split; }
  [[nodiscard]] bool scatters() const { return kind == arrangement::scatter; }
  [[nodiscard]] bool is_indexed() const { return kind >= arrangement::gather; }
  /// The view whose every element takes part.
  [[nodiscard]] const geometry& dense() const {
    return scatters() ? parts[0].view.form : whole.form;
  }
  [[nodiscard]] const geometry& indexed() const {
    return scatters() ? whole.form : parts[0].view.form;
  }
  [[nodiscard]] const raw_view& source(std::int64_t i) const {
    return splitting() ? whole : parts[i].view;
  }
  [[nodiscard]] const raw_view& destination(std::int64_t i) const {
    return splitting() ? parts[i].view : whole;
  }
  [[nodiscard]] bool is_empty() const { return whole.form.size == 0 || dense().size == 0; }
  [[nodiscard]] std::int64_t channels() const {
    return channel_axis < 0 ? 1 : dense().shape[channel_axis];
  }
  /// The bytes that it reads and writes, if each element has a source of its own.
  [[nodiscard]] double traffic() const {
    return static_cast<double>(dense().size) *
           static_cast<double>(whole.form.element_bytes + parts[0].view.form.element_bytes);
  }

  /// The product of the indexed axes' extents.
  [[nodiscard]] std::int64_t indexed_rows() const {
    std::int64_t rows = 1;
    for (int i = 0; i < lookup.axis_count; ++i)
      rows = limited_product(rows, indexed().shape[lookup.axes[i]]);
    return rows;
  }

  /// A bit for each axis of the source on which an element may get the constant. Bit `max_rank`
  /// stands for a source that is empty.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE unsigned constant_axes() const {
    if (kind == arrangement::concat || splitting() || scatters()) return 0;
    if (mode != border_mode::constant && lookup.kind != lookup_kind::offsets) return 0;
    unsigned bits = 0;
    for (const part& one : parts) {
      const geometry& own = one.view.form;
      if (own.size == 0) bits |= 1U << max_rank;
      for (int k = 0; k < own.rank(); ++k) {
        const bool bordered =
            is_indexed() ? lookup.kind == lookup_kind::origins || lookup.indexes(k)
                         : k != join_axis && (one.before[k] > 0 ||
                                              one.before[k] + own.shape[k] < whole.form.shape[k]);
        if (bordered) bits |= 1U << k;
      }
    }
    return bits;
  }

  /// A copy of a plan may have lacked memory.
  status validate() const {
    return parts.validate().ok() ? constant.bytes.validate() : parts.validate();
  }

  [[nodiscard]] label whole_name() const {
    return {kind == arrangement::concat ? "the output"
                                        : (splitting() ? "the source" : "the destination")};
  }
  [[nodiscard]] label part_name(std::int64_t i) const {
    if (kind == arrangement::single || is_indexed()) return {"the source"};
    return {kind == arrangement::concat ? "input" : (splitting() ? "output" : "source"), i};
  }
  [[nodiscard]] label source_name(std::int64_t i) const {
    return splitting() ? whole_name() : part_name(i);
  }
  [[nodiscard]] label destination_name(std::int64_t i) const {
    return splitting() ? part_name(i) : whole_name();
  }
};

}  // namespace hipblit::detail
