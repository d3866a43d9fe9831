#pragma once

// Between sequences that follow each other, [rows, ...], and a batch, [N, length, ...]. Sequence n
// is rows `offsets[n]` up to `offsets[n + 1]`, clamped to the rows that there are.

#include "hipblit/border.hpp"
#include "hipblit/conversion.hpp"
#include "hipblit/indices.hpp"
#include "hipblit/plans.hpp"

namespace hipblit {
namespace detail {

// `how` is a conversion, or nothing.

template <class Plan, class Dst, class Src, class... How>
Plan make_pad_sequences_plan(const view<Dst>& padded, const view<Src>& packed,
                             const offsets_view& offsets, const border& rule, const How&... how) {
  return make_indexed_plan<Plan>(
      "pad_sequences", padded, packed,
      {arrangement::gather, lookup_kind::offsets, raw(offsets.entries), offsets.from_end}, rule,
      how...);
}

template <class Plan, class Dst, class Src, class... How>
Plan make_pack_sequences_plan(const view<Dst>& packed, const view<Src>& padded,
                              const offsets_view& offsets, const How&... how) {
  return make_indexed_plan<Plan>(
      "pack_sequences", packed, padded,
      {arrangement::scatter, lookup_kind::offsets, raw(offsets.entries), offsets.from_end}, {},
      how...);
}

}  // namespace detail

/// Plans a pad_sequences.
template <class Dst, class Src>
indexed_plan plan_pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                                const detail::offsets_view& offsets, const border& rule) {
  return detail::make_pad_sequences_plan<indexed_plan>(padded, packed, offsets, rule);
}
template <class Dst, class Src>
convert_indexed_plan<Dst, Src> plan_pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                                                  const detail::offsets_view& offsets,
                                                  const border& rule, const conversion& how) {
  return detail::make_pad_sequences_plan<convert_indexed_plan<Dst, Src>>(padded, packed, offsets,
                                                                         rule, how);
}

/// Puts sequence n at the start of `padded[n]`, cut if it is longer and bordered if it is shorter.
/// An empty one gets the constant, or zeros in the other modes.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                     const detail::offsets_view& offsets, const border& rule, On on = {}) {
  return detail::make_pad_sequences_plan<detail::lookup_plan<detail::sequence_map>>(padded, packed,
                                                                                    offsets, rule)
      .run(detail::output(padded), packed.data(), offsets.entries.data(), on);
}

/// A pad_sequences, then a convert, in one pass.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                     const detail::offsets_view& offsets, const border& rule, const conversion& how,
                     On on = {}) {
  return detail::make_pad_sequences_plan<
             detail::convert_lookup_plan<detail::sequence_map, Dst, Src>>(padded, packed, offsets,
                                                                          rule, how)
      .run(padded.data(), packed.data(), offsets.entries.data(), on);
}

/// Plans a pack_sequences.
template <class Dst, class Src>
indexed_plan plan_pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                                 const detail::offsets_view& offsets) {
  return detail::make_pack_sequences_plan<indexed_plan>(packed, padded, offsets);
}
template <class Dst, class Src>
convert_indexed_plan<Dst, Src> plan_pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                                                   const detail::offsets_view& offsets,
                                                   const conversion& how) {
  return detail::make_pack_sequences_plan<convert_indexed_plan<Dst, Src>>(packed, padded, offsets,
                                                                          how);
}

/// The inverse of pad_sequences. It writes as many rows of each sequence as `padded` has, and no
/// others.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                      const detail::offsets_view& offsets, On on = {}) {
  return detail::make_pack_sequences_plan<detail::lookup_plan<detail::sequence_map>>(packed, padded,
                                                                                     offsets)
      .run(detail::output(packed), padded.data(), offsets.entries.data(), on);
}

/// A convert, then a pack_sequences, in one pass.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                      const detail::offsets_view& offsets, const conversion& how, On on = {}) {
  return detail::make_pack_sequences_plan<
             detail::convert_lookup_plan<detail::sequence_map, Dst, Src>>(packed, padded, offsets,
                                                                          how)
      .run(packed.data(), padded.data(), offsets.entries.data(), on);
}

}  // namespace hipblit
