#pragma once

// Single instructions of the GPUs, each with its meaning spelled out for the host.

#include <cstdint>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit::detail {

/// The bytes of `from` as a `To`.
template <class To, class From>
HIPBLIT_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
  return to;
}

HIPBLIT_INLINE std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
#if defined(HIPBLIT_DEVICE_PASS)
  return __umulhi(a, b);
#else
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
#endif
}

HIPBLIT_INLINE int count_bits(std::uint32_t bits) {
#if defined(__CUDA_ARCH__)
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// The word that starts `shift % 4` bytes into `low` and runs on into `high`.
HIPBLIT_INLINE std::uint32_t align_bytes(std::uint32_t low, std::uint32_t high, int shift) {
  const auto bytes = static_cast<std::uint32_t>(shift);
#if defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_alignbyte(high, low, bytes & 3);
#elif defined(__CUDA_ARCH__)
  return __funnelshift_r(low, high, 8 * bytes);
#else
  return static_cast<std::uint32_t>((std::uint64_t{high} << 32 | low) >> 8 * (bytes & 3));
#endif
}

/// The low bytes of `low` and `high`, side by side in the low half. The high half is junk.
HIPBLIT_INLINE std::uint32_t pack_bytes(std::uint32_t low, std::uint32_t high) {
#if defined(__CUDA_ARCH__)
  return __byte_perm(low, high, 0x40);
#else
  return (low & 0xff) | high << 8;
#endif
}

/// The low halves of `low` and `high`, side by side.
HIPBLIT_INLINE std::uint32_t pack_halves(std::uint32_t low, std::uint32_t high) {
#if defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_perm(high, low, 0x05040100);
#elif defined(__CUDA_ARCH__)
  // Unlike a byte permute, this merges with the conversions that make two halves.
  std::uint32_t both;
  asm("mov.b32 %0, {%1, %2};"
      : "=r"(both)
      : "h"(static_cast<std::uint16_t>(low)), "h"(static_cast<std::uint16_t>(high)));
  return both;
#else
  return (low & 0xffff) | high << 16;
#endif
}

/// Has the compiler take `word` as new at this point. So it waits here for a load of it, and does
/// not unpack it ahead of a loop, into registers that would then be held throughout.
HIPBLIT_INLINE void renew([[maybe_unused]] std::uint32_t& word) {
#if defined(__HIP_DEVICE_COMPILE__)
  asm volatile("" : "+v"(word));
#elif defined(__CUDA_ARCH__)
  asm volatile("" : "+r"(word));
#endif
}

/// Frees the registers of a value that only some threads will load anew. Not on AMD, which has
/// registers to spare, and would first wait for all its stores.
template <class T>
HIPBLIT_INLINE void forget([[maybe_unused]] T& value) {
#if defined(__CUDA_ARCH__)
  value = {};
#endif
}

/// A word of a kernel's arguments, where neighbouring threads may want different words. NVIDIA's
/// constant cache would serve those one at a time, so this goes through the data cache.
HIPBLIT_INLINE int read_scattered(const int& argument) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  int value = 0;
  asm("ld.s32 %0, [%1];" : "=r"(value) : "l"(&argument));
  return value;
#else
  return argument;
#endif
}

}  // namespace hipblit::detail
