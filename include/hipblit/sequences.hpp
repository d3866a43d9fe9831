#pragma once

// Between sequences that follow each other, [rows, ...], and a batch, [N, length, ...]. Sequence n
// is rows `offsets[n]` up to `offsets[n + 1]`, clamped to the rows that there are.

#include "hipblit/border.hpp"
#include "hipblit/conversion.hpp"
#include "hipblit/indices.hpp"
#include "hipblit/plans.hpp"

namespace hipblit {

/// Plans a pad_sequences.
template <class Dst, class Src>
indexed_plan plan_pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                                const detail::offsets_view& offsets, const border& rule) {
  return detail::make_indexed_plan<indexed_plan>(
      "pad_sequences", padded, packed,
      {detail::arrangement::gather, detail::lookup_kind::offsets, raw(offsets.entries),
       offsets.from_end},
      rule);
}
template <class Dst, class Src>
convert_indexed_plan<Dst, Src> plan_pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                                                  const detail::offsets_view& offsets,
                                                  const border& rule, const conversion& how) {
  return detail::make_indexed_plan<convert_indexed_plan<Dst, Src>>(
      "pad_sequences", padded, packed,
      {detail::arrangement::gather, detail::lookup_kind::offsets, raw(offsets.entries),
       offsets.from_end},
      rule, how);
}

/// Puts sequence n at the start of `padded[n]`, cut if it is longer and bordered if it is shorter.
/// An empty one gets the constant, or zeros in the other modes.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                     const detail::offsets_view& offsets, const border& rule, On on = {}) {
  return plan_pad_sequences(padded, packed, offsets, rule)
      .run(detail::output(padded), packed.data(), offsets.entries.data(), on);
}

/// A pad_sequences, then a convert, in one pass.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                     const detail::offsets_view& offsets, const border& rule, const conversion& how,
                     On on = {}) {
  return plan_pad_sequences(padded, packed, offsets, rule, how)
      .run(padded.data(), packed.data(), offsets.entries.data(), on);
}

/// Plans a pack_sequences.
template <class Dst, class Src>
indexed_plan plan_pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                                 const detail::offsets_view& offsets) {
  return detail::make_indexed_plan<indexed_plan>(
      "pack_sequences", packed, padded,
      {detail::arrangement::scatter, detail::lookup_kind::offsets, raw(offsets.entries),
       offsets.from_end},
      {});
}
template <class Dst, class Src>
convert_indexed_plan<Dst, Src> plan_pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                                                   const detail::offsets_view& offsets,
                                                   const conversion& how) {
  return detail::make_indexed_plan<convert_indexed_plan<Dst, Src>>(
      "pack_sequences", packed, padded,
      {detail::arrangement::scatter, detail::lookup_kind::offsets, raw(offsets.entries),
       offsets.from_end},
      {}, how);
}

/// The inverse of pad_sequences. It writes as many rows of each sequence as `padded` has, and no
/// others.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                      const detail::offsets_view& offsets, On on = {}) {
  return plan_pack_sequences(packed, padded, offsets)
      .run(detail::output(packed), padded.data(), offsets.entries.data(), on);
}

/// A convert, then a pack_sequences, in one pass.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                      const detail::offsets_view& offsets, const conversion& how, On on = {}) {
  return plan_pack_sequences(packed, padded, offsets, how)
      .run(packed.data(), padded.data(), offsets.entries.data(), on);
}

}  // namespace hipblit
