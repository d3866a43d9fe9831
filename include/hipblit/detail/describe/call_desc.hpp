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

enum class lookup_kind { none, indices, offsets, origins, index_pairs, pages };

/// An array of integers on the device. One view of its call is dense: each of its elements is
/// copied, from or to a place in the other, the indexed view, that the array gives.
struct lookup_desc {
  lookup_kind kind = lookup_kind::none;
  raw_view array;
  raw_view second;    ///< a copy_indexed's indices of the destination, or a gather_pages's table
  geometry selected;  ///< of a copy_indexed: the destination, with the pairs for its indexed axes
  bool from_end = false;  ///< negative indices count from the end, or sequences end with their rows
  bool fills_gaps = false;  ///< a gather_pages writes zeros to the rows of no sequence
  int axis_count = 0;
  int axes[max_indexed_axes] = {};  ///< of the indexed view, the slowest first

  [[nodiscard]] label name() const {
    constexpr const char* names[] = {"",          "`indices`",     "`offsets`",
                                     "`origins`", "`src_indices`", "`offsets`"};
    return {names[static_cast<int>(kind)]};
  }
  [[nodiscard]] bool has_second() const { return kind >= lookup_kind::index_pairs; }
  [[nodiscard]] label second_name() const {
    return {kind == lookup_kind::pages ? "`block_table`" : "`dst_indices`"};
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
  /// The first of the `dense_axes`, for indices.
  [[nodiscard]] int first_dense_axis() const {
    int k = axes[0];
    for (int i = 1; i < axis_count; ++i) k -= axes[i] < axes[0] ? 1 : 0;
    return k;
  }
  /// Whether the array has a say in where an axis of the indexed view is read or written.
  [[nodiscard]] bool maps(int axis) const { return kind == lookup_kind::origins || indexes(axis); }
};

/// How an operand lies along the source's axes, or if it is written along the destination's.
struct operand_desc {
  int strides[max_rank] = {};  ///< in elements; 0 where it is broadcast
  unsigned varying_axes = 0;   ///< a bit for each on which it is not broadcast
  int pair_stride = 0;         ///< as a geometry's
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
  bool converts = false, scaled_by_channel = false, converts_constant = false, dequantizes = false,
       computes_scales = false;
  /// One side holds float4_e2m1x2, and the other's views are `paired`, so that the shapes agree.
  bool has_pairs = false;
  operand_desc operands[operand_count];

  /// The bytes that one index of a view stands for.
  [[nodiscard]] std::int64_t lane_bytes(const raw_view& view) const {
    return view.form.element_bytes * (has_pairs && view.type != dtype::float4_e2m1x2 ? 2 : 1);
  }
  [[nodiscard]] bool splitting() const { return kind == arrangement::split; }
  [[nodiscard]] bool scatters() const { return kind == arrangement::scatter; }
  [[nodiscard]] bool is_indexed() const { return kind >= arrangement::gather; }
  [[nodiscard]] bool copies_by_index() const { return lookup.kind == lookup_kind::index_pairs; }
  /// Whether an array says which rows are written. Two of its entries may then name the same.
  [[nodiscard]] bool writes_by_index() const { return scatters() || copies_by_index(); }
  /// Whether the operands have the dense view's axes, in a call that also has an indexed one.
  [[nodiscard]] bool has_dense_operands() const { return scatters() && !computes_scales; }
  /// The view whose every element takes part.
  [[nodiscard]] const geometry& dense() const {
    if (copies_by_index()) return lookup.selected;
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
           static_cast<double>(lane_bytes(whole) + lane_bytes(parts[0].view));
  }

  /// The product of the indexed axes' extents.
  [[nodiscard]] std::int64_t indexed_rows() const { return indexed_rows(indexed()); }
  [[nodiscard]] std::int64_t indexed_rows(const geometry& form) const {
    std::int64_t rows = 1;
    for (int i = 0; i < lookup.axis_count; ++i)
      rows = limited_product(rows, form.shape[lookup.axes[i]]);
    return rows;
  }
  /// The strides of those axes, or-ed together.
  [[nodiscard]] std::int64_t indexed_stride_bits(const geometry& form) const {
    std::int64_t bits = 0;
    for (int i = 0; i < lookup.axis_count; ++i)
      bits |= form.shape[lookup.axes[i]] > 1 ? form.strides[lookup.axes[i]] : 0;
    return bits;
  }

  /// A bit for each axis of the source on which an element may get the constant. Bit `max_rank`
  /// stands for a source that is empty.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE unsigned constant_axes() const {
    if (kind == arrangement::concat || splitting() || writes_by_index()) return 0;
    if (mode != border_mode::constant && lookup.kind != lookup_kind::offsets) return 0;
    unsigned bits = 0;
    for (const part& one : parts) {
      const geometry& own = one.view.form;
      if (own.size == 0) bits |= 1U << max_rank;
      for (int k = 0; k < own.rank(); ++k) {
        const bool bordered =
            is_indexed() ? lookup.maps(k)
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
