#pragma once

// Tiles of one copy, or of a list of equal ones: any permute, flip, step, broadcast or border, or a
// gather or a scatter along a short axis, with or without a conversion.

#include <cstdint>

#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/tiles/box_arguments.hpp"
#include "hipblit/detail/kernels/walks/index_array.hpp"

namespace hipblit::detail {

/// The indices of a box's one border, in a gather or a scatter.
struct box_indices {
  index_array array;
  std::int64_t stride;
  bool scatters;
};

template <class Op, bool Indexed>
struct box_tiles_kernel : box_arguments {
  static constexpr const char* name = "box_tiles";
  using index_type = int;
  using thread_type = tile_thread<verbatim, Op, Indexed ? tile_views::indexed : tile_views::one>;

  lane_size<Op> lane;
  box_part parts[Op::converts || Indexed ? 1 : max_box_parts];
  box_indices indices;
  Op op;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const first_tile tile = first_tile_of(to_int(block.index));
    if (tile.series_count == 0) return;
    // Along a broadcast, all the series' tiles have the same picked chunks. But a repeated store
    // has no holes, which a scatter needs.
    const bool same = src_step == 0 && repeats.count == 1 && !(Indexed && indices.scatters);
    const int tiles = same ? 1 : tile.series_count;

    auto threads = block.template registers<thread_type>();
    auto origins = block.template registers<int>();
    block.threads([&](int thread) {
      origins[thread] = find_loads(block, thread, tile, threads[thread]);
      threads[thread].load(block, tiles, prefetch);
      if constexpr (Op::table_bytes > 0)
        op.fill_table(block, thread, shared_bytes / Op::table_bytes);
      if (has_constant && thread < pattern_words) {
        block.put(to_int(swizzled(static_cast<std::uint32_t>(4 * thread))),
                  constant.word[constant.period.value == 1 ? 0 : thread]);
      }
    });
    if (border_count > 0) block.barrier();
    if (Indexed && indices.scatters) {
      block.threads([&](int thread) { invert_indices(block, thread, tile); });
      block.barrier();
    }
    block.threads([&](int thread) {
      chunk_origin chunks[thread_type::store_slots];
      find_stores(block, thread, tile, origins[thread], threads[thread], chunks);
      find_picks(block, chunks, threads[thread]);
    });
    move_tiles(block, threads, tiles, prefetch, op, lane,
               {same ? tile.series_count : repeats.count, repeats.step},
               [&](chunk& picked, const auto& picks, int channel) {
                 if (blends && has_constant) blend_constant(picked, picks, channel);
               });
  }

 private:
  static constexpr int group_lanes = thread_type::group_lanes;

  /// A conversion's constant is of the destination's type, and so cannot be picked from the image.
  static constexpr bool blends = Op::converts && Op::table_bytes == 0;

  struct first_tile {
    int number, series_count;
    address dst, src;             ///< the source's is without the axes that have borders
    address lowest;               ///< of the part's source
    int not_owned[partial_axes];  ///< leading indices
  };

  /// A store's chunk: its run's place in the image, and the run's lane where it starts.
  struct chunk_origin {
    int image, lane;
  };

  [[nodiscard]] HIPBLIT_INLINE first_tile first_tile_of(int block) const {
    const division part = part_blocks.divide(block);
    const division inner = inner_tiles.divide(part.remainder);
    const division outer = series_blocks.divide(inner.quotient);
    const tile_series::share mine = series.share_of(outer.remainder);
    const address lowest = parts[part.quotient].lowest;
    first_tile tile{
        (outer.quotient * series_tiles + mine.first) * inner_tiles.value + inner.remainder,
        mine.count,
        parts[part.quotient].dst,
        lowest + src_start,
        lowest,
        {}};

    const auto move_by = [&](const box_grid_axis& axis, int steps) {
      tile.dst += wide_product(steps, axis.dst_stride);
      tile.src += wide_product(steps, axis.src_stride);
    };
    HIPBLIT_UNROLL
    for (int g = 0; g < partial_axes; ++g) {
      const int number = number_on(g, tile);
      move_by(grid[g], grid[g].begin_of(number));
      tile.not_owned[g] = number * grid[g].tile - grid[g].begin_of(number);
    }
    HIPBLIT_ROLLED
    for (int g = partial_axes; g < grid_rank; ++g) move_by(grid[g], number_on(g, tile));
    return tile;
  }

