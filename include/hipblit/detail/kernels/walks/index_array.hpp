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
  std::uint32_t narrow_sign;  ///< the sign bit of a type of under 8 bytes
  std::uint8_t bytes;
  bool is_signed, from_end;

  static index_array of(const job& work) {
    const number_format format = number_format::of(work.call.lookup.array.type);
    const bool is_signed = format.kind == number_kind::signed_integer;
    return {work.bound.array, is_signed ? static_cast<std::uint32_t>(sign_bit(format)) : 0,
            static_cast<std::uint8_t>(format.bytes), is_signed, work.call.lookup.from_end};
  }

  /// Starts to load the bits of the entries at byte `offset(i)` for each bit i of `wanted`. The
  /// others are 0.
  template <int Count, class Block, class Offset>
  [[nodiscard]] HIPBLIT_INLINE lane_group<std::uint64_t, Count> load(const Block& block,
                                                                     std::uint32_t wanted,
                                                                     Offset offset) const {
    lane_group<std::uint64_t, Count> bits;
    with_lane(bytes, [&](auto zero) {
      bits = bits.from([&](int i) {
        return (wanted & 1U << i) != 0 ? block.template load<decltype(zero)>(at + offset(i)) : zero;
      });
    });
    return bits;
  }

  /// An unsigned entry past INT64_MAX keeps its bits.
  [[nodiscard]] HIPBLIT_INLINE std::int64_t value_of(std::uint64_t bits) const {
    return static_cast<std::int64_t>((bits ^ narrow_sign) - narrow_sign);
  }

  template <int Count, class Block, class Offset>
  [[nodiscard]] HIPBLIT_INLINE lane_group<std::int64_t, Count> read(const Block& block,
                                                                    std::uint32_t wanted,
                                                                    Offset offset) const {
    return load<Count>(block, wanted, offset).template map<std::int64_t>([&](std::uint64_t bits) {
      return value_of(bits);
    });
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
