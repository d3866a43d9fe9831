// Instantiates every kernel, for the checks that read what the GPU compilers make of them.

#include <hipblit/hipblit.hpp>

namespace hb = hipblit;

namespace {

template <class Dst, class... Sources>
bool convert_to() {
  return (hb::convert(hb::view<Dst>(), hb::view<Sources>(), {}).ok() && ...);
}

template <class Dst, class Src, class... How>
bool look_up(const How&... how) {
  const hb::view<Dst> dst;
  const std::array<hb::view<Src>, 1> src;
  const hb::view<int> indices;
  return hb::gather(dst, src[0], indices, 0, hb::border::wrap, how...).ok() &&
         hb::crop_batch(dst, src[0], indices, hb::border::wrap, how...).ok() &&
         hb::pad_and_stack(dst, src, hb::border::wrap, how...).ok() &&
         hb::concat(dst, src, 0, how...).ok();
}

template <class Dst, class Src, class... How>
bool move_pages(const How&... how) {
  const hb::view<int> indices;
  return hb::copy_indexed(hb::view<Dst>(), hb::view<Src>(), indices, indices, 0, how...).ok() &&
         hb::gather_pages(hb::view<Dst>(), hb::view<Src>(), indices, indices, 0, how...).ok();
}

/// Each pair of types has kernels of its own, so a pair of sizes stands for all its types.
bool convert() {
  using std::int16_t, std::int8_t, std::uint8_t;
  bool ok = hb::resize(hb::view<hb::float16>(), hb::view<uint8_t>(), {}, hb::conversion{}).ok() &&
            hb::convert(hb::view<uint8_t>(), hb::view<float>(),
                        hb::conversion{}.quantizing_dynamically({}))
                .ok() &&
            look_up<hb::float16, uint8_t>(hb::conversion{});
#if !defined(FEW_PAIRS)
  const hb::view<hb::float8_e4m3fn> codes;
  const hb::view<hb::bfloat16> rows;
  ok = ok && convert_to<void, void>() && convert_to<hb::float16, uint8_t, float>() &&
       convert_to<int8_t, uint8_t>() && convert_to<hb::bfloat16, int16_t>() &&
       convert_to<float, uint8_t, hb::float16, float, double>() &&
       convert_to<std::int64_t, int>() &&
       look_up<hb::float8_e4m3fn, hb::bfloat16>(hb::conversion{}) &&
       hb::scatter_pair({codes, codes}, {rows, rows}, rows, 0, {{}, {}}).ok() &&
       convert_to<hb::bfloat16, hb::float8_e4m3fn>() &&
       move_pages<hb::bfloat16, hb::float8_e4m3fn>(hb::conversion{});
#endif
  return ok;
}

}  // namespace

bool call_everything(const hb::view<std::uint8_t>& bytes) {
  return hb::scatter_pair({bytes, bytes}, {bytes, bytes}, bytes, 0).ok() && look_up<char, char>() &&
         move_pages<char, char>() &&
         hb::copy_batch(nullptr, nullptr, nullptr, 1, nullptr, 0).ok() &&
         hb::concat_requantize(bytes, {1, 0}, {bytes}, {{1, 0}}, 0).ok() && convert();
}
