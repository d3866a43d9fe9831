#pragma once

// OpenCV's bilinear resize and the nearest filters, straight from memory. A thread has two columns
// of a band of rows. It keeps the last even and the last odd source row that it filtered, since a
// resized row needs one of each, and in an enlargement the next needs them again.

#include "hipblit/detail/resample/readers.hpp"
#include "hipblit/detail/resample/resample_work.hpp"

namespace hipblit::detail {

template <class Op, int Channels>
struct resize_linear_kernel : resample_work<Op, Channels> {
  static constexpr const char* name = "resize_linear";
  static constexpr int least_length = 16, most_length = 128, unit_blocks = 11;

  [[nodiscard]] tile_needs needs(const picture& image, int /*most_bytes*/) const {
    return {grid_of(image).strips, image.rows.visible.size(), taps_place(most_length + rows_ahead)};
  }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    this->with_picture(block, [&](const picture& image, int number) HIPBLIT_INLINE_LAMBDA {
      const tile_grid grid = grid_of(image).shared_by(this->item_blocks.value, least_length);
      if (number >= grid.count) return;
      const canvas_tile tile = grid.tile(number);
      const bool samples = takes_samples(image);
      block.threads([&](int row) HIPBLIT_INLINE_LAMBDA {
        const int y = lesser(tile.along.first + row, tile.along.end - 1);
        if (row < tile.along.size() + rows_ahead)
          block.put(taps_place(row), row_taps::of(image, y, this->way, samples));
      });
      block.barrier();
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        resize_band(block, thread, image, tile, samples);
      });
    });
  }

 private:
  using To = decltype(Op::to);
  static constexpr int row_threads = 64, bands = block_threads / row_threads;
  static constexpr int rows_ahead = 6;  ///< of the canvas, the most whose source is prefetched

  /// The frame's rows for a resized one: the even and the odd, or twice the one that is sampled.
  struct alignas(vector_bytes) row_taps {
    int rows[2], weights[2];

    HIPBLIT_INLINE static row_taps of(const picture& image, int y, filter way, bool samples) {
      const picture_axis& axis = image.rows;
      const two_taps taps = two_taps::of(image, y, way, false);
      const int odd = taps.first & 1;
      const auto row = [&](int tap) {
        return axis.start + clamped(taps.first + (samples ? 0 : tap), 0, axis.extent - 1);
      };
      const auto weight = [&](int tap) { return tap == 0 ? +taps.weights[0] : +taps.weights[1]; };
      return {{row(odd), row(1 - odd)}, {weight(odd), weight(1 - odd)}};
    }
  };

  struct column_taps {
    int x;             ///< in the frame, of the pair that is read
    uint32_t weights;  ///< of that pair, in its halves
    uint32_t beyond;   ///< the weight of pixels that the frame lacks

    HIPBLIT_INLINE static column_taps of(const picture& image, int x, filter way) {
      const picture_axis& axis = image.columns;
      const two_taps taps = two_taps::of(image, x, way, true);
      column_taps found{clamped(axis.start + taps.first, 0, axis.frame_extent - 1), 0, 0};
      HIPBLIT_EACH(tap, 2) {
        const int column = axis.start + taps.first + tap;
        const auto weight = static_cast<uint32_t>(taps.weights[tap]);
        const bool is_read = span{0, axis.frame_extent}.has(column);
        found.weights += is_read ? weight << 16 * (column - found.x) : 0;
        found.beyond += is_read ? 0 : weight;
      }
      return found;
    }
  };

  struct band {
    span rows;      ///< within the tile
    pixel_pair to;  ///< in the first of them
    column_taps columns[2];
  };

  HIPBLIT_INLINE static tile_grid grid_of(const picture& image) {
    return tile_grid::of(image.columns.visible, image.rows.visible, 2 * row_threads);
  }
  [[nodiscard]] HIPBLIT_INLINE int taps_place(int row) const {
    return this->out.table_end + row * vector_bytes;
  }
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE row_taps taps_of(const Block& block, int row) const {
    return bit_cast<row_taps>(block.template get<vector>(taps_place(row)));
  }

  /// At the same size, or a third or a fifth of it, a linear filter too takes just one pixel.
  [[nodiscard]] HIPBLIT_INLINE bool takes_samples(const picture& image) const {
    const auto is_odd_ratio = [](const picture_axis& axis) {
      return axis.extent % (2 * axis.placed.extent) == axis.placed.extent;
    };
    return !image.overhangs && (this->way != filter::opencv_linear ||
                                (is_odd_ratio(image.rows) && is_odd_ratio(image.columns)));
  }

  template <class Block>
  HIPBLIT_INLINE void resize_band(const Block& block, int thread, const picture& image,
                                  const canvas_tile& tile, bool samples) const {
    const int x = tile.start + thread % row_threads * 2;
    const int height = divide_up(tile.along.size(), +bands), top = thread / row_threads * height;
    const uint32_t has = bits_where<2>([&](int p) { return image.columns.visible.has(x + p); });
    if (has == 0 || top >= tile.along.size()) return;
    const band own{
        {top, lesser(top + height, tile.along.size())},
        this->out.pair_at(image.item, tile.along.first + top, x, has),
        {column_taps::of(image, x, this->way), column_taps::of(image, x + 1, this->way)}};
    const row_taps first = taps_of(block, top), last = taps_of(block, own.rows.end - 1);
    const span read{lesser(first.rows[0], first.rows[1]), greater(last.rows[0], last.rows[1]) + 1};
    if (samples) {
      with_reader<Channels, 1>(image.source, read, [&](auto tag) HIPBLIT_INLINE_LAMBDA {
        sample<typename decltype(tag)::type>(block, image, own);
      });
    } else {
      with_reader<Channels, 2>(image.source, read, [&](auto tag) HIPBLIT_INLINE_LAMBDA {
        interpolate<typename decltype(tag)::type>(block, image, own);
      });
    }
  }

  template <class Reader, class Block>
  HIPBLIT_INLINE void sample(const Block& block, const picture& image, band own) const {
    constexpr int rows = 3;  // in flight
    const Reader readers[] = {{image.source, own.columns[0].x}, {image.source, own.columns[1].x}};
    HIPBLIT_ROLLED
    for (int row = own.rows.first; row < own.rows.end; row += rows) {
      const auto loads = lane_group<typename Reader::loaded, 2 * rows>::from([&](int i) {
        return readers[i % 2].load(block,
                                   taps_of(block, lesser(row + i / 2, own.rows.end - 1)).rows[0]);
      });
      HIPBLIT_EACH(r, rows) readers[0].prefetch(block, taps_of(block, row + 4 + r).rows[0]);
      HIPBLIT_EACH(i, 2 * rows) loads.lane[i].arrive();
      HIPBLIT_EACH(r, rows) {
        pixel_codes pixels[2];
        HIPBLIT_EACH(p, 2) {
          const channel_words<Channels> bytes = readers[p].planes(loads.lane[2 * r + p]);
          HIPBLIT_EACH(c, Channels) pixels[p].code[c] = to_int(bytes.lane[c]);
        }
        if (row + r < own.rows.end) this->out.template write<To, Channels>(block, own.to, pixels);
        own.to.at += this->out.row_stride;
      }
    }
  }

  template <class Reader, class Block>
  HIPBLIT_INLINE void interpolate(const Block& block, const picture& image, band own) const {
    const Reader readers[] = {{image.source, own.columns[0].x}, {image.source, own.columns[1].x}};
    // OpenCV halves two channels by another routine, which rounds ties to even.
    const bool rounds_to_even = this->out.channels == 2 && this->way == filter::opencv_linear &&
                                image.rows.extent == 2 * image.rows.placed.extent &&
                                image.columns.extent == 2 * image.columns.placed.extent;
    int held[2] = {box_array::farthest, box_array::farthest};
    channel_words<Channels> filtered[2][2] = {};
    HIPBLIT_ROLLED
    for (int row = own.rows.first; row < own.rows.end; ++row, own.to.at += this->out.row_stride) {
      const row_taps taps = taps_of(block, row);
      const uint32_t fresh =
          bits_where<2>([&](int r) { return taps.weights[r] != 0 && taps.rows[r] != held[r]; });
      if (fresh != 0) {
        const row_taps later = taps_of(block, row + 2);
        HIPBLIT_EACH(r, 2) {
          if (later.weights[r] != 0) readers[0].prefetch(block, later.rows[r]);
        }
        lane_group<typename Reader::loaded, 4> loads;
        forget(loads);
        HIPBLIT_EACH(i, 4) {
          if (has_bit(fresh, i / 2)) loads.lane[i] = readers[i % 2].load(block, taps.rows[i / 2]);
        }
        // Or AMD's compiler waits for them in the next turn, and so for this turn's stores.
        HIPBLIT_EACH(i, 4) loads.lane[i].arrive();
        HIPBLIT_EACH(r, 2) {
          if (!has_bit(fresh, r)) continue;
          held[r] = taps.rows[r];
          filter_across(image, held[r], own.columns, filtered[r],
                        [&](int p) { return readers[p].planes(loads.lane[2 * r + p]); });
        }
      }

      pixel_codes pixels[2];
      const auto quarters = lane_group<int, 2 * Channels>::from([&](int i) {
        const auto term = [&](int r, int rounding) {
          const int sum = to_int(filtered[r][i % 2].lane[i / 2]);
          return (multiply_short(sum, taps.weights[r]) + (rounding << 16)) >> 16;
        };
        return term(0, 2) + term(1, 0);
      });
      HIPBLIT_EACH(i, 2 * Channels) pixels[i % 2].code[i / 2] = quarters.lane[i] >> 2;
      if (__builtin_expect(rounds_to_even, false))
        HIPBLIT_EACH(i, 4) pixels[i % 2].code[i / 2] -= renewed(quarters.lane[i]) % 8 == 4 ? 1 : 0;
      this->out.template write<To, Channels>(block, own.to, pixels);
    }
  }

  /// Gives the `sums` of the frame's row `y`, for the thread's two columns.
  template <class Planes>
  HIPBLIT_INLINE void filter_across(const picture& image, int y, const column_taps (&columns)[2],
                                    channel_words<Channels> (&sums)[2], Planes planes) const {
    HIPBLIT_EACH(p, 2) {
      sums[p] = planes(p).template map<uint32_t>(
          [&](uint32_t pair) { return weigh_bytes(pair, columns[p].weights); });
    }
    if (image.overhangs) {
      const bool has_row = span{0, image.source.height}.has(y);
      HIPBLIT_EACH(i, 2 * Channels) {
        const column_taps& taps = columns[i % 2];
        const auto outside = static_cast<uint32_t>(renewed(this->out.border.code[i / 2]));
        uint32_t& sum = sums[i % 2].lane[i / 2];
        sum = outside * taps.beyond + (has_row ? +sum : weigh_bytes(outside * 0x101, taps.weights));
      }
    }
    // OpenCV drops the four low bits.
    HIPBLIT_EACH(i, 2 * Channels) sums[i % 2].lane[i / 2] >>= 4;
  }
};

template <class Op, int Channels>
inline constexpr int register_budget<resize_linear_kernel<Op, Channels>> = Channels == 3 ? 64 : 128;

}  // namespace hipblit::detail
