#pragma once

// Launches a pad_and_stack: items share launches of the ragged kernel, and an odd one is a job.

#include <cstdint>

#include "hipblit/detail/kernels/runs/ragged_rows.hpp"
#include "hipblit/detail/describe/ragged.hpp"

namespace hipblit::detail {

/// One way to cut all the items into rows. Their own jobs would each be simplified differently.
class ragged_rows {
 public:
  ragged_rows(const ragged& shape, address dst)
      : shape_(shape), frame_(shape.slot.job_of(dst, 0, shape.slot.dst, {})) {
    const geometry& item = shape.slot.dst;
    const auto is_channels = [&](int axis) {
      return frame_.constant_stride != 0 && axis == shape.slot.channel_axis;
    };
    int order[max_rank];
    const int count = axes_by_stride(item, order);

    // A row is the pixel, which all sources share, and one more axis if that is contiguous.
    std::int64_t pixel = item.element_bytes;
    const auto joins_row = [&](int k) {
      return k < count && item.strides[order[k]] == pixel && (k == 0 || !is_channels(order[k]));
    };
    bool in_row[max_rank] = {};
    if (joins_row(0) && is_channels(order[0])) frame_.row_channels = item.shape[order[0]];
    int k = 0;
    for (; joins_row(k) && !shape.varies[order[k]]; pixel *= item.shape[order[k++]]) {
      in_row[order[k]] = true;
    }
    axes_[0] = joins_row(k) ? order[k] : -1;
    if (axes_[0] >= 0) in_row[axes_[0]] = true;

    // The frame is a job whose every axis has a border.
    frame_.rank = 0;
    frame_.axis[frame_.rank++] = {axes_[0] < 0 ? 1 : item.shape[axes_[0]], pixel, 0, 0, 0};
    for (int axis = item.rank() - 1; axis >= 0; --axis) {
      if (in_row[axis]) continue;
      axes_[frame_.rank] = axis;
      frame_.axis[frame_.rank++] = {item.shape[axis], item.strides[axis], 0, 0, 0,
                                    is_channels(axis)};
    }
    row_ = {{pixel, 0}, 1, frame_.axis[0], 1, dst_stride_bits(frame_, 1) | shape.batch.strides[0]};
  }

  template <class Executor>
  status launch_all(const Executor& executor, const address_list& at) const {
    const tuning& tuned = executor.tuned();
    const bool usable = constant_fits(frame_) && row_.fits_int32(frame_, tuned.limits.narrow);
    const auto shares = [&](std::int64_t i) {
      return suits(i, tuned) && !shape_.is_in_place(i, frame_.dst, at[i]);
    };

    const std::int64_t most = usable ? most_items(tuned) : 0;
    for (std::int64_t begin = 0, end = 0; begin < at.size(); begin = end) {
      std::uint32_t varying = 0;
      const fields first = fields_of(begin, at[begin]);
      for (end = begin; end < at.size() && end - begin < most && shares(end); ++end) {
        const std::uint32_t more = varying | first.differences(fields_of(end, at[end]));
        if (ragged_rows_kernel::max_fields + __builtin_popcount(more) * (end - begin) >
            ragged_rows_kernel::table_words) {
          break;
        }
        varying = more;
      }
      if (greater(end, begin + 1) < at.size()) executor.expect_several_launches();
      if (end - begin > 1) {
        HIPBLIT_TRY(launch_items(executor, at, begin, end, varying));
      } else {
        end = begin + 1;
        HIPBLIT_TRY(launch_job(executor, shape_.job_of(begin, frame_.dst, at[begin])));
      }
    }
    return {};
  }

 private:
  struct fields {
    int value[ragged_rows_kernel::max_fields] = {};

    /// A bit for each field.
    [[nodiscard]] std::uint32_t differences(const fields& other) const {
      std::uint32_t bits = 0;
      for (int f = 0; f < ragged_rows_kernel::max_fields; ++f) {
        bits |= value[f] != other.value[f] ? 1U << f : 0;
      }
      return bits;
    }
  };

  /// Source `i` on axis `k` of the frame.
  [[nodiscard]] source_axis<std::int64_t> source(std::int64_t i, int k) const {
    const auto& [form, offset] = shape_.items[i];
    if (form.size == 0) return {0, 0, 0};
    const int axis = axes_[k];
    if (axis < 0) return {row_.pixel.bytes, 1, 0};
    return {k == 0 && form.shape[axis] == 1 ? row_.pixel.bytes : form.strides[axis],
            form.shape[axis], offset[axis]};
  }

