#include "rig.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "hipblit/detail/backend/pause.hpp"

namespace bench {
namespace {

using support::check;
constexpr unsigned threads = 256;
constexpr unsigned blocks = 4096;
constexpr std::size_t sector = 32;
constexpr std::int64_t most_cached_bytes = 32 << 20;

template <class F>
__device__ void for_each_index(std::size_t count, F f) {
  for (std::size_t i = blockIdx.x * threads + threadIdx.x; i < count;
       i += std::size_t{blocks} * threads)
    f(i);
}

// They are finite in every type, and most floats lie in a half's range.
__global__ void randomize(std::uint32_t* words, std::size_t count) {
  for_each_index(count, [&](std::size_t i) {
    const std::uint32_t x = static_cast<std::uint32_t>(i) * 0x61c88647U;
    words[i] = ((x ^ (x >> 15)) * 0x2c1b3c6dU & 0xbfbfbfbfU) | 0x38010101U;
  });
}

__global__ void count_differences(const std::uint32_t* a, const std::uint32_t* b, std::size_t count,
                                  unsigned long long* total) {
  unsigned long long mine = 0;
  for_each_index(count, [&](std::size_t i) { mine += a[i] != b[i] ? 1U : 0U; });
  if (mine > 0) atomicAdd(total, mine);
}

__global__ void empty() {}

__global__ void count_marks(const std::uint32_t* words, std::size_t count,
                            unsigned long long* total) {
  unsigned long long mine = 0;
  for_each_index(count, [&](std::size_t i) { mine += static_cast<unsigned>(__popc(words[i])); });
  if (mine > 0) atomicAdd(total, mine);
}

__global__ void draw_scales(float* scales, std::size_t count, bool are_powers) {
  for_each_index(count, [&](std::size_t i) {
    if (are_powers) {
      reinterpret_cast<std::uint8_t*>(scales)[i] = static_cast<std::uint8_t>(120 + i * 37 % 9);
    } else {
      scales[i] = static_cast<float>(1 + i * 37 % 61) / 448;
    }
  });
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
  dst_bytes_ = job.lay_out_destinations();
  src_bytes_ = lay_out(job.srcs, job.element);
  const std::vector<std::uint8_t> indices = job.index_array();
  if (indices.size() > indices_.size()) indices_ = support::buffer<std::uint8_t>(indices.size());
  if (!indices.empty()) support::on_gpu::copy(indices_.data(), indices.data(), indices.size());
  const auto scales = static_cast<std::size_t>(packed(job.scales_shape).size());
  if (scales > scales_.size()) scales_ = support::buffer<float>(scales);
  draw_scales<<<blocks, threads>>>(scales_.data(), scales, job.scale_type != dtype::float32);

  // The memcpy needs room for half of all that is moved.
  const std::size_t needed = std::max(dst_bytes_, src_bytes_) + 16 * job.entries.size() +
                             indices.size() + 4 * scales_.size();
  if (needed <= src_.size()) return;
  for (auto* arena : {&src_, &dst_, &expected_}) *arena = support::buffer<std::uint8_t>();
  for (auto* arena : {&src_, &dst_, &expected_}) *arena = support::buffer<std::uint8_t>(needed);
  randomize<<<blocks, threads>>>(words_of(src_), needed / 4);
}

std::int64_t rig::bytes_moved(const workload& job) const {
  const std::size_t dst_sectors = dst_bytes_ / sector;
  const std::size_t sectors = dst_sectors + src_bytes_ / sector;
  check(hipMemset(expected_.data(), 0, sectors));
  counter_.write({0});
  mark_sectors(job, memory(), expected_.data(), expected_.data() + dst_sectors);
  count_marks<<<blocks, threads>>>(words_of(expected_), sectors / 4, counter_.data());
  const bool reads_scales =
      job.on_device != device_step::none && job.on_device != device_step::computes;
  // A gather_pages reads only its rows' scales, and none of the reference's indices.
  const bool is_paged = job.kind == operation::gather_pages;
  const std::int64_t scales =
      std::min(packed(job.scales_shape).size(),
               job.dense().size() / (is_paged ? job.dense().shape.back() : 1));
  const auto indices =
      static_cast<std::int64_t>(job.indices.size()) - (is_paged ? job.dense().shape[0] : 0);
  return static_cast<std::int64_t>(counter_.read()[0] * sector + 24 * job.entries.size()) +
         job.index_bytes * indices + (reads_scales ? bytes_of(job.scale_type) * scales : 0);
}

bool rig::gives_right_result(const workload& job, const action& run, contender right) const {
  check(hipMemset(dst_.data(), 0xa5, dst_bytes_));
  check(hipMemset(expected_.data(), 0xa5, dst_bytes_));
  counter_.write({0});
  run();
  const action reference =
      right(job, {expected_.data(), src_.data(), indices_.data(), scales_.data()});
  reference();
  count_differences<<<blocks, threads>>>(words_of(dst_), words_of(expected_), dst_bytes_ / 4,
                                         counter_.data());
  check(hipGetLastError());
  return counter_.read()[0] == 0;
}

double rig::microseconds(const action& run, bool cold, const action& before_each,
                         int samples) const {
  hipEvent_t start = nullptr;
  hipEvent_t stop = nullptr;
  check(hipEventCreate(&start));
  check(hipEventCreate(&stop));
  run();
  const double enqueue = wall_microseconds(run, 1, false);
  std::vector<double> times;
  for (int i = 0; i < samples; ++i) {
    if (before_each) before_each();
    const std::size_t half = evictor_.size() / 8;
    if (cold)
      count_differences<<<blocks, threads>>>(words_of(evictor_), words_of(evictor_) + half, half,
                                             counter_.data());
    hipblit::detail::pause_kernel<<<1, 1>>>(300'000 + 3000 * static_cast<long long>(enqueue));
    check(hipEventRecord(start, nullptr));
    run();
    check(hipEventRecord(stop, nullptr));
    check(hipEventSynchronize(stop));
    float milliseconds = 0;
    check(hipEventElapsedTime(&milliseconds, start, stop));
    times.push_back(1000.0 * milliseconds);
  }
  check(hipEventDestroy(start));
  check(hipEventDestroy(stop));
  return median(times);
}

double rig::microseconds_for(std::int64_t bytes, const action& run, int samples) const {
  const int calls = bytes <= most_cached_bytes ? 16 : 1;
  const action all = [&] {
    for (int i = 0; i < calls; ++i) run();
  };
  return microseconds(all, false, {}, samples) / calls;
}

action rig::memcpy_of(std::int64_t bytes) const {
  return [this, half = static_cast<std::size_t>(bytes / 2)] {
    check(hipMemcpyAsync(dst_.data(), src_.data(), half, hipMemcpyDeviceToDevice, nullptr));
  };
}

double rig::ceiling(std::int64_t bytes) const { return microseconds_for(bytes, memcpy_of(bytes)); }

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

hipblit::detail::tuning device_tuning() {
  hipblit::detail::tuning row{};
  check(hipblit::detail::with_executor<hipblit::detail::this_file>(hipStream_t{},
                                                                   [&](const auto& executor) {
                                                                     row = executor.tuned();
                                                                     return hipblit::status();
                                                                   }));
  return row;
}

// The runtime reports only the L2 cache. The cards that have 256 MB behind it also have the most
// memory.
std::int64_t default_scale() {
  return properties().totalGlobalMem > std::size_t{160} << 30 ? 4 : 1;
}

}  // namespace bench
