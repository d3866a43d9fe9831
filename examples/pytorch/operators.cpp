// cat and pad behind a C interface, so that one build serves every version of PyTorch.

#include <hipblit/concat.hpp>
#include <hipblit/pad.hpp>
#include <vector>

namespace hb = hipblit;

/// hipblit_torch.py declares the same.
struct tensor {
  void* data;
  std::size_t element_bytes;
  std::size_t rank;
  const std::int64_t* shape;
  const std::int64_t* strides;

  [[nodiscard]] hb::dims dims_at(const std::int64_t* values) const {
    return std::vector<std::int64_t>(values, values + rank);
  }
  [[nodiscard]] hb::view<void> view() const {
    return hb::untyped_view(data, element_bytes, dims_at(shape), dims_at(strides));
  }
};

namespace {
thread_local hb::status last;
}

// Each returns an empty string, or why it failed.

extern "C" const char* hipblit_cat(const tensor* dst, const tensor* sources, int count, int axis,
                                   hb::stream_t stream) {
  std::vector<hb::view<const void>> views;
  views.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) views.emplace_back(sources[i].view());
  last = hb::concat(dst->view(), views, axis, stream);
  return last.message();
}

extern "C" const char* hipblit_pad(const tensor* dst, const tensor* src, const std::int64_t* before,
                                   const std::int64_t* after, hb::border_mode mode,
                                   hb::stream_t stream) {
  last = hb::pad(dst->view(), src->view(), src->dims_at(before), src->dims_at(after), mode, stream);
  return last.message();
}
