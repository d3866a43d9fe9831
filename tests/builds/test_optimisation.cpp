// How a file is optimised changes no result.

#include <numeric>

#include "calls.hpp"
#include "tests/support/float_reference.hpp"
#include "tests/support/resize_reference.hpp"
#include "tests/support/tensor.hpp"

namespace test {
namespace {

template <class Place>
constexpr on own = std::is_same_v<Place, support::on_host> ? on::host : on::null_stream;

template <class Place>
void check_moves(const calls& build, on where, std::int64_t width) {
  CAPTURE(where, width);
  const tensor<Place> image(packed(1, {9, width, 3}, 1));
  const window planes = image.form.permuted({2, 0, 1});
  tensor<Place> copied(packed(1, image.form.shape), 16);
  tensor<Place> planar(packed(1, planes.shape), 16);
  tensor<Place> bordered(packed(1, {13, width + 4, 3}), 16);
  tensor<Place> pair(packed(1, {9, 2 * width, 3}), 16);
  copied.expect(image);
  planar.expect(planar.form, image, planes);
  bordered.expect(image, {{2, 2, 0}, mode::reflect101});
  for (const std::int64_t x : {std::int64_t{0}, width})
    pair.expect(pair.form.part(1, x, width), image, image.form);

  REQUIRE_OK(build.copy(copied.view(), image.view(), where));
  REQUIRE_OK(build.copy(planar.view(), image.view(planes), where));
  REQUIRE_OK(build.reflect_by_two(bordered.view(), image.view(), where));
  REQUIRE_OK(build.side_by_side(pair.view(), image.view(), image.view(), where));
  for (const tensor<Place>* each : {&copied, &planar, &bordered, &pair}) REQUIRE_AS_EXPECTED(*each);
}

TEST_EVERYWHERE(without_optimisation, "copy, border and concat work at -O0 and with -fno-inline") {
  for (const calls* build : {&unoptimised, &not_inlined}) {
    for (const std::int64_t width : {7, 401}) {
      check_moves<Place>(*build, own<Place>, width);
      if (own<Place> != on::host) check_moves<Place>(*build, on::null_stream_as_if_large, width);
    }
  }
}

/// What `call(dst, src)` makes of floats with these bits, as the bits of `Dst`.
template <class Place, class Dst, class Bits, class Call>
std::vector<Bits> converted(const std::vector<std::uint32_t>& floats, Call call) {
  const support::buffer<std::uint32_t, Place> src(floats);
  const support::buffer<Bits, Place> dst(floats.size());
  REQUIRE_OK(call(hb::view(reinterpret_cast<Dst*>(dst.data()), {dst.size()}),
                  hb::view(reinterpret_cast<const float*>(src.data()), {src.size()})));
  return dst.read();
}

TEST_EVERYWHERE(fast_conversions, "-ffast-math keeps NaN, infinity, -0 and subnormal numbers") {
  const auto convert = [](auto dst, auto src) { return fast_math::convert(dst, src, own<Place>); };
  const auto halve = [](auto dst, auto src) {
    return fast_math::scale(dst, src, 0.5F, own<Place>);
  };
  const std::vector<std::uint32_t> special = {0x7fffffff, 0x7f800000, 0xff800000, 0x80000000,
                                              0x00410000};
  CHECK(converted<Place, std::int8_t, std::int8_t>(special, convert) ==
        std::vector<std::int8_t>{0, 127, -128, 0, 0});
  const auto brains = converted<Place, hb::bfloat16, std::uint16_t>(special, convert);
  CHECK((brains[0] & 0x7fff) > 0x7f80);
  CHECK(std::vector(brains.begin() + 1, brains.end()) ==
        std::vector<std::uint16_t>{0x7f80, 0xff80, 0x8000, 0x0041});
  CHECK(converted<Place, float, std::uint32_t>({0x80000000, 0x00800000, 3, 0x80000005}, halve) ==
        std::vector<std::uint32_t>{0x80000000, 0x00400000, 2, 0x80000002});
}

TEST_EVERYWHERE(fast_requantizing, "-ffast-math changes no requantized code") {
  std::vector<u8> codes(256);
  std::iota(codes.begin(), codes.end(), 0);
  const literal<u8, Place> src({256}, codes);
  const literal<u8, Place> dst({256});
  for (int i = 0; i < 1600; ++i) {
    const int row = i / 40;
    const hb::quantization in{static_cast<float>(1 + i % 40) / 100, i % 7};
    const hb::quantization out{static_cast<float>(1 + row) / 100, i % 5};
    std::vector<u8> expected;
    for (const u8 code : codes) expected.push_back(reference_requantize(code, in, out));
    REQUIRE_OK(fast_math::requantize(dst.view, out, src.view, in, own<Place>));
    REQUIRE(dst.read() == expected);
  }
}

TEST_EVERYWHERE(fast_resizing, "-ffast-math changes no resized byte") {
  for (int i = 0; i < 60; ++i) {
    const auto way = static_cast<filter>(i % 5);
    const bitmap image = bitmap{0, 0, 3}.drawn(
        1 + i * 7 % 45, 1 + i * 31 % 200,
        [](int y, int x, int c) { return (y * 83 + x * x * 7 + c * 101) % 256; });
    const bitmap wanted = reference_resize(image, 1 + i * 11 % 30, 1 + i * 17 % 120, way);
    const literal<u8, Place> src({image.height, image.width, 3},
                                 {image.values.begin(), image.values.end()});
    const literal<u8, Place> dst({wanted.height, wanted.width, 3});
    REQUIRE_OK(fast_math::resize(dst.view, src.view, way, own<Place>));
    REQUIRE((dst.read() == std::vector<u8>(wanted.values.begin(), wanted.values.end())));
  }
}

TEST_CASE("-ffast-math changes no refusal and no constant", "[host]") {
  hb::float16 half{};
  const auto filled = [&](double value) {
    REQUIRE_OK(fast_math::fill({&half, {}}, value));
    return half.bits;
  };
  CHECK(filled(-HUGE_VAL) == 0xfc00);
  CHECK(filled(std::nan("")) == 0x7e00);
  CHECK(filled(-0.0) == 0x8000);
  CHECK_REFUSED(invalid_argument, "does not fit", fast_math::fill({&half, {}}, 1e5));

  float value = 1;
  u8 code = 1;
  for (const float bad : {NAN, INFINITY}) {
    CHECK_REFUSED(invalid_argument, "must be finite",
                  fast_math::scale({&value, {}}, {&value, {}}, bad, on::host));
    CHECK_REFUSED(invalid_argument, "not finite",
                  fast_math::requantize({&code, {1}}, {bad, 0}, {&code, {1}}, {1, 0}, on::host));
  }
}

}  // namespace
}  // namespace test
