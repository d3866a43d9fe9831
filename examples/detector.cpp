// A detector's input, and then its second stage's, each in one launch: BGR frames of mixed sizes
// become a letterboxed, normalised, RGB, f16 NCHW batch, and so do crops at boxes on the device.

#include <cmath>
#include <cstdio>
#include <hipblit/hipblit.hpp>

#include "support/memory.hpp"

namespace hb = hipblit;

namespace {

constexpr int side = 64, count = 3;
constexpr float scale[] = {1 / 58.395F, 1 / 57.12F, 1 / 57.375F};
constexpr float bias[] = {-2.118F, -2.036F, -1.804F};

/// A window of a frame whose byte i is `i * 7`.
struct window {
  int height, width;  ///< of the frame
  int top, left;
};

int count_wrong(const std::vector<hb::float16>& batch, const window (&windows)[count]) {
  int wrong = 0;
  for (int i = 0; i < count * 3 * side * side; ++i) {
    const window& at = windows[i / side / side / 3];
    const int c = i / side / side % 3, y = i / side % side + at.top, x = i % side + at.left;
    const bool inside = y >= 0 && y < at.height && x >= 0 && x < at.width;
    const auto source =
        static_cast<float>(inside ? ((y * at.width + x) * 3 + 2 - c) * 7 % 256 : 114);
    wrong += std::abs(static_cast<float>(batch[static_cast<std::size_t>(i)]) -
                      (source * scale[c] + bias[c])) < 0.002F
                 ? 0
                 : 1;
  }
  return wrong;
}

}  // namespace

int main() {
  std::vector<std::uint8_t> bytes(std::size_t{3} * side * side);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i * 7);
  const support::buffer<std::uint8_t> pixels(bytes);
  const support::buffer<hb::float16> memory(count * bytes.size());

  // The views turn BGR to RGB, and NHWC to NCHW.
  const auto batch = hb::view(memory.data(), {count, 3, side, side}).permute({0, 2, 3, 1});
  const auto normalize = hb::conversion{}.with_scale(scale).with_bias(bias);
  const window centred[] = {{36, 64, -14, 0}, {64, 43, 0, -10}, {50, 50, -7, -7}};
  std::vector<hb::view<std::uint8_t>> frames;
  std::vector<hb::dims> offsets;
  for (const window& at : centred) {
    frames.push_back(hb::view(pixels.data(), {at.height, at.width, 3}).flip(2));
    offsets.push_back({-at.top, -at.left, 0});
  }
  support::check(hb::pad_and_stack(batch, frames, offsets, hb::constant(114), normalize,
                                   support::on_best::on()));
  int wrong = count_wrong(memory.read(), centred);

  const support::buffer<int> origins(std::vector{5, 9, 0, -20, 30, 0, 30, -3, 0});
  support::check(hb::crop_batch(batch, frames[0], hb::view(origins.data(), {count, 3}),
                                hb::constant(114), normalize, support::on_best::on()));
  wrong += count_wrong(memory.read(), {{36, 64, 5, 9}, {36, 64, -20, 30}, {36, 64, 30, -3}});

  std::printf("%d wrong values, on %s\n", wrong, support::on_best::name);
  return wrong == 0 ? 0 : 1;
}
