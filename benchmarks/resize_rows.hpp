#pragma once

// The jobs of the resizing suite: frames and boxes into a batch of float16 planes.

#include <algorithm>
#include <cmath>
#include <hipblit/resize.hpp>
#include <random>
#include <set>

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

/// Of `n` source rows, those that have weight in any of `m`.
inline std::set<std::int64_t> weighted_rows(std::int64_t n, std::int64_t m, filter way) {
  std::set<std::int64_t> rows;
  for (std::int64_t i = 0; i < (way == filter::opencv_linear ? m : n); ++i) {
    const double position =
        way == filter::opencv_linear
            ? (static_cast<double>(i) + 0.5) * static_cast<double>(n) / static_cast<double>(m) - 0.5
            : static_cast<double>(i);
    for (const double row : {std::floor(position + 1e-6), std::ceil(position - 1e-6)})
      rows.insert(std::clamp<std::int64_t>(std::llround(row), 0, n - 1));
  }
  return rows;
}

inline std::int64_t bytes_moved(const resize_row& row, const std::vector<float>& boxes) {
  std::int64_t bytes = 2 * packed(row.batch_shape()).size();
  for (std::size_t i = 0; i < boxes.size(); i += 5)
    bytes += 3 * std::llround(boxes[i + 3] - boxes[i + 1]) *
             static_cast<std::int64_t>(
                 weighted_rows(std::llround(boxes[i + 4] - boxes[i + 2]), row.to_height, row.way)
                     .size());
  if (!boxes.empty()) return bytes;
  std::set<std::int64_t> chroma;
  const std::set<std::int64_t> rows = weighted_rows(row.height, row.placed().height, row.way);
  for (const std::int64_t y : rows) chroma.insert(y / 2);
  return bytes +
         row.frames * row.width *
             static_cast<std::int64_t>(row.is_nv12 ? rows.size() + chroma.size() : 3 * rows.size());
}

inline std::vector<float> draw_boxes(const resize_row& row) {
  std::mt19937_64 random(1);
  std::vector<float> boxes;
  const auto below = [&](std::int64_t end) {
    return static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(end));
  };
  for (std::int64_t n = 0; n < row.boxes; ++n) {
    const std::int64_t height = 32 + below(480), width = 32 + below(480);
    const std::int64_t top = below(row.height - height), left = below(row.width - width);
    for (const std::int64_t field : {below(row.frames), left, top, left + width, top + height})
      boxes.push_back(static_cast<float>(field));
  }
  return boxes;
}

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

/// Those of well-known pipelines, with `n` times the usual frames.
inline std::vector<resize_row> pipeline_rows(std::int64_t n) {
  const filter linear = filter::opencv_linear;
  return {{"yolo-1080p", 64 * n, 1080, 1920, false, 640, 640, linear, true},
          {"yolo-1440", 64 * n, 1080, 1440, false, 640, 640, linear, true},
          {"yolo-1080p-nv12", 64 * n, 1080, 1920, true, 640, 640, linear, true},
          {"stretch-1080p-nv12", 64 * n, 1080, 1920, true, 544, 960},
          {"enlarge-vga", 32 * n, 480, 640, false, 960, 1280},
          {"imagenet", 256 * n, 480, 640, false, 256, 341, filter::pillow_bilinear},
          {"sam-vga", 48 * n, 480, 640, false, 768, 1024, filter::pillow_bilinear},
          {"clip-720p", 128 * n, 720, 1280, false, 224, 398, filter::pillow_bicubic},
          {"qwen-1080p", 24 * n, 1080, 1920, false, 728, 1288, filter::pillow_bicubic}};
}

/// These are not in the means.
inline std::vector<resize_row> further_rows(std::int64_t n) {
  return {{"nv12-same-size", 16 * n, 1080, 1920, true, 1080, 1920},
          {"boxes-to-224", 16, 1080, 1920, false, 224, 224, filter::opencv_linear, false, 512 * n}};
}

}  // namespace bench
