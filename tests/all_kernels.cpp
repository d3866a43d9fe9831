// Instantiates every kernel, for the checks that read what the GPU compilers make of them.

#include <hipblit/hipblit.hpp>

namespace hb = hipblit;

namespace {

template <class... Types>
struct conversions {
  template <class Dst>
  static bool to() {
    return (hb::convert(hb::view<Dst>(), hb::view<Types>(), {}).ok() && ...);
  }
  static bool all() { return (to<Types>() && ...); }
};

template <class T>
bool requantize(const hb::view<T>& codes = {}) {
  return hb::concat_requantize(codes, {1, 0}, {codes}, {{1, 0}}, 0).ok();
}

}  // namespace

bool call_everything(const hb::view<std::uint8_t>& bytes) {
  return hb::concat(bytes, {bytes}, 0).ok() &&
         hb::pad_and_stack(bytes, {bytes}, hb::border::wrap).ok() &&
         hb::copy_batch(nullptr, nullptr, nullptr, 1, nullptr, 0).ok() &&
         requantize<std::uint8_t>() && requantize<std::int8_t>() &&
         conversions<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, hb::float16,
                     hb::bfloat16, float>::all();
}
