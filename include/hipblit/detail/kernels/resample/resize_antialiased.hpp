#pragma once

// Pillow's and PyTorch's resizes: a horizontal pass that rounds to bytes, then a vertical one. A
// block takes the source rows of its tile a batch at a time, and each batch a stretch at a time, so
// its shared memory suffices for any ratio:
//
//     source --read--> stage [stretch x batch] --across--> middle [batch x columns] --down--> sums

#include <cstdint>

#include "hipblit/detail/kernels/resample/resample_work.hpp"

namespace hipblit::detail {

/// The windows of a tile's rows or columns, in shared memory from `place`.
template <int Count>
struct window_table {
  /// Longer windows work each weight out when they need it.
  static constexpr int most_taps = 32;
  static constexpr int entry_bytes = 32;
  static constexpr int bytes = Count * (entry_bytes + most_taps * 4);

  window_filter filter;
  placed_axis placed;
  int start;  ///< on the canvas
  int place;

  /// Of all the windows together.
  [[nodiscard]] HIPBLIT_INLINE window_filter::span reach() const {
    return {filter.window(placed.index(start)).first,
            filter.window(placed.index(start + Count - 1)).end};
  }
  [[nodiscard]] HIPBLIT_INLINE bool holds_weights() const {
    return filter.most_taps() <= most_taps;
  }

