#pragma once

// The rows of a concat, a stack or a split. Threads are numbered over the whole, so two parts that
// share a sector write it at about the same time.

#include <cstdint>

#include "hipblit/detail/kernels/walks/part_table.hpp"
#include "hipblit/detail/kernels/walks/walk.hpp"

namespace hipblit::detail {

/// What join_walk knows of each part. Two are running totals, so one more entry closes the table.
class join_fields {
 public:
  enum : int {
    start,         ///< on the join axis
    first_thread,  ///< in a row, if the parts share it
    own_address,   ///< two words. It and the operands' offsets count from the whole's index 0
    operands = own_address + 2,
    lane_stride = operands + operand_count,
    pixel_stride,
    strides,  ///< one for each walked axis
    most = strides + max_list_rank
  };

  static constexpr int table_words(bool converts) { return converts ? 556 : 862; }

  join_fields(const job& work, const strip_layout& layout)
      : work_(work),
        layout_(layout),
        join_(work.join_axis()),
        aligns_(layout.has_contiguous_destination(work)) {}

  [[nodiscard]] int count() const { return strides + layout_.rank; }
  [[nodiscard]] std::int64_t entries() const { return work_.size + 1; }

  HIPBLIT_FOR_SPEED void next(int* values) {
    const std::int64_t i = lesser(entry_++, work_.size - 1);
    const copy_desc& copy = work_[i];
    const bool splitting = work_.call.splitting();
    const auto own_stride = [&](const copy_axis& axis) {
      return axis.extent == 1 ? 0 : (splitting ? axis.dst_stride : axis.src_stride);
    };
    const copy_axis join = layout_.axis(copy, join_);
    const std::int64_t skipped = join_ == layout_.along ? 0 : start_;
    const address own = work_.own(i) - skipped * own_stride(join);

    values[start] = to_int(start_);
    values[first_thread] = to_int(threads_);
    values[own_address] = to_int(own);
    values[own_address + 1] = to_int(own >> 32);
    for (int o = 0; o < operand_count; ++o)
      values[operands + o] = to_int(copy.operand_offset[o] - skipped * join.operand_stride[o]);
    const copy_axis lane = layout_.lane_axis(copy);
    values[lane_stride] = to_int(splitting ? lane.dst_stride : lane.src_stride);
    values[pixel_stride] = splitting ? 0 : to_int(layout_.pixel_stride(copy));
    for (int n = 0; n < layout_.rank; ++n)
      values[strides + n] = to_int(own_stride(layout_.axis(copy, layout_.order[n])));

    start_ += join.extent;
    if (join_ == layout_.along) threads_ += layout_.row_threads(work_, i, aligns_);
  }

 private:
  const job& work_;
  const strip_layout& layout_;
  int join_;
  bool aligns_;
  std::int64_t entry_ = 0, start_ = 0, threads_ = 0;
};

template <int Words, bool Scattered>
struct join_walk : walk_base<max_list_rank> {
  using fields = join_fields;
  static constexpr bool has_border = false;
  static constexpr bool is_long = Words > short_table_words;

  bool splitting;
  bool even;              ///< the total that is searched rises by `even_step` with each part
  std::int8_t join_axis;  ///< among those walked, or -1 if the parts share each row
  int parts;
  int whole_step;  ///< along the join axis, if they do
  divider even_step;
  row_digit join_digit;
  byte_range whole;
  part_table<Words, fields::most, Scattered && is_long> table;

