#pragma once

// Pillow's and PyTorch's resizes: a horizontal pass that rounds to bytes, then a vertical one. A
// block takes the source rows of its tile a batch at a time, and each batch a stretch at a time, so
// its shared memory suffices for any ratio:
//
//     source --read--> stage [stretch x batch] --across--> ring [2 batches] --down--> canvas
//
// In both passes a thread weighs a chunk of four pixels with each tap: across, four rows of one
// column; down, four columns of one row.

#include <cstdint>

#include "hipblit/detail/kernels/resample/readers.hpp"
#include "hipblit/detail/kernels/resample/window_table.hpp"

namespace hipblit::detail {

/// `Channels` is 3 or 4. Any that an image lacks are filtered for nothing.
template <class Op, int Channels>
struct resize_antialiased_kernel : resample_work<Op> {
  static constexpr const char* name = "resize_antialiased";
  static constexpr int tile_columns = 64;
  static constexpr int row_step = 16, most_rows = 96;

  int ring_place, stage_place, stretch_pixels;
  window_table::room column_room, row_room;

  /// Returns the bytes of shared memory. It takes no more than the ratios need, since a compute
  /// unit of AMD's has only 64 KiB for all its blocks.
  [[nodiscard]] int lay_out(const resize_steps& longest) {
    constexpr int most_stretch = 256, most_column_weights = 2048, most_row_weights = 1536;
    const auto room = [&](int place, int count, double step, int most_weights) {
      return window_table::room{
          place, count,
          lesser(window_filter::most_taps(step, this->is_cubic), most_weights / count)};
    };
    ring_place = this->out.table_bytes();
    stage_place = ring_place + ring_rows * tile_columns * 4;
    stretch_pixels = lesser(round_up(static_cast<int>(longest.across * tile_columns) +
                                         window_filter::most_taps(longest.across, this->is_cubic),
                                     2),
                            most_stretch);
    column_room = room(stage_place + stretch_pixels * batch_rows * 4, tile_columns, longest.across,
                       most_column_weights);
    row_room = room(column_room.end(), this->tile_rows, longest.down, most_row_weights);
    return row_room.end();
  }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const resample_tile tile = this->tile_of(block, tile_columns);
    const window_table columns{column_room, tile.image.width, tile.columns, tile.left,
                               this->is_cubic};
    const window_table rows{row_room, tile.image.height, tile.rows, tile.top, this->is_cubic};
    const bool has_image =
        tile.columns.covers(tile.left, tile_columns) && tile.rows.covers(tile.top, this->tile_rows);
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      this->out.fill_table(block, thread, this->op, tile.item);
      const bool is_column = thread < tile_columns;
      if (has_image && thread < tile_columns + this->tile_rows)
        window_table(is_column ? columns : rows)
            .fill(block, thread - (is_column ? 0 : tile_columns));
    });
    block.barrier();

    ring_state ring;
    HIPBLIT_ROLLED
    for (int top = 0; top < lesser(this->tile_rows, this->out.height - tile.top); top += row_step) {
      auto sums = block.template registers<pixel_sums>();
      block.threads([&](int thread) { sums[thread].start(tile.rows.bits); });
      if (has_image && tile.rows.covers(tile.top + top, row_step))
        filter_down(block, tile.image, columns, rows, top, ring, sums);
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        write_row(block, tile, tile.top + top + thread / row_threads, renewed(thread),
                  sums[thread]);
      });
    }
  }

 private:
  static constexpr int chunk_pixels = 4;
  static constexpr int batch_rows = block_threads / tile_columns * chunk_pixels;
  static constexpr int ring_rows = 2 * batch_rows;
  static constexpr int row_threads = tile_columns / chunk_pixels;  ///< on the way down

  /// The ring has the source rows just before `end`, each at its number modulo `ring_rows`.
  struct ring_state {
    int end = INT32_MAX;
    int outside_rows = 0;  ///< how many of the last are beyond the frame
  };

  struct pixel_sums {
    int sum[chunk_pixels][static_cast<unsigned>(Channels)];

    /// From a half, so that a shift by the weights' `bits` rounds.
    HIPBLIT_INLINE void start(int bits) {
      HIPBLIT_UNROLL
      for (int i = 0; i < chunk_pixels * Channels; ++i)
        sum[i / Channels][i % Channels] = renewed(1 << (bits - 1));
    }
    HIPBLIT_INLINE void add(const chunk& pixels, int weight) {
      HIPBLIT_UNROLL
      for (int i = 0; i < chunk_pixels * Channels; ++i)
        sum[i / Channels][i % Channels] +=
            multiply_short(to_int(byte_of(pixels.word[i / Channels], i % Channels)), weight);
    }
    [[nodiscard]] HIPBLIT_INLINE int byte(int p, int c, int bits) const {
      return clamped(sum[p][c] >> bits, 0, UINT8_MAX);
    }
  };

  /// A chunk of the ring has two pairs of neighbours, half a tile apart, so that the pairs which
  /// neighbouring threads store follow each other.
  [[nodiscard]] HIPBLIT_INLINE int ring_at(int row, int pair, int half) const {
    return ring_place + (row & (ring_rows - 1)) * tile_columns * 4 + pair * chunk_bytes + half * 8;
  }

  /// For the step of resized rows from `top`.
  template <class Block, class Sums>
  HIPBLIT_INLINE void filter_down(const Block& block, const picture& image,
                                  const window_table& columns, const window_table& rows, int top,
                                  ring_state& ring, Sums& sums) const {
    const window_filter::span needed = rows.reach(block, top, row_step);
    const int last_end = rows.reach(block, 0, this->tile_rows).end;
    if (needed.first < ring.end - ring_rows) ring = {needed.first & -chunk_pixels, 0};
    HIPBLIT_ROLLED
    for (int first = needed.first; first < needed.end; first = ring.end) {
      HIPBLIT_ROLLED
      for (; ring.end < needed.end && ring.end + batch_rows - first <= ring_rows;
           ring.end += batch_rows) {
        // All rows beyond the frame are alike, so a large box costs little more than its frame.
        const bool is_outside = !image.has_rows(ring.end, ring.end + batch_rows);
        if (!is_outside || ring.outside_rows < ring_rows)
          filter_across(block, image, columns, ring.end, last_end);
        ring.outside_rows = is_outside ? ring.outside_rows + batch_rows : 0;
      }
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        rows.for_each_tap(
            block, top + thread / row_threads, first, ring.end, [&](int row, int weight) {
              sums[thread].add(block.template get<chunk>(ring_at(row, thread % row_threads, 0)),
                               weight);
            });
      });
    }
  }

  /// Adds the batch of rows from `first` to the ring. Those from `end` are not needed.
  template <class Block>
  HIPBLIT_INLINE void filter_across(const Block& block, const picture& image,
                                    const window_table& columns, int first, int end) const {
    const window_filter::span needed = columns.reach(block, 0, tile_columns);
    const auto stage_of = [&](int thread) {
      return stage_place + thread / tile_columns * stretch_pixels * chunk_bytes;
    };
    const auto first_row = [&](int thread) { return first + thread / tile_columns * chunk_pixels; };
    auto sums = block.template registers<pixel_sums>();
    block.threads([&](int thread) { sums[thread].start(columns.placed.bits); });
    HIPBLIT_ROLLED
    for (int left = needed.first; left < needed.end; left += stretch_pixels) {
      const int right = lesser(left + stretch_pixels, needed.end);
      if (left > needed.first) block.barrier();
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        if (first_row(thread) >= end) return;
        with_readers<Channels>(
            image, first, first + batch_rows - 1, true, [&](auto reader_of) HIPBLIT_INLINE_LAMBDA {
              HIPBLIT_ROLLED
              for (int x = left + thread % tile_columns * 2; x < right; x += 2 * tile_columns)
                stage(block, image, reader_of(x), first_row(thread), x,
                      stage_of(thread) + (x - left) * chunk_bytes);
              // The next batch, at every 32nd pixel, of which a cache line holds at least one.
              const int x = left + thread % tile_columns / chunk_pixels * 32;
              const int y = first_row(thread) + batch_rows + thread % chunk_pixels;
              if (x < right && y < end) reader_of(x).prefetch(block, y);
            });
      });
      block.barrier();
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        columns.for_each_tap(
            block, thread % tile_columns, left, first_row(thread) < end ? right : left,
            [&](int x, int weight) {
              sums[thread].add(
                  block.template get<chunk>(stage_of(thread) + (x - left) * chunk_bytes), weight);
            });
      });
    }
    block.threads([&](int thread) {
      const int pair = thread % tile_columns / 2;
      const int place =
          ring_at(first_row(thread), pair % row_threads, pair / row_threads) + thread % 2 * 4;
      HIPBLIT_UNROLL
      for (int r = 0; r < chunk_pixels; ++r) {
        int pixel = 0;
        HIPBLIT_UNROLL
        for (int c = 0; c < Channels; ++c)
          pixel |= to_int(static_cast<std::uint32_t>(sums[thread].byte(r, c, columns.placed.bits))
                          << 8 * c);
        block.put(place + r * tile_columns * 4, pixel);
      }
    });
    block.barrier();
  }

  /// Puts columns `x` and `x + 1` of four rows in the two chunks at `place`.
  template <class Block, class Reader>
  HIPBLIT_INLINE static void stage(const Block& block, const picture& image, const Reader& reader,
                                   int first, int x, int place) {
    constexpr int count = Reader::rows_in_flight;
    HIPBLIT_ROLLED
    for (int done = 0; done < chunk_pixels; done += count) {
      const int y = renewed(first + done);
      auto pairs = lane_group<typename Reader::loaded, count>::from([&](int r) {
                     return reader.load(block, y + r);
                   }).template map<pixel_pair>([&](const auto& in) { return reader.pair(in); });
      if (image.overhangs || image.place_in_pair(x, x + 1) != 1)
        pairs = pairs.from([&](int r) { return image.pair_at(y + r, renewed(x), pairs.lane[r]); });
      HIPBLIT_UNROLL
      for (int p = 0; p < 2; ++p)
        block.put(place + p * chunk_bytes + 4 * done,
                  bit_cast<std::conditional_t<count == 4, chunk, std::uint64_t>>(
                      pairs.template map<std::uint32_t>(
                          [&](const pixel_pair& in) { return in.pixel[p]; })));
    }
  }

  template <class Block>
  HIPBLIT_INLINE void write_row(const Block& block, const resample_tile& tile, int y, int thread,
                                const pixel_sums& sums) const {
    HIPBLIT_UNROLL
    for (int half = 0; half < 2; ++half) {
      const int x = tile.left + (half * row_threads + thread % row_threads) * 2;
      if (x >= this->out.width || y >= this->out.height) return;
      pixel_codes pixels[2];
      HIPBLIT_UNROLL
      for (int i = 0; i < 2 * Channels; ++i)
        pixels[i % 2].code[i / 2] = sums.byte(2 * half + i % 2, i / 2, tile.rows.bits);
      pair_writer<Op, Channels>(this->out, tile, x)(block, y, pixels);
    }
  }
};

template <class Op, int Channels>
inline constexpr int register_budget<resize_antialiased_kernel<Op, Channels>> =
    Channels == 3 ? 80 : 128;

}  // namespace hipblit::detail
