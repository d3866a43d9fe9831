#pragma once

// The strip layouts that are worth an estimate, of those that can take a job.

#include <cstdint>

#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/select/choice.hpp"
#include "hipblit/detail/select/series.hpp"

namespace hipblit::detail {

/// Each candidate has a number, so that a caller can stop at the first that is good enough.
class layout_candidates {
 public:
  enum : int {
    deep_runs,  ///< a thread takes four strips, or two, or one
    runs,
    shallow_runs,
    squares,       ///< an aligned transpose, in whole strips on both sides
    pixels,        ///< a row is the destination's two innermost axes
    along_dst,     ///< or its innermost
    across_src,    ///< the same, and neighbouring threads follow the source's innermost
    along_src,     ///< a row is the source's innermost, and neighbouring threads follow the
                   ///< destination's
    spread_inner,  ///< interleaved along the destination's innermost
    spread_outer,  ///< interleaved along a long outer axis
    along_pixel,   ///< axis 0, which is always possible, though it may be one lane
    count
  };

  HIPBLIT_FOR_SPEED layout_candidates(const job& work, const op_facts& op, const tuning& tuned)
      : work_(work), copy_(work.first), op_(op), tuned_(tuned), period_(pattern_shape::of(copy_)) {}

  /// False if candidate `which` cannot take the job, or is the same as another.
  HIPBLIT_FOR_SPEED bool make(int which, strip_layout& layout) {
    use_lanes(which <= shallow_runs);
    layout = {size_};
    layout.along = axes_ > 0 ? by_dst_[0] : 0;
    if (which <= shallow_runs) return !op_.needs_direct && make_runs(layout, most_depth >> which);
    if (which == squares) return make_squares(layout);
    if (!make_direct(which, layout)) return false;
    add_series(layout, work_, tuned_);
    return true;
  }

 private:
  HIPBLIT_FOR_SPEED bool make_direct(int which, strip_layout& layout) const {
    const int inner = layout.along;
    const int source_inner = axes_ > 0 ? by_src_[0] : 0;
    const bool transposes = source_inner != inner && axes_ > 1;
    if (which == pixels)
      return take_two_axes(layout) && copy_.axis[inner].extent * copy_.dst_element < line_bytes &&
             finish(layout, by_dst_);
    if (which == along_dst) return finish(layout, by_dst_);
    if (which == across_src)
      return transposes && finish(layout, by_dst_) && deal(layout, by_dst_, by_src_, 8);
    if (which == along_src) {
      layout.along = source_inner;
      return transposes && finish(layout, by_src_) && deal(layout, by_src_, by_dst_, 32);
    }
    if (which == along_pixel) {
      layout.along = 0;
      return inner != 0 && finish(layout, by_dst_);
    }
    layout.interleaved = true;
    if (which == spread_inner) return layout.extent(copy_, inner) >= 32 && finish(layout, by_dst_);
    return make_spread_outer(layout);
  }

  /// The runs engine moves bytes. The direct one moves the widest lanes that are aligned.
  HIPBLIT_FOR_SPEED void use_lanes(bool in_runs) {
    if (axes_ >= 0 && (in_runs == sorted_for_runs_ || op_.converts())) return;
    sorted_for_runs_ = in_runs;
    const int lane = in_runs || !op_.moves() ? 1 : common_alignment(work_.alignment_bits(), 8);
    size_ = op_.converts()
                ? lane_sizes::of(to_int(copy_.dst_element), to_int(copy_.src_element), true)
                : lane_sizes::of(lane, lane, !in_runs);

    // The largest part stands for all.
    std::int64_t largest = 0;
    for (std::int64_t i = 1; i < lesser(work_.size, 16); ++i)
      largest = work_[i].count() > work_[largest].count() ? i : largest;
    const strip_layout lanes{size_};
    std::int64_t keys[2][max_axes];
    axes_ = 0;
    for (int k = 0; k < copy_.rank; ++k) {
      if (k == 0 && lanes.whole_extent(work_, 0) == 1) continue;
      for (const bool in_dst : {true, false}) {
        const std::int64_t stride = magnitude(lanes.stride(work_[largest], k, in_dst));
        const bool is_own = work_.is_joined() && in_dst == work_.call.splitting();
        const bool takes_no_step =
            lanes.extent(work_[largest], k) == 1 && (is_own || !copy_.axis[k].joins);
        std::int64_t* key = keys[in_dst ? 0 : 1];
        key[k] = stride == 0 || takes_no_step ? INT64_MAX : stride;
        std::int8_t* order = in_dst ? by_dst_ : by_src_;
        int place = axes_;
        for (; place > 0 && key[order[place - 1]] > key[k]; --place)
          order[place] = order[place - 1];
        order[place] = static_cast<std::int8_t>(k);
      }
      ++axes_;
    }
  }

