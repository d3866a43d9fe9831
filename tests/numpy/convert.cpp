// hipblit's conversions on the host, for test_conversions.py.

#include <hipblit/convert.hpp>

namespace hb = hipblit;

extern "C" bool convert(void* dst, int to, const void* src, int from, std::int64_t count,
                        bool toward_zero) {
  const auto way = toward_zero ? hb::rounding::toward_zero : hb::rounding::nearest_even;
  return hb::convert(hb::view<void>(dst, static_cast<hb::dtype>(to), {count}),
                     hb::view<const void>(src, static_cast<hb::dtype>(from), {count}),
                     hb::conversion{}.with_rounding(way).non_saturating(), hb::host)
      .ok();
}
