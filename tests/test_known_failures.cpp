// Inputs that have broken other libraries, each reduced from a public report. The one about graphs
// is in test_runtime.cpp.

#include <climits>
#include <hipblit/hipblit.hpp>
#include <numeric>

#include "tests/support/tensor.hpp"
#include "tests/support/tunings.hpp"

namespace test {
namespace {

template <class Place, class T>
std::vector<T> padded_values(const ints& shape, const std::vector<T>& values, const ints& before,
                             const ints& after, const hb::border& rule) {
  const literal<T, Place> src(shape, values);
  const literal<T, Place> dst(padded(shape, before, after));
  REQUIRE_OK(hb::pad(dst.view, src.view, before, after, rule, Place::on()));
  return dst.read();
}

TEST_EVERYWHERE(known_reflections, "reflections: wide, of one pixel, cropped, and of rows") {
  CHECK(padded_values<Place, int>({2, 2}, {1, 2, 3, 4}, {0, 2}, {0, 0}, mode::reflect101) ==
        std::vector{1, 2, 1, 2, 3, 4, 3, 4});
  CHECK(padded_values<Place, int>({1, 1}, {7}, {1, 1}, {1, 1}, mode::reflect101) ==
        std::vector(9, 7));
  CHECK(padded_values<Place, int>({4}, {0, 1, 2, 3}, {-3}, {3}, mode::reflect101) ==
        std::vector{3, 2, 1, 0});
  CHECK(padded_values<Place, int>({3, 4}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, {1, 0}, {0, 0},
                                  mode::reflect101) ==
        std::vector{4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
}

TEST_EVERYWHERE(known_many_rows, "65,536 rows of two are reflected") {
  std::vector<float> values(1 << 17);
  std::iota(values.begin(), values.end(), 0.0F);
  std::vector<float> expected;
  for (std::size_t i = 0; i < values.size(); i += 2)
    expected.insert(expected.end(), {values[i + 1], values[i], values[i + 1], values[i]});
  CHECK((padded_values<Place>({65536, 2}, values, {0, 1}, {0, 1}, mode::reflect101) == expected));
}

TEST_CASE("the border index of INT_MAX and INT_MIN takes no loop", "[host]") {
  STATIC_REQUIRE(hb::border_index(INT_MAX, 2, mode::reflect101) == 1);
  STATIC_REQUIRE(hb::border_index(INT_MIN, 2, mode::reflect101) == 0);
  STATIC_REQUIRE(hb::border_index(INT_MAX, 2, mode::symmetric) == 0);
  STATIC_REQUIRE(hb::border_index(INT_MIN, 2, mode::symmetric) == 0);
}

TEST_EVERYWHERE(known_far_margins, "margins near the limit cancel") {
  const std::int64_t far = std::int64_t{1} << 60;
  CHECK(padded_values<Place, int>({3}, {1, 2, 3}, {far}, {2 - far}, mode::wrap) ==
        std::vector{3, 1, 2, 3, 1});
  CHECK(padded_values<Place, int>({3}, {1, 2, 3}, {-far}, {far}, mode::replicate) ==
        std::vector{3, 3, 3});
}

TEST_EVERYWHERE(known_exact_constants, "64-bit constants keep their bits") {
  for (const std::int64_t value : {(std::int64_t{1} << 53) + 1, INT64_MAX}) {
    CHECK(padded_values<Place, std::int64_t>({1}, {5}, {1}, {0}, hb::constant(value)) ==
          ints{value, 5});
  }
}

TEST_EVERYWHERE(known_isolation, "a window's border shows nothing of its parent") {
  const literal<int, Place> parent({3, 4}, {-1, -1, -1, -1, -1, 1, 2, -1, -1, -1, -1, -1});
  for (const mode how : all_modes) {
    const literal<int, Place> dst({3, 4});
    REQUIRE_OK(hb::copy_make_border(dst.view, parent.view.slice(0, 1, 2).slice(1, 1, 3),
                                    hb::layout::nhwc, {1, 1, 1, 1}, how, Place::on()));
    for (const int value : dst.read()) CHECK((value >= 0 && value <= 2));
  }
}

TEST_EVERYWHERE(known_empty_inputs, "empty inputs join, and take only a constant border") {
  const literal<int, Place> a({1, 2}, {1, 2});
  const literal<int, Place> b({2, 2}, {3, 4, 5, 6});
  const hb::view<const int> none(nullptr, {0, 2});
  const literal<int, Place> dst({3, 2});
  REQUIRE_OK(hb::concat(dst.view, {a.view, none, b.view}, 0, Place::on()));
  CHECK(dst.read() == std::vector{1, 2, 3, 4, 5, 6});
  CHECK_REFUSED(invalid_argument, "is empty",
                hb::pad(dst.view, none, {1, 0}, {2, 0}, mode::replicate, Place::on()));
  REQUIRE_OK(hb::pad(dst.view, none, {1, 0}, {2, 0}, hb::constant(8), Place::on()));
  CHECK(dst.read() == std::vector(6, 8));
}

TEST_EVERYWHERE(known_input_counts, "any number of inputs join") {
  ints counts = {1, 2, 64, 65, 129};
  const auto add_around = [&](int capacity) {
    counts.insert(counts.end(), {capacity - 1, capacity, capacity + 1});
  };
  // Around what a job holds, and what tables of several sizes do.
  for (const int capacity : {9, 11, 170, 175, 213, 219, hb::detail::job::max_parts})
    add_around(capacity);
  for (const std::int64_t count : counts) {
    for (const ints& piece : {ints{2, 3}, ints{600, 3}, ints{5, 301}}) {
      const std::int64_t rows = piece[0];
      const std::int64_t width = piece[1];
      CAPTURE(count, rows, width);
      const tensor<Place> src(packed(1, {count, rows, width}));
      as_small_and_large<Place>([&](auto on) {
        tensor<Place> dst(packed(1, {rows, count, width}));
        dst.expect(dst.form, src, src.form.permuted({1, 0, 2}));
        std::vector<hb::view<const u8>> inputs;
        for (std::int64_t i = 0; i < count; ++i)
          inputs.push_back(src.template view<u8>().select(0, i));
        REQUIRE_OK(
            hb::concat(hb::view<u8>(dst.memory.data(), {rows, width * count}), inputs, 1, on));
        REQUIRE_AS_EXPECTED(dst);
      });
    }
  }
}

TEST_EVERYWHERE(known_offsets, "a concat of 3 and 64 floats works at every offset") {
  for (std::int64_t offsets = 0; offsets < 256; ++offsets) {
    CAPTURE(offsets);
    const tensor<Place> a(packed(4, {128, 3}, offsets % 16));
    const tensor<Place> b(packed(4, {128, 64}, offsets % 16));
    as_small_and_large<Place>([&](auto on) {
      tensor<Place> dst(packed(4, {128, 67}, offsets / 16), 16);
      dst.expect(dst.form.part(1, 0, 3), a, a.form);
      dst.expect(dst.form.part(1, 3, 64), b, b.form);
      REQUIRE_OK(hb::concat(dst.view(), {a.view(), b.view()}, 1, on));
      REQUIRE_AS_EXPECTED(dst);
    });
  }
}

TEST_EVERYWHERE(known_narrow_images, "narrow RGB images touch nothing outside their views") {
  for (std::int64_t width = 1; width <= 35; ++width) {
    for (const mode how : all_modes) {
      CAPTURE(width, how);
      const tensor<Place> src({1, {4, width, 3}, {3 * width + 5, 3, 1}, 0});
      as_small_and_large<Place>([&](auto on) {
        tensor<Place> dst({1, {6, width + 3, 3}, {3 * width + 16, 3, 1}, 0});
        dst.expect(src, {{1, 2, 0}, how});
        REQUIRE_OK(
            hb::copy_make_border(dst.view(), src.view(), hb::layout::nhwc, {1, 1, 2, 1}, how, on));
        REQUIRE_AS_EXPECTED(dst);
      });
    }
  }
}

TEST_EVERYWHERE(known_overlap, "a copy onto a shifted slice is refused") {
  const tensor<Place> b(packed(4, {512, 10, 140}));
  const hb::view<float> all = b.template view<float>();
  CHECK_REFUSED(overlap, "overlaps",
                hb::copy(all.slice(1, 1, 10), all.slice(1, 0, 9), Place::on()));
  REQUIRE_AS_EXPECTED(b);
}

TEST_CASE("mixed arguments are packed where a kernel expects them", "[host]") {
  const auto args = hb::kernel_args::pack('a', 1.0, short{2}, hb::make_vec4(3.0F), 4);
  CHECK(std::vector{args.offset(0), args.offset(1), args.offset(2), args.offset(3), args.offset(4),
                    args.size()} == std::vector<std::size_t>{0, 8, 16, 32, 48, 52});
  struct padded_struct {
    char a;
    int b;
    char c;
  };
  CHECK(hb::kernel_args::pack(padded_struct{'a', 1, 'c'}).size() == 12);
}

// Past 2 GiB. On the host these run only when asked for: hipblit_tests '[large]'.

TEST_EVERYWHERE_TAGGED(large_concat, "a concat past 2^31 elements reaches its last row",
                       "[.][large]", "[large-gpu]") {
  constexpr std::size_t rows = 32769;
  constexpr std::size_t width = 32768;
  const support::buffer<char, Place> ones(std::vector<char>(rows * width, 1));
  const support::buffer<char, Place> twos(std::vector<char>(rows * width, 2));
  const support::buffer<char, Place> dst(std::vector<char>(2 * rows * width, 0));
  REQUIRE_OK(
      hb::concat(hb::view(dst.data(), {rows, 2 * width}),
                 {hb::view(ones.data(), {rows, width}), hb::view(twos.data(), {rows, width})}, 1,
                 Place::on()));
  std::vector<char> row(width, 1);
  row.resize(2 * width, 2);
  const std::vector<char> actual = dst.read();
  for (std::size_t y = 0; y < rows; ++y)
    REQUIRE(std::memcmp(&actual[y * row.size()], row.data(), row.size()) == 0);
}

TEST_EVERYWHERE_TAGGED(large_buffer, "2^32 + 5 bytes are copied, and reflected", "[.][large]",
                       "[large-gpu]") {
  constexpr std::size_t bytes = (std::size_t{1} << 32) + 5;
  std::vector<std::uint32_t> words(bytes / 4 + 3);
  std::iota(words.begin(), words.end(), 1U);
  const support::buffer<std::uint32_t, Place> src(words);
  const support::buffer<u8, Place> dst(bytes + 2);
  const auto* from = reinterpret_cast<const u8*>(src.data()) + 1;
  const auto* expected = reinterpret_cast<const u8*>(words.data()) + 1;

  REQUIRE_OK(hb::pad(hb::view(dst.data(), {bytes + 2}), hb::view(from, {bytes}), {0}, {2},
                     mode::reflect101, Place::on()));
  {
    const std::vector<u8> actual = dst.read();
    CHECK(std::memcmp(actual.data(), expected, bytes) == 0);
    CHECK(std::vector{actual[bytes], actual[bytes + 1]} ==
          std::vector{expected[bytes - 2], expected[bytes - 3]});
  }
  const hb::tiling tiles = hb::plan_copy(bytes).tiling(Place::on());
  CHECK(tiles.launches == 1);
  CHECK(tiles.blocks * tiles.threads < std::int64_t{1} << 32);
  REQUIRE_OK(hb::copy(dst.data(), from + 2, bytes, Place::on()));
  CHECK(std::memcmp(dst.read().data(), expected + 2, bytes) == 0);
}

TEST_EVERYWHERE_TAGGED(large_stride, "a small view with a stride past 2^31 is padded", "[.][large]",
                       "[large-gpu]") {
  constexpr std::size_t stride = (std::size_t{1} << 31) + 16;
  const support::buffer<char, Place> src(stride + 16);
  Place::copy(src.data(), "abcdefghijklmnop", 16);
  Place::copy(src.data() + stride, "ABCDEFGHIJKLMNOP", 16);
  const literal<char, Place> dst({2, 18});
  REQUIRE_OK(hb::pad(dst.view, hb::view(src.data(), {2, 16}, {stride, 1}), {0, 1}, {0, 1},
                     mode::wrap, Place::on()));
  CHECK(std::string(dst.read().data(), 36) == "pabcdefghijklmnopaPABCDEFGHIJKLMNOPA");
}

}  // namespace
}  // namespace test
