#pragma once

// Reads indices on the device, and makes any value of them safe.

#include <cstdint>
#include <type_traits>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/backend/machine.hpp"

namespace hipblit::detail {

struct index_array {
  address at;
  bool is_64_bit;

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE std::int64_t read(const Block& block, std::int64_t offset) const {
    if (is_64_bit) return block.template load<std::int64_t>(at + offset);
    return block.template load<int>(at + offset);
  }
};

/// A position from `-reach` to `2 * n` where `reach` indices of an axis of `n` read what they would
/// from `p`.
template <class Index>
HIPBLIT_INLINE Index near_position(std::int64_t p, Index n, Index reach, border_mode mode) {
  using Unsigned = std::make_unsigned_t<Index>;
  if (p >= -reach && p <= n) return static_cast<Index>(p);
  const Unsigned period = border_period(static_cast<Unsigned>(n), mode);
  if (period == 0) return p < 0 ? -reach : n;

  // Long division by hand, since the compiler's would set the whole kernel's register count.
  auto digits = static_cast<std::uint64_t>(p < 0 ? ~p : p);
  Unsigned rest = 0;
  HIPBLIT_ROLLED
  for (int i = 0; i < 64; ++i, digits <<= 1) {
    rest = 2 * rest + static_cast<Unsigned>(digits >> 63);
    if (rest >= period) rest -= period;
  }
  return static_cast<Index>(p < 0 ? period - 1 - rest : rest);
}

/// As border_index, but in the kernel's own width of arithmetic.
template <class Index>
HIPBLIT_INLINE Index index_within(std::int64_t p, Index n, border_mode mode) {
  if (__builtin_expect(p >= 0 && p < n, true)) return static_cast<Index>(p);
  if (mode == border_mode::constant || n < 1) return -1;
  return border_stretch(near_position(p, n, n, mode), n, mode).index;
}

}  // namespace hipblit::detail
