#pragma once

// Chooses the tile of a simplified copy. It is a box over all axes, with enough of the innermost
// ones of each side to make both sides' accesses long:
//
//        source: spans               destination: runs
//       a ->                        b ->
//     b . [=====] . .             a . . [===] .
//     | . [=====] . .             | . . [===] .
//     v . . . . . . .             v . . [===] .
//
// A run is contiguous. A span may read through gaps that are too small to skip a sector.

#include <cstdint>

#include "hipblit/detail/describe/copy_desc.hpp"
#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/tiles/tile_series.hpp"

namespace hipblit::detail {

/// Every tile has all of axis 0, so a larger pixel than this becomes an axis of its own. There is
/// room for one, since it has taken in an axis of the view, unless it is one huge element.
inline bool is_small_pixel(const copy_desc& copy) {
  return copy.axis[0].extent * greater(copy.dst_element, copy.src_element) <= 4 * line_bytes;
}

/// A box, and what it needs of slots and of shared memory.
struct box_layout {
  int tile[max_axes];

  int last_run_axis;
  /// Two blocks that each write part of a sector are slow. So a sector belongs to the tile where it
  /// ends, which reaches back by this many indices of the last run axis to complete it.
  int overhang;
  bool splits_sectors;  ///< without an overhang
  int run_chunks;
  std::int64_t store_slots;

  unsigned span_axes;  ///< a bit for each
  int span_bytes, span_chunks;
  std::int64_t load_slots;
  int src_tile[max_axes];  ///< the most source indices that the tile needs
  /// Equal to the source's stride modulo 16, so that its chunks land whole.
  int image_stride[max_axes];
  /// Added to the place of an index that has wrapped round to the start of its axis.
  int wrap_shift[max_axes];
  std::int64_t image_bytes;

  [[nodiscard]] int reach(int k) const { return tile[k] + (k == last_run_axis ? overhang : 0); }
};

class box_shape {
 public:
  copy_desc copy;  ///< with axis 0 in lanes, and `src` at the source's lowest byte
  box_layout box{};
  tile_repeats repeats;  ///< an axis that was taken out of `copy`

  /// The copy may also be run at addresses that differ by numbers which are or-ed into the bits.
  HIPBLIT_OUT_OF_LINE box_shape(const copy_desc& given, const tile_budget& budget,
                                std::int64_t dst_bits, std::int64_t src_bits)
      : copy(given), budget_(budget), dst_bits_(dst_bits), src_bits_(src_bits) {
    std::int64_t lanes = given.pixel_bytes() / budget.dest_lane;
    copy.axis[0] = {lanes, budget.dest_lane, lanes, budget.source_lane, 0};
    if (!is_small_pixel(given)) {
      for (int k = copy.rank++; k > 0; --k) copy.axis[k] = copy.axis[k - 1];
      copy.axis[0].extent = copy.axis[0].src_extent = lanes = 1;
    }
    take_repeats();
    for (int k = 0; k < copy.rank; ++k) {
      copy.src += lesser((copy.axis[k].src_extent - 1) * copy.axis[k].src_stride, 0);
      box.tile[k] = k == 0 ? to_int(lanes) : 1;
      by_dst_[k] = k;
      gathers_ = gathers_ || copy.axis[k].looked_up();
      if (src_stride(k) == 0) continue;
      int place = src_axes_++;
      for (; place > 1 && src_stride(by_src_[place - 1]) > src_stride(k); --place)
        by_src_[place] = by_src_[place - 1];
      by_src_[place] = k;
    }
    grow();
    measure();
    trade_waste();
    complete_runs();
    stack_planes();
    for (int k = 1; k < copy.rank; ++k) even_out(k);
  }

