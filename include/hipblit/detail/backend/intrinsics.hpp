#pragma once

// Single instructions of the GPUs, each with its meaning spelled out for the host.

#include "hipblit/detail/backend/language.hpp"

namespace hipblit::detail {

/// The bytes of `from` as a `To`.
template <class To, class From>
HIPBLIT_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
#if defined(__CUDACC_RTC__)
  return __builtin_bit_cast(To, from);
#else
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
  return to;
#endif
}

HIPBLIT_INLINE uint32_t multiply_high(uint32_t a, uint32_t b) {
#if defined(__CUDA_ARCH__)
  return __umulhi(a, b);
#else
  return static_cast<uint32_t>(uint64_t{a} * b >> 32);
#endif
}

/// `bits` is not 0.
HIPBLIT_INLINE int leading_zeros(uint64_t bits) {
#if defined(__CUDA_ARCH__)
  return __clzll(static_cast<long long>(bits));
#else
  return __builtin_clzll(bits);
#endif
}

/// The word that starts `shift % 4` bytes into `low` and runs on into `high`.
HIPBLIT_INLINE uint32_t align_bytes(uint32_t low, uint32_t high, int shift) {
  const auto bytes = static_cast<uint32_t>(shift);
#if defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_alignbyte(high, low, bytes & 3);
#elif defined(__CUDA_ARCH__)
  return __funnelshift_r(low, high, 8 * bytes);
#else
  return static_cast<uint32_t>((uint64_t{high} << 32 | low) >> 8 * (bytes & 3));
#endif
}

/// The low bytes of `low` and `high`, side by side in the low half. The high half is junk.
HIPBLIT_INLINE uint32_t pack_bytes(uint32_t low, uint32_t high) {
#if defined(__CUDA_ARCH__)
  return __byte_perm(low, high, 0x40);
#else
  return (low & 0xff) | high << 8;
#endif
}

/// The low halves of `low` and `high`, side by side.
HIPBLIT_INLINE uint32_t pack_halves(uint32_t low, uint32_t high) {
#if defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_perm(high, low, 0x05040100);
#elif defined(__CUDA_ARCH__)
  // Unlike a byte permute, this merges with the conversions that make two halves.
  uint32_t both;
  asm("mov.b32 %0, {%1, %2};"
      : "=r"(both)
      : "h"(static_cast<uint16_t>(low)), "h"(static_cast<uint16_t>(high)));
  return both;
#else
  return (low & 0xffff) | high << 16;
#endif
}

/// Each byte of `order` is the number, from 0 to 7, of a byte of `low` and `high`.
HIPBLIT_INLINE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t order) {
#if defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_perm(high, low, order);
#elif defined(__CUDA_ARCH__)
  const uint32_t nibbles = order | order >> 4;
  return __byte_perm(low, high, (nibbles & 0xff) | (nibbles >> 8 & 0xff00));
#else
  uint32_t picked = 0;
  for (int i = 0; i < 32; i += 8)
    picked |= static_cast<uint32_t>((uint64_t{high} << 32 | low) >> 8 * (order >> i & 7) & 0xff)
              << i;
  return picked;
#endif
}

/// The greater of the low halves, beside the greater of the high ones.
HIPBLIT_INLINE uint32_t greater_halves(uint32_t a, uint32_t b) {
#if defined(__HIP_DEVICE_COMPILE__)
  using halves = uint16_t __attribute__((ext_vector_type(2)));
  return bit_cast<uint32_t>(__builtin_elementwise_max(bit_cast<halves>(a), bit_cast<halves>(b)));
#elif defined(__CUDA_ARCH__)
  return __vmaxu2(a, b);
#else
  return ((a > b ? a : b) & 0xffff0000) | ((a << 16 > b << 16 ? a : b) & 0xffff);
#endif
}

/// For factors of up to 24 bits, which AMD multiplies four times as fast.
HIPBLIT_INLINE int multiply_short(int a, int b) {
#if defined(__HIP_DEVICE_COMPILE__)
  return (a << 8 >> 8) * (b << 8 >> 8);
#else
  return a * b;
#endif
}

/// Spelled out for nvcc, which would widen a factor ahead of a loop, and then take five
/// instructions.
HIPBLIT_INLINE int64_t wide_product(int a, int b) {
#if defined(__CUDA_ARCH__)
  int64_t product;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
#else
  return int64_t{a} * b;
#endif
}

