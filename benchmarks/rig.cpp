#include "rig.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "support/wait.hpp"

namespace bench {
namespace {

using support::check;
constexpr unsigned threads = 256;
constexpr unsigned blocks = 4096;
constexpr std::int64_t sector = 32;

template <class F>
__device__ void for_each_index(std::size_t count, F f) {
  for (std::size_t i = blockIdx.x * threads + threadIdx.x; i < count;
       i += std::size_t{blocks} * threads)
    f(i);
}

// As floats and as halves they are finite, and most floats lie in a half's range. pytorch_peer.py
// makes the same words.
__global__ void randomize(std::uint32_t* words, std::size_t count) {
  for_each_index(count, [&](std::size_t i) {
    const std::uint32_t x = static_cast<std::uint32_t>(i) * 0x61c88647U;
    words[i] = ((x ^ (x >> 15)) * 0x2c1b3c6dU & 0xbfffbfffU) | 0x38000000U;
  });
}

__global__ void count_differences(const std::uint32_t* a, const std::uint32_t* b, std::size_t count,
                                  unsigned long long* total) {
  unsigned long long mine = 0;
  for_each_index(count, [&](std::size_t i) { mine += a[i] != b[i] ? 1U : 0U; });
  if (mine > 0) atomicAdd(total, mine);
}

__global__ void empty() {}

/// Sectors are counted along the axes in order of stride, in which the runs of a view rise.
std::int64_t sectors_of(const tensor& t, std::int64_t element) {
  std::vector<std::pair<std::int64_t, std::int64_t>> axes;
  for (std::size_t k = 0; k < t.shape.size(); ++k) {
    if (t.strides[k] != 0) axes.emplace_back(std::abs(t.strides[k]) * element, t.shape[k]);
  }
  std::sort(axes.begin(), axes.end());
  std::int64_t run = element;  // gaps under a sector cannot skip one
  std::size_t inner = 0;
  for (; inner < axes.size() && axes[inner].first < run + sector; ++inner)
    run += axes[inner].first * (axes[inner].second - 1);

  std::int64_t count = 0;
  std::int64_t covered = 0;
  const std::function<void(std::size_t, std::int64_t)> visit = [&](std::size_t level,
                                                                   std::int64_t at) {
    if (level == inner) {
      const std::int64_t end = (at + run + sector - 1) / sector;
      count += end - std::max(covered, at / sector);
      covered = end;
      return;
    }
    for (std::int64_t i = 0; i < axes[level - 1].second; ++i)
      visit(level - 1, at + i * axes[level - 1].first);
  };
  visit(axes.size(), t.offset);
  return count;
}

std::uint32_t* words_of(const support::buffer<std::uint8_t>& bytes) {
  return reinterpret_cast<std::uint32_t*>(bytes.data());
}

double wall_microseconds(const action& run, int calls, bool include_device) {
  using clock = std::chrono::steady_clock;
  check(hipDeviceSynchronize());
  const clock::time_point start = clock::now();
  for (int i = 0; i < calls; ++i) run();
  if (include_device) check(hipDeviceSynchronize());
  return std::chrono::duration<double, std::micro>(clock::now() - start).count() / calls;
}

hipDeviceProp_t properties() {
  hipDeviceProp_t device;
  check(hipGetDeviceProperties(&device, 0));
  return device;
}

}  // namespace

rig::rig() : evictor_(static_cast<std::size_t>(default_scale()) << 28) {
  check(hipMemset(evictor_.data(), 0, evictor_.size()));
}

void rig::load(workload& job) {
  dst_bytes_ = lay_out(job.dsts, job.dst_element);
  const std::size_t needed = std::max(dst_bytes_, lay_out(job.srcs, job.element)) +
                             16 * job.entries.size() + 8 * job.indices.size();
  if (needed <= src_.size()) return;
  for (auto* arena : {&src_, &dst_, &expected_}) *arena = support::buffer<std::uint8_t>();
  for (auto* arena : {&src_, &dst_, &expected_}) *arena = support::buffer<std::uint8_t>(needed);
  randomize<<<blocks, threads>>>(words_of(src_), needed / 4);
}

std::int64_t rig::bytes_moved(const workload& job) const {
  if (!job.indices.empty()) {
    return (job.elements_read() + job.elements_written()) * job.element +
           8 * static_cast<std::int64_t>(job.indices.size());
  }
  std::int64_t sectors = 0;
  for (const tensor& t : job.srcs) sectors += sectors_of(t, job.element);
  for (const tensor& t : job.dsts) sectors += sectors_of(t, job.dst_element);
  return sectors * sector + 24 * static_cast<std::int64_t>(job.entries.size());
}

bool rig::gives_right_result(const workload& job, const action& run, contender right) const {
  check(hipMemset(dst_.data(), 0xa5, dst_bytes_));
  check(hipMemset(expected_.data(), 0xa5, dst_bytes_));
  counter_.write({0});
  run();
  const action reference = right(job, {expected_.data(), src_.data()});
  reference();
  count_differences<<<blocks, threads>>>(words_of(dst_), words_of(expected_), dst_bytes_ / 4,
                                         counter_.data());
  check(hipGetLastError());
  return counter_.read()[0] == 0;
}

double rig::microseconds(const action& run, bool cold, const action& before_each) const {
  hipEvent_t start = nullptr;
  hipEvent_t stop = nullptr;
  check(hipEventCreate(&start));
  check(hipEventCreate(&stop));
  const double enqueue = host_microseconds(run);
  std::vector<double> times;
  for (int i = -2; i < 11; ++i) {
    if (before_each) before_each();
    const std::size_t half = evictor_.size() / 8;
    if (cold)
      count_differences<<<blocks, threads>>>(words_of(evictor_), words_of(evictor_) + half, half,
                                             counter_.data());
    support::hold_stream<<<1, 1>>>(300'000 + 3000 * static_cast<long long>(enqueue));
    check(hipEventRecord(start, nullptr));
    run();
    check(hipEventRecord(stop, nullptr));
    check(hipEventSynchronize(stop));
    float milliseconds = 0;
    check(hipEventElapsedTime(&milliseconds, start, stop));
    if (i >= 0) times.push_back(1000.0 * milliseconds);
  }
  check(hipEventDestroy(start));
  check(hipEventDestroy(stop));
  return median(times);
}

double rig::ceiling(std::int64_t bytes, bool cold) const {
  const auto half = static_cast<std::size_t>(bytes / 2);
  return microseconds(
      [&] {
        check(hipMemcpyAsync(dst_.data(), src_.data(), half, hipMemcpyDeviceToDevice, nullptr));
      },
      cold);
}

double rig::microseconds_per_call(const action& run) { return wall_microseconds(run, 1000, true); }

double rig::host_microseconds(const action& run) {
  double best = wall_microseconds(run, 1, false);
  for (int round = 1; round < 9; ++round) best = std::min(best, wall_microseconds(run, 1, false));
  return best;
}

void rig::launch_empty_kernel() { empty<<<1, threads>>>(); }

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

std::string device_name() { return properties().name; }

// The runtime reports only the L2 cache. The cards that have 256 MB behind it also have the most
// memory.
std::int64_t default_scale() {
  return properties().totalGlobalMem > std::size_t{160} << 30 ? 4 : 1;
}

}  // namespace bench
