#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstring>
#include <hipblit/hipblit.hpp>
namespace hb = hipblit;

int main() {
  char text[] = "abcd....", *in, *out;
  if (hipMalloc(&in, 4) != hipSuccess || hipMalloc(&out, 8) != hipSuccess) return 1;
  if (hipMemcpy(in, text, 4, hipMemcpyHostToDevice) != hipSuccess) return 1;

  hb::view<const char> src(in, {1, 4});  // one row of four pixels
  hb::view<char> dst(out, {1, 8});
  hb::status s = hb::copy_make_border(dst, src, hb::layout::nhwc, hb::margins{0, 0, 2, 2},
                                      hb::border::reflect101);

  if (hipMemcpy(text, out, 8, hipMemcpyDeviceToHost) != hipSuccess) return 1;
  std::puts(s.ok() ? text : s.message());
  return std::strcmp(text, "cbabcdcb") != 0;
}
