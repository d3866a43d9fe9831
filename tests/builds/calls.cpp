// Compiled several times. BUILD is the name of this copy.

#include "calls.hpp"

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

}  // namespace

calls BUILD = {copy, reflect_by_two, side_by_side};

}  // namespace test
