#pragma once

// The parts of the column kernels, which go straight from memory to memory in units of 1 to 16
// bytes. They have the least code and no barrier, so they finish a small job soonest.
//
// The units are numbered row by row. A thread finds its own, which may be slow, and then takes the
// same column of a few more rows.

#include <cstdint>

#include "hipblit/detail/backend/intrinsics.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"

namespace hipblit::detail {

/// Where a thread's first unit is, and how far on each next one.
struct strand_end {
  address at;
  int step;

  [[nodiscard]] HIPBLIT_INLINE address unit(int i) const { return at + std::int64_t{i} * step; }
};

/// How the units are dealt to threads.
struct strands {
  int unit;          ///< in bytes
  int threads;       ///< a whole number of rows' units
  int depth;         ///< units for each thread
  int full_threads;  ///< the others have one unit less

  HIPBLIT_INLINE static constexpr int most_depth(int unit) { return lesser(chunk_bytes / unit, 8); }

  template <class Block>
  HIPBLIT_INLINE void copy(const Block& block, int index, strand_end to, strand_end from) const {
    with_unit([&](auto zero) {
      using Unit = decltype(zero);
      constexpr int most = most_depth(sizeof(Unit));
      if (depth == 1) return block.store(to.at, block.template load<Unit>(from.at));
      Unit units[static_cast<unsigned>(most)];
      HIPBLIT_UNROLL
      for (int i = 0; i < most; ++i) {
        units[i] = i < length(index) ? block.template load<Unit>(from.unit(i)) : zero;
      }
      HIPBLIT_UNROLL
      for (int i = 0; i < most; ++i) {
        if (i < length(index)) block.store(to.unit(i), units[i]);
      }
    });
  }

  /// Writes the first unit of `value` all along a strand.
  template <class Block>
  HIPBLIT_INLINE void fill(const Block& block, int index, strand_end to, const chunk& value) const {
    with_unit([&](auto first) {
      __builtin_memcpy(&first, &value, sizeof first);
      HIPBLIT_ROLLED
      for (int left = length(index); left > 0; --left, to.at += to.step) block.store(to.at, first);
    });
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE int length(int index) const {
    return index < full_threads ? depth : depth - 1;
  }

  template <class F>
  HIPBLIT_INLINE void with_unit(F f) const {
    if (unit == 1) return f(std::uint8_t{});
    if (unit == 2) return f(std::uint16_t{});
    if (unit == 4) return f(std::uint32_t{});
    if (unit == 8) return f(std::uint64_t{});
    f(chunk{});
  }
};

}  // namespace hipblit::detail
