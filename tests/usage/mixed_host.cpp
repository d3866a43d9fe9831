// Built by a plain compiler, and linked with mixed_gpu.cpp.

#include <hipblit/hipblit.hpp>

hipblit::status fill_in_plain_file(const hipblit::view<float>& dst) {
  const auto values = hipblit::scale(hipblit::make_vec4(2.0F), 3);
  return hipblit::fill(dst, values.w, hipblit::host);
}