  [[nodiscard]] std::int64_t src_stride(int k) const { return magnitude(copy.axis[k].src_stride); }
  [[nodiscard]] int tiles(int k) const {
    return to_int(divide_up(copy.axis[k].extent + box.reach(k) - box.tile[k], box.tile[k]));
  }
  /// Whether every tile needs all the source's indices of an axis.
  [[nodiscard]] bool takes_whole_source(int k) const {
    const copy_axis& axis = copy.axis[k];
    return axis.padded() ? box.src_tile[k] == axis.src_extent : box.tile[k] == axis.extent;
  }
  /// The innermost axis of each side that a tile does not have all of, or -1.
  [[nodiscard]] int dst_partial() const { return side_of(by_dst_, copy.rank).next_axis; }
  [[nodiscard]] int src_partial() const { return side_of(by_src_, src_axes_).next_axis; }
  /// The only other axis of which a tile may have some indices but not all.
  [[nodiscard]] int second_partial() const {
    return stacked_axis_ > 0 ? stacked_axis_ : src_partial();
  }

 private:
  /// A short broadcast of long rows, as in upsampling, needs no picks of its own.
  HIPBLIT_OUT_OF_LINE void take_repeats() {
    constexpr int most_repeats = 8;
    constexpr int least_stride = 4 * line_bytes;
    for (int k = 2; k < copy.rank; ++k) {
      const copy_axis axis = copy.axis[k];
      if (axis.src_stride != 0 || axis.padded() || axis.channels || axis.extent > most_repeats)
        continue;
      if (axis.dst_stride < least_stride || misalignment(axis.dst_stride) != 0) continue;
      repeats = {to_int(axis.extent), to_int(axis.dst_stride)};
      for (--copy.rank; k < copy.rank; ++k) copy.axis[k] = copy.axis[k + 1];
    }
  }

  [[nodiscard]] bool wraps(int k) const {
    return copy.mode == border_mode::wrap && copy.axis[k].padded();
  }

  struct side {
    std::int64_t lanes;  ///< in its leading axes, up to the first that the tile lacks part of
    int next_axis;       ///< that axis, or -1
  };

  [[nodiscard]] HIPBLIT_OUT_OF_LINE side side_of(const int* order, int count) const {
    side found{1, -1};
    for (int i = 0; i < count && found.next_axis < 0; ++i) {
      found.lanes *= box.tile[order[i]];
      if (box.tile[order[i]] < copy.axis[order[i]].extent) found.next_axis = order[i];
    }
    return found;
  }

  /// Lengthens the side that is shorter so far, until neither can grow.
  HIPBLIT_OUT_OF_LINE void grow() {
    bool dst_open = true;
    bool src_open = true;
    while (dst_open || src_open) {
      const side dst = side_of(by_dst_, copy.rank);
      const side src = side_of(by_src_, src_axes_);
      // In halves. A run's ends cost more than a span's where they split sectors, or overhang.
      const int run_ends = box.overhang > 0 ? 3 : (box.splits_sectors ? 16 : 2);
      const bool grows_dst =
          dst_open && (!src_open || 2 * dst.lanes * budget_.dest_lane <=
                                        run_ends * src.lanes * budget_.source_lane);
      const int k = (grows_dst ? dst : src).next_axis;
      (grows_dst ? dst_open : src_open) = k >= 0 && grow_axis(k);
    }
  }

  /// Takes all of an axis that would leave a sliver, or else doubles it, or else adds what fits.
  HIPBLIT_OUT_OF_LINE bool grow_axis(int k) {
    const std::int64_t extent = copy.axis[k].extent;
    const int tile = box.tile[k];
    if (extent < 3 * tile && try_tile(k, extent)) return true;
    if (extent > 2 * tile && try_tile(k, 2 * tile)) return true;
    for (int more = tile / 2; more >= greater(grain(k), tile / 8); more /= 2) {
      if (box.tile[k] + more < extent) try_tile(k, box.tile[k] + round_down(more, grain(k)));
    }
    return false;
  }

  /// A few tiles may cover the source's axis with much to spare: 73 bytes take two of 64. Then
  /// spans give up whole sectors, which matter less than runs', and runs get the room.
  HIPBLIT_OUT_OF_LINE void trade_waste() {
    const int k = src_partial();
    const int other = dst_partial();
    if (k < 0 || other < 0 || k == other) return;
    const std::int64_t even = divide_up(copy.axis[k].extent, tiles(k));
    const std::int64_t tolerable = even + even / 8;
    if (box.tile[k] <= tolerable) return;
    const std::int64_t in_sectors = round_up(even, grain(k));
    if (try_tile(k, in_sectors <= tolerable ? in_sectors : even)) grow_axis(other);
    measure();
  }

