#pragma once

// Runs kernel bodies on a GPU of either vendor, through one __global__ function, or a second if
// the number of blocks is limited.

#include <atomic>
#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/amd.hpp"
#include "hipblit/detail/backend/gpu_block.hpp"
#include "hipblit/detail/backend/nvidia.hpp"
#include "hipblit/status.hpp"

#if defined(HIPBLIT_GPU)

namespace hipblit::detail {

/// Static, so that each file has its own, built for its architectures. The name is kept short,
/// since every 100 letters of it cost CUDA 150 ns in each launch.
template <class Body>
static __global__ HIPBLIT_KERNEL_BOUNDS(Body) void kernel(
    HIPBLIT_KERNEL_ARGUMENT arguments<Body> parameter) {
  HIPBLIT_IN_PLACE(parameter).run();
}

template <class Body>
struct limited_arguments {
  unsigned launched;  ///< blocks, which take the body's in turn
  bool uses_shared;
  arguments<Body> all;
};

template <class Body>
static __global__ __launch_bounds__(most_threads<Body>) void limited_kernel(
    HIPBLIT_KERNEL_ARGUMENT limited_arguments<Body> parameter) {
  const limited_arguments<Body>& given = HIPBLIT_IN_PLACE(parameter);
  const arguments<Body>& all = given.all;
  for (unsigned number = blockIdx.x; number < all.blocks; number += given.launched) {
    all.body(gpu_block{{all.streaming}, all.first_block + number});
    if (given.uses_shared) __syncthreads();
  }
}

inline namespace HIPBLIT_BACKEND {

/// Uses each call's own result: the runtime's "last error" may be someone else's.
template <class File>
HIPBLIT_OUT_OF_LINE status runtime_status(const char* doing, typename runtime<File>::error code) {
  if (code == runtime<File>::success) return {};
  return failure(errc::runtime, "{} failed: {} (error {})", doing, runtime<File>::describe(code),
                 static_cast<int>(code));
}

template <class File, bool Limited = false>
struct gpu_executor : executor_tag {
  using api = runtime<File>;

  stream_handle stream = nullptr;
  int device = 0;
  tuning row;
  int most_blocks = 0;  ///< in a launch, if `Limited`

  /// Finds the current device and its tuning, which is looked up once for each device.
  status open(stream_handle on) {
    constexpr int cached_devices = 16;
    enum : int { unknown, being_written, known };
    static std::atomic<int> states[cached_devices];
    static tuning rows[cached_devices];

    stream = on;
    typename api::error code = api::current_device(device);
    const bool has_slot = code == api::success && device < cached_devices;
    if (has_slot && states[device].load(std::memory_order_acquire) == known) {
      row = rows[device];
      return {};
    }
    if (code == api::success) code = api::find_tuning(device, row);
    if (int state = unknown; has_slot && code == api::success &&
                             states[device].compare_exchange_strong(state, being_written)) {
      rows[device] = row;
      states[device].store(known, std::memory_order_release);
    }
    return runtime_status<File>("finding the GPU", code);
  }

  [[nodiscard]] const tuning& tuned() const { return row; }
  [[nodiscard]] int device_number() const { return device; }

  [[nodiscard]] access access_to([[maybe_unused]] address at) const {
#if defined(HIPBLIT_CHECK_POINTERS)
    const address on_device = address_of(api::device_pointer(pointer_to<const void>(at)));
    if (on_device != at && !api::reads_pageable_memory(device)) {
      return on_device == 0 ? access::denied : access::at_another_address;
    }
#endif
    return access::granted;
  }

  template <class Body>
  status launch(const Body& body, const grid& blocks) const {
    arguments<Body> given = arguments_for(body, blocks);
    if constexpr (Limited) {
      const grid few{0, blocks.blocks < most_blocks ? blocks.blocks : most_blocks,
                     blocks.shared_bytes, blocks.threads};
      limited_arguments<Body> limited{static_cast<unsigned>(few.blocks), few.shared_bytes > 0,
                                      given};
      return start(kernel_of(body), limited, few);
    } else {
      return start(kernel_of(body), given, blocks);
    }
  }

 protected:
  template <class Body>
  [[nodiscard]] arguments<Body> arguments_for(const Body& body, const grid& blocks) const {
    const auto count = static_cast<unsigned>(blocks.blocks);
    return {blocks.first,
            blocks.order == launch_order::waiting ? 0 : count,
            count,
            blocks.admits_next,
            may_stream<Body> && row.streams && blocks.outgrows_cache,
            order_for_dies(blocks.blocks, row.dies, row.die_blocks),
            body};
  }

 private:
  template <class Body>
  static const void* kernel_of([[maybe_unused]] const Body& body) {
    if constexpr (is_compiled_apart<Body>) {
      return Limited ? body.compiled.limited : body.compiled.whole;
    } else if constexpr (Limited) {
      return reinterpret_cast<const void*>(&limited_kernel<Body>);
    } else {
      return reinterpret_cast<const void*>(&kernel<Body>);
    }
  }

  template <class Arguments>
  status start(const void* function, Arguments& given, const grid& blocks) const {
    static_assert(sizeof given <= max_argument_bytes);
    if (function == nullptr) {
      return {errc::invalid_argument,
              "the conversion was made in a file that has no GPU compiler, so it has no kernel"};
    }
    void* pointers[] = {&given};
    return runtime_status<File>("the launch", api::launch(function, blocks, pointers, stream));
  }
};

}  // namespace HIPBLIT_BACKEND
}  // namespace hipblit::detail

#endif
