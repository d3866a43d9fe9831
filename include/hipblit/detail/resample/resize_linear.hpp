#pragma once

// OpenCV's bilinear resize, straight from memory. A thread has two columns of a band of rows. It
// keeps the last even and the last odd source row that it filtered, since a resized row needs one
// of each, and in an enlargement the next needs them again.

#include <cstdint>

#include "hipblit/detail/resample/readers.hpp"
#include "hipblit/detail/resample/resample_work.hpp"

namespace hipblit::detail {

/// `Channels` is 3 or 4. Any that an image lacks are filtered for nothing.
template <class Op, int Channels>
struct resize_linear_kernel : resample_work<Op> {
  static constexpr const char* name = "resize_linear";
  static constexpr int tile_columns = 128;
  static constexpr int bands = block_threads / (tile_columns / 2);
  static constexpr int row_step = 4 * bands, most_rows = 128;

  /// Returns the bytes of shared memory.
  [[nodiscard]] int lay_out(const resize_steps& /*longest*/) const {
    return this->out.table_bytes() + (this->tile_rows + rows_ahead) * vector_bytes;
  }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const resample_tile tile = this->tile_of(block, tile_columns);
    block.threads([&](int thread) {
      this->out.fill_table(block, thread, this->op, tile.item);
      if (thread < this->tile_rows + rows_ahead)
        block.put(taps_place(thread), bit_cast<vector>(row_taps::of(tile, tile.top + thread)));
    });
    block.barrier();
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      const int x = tile.left + thread % (tile_columns / 2) * 2;
      if (x >= this->out.width) return;
      const column_taps columns[] = {column_taps::of(tile, x), column_taps::of(tile, x + 1)};
      const bool wants_right = !block.all(columns[0].is_single && columns[1].is_single);
      const int first = thread / (tile_columns / 2) * (this->tile_rows / bands);
      const int end = lesser(first + this->tile_rows / bands, this->out.height - tile.top);
      if (first >= end) return;
      const row_taps top = taps_of(block, first), bottom = taps_of(block, end - 1);
      with_readers<Channels>(tile.image, lesser(top.rows[0], top.rows[1]),
                             greater(bottom.rows[0], bottom.rows[1]), wants_right,
                             [&](auto reader_of) HIPBLIT_INLINE_LAMBDA {
                               resize_band(block, tile, first, end, x, columns, reader_of);
                             });
    });
  }

 private:
  static constexpr int rows_ahead = 2;  ///< of the canvas, whose source is prefetched

  /// The even source row of a resized one, and the odd. Off the image, both weights are 0.
  struct row_taps {
    int rows[2];
    int weights[2];

    HIPBLIT_INLINE static row_taps of(const resample_tile& tile, int y) {
      const int height = tile.image.height;
      const two_taps taps = two_taps::of(tile.rows.index(y), height,
                                         two_taps::step_of(height, tile.rows.extent), false);
      const int odd = taps.first & 1;
      const auto row = [&](int tap) { return clamped(taps.first + tap, 0, height - 1); };
      const auto weight = [&](int tap) {
        return !tile.rows.covers(y) ? 0 : (tap == 0 ? +taps.weights[0] : +taps.weights[1]);
      };
      return {{row(odd), row(1 - odd)}, {weight(odd), weight(1 - odd)}};
    }
  };

  struct column_taps {
    int first;
    std::uint32_t weights;  ///< of the pair that is read, in its halves
    std::uint32_t beyond;   ///< the weight of pixels that the frame lacks
    bool is_single;         ///< pixel `first` has all the weight

    HIPBLIT_INLINE static column_taps of(const resample_tile& tile, int x) {
      const int width = tile.image.width;
      const two_taps taps = two_taps::of(tile.columns.index(x), width,
                                         two_taps::step_of(width, tile.columns.extent), true);
      column_taps found{taps.first, 0, 0, taps.weights[1] == 0};
      HIPBLIT_UNROLL
      for (int tap = 0; tap < 2; ++tap) {
        const int place = tile.image.place_in_pair(taps.first, taps.first + tap);
        const auto weight = static_cast<std::uint32_t>(taps.weights[tap]);
        found.weights += place < 0 ? 0 : weight << 16 * place;
        found.beyond += place < 0 ? weight : 0;
      }
      return found;
    }

    /// A row's `sum` for one channel, with the pixels that are `outside` the frame.
    [[nodiscard]] HIPBLIT_INLINE std::uint32_t with(std::uint32_t outside, bool has_row,
                                                    std::uint32_t sum) const {
      return outside * beyond + (has_row ? sum : outside * ((weights & 0xffff) + (weights >> 16)));
    }
  };

  [[nodiscard]] HIPBLIT_INLINE int taps_place(int row) const {
    return this->out.table_bytes() + row * vector_bytes;
  }
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE row_taps taps_of(const Block& block, int row) const {
    return bit_cast<row_taps>(block.template get<vector>(taps_place(row)));
  }

  template <class Block, class ReaderOf>
  HIPBLIT_INLINE void resize_band(const Block& block, const resample_tile& tile, int first, int end,
                                  int x, const column_taps (&columns)[2],
                                  ReaderOf reader_of) const {
    using reader = decltype(reader_of(0));
    const reader readers[] = {reader_of(columns[0].first), reader_of(columns[1].first)};
    const pair_writer<Op, Channels> write(this->out, tile, x);
    if constexpr (reader::is_quick) {
      if (takes_samples(tile)) return sample_band(block, tile, first, end, readers, columns, write);
    }
    const bool covers_columns = tile.columns.covers(x, 2);
    int held[2] = {-1, -1};
    std::uint32_t filtered[2][static_cast<unsigned>(2 * Channels)] = {};
    HIPBLIT_ROLLED
    for (int row = first; row < end; ++row) {
      const row_taps own = taps_of(block, row);
      bool is_new[2];
      HIPBLIT_UNROLL
      for (int r = 0; r < 2; ++r)
        is_new[r] = covers_columns && own.weights[r] != 0 && own.rows[r] != held[r];
      if (is_new[0] || is_new[1]) {
        const row_taps later = taps_of(block, row + rows_ahead);
        HIPBLIT_UNROLL
        for (int r = 0; r < 2; ++r) {
          if (later.weights[r] != 0) readers[0].prefetch(block, later.rows[r]);
        }
        lane_group<typename reader::loaded[2], 2> loading;
        forget(loading);
        auto& loads = loading.lane;
        HIPBLIT_UNROLL
        for (int i = 0; i < 4; ++i) {
          if (is_new[i / 2]) loads[i / 2][i % 2] = readers[i % 2].load(block, own.rows[i / 2]);
        }
        // Or AMD's compiler waits for them in the next turn, and so for this turn's stores.
        HIPBLIT_UNROLL
        for (int i = 0; i < 4; ++i) loads[i / 2][i % 2].arrive();
        HIPBLIT_UNROLL
        for (int r = 0; r < 2; ++r) {
          if (!is_new[r]) continue;
          held[r] = own.rows[r];
          filter_across(tile.image, held[r], readers, loads[r], columns, filtered[r]);
        }
      }

      pixel_codes pixels[2];
      HIPBLIT_UNROLL
      for (int i = 0; i < 2 * Channels; ++i) {
        const auto term = [&](int r, int rounding) {
          return (multiply_short(to_int(filtered[r][i]), own.weights[r]) + (rounding << 16)) >> 16;
        };
        pixels[i % 2].code[i / 2] = (term(0, 2) + term(1, 0)) >> 2;
      }
      write(block, tile.top + row, pixels);
    }
  }

  /// At the same size, or a third or a fifth of it, each resized pixel is just one of the source.
  HIPBLIT_INLINE static bool takes_samples(const resample_tile& tile) {
    const auto is_odd_ratio = [](int n, int m) { return n % (2 * m) == m; };
    return !tile.image.overhangs && is_odd_ratio(tile.image.height, tile.rows.extent) &&
           is_odd_ratio(tile.image.width, tile.columns.extent);
  }

  template <class Block, class Reader>
  HIPBLIT_INLINE static void sample_band(const Block& block, const resample_tile& tile, int first,
                                         int end, const Reader (&readers)[2],
                                         const column_taps (&columns)[2],
                                         const pair_writer<Op, Channels>& write) {
    constexpr int rows_in_flight = 2;
    const int ratio = tile.image.height / tile.rows.extent;
    const auto source_row = [&](int row) {
      return tile.rows.index(tile.top + row) * ratio + ratio / 2;
    };
    HIPBLIT_ROLLED
    for (int row = first; row < end; row += rows_in_flight) {
      lane_group<lane_group<typename Reader::loaded, 2>, rows_in_flight> loads{};
      if (tile.rows.covers(tile.top + row, rows_in_flight)) {
        HIPBLIT_UNROLL
        for (int i = 0; i < 2 * rows_in_flight; ++i)
          loads.lane[i / 2].lane[i % 2] =
              readers[i % 2].load(block, source_row(lesser(row + i / 2, end - 1)));
        HIPBLIT_UNROLL
        for (int r = 0; r < rows_in_flight; ++r)
          readers[0].prefetch(block, source_row(row + 2 * rows_ahead + r));
        HIPBLIT_UNROLL
        for (int i = 0; i < 2 * rows_in_flight; ++i) loads.lane[i / 2].lane[i % 2].arrive();
      }
      HIPBLIT_UNROLL
      for (int r = 0; r < rows_in_flight; ++r) {
        pixel_codes pixels[2];
        HIPBLIT_UNROLL
        for (int i = 0; i < 2 * Channels; ++i)
          pixels[i % 2].code[i / 2] = to_int(
              readers[i % 2].sample(loads.lane[r].lane[i % 2], i / 2, columns[i % 2].weights));
        if (row + r < end) write(block, tile.top + row + r, pixels);
      }
    }
  }

  /// Gives the `sums` of source row `y`: for each channel, those of the thread's two columns.
  template <class Reader>
  HIPBLIT_INLINE static void filter_across(const picture& image, int y, const Reader (&readers)[2],
                                           const typename Reader::loaded (&loads)[2],
                                           const column_taps (&columns)[2], std::uint32_t* sums) {
    HIPBLIT_UNROLL
    for (int i = 0; i < 2 * Channels; ++i)
      sums[i] = readers[i % 2].weigh(loads[i % 2], i / 2, columns[i % 2].weights);
    if (image.overhangs) {
      const std::uint32_t outside = renewed(image.outside);
      HIPBLIT_UNROLL
      for (int i = 0; i < 2 * Channels; ++i)
        sums[i] = columns[i % 2].with(byte_of(outside, i / 2), image.has_row(y), sums[i]);
    }
    // OpenCV drops the four low bits.
    HIPBLIT_UNROLL
    for (int i = 0; i < 2 * Channels; ++i) sums[i] >>= 4;
  }
};

template <class Op, int Channels>
inline constexpr int register_budget<resize_linear_kernel<Op, Channels>> = Channels == 3 ? 80 : 128;

}  // namespace hipblit::detail
