#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/direct/picks.hpp"
#include "hipblit/detail/kernels/walks/index_array.hpp"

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
  axis_role along_role, series_role;
  std::int8_t position_axis, indexed_rank;
  int lane_entry_stride, series_entry_stride;  ///< in the array, if each lane or step has an index
  std::uint32_t plain_rows;  ///< an entry whose bits are less than this is its row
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
    series_role = layout.series < 0 ? axis_role::plain : work.first.axis[layout.series].role;
    plain_rows = static_cast<std::uint32_t>(
        lesser(rows, array.narrow_sign != 0 ? array.narrow_sign : UINT32_MAX));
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

    if (series_role == axis_role::entry) series_entry_stride = entry_strides[series.axis];

    indexed_rank = static_cast<std::int8_t>(call.lookup.axis_count);
    for (int i = 0; i < indexed_rank; ++i) {
      const int k = call.lookup.axes[indexed_rank - 1 - i];
      indexed[i].stride = call.indexed().strides[k];
      if (i + 1 < indexed_rank) indexed[i].extent = divider(greater(call.indexed().shape[k], 1));
      for (int o = 0; o < operand_count && !scatters; ++o)
        indexed[i].operand_stride[o] = call.operands[o].strides[k];
      series.changes_each_step |=
          series_role == axis_role::entry &&
          (indexed[i].operand_stride[0] | indexed[i].operand_stride[1]) != 0;
    }
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE place locate(const Block& block, int number, int thread) const {
    place at;
    const int index = start(at, number, thread);
    at.entry_step = lane_entry_stride;
    int position = 0;
    for_each_coordinate<2>(axes, rank, index, [&](int n, int coordinate) {
      if (leaves_axis(at, n, coordinate, {axes[n].src_stride, INT32_MAX, 0})) return;
      axes[n].step_destination(at, coordinate);
      axes[n].step_source(at, coordinate, axes[n].src_stride);
      at.entry += wide_product(coordinate, entry_strides[n]);
      if (n == position_axis) position = coordinate;
    });
    if (along_role == axis_role::entry || series_role == axis_role::entry) {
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

  /// On an axis of indices, a source is the row that one names, and any two are evenly spaced.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE series_stretch stretch_from(const Block& block, const place& first,
                                                           int index,
                                                           const series_range& range) const {
    if (series_role != axis_role::entry) return walk_base::stretch_from(block, first, index, range);
    const bool has_two = index + range.spacing < range.end;
    const auto bits = array.load<2>(block, has_two ? 3 : 1, [&](int i) {
      return first.entry + wide_product(index + i * range.spacing, series_entry_stride);
    });
    if (__builtin_expect(bits.lane[0] < plain_rows && bits.lane[1] < plain_rows, true))
      return {to_int(bits.lane[0]), to_int(bits.lane[1]),
              index + (has_two ? range.spacing + 1 : 0)};
    return {to_int(array.row_of(array.value_of(bits.lane[0]), renewed(rows), mode)), 0, index};
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): kernels know their walk
  [[nodiscard]] HIPBLIT_INLINE place step(const place& first, int index, int found) const {
    if (series_role != axis_role::entry) return walk_base::step(first, index, found);
    place at = walk_base::step(first, index, index);
    step_to_row(at, found);
    return at;
  }

  /// Of a row's `lane`, where each has one.
  template <class Block>
  HIPBLIT_INLINE void prefetch_index(const Block& block, const place& at, int lane) const {
    if (lane < at.lanes) block.prefetch(array.at + at.entry + wide_product(lane, at.entry_step));
  }

  [[nodiscard]] HIPBLIT_INLINE bool skips_rows() const { return scatters; }

  [[nodiscard]] HIPBLIT_INLINE byte_range source_bytes(const place& /*at*/) const { return source; }

  /// Where each lane has an index: the rows of those in a strip. Lanes that name none are left out.
  template <int Count, class Block>
  [[nodiscard]] HIPBLIT_INLINE strip_picks<Count> rows_of_lanes(const Block& block, const place& at,
                                                                const strip& own) const {
    const evenly entries{at.entry + wide_product(own.first, at.entry_step), renewed(at.entry_step)};
    strip_picks<Count> found{{}, scatters ? row.dst_step : row.src_step, own.mask(), false};
    bool are_plain = true;
    found.lane =
        array.load<Count>(block, found.present, entries).template map<int>([&](std::uint64_t bits) {
          are_plain = are_plain && bits < plain_rows;
          return to_int(bits);
        });
    if (__builtin_expect(are_plain, true)) return found;
    found.lane.replace_in_turn([&](int i, int /*bits*/) {
      const bool is_wanted = (found.present & 1U << i) != 0;
      const std::int64_t named =
          is_wanted ? array.row_of(array.read(block, entries(i)), renewed(rows), mode) : -1;
      if (named < 0) found.present &= ~(1U << i);
      return to_int(named);
    });
    return found;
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
  /// of the thread's row, or its series, this fits that to the sequence, and gives the packed row
  /// where it starts.
  template <class Block>
  HIPBLIT_INLINE std::int64_t row_in_sequence(const Block& block, place& at, int position) const {
    const auto ends = array.read<2>(block, 3, [&](int i) { return at.entry + i * next_offset; });
    const std::int64_t begin = array.clamp(ends.lane[0], rows);
    const std::int64_t length = array.clamp(ends.lane[1], rows) - begin;
    if (length <= 0) return -1;
    std::int64_t p = first_position + position - (array.from_end ? padded_length - length : 0);
    if (series_role == axis_role::position) {
      at.series.source = {to_int(indexed[0].stride), to_int(length), to_int(-p)};
      return begin;
    }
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
