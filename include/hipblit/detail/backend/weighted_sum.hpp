#pragma once

// Sums of bytes times weights of up to 23 bits, four at a time. Dot products take 8 or 16 bits of a
// weight, so each is split in parts. Those of AMD's CDNA take signed bytes, so there 128 is taken
// from each byte, and its share is added again. Elsewhere each product selects its own byte.

#include "hipblit/detail/backend/intrinsics.hpp"

#if defined(__HIP_DEVICE_COMPILE__) && \
    (defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__))
#define HIPBLIT_SIGNED_DOT_PRODUCTS 1
#endif

namespace hipblit::detail {

/// Four bytes, as `weighted_sums` takes them.
HIPBLIT_INLINE uint32_t as_samples(uint32_t bytes) {
#if defined(HIPBLIT_SIGNED_DOT_PRODUCTS)
  return bytes ^ 0x80808080U;
#else
  return bytes;
#endif
}

struct alignas(16) four_weights {
  uint32_t word[4];

  HIPBLIT_INLINE static four_weights of(const int (&weights)[4]) {
    const auto bits = [&](int i) { return static_cast<uint32_t>(weights[i]); };
    [[maybe_unused]] const auto gathered = [](auto byte) {
      return pack_halves(pack_bytes(byte(0), byte(1)), pack_bytes(byte(2), byte(3)));
    };
#if defined(HIPBLIT_SIGNED_DOT_PRODUCTS)
    const auto digits = [&](int shift) {
      return gathered([&](int i) { return ((bits(i) + 0x8080) ^ 0x8080) >> shift; });
    };
    return {{digits(0), digits(8), digits(16), 128 * (bits(0) + bits(1) + bits(2) + bits(3))}};
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
    return {{pack_halves(bits(0), bits(1)), pack_halves(bits(2), bits(3)),
             gathered([&](int i) { return bits(i) >> 16; })}};
#else
    return {{bits(0), bits(1), bits(2), bits(3)}};
#endif
  }
};

/// So many sums that have the same weights. Their parts may wrap round, though the whole does not.
template <int Count>
struct weighted_sums {
  int low[Count], middle[Count] = {}, high[Count] = {};
  uint32_t shared = 0;

  HIPBLIT_INLINE void add(const uint32_t (&samples)[Count], const four_weights& weights) {
    HIPBLIT_EACH(i, Count) {
#if defined(HIPBLIT_SIGNED_DOT_PRODUCTS)
      const auto dot = [&](int part, int sum) {
        return __builtin_amdgcn_sdot4(static_cast<int>(samples[i]),
                                      static_cast<int>(weights.word[part]), sum, false);
      };
      low[i] = dot(0, low[i]), middle[i] = dot(1, middle[i]), high[i] = dot(2, high[i]);
      if (i == 0) shared += weights.word[3];
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
      low[i] = static_cast<int>(
          __dp2a_hi(weights.word[1], samples[i],
                    __dp2a_lo(weights.word[0], samples[i], static_cast<uint32_t>(low[i]))));
      asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(high[i]) : "r"(samples[i]), "r"(weights.word[2]));
#else
      // Renewed, or AMD's compiler fuses each product with its sum, which cannot select a byte.
      HIPBLIT_EACH(b, 4) {
        low[i] += renewed(multiply_short(static_cast<int>(byte_of(samples[i], b)),
                                         static_cast<int>(weights.word[b])));
      }
#endif
    }
  }

  [[nodiscard]] HIPBLIT_INLINE int value(int i) const {
    const auto part = [](int sum, int shift) { return static_cast<uint32_t>(sum) << shift; };
    return static_cast<int>(part(low[i], 0) + shared + part(middle[i], 8) + part(high[i], 16));
  }
};

}  // namespace hipblit::detail
