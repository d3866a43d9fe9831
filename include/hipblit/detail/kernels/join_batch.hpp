#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/part_table.hpp"
#include "hipblit/detail/describe/copy_list.hpp"

namespace hipblit::detail {

/// Neighbouring pieces of a join, with their pointers, that share a launch.
struct join_batch {
  const join& shape;
  address whole;
  const address_list& at;
  std::int64_t begin, end;

  /// Calls `f(i)` for the pieces that are not empty.
  template <class F>
  void for_each(F f) const {
    for (std::int64_t i = begin; i < end; ++i) {
      if (shape.extent(i) > 0) f(i);
    }
  }

  /// The bytes of piece `i` in each row.
  [[nodiscard]] std::int64_t width(std::int64_t i) const {
    return shape.extent(i) * shape.run_bytes;
  }

  [[nodiscard]] std::int64_t row_bytes() const {
    return (shape.pieces[end - 1].start + shape.extent(end - 1) - shape.pieces[begin].start) *
           shape.run_bytes;
  }

  /// The strides between the runs of the whole or of a piece, or-ed together.
  [[nodiscard]] std::int64_t stride_bits(const geometry& form) const {
    std::int64_t bits = shape.stacked ? form.strides[shape.axis] : 0;
    for (int k = 0; k < shape.outer_rank; ++k) bits |= form.strides[shape.outer[k].axis];
    return bits;
  }

  [[nodiscard]] address dst(std::int64_t i) const {
    return shape.splitting ? at[i] : shape.place_of(i, whole);
  }
  [[nodiscard]] std::int64_t dst_stride_bits(std::int64_t i) const {
    return stride_bits(shape.splitting ? shape.pieces[i].form : shape.whole);
  }

  /// All addresses, strides and widths, or-ed together.
  [[nodiscard]] std::int64_t alignment_bits() const {
    std::int64_t bits = shape.place_of(begin, whole) | stride_bits(shape.whole);
    for_each([&](std::int64_t i) { bits |= at[i] | width(i) | stride_bits(shape.pieces[i].form); });
    return bits;
  }

  /// Fills what all join kernels have.
  template <class Kernel>
  void start(Kernel& body) const {
    body.splitting = shape.splitting;
    body.rows.rank = shape.outer_rank;
    for (int k = 0; k < shape.outer_rank; ++k) {
      body.rows.axis[k] = {divider<int>(shape.outer[k].extent),
                           to_int(shape.whole.strides[shape.outer[k].axis])};
    }
    body.pieces.entry_words = entry_words<Kernel>(shape);
  }

  /// Adds an entry for piece `i`, from byte `offset` of its rows.
  template <class Table>
  void append(Table& table, std::int64_t i, std::int64_t offset, std::int64_t length) const {
    const geometry& form = shape.pieces[i].form;
    const int entry = table.count++;
    table.set(entry, Table::address_low, at[i] + offset);
    table.set(entry, Table::address_high, (at[i] + offset) >> 32);
    for (int k = 0; k < shape.outer_rank; ++k) {
      table.set(entry, Table::strides + k, form.strides[shape.outer[k].axis]);
    }
    if (shape.stacked) {
      table.set(entry, Table::strides + shape.outer_rank, form.strides[shape.axis]);
    }
    table.set(entry + 1, Table::start, table.get(entry, Table::start) + length);
  }

  template <class Kernel>
  static int entry_words(const join& shape) {
    return piece_fields::strides + shape.outer_rank + (shape.stacked ? 1 : 0) + Kernel::own_words;
  }
  template <class Kernel>
  static int capacity(const join& shape) {
    return Kernel::table_type::capacity(entry_words<Kernel>(shape));
  }
};

}  // namespace hipblit::detail
