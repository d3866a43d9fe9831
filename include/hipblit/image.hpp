#pragma once

// What a resize reads, how it filters, and where it puts the result.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/support/filters.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The matrix and the range of a YUV frame.
enum class yuv { bt601_limited, bt601_full, bt709_limited, bt709_full };

/// An image is resized to `height` x `width`, and its corner goes to (`top`, `left`).
struct placement {
  std::int64_t height, width, top, left;
  bool mirrored = false;  ///< the resized image, from left to right
};

/// Ultralytics' rule: as large as fits with the same proportions, and centred. If a side is not
/// from 1 to 2^31, the result is empty, and the call that gets it refuses it.
inline placement letterbox(std::int64_t src_height, std::int64_t src_width, std::int64_t dst_height,
                           std::int64_t dst_width) {
  using detail::divide_rounded, detail::multiply_rounded;
  for (const std::int64_t side : {src_height, src_width, dst_height, dst_width}) {
    if (side < 1 || side > INT32_MAX) return {};
  }
  const auto real = [](std::int64_t side) { return static_cast<double>(side); };
  const double ratio = detail::lesser(divide_rounded(real(dst_height), real(src_height)),
                                      divide_rounded(real(dst_width), real(src_width)));
  const auto scaled = [&](std::int64_t side) {
    return detail::greater(
        static_cast<std::int64_t>(detail::whole_number(multiply_rounded(real(side), ratio), false)),
        1);
  };
  const std::int64_t height = scaled(src_height);
  const std::int64_t width = scaled(src_width);
  return {height, width, (dst_height - height) / 2, (dst_width - width) / 2};
}

/// An image's pointers, as a plan takes them: `pixels`, or `{luma, chroma}`.
struct image_pointers {
  const void* pixels;
  const void* chroma;

  image_pointers(const void* first, const void* second = nullptr) : pixels(first), chroma(second) {}
};

namespace detail {

struct image_planes {
  raw_view pixels, chroma;
  bool is_yuv = false;
  yuv matrix = yuv::bt601_limited;
};

}  // namespace detail

/// Bytes in [H, W, C], with 1 to 4 channels and any strides, or with a leading axis of frames.
class image {
 public:
  template <class T>
  image(const view<T>& pixels) : items_{raw(pixels), {}} {
    static_assert(std::is_void_v<T> || std::is_same_v<const T, const std::uint8_t>,
                  "hipblit: an image is a view of uint8_t");
  }

  [[nodiscard]] image_pointers data() const {
    return {detail::pointer_to<const void>(items_.pixels.data),
            detail::pointer_to<const void>(items_.chroma.data)};
  }

 private:
  friend detail::internal;
  explicit image(const detail::image_planes& planes) : items_(planes) {}

  detail::image_planes items_;
};

/// An RGB image from luma in [H, W] and chroma in [(H + 1) / 2, (W + 1) / 2, 2], U first. Both may
/// have a leading axis of frames. NV21 is a flip of the chroma's last axis, and I420 a stride.
inline image yuv420(const view<const void>& luma, const view<const void>& chroma, yuv matrix) {
  return detail::internal::make<image>(detail::image_planes{raw(luma), raw(chroma), true, matrix});
}

}  // namespace hipblit
