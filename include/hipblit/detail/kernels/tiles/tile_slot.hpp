#pragma once

#include <cstdint>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/kernels/chunks.hpp"

namespace hipblit::detail {

/// One aligned chunk of global memory in each tile of a series, or some bytes of it.
struct tile_slot {
  static constexpr std::uint32_t partial = 1, whole = 2;

  // A `base` or a `step` that a block's slots share takes none of a thread's registers.
  address base = 0;
  std::uint32_t offset = 0;  ///< in chunks, with a sign
  int step = 0;              ///< in chunks, to the next tile
  /// The rest, in one register. From the top: channel, from, to, a place in shared memory, and in
  /// the place's two spare bits one of the above, or neither if the slot is idle.
  std::uint32_t packed = 0;

  /// An idle slot that starts `at` a chunk, and is within 2^31 chunks of `origin` in every tile.
  HIPBLIT_INLINE static tile_slot relative_to(address origin, address at, int step_bytes) {
    const address base = origin - misalignment(origin);
    auto offset = static_cast<std::uint32_t>((at - base) >> 4);
    renew(offset);  // or its 64-bit terms are held until it is used
    return {base, offset, step_bytes >> 4};
  }

  [[nodiscard]] HIPBLIT_INLINE address at(int tiles_on = 0) const {
    const int chunks = to_int(offset + static_cast<std::uint32_t>(tiles_on * step));
    return base + std::int64_t{chunks} * chunk_bytes;
  }

  /// Bytes `from` up to `to` may reach past the chunk, or miss it.
  HIPBLIT_INLINE void cover(int from, int to) {
    from = greater(from, 0);
    to = lesser(to, chunk_bytes);
    const std::uint32_t some =
        from < to ? static_cast<std::uint32_t>(from << 20 | (to - 1) << 16) | partial : 0;
    packed |= to - from == chunk_bytes ? whole : some;
  }

  /// Covers what lies from `low` up to `high`, for a slot that starts at `first`.
  HIPBLIT_INLINE void cover_within(address first, address low, address high) {
    if (first >= low && first <= high - chunk_bytes) {
      packed |= whole;
    } else {
      cover(to_int(clamped(low - first, 0, chunk_bytes)),
            to_int(clamped(high - first, 0, chunk_bytes)));
    }
  }

  HIPBLIT_INLINE void set_channel(int channel) {
    packed |= static_cast<std::uint32_t>(channel) << 24;
  }
  /// A store has no place in the image, and keeps there which byte of the constant it starts at.
  HIPBLIT_INLINE void set_constant_byte(int byte) {
    packed |= static_cast<std::uint32_t>(4 * byte);
  }

  [[nodiscard]] HIPBLIT_INLINE bool is(std::uint32_t kinds) const { return (packed & kinds) != 0; }
  [[nodiscard]] HIPBLIT_INLINE bool is_idle() const { return !is(whole | partial); }
  [[nodiscard]] HIPBLIT_INLINE int channel() const { return to_int(packed >> 24); }
  [[nodiscard]] HIPBLIT_INLINE int from() const { return to_int(packed >> 20 & 15); }
  [[nodiscard]] HIPBLIT_INLINE int to() const { return to_int(packed >> 16 & 15) + 1; }
  [[nodiscard]] HIPBLIT_INLINE int place() const { return to_int(packed & 0xfffc); }
  [[nodiscard]] HIPBLIT_INLINE int constant_byte() const { return place() >> 2; }
};

/// What a block's slots lie in.
enum class tile_views {
  one,
  several,  ///< they share no base or step, so fewer of them fit
  indexed,  ///< one, of a gather or a scatter, which may leave lanes of a chunk unwritten
};

/// As many slots as fit a thread's registers. Stores of bytes hold the most picks. Spare loads
/// serve overhangs, steps and misaligned spans.
struct thread_slots {
  int loads, stores;

  /// Lanes that stay as they are take the slots of bytes, whatever their size.
  static constexpr thread_slots of(std::int64_t source_lane, std::int64_t dest_lane,
                                   tile_views views) {
    if (views == tile_views::several) return {2, 2};
    // Such a tile loads all of an axis, so it should store as much.
    if (views == tile_views::indexed && source_lane == dest_lane) return {4, 4};
    // By the source's lane, then the destination's: 1, 2, 4 and 8 bytes.
    constexpr thread_slots by_lanes[4][4] = {{{4, 2}, {3, 3}, {3, 4}, {3, 4}},
                                             {{4, 2}, {4, 3}, {3, 4}, {3, 4}},
                                             {{5, 1}, {5, 2}, {4, 3}, {3, 4}},
                                             {{5, 1}, {5, 1}, {5, 2}, {4, 3}}};
    return by_lanes[__builtin_ctz(static_cast<unsigned>(source_lane))]
                   [__builtin_ctz(static_cast<unsigned>(dest_lane))];
  }
};

/// The size of a destination's lanes. A conversion's types fix it. Otherwise it is the widest of 1,
/// 2 and 4 bytes that suits a launch, and one kernel serves all three.
template <class PickOp>
struct lane_size {
  static constexpr int least_bits = __builtin_ctz(sizeof(typename PickOp::dest_lane));

  int chosen_bits;

  static lane_size of(int bytes) { return {__builtin_ctz(static_cast<unsigned>(bytes))}; }

  [[nodiscard]] HIPBLIT_INLINE int bytes() const { return 1 << bits(); }
  [[nodiscard]] HIPBLIT_INLINE int lanes_in(int size) const { return size >> bits(); }

 private:
  [[nodiscard]] HIPBLIT_INLINE int bits() const {
    return PickOp::converts ? +least_bits : +chosen_bits;
  }
};

}  // namespace hipblit::detail
