#pragma once

// Checks each operation's shapes, and describes the call.

#include <cstdint>

#include "hipblit/border.hpp"
#include "hipblit/detail/describe/call_desc.hpp"
#include "hipblit/detail/describe/checks.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/list.hpp"

namespace hipblit::detail {

/// For a view that has been validated.
inline status pair_up(const call_desc& call, label name, raw_view& view) {
  if (!call.has_pairs || view.type == dtype::float4_e2m1x2) return {};
  view.form = view.form.paired();
  return view.form.validate(name);
}

/// Gives a call its whole, which has been validated. `other` is the type of its first part.
inline status place_whole(call_desc& call, const raw_view& whole, dtype other) {
  call.whole = whole;
  call.has_pairs =
      call.converts && (whole.type == dtype::float4_e2m1x2) != (other == dtype::float4_e2m1x2);
  return pair_up(call, call.whole_name(), call.whole);
}

/// What the calls of one source share.
HIPBLIT_FOR_SPEED inline status place_views(call_desc& call, const raw_view& dst,
                                            const raw_view& src) {
  HIPBLIT_TRY(check_writable(the_destination, dst.form));
  HIPBLIT_TRY(src.form.validate(the_source));
  HIPBLIT_TRY(call.parts.reset(1));
  HIPBLIT_TRY(place_whole(call, dst, src.type));
  call.parts[0].place(src, 0, 1);
  return pair_up(call, the_source, call.parts[0].view);
}

inline status describe_single(call_desc& call, const raw_view& dst, const raw_view& src) {
  HIPBLIT_TRY(place_views(call, dst, src));
  call.channel_axis = dst.form.rank() - 1;
  return check_same_rank(the_source, src.form.rank(), the_destination, dst.form.rank());
}

inline status describe_copy(call_desc& call, const raw_view& dst, const raw_view& src) {
  HIPBLIT_TRY(describe_single(call, dst, src));
  return check_same_shape(the_source, call.parts[0].view.form.shape, the_destination,
                          call.whole.form.shape);
}

/// `type` is that of the elements which the constant stands beside.
inline status describe_border(call_desc& call, const element_type& type, const border& rule) {
  call.mode = rule.mode();
  HIPBLIT_TRY(check_mode(call.mode));
  return call.constant.resolve(values_of(rule), type, call.channels());
}

inline status describe_fill(call_desc& call, const raw_view& dst, const element_type& type,
                            const border& value) {
  HIPBLIT_TRY(describe_single(call, dst, dst));
  call.parts[0].view.form.size = 0;
  if (value.mode() == border::constant) return describe_border(call, type, value);
  return failure(errc::invalid_argument, "the value must be a constant, not a border mode");
}

HIPBLIT_OUT_OF_LINE inline status describe_margins(call_desc& call, const dims& before,
                                                   const dims& after) {
  const geometry& dst = call.whole.form;
  const geometry& src = call.parts[0].view.form;
  if (before.rank() != src.rank() || after.rank() != src.rank()) {
    return failure(errc::shape_mismatch,
                   "`before` has {} entries and `after` has {}, but the source has rank {}",
                   before.rank(), after.rank(), src.rank());
  }
  for (int axis = 0; axis < src.rank(); ++axis) {
    HIPBLIT_TRY(check_margin(before[axis], axis));
    HIPBLIT_TRY(check_margin(after[axis], axis));
    const std::int64_t padded = before[axis] + src.shape[axis] + after[axis];
    if (padded == dst.shape[axis]) continue;
    return failure(errc::shape_mismatch,
                   "the destination has extent {} on axis {}, but the source's {} with margins "
                   "{} and {} makes {}",
                   dst.shape[axis], axis, src.shape[axis], before[axis], after[axis], padded);
  }
  call.parts[0].before = before;
  return {};
}

inline status describe_pad(call_desc& call, const raw_view& dst, const raw_view& src,
                           const dims& before, const dims& after, const element_type& type,
                           const border& rule) {
  HIPBLIT_TRY(describe_single(call, dst, src));
  HIPBLIT_TRY(describe_margins(call, before, after));
  HIPBLIT_TRY(describe_border(call, type, rule));
  return check_has_source(the_source, src.form, dst.form, call.mode);
}

inline status describe_make_border(call_desc& call, const raw_view& dst, const raw_view& src,
                                   layout order, const margins& around, const element_type& type,
                                   const border& rule) {
  HIPBLIT_TRY(describe_single(call, dst, src));
  HIPBLIT_TRY(image_axes::validate(the_source, order, src.form.rank()));
  const image_axes axes = image_axes::of(order, src.form.rank());
  call.channel_axis = axes.channel;
  dims before;
  dims after;
  for (int axis = 0; axis < src.form.rank(); ++axis) {
    before.push_back(axis == axes.height ? around.top : (axis == axes.width ? around.left : 0));
    after.push_back(axis == axes.height ? around.bottom : (axis == axes.width ? around.right : 0));
  }
  HIPBLIT_TRY(describe_margins(call, before, after));
  HIPBLIT_TRY(describe_border(call, type, rule));
  return check_has_source(the_source, src.form, dst.form, call.mode);
}

/// For a call that does not convert.
HIPBLIT_OUT_OF_LINE inline status check_same_elements(const call_desc& call) {
  for (std::int64_t i = 0; i < call.parts.size(); ++i) {
    HIPBLIT_TRY(
        check_same_elements(call.part_name(i), call.parts[i].view, call.whole_name(), call.whole));
  }
  return {};
}

/// A concat or a split. If `stacking`, the views lack `axis`.
HIPBLIT_FOR_SPEED inline status describe_concat(call_desc& call, arrangement kind,
                                                const raw_view& whole, const raw_view_list& views,
                                                int axis, bool stacking = false) {
  call.kind = kind;
  HIPBLIT_TRY(call.splitting() ? whole.form.validate(call.whole_name())
                               : check_writable(call.whole_name(), whole.form));
  HIPBLIT_TRY(place_whole(call, whole, views.size() > 0 ? views[0].type : whole.type));
  const geometry& all = call.whole.form;
  HIPBLIT_TRY(check_axis(axis, all.rank()));
  HIPBLIT_TRY(call.parts.reset(views.size()));
  call.join_axis = axis;
  call.stacks = stacking;
  call.channel_axis = all.rank() - 1;

  const dims slice = stacking ? all.without_axis(axis).shape : dims();
  std::int64_t total = 0;
  for (std::int64_t i = 0; i < views.size(); ++i) {
    const label name = call.part_name(i);
    call.parts[i].place(views[i], total, 1);
    geometry& form = call.parts[i].view.form;
    HIPBLIT_TRY(call.splitting() ? check_writable(name, form) : form.validate(name));
    HIPBLIT_TRY(pair_up(call, name, call.parts[i].view));
    HIPBLIT_TRY(stacking ? check_same_shape(name, form.shape, {"a slice of the output"}, slice)
                         : check_same_shape(name, form.shape, call.whole_name(), all.shape, axis));
    if (stacking) form = form.with_axis(axis);
    call.parts[i].extent = form.shape[axis];
    total += call.parts[i].extent;
    if (total > max_size) {
      return failure(errc::too_large, "the extents on axis {} add up past the limit of 2^60", axis);
    }
  }
  if (total != all.shape[axis]) {
    return failure(errc::shape_mismatch, "the {}s add up to extent {} on axis {}, but {} has {}",
                   call.part_name(0).name, total, axis, call.whole_name(), all.shape[axis]);
  }
  return {};
}

inline status describe_concat_width(call_desc& call, const raw_view& dst,
                                    const raw_view_list& sources, layout order) {
  HIPBLIT_TRY(dst.form.validate({"the output"}));
  HIPBLIT_TRY(image_axes::validate({"the output"}, order, dst.form.rank()));
  const image_axes axes = image_axes::of(order, dst.form.rank());
  HIPBLIT_TRY(describe_concat(call, arrangement::concat, dst, sources, axes.width));
  call.channel_axis = axes.channel;
  return {};
}

/// Source `i` of a pad_and_stack. `offset` is null, or has an entry for each of its axes.
inline status describe_ragged_part(call_desc& call, std::int64_t i, const raw_view& source,
                                   const dims* offset) {
  call.parts[i].place(source, i, 1);
  geometry& form = call.parts[i].view.form;
  const label name = call.part_name(i);
  HIPBLIT_TRY(form.validate(name));
  HIPBLIT_TRY(pair_up(call, name, call.parts[i].view));
  HIPBLIT_TRY(check_same_rank(name, form.rank(), {"an item of the destination"},
                              call.whole.form.rank() - 1));
  HIPBLIT_TRY(check_has_source(name, form, call.whole.form, call.mode));
  dims before{0};
  if (offset != nullptr)
    HIPBLIT_TRY(check_same_rank({"offset", i}, offset->rank(), name, form.rank()));
  for (int axis = 0; offset != nullptr && axis < form.rank(); ++axis) {
    HIPBLIT_TRY(check_margin((*offset)[axis], axis));
    before.push_back((*offset)[axis]);
  }
  for (int axis = 0;
       offset == nullptr && call.whole.form.size > 0 && form.size > 0 && axis < form.rank();
       ++axis) {
    if (form.shape[axis] <= call.whole.form.shape[axis + 1]) continue;
    return failure(
        errc::shape_mismatch,
        "{} is {}, but an item of the destination is only {}; to crop it, slice it or pass offsets",
        name, shape_text(form.shape).text, shape_text(call.whole.form.without_axis(0).shape).text);
  }
  call.parts[i].before = before;
  form = form.with_axis(0);
  return {};
}

/// A pad_and_stack. `offsets` has an entry for each source, or is null.
HIPBLIT_OUT_OF_LINE inline status describe_ragged(call_desc& call, const raw_view& dst,
                                                  const raw_view_list& sources,
                                                  const list<dims>* offsets,
                                                  const element_type& type, const border& rule) {
  const geometry& all = dst.form;
  HIPBLIT_TRY(check_writable(the_destination, all));
  if (all.rank() == 0 || all.shape[0] != sources.size()) {
    return failure(errc::shape_mismatch,
                   "there are {} sources, but the destination has rank {} and extent {} on axis 0",
                   sources.size(), all.rank(), all.shape[0]);
  }
  if (offsets != nullptr && offsets->size() != sources.size()) {
    return failure(errc::shape_mismatch, "there are {} sources but {} offsets", sources.size(),
                   offsets->size());
  }
  call.kind = arrangement::ragged;
  HIPBLIT_TRY(place_whole(call, dst, sources.size() > 0 ? sources[0].type : dst.type));
  call.join_axis = 0;
  call.stacks = true;
  call.channel_axis = all.rank() > 1 ? all.rank() - 1 : -1;
  HIPBLIT_TRY(describe_border(call, type, rule));
  HIPBLIT_TRY(call.parts.reset(sources.size()));
  for (std::int64_t i = 0; i < sources.size(); ++i) {
    HIPBLIT_TRY(
        describe_ragged_part(call, i, sources[i], offsets != nullptr ? &(*offsets)[i] : nullptr));
  }
  return {};
}

}  // namespace hipblit::detail
