// Compiled several times. BUILD is the name of this copy.

#include "calls.hpp"

#if defined(HIPBLIT_HIP)
#include <hipblit/launch_kernel.hpp>
#endif

namespace test {
namespace {

namespace hb = hipblit;

hb::status copy(calls::output dst, calls::input src, on where) {
  return call_on(where, [&](auto stream) { return hb::copy(dst, src, stream); });
}

hb::status reflect_by_two(calls::output dst, calls::input image, on where) {
  return call_on(where, [&](auto stream) {
    return hb::copy_make_border(dst, image, hb::layout::nhwc, {2, 2, 2, 2}, hb::border::reflect101,
                                stream);
  });
}

hb::status side_by_side(calls::output dst, calls::input left, calls::input right, on where) {
  return call_on(where, [&](auto stream) {
    return hb::concat_width(dst, {left, right}, hb::layout::nhwc, stream);
  });
}

hb::status launch([[maybe_unused]] void* function) {
#if defined(HIPBLIT_HIP)
  return hb::launch_kernel(static_cast<hb::function_t>(function), 1, 1, hb::kernel_args::pack(1));
#else
  return {hb::errc::invalid_argument, "this is not a HIP build"};
#endif
}

}  // namespace

calls BUILD = {copy, reflect_by_two, side_by_side, launch};

}  // namespace test
