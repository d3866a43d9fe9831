// Conversions whose scales and zero points are on the device. They take run-time types here.

#include <hipblit/hipblit.hpp>

#include "tests/support/random_cases.hpp"

namespace test {
namespace {

using any_view = hb::view<void>;
using byte_list = std::vector<u8>;

template <class Code, class Place>
std::vector<Code> quantized(const floats& values, float scale, int zero_point = 0) {
  const literal<float, Place> src({static_cast<std::int64_t>(values.size())}, values);
  const literal<float, Place> scales({}, {scale});
  const literal<Code, Place> zero({}, {static_cast<Code>(static_cast<float>(zero_point))});
  const literal<Code, Place> dst({src.view.size()});
  REQUIRE_OK(hb::convert(any_view(dst.view), any_view(src.view),
                         hb::conversion{}.quantizing(scales.view, zero.view), Place::on()));
  return dst.read();
}

TEST_EVERYWHERE(zero_point_after_rounding, "the zero point is added after rounding") {
  CHECK(quantized<u8, Place>({0.5F, 1.5F, 2.5F, -0.5F}, 1, 1) == byte_list{1, 3, 3, 1});
}

TEST_EVERYWHERE(true_division, "quantizing divides, and does not multiply by an inverse") {
  CHECK(bytes_of(quantized<hb::float8_e4m3fn, Place>({9.75F}, 13.0F / 448)) == byte_list{122});
}

TEST_EVERYWHERE(odd_scales, "a zero, infinite or NaN scale gives what IEEE's division does") {
  const floats values = {-1, 0, 1, INFINITY};
  CHECK(quantized<u8, Place>(values, 0, 7) == byte_list{0, 0, 255, 255});
  CHECK(quantized<u8, Place>(values, INFINITY, 7) == byte_list{7, 7, 7, 0});
  CHECK(quantized<u8, Place>(values, NAN, 7) == byte_list{0, 0, 0, 0});
  CHECK(quantized<u8, Place>(values, -0.5F, 7) == byte_list{9, 7, 5, 0});
}

/// Every code of `from`, or for float32 those that lie at and beside the ties of bfloat16's codes.
byte_list every_code(const number_type& from) {
  byte_list bytes;
  for (std::uint32_t i = 0; i < 65536; ++i) {
    const std::uint32_t code = from.bytes == 4 ? (i << 16) + i % 3 - 1 : i;
    for (int byte = 0; byte < from.bytes; ++byte)
      bytes.push_back(static_cast<u8>(code >> 8 * byte));
  }
  return bytes;
}

/// Each of a few scales has a row of all the codes. `Dst` and `Src` are those types, or void.
template <class Place, class Dst = void, class Src = void>
void check_every_code(const number_type& to, const number_type& from, bool quantizes,
                      const floats& each) {
  const auto rows = static_cast<std::int64_t>(each.size());
  const std::int64_t count = from.bytes == 1 ? 256 : 65536;
  tensor<Place> src(window{from.bytes, {rows, count}, {0, from.bytes}});
  std::copy_n(every_code(from).begin(), src.expected.size(), src.expected.begin());
  src.memory.write(src.expected);
  tensor<Place> scales(packed(4, {rows, 1}));
  scales.memory.write(scales.expected = bytes_of(each));
  const number_type& code = quantizes ? to : from;
  tensor<Place> zeros(packed(code.bytes, {rows, 1}));
  std::fill_n(zeros.expected.begin(), code.bytes, 0);
  zeros.memory.write(zeros.expected);

  conversion_spec spec{to, from};
  spec.on_device = quantizes ? device_step::quantizes : device_step::dequantizes;
  spec.operands = {{{scales.expected.data(), {4, {}, {4, 0}}},
                    {zeros.expected.data(), {code.bytes, {}, {code.bytes, 0}}}}};
  const hb::view<float> scale = scales.template view<float>();
  const hb::conversion how = quantizes ? spec.how().quantizing(scale, view_as(zeros, code))
                                       : spec.how().dequantizing(scale, view_as(zeros, code));
  tensor<Place> dst(packed(to.bytes, {rows, count}));
  REQUIRE_OK(hb::convert(view_as<Dst>(dst, to), view_as<Src>(src, from), how, Place::on()));
  check_converted(dst, src, src.form, {}, spec);

  // A pair has an Op of its own for these. Each half writes half of the one row.
  if constexpr (std::is_void_v<Dst>) {
    if (!quantizes || rows > 1) return;
    tensor<Place> cache(packed(to.bytes, {rows, count}));
    const literal<int, Place> slot({1}, {0});
    const auto half = [&](const any_view& all, int i) {
      return all.reshape({1, 2, -1}).select(1, i);
    };
    const any_view caches = view_as(cache, to), values = view_as(src, from);
    REQUIRE_OK(hb::scatter_pair({half(caches, 0), half(caches, 1)},
                                {half(values, 0), half(values, 1)}, slot.view, 0, {how, how},
                                Place::on()));
    check_converted(cache, src, src.form, {}, spec);
  }
}

template <class Place>
void check_every_type(const floats& scales) {
  for (const int code : {1, 2, 3, 4, 13, 14, 15, 16}) {
    for (const int value : {9, 10, 11}) {
      check_every_code<Place>(number_types[code], number_types[value], true, scales);
      check_every_code<Place>(number_types[value], number_types[code], false, scales);
    }
  }
}

TEST_EVERYWHERE(every_quantized_code, "every code of every type is quantised by the definition") {
  check_every_type<Place>({13.0F / 448});
  check_every_code<Place, hb::float8_e4m3fnuz, hb::bfloat16>(type_of<hb::float8_e4m3fnuz>(),
                                                             type_of<hb::bfloat16>(), true, {1});
  check_every_code<Place, hb::bfloat16, hb::float8_e4m3fn>(
      type_of<hb::bfloat16>(), type_of<hb::float8_e4m3fn>(), false, {1, 3e37F});
}

TEST_EVERYWHERE_TAGGED(every_code_and_scale, "so it is with scales of every kind", "[.][large]",
                       "[large-gpu]") {
  check_every_type<Place>({1, 3, 0x1.fffffep-7F, 1e-30F, 1e30F, 1e-42F, -0.1F});
}

TEST_EVERYWHERE(keys_and_values,
                "keys and values go to caches of different layouts in one launch") {
  // [pages, heads, slots, dim] and [pages, heads, dim, slots]
  const literal<std::int8_t, Place> key_cache({2, 2, 2, 2});
  const literal<std::int8_t, Place> value_cache({2, 2, 2, 2});
  const literal<float, Place> rows({2, 2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8});
  const literal<float, Place> scales({3, 1}, {1, 0.5F, 0.25F});
  const literal<int, Place> slots({2}, {3, 0});
  const auto call = [&](const hb::conversion& second) {
    const auto plan =
        hb::plan_scatter_pair({any_view(key_cache.view), any_view(value_cache.view)},
                              {any_view(rows.view.select(0, 0)), any_view(rows.view.select(0, 1))},
                              slots.view, {hb::axes{0, 2}, hb::axes{0, 3}},
                              {hb::conversion{}.quantizing(scales.view.slice(0, 0, 2)), second});
    REQUIRE_OK(plan.run(key_cache.data(), value_cache.data(), rows.data(), rows.data() + 8,
                        slots.data(), Place::on()));
    return plan.tiling(Place::on()).launches;
  };
  using values = std::vector<std::int8_t>;
  CHECK(call(hb::conversion{}.quantizing(scales.view.select(0, 2))) == 1);
  CHECK(key_cache.read() == values{5, 6, 99, 99, 14, 16, 99, 99, 99, 99, 1, 2, 99, 99, 6, 8});
  CHECK(value_cache.read() == values{20, 99, 24, 99, 28, 99, 32, 99, 99, 4, 99, 8, 99, 12, 99, 16});
  CHECK(call(hb::conversion{-1.0F}) == 2);
  CHECK(value_cache.read() ==
        values{-5, 99, -6, 99, -7, 99, -8, 99, 99, -1, 99, -2, 99, -3, 99, -4});
}

TEST_EVERYWHERE(mixed_lists, "a braced list that converts may have several types") {
  const literal<u8, Place> bytes({2}, {1, 200});
  const literal<double, Place> doubles({1}, {-2.5});
  const literal<float, Place> joined({3});
  REQUIRE_OK(
      hb::concat(joined.view, {bytes.view, doubles.view}, 0, hb::conversion{2.0F}, Place::on()));
  CHECK(joined.read() == floats{2, 400, -5});
  REQUIRE_OK(hb::split({doubles.view, bytes.view}, joined.view, 0, {}, Place::on()));
  CHECK(doubles.read() == std::vector{2.0});
  CHECK(bytes.read() == byte_list{255, 0});

  const literal<float, Place> pairs({2, 2});
  REQUIRE_OK(hb::stack(pairs.view, {bytes.view, joined.view.slice(0, 1, 3)}, 1,
                       hb::conversion{}.with_scale({1, 2}), Place::on()));
  CHECK(pairs.read() == floats{255, 800, 0, -10});
  REQUIRE_OK(hb::pad_and_stack(pairs.view, {doubles.view, bytes.view},
                               hb::constant(7).after_conversion(), {}, Place::on()));
  CHECK(pairs.read() == floats{2, 7, 255, 0});
  const hb::view<u8> planes = bytes.view.reshape({2, 1, 1});
  REQUIRE_OK(hb::concat_width(pairs.view.reshape({2, 1, 2}), {planes, planes}, hb::layout::nchw,
                              hb::conversion{1.0F, {1, 2}}, Place::on()));
  CHECK(pairs.read() == floats{256, 256, 2, 2});
}

TEST_EVERYWHERE(float8_zero_point, "the zero point of an 8-bit float is not used either way") {
  using fp8 = hb::float8_e4m3fn;
  const literal<float, Place> values({2}, {1, 2}), back({2}), one({}, {1});
  const literal<fp8, Place> coded({2}), two({}, {fp8(2.0F)});
  REQUIRE_OK(hb::convert(any_view(coded.view), any_view(values.view),
                         hb::conversion{}.quantizing(one.view, two.view), Place::on()));
  REQUIRE_OK(hb::convert(any_view(back.view), any_view(coded.view),
                         hb::conversion{}.dequantizing(one.view, two.view), Place::on()));
  CHECK(back.read() == floats{1, 2});
}

TEST_EVERYWHERE(valueless_border, "a border that was given no value stands for zero") {
  const literal<u8, Place> table({2, 1}, {129, 130}), zero({}, {128}), coded({2, 1});
  const literal<float, Place> scales({2, 1}, {2, 2}), rows({2, 1});
  const literal<int, Place> indices({2}, {1, 5});
  const auto gather = [&](const auto& dst, const auto& src, const hb::border& rule,
                          const hb::conversion& how) {
    REQUIRE_OK(hb::gather(any_view(dst.view), any_view(src.view), indices.view, 0, rule, how,
                          Place::on()));
    return dst.read();
  };
  const hb::view<float> one = scales.view.select(0, 0);
  for (const hb::view<float>& scale : std::vector{one, scales.view}) {
    const hb::conversion how = hb::conversion{}.dequantizing(scale, zero.view);
    CHECK(gather(rows, table, mode::constant, how.with_bias(3)) == floats{7, 3});
    CHECK(gather(rows, table, mode::constant, how) == floats{4, 0});
    CHECK(gather(coded, scales, mode::constant, hb::conversion{}.quantizing(scale, zero.view)) ==
          byte_list{129, 128});
  }
  CHECK(gather(rows, table, hb::constant(0), hb::conversion{}.dequantizing(one, zero.view)) ==
        floats{4, -256});
}

TEST_EVERYWHERE(empty_sequence, "an empty sequence is zeros in the modes that have no constant") {
  const literal<u8, Place> rows({1}, {5});
  const literal<int, Place> offsets({3}, {0, 0, 1});
  const literal<float, Place> batch({2, 2});
  REQUIRE_OK(hb::pad_sequences(any_view(batch.view), any_view(rows.view), offsets.view,
                               mode::replicate, hb::conversion{}.with_bias(1), Place::on()));
  CHECK(batch.read() == floats{0, 0, 6, 6});
}

TEST_EVERYWHERE(stacked_scales, "a stack's scale fits each source, or the stack, but not both") {
  const literal<u8, Place> ones({3}, {1, 1, 1});
  const literal<float, Place> scales({3}, {1, 2, 3}), out({9});
  const auto stack = [&](std::int64_t width, const hb::view<float>& scale) {
    const hb::view<u8> part = ones.view.slice(0, 0, width);
    return hb::stack(any_view(out.view.slice(0, 0, 3 * width).reshape({width, 3})),
                     {part, part, part}, 1, hb::conversion{}.dequantizing(scale), Place::on());
  };
  CHECK_REFUSED(shape_mismatch, "fits each source and also the stack", stack(3, scales.view));
  REQUIRE_OK(stack(3, scales.view.unsqueeze(1)));
  CHECK(out.read() == floats{1, 1, 1, 2, 2, 2, 3, 3, 3});
  REQUIRE_OK(stack(2, scales.view));
  CHECK(out.read() == floats{1, 2, 3, 1, 2, 3, 3, 3, 3});
  REQUIRE_OK(stack(2, scales.view.slice(0, 1, 3)));
  CHECK(out.read() == floats{2, 2, 2, 3, 3, 3, 3, 3, 3});
}

TEST_CASE("a scale or a zero point that does not suit its call is refused by name", "[host]") {
  using place = support::on_host;
  const literal<float, place> src({2, 3});
  const literal<u8, place> dst({2, 3});
  const literal<float, place> two({2});
  const literal<std::int8_t, place> zero({1});
  const hb::view<float> one = two.view.slice(0, 0, 1);
  const auto convert = [&](const hb::conversion& how) {
    return hb::convert(any_view(dst.view), any_view(src.view), how, hb::host);
  };
  const hb::conversion plain;
  CHECK_REFUSED(shape_mismatch, "the scale is [2], which does not broadcast",
                convert(plain.quantizing(two.view)));
  CHECK_REFUSED(invalid_argument, "the zero point holds int8, but the quantised type is uint8",
                convert(plain.quantizing(one, zero.view)));
  CHECK_REFUSED(invalid_argument, "the scale holds int8", convert(plain.quantizing(zero.view)));
  CHECK_REFUSED(invalid_argument, "not from float32 to uint8", convert(plain.dequantizing(one)));
  CHECK_REFUSED(invalid_argument, "only one of",
                convert(plain.quantizing(one).with_device_scale(one.data())));
  CHECK_REFUSED(invalid_argument, "the scale",
                convert(plain.quantizing(hb::view<float>(nullptr, {1}))));
  CHECK_REFUSED(overlap, "the zero point", convert(plain.quantizing(one, dst.view.select(0, 0))));
  CHECK(dst.read() == byte_list(6, 99));

  const auto blocks = hb::plan_convert(any_view(nullptr, dtype::int8, {4096, 128, 32}),
                                       any_view(nullptr, dtype::float16, {4096, 128, 32}),
                                       plain.quantizing(hb::view<float>(nullptr, {4096, 128, 1})));
  CHECK(blocks.tiling(hb::host).launches == 1);
}

#if defined(HIPBLIT_GPU)
/// Counts the quotients of numbers from 1 to 2 that are not the nearest float. A remainder is
/// exact, and scaling by powers of two changes no step, so these stand for all that are moderate.
__global__ void count_wrong_quotients(unsigned step, unsigned* wrong) {
  constexpr unsigned one = 0x3f800000, fractions = 1 << 23;
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const auto by = hb::detail::divisor::of(__uint_as_float(one + thread));
  unsigned found = 0;
  for (unsigned x = one + thread % step; x < one + fractions; x += step) {
    const float remainder = fmaf(by.quotient(__uint_as_float(x)), by.value, -__uint_as_float(x));
    found += fabsf(remainder) < by.value * (x < one + thread ? 0x1p-25F : 0x1p-24F) ? 0U : 1U;
  }
  if (found > 0) atomicAdd(wrong, 1U);
}

TEST_CASE("a division by a reused inverse is exact for every divisor", "[large-gpu][division]") {
  const support::buffer<unsigned> wrong(std::vector{0U});
  count_wrong_quotients<<<1 << 15, 256>>>(
      static_cast<unsigned>(setting("HIPBLIT_DIVIDEND_STEP", 251)), wrong.data());
  CHECK(wrong.read()[0] == 0);
}
#endif

}  // namespace
}  // namespace test
