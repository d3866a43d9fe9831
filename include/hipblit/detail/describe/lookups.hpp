#pragma once

// Calls whose indices are on the device. One view is dense: each of its elements is copied, from or
// to a place in the other, the indexed view, that an array of integers gives.

#include <cstdint>
#include <utility>

#include "hipblit/detail/describe/shapes.hpp"

namespace hipblit::detail {

enum class lookup_kind { indices, offsets, origins };

struct lookup_desc {
  lookup_kind kind;
  raw_view array;
  int axis = 0;  ///< of the indexed view
  border_mode mode =
      border_mode::constant;  ///< for what lies outside that axis, or outside a sequence

  [[nodiscard]] label name() const {
    constexpr const char* names[] = {"`indices`", "`offsets`", "`origins`"};
    return {names[static_cast<int>(kind)]};
  }

  /// How many axes of the dense view stand for the indexed one, or in a crop come before it.
  [[nodiscard]] int dense_axes() const {
    return kind == lookup_kind::indices ? array.form.rank()
                                        : (kind == lookup_kind::offsets ? 2 : 1);
  }
};

/// A call's one copy, and where its array is in this run.
struct indexed_copy : copy_desc {
  const lookup_desc& lookup;
  address array;
  std::int64_t extent = 0, stride = 0;  ///< of the indexed axis

  /// Not simplified.
  HIPBLIT_OUT_OF_LINE indexed_copy(const call_desc& call, const lookup_desc& described, address to,
                                   address from, address at)
      : lookup(described), array(at) {
    const geometry& source = call.parts[0].view.form;
    call.start_copy(*this, call.whole.form, source);
    dst = to;
    src = from;
    scatters = call.kind == arrangement::scatter;
    // An empty sequence gets the constant in every mode, and a scatter writes none.
    if (lookup.kind == lookup_kind::offsets) mode = border_mode::constant;
    if (scatters) mode = border_mode::replicate;

    const geometry& dense = call.dense();
    const geometry& indexed = scatters ? call.whole.form : source;
    const bool crops = lookup.kind == lookup_kind::origins;
    if (!crops) {
      extent = indexed.shape[lookup.axis];
      stride = indexed.strides[lookup.axis];
    }
    for (int k = dense.rank() - 1; k >= 0; --k) {
      const int past = k - lookup.axis;
      copy_axis next{dense.shape[k], dense.strides[k], extent, stride, 0, k == call.channel_axis};
      if (past >= 0 && past < lookup.dense_axes()) {
        next.role = lookup.kind == lookup_kind::offsets && past == 1 ? axis_role::position
                                                                     : axis_role::entry;
        next.array_axis = static_cast<std::int8_t>(past);
      } else {
        const int own = past < 0 ? k : k - lookup.dense_axes() + (crops ? 0 : 1);
        next.src_extent = indexed.shape[own];
        next.src_stride = indexed.strides[own];
        next.role = crops ? axis_role::window : axis_role::plain;
        next.array_axis = static_cast<std::int8_t>(own);
      }
      if (scatters) std::swap(next.dst_stride, next.src_stride);
      axis[rank++] = next;
    }
    // One index alone has no axis, so it is given one.
    if (lookup.dense_axes() == 0)
      axis[rank++] = {1,     scatters ? stride : 0, extent, scatters ? 0 : stride, 0, false,
                      false, axis_role::entry};
  }

  /// The same lookup for a piece or a simpler form of the copy.
  [[nodiscard]] indexed_copy with(const copy_desc& other) const { return {other, *this}; }

 private:
  indexed_copy(const copy_desc& other, const indexed_copy& same_lookup)
      : copy_desc(other),
        lookup(same_lookup.lookup),
        array(same_lookup.array),
        extent(same_lookup.extent),
        stride(same_lookup.stride) {}
};

/// What the five calls share. `type` and `rule` are as describe_border takes them.
HIPBLIT_OUT_OF_LINE inline status describe_lookup(call_desc& call, arrangement kind,
                                                  const raw_view& dst, const raw_view& src,
                                                  const lookup_desc& lookup,
                                                  const element_type& type, const border& rule) {
  HIPBLIT_TRY(check_writable(the_destination, dst.form));
  HIPBLIT_TRY(src.form.validate(the_source));
  HIPBLIT_TRY(lookup.array.form.validate(lookup.name()));
  if (lookup.array.type != dtype::int32 && lookup.array.type != dtype::int64)
    return failure(errc::invalid_argument, "{} is not a view of int32_t or int64_t", lookup.name());
  HIPBLIT_TRY(call.parts.reset(1));
  call.kind = kind;
  call.whole = dst;
  call.parts[0].place(src, 0, 1);
  call.channel_axis = call.dense().rank() - 1;
  return describe_border(call, type, rule);
}

/// A gather or a scatter.
HIPBLIT_OUT_OF_LINE inline status check_indices(const call_desc& call, lookup_desc& lookup) {
  const bool scatters = call.kind == arrangement::scatter;
  const geometry& indexed = scatters ? call.whole.form : call.parts[0].view.form;
  HIPBLIT_TRY(check_axis(lookup.axis, indexed.rank()));
  dims taken;
  for (int k = 0; k < indexed.rank(); ++k) {
    if (k != lookup.axis) taken.push_back(indexed.shape[k]);
    for (int i = 0; k == lookup.axis && i < lookup.dense_axes(); ++i)
      taken.push_back(lookup.array.form.shape[i]);
  }
  HIPBLIT_TRY(check_same_shape(scatters ? the_source : the_destination, call.dense().shape,
                               {"what `indices` selects"}, taken));
  return check_has_source(the_source, call.parts[0].view.form, call.dense(), call.mode);
}

/// A pad_sequences or a pack_sequences.
HIPBLIT_OUT_OF_LINE inline status check_offsets(const call_desc& call, lookup_desc& lookup) {
  const geometry& padded = call.dense();
  const geometry& packed =
      call.kind == arrangement::scatter ? call.whole.form : call.parts[0].view.form;
  const geometry& offsets = lookup.array.form;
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
HIPBLIT_OUT_OF_LINE inline status check_origins(const call_desc& call, lookup_desc& lookup) {
  const geometry& dst = call.whole.form;
  const geometry& src = call.parts[0].view.form;
  HIPBLIT_TRY(
      check_same_rank({"an item of the destination"}, dst.rank() - 1, the_source, src.rank()));
  HIPBLIT_TRY(check_same_shape(lookup.name(), lookup.array.form.shape,
                               {"[windows, rank of the source]"}, {dst.shape[0], src.rank()}));
  if (src.rank() == 0) return failure(errc::shape_mismatch, "the source has no axis to crop");
  return check_has_source(the_source, src, dst, call.mode);
}

inline status check_lookup_shapes(const call_desc& call, lookup_desc& lookup) {
  if (lookup.kind == lookup_kind::indices) return check_indices(call, lookup);
  return lookup.kind == lookup_kind::offsets ? check_offsets(call, lookup)
                                             : check_origins(call, lookup);
}

}  // namespace hipblit::detail
