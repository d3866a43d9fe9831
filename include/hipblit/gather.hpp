#pragma once

// `along` is one axis, or `axes{...}`.

#include "hipblit/border.hpp"
#include "hipblit/conversion.hpp"
#include "hipblit/indices.hpp"
#include "hipblit/plans.hpp"

namespace hipblit {

/// Plans a gather.
template <class Dst, class Src>
indexed_plan plan_gather(const view<Dst>& dst, const view<Src>& src,
                         const detail::indices_view& indices, const axes& along,
                         const border& rule) {
  return detail::make_indexed_plan<indexed_plan>(
      "gather", dst, src,
      {detail::arrangement::gather, detail::lookup_kind::indices, raw(indices.entries),
       indices.from_end, &along},
      rule);
}
template <class Dst, class Src>
convert_indexed_plan<Dst, Src> plan_gather(const view<Dst>& dst, const view<Src>& src,
                                           const detail::indices_view& indices, const axes& along,
                                           const border& rule, const conversion& how) {
  return detail::make_indexed_plan<convert_indexed_plan<Dst, Src>>(
      "gather", dst, src,
      {detail::arrangement::gather, detail::lookup_kind::indices, raw(indices.entries),
       indices.from_end, &along},
      rule, how);
}

/// NumPy's `take`: the axes of `indices` replace that axis of `src`. An index goes through the
/// border, so `replicate` clamps, and a constant fills.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status gather(const view<Dst>& dst, const view<Src>& src, const detail::indices_view& indices,
              const axes& along, const border& rule, On on = {}) {
  return plan_gather(dst, src, indices, along, rule)
      .run(detail::output(dst), src.data(), indices.entries.data(), on);
}

/// A gather, then a convert, in one pass. The last axis of `dst` is the channels.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status gather(const view<Dst>& dst, const view<Src>& src, const detail::indices_view& indices,
              const axes& along, const border& rule, const conversion& how, On on = {}) {
  return plan_gather(dst, src, indices, along, rule, how)
      .run(dst.data(), src.data(), indices.entries.data(), on);
}

/// Plans a scatter.
template <class Dst, class Src>
indexed_plan plan_scatter(const view<Dst>& dst, const view<Src>& src,
                          const detail::indices_view& indices, const axes& along) {
  return detail::make_indexed_plan<indexed_plan>(
      "scatter", dst, src,
      {detail::arrangement::scatter, detail::lookup_kind::indices, raw(indices.entries),
       indices.from_end, &along},
      {});
}
template <class Dst, class Src>
convert_indexed_plan<Dst, Src> plan_scatter(const view<Dst>& dst, const view<Src>& src,
                                            const detail::indices_view& indices, const axes& along,
                                            const conversion& how) {
  return detail::make_indexed_plan<convert_indexed_plan<Dst, Src>>(
      "scatter", dst, src,
      {detail::arrangement::scatter, detail::lookup_kind::indices, raw(indices.entries),
       indices.from_end, &along},
      {}, how);
}

/// The inverse of gather. An index outside `dst` is skipped, and what no index names is left alone.
/// Where indices repeat, each aligned element comes whole from one of their rows.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status scatter(const view<Dst>& dst, const view<Src>& src, const detail::indices_view& indices,
               const axes& along, On on = {}) {
  return plan_scatter(dst, src, indices, along)
      .run(detail::output(dst), src.data(), indices.entries.data(), on);
}

/// A convert, then a scatter, in one pass. The last axis of `src` is the channels.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status scatter(const view<Dst>& dst, const view<Src>& src, const detail::indices_view& indices,
               const axes& along, const conversion& how, On on = {}) {
  return plan_scatter(dst, src, indices, along, how)
      .run(dst.data(), src.data(), indices.entries.data(), on);
}

}  // namespace hipblit
