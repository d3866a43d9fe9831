#pragma once

// Which source pixels make up a resized one along one axis, and their weights. Each step is rounded
// as in the library whose bytes a filter promises. An axis has `n` source and `m` resized pixels.

#include <cstdint>

#include "hipblit/detail/backend/compiler.hpp"
#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// OpenCV's: pixels `first` and `first + 1`, with weights that add up to about 2048.
struct two_taps {
  int first, weights[2];

  static constexpr int one = 2048;

  HIPBLIT_INLINE static double step_of(int n, int m) {
    return divide_rounded(1, divide_rounded(static_cast<double>(m), n));
  }

  /// For resized pixel `i`. `first` may be -1. At the ends a column has one tap, and a row keeps
  /// both.
  HIPBLIT_INLINE static two_taps of(int i, int n, double step, bool is_column) {
    const float position = narrowed(add_rounded(multiply_rounded(i + 0.5, step), -0.5));
    const int first = truncate_to_int(position) - (position < 0 ? 1 : 0);
    if (is_column && (first < 0 || first >= n - 1)) return {greater(first, 0), {one, 0}};
    const float fraction = add_rounded(position, static_cast<float>(-first));
    return {first, {round_to_int(add_rounded(1, -fraction) * one), round_to_int(fraction * one)}};
  }
};

/// Pillow's and PyTorch's: a window of pixels that widens with the ratio.
struct window_filter {
  static constexpr int pillow_bits = 22;

  int n;
  bool is_cubic;
  int bits;  ///< of a weight's fraction
  double step, reach, narrowing;

  struct span {
    int first, end;
  };

  HIPBLIT_INLINE static window_filter of(int n, int m, bool is_cubic, int bits) {
    const double step = divide_rounded(static_cast<double>(n), m);
    const double width = n > m ? step : 1;
    return {n, is_cubic, bits, step, is_cubic ? 2 * width : width, divide_rounded(1, width)};
  }

  /// That a window has, but for rounding.
  static int most_taps(double step, bool is_cubic) {
    return static_cast<int>((is_cubic ? 4 : 2) * greater(step, 1)) + 1;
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
    if (!is_cubic) return t < 1 ? add_rounded(1, -t) : 0;
    if (t < 1)
      return add_rounded(
          multiply_rounded(multiply_rounded(add_rounded(multiply_rounded(1.5, t), -2.5), t), t), 1);
    return t < 2 ? add_rounded(
                       multiply_rounded(add_rounded(multiply_rounded(add_rounded(t, -5), t), 8), t),
                       -4) *
                       -0.5
                 : 0;
  }

  [[nodiscard]] HIPBLIT_INLINE double sum(int i) const {
    const span taps = window(i);
    double total = 0;
    HIPBLIT_ROLLED
    for (int j = taps.first; j < taps.end; ++j) total = add_rounded(total, value(j, centre(i)));
    return total;
  }

  [[nodiscard]] HIPBLIT_INLINE int fixed_point(double weight) const {
    return static_cast<int>(
        add_rounded(multiply_rounded(weight, 1 << bits), weight < 0 ? -0.5 : 0.5));
  }
  [[nodiscard]] HIPBLIT_INLINE int weight(int i, int j, const double_divisor& total) const {
    return fixed_point(total.quotient(value(j, centre(i))));
  }

  /// PyTorch takes as many bits as keep the largest weight of a whole axis within 16.
  HIPBLIT_OUT_OF_LINE static int torch_bits(int n, int m, bool is_cubic) {
    window_filter axis = of(n, m, is_cubic, pillow_bits);
    const auto fits = [&](double weight) { return axis.fixed_point(weight) <= INT16_MAX; };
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
