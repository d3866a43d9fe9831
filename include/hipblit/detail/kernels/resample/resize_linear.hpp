#pragma once

// OpenCV's bilinear resize, straight from memory. A thread has two columns of a band of rows. It
// keeps the last two source rows that it filtered, since in an enlargement the next row needs them.

#include <cstdint>

#include "hipblit/detail/kernels/resample/resample_work.hpp"

namespace hipblit::detail {

template <class Op>
struct resize_linear_kernel : resample_work<Op> {
  static constexpr const char* name = "resize_linear";
  static constexpr int tile_columns = 128;
  static constexpr int bands = block_threads / (tile_columns / 2);
  static constexpr int row_step = 4 * bands, most_rows = 128;

  [[nodiscard]] int shared_bytes() const {
    return this->out.table_bytes() + most_rows * to_int(sizeof(row_taps));
  }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const resample_tile tile = this->tile_of(block, tile_columns);
    const int row_table = this->out.table_bytes();
    block.threads([&](int thread) {
      this->out.fill_table(block, thread, this->op, tile.item);
      if (thread < this->tile_rows)
        block.put(row_table + thread * to_int(sizeof(row_taps)),
                  bit_cast<std::uint64_t>(row_taps::of(tile, tile.top + thread)));
    });
    block.barrier();
    block.threads([&](int thread) { resize_band(block, tile, thread, row_table); });
  }

 private:
  struct row_taps {
    std::uint16_t rows[2], weights[2];

    HIPBLIT_INLINE static row_taps of(const resample_tile& tile, int y) {
      const int height = tile.image.height;
      const two_taps taps = two_taps::of(tile.rows.index(y), height,
                                         two_taps::step_of(height, tile.rows.extent), false);
      const auto half = [](int value) { return static_cast<std::uint16_t>(value); };
      return {{half(greater(taps.first, 0)), half(lesser(taps.first + 1, height - 1))},
              {half(taps.weights[0]), half(taps.weights[1])}};
    }
  };

  /// A thread's two columns of one source row, in 16ths of a weight's unit.
  struct filtered_row {
    int row = -1;
    std::uint32_t value[2][max_image_channels] = {};
  };

  template <class Block>
  HIPBLIT_INLINE void resize_band(const Block& block, const resample_tile& tile, int thread,
                                  int row_table) const {
    const int x = tile.left + thread % (tile_columns / 2) * 2;
    const int band_rows = this->tile_rows / bands;
    const int first = thread / (tile_columns / 2) * band_rows;
    if (x >= this->out.width) return;
    const double step = two_taps::step_of(tile.image.width, tile.columns.extent);
    const two_taps taps[] = {two_taps::of(tile.columns.index(x), tile.image.width, step, true),
                             two_taps::of(tile.columns.index(x + 1), tile.image.width, step, true)};
    const bool wants_right = !block.all((taps[0].weights[1] | taps[1].weights[1]) == 0);
    const bool covers_columns = tile.columns.covers(x, 2);

    filtered_row upper, lower;
    HIPBLIT_ROLLED
    for (int row = first; row < lesser(first + band_rows, this->out.height - tile.top); ++row) {
      pixel_codes pixels[2] = {};
      if (covers_columns && tile.rows.covers(tile.top + row)) {
        const auto own = bit_cast<row_taps>(
            block.template get<std::uint64_t>(row_table + row * to_int(sizeof(row_taps))));
        const int last = own.weights[1] == 0 ? own.rows[0] : own.rows[1];
        HIPBLIT_ROLLED
        for (int next = greater(lower.row + 1, own.rows[0]); next <= last; ++next) {
          upper = lower;
          lower = filter_row(block, tile, next, taps, wants_right);
        }
        const bool has_one_row = lower.row == own.rows[0];
        HIPBLIT_UNROLL
        for (int i = 0; i < 2 * max_image_channels; ++i) {
          const std::uint32_t below = lower.value[i % 2][i / 2];
          const std::uint32_t above = has_one_row ? below : upper.value[i % 2][i / 2];
          pixels[i % 2].code[i / 2] =
              to_int(((above * own.weights[0] >> 16) + (below * own.weights[1] >> 16) + 2) >> 2);
        }
      }
      this->write(block, tile, tile.top + row, x, pixels);
    }
  }

  template <class Block>
  HIPBLIT_INLINE static filtered_row filter_row(const Block& block, const resample_tile& tile,
                                                int row, const two_taps (&taps)[2],
                                                bool wants_right) {
    pixel_pair pairs[2];
    tile.image.read<2>(
        block, [&](int /*p*/) { return row; }, [&](int p) { return taps[p].first; }, wants_right,
        pairs);
    filtered_row found{row};
    HIPBLIT_UNROLL
    for (int i = 0; i < 2 * max_image_channels; ++i) {
      const int p = i % 2, c = i / 2;
      const std::uint32_t weights = pack_halves(static_cast<std::uint32_t>(taps[p].weights[0]),
                                                static_cast<std::uint32_t>(taps[p].weights[1]));
      found.value[p][c] = weigh_bytes(pairs[p].pixel[0], pairs[p].pixel[1], c, weights) >> 4;
    }
    return found;
  }
};

template <class Op>
inline constexpr int register_budget<resize_linear_kernel<Op>> = 80;

}  // namespace hipblit::detail