HIPBLIT_INLINE uint32_t byte_of(uint32_t word, int which) {
#if defined(__CUDA_ARCH__)
  return __byte_perm(word, 0, 0x4440U + static_cast<uint32_t>(which));
#else
  return word >> 8 * which & 0xff;
#endif
}

/// The two low bytes of `pair`, times the low and the high half of `weights`, added up.
HIPBLIT_INLINE uint32_t weigh_bytes(uint32_t pair, uint32_t weights) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  return __dp2a_lo(weights, pair, 0U);
#else
  return byte_of(pair, 0) * (weights & 0xffff) + byte_of(pair, 1) * (weights >> 16);
#endif
}

HIPBLIT_INLINE int clamped_to_byte(int value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm("min.relu.s32 %0, %0, 255;" : "+r"(value));
  return value;
#else
  return value < 0 ? 0 : (value > 255 ? 255 : value);
#endif
}

/// Shifts `word` up by two bytes, which become two numbers that are each clamped to a byte.
HIPBLIT_INLINE uint32_t push_saturated(uint32_t word, int high, int low) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 720
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(high), "r"(low));
  return word;
#else
  return word << 16 | static_cast<uint32_t>(clamped_to_byte(high) << 8 | clamped_to_byte(low));
#endif
}

/// Has the compiler take `word` as new at this point. So it waits here for a load of it, and does
/// not unpack it ahead of a loop, into registers that would then be held throughout.
template <class Word>
HIPBLIT_INLINE void renew([[maybe_unused]] Word& word) {
#if defined(__HIP_DEVICE_COMPILE__)
  asm volatile("" : "+v"(word));
#elif defined(__CUDA_ARCH__)
  if constexpr (is_same<Word, int> || is_same<Word, uint32_t>) asm volatile("" : "+r"(word));
  if constexpr (is_same<Word, int64_t> || is_same<Word, uint64_t>) asm volatile("" : "+l"(word));
#endif
}

/// What is worked out from the result stays here, and is not moved ahead of a loop or a test.
template <class Word>
HIPBLIT_INLINE Word renewed(Word word) {
  renew(word);
  return word;
}

/// Has nvcc finish working out `word` here. It would put the last step after a branch's end, or
/// repeat it in a branch, which takes more instructions.
template <class Word>
HIPBLIT_INLINE Word finished(Word word) {
#if defined(__CUDA_ARCH__) && !defined(HIPBLIT_SPECIALIZED)
  renew(word);
#endif
  return word;
}

/// Has AMD's compiler wait here for a load of `word`, and still know what it did of its bits.
HIPBLIT_INLINE void await([[maybe_unused]] const uint32_t& word) {
#if defined(__HIP_DEVICE_COMPILE__)
  asm volatile("" ::"v"(word));
#endif
}

/// For a value that all threads have alike, which can then stay in a scalar register.
HIPBLIT_INLINE int uniform(int value) {
#if defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_readfirstlane(value);
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_max_sync(~0U, value);
#else
  return value;
#endif
}

/// Whether a few registers more cost a kernel its occupancy.
#if defined(__CUDA_ARCH__)
inline constexpr bool has_few_registers = true;
#else
inline constexpr bool has_few_registers = false;
#endif

/// Frees the registers of a value that only some threads will load anew. AMD would first wait for
/// all its stores.
template <class T>
HIPBLIT_INLINE void forget([[maybe_unused]] T& value) {
  if constexpr (has_few_registers) value = {};
}

/// 4 or 8 bytes of a kernel's arguments, where neighbouring threads may want different ones.
/// NVIDIA's constant cache would serve those one at a time, so this goes through the data cache.
template <class T>
HIPBLIT_INLINE T read_scattered(const T& argument) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  if constexpr (sizeof(T) == 4) {
    uint32_t bits = 0;
    asm("ld.b32 %0, [%1];" : "=r"(bits) : "l"(&argument));
    return bit_cast<T>(bits);
  } else {
    uint64_t bits = 0;
    asm("ld.b64 %0, [%1];" : "=l"(bits) : "l"(&argument));
    return bit_cast<T>(bits);
  }
#else
  return argument;
#endif
}

}  // namespace hipblit::detail
