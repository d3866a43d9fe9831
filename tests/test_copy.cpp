#include <sys/mman.h>

#include <hipblit/hipblit.hpp>

#include "tests/support/tensor.hpp"
#include "tests/support/tunings.hpp"

namespace test {
namespace {

TEST_EVERYWHERE(long_fill, "three channels keep their values all along a very long row") {
  const support::buffer<float, Place> pixels(std::vector<float>(1200000));
  REQUIRE_OK(hb::fill(hb::view(pixels.data(), {400000, 3}), hb::constant({1.0F, 2.0F, 3.0F}),
                      Place::on()));
  const std::vector<float> found = pixels.read();
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < found.size(); ++i)
    wrong += found[i] == static_cast<float>(i % 3 + 1) ? 0U : 1U;
  CHECK(wrong == 0);
}

TEST_EVERYWHERE(buffer_offsets, "a buffer copies between all offsets") {
  for (const std::int64_t bytes : {0, 1, 15, 16, 17, 31, 33, 4111}) {
    for (std::int64_t offsets = 0; offsets < 256; ++offsets) {
      CAPTURE(bytes, offsets);
      const tensor<Place> src(packed(1, {bytes}, offsets % 16));
      tensor<Place> dst(packed(1, {bytes}, offsets / 16), 16);
      dst.expect(src);
      REQUIRE_OK(hb::copy(dst.view().data(), src.view().data(), static_cast<std::size_t>(bytes),
                          Place::on()));
      REQUIRE_AS_EXPECTED(dst);
    }
  }
}

TEST_CASE("a buffer's plan shows its split", "[host]") {
  alignas(16) char buffer[32] = {};
  const auto split = [&](std::size_t bytes, int offset) {
    const hb::buffer_split parts = hb::plan_copy(bytes).split(buffer + offset);
    return std::vector<std::size_t>{parts.left, parts.middle, parts.right};
  };
  CHECK(split(100, 5) == std::vector<std::size_t>{11, 80, 9});
  CHECK(split(64, 0) == std::vector<std::size_t>{0, 64, 0});
  CHECK(split(26, 5) == std::vector<std::size_t>{26, 0, 0});
  CHECK(split(3, 5) == std::vector<std::size_t>{3, 0, 0});
  const hb::tiling tiles = hb::plan_copy(1 << 20).tiling(hb::host);
  CHECK(tiles.launches == 1);
  CHECK(tiles.blocks * tiles.threads == 1 << 16);
}

TEST_EVERYWHERE(single_squares, "a matrix that one thread turns in its registers is transposed") {
  for (const auto& [bytes, side] : {std::pair{1, 8}, {2, 8}, {4, 4}}) {
    tensor<Place> src(packed(bytes, {side, side})), dst(src.form);
    dst.expect(dst.form, src, src.form.permuted({1, 0}));
    REQUIRE_OK(hb::copy(dst.view(), src.view().permute({1, 0}), Place::on()));
    REQUIRE_AS_EXPECTED(dst);
  }
}

TEST_EVERYWHERE(strided_views, "crops, flips, broadcasts and transposes copy") {
  const literal<int, Place> src({2, 3}, {1, 2, 3, 4, 5, 6});
  const auto copied = [](const hb::view<const int>& from) {
    const literal<int, Place> dst(ints(from.shape().begin(), from.shape().end()));
    REQUIRE_OK(hb::copy(dst.view, from, Place::on()));
    return dst.read();
  };
  CHECK(copied(src.view.slice(1, 1, 3)) == std::vector{2, 3, 5, 6});
  CHECK(copied(src.view.slice(-1, 0, 3, 2)) == std::vector{1, 3, 4, 6});
  CHECK(copied(src.view.flip(0).flip(1)) == std::vector{6, 5, 4, 3, 2, 1});
  CHECK(copied(src.view.permute({1, 0})) == std::vector{1, 4, 2, 5, 3, 6});
  CHECK(copied(src.view.select(1, 2).unsqueeze(1).broadcast({2, 2})) == std::vector{3, 3, 6, 6});
  CHECK(copied(src.view.select(0, 1).select(0, 1)) == std::vector{5});
}

TEST_EVERYWHERE(plan_reuse, "a plan made without pointers runs on many") {
  const hb::view<short> shape(nullptr, {2, 2});
  const hb::copy_plan transpose = hb::plan_copy(shape, shape.permute({1, 0}));
  REQUIRE(transpose.ok());
  const literal<short, Place> a({4}, {1, 2, 3, 4});
  const literal<short, Place> b({4});
  const literal<short, Place> c({4});
  REQUIRE_OK(transpose.run(b.data(), a.data(), Place::on()));
  REQUIRE_OK(transpose.run(c.data(), b.data(), Place::on()));
  CHECK(b.read() == std::vector<short>{1, 3, 2, 4});
  CHECK(c.read() == a.read());
}

TEST_EVERYWHERE(pitched_pixels, "a pitch need not be a whole number of pixels") {
  const tensor<Place> src({3, {2, 5, 7}, {160, 32, 3}, 0});
  tensor<Place> dst(packed(3, {2, 5, 7}));
  dst.expect(src);
  const auto pitched =
      hb::pitched_view(src.template view<const blob<3>>().data(), {2, 5, 7}, hb::layout::nchw, 32);
  REQUIRE_OK(hb::copy(dst.template view<blob<3>>(), pitched, Place::on()));
  REQUIRE_AS_EXPECTED(dst);
}

TEST_EVERYWHERE(disjoint_windows, "disjoint windows of one buffer copy") {
  tensor<Place> image(packed(1, {300, 500, 3}));
  const auto move = [&](const window& to, const window& from) {
    image.expect(to, image, from);
    REQUIRE_OK(hb::copy(image.view(to), image.view(from), Place::on()));
    REQUIRE_AS_EXPECTED(image);
  };
  move(image.form.part(1, 250, 250), image.form.part(1, 0, 250));
  move(image.form.item(2, 0), image.form.item(2, 2));
  move(image.form, image.form);
}

template <class T, class Place>
void check_fill(const ints& shape) {
  const tensor<Place> value(packed(sizeof(T), {}));
  tensor<Place> dst(packed(sizeof(T), shape, 1), 20);
  dst.expect(dst.form, value, {sizeof(T), shape, ints(shape.size()), 0});
  REQUIRE_OK(hb::fill(dst.template view<T>(), *reinterpret_cast<const T*>(value.expected.data()),
                      Place::on()));
  REQUIRE_AS_EXPECTED(dst);
}

TEST_EVERYWHERE(fills, "fill takes values of any size") {
  check_fill<blob<3>, Place>({41, 37});
  check_fill<blob<12>, Place>({1000});
  check_fill<blob<5000>, Place>({3});
  const literal<float, Place> pixels({2, 3});
  REQUIRE_OK(hb::fill(pixels.view, hb::constant({1, 2, 3}), Place::on()));
  REQUIRE_OK(hb::fill(pixels.view.select(1, 1), 7, Place::on()));
  CHECK(pixels.read() == std::vector<float>{1, 7, 3, 1, 7, 3});
}

TEST_EVERYWHERE(transposed_widths, "transposes of every small width are right") {
  // Among them, a tile and its overhang that are together exactly as wide as a row.
  const hb::detail::tuning tuned = as_if_large();
  for (std::int64_t width = 2; width < 100; ++width) {
    CAPTURE(width);
    const tensor<Place> src({2, {9, width}, {14, 134}, 0});
    tensor<Place> dst(packed(2, {9, width}, 2), 16);
    dst.expect(src);
    REQUIRE_OK(hb::copy(dst.view(), src.view(), with_tuning(Place{}, tuned)));
    REQUIRE_AS_EXPECTED(dst);
  }
}

TEST_CASE("every kernel reaches rows that are tens of gigabytes apart", "[host]") {
  constexpr std::int64_t pitch = (1 << 30) - (1 << 16);
  constexpr std::int64_t width = 4096;
  bool tiled = false;
  for (const std::int64_t rows : {31, 70}) {
    // Only the rows themselves are memory.
    const auto span = static_cast<std::size_t>(rows * pitch);
    void* reserved = mmap(nullptr, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(reserved != MAP_FAILED);
    auto* first = static_cast<u8*>(reserved);
    std::vector<u8> expected(static_cast<std::size_t>(rows * width));
    for (std::int64_t y = 0; y < rows; ++y) {
      REQUIRE(mprotect(first + y * pitch, width, PROT_READ | PROT_WRITE) == 0);
      for (std::int64_t x = 0; x < width; ++x) {
        first[y * pitch + x] = expected[static_cast<std::size_t>(x * rows + y)] =
            static_cast<u8>(x + 3 * y);
      }
    }
    std::vector<u8> actual(expected.size());
    hb::detail::tuning tuned = as_if_large();
    const auto on = with_tuning(support::on_host{}, tuned);
    const hb::copy_plan plan = hb::plan_copy(hb::view(actual.data(), {width, rows}),
                                             hb::view(first, {width, rows}, {1, pitch}));
    for (const auto kernel : all_kernels) {
      tuned.forced = kernel;
      std::fill(actual.begin(), actual.end(), 0);
      REQUIRE_OK(plan.run(actual.data(), first, on));
      CHECK(actual == expected);
      tiled = tiled || std::string(plan.tiling(on).kernel) == "tiled";
    }
    munmap(reserved, span);
  }
  CHECK(tiled);
}

TEST_CASE("small jobs take one launch, with no shared memory", "[host]") {
  const hb::view<float> square(nullptr, {128, 128});
  const hb::view<float> inner(nullptr, {120, 120});
  const std::vector<hb::view<float>> pieces(200, {nullptr, {64, 8}});
  for (const hb::tiling& tiles :
       {hb::plan_copy(square, square.permute({1, 0})).tiling(hb::host),
        hb::plan_pad(square, inner.permute({1, 0}), {4, 4}, {4, 4}, mode::wrap).tiling(hb::host),
        hb::plan_concat(hb::view<float>(nullptr, {64, 1600}), pieces, 1).tiling(hb::host)}) {
    CHECK(tiles.launches == 1);
    CHECK(tiles.shared_bytes == 0);
  }
}

}  // namespace
}  // namespace test
