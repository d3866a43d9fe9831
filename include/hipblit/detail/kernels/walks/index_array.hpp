#pragma once

// Reads indices on the device, and makes any value of them safe.

#include <cstdint>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/describe/job.hpp"
#include "hipblit/detail/kernels/lanes.hpp"

namespace hipblit::detail {

/// `p` modulo `period`, never negative. If `p` is not `below_zero`, its bits count as unsigned.
/// Long division by hand, since the compiler's would set the whole kernel's register count.
HIPBLIT_INLINE std::uint64_t far_modulo(std::int64_t p, bool below_zero, std::uint64_t period) {
  auto rest = static_cast<std::uint64_t>(below_zero ? ~p : p);
  HIPBLIT_ROLLED
  while (rest >= period) {
    const std::uint64_t multiple = period << (leading_zeros(period) - leading_zeros(rest));
    rest -= multiple <= rest ? multiple : multiple >> 1;
  }
  return below_zero ? period - 1 - rest : rest;
}

/// As border_index, for a `p` that is outside the axis.
HIPBLIT_INLINE std::int64_t far_index(std::int64_t p, bool below_zero, std::int64_t n,
                                      border_mode mode) {
  if (mode == border_mode::constant || n < 1) return -1;
  const std::uint64_t period = border_period(static_cast<std::uint64_t>(n), mode);
  if (period == 0) return below_zero ? 0 : n - 1;
  const auto q = static_cast<std::int64_t>(far_modulo(p, below_zero, period));
  return q < n ? q
               : static_cast<std::int64_t>(period) - q - (mode == border_mode::symmetric ? 1 : 0);
}

HIPBLIT_INLINE bool is_within(std::int64_t p, std::int64_t n) {
  return static_cast<std::uint64_t>(p) < static_cast<std::uint64_t>(n);
}

struct index_array {
  address at;
  std::uint8_t bytes;
  bool is_signed, from_end;

  static index_array of(const job& work) {
    const number_format format = number_format::of(work.call.lookup.array.type);
    return {work.bound.array, static_cast<std::uint8_t>(format.bytes),
            format.kind == number_kind::signed_integer, work.call.lookup.from_end};
  }

  /// The entries at byte `offset(i)` for each bit i of `wanted`, all loaded at once, and else 0.
  /// An unsigned one past INT64_MAX keeps its bits.
  template <int Count, class Block, class Offset>
  [[nodiscard]] HIPBLIT_INLINE lane_group<std::int64_t, Count> read(const Block& block,
                                                                    std::uint32_t wanted,
                                                                    Offset offset) const {
    const auto each = [&](auto zero) {
      using Entry = decltype(zero);
      return lane_group<Entry, Count>::from([&](int i) {
        return (wanted & 1U << i) != 0 ? block.template load<Entry>(at + offset(i)) : zero;
      });
    };
    const auto widen = [](auto entry) { return entry; };
    if (bytes == 8) return each(std::int64_t{});
    if (bytes == 4 && is_signed) return each(int{}).template map<std::int64_t>(widen);
    const auto bits = bytes == 4   ? each(std::uint32_t{})
                      : bytes == 2 ? each(std::uint16_t{}).template map<std::uint32_t>(widen)
                                   : each(std::uint8_t{}).template map<std::uint32_t>(widen);
    const std::int64_t sign = is_signed ? 1 << (8 * bytes - 1) : 0;
    return bits.template map<std::int64_t>(
        [&](std::uint32_t entry) { return (entry ^ sign) - sign; });
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE std::int64_t read(const Block& block, std::int64_t offset) const {
    return read<1>(block, 1, [&](int /*i*/) { return offset; }).lane[0];
  }

  [[nodiscard]] HIPBLIT_INLINE bool is_negative(std::int64_t entry) const {
    return entry < 0 && is_signed;
  }

  /// The one of `n` rows that an index names, or -1.
  [[nodiscard]] HIPBLIT_INLINE std::int64_t row_of(std::int64_t index, std::int64_t n,
                                                   border_mode mode) const {
    if (__builtin_expect(is_within(index, n), true)) return index;
    if (from_end && is_negative(index) && index >= -n) return index + n;
    return far_index(index, is_negative(index), n, mode);
  }

  /// An offset, brought between 0 and `n`.
  [[nodiscard]] HIPBLIT_INLINE std::int64_t clamp(std::int64_t offset, std::int64_t n) const {
    return is_within(offset, n) ? offset : (is_negative(offset) ? 0 : n);
  }

  /// A position from `-reach` to `2 * n`, where `reach` indices of an axis of `n` read what they
  /// would from `origin`.
  [[nodiscard]] HIPBLIT_INLINE std::int64_t nearby(std::int64_t origin, std::int64_t n,
                                                   std::int64_t reach, border_mode mode) const {
    const bool below_zero = is_negative(origin);
    if (below_zero ? origin >= -reach : is_within(origin, n)) return origin;
    const std::uint64_t period = border_period(static_cast<std::uint64_t>(n), mode);
    if (period == 0) return below_zero ? -reach : n;
    return static_cast<std::int64_t>(far_modulo(origin, below_zero, period));
  }
};

}  // namespace hipblit::detail