  bool take_two_axes(strip_layout& layout) const {
    if (axes_ < 2) return false;
    layout.pixel = by_dst_[0];
    layout.along = by_dst_[1];
    return true;
  }

  HIPBLIT_FOR_SPEED bool make_runs(strip_layout& layout, int depth) const {
    const auto is_contiguous = [&] {
      bool all = layout.has_contiguous_destination(work_) && !layout.is_along_indices(copy_) &&
                 !copy_.border_only;
      for (std::int64_t i = 0; all && i < work_.size; ++i)
        all = layout.has_contiguous_source(work_[i]) &&
              !(work_.is_list() && !work_.is_joined() && work_.bound.is_placed(work_[i].view));
      return all &&
             (depth == 1 || layout.whole_extent(work_, layout.along) * layout.pixel_lanes(copy_) >
                                std::int64_t{depth} * size_.count);
    };
    layout.in_runs = true;
    layout.depth = depth;
    // More strips for each thread pay only once there are enough threads anyway.
    const std::int64_t strips = (work_.bytes() >> size_.dst_bits) / size_.count;
    if (depth > 1 && strips < std::int64_t{depth} * tuned_.units * block_threads) return false;
    const strip_layout one_axis = layout;
    if (take_two_axes(layout) && is_contiguous() && finish(layout, by_dst_)) return true;
    layout = one_axis;
    return is_contiguous() && finish(layout, by_dst_);
  }

  HIPBLIT_FOR_SPEED bool make_squares(strip_layout& layout) const {
    if (!op_.has_squares() || axes_ < 2 || by_src_[0] == by_dst_[0] || work_.is_list() ||
        work_.call.is_indexed() || copy_.padded() || copy_.fill_only || copy_.border_only)
      return false;
    const int across = by_src_[0], side = size_.count;
    const copy_axis row = layout.axis(copy_, layout.along), series = layout.axis(copy_, across);
    std::int64_t dst_bits = copy_.dst, src_bits = copy_.src;
    for (int n = 0; n < axes_; ++n) {
      dst_bits |= by_dst_[n] == layout.along ? 0 : layout.stride(copy_, by_dst_[n], true);
      src_bits |= by_dst_[n] == across ? 0 : layout.stride(copy_, by_dst_[n], false);
    }
    if (row.dst_stride != size_.dst_bytes() || series.src_stride != size_.src_bytes() ||
        series.moves_operands() ||
        (copy_.scaled_by_channel && channel_step_of(copy_, layout, across) != 0) ||
        dst_bits % (side << size_.dst_bits) != 0 || src_bits % (side << size_.src_bits) != 0 ||
        (row.extent | series.extent) % side != 0 || !finish(layout, by_dst_) ||
        !deal(layout, by_dst_, by_src_, 1))
      return false;
    layout.in_squares = true;
    layout.series = across;
    layout.steps = side;
    // Neighbours read two sectors together.
    layout.group = to_int(lesser(layout.rows(work_, layout.inner, layout.rank),
                                 2 * sector_bytes / (side << size_.src_bits)));
    return true;
  }

  /// The outermost axis that fills strips, or else the longest. Threads keep the destination's
  /// order.
  HIPBLIT_OUT_OF_LINE bool make_spread_outer(strip_layout& layout) const {
    int best = 0;
    std::int64_t best_fill = 0;
    for (int n = 1; n < axes_; ++n) {
      layout.along = by_dst_[n];
      const std::int64_t fill = lesser(layout.extent(copy_, layout.along), 4 * size_.count);
      if (fill < best_fill || !finish(layout, by_dst_)) continue;
      best = n;
      best_fill = fill;
    }
    layout.along = by_dst_[best];
    if (best_fill < 2 || !finish(layout, by_dst_)) return false;
    layout.group = to_int(lesser(layout.rows(work_, 0, best), tuned_.limits.int32 + 1));
    return fits_grid(layout);
  }

