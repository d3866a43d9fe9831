#pragma once

// `origins` is a view of integers that only the kernel reads. Any value in it is safe.

#include "hipblit/border.hpp"
#include "hipblit/conversion.hpp"
#include "hipblit/plans.hpp"

namespace hipblit {

/// Plans a crop_batch.
template <class Dst, class Src>
crop_batch_plan plan_crop_batch(const view<Dst>& dst, const view<Src>& src,
                                const view<const void>& origins, const border& rule) {
  return detail::make_indexed_plan<crop_batch_plan>(
      "crop_batch", dst, src,
      {detail::arrangement::gather, detail::lookup_kind::origins, raw(origins)}, rule);
}
template <class Dst, class Src>
convert_crop_batch_plan<Dst, Src> plan_crop_batch(const view<Dst>& dst, const view<Src>& src,
                                                  const view<const void>& origins,
                                                  const border& rule, const conversion& how) {
  return detail::make_indexed_plan<convert_crop_batch_plan<Dst, Src>>(
      "crop_batch", dst, src,
      {detail::arrangement::gather, detail::lookup_kind::origins, raw(origins)}, rule, how);
}

/// `dst[n][i] = src[border(origins[n] + i)]` on every axis, where `origins` is [N, rank of `src`].
/// A window of extent 1 on axis 0 picks a frame.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status crop_batch(const view<Dst>& dst, const view<Src>& src, const view<const void>& origins,
                  const border& rule, On on = {}) {
  return plan_crop_batch(dst, src, origins, rule)
      .run(detail::output(dst), src.data(), origins.data(), on);
}

/// A crop_batch, then a convert, in one pass. To change the layout too, permute `dst`.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status crop_batch(const view<Dst>& dst, const view<Src>& src, const view<const void>& origins,
                  const border& rule, const conversion& how, On on = {}) {
  return plan_crop_batch(dst, src, origins, rule, how)
      .run(dst.data(), src.data(), origins.data(), on);
}

}  // namespace hipblit
