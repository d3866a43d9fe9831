#pragma once

// Chooses the axis along which a thread of the elementwise or the rows kernel takes several
// vectors.

#include <cstdint>
#include <numeric>

#include "hipblit/detail/launch/constant_shape.hpp"

namespace hipblit::detail {

/// After how many steps of `bytes` an address is aligned as before, modulo a power of two.
inline std::int64_t alignment_period(std::int64_t bytes, int modulus) {
  return modulus / common_alignment(bytes, modulus);
}

/// The fewest indices of axis `k` that pass a whole number of `period` lanes.
inline std::int64_t period_along(const job& work, int k, std::int64_t period) {
  return period == 1 ? 1 : period / std::gcd(period, work.weight(k));
}

/// Whether lanes that differ only along an axis have the same scale and zero point, and the same
/// factors unless channels are interleaved.
HIPBLIT_FOR_SPEED inline bool keeps_operands(const job& work, const job_axis& axis) {
  const call_desc& call = work.call;
  if (axis.is_channels ||
      (axis.operand_stride[scale_operand] | axis.operand_stride[zero_operand]) != 0)
    return false;
  const unsigned varying =
      call.operands[scale_operand].varying_axes | call.operands[zero_operand].varying_axes;
  if (varying == 0 || !axis.is_mapped()) return true;
  bool follows_index = false;
  for (int i = 0; i < call.lookup.axis_count && !call.scatters(); ++i)
    follows_index |= (varying >> call.lookup.axes[i] & 1) != 0;
  // A constant that lacks an operand must not get the one that a thread loaded for its elements.
  const bool constant_differs =
      call.converts_constant && (call.has_pairs || (varying & call.constant_axes()) != 0);
  return !constant_differs && !(follows_index && axis.role == axis_role::entry);
}

/// Whether each of a thread's vectors can have a scale of its own.
enum class own_scales {
  never,
  to_dequantize,  ///< if its lanes share that. A block format has one for every 16 or 32
  always,         ///< since it is a single element
};

/// Whether an axis changes nothing but the scale, and a thread can follow that.
inline bool changes_only_scale(const job& work, const job_axis& axis, own_scales allowed) {
  const call_desc& call = work.call;
  const bool follows =
      allowed == own_scales::always || (allowed == own_scales::to_dequantize && call.dequantizes &&
                                        work.axes[0].operand_stride[scale_operand] == 0);
  return follows && !call.converts_constant && axis.role == axis_role::plain && !axis.is_channels &&
         axis.operand_stride[zero_operand] == 0;
}

struct repeat_shape {
  int axis = -1;
  int count = 1;
  std::int64_t grain = 1;  ///< of the distance between a thread's indices
  std::int64_t group = 0;  ///< that distance, a power of two; or 0 for as far apart as can be
  double worth = 0;        ///< about the share of a thread's `count` vectors that it is good for

  struct request {
    int count, lanes;       ///< the vectors of a thread, and the lanes of each
    int first_axis = 0;     ///< that may be chosen
    int dst_alignment = 1;  ///< that a thread's vectors must have in common
    own_scales scales = own_scales::never;
  };

  /// The threads along so many indices, times the lanes of a vector if that is axis 0.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t digits(std::int64_t extent) const {
    if (group > 0)
      return extent / (group * count) * group + lesser(extent % (group * count), group);
    return lesser(round_up(divide_up(extent, count), grain), extent);
  }
  [[nodiscard]] std::int64_t all_digits(const job& work) const {
    const job_axis& own = work.axes[axis];
    if (own.role != axis_role::join) return digits(own.extent);
    std::int64_t total = 0;
    for (int i = 0; i < work.part_count; ++i) total += digits(work.of(own, i).extent);
    return total;
  }

  /// Of two that are about as good, the inner keeps a block's bytes together.
  HIPBLIT_FOR_SPEED static repeat_shape of(const job& work, const request& asked,
                                           const tuning& tuned) {
    const std::int64_t period = channel_period(work);
    repeat_shape best;
    for (int k = asked.first_axis; k < work.rank; ++k) {
      const repeat_shape own = along(work, k, asked, period, tuned);
      if (own.worth > 1.04 * best.worth) best = own;
    }
    return best;
  }

 private:
  static repeat_shape along(const job& work, int k, const request& asked, std::int64_t period,
                            const tuning& tuned) {
    const job_axis& axis = work.axes[k];
    const bool changes_scale = !keeps_operands(work, axis);
    if (axis.role == axis_role::item ||
        (changes_scale && !changes_only_scale(work, axis, asked.scales)) ||
        (axis.role == axis_role::join && period > 1) ||
        (axis.role == axis_role::entry && work.call.lookup.has_second()))
      return {};
    std::int64_t dst_bits = 0, src_step = INT64_MAX;
    for (int i = 0; i < work.cells_of(axis); ++i) {
      dst_bits |= work.dst_stride(k, i);
      src_step = lesser(src_step, magnitude(work.src_stride(k, i)));
    }
    if (work.writes_mapped && axis.role == axis_role::entry) {
      if (work.indexed_stride_bits() % asked.dst_alignment != 0) return {};
      dst_bits = 0;
    }
    repeat_shape own{
        k, asked.count,
        std::lcm(period_along(work, k, period),
                 k == 0 ? asked.lanes : alignment_period(dst_bits, asked.dst_alignment))};
    const std::int64_t inner_bytes = work.weight(k) * work.dst_bytes();

    // If the source goes on along this axis, a thread's later loads hit the lines that its first
    // brought.
    const bool is_adjacent = k > 0 && own.grain == 1 && axis.role == axis_role::plain &&
                             src_step > 0 && src_step < line_bytes / 2 && inner_bytes >= line_bytes;
    // Otherwise each of its accesses should start a line, or at least a sector, with its
    // neighbours'.
    for (const int bytes : {line_bytes, sector_bytes}) {
      const std::int64_t coarse = std::lcm(own.grain, alignment_period(dst_bits, bytes));
      if (is_adjacent || axis.extent < (bytes == line_bytes ? 16 : 6) * coarse * asked.count)
        continue;
      own.grain = coarse;
      break;
    }

    // On a long axis, a block's vectors then still lie in a few pages of memory.
    const std::int64_t group =
        greater(own.grain, floor_power_of_two(greater(tuned.page_bytes / inner_bytes, 1)));
    const bool is_long = axis.role != axis_role::join &&
                         own.grain == floor_power_of_two(own.grain) &&
                         axis.extent >= 32 * group * asked.count;
    own.group = is_adjacent ? 1 : (is_long ? group : 0);

    const std::int64_t digits = own.all_digits(work);
    if (digits == axis.extent) return {};
    const std::int64_t together =
        digits * inner_bytes / (axis.role == axis_role::join ? work.part_count : 1);
    own.worth = static_cast<double>(axis.extent) / static_cast<double>(digits * asked.count);
    if (together < 2 * line_bytes)
      own.worth *= together >= line_bytes ? 0.9 : (together >= sector_bytes ? 0.8 : 0.4);
    // A sector would be written by two of a thread's stores.
    if (k == 0 && own.grain * inner_bytes % sector_bytes != 0 && together % sector_bytes != 0 &&
        together < 4 * line_bytes)
      own.worth *= 0.7;
    if (axis.is_mapped())
      own.worth *=
          work.call.mode == border_mode::constant && axis.role != axis_role::entry ? 0.85 : 0.7;
    if (is_adjacent) own.worth *= 1.3;
    if (changes_scale) own.worth *= 0.8;
    return own;
  }
};

}  // namespace hipblit::detail
