#pragma once

// A walk takes a thread from its number to its row. The runs and the direct engine have one as a
// policy, and this is what all of them share. Each has:
//   describe(job, layout)          fills it in on the host
//   blocks()                       how many the launch needs
//   locate(block, number, thread)  the place of a thread of block `number`
//   stretch_from(block, place, index, range)  the source's side of the thread's series from there
//   step(place, index, source)     the row at those indices of the series
//   source_bytes(place)            where it is safe to read around that row

#include <cstdint>

#include "hipblit/detail/kernels/pattern.hpp"
#include "hipblit/detail/kernels/strips/strip_layout.hpp"

namespace hipblit::detail {

/// The source's side of an axis: `dst[i] = src[border(i - before)]`.
struct source_axis {
  int stride, extent, before;
};

/// The axis that `locate` leaves to `step`, and a thread's first index on it.
struct series_start {
  int index, dst_stride;
  source_axis source;
};

/// A thread's row.
struct place {
  address dst, src;     ///< of its first lane, and of the source's first on the row's own axis
  int thread, threads;  ///< of those that share it
  int lanes;
  int dst_step, src_step;  ///< between lanes, within a pixel
  source_axis along;       ///< in pixels
  int channel = 0;
  int operand[operand_count];  ///< offsets, in elements
  int part = 0;

  bool skipped = false;   ///< there is no such row, or a scatter has no place for it
  bool outside = false;   ///< it is in the border of another axis
  bool filled = false;    ///< all of it is the constant
  bool in_place = false;  ///< its interior is where it should be, and is not written

  int pixel_shift = 0;     ///< a crop's origin on the axis of a pixel's lanes
  std::int64_t entry = 0;  ///< the offset in the array of its first index
  int entry_step = 0;      ///< to the next, if each lane has one

  series_start series = {0, 0, {0, INT32_MAX, 0}};
};

struct byte_range {
  address low, high;

  /// Of the view that a job reads.
  static byte_range of_source(const job& work) {
    const address at = work.call.splitting() ? work.bound.whole : work.bound.parts[work.first.view];
    const geometry& form = work.call.source(work.first.view).form;
    return {at + form.low, at + form.high};
  }

  /// Takes in `steps` of `stride` bytes more.
  HIPBLIT_INLINE void extend(int steps, int stride) {
    const std::int64_t reach = wide_product(steps, stride);
    low += lesser(reach, 0);
    high += greater(reach, 0);
  }
};

/// The side, if any, on which each lane of a row has an index of its own.
enum class indexed_lanes : std::uint8_t { none, source, destination };

/// What a launch's rows have in common, unless a walk says otherwise for one.
struct row_format {
  divider threads;
  int lanes;
  int dst_step, src_step;
  source_axis along;
  lane_sizes size;
  std::uint32_t whole_store;  ///< the lanes of a strip that is stored in one piece
  division shares;            ///< of an interleaved row's lanes among its threads
  bool contiguous_dst, interleaved;
  bool aligned_source;  ///< each strip starts at a multiple of its size there
  bool prefetches;      ///< the sectors that it writes in part, which have to be read first
  bool factors_vary;    ///< of a conversion, from lane to lane
  bool advances_phase;  ///< its lanes run on through the constant's pattern
  indexed_lanes indexed_side;
  std::int8_t channel_step;
  int operand_step[operand_count];
  divider pixel;             ///< its lanes
  std::uint32_t pixel_ends;  ///< bits 0, pixel, 2 * pixel and so on

  HIPBLIT_FOR_SPEED void describe(const job& work, const strip_layout& layout) {
    const copy_desc& copy = work.first;
    const copy_axis& axis = copy.axis[layout.along];
    const copy_axis lane = layout.lane_axis(copy);
    threads = divider(layout.row_threads(work));
    lanes = to_int(layout.row_lanes(copy));
    dst_step = to_int(lane.dst_stride);
    src_step = to_int(lane.src_stride);
    along = {to_int(layout.pixel_stride(copy)), to_int(layout.extent(copy, layout.along)), 0};
    if (axis.padded() && !axis.looked_up())
      along = {along.stride, to_int(axis.src_extent), to_int(axis.before)};
    size = layout.size;
    interleaved = layout.interleaved;
    shares = threads.divide(lanes);
    if (layout.is_along_indices(copy))
      indexed_side = copy.scatters ? indexed_lanes::destination : indexed_lanes::source;
    contiguous_dst = layout.has_contiguous_destination(work);
    whole_store = contiguous_dst ? bit_range(0, size.count) : ~0U;
    aligned_source = is_aligned(work, layout);

    const int lane_number = layout.pixel < 0 ? layout.along : layout.pixel;
    const bool steps_channel = channel_step_of(copy, layout, lane_number) != 0;
    advances_phase = !interleaved && (lane_number == 0 || (steps_channel && !axis.channels));
    channel_step =
        steps_channel && copy.scaled_by_channel && (axis.channels || copy.row_channels > 1) ? 1 : 0;
    for (int o = 0; o < operand_count; ++o) operand_step[o] = lane.operand_stride[o];
    factors_vary = channel_step != 0 || lane.moves_operands();
    pixel = divider(layout.pixel_lanes(copy));
    for (int i = 0; i < chunk_bytes; i += lesser(pixel.value, chunk_bytes)) pixel_ends |= 1U << i;
  }

