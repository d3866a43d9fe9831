// OpenCV as an oracle, and its types as views.

#include <hipblit/hipblit.hpp>
#include <hipblit/interop/opencv.hpp>

#include "tests/support/tensor.hpp"

namespace test {
namespace {

/// A window of a larger matrix of random bytes.
cv::Mat random_window(int rows, int columns, int type) {
  cv::Mat parent(rows + 2, columns + 3, type);
  cv::Mat bytes(1, static_cast<int>(parent.total() * parent.elemSize()), CV_8U, parent.data);
  cv::randu(bytes, 0, 256);
  return parent(cv::Rect(1, 1, columns, rows));
}

bool same_bytes(const cv::Mat& a, const cv::Mat& b) {
  return a.size == b.size &&
         std::memcmp(a.clone().data, b.clone().data, a.total() * a.elemSize()) == 0;
}

template <class T>
void compare_with_opencv(int depth) {
  const auto view_of = [](const cv::Mat& image) { return hb::from_opencv<T>(image, hb::host); };
  for (int channels = 1; channels <= 5; ++channels) {
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(2, 3), cv::Size(37, 9)}) {
      const cv::Mat src = random_window(size.height, size.width, CV_MAKETYPE(depth, channels));
      // OpenCV has four constants, and past four channels wants them equal.
      const cv::Scalar scalar = channels <= 4 ? cv::Scalar(10, 20, 30, 40) : cv::Scalar::all(10);
      const hb::border constant = channels <= 4
                                      ? hb::constant(scalar.val, static_cast<std::size_t>(channels))
                                      : hb::constant(10);
      for (const int type : {cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT,
                             cv::BORDER_REFLECT_101, cv::BORDER_WRAP}) {
        for (const cv::Vec4i& m : {cv::Vec4i(1, 2, 3, 0), cv::Vec4i(20, 0, 81, 40)}) {
          CAPTURE(depth, channels, size.width, type, m[0]);
          cv::Mat expected;
          cv::copyMakeBorder(src, expected, m[0], m[1], m[2], m[3], type | cv::BORDER_ISOLATED,
                             scalar);
          const cv::Mat dst = random_window(expected.rows, expected.cols, src.type());
          const hb::border rule = type == cv::BORDER_CONSTANT
                                      ? constant
                                      : hb::border_from_opencv(type | cv::BORDER_ISOLATED);
          REQUIRE_OK(hb::copy_make_border(view_of(dst), view_of(src), hb::layout::nhwc,
                                          {m[0], m[1], m[2], m[3]}, rule, hb::host));
          REQUIRE(same_bytes(dst, expected));
        }
      }
      const cv::Mat other = random_window(size.height, 5, src.type());
      cv::Mat expected;
      cv::hconcat(std::vector<cv::Mat>{src, other, src}, expected);
      const cv::Mat dst = random_window(expected.rows, expected.cols, src.type());
      REQUIRE_OK(hb::concat_width(view_of(dst), {view_of(src), view_of(other), view_of(src)},
                                  hb::layout::nhwc, hb::host));
      REQUIRE(same_bytes(dst, expected));
    }
  }
}

TEST_CASE("borders and joins equal OpenCV's", "[opencv]") {
  compare_with_opencv<u8>(CV_8U);
  compare_with_opencv<std::int8_t>(CV_8S);
  compare_with_opencv<std::uint16_t>(CV_16U);
  compare_with_opencv<std::int16_t>(CV_16S);
  compare_with_opencv<int>(CV_32S);
  compare_with_opencv<hb::float16>(CV_16F);
  compare_with_opencv<float>(CV_32F);
  compare_with_opencv<double>(CV_64F);
}

TEST_CASE("any matrix becomes a view, with OpenCV 5's depths", "[opencv]") {
  const cv::Mat volume(std::vector{2, 3, 4}, CV_16SC2);
  const hb::view<void> any = hb::from_opencv<void>(volume, hb::host);
  CHECK(ints(any.shape().begin(), any.shape().end()) == ints{2, 3, 4, 2});
  CHECK(any.type() == hb::dtype::int16);
  REQUIRE_OK(hb::from_opencv<float>(cv::Mat(), hb::host).status());

  // OpenCV 4 cannot make those, so they are checked by number.
  using hb::dtype;
  int depth = 8;
  for (const dtype type :
       {dtype::bfloat16, dtype::boolean, dtype::uint64, dtype::int64, dtype::uint32})
    CHECK(hb::detail::opencv_depth_of(depth++).type == type);
}

TEST_CASE("an OpenCV type or device that does not fit is named", "[opencv]") {
  const cv::Mat image(2, 2, CV_32FC3);
  CHECK_REFUSED(invalid_argument, "CV_32F", hb::from_opencv<int>(image, hb::host).status());
  CHECK(hb::from_opencv<void>(image, hb::host).element_bytes() == 4);
  CHECK_REFUSED(
      invalid_argument, "GpuMat",
      hb::from_opencv<float>(cv::cuda::GpuMat(2, 2, CV_32F, image.data), hb::host).status());
  const auto view = hb::from_opencv<float>(image, hb::host);
  CHECK_REFUSED(
      invalid_argument, "5 is not a border mode",
      hb::plan_pad(view, view, {0, 0, 0}, {0, 0, 0}, hb::border_from_opencv(cv::BORDER_TRANSPARENT))
          .status());
}

}  // namespace
}  // namespace test
