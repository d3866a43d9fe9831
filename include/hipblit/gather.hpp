#pragma once

// `along` is one axis, or `axes{...}`.

#include "hipblit/border.hpp"
#include "hipblit/conversion.hpp"
#include "hipblit/indices.hpp"
#include "hipblit/plans.hpp"

namespace hipblit {
namespace detail {

// `how` is a conversion, or nothing.

template <class Plan, class Dst, class Src, class... How>
Plan make_gather_plan(const view<Dst>& dst, const view<Src>& src, const indices_view& indices,
                      const axes& along, const border& rule, const How&... how) {
  return make_indexed_plan<Plan>(
      "gather", dst, src,
      {arrangement::gather, lookup_kind::indices, raw(indices.entries), indices.from_end, &along},
      rule, how...);
}

template <class Plan, class Dst, class Src, class... How>
Plan make_scatter_plan(const view<Dst>& dst, const view<Src>& src, const indices_view& indices,
                       const axes& along, const How&... how) {
  return make_indexed_plan<Plan>(
      "scatter", dst, src,
      {arrangement::scatter, lookup_kind::indices, raw(indices.entries), indices.from_end, &along},
      {}, how...);
}

}  // namespace detail

/// Plans a gather.
template <class Dst, class Src>
indexed_plan plan_gather(const view<Dst>& dst, const view<Src>& src,
                         const detail::indices_view& indices, const axes& along,
                         const border& rule) {
  return detail::make_gather_plan<indexed_plan>(dst, src, indices, along, rule);
}
template <class Dst, class Src>
convert_indexed_plan<Dst, Src> plan_gather(const view<Dst>& dst, const view<Src>& src,
                                           const detail::indices_view& indices, const axes& along,
                                           const border& rule, const conversion& how) {
  return detail::make_gather_plan<convert_indexed_plan<Dst, Src>>(dst, src, indices, along, rule,
                                                                  how);
}

/// NumPy's `take`: the axes of `indices` replace that axis of `src`. An index goes through the
/// border, so `replicate` clamps, and a constant fills.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status gather(const view<Dst>& dst, const view<Src>& src, const detail::indices_view& indices,
              const axes& along, const border& rule, On on = {}) {
  return detail::make_gather_plan<detail::lookup_plan<detail::index_map>>(dst, src, indices, along,
                                                                          rule)
      .run(detail::output(dst), src.data(), indices.entries.data(), on);
}

/// A gather, then a convert, in one pass. The last axis of `dst` is the channels.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status gather(const view<Dst>& dst, const view<Src>& src, const detail::indices_view& indices,
              const axes& along, const border& rule, const conversion& how, On on = {}) {
  return detail::make_gather_plan<detail::convert_lookup_plan<detail::index_map, Dst, Src>>(
             dst, src, indices, along, rule, how)
      .run(dst.data(), src.data(), indices.entries.data(), on);
}

/// Plans a scatter.
template <class Dst, class Src>
indexed_plan plan_scatter(const view<Dst>& dst, const view<Src>& src,
                          const detail::indices_view& indices, const axes& along) {
  return detail::make_scatter_plan<indexed_plan>(dst, src, indices, along);
}
template <class Dst, class Src>
convert_indexed_plan<Dst, Src> plan_scatter(const view<Dst>& dst, const view<Src>& src,
                                            const detail::indices_view& indices, const axes& along,
                                            const conversion& how) {
  return detail::make_scatter_plan<convert_indexed_plan<Dst, Src>>(dst, src, indices, along, how);
}

/// The inverse of gather. An index outside `dst` is skipped, and what no index names is left alone.
/// Where indices repeat, each aligned element comes whole from one of their rows.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status scatter(const view<Dst>& dst, const view<Src>& src, const detail::indices_view& indices,
               const axes& along, On on = {}) {
  return detail::make_scatter_plan<detail::lookup_plan<detail::index_map>>(dst, src, indices, along)
      .run(detail::output(dst), src.data(), indices.entries.data(), on);
}

/// A convert, then a scatter, in one pass. The last axis of `src` is the channels.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status scatter(const view<Dst>& dst, const view<Src>& src, const detail::indices_view& indices,
               const axes& along, const conversion& how, On on = {}) {
  return detail::make_scatter_plan<detail::convert_lookup_plan<detail::index_map, Dst, Src>>(
             dst, src, indices, along, how)
      .run(dst.data(), src.data(), indices.entries.data(), on);
}

}  // namespace hipblit