  /// Three channels take two tiles of two, a quarter of them for nothing. Then the tile takes all
  /// of the destination's axis, and the source's gives way.
  HIPBLIT_OUT_OF_LINE void complete_runs() {
    const int k = dst_partial();
    const int other = src_partial();
    if (k < 0 || other < 0 || k == other || 2 * copy.axis[k].extent > 3 * box.tile[k]) return;
    const int held = box.tile[other];
    box.tile[other] = divide_up(held, 2);
    if (try_tile(k, copy.axis[k].extent)) {
      grow_axis(other);
    } else {
      box.tile[other] = held;
    }
    measure();
  }

  /// Planes near a tile's size leave it part empty: one of 300 chunks has 512 slots to itself. Cut
  /// in halves, three fit. A further cut must save a fifth of the tiles.
  HIPBLIT_OUT_OF_LINE void stack_planes() {
    constexpr int most_pieces = 4;
    int k = dst_partial();
    if (k < 1 || k != src_partial() || gathers_) return;
    if (box.tile[k] <= 2 && k > 1) --k;
    const int outer = k + 1;
    if (outer >= src_axes_ || by_src_[k] != k || by_src_[outer] != outer || wraps(k)) return;

    const auto count = [&] { return std::int64_t{tiles(k)} * tiles(outer); };
    int best[] = {box.tile[k], box.tile[outer]};
    std::int64_t fewest = count();
    const std::int64_t extent = copy.axis[k].extent;
    for (int pieces = tiles(k) + 1; pieces <= lesser(extent, most_pieces); ++pieces) {
      box.tile[k] = to_int(divide_up(extent, pieces));
      box.tile[outer] = 1;
      while (box.tile[outer] < copy.axis[outer].extent && try_tile(outer, box.tile[outer] + 1)) {
      }
      measure();
      if (box.tile[outer] == 1 || 5 * count() > 4 * fewest) continue;
      fewest = count();
      best[0] = box.tile[k];
      best[1] = box.tile[outer];
      stacked_axis_ = outer;
    }
    box.tile[k] = best[0];
    box.tile[outer] = best[1];
    measure();
  }

  /// Makes a few tiles about equal, so that the last is no sliver.
  HIPBLIT_OUT_OF_LINE void even_out(int k) {
    const std::int64_t even =
        round_up(divide_up(copy.axis[k].extent + box.reach(k) - box.tile[k], tiles(k)), grain(k));
    if (even >= box.tile[k]) return;
    try_tile(k, even);
    measure();
  }

  /// The fewest indices that keep tiles on whole sectors, on a side where they lie close together.
  [[nodiscard]] int grain(int k) const {
    const std::int64_t stride = src_stride(k) == 0 ? copy.axis[k].dst_stride
                                                   : lesser(src_stride(k), copy.axis[k].dst_stride);
    return stride >= sector_bytes / 2 ? 1 : alignment_period(stride, sector_bytes);
  }

  /// If it does not fit, the rest of `box` needs measuring again.
  HIPBLIT_OUT_OF_LINE bool try_tile(int k, std::int64_t extent) {
    const int held = box.tile[k];
    box.tile[k] = to_int(extent);
    std::int64_t lanes = 1;
    for (int i = 0; i < copy.rank; ++i) lanes *= box.tile[i];
    // No lane takes more slots than this, so the first steps need no measuring.
    constexpr int most_lane_slots = 4;
    if (!gathers_ && lanes * most_lane_slots <= lesser(budget_.load_slots, budget_.store_slots))
      return true;
    measure();
    const bool fits = box.store_slots <= budget_.store_slots &&
                      box.load_slots <= budget_.load_slots &&
                      box.image_bytes <= budget_.image_bytes();
    if (!fits) box.tile[k] = held;
    return fits;
  }

