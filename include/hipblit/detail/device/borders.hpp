#pragma once

// Takes indices through a border.

#include "hipblit/detail/device/lanes.hpp"
#include "hipblit/detail/support/border_modes.hpp"

namespace hipblit::detail {

template <class Index>
HIPBLIT_INLINE bool is_within(Index p, Index n) {
  return static_cast<unsigned_of<sizeof(Index)>>(p) < static_cast<unsigned_of<sizeof(Index)>>(n);
}

/// `p` modulo `period`, never negative. If `p` is not `below_zero`, its bits count as unsigned.
/// This is long division by hand, since the compiler's would set the whole kernel's register count.
HIPBLIT_INLINE uint64_t far_modulo(int64_t p, bool below_zero, uint64_t period) {
  auto rest = static_cast<uint64_t>(below_zero ? ~p : p);
  HIPBLIT_ROLLED
  while (rest >= period) {
    const uint64_t multiple = period << (leading_zeros(period) - leading_zeros(rest));
    rest -= multiple <= rest ? multiple : multiple >> 1;
  }
  return below_zero ? period - 1 - rest : rest;
}

/// As border_index, for a `p` that is outside the axis by any distance.
HIPBLIT_INLINE int64_t far_index(int64_t p, bool below_zero, int64_t n, border_mode mode) {
  if (mode == border_mode::constant || n < 1) return -1;
  const uint64_t period = border_period(static_cast<uint64_t>(n), mode);
  if (period == 0) return below_zero ? 0 : n - 1;
  const auto q = static_cast<int64_t>(far_modulo(p, below_zero, period));
  return q < n ? q : static_cast<int64_t>(period) - q - (mode == border_mode::symmetric ? 1 : 0);
}

/// Where a view lies along an axis of the dense side: index i pairs with `border(i - before)`. The
/// host keeps all of that within an int, but not what an array on the device gives.
template <class Index>
struct window {
  Index before, extent, stride;

  /// Not within the extent, if the border gives none.
  [[nodiscard]] HIPBLIT_INLINE Index source_index(int index, border_mode mode) const {
    const Index p = index - before;
    return mode == border_mode::constant || is_within(p, extent) ? p : through_border(p, mode);
  }

  /// The same for the `live` ones of several. Those that have none get a bit in `missing`.
  template <int Count>
  [[nodiscard]] HIPBLIT_INLINE lane_group<Index, Count> source_indices(
      const lane_group<int, Count>& indices, border_mode mode, uint32_t live,
      uint32_t& missing) const {
    auto p = indices.template map<Index>([&](int index) { return index - before; });
    missing = live & bits_where<Count>([&](int i) { return !is_within(p.lane[i], extent); });
    if (mode == border_mode::constant || extent < 1 || missing == 0) return p;
    p.replace_in_turn(
        [&](int i, Index own) { return has_bit(missing, i) ? through_border(own, mode) : own; });
    missing = 0;
    return p;
  }

  /// The address of an index, if that of index 0 is `start`.
  [[nodiscard]] HIPBLIT_INLINE address advance(address start, Index index) const {
    if constexpr (sizeof(Index) == 4) return finished(start + wide_product(index, stride));
    return static_cast<address>(static_cast<uint64_t>(start) +
                                static_cast<uint64_t>(index) * static_cast<uint64_t>(stride));
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE Index through_border(Index p, border_mode mode) const {
    if constexpr (sizeof(Index) == 4) {
      return border_stretch(p, extent, mode).index;
    } else {
      return far_index(p, p < 0, extent, mode);
    }
  }
};

}  // namespace hipblit::detail
