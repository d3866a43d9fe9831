#pragma once

// A call's views, validated and without their pointers. One view is the whole. Each of the others
// is copied to a window of it, or in a split from one.

#include <cstdint>
#include <new>

#include "hipblit/detail/describe/simplify.hpp"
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

  // These two are for the i-th part that is not empty, which is part `copy.view`.
  bool continues_list;  ///< it is simplified together with the one before, and may share its launch
  copy_desc copy;       ///< simplified, with addresses that count from the views' pointers

  /// With no margins.
  HIPBLIT_FOR_SPEED void place(const raw_view& own, std::int64_t first, std::int64_t count) {
    view = own;
    before = {};
    start = first;
    extent = count;
  }
};

struct call_desc {
  arrangement kind = arrangement::single;
  raw_view whole;
  int join_axis = -1;
  small_vector<part, 8> parts;
  std::int64_t listed = 0;  ///< how many parts are not empty

  border_mode mode = border_mode::constant;
  constant_values constant;
  int channel_axis = -1;
  bool scaled_by_channel = false;
  bool has_device_scale = false;
  address device_scale = 0;

  [[nodiscard]] bool splitting() const { return kind == arrangement::split; }
  [[nodiscard]] bool is_indexed() const { return kind >= arrangement::gather; }
  /// The view whose every element takes part.
  [[nodiscard]] const geometry& dense() const {
    return kind == arrangement::scatter ? parts[0].view.form : whole.form;
  }
  [[nodiscard]] bool is_empty() const { return whole.form.size == 0 || dense().size == 0; }
  [[nodiscard]] std::int64_t channels() const {
    return channel_axis < 0 ? 1 : dense().shape[channel_axis];
  }
  [[nodiscard]] const unsigned char* constant_bytes() const {
    return constant.count() > 0 ? constant.bytes.data() : nullptr;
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

  /// What all of the call's copies have, for one with no axes yet.
  void start_copy(copy_desc& copy, const geometry& to, const geometry& from) const {
    copy.dst_element = to.element_bytes;
    copy.src_element = from.element_bytes;
    copy.mode = mode;
    copy.scaled_by_channel = scaled_by_channel;
    copy.constant = constant_bytes();
    copy.constant_stride = constant.count() > 1 ? to.element_bytes : 0;
  }

  /// Part `i` as a copy of its own, not simplified, given the pointers of the whole and the part.
  [[nodiscard]] HIPBLIT_FOR_SPEED copy_desc copy_of(std::int64_t i, address at_whole,
                                                    address at_part) const {
    const geometry& own = parts[i].view.form;
    const geometry& to = splitting() ? own : whole.form;
    const geometry& from = splitting() ? whole.form : own;
    if (join_axis >= 0) at_whole += parts[i].start * whole.form.strides[join_axis];
    if (own.size == 0) at_part = 0;

    copy_desc copy;
    copy.dst = splitting() ? at_part : at_whole;
    copy.src = splitting() ? at_whole : at_part;
    start_copy(copy, to, from);
    copy.view = i;
    copy.fill_only = own.size == 0;
    for (int k = to.rank() - 1; k >= 0; --k) {
      copy.axis[copy.rank++] = {k == join_axis ? parts[i].extent : whole.form.shape[k],
                                to.strides[k],
                                own.shape[k],
                                from.strides[k],
                                parts[i].before[k],
                                k == channel_axis};
    }
    return copy;
  }

  /// Simplifies the parts that are not empty, as one list or a few.
  HIPBLIT_OUT_OF_LINE void list_parts() {
    for (std::int64_t i = 0; i < parts.size() && whole.form.size > 0; ++i) {
      if (parts[i].extent == 0) continue;
      copy_desc& copy =
          *new (&parts[listed++].copy) copy_desc(copy_of(i, 0, 0));  // with no copying
      if (kind == arrangement::ragged) settle_borders(copy);
      copy.constant = nullptr;  // it would dangle in a copy of the plan
      copy.axis[copy.rank - 1 - join_axis].joins = kind != arrangement::ragged;
      sort_axes(copy, splitting(),
                scaled_by_channel || (copy.constant_stride != 0 && mode == border_mode::constant));
    }
    group_parts();
    for (std::int64_t begin = 0, end = 0; begin < listed; begin = end) {
      unsigned continuing = ~0U;
      do {
        continuing &= continuing_axes(parts[end++].copy, splitting());
      } while (end < listed && parts[end].continues_list);
      for (std::int64_t i = begin; i < end; ++i) merge_axes(parts[i].copy, continuing);
    }
  }

 private:
  /// One transposed part would leave all of a list with runs of one element. So a list ends where
  /// parts start or stop being contiguous, unless that would take more launches than it is worth.
  HIPBLIT_OUT_OF_LINE void group_parts() {
    constexpr int most_lists = 8;
    const auto is_contiguous = [](const copy_desc& copy) {
      const copy_axis& inner = copy.axis[lesser(1, copy.rank - 1)];
      return inner.extent == 1 ||
             (inner.dst_stride == copy.dst_element && inner.src_stride == copy.src_element);
    };
    std::int64_t lists = 1;
    for (std::int64_t i = 1; i < listed; ++i) {
      parts[i].continues_list = is_contiguous(parts[i].copy) == is_contiguous(parts[i - 1].copy);
      if (!parts[i].continues_list) ++lists;
    }
    for (std::int64_t i = 1; i < listed && lists > most_lists; ++i) parts[i].continues_list = true;
  }
};

}  // namespace hipblit::detail
