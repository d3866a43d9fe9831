#pragma once

// Where a strip's lanes are in a row, whatever its strides and its border, and how they are loaded.

#include <cstdint>

#include "hipblit/detail/kernels/strips/strip.hpp"

namespace hipblit::detail {

/// Lane i is `lane[i]` times `unit` bytes from the start of its row.
template <int Count>
struct strip_picks {
  lane_group<int, Count> lane;
  int unit;
  std::uint32_t present;  ///< a bit for each lane, unless it is to be the constant or names no row
  bool is_run;            ///< its lanes follow each other

  /// The address of each lane of the row at `start`.
  [[nodiscard]] HIPBLIT_INLINE auto in_row(address start) const {
    // Renewed, or a loop would hold each product in two more registers.
    return [this, start, bytes = renewed(unit)](int i) {
      return start + wide_product(lane.lane[i], bytes);
    };
  }

  HIPBLIT_INLINE static strip_picks evenly(int first, int step, const lane_sizes& size) {
    return {lane_group<int, Count>::from([&](int i) { return first + i; }), step, ~0U,
            step == size.src_bytes()};
  }

  /// The lanes with which a strip is loaded in one piece, for a series whose first has those
  /// `wanted`. Threads that run in step take one way together, or each way would wait for the
  /// other's loads.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE std::uint32_t whole_lanes(const Block& block, std::uint32_t wanted,
                                                         bool is_aligned,
                                                         const lane_sizes& size) const {
    const bool may_be_whole =
        is_aligned || (block.loads_unaligned && size.count << size.src_bits == chunk_bytes);
    return may_be_whole && block.all(is_run || wanted == 0) && is_run ? bit_range(0, size.count)
                                                                      : ~0U;
  }

  /// In the source.
  template <class Walk>
  HIPBLIT_INLINE static strip_picks of(const Walk& walk, const place& at, const lane_sizes& size,
                                       const strip& own) {
    const strip inside = own.interior(walk, at);
    const std::uint32_t border = own.mask() & ~inside.mask();
    const bool copies_border = walk.mode != border_mode::constant && border != 0;
    const bool is_shifted = Walk::shifts_pixels && at.pixel_shift != 0;
    const int pixel = walk.row.pixel.value;
    strip_picks found = evenly(inside.first, at.src_step, size);
    if (!copies_border) found.present = ~border;
    if (at.along.stride == pixel * at.src_step && !copies_border && !is_shifted) return found;

    // A row of single lanes may be too long for its bytes to be counted in 32 bits.
    found.unit = pixel == 1 ? at.along.stride : 1;
    found.is_run = false;
    const int index_step = pixel == 1 ? 1 : at.along.stride;
    division x = walk.row.pixel.divide(own.first + Count * pixel);
    x.quotient -= Count + (Walk::has_border ? at.along.before : 0);
    const auto advance = [&] {
      if (++x.remainder == pixel) x = {x.quotient + 1, 0};
    };
    if (!copies_border && !is_shifted) {
      found.lane = found.lane.from([&](int /*i*/) {
        const int pick = x.quotient * index_step + x.remainder * at.src_step;
        return advance(), pick;
      });
    } else if constexpr (Walk::has_border) {
      found.lane.replace_in_turn([&](int i, int /*unset*/) {
        const int index = border_stretch(x.quotient, at.along.extent, walk.mode).index;
        const int channel =
            is_shifted ? border_index(x.remainder + at.pixel_shift, pixel, walk.mode) : x.remainder;
        if (channel < 0) found.present &= ~(1U << i);
        return advance(), index * index_step + channel * at.src_step;
      });
    }
    return found;
  }
};

/// Two strips, all of whose loads are in flight together. Strip s has the lanes `wanted[s]` of
/// `picks_of(s)`, in the row at `start + s * step`. Other lanes are 0. Unless it `has_two`, the
/// second is junk from the lane at `spare`, which costs less than to ask.
template <int Count, class Block, class PicksOf>
HIPBLIT_INLINE lane_group<chunk, 2> load_strips(const Block& block, address start,
                                                std::int64_t step, bool has_two, address spare,
                                                PicksOf picks_of, const std::uint32_t (&wanted)[2],
                                                std::uint32_t whole, const lane_sizes& size) {
  using strips = lane_group<chunk, 2>;
  strips found{};
  if (wanted[0] == 0) return found;
  if (wanted[0] == whole) {
    const address first = picks_of(0).in_row(start)(0);
    found.lane[0] = load_aligned(block, first, size.count << size.src_bits);
    found.lane[1] =
        load_aligned(block, has_two ? first + step : first, size.count << size.src_bits);
    // Or AMD's compiler waits for the second after the first's store, and so for that store.
    HIPBLIT_UNROLL
    for (int i = 0; i < 8; ++i) await(found.lane[i / 4].word[i % 4]);
    return found;
  }
  strip_picks<Count> picks[] = {picks_of(0), picks_of(1)};
  if (!has_two) picks[1].unit = 0;
  with_lane(size.src_bytes(), [&](auto zero) HIPBLIT_INLINE_LAMBDA {
    using loading = lanes_in_flight<decltype(zero), Count>;
    const loading both[] = {
        loading::start(block, wanted[0], picks[0].in_row(start)),
        loading::start(block, wanted[1], picks[1].in_row(has_two ? start + step : spare))};
    found = {{both[0].packed(), both[1].packed()}};
  });
  return found;
}

}  // namespace hipblit::detail
