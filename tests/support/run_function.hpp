#pragma once

// Calls a user's own function object for 0 to count - 1, in a loop or in a kernel.

#include "support/memory.hpp"

namespace test {

template <class F>
void run_function(support::on_host /*place*/, int count, F f) {
  for (int i = 0; i < count; ++i) f(i);
}

#if defined(HIPBLIT_GPU)
template <class F>
__global__ void function_kernel(F f) {
  f(static_cast<int>(blockIdx.x));
}

template <class F>
void run_function(support::on_gpu /*place*/, int count, F f) {
  function_kernel<<<static_cast<unsigned>(count), 1>>>(f);
  support::check(hipGetLastError());
}
#endif

}  // namespace test
