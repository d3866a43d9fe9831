#pragma once

// Pillow's and PyTorch's resizes: a horizontal pass that rounds to bytes, then a vertical one. A
// thread has one column of a band of rows, and needs no other thread. It filters four source rows
// across at a time, straight from memory, and those make a quad for the way down:
//
//     source rows      | q - 2 | q - 1 |   q   | q + 1 |      the last two quads are in registers
//     resized row y       [-------------------]               ends here, and is written
//     resized row y + 1            [-------------------]      waits in shared memory

#include <cstdint>

#include "hipblit/detail/resample/column_filter.hpp"

namespace hipblit::detail {

/// `Channels` is 3 or 4. Any that an image lacks are filtered for nothing.
template <class Op, int Channels>
struct resize_antialiased_kernel : resample_work<Op> {
  static constexpr const char* name = "resize_antialiased";
  static constexpr int tile_columns = 64;
  static constexpr int bands = block_threads / tile_columns;
  static constexpr int row_step = 4 * bands, most_rows = 192;

  int waiting_place, waiting_mask;
  window_table::room column_room, row_room;

  /// Returns the bytes of shared memory. It takes no more than the ratios need, since a compute
  /// unit of AMD's has only 64 KiB for all its blocks.
  [[nodiscard]] int lay_out(const resize_steps& longest) {
    // No more rows than a filter is wide have begun and not ended, and none unless they are long.
    const int row_taps = window_filter::most_taps(longest.down, this->is_cubic);
    const int waiting_rows =
        row_taps <= quad_pixels + 1 && this->boxes.data == 0 ? 0 : (this->is_cubic ? 4 : 2);
    waiting_place = this->out.table_bytes();
    waiting_mask = waiting_rows - 1;

    const int tables = waiting_place + waiting_rows * block_threads * vector_bytes;
    const int column_taps = window_filter::most_taps(longest.across, this->is_cubic);
    column_room =
        window_table::room::of(tables, tile_columns, column_taps, (max_shared_bytes - tables) / 2);
    row_room =
        window_table::room::of(column_room.end(), this->tile_rows, row_taps + quad_pixels - 1,
                               max_shared_bytes - column_room.end());
    return row_room.end();
  }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const resample_tile tile = this->tile_of(block, tile_columns);
    const picture& image = tile.image;
    const window_table columns{column_room, image.width,    tile.columns,
                               tile.left,   this->is_cubic, columns_in_frame(image)};
    const window_table rows{row_room, image.height,   tile.rows,
                            tile.top, this->is_cubic, {0, max_side}};
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      this->out.fill_table(block, thread, this->op, tile.item);
      const bool is_column = thread < tile_columns;
      const window_table table = is_column ? columns : rows;
      const int entry = thread - (is_column ? 0 : tile_columns);
      if (entry < table.own.entries && table.placed.covers(table.start + entry))
        table.fill(block, entry, [&](const span& taps) {
          return is_column ? column_quads(image, taps) : row_quads(taps);
        });
    });
    block.barrier();

    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      const int x = tile.left + thread % tile_columns;
      if (x >= this->out.width) return;
      const canvas_columns to = this->out.columns(tile.item, x, false);
      const auto write = [&](int row, const pixel_codes& pixel) HIPBLIT_INLINE_LAMBDA {
        to.template write<decltype(Op::to), Channels>(block, tile.top + row, pixel);
      };
      const int first = thread / tile_columns * (this->tile_rows / bands);
      const int end = lesser(first + this->tile_rows / bands, this->out.height - tile.top);
      const int top = tile.rows.first - tile.top;
      const span covered{greater(top, first),
                         tile.columns.covers(x) ? lesser(top + tile.rows.extent, end) : first};
      if (covered.first < covered.end)
        filter_down(block, thread, image, columns, rows, covered, write);
      if (covered.end - covered.first == end - first) return;
      HIPBLIT_ROLLED
      for (int row = first; row < end; ++row) {
        if (row < covered.first || row >= covered.end) write(row, this->out.border);
      }
    });
  }

 private:
  using span = window_filter::span;

  HIPBLIT_INLINE static span row_quads(const span& taps) {
    return {taps.first & -quad_pixels, (taps.end + quad_pixels - 1) & -quad_pixels};
  }

  /// For the tile's rows that are `covered`.
  template <class Block, class Write>
  HIPBLIT_INLINE void filter_down(const Block& block, int thread, const picture& image,
                                  const window_table& columns, const window_table& rows,
                                  span covered, Write write) const {
    const auto across =
        column_filter<Channels>::of(block, image, columns, thread & (tile_columns - 1));
    const int own_place = waiting_place + thread * vector_bytes;
    const auto place_of = [&](int row) {
      return own_place + (row & waiting_mask) * block_threads * vector_bytes;
    };
    quad<Channels> before{}, now{};
    int row = covered.first;
    window_table::entry window = rows.at(block, row);
    HIPBLIT_ROLLED
    for (int y = window.first;; y += quad_pixels) {
      before = now;
      now = across(block, image, columns, y + image.top);
      // With a half to start with, a shift rounds.
      const auto sums_to_now = [&](int of_row, int first, const four_weights& weights) {
        const auto one_half = static_cast<std::uint32_t>(1 << (rows.placed.bits - 1));
        const vector kept = first < y - quad_pixels
                                ? block.template get<vector>(place_of(of_row))
                                : vector{{one_half, one_half, one_half, one_half}};
        auto total =
            channel_sums<Channels>::from([&](int c) { return weighted_sum{to_int(kept.word[c])}; });
        return add_quad(total, before, weights), total;
      };

      HIPBLIT_ROLLED
      for (; window.last == y; window = rows.at(block, row)) {
        auto total = sums_to_now(row, window.first, rows.held_weights(block, row, 1));
        add_quad(total, now, rows.held_weights(block, row, 0));
        pixel_codes pixel{};
        HIPBLIT_UNROLL
        for (int c = 0; c < Channels; ++c)
          pixel.code[c] = clamped_to_byte(total.lane[c].value() >> rows.placed.bits);
        write(row, pixel);
        if (++row == covered.end) return;
      }

      window_table::entry begun = window;
      HIPBLIT_ROLLED
      for (int later = row; begun.first < y; begun = rows.at(block, later)) {
        const auto total = sums_to_now(later, begun.first,
                                       rows.weights(block, later, ((begun.last - y) >> 2) + 1));
        block.put(place_of(later), pack<uint32_t>(lane_group<uint32_t, Channels>::from(
                                       [&](int c) { return total.lane[c].value(); })));
        if (++later == covered.end) break;
      }
    }
  }
};

template <class Op, int Channels>
inline constexpr int register_budget<resize_antialiased_kernel<Op, Channels>> =
    Channels == 3 ? 80 : 128;

}  // namespace hipblit::detail
