#pragma once

// The one plan template. Its `Work` is what a plan remembers, and has:
//   run(launcher, pointers...)  checks the pointers, and launches
//   rehearse(launcher)          launches as a run would, on memory that is never touched

#include <cstdint>

#include "hipblit/detail/backend/dispatch.hpp"
#include "hipblit/detail/launch/launcher.hpp"
#include "hipblit/detail/support/internal.hpp"
#include "hipblit/status.hpp"
#include "hipblit/tiling.hpp"

namespace hipblit::detail {

/// An executor that runs nothing, and notes what it was asked to launch.
struct tiling_recorder : executor_tag {
  tiling* noted;
  const tuning* row;

  [[nodiscard]] const tuning& tuned() const { return *row; }
  static access access_to(address /*at*/) { return access::granted; }

  void note_traffic(double bytes) const {
    noted->expected_microseconds = bytes / row->bandwidth / 1000;
  }

  template <class Body>
  status launch(const Body& /*body*/, const grid& blocks) const {
    noted->launches = lesser(noted->launches, INT32_MAX - 1) + 1;
    if (blocks.blocks <= noted->blocks) return {};
    noted->kernel = Body::name;
    noted->blocks = blocks.blocks;
    noted->threads = blocks.threads;
    noted->shared_bytes = blocks.shared_bytes;
    return {};
  }
};

inline constexpr double launch_microseconds = 1.5;

/// Aligned addresses so far apart that no two views at them meet.
inline constexpr address imagined_whole = address{3} << 59;
inline constexpr address imagined_part = address{9} << 59;

template <class Work, class... Pointers>
class plan {
 public:
  /// Whether the geometry was accepted.
  [[nodiscard]] bool ok() const { return status_.ok(); }
  /// Why it was not. Running a failed plan returns the same, and writes nothing.
  [[nodiscard]] const hipblit::status& status() const { return status_; }

  /// Runs on views that have the planned geometry and these pointers.
  template <class On = default_on, class File = this_file>
  hipblit::status run(Pointers... pointers, On on = {}) const {
    if (!ok()) return status_;
    return attributed(
        operation_, with_executor<File>(on, [&](const auto& executor) {
          // Unless the work is cut, its one launch may start early.
          return work_.run(
              launcher<std::decay_t<decltype(executor)>>{executor, launch_order::waiting},
              pointers...);
        }));
  }

  /// How the work is launched on `on`, given the pointers that the plan's views had.
  template <class On = default_on, class File = this_file>
  [[nodiscard]] hipblit::tiling tiling(On on = {}) const {
    hipblit::tiling noted;
    if (!ok()) return noted;
    static_cast<void>(with_executor<File>(on, [&](const auto& executor) {
      const tiling_recorder recorder{{}, &noted, &executor.tuned()};
      const hipblit::status rehearsed = work_.rehearse(launcher<tiling_recorder>{recorder});
      if (executor.most_blocks > 0) noted.blocks = lesser(noted.blocks, executor.most_blocks);
      return rehearsed;
    }));
    noted.expected_microseconds += launch_microseconds * noted.launches;
    return noted;
  }

 protected:
  friend internal;

  /// `describe(work)` checks the geometry. `operation` starts each message.
  template <class Describe>
  plan(const char* operation, Describe describe) : operation_(operation) {
    const hipblit::status described = describe(work_);
    if (!described.ok()) status_ = attributed(operation, described);
  }

  Work work_;

 private:
  const char* operation_;
  hipblit::status status_;
};

}  // namespace hipblit::detail
