#include <array>
#include <hipblit/hipblit.hpp>

#include "tests/support/random_cases.hpp"
#include "tests/support/random_resizes.hpp"

namespace test {
namespace {

using pixels = std::vector<u8>;

template <class Place>
pixels resized(const pixels& values, std::int64_t rows, std::int64_t height, std::int64_t width,
               filter way) {
  const literal<u8, Place> src({rows, static_cast<std::int64_t>(values.size()) / rows, 1}, values);
  const literal<u8, Place> dst({height, width, 1});
  REQUIRE_OK(hb::resize(dst.view, src.view, way, Place::on()));
  return dst.read();
}

TEST_EVERYWHERE(resize_reports, "resizing avoids what has gone wrong elsewhere") {
  // opencv#4728 and rocm-libraries#10516
  CHECK(resized<Place>({0, 100}, 1, 1, 4, filter::opencv_linear) == pixels{0, 25, 75, 100});
  const pixels square = resized<Place>({0, 100, 100, 200}, 2, 4, 4, filter::opencv_linear);
  CHECK(pixels(square.end() - 4, square.end()) == pixels{100, 125, 175, 200});

  // DALI#5260
  const pixels spikes = {0, 0, 0, 255, 0, 0, 0, 0, 0, 255, 0, 0};
  CHECK(resized<Place>(spikes, 1, 1, 3, filter::opencv_linear) == pixels{0, 0, 128});
  CHECK(resized<Place>(spikes, 1, 1, 3, filter::pillow_bilinear) == pixels{46, 32, 64});
  CHECK(resized<Place>(spikes, 1, 1, 3, filter::pillow_bicubic) == pixels{50, 30, 64});

  // vision#7671
  pixels halves(std::size_t{941} * 941);
  for (std::size_t i = 0; i < halves.size(); ++i) halves[i] = i % 941 < 470 ? 200 : 0;
  const pixels small = resized<Place>(halves, 941, 10, 10, filter::pillow_bilinear);
  for (auto row = small.begin(); row != small.end(); row += 10)
    CHECK(pixels(row, row + 10) == pixels{200, 200, 200, 200, 174, 24, 0, 0, 0, 0});

  // ultralytics#23967
  const hb::placement placed = hb::letterbox(721, 1280, 640, 640);
  CHECK(ints{placed.height, placed.width, placed.top, placed.left} == ints{360, 640, 140, 0});

  // Savant#1034
  const literal<u8, Place> frame({1, 2, 1}, {100, 200});
  const literal<std::int64_t, Place> boxes({2, 5}, {0, 1, 0, 3, 1, 0, INT64_MIN, 0, INT64_MAX, 1});
  const literal<u8, Place> crops({2, 1, 4, 1});
  REQUIRE_OK(hb::crop_and_resize(crops.view, frame.view, boxes.view, filter::opencv_linear,
                                 mode::constant, Place::on()));
  CHECK(crops.read() == pixels{200, 150, 50, 0, 0, 0, 0, 0});

  // nvidia-vaapi-driver#349
  const literal<u8, Place> luma({3, 3}, pixels(9, 126));
  const literal<u8, Place> chroma({2, 2, 2}, {128, 128, 128, 128, 128, 128, 100, 100});
  const literal<u8, Place> rgb({3, 3, 3});
  REQUIRE_OK(hb::resize(rgb.view, hb::yuv420(luma.view, chroma.view, hb::yuv::bt601_limited),
                        filter::opencv_linear, Place::on()));
  const pixels colours = rgb.read();
  CHECK(pixels(colours.end() - 3, colours.end()) == pixels{83, 162, 72});
}

TEST_EVERYWHERE(halved_pairs, "OpenCV rounds ties to even when it halves two channels") {
  const literal<u8, Place> src({2, 4, 2}, {1, 1, 1, 1, 3, 2, 3, 2, 0, 0, 0, 0, 0, 1, 0, 0});
  const literal<u8, Place> dst({1, 2, 2});
  REQUIRE_OK(hb::resize(dst.view, src.view, filter::opencv_linear, Place::on()));
  CHECK(dst.read() == pixels{0, 0, 2, 1});
}

TEST_EVERYWHERE(nearest_and_mirrored, "the nearest filters differ, and a mirror follows them") {
  const pixels line = {0, 1, 2, 3, 4, 5, 6, 7};
  CHECK(resized<Place>(line, 1, 1, 3, filter::opencv_nearest) == pixels{0, 2, 5});
  CHECK(resized<Place>(line, 1, 1, 3, filter::torch_nearest) == pixels{0, 2, 5});
  CHECK(resized<Place>(line, 1, 1, 3, filter::torch_nearest_exact) == pixels{1, 4, 6});
  // The centre of pixel 20 is a tie, and PyTorch breaks it by the size of the result.
  CHECK(resized<Place>({0, 1}, 1, 87, 41, filter::torch_nearest_exact)[20] == 0);
  CHECK(resized<Place>({0, 1}, 1, 88, 41, filter::torch_nearest_exact)[20] == 1);

  const literal<u8, Place> src({1, 8, 1}, line), dst({1, 1, 4, 1});
  REQUIRE_OK(hb::resize_and_stack(dst.view, {src.view}, {{1, 3, 0, 1, true}}, filter::torch_nearest,
                                  hb::constant(9), Place::on()));
  CHECK(dst.read() == pixels{9, 5, 2, 0});
}

TEST_EVERYWHERE(long_windows, "windows of any length give the same bytes, in either order") {
  for (const auto& [height, width, to_height, to_width] : {std::array<int, 4>{3, 3000, 300, 3},
                                                           {3000, 3, 3, 300},
                                                           {300, 500, 1, 1},
                                                           {700, 90, 9, 70}}) {
    const bitmap image = bitmap{0, 0, 1}.drawn(
        height, width, [](int y, int x, int /*c*/) { return (y * y / 64 + x * x / 32) % 256; });
    for (const filter way : {filter::pillow_bicubic, filter::pillow_bilinear}) {
      const bitmap wanted = reference_resize(image, to_height, to_width, way);
      CHECK((resized<Place>({image.values.begin(), image.values.end()}, height, to_height, to_width,
                            way) == pixels(wanted.values.begin(), wanted.values.end())));
    }
  }
}

TEST_EVERYWHERE(longest_sides, "a side can have 32,768 pixels, before or after") {
  bitmap line{1, 32768, 1};
  for (std::size_t i = 0; i < line.values.size(); ++i)
    line.values[i] = static_cast<int>(i * i >> 22);
  const pixels bytes(line.values.begin(), line.values.end());
  for (const filter way : {filter::opencv_linear, filter::torch_bicubic}) {
    const bitmap few = reference_resize(line, 1, 3, way);
    const bitmap many = reference_resize(few, 1, 32768, way);
    const pixels three = resized<Place>(bytes, 1, 1, 3, way);
    CHECK(three == pixels(few.values.begin(), few.values.end()));
    CHECK((resized<Place>(three, 1, 1, 32768, way) ==
           pixels(many.values.begin(), many.values.end())));
  }
}

TEST_EVERYWHERE(every_channel_count, "each kernel takes 1 to 4 channels, in tall tiles") {
  hb::detail::tuning one_unit = as_if_large();
  one_unit.units = 1;
  for (int channels = 1; channels <= 4; ++channels) {
    const bitmap image = bitmap{0, 0, channels}.drawn(
        900, 21, [](int y, int x, int c) { return (y * y + 37 * x + 101 * c) % 256; });
    const literal<u8, Place> src({900, 21, channels},
                                 pixels(image.values.begin(), image.values.end()));
    const literal<u8, Place> dst({1300, 9, channels});
    for (const filter way : {filter::opencv_linear, filter::pillow_bicubic}) {
      REQUIRE_OK(hb::resize(dst.view, src.view, way, with_tuning(Place{}, one_unit)));
      const bitmap wanted = reference_resize(image, 1300, 9, way);
      CHECK((dst.read() == pixels(wanted.values.begin(), wanted.values.end())));
    }
  }
}

TEST_EVERYWHERE(random_resizes, "random resizes equal the reference") {
  for_each_seed("random resizes*", setting("HIPBLIT_RESIZES", 60), [](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    watcher<Place> none;
    random_resize<Place, decltype(with_tuning(Place{}, tuned))>(seed, with_tuning(Place{}, tuned),
                                                                none)
        .run();
  });
}

TEST_CASE("32 frames of mixed sizes and formats take one launch", "[host]") {
  std::vector<hb::image> frames;
  std::vector<hb::placement> placements;
  for (std::int64_t i = 0; i < 32; ++i) {
    const hb::view<u8> luma(nullptr, {720 + 2 * i, 1280});
    frames.push_back(i % 2 == 0 ? hb::yuv420(luma, hb::view<u8>(nullptr, {360 + i, 640, 2}),
                                             hb::yuv::bt709_limited)
                                : hb::view<u8>(nullptr, {500, 100 + i, 3}));
    placements.push_back(hb::letterbox(720 + 2 * i, 1280, 640, 640));
  }
  const auto batch = hb::view<hb::float16>(nullptr, {32, 3, 640, 640}).permute({0, 2, 3, 1});
  CHECK(hb::plan_resize_and_stack(batch, frames, placements, filter::pillow_bicubic,
                                  hb::constant(114), {0.5F})
            .tiling(hb::host)
            .launches == 1);
}

TEST_CASE("a resize that cannot be done is refused by name", "[host]") {
  using place = support::on_host;
  const literal<u8, place> src({4, 4, 3});
  const literal<u8, place> dst({1, 2, 2, 3});
  const literal<float, place> boxes({1, 5});
  const filter linear = filter::opencv_linear;
  const auto on = hb::host;
  CHECK_REFUSED(too_large, "at most 32768",
                hb::resize(dst.view, src.view.slice(0, 0, 1).broadcast({32769, 4, 3}), linear, on));
  CHECK_REFUSED(shape_mismatch, "has 2 channels",
                hb::resize(dst.view, src.view.slice(2, 0, 2), linear, on));
  CHECK_REFUSED(shape_mismatch, "has no pixels",
                hb::resize(dst.view, src.view.slice(0, 0, 0), linear, on));
  CHECK_REFUSED(shape_mismatch, "has rank 2",
                hb::resize(dst.view, src.view.select(2, 0), linear, on));
  CHECK_REFUSED(invalid_argument, "only uint8",
                hb::resize(dst.view, hb::view<void>(boxes.view), linear, on));
  CHECK_REFUSED(
      shape_mismatch, "the chroma",
      hb::resize(dst.view, hb::yuv420(src.view.select(2, 0), src.view, hb::yuv::bt601_full), linear,
                 on));
  CHECK_REFUSED(overlap, "the source", hb::resize(dst.view, dst.view, linear, on));
  CHECK_REFUSED(invalid_argument, "must be a constant",
                hb::resize_and_stack(dst.view, {src.view}, {{2, 2, 0, 0}}, linear, mode::wrap, on));
  CHECK_REFUSED(
      invalid_argument, "a side of 0",
      hb::resize_and_stack(dst.view, {src.view}, {hb::letterbox(0, 4, 2, 2)}, linear, {}, on));
  CHECK_REFUSED(
      shape_mismatch, "2 images and 1 placements",
      hb::resize_and_stack(dst.view, {src.view, src.view}, {{2, 2, 0, 0}}, linear, {}, on));
  CHECK_REFUSED(invalid_argument, "torch_bicubic",
                hb::crop_and_resize(dst.view, src.view, boxes.view, filter::torch_bicubic, {}, on));
  CHECK_REFUSED(shape_mismatch, "`boxes`",
                hb::crop_and_resize(dst.view, src.view, boxes.view.slice(1, 0, 4), linear, {}, on));
  CHECK_REFUSED(invalid_argument, "10 is not a filter",
                hb::resize(dst.view, src.view, static_cast<filter>(10),
                           on));  // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
  CHECK(dst.read() == pixels(12, 99));
}

}  // namespace
}  // namespace test
