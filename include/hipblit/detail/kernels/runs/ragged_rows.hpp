#pragma once

// The kernel of pad_and_stack: bordered rows, where each part has a source of its own shape.

#include <cstdint>

#include "hipblit/detail/describe/copy_list.hpp"
#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/part_table.hpp"
#include "hipblit/detail/kernels/runs/row_writer.hpp"

namespace hipblit::detail {

/// A block works on one part. A part's fields are its address in two words, and then a source_axis
/// for the row's own axis and for each other. Only those that differ between parts are in the
/// table.
struct ragged_fields {
  static constexpr int address_fields = 2;
  static constexpr int axis_fields = 3;
  static constexpr int max_fields = address_fields + axis_fields * (max_list_rank + 1);
  /// A conversion's factors take some of the room.
  static constexpr int table_words(bool converts) { return converts ? 500 : 800; }
};

template <class Op>
struct ragged_rows_kernel : ragged_fields {
  static constexpr const char* name = "ragged_rows";
  using index_type = int;

  address dst;
  std::int64_t part_stride;
  divider<int> part_blocks;
  row_deal<int> deal;
  row_writer<int, Op, copy_walk<int, max_list_rank>> writer;
  std::uint32_t varying;  ///< a bit for each field
  int common[max_fields];
  Op op;
  part_table<table_words(Op::converts)> parts;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    // Through shared memory, because reads scattered over the arguments are slow.
    const division<int> part = part_blocks.divide(to_int(block.index));
    block.threads([&](int f) {
      if (f >= max_fields) return;
      const bool varies = (varying >> f & 1) != 0;
      block.put(4 * f, varies ? parts.get(part.quotient, count_bits(varying & bit_range(0, f)))
                              : +common[f]);
    });
    block.barrier();

    const auto field = [&](int f) { return block.template get<int>(4 * f); };
    const auto axis = [&](int k) {
      const int f = address_fields + axis_fields * (k + 1);
      return source_axis<int>{field(f), field(f + 1), field(f + 2)};
    };
    block.threads([&](int thread) {
      const source_axis<int> along = axis(-1);
      const row_share<int> mine = writer.share_of(
          deal, deal.threads.divide(part.remainder * block_threads + thread), along);
      if (mine.thread >= mine.threads) return;
      const address to = dst + part.quotient * part_stride;
      const address from = join_address(field(0), field(1));
      if (mine.interior && writer.is_even(along))
        return writer.template write<true>(block, op, mine, to, from, along, axis);
      writer.template write<false>(block, op, mine, to, from, along, axis);
    });
  }
};

template <class Op>
inline constexpr int register_budget<ragged_rows_kernel<Op>> =
    !Op::converts ? 32 : (row_registers<Op> == 32 ? 40 : 0);

/// The rows that all parts of a ragged list share.
struct ragged_shape {
  copy_desc frame;  ///< the first part, as if its source were empty
  row_shape row;

  HIPBLIT_OUT_OF_LINE ragged_shape(const copy_list& list, bool converts) : frame(list[0]) {
    frame.dst = list.in_whole(0);
    frame.constant = list.call.constant_bytes();
    frame.fill_only = frame.mode == border_mode::constant;
    // An innermost axis that is alike in all, such as reversed channels, may become the pixel.
    bool alike = converts && frame.rank > 1;
    for (std::int64_t i = 0; alike && i < list.size; ++i)
      alike = !list[i].axis[1].padded() && list[i].axis[1].src_stride == frame.axis[1].src_stride;
    for (int k = alike ? 2 : 1; k < frame.rank; ++k) {
      frame.axis[k] = {list.extent(k),
                       list.whole_stride(k),
                       0,
                       frame.axis[0].extent * frame.src_element,
                       0,
                       frame.axis[k].channels};
    }
    row = row_shape::of(frame, converts);
    row.stride_bits |= list.call.whole.form.strides[0];
  }

  [[nodiscard]] int field_count() const {
    return ragged_fields::address_fields +
           ragged_fields::axis_fields * (1 + frame.rank - row.outer);
  }

  /// A part's side of the row's own axis.
  [[nodiscard]] copy_axis along(const copy_desc& copy) const {
    copy_axis axis =
        row.along.extent > 1 ? copy.axis[row.outer - 1] : copy_axis{1, row.pixel_bytes, 1, 0, 0};
    // The stride of a row of one pixel is of no use, and this one lets it be loaded as chunks.
    if (axis.src_extent == 1)
      axis.src_stride = row.pixel_bytes / copy.dst_element * row.lane_stride;
    return axis;
  }

  void fields_of(const copy_list& list, std::int64_t i, int* fields) const {
    const copy_desc& copy = list[i];
    const address src = list.own(i);
    *fields++ = to_int(src);
    *fields++ = to_int(src >> 32);
    for (int k = row.outer - 1; k < frame.rank; ++k) {
      const copy_axis axis = k < row.outer ? along(copy) : copy.axis[k];
      *fields++ = to_int(axis.src_stride);
      *fields++ = copy.fill_only ? 0 : to_int(axis.src_extent);
      *fields++ = to_int(axis.before);
    }
  }

  /// A bit for each field that is not the same in all parts.
  [[nodiscard]] std::uint32_t varying_fields(const copy_list& list) const {
    int first[ragged_fields::max_fields];
    int other[ragged_fields::max_fields];
    fields_of(list, 0, first);
    std::uint32_t bits = 0;
    for (std::int64_t i = 1; i < list.size; ++i) {
      fields_of(list, i, other);
      for (int f = 0, end = field_count(); f < end; ++f) bits |= other[f] != first[f] ? 1U << f : 0;
    }
    return bits;
  }

  [[nodiscard]] std::int64_t part_blocks(std::int64_t thread_bytes = chunk_bytes) const {
    return divide_up(
        limited_product(row_deal<int>::threads_of(row, thread_bytes), frame.count(row.outer)),
        block_threads);
  }
};

template <class Executor, class Transform>
HIPBLIT_OUT_OF_LINE status launch_ragged_rows(const launcher<Executor>& on, const copy_list& list,
                                              const Transform& transform) {
  constexpr bool converts = Transform::facts.converts;
  const ragged_shape shape(list, converts);
  const std::int64_t thread_bytes =
      chunk_bytes * chunks_per_thread(shape.row.bytes() / chunk_bytes,
                                      list.size * shape.frame.bytes(),
                                      converts ? row_cost::highest : row_cost::low, on.tuned());

  ragged_rows_kernel<typename Transform::op_type> body{};
  body.dst = shape.frame.dst;
  body.part_stride = list.call.whole.form.strides[0];
  body.part_blocks = divider<int>(shape.part_blocks(thread_bytes));
  body.deal = row_deal<int>::of(shape.row, thread_bytes);
  body.op = transform.op_for(shape.frame);
  body.writer.describe(shape.frame, shape.row);
  body.varying = shape.varying_fields(list);
  body.parts.entry_words = count_bits(body.varying);
  for (int& entry = body.parts.count; entry < list.size; ++entry) {
    shape.fields_of(list, entry, body.common);
    int word = 0;
    for (std::uint32_t left = body.varying; left != 0; left &= left - 1) {
      body.parts.set(entry, word++, body.common[__builtin_ctz(left)]);
    }
  }
  return on.launch(body, list.size * body.part_blocks.value, sizeof body.common);
}

}  // namespace hipblit::detail
