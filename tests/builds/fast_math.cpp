// Compiled with -ffast-math.

#include "calls.hpp"

namespace test::fast_math {

namespace hb = hipblit;

hb::status convert(const hb::view<std::int8_t>& dst, const hb::view<const float>& src, on where) {
  return call_on(where, [&](auto stream) { return hb::convert(dst, src, {}, stream); });
}

hb::status convert(const hb::view<hb::bfloat16>& dst, const hb::view<const float>& src, on where) {
  return call_on(where, [&](auto stream) { return hb::convert(dst, src, {}, stream); });
}

hb::status scale(const hb::view<float>& dst, const hb::view<const float>& src, const float& factor,
                 on where) {
  return call_on(where, [&](auto stream) { return hb::convert(dst, src, {factor}, stream); });
}

hb::status requantize(const hb::view<std::uint8_t>& dst, const hb::quantization& out,
                      const hb::view<const std::uint8_t>& src, const hb::quantization& in,
                      on where) {
  return call_on(
      where, [&](auto stream) { return hb::concat_requantize(dst, out, {src}, {in}, 0, stream); });
}

hb::status resize(const hb::view<std::uint8_t>& dst, const hb::image& src, hb::filter way,
                  on where) {
  return call_on(where, [&](auto stream) { return hb::resize(dst, src, way, stream); });
}

hb::status fill(const hb::view<hb::float16>& dst, const double& value) {
  return hb::fill(dst, value, hb::host);
}

}  // namespace test::fast_math
