#pragma once

// The runs engine, for rows that are contiguous on both sides. With a view_walk it is the kernel of
// copy_make_border, and with a join_walk that of concat_width.

#include "hipblit/detail/kernels/runs/read_stretches.hpp"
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
  using strips = lane_group<chunk, most_depth>;

  /// A thread's strips. Strip d starts at lane `first + d * step`.
  struct share {
    lane_sizes size;
    int first, step;
    int source_begin, source_end;  ///< the lanes of the row that are not border

    [[nodiscard]] HIPBLIT_INLINE int lane(int d) const { return first + d * step; }
    /// A bit for each strip that lies wholly from lane `begin` up to `end`.
    [[nodiscard]] HIPBLIT_INLINE unsigned within(int begin, int end) const {
      unsigned found = 0;
      HIPBLIT_UNROLL
      for (int d = 0; d < most_depth; ++d)
        found |= lane(d) >= begin && lane(d) <= end - size.count ? 1U << d : 0;
      return found;
    }
  };

  template <class Block>
  HIPBLIT_INLINE void move_strips(const Block& block, const Walk& walk, place& at) const {
    const lane_sizes size = this->op.sizes({0, 0, chunk_bytes});
    const int pixel = walk.row.pixel.value;
    at.src_step = size.src_bytes();
    at.along.stride = pixel << size.src_bits;
    const int before = Walk::has_border ? at.along.before * pixel : 0;
    const share mine{size, at.thread * size.count + this->first_aligned_lane(at.dst, size),
                     at.threads * size.count, before,
                     at.filled ? before : before + at.along.extent * pixel};
    if (walk.row.prefetches && at.thread == 0) prefetch_ends(block, at, size);

    const unsigned interior = find_interior(block, walk, at, mine);
    unsigned pending = 0, constants = 0;
    // Both ends of a row take the same round, whichever of their threads' strips they are.
    const auto next_pending = [&] {
      return strip::of(at, mine.lane(count_bits(~pending & (pending - 1))), size.count);
    };
    window end{};
    bool has_end = false;
    const auto sort_others = [&]() HIPBLIT_INLINE_LAMBDA {
      if (interior == bit_range(0, most_depth)) return;
      HIPBLIT_UNROLL
      for (int d = 0; d < most_depth; ++d) pending |= mine.lane(d) < at.lanes ? 1U << d : 0;
      pending &= ~interior;
      if (pending != 0) constants = find_constants(walk, at, mine);
      pending &= ~constants;
      has_end = pending != 0 && load_end(block, walk, at, size, next_pending(), end);
    };

    // That is best done while the interior loads, but a conversion lacks the registers.
    if constexpr (Op::converts) sort_others();
    auto fetched = this->op.fetch(block, walk, at, this->applies_to(at));
    strips lanes = load_interior(block, walk, at, mine, interior, [&]() HIPBLIT_INLINE_LAMBDA {
      if constexpr (!Op::converts) sort_others();
    });
    // Or AMD's compiler waits for them after the first store, and so for that too.
    HIPBLIT_UNROLL
    for (chunk& one : lanes.lane) renew(one);
    renew(end.low);
    this->op.prepare(fetched);
    store_interior(block, walk, at, mine, lanes, interior, fetched);
    if constexpr (Walk::has_border) {
      if (constants != 0)
        store_strips(block, at, mine, constants, [&](int d) {
          return this->constant_at(walk, at, mine.lane(d), size.dst_bits);
        });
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
      store_strip(block, at, size, own,
                  this->finish(block, walk, at, size, own.first, own.mask(), in, fetched));
    }
  }

  template <class Block>
  HIPBLIT_INLINE static void store_strip(const Block& block, const place& at,
                                         const lane_sizes& size, const strip& own, chunk lanes) {
    const address first = at.dst + own.first * size.dst_bytes();
    // Or AMD's compiler waits for the load before each store, and so for the last store.
    renew(lanes);
    if (own.to - own.from == size.count)
      return store_aligned(block, first, lanes, size.count << size.dst_bits);
    store_some<Walk::has_indexed_lanes>(block, first, lanes, own.from << size.dst_bits,
                                        own.to << size.dst_bits, Op::least_dst_bytes);
  }

  /// A sector that is written in part has to be read first, which is far quicker if asked early.
  template <class Block>
  HIPBLIT_INLINE static void prefetch_ends(const Block& block, const place& at,
                                           const lane_sizes& size) {
    const address end = at.dst + at.lanes * size.dst_bytes();
    if ((at.dst & (sector_bytes - 1)) != 0) block.prefetch(at.dst);
    if ((end & (sector_bytes - 1)) != 0) block.prefetch(end - 1);
  }

  /// Starts to load a strip at an end of the source's row, if one window has all that it needs.
  template <class Block>
  HIPBLIT_INLINE static bool load_end(const Block& block, const Walk& walk, const place& at,
                                      const lane_sizes& size, const strip& own, window& into) {
    const strip inside = own.interior(walk, at);
    const bool suffices = walk.mode == border_mode::constant
                              ? inside.from < inside.to
                              : inside.to - inside.from == own.to - own.from;
    return suffices && !at.filled && !(Walk::shifts_pixels && at.pixel_shift != 0) &&
           load_window(block, walk, at, into, at.src, at.along.extent * at.along.stride,
                       inside.first * size.src_bytes(), size.count << size.src_bits);
  }

  /// A bit for each strip that lies wholly in the source, with all that is loaded for it.
  template <class Block>
  HIPBLIT_INLINE static unsigned find_interior(const Block& block, const Walk& walk,
                                               const place& at, const share& mine) {
    const lane_sizes& size = mine.size;
    int begin = mine.source_begin;
    int end = Walk::shifts_pixels && at.pixel_shift != 0 ? begin : mine.source_end;
    if (!walk.row.aligned_source) {
      const window::extent margins = window::margins(block, at.src, (end - begin) << size.src_bits,
                                                     size.count << size.src_bits);
      begin += margins.begin >> size.src_bits;
      end -= margins.end >> size.src_bits;
    }
    return mine.within(greater(begin, 0), lesser(end, at.lanes));
  }

  /// The strips whose bits are set in `wanted`, all in flight together.
  template <class Block, class F>
  HIPBLIT_INLINE static strips load_interior(const Block& block, const Walk& walk, const place& at,
                                             const share& mine, unsigned wanted, F meanwhile) {
    const int bytes = mine.size.count << mine.size.src_bits;
    const auto source = [&](int d) {
      return at.src + wide_product(mine.lane(d) - mine.source_begin, at.src_step);
    };
    const auto load_each = [&](auto load) HIPBLIT_INLINE_LAMBDA {
      const auto windows = lane_group<window, most_depth>::from([&](int d) {
        window loaded{};
        if ((wanted & 1U << d) != 0) load(loaded, source(d));
        return loaded;
      });
      meanwhile();
      return windows;
    };
    if (walk.row.aligned_source)
      return load_each(
                 [&](window& into, address from) { into.low = load_aligned(block, from, bytes); })
          .template map<chunk>([](const window& loaded) { return loaded.low; });
    const auto windows = load_each([&](window& into, address from) {
      into.load(block, from, window::reach(block, from, bytes));
    });
    return strips::from([&](int d) {
      return (wanted & 1U << d) != 0 ? windows.lane[d].bytes_at(block, source(d))
                                     : windows.lane[d].low;
    });
  }

  template <class Block, class Fetched>
  HIPBLIT_INLINE void store_interior(const Block& block, const Walk& walk, const place& at,
                                     const share& mine, strips& lanes, unsigned wanted,
                                     const Fetched& fetched) const {
    strips done;
    if (this->op.apply_to_all(block, done, lanes, wanted, fetched, walk, at))
      return store_strips(block, at, mine, wanted, [&](int d) { return done.lane[d]; });

    // Later strips move down, since a run-time index would put them in memory.
    HIPBLIT_ROLLED
    for (strip own{mine.first, 0, mine.size.count}; wanted != 0;
         own.first += mine.step, wanted >>= 1) {
      if ((wanted & 1) != 0)
        store_aligned(
            block, at.dst + own.first * mine.size.dst_bytes(),
            this->op.apply(block, lanes.lane[0], fetched, walk, at, own.first, own.mask()),
            mine.size.count << mine.size.dst_bits);
      HIPBLIT_UNROLL
      for (int d = 1; d < most_depth; ++d) lanes.lane[d - 1] = lanes.lane[d];
    }
  }

  /// Stores `lanes(d)` for each bit d of `wanted`.
  template <class Block, class Lanes>
  HIPBLIT_INLINE static void store_strips(const Block& block, const place& at, const share& mine,
                                          unsigned wanted, Lanes lanes) {
    HIPBLIT_UNROLL
    for (int d = 0; d < most_depth; ++d) {
      if ((wanted & 1U << d) != 0)
        store_aligned(block, at.dst + wide_product(mine.lane(d), mine.size.dst_bytes()), lanes(d),
                      mine.size.count << mine.size.dst_bits);
    }
  }

  /// A bit for each strip that is all the constant, unless that is to be converted.
  [[nodiscard]] HIPBLIT_INLINE unsigned find_constants(const Walk& walk, const place& at,
                                                       const share& mine) const {
    if (!Walk::has_border || (Op::converts && this->converts_constant) ||
        !(at.filled || walk.mode == border_mode::constant))
      return 0;
    const int left_end = at.filled ? at.lanes : lesser(mine.source_begin, at.lanes);
    return mine.within(0, left_end) | mine.within(greater(mine.source_end, 0), at.lanes);
  }
};

template <class Walk, class Op, int Jobs>
inline constexpr int register_budget<runs_kernel<Walk, Op, Jobs>> = Op::any_sizes ? 80 : 64;

}  // namespace hipblit::detail
