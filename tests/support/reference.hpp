#pragma once

// What the operations should do, element by element. Shares no code with the library.

#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>

#include "hipblit/border_index.hpp"

namespace test {

using ints = std::vector<std::int64_t>;
using mode = hipblit::border_mode;  // only its names
inline constexpr mode all_modes[] = {mode::constant, mode::replicate, mode::symmetric,
                                     mode::reflect101, mode::wrap};

/// Folds a position back into the axis one step at a time. -1 stands for the constant.
inline std::int64_t reference_index(std::int64_t p, std::int64_t n, mode how) {
  if (p >= 0 && p < n) return p;
  // A whole number of periods changes nothing, and leaves a far position few steps.
  if (how != mode::constant && how != mode::replicate && n > 1)
    p %= how == mode::reflect101 ? 2 * n - 2 : 2 * n;
  while (p < 0 || p >= n) {
    if (how == mode::constant) return -1;
    if (how == mode::replicate || n == 1) return p < 0 ? 0 : n - 1;
    if (how == mode::wrap) p += p < 0 ? n : -n;
    if (how == mode::symmetric) p = p < 0 ? -1 - p : 2 * n - 1 - p;
    if (how == mode::reflect101) p = p < 0 ? -p : 2 * n - 2 - p;
  }
  return p;
}

/// Where elements lie in a buffer, in bytes.
struct window {
  std::int64_t element = 1;
  ints shape, strides;
  std::int64_t origin = 0;

  [[nodiscard]] std::int64_t size() const {
    std::int64_t product = 1;
    for (const std::int64_t extent : shape) product *= extent;
    return product;
  }

  [[nodiscard]] std::int64_t offset_of(const ints& index) const {
    return std::inner_product(index.begin(), index.end(), strides.begin(), origin);
  }

  /// The offsets of the lowest byte, and just past the highest.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> span() const {
    std::pair<std::int64_t, std::int64_t> ends{origin, origin + element};
    for (std::size_t k = 0; k < shape.size(); ++k)
      (strides[k] < 0 ? ends.first : ends.second) += strides[k] * (shape[k] - 1);
    return size() == 0 ? std::pair(origin, origin) : ends;
  }

  [[nodiscard]] window part(std::size_t axis, std::int64_t begin, std::int64_t extent) const {
    window result = *this;
    result.origin += begin * strides[axis];
    result.shape[axis] = extent;
    return result;
  }

  [[nodiscard]] window item(std::size_t axis, std::int64_t index) const {
    window result = part(axis, index, 1);
    result.shape.erase(result.shape.begin() + static_cast<std::ptrdiff_t>(axis));
    result.strides.erase(result.strides.begin() + static_cast<std::ptrdiff_t>(axis));
    return result;
  }

  [[nodiscard]] window permuted(const std::vector<std::size_t>& order) const {
    window result{element, {}, {}, origin};
    for (const std::size_t axis : order) {
      result.shape.push_back(shape[axis]);
      result.strides.push_back(strides[axis]);
    }
    return result;
  }
};

inline window packed(std::int64_t element, const ints& shape, std::int64_t origin = 0) {
  ints strides(shape.size(), element);
  for (std::size_t k = shape.size(); k-- > 1;) strides[k - 1] = strides[k] * shape[k];
  return {element, shape, strides, origin};
}

/// Calls `f(index)` for each index of a shape, in order.
template <class F>
void for_each_index(const ints& shape, F f) {
  if (packed(1, shape).size() == 0) return;
  ints index(shape.size(), 0);
  for (std::size_t carry = 1; carry > 0;) {
    f(index);
    for (carry = shape.size(); carry > 0 && ++index[carry - 1] == shape[carry - 1]; --carry)
      index[carry - 1] = 0;
  }
}

/// The source's index for one of the destination, with -1 on each axis where it is in a constant.
inline ints source_index(ints index, const ints& shape, const ints& before, mode how) {
  for (std::size_t k = 0; k < index.size(); ++k)
    index[k] = reference_index(index[k] - (before.empty() ? 0 : before[k]), shape[k], how);
  return index;
}

/// Calls `f(dst offset, src offset or -1, channel)` for each element of `dst`.
template <class F>
void for_each_element(const window& dst, const window& src, const ints& before, mode how,
                      std::size_t channel_axis, F f) {
  const std::size_t rank = dst.shape.size();
  for_each_index(dst.shape, [&](const ints& index) {
    std::int64_t from = src.origin;
    bool inside = true;
    for (std::size_t k = 0; k < rank; ++k) {
      const std::int64_t i =
          reference_index(index[k] - (before.empty() ? 0 : before[k]), src.shape[k], how);
      inside = inside && i >= 0;
      from += i * src.strides[k];
    }
    f(dst.offset_of(index), inside ? from : -1, channel_axis < rank ? index[channel_axis] : 0);
  });
}

}  // namespace test
