#pragma once

// The kernel of crop_batch: bordered rows, whose margins each thread reads from its window's
// origin.

#include <cstdint>

#include "hipblit/detail/describe/lookups.hpp"
#include "hipblit/detail/kernels/index_array.hpp"
#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/runs/row_writer.hpp"

namespace hipblit::detail {

/// The rows of one window. The host cannot know that an image's window starts at channel 0, but
/// rows of three channels would be slow. So there are two layouts: `whole` takes a short innermost
/// axis for the pixel, and `shifted` serves the windows whose origin on it is not 0 after all.
struct crop_shape {
  copy_axis windows{};
  copy_desc whole, shifted;
  row_shape whole_row, shifted_row;

  /// `copy` is simplified.
  HIPBLIT_OUT_OF_LINE crop_shape(const copy_desc& copy, bool converts) : shifted(copy) {
    shifted.rank = 0;
    for (int k = 0; k < copy.rank; ++k)
      (copy.axis[k].looked_up() ? windows : shifted.axis[shifted.rank++]) = copy.axis[k];
    whole = shifted;
    whole_row = shifted_row = row_shape::of(shifted, converts);
    if (shifted.rank > 2 && shifted_row.outer == 2 && shifted_row.bytes() <= line_bytes) {
      whole.axis[1].role = axis_role::plain;
      merge_axes(whole, continuing_axes(whole, false));
      whole_row = row_shape::of(whole, converts);
      if (whole_row.pixel_bytes != shifted_row.bytes() || whole_row.along.extent == 1) {
        whole = shifted;
        whole_row = shifted_row;
      }
    }
    whole_row.stride_bits |= windows.dst_stride;
  }

  [[nodiscard]] bool has_two_layouts() const { return whole_row.bytes() != shifted_row.bytes(); }

  [[nodiscard]] std::int64_t window_threads(std::int64_t thread_bytes = chunk_bytes) const {
    return limited_product(row_deal<int>::threads_of(whole_row, thread_bytes),
                           whole.count(whole_row.outer));
  }

  [[nodiscard]] bool fits_int32(std::int64_t limit) const {
    return whole_row.fits_int32(whole, limit) && shifted_row.fits_int32(shifted, limit) &&
           limited_product(window_threads(), windows.extent) <= max_int32_count;
  }
};

template <class Index, class Op>
struct crop_rows_kernel {
  static constexpr const char* name = "crop_rows";
  using index_type = Index;

  struct layout {
    source_axis<Index> along;
    std::int8_t along_column;  ///< of the origins; -1 if a row is one pixel
    std::int8_t columns[max_rank];
    row_writer<Index, Op> writer;

    void describe(const copy_desc& copy, const row_shape& row) {
      along = source_axis<Index>::of(row.along);
      along_column = row.along.has_role() ? row.along.array_axis : std::int8_t{-1};
      for (int k = row.outer; k < copy.rank; ++k) columns[k - row.outer] = copy.axis[k].array_axis;
      writer.describe(copy, row);
    }
  };

  address dst, src;
  index_array origins;
  std::int64_t window_stride, origin_stride, column_stride;
  Index windows;
  divider<Index> window_threads;
  row_deal<Index> deal;
  Index shifted_width;  ///< 0 if there is no such layout
  layout whole;
  Op op;
  layout shifted;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      const division<Index> window = window_threads.divide(grid_thread<Index>(block, thread));
      if (window.quotient >= windows) return;
      const division<Index> row = deal.threads.divide(window.remainder);
      const address to = dst + window.quotient * window_stride;
      const auto origin = [&](int column) {
        return origins.read(block, window.quotient * origin_stride + column * column_stride);
      };
      const auto moved = [&](source_axis<Index> axis, Index width, std::int64_t by) {
        axis.before -= near_position(by, axis.extent, width - axis.before, whole.writer.mode);
        return axis;
      };
      const auto across = [&](const layout& rows) {
        return [&](int k) {
          const auto& axis = rows.writer.rows.axes[k];
          return moved(axis.source, axis.extent.value, origin(rows.columns[k]));
        };
      };

      const std::int64_t left = whole.along_column < 0 ? 0 : origin(whole.along_column);
      const std::int64_t shift = shifted_width == 0 ? 0 : origin(shifted.along_column);
      if (shift == 0) {
        const source_axis<Index> along = moved(whole.along, deal.width, left);
        const row_share<Index> mine = whole.writer.share_of(deal, row, along);
        if (mine.thread >= mine.threads) return;
        if (mine.interior && whole.writer.is_even(along))
          return whole.writer.template write<true>(block, op, mine, to, src, along, across(whole));
        return whole.writer.template write<false>(block, op, mine, to, src, along, across(whole));
      }
      // Each pixel is a row of its own, whose three zones one thread writes in turn.
      const source_axis<Index> along = moved(shifted.along, shifted_width, shift);
      HIPBLIT_ROLLED
      for (Index i = row.remainder; i < 3 * deal.width; i += deal.threads.value) {
        const Index zone = i % 3;
        const auto bound = [&](Index z) {
          const Index pixels = z == 3 ? shifted_width : along.before + (z - 1) * along.extent;
          return z == 0 ? 0 : clamped(pixels, 0, shifted_width) * shifted.writer.pixel.value;
        };
        if (bound(zone) == bound(zone + 1)) continue;
        shifted.writer.template write<false>(
            block, op,
            {row.quotient * deal.width + i / 3, bound(zone), bound(zone + 1), zone == 1, 0, 1}, to,
            src, along, across(shifted));
      }
    });
  }
};

template <class Op>
inline constexpr int register_budget<crop_rows_kernel<int, Op>> = Op::converts ? 0 : 40;

template <class Index, class Executor, class Op>
HIPBLIT_OUT_OF_LINE status launch_crop_rows(const launcher<Executor>& on, const indexed_copy& copy,
                                            const Op& op) {
  const crop_shape shape(copy, Op::converts);
  const geometry& origins = copy.lookup.array.form;
  const std::int64_t thread_bytes =
      chunk_bytes * chunks_per_thread(shape.whole_row.bytes() / chunk_bytes, copy.bytes(),
                                      row_cost::highest, on.tuned());

  crop_rows_kernel<Index, Op> body{};
  body.dst = copy.dst;
  body.src = copy.src;
  body.origins = {copy.array - shape.windows.before * origins.strides[0],
                  copy.lookup.array.type == dtype::int64};
  body.window_stride = shape.windows.dst_stride;
  body.origin_stride = origins.strides[0];
  body.column_stride = origins.strides[1];
  body.windows = static_cast<Index>(shape.windows.extent);
  body.window_threads = divider<Index>(shape.window_threads(thread_bytes));
  body.deal = row_deal<Index>::of(shape.whole_row, thread_bytes);
  body.shifted_width =
      static_cast<Index>(shape.has_two_layouts() ? shape.shifted_row.along.extent : 0);
  body.whole.describe(shape.whole, shape.whole_row);
  body.shifted.describe(shape.shifted, shape.shifted_row);
  body.op = op;
  return on.launch(body,
                   divide_up(shape.windows.extent * body.window_threads.value, block_threads));
}

}  // namespace hipblit::detail
