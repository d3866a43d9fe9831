#pragma once

// `indices` is a view of int32_t or int64_t that only the kernel reads. Any value in it is safe.

#include <type_traits>

#include "hipblit/indexed_plan.hpp"

namespace hipblit {

/// Plans a gather.
template <class Dst, class Src>
indexed_plan plan_gather(const view<Dst>& dst, const view<Src>& src,
                         const view<const void>& indices, int axis, const border& rule) {
  return detail::make_indexed_plan<indexed_plan>(
      dst, src,
      {"gather",
       detail::arrangement::gather,
       {detail::lookup_kind::indices, raw(indices), axis},
       rule});
}

/// NumPy's `take`: the axes of `indices` replace `axis` of `src`. An index goes through the border,
/// so `wrap` gives Python's negative indices, `replicate` clamps, and a constant fills.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status gather(const view<Dst>& dst, const view<Src>& src, const view<const void>& indices, int axis,
              const border& rule, On on = {}) {
  return plan_gather(dst, src, indices, axis, rule)
      .run(detail::output(dst), src.data(), indices.data(), on);
}

/// Plans a gather that converts.
template <class Dst, class Src>
convert_indexed_plan<Dst, std::remove_const_t<Src>> plan_gather(const view<Dst>& dst,
                                                                const view<Src>& src,
                                                                const view<const void>& indices,
                                                                int axis, const border& rule,
                                                                const conversion& how) {
  return detail::make_indexed_plan<convert_indexed_plan<Dst, std::remove_const_t<Src>>>(
      dst, src,
      {"gather",
       detail::arrangement::gather,
       {detail::lookup_kind::indices, raw(indices), axis},
       rule},
      how);
}

/// A gather, then a convert, in one pass. The last axis of `dst` is the channels.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status gather(const view<Dst>& dst, const view<Src>& src, const view<const void>& indices, int axis,
              const border& rule, const conversion& how, On on = {}) {
  return plan_gather(dst, src, indices, axis, rule, how)
      .run(dst.data(), src.data(), indices.data(), on);
}

/// Plans a scatter.
template <class Dst, class Src>
indexed_plan plan_scatter(const view<Dst>& dst, const view<Src>& src,
                          const view<const void>& indices, int axis) {
  return detail::make_indexed_plan<indexed_plan>(
      dst, src,
      {"scatter",
       detail::arrangement::scatter,
       {detail::lookup_kind::indices, raw(indices), axis},
       {}});
}

/// The inverse of gather. An index outside `axis` of `dst` is skipped, and what no index names is
/// left alone. Where indices repeat, each byte comes from one of their rows.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status scatter(const view<Dst>& dst, const view<Src>& src, const view<const void>& indices,
               int axis, On on = {}) {
  return plan_scatter(dst, src, indices, axis)
      .run(detail::output(dst), src.data(), indices.data(), on);
}

/// Plans a scatter that converts.
template <class Dst, class Src>
convert_indexed_plan<Dst, std::remove_const_t<Src>> plan_scatter(const view<Dst>& dst,
                                                                 const view<Src>& src,
                                                                 const view<const void>& indices,
                                                                 int axis, const conversion& how) {
  return detail::make_indexed_plan<convert_indexed_plan<Dst, std::remove_const_t<Src>>>(
      dst, src,
      {"scatter",
       detail::arrangement::scatter,
       {detail::lookup_kind::indices, raw(indices), axis},
       {}},
      how);
}

/// A convert, then a scatter, in one pass. The last axis of `src` is the channels.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status scatter(const view<Dst>& dst, const view<Src>& src, const view<const void>& indices,
               int axis, const conversion& how, On on = {}) {
  return plan_scatter(dst, src, indices, axis, how).run(dst.data(), src.data(), indices.data(), on);
}

}  // namespace hipblit
