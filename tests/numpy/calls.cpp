// hipblit's calls on the host, for the tests that compare them with other libraries.

#include <hipblit/hipblit.hpp>
#include <vector>

namespace hb = hipblit;

/// A NumPy array, as calls.py makes it.
struct numpy_array {
  void* data;
  std::int64_t type, rank;
  std::int64_t shape[8], strides[8];

  [[nodiscard]] hb::view<void> view() const {
    return hb::byte_strided_view(data, static_cast<hb::dtype>(type),
                                 std::vector(shape, shape + rank),
                                 std::vector(strides, strides + rank));
  }
};

extern "C" bool convert(const numpy_array* dst, const numpy_array* src, int toward_zero) {
  const auto way = toward_zero != 0 ? hb::rounding::toward_zero : hb::rounding::nearest_even;
  return hb::convert(dst->view(), src->view(), hb::conversion{}.with_rounding(way).non_saturating(),
                     hb::host)
      .ok();
}

extern "C" bool scale(const numpy_array* dst, const numpy_array* src, const numpy_array* scales,
                      const numpy_array* zeros, int quantizes) {
  const hb::conversion how = quantizes != 0
                                 ? hb::conversion{}.quantizing(scales->view(), zeros->view())
                                 : hb::conversion{}.dequantizing(scales->view(), zeros->view());
  return hb::convert(dst->view(), src->view(), how, hb::host).ok();
}

extern "C" bool compute_scales(const numpy_array* dst, const numpy_array* src,
                               const numpy_array* scales, int rule) {
  const auto how =
      hb::conversion{}.quantizing_dynamically(scales->view(), static_cast<hb::scale_rule>(rule));
  return hb::convert(dst->view(), src->view(), how, hb::host).ok();
}

/// For arrays of one axis.
extern "C" bool make_e8m0(const numpy_array* dst, const numpy_array* src) {
  for (std::int64_t i = 0; i < src->shape[0]; ++i)
    static_cast<hb::float8_e8m0*>(dst->data)[i] =
        hb::float8_e8m0(static_cast<const float*>(src->data)[i]);
  return true;
}

/// With `chroma`, `src` is luma.
extern "C" bool resize(const numpy_array* dst, const numpy_array* src, const numpy_array* chroma,
                       int way) {
  const hb::image frame = chroma == nullptr
                              ? src->view()
                              : hb::yuv420(src->view(), chroma->view(), hb::yuv::bt601_limited);
  return hb::resize(dst->view(), frame, static_cast<hb::filter>(way), hb::host).ok();
}