  /// Which of the tiles along an axis of the grid it is.
  [[nodiscard]] HIPBLIT_INLINE int number_on(int g, const first_tile& tile) const {
    return grid[g].tiles.divide(tiles_inside[g].divide(tile.number).quotient).remainder;
  }
  /// Its first index there.
  [[nodiscard]] HIPBLIT_INLINE int begin_on(int g, const first_tile& tile) const {
    return g < grid_rank ? grid[g].begin_of(number_on(g, tile)) : 0;
  }

  /// Also fills the borders' tables. Returns the image's place for the tile's lowest byte.
  template <class Block>
  HIPBLIT_INLINE int find_loads(const Block& block, int thread, const first_tile& tile,
                                thread_type& mine) const {
    box_segments::segment found[thread_type::load_slots];
    spans.find(thread, 0, 0, found);

    address src = tile.src;
    HIPBLIT_ROLLED
    for (int b = 0; b < border_count; ++b) {
      const box_border& border = borders[b];
      const int begin = begin_on(border.axis, tile);
      const int src_begin = border.source_begin(begin, mode);
      src += wide_product(src_begin, border.src_stride);
      fill_table(block, (thread + b * block_threads / 4) & (block_threads - 1), border, begin,
                 src_begin);
      if (src_begin + border.src_count <= border.src_extent) continue;
      HIPBLIT_UNROLL
      for (box_segments::segment& span : found) {
        if (src_begin + border.in_spans.of(span.number) < border.src_extent) continue;
        span.at -= wide_product(border.src_extent, border.src_stride);
        span.image += border.wrap_shift;
      }
    }

    const std::int64_t travel = std::int64_t{tile.series_count - 1} * src_step;
    const address low = tile.lowest - lesser(travel, 0);
    const address high = tile.lowest + src_bytes - greater(travel, 0);
    const int origin = image_start + misalignment(src);
    mine.has_more_loads = spans.count * spans.chunks > thread_type::usual_loads * block_threads;
    HIPBLIT_UNROLL
    for (tile_slot& slot : mine.loads) slot = tile_slot::relative_to(tile.src, tile.src, src_step);
    mine.for_each_load([&](int i) {
      const box_segments::segment& span = found[i];
      const int byte = span.chunk * chunk_bytes - misalignment(src + span.at);
      const address at = src + span.at + byte;
      mine.loads[i] = tile_slot::relative_to(tile.src, at, src_step);
      if (span.number >= spans.count || byte >= span_bytes) return;
      mine.loads[i].packed = swizzled(static_cast<std::uint32_t>(origin + span.image + byte));
      mine.loads[i].cover_within(at, low, high);
    });
    return origin;
  }

  /// Each border counts `thread` from another wavefront, so that short tables are filled at once.
  template <class Block>
  HIPBLIT_INLINE void fill_table(const Block& block, int thread, const box_border& border,
                                 int begin, int src_begin) const {
    HIPBLIT_ROLLED
    for (int i = thread; i < border.count; i += block_threads) {
      int position = border.position_of(begin + i);
      if constexpr (Indexed) {
        const std::int64_t index =
            indices.scatters
                ? -1
                : indices.array.row_of(indices.array.read(block, (begin + i) * indices.stride),
                                       border.src_extent, mode);
        position = border.position_of_source(to_int(index));
      }
      block.put(border.entry_place(i),
                static_cast<std::uint16_t>(border.place_of(position, src_begin, mode)));
    }
  }

  /// Notes in a scatter's table, which starts with none, the source's row for each that is named.
  template <class Block>
  HIPBLIT_INLINE void invert_indices(const Block& block, int thread, const first_tile& tile) const {
    constexpr int batch = 4;  // loads in flight
    const box_border& border = borders[0];
    const int begin = begin_on(border.axis, tile);
    const box_grid_axis& axis = grid[border.axis];
    const int rows = axis.last_begin + border.count;
    HIPBLIT_ROLLED
    for (int first = thread; first < border.src_extent; first += batch * block_threads) {
      const int count = lesser(divide_up(border.src_extent - first, block_threads), batch);
      const auto read = indices.array.read<batch>(block, bit_range(0, count), [&](int i) {
        return (first + i * block_threads) * indices.stride;
      });
      HIPBLIT_UNROLL
      for (int i = 0; i < batch; ++i) {
        const std::int64_t row =
            indices.array.row_of(read.lane[i], rows, border_mode::constant) - begin;
        if (i >= count || !is_within(row, border.count)) continue;
        block.put(border.entry_place(to_int(row)),
                  static_cast<std::uint16_t>(border.position_of_source(first + i * block_threads) *
                                             border.image_stride));
      }
    }
  }

