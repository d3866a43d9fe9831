#pragma once

// The border modes, as maps from any position on an axis to an index of the source.

#include "hipblit/detail/backend/language.hpp"

namespace hipblit {

/// What lies outside the source. The examples pad `abcd` by 2.
enum class border_mode {
  constant,    ///< `kk abcd kk`
  replicate,   ///< `aa abcd dd`
  symmetric,   ///< `ba abcd dc`: OpenCV's BORDER_REFLECT
  reflect101,  ///< `cb abcd cb`: "reflect" in NumPy, PyTorch and ONNX
  wrap,        ///< `cd abcd ab`
};

namespace detail {

/// Positions whose source indices are evenly spaced: `count` of them, from `index` by `step`.
template <class Index>
struct stretch {
  Index index;
  int step;
  unsigned_of<sizeof(Index)> count;
};

/// After how many positions a mode repeats on an axis of `n`; 0 if it does not.
template <class Unsigned>
HIPBLIT_INLINE constexpr Unsigned border_period(Unsigned n, border_mode mode) {
  if (mode == border_mode::wrap) return n;
  if (mode == border_mode::symmetric) return 2 * n;
  return mode == border_mode::reflect101 ? 2 * n - 2 : 0;
}

/// `p` modulo `period`, never negative. Unsigned arithmetic holds twice any extent.
template <class Index, class Unsigned>
HIPBLIT_INLINE constexpr Unsigned floor_modulo(Index p, Unsigned period) {
  auto rest = static_cast<Unsigned>(p < 0 ? ~p : p);
  if (rest >= period) rest %= period;
  return p < 0 ? period - 1 - rest : rest;
}

/// The stretch that starts at position `p`, where `n` is at least 1. Constant acts as replicate.
template <class Index>
HIPBLIT_INLINE constexpr stretch<Index> border_stretch(Index p, Index n, border_mode mode) {
  using Unsigned = unsigned_of<sizeof(Index)>;
  const auto extent = static_cast<Unsigned>(n);
  const auto position = static_cast<Unsigned>(p);
  if (position < extent) return {p, 1, extent - position};

  const Unsigned period = border_period(extent, mode);
  if (period == 0) {
    return p < 0 ? stretch<Index>{0, 0, 0 - position} : stretch<Index>{n - 1, 0, ~Unsigned{0}};
  }

  const Unsigned q = floor_modulo(p, period);
  if (q < extent) return {static_cast<Index>(q), 1, extent - q};
  const Unsigned mirrored = period - q - (mode == border_mode::symmetric ? 1 : 0);
  return {static_cast<Index>(mirrored), -1, mirrored + 1};
}

}  // namespace detail
}  // namespace hipblit
