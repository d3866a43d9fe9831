#pragma once

// Launches of kernels that were loaded at run time. On NVIDIA this is the driver's interface, which
// a program must link only if it makes such a launch.

#include <cstddef>

#include "hipblit/detail/backend/gpu.hpp"

#if defined(HIPBLIT_CUDA)
#include <cuda.h>
#endif

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

#if defined(HIPBLIT_HIP)

using module_function = hipFunction_t;

template <class File>
status launch_module(module_function function, dim3 blocks, dim3 threads, unsigned shared_bytes,
                     stream_handle on, void* buffer, std::size_t size) {
#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
  // HIP redirects its other launches in such a file, but not this one.
  if (on == nullptr) on = hipStreamPerThread;
#endif
#if HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR < 506
  // These versions would run the kernel at once, and leave it out of the graph.
  if (runtime<File>::is_captured(on))
    return {errc::invalid_argument,
            "the stream is being captured, and HIP before 5.6 cannot capture a module's kernel"};
#endif
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, buffer, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  return runtime_status<File>(
      "the launch",
      hipModuleLaunchKernel(function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
                            shared_bytes, on, nullptr, size > 0 ? extra : nullptr));
}

#elif defined(HIPBLIT_CUDA)

using module_function = CUfunction;

template <class File>
status launch_module(module_function function, dim3 blocks, dim3 threads, unsigned shared_bytes,
                     stream_handle on, void* buffer, std::size_t size) {
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  const CUresult code =
      cuLaunchKernel(function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
                     shared_bytes, on, nullptr, size > 0 ? extra : nullptr);
  if (code == CUDA_SUCCESS) return {};
  const char* text = nullptr;
  if (cuGetErrorString(code, &text) != CUDA_SUCCESS) text = "unknown error";
  return failure(errc::runtime, "the launch failed: {} (error {})", text, static_cast<int>(code));
}

#else
#error "hipblit: launch_kernel.hpp needs hipcc or nvcc"
#endif

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail
