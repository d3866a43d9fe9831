#pragma once

// What a paged cache needs beside gather and scatter.

#include "hipblit/conversion.hpp"
#include "hipblit/indices.hpp"
#include "hipblit/plans.hpp"

namespace hipblit {
namespace detail {

// `how` is a conversion, or nothing.

template <class Plan, class Dst, class Src, class... How>
Plan make_copy_indexed_plan(const view<Dst>& dst, const view<Src>& src,
                            const view<const void>& dst_indices,
                            const view<const void>& src_indices, const axes& along,
                            const How&... how) {
  return make_indexed_plan<Plan>("copy_indexed", dst, src,
                                 {arrangement::gather, lookup_kind::index_pairs, raw(src_indices),
                                  false, &along, &raw(dst_indices)},
                                 {}, how...);
}

/// With `fills_gaps`, the rows of no sequence get zeros.
template <class Plan, class Dst, class Src, class... How>
Plan make_gather_pages_plan(const view<Dst>& packed, const view<Src>& cache,
                            const view<const void>& block_table, const view<const void>& offsets,
                            const axes& along, bool fills_gaps, const How&... how) {
  return make_indexed_plan<Plan>("gather_pages", packed, cache,
                                 {arrangement::gather, lookup_kind::pages, raw(offsets), false,
                                  &along, &raw(block_table), fills_gaps},
                                 border().after_conversion(), how...);
}

}  // namespace detail

/// Plans a copy_indexed.
template <class Dst, class Src>
copy_indexed_plan plan_copy_indexed(const view<Dst>& dst, const view<Src>& src,
                                    const view<const void>& dst_indices,
                                    const view<const void>& src_indices, const axes& along) {
  return detail::make_copy_indexed_plan<copy_indexed_plan>(dst, src, dst_indices, src_indices,
                                                           along);
}
template <class Dst, class Src>
convert_copy_indexed_plan<Dst, Src> plan_copy_indexed(const view<Dst>& dst, const view<Src>& src,
                                                      const view<const void>& dst_indices,
                                                      const view<const void>& src_indices,
                                                      const axes& along, const conversion& how) {
  return detail::make_copy_indexed_plan<convert_copy_indexed_plan<Dst, Src>>(
      dst, src, dst_indices, src_indices, along, how);
}

/// `dst[dst_indices[i]] = src[src_indices[i]]` along an axis. A pair is skipped if either index is
/// out of range. `dst` may be `src`, and then no row should be both read and written.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status copy_indexed(const view<Dst>& dst, const view<Src>& src, const view<const void>& dst_indices,
                    const view<const void>& src_indices, const axes& along, On on = {}) {
  return plan_copy_indexed(dst, src, dst_indices, src_indices, along)
      .run(detail::output(dst), src.data(), dst_indices.data(), src_indices.data(), on);
}

/// The same with a conversion, whose scales broadcast against `src`.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status copy_indexed(const view<Dst>& dst, const view<Src>& src, const view<const void>& dst_indices,
                    const view<const void>& src_indices, const axes& along, const conversion& how,
                    On on = {}) {
  return plan_copy_indexed(dst, src, dst_indices, src_indices, along, how)
      .run(dst.data(), src.data(), dst_indices.data(), src_indices.data(), on);
}

/// Plans a gather_pages.
template <class Dst, class Src>
gather_pages_plan plan_gather_pages(const view<Dst>& packed, const view<Src>& cache,
                                    const view<const void>& block_table,
                                    const view<const void>& offsets, const axes& along) {
  return detail::make_gather_pages_plan<gather_pages_plan>(packed, cache, block_table, offsets,
                                                           along, false);
}
template <class Dst, class Src>
convert_gather_pages_plan<Dst, Src> plan_gather_pages(const view<Dst>& packed,
                                                      const view<Src>& cache,
                                                      const view<const void>& block_table,
                                                      const view<const void>& offsets,
                                                      const axes& along, const conversion& how) {
  return detail::make_gather_pages_plan<convert_gather_pages_plan<Dst, Src>>(
      packed, cache, block_table, offsets, along, false, how);
}

/// `packed[offsets[s] + t]` is slot `t % slots` of page `block_table[s, t / slots]`. `along` names
/// the cache's axes of pages and of slots. A page that is out of range, or past the table's row,
/// gives zeros. A row of no sequence is left alone.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status gather_pages(const view<Dst>& packed, const view<Src>& cache,
                    const view<const void>& block_table, const view<const void>& offsets,
                    const axes& along, On on = {}) {
  return plan_gather_pages(packed, cache, block_table, offsets, along)
      .run(detail::output(packed), cache.data(), block_table.data(), offsets.data(), on);
}

/// The same with a conversion, whose scales broadcast against `cache`.
template <class Dst, class Src, class On = detail::default_on, class = detail::this_file>
status gather_pages(const view<Dst>& packed, const view<Src>& cache,
                    const view<const void>& block_table, const view<const void>& offsets,
                    const axes& along, const conversion& how, On on = {}) {
  return plan_gather_pages(packed, cache, block_table, offsets, along, how)
      .run(packed.data(), cache.data(), block_table.data(), offsets.data(), on);
}

}  // namespace hipblit
