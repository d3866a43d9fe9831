#pragma once

// Reads integers on the device, and makes any value of them safe.

#include "hipblit/detail/device/borders.hpp"

namespace hipblit::detail {

struct index_array {
  address data;
  structural<uint32_t> narrow_sign;  ///< the sign bit of a signed type of under 8 bytes
  structural<int> bytes;
  structural<bool> is_signed, from_end;

  /// The bits of the entries at byte `offset(i)`.
  template <int Count, class Block, class Offset>
  [[nodiscard]] HIPBLIT_INLINE lane_group<uint64_t, Count> load(const Block& block,
                                                                Offset offset) const {
    lane_group<uint64_t, Count> bits;
    with_size<1, 8>(bytes, [&](auto size) {
      using Entry = unsigned_of<size.bytes>;
      bits = bits.from([&](int i) { return block.template load<Entry>(data + offset(i)); });
    });
    return bits;
  }

  /// An unsigned entry past the largest int64_t keeps its bits.
  [[nodiscard]] HIPBLIT_INLINE int64_t value_of(uint64_t bits) const {
    return static_cast<int64_t>((bits ^ narrow_sign) - narrow_sign);
  }

  [[nodiscard]] HIPBLIT_INLINE bool is_negative(int64_t entry) const {
    return entry < 0 && is_signed;
  }

  /// The one of `n` rows that an index names, or -1.
  [[nodiscard]] HIPBLIT_INLINE int64_t row_of(uint64_t bits, int64_t n, border_mode mode) const {
    const int64_t index = value_of(bits);
    if (is_within(index, n)) return index;
    if (from_end && is_negative(index) && index >= -n) return index + n;
    return far_index(index, is_negative(index), n, mode);
  }

  /// An offset, brought between 0 and `n`.
  [[nodiscard]] HIPBLIT_INLINE int64_t offset_within(uint64_t bits, int64_t n) const {
    const int64_t offset = value_of(bits);
    return is_within(offset, n) ? offset : (is_negative(offset) ? 0 : n);
  }

  /// An origin from `-reach` to `2 * n`, from which `reach` indices of an axis of `n` read what
  /// they would from the given one.
  [[nodiscard]] HIPBLIT_INLINE int64_t origin_near(uint64_t bits, int64_t n, int64_t reach,
                                                   border_mode mode) const {
    const int64_t origin = value_of(bits);
    if (__builtin_expect(is_within(origin, n), true)) return origin;
    const bool below_zero = is_negative(origin);
    if (below_zero && origin >= -reach) return origin;
    const uint64_t period = border_period(static_cast<uint64_t>(n), mode);
    if (period == 0) return below_zero ? -reach : n;
    return static_cast<int64_t>(far_modulo(origin, below_zero, period));
  }
};

}  // namespace hipblit::detail