  /// Keeps a row with as many of the next axes in `own` order as fill a line, and puts the rest in
  /// the `other` side's order, `group` of which go to neighbouring threads.
  HIPBLIT_OUT_OF_LINE bool deal(strip_layout& layout, const std::int8_t* own,
                                const std::int8_t* other, int group) const {
    const int lane_bytes = own == by_dst_ ? size_.dst_bytes() : size_.src_bytes();
    std::int64_t bytes = layout.whole_extent(work_, layout.along) * lane_bytes;
    unsigned taken = 1U << layout.along;
    for (;
         layout.inner < layout.rank && bytes < line_bytes && layout.order[layout.inner] != other[0];
         ++layout.inner) {
      taken |= 1U << layout.order[layout.inner];
      bytes *= layout.whole_extent(work_, layout.order[layout.inner]);
    }
    for (int n = 0, next = layout.inner; n < axes_; ++n) {
      if ((taken >> other[n] & 1) == 0) layout.order[next++] = other[n];
    }
    // A group covers at least a sector of the other side.
    const int other_bytes = own == by_dst_ ? size_.src_bytes() : size_.dst_bytes();
    layout.group = to_int(lesser(layout.rows(work_, layout.inner, layout.rank),
                                 greater(group, sector_bytes / other_bytes)));
    return fits_grid(layout);
  }

  /// Gives a layout that has its row the other axes, in that order.
  HIPBLIT_FOR_SPEED bool finish(strip_layout& layout, const std::int8_t* order) const {
    layout.size = size_;
    layout.rank = 0;
    for (int n = 0; n < axes_; ++n) {
      if (order[n] != layout.along && order[n] != layout.pixel)
        layout.order[layout.rank++] = order[n];
    }
    return allows_along(layout) && (layout.pixel < 0 || allows_pixel(layout)) &&
           allows_channels(layout) && fits_rows(layout) && fits_grid(layout);
  }

  [[nodiscard]] HIPBLIT_FOR_SPEED bool allows_along(const strip_layout& layout) const {
    const call_desc& call = work_.call;
    const copy_axis& axis = copy_.axis[layout.along];
    // Where indices repeat, an aligned element must be stored in one piece.
    const bool is_split_element =
        copy_.dst_element > size_.dst_bytes() &&
        common_alignment(copy_.dst_element, chunk_bytes) == copy_.dst_element;
    if (copy_.scatters && is_split_element &&
        (!has_axis_0(layout) || layout.interleaved ||
         (!layout.in_runs && copy_.dst_element != size_.count << size_.dst_bits)))
      return false;
    if (axis.role == axis_role::entry) {
      const int k = call.lookup.axes[0];
      const bool looks_up_operands =
          !copy_.scatters &&
          (call.operands[scale_operand].strides[k] | call.operands[zero_operand].strides[k]) != 0;
      return call.lookup.kind == lookup_kind::indices && call.lookup.axis_count == 1 &&
             layout.pixel < 0 && !looks_up_operands && !axis.channels &&
             call.indexed_rows() <= INT32_MAX &&
             magnitude(call.indexed().strides[k]) <= tuned_.limits.int32;
    }
    if (axis.role == axis_role::position) {
      const int k = call.lookup.axes[0];
      if (axis.channels ||
          (call.operands[scale_operand].strides[k] | call.operands[zero_operand].strides[k]) != 0)
        return false;
    }
    return axis.padded() ? !layout.interleaved && !axis.moves_operands()
                         : !(axis.joins && layout.interleaved);
  }

  [[nodiscard]] HIPBLIT_FOR_SPEED bool allows_pixel(const strip_layout& layout) const {
    const copy_axis pixel = layout.axis(copy_, layout.pixel);
    const copy_axis& along = copy_.axis[layout.along];
    // An image's channels, whose origin is nearly always 0.
    const bool is_full_window = work_.call.lookup.kind == lookup_kind::origins &&
                                pixel.role == axis_role::window &&
                                pixel.extent == pixel.src_extent && pixel.before == 0 &&
                                pixel.extent <= 4 && !pixel.moves_operands();
    bool allowed = layout.along != 0 && (!pixel.padded() || is_full_window) && !pixel.joins &&
                   !pixel.channels && !along.channels;
    for (int o = 0; o < operand_count; ++o)
      allowed = allowed && along.operand_stride[o] == pixel.extent * pixel.operand_stride[o];
    for (std::int64_t i = 0; allowed && i < (work_.call.splitting() ? work_.size : 1); ++i) {
      const copy_axis& own = work_[i].axis[layout.along];
      const bool takes_no_step = work_.call.splitting() && own.extent == 1;
      allowed = layout.axis(work_[i], layout.pixel).dst_stride == size_.dst_bytes() &&
                (takes_no_step || own.dst_stride == pixel.extent << size_.dst_bits);
    }
    return allowed;
  }

