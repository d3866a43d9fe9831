#pragma once

#include <hip/hip_runtime.h>

#include "hipblit/border_index.hpp"

namespace bench {

/// The peers' own border rule: the index for position `p` among `n`, or -1 for the constant.
__device__ inline int source_index(int p, int n, hipblit::border_mode how) {
  using mode = hipblit::border_mode;
  while (p < 0 || p >= n) {
    if (how == mode::constant) return -1;
    if (how == mode::replicate || n == 1) return p < 0 ? 0 : n - 1;
    if (how == mode::wrap) p += p < 0 ? n : -n;
    if (how == mode::symmetric) p = p < 0 ? -1 - p : 2 * n - 1 - p;
    if (how == mode::reflect101) p = p < 0 ? -p : 2 * n - 2 - p;
  }
  return p;
}

}  // namespace bench
