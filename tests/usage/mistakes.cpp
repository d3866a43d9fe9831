// Each mistake must give one error, which contains the words after `says:`.

#include <hipblit/hipblit.hpp>
#include <hipblit/interop/mdspan.hpp>
#include <string>

namespace hb = hipblit;

/// An mdspan whose accessor scales, as `std::linalg::scaled` makes one.
struct scaled_span {
  using reference = float;
  static constexpr std::size_t rank() { return 0; }
  static constexpr bool is_always_strided() { return true; }
  static const float* data_handle();
};

hb::status mistake(hb::view<float> floats, hb::view<const float> constants,
                   [[maybe_unused]] hb::view<int> ints) {
#if MISTAKE == 1  // says: Are the arguments swapped
  return hb::copy(constants, floats, hb::host);
#elif MISTAKE == 2   // says: the element types differ
  return hb::copy(floats, ints, hb::host);
#elif MISTAKE == 3   // says: the element types differ
  return hb::concat(floats, {constants, ints}, 0, hb::host);
#elif MISTAKE == 4   // says: pass hipblit::host as the last argument
  return hb::copy(floats, constants);
#elif MISTAKE == 5   // says: vec4<T> needs
  hb::vec4<long double> v;
#elif MISTAKE == 6   // says: Are the arguments swapped
  return hb::split({floats, constants}, floats, 0, hb::host);
#elif MISTAKE == 7   // says: conversions take
  return hb::convert(floats, hb::view<long double>(), {}, hb::host);
#elif MISTAKE == 8   // says: elements are copied as bytes
  hb::view<std::string> strings(nullptr, {1});
#elif MISTAKE == 9   // says: computes its values, as a scaling one does
  hb::from_mdspan(scaled_span{});
#elif MISTAKE == 10  // says: an image is a view of uint8_t
  const hb::image picture = floats;
#endif
  return hb::copy(floats, constants, hb::host);
}
