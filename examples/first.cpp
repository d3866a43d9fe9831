#include <hip/hip_runtime.h>

#include <cstdio>
#include <hipblit/hipblit.hpp>
namespace hb = hipblit;

int main() {
  uint8_t* nv12;
  hb::float16* batch;
  if (hipMalloc(&nv12, 1620 * 1920) || hipMalloc(&batch, 3 * 640 * 640 * 2)) return 1;

  // A 1080p NV12 frame becomes a letterboxed, scaled, RGB, f16 NCHW batch, with OpenCV's bytes.
  hb::view luma(nv12, {1080, 1920}), chroma(nv12 + 1080 * 1920, {540, 960, 2});
  hb::status s = hb::resize_and_stack(
      hb::view(batch, {1, 3, 640, 640}).permute({0, 2, 3, 1}),  // seen as NHWC
      {hb::yuv420(luma, chroma, hb::yuv::bt601_limited)}, {hb::letterbox(1080, 1920, 640, 640)},
      hb::filter::opencv_linear, hb::constant(114), hb::conversion{}.with_scale(1 / 255.F));

  std::puts(s.ok() ? "done, in one launch" : s.message());
  return s.ok() && hipDeviceSynchronize() == hipSuccess ? 0 : 1;
}
