#include <hip/hip_runtime.h>

#include <cstdio>
#include <hipblit/hipblit.hpp>
namespace hb = hipblit;

int main() {
  uint8_t *a, *b, *c, *d;
  for (uint8_t** buffer : {&a, &b, &c, &d})
    if (hipMalloc(buffer, 4 << 20) != hipSuccess) return 1;
  hb::view frame(a, {360, 640, 3}), mirrored(b, {360, 640, 3});
  hb::view pair(c, {360, 1280, 3}), framed(d, {368, 1288, 3});

  // mirrored = frame[:, ::-1]
  hb::status s = hb::copy(mirrored, frame.flip(1));
  // pair = np.concatenate([frame, mirrored], axis=1)
  if (s.ok()) s = hb::concat(pair, {frame, mirrored}, 1);
  // framed = cv2.copyMakeBorder(pair, 4, 4, 4, 4, cv2.BORDER_REFLECT_101)
  if (s.ok())
    s = hb::copy_make_border(framed, pair, hb::layout::nhwc, {4, 4, 4, 4}, hb::border::reflect101);

  std::puts(s.ok() ? "done" : s.message());
  return s.ok() && hipDeviceSynchronize() == hipSuccess ? 0 : 1;
}