  /// Whether all rows start on a whole strip, on both sides.
  HIPBLIT_FOR_SPEED static bool is_aligned(const job& work, const strip_layout& layout) {
    const lane_sizes& size = layout.size;
    const std::int64_t pixel = layout.pixel_lanes(work.first);
    std::int64_t dst_bits = 0, src_bits = 0, lane_bits = 0;
    for (std::int64_t i = 0; i < work.size; ++i) {
      dst_bits |= work.dst(i) | layout.row_start_bits(work, i, true);
      if (!work[i].fill_only) src_bits |= work.src(i) | layout.row_start_bits(work, i, false);
      lane_bits |= work[i].axis[layout.along].looked_up()
                       ? pixel
                       : work[i].axis[layout.along].before * pixel;
    }
    if (!layout.in_runs && !layout.has_contiguous_destination(work)) dst_bits = 0;
    const bool is_crop = work.call.lookup.kind == lookup_kind::origins;
    return !is_crop && ((dst_bits >> size.dst_bits | src_bits >> size.src_bits | lane_bits) &
                        (size.count - 1)) == 0;
  }
};

struct walked_axis {
  divider extent;
  int dst_stride, src_stride, channel_step;
  int operand_stride[operand_count];

  HIPBLIT_INLINE void step_destination(place& at, int index) const {
    at.dst += wide_product(index, dst_stride);
    at.channel += index * channel_step;
  }
  HIPBLIT_INLINE void step_operands(place& at, int index) const {
    HIPBLIT_UNROLL
    for (int o = 0; o < operand_count; ++o) at.operand[o] += index * operand_stride[o];
  }
  HIPBLIT_INLINE void step_source(place& at, int index, int stride) const {
    at.src += wide_product(index, stride);
    step_operands(at, index);
  }
};

/// The strips that a thread of the direct engine takes in turn: along its row, or along one of the
/// walked axes. There `spacing` neighbours share `length` indices.
struct series_format {
  int axis;  ///< -1 along the row
  int extent, length;
  divider spacing;
  int channel_step, operand_stride[operand_count];
  bool changes_each_step;  ///< the factors of the conversion, or the constant
};

/// A thread's indices on that axis, or its strips' distances from its first.
struct series_range {
  int begin, end, spacing;
};

/// Indices of a series, up to `end`, whose sources are evenly spaced, or are all -1 for none.
struct series_stretch {
  int source, next_source, end;
};

/// One digit of a row's number, for a walk that needs it before the others.
struct row_digit {
  divider weight, extent;

  [[nodiscard]] HIPBLIT_INLINE int of(int row) const {
    return extent.divide(weight.divide(row).quotient).remainder;
  }
};

template <int MaxAxes>
struct walk_base {
  static constexpr bool has_border = true;  ///< rows may have one, or be the constant
  static constexpr bool has_indexed_lanes = false;
  static constexpr bool shifts_pixels = false;

  address dst, src;
  unsigned count;  ///< of the threads that have a row
  int rank;
  border_mode mode;
  int block_count;
  divider group;
  row_format row;
  int operand_offset[operand_count];
  address operand_base[operand_count];
  divider inner_threads;
  series_format series;
  walked_axis axes[static_cast<unsigned>(MaxAxes)];

  [[nodiscard]] std::int64_t blocks() const { return block_count; }

