#pragma once

// The ways to carry out a workload. Each gives a function that enqueues it on the null stream.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/tiling.hpp"
#include "support/memory.hpp"
#include "workload.hpp"

namespace bench {

using action = std::function<void()>;

/// The arenas that a workload's offsets refer to.
struct arenas {
  std::uint8_t* dst;
  const std::uint8_t* src;
};

/// A batch's three arrays, on the device.
struct batch_arrays {
  support::buffer<void*> dsts;
  support::buffer<const void*> srcs;
  support::buffer<std::size_t> sizes;

  batch_arrays(const workload& job, arenas at);
};

/// Calls `f` with a value each of a conversion's destination and source types.
template <class F, class Half>
auto with_types(const workload& job, F f, Half half) {
  const std::uint8_t byte = 0;
  if (job.element == 1) return job.dst_element == 2 ? f(half, byte) : f(0.0F, byte);
  if (job.element == 2) return f(0.0F, half);
  return job.dst_element == 2 ? f(half, 0.0F) : f(byte, 0.0F);
}

struct library_calls {
  action planned;   ///< runs a plan
  action one_shot;  ///< plans and runs
  action planning;  ///< all of a one-shot call but its launches
  hipblit::tiling tiling;
};

/// With the device's own tuning, unless another is given.
library_calls with_hipblit(const workload& job, arenas at,
                           const hipblit::detail::tuning* tuned = nullptr);

/// One thread for each element. It shares no code with hipblit, and is also the reference.
action with_naive_kernel(const workload& job, arenas at);

/// A border kernel for each pixel format, with a thread for each pixel, as in rocCV.
action with_pixel_kernel(const workload& job, arenas at);

/// The reference for a workload that has indices: a thread for each pixel of a crop, and otherwise
/// for each 16 bytes, or fewer if rows are not multiples of that.
action with_lookup_kernel(const workload& job, arenas at, hipStream_t stream = nullptr);

using contender = action (*)(const workload&, arenas);

struct peer {
  const char* name;
  /// Null if the peer is absent. Gives an empty action for a workload that the peer has no call
  /// for.
  contender prepare;
};

std::vector<peer> native_peers();

}  // namespace bench
