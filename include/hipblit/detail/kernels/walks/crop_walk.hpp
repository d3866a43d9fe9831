#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/walks/index_array.hpp"
#include "hipblit/detail/kernels/walks/walk.hpp"

namespace hipblit::detail {

/// The rows of windows whose origins are on the device: crop_batch.
struct crop_walk : walk_base<max_rank> {
  /// The host cannot know that an image's windows start at channel 0, but rows of three channels
  /// would be slow. So channels count as a pixel, and a window that starts elsewhere is read lane
  /// by lane.
  static constexpr bool shifts_pixels = true;

  /// The source's side of an axis, which may be far longer than a window.
  struct window_axis {
    std::int64_t extent, stride;
    std::int64_t column;  ///< the offset of its origins in the array
    std::int64_t first;   ///< of a window's indices, in this launch
  };
  enum : int { pixel_window, along_window, first_walked };

  bool fill_only;
  std::uint32_t have_origins;  ///< a bit for each of `windows`
  index_array origins;
  std::int64_t origins_stride;
  row_digit window_digit;
  byte_range source;
  window_axis windows[first_walked + max_rank];

  HIPBLIT_OUT_OF_LINE void describe(const job& work, const strip_layout& layout) {
    describe_rows(work, layout);
    const dims& array_strides = work.call.lookup.array.form.strides;
    fill_only = work.first.fill_only;
    have_origins = 0;
    origins = index_array::of(work);
    origins_stride = array_strides[0];
    source = byte_range::of_source(work);
    for (int w = 0; w < first_walked + rank; ++w) {
      const int k = w == pixel_window
                        ? layout.pixel
                        : (w == along_window ? layout.along : layout.order[w - first_walked]);
      if (k < 0) continue;
      const copy_axis axis = layout.axis(work.first, k);
      windows[w] = {axis.src_extent, axis.src_stride, axis.array_axis * array_strides[1],
                    -axis.before};
      if (axis.role == axis_role::window) have_origins |= 1U << w;
      if (axis.role != axis_role::entry) continue;
      windows[w].extent = axis.extent;
      window_digit = digit_of(w - first_walked);
      origins.at -= axis.before * origins_stride;
    }
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE place locate(const Block& block, int number, int thread) const {
    place at;
    const int index = start(at, number, thread);
    const std::int64_t entry = window_digit.of(index) * origins_stride;
    // The first few origins are loaded together, since each load would wait for the last.
    constexpr int early = first_walked + 2;
    const std::uint32_t wanted = have_origins & bit_range(0, early);
    const auto first =
        origins.read<early>(block, wanted, [&](int w) { return entry + windows[w].column; });

    at.filled = fill_only;
    at.pixel_shift =
        to_int(origins.nearby(first.lane[pixel_window], row.pixel.value, row.pixel.value, mode));
    at.along.before -= to_int(origins.nearby(first.lane[along_window], at.along.extent,
                                             row.lanes - at.along.before, mode));
    for_each_coordinate<2>(axes, rank, index, [&](int n, int coordinate) {
      const window_axis& from = windows[first_walked + n];
      std::int64_t shift = 0;
      if ((have_origins >> (first_walked + n) & 1) != 0) {
        const std::int64_t origin = n == 0 ? +first.lane[first_walked]
                                           : (n == 1 ? +first.lane[first_walked + 1]
                                                     : origins.read(block, entry + from.column));
        const int extent = n == series.axis ? series.extent : axes[n].extent.value;
        shift = from.first + origins.nearby(origin, from.extent, from.first + extent, mode);
      }
      if (leaves_axis(at, n, coordinate,
                      {to_int(from.stride), to_int(from.extent), to_int(-shift)}))
        return;
      std::int64_t p = coordinate + shift;
      if (!is_within(p, from.extent)) p = far_index(p, p < 0, from.extent, mode);
      at.filled = at.filled || p < 0;
      axes[n].step_destination(at, coordinate);
      axes[n].step_operands(at, to_int(greater(p, 0)));
      at.src += p * from.stride;
    });
    return at;
  }

  [[nodiscard]] HIPBLIT_INLINE byte_range source_bytes(const place& /*at*/) const { return source; }
};

}  // namespace hipblit::detail
