// Instantiates every kernel, for the checks that read what the GPU compilers make of them.

#include <hipblit/hipblit.hpp>

namespace hb = hipblit;

namespace {

template <class Dst, class... Sources>
bool convert_to() {
  return (hb::convert(hb::view<Dst>(), hb::view<Sources>(), {}).ok() && ...);
}

template <class... Types>
bool convert_every_pair() {
  return (convert_to<Types, Types...>() && ...);
}

/// All 49 pairs take minutes to compile, so by default each pair of sizes stands for its types.
bool convert() {
  using std::int16_t, std::int8_t, std::uint16_t, std::uint8_t;
#if defined(EVERY_PAIR)
  return convert_every_pair<uint8_t, int8_t, uint16_t, int16_t, hb::float16, hb::bfloat16, float>();
#elif defined(FEW_PAIRS)
  return convert_to<uint8_t, float>() && convert_to<hb::float16, uint8_t>();
#else
  return convert_to<uint8_t, int8_t, float>() && convert_to<int8_t, hb::bfloat16>() &&
         convert_to<hb::float16, uint8_t>() && convert_to<uint16_t, int16_t>() &&
         convert_to<int16_t, uint16_t>() && convert_to<hb::bfloat16, float>() &&
         convert_to<float, uint8_t, hb::float16, float>();
#endif
}

template <class T>
bool requantize(const hb::view<T>& codes = {}) {
  return hb::concat_requantize(codes, {1, 0}, {codes}, {{1, 0}}, 0).ok();
}

}  // namespace

bool call_everything(const hb::view<std::uint8_t>& bytes) {
  return hb::concat(bytes, {bytes}, 0).ok() &&
         hb::pad_and_stack(bytes, {bytes}, hb::border::wrap).ok() &&
         hb::copy_batch(nullptr, nullptr, nullptr, 1, nullptr, 0).ok() &&
         requantize<std::uint8_t>() && requantize<std::int8_t>() && convert();
}
