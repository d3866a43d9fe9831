#pragma once

// Between sequences that follow each other, [rows, ...], and a batch, [N, length, ...]. Sequence n
// is rows `offsets[n]` up to `offsets[n + 1]`, clamped to the rows that there are. `offsets` is a
// view of int32_t or int64_t that only the kernel reads.

#include <type_traits>

#include "hipblit/indexed_plan.hpp"

namespace hipblit {

/// Plans a pad_sequences.
template <class Dst, class Src>
indexed_plan plan_pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                                const view<const void>& offsets, const border& rule) {
  return detail::make_indexed_plan<indexed_plan>(padded, packed,
                                                 {"pad_sequences",
                                                  detail::arrangement::gather,
                                                  {detail::lookup_kind::offsets, raw(offsets)},
                                                  rule});
}

/// Puts sequence n at the start of `padded[n]`, cut if it is longer and bordered if it is shorter.
/// An empty one gets the constant, or zeros in the other modes.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                     const view<const void>& offsets, const border& rule, On on = {}) {
  return plan_pad_sequences(padded, packed, offsets, rule)
      .run(detail::output(padded), packed.data(), offsets.data(), on);
}

/// Plans a pad_sequences that converts.
template <class Dst, class Src>
convert_indexed_plan<Dst, std::remove_const_t<Src>> plan_pad_sequences(
    const view<Dst>& padded, const view<Src>& packed, const view<const void>& offsets,
    const border& rule, const conversion& how) {
  return detail::make_indexed_plan<convert_indexed_plan<Dst, std::remove_const_t<Src>>>(
      padded, packed,
      {"pad_sequences",
       detail::arrangement::gather,
       {detail::lookup_kind::offsets, raw(offsets)},
       rule},
      how);
}

/// A pad_sequences, then a convert, in one pass.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pad_sequences(const view<Dst>& padded, const view<Src>& packed,
                     const view<const void>& offsets, const border& rule, const conversion& how,
                     On on = {}) {
  return plan_pad_sequences(padded, packed, offsets, rule, how)
      .run(padded.data(), packed.data(), offsets.data(), on);
}

/// Plans a pack_sequences.
template <class Dst, class Src>
indexed_plan plan_pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                                 const view<const void>& offsets) {
  return detail::make_indexed_plan<indexed_plan>(packed, padded,
                                                 {"pack_sequences",
                                                  detail::arrangement::scatter,
                                                  {detail::lookup_kind::offsets, raw(offsets)},
                                                  {}});
}

/// The inverse of pad_sequences. It writes as many rows of each sequence as `padded` has, and no
/// others.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                      const view<const void>& offsets, On on = {}) {
  return plan_pack_sequences(packed, padded, offsets)
      .run(detail::output(packed), padded.data(), offsets.data(), on);
}

/// Plans a pack_sequences that converts.
template <class Dst, class Src>
convert_indexed_plan<Dst, std::remove_const_t<Src>> plan_pack_sequences(
    const view<Dst>& packed, const view<Src>& padded, const view<const void>& offsets,
    const conversion& how) {
  return detail::make_indexed_plan<convert_indexed_plan<Dst, std::remove_const_t<Src>>>(
      packed, padded,
      {"pack_sequences",
       detail::arrangement::scatter,
       {detail::lookup_kind::offsets, raw(offsets)},
       {}},
      how);
}

/// A convert, then a pack_sequences, in one pass.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status pack_sequences(const view<Dst>& packed, const view<Src>& padded,
                      const view<const void>& offsets, const conversion& how, On on = {}) {
  return plan_pack_sequences(packed, padded, offsets, how)
      .run(packed.data(), padded.data(), offsets.data(), on);
}

}  // namespace hipblit
