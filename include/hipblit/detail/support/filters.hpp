#pragma once

#include "hipblit/detail/backend/language.hpp"

namespace hipblit {

/// Each gives the bytes of the library that it is named after. `pillow_` is Pillow 13, and
/// `pillow12_` is Pillow up to 12.1. The bilinear and the bicubic ones antialias.
enum class filter {
  opencv_linear,
  pillow_bilinear,
  pillow_bicubic,
  torch_bilinear,
  torch_bicubic,
  pillow12_bilinear,
  pillow12_bicubic,
  opencv_nearest,
  torch_nearest,
  torch_nearest_exact
};

namespace detail {

HIPBLIT_INLINE constexpr bool antialiases(filter way) {
  return way >= filter::pillow_bilinear && way <= filter::pillow12_bicubic;
}
HIPBLIT_INLINE constexpr bool is_bicubic(filter way) {
  return way == filter::pillow_bicubic || way == filter::torch_bicubic ||
         way == filter::pillow12_bicubic;
}
/// Whether the precision of its weights depends on all the windows of an axis.
HIPBLIT_INLINE constexpr bool has_torch_weights(filter way) {
  return way == filter::torch_bilinear || way == filter::torch_bicubic;
}

}  // namespace detail
}  // namespace hipblit
