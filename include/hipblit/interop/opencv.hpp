#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <type_traits>

#include "hipblit/border.hpp"
#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/view.hpp"

namespace hipblit {
namespace detail {

/// Null if an OpenCV depth is `T`'s.
template <class T>
const char* opencv_depth_mismatch(int depth, std::int64_t bytes) {
  using family = element_type::family;
  const auto unless = [&](family kind, const char* text) {
    if constexpr (std::is_void_v<T>)
      return static_cast<const char*>(nullptr);
    else
      return element_type::of<T>(bytes).kind == kind && bytes == sizeof(T) ? nullptr : text;
  };
  switch (depth) {
    case CV_8U:
      return unless(family::unsigned_integer, "holds CV_8U, which is not its element type");
    case CV_8S: return unless(family::signed_integer, "holds CV_8S, which is not its element type");
    case CV_16U:
      return unless(family::unsigned_integer, "holds CV_16U, which is not its element type");
    case CV_16S:
      return unless(family::signed_integer, "holds CV_16S, which is not its element type");
    case CV_32S:
      return unless(family::signed_integer, "holds CV_32S, which is not its element type");
    case CV_16F: return unless(family::ieee_float, "holds CV_16F, which is not its element type");
    case CV_32F: return unless(family::ieee_float, "holds CV_32F, which is not its element type");
    case CV_64F: return unless(family::ieee_float, "holds CV_64F, which is not its element type");
    default: return unless(family::opaque, "holds OpenCV depth {}, which is not its element type");
  }
}

template <class T, class Matrix>
view<T> opencv_view(const Matrix& image, const char* problem) {
  const auto bytes = static_cast<std::int64_t>(image.elemSize1());
  if (problem == nullptr) problem = opencv_depth_mismatch<T>(image.depth(), bytes);
  if (problem != nullptr)
    return detail::view_of<view<T>>(
        {0, geometry::flawed(errc::invalid_argument, problem, image.depth())});
  const dims strides{static_cast<std::size_t>(image.step), bytes * image.channels(), bytes};
  return detail::view_of<view<T>>(
      {address_of(image.data),
       geometry::strided(bytes, {image.rows, image.cols, image.channels()}, strides, 1)});
}

}  // namespace detail

/// An HWC view of a matrix or a window of one, for calls on `on`. `T` is the type of one channel.
template <class T, class On = detail::default_on>
view<T> from_opencv(const cv::Mat& image, On /*on*/ = {}) {
  if (image.dims > 2)
    return detail::view_of<view<T>>(
        {0, detail::geometry::flawed(errc::shape_mismatch,
                                     "is a cv::Mat of {} dimensions, not an image", image.dims)});
  const bool reachable = detail::memory_of<On>() == detail::memory_kind::host;
  return detail::opencv_view<T>(image,
                                reachable ? nullptr : "is a cv::Mat, which the GPU cannot reach");
}

template <class T, class On = detail::default_on>
view<T> from_opencv(const cv::cuda::GpuMat& image, On /*on*/ = {}) {
  const bool reachable = detail::memory_of<On>() != detail::memory_kind::host;
  return detail::opencv_view<T>(
      image, reachable ? nullptr : "is a cv::cuda::GpuMat, which the host cannot reach");
}

/// The mode for a `cv::BorderTypes` value, always isolated. Calls refuse BORDER_TRANSPARENT.
inline border_mode border_from_opencv(int type) {
  switch (type & ~cv::BORDER_ISOLATED) {
    case cv::BORDER_CONSTANT: return border::constant;
    case cv::BORDER_REPLICATE: return border::replicate;
    case cv::BORDER_REFLECT: return border::symmetric;
    case cv::BORDER_REFLECT_101: return border::reflect101;
    case cv::BORDER_WRAP: return border::wrap;
    default: return static_cast<border_mode>(type);
  }
}

}  // namespace hipblit
