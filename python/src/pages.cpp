#include "calls.hpp"

namespace hipblit_torch {

template <class On>
hb::status page_calls<On>::copy_indexed(const output& dst, const input& src,
                                        const input& dst_indices, const input& src_indices,
                                        const hb::axes& along,
                                        [[maybe_unused]] std::optional<int> max_blocks, On on) {
#if defined(HIPBLIT_GPU)
  if (max_blocks)
    return hb::copy_indexed(dst, src, dst_indices, src_indices, along,
                            hb::limited_stream{taken(on).stream, *max_blocks});
#endif
  return hb::copy_indexed(dst, src, dst_indices, src_indices, along, taken(on));
}

template <class On>
hb::status page_calls<On>::gather_pages(const transfer& to, const input& cache, const input& table,
                                        const input& offsets, const hb::axes& along, bool is_new,
                                        On on) {
  return to.run([&](const auto&... how) {
    using plan = std::conditional_t<sizeof...(how) == 0, hb::gather_pages_plan,
                                    hb::convert_gather_pages_plan<void, void>>;
    return hb::detail::make_gather_pages_plan<plan>(to.dst, cache, table, offsets, along, is_new,
                                                    how...)
        .run(to.dst.data(), cache.data(), table.data(), offsets.data(), taken(on));
  });
}

template <class On>
hb::conversion page_calls<On>::computing(const output& scales, std::optional<hb::scale_rule> rule) {
  return rule ? hb::conversion{}.quantizing_dynamically(scales, *rule)
              : hb::conversion{}.quantizing_dynamically(scales);
}

template struct page_calls<own_on>;

#if defined(HIPBLIT_GPU)
void* pinned_address(const void* on_host) {
  return const_cast<void*>(hb::detail::runtime<hb::detail::this_file>::device_pointer(on_host));
}
#endif

}  // namespace hipblit_torch
