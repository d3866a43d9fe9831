#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/strips/strip_layout.hpp"

namespace hipblit::detail {

/// For an `Op` that has nothing to load for a row. strips/strip_work.hpp says what an `Op` is.
struct fetches_nothing {
  struct nothing {};

  template <class... Any>
  HIPBLIT_INLINE static nothing fetch(const Any&... /*unused*/) {
    return {};
  }
  HIPBLIT_INLINE static void prepare(nothing& /*fetched*/) {}
};

/// Leaves lanes as they are. In a tile they have the size of `Lane`.
template <class Lane>
struct verbatim_lanes : fetches_nothing {
  static constexpr bool converts = false, any_sizes = false;
  static constexpr int table_bytes = 0, most_lanes = chunk_bytes, least_dst_bytes = 1;
  using source_lane = Lane;
  using dest_lane = Lane;

  HIPBLIT_INLINE static lane_sizes sizes(const lane_sizes& chosen) {
    return {chosen.dst_bits, chosen.dst_bits, chosen.count};
  }

  template <class Block, class... Any>
  HIPBLIT_INLINE static chunk apply(const Block& /*block*/, const chunk& in,
                                    const Any&... /*unused*/) {
    return in;
  }

  template <class Block, class Strips, class... Any>
  HIPBLIT_INLINE static bool apply_to_all(const Block& /*block*/, Strips& out, const Strips& in,
                                          const Any&... /*unused*/) {
    out = in;
    return true;
  }

  /// A tile's chunk, whose lane 0 is of that `channel`.
  template <class Block>
  HIPBLIT_INLINE chunk operator()(const Block& /*block*/,
                                  const lanes<Lane, chunk_bytes / sizeof(Lane)>& in,
                                  int /*channel*/, nothing /*fetched*/ = {}) const {
    return in.part[0];
  }
};
using verbatim = verbatim_lanes<std::uint8_t>;

}  // namespace hipblit::detail
