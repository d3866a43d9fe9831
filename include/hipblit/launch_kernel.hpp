#pragma once

// Not part of hipblit.hpp: it needs a GPU compiler, and on NVIDIA its callers link the driver
// library.

#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/detail/backend/module.hpp"
#include "hipblit/kernel_args.hpp"

namespace hipblit {

/// `hipFunction_t`, or `CUfunction` under nvcc.
using function_t = detail::module_function;

/// Launches a module's kernel with packed arguments, which are copied before this returns.
/// It is static because the meaning of a null stream depends on the calling file's flags.
static inline status launch_kernel(function_t function, dim3 blocks, dim3 threads,
                                   const kernel_args& arguments, unsigned shared_bytes = 0,
                                   stream_t on = nullptr) {
  if (!arguments.ok()) return arguments.status();
  if (function == nullptr) return {errc::invalid_argument, "launch_kernel: the function is null"};
  void* buffer = const_cast<void*>(arguments.data());
  return detail::attributed(
      "launch_kernel", detail::launch_module<detail::this_file>(
                           function, blocks, threads, shared_bytes, on, buffer, arguments.size()));
}

}  // namespace hipblit
