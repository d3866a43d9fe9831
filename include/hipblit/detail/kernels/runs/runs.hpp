#pragma once

// The runs engine, for rows that are contiguous in the destination, and in the source too unless
// they are bytes that are converted. With a view_walk it is the kernel of
// copy_make_border, and with a join_walk that of concat_width.

#include "hipblit/detail/kernels/strips/strip_work.hpp"

namespace hipblit::detail {

/// A thread finds its row once, and then moves up to `most_depth` strips of it, a row's threads
/// apart. Most lie wholly in the source or wholly in a constant, and take a short path.
template <class Walk, class Op, int Jobs = 1>
struct runs_kernel : strip_work<Walk, Op, Jobs> {
  static constexpr const char* name = "runs";

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    this->for_each_row(block, [&](const Walk& walk, place& at)
                                  HIPBLIT_INLINE_LAMBDA { move_strips(block, walk, at); });
  }

 private:
  /// For the channels of images. Other kernels have no registers to spare for it.
  static constexpr bool takes_strides = Op::converts_bytes && !Walk::has_indexed_lanes;

  /// A thread's strips. Strip d starts at lane `first + d * step`.
  struct share {
    lane_sizes size;
    int first, step;
    int source_begin, source_end;  ///< the lanes of the row that are not border

    [[nodiscard]] HIPBLIT_INLINE int lane(int d) const { return first + d * step; }
    /// Whether strip d lies wholly from lane `begin` up to `end`.
    [[nodiscard]] HIPBLIT_INLINE bool is_within(int d, int begin, int end) const {
      return lane(d) >= begin && lane(d) <= end - size.count;
    }
  };

  template <class Block>
  HIPBLIT_INLINE void move_strips(const Block& block, const Walk& walk, place& at) const {
    const lane_sizes size = this->op.sizes({0, 0, chunk_bytes});
    const int pixel = walk.row.pixel.value;
    if (!is_strided(walk)) {
      at.src_step = size.src_bytes();
      at.along.stride = pixel << size.src_bits;
    }
    const int before = Walk::has_border ? at.along.before * pixel : 0;
    const share mine{size, at.thread * size.count + this->first_aligned_lane(at, size),
                     at.threads * size.count, before,
                     at.filled ? before : before + at.along.extent * pixel};
    if (walk.row.prefetches && at.thread == 0) this->prefetch_ends(block, at, size);

    window loads[most_depth] = {};
    const unsigned loaded = load_interior(block, walk, at, mine, loads);
    unsigned pending = 0, constants = 0;
    if (loaded != bit_range(0, most_depth)) {
      HIPBLIT_UNROLL
      for (int d = 0; d < most_depth; ++d) pending |= mine.lane(d) < at.lanes ? 1U << d : 0;
      constants = find_constants(walk, at, mine);
      pending &= ~(loaded | constants);
    }

    // Both ends of a row take the same round, whichever of their threads' strips they are.
    const auto next_pending = [&] {
      return strip::of(at, mine.lane(count_bits(~pending & (pending - 1))), size.count);
    };
    window end{};
    bool has_end = pending != 0 && load_end(block, walk, at, size, next_pending(), end);

    auto fetched = this->op.fetch(block, walk, at, this->applies_to(at));
    this->op.prepare(fetched);
    store_interior(block, walk, at, mine, loads, loaded, fetched, end);
    if constexpr (Walk::has_border) {
      HIPBLIT_UNROLL
      for (int d = 0; d < most_depth; ++d) {
        if ((constants & 1U << d) != 0)
          store_aligned(block, at.dst + mine.lane(d) * size.dst_bytes(),
                        this->constant_at(walk, at, mine.lane(d), size.dst_bits),
                        size.count << size.dst_bits);
      }
    }

    HIPBLIT_ROLLED
    for (; pending != 0; pending &= pending - 1, has_end = false) {
      const strip own = next_pending();
      const strip inside = own.interior(walk, at);
      loaded_strip in{};
      if (has_end) {
        in = {end.bytes_at(block, at.src + inside.first * size.src_bytes()), inside.mask()};
      } else if (!at.filled) {
        in = read_stretches<Op::most_lanes>(block, walk, at, size, own);
      }
      this->store_contiguous(block, at, size, own,
                             this->finish(block, walk, at, size, own, in, fetched));
    }
  }

  HIPBLIT_INLINE static bool is_strided(const Walk& walk) {
    return takes_strides && walk.row.strided_source;
  }

  /// Starts to load a strip at an end of the source's row, if one window has all that it needs.
  template <class Block>
  HIPBLIT_INLINE static bool load_end(const Block& block, const Walk& walk, const place& at,
                                      const lane_sizes& size, const strip& own, window& into) {
    const strip inside = own.interior(walk, at);
    const bool suffices = walk.mode == border_mode::constant
                              ? inside.from < inside.to
                              : inside.to - inside.from == own.to - own.from;
    return suffices && !at.filled && !is_strided(walk) &&
           !(Walk::shifts_pixels && at.pixel_shift != 0) &&
           load_window(block, walk, at, into, at.src, at.along.extent * at.along.stride,
                       inside.first * size.src_bytes(), size.count << size.src_bits);
  }