  template <class Block>
  HIPBLIT_INLINE void find_stores(const Block& block, int thread, const first_tile& tile,
                                  int origin, thread_type& mine, chunk_origin* chunks) const {
    box_segments::segment found[thread_type::store_slots];
    runs.find(thread, tile.dst, origin + first_place, found);
    HIPBLIT_ROLLED
    for (int b = run_borders; b < border_count; ++b) {
      HIPBLIT_UNROLL
      for (box_segments::segment& run : found) run.image += look_up(block, borders[b], run.number);
    }

    // In bytes from a run's start, what the tile would own if sectors did not matter.
    const int own_begin = tile.not_owned[0] * run_stride;
    const int own_end = own_begin + owned_bytes;
    HIPBLIT_UNROLL
    for (int i = 0; i < thread_type::store_slots; ++i) {
      const box_segments::segment& run = found[i];
      const int skew = to_int(run.at & (sector_bytes - 1));
      const int begin = own_begin - ((skew + own_begin) & sector_mask);
      const int end = lesser(own_end - ((skew + own_end) & sector_mask), run_bytes);
      const int byte = begin - misalignment(skew + begin) + run.chunk * chunk_bytes;
      const bool owned =
          run.number < runs.count &&
          (run_stride != 0 || partial_digits[0].of(run.number) >= tile.not_owned[0]) &&
          partial_digits[1].of(run.number) >= tile.not_owned[1];
      tile_slot& slot = mine.stores[i];
      slot = tile_slot::relative_to(tile.dst, run.at + byte, dst_step);
      if (owned) slot.cover(greater(begin, 0) - byte, end - byte);
      chunks[i] = {run.image, lane.lanes_in(byte)};
    }

    if constexpr (Op::table_bytes > 0) {
      HIPBLIT_UNROLL
      for (tile_slot& slot : mine.stores) slot.set_channel(shared_bytes / Op::table_bytes);
    } else if ((Op::converts || has_constant) &&
               (channel_axis >= 0 || period.value > lane.bytes())) {
      find_channels(tile, found, chunks, mine);
    }
  }

  /// Gives each store its channel if it converts, and otherwise its byte of the constant.
  HIPBLIT_INLINE void find_channels(const first_tile& tile, const box_segments::segment* found,
                                    const chunk_origin* chunks, thread_type& mine) const {
    const int first_plane = channel_axis < 0 ? 0 : begin_on(channel_axis, tile);
    // A store may start up to a sector before its run.
    const int run_phase =
        period.divide(begin_on(0, tile)).remainder * period.divide(run_stride).remainder +
        sector_bytes * period.value;
    HIPBLIT_UNROLL
    for (int i = 0; i < thread_type::store_slots; ++i) {
      if (mine.stores[i].is_idle()) continue;
      const int plane = first_plane + channel_digit.of(found[i].number);
      const int phase = period.divide(run_phase + chunks[i].lane * lane.bytes()).remainder;
      if constexpr (Op::converts) {
        mine.stores[i].set_channel(plane + lane.lanes_in(phase));
      } else {
        mine.stores[i].set_constant_byte(4 * plane * constant.plane_words + phase);
      }
    }
  }

  template <class Block>
  HIPBLIT_INLINE void find_picks(const Block& block, const chunk_origin* chunks,
                                 thread_type& mine) const {
    HIPBLIT_UNROLL
    for (int i = 0; i < thread_type::store_slots; ++i) {
      if constexpr (Indexed) mine.named_lanes[i] = 0;
      if (mine.stores[i].is_idle()) continue;
      std::uint32_t holes = 0;
      mine.set_picks(i, lane, swizzled, [&](int first, auto& places) {
        find_places(block, chunks[i].image, chunks[i].lane + first, places);
        if (has_constant)
          place_constants(mine.stores[i].constant_byte() + first * lane.bytes(), places);
        if (Indexed && indices.scatters) holes |= take_holes(places) << first;
      });
      if constexpr (Indexed) mine.leave_out(i, lane, holes);
    }
  }

