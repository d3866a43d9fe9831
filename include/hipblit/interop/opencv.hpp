#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <type_traits>

#include "hipblit/border.hpp"
#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/view.hpp"

namespace hipblit {
namespace detail {

struct opencv_depth {
  dtype type;
  const char* mismatch;
};

/// By number, since OpenCV 4 has no names for the depths from 8.
inline opencv_depth opencv_depth_of(int depth) {
  constexpr opencv_depth all[] = {
      {dtype::uint8, "holds CV_8U, which is not its element type"},
      {dtype::int8, "holds CV_8S, which is not its element type"},
      {dtype::uint16, "holds CV_16U, which is not its element type"},
      {dtype::int16, "holds CV_16S, which is not its element type"},
      {dtype::int32, "holds CV_32S, which is not its element type"},
      {dtype::float32, "holds CV_32F, which is not its element type"},
      {dtype::float64, "holds CV_64F, which is not its element type"},
      {dtype::float16, "holds CV_16F, which is not its element type"},
      {dtype::bfloat16, "holds CV_16BF, which is not its element type"},
      {dtype::boolean, "holds CV_Bool, which is not its element type"},
      {dtype::uint64, "holds CV_64U, which is not its element type"},
      {dtype::int64, "holds CV_64S, which is not its element type"},
      {dtype::uint32, "holds CV_32U, which is not its element type"},
  };
  if (depth >= 0 && depth < to_int(std::size(all))) return all[depth];
  return {dtype::unknown, "holds OpenCV depth {}, which is not its element type"};
}

/// Adds the axis of the channels. `unreachable` is null, or says why the memory cannot be used.
template <class T, class Matrix>
view<T> opencv_view(const Matrix& image, address data, dims shape, dims strides,
                    const char* unreachable) {
  // An empty matrix may not have been given a type.
  const bool untyped = image.empty() && !std::is_void_v<T>;
  const std::int64_t own = element_type::of<T>(static_cast<std::int64_t>(image.elemSize1())).bytes;
  const opencv_depth depth = opencv_depth_of(image.depth());
  const char* problem = image.empty() ? nullptr : unreachable;
  if (!std::is_void_v<T> && !untyped &&
      (depth.type != dtype_of<T> || own != static_cast<std::int64_t>(image.elemSize1())))
    problem = depth.mismatch;
  if (problem != nullptr)
    return view_of<view<T>>({0, geometry::flawed(errc::invalid_argument, problem, image.depth())});
  shape.push_back(image.channels());
  strides.push_back(own);
  return view_of<view<T>>({data, geometry::strided(own, shape, strides, 1), depth.type});
}

}  // namespace detail

/// A view of a matrix or a window of one, for calls on `on`: its axes, and then its channels. So an
/// image is HWC. `T` is the type of one channel, or void.
template <class T, class On = detail::default_on, class File = detail::this_file>
view<T> from_opencv(const cv::Mat& image, On /*on*/ = {}) {
  dims shape;
  dims strides;
  for (int axis = 0; axis < image.dims; ++axis) {
    shape.push_back(image.size[axis]);
    strides.push_back(image.step[axis]);
  }
  if (image.dims == 0 && image.empty()) shape = strides = {0, 0};
  detail::address data = detail::address_of(image.data);
  if (detail::memory_of<On>() != detail::memory_kind::host && !image.empty())
    data = detail::address_on_gpu<File>(data, 0, image.dataend - image.data);
  return detail::opencv_view<T>(
      image, data, shape, strides,
      data != 0 ? nullptr : "is a cv::Mat and not pinned, so the GPU cannot reach it");
}

template <class T, class On = detail::default_on>
view<T> from_opencv(const cv::cuda::GpuMat& image, On /*on*/ = {}) {
  const bool reachable = detail::memory_of<On>() != detail::memory_kind::host;
  return detail::opencv_view<T>(
      image, detail::address_of(image.data), {image.rows, image.cols},
      {image.step, image.elemSize()},
      reachable ? nullptr : "is a cv::cuda::GpuMat, which the host cannot reach");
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
