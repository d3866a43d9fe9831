#pragma once

#include <cstdint>

#include "contenders.hpp"

namespace bench {

/// The device memory and the stopwatch that all measurements share.
class rig {
 public:
  rig();

  /// Lays a workload's tensors out in the arenas, whose sources hold random bytes.
  void load(workload& job);
  [[nodiscard]] arenas memory() const {
    return {dst_.data(), src_.data(), indices_.data(), scales_.data()};
  }

  /// Each 32-byte sector that the loaded job reads or writes, once, with its indices and scales,
  /// and 24 bytes for a batch entry.
  [[nodiscard]] std::int64_t bytes_moved(const workload& job) const;

  /// Whether `run` leaves the whole destination arena as the reference kernel does.
  [[nodiscard]] bool gives_right_result(const workload& job, const action& run,
                                        contender right = with_naive_kernel) const;

  /// The median of 11 runs after two warm-ups. A kernel ahead of each run hides the host's work,
  /// and if `cold` it also evicts the caches.
  [[nodiscard]] double microseconds(const action& run, bool cold = false,
                                    const action& before_each = {}, int samples = 11) const;

  /// The same for a job that moves so many `bytes`. One that fits the cache is timed 16 at a time,
  /// since it is over in a few steps of the clock.
  [[nodiscard]] double microseconds_for(std::int64_t bytes, const action& run,
                                        int samples = 11) const;

  /// The same for an aligned memcpy that moves `bytes`, reads and writes together.
  [[nodiscard]] double ceiling(std::int64_t bytes) const;
  [[nodiscard]] action memcpy_of(std::int64_t bytes) const;

  /// The wall time of each of many calls back to back: the host's or the device's, whichever is
  /// more.
  [[nodiscard]] static double microseconds_per_call(const action& run);

  /// The host's time alone, at its best of several calls.
  [[nodiscard]] static double host_microseconds(const action& run);

  static void launch_empty_kernel();

 private:
  support::buffer<std::uint8_t> src_, dst_, expected_, evictor_, indices_;
  support::buffer<float> scales_;
  support::buffer<unsigned long long> counter_{1};
  std::size_t dst_bytes_ = 0, src_bytes_ = 0;
};

double median(std::vector<double> values);

/// The name of the GPU.
std::string device_name();

/// The row that hipblit uses for it.
hipblit::detail::tuning device_tuning();

/// How many times the standard batch outgrows this device's last-level cache.
std::int64_t default_scale();

}  // namespace bench