  /// Starts the loads of the strips that need no other, and returns a bit for each.
  template <class Block>
  HIPBLIT_INLINE static unsigned load_interior(const Block& block, const Walk& walk,
                                               const place& at, const share& mine,
                                               window (&loads)[most_depth]) {
    const lane_sizes& size = mine.size;
    const int bytes = size.count << size.src_bits;

    int begin = mine.source_begin;
    int end = Walk::shifts_pixels && at.pixel_shift != 0 ? begin : mine.source_end;
    const auto load_each = [&](auto load) {
      unsigned loaded = 0;
      HIPBLIT_UNROLL
      for (int d = 0; d < most_depth; ++d) {
        if (!mine.is_within(d, greater(begin, 0), lesser(end, at.lanes))) continue;
        load(loads[d], at.src + wide_product(mine.lane(d) - mine.source_begin, at.src_step));
        loaded |= 1U << d;
      }
      return loaded;
    };
    if constexpr (takes_strides) {
      if (is_strided(walk))
        return load_each([&](window& into, address from) {
          into.load_apart<Op::most_lanes>(block, from, at.src_step);
        });
    }
    if (walk.row.aligned_source)
      return load_each(
          [&](window& into, address from) { into.low = load_aligned(block, from, bytes); });
    const window::extent margins =
        window::margins(block, at.src, (end - begin) << size.src_bits, bytes);
    begin += margins.begin >> size.src_bits;
    end -= margins.end >> size.src_bits;
    return load_each([&](window& into, address from) {
      into.load(block, from, window::reach(block, from, bytes));
    });
  }

  template <class Block, class Fetched>
  HIPBLIT_INLINE void store_interior(const Block& block, const Walk& walk, const place& at,
                                     const share& mine, window (&loads)[most_depth],
                                     unsigned loaded, const Fetched& fetched, window& end) const {
    const lane_sizes& size = mine.size;
    chunk lanes[most_depth];
    HIPBLIT_UNROLL
    for (int d = 0; d < most_depth; ++d) {
      lanes[d] = loads[d].low;
      if (!walk.row.aligned_source && !is_strided(walk) && (loaded & 1U << d) != 0)
        lanes[d] = loads[d].bytes_at(
            block, at.src + (mine.lane(d) - mine.source_begin) * size.src_bytes());
      if constexpr (takes_strides) {
        if (is_strided(walk)) lanes[d] = loads[d].packed();
      }
      renew(lanes[d]);  // or AMD's compiler waits for it after the first store, and so for that too
    }

    renew(end.low);

    // The longer an `Op`'s code, the fewer copies of it. Later strips move down, since a run-time
    // index would put them in memory.
    constexpr int unrolled = Op::any_sizes ? 1 : (Op::converts ? 2 : most_depth);
    HIPBLIT_ROLLED
    for (int done = 0; done < most_depth; done += unrolled, loaded >>= unrolled) {
      HIPBLIT_UNROLL
      for (int d = 0; d < unrolled; ++d) {
        if ((loaded & 1U << d) == 0) continue;
        const strip own{mine.lane(done + d), 0, size.count};
        store_aligned(block, at.dst + own.first * size.dst_bytes(),
                      this->op.apply(block, lanes[d], fetched, walk, at, own),
                      size.count << size.dst_bits);
      }
      if constexpr (unrolled < most_depth) {
        HIPBLIT_UNROLL
        for (int d = unrolled; d < most_depth; ++d) lanes[d - unrolled] = lanes[d];
      }
    }
  }

  /// A bit for each strip that is all the constant, unless that is to be converted.
  [[nodiscard]] HIPBLIT_INLINE unsigned find_constants(const Walk& walk, const place& at,
                                                       const share& mine) const {
    if (!Walk::has_border || (Op::converts && this->converts_constant) ||
        !(at.filled || walk.mode == border_mode::constant))
      return 0;
    const int left_end = at.filled ? at.lanes : lesser(mine.source_begin, at.lanes);
    unsigned found = 0;
    HIPBLIT_UNROLL
    for (int d = 0; d < most_depth; ++d)
      found |=
          mine.is_within(d, 0, left_end) || mine.is_within(d, greater(mine.source_end, 0), at.lanes)
              ? 1U << d
              : 0;
    return found;
  }
};

template <class Walk, class Op, int Jobs>
inline constexpr int register_budget<runs_kernel<Walk, Op, Jobs>> = Op::any_sizes ? 80 : 64;

}  // namespace hipblit::detail
