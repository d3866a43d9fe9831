// Calls that must give the right value or a refusal, and never a wrong value with an ok status.

#include <cmath>
#include <hipblit/hipblit.hpp>
#include <numeric>

#include "tests/support/limits_executor.hpp"
#include "tests/support/tensor.hpp"

namespace test {
namespace {

template <class T, class Place>
hb::view<void> held_as(const literal<T, Place>& bits, hb::dtype type) {
  return {bits.data(), type, bits.view.shape()};
}

TEST_EVERYWHERE(no_punning, "only an untyped view moves bits between types") {
  const literal<std::uint16_t, Place> one({1}, {0x3f80});
  const literal<std::uint16_t, Place> out({1});
  const literal<int, Place> zero({2}, {0, 1});
  const hb::view<void> src = held_as(one, hb::dtype::bfloat16);
  const hb::view<void> dst = held_as(out, hb::dtype::float16);
  const hb::view<int> index = zero.view.slice(0, 0, 1);
  const auto on = Place::on();
  for (const hb::status& result :
       {hb::copy(dst, src, on), hb::pad(dst, src, {0}, {0}, mode::wrap, on),
        hb::copy_make_border(dst.unsqueeze(0), src.unsqueeze(0), hb::layout::nhwc, {0, 0, 0, 0},
                             mode::wrap, on),
        hb::concat(dst, {src}, 0, on), hb::stack(dst.unsqueeze(0), {src}, 0, on),
        hb::split({dst}, src, 0, on), hb::pad_and_stack(dst.unsqueeze(0), {src}, mode::wrap, on),
        hb::gather(dst, src, index, 0, mode::wrap, on), hb::scatter(dst, src, index, 0, on),
        hb::crop_batch(dst.unsqueeze(0), src, index.unsqueeze(0), mode::wrap, on),
        hb::pad_sequences(dst.unsqueeze(0), src, zero.view, mode::wrap, on),
        hb::pack_sequences(dst, src.unsqueeze(0), zero.view, on)}) {
    for (const char* words : {"holds bfloat16", "holds float16", "convert"})
      CHECK_REFUSED(invalid_argument, words, result);
  }
  const hb::view<blob<2>> pairs(reinterpret_cast<blob<2>*>(one.data()), {1});
  CHECK_REFUSED(invalid_argument, "not a number", hb::copy(dst, pairs, on));
  CHECK(out.read()[0] == 99);
  REQUIRE_OK(hb::copy(dst, hb::untyped_view(one.data(), 2, {1}).flip(0), on));
  CHECK(out.read()[0] == 0x3f80);
}

TEST_EVERYWHERE(integer_constants, "an unsigned constant is a value, and not bits") {
  const literal<std::uint16_t, Place> half({1});
  const literal<u8, Place> byte({1});
  REQUIRE_OK(hb::fill(held_as(half, hb::dtype::float16), std::uint16_t{2000}, Place::on()));
  REQUIRE_OK(hb::fill(held_as(byte, hb::dtype::float8_e4m3fn), u8{1}, Place::on()));
  CHECK(half.read()[0] == 0x67d0);
  CHECK(byte.read()[0] == 0x38);
  CHECK_REFUSED(invalid_argument, "200 does not fit",
                hb::fill(held_as(byte, hb::dtype::int8), u8{200}, Place::on()));
  CHECK_REFUSED(invalid_argument, "not of the element's type",
                hb::fill(held_as(half, hb::dtype::float16), blob<2>{{1, 2}}, Place::on()));
}

TEST_CASE("views that the search cannot tell apart are refused", "[host]") {
  const auto copied = [](const hb::view<u8>& dst, const hb::view<u8>& src) {
    limits_executor::tally seen;
    const hb::status result =
        hb::copy(dst, src, limits_executor{{}, &seen, &hb::detail::tuning_table[0]});
    CHECK(seen.launches == 0);
    return result;
  };
  const hb::dims shape{400, 400, 400};
  const hb::view<u8> dst(imagined(0), shape, {100000000019, 200000011, 400009});
  const hb::view<u8> src(imagined(0) + 77777, shape, {99700000079, 100300000081, 1100000003});
  CHECK_REFUSED(overlap, "could not tell whether the destination overlaps the source",
                copied(dst, src));
  const hb::view<u8> tangled(imagined(0), {300, 300, 300, 300},
                             {900719925473, 700719025001, 500310925453, 301019925481});
  CHECK_REFUSED(overlap, "overlaps itself",
                copied(tangled, hb::view<u8>(imagined(1), tangled.shape())));
}

TEST_CASE("columns of differing strides are told apart, or refused with a reason", "[host]") {
  constexpr std::int64_t count = 10000;
  const auto split = [&](auto stride_of) {
    std::vector<hb::view<u8>> outputs;
    for (std::int64_t i = 0; i < count; ++i)
      outputs.push_back({imagined(0) + i, {2, 1}, {stride_of(i), 1}});
    limits_executor::tally seen;
    return hb::split(outputs, hb::view<u8>(imagined(1), {2, count}), 1,
                     limits_executor{{}, &seen, &hb::detail::tuning_table[0]});
  };
  REQUIRE_OK(split([](std::int64_t i) { return count * (1 + i); }));
  CHECK_REFUSED(overlap, "could not tell",
                split([](std::int64_t i) { return 100 * count + i * 7919 % count * count - i; }));
}

TEST_CASE("8-bit floats that have no infinity saturate", "[host]") {
  const auto codes = [](hb::dtype type, const hb::conversion& how) {
    const std::vector<float> values = {465, -1000, 1e6F, -INFINITY};
    std::vector<u8> found(4);
    REQUIRE_OK(hb::convert(hb::view<void>(found.data(), type, {4}), hb::view(values.data(), {4}),
                           how, hb::host));
    return found;
  };
  const hb::conversion as_numpy = hb::conversion{}.non_saturating();
  CHECK(codes(hb::dtype::float8_e4m3fn, {}) == std::vector<u8>{0x7e, 0xfe, 0x7e, 0xfe});
  CHECK(codes(hb::dtype::float8_e4m3fnuz, {}) == std::vector<u8>{0x7f, 0xff, 0x7f, 0xff});
  CHECK(codes(hb::dtype::float8_e5m2fnuz, {}) == std::vector<u8>{0x63, 0xe8, 0x7f, 0xff});
  CHECK(codes(hb::dtype::float8_e5m2, {}) == std::vector<u8>{0x5f, 0xe4, 0x7c, 0xfc});
  CHECK(codes(hb::dtype::float8_e4m3fn, as_numpy) == std::vector<u8>{0x7f, 0xff, 0x7f, 0xff});
  CHECK(codes(hb::dtype::float8_e4m3fnuz, as_numpy) == std::vector<u8>(4, 0x80));
  CHECK(static_cast<float>(hb::float8_e4m3fn(465.0F)) == 448);
}

TEST_CASE("integers keep their low bits when they do not saturate", "[host]") {
  const std::vector<int> values = {200, 300, -129};
  std::vector<std::int8_t> found(3);
  REQUIRE_OK(hb::convert(hb::view(found.data(), {3}), hb::view(values.data(), {3}),
                         hb::conversion{}.non_saturating(), hb::host));
  CHECK(found == std::vector<std::int8_t>{-56, 44, 127});
}

TEST_EVERYWHERE(no_silent_crop, "pad_and_stack crops only when it is given offsets") {
  const literal<u8, Place> frame({2, 3}, {1, 2, 3, 4, 5, 6});
  const literal<u8, Place> batch({1, 2, 2});
  CHECK_REFUSED(shape_mismatch,
                "source 0 is [2, 3], but an item of the destination is only [2, 2]; to crop it, "
                "slice it or pass offsets",
                hb::pad_and_stack(batch.view, {frame.view}, mode::constant, Place::on()));
  CHECK(batch.read() == std::vector<u8>(4, 99));
  REQUIRE_OK(hb::pad_and_stack(batch.view, {frame.view}, {{0, 0}}, mode::constant, Place::on()));
  CHECK(batch.read() == std::vector<u8>{1, 2, 4, 5});
}

TEST_CASE("constants and options that mean nothing are refused", "[host]") {
  u8 bytes[3] = {1, 2, 3};
  const hb::view<u8> dst(bytes, {1, 3});
  const std::size_t wraps_round = (std::size_t{1} << 62) + 3;
  const int values[3] = {};
  for (const hb::border& rule :
       {hb::constant(static_cast<const int*>(nullptr), 3), hb::constant(values, 0),
        hb::constant(values, wraps_round), hb::constant_bytes(nullptr, 1),
        hb::constant_bytes(values, 0), hb::constant_bytes(values, 1, 0),
        hb::constant_bytes(values, 4, wraps_round), hb::constant_bytes(values, SIZE_MAX)})
    CHECK_REFUSED(invalid_argument, "the constant", hb::fill(dst, rule, hb::host));
  CHECK_REFUSED(
      invalid_argument, "9 is not a way of rounding",
      hb::convert(dst, dst, hb::conversion{}.with_rounding(hb::detail::bit_cast<hb::rounding>(9)),
                  hb::host));
  const auto no_layout = hb::detail::bit_cast<hb::layout>(9);
  CHECK_REFUSED(invalid_argument, "9 is not a layout",
                hb::concat_width(dst, {dst}, no_layout, hb::host));
  CHECK_REFUSED(invalid_argument, "9 for a layout",
                hb::pitched_view(bytes, {1, 3}, no_layout, 3).status());
  CHECK_REFUSED(invalid_argument, "9 is not a requantize_order",
                hb::concat_requantize(dst, {1, 0}, {dst}, {{1, 0}}, 0,
                                      hb::detail::bit_cast<hb::requantize_order>(9), hb::host));
  CHECK(bytes[2] == 3);
}

TEST_CASE("empty work needs no scale and no memory", "[host]") {
  const auto floats = [](const hb::dims& shape) { return hb::view<float>(nullptr, shape); };
  REQUIRE_OK(
      hb::convert(floats({4, 0}), floats({4, 0}), hb::conversion(std::vector<float>()), hb::host));
  REQUIRE_OK(
      hb::convert(floats({0}), floats({0}), hb::conversion{}.with_device_scale(nullptr), hb::host));
  REQUIRE_OK(hb::scatter(floats({5, 2}), floats({0, 2}), hb::view<int>(nullptr, {0}), 0, hb::host));
}

TEST_CASE("a view of a dtype takes strides or a pitch in bytes", "[host]") {
  const std::vector<float> values = {1, 2, 0, 3, 4};
  const void* data = values.data();
  for (const hb::view<const void>& src :
       {hb::byte_strided_view(data, hb::dtype::float32, {2, 2}, {12, 4}),
        hb::pitched_view(data, hb::dtype::float32, {2, 2}, hb::layout::nhwc, 12)}) {
    std::vector<float> found(4);
    CHECK(src.type() == hb::dtype::float32);
    REQUIRE_OK(hb::copy(hb::view(found.data(), {2, 2}), src, hb::host));
    CHECK(found == std::vector<float>{1, 2, 3, 4});
  }
}

TEST_CASE("a tiling counts every launch", "[host]") {
  CHECK(hb::plan_copy(std::size_t{1} << 54).tiling(hb::host).launches == (1 << 18) + 1);
}

}  // namespace
}  // namespace test
