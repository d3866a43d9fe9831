#pragma once

// A job of the resizing suite, and its call. This also builds with the headers of earlier commits.

#include <hipblit/resize.hpp>

#include "support/memory.hpp"
#include "workload.hpp"

namespace bench {

namespace hb = hipblit;
using hb::filter;
using support::check;

struct resize_row {
  std::string name;
  std::int64_t frames, height, width;
  bool is_nv12;
  std::int64_t to_height, to_width;  ///< of the canvas
  filter way = filter::opencv_linear;
  bool letterboxes = false;
  std::int64_t boxes = 0;

  [[nodiscard]] hb::placement placed() const {
    return letterboxes ? hb::letterbox(height, width, to_height, to_width)
                       : hb::placement{to_height, to_width, 0, 0};
  }
  [[nodiscard]] std::int64_t frame_bytes() const { return height * width * 3 / (is_nv12 ? 2 : 1); }
  [[nodiscard]] std::int64_t items() const { return boxes > 0 ? boxes : frames; }
  [[nodiscard]] ints batch_shape() const { return {items(), 3, to_height, to_width}; }
};

/// Items `first` up to `end` of a row.
template <class On>
void resize_items(const resize_row& row, std::uint8_t* dst, const std::uint8_t* src,
                  const float* boxes, std::int64_t first, std::int64_t end, On on) {
  const auto batch = hb::view(reinterpret_cast<hb::float16*>(dst), row.batch_shape())
                         .permute({0, 2, 3, 1})
                         .slice(0, first, end);
  const hb::conversion normalize({1 / 58.4F, 1 / 57.1F, 1 / 57.4F}, {-2.12F, -2.04F, -1.8F});
  const auto frames = [&](std::int64_t begin, std::int64_t stop) -> hb::image {
    if (!row.is_nv12)
      return hb::view(src, {row.frames, row.height, row.width, 3}).slice(0, begin, stop);
    const auto planes =
        hb::view(src, {row.frames, row.height * 3 / 2, row.width}).slice(0, begin, stop);
    return hb::yuv420(planes.slice(1, 0, row.height),
                      planes.slice(1, row.height, planes.extent(1))
                          .reshape({stop - begin, row.height / 2, row.width / 2, 2}),
                      hb::yuv::bt601_limited);
  };
  if (row.boxes > 0)
    return check(hb::crop_and_resize(batch, frames(0, row.frames),
                                     hb::view(boxes, {row.boxes, 5}).slice(0, first, end), row.way,
                                     hb::constant(114), normalize, on));
  if (!row.letterboxes) return check(hb::resize(batch, frames(first, end), row.way, normalize, on));
  std::vector<hb::image> images;
  for (std::int64_t n = first; n < end; ++n) images.push_back(frames(n, n + 1));
  check(hb::resize_and_stack(batch, images, std::vector(images.size(), row.placed()), row.way,
                             hb::constant(114), normalize, on));
}

/// All its items, on the GPU, in a module that was built from another commit's headers.
extern "C" [[gnu::visibility("default")]] void with_earlier_resize(const resize_row& row,
                                                                   std::uint8_t* dst,
                                                                   const std::uint8_t* src,
                                                                   const float* boxes);

}  // namespace bench
