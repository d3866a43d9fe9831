#pragma once

// Reads a strip from anywhere in a contiguous row, whatever its border.

#include <cstdint>

#include "hipblit/detail/kernels/strips/strip.hpp"

namespace hipblit::detail {

/// Starts to load the contiguous lanes from byte `offset` of a run, if that is safe.
template <class Block, class Walk>
HIPBLIT_INLINE bool load_window(const Block& block, const Walk& walk, const place& at, window& into,
                                address run, int run_bytes, int offset, int bytes) {
  const address first = run + offset;
  const window::extent read = window::reach(block, first, bytes);
  if (offset + read.begin < 0 || offset + read.end > run_bytes) {
    // A gap in a view is not always memory, but the rest of a page is.
    const byte_range view = walk.source_bytes(at);
    const address low = greater(view.low, run & -page_bytes);
    const address high = lesser(view.high, (run + run_bytes + page_bytes - 1) & -page_bytes);
    if (first + read.begin < low || first + read.end > high) return false;
  }
  into.load(block, first, read);
  return true;
}

/// The lanes of a strip from `from` that are evenly spaced, pixel by pixel, in the source.
struct source_stretch {
  address pixel;  ///< of the source, for lane `from`
  int index;      ///< of that pixel
  int lane;       ///< of the strip's lane 0, counted from that pixel's first
  int step;       ///< from one pixel's index to the next's
  int to;

  template <class Walk>
  HIPBLIT_INLINE static source_stretch of(const Walk& walk, const place& at, int first, int from,
                                          int to) {
    const divider& lanes = walk.row.pixel;
    const division x = lanes.divide(first + from);
    stretch<int> even{x.quotient, 1, ~0U};
    if constexpr (Walk::has_border)
      even = border_stretch(x.quotient - at.along.before, at.along.extent, walk.mode);
    const int lane = x.remainder - from;
    const int pixels = to_int(lesser(even.count, lanes.value >= chunk_bytes ? 2 : chunk_bytes + 1));
    return {at.src + wide_product(even.index, at.along.stride), even.index, lane, even.step,
            lesser(pixels * lanes.value - lane, to)};
  }
};

/// The general case, a stretch at a time. `Most` bounds the strip's lanes.
template <int Most, class Block, class Walk>
HIPBLIT_INLINE loaded_strip read_stretches(const Block& block, const Walk& walk, const place& at,
                                           const lane_sizes& size, const strip& whole) {
  const int pixel = walk.row.pixel.value;
  const int bytes = size.src_bytes();
  const strip wanted = walk.mode == border_mode::constant ? whole.interior(walk, at) : whole;
  loaded_strip found{{}, wanted.mask()};
  HIPBLIT_ROLLED
  for (int from = wanted.from; from < wanted.to;) {
    source_stretch even = source_stretch::of(walk, at, whole.first, from, wanted.to);
    bool contiguous = true;
    if (Walk::shifts_pixels && at.pixel_shift != 0) {
      const int lane = border_index(even.lane + from + at.pixel_shift, pixel, walk.mode);
      if (lane < 0) found.present &= ~(1U << from);
      even.lane = greater(lane, 0) - from;
      even.to = from + 1;
      contiguous = false;
    }

    // Pixels that run forwards with no gaps are one window. So is one large pixel.
    const bool is_run = even.step == 1;
    contiguous = contiguous && (is_run || pixel >= size.count);
    if (contiguous && !is_run) even.to = lesser(even.to, pixel - even.lane);
    const int before = is_run ? even.index * pixel : 0;
    window loaded{};
    chunk next;
    if (contiguous && load_window(block, walk, at, loaded, even.pixel - before * bytes,
                                  (is_run ? at.along.extent : 1) * pixel * bytes,
                                  (before + even.lane) * bytes, size.count * bytes)) {
      next = loaded.bytes_at(block, even.pixel + even.lane * bytes);
      renew(next);  // or AMD's compiler waits for it in the other branch, and so for stores
    } else {
      const int first_end = pixel - 1 - even.lane;
      const std::uint32_t ends = first_end < chunk_bytes ? walk.row.pixel_ends << first_end : 0;
      const int jump = even.step * at.along.stride - (pixel - 1) * at.src_step;
      address lane = even.pixel + wide_product(even.lane, at.src_step);
      next = load_lanes<Most>(block, bytes, bit_range(from, even.to), [&](int i) {
        const address own = lane;
        lane += (ends & 1U << i) != 0 ? jump : at.src_step;
        return own;
      });
    }
    found.lanes =
        from == wanted.from ? next : blend(found.lanes, next, bit_range(from, even.to), bytes);
    from = even.to;
  }
  return found;
}

}  // namespace hipblit::detail