  /// For a thread whose first strip has so many lanes from `lane`.
  HIPBLIT_INLINE series_range start_series(place& at, int lane, int lanes) const {
    if (series.axis < 0) {
      at.series.source.stride = row.indexed_side == indexed_lanes::source ? 0 : at.src_step;
      return {0, at.lanes - lane, at.threads * lanes};
    }
    const division group_of = series.spacing.divide(at.series.index);
    const int begin = group_of.quotient * series.length + group_of.remainder;
    return {begin, lesser(begin + series.length, series.extent), series.spacing.value};
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE series_stretch stretch_from(const Block& /*block*/,
                                                           const place& first, int index,
                                                           const series_range& range) const {
    const source_axis& from = first.series.source;
    const stretch<int> even = border_stretch(index - from.before, from.extent, mode);
    const int end = index + to_int(lesser(even.count, static_cast<unsigned>(range.end - index)));
    if (mode == border_mode::constant && even.step == 0) return {-1, -1, end};
    return {even.index, even.index + even.step * range.spacing, end};
  }

  [[nodiscard]] HIPBLIT_INLINE place step(place at, int index, int source) const {
    at.dst += wide_product(index, at.series.dst_stride);
    at.channel += index * series.channel_step;
    at.src += wide_product(source, at.series.source.stride);
    HIPBLIT_UNROLL
    for (int o = 0; o < operand_count; ++o) at.operand[o] += source * series.operand_stride[o];
    return at;
  }

  /// Whether lanes that name no row are left out, and not filled.
  HIPBLIT_INLINE static bool skips_rows() { return false; }

 protected:
  HIPBLIT_FOR_SPEED void describe_rows(const job& work, const strip_layout& layout) {
    const copy_desc& copy = work.first;
    dst = copy.dst;
    src = copy.src;
    mode = copy.mode;
    row.describe(work, layout);
    rank = layout.rank;
    series.axis = -1;
    for (int n = 0; n < rank; ++n) {
      const int k = layout.order[n];
      const copy_axis axis = layout.axis(copy, k);
      axes[n] = {divider(layout.walked_extent(work, n)),
                 to_int(axis.dst_stride),
                 to_int(axis.src_stride),
                 channel_step_of(copy, layout, k),
                 {axis.operand_stride[scale_operand], axis.operand_stride[zero_operand]}};
      if (k != layout.series) continue;
      series = {n,
                to_int(layout.whole_extent(work, k)),
                layout.spacing * layout.steps,
                divider(layout.spacing),
                axes[n].channel_step,
                {axis.operand_stride[scale_operand], axis.operand_stride[zero_operand]},
                axis.moves_operands() ||
                    ((copy.scaled_by_channel ||
                      (copy.uses_constant() && pattern_shape::of(copy).period > 1)) &&
                     axes[n].channel_step != 0)};
    }
    for (int o = 0; o < operand_count; ++o) operand_offset[o] = copy.operand_offset[o];
    count = static_cast<unsigned>(row.threads.value * layout.rows(work, 0, rank));
    block_count = to_int(divide_up(layout.threads(work, row.threads.value), block_threads));
    if (layout.group == 1) return;
    group = divider(layout.group);
    inner_threads = divider(row.threads.value * layout.rows(work, 0, layout.inner));
  }

  /// The digit of `axes[n]`.
  [[nodiscard]] row_digit digit_of(int n) const {
    std::int64_t weight = 1;
    for (int i = 0; i < n; ++i) weight *= axes[i].extent.value;
    return {divider(weight), axes[n].extent};
  }

  /// Starts `at` as the first row, and returns the number of the thread's own.
  HIPBLIT_INLINE int start(place& at, int number, int thread) const {
    int index = number * block_threads + thread;
    if (group.value > 1) {
      const division in_group = group.divide(index);
      const division inner = inner_threads.divide(in_group.quotient);
      index = (inner.quotient * group.value + in_group.remainder) * inner_threads.value +
              inner.remainder;
    }
    const division mine = row.threads.divide(index);
    at = {dst,
          src,
          mine.remainder,
          row.threads.value,
          row.lanes,
          row.dst_step,
          row.src_step,
          row.along,
          0,
          {operand_offset[0], operand_offset[1]}};
    at.skipped = static_cast<unsigned>(index) >= count;
    return mine.quotient;
  }

  /// Whether `axes[n]` is the series' axis, which is then left for later.
  HIPBLIT_INLINE bool leaves_axis(place& at, int n, int index, const source_axis& from) const {
    if (n == series.axis) at.series = {index, axes[n].dst_stride, from};
    return n == series.axis;
  }

  /// Steps along `axes[n]`, which has a border.
  HIPBLIT_INLINE void step_bordered(place& at, int n, int index, const source_axis& from) const {
    if (leaves_axis(at, n, index, from)) return;
    axes[n].step_destination(at, index);
    int p = index - from.before;
    if (static_cast<unsigned>(p) >= static_cast<unsigned>(from.extent)) {
      at.outside = true;
      p = mode == border_mode::constant ? 0 : border_stretch(p, from.extent, mode).index;
    }
    axes[n].step_source(at, p, from.stride);
  }
};

}  // namespace hipblit::detail
