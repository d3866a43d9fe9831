// Your own kernel: a 3x3 box blur of RGBA pixels, with no test for the image's edges.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <hipblit/bordered_view.hpp>
#include <hipblit/vec4.hpp>

#include "support/memory.hpp"

namespace hb = hipblit;
using pixel = hb::vec4<std::uint8_t>;

__global__ void blur(hb::vec4<float>* out, hb::bordered_view<const pixel> image) {
  const int y = static_cast<int>(blockIdx.x), x = static_cast<int>(threadIdx.x);
  auto sum = hb::make_vec4(0.0F);
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx)
      sum = hb::add(sum, hb::normalize(image.at(0, y + dy, x + dx, 0)));
  }
  out[y * image.width() + x] = hb::scale(sum, 1.0F / 9);
}

int main() {
  constexpr int height = 20, width = 30, values = height * width * 4;
  const auto byte_at = [](int i) { return static_cast<std::uint8_t>(i * i % 251); };
  std::vector<std::uint8_t> bytes;
  for (int i = 0; i < values; ++i) bytes.push_back(byte_at(i));
  const support::buffer<std::uint8_t> in(bytes);
  const support::buffer<float> out(values);

  hb::bordered_view<const pixel> image;
  support::check(image.assign({reinterpret_cast<const pixel*>(in.data()), {height, width}},
                              hb::layout::nhwc, hb::border::replicate));
  blur<<<height, width>>>(reinterpret_cast<hb::vec4<float>*>(out.data()), image);

  int wrong = 0, i = 0;
  for (const float value : out.read()) {
    int sum = 0;
    for (int k = 0; k < 9; ++k) {
      const int y = std::clamp(i / 4 / width + k / 3 - 1, 0, height - 1),
                x = std::clamp(i / 4 % width + k % 3 - 1, 0, width - 1);
      sum += byte_at((y * width + x) * 4 + i % 4);
    }
    wrong += std::abs(value - static_cast<float>(sum) / (9 * 255)) < 1e-5F ? 0 : 1;
    ++i;
  }
  std::printf("%d wrong values\n", wrong);
  return wrong == 0 ? 0 : 1;
}
