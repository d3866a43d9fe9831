#pragma once

#include <hip/hip_runtime.h>

namespace support {

/// Keeps its stream busy for about so many cycles, so that what follows queues up.
static __global__ void hold_stream(long long cycles) {
#if defined(__HIP__)
  // RDNA 3 counts cycles in only 20 bits. A sleep of 16 takes 1,024 of them.
  for (; cycles > 0; cycles -= 1024) __builtin_amdgcn_s_sleep(16);
#else
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
#endif
}

}  // namespace support
