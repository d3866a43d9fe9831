// hipblit's calls, for the tests that compare them with other libraries. They run on the GPU if a
// GPU compiler builds this file, and else on the host.

#include <hipblit/hipblit.hpp>
#include <vector>

#include "support/memory.hpp"

namespace hb = hipblit;
using place = support::on_best;

/// A NumPy array, as calls.py makes it.
struct numpy_array {
  char *data, *low, *high;  ///< its first element; its lowest byte, and the one after its last
  std::int64_t type, rank;
  std::int64_t shape[8], strides[8];
};

namespace {

/// A copy of an array, in the place where the calls run.
class placed {
 public:
  explicit placed(const numpy_array* array)
      : array_(*array), bytes_(std::vector(array->low, array->high)) {}

  [[nodiscard]] hb::view<void> view() const {
    return hb::byte_strided_view(static_cast<void*>(bytes_.data() + (array_.data - array_.low)),
                                 static_cast<hb::dtype>(array_.type),
                                 std::vector(array_.shape, array_.shape + array_.rank),
                                 std::vector(array_.strides, array_.strides + array_.rank));
  }
  /// Gives the array what a call wrote, if that succeeded.
  [[nodiscard]] bool fetch(const hb::status& result) const {
    if (result.ok()) place::copy(array_.low, bytes_.data(), bytes_.size());
    return result.ok();
  }

 private:
  numpy_array array_;
  support::buffer<char> bytes_;
};

bool convert_by(const numpy_array* dst, const numpy_array* src, const hb::conversion& how) {
  const placed to(dst), from(src);
  return to.fetch(hb::convert(to.view(), from.view(), how, place::on()));
}

}  // namespace

extern "C" bool convert(const numpy_array* dst, const numpy_array* src, int toward_zero) {
  const auto way = toward_zero != 0 ? hb::rounding::toward_zero : hb::rounding::nearest_even;
  return convert_by(dst, src, hb::conversion{}.with_rounding(way).non_saturating());
}

extern "C" bool scale(const numpy_array* dst, const numpy_array* src, const numpy_array* scales,
                      const numpy_array* zeros, int quantizes) {
  const placed by(scales), zero(zeros);
  return convert_by(dst, src,
                    quantizes != 0 ? hb::conversion{}.quantizing(by.view(), zero.view())
                                   : hb::conversion{}.dequantizing(by.view(), zero.view()));
}

extern "C" bool compute_scales(const numpy_array* dst, const numpy_array* src,
                               const numpy_array* scales, int rule) {
  const placed found(scales);
  const auto how =
      hb::conversion{}.quantizing_dynamically(found.view(), static_cast<hb::scale_rule>(rule));
  return convert_by(dst, src, how) && found.fetch({});
}

/// For arrays of one axis.
extern "C" bool make_e8m0(const numpy_array* dst, const numpy_array* src) {
  for (std::int64_t i = 0; i < src->shape[0]; ++i)
    reinterpret_cast<hb::float8_e8m0*>(dst->data)[i] =
        hb::float8_e8m0(reinterpret_cast<const float*>(src->data)[i]);
  return true;
}

/// With `chroma`, `src` is luma.
extern "C" bool resize(const numpy_array* dst, const numpy_array* src, const numpy_array* chroma,
                       int way) {
  const placed to(dst), from(src), colour(chroma == nullptr ? src : chroma);
  const hb::image frame = chroma == nullptr
                              ? from.view()
                              : hb::yuv420(from.view(), colour.view(), hb::yuv::bt601_limited);
  return to.fetch(hb::resize(to.view(), frame, static_cast<hb::filter>(way), place::on()));
}
