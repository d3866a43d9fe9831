#pragma once

// All that one instruction can read or change.

#include <cstdint>
#include <cstring>
#include <deque>
#include <stdexcept>
#include <vector>

#include "counts.hpp"

namespace emulator {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using f16 = _Float16;

/// Something that no correct kernel does, or that the emulator lacks. It ends the program.
struct fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The `T` in the low bytes of `bits`.
template <class T>
T from_bits(u64 bits) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(bits);
  } else {
    using word =
        std::conditional_t<sizeof(T) == 2, u16, std::conditional_t<sizeof(T) == 4, u32, u64>>;
    return __builtin_bit_cast(T, static_cast<word>(bits));
  }
}

template <class T>
u64 to_bits(T value) {
  using word =
      std::conditional_t<sizeof(T) == 2, u16, std::conditional_t<sizeof(T) == 4, u32, u64>>;
  return __builtin_bit_cast(word, value);
}

inline constexpr int max_lanes = 64;

/// One vector register: a word for each lane.
struct alignas(64) row {
  u32 lane[max_lanes];
};

/// Scalar registers that have names.
enum : int { vcc = 106, first_ttmp = 108, m0 = 124, exec = 126, scc = 128, scalar_registers };
/// The accumulation registers follow the vector ones.
enum : int { first_accumulator = 256, vector_registers = 512 };
/// The top 16 bits of a flat address that is not global.
enum : int { scratch_aperture = 1, shared_aperture = 2 };

struct wavefront {
  enum class state { running, at_barrier, ended };
  enum class access { load, store };

  row v[vector_registers];
  u32 s[scalar_registers];
  u64 pc;  ///< of the next instruction
  state now;
  int lanes;

  std::vector<u8>* shared;
  std::vector<u8> scratch;  ///< each lane's in turn
  std::size_t lane_scratch_bytes;
  std::deque<access> in_flight;  ///< global accesses that have not been waited for, oldest first
  counts* counted;

  /// A bit for each lane, from `vcc`, `exec` or a register like them.
  [[nodiscard]] u64 mask(int index) const {
    return s[index] | (lanes == 64 ? u64{s[index + 1]} << 32 : 0);
  }
  void set_mask(int index, u64 bits) {
    std::memcpy(&s[index], &bits, static_cast<std::size_t>(lanes / 8));
  }

  template <class F>
  void for_each_active_lane(F f) const {
    for (u64 left = mask(exec); left != 0; left &= left - 1) f(__builtin_ctzll(left));
  }
};

}  // namespace emulator