  HIPBLIT_FOR_SPEED void describe(const job& work, const strip_layout& layout) {
    describe_rows(work, layout);
    splitting = work.call.splitting();
    parts = to_int(work.size);
    whole = byte_range::of_source(work);
    table.describe(fields(work, layout));

    // From here on, the destination's side is the whole's. `locate` swaps them back for a split.
    const auto whole_stride = [&](int k) {
      const copy_axis axis = layout.axis(work.first, k);
      return to_int(splitting ? axis.src_stride : axis.dst_stride);
    };
    dst = work.in_whole(0);
    whole_step = whole_stride(layout.along);
    row.dst_step = row.src_step = whole_stride(layout.pixel < 0 ? layout.along : layout.pixel);
    row.along.stride = whole_step;
    join_axis = -1;
    for (int n = 0; n < rank; ++n) {
      axes[n].dst_stride = whole_stride(layout.order[n]);
      if (!work.first.axis[layout.order[n]].joins) continue;
      join_axis = static_cast<std::int8_t>(n);
      join_digit = digit_of(n);
      table.columns[fields::first_thread] = table.columns[fields::start];
    }

    // Equal parts, as in a stack, need no search. In a short table, asking costs more than it
    // saves.
    const int step = table.get(fields::first_thread, 1);
    even = is_long;
    for (int i = 2; even && i <= parts; ++i)
      even = table.get(fields::first_thread, i) == std::int64_t{i} * step;
    if (even) even_step = divider(step);
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE place locate(const Block& /*block*/, int number, int thread) const {
    place at;
    const int index = start(at, number, thread);
    const int part = at.part = find(join_axis < 0 ? at.thread : join_digit.of(index));
    at.src = table.get_address(fields::own_address, part);
    HIPBLIT_UNROLL
    for (int o = 0; o < operand_count; ++o) at.operand[o] = table.get(fields::operands + o, part);
    for_each_coordinate<1>(axes, rank, index, [&](int n, int coordinate) {
      const int stride = table.get(fields::strides + n, part);
      if (leaves_axis(at, n, coordinate, {stride, 0, 0})) return;
      axes[n].step_destination(at, coordinate);
      axes[n].step_source(at, coordinate, stride);
    });

    if (join_axis < 0) {
      const int first = table.get(fields::start, part);
      const int first_thread = table.get(fields::first_thread, part);
      at.dst += wide_product(first, whole_step);
      at.channel += first * row.pixel.value * row.channel_step;
      at.thread -= first_thread;
      at.threads = table.get(fields::first_thread, part + 1) - first_thread;
      at.along.extent = table.get(fields::start, part + 1) - first;
      at.lanes = at.along.extent * row.pixel.value;
    }

    const address in_whole = at.dst;
    const int own_step = table.get(fields::lane_stride, part);
    at.dst = splitting ? at.src : in_whole;
    at.src = splitting ? in_whole : at.src;
    at.dst_step = splitting ? own_step : at.dst_step;
    at.src_step = splitting ? at.src_step : own_step;
    if (!splitting) at.along.stride = table.get(fields::pixel_stride, part);
    if (splitting)
      at.series = {at.series.index, at.series.source.stride, {at.series.dst_stride, 0, 0}};
    return at;
  }

  template <class Block>
  HIPBLIT_INLINE static series_stretch stretch_from(const Block& /*block*/, const place& /*first*/,
                                                    int index, const series_range& range) {
    return {index, index + range.spacing, range.end};
  }

  /// Worked out, since few threads ask, and a table of them would hold fewer parts.
  [[nodiscard]] HIPBLIT_INLINE byte_range source_bytes(const place& at) const {
    if (splitting) return whole;
    const address own = table.get_address(fields::own_address, at.part);
    byte_range found{own, own + (row.pixel.value << row.size.src_bits)};
    found.extend(at.along.extent - 1, at.along.stride);
    HIPBLIT_ROLLED
    for (int n = 0; n < rank; ++n) {
      const int stride = table.get(fields::strides + n, at.part);
      const int first = n == join_axis ? table.get(fields::start, at.part) : 0;
      const int end = n == join_axis ? table.get(fields::start, at.part + 1) : axes[n].extent.value;
      found.low += wide_product(first, stride);
      found.high += wide_product(first, stride);
      found.extend(end - first - 1, stride);
    }
    return found;
  }

 private:
  /// The last part whose running total is at most `value`.
  [[nodiscard]] HIPBLIT_INLINE int find(int value) const {
    // All threads of a scan read the same words: on AMD scalar loads, where a search would wait
    // for several vector loads in turn.
    constexpr int most_scanned = 4;
    const auto total = [&](int part) { return table.get(fields::first_thread, part); };
    if (is_long && even) return even_step.divide(value).quotient;
    if (is_long || parts > most_scanned)
      return last_at_most<Scattered ? 4 : 2>(parts, value, total);
    int part = 0;
    HIPBLIT_UNROLL
    for (int i = 1; i < most_scanned; ++i) part += i < parts && total(i) <= value ? 1 : 0;
    return part;
  }
};

}  // namespace hipblit::detail
