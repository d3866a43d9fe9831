#pragma once

#include "library_calls.hpp"
#include "typed_pairs.hpp"

namespace bench {

template <std::size_t Pair>
library_calls with_conversion(const workload& job, arenas at, const hb::detail::tuning* tuned) {
#if defined(BENCH_LACKS_PAGES)
  const bool has_pairs = job.element > bytes_of(job.from) || job.dst_element > bytes_of(job.to);
  if (job.on_device == device_step::computes || job.scale_type != dtype::float32 || has_pairs)
    return {};
#endif
  hb::conversion how{job.scale};
  if (job.on_device == device_step::multiplies) how = how.with_device_scale(at.scales);
#if HIPBLIT_VERSION < 300
  if (job.on_device > device_step::multiplies) return {};
#else
  hb::view<const void> scales(at.scales, job.scale_type, job.scales_shape);
  if (job.kind == operation::scatter && job.inner_axis > 0)
    scales = scales.select(static_cast<int>(job.inner_axis), 0);
  if (job.on_device == device_step::quantizes) how = how.quantizing(scales);
  if (job.on_device == device_step::dequantizes) how = how.dequantizing(scales);
#endif
#if !defined(BENCH_LACKS_PAGES)
  if constexpr (Pair == 0) {
    if (job.on_device == device_step::computes)
      how = how.quantizing_dynamically(
          {at.dst + job.written_scales.offset, job.scale_type, job.written_scales.shape});
  }
#endif
  return calls_on_views<destination_of<Pair>, source_of<Pair>>(job, at, tuned, how);
}

}  // namespace bench
