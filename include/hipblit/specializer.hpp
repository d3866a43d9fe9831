#pragma once

// Not part of hipblit.hpp: its callers link hipRTC, or NVRTC.

#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/detail/specialize/executor.hpp"

namespace hipblit {

/// Compiles the library's kernels for the calls at hand, and keeps the quickest on this GPU.
/// Many threads and devices may share one. It owns its kernels, so it must outlive the graphs that
/// captured them. Its destructor waits for its devices, and must not run during a capture.
class specializer {
 public:
  /// It compiles at most so many `candidates` for each kind of call. With 1 it takes the rules'
  /// choice, and times nothing.
  explicit specializer(int candidates = 8) : store_(candidates) {}

  /// As a call's `on`. The first call of a kind compiles, times and waits; later ones do not.
  [[nodiscard]] detail::specialized_stream on(stream_t stream = nullptr) const {
    return {{}, &store_, stream};
  }

  /// How many kernels it has. It stops compiling at 1,024.
  [[nodiscard]] int compiled() const { return store_.compiled(); }

  /// Why a general kernel last ran because a specialised one could not; or success.
  [[nodiscard]] status last_problem() const { return store_.last_problem(); }

 private:
  mutable detail::kernel_store store_;
};

}  // namespace hipblit
