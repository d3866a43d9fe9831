#pragma once

// Resizing by the published arithmetic of each library. Shares no code with hipblit.
// tests/numpy/test_resize.py compares with the libraries themselves.

#include <algorithm>
#include <cmath>
#include <vector>

#include "hipblit/image.hpp"
#include "tests/support/float_reference.hpp"

namespace test {

using hipblit::filter;  // only its names

struct bitmap {
  int height, width, channels;
  std::vector<int> values = std::vector<int>(static_cast<std::size_t>(height * width * channels));

  [[nodiscard]] std::size_t index(std::int64_t y, int x, int c) const {
    return static_cast<std::size_t>((y * width + x) * channels + c);
  }
  int& at(int y, int x, int c) { return values[index(y, x, c)]; }
  [[nodiscard]] int at(int y, int x, int c) const { return values[index(y, x, c)]; }

  /// Of a new size, from `value(y, x, c)`.
  template <class F>
  [[nodiscard]] bitmap drawn(int rows, int columns, F value) const {
    bitmap result{rows, columns, channels};
    for (int i = 0; i < rows * columns * channels; ++i)
      result.values[static_cast<std::size_t>(i)] =
          value(i / channels / columns, i / channels % columns, i % channels);
    return result;
  }
  [[nodiscard]] bitmap mirrored(bool turns) const {
    return drawn(height, width,
                 [&](int y, int x, int c) { return at(y, turns ? width - 1 - x : x, c); });
  }
};

inline bool is_torch_antialiased(filter way) {
  return way == filter::torch_bilinear || way == filter::torch_bicubic;
}

inline int reference_rgb(int y, int u, int v, int matrix, int channel) {
  constexpr int rows[][6] = {{16, 1220542, 1673527, -409993, -852492, 2116026},
                             {0, 1048576, 1470104, -360853, -748826, 1858077},
                             {16, 1220945, 1879825, -223607, -558796, 2215014},
                             {0, 1048576, 1651297, -196424, -490864, 1945738}};
  const int* k = rows[matrix];
  const int colour[] = {k[2] * (v - 128), k[3] * (u - 128) + k[4] * (v - 128), k[5] * (u - 128)};
  return std::clamp((std::max(y - k[0], 0) * k[1] + (1 << 19) + colour[channel]) >> 20, 0, 255);
}

inline bitmap reference_linear(const bitmap& src, int height, int width) {
  struct tap {
    int index, weight;
  };
  const auto taps = [](int i, int n, int m, bool is_column) {
    const auto position =
        static_cast<float>(step((i + 0.5) * (1.0 / (static_cast<double>(m) / n))) - 0.5);
    const auto j = static_cast<int>(std::floor(position));
    const float f = is_column && (j < 0 || j >= n - 1) ? 0 : position - static_cast<float>(j);
    return std::pair(tap{std::clamp(j, 0, n - 1), static_cast<int>(std::lrint((1 - f) * 2048))},
                     tap{std::clamp(j + 1, 0, n - 1), static_cast<int>(std::lrint(f * 2048))});
  };
  if (src.channels == 2 && src.height == 2 * height && src.width == 2 * width) {
    return src.drawn(height, width, [&](int y, int x, int c) {
      int sum = 0;
      for (int i = 0; i < 4; ++i) sum += src.at(2 * y + i / 2, 2 * x + i % 2, c);
      return static_cast<int>(std::lrint(sum / 4.0));
    });
  }
  const bitmap across = src.drawn(src.height, width, [&](int y, int x, int c) {
    const auto [left, right] = taps(x, src.width, width, true);
    return (src.at(y, left.index, c) * left.weight + src.at(y, right.index, c) * right.weight) >> 4;
  });
  return src.drawn(height, width, [&](int y, int x, int c) {
    const auto [upper, lower] = taps(y, src.height, height, false);
    return ((across.at(upper.index, x, c) * upper.weight >> 16) +
            (across.at(lower.index, x, c) * lower.weight >> 16) + 2) >>
           2;
  });
}

inline bitmap reference_nearest(const bitmap& src, int height, int width, filter way) {
  const auto index = [&](int i, int n, int m) {
    if (way == filter::opencv_nearest)
      return std::min(static_cast<int>(i * step(1.0 / (static_cast<double>(m) / n))), n - 1);
    const auto scale = static_cast<float>(static_cast<double>(n) / m);
    const double centre = way == filter::torch_nearest ? i : i + 0.5;
    const double shift = way == filter::torch_nearest_exact && height + width > 128 ? 0.5 : 0;
    const double shifted = static_cast<float>(centre * scale - shift);
    return std::min(static_cast<int>(static_cast<float>(shifted + shift)), n - 1);
  };
  return src.drawn(height, width, [&](int y, int x, int c) {
    return src.at(index(y, src.height, height), index(x, src.width, width), c);
  });
}

/// The windows of one axis.
class reference_windows {
 public:
  reference_windows(int n, int m, filter way) {
    const bool cubic = way == filter::pillow_bicubic || way == filter::torch_bicubic ||
                       way == filter::pillow12_bicubic;
    const double s = static_cast<double>(n) / m, g = std::max(s, 1.0), reach = (cubic ? 2 : 1) * g;
    double largest = 0;
    for (int i = 0; i < m; ++i) {
      const double c = step((i + 0.5) * s);
      firsts_.push_back(std::max(static_cast<int>(std::trunc(c - reach + 0.5)), 0));
      std::vector<double>& weights = weights_.emplace_back();
      double sum = 0;
      for (int j = firsts_.back(); j < std::min(static_cast<int>(std::trunc(c + reach + 0.5)), n);
           ++j) {
        const double t = std::abs((j - c + 0.5) * (1.0 / g));
        const double near = cubic ? step(step(step(1.5 * t) - 2.5) * t * t) + 1 : 1 - step(t);
        sum += weights.emplace_back(
            t < 1 ? near : (cubic && t < 2 ? (step((step((t - 5) * t) + 8) * t) - 4) * -0.5 : 0));
      }
      for (double& weight : weights) largest = std::max(largest, weight /= sum);
    }
    while (is_torch_antialiased(way) && std::ldexp(largest, bits_) + 0.5 >= 32768) --bits_;
  }

