// Built by a GPU compiler. Views cross between the files, and each file keeps its own back end.

#include <hipblit/hipblit.hpp>

#include "support/memory.hpp"

hipblit::status fill_in_plain_file(const hipblit::view<float>& dst);

int main() {
  float values[2] = {};
  const hipblit::view<float> all(values, {2});
  const float4 native = hipblit::scale(hipblit::make_vec4(1.0F), 3);
  if (!fill_in_plain_file(all).ok() ||
      !hipblit::fill(all.slice(0, 0, 1), native.x, hipblit::host).ok())
    return 1;
  if (values[0] != 3 || values[1] != 6) return 2;

  if (!support::gpu_present())
    return hipblit::fill(all, 1).code() == hipblit::errc::runtime && values[0] == 3 ? 0 : 3;
  const support::buffer<float> device(1);
  return hipblit::fill(hipblit::view(device.data(), {1}), 9).ok() && device.read()[0] == 9 ? 0 : 4;
}
