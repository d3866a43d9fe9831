#pragma once

// The jobs of the resizing suite: frames and boxes into a batch of float16 planes.

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "resize_call.hpp"

namespace bench {

inline bool is_nearest(filter way) { return way >= filter::opencv_nearest; }

/// Of `n` source rows, those that have weight in any of `m`.
inline std::set<std::int64_t> weighted_rows(std::int64_t n, std::int64_t m, filter way) {
  std::set<std::int64_t> rows;
  for (std::int64_t i = 0; i < m && is_nearest(way); ++i) rows.insert(i * n / m);
  for (std::int64_t i = 0; i < (way == filter::opencv_linear ? m : n) && !is_nearest(way); ++i) {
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

/// Those of well-known pipelines, with `n` times the usual frames.
inline std::vector<resize_row> pipeline_rows(std::int64_t n) {
  const filter linear = filter::opencv_linear;
  return {{"yolo-1080p", 64 * n, 1080, 1920, false, 640, 640, linear, true},
          {"yolo-1440", 64 * n, 1080, 1440, false, 640, 640, linear, true},
          {"yolo-1080p-nv12", 64 * n, 1080, 1920, true, 640, 640, linear, true},
          {"yolo-720p-nv12", 64 * n, 720, 1280, true, 640, 640, linear, true},
          {"stretch-1080p-nv12", 64 * n, 1080, 1920, true, 544, 960},
          {"enlarge-vga", 32 * n, 480, 640, false, 960, 1280},
          {"imagenet", 256 * n, 480, 640, false, 256, 341, filter::pillow_bilinear},
          {"sam-vga", 48 * n, 480, 640, false, 768, 1024, filter::pillow_bilinear},
          {"clip-720p", 128 * n, 720, 1280, false, 224, 398, filter::pillow_bicubic},
          {"siglip-1080p", 48 * n, 1080, 1920, false, 384, 384, filter::pillow_bicubic},
          {"siglip-portrait", 192 * n, 640, 480, false, 384, 384, filter::pillow_bicubic},
          {"qwen-1080p", 24 * n, 1080, 1920, false, 728, 1288, filter::pillow_bicubic}};
}

/// These are not in the means.
inline std::vector<resize_row> further_rows(std::int64_t n) {
  return {{"nv12-same-size", 16 * n, 1080, 1920, true, 1080, 1920},
          {"nearest-1080p", 64 * n, 1080, 1920, false, 544, 960, filter::torch_nearest},
          {"photos-12mp", 12 * n, 3000, 4000, false, 224, 298, filter::pillow_bicubic},
          {"boxes-to-224", 16, 1080, 1920, false, 224, 224, filter::opencv_linear, false, 512 * n},
          {"boxes-antialiased", 16, 1080, 1920, false, 224, 224, filter::pillow_bilinear, false,
           512 * n}};
}

}  // namespace bench
