#include <array>
#include <cfloat>
#include <complex>
#include <hipblit/hipblit.hpp>
#include <random>

#include "tests/support/run_function.hpp"
#include "tests/support/tensor.hpp"
#include "tests/support/tunings.hpp"

namespace test {
namespace {

TEST_CASE("border_index equals repeated folding", "[host]") {
  for (const mode how : all_modes) {
    for (int n = 1; n < 7; ++n) {
      for (int p = -40; p < 40; ++p)
        REQUIRE(hb::border_index(p, n, how) == reference_index(p, n, how));
    }
    CHECK(hb::border_index(0, 0, how) == -1);
  }
  STATIC_REQUIRE(hb::border_index(INT64_MIN, INT64_MAX, mode::symmetric) == INT64_MAX - 1);
  STATIC_REQUIRE(hb::border_index(-1, 5U, mode::wrap) == 4);
  STATIC_REQUIRE(hb::border_index(3000000000U, 10U, mode::wrap) == 0);
  STATIC_REQUIRE(hb::border_index(UINT64_MAX, 10, mode::wrap) == 5);
  STATIC_REQUIRE(hb::border_index(UINT64_MAX, 10, mode::replicate) == 9);
}

TEST_EVERYWHERE(abcd, "abcd is padded as the manual's table says") {
  const literal<char, Place> src({4}, {'a', 'b', 'c', 'd'});
  const auto by_two = [&](const hb::border& rule) {
    const literal<char, Place> dst({8});
    REQUIRE_OK(hb::pad(dst.view, src.view, {2}, {2}, rule, Place::on()));
    const std::vector<char> letters = dst.read();
    return std::string(letters.begin(), letters.end());
  };
  CHECK(by_two(hb::constant('k')) == "kkabcdkk");
  CHECK(by_two(hb::border::constant) == std::string("\0\0abcd\0\0", 8));
  CHECK(by_two(hb::border::replicate) == "aaabcddd");
  CHECK(by_two(hb::border::symmetric) == "baabcddc");
  CHECK(by_two(hb::border::reflect101) == "cbabcdcb");
  CHECK(by_two(hb::border::wrap) == "cdabcdab");
}

TEST_EVERYWHERE(negative_pads, "a negative margin crops after padding") {
  const literal<int, Place> src({4}, {1, 2, 3, 4});
  const literal<int, Place> dst({5});
  REQUIRE_OK(hb::pad(dst.view, src.view, {-1}, {2}, mode::wrap, Place::on()));
  CHECK(dst.read() == std::vector{2, 3, 4, 1, 2});
  REQUIRE_OK(hb::pad(dst.view, src.view.slice(0, 1, 4), {0}, {2}, mode::wrap, Place::on()));
  CHECK(dst.read() == std::vector{2, 3, 4, 2, 3});
}

template <class Place>
void check_image(const ints& shape, hb::layout order, std::size_t height, std::size_t channel,
                 const hb::margins& around, mode how) {
  CAPTURE(shape, height, around.top, around.left, how);
  border_spec spec{ints(shape.size()), how, {}, channel};
  ints after(shape.size());
  spec.before[height] = around.top;
  spec.before[height + 1] = around.left;
  after[height] = around.bottom;
  after[height + 1] = around.right;
  std::vector<short> values(channel < shape.size() ? static_cast<std::size_t>(shape[channel]) : 1);
  for (std::size_t c = 0; c < values.size(); ++c) values[c] = static_cast<short>(300 + c);
  spec.values = bytes_of(values);

  const tensor<Place> src(packed(2, shape));
  as_small_and_large<Place>([&](auto on) {
    tensor<Place> dst(packed(2, padded(shape, spec.before, after)), 16);
    dst.expect(src, spec);
    REQUIRE_OK(hb::copy_make_border(dst.template view<short>(), src.template view<short>(), order,
                                    around, how == mode::constant ? hb::constant(values) : how,
                                    on));
    REQUIRE_AS_EXPECTED(dst);
  });
}

TEST_EVERYWHERE(image_layouts, "images of every layout get their borders") {
  for (const mode how : all_modes) {
    for (const hb::margins around :
         {hb::margins{1, 2, 3, 4}, hb::margins{20, 0, 0, 31}, hb::margins{-2, 5, 9, -3}}) {
      check_image<Place>({6, 7}, hb::layout::nhwc, 0, 9, around, how);
      check_image<Place>({6, 7, 3}, hb::layout::nhwc, 0, 2, around, how);
      check_image<Place>({2, 6, 7, 200}, hb::layout::nhwc, 1, 3, around, how);
      check_image<Place>({3, 6, 7}, hb::layout::nchw, 1, 0, around, how);
      check_image<Place>({2, 40, 6, 7}, hb::layout::nchw, 2, 1, around, how);
    }
  }
}

TEST_EVERYWHERE(narrow_planes, "planes of short rows are bordered wherever a tile cuts them") {
  for (const mode how : all_modes) {
    for (const std::int64_t height : {1, 90, 215, 700}) {
      for (const std::int64_t top : {-1, 30, 800}) {
        for (const std::int64_t pitch : {7, -7, 50}) {
          CAPTURE(how, height, top, pitch);
          const tensor<Place> src({1,
                                   {3, height, 5},
                                   {height * std::abs(pitch) + 2, pitch, 1},
                                   pitch < 0 ? (1 - height) * pitch : 3});
          const ints before = {0, top, 2};
          const ints after = {0, 41, 1};
          as_small_and_large<Place>([&](auto on) {
            tensor<Place> dst(packed(1, padded(src.form.shape, before, after), 5), 16);
            dst.expect(src, {before, how});
            REQUIRE_OK(hb::pad(dst.view(), src.view(), before, after, how, on));
            REQUIRE_AS_EXPECTED(dst);
          });
        }
      }
    }
  }
}

TEST_EVERYWHERE(several_planes, "planes that share tiles are bordered, the last ones too") {
  hb::detail::tuning tuned = as_if_large();
  tuned.units = 1;
  for (const mode how : {mode::constant, mode::replicate, mode::symmetric, mode::reflect101}) {
    for (const auto& [element, side, offset] :
         {std::array{3, 32, 0}, {3, 33, 7}, {2, 58, 2}, {4, 42, 0}, {1, 61, 3}}) {
      CAPTURE(how, element, side);
      const tensor<Place> src(packed(element, {13, side, side}, offset));
      const ints margins = {0, 4, 4};
      tensor<Place> dst(packed(element, padded(src.form.shape, margins, margins), offset), 16);
      dst.expect(src, {margins, how});
      REQUIRE_OK(
          hb::pad(dst.view(), src.view(), margins, margins, how, with_tuning(Place{}, tuned)));
      REQUIRE_AS_EXPECTED(dst);
    }
  }
}

TEST_EVERYWHERE(tall_images, "batches and heights pass 65,535") {
  check_image<Place>({70000, 1, 2, 1}, hb::layout::nhwc, 1, 3, {1, 0, 0, 1}, mode::wrap);
  check_image<Place>({1, 70000, 2, 1}, hb::layout::nhwc, 1, 3, {1, 0, 0, 1}, mode::constant);
}

TEST_EVERYWHERE(concat_then_border, "a concat into the interior is then bordered in place") {
  const literal<int, Place> a({1, 2}, {1, 2});
  const literal<int, Place> b({1, 1}, {3});
  const literal<int, Place> dst({2, 5});
  const hb::view<int> interior = dst.view.slice(0, 1, 2).slice(1, 1, 4);
  REQUIRE_OK(hb::concat_width(interior, {a.view, b.view}, hb::layout::nhwc, Place::on()));
  REQUIRE_OK(hb::copy_make_border(dst.view, interior, hb::layout::nhwc, {1, 0, 1, 1},
                                  hb::border::wrap, Place::on()));
  CHECK(dst.read() == std::vector{3, 1, 2, 3, 1, 3, 1, 2, 3, 1});
}

template <class T, class Value>
std::vector<u8> filled_with(const Value& value) {
  T element{};
  REQUIRE_OK(hb::fill(hb::view<T>(&element, {}), value, hb::host));
  return bytes_of(std::vector<T>{element});
}

TEST_CASE("constants take the element's type", "[host]") {
  CHECK(filled_with<u8>(114) == std::vector<u8>{114});
  CHECK(filled_with<std::int8_t>(-128.0) == std::vector<u8>{0x80});
  CHECK(filled_with<float>(114) == bytes_of(std::vector{114.0F}));
  CHECK(filled_with<float>(-0.0) == std::vector<u8>{0, 0, 0, 0x80});
  CHECK(filled_with<std::uint64_t>(INT64_MAX) == bytes_of(std::vector<std::int64_t>{INT64_MAX}));
  CHECK(filled_with<hb::float16>(1.5) == std::vector<u8>{0, 0x3e});
  CHECK(filled_with<hb::bfloat16>(-2) == std::vector<u8>{0, 0xc0});
  CHECK(filled_with<std::complex<float>>(0) == std::vector<u8>(8));
  CHECK(filled_with<std::complex<float>>(std::complex<float>(1, 2)) ==
        bytes_of(std::vector{1.0F, 2.0F}));

  CHECK(filled_with<float>(-3.4028235e38) == bytes_of(std::vector{-FLT_MAX}));
  CHECK(filled_with<float>(0x1.8p-149) == std::vector<u8>{2, 0, 0, 0});
  CHECK(filled_with<hb::float16>(1.00048828125 + 1e-9) == std::vector<u8>{0x01, 0x3c});
  CHECK(filled_with<hb::float16>(1.00048828125) == std::vector<u8>{0x00, 0x3c});
  CHECK(filled_with<std::int64_t>(9007199254740993.0L) == bytes_of(ints{9007199254740993}));
  CHECK(filled_with<std::int64_t>(-0x1p63) == bytes_of(ints{INT64_MIN}));

  const std::vector<u8> signalling_nan = {0x01, 0x00, 0x80, 0x7f};
  float value = 0;
  std::memcpy(&value, signalling_nan.data(), 4);
  CHECK(filled_with<float>(value) == signalling_nan);
}

TEST_CASE("a constant rounds as the processor's own conversion does", "[host]") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20000; ++i) {
    const auto whole = static_cast<std::int64_t>(random()) >> random() % 64;
    const double real =
        std::ldexp(static_cast<double>(whole), static_cast<int>(random() % 280) - 220);
    CAPTURE(whole, real);
    REQUIRE(filled_with<float>(real) == bytes_of(std::vector{static_cast<float>(real)}));
    REQUIRE(filled_with<float>(whole) == bytes_of(std::vector{static_cast<float>(whole)}));
    REQUIRE(filled_with<double>(whole) == bytes_of(std::vector{static_cast<double>(whole)}));
  }
}

