#include <hipblit/concat_requantize.hpp>
#include <hipblit/convert.hpp>
#include <numeric>
#include <random>

#include "tests/support/converted.hpp"
#include "tests/support/tunings.hpp"

namespace test {
namespace {

/// Every 16-bit pattern of the source, also transposed, then random pads with random layouts.
template <class Dst, class Src, class Place>
void check_pair() {
  CAPTURE(sizeof(Dst), sizeof(Src));
  {
    std::vector<std::uint16_t> patterns(1 << 16);
    std::iota(patterns.begin(), patterns.end(), 0);
    const std::int64_t count = (2 << 16) / sizeof(Src);
    tensor<Place> src(packed(sizeof(Src), {count}));
    src.memory.write(src.expected = bytes_of(patterns));
    tensor<Place> dst(packed(sizeof(Dst), {count}));
    REQUIRE_OK(hb::convert(dst.template view<Dst>(), src.template view<Src>(), {}, Place::on()));
    check_converted(dst, src, src.form, {}, {type_of<Dst>(), type_of<Src>()});
    REQUIRE_OK(
        hb::convert(dst.template view<Dst>(), src.template view<Src>(), {0.5F, 1.0F}, Place::on()));
    check_converted(dst, src, src.form, {}, {type_of<Dst>(), type_of<Src>(), {0.5F}, {1}});

    const window turned = packed(sizeof(Src), {count / 64, 64}).permuted({1, 0});
    tensor<Place> columns(turned), rows(packed(sizeof(Dst), turned.shape));
    columns.memory.write(columns.expected = src.expected);
    REQUIRE_OK(hb::convert(rows.template view<Dst>(), columns.template view<Src>(), {0.5F, 1.0F},
                           Place::on()));
    check_converted(rows, columns, turned, {}, {type_of<Dst>(), type_of<Src>(), {0.5F}, {1}});
  }

  std::mt19937 random(1);
  const auto between = [&](std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution<std::int64_t>(low, high)(random);
  };
  for (int round = 0; round < 150; ++round) {
    CAPTURE(round);
    const std::int64_t channels = round % 15 == 0 ? 150 : between(1, 5);
    const ints shape = {between(1, 4), between(1, round % 2 == 0 ? 4 : 70), channels};
    const border_spec rule{
        {between(0, 3), between(-1, 9) * between(0, 1), 0}, all_modes[round % 5], {}, 2};
    const ints after = {between(0, 2), rule.before[1] == 0 ? 0 : between(1, 20), 0};
    const auto layout = [&](std::int64_t element, const ints& s) {
      const std::int64_t gap = between(0, 1);
      window form = between(0, 1) == 0
                        ? packed(element, {s[0], s[1] + gap, s[2]})
                        : packed(element, {s[2], s[0], s[1] + gap}).permuted({1, 2, 0});
      form.shape = s;
      if (between(0, 3) == 0) form.strides[static_cast<std::size_t>(between(0, 2))] *= -1;
      form.origin = element * between(0, 8) - form.span().first;
      return form;
    };
    floats scale(static_cast<std::size_t>(round % 3 == 0 ? 1 : channels));
    floats bias(static_cast<std::size_t>(round % 4 == 0 ? 1 : channels));
    for (float& value : scale) value = static_cast<float>(between(-900, 900)) / 255;
    for (float& value : bias) value = static_cast<float>(between(-900, 900)) / 7;

    const tensor<Place> src(layout(sizeof(Src), shape));
    tensor<Place> dst(layout(sizeof(Dst), padded(shape, rule.before, after)), 16);
    const hb::border border = rule.how == mode::constant ? hb::constant(114) : rule.how;
    const hb::detail::tuning tuned = tuning_for_seed(static_cast<std::uint64_t>(round));
    REQUIRE_OK(hb::convert_pad(dst.template view<Dst>(), src.template view<Src>(), rule.before,
                               after, border, {scale, bias}, with_tuning(Place{}, tuned)));
    check_converted(dst, src, src.form, rule, {type_of<Dst>(), type_of<Src>(), scale, bias, 114});
  }
}

TEST_EVERYWHERE(conversions, "typed views convert every 16-bit pattern, in any layout") {
  check_pair<hb::float16, u8, Place>();
  check_pair<float, hb::float16, Place>();
  check_pair<u8, float, Place>();
  check_pair<hb::float8_e4m3fn, hb::bfloat16, Place>();
  check_pair<std::int64_t, double, Place>();
}

TEST_CASE("float16 rounds every tie and its neighbours to even", "[host]") {
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const auto next = static_cast<std::uint16_t>(bits + 1);
    const auto tie =
        static_cast<float>((type_of<hb::float16>().decode(&bits) +
                            std::min(type_of<hb::float16>().decode(&next), real{65536})) /
                           2);
    const bool right = hb::float16(std::nextafter(tie, 0.0F)).bits == bits &&
                       hb::float16(tie).bits == (bits % 2 == 0 ? bits : next) &&
                       hb::float16(std::nextafter(tie, 1e9F)).bits == next;
    if (!right) FAIL("wrong just above " << bits);
  }
  CHECK(hb::float16(-1e30F).bits == 0xfc00);
}

TEST_EVERYWHERE(letterbox, "BGR frames become a letterboxed RGB planar batch in one launch") {
  const tensor<Place> frames(packed(1, {2, 36, 64, 3}));
  tensor<Place> batch(packed(2, {2, 3, 64, 64}));
  const floats scale = {1 / 58.4F, 1 / 57.1F, 1 / 57.4F};
  const floats bias = {-2.1F, -2.0F, -1.8F};
  const auto rgb = frames.template view<u8>().flip(3).permute({0, 3, 1, 2});
  const auto plan =
      hb::plan_convert_make_border(batch.template view<hb::float16>(), rgb, hb::layout::nchw,
                                   {14, 14, 0, 0}, hb::constant(114), {scale, bias});
  CHECK(plan.tiling(Place::on()).launches == 1);
  REQUIRE_OK(plan.run(batch.template view<hb::float16>().data(), rgb.data(), Place::on()));
  const window from{1, {2, 3, 36, 64}, {6912, -1, 192, 3}, 2};
  check_converted(batch, frames, from, {{0, 0, 14, 0}, mode::constant, {}, 1},
                  {type_of<hb::float16>(), type_of<u8>(), scale, bias, 114});
}

TEST_EVERYWHERE(joined_channels, "each part of a concat starts at channel 0, in any layout") {
  const tensor<Place> first(packed(1, {21, 4}));
  const tensor<Place> second(window{1, {33, 4}, {8, 1}, 0});
  const floats scale = {1, 2, 3, 4};
  const floats bias = {0};
  const conversion_spec numbers{type_of<hb::float16>(), type_of<u8>(), scale, bias};
  hb::detail::tuning tuned = as_if_large();
  for (const auto kernel : all_kernels) {
    tuned.forced = kernel;
    tensor<Place> whole(packed(2, {54, 4}));
    REQUIRE_OK(hb::concat(whole.template view<hb::float16>(),
                          std::array{first.template view<u8>(), second.template view<u8>()}, 0,
                          hb::conversion{scale, bias}, with_tuning(Place{}, tuned)));
    converted_check<Place> joined(whole, numbers);
    const border_spec spec{{}, mode::wrap, {}, 1};
    joined.add(whole.form.part(0, 0, 21), first, first.form, spec, {0, 0});
    joined.add(whole.form.part(0, 21, 33), second, second.form, spec, {21, 0});
  }
}

TEST_EVERYWHERE(named_factors, "a scale and a bias can be named, and a constant given after them") {
  const literal<u8, Place> src({1, 2}, {10, 20});
  const support::buffer<std::uint16_t, Place> dst(4);
  const hb::view halves(reinterpret_cast<hb::float16*>(dst.data()), {2, 2});
  const auto padded_by = [&](const hb::border& rule) {
    REQUIRE_OK(hb::convert_pad(halves, src.view, {0, 0}, {1, 0}, rule,
                               hb::conversion{}.with_bias(1.0F).with_scale({2.0F, 3.0F}),
                               Place::on()));
    std::vector<real> values;
    for (const std::uint16_t bits : dst.read())
      values.push_back(type_of<hb::float16>().decode(&bits));
    return values;
  };
  CHECK(padded_by(hb::constant(0)) == std::vector<real>{21, 61, 1, 1});
  CHECK(padded_by(hb::constant(0).after_conversion()) == std::vector<real>{21, 61, 0, 0});
  CHECK(padded_by(hb::constant({-0.5, 300.0}).after_conversion()) ==
        std::vector<real>{21, 61, -0.5, 300});
}

template <class T, class Place>
void check_requantize() {
  std::vector<T> codes;
  for (int q = std::numeric_limits<T>::min(); q <= std::numeric_limits<T>::max(); ++q)
    codes.push_back(static_cast<T>(q));
  const literal<T, Place> all({2, 128}, codes);
  const std::vector<hb::quantization> in = {
      {0.5F, 3}, {0.25F, 100}, {0.0371F, 0}, {1e30F, 17}, {0.1F, 127}};
  std::vector<hb::view<const T>> sources(in.size(), all.view);
  sources[4] = all.view.flip(1);

  for (const hb::quantization out :
       {hb::quantization{1, 1}, hb::quantization{0.5F, 3}, hb::quantization{0.0713F, 64}}) {
    const literal<T, Place> dst({2, 640});
    REQUIRE_OK(hb::concat_requantize(dst.view, out, sources, in, 1, Place::on()));
    std::vector<T> expected;
    for (std::size_t i = 0; i < 1280; ++i) {
      const std::size_t input = i % 640 / 128;
      const T q = codes[i / 640 * 128 + (input == 4 ? 127 - i % 128 : i % 128)];
      expected.push_back(reference_requantize(q, in[input], out));
    }
    CHECK(dst.read() == expected);
  }
}

TEST_EVERYWHERE(requantize, "all 256 codes are requantized by the formula") {
  check_requantize<u8, Place>();
  check_requantize<std::int8_t, Place>();
}

TEST_EVERYWHERE(requantize_orders, "ties are requantized as Arm does, or as ONNX and PyTorch do") {
  const literal<u8, Place> src({6}, {0, 1, 2, 3, 4, 5});
  const literal<u8, Place> dst({6});
  REQUIRE_OK(hb::concat_requantize(dst.view, {0.5F, 1}, {src.view}, {{0.25F, 0}}, 0, Place::on()));
  CHECK(dst.read() == std::vector<u8>{1, 2, 2, 2, 3, 4});
  REQUIRE_OK(hb::concat_requantize(dst.view, {0.5F, 1}, {src.view}, {{0.25F, 0}}, 0,
                                   hb::requantize_order::round_then_add, Place::on()));
  CHECK(dst.read() == std::vector<u8>{1, 1, 2, 3, 3, 3});
}

}  // namespace
}  // namespace test
