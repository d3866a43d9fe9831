// Instantiates every kernel, for the checks that read what the GPU compilers make of them.

#include <hipblit/hipblit.hpp>

namespace hb = hipblit;

bool call_everything(const hb::view<std::uint8_t>& bytes, const hb::view<hb::float16>& halves,
                     const hb::view<float>& floats) {
  return hb::concat(bytes, {bytes}, 0).ok() &&
         hb::pad_and_stack(bytes, {bytes}, hb::border::wrap).ok() &&
         hb::copy_batch(nullptr, nullptr, nullptr, 1, nullptr, 0).ok() &&
         hb::convert(halves, bytes, {}).ok() && hb::convert(bytes, floats, {}).ok() &&
         hb::convert(floats, halves, {}).ok() &&
         hb::concat_requantize(bytes, {1, 0}, {bytes}, {{1, 0}}, 0).ok();
}
