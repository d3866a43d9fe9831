// BGR frames of mixed sizes become a letterboxed, normalised, RGB, f16 NCHW batch.

#include <cmath>
#include <cstdio>
#include <hipblit/convert.hpp>

#include "support/memory.hpp"

namespace hb = hipblit;

int main() {
  constexpr int side = 64;
  const int sizes[][2] = {{36, 64}, {64, 43}, {50, 50}};
  const float scale[] = {1 / 58.395F, 1 / 57.12F, 1 / 57.375F};
  const float bias[] = {-2.118F, -2.036F, -1.804F};

  const support::buffer<hb::float16> memory(std::size_t{3} * 3 * side * side);
  const hb::view batch(memory.data(), {3, 3, side, side});
  int wrong = 0;
  for (int n = 0; n < 3; ++n) {
    const auto [height, width] = sizes[n];
    std::vector<std::uint8_t> pixels(static_cast<std::size_t>(height * width) * 3);
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<std::uint8_t>(i * 7);
    const support::buffer<std::uint8_t> frame(pixels);

    // One launch: the views turn BGR to RGB and HWC to CHW.
    const auto rgb = hb::view(frame.data(), {height, width, 3}).flip(2).permute({2, 0, 1});
    const int top = (side - height) / 2;
    const int left = (side - width) / 2;
    support::check(hb::convert_make_border(batch.select(0, n), rgb, hb::layout::nchw,
                                           {top, side - height - top, left, side - width - left},
                                           hb::constant(114), {scale, bias},
                                           support::on_best::on()));

    const std::vector<hb::float16> result = memory.read();
    const hb::float16* value = result.data() + std::ptrdiff_t{n} * 3 * side * side;
    for (int i = 0; i < 3 * side * side; ++i) {
      const int c = i / side / side, y = i / side % side - top, x = i % side - left;
      const bool inside = y >= 0 && y < height && x >= 0 && x < width;
      const auto source =
          static_cast<float>(inside ? ((y * width + x) * 3 + 2 - c) * 7 % 256 : 114);
      wrong +=
          std::abs(static_cast<float>(value[i]) - (source * scale[c] + bias[c])) < 0.002F ? 0 : 1;
    }
  }
  std::printf("%d wrong values, on %s\n", wrong, support::on_best::name);
  return wrong == 0 ? 0 : 1;
}
