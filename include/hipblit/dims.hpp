#pragma once

#include <array>  // for std::data and its like; <iterator> is slow to compile
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace hipblit {

/// The most axes that a view can have.
inline constexpr int max_rank = 16;

/// One integer for each axis, outermost first: a shape, strides, margins or an offset.
/// A list of more than `max_rank` is remembered as such, and refused by the call that gets it.
class dims {
 public:
  /// No axes: the shape of a scalar.
  dims() = default;

  /// From integers of any types: `{n, 360, 640, 3}`.
  template <class... Integers, std::enable_if_t<(std::is_integral_v<Integers> && ...), int> = 0>
  dims(Integers... values) {
    (push_back(values), ...);
  }

  /// From a container of integers, such as `std::vector<int64_t>`.
  template <class Range,
            class Value = std::decay_t<decltype(*std::begin(std::declval<const Range&>()))>,
            std::enable_if_t<std::is_integral_v<Value>, int> = 0>
  dims(const Range& values) {
    for (const Value value : values) push_back(value);
  }

  /// Adds an axis. An unsigned value past INT64_MAX becomes INT64_MAX, which no call accepts.
  template <class Integer>
  void push_back(Integer value) {
    bool huge = false;
    if constexpr (std::is_unsigned_v<Integer> && sizeof(Integer) >= 8) huge = value > INT64_MAX;
    if (rank_ < max_rank) values_[rank_] = huge ? INT64_MAX : static_cast<std::int64_t>(value);
    ++rank_;
  }

  [[nodiscard]] int rank() const { return rank_; }
  /// `axis` is from 0 to `rank() - 1`.
  std::int64_t operator[](int axis) const { return values_[axis]; }
  std::int64_t& operator[](int axis) { return values_[axis]; }
  [[nodiscard]] const std::int64_t* begin() const { return values_; }
  [[nodiscard]] const std::int64_t* end() const {
    return values_ + (rank_ < max_rank ? rank_ : max_rank);
  }

  friend bool operator==(const dims& a, const dims& b) {
    bool equal = a.rank_ == b.rank_;
    for (int axis = 0; axis < max_rank; ++axis) equal = equal && a[axis] == b[axis];
    return equal;
  }
  friend bool operator!=(const dims& a, const dims& b) { return !(a == b); }

 private:
  std::int64_t values_[max_rank] = {};
  int rank_ = 0;
};

}  // namespace hipblit
