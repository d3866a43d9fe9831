#pragma once

// Turns a call's `on` argument into an executor.

#include <type_traits>

#include "hipblit/detail/backend/gpu.hpp"
#include "hipblit/detail/backend/host.hpp"

namespace hipblit {

/// The type of `host`.
struct host_t {};

/// As a call's `on`: run the kernels on the calling thread, on host memory, before returning.
inline constexpr host_t host{};

#if defined(HIPBLIT_GPU)
/// `hipStream_t`, or `cudaStream_t` under nvcc. A plain C++ compiler has no streams.
using stream_t = detail::stream_handle;

/// As a call's `on`: a stream on which no launch has more than so many blocks. A copy over PCIe
/// needs only a few, and with more it would slow other streams' work.
struct limited_stream {
  stream_t stream;
  int blocks;
};
#endif

namespace detail {

enum class memory_kind { host, amd, nvidia };

inline namespace HIPBLIT_BACKEND {

/// Whose memory an `on` of this type works on.
template <class On>
constexpr memory_kind memory_of() {
#if defined(HIPBLIT_CUDA)
  return std::is_same_v<On, host_t> ? memory_kind::host : memory_kind::nvidia;
#elif defined(HIPBLIT_HIP)
  return std::is_same_v<On, host_t> ? memory_kind::host : memory_kind::amd;
#else
  return memory_kind::host;
#endif
}

/// Where the current GPU finds the host's bytes from `at + low` up to `at + high`: the address that
/// stands for `at` there, or 0 if it cannot reach them.
template <class File>
address address_on_gpu([[maybe_unused]] address at, [[maybe_unused]] std::int64_t low,
                       [[maybe_unused]] std::int64_t high) {
#if defined(HIPBLIT_GPU)
  using api = runtime<File>;
  const auto mapped = [&](std::int64_t offset) {
    const address found = address_of(api::device_pointer(pointer_to<const void>(at + offset)));
    return found == 0 ? 0 : found - offset;
  };
  const address pinned = mapped(low);
  if (pinned != 0 && mapped(high - 1) == pinned) return pinned;
  int device = 0;
  if (api::current_device(device) == api::success && api::reads_pageable_memory(device)) return at;
#endif
  return 0;
}

/// For a body that `is_compiled_apart`.
template <class Body, class File>
kernel_addresses compile() {
#if defined(HIPBLIT_GPU)
  return {reinterpret_cast<const void*>(&kernel<Body>),
          reinterpret_cast<const void*>(&limited_kernel<Body>)};
#else
  return {};
#endif
}

/// An `on` that was left out. Each back end has its own type, so their files can share a program.
struct default_on {};

#if defined(HIPBLIT_GPU)
/// An `on` with another tuning than its device's, for tests and for the tuner.
struct tuned_stream {
  stream_t stream;
  const tuning* row;
};
#endif

template <class File, class On, class Work>
status with_executor([[maybe_unused]] On on, [[maybe_unused]] Work work) {
  if constexpr (std::is_same_v<On, host_t>) {
    return work(host_executor{});
  } else if constexpr (std::is_base_of_v<executor_tag, On>) {
    return work(on);
  } else if constexpr (std::is_base_of_v<executor_source, On>) {
    return on.template open<File>(work);
  } else {
#if defined(HIPBLIT_GPU)
    stream_t stream = nullptr;
    gpu_executor<File, std::is_same_v<On, limited_stream>> executor;
    if constexpr (std::is_integral_v<On>) {
      if (on != 0) return failure(errc::invalid_argument, "`on` is {}, which is not a stream", on);
    } else if constexpr (std::is_convertible_v<On, stream_t>) {
      stream = on;
    } else if constexpr (std::is_same_v<On, tuned_stream>) {
      stream = on.stream;
    } else if constexpr (std::is_same_v<On, limited_stream>) {
      if (on.blocks < 1)
        return failure(errc::invalid_argument,
                       "the stream is limited to {} blocks, but needs at least 1", on.blocks);
      stream = on.stream;
      executor.most_blocks = on.blocks;
    } else {
      static_assert(std::is_same_v<On, default_on>,
                    "hipblit: `on` must be a stream, a limited_stream or hipblit::host");
    }
    HIPBLIT_TRY(executor.open(stream));
    if constexpr (std::is_same_v<On, tuned_stream>) executor.row = *on.row;
    return work(executor);
#else
    static_assert(std::is_same_v<On, host_t>,
                  "hipblit: this file is not compiled by hipcc or nvcc, so it cannot use the GPU. "
                  "For host memory, pass hipblit::host as the last argument");
    return {};
#endif
  }
}

}  // namespace HIPBLIT_BACKEND
}  // namespace detail
}  // namespace hipblit
