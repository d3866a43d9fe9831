#pragma once

// Checks the shapes of calls whose indices are on the device, and describes them.

#include <cstdint>
#include <utility>

#include "hipblit/detail/describe/cuts.hpp"
#include "hipblit/detail/describe/shapes.hpp"

namespace hipblit::detail {

HIPBLIT_OUT_OF_LINE inline status take_axes(call_desc& call, const dims& axes) {
  lookup_desc& lookup = call.lookup;
  const geometry& indexed = call.indexed();
  if (axes.rank() < 1 || axes.rank() > max_indexed_axes) {
    return failure(axes.rank() < 1 ? errc::invalid_argument : errc::too_large,
                   "`axes` has {} entries, but an index counts through 1 to {}", axes.rank(),
                   max_indexed_axes);
  }
  for (const std::int64_t entry : axes) {
    int axis = to_int(clamped(entry, INT32_MIN, INT32_MAX));
    HIPBLIT_TRY(check_axis(axis, indexed.rank()));
    if (lookup.indexes(axis))
      return failure(errc::invalid_argument, "`axes` has axis {} twice", axis);
    lookup.axes[lookup.axis_count++] = axis;
  }
  return {};
}

inline status check_rows(const call_desc& call, const geometry& indexed) {
  if (call.lookup.axis_count == 1 || call.indexed_rows(indexed) <= INT32_MAX || call.is_empty())
    return {};
  return failure(errc::too_large, "`axes` counts through more than 2^31 - 1 rows");
}

/// `each` has a number for each axis of an indexed view. This has `added` in place of those of the
/// first indexed axis, and lacks those of the others.
inline dims selected_from(const lookup_desc& lookup, const dims& each, const dims& added) {
  dims taken;
  for (int k = 0; k < each.rank(); ++k) {
    if (!lookup.indexes(k)) taken.push_back(each[k]);
    for (int i = 0; k == lookup.axes[0] && i < added.rank(); ++i) taken.push_back(added[i]);
  }
  return taken;
}

inline status check_offsets(const geometry& offsets, std::int64_t sequences) {
  if (offsets.rank() == 1 && offsets.shape[0] == sequences + 1) return {};
  return failure(errc::shape_mismatch,
                 "`offsets` has rank {} and {} entries, but {} sequences need one axis of {}",
                 offsets.rank(), offsets.size, sequences, sequences + 1);
}

/// A gather or a scatter.
HIPBLIT_OUT_OF_LINE inline status describe_indices(call_desc& call) {
  HIPBLIT_TRY(check_rows(call, call.indexed()));
  HIPBLIT_TRY(check_same_shape(
      call.scatters() ? the_source : the_destination, call.dense().shape,
      {"what `indices` selects"},
      selected_from(call.lookup, call.indexed().shape, call.lookup.array.form.shape)));
  return check_has_source(the_source, call.parts[0].view.form, call.dense(), call.mode);
}

/// A copy_indexed.
HIPBLIT_OUT_OF_LINE inline status describe_index_pairs(call_desc& call) {
  lookup_desc& lookup = call.lookup;
  const geometry& dst = call.whole.form;
  const geometry& src = call.indexed();
  const dims& pairs = lookup.array.form.shape;
  if (pairs.rank() != 1)
    return failure(errc::shape_mismatch, "{} has rank {}, but needs one axis", lookup.name(),
                   pairs.rank());
  HIPBLIT_TRY(
      check_same_shape(lookup.second_name(), lookup.second.form.shape, lookup.name(), pairs));
  HIPBLIT_TRY(check_same_rank(the_source, src.rank(), the_destination, dst.rank()));
  dims fitting = dst.shape;
  for (int i = 0; i < lookup.axis_count; ++i) fitting[lookup.axes[i]] = src.shape[lookup.axes[i]];
  HIPBLIT_TRY(check_same_shape(the_source, src.shape, the_destination, fitting));

  lookup.selected =
      dst.with(selected_from(lookup, dst.shape, pairs), selected_from(lookup, dst.strides, {0}));
  HIPBLIT_TRY(lookup.selected.validate({"what the indices select"}));
  HIPBLIT_TRY(check_rows(call, dst));
  return check_rows(call, src);
}

/// A gather_pages. The destination's axis of rows moves to where a gather would have its indices'.
HIPBLIT_OUT_OF_LINE inline status describe_pages(call_desc& call) {
  const lookup_desc& lookup = call.lookup;
  geometry& packed = call.whole.form;
  const geometry& table = lookup.second.form;
  if (lookup.axis_count != 2) {
    return failure(errc::invalid_argument,
                   "`axes` has {} entries, but must name the cache's axes of pages and of slots",
                   lookup.axis_count);
  }
  if (table.rank() != 2) {
    return failure(errc::shape_mismatch,
                   "`block_table` has rank {}, but must be [sequences, pages]", table.rank());
  }
  HIPBLIT_TRY(check_offsets(lookup.array.form, table.shape[0]));
  HIPBLIT_TRY(check_same_rank({"`packed`"}, packed.rank(), {"a page of the cache"},
                              call.indexed().rank() - 1));
  HIPBLIT_TRY(check_same_shape({"a row of `packed`"}, packed.without_axis(0).shape,
                               {"a slot of the cache"},
                               selected_from(lookup, call.indexed().shape, {})));
  const std::int64_t longest =
      greater(greater(packed.shape[0], table.shape[0]), call.indexed().shape[lookup.axes[1]]);
  if (longest > max_job_lanes) {
    return failure(errc::too_large, "there are {} rows, sequences or slots, but the limit is {}",
                   longest, max_job_lanes);
  }

  for (int k = 0; k < lookup.first_dense_axis(); ++k) {
    std::swap(packed.shape[k], packed.shape[k + 1]);
    std::swap(packed.strides[k], packed.strides[k + 1]);
    if (call.channel_axis == k + 1) call.channel_axis = k;
  }
  return {};
}

/// A pad_sequences or a pack_sequences.
HIPBLIT_OUT_OF_LINE inline status describe_offsets(call_desc& call) {
  const geometry& padded = call.dense();
  const geometry& packed = call.indexed();
  call.lookup.axis_count = 1;
  if (packed.rank() == 0 || padded.rank() != packed.rank() + 1) {
    return failure(errc::shape_mismatch,
                   "`padded` has rank {} and `packed` has rank {}, but they must be [sequences, "
                   "length, ...] and [rows, ...]",
                   padded.rank(), packed.rank());
  }
  HIPBLIT_TRY(check_same_shape({"a row of `padded`"}, padded.without_axis(0).without_axis(0).shape,
                               {"a row of `packed`"}, packed.without_axis(0).shape));
  return check_offsets(call.lookup.array.form, padded.shape[0]);
}

/// A crop_batch.
HIPBLIT_OUT_OF_LINE inline status describe_origins(const call_desc& call) {
  const geometry& dst = call.whole.form;
  const geometry& src = call.parts[0].view.form;
  HIPBLIT_TRY(
      check_same_rank({"an item of the destination"}, dst.rank() - 1, the_source, src.rank()));
  HIPBLIT_TRY(check_same_shape(call.lookup.name(), call.lookup.array.form.shape,
                               {"[windows, rank of the source]"}, {dst.shape[0], src.rank()}));
  if (src.rank() == 0) return failure(errc::shape_mismatch, "the source has no axis to crop");
  return check_has_source(the_source, src, dst, call.mode);
}

/// The array of a call, as its user gave it.
struct lookup_request {
  arrangement way;
  lookup_kind kind;
  const raw_view& array;
  bool from_end = false;
  const dims* axes = nullptr;  ///< for indices
  const raw_view* second = nullptr;
  bool fills_gaps = false;
};

inline status check_integers(label name, const raw_view& array) {
  HIPBLIT_TRY(array.form.validate(name));
  if (number_format::of(array.type).integer) return {};
  return failure(errc::invalid_argument, "{} is not a view of integers", name);
}

/// `type` and `rule` are as describe_border takes them.
HIPBLIT_OUT_OF_LINE inline status describe_lookup(call_desc& call, const raw_view& dst,
                                                  const raw_view& src, const lookup_request& asked,
                                                  const element_type& type, const border& rule) {
  lookup_desc& lookup = call.lookup;
  lookup.kind = asked.kind;
  lookup.array = asked.array;
  lookup.from_end = asked.from_end;
  lookup.fills_gaps = asked.fills_gaps;
  call.kind = asked.way;
  HIPBLIT_TRY(place_views(call, dst, src));
  HIPBLIT_TRY(check_integers(lookup.name(), lookup.array));
  if (lookup.has_second())
    HIPBLIT_TRY(check_integers(lookup.second_name(), lookup.second = *asked.second));
  if (asked.axes != nullptr) HIPBLIT_TRY(take_axes(call, *asked.axes));
  if (call.copies_by_index()) HIPBLIT_TRY(describe_index_pairs(call));
  call.channel_axis = call.dense().rank() - 1;
  HIPBLIT_TRY(describe_border(call, type, rule));
  switch (lookup.kind) {
    case lookup_kind::indices: return describe_indices(call);
    case lookup_kind::offsets: return describe_offsets(call);
    case lookup_kind::origins: return describe_origins(call);
    case lookup_kind::pages: return describe_pages(call);
    default: return {};
  }
}

}  // namespace hipblit::detail
