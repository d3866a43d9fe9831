#include <hipblit/hipblit.hpp>

#if HIPBLIT_VERSION < 100
#error "the version macros are wrong"
#endif

int main() {
  namespace hb = hipblit;
  const int in[] = {1, 2};
  int out[4] = {};
  const hb::status result =
      hb::pad(hb::view(out, {4}), hb::view(in, {2}), {1}, {1}, hb::border::wrap, hb::host);
  return result.ok() && out[0] == 2 && out[3] == 1 ? 0 : 1;
}