  template <class Block>
  HIPBLIT_INLINE void find_window(const Block& block, int entry) const {
    const int i = placed.index(start + entry);
    block.put(place + entry * entry_bytes, bit_cast<chunk>(double_divisor::of(filter.sum(i))));
    block.put(place + entry * entry_bytes + chunk_bytes, bit_cast<std::uint64_t>(filter.window(i)));
  }
  /// Once the windows are there.
  template <class Block>
  HIPBLIT_INLINE void find_weights(const Block& block, int thread) const {
    if (!holds_weights()) return;
    const int entry = thread % Count;
    const window_filter::span taps = window(block, entry);
    HIPBLIT_ROLLED
    for (int tap = thread / Count; tap < taps.end - taps.first; tap += block_threads / Count)
      block.put(weight_place(entry, tap), work_out(block, entry, taps.first + tap));
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE window_filter::span window(const Block& block, int entry) const {
    return bit_cast<window_filter::span>(
        block.template get<std::uint64_t>(place + entry * entry_bytes + chunk_bytes));
  }

  /// Calls `f(j - first, weight)` for each pixel j of an entry's window that is from `first` up to
  /// `end`.
  template <class Block, class F>
  HIPBLIT_INLINE void for_each_tap(const Block& block, int entry, int first, int end, F f) const {
    const window_filter::span taps = window(block, entry);
    const int stop = lesser(taps.end, end);
    if (holds_weights()) {
      HIPBLIT_ROLLED
      for (int j = greater(taps.first, first); j < stop; ++j)
        f(j - first, block.template get<int>(weight_place(entry, j - taps.first)));
    } else {
      HIPBLIT_ROLLED
      for (int j = greater(taps.first, first); j < stop; ++j)
        f(j - first, work_out(block, entry, j));
    }
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE int weight_place(int entry, int tap) const {
    return place + Count * entry_bytes + (tap * Count + entry) * 4;
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE int work_out(const Block& block, int entry, int j) const {
    return filter.weight(
        placed.index(start + entry), j,
        bit_cast<double_divisor>(block.template get<chunk>(place + entry * entry_bytes)));
  }
};

/// `Channels` is 3 or 4. Any that an image lacks are filtered for nothing.
template <class Op, int Channels>
struct resize_antialiased_kernel : resample_work<Op> {
  static constexpr const char* name = "resize_antialiased";
  static constexpr int tile_columns = 64;
  /// A tile is a few strips of so many rows, which share the columns' weights.
  static constexpr int row_step = 32, most_rows = 128;

  [[nodiscard]] int shared_bytes() const { return this->out.table_bytes() + own_bytes; }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const resample_tile tile = this->tile_of(block, tile_columns);
    const int base = this->out.table_bytes();
    const column_table columns{
        window_filter::of(tile.image.width, tile.columns.extent, this->is_cubic, tile.columns.bits),
        tile.columns, tile.left, base + columns_place};
    row_table rows{
        window_filter::of(tile.image.height, tile.rows.extent, this->is_cubic, tile.rows.bits),
        tile.rows, tile.top, base + rows_place};
    const bool covers_columns = tile.columns.covers(tile.left, tile_columns);
    bool has_columns = false;
    block.threads([&](int thread) { this->out.fill_table(block, thread, this->op, tile.item); });

    HIPBLIT_ROLLED
    for (; rows.start < lesser(tile.top + this->tile_rows, this->out.height);
         rows.start += row_step) {
      auto sums = block.template registers<strip_sums>();
      block.threads([&](int thread) { sums[thread] = {}; });
      block.barrier();
      if (covers_columns && tile.rows.covers(rows.start, row_step)) {
        block.threads([&](int thread) {
          if (thread < tile_columns && !has_columns) columns.find_window(block, thread);
          if (thread >= block_threads - row_step) rows.find_window(block, thread % row_step);
        });
        block.barrier();
        block.threads([&](int thread) {
          if (!has_columns) columns.find_weights(block, thread);
          rows.find_weights(block, thread);
        });
        has_columns = true;
        filter_strip(block, tile.image, columns, rows, base, sums);
      }
      block.threads([&](int thread) { write_strip(block, tile, rows, thread, sums[thread]); });
    }
  }

 private:
  using column_table = window_table<tile_columns>;
  using row_table = window_table<row_step>;

  // Across, a thread has one column of a group of rows, which the stage keeps in one chunk.
  static constexpr int group_rows = 4, groups = block_threads / tile_columns,
                       batch_rows = groups * group_rows;
  static constexpr int stretch_pixels = 256;
  // Down, it has two columns of a few rows.
  static constexpr int thread_rows = row_step * (tile_columns / 2) / block_threads;

  static constexpr int stage_place = 0, middle_place = stretch_pixels * batch_rows * 4,
                       columns_place = middle_place + batch_rows * tile_columns * 4;
  static constexpr int rows_place = columns_place + column_table::bytes,
                       own_bytes = rows_place + row_table::bytes;

  template <int Pixels>
  struct pixel_sums {
    int sum[static_cast<unsigned>(Pixels)][static_cast<unsigned>(Channels)];

    HIPBLIT_INLINE void add(int p, std::uint32_t pixel, int weight) {
      HIPBLIT_UNROLL
      for (int c = 0; c < Channels; ++c) sum[p][c] += multiply_short(channel_of(pixel, c), weight);
    }
  };
  using strip_sums = pixel_sums<2 * thread_rows>;

  HIPBLIT_INLINE static int strip_row(int thread, int i) {
    return thread / (tile_columns / 2) + i * (row_step / thread_rows);
  }

  template <class Block, class Sums>
  HIPBLIT_INLINE static void filter_strip(const Block& block, const picture& image,
                                          const column_table& columns, const row_table& rows,
                                          int base, Sums& sums) {
    const window_filter::span source_rows = rows.reach();
    bool holds_outside = false;
    HIPBLIT_ROLLED
    for (int first = source_rows.first; first < source_rows.end; first += batch_rows) {
      // All rows beyond the frame are alike, so a large box costs little more than its frame.
      const bool is_outside = !image.has_rows(first, first + batch_rows);
      if (!is_outside || !holds_outside)
        filter_across(block, image, columns, first,
                      is_outside ? first + batch_rows : source_rows.end, base);
      holds_outside = is_outside;
      block.threads([&](int thread) {
        HIPBLIT_UNROLL
        for (int i = 0; i < thread_rows; ++i) {
          rows.for_each_tap(
              block, strip_row(thread, i), first, first + batch_rows, [&](int row, int weight) {
                const auto pair = block.template get<std::uint64_t>(
                    base + middle_place +
                    (row * tile_columns + thread % (tile_columns / 2) * 2) * 4);
                sums[thread].add(2 * i, static_cast<std::uint32_t>(pair), weight);
                sums[thread].add(2 * i + 1, static_cast<std::uint32_t>(pair >> 32), weight);
              });
        }
      });
    }
  }

  /// Fills the middle with the batch of rows from `first`, of which those up to `end` are needed.
  template <class Block>
  HIPBLIT_INLINE static void filter_across(const Block& block, const picture& image,
                                           const column_table& columns, int first, int end,
                                           int base) {
    const window_filter::span source_columns = columns.reach();
    const auto stage_at = [&](int thread, int pixel) {
      return base + stage_place + (thread / tile_columns * stretch_pixels + pixel) * chunk_bytes;
    };
    const auto first_row = [&](int thread) { return first + thread / tile_columns * group_rows; };
    auto sums = block.template registers<pixel_sums<group_rows>>();
    block.threads([&](int thread) { sums[thread] = {}; });
    HIPBLIT_ROLLED
    for (int left = source_columns.first; left < source_columns.end; left += stretch_pixels) {
      if (left > source_columns.first) block.barrier();
      block.threads([&](int thread) {
        if (first_row(thread) >= end) return;
        HIPBLIT_ROLLED
        for (int pixel = thread % tile_columns * 2;
             pixel < lesser(source_columns.end - left, stretch_pixels); pixel += 2 * tile_columns) {
          pixel_pair pairs[group_rows];
          image.read<group_rows>(
              block, [&](int r) { return lesser(first_row(thread) + r, end - 1); },
              [&](int /*r*/) { return left + pixel; }, true, pairs);
          HIPBLIT_UNROLL
          for (int p = 0; p < 2; ++p)
            block.put(stage_at(thread, pixel + p), chunk{{pairs[0].pixel[p], pairs[1].pixel[p],
                                                          pairs[2].pixel[p], pairs[3].pixel[p]}});
        }
      });
      block.barrier();
      block.threads([&](int thread) {
        if (first_row(thread) >= end) return;
        columns.for_each_tap(
            block, thread % tile_columns, left, left + stretch_pixels, [&](int pixel, int weight) {
              const auto group = block.template get<chunk>(stage_at(thread, pixel));
              HIPBLIT_UNROLL
              for (int r = 0; r < group_rows; ++r) sums[thread].add(r, group.word[r], weight);
            });
      });
    }
    block.threads([&](int thread) {
      HIPBLIT_UNROLL
      for (int r = 0; r < group_rows; ++r) {
        std::uint32_t pixel = 0;
        HIPBLIT_UNROLL
        for (int c = 0; c < Channels; ++c)
          pixel |= static_cast<std::uint32_t>(columns.filter.to_byte(sums[thread].sum[r][c]))
                   << 8 * c;
        block.put(base + middle_place +
                      ((first_row(thread) - first + r) * tile_columns + thread % tile_columns) * 4,
                  pixel);
      }
    });
    block.barrier();
  }

  template <class Block>
  HIPBLIT_INLINE void write_strip(const Block& block, const resample_tile& tile,
                                  const row_table& rows, int thread, const strip_sums& sums) const {
    const int x = tile.left + thread % (tile_columns / 2) * 2;
    HIPBLIT_UNROLL
    for (int i = 0; i < thread_rows; ++i) {
      const int y = rows.start + strip_row(thread, i);
      pixel_codes pixels[2] = {};
      HIPBLIT_UNROLL
      for (int k = 0; k < 2 * Channels; ++k)
        pixels[k % 2].code[k / 2] = rows.filter.to_byte(sums.sum[2 * i + k % 2][k / 2]);
      if (x < this->out.width && y < this->out.height) this->write(block, tile, y, x, pixels);
    }
  }
};

template <class Op, int Channels>
inline constexpr int register_budget<resize_antialiased_kernel<Op, Channels>> = 128;

}  // namespace hipblit::detail
