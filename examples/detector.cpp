// Both stages of a detector, each fed in one launch. Frames of mixed sizes and formats become a
// letterboxed batch. Boxes found in that batch are mapped back, and cut from a full-size frame.

#include <algorithm>
#include <array>
#include <cstdio>
#include <hipblit/hipblit.hpp>

#include "support/memory.hpp"

namespace hb = hipblit;
using support::check;

namespace {

constexpr int height = 180, width = 320, side = 64, crop_side = 24;

/// In BGR: black, with a red patch.
std::vector<std::uint8_t> draw_frame() {
  std::vector<std::uint8_t> pixels(std::size_t{height} * width * 3);
  for (std::size_t y = 50; y < 100; ++y) {
    for (std::size_t x = 200; x < 275; ++x) pixels[(y * width + x) * 3 + 2] = 255;
  }
  return pixels;
}

/// Stands for a model: x0, y0, x1 and y1 of what is red in the first item of a batch.
std::array<int, 4> detect(const std::vector<hb::float16>& batch) {
  std::array box{side, side, 0, 0};
  for (int i = 0; i < side * side; ++i) {
    if (static_cast<float>(batch[static_cast<std::size_t>(i)]) < 0.9F) continue;
    const int x = i % side, y = i / side;
    box = {std::min(box[0], x), std::min(box[1], y), std::max(box[2], x + 1),
           std::max(box[3], y + 1)};
  }
  return box;
}

}  // namespace

int main() {
  const auto on = support::on_best::on();
  const support::buffer<std::uint8_t> bgr(draw_frame());
  const support::buffer<std::uint8_t> nv12(
      std::vector<std::uint8_t>(std::size_t{120} * 90 * 3 / 2, 128));
  const hb::image camera = hb::view(bgr.data(), {height, width, 3}).flip(2);
  const hb::image video = hb::yuv420(hb::view(nv12.data(), {120, 90}),
                                     hb::view(nv12.data() + std::size_t{120} * 90, {60, 45, 2}),
                                     hb::yuv::bt709_limited);

  const support::buffer<hb::float16> batch(std::size_t{2} * 3 * side * side);
  const hb::placement placed = hb::letterbox(height, width, side, side);
  const auto to_unit = hb::conversion{}.with_scale(1 / 255.F);
  check(hb::resize_and_stack(hb::view(batch.data(), {2, 3, side, side}).permute({0, 2, 3, 1}),
                             {camera, video}, {placed, hb::letterbox(120, 90, side, side)},
                             hb::filter::opencv_linear, hb::constant(114), to_unit, on));

  const auto [x0, y0, x1, y1] = detect(batch.read());
  const auto column = [&](int x) {
    return static_cast<float>((x - placed.left) * width) / static_cast<float>(placed.width);
  };
  const auto row = [&](int y) {
    return static_cast<float>((y - placed.top) * height) / static_cast<float>(placed.height);
  };
  const support::buffer<float> boxes(std::vector{0.0F, column(x0), row(y0), column(x1), row(y1)});

  const support::buffer<hb::float16> crops(std::size_t{3} * crop_side * crop_side);
  check(hb::crop_and_resize(
      hb::view(crops.data(), {1, 3, crop_side, crop_side}).permute({0, 2, 3, 1}), camera,
      hb::view(boxes.data(), {1, 5}), hb::filter::pillow_bilinear, hb::constant(114), to_unit, on));

  // The crop should be all red, and have no green or blue.
  int wrong = 0, i = 0;
  for (const hb::float16 value : crops.read())
    wrong += static_cast<float>(value) == (i++ < crop_side * crop_side ? 1.0F : 0.0F) ? 0 : 1;
  std::printf("a box from (%g, %g) to (%g, %g); %d wrong values, on %s\n", column(x0), row(y0),
              column(x1), row(y1), wrong, support::on_best::name);
  return wrong == 0 ? 0 : 1;
}
