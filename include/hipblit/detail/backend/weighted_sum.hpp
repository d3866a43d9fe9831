#pragma once

// Sums of bytes times weights of up to 24 bits, four at a time. NVIDIA has dot products of bytes
// with 8 and with 16 bits, so there a weight is split in two. AMD's products select their own byte.

#include <cstdint>

#include "hipblit/detail/backend/intrinsics.hpp"

namespace hipblit::detail {

struct alignas(16) four_weights {
  std::uint32_t word[4];

  HIPBLIT_INLINE static four_weights of(const int (&weights)[4]) {
    const auto bits = [&](int i) { return static_cast<std::uint32_t>(weights[i]); };
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
    return {{pack_halves(bits(0), bits(1)), pack_halves(bits(2), bits(3)),
             pack_halves(pack_bytes(bits(0) >> 16, bits(1) >> 16),
                         pack_bytes(bits(2) >> 16, bits(3) >> 16))}};
#else
    return {{bits(0), bits(1), bits(2), bits(3)}};
#endif
  }
};

struct weighted_sum {
  int low = 0, high = 0;

  HIPBLIT_INLINE void add(std::uint32_t bytes, const four_weights& weights) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
    low = static_cast<int>(
        __dp2a_hi(weights.word[1], bytes,
                  __dp2a_lo(weights.word[0], bytes, static_cast<std::uint32_t>(low))));
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(high) : "r"(bytes), "r"(weights.word[2]));
#else
    // Renewed, or AMD's compiler fuses each product with its sum, which cannot select a byte.
    HIPBLIT_UNROLL
    for (int i = 0; i < 4; ++i)
      low += renewed(
          multiply_short(static_cast<int>(byte_of(bytes, i)), static_cast<int>(weights.word[i])));
#endif
  }

  /// The parts may wrap round, though the whole does not.
  [[nodiscard]] HIPBLIT_INLINE int value() const {
    return static_cast<int>(static_cast<std::uint32_t>(low) +
                            (static_cast<std::uint32_t>(high) << 16));
  }
};

}  // namespace hipblit::detail
