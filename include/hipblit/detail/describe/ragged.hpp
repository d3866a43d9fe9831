#pragma once

// The geometry of a pad_and_stack: a batch, and for each of its items a source and an offset.

#include <cstdint>

#include "hipblit/detail/describe/call_desc.hpp"
#include "hipblit/list.hpp"

namespace hipblit::detail {

struct ragged {
  struct item {
    geometry form;
    dims offset;
  };

  geometry batch;
  mapping slot;  ///< one item of the batch, and the border; its source is unused
  small_vector<item, 4> items;
  bool varies[max_rank] = {};  ///< some source does not fill the axis, or has another stride

  static label name(std::int64_t i) { return {"source", i}; }

  /// `offsets` has an entry for each source, or is null.
  status prepare(const geometry& all, const raw_view_list& sources, const list<dims>* offsets,
                 const element_type& type, const border& rule) {
    HIPBLIT_TRY(check_writable(the_destination, all));
    if (all.rank() == 0 || all.shape[0] != sources.size()) {
      return failure(
          errc::shape_mismatch,
          "there are {} sources, but the destination has rank {} and extent {} on axis 0",
          sources.size(), all.rank(), all.shape[0]);
    }
    if (offsets != nullptr && offsets->size() != sources.size()) {
      return failure(errc::shape_mismatch, "there are {} sources but {} offsets", sources.size(),
                     offsets->size());
    }
    batch = all;
    slot.dst = batch.without_axis(0);
    slot.channel_axis = slot.dst.rank() - 1;
    slot.mode = rule.mode();
    HIPBLIT_TRY(check_mode(slot.mode));
    HIPBLIT_TRY(slot.constant.resolve(values_of(rule), type, slot.channels()));

    HIPBLIT_TRY(items.reset(sources.size()));
    for (std::int64_t i = 0; i < sources.size(); ++i) {
      const geometry& form = sources[i].form;
      HIPBLIT_TRY(form.validate(name(i)));
      HIPBLIT_TRY(check_same_elements(name(i), form, the_destination, batch));
      HIPBLIT_TRY(
          check_same_rank(name(i), form.rank(), {"an item of the destination"}, slot.dst.rank()));
      HIPBLIT_TRY(check_has_source(name(i), form, slot.dst, slot.mode));
      items[i] = {form, offsets != nullptr ? (*offsets)[i] : dims()};
      if (offsets != nullptr) {
        HIPBLIT_TRY(check_same_rank({"offset", i}, items[i].offset.rank(), name(i), form.rank()));
      }
      for (int axis = 0; axis < form.rank(); ++axis) {
        const std::int64_t offset = items[i].offset[axis];
        HIPBLIT_TRY(check_margin(offset, axis));
        const bool fills = offset == 0 && form.shape[axis] == slot.dst.shape[axis] &&
                           form.strides[axis] == slot.dst.strides[axis];
        if (form.size > 0 && !fills) varies[axis] = true;
      }
    }
    return {};
  }

  [[nodiscard]] address place_of(std::int64_t i, address dst) const {
    return dst + i * batch.strides[0];
  }

  /// Whether source `i` is all inside its item already. What was cropped could lie under a border.
  [[nodiscard]] bool is_in_place(std::int64_t i, address dst, address src) const {
    const auto& [form, offset] = items[i];
    for (int axis = 0; axis < form.rank(); ++axis) {
      if (offset[axis] < 0 || offset[axis] + form.shape[axis] > slot.dst.shape[axis]) return false;
    }
    return detail::is_in_place(place_of(i, dst), slot.dst, src, form, offset);
  }

  template <class Executor>
  status check_pointers(const Executor& executor, address dst, const address_list& at) const {
    HIPBLIT_TRY(items.validate());
    HIPBLIT_TRY(slot.constant.bytes.validate());
    HIPBLIT_TRY(check_pointer_count(at.size(), items.size()));
    HIPBLIT_TRY(check_pointer(executor, the_destination, dst, batch));
    for (std::int64_t i = 0; i < items.size() && batch.size > 0; ++i) {
      HIPBLIT_TRY(check_pointer(executor, name(i), at[i], items[i].form));
      if (overlaps(dst, batch, at[i], items[i].form) && !is_in_place(i, dst, at[i])) {
        return overlap_failure(name(i), the_destination);
      }
    }
    return {};
  }

  /// Item `i` as a job of its own.
  [[nodiscard]] job job_of(std::int64_t i, address dst, address src) const {
    job work = slot.job_of(place_of(i, dst), src, items[i].form, items[i].offset);
    work.keep_interior = is_in_place(i, dst, src);
    return work;
  }
};

}  // namespace hipblit::detail
