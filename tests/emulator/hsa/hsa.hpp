#pragma once

// What the files that stand in for libhsa-runtime64 share. Each defines some of its C functions,
// with as much of their meaning as HIP 5.2 and 6.3 rely on.

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <functional>
#include <vector>

#include "tests/emulator/wavefront.hpp"

namespace emulator {

inline constexpr hsa_status_t success = HSA_STATUS_SUCCESS;
inline constexpr hsa_status_t unknown_attribute = HSA_STATUS_ERROR_INVALID_ARGUMENT;

inline constexpr hsa_agent_t cpu_agent{1};
inline constexpr hsa_agent_t gpu_agent{2};
inline constexpr u64 device_memory_bytes = u64{3} << 30;

/// Answers a query, whose caller knows the type.
template <class T>
hsa_status_t answer(void* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
  return success;
}

template <class Handle, class T>
Handle handle_of(T* object) {
  return {reinterpret_cast<u64>(object)};
}

template <class T, class Handle>
T& object_of(Handle handle) {
  return *reinterpret_cast<T*>(handle.handle);  // NOLINT(performance-no-int-to-ptr)
}

u64 nanoseconds();

/// Starts the thread that plays the GPU, and the one that calls signals' handlers.
void start_threads();

/// Has the GPU's thread do `work` once all of `after` are 0, and then lower `done`.
void enqueue(std::function<void()> work, std::vector<hsa_signal_t> after, hsa_signal_t done);

/// Finds the packet's kernel, and runs it.
void run_kernel(const hsa_kernel_dispatch_packet_t& packet);

}  // namespace emulator
