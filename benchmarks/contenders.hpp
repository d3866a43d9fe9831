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

namespace hipblit {
class specializer;
}

namespace bench {

using action = std::function<void()>;

/// The arenas that a workload's offsets refer to.
struct arenas {
  std::uint8_t* dst;
  const std::uint8_t* src;
  const void* indices = nullptr;
  const float* scales = nullptr;  ///< or bytes, of e8m0
};

/// Lays a job out in arenas that do not exist, to see what it would launch.
inline arenas imagined_arenas(workload& job) {
  job.lay_out_destinations();
  lay_out(job.srcs, job.element);
  const auto at = [](std::int64_t i) { return hipblit::detail::pointer_to<std::uint8_t>(i << 44); };
  return {at(1), at(2), at(3), reinterpret_cast<const float*>(at(4))};
}

/// A batch's three arrays, on the device.
struct batch_arrays {
  support::buffer<void*> dsts;
  support::buffer<const void*> srcs;
  support::buffer<std::size_t> sizes;

  batch_arrays(const workload& job, arenas at)
      : dsts(job.entries.size()), srcs(job.entries.size()), sizes(job.entries.size()) {
    std::vector<void*> to;
    std::vector<const void*> from;
    std::vector<std::size_t> bytes;
    for (const batch_entry& entry : job.entries) {
      to.push_back(at.dst + entry.dst);
      from.push_back(at.src + entry.src);
      bytes.push_back(static_cast<std::size_t>(entry.size));
    }
    dsts.write(to);
    srcs.write(from);
    sizes.write(bytes);
  }
};

/// All are empty for a job that the headers have no call for.
struct timed_calls {
  action planned;   ///< runs a plan
  action one_shot;  ///< plans and runs
  action planning;  ///< all of a one-shot call but its launches
};

struct library_calls : timed_calls {
  /// What the plan would launch with any tuning. It needs no GPU.
  std::function<hipblit::tiling(const hipblit::detail::tuning&)> tiling;
  /// Gives `planned`, through a specializer that must outlive it.
  std::function<action(const hipblit::specializer&)> specialized;
};

/// With the device's own tuning, unless another is given, which must outlive the calls.
library_calls with_hipblit(const workload& job, arenas at,
                           const hipblit::detail::tuning* tuned = nullptr);

/// The same for a job that does not convert, and for each of `pair_types`. Each has a file of its
/// own, so that they compile side by side.
library_calls without_conversion(const workload& job, arenas at,
                                 const hipblit::detail::tuning* tuned);
template <std::size_t Pair>
library_calls with_conversion(const workload& job, arenas at, const hipblit::detail::tuning* tuned);

/// The one function of a module that was built from another commit's headers.
extern "C" [[gnu::visibility("default")]] void with_earlier_hipblit(const workload& job, arenas at,
                                                                    timed_calls& made);

/// One thread for each element. It shares no code with hipblit, and is also the reference.
action with_naive_kernel(const workload& job, arenas at);

/// Sets a byte of `marks` for each sector of an arena that the job touches.
void mark_sectors(const workload& job, arenas at, std::uint8_t* dst_marks, std::uint8_t* src_marks);

/// A border kernel for each pixel format, with a thread for each pixel, as in rocCV.
action with_pixel_kernel(const workload& job, arenas at);

using contender = action (*)(const workload&, arenas);

struct peer {
  const char* name;
  /// Null if the peer is absent. Gives an empty action for a workload that the peer has no call
  /// for.
  contender prepare;
};

std::vector<peer> native_peers();

}  // namespace bench
