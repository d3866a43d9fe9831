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
struct ragged_rows_kernel {
  static constexpr const char* name = "ragged_rows";
  using index_type = int;

  static constexpr int address_fields = 2;
  static constexpr int axis_fields = 3;
  static constexpr int max_fields = address_fields + axis_fields * max_rank;
  static constexpr int table_words = 800;

  address dst;
  std::int64_t part_stride;
  divider<int> part_blocks;
  int width;        ///< in pixels
  int thread_bits;  ///< each thread takes 2^this bytes
  divider<int> row_threads;
  row_writer<int, verbatim> writer;
  std::uint32_t varying;  ///< a bit for each field
  int common[max_fields];
  part_table<table_words> parts;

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
      const row_share<int> mine = share_of(part.remainder * block_threads + thread, along);
      if (mine.thread >= mine.threads) return;
      const address to = dst + part.quotient * part_stride;
      const address from = join_address(field(0), field(1));
      if (mine.interior && writer.is_even(along))
        return writer.write<true>(block, mine, to, from, along, axis);
      writer.write<false>(block, mine, to, from, along, axis);
    });
  }

 private:
  /// A row's threads go to its left border, its interior and its right border, as each needs.
  [[nodiscard]] HIPBLIT_INLINE row_share<int> share_of(int thread,
                                                       const source_axis<int>& along) const {
    const auto threads_for = [&](int bytes) {
      return bytes == 0 ? 0 : ((bytes + chunk_bytes - 2) >> thread_bits) + 1;
    };
    const division<int> row = row_threads.divide(thread);
    const int left = clamped(along.before, 0, width) * writer.pixel.value;
    row_share<int> mine{row.quotient, 0, left, false, row.remainder, threads_for(left)};
    const auto pass_on = [&](int end, bool interior) {
      if (mine.thread < mine.threads) return;
      mine = {mine.row,
              mine.end,
              end,
              interior,
              mine.thread - mine.threads,
              threads_for(end - mine.end)};
    };
    pass_on(clamped(along.before + along.extent, 0, width) * writer.pixel.value, true);
    pass_on(width * writer.pixel.value, false);
    return mine;
  }
};

/// The rows that all parts of a ragged list share.
struct ragged_shape {
  copy_desc frame;  ///< the first part, as if its source were empty
  row_shape row;

  HIPBLIT_OUT_OF_LINE explicit ragged_shape(const copy_list& list) : frame(list[0]) {
    frame.dst = list.in_whole(0);
    frame.constant = list.call.constant_bytes();
    frame.fill_only = frame.mode == border_mode::constant;
    for (int k = 1; k < frame.rank; ++k) {
      frame.axis[k] = {list.extent(k),        list.whole_stride(k), 0, frame.pixel_bytes(), 0,
                       frame.axis[k].channels};
    }
    row = row_shape::of(frame, false);
    row.stride_bits |= list.call.whole.form.strides[0];
  }

  [[nodiscard]] int field_count() const {
    return ragged_rows_kernel::address_fields +
           ragged_rows_kernel::axis_fields * (1 + frame.rank - row.outer);
  }

  void fields_of(const copy_list& list, std::int64_t i, int* fields) const {
    const copy_desc& copy = list[i];
    const address src = list.own(i);
    *fields++ = to_int(src);
    *fields++ = to_int(src >> 32);
    for (int k = row.outer - 1; k < frame.rank; ++k) {
      const copy_axis& axis = copy.axis[k];
      // The stride of a row of one pixel is of no use, and this one lets it be loaded as chunks.
      const bool one_pixel = k == 0 || (k < row.outer && axis.src_extent == 1);
      *fields++ = to_int(one_pixel ? row.pixel_bytes : axis.src_stride);
      *fields++ = copy.fill_only ? 0 : (k == 0 ? 1 : to_int(axis.src_extent));
      *fields++ = to_int(axis.before);
    }
  }

  /// A bit for each field that is not the same in all parts.
  [[nodiscard]] std::uint32_t varying_fields(const copy_list& list) const {
    int first[ragged_rows_kernel::max_fields];
    int other[ragged_rows_kernel::max_fields];
    fields_of(list, 0, first);
    std::uint32_t bits = 0;
    for (std::int64_t i = 1; i < list.size; ++i) {
      fields_of(list, i, other);
      for (int f = 0, end = field_count(); f < end; ++f) bits |= other[f] != first[f] ? 1U << f : 0;
    }
    return bits;
  }

  /// Each of a row's three zones may start inside a chunk and leave a thread partly idle.
  [[nodiscard]] std::int64_t row_threads(std::int64_t thread_bytes) const {
    return (row.bytes() + 3 * std::int64_t{chunk_bytes - 2}) / thread_bytes + 3;
  }
  [[nodiscard]] std::int64_t part_blocks(std::int64_t thread_bytes = chunk_bytes) const {
    return divide_up(limited_product(row_threads(thread_bytes), frame.count(row.outer)),
                     block_threads);
  }
};

template <class Executor>
HIPBLIT_OUT_OF_LINE status launch_ragged_rows(const launcher<Executor>& on, const copy_list& list) {
  const ragged_shape shape(list);
  const std::int64_t thread_bytes =
      chunk_bytes * chunks_per_thread(shape.row.bytes() / chunk_bytes,
                                      list.size * shape.frame.bytes(), false, on.tuned());

  ragged_rows_kernel body{};
  body.dst = shape.frame.dst;
  body.part_stride = list.call.whole.form.strides[0];
  body.part_blocks = divider<int>(shape.part_blocks(thread_bytes));
  body.width = to_int(shape.row.along.extent);
  body.thread_bits = __builtin_ctzll(static_cast<std::uint64_t>(thread_bytes));
  body.row_threads = divider<int>(shape.row_threads(thread_bytes));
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
