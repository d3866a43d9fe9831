#pragma once

// Writes a row of contiguous bytes in aligned chunks, from a source with any strides and borders.
// A row is pixels, and a pixel is lanes: bytes, or elements if they are converted.

#include <cstdint>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/kernels/runs/row_shape.hpp"

namespace hipblit::detail {

/// A thread's share of a row. A row has three zones, its interior and the borders to either side,
/// and no thread serves two: a chunk that holds an edge gets each side's bytes from another thread.
template <class Index>
struct row_share {
  Index row;
  Index begin, end;  ///< the zone's lanes
  bool interior;
  Index thread, threads;  ///< of those that take the zone's chunks in turn
};

/// The threads of a row whose zones differ from one source to the next.
template <class Index>
struct row_deal {
  Index width;      ///< in pixels
  int thread_bits;  ///< each thread takes 2^this bytes
  divider<Index> threads;

  /// Each of a row's three zones may start inside a chunk and leave a thread partly idle.
  static std::int64_t threads_of(const row_shape& row, std::int64_t thread_bytes) {
    return (row.bytes() + 3 * std::int64_t{chunk_bytes - 2}) / thread_bytes + 3;
  }
  static row_deal of(const row_shape& row, std::int64_t thread_bytes) {
    return {static_cast<Index>(row.along.extent),
            __builtin_ctzll(static_cast<std::uint64_t>(thread_bytes)),
            divider<Index>(threads_of(row, thread_bytes))};
  }

  [[nodiscard]] HIPBLIT_INLINE Index threads_for(Index zone_bytes) const {
    return zone_bytes == 0 ? 0 : ((zone_bytes + chunk_bytes - 2) >> thread_bits) + 1;
  }
};

/// What all rows have in common. The source's geometry is a parameter, so it can vary in a launch.
template <class Index, class Op, class Walk = copy_walk<Index>>
struct row_writer {
  using source_lane = typename Op::source_lane;
  static constexpr int source_bytes = sizeof(source_lane);
  static constexpr int dest_bytes = sizeof(typename Op::dest_lane);
  static constexpr int chunk_lanes = chunk_bytes / dest_bytes;
  using source_lanes = lanes<source_lane, chunk_lanes>;

  Index row_count;
  divider<Index> pixel;      ///< lanes in a pixel
  Index lane_stride;         ///< in the source, within a pixel
  std::uint32_t pixel_ends;  ///< bits 0, pixel, 2 * pixel and so on
  border_mode mode;
  Index last_byte;  ///< of a row that has a gap after it; otherwise 0
  divider<Index> row_channels;
  Walk rows;
  pattern<Index> constant;

  template <class Copy>
  HIPBLIT_OUT_OF_LINE void describe(const Copy& copy, const row_shape& row) {
    const std::int64_t pixel_lanes = row.pixel_bytes / dest_bytes;
    row_count = static_cast<Index>(copy.count(row.outer));
    pixel = divider<Index>(pixel_lanes);
    lane_stride = static_cast<Index>(row.lane_stride);
    for (std::int64_t lane = 0; lane < chunk_bytes; lane += pixel_lanes) pixel_ends |= 1U << lane;
    mode = copy.fill_only ? border_mode::constant : copy.mode;
    const bool splits_sectors = (copy.dst | row.stride_bits | row.bytes()) % sector_bytes != 0;
    last_byte = static_cast<Index>(row.has_gap_after(copy) && splits_sectors ? row.bytes() - 1 : 0);
    row_channels = divider<Index>(copy.row_channels);
    rows.describe(copy, row.outer);
    constant.describe(copy);
  }

  /// Whether a row's interior is one run of evenly spaced lanes.
  [[nodiscard]] HIPBLIT_INLINE bool is_even(const source_axis<Index>& along) const {
    return along.stride == pixel.value * stride(along) &&
           (Op::converts || along.extent * pixel.value >= chunk_bytes);
  }

  /// For rows whose zones only the kernel knows: `deal.threads` go to a row's left border, its
  /// interior and its right border, as each needs. `thread` is a row, and one of its threads.
  [[nodiscard]] HIPBLIT_INLINE row_share<Index> share_of(const row_deal<Index>& deal,
                                                         division<Index> thread,
                                                         const source_axis<Index>& along) const {
    row_share<Index> mine{thread.quotient, 0, 0, false, thread.remainder, 0};
    const auto pass_on = [&](Index pixels, bool interior) {
      if (mine.thread < mine.threads) return;
      const Index end = clamped(pixels, 0, deal.width) * pixel.value;
      mine = {mine.row,
              mine.end,
              end,
              interior,
              mine.thread - mine.threads,
              deal.threads_for((end - mine.end) * dest_bytes)};
    };
    pass_on(along.before, false);
    pass_on(along.before + along.extent, true);
    pass_on(deal.width, false);
    return mine;
  }