  HIPBLIT_OUT_OF_LINE void measure() {
    measure_runs();
    for (int k = 0; k < copy.rank; ++k) {
      const copy_axis& axis = copy.axis[k];
      const std::int64_t needed =
          axis.looked_up() ? axis.src_extent : lesser(axis.src_extent, box.reach(k));
      box.src_tile[k] = src_stride(k) == 0 ? 1 : to_int(needed);
      box.image_stride[k] = box.wrap_shift[k] = 0;
    }
    measure_spans();
  }

  HIPBLIT_OUT_OF_LINE void measure_runs() {
    // An overhang is read twice, so a tile must be this many times as long.
    constexpr int overhangs_in_tile = 3;

    int b = 0;
    const auto run_bytes = [&] { return box.tile[b] * copy.axis[b].dst_stride; };
    const auto is_partial = [&] { return box.tile[b] < copy.axis[b].extent; };
    while (b + 1 < copy.rank && !is_partial() && !copy.axis[b + 1].channels &&
           copy.axis[b + 1].dst_stride == run_bytes())
      ++b;
    const std::int64_t bits =
        dst_bits_ | copy.dst_stride_bits(b + 1) | (is_partial() ? run_bytes() : 0);
    const int split_bytes = sector_bytes - common_alignment(bits | copy.dst, sector_bytes);
    const int overhang = divide_up(split_bytes, to_int(copy.axis[b].dst_stride));
    const bool hangs = box.tile[b] + overhang <= copy.axis[b].extent &&
                       overhang * overhangs_in_tile <= box.tile[b];

    box.last_run_axis = b;
    box.splits_sectors = is_partial() && split_bytes > 0;
    box.overhang = hangs ? overhang : 0;
    box.run_chunks = to_int(box.overhang > 0 ? round_up(run_bytes(), sector_bytes) / chunk_bytes
                                             : slots_for(run_bytes(), copy.dst, bits));
    box.store_slots = box.run_chunks;
    for (int k = b + 1; k < copy.rank; ++k) box.store_slots *= box.tile[k];
  }

  HIPBLIT_OUT_OF_LINE void measure_spans() {
    const auto may_wrap = [&](int k) { return wraps(k) && !takes_whole_source(k); };
    std::int64_t span = budget_.source_lane;
    std::int64_t bits = src_bits_;  // of where spans start
    int i = 0;
    box.span_axes = 0;
    for (bool whole = true; whole && i < src_axes_ &&
                            src_stride(by_src_[i]) < span + sector_bytes && !may_wrap(by_src_[i]);
         ++i) {
      const int k = by_src_[i];
      const copy_axis& axis = copy.axis[k];
      const std::int64_t stride = src_stride(k);
      whole = takes_whole_source(k);
      box.span_axes |= 1U << k;
      box.image_stride[k] = to_int(stride);
      span += (box.src_tile[k] - 1) * stride;
      if (whole) continue;
      const bool regular = !axis.padded() && box.reach(k) == box.tile[k];
      bits |= regular ? stride * (box.tile[k] | axis.extent) : stride;
    }
    for (int j = i; j < src_axes_; ++j) bits |= src_stride(by_src_[j]);
    box.load_slots = slots_for(span, copy.src, bits);
    box.span_bytes = to_int(span);
    box.span_chunks = to_int(box.load_slots);

    box.image_bytes = box.load_slots * chunk_bytes;
    for (; i < src_axes_; ++i) {
      const int k = by_src_[i];
      if (box.src_tile[k] == 1) continue;
      const std::int64_t stride = box.image_bytes + misalignment(src_stride(k));
      box.image_stride[k] = to_int(stride);
      box.wrap_shift[k] = may_wrap(k) ? misalignment(-copy.axis[k].src_extent * src_stride(k)) : 0;
      box.image_bytes += round_up((box.src_tile[k] - 1) * stride + box.wrap_shift[k], chunk_bytes);
      box.load_slots *= box.src_tile[k];
    }
  }

  tile_budget budget_;
  std::int64_t dst_bits_, src_bits_;
  // The axes by rising stride on each side. Those that the source repeats cost it nothing.
  int by_dst_[max_axes] = {}, by_src_[max_axes] = {};
  int src_axes_ = 0;
  int stacked_axis_ = 0;
  bool gathers_ = false;
};

}  // namespace hipblit::detail
