#include <hipblit/hipblit.hpp>

int main() {
  namespace hb = hipblit;
  int* data = nullptr;
  if (hipHostMalloc(&data, 6 * sizeof(int)) != hipSuccess) return 1;
  data[4] = 1;
  data[5] = 2;
  const hb::status result =
      hb::pad(hb::view(data, {4}), hb::view(data + 4, {2}), {1}, {1}, hb::border::wrap);
  return result.ok() && hipDeviceSynchronize() == hipSuccess && data[0] == 2 && data[3] == 1 ? 0
                                                                                             : 1;
}
