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

/// What all rows have in common. The source's geometry is a parameter, so it can vary in a launch.
template <class Index, class Op>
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
  copy_walk<Index> rows;
  pattern<Index> constant;
  Op op;

  /// Fills all but `op`.
  HIPBLIT_OUT_OF_LINE void describe(const copy_desc& copy, const row_shape& row) {
    const std::int64_t pixel_lanes = row.pixel_bytes / dest_bytes;
    row_count = static_cast<Index>(copy.count(row.outer));
    pixel = divider<Index>(pixel_lanes);
    lane_stride = static_cast<Index>(row.lane_stride);
    for (std::int64_t lane = 0; lane < chunk_bytes; lane += pixel_lanes) pixel_ends |= 1U << lane;
    mode = copy.fill_only ? border_mode::constant : copy.mode;
    const bool splits_sectors = (copy.dst | row.stride_bits | row.bytes()) % sector_bytes != 0;
    last_byte = static_cast<Index>(row.has_gap_after(copy) && splits_sectors ? row.bytes() - 1 : 0);
    row_channels = divider<Index>(copy.row_channels);
    for (int k = row.outer; k < copy.rank; ++k) rows.push_back(copy.axis[k]);
    constant.describe(copy);
  }

  /// Whether a row's interior is one run of evenly spaced lanes.
  [[nodiscard]] HIPBLIT_INLINE bool is_even(const source_axis<Index>& along) const {
    return along.stride == pixel.value * stride() &&
           (Op::converts || along.extent * pixel.value >= chunk_bytes);
  }

  /// `Even` says that the share is of such an interior: the main path, which is kept short.
  /// `along` is the source's side of the row's own axis. An `across(k)` replaces that of the
  /// others.
  template <bool Even, class Block, class... Source>
  HIPBLIT_INLINE void write(const Block& block, const row_share<Index>& mine, address dst,
                            address src, const source_axis<Index>& along,
                            const Source&... across) const {
    if (mine.row >= row_count) return;
    const place row = rows.locate(mine.row, mode, across...);
    const bool inside = (Even || mine.interior) && row.inside;
    dst += row.dst;
    src += row.src;
    // A sector that is written in part has to be read first, which is far quicker if asked early.
    if (last_byte > 0 && mine.thread < 2) block.prefetch(dst + mine.thread * last_byte);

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
        return op(block,
                  read_run(block, src, along.extent * pixel.value,
                           offset - along.before * pixel.value, from, to),
                  channel(row, offset));
      });
    } else {
      write_chunks([&](int& to) {
        return op(block, read_stretch(block, src, along, offset, from, to), channel(row, offset));
      });
    }
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE std::int64_t stride() const {
    return Op::converts ? lane_stride : 1;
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
  [[nodiscard]] HIPBLIT_INLINE bool is_contiguous(Index count) const {
    return stride() == source_bytes && count * source_bytes >= chunk_bytes;
  }

  /// From lane `offset` of `count` that are evenly spaced.
  template <class Block>
  HIPBLIT_INLINE source_lanes read_run(const Block& block, address run, Index count, Index offset,
                                       int from, int to) const {
    if (!Op::converts || is_contiguous(count)) return read_contiguous(block, run, count, offset);
    const address first = run + std::int64_t{offset} * lane_stride;
    if (to - from == chunk_lanes) {
      return load_lanes<source_lane, chunk_lanes>(block, first, ~0U, lane_stride);
    }
    return load_lanes<source_lane, chunk_lanes>(block, first, bit_range(from, to), lane_stride);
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
    const bool forwards =
        even.step == 1 && along.stride == pixel.value * stride() && is_contiguous(source_row);
    const address first = src + std::int64_t{even.index} * along.stride;
    if (forwards || is_contiguous(pixel.value)) {
      take_pixels(forwards ? enough : 1);
      return read_contiguous(block, forwards ? src : first, forwards ? source_row : pixel.value,
                             forwards ? even.index * pixel.value + lane : lane);
    }
    take_pixels(enough);
    const Index first_end = pixel.value - 1 - lane;
    return load_lanes<source_lane, chunk_lanes>(
        block, first + lane * stride(), bit_range(from, to), static_cast<Index>(stride()),
        first_end < chunk_lanes ? pixel_ends << first_end : 0,
        static_cast<Index>(even.step * along.stride - (pixel.value - 1) * stride()));
  }
};

}  // namespace hipblit::detail
