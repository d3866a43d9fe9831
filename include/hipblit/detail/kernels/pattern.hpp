#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/chunks.hpp"
#include "hipblit/detail/kernels/indexing.hpp"

namespace hipblit::detail {

inline constexpr int pattern_words = 72;

/// Words for one period, and for a chunk that starts at its last byte.
constexpr std::int64_t pattern_plane_words(std::int64_t period) { return (period - 1) / 4 + 5; }

/// A constant as it repeats along a row. Planar channels have one repetition each.
template <class Index>
struct pattern {
  divider<Index> period;  ///< in bytes
  bool same_in_every_chunk;
  int plane_words;
  std::uint32_t word[pattern_words];

  /// The chunk at byte `offset` of a row, which is above -16.
  [[nodiscard]] HIPBLIT_INLINE chunk at(int plane, Index offset) const {
    if (period.value == 1) return {{word[0], word[0], word[0], word[0]}};
    const int phase = to_int(period.divide(offset + chunk_bytes * period.value).remainder);
    const int i = plane * plane_words + (phase >> 2);
    return align_words(word[i], word[i + 1], word[i + 2], word[i + 3], word[i + 4], phase);
  }
};

}  // namespace hipblit::detail
