#pragma once

// From one scale and zero point of an 8-bit type to another. A division for each code would cost
// more than moving it, so a block works out all 256 results for each part, and looks them up.

#include <cstdint>

#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/kernels/ops/verbatim.hpp"
#include "hipblit/detail/kernels/walks/walk.hpp"

namespace hipblit::detail {

/// For one part. As a tile's `Op`, its channel is the number of its table.
struct requantization : fetches_nothing {
  static constexpr bool converts = true;
  static constexpr int table_bytes = block_threads;
  using source_lane = std::uint8_t;
  using dest_lane = std::uint8_t;

  float scale_in, scale_out;
  std::int8_t least;               ///< the type's lowest value
  std::uint8_t zero_in, zero_out;  ///< above that
  bool rounds_first;               ///< and then adds the zero point

  template <class Block>
  HIPBLIT_INLINE void fill_table(const Block& block, int thread, int table) const {
    const float real = multiply_rounded(static_cast<float>(thread - zero_in), scale_in);
    const int late = rounds_first ? least + zero_out : 0;
    const float code =
        add_rounded(divide_rounded(real, scale_out), static_cast<float>(least + zero_out - late));
    block.put(table * table_bytes + ((least + thread) & 255),
              static_cast<std::uint8_t>(
                  clamped(round_to_int(code), least - late, least + 255 - late) + late));
  }

  template <class Block>
  HIPBLIT_INLINE chunk operator()(const Block& block, const lanes<std::uint8_t, chunk_bytes>& in,
                                  int table, nothing /*fetched*/ = {}) const {
    const auto look_up = [&](int i) -> std::uint32_t {
      // The table's number and the code are the two bytes of a place.
      const std::uint32_t place =
          pick_bytes(in.part[0].word[i / 4], static_cast<std::uint32_t>(table),
                     0x05050400U + static_cast<std::uint32_t>(i % 4));
      return block.template get<std::uint8_t>(to_int(place));
    };
    return lanes<std::uint8_t, chunk_bytes>::from(look_up).part[0];
  }
};

/// The `Op` for strips, with all the parts of a launch.
struct requantizations : fetches_nothing {
  static constexpr bool converts = true, any_sizes = false;
  static constexpr int table_bytes = requantization::table_bytes, most_lanes = chunk_bytes,
                       least_dst_bytes = 1;
  /// Their tables take a quarter of a compute unit's shared memory.
  static constexpr int most_parts = 64;

  int count;
  requantization parts[most_parts];

  HIPBLIT_INLINE static lane_sizes sizes(const lane_sizes& chosen) { return {0, 0, chosen.count}; }

  template <class Block>
  HIPBLIT_INLINE void fill_tables(const Block& block, int thread) const {
    HIPBLIT_ROLLED
    for (int i = 0; i < count; ++i) parts[i].fill_table(block, thread, i);
  }

  template <class Block, class Walk>
  HIPBLIT_INLINE static chunk apply(const Block& block, const chunk& in, nothing /*fetched*/,
                                    const Walk& /*walk*/, const place& at, int /*first*/,
                                    std::uint32_t /*lanes*/) {
    return requantization{}(block, {{in}}, at.part);
  }
  template <class Block, class Strips, class Walk>
  HIPBLIT_INLINE static bool apply_to_all(const Block& block, Strips& out, const Strips& in,
                                          unsigned wanted, nothing /*fetched*/,
                                          const Walk& /*walk*/, const place& at) {
    out = Strips::from([&](int d) {
      return (wanted & 1U << d) != 0 ? requantization{}(block, {{in.lane[d]}}, at.part)
                                     : in.lane[d];
    });
    return true;
  }
};

}  // namespace hipblit::detail
