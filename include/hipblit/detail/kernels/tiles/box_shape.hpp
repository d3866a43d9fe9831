#pragma once

// Chooses the box of a simplified copy, with enough of the innermost axes of each side to make both
// sides' accesses long.

#include <cstdint>

#include "hipblit/detail/kernels/tiles/box_layout.hpp"

namespace hipblit::detail {

/// Every tile has all of axis 0, so a larger pixel than this becomes an axis of its own. There is
/// room for one, since it has taken in an axis of the view, unless it is one huge element.
inline bool is_small_pixel(const copy_desc& copy) {
  return copy.axis[0].extent * greater(copy.dst_element, copy.src_element) <= 4 * line_bytes;
}

class box_shape : public measured_box {
 public:
  tile_repeats repeats;  ///< an axis that was taken out of `copy`

  /// The copy may also be run at addresses that differ by numbers which are or-ed into the bits.
  HIPBLIT_OUT_OF_LINE box_shape(const copy_desc& given, const tile_budget& budget,
                                std::int64_t dst_bits, std::int64_t src_bits)
      : measured_box(given, budget, dst_bits, src_bits) {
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
    take_several_planes();
    for (int k = 1; k < copy.rank; ++k) even_out(k);
  }

  /// The innermost axis of each side that a tile does not have all of, or -1.
  [[nodiscard]] int dst_partial() const { return side_of(by_dst_, copy.rank).next_axis; }
  [[nodiscard]] int src_partial() const { return side_of(by_src_, src_axes_).next_axis; }
  /// The only other axis of which a tile may have some indices but not all.
  [[nodiscard]] int second_partial() const {
    return planes_axis_ > 0 ? planes_axis_ : src_partial();
  }

 private:
  /// A short broadcast of long rows, as in upsampling, needs no picks of its own.
  HIPBLIT_OUT_OF_LINE void take_repeats() {
    constexpr int most_repeats = 8;
    constexpr int least_stride = 4 * line_bytes;
    for (int k = 2; k < copy.rank && !copy.scatters; ++k) {
      const copy_axis axis = copy.axis[k];
      if (axis.src_stride != 0 || axis.padded() || axis.channels || axis.extent > most_repeats)
        continue;
      if (axis.dst_stride < least_stride || misalignment(axis.dst_stride) != 0) continue;
      repeats = {to_int(axis.extent), to_int(axis.dst_stride)};
      for (--copy.rank; k < copy.rank; ++k) copy.axis[k] = copy.axis[k + 1];
    }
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
  HIPBLIT_OUT_OF_LINE void take_several_planes() {
    constexpr int most_pieces = 4;
    int k = dst_partial();
    if (k < 1 || k != src_partial() || gathers_) return;
    if (box.tile[k] <= 2 && k > 1) --k;  // it has a plane or two, so their rows are what is cut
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
      planes_axis_ = outer;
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

  int by_dst_[max_axes] = {};  // 0, 1, 2 and so on, since the copy is simplified
  int planes_axis_ = 0;
  bool gathers_ = false;
};

}  // namespace hipblit::detail