  static bool has_axis_0(const strip_layout& layout) {
    return layout.pixel == 0 || layout.along == 0;
  }

  /// A strip's lanes must share one value of the constant and one factor, or run on through them.
  [[nodiscard]] HIPBLIT_FOR_SPEED bool allows_channels(const strip_layout& layout) const {
    const int step = channel_step_of(copy_, layout, layout.pixel < 0 ? layout.along : layout.pixel);
    const bool lanes_differ =
        (copy_.converts_constant ? size_.src_bytes() : size_.dst_bytes()) % period_.period != 0;
    if (copy_.channel_axis() < 0)
      return step == 0 || (step == 1 && !layout.interleaved) ||
             !(lanes_differ || copy_.row_channels > 1);
    const bool is_byte_planes = period_.period == 2 && copy_.constant_element() == 1;
    if (lanes_differ && !is_byte_planes) return has_axis_0(layout) && !layout.interleaved;
    return step == 0 || (period_.planes == 1 && !layout.interleaved);
  }

  /// Whether 32 bits hold every offset within a row.
  [[nodiscard]] HIPBLIT_FOR_SPEED bool fits_rows(const strip_layout& layout) const {
    const std::int64_t limit = tuned_.limits.int32;
    const std::int64_t widest = greater(size_.dst_bytes(), size_.src_bytes());
    bool fits =
        layout.whole_extent(work_, layout.along) <= limit / widest / layout.pixel_lanes(copy_);
    for (std::int64_t i = 0; fits && i < work_.size; ++i) {
      const copy_axis along = layout.axis(work_[i], layout.along);
      const copy_axis lane = layout.lane_axis(work_[i]);
      const std::int64_t pixel = layout.pixel_lanes(copy_);
      const std::int64_t spacing =
          layout.interleaved ? divide_up(along.extent, layout.size.count) + 32 : pixel;
      std::int64_t step = greater(magnitude(lane.dst_stride), magnitude(lane.src_stride));
      for (const int stride : lane.operand_stride)
        step = greater(step, magnitude(stride * std::int64_t{sizeof(float)}));
      if (along.role == axis_role::entry)
        step = greater(step, magnitude(work_.call.lookup.array.form.strides[along.array_axis]));
      const std::int64_t reach =
          along.role == axis_role::entry
              ? along.extent
              : along.reach() +
                    (along.role == axis_role::position ? work_.call.dense().shape[1] : 0);
      fits = limited_product(step, spacing) <= limit &&
             limited_product(reach, pixel * widest) <= limit &&
             magnitude(along.src_stride) <= limit;
      // The direct engine's picks count the bytes of a row of pixels.
      if (!layout.in_runs && layout.pixel >= 0)
        fits = fits &&
               limited_product(reach + 2 * most_lanes_apart, magnitude(along.src_stride)) <= limit;
    }
    return fits;
  }

  [[nodiscard]] bool fits_grid(const strip_layout& layout) const {
    const std::int64_t parts = work_.is_list() && !work_.is_joined() ? work_.size : 1;
    // No row has more threads than lanes, and two for each part's ends. That is quick to know.
    const std::int64_t most =
        2 * (layout.whole_extent(work_, layout.along) * layout.pixel_lanes(copy_) + 2 * work_.size);
    const auto fits = [&](std::int64_t each_row) {
      return limited_product(layout.threads(work_, each_row) + block_threads, parts) <=
             max_int32_count;
    };
    return layout.group <= tuned_.limits.int32 && (fits(most) || fits(layout.row_threads(work_)));
  }

  const job& work_;
  const copy_desc& copy_;
  const op_facts& op_;
  const tuning& tuned_;
  pattern_shape period_;
  lane_sizes size_{};
  bool sorted_for_runs_ = false;
  int axes_ = -1;  ///< all but a pixel of one lane
  std::int8_t by_dst_[max_axes] = {}, by_src_[max_axes] = {};
};

}  // namespace hipblit::detail
