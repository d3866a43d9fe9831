// What an LLM server moves: scales that are computed, the MX formats, and pages.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "workload.hpp"

namespace bench {
namespace {

constexpr dtype fp8 = dtype::float8_e4m3fn, fp4 = dtype::float4_e2m1x2, e8m0 = dtype::float8_e8m0;
constexpr dtype bf16 = dtype::bfloat16, f32 = dtype::float32;

/// `job` is between packed tensors, whose last axis is a group that has a scale of its own.
workload by_groups(workload job, device_step step, dtype code, dtype real, dtype scale) {
  const bool dequantizes = step == device_step::dequantizes;
  job = at_run_time(dequantizes ? converting(job, real, code) : converting(job, code, real));
  if (code == fp4) {
    (dequantizes ? job.dst_element : job.element) *= 2;
    for (tensor* t : {job.dsts.data(), job.srcs.data()})
      *t = packed(t->narrowed(t->shape.back() / 2).shape);
  }
  job.scale_type = scale;
  job.written_scales = packed(job.dsts[0].narrowed(1).shape);
  return with_scales(job, step, job.srcs[0].narrowed(1).shape);
}

/// So many different rows of each of two pools, in random order.
workload copy_indexed_of(std::string name, std::int64_t count, std::int64_t row_bytes) {
  workload job =
      lookup_of(std::move(name), operation::gather, 1, {2 * count, row_bytes}, 0, 2 * count);
  job.kind = operation::copy_indexed;
  return job;
}

/// The cache has twice the pages that so many sequences fill, which are of 1 to `longest` rows.
workload gather_pages_of(std::string name, ints cache, std::size_t slots_axis,
                         std::int64_t sequences, std::int64_t longest) {
  std::mt19937_64 random(1);
  const std::int64_t slots = cache[slots_axis], width = (longest + slots - 1) / slots;
  ints table(static_cast<std::size_t>(cache[0] = sequences * width)), places, offsets = {0};
  std::iota(table.begin(), table.end(), 0);
  std::shuffle(table.begin(), table.end(), random);
  for (auto own = table.begin(); own != table.end(); own += width) {
    const std::int64_t length = std::uniform_int_distribution<std::int64_t>(1, longest)(random);
    for (std::int64_t t = 0; t < length; ++t) places.push_back(own[t / slots] * slots + t % slots);
    offsets.push_back(offsets.back() + length);
  }
  workload job =
      paged_lookup_of(std::move(name), operation::gather, 2, cache, 0, slots_axis, offsets.back());
  job.kind = operation::gather_pages;
  job.sequences = sequences;
  job.index_bytes = 4;
  job.indices = places;
  for (const ints* more : {&offsets, &table})
    job.indices.insert(job.indices.end(), more->begin(), more->end());
  return job;
}

}  // namespace

std::vector<workload> inference_workloads(double scale) {
  const auto n = [&](double count) { return std::llround(count * scale); };
  const auto matrix = [&](const char* name, std::int64_t group) {
    return packing_of(name, 2, packed({n(12288.0 * 7168 / static_cast<double>(group)), group}));
  };
  const auto given = [](const workload& job, const ints& shape) {
    return with_scales(at_run_time(converting(job, fp8, bf16)), device_step::quantizes, shape);
  };
  const auto write = [&](const char* name, const ints& cache, std::size_t slots_axis) {
    return paged_lookup_of(name, operation::scatter, 2, cache, 0, slots_axis, n(65536));
  };
  const auto read = [&](const char* name, const ints& cache, std::size_t slots_axis) {
    return gather_pages_of(name, cache, slots_axis, n(64), 2048);
  };
  constexpr device_step computes = device_step::computes, back = device_step::dequantizes;
  std::vector<workload> all = {
      at_run_time(converting(matrix("cast-f32-to-f16", 7168), dtype::float16, f32)),
      given(matrix("given-token", 7168), {n(12288), 1}),
      given(matrix("given-channel", 7168), {1, 7168}),
      given(write("given-kv", {n(8192), 8, 16, 128}, 2), {1, 8, 1, 1}),
      by_groups(matrix("given-mxfp4", 32), device_step::quantizes, fp4, bf16, e8m0),
      by_groups(matrix("computed-token", 7168), computes, fp8, bf16, f32),
      by_groups(matrix("computed-128", 128), computes, fp8, bf16, f32),
      by_groups(matrix("computed-int8", 4096), computes, dtype::int8, dtype::float16, f32),
      by_groups(matrix("computed-65536", 65536), computes, fp8, bf16, f32),
      by_groups(matrix("computed-100", 100), computes, fp8, bf16, f32),
      by_groups(write("computed-kv", {n(8192), 8, 16, 128}, 2), computes, fp8, bf16, f32),
      by_groups(matrix("to-mxfp8", 32), computes, fp8, bf16, e8m0),
      by_groups(matrix("to-mxfp4", 32), computes, fp4, bf16, e8m0),
      by_groups(write("to-mxfp8-kv", {n(8192), 16, 8, 4, 32}, 1), computes, fp8, bf16, e8m0),
      by_groups(matrix("from-mxfp8", 32), back, fp8, bf16, e8m0),
      by_groups(matrix("from-mxfp4", 32), back, fp4, bf16, e8m0),
      copy_indexed_of("pages-16k", n(6000), 16384),
      copy_indexed_of("pages-656", n(150000), 656),
      read("read-pages", {0, 16, 8, 128}, 1),
      by_groups(read("read-pages-fp8", {0, 8, 16, 128}, 2), back, fp8, bf16, f32),
      by_groups(read("read-pages-mxfp8", {0, 16, 8, 4, 32}, 1), back, fp8, bf16, e8m0)};
  for (workload& job : all) job.family = "inference";
  return all;
}

workload random_inference_workload(std::uint64_t seed, int index, double scale) {
  std::mt19937_64 random(~(seed << 32 | static_cast<std::uint64_t>(index)));
  const auto pick = [&](std::initializer_list<std::int64_t> values) {
    return values.begin()[random() % values.size()];
  };
  const auto type = [&](std::initializer_list<dtype> types) {
    return types.begin()[random() % types.size()];
  };
  const auto up_to = [&](double most) {
    return std::llround(std::pow(most, static_cast<double>(random() % 1001) / 1000));
  };
  const std::int64_t group = pick({2 * up_to(512), 16 * up_to(16), 32 * up_to(512), 32, 128});
  const std::int64_t heads = up_to(16), slots = pick({1, 16, 16, 64});
  const std::int64_t rows = std::max<std::int64_t>(
      std::llround(static_cast<double>(pick({3, 33})) * 1e6 * scale) / (heads * group), 2 * slots);
  const std::size_t slots_axis = random() % 2 + 1;
  ints cache = {2 * rows / slots, heads, heads, group};
  cache[slots_axis] = slots;

  const std::int64_t way = pick({0, 0, 1, 2, 3, 3, 4, 5, 6});
  const char* names[] = {"computed",     "computed",     "from-groups", "copy_indexed",
                         "gather_pages", "gather_pages", "to-groups"};
  const std::string name = names[way] + ("-" + std::to_string(index));
  const std::int64_t sequences = std::min<std::int64_t>(up_to(512), rows / 2);
  workload job = way == 1 ? paged_lookup_of(name, operation::scatter, 2, cache, 0, slots_axis, rows)
                          : packing_of(name, 2, packed({rows, heads, group}));
  if (way == 3) job = copy_indexed_of(name, rows, heads * group * pick({1, 2}));
  if (way == 4 || way == 5)
    job = gather_pages_of(name, cache, slots_axis, sequences, 2 * rows / sequences);
  if (way != 3 && way != 4) {
    const device_step step = way < 2
                                 ? device_step::computes
                                 : (way == 6 ? device_step::quantizes : device_step::dequantizes);
    const dtype code = type({fp8, fp8, fp4, dtype::int8, dtype::float8_e5m2});
    const dtype real = type({bf16, bf16, dtype::float16, f32});
    job = by_groups(job, step, code, real, type({f32, e8m0}));
  }
  job.family = names[way];
  return job;
}

}  // namespace bench