struct read_around {
  hb::bordered_view<const u8> image;
  u8* out;

  HIPBLIT_HOST_DEVICE void operator()(int i) const {
    out[i] = image.at(i / 900, i / 60 % 15 - 5, i / 3 % 20 - 9, i % 3);
  }
};

TEST_EVERYWHERE(accessor, "bordered_view reads outside the image") {
  for (const mode how : all_modes) {
    const tensor<Place> planes(packed(1, {2, 3, 4, 5}));
    tensor<Place> dst(packed(1, {2, 15, 20, 3}));
    dst.expect(dst.form, planes, planes.form.permuted({0, 2, 3, 1}),
               {{0, 5, 9, 0}, how, {7, 8, 9}, 3});
    read_around reader{{}, dst.memory.data()};
    REQUIRE_OK(reader.image.assign(planes.template view<u8>(), hb::layout::nchw,
                                   how == mode::constant ? hb::constant({7, 8, 9}) : how));
    run_function(Place{}, 1800, reader);
    REQUIRE_AS_EXPECTED(dst);
  }
}

struct read_floats {
  hb::bordered_view<const float> image;
  float* out;

  HIPBLIT_HOST_DEVICE void operator()(int i) const {
    out[i] = image.at(0, static_cast<std::uint16_t>(i / 4), i % 4 - 1, 0);
  }
};

TEST_EVERYWHERE(odd_accessor, "bordered_view takes misaligned rows, and coordinates of two types") {
  const tensor<Place> src({4, {2, 3}, {14, 4}, 0});
  tensor<Place> dst(packed(4, {2, 4}));
  dst.expect(src, {{0, 1}, mode::replicate});
  read_floats reader{{}, dst.template view<float>().data()};
  REQUIRE_OK(reader.image.assign(src.template view<float>(), hb::layout::nhwc, mode::replicate));
  run_function(Place{}, 8, reader);
  REQUIRE_AS_EXPECTED(dst);
}

}  // namespace
}  // namespace test
