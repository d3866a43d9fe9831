#pragma once

// The tile of a simplified copy is a box over all axes. This measures one, in slots and in shared
// memory:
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

/// A copy and a box, whose other fields `measure` works out from its `tile`.
class measured_box {
 public:
  copy_desc copy;  ///< with axis 0 in lanes, and `src` at the source's lowest byte
  box_layout box{};

  [[nodiscard]] std::int64_t src_stride(int k) const { return magnitude(copy.axis[k].src_stride); }
  [[nodiscard]] int tiles(int k) const {
    return to_int(divide_up(copy.axis[k].extent + box.reach(k) - box.tile[k], box.tile[k]));
  }
  /// Whether every tile needs all the source's indices of an axis.
  [[nodiscard]] bool takes_whole_source(int k) const {
    const copy_axis& axis = copy.axis[k];
    return axis.padded() ? box.src_tile[k] == axis.src_extent : box.tile[k] == axis.extent;
  }

 protected:
  measured_box(const copy_desc& given, const tile_budget& budget, std::int64_t dst_bits,
               std::int64_t src_bits)
      : budget_(budget), dst_bits_(dst_bits), src_bits_(src_bits) {
    copy.assign(given);
  }

  [[nodiscard]] bool wraps(int k) const {
    return copy.mode == border_mode::wrap && copy.axis[k].padded();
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

  tile_budget budget_;
  /// The axes by rising stride in the source. Those that it repeats cost it nothing, and are left
  /// out.
  int by_src_[max_axes] = {};
  int src_axes_ = 0;

 private:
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

  std::int64_t dst_bits_, src_bits_;
};

}  // namespace hipblit::detail