  /// `Even` says that the share is of such an interior: the main path, which is kept short.
  /// `along` is the source's side of the row's own axis. An `across(k)` replaces that of the
  /// others.
  template <bool Even, class Block, class... Source>
  HIPBLIT_INLINE void write(const Block& block, const Op& op, const row_share<Index>& mine,
                            address dst, address src, const source_axis<Index>& along,
                            const Source&... across) const {
    if (mine.row >= row_count) return;
    const place row = rows.locate(block, mine.row, mode, across...);
    if (row.skipped) return;
    const bool inside = (Even || mine.interior) && row.inside;
    dst += row.dst;
    src += row.src;
    // A sector that is written in part has to be read first, which is far quicker if asked early.
    if (last_byte > 0 && mine.thread < 2) {
      const address end = dst + mine.thread * last_byte;
      if (((end + mine.thread) & (sector_bytes - 1)) != 0) block.prefetch(end);
    }

    // `offset` is the lane where a chunk starts, and its lanes `from` up to `to` are written.
    Index offset = mine.begin - misalignment(dst + mine.begin * dest_bytes) / dest_bytes +
                   mine.thread * chunk_lanes;
    int from = to_int(greater(mine.begin - offset, 0));
    const auto write_chunks = [&](auto make_chunk) {
      HIPBLIT_ROLLED
      while (offset < mine.end) {
        const int last = to_int(lesser(mine.end - offset, chunk_lanes));
        int to = last;
        const chunk c = make_chunk(to);
        store_part(block, dst + offset * dest_bytes, c, from * dest_bytes, to * dest_bytes);
        // A chunk takes another turn only if a border turns round within it.
        from = to == last ? 0 : to;
        if (to == last) offset += mine.threads * chunk_lanes;
      }
    };

    if (mode == border_mode::constant && !inside) {
      const chunk first = constant.at(row.plane, offset * dest_bytes);
      write_chunks([&](int /*to*/) {
        return constant.same_in_every_chunk ? first : constant.at(row.plane, offset * dest_bytes);
      });
    } else if constexpr (Even) {
      write_chunks([&](int to) {
        const Index lane = offset - along.before * pixel.value;
        // The thread's next chunk then waits for the cache, and not for memory.
        const Index ahead = mine.threads * chunk_lanes;
        if (offset + ahead < mine.end)
          block.prefetch(src + std::int64_t{lane + ahead} * stride(along));
        return op(block, read_run(block, src, along, lane, from, to), channel(row, offset));
      });
    } else {
      write_chunks([&](int& to) {
        return op(block, read_stretch(block, src, along, offset, from, to), channel(row, offset));
      });
    }
  }

 private:
  /// Between lanes of a pixel, or between pixels if each is one lane.
  [[nodiscard]] HIPBLIT_INLINE std::int64_t stride(const source_axis<Index>& along) const {
    return Op::converts ? (pixel.value == 1 ? along.stride : lane_stride) : 1;
  }

  [[nodiscard]] HIPBLIT_INLINE int channel(const place& row, Index offset) const {
    if (!Op::converts || row_channels.value == 1) return row.plane;
    return to_int(row_channels.divide(offset + chunk_lanes * row_channels.value).remainder);
  }

  template <class Block>
  HIPBLIT_INLINE source_lanes read_contiguous(const Block& block, address run, Index count,
                                              Index offset) const {
    source_lanes in;
    load_chunks<source_lanes::chunks>(block, in.part, run, count * source_bytes,
                                      offset * source_bytes);
    return in;
  }

  /// Whether `count` evenly spaced lanes can be loaded as chunks.
  [[nodiscard]] HIPBLIT_INLINE bool is_contiguous(const source_axis<Index>& along,
                                                  Index count) const {
    return stride(along) == source_bytes && count * source_bytes >= chunk_bytes;
  }

  /// From lane `offset` of an even interior.
  template <class Block>
  HIPBLIT_INLINE source_lanes read_run(const Block& block, address run,
                                       const source_axis<Index>& along, Index offset, int from,
                                       int to) const {
    const Index count = along.extent * pixel.value;
    if (!Op::converts || is_contiguous(along, count))
      return read_contiguous(block, run, count, offset);
    const auto step = static_cast<Index>(stride(along));
    const address first = run + std::int64_t{offset} * step;
    if (to - from == chunk_lanes)
      return load_lanes<source_lane, chunk_lanes>(block, first, ~0U, step);
    return load_lanes<source_lane, chunk_lanes>(block, first, bit_range(from, to), step);
  }

  /// From anywhere in a row. Lowers `to` to where the source's pixels stop being evenly spaced.
  template <class Block>
  HIPBLIT_INLINE source_lanes read_stretch(const Block& block, address src,
                                           const source_axis<Index>& along, Index offset, int from,
                                           int& to) const {
    const division<Index> x = pixel.divide(offset + from);
    const stretch<Index> even = border_stretch(x.quotient - along.before, along.extent, mode);
    const Index lane = x.remainder - from;  // of the chunk's lane 0, in the pixel
    const auto take_pixels = [&](unsigned most) {
      to = to_int(lesser(static_cast<Index>(lesser(even.count, most)) * pixel.value - lane, to));
    };
    const unsigned enough = pixel.value >= chunk_lanes ? 2 : chunk_lanes + 1;

    const Index source_row = along.extent * pixel.value;
    const bool forwards = even.step == 1 && along.stride == pixel.value * stride(along) &&
                          is_contiguous(along, source_row);
    const address first = src + std::int64_t{even.index} * along.stride;
    if (forwards || is_contiguous(along, pixel.value)) {
      take_pixels(forwards ? enough : 1);
      return read_contiguous(block, forwards ? src : first, forwards ? source_row : pixel.value,
                             forwards ? even.index * pixel.value + lane : lane);
    }
    take_pixels(enough);
    const Index first_end = pixel.value - 1 - lane;
    return load_lanes<source_lane, chunk_lanes>(
        block, first + lane * stride(along), bit_range(from, to), static_cast<Index>(stride(along)),
        first_end < chunk_lanes ? pixel_ends << first_end : 0,
        static_cast<Index>(even.step * along.stride - (pixel.value - 1) * stride(along)));
  }
};

}  // namespace hipblit::detail
