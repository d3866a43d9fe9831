#pragma once

// From a flat number to a place in the destination and in the source.

#include <cstdint>
#include <type_traits>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/describe/copy_desc.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

template <class Index>
struct division {
  Index quotient, remainder;
};

/// Divides numbers that are not negative by one that the host knows.
template <class Index>
struct divider {
  Index value = 1;

  divider() = default;
  explicit divider(std::int64_t divisor) : value(divisor) {}
  [[nodiscard]] HIPBLIT_INLINE division<Index> divide(Index n) const {
    return {n / value, n % value};
  }
};

/// In 32 bits, by a multiplication and a shift.
template <>
struct divider<int> {
  int value = 1;
  std::uint32_t multiplier = 0;
  int shift = 0;

  divider() = default;
  explicit divider(std::int64_t divisor) : value(to_int(divisor)) {
    if (divisor == 1) return;
    shift = 64 - __builtin_clzll(static_cast<std::uint64_t>(divisor - 1));
    multiplier =
        static_cast<std::uint32_t>((((std::int64_t{1} << shift) - divisor) << 32) / divisor + 1);
  }
  [[nodiscard]] HIPBLIT_INLINE division<int> divide(int n) const {
    const auto bits = static_cast<std::uint32_t>(n);
    const int quotient = to_int((multiply_high(bits, multiplier) + bits) >> shift);
    return {quotient, n - quotient * value};
  }
};

/// The number of a thread in the whole grid.
template <class Index, class Block>
HIPBLIT_INLINE Index grid_thread(const Block& block, int thread) {
  return static_cast<Index>(block.index) * block_threads + thread;
}

/// The last of `count` ascending keys that is at most `value`; the first is known to be. More
/// `Ways` read more keys, in fewer rounds of waiting for them.
template <int Ways = 2, class Value, class Key>
HIPBLIT_INLINE int last_at_most(int count, Value value, Key key, int first = 0) {
  HIPBLIT_ROLLED
  while (count >= Ways) {
    const int part = to_int(static_cast<unsigned>(count) / Ways);
    const int base = first;
    HIPBLIT_UNROLL
    for (int i = 1; i < Ways; ++i) {
      if (key(base + i * part) <= value) first += part;
    }
    count -= (Ways - 1) * part;
  }
  if constexpr (Ways > 2) first = last_at_most(count, value, key, first);
  return first;
}

/// The source's side of an axis: `dst[i] = src[border(i - before)]`.
template <class Index>
struct source_axis {
  Index stride, extent, before;

  static source_axis of(const copy_axis& axis) {
    return {static_cast<Index>(axis.src_stride), static_cast<Index>(axis.src_extent),
            static_cast<Index>(axis.before)};
  }
};

/// Byte offsets, which are 64-bit even where indices are not.
struct place {
  std::int64_t dst = 0;
  std::int64_t src = 0;
  int plane = 0;         ///< the coordinate on the channel axis, if that is among the axes walked
  bool inside = true;    ///< false in the border of any axis
  bool skipped = false;  ///< a scatter has no place for it
};

/// Calls `visit(k, coordinate)` for a flat index into `axes`, from `first` up to `end`. The first
/// ones are `Unrolled`, since arguments at fixed places are operands and need no loads.
template <int Unrolled, class Axis, class Index, class Visit>
HIPBLIT_INLINE void for_each_coordinate(const Axis* axes, int first, int end, Index index,
                                        Visit visit) {
  const auto take = [&](int k) {
    const division<Index> split = axes[k].extent.divide(index);
    visit(k, split.remainder);
    index = split.quotient;
  };
  HIPBLIT_UNROLL
  for (int k = 0; k < Unrolled; ++k) {
    if (first + k == end) return;
    take(first + k);
  }
  HIPBLIT_ROLLED
  for (int k = first + Unrolled; k < end; ++k) take(k);
}

/// Some axes of a copy, innermost first. indexed_walk is the other way for kernels to find places.
template <class Index, int MaxAxes = max_axes>
struct copy_walk {
  struct walked_axis {
    divider<Index> extent;
    Index dst_stride;
    source_axis<Index> source;
  };

  int channel_axis = -1;
  int rank = 0;
  walked_axis axes[static_cast<unsigned>(MaxAxes)];

  void push_back(const copy_axis& axis) {
    if (axis.channels) channel_axis = rank;
    axes[rank++] = {divider<Index>(axis.extent), static_cast<Index>(axis.dst_stride),
                    source_axis<Index>::of(axis)};
  }

  /// Adds the axes of `copy` from `first` outwards.
  HIPBLIT_OUT_OF_LINE void describe(const copy_desc& copy, int first) {
    for (int k = first; k < copy.rank; ++k) push_back(copy.axis[k]);
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE place locate(const Block& block, Index index,
                                            border_mode mode) const {
    return locate<sizeof(Index) == 4 ? 2 : 0>(block, index, mode,
                                              [&](int k) { return axes[k].source; });
  }

  /// In another source, whose side of axis k is `source(k)`.
  template <int Unrolled = 0, class Block, class Source>
  HIPBLIT_INLINE place locate(const Block& /*block*/, Index index, border_mode mode,
                              Source source) const {
    using Unsigned = std::make_unsigned_t<Index>;
    place found;
    for_each_coordinate<Unrolled>(axes, 0, rank, index, [&](int k, Index coordinate) {
      found.dst += std::int64_t{coordinate} * axes[k].dst_stride;
      const source_axis<Index> from = source(k);
      Index p = coordinate - from.before;
      if (static_cast<Unsigned>(p) >= static_cast<Unsigned>(from.extent)) {
        found.inside = false;
        p = mode == border_mode::constant ? 0 : border_stretch(p, from.extent, mode).index;
      }
      found.src += std::int64_t{p} * from.stride;
      if (k == channel_axis) found.plane = to_int(coordinate);
    });
    return found;
  }
};

/// `type` is the walk that a `Copy` needs.
template <class Copy, class Index, int MaxAxes = max_axes>
struct walk_for {
  using type = copy_walk<Index, MaxAxes>;
};

}  // namespace hipblit::detail
