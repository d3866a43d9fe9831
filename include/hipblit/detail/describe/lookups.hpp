#pragma once

// Checks the shapes of calls whose indices are on the device, and describes them.

#include <cstdint>

#include "hipblit/detail/describe/shapes.hpp"

namespace hipblit::detail {

/// A gather or a scatter.
HIPBLIT_OUT_OF_LINE inline status describe_indices(call_desc& call, const dims& axes) {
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
  if (lookup.axis_count > 1 && call.indexed_rows() > INT32_MAX && !call.is_empty())
    return failure(errc::too_large, "`axes` counts through more than 2^31 - 1 rows");

  dims taken;
  for (int k = 0; k < indexed.rank(); ++k) {
    if (!lookup.indexes(k)) taken.push_back(indexed.shape[k]);
    for (int i = 0; k == lookup.axes[0] && i < lookup.dense_axes(); ++i)
      taken.push_back(lookup.array.form.shape[i]);
  }
  HIPBLIT_TRY(check_same_shape(call.scatters() ? the_source : the_destination, call.dense().shape,
                               {"what `indices` selects"}, taken));
  return check_has_source(the_source, call.parts[0].view.form, call.dense(), call.mode);
}

/// A pad_sequences or a pack_sequences.
HIPBLIT_OUT_OF_LINE inline status describe_offsets(call_desc& call) {
  const geometry& padded = call.dense();
  const geometry& packed = call.indexed();
  const geometry& offsets = call.lookup.array.form;
  call.lookup.axis_count = 1;
  if (packed.rank() == 0 || padded.rank() != packed.rank() + 1) {
    return failure(errc::shape_mismatch,
                   "`padded` has rank {} and `packed` has rank {}, but they must be [sequences, "
                   "length, ...] and [rows, ...]",
                   padded.rank(), packed.rank());
  }
  HIPBLIT_TRY(check_same_shape({"a row of `padded`"}, padded.without_axis(0).without_axis(0).shape,
                               {"a row of `packed`"}, packed.without_axis(0).shape));
  if (offsets.rank() == 1 && offsets.shape[0] == padded.shape[0] + 1) return {};
  return failure(errc::shape_mismatch,
                 "`offsets` has rank {} and {} entries, but {} sequences need one axis of {}",
                 offsets.rank(), offsets.size, padded.shape[0], padded.shape[0] + 1);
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
};

/// `type` and `rule` are as describe_border takes them.
HIPBLIT_OUT_OF_LINE inline status describe_lookup(call_desc& call, const raw_view& dst,
                                                  const raw_view& src, const lookup_request& asked,
                                                  const element_type& type, const border& rule) {
  lookup_desc& lookup = call.lookup;
  lookup.kind = asked.kind;
  lookup.array = asked.array;
  lookup.from_end = asked.from_end;
  HIPBLIT_TRY(check_writable(the_destination, dst.form));
  HIPBLIT_TRY(src.form.validate(the_source));
  HIPBLIT_TRY(lookup.array.form.validate(lookup.name()));
  if (!number_format::of(lookup.array.type).integer)
    return failure(errc::invalid_argument, "{} is not a view of integers", lookup.name());
  HIPBLIT_TRY(call.parts.reset(1));
  call.kind = asked.way;
  call.whole = dst;
  call.parts[0].place(src, 0, 1);
  call.channel_axis = call.dense().rank() - 1;
  HIPBLIT_TRY(describe_border(call, type, rule));
  if (lookup.kind == lookup_kind::indices) return describe_indices(call, *asked.axes);
  return lookup.kind == lookup_kind::offsets ? describe_offsets(call) : describe_origins(call);
}

}  // namespace hipblit::detail