  /// A bit for each lane that no index names, which then picks the image's first byte.
  HIPBLIT_INLINE static std::uint32_t take_holes(int (&places)[group_lanes]) {
    std::uint32_t holes = 0;
    HIPBLIT_UNROLL
    for (int l = 0; l < group_lanes; ++l) {
      holes |= places[l] >= max_image_bytes ? 1U << l : 0;
      if (places[l] >= max_image_bytes) places[l] = 0;
    }
    return holes;
  }

  /// The image's places for the lanes from `first` of the run at `image`. A lane outside the run
  /// gets some other's.
  template <class Block>
  HIPBLIT_INLINE void find_places(const Block& block, int image, int first,
                                  int (&places)[group_lanes]) const {
    int numbers[group_lanes];
    HIPBLIT_UNROLL
    for (int l = 0; l < group_lanes; ++l) {
      numbers[l] = to_int(
          lesser(static_cast<unsigned>(first + l), static_cast<unsigned>(run_lanes.count - 1)));
    }
    run_lanes.find(numbers, image, places);
    HIPBLIT_ROLLED
    for (int b = 0; b < run_borders; ++b) {
      HIPBLIT_UNROLL
      for (int l = 0; l < group_lanes; ++l) places[l] += look_up(block, borders[b], numbers[l]);
    }
  }

  template <class Block>
  HIPBLIT_INLINE static int look_up(const Block& block, const box_border& border, int number) {
    return block.template get<std::uint16_t>(border.entry_place(border.in_dst.of(number)));
  }

  /// Points the lanes that are in a border at the constant, whose place for lane 0 is `first`, or
  /// marks them for blending.
  HIPBLIT_INLINE void place_constants(int first, int (&places)[group_lanes]) const {
    HIPBLIT_UNROLL
    for (int l = 0; l < group_lanes; ++l) {
      if (places[l] >= max_image_bytes)
        places[l] = blends ? max_image_bytes : first + l * lane.bytes();
    }
  }

  /// Channels differ either by plane or along a row, and the constant ignores the other.
  template <class Picks>
  HIPBLIT_INLINE void blend_constant(chunk& picked, const Picks& picks, int channel) const {
    using dest_lanes = lanes<typename Op::dest_lane, thread_type::most_lanes>;
    const chunk outside = dest_lanes::from([&](int l) {
                            const bool marked =
                                (picks[l / 2] >> 16 * (l % 2) & max_image_bytes) != 0;
                            return static_cast<typename Op::dest_lane>(marked ? -1 : 0);
                          }).part[0];
    const chunk value = constant.at(channel, channel * lane.bytes());
    HIPBLIT_UNROLL
    for (int w = 0; w < 4; ++w)
      picked.word[w] ^= (picked.word[w] ^ value.word[w]) & outside.word[w];
  }
};

template <class Op, bool Indexed>
inline constexpr int register_budget<box_tiles_kernel<Op, Indexed>> =
    box_tiles_kernel<Op, Indexed>::thread_type::registers;

/// The job is one copy, or up to `max_box_parts` equal ones.
template <bool Indexed, class Executor, class Op>
HIPBLIT_OUT_OF_LINE status launch_box_tiles(const launcher<Executor>& on, const job& work,
                                            const Op& op) {
  const copy_desc copy = box_copy(work);
  const equal_parts parts(work, work.size);
  const tile_budget budget = box_budget(copy, parts, Op::converts, Indexed, on.tuned());
  box_tiles_kernel<Op, Indexed> body{};
  body.lane = lane_size<Op>::of(budget.dest_lane);
  body.describe(copy, parts, budget, Op::converts, body.parts);
  body.op = op;
  for (int k = 1; Indexed && k < work.rank(); ++k) {
    const copy_axis& axis = work.first.axis[k];
    if (!axis.looked_up()) continue;
    body.indices = {index_array::of(work), work.call.lookup.array.form.strides[axis.array_axis],
                    copy.scatters};
    body.indices.array.at -= axis.before * body.indices.stride;
  }
  return on.launch(body, std::int64_t{body.part_blocks.value} * parts.count,
                   Op::table_bytes + body.shared_bytes);
}

}  // namespace hipblit::detail
