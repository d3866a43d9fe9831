#pragma once

// The rows of pad_and_stack, where each part has a source of its own shape. A block works on one
// part, so all its threads read the same words of the table.

#include <cstdint>

#include "hipblit/detail/kernels/walks/part_table.hpp"
#include "hipblit/detail/kernels/walks/walk.hpp"

namespace hipblit::detail {

/// What ragged_walk knows of each part.
class ragged_fields {
 public:
  enum : int {
    own_address,  ///< two words
    operands = own_address + 2,
    state = operands + operand_count,
    lane_stride,
    axes,  ///< a source_axis for the row's own axis, and for each walked one
    most = axes + 3 * (1 + max_list_rank)
  };
  enum : int { ordinary, empty, placed };

  static constexpr int table_words(bool converts) { return converts ? 484 : 788; }

  ragged_fields(const job& work, const strip_layout& layout) : work_(work), layout_(layout) {}

  [[nodiscard]] int count() const { return axes + 3 * (1 + layout_.rank); }
  [[nodiscard]] std::int64_t entries() const { return work_.size; }

  HIPBLIT_OUT_OF_LINE void next(int* values) {
    const std::int64_t i = entry_++;
    const copy_desc& copy = work_[i];
    values[own_address] = to_int(work_.src(i));
    values[own_address + 1] = to_int(work_.src(i) >> 32);
    for (int o = 0; o < operand_count; ++o) values[operands + o] = copy.operand_offset[o];
    values[state] = copy.fill_only ? empty : (work_.bound.is_placed(copy.view) ? placed : ordinary);
    values[lane_stride] = to_int(layout_.lane_axis(copy).src_stride);
    int* next = values + axes;
    for (int n = -1; n < layout_.rank; ++n) {
      const copy_axis axis = layout_.axis(copy, n < 0 ? layout_.along : layout_.order[n]);
      *next++ = to_int(n < 0 ? layout_.pixel_stride(copy) : axis.src_stride);
      *next++ = to_int(axis.src_extent);
      *next++ = to_int(axis.before);
    }
  }

 private:
  const job& work_;
  const strip_layout& layout_;
  std::int64_t entry_ = 0;
};

template <int Words>
struct ragged_walk : walk_base<max_list_rank> {
  using fields = ragged_fields;

  std::int64_t part_stride;
  divider part_blocks;
  part_table<Words, fields::most> table;

  HIPBLIT_OUT_OF_LINE void describe(const job& work, const strip_layout& layout) {
    describe_rows(work, layout);
    part_stride = work.call.whole.form.strides[0];
    part_blocks = divider(block_count);
    block_count *= to_int(work.size);
    table.describe(fields(work, layout));
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE place locate(const Block& /*block*/, int number, int thread) const {
    const division part = part_blocks.divide(number);
    place at;
    const int index = start(at, part.remainder, thread);
    at.part = part.quotient;
    at.dst += at.part * part_stride;
    at.src = table.get_address(fields::own_address, at.part);
    at.src_step = table.get(fields::lane_stride, at.part);
    at.along = axis_of(at.part, -1);
    HIPBLIT_UNROLL
    for (int o = 0; o < operand_count; ++o)
      at.operand[o] = table.get(fields::operands + o, at.part);
    for_each_coordinate<1>(axes, rank, index, [&](int n, int coordinate) {
      step_bordered(at, n, coordinate, axis_of(at.part, n));
    });
    const int state = table.get(fields::state, at.part);
    at.filled = state == fields::empty || (at.outside && mode == border_mode::constant);
    at.in_place = state == fields::placed && !at.outside;
    return at;
  }

  [[nodiscard]] HIPBLIT_INLINE byte_range source_bytes(const place& at) const {
    const address own = table.get_address(fields::own_address, at.part);
    byte_range found{own, own + (row.pixel.value << row.size.src_bits)};
    HIPBLIT_ROLLED
    for (int n = -1; n < rank; ++n)
      found.extend(axis_of(at.part, n).extent - 1, axis_of(at.part, n).stride);
    return found;
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE source_axis axis_of(int part, int n) const {
    const int f = fields::axes + 3 * (n + 1);
    return {table.get(f, part), table.get(f + 1, part), table.get(f + 2, part)};
  }
};

}  // namespace hipblit::detail
