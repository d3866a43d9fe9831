#pragma once

// With this walk in place of a copy_walk, bordered_rows and direct_copy gather and scatter, and pad
// and pack sequences.

#include <cstdint>

#include "hipblit/detail/describe/lookups.hpp"
#include "hipblit/detail/kernels/index_array.hpp"
#include "hipblit/detail/kernels/indexing.hpp"

namespace hipblit::detail {

template <class Index, int MaxAxes>
struct indexed_walk {
  struct walked_axis {
    divider<Index> extent;
    Index dst_stride, src_stride, array_stride;
  };

  index_array array;
  Index next_offset;     ///< from where a sequence starts to where it ends, in the array
  Index extent, stride;  ///< of the indexed axis
  Index first_position = 0;
  border_mode outside;
  bool scatters;
  std::int8_t position_axis = -1, channel_axis = -1, rank = 0;
  walked_axis axes[static_cast<unsigned>(MaxAxes)];

  void push_back(const copy_axis& axis) {
    if (axis.channels) channel_axis = rank;
    axes[rank++] = {divider<Index>(axis.extent), static_cast<Index>(axis.dst_stride),
                    static_cast<Index>(axis.src_stride), 0};
  }

  /// Adds the axes of `copy` from `first` outwards.
  HIPBLIT_OUT_OF_LINE void describe(const indexed_copy& copy, int first) {
    array = {copy.array, copy.lookup.array.type == dtype::int64};
    next_offset = static_cast<Index>(copy.lookup.array.form.strides[0]);
    extent = static_cast<Index>(copy.extent);
    stride = static_cast<Index>(copy.stride);
    outside = copy.lookup.mode;
    scatters = copy.scatters;
    for (int k = first; k < copy.rank; ++k) {
      const copy_axis& axis = copy.axis[k];
      const std::int8_t place = rank;
      walked_axis& walked = axes[place];
      push_back(axis);
      if (axis.looked_up()) (scatters ? walked.dst_stride : walked.src_stride) = 0;
      if (axis.role == axis_role::entry) {
        walked.array_stride = static_cast<Index>(copy.lookup.array.form.strides[axis.array_axis]);
        array.at -= axis.before * walked.array_stride;
      } else if (axis.role == axis_role::position) {
        position_axis = place;
        first_position = static_cast<Index>(-axis.before);
      }
    }
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE place locate(const Block& block, Index index,
                                            border_mode /*mode*/) const {
    place found;
    Index entry = 0;
    Index position = first_position;
    for_each_coordinate<sizeof(Index) == 4 ? 2 : 0>(
        axes, 0, rank, index, [&](int k, Index coordinate) {
          found.dst += std::int64_t{coordinate} * axes[k].dst_stride;
          found.src += std::int64_t{coordinate} * axes[k].src_stride;
          entry += coordinate * axes[k].array_stride;
          if (k == position_axis) position += coordinate;
          if (k == channel_axis) found.plane = to_int(coordinate);
        });

    // An index is a position in all the rows, and a sequence is some of them.
    std::int64_t wanted = array.read(block, entry);
    Index begin = 0;
    Index end = extent;
    if (position_axis >= 0) {
      end = static_cast<Index>(clamped(array.read(block, entry + next_offset), 0, extent));
      begin = static_cast<Index>(clamped(wanted, 0, extent));
      wanted = position;
    }
    const Index row = index_within(wanted, end - begin, outside);
    const std::int64_t offset = std::int64_t{begin + row} * stride;
    found.inside = row >= 0;
    found.skipped = scatters && row < 0;
    found.dst += scatters ? offset : 0;
    found.src += scatters ? 0 : offset;
    return found;
  }
};

template <class Index, int MaxAxes>
struct walk_for<indexed_copy, Index, MaxAxes> {
  using type = indexed_walk<Index, MaxAxes>;
};

}  // namespace hipblit::detail
