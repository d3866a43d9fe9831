#pragma once

// Seeded numbers, shapes and layouts, the same on every platform.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/support/reference.hpp"

namespace test {

class random_shapes {
 public:
  explicit random_shapes(std::uint64_t seed) : random_(seed) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool one_in(std::int64_t n) { return between(1, n) == 1; }
  std::int64_t pick(const ints& values) { return values[index_below(values.size())]; }
  std::size_t index_below(std::size_t count) { return random_() % count; }
  /// From 1 to `most`, on a log scale.
  std::int64_t up_to(std::int64_t most) {
    return std::max<std::int64_t>(
        1, std::llround(
               std::pow(static_cast<double>(most), static_cast<double>(between(0, 1000)) / 1000)));
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[index_below(i)]);
  }

  ints shape_of(std::int64_t least_rank, std::int64_t most_rank, std::int64_t bytes) {
    std::int64_t left = std::max<std::int64_t>(bytes / element / pick({1, 1, 4, 30}), 1);
    ints shape(static_cast<std::size_t>(
        between(least_rank, one_in(4) ? most_rank : std::min<std::int64_t>(most_rank, 4))));
    for (std::int64_t& extent : shape) {
      extent = &extent == &shape.back()
                   ? between(1, left)
                   : (one_in(6) ? std::min(pick({4, 16, 32}), left) : up_to(left));
      left /= extent;
    }
    // Past a few axes, those would mostly have extent 1.
    if (shape.size() > 8 && one_in(2)) {
      left = bytes / element;
      for (std::int64_t& extent : shape) left /= extent = left > 1 ? 2 : 1;
    }
    shuffle(shape);
    if (!shape.empty() && one_in(50)) shape[index_below(shape.size())] = 0;
    return shape;
  }

  /// Packed, or with gaps, flips, another order of axes, and for sources broadcasts.
  window layout_of(const ints& shape, bool is_source, bool plain = false) {
    std::vector<std::size_t> order(shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    plain = plain || one_in(3);
    if (!plain && one_in(3)) shuffle(order);
    window form{element, shape, shape, 0};
    std::int64_t stride = element;
    for (const std::size_t axis : order) {
      if (!plain && one_in(4))
        stride += one_in(2) && !aligned ? between(1, 40) : element * up_to(8);
      if (!plain && one_in(12)) stride = (stride + 15) / 16 * 16;
      const bool broadcast = !plain && is_source && one_in(12);
      form.strides[axis] = broadcast ? 0 : (!plain && one_in(8) ? -stride : stride);
      if (!broadcast) stride *= std::max<std::int64_t>(shape[axis], 1);
    }
    form.origin =
        -form.span().first + pick({0, 0, aligned ? 0 : between(0, 33), element * between(0, 7)});
    return form;
  }

  std::int64_t element = 1;  ///< in bytes
  bool aligned = false;      ///< layouts keep elements at multiples of their size

 private:
  std::mt19937_64 random_;
};

}  // namespace test
