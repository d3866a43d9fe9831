#pragma once

#include <array>  // for std::data and its like; <iterator> is slow to compile
#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/support/constant_values.hpp"
#include "hipblit/detail/support/internal.hpp"
#include "hipblit/dims.hpp"

namespace hipblit {

/// How a border is made: `border::replicate` and its siblings, or what `constant(...)` returns.
class border {
 public:
  static constexpr border_mode constant = border_mode::constant;  ///< zeros
  static constexpr border_mode replicate = border_mode::replicate;
  static constexpr border_mode symmetric = border_mode::symmetric;
  static constexpr border_mode reflect101 = border_mode::reflect101;
  static constexpr border_mode wrap = border_mode::wrap;

  border(border_mode how = constant) : mode_(how) {}

  friend const detail::constant_values& values_of(const border& rule) { return rule.values_; }

  [[nodiscard]] border_mode mode() const { return mode_; }

  /// For a call that converts: the constant is a value of the destination's type, and is neither
  /// scaled nor converted. `constant(0).after_conversion()` pads a normalised image with zeros.
  [[nodiscard]] border after_conversion() const {
    border result = *this;
    result.values_.after_conversion = true;
    return result;
  }

 private:
  friend detail::internal;

  template <class V>
  border(const V* values, std::size_t size, bool listed) {
    static_assert(std::is_trivially_destructible_v<V> && !std::is_array_v<V>,
                  "hipblit: a constant is a number, an element, or a list of either");
    values_.assign(detail::element_type::of<V>(), values, size, listed);
  }
  border(const detail::element_type& type, const void* values, std::size_t size) {
    values_.assign(type, values, size, size != 1);
  }

  border_mode mode_ = constant;
  detail::constant_values values_;
};

/// A border of one value. A value of the element's own type keeps its bits. Another number is
/// converted, and refused if an integer cannot hold it exactly or a float would overflow.
template <class V, std::enable_if_t<std::is_trivially_destructible_v<V>, int> = 0>
border constant(const V& value) {
  return detail::internal::make<border>(&value, std::size_t{1}, false);
}

/// A border of one value for each channel: `constant({r, g, b})`.
template <class V>
border constant(std::initializer_list<V> values) {
  return detail::internal::make<border>(values.begin(), values.size(), true);
}

/// The same from a `std::vector` or the like. (A `std::array` could be an element, so it is one
/// value.)
template <class Range, std::enable_if_t<!std::is_trivially_destructible_v<Range>, int> = 0>
border constant(const Range& values) {
  return detail::internal::make<border>(std::data(values), std::size(values), true);
}

/// The same from `count` values.
template <class V>
border constant(const V* values, std::size_t count) {
  return detail::internal::make<border>(values, count, true);
}

/// A border of an element's bytes as they are, or of `count` such elements, one for each channel.
inline border constant_bytes(const void* values, std::size_t element_bytes, std::size_t count = 1) {
  return detail::internal::make<border>(detail::element_type::bits(dims{element_bytes}[0]), values,
                                        count);
}

namespace detail {

inline status check_mode(border_mode mode) {
  if (mode >= border_mode::constant && mode <= border_mode::wrap) return {};
  return failure(errc::invalid_argument, "{} is not a border mode", static_cast<int>(mode));
}

}  // namespace detail
}  // namespace hipblit
