// Three scenes from serving a model, in which more than one large launch's time matters.

#include <hip/hip_fp16.h>

#include <cstdio>
#include <hipblit/hipblit.hpp>
#include <memory>

#include "naive_conversion.hpp"
#include "suites.hpp"
#include "support/streams.hpp"

#if defined(HIPBLIT_CUDA)
#include <cuda_fp8.h>
#endif

namespace bench {
namespace {

namespace hb = hipblit;
using support::check;

void require(bool right, const std::string& name) {
  if (!right) throw std::runtime_error(name + " gave a wrong result");
}

/// To e4m3fn, saturating.
__device__ unsigned to_float8_pair(float low, float high) {
#if defined(HIPBLIT_CUDA)
  return __nv_cvt_float2_to_fp8x2(make_float2(low, high), __NV_SATFINITE, __NV_E4M3);
#else
  const naive_type code{1, 'f', 3, 7, 0x7e};
  return static_cast<unsigned>(code.encode(low) | code.encode(high) << 8);
#endif
}

/// The time of each of many calls in one graph.
double graph_microseconds(const rig& bench, hipStream_t stream, const action& call) {
  constexpr int calls = 100;
  const support::captured_graph graph(stream, [&] {
    for (int i = 0; i < calls; ++i) call();
  });
  return bench.microseconds([&] { graph.launch(nullptr); }) / calls;
}

constexpr int heads = 8, head_size = 128, page_slots = 16, tokens = 64, pages = 2048;
constexpr std::int64_t cache_size = std::int64_t{pages} * heads * page_slots * head_size;

/// A block for each token, and a thread for each 8 of its keys and of its values. The keys come
/// first in both arenas, and the caches are [pages, heads, slots, size].
__global__ void write_keys_and_values(uint2* caches, const uint4* rows, const std::int64_t* slots,
                                      const float* scales) {
  constexpr unsigned head_threads = head_size / 8;
  const std::int64_t slot = slots[blockIdx.x];
  const unsigned head = threadIdx.x / head_threads;
  for (unsigned half = 0; half < 2 && slot >= 0; ++half) {
    const uint4 in = rows[(half * tokens + blockIdx.x) * blockDim.x + threadIdx.x];
    const float scale = scales[half * heads + head];
    const auto codes = [&](unsigned pair) -> unsigned {
      return to_float8_pair(__uint_as_float(pair << 16) / scale,
                            __uint_as_float(pair & 0xffff0000U) / scale);
    };
    caches[half * cache_size / 8 +
           ((slot / page_slots * heads + head) * page_slots + slot % page_slots) * head_threads +
           threadIdx.x % head_threads] =
        make_uint2(codes(in.x) | codes(in.y) << 16, codes(in.z) | codes(in.w) << 16);
  }
}

action with_cache_kernel(arenas at, hipStream_t stream) {
  return [=] {
    write_keys_and_values<<<tokens, heads * head_size / 8, 0, stream>>>(
        reinterpret_cast<uint2*>(at.dst), reinterpret_cast<const uint4*>(at.src),
        static_cast<const std::int64_t*>(at.indices), at.scales);
  };
}

void run_decoding_step(rig& bench) {
  workload job = paged_lookup_of("decoding", operation::scatter, 2,
                                 {pages, heads, page_slots, head_size}, 0, 2, tokens);
  job.srcs[0] = packed({2, tokens, heads, head_size});
  job.scales_shape = {2, heads, 1};
  bench.load(job);
  const arenas at = bench.memory();
  const hb::view caches(reinterpret_cast<hb::float8_e4m3fn*>(at.dst),
                        {2, pages, heads, page_slots, head_size});
  const hb::view rows(reinterpret_cast<const hb::bfloat16*>(at.src), job.srcs[0].shape);
  const hb::view scales(at.scales, job.scales_shape);
  const hb::view slots(static_cast<const std::int64_t*>(at.indices), {tokens});
  const support::owned_stream stream(0);
  const action call = [&] {
    check(hb::scatter_pair({caches.select(0, 0), caches.select(0, 1)},
                           {rows.select(0, 0), rows.select(0, 1)}, slots, hb::axes{0, 2},
                           {hb::conversion{}.quantizing(scales.select(0, 0)),
                            hb::conversion{}.quantizing(scales.select(0, 1))},
                           stream.handle));
  };
  require(bench.gives_right_result(
              job, call,
              [](const workload& /*job*/, arenas own) { return with_cache_kernel(own, nullptr); }),
          job.name);
  const double own = graph_microseconds(bench, stream.handle, call);
  const double plain =
      graph_microseconds(bench, stream.handle, with_cache_kernel(at, stream.handle));
  std::printf(
      "keys and values of %d tokens to fp8, each of 100 in a graph: %.2f us, %.2f times a kernel "
      "by hand\n",
      tokens, own, own / plain);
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
  workload job = converting(copy_of("mixed-frames", 1, packed({frame_count, 3, side, side}), {}),
                            dtype::float16, dtype::uint8);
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
  std::int64_t bytes = 2 * batch.size();
  for (const tensor& frame : job.srcs) bytes += frame.size();
  for (const bool cold : {false, true}) {
    const double ceiling = bench.microseconds(bench.memcpy_of(bytes), cold);
    const double own = bench.microseconds(call, cold);
    std::printf(
        "mixed frames, %s cache: %d launch, %.1f us, %.1f%% of the ceiling; per-pixel %.1f%%\n",
        cold ? "cold" : "warm", launches, own, 100 * ceiling / own,
        100 * ceiling / bench.microseconds(with_letterbox_kernel(job, bench.memory()), cold));
  }
}

void run_swap(rig& bench) {
  constexpr std::int64_t page_bytes = 32 << 10, held_pages = 16384, swapped = 8192;
  workload job = lookup_of("swap", operation::gather, 1, {held_pages, page_bytes}, 0, swapped);
  bench.load(job);
  const support::buffer<std::int64_t> held(job.indices);
  const hb::view indices(held.data(), {swapped});
  const support::buffer<std::uint8_t> cache_memory(std::size_t{held_pages * page_bytes});
  const support::buffer<std::uint8_t, support::on_pinned> pinned(std::size_t{swapped * page_bytes});
  const hb::view cache(cache_memory.data(), {held_pages, page_bytes});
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
