#pragma once

// What host code needs beside language.hpp: the GPU runtime's header, and how planning is compiled.

#include "hipblit/detail/backend/language.hpp"

#if defined(HIPBLIT_HIP)
#include <hip/hip_runtime.h>
#elif defined(HIPBLIT_CUDA)
#include <cuda_runtime.h>
#endif

// For planning code, which runs once for each launch. Optimised for speed and inlined everywhere,
// it would take longer to compile than the kernels do.
#define HIPBLIT_OUT_OF_LINE [[gnu::cold]] __attribute__((noinline))
// For the part of it that every small call takes, where the host's time counts.
#define HIPBLIT_FOR_SPEED __attribute__((noinline))

namespace hipblit::detail {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

/// Another type in each source file. What a launch means depends on the file's flags: the kernel's
/// architectures, the default stream, and hipblit's macros. So every function that can reach one
/// takes this as a template argument, and the linker never merges two files' copies of it.
struct this_file {};

}  // namespace
}  // namespace hipblit::detail
