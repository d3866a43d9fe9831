#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/runs/bordered_rows.hpp"

namespace hipblit::detail {

/// The rows kernel for a batch whose items each have a source of their own shape.
struct ragged_rows_kernel {
  static constexpr const char* name = "ragged";
  using index_type = int;

  /// An item is its address in two words, then a source_axis for the row and for each other axis.
  static constexpr int address_fields = 2;
  static constexpr int axis_fields = 3;
  static constexpr int max_fields = address_fields + axis_fields * max_rank;
  static constexpr int shared_bytes = max_fields * sizeof(int);
  static constexpr int table_words = 800;

  /// Where a field's values start. One that all items share is stored once, with a step of 0.
  struct column {
    std::int16_t first, step;
  };

  address dst;
  std::int64_t item_stride;
  divider<int> item_blocks;
  int width;        ///< in pixels
  int thread_bits;  ///< each thread takes 2^this bytes
  divider<int> row_threads;
  row_writer<int, verbatim> writer;
  column columns[max_fields];
  int table[table_words];

  /// For a part of a row, at any alignment.
  [[nodiscard]] HIPBLIT_INLINE int threads_for(int bytes) const {
    return bytes == 0 ? 0 : ((bytes + chunk_bytes - 2) >> thread_bits) + 1;
  }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    // Through shared memory, because reads scattered over the arguments are slow.
    const division<int> item = item_blocks.divide(to_int(block.index));
    block.threads([&](int f) {
      if (f < max_fields) {
        block.put(4 * f, table[columns[f].first + item.quotient * columns[f].step]);
      }
    });
    block.barrier();

    const auto field = [&](int f) { return block.template get<int>(4 * f); };
    const auto axis = [&](int k) {
      const int f = address_fields + axis_fields * (k + 1);
      return source_axis<int>{field(f), field(f + 1), field(f + 2)};
    };
    block.threads([&](int thread) {
      const source_axis<int> along = axis(-1);
      const int left = clamped(along.before, 0, width) * writer.pixel.value;
      const int right = clamped(along.before + along.extent, 0, width) * writer.pixel.value;
      const division<int> row = row_threads.divide(item.remainder * block_threads + thread);

      row_share<int> mine{row.quotient, 0, left, false, row.remainder, threads_for(left)};
      const auto pass_on = [&](int end, bool interior) {
        if (mine.thread >= mine.threads) {
          mine = {mine.row,
                  mine.end,
                  end,
                  interior,
                  mine.thread - mine.threads,
                  threads_for(end - mine.end)};
        }
      };
      pass_on(right, true);
      pass_on(width * writer.pixel.value, false);
      if (mine.thread >= mine.threads) return;

      const address to = dst + item.quotient * item_stride;
      const address from = join_address(field(0), field(1));
      if (mine.interior && writer.is_even(along)) {
        return writer.write<true>(block, mine, to, from, along, axis);
      }
      writer.write<false>(block, mine, to, from, along, axis);
    });
  }
};

}  // namespace hipblit::detail
