#pragma once

// `origins` is a view of int32_t or int64_t that only the kernel reads. Any value in it is safe.

#include <type_traits>

#include "hipblit/convert.hpp"
#include "hipblit/detail/indexed_work.hpp"

namespace hipblit {

/// The plan of a crop_batch: `run(dst, src, origins, on)`.
class crop_batch_plan
    : public detail::plan<detail::indexed_work<true>, void*, const void*, const void*> {
  friend detail::internal;
  using plan::plan;
};

/// For one that converts.
template <class Dst, class Src>
class convert_crop_batch_plan
    : public detail::plan<detail::indexed_work<true, detail::scaling_for<Dst, Src>>, Dst*,
                          const Src*, const void*> {
  friend detail::internal;
  using convert_crop_batch_plan::plan::plan;
};

/// Plans a crop_batch.
template <class Dst, class Src>
crop_batch_plan plan_crop_batch(const view<Dst>& dst, const view<Src>& src,
                                const view<const void>& origins, const border& rule) {
  return detail::make_indexed_plan<crop_batch_plan>(dst, src,
                                                    {"crop_batch",
                                                     detail::arrangement::gather,
                                                     {detail::lookup_kind::origins, raw(origins)},
                                                     rule});
}

/// `dst[n][i] = src[border(origins[n] + i)]` on every axis, where `origins` is [N, rank of `src`].
/// A window of extent 1 on axis 0 picks a frame.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status crop_batch(const view<Dst>& dst, const view<Src>& src, const view<const void>& origins,
                  const border& rule, On on = {}) {
  return plan_crop_batch(dst, src, origins, rule)
      .run(detail::output(dst), src.data(), origins.data(), on);
}

/// Plans a crop_batch that converts.
template <class Dst, class Src>
convert_crop_batch_plan<Dst, std::remove_const_t<Src>> plan_crop_batch(
    const view<Dst>& dst, const view<Src>& src, const view<const void>& origins, const border& rule,
    const conversion& how) {
  return detail::make_indexed_plan<convert_crop_batch_plan<Dst, std::remove_const_t<Src>>>(
      dst, src,
      {"crop_batch",
       detail::arrangement::gather,
       {detail::lookup_kind::origins, raw(origins)},
       rule},
      how);
}

/// A crop_batch, then a convert, in one pass. To change the layout too, permute `dst`.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status crop_batch(const view<Dst>& dst, const view<Src>& src, const view<const void>& origins,
                  const border& rule, const conversion& how, On on = {}) {
  return plan_crop_batch(dst, src, origins, rule, how)
      .run(dst.data(), src.data(), origins.data(), on);
}

}  // namespace hipblit
