#pragma once

// What a `structural` array is in a specialised kernel.

#include "hipblit/detail/backend/intrinsics.hpp"

namespace hipblit::detail {

/// An array of which some words are constants, and the rest are arguments. Each of `Known` has a
/// word's number in its high half, and its value in its low half.
template <class T, int Count, uint64_t... Known>
struct partly_known {
  T given[Count];

  [[nodiscard]] HIPBLIT_INLINE T operator[](int i) const {
    constexpr int words = sizeof(T) / 4;
    struct alignas(T) bits {
      uint32_t word[words];
    };
    auto own = bit_cast<bits>(given[i]);
    ((i == (Known >> 32) / words ? own.word[(Known >> 32) % words] = static_cast<uint32_t>(Known)
                                 : 0),
     ...);
    return bit_cast<T>(own);
  }
};

}  // namespace hipblit::detail
