#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/walks/index_array.hpp"
#include "hipblit/detail/kernels/walks/walk.hpp"

namespace hipblit::detail {

/// Rows that an array on the device picks: gather, scatter, pad_sequences and pack_sequences.
struct index_walk : walk_base<max_rank> {
  static constexpr bool has_indexed_lanes = true;

  /// One of the axes that an index counts through.
  struct indexed_axis {
    std::int64_t stride;
    int operand_stride[operand_count];
    divider extent;
  };

  index_array array;
  std::int64_t rows;  ///< of the indexed axes together
  bool scatters, has_sequences;
  axis_role along_role;
  std::int8_t position_axis, indexed_rank;
  int lane_entry_stride;  ///< in the array, if each lane has an index
  int entry_strides[max_rank];
  indexed_axis indexed[max_indexed_axes];  ///< the fastest first
  byte_range source;
  std::int64_t next_offset;  ///< in the array, from where a sequence starts to where it ends
  std::int64_t first_position, padded_length;

  HIPBLIT_OUT_OF_LINE void describe(const job& work, const strip_layout& layout) {
    describe_rows(work, layout);
    const call_desc& call = work.call;
    const dims& array_strides = call.lookup.array.form.strides;
    array = index_array::of(work);
    rows = call.indexed_rows();
    scatters = call.scatters();
    has_sequences = call.lookup.kind == lookup_kind::offsets;
    source = byte_range::of_source(work);
    next_offset = array_strides[0];
    padded_length = call.dense().shape[1];

    along_role = work.first.axis[layout.along].role;
    position_axis = -1;
    for (int n = -1; n < rank; ++n) {
      const copy_axis& axis = work.first.axis[n < 0 ? layout.along : layout.order[n]];
      if (axis.looked_up() && n >= 0) (scatters ? axes[n].dst_stride : axes[n].src_stride) = 0;
      if (axis.role == axis_role::entry) {
        (n < 0 ? lane_entry_stride : entry_strides[n]) = to_int(array_strides[axis.array_axis]);
        array.at -= axis.before * array_strides[axis.array_axis];
      } else if (axis.role == axis_role::position) {
        position_axis = static_cast<std::int8_t>(n);
        first_position = -axis.before;
      }
    }

    indexed_rank = static_cast<std::int8_t>(call.lookup.axis_count);
    for (int i = 0; i < indexed_rank; ++i) {
      const int k = call.lookup.axes[indexed_rank - 1 - i];
      indexed[i].stride = call.indexed().strides[k];
      if (i + 1 < indexed_rank) indexed[i].extent = divider(greater(call.indexed().shape[k], 1));
      for (int o = 0; o < operand_count && !scatters; ++o)
        indexed[i].operand_stride[o] = call.operands[o].strides[k];
    }
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE place locate(const Block& block, int number, int thread) const {
    place at;
    const int index = start(at, number, thread);
    int position = 0;
    for_each_coordinate<2>(axes, rank, index, [&](int n, int coordinate) {
      axes[n].step_destination(at, coordinate);
      axes[n].step_source(at, coordinate, axes[n].src_stride);
      at.entry += wide_product(coordinate, entry_strides[n]);
      if (n == position_axis) position = coordinate;
    });
    if (along_role == axis_role::entry) {
      at.filled = rows == 0;  // and then there may be no scale to fetch
      return at;
    }

    const std::int64_t found = has_sequences
                                   ? row_in_sequence(block, at, position)
                                   : array.row_of(array.read(block, at.entry), rows, mode);
    at.skipped = at.skipped || (scatters && found < 0);
    at.filled = found < 0;
    if (found >= 0) step_to_row(at, found);
    return at;
  }

  [[nodiscard]] HIPBLIT_INLINE byte_range source_bytes(const place& /*at*/) const { return source; }

  /// Where each lane has an index: the rows of those in `wanted`, from lane `first`, or -1.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE lane_group<int, most_indexed_lanes> rows_of_lanes(
      const Block& block, const place& at, int first, std::uint32_t wanted) const {
    const int spacing = row.interleaved ? at.threads : 1;
    const evenly entries{
        at.entry + wide_product(row.interleaved ? at.thread : first, lane_entry_stride),
        spacing * lane_entry_stride};
    return array.read<most_indexed_lanes>(block, wanted, entries)
        .template map<int>([&](std::int64_t index) { return array.row_of(index, rows, mode); });
  }

 private:
  HIPBLIT_INLINE void step_to_row(place& at, std::int64_t found) const {
    std::int64_t offset = 0;
    const auto step = [&](const indexed_axis& axis, std::int64_t index) {
      offset += index * axis.stride;
      HIPBLIT_UNROLL
      for (int o = 0; o < operand_count; ++o)
        at.operand[o] += to_int(index) * axis.operand_stride[o];
    };
    HIPBLIT_ROLLED
    for (int i = 0; i + 1 < indexed_rank; ++i) {
      const division split = indexed[i].extent.divide(to_int(found));
      step(indexed[i], split.remainder);
      found = split.quotient;
    }
    step(indexed[indexed_rank - 1], found);
    at.dst += scatters ? offset : 0;
    at.src += scatters ? 0 : offset;
  }

  /// The packed row for a position of the padded sequence, or -1. If the positions are the pixels
  /// of the thread's row, this fits that to the sequence, and gives the packed row where it starts.
  template <class Block>
  HIPBLIT_INLINE std::int64_t row_in_sequence(const Block& block, place& at, int position) const {
    const auto ends = array.read<2>(block, 3, [&](int i) { return at.entry + i * next_offset; });
    const std::int64_t begin = array.clamp(ends.lane[0], rows);
    const std::int64_t length = array.clamp(ends.lane[1], rows) - begin;
    if (length <= 0) return -1;
    std::int64_t p = first_position + position - (array.from_end ? padded_length - length : 0);
    if (along_role != axis_role::position) {
      if (!is_within(p, length)) p = far_index(p, p < 0, length, mode);
      return p < 0 ? -1 : begin + p;
    }
    if (!scatters) {
      at.along = {at.along.stride, to_int(length), to_int(-p)};
      return begin;
    }
    const int unused = to_int(greater(-p, 0));
    at.along.extent = lesser(at.along.extent, to_int(length - p)) - unused;
    at.lanes = at.along.extent * row.pixel.value;
    at.src += wide_product(unused, at.along.stride);
    return at.lanes > 0 ? begin + p + unused : -1;
  }
};

/// One that only scatters, and so needs no room for a constant.
struct scatter_walk : index_walk {
  static constexpr bool has_border = false;
};

}  // namespace hipblit::detail