  template <class F>
  [[nodiscard]] int apply(int i, F byte) const {
    int sum = 1 << (bits_ - 1);
    int j = firsts_[static_cast<std::size_t>(i)];
    for (const double weight : weights_[static_cast<std::size_t>(i)])
      sum += static_cast<int>(weight * (1 << bits_) + (weight < 0 ? -0.5 : 0.5)) * byte(j++);
    return std::clamp(sum >> bits_, 0, 255);
  }

 private:
  std::vector<int> firsts_;
  std::vector<std::vector<double>> weights_;
  int bits_ = 22;
};

inline bitmap reference_resize(const bitmap& src, int height, int width, filter way) {
  if (way == filter::opencv_linear) return reference_linear(src, height, width);
  if (way >= filter::opencv_nearest) return reference_nearest(src, height, width, way);
  const reference_windows columns(src.width, width, way);
  const reference_windows rows(src.height, height, way);
  const auto across = [&](const bitmap& from) {
    return from.drawn(from.height, width, [&](int y, int x, int c) {
      return columns.apply(x, [&](int j) { return from.at(y, j, c); });
    });
  };
  const auto down = [&](const bitmap& from) {
    return from.drawn(height, from.width, [&](int y, int x, int c) {
      return rows.apply(y, [&](int j) { return from.at(j, x, c); });
    });
  };
  const bool is_pillow13 = way == filter::pillow_bilinear || way == filter::pillow_bicubic;
  return is_pillow13 && height < src.height && src.height - height > 2 * (src.width - width)
             ? across(down(src))
             : down(across(src));
}

}  // namespace test
