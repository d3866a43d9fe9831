#pragma once

#include "hipblit/detail/backend/gpu.hpp"

#if defined(HIPBLIT_GPU)

namespace hipblit::detail {

/// Keeps its stream busy for about so many cycles, so that the launches behind it queue up.
template <class File = void>
static __global__ void pause_kernel(long long cycles) {
#if defined(HIPBLIT_HIP)
  // RDNA 3 counts cycles in only 20 bits. A sleep of 16 takes 1,024 of them.
  for (; cycles > 0; cycles -= 1024) __builtin_amdgcn_s_sleep(16);
#else
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
#endif
}

}  // namespace hipblit::detail

#endif
