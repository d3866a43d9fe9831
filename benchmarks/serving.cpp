// Three scenes from serving a model, in which more than one large launch's time matters.

#include <hip/hip_fp16.h>

#include <cstdio>
#include <hipblit/hipblit.hpp>
#include <memory>

#include "suites.hpp"
#include "support/streams.hpp"

namespace bench {
namespace {

namespace hb = hipblit;
using support::check;

void require(bool right, const std::string& name) {
  if (!right) throw std::runtime_error(name + " gave a wrong result");
}

/// The time of each of many calls in one graph.
double graph_microseconds(const rig& bench, hipStream_t stream, const action& call) {
  constexpr int calls = 100;
  const support::captured_graph graph(stream, [&] {
    for (int i = 0; i < calls; ++i) call();
  });
  return bench.microseconds([&] { graph.launch(nullptr); }) / calls;
}

void run_decoding_step(rig& bench) {
  std::printf("%-12s %11s %11s %6s   (each of 100 in a graph)\n", "job", "hipblit, us", "by hand",
              "ratio");
  for (workload job : {lookup_of("64-tokens", operation::scatter, 2, {65536, 8, 128}, 0, 64),
                       lookup_of("64-pages", operation::gather, 2, {4096, 16, 8, 128}, 0, 64)}) {
    bench.load(job);
    const support::owned_stream stream(0);
    const support::buffer<std::int64_t> held(job.indices);
    const hb::view indices(held.data(), {held.size()});
    const auto dst = hb::untyped_view(bench.memory().dst, 2, job.dsts[0].shape);
    const auto src = hb::untyped_view(bench.memory().src, 2, job.srcs[0].shape);
    const action call = [&] {
      check(job.kind == operation::scatter
                ? hb::scatter(dst, src, indices, 0, stream.handle)
                : hb::gather(dst, src, indices, 0, hb::border::constant, stream.handle));
    };
    require(bench.gives_right_result(job, call), job.name);
    const double own = graph_microseconds(bench, stream.handle, call);
    const double plain = graph_microseconds(bench, stream.handle,
                                            with_lookup_kernel(job, bench.memory(), stream.handle));
    std::printf("%-12s %11.2f %11.2f %6.2f\n", job.name.c_str(), own, plain, own / plain);
  }
}

constexpr int side = 640;
constexpr int frame_count = 16;

struct frame_list {
  const std::uint8_t* pixels[frame_count];
  int height[frame_count], width[frame_count];
  float scale[3] = {1 / 58.4F, 1 / 57.1F, 1 / 57.4F};
  float bias[3] = {-2.12F, -2.04F, -1.8F};
};

__global__ void letterbox_pixels(__half* batch, const frame_list frames) {
  const int n = static_cast<int>(blockIdx.z), row = static_cast<int>(blockIdx.y);
  const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = row - (side - frames.height[n]) / 2, x = column - (side - frames.width[n]) / 2;
  const bool inside = y >= 0 && y < frames.height[n] && x >= 0 && x < frames.width[n];
  for (int c = 0; c < 3; ++c) {
    const float value = inside ? frames.pixels[n][(y * frames.width[n] + x) * 3 + 2 - c] : 114;
    // Each fused step has one rounding, and the compiler cannot join two.
    batch[((n * 3 + c) * side + row) * side + column] =
        __float2half(fmaf(fmaf(value, frames.scale[c], 0), 1, frames.bias[c]));
  }
}

action with_letterbox_kernel(const workload& job, arenas at) {
  frame_list frames;
  for (std::size_t n = 0; n < frame_count; ++n) {
    frames.pixels[n] = at.src + job.srcs[n].offset;
    frames.height[n] = static_cast<int>(job.srcs[n].shape[0]);
    frames.width[n] = static_cast<int>(job.srcs[n].shape[1]);
  }
  return [=] {
    letterbox_pixels<<<dim3(2, side, frame_count), side / 2>>>(reinterpret_cast<__half*>(at.dst),
                                                               frames);
  };
}

void run_mixed_frames(rig& bench) {
  workload job =
      converting(copy_of("mixed-frames", 1, packed({frame_count, 3, side, side}), {}), 2);
  job.srcs.clear();
  for (std::int64_t n = 0; n < frame_count; ++n)
    job.srcs.push_back(n % 3 == 0 ? packed({side, 361 + 17 * n, 3})
                                  : packed({360 + 15 * n, side, 3}));
  bench.load(job);

  std::vector<hb::view<const std::uint8_t>> frames;
  std::vector<hb::dims> offsets;
  for (const tensor& frame : job.srcs) {
    frames.push_back(hb::view(bench.memory().src + frame.offset, frame.shape).flip(2));
    offsets.push_back({(side - frame.shape[0]) / 2, (side - frame.shape[1]) / 2, 0});
  }
  const auto batch = hb::view(reinterpret_cast<hb::float16*>(bench.memory().dst), job.dsts[0].shape)
                         .permute({0, 2, 3, 1});
  const frame_list factors{};
  const auto normalize = hb::conversion{}.with_scale(factors.scale).with_bias(factors.bias);
  const action call = [&] {
    check(hb::pad_and_stack(batch, frames, offsets, hb::constant(114), normalize));
  };
  require(bench.gives_right_result(job, call, with_letterbox_kernel), job.name);

  const int launches = hb::plan_pad_and_stack(batch, frames, offsets, hb::constant(114), normalize)
                           .tiling()
                           .launches;
  for (const bool cold : {false, true}) {
    const double ceiling = bench.ceiling(bench.bytes_moved(job), cold);
    const double own = bench.microseconds(call, cold);
    std::printf(
        "mixed frames, %s cache: %d launch, %.1f us, %.1f%% of the ceiling; per-pixel %.1f%%\n",
        cold ? "cold" : "warm", launches, own, 100 * ceiling / own,
        100 * ceiling / bench.microseconds(with_letterbox_kernel(job, bench.memory()), cold));
  }
}

void run_swap(rig& bench) {
  constexpr std::int64_t page_bytes = 32 << 10, pages = 16384, swapped = 8192;
  workload job = lookup_of("swap", operation::gather, 1, {pages, page_bytes}, 0, swapped);
  bench.load(job);
  const support::buffer<std::int64_t> held(job.indices);
  const hb::view indices(held.data(), {swapped});
  const support::buffer<std::uint8_t> cache_memory(std::size_t{pages * page_bytes});
  const support::buffer<std::uint8_t, support::on_pinned> pinned(std::size_t{swapped * page_bytes});
  const hb::view cache(cache_memory.data(), {pages, page_bytes});
  const hb::view host(pinned.data(), {swapped, page_bytes});
  const support::owned_stream other;
  const auto copy = [](void* dst, const void* src, std::size_t bytes) {
    check(hipMemcpyAsync(dst, src, bytes, hipMemcpyDefault, nullptr));
  };
  const action copies = [&] {
    for (int i = 0; i < 5; ++i)
      check(hb::copy(bench.memory().dst, bench.memory().src, pinned.size()));
  };
  const auto swap = [&](bool out, hb::limited_stream on) {
    check(out ? hb::gather(host, cache, indices, 0, hb::border::constant, on)
              : hb::scatter(cache, host, indices, 0, on));
  };

  const double alone = bench.microseconds(copies);
  std::printf("%-10s %7s %10s %14s\n", "swap", "blocks", "of a DMA", "other stream");
  for (const bool out : {true, false}) {
    const double dma = bench.microseconds([&] {
      out ? copy(pinned.data(), cache.data(), pinned.size())
          : copy(cache.data(), pinned.data(), pinned.size());
    });
    for (const int blocks : {2, 4, 8, 16, 32, 64, 128}) {
      const double own = bench.microseconds([&] { swap(out, {nullptr, blocks}); });
      // The swap starts first, and lasts several times as long as the copies.
      const double beside = bench.microseconds(copies, false, [&] {
        check(hipStreamSynchronize(other.handle));
        swap(out, {other.handle, blocks});
      });
      check(hipStreamSynchronize(other.handle));
      std::printf("%-10s %7d %9.1f%% %13.2fx\n", out ? "to host" : "to device", blocks,
                  100 * dma / own, beside / alone);
    }
  }

  // Out and in again, after which a gather should find the first pages.
  const hb::view first(bench.memory().src, cache.shape());
  const hb::limited_stream few{nullptr, 16};
  require(bench.gives_right_result(job,
                                   [&] {
                                     check(hb::gather(host, first, indices, 0, hb::border::constant,
                                                      few));
                                     swap(false, few);
                                     check(hb::gather(hb::view(bench.memory().dst, host.shape()),
                                                      cache, indices, 0, hb::border::constant));
                                   }),
          job.name);
}

}  // namespace

void run_serving(rig& bench) {
  run_decoding_step(bench);
  run_mixed_frames(bench);
  run_swap(bench);
}

}  // namespace bench