  /// An item needs 32-bit numbers, and a large one with short runs is better off in tiles.
  [[nodiscard]] bool suits(std::int64_t i, const tuning& tuned) const {
    for (int k = 0; k < frame_.rank; ++k) {
      const source_axis<std::int64_t> from = source(i, k);
      const std::int64_t reach = frame_.axis[k].extent + from.extent + magnitude(from.before);
      if (limited_product(reach, k == 0 ? row_.pixel.bytes : 1) > tuned.limits.narrow ||
          magnitude(from.stride) > tuned.limits.narrow) {
        return false;
      }
    }
    const bool gathered = source(i, 0).extent > 0 && source(i, 0).stride != row_.pixel.bytes &&
                          row_.pixel.bytes < chunk_bytes;
    return shape_.slot.dst.bytes() <= tuned.small_job ||
           !(gathered || row_.bytes() < tuned.short_run);
  }

  [[nodiscard]] std::int64_t thread_bytes(const tuning& tuned) const {
    return chunk_bytes *
           chunks_per_thread(row_.bytes() / chunk_bytes, shape_.batch.bytes(), false, tuned);
  }
  /// Each of a row's three parts may start inside a chunk and leave a thread partly idle.
  [[nodiscard]] std::int64_t row_threads(const tuning& tuned) const {
    return (row_.bytes() + 3 * std::int64_t{chunk_bytes - 2}) / thread_bytes(tuned) + 3;
  }
  [[nodiscard]] std::int64_t item_blocks(const tuning& tuned) const {
    return divide_up(row_threads(tuned) * frame_.count(1), block_threads);
  }
  [[nodiscard]] std::int64_t most_items(const tuning& tuned) const {
    return lesser(max_int32_count / item_blocks(tuned), tuned.limits.table_entries);
  }

  [[nodiscard]] fields fields_of(std::int64_t i, address src) const {
    fields found{{to_int(src), to_int(src >> 32)}};
    int* next = found.value + ragged_rows_kernel::address_fields;
    for (int k = 0; k < frame_.rank; ++k) {
      const source_axis<std::int64_t> from = source(i, k);
      for (const std::int64_t value : {from.stride, from.extent, from.before}) {
        *next++ = to_int(value);
      }
    }
    return found;
  }

  template <class Executor>
  status launch_items(const Executor& executor, const address_list& at, std::int64_t begin,
                      std::int64_t end, std::uint32_t varying) const {
    const tuning& tuned = executor.tuned();
    ragged_rows_kernel body{};
    describe_rows(body.writer, frame_, row_);
    body.dst = shape_.place_of(begin, frame_.dst);
    body.item_stride = shape_.batch.strides[0];
    body.item_blocks = divider<int>(item_blocks(tuned));
    body.width = to_int(row_.along.extent);
    body.thread_bits = __builtin_ctzll(static_cast<std::uint64_t>(thread_bytes(tuned)));
    body.row_threads = divider<int>(row_threads(tuned));

    const int count = to_int(end - begin);
    const int record = __builtin_popcount(varying);  // an item's own fields lie together
    for (int f = 0, shared = 0, own = ragged_rows_kernel::max_fields - record;
         f < ragged_rows_kernel::max_fields; ++f) {
      const bool varies = (varying >> f & 1) != 0;
      body.columns[f] = {static_cast<std::int16_t>(varies ? own++ : shared++),
                         static_cast<std::int16_t>(varies ? record : 0)};
    }
    for (int item = 0; item < count; ++item) {
      const fields values = fields_of(begin + item, at[begin + item]);
      for (int f = 0; f < ragged_rows_kernel::max_fields; ++f) {
        body.table[body.columns[f].first + item * body.columns[f].step] = values.value[f];
      }
    }
    return launch(executor, body, count * item_blocks(tuned), ragged_rows_kernel::shared_bytes);
  }

  const ragged& shape_;
  job frame_;
  row_shape row_{};
  int axes_[max_rank] = {};  ///< the item's axis for each of the frame's; -1 for a row of one pixel
};

template <class Executor>
status launch_ragged(const Executor& executor, const ragged& shape, address dst,
                     const address_list& at) {
  return shape.batch.size == 0 ? status() : ragged_rows(shape, dst).launch_all(executor, at);
}

}  // namespace hipblit::detail
