#pragma once

// Which source pixels make up a resized one along one axis, and their weights. Each step is rounded
// as in the library whose bytes a filter promises. An axis has `n` source and `m` resized pixels.

#include "hipblit/detail/backend/compiler.hpp"
#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/resample/picture.hpp"
#include "hipblit/detail/support/filters.hpp"

namespace hipblit::detail {

/// Pixels `first` and `first + 1` of a picture, with weights that add up to about 2048.
struct two_taps {
  int first, weights[2];

  static constexpr int one = 2048;

  /// `first` may be -1. At the ends a column has one tap, and a row keeps both.
  HIPBLIT_INLINE static two_taps of(const picture& image, int on_canvas, filter way,
                                    bool is_column) {
    const picture_axis axis = image.axis(!is_column);
    const int i = axis.placed.index(on_canvas), n = axis.extent, m = axis.placed.extent;
    const auto nearest = [&](int j) { return two_taps{lesser(j, n - 1), {one, 0}}; };
    if (way == filter::torch_nearest || way == filter::torch_nearest_exact) {
      const float scale = divide_rounded(static_cast<float>(n), static_cast<float>(m));
      const float centre = static_cast<float>(i) + (way == filter::torch_nearest ? 0 : 0.5F);
      // PyTorch has another routine for larger results, which breaks a few ties the other way.
      if (way == filter::torch_nearest ||
          image.rows.placed.extent + image.columns.placed.extent <= 128)
        return nearest(truncate_to_int(multiply_rounded(centre, scale)));
      return nearest(truncate_to_int(add_rounded(fused(centre, scale, -0.5F), 0.5F)));
    }
    const double step = divide_rounded(1, divide_rounded(static_cast<double>(m), n));
    if (way == filter::opencv_nearest) return nearest(static_cast<int>(multiply_rounded(i, step)));

    const float position = narrowed(add_rounded(multiply_rounded(i + 0.5, step), -0.5));
    const int first = truncate_to_int(position) - (position < 0 ? 1 : 0);
    if (is_column && (first < 0 || first >= n - 1)) return nearest(greater(first, 0));
    const float fraction = add_rounded(position, static_cast<float>(-first));
    return {first, {round_to_int(add_rounded(1, -fraction) * one), round_to_int(fraction * one)}};
  }
};

/// Pillow's and PyTorch's: a window of pixels that widens with the ratio.
struct window_filter {
  static constexpr int pillow_bits = 22;

  int n, is_cubic;
  int bits;  ///< of a weight's fraction
  double step, reach, narrowing;

  HIPBLIT_INLINE static window_filter of(int n, int m, bool is_cubic, int bits) {
    const double step = divide_rounded(static_cast<double>(n), m);
    const double width = n > m ? step : 1;
    return {
        n, is_cubic ? 1 : 0, bits, step, is_cubic ? 2 * width : width, divide_rounded(1, width)};
  }

  /// Pillow 13's rule. The other libraries always start with the horizontal pass.
  HIPBLIT_INLINE static bool is_vertical_first(const picture& image, filter way) {
    const int fewer_rows = image.rows.extent - image.rows.placed.extent,
              fewer_columns = image.columns.extent - image.columns.placed.extent;
    return (way == filter::pillow_bilinear || way == filter::pillow_bicubic) && fewer_rows > 0 &&
           fewer_rows > 2 * fewer_columns;
  }

  [[nodiscard]] HIPBLIT_INLINE double centre(int i) const {
    return multiply_rounded(i + 0.5, step);
  }
  [[nodiscard]] HIPBLIT_INLINE span window(int i) const {
    const auto edge = [&](double offset) {
      return static_cast<int>(add_rounded(add_rounded(centre(i), offset), 0.5));
    };
    return {greater(edge(-reach), 0), lesser(edge(reach), n)};
  }

  /// Of source pixel `j`, before it is divided by its window's sum.
  [[nodiscard]] HIPBLIT_INLINE double value(int j, double at) const {
    const double t = __builtin_fabs(
        multiply_rounded(add_rounded(add_rounded(static_cast<double>(j), -at), 0.5), narrowing));
    if (is_cubic == 0) return t < 1 ? add_rounded(1, -t) : 0;
    const auto step_by = [&](double x, double term) {
      return add_rounded(multiply_rounded(x, t), term);
    };
    const double inner = step_by(multiply_rounded(step_by(1.5, -2.5), t), 1),
                 outer = step_by(step_by(add_rounded(t, -5), 8), -4) * -0.5;
    return t < 1 ? inner : (t < 2 ? outer : 0);
  }

  [[nodiscard]] HIPBLIT_INLINE double sum(int i) const {
    const span taps = window(i);
    double total = 0;
    HIPBLIT_ROLLED
    for (int j = taps.first; j < taps.end; j += 2)  // only the additions wait for each other
      HIPBLIT_EACH(k, 2) total = add_rounded(total, j + k < taps.end ? value(j + k, centre(i)) : 0);
    return total;
  }

  [[nodiscard]] HIPBLIT_INLINE int fixed_point(double weight) const {
    return static_cast<int>(
        add_rounded(multiply_rounded(weight, 1 << bits), weight < 0 ? -0.5 : 0.5));
  }
  /// With as many bits as Pillow's, of which the last may be 0.
  [[nodiscard]] HIPBLIT_INLINE int weight(int i, int j, const double_divisor& total) const {
    return fixed_point(total.quotient(value(j, centre(i)))) * (1 << (pillow_bits - bits));
  }

  /// PyTorch takes as many bits as keep the largest weight of a whole axis within 16.
  HIPBLIT_OUT_OF_LINE static int torch_bits(int n, int m, bool is_cubic) {
    window_filter axis = of(n, m, is_cubic, pillow_bits);
    const auto fits = [&](double weight) { return axis.fixed_point(weight) < 1 << 15; };
    // A window that no edge cuts adds up to at least this, and no value is over 1.
    const double least_sum = greater(axis.step, 1) - axis.narrowing / 4;
    const int last_uncut = static_cast<int>((n - axis.reach - 1) / axis.step) - 1;
    for (int i = 0; i < m; ++i) {
      if (i < last_uncut && axis.window(i).first > 0 && fits(1 / least_sum)) i = last_uncut;
      // The largest is that of a pixel beside the centre.
      const span taps = axis.window(i);
      const int middle = static_cast<int>(axis.centre(i));
      const double total = axis.sum(i);
      for (int j = greater(middle - 1, taps.first); j < lesser(middle + 2, taps.end); ++j) {
        while (!fits(divide_rounded(axis.value(j, axis.centre(i)), total))) --axis.bits;
      }
    }
    return axis.bits;
  }
};

}  // namespace hipblit::detail
