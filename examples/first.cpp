#include <hip/hip_runtime.h>

#include <cstdio>
#include <hipblit/hipblit.hpp>
namespace hb = hipblit;

int main() {
  uint8_t* pixels;
  hb::float16* batch;
  if (hipMalloc(&pixels, 2 * 640 * 640 * 3) || hipMalloc(&batch, 2 * 3 * 640 * 640 * 2)) return 1;

  // Two BGR frames of different sizes become one letterboxed, scaled, RGB, f16 NCHW batch.
  hb::view wide(pixels, {360, 640, 3}), tall(pixels + 640 * 640 * 3, {640, 480, 3});
  hb::status s = hb::pad_and_stack(
      hb::view(batch, {2, 3, 640, 640}).permute({0, 2, 3, 1}),            // seen as NHWC
      std::array{wide.flip(2), tall.flip(2)}, {{140, 0, 0}, {0, 80, 0}},  // and where each goes
      hb::constant(114), hb::conversion{}.with_scale(1 / 255.F));

  std::puts(s.ok() ? "done, in one launch" : s.message());
  return s.ok() && hipDeviceSynchronize() == hipSuccess ? 0 : 1;
}
