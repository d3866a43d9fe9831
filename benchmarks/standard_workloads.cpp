// Samples of real jobs. Margins are top, bottom, left and right.

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "workload.hpp"

namespace bench {
namespace {

using mode = hipblit::border_mode;

workload buffer(std::string name, std::int64_t bytes, std::int64_t dst_offset,
                std::int64_t src_offset) {
  workload job = copy_of(std::move(name), 1, packed({bytes}).shifted(dst_offset),
                         packed({bytes}).shifted(src_offset));
  job.kind = operation::buffer;
  return job;
}

workload image(std::string name, std::int64_t element, const ints& nhwc, mode how,
               const ints& margins) {
  workload job = pad_of(std::move(name), element, packed(nhwc), {0, margins[0], margins[2], 0},
                        {0, margins[1], margins[3], 0}, how);
  job.is_image = true;
  return job;
}

workload ragged_images(std::int64_t count) {
  std::vector<tensor> images;
  std::mt19937_64 random(1);
  using between = std::uniform_int_distribution<std::int64_t>;
  for (std::int64_t i = 0; i < count; ++i)
    images.push_back(packed({between(400, 800)(random), between(600, 1333)(random), 3}));
  return ragged_of("ragged-images", 1, {800, 1344, 3}, images);
}

/// Scales a batch.
struct batch_scale {
  double scale;

  std::int64_t operator()(std::int64_t batch) const {
    return std::max<std::int64_t>(std::llround(static_cast<double>(batch) * scale), 1);
  }
};

using workloads = std::vector<workload>;
constexpr std::int64_t frame = std::int64_t{1080} * 1920;

workloads copies(batch_scale n) {
  return {
      buffer("copy-aligned", n(512) << 20, 0, 0),
      buffer("copy-src+1", n(512) << 20, 0, 1),
      buffer("copy-src+3-dst+5", n(512) << 20, 5, 3),
      copy_of("pitch-5760-to-6144", 1, packed({n(34560), 6144}).narrowed(5760),
              packed({n(34560), 5760})),
      packing_of("crop-1917", 1, packed({n(69120), 5760}).narrowed(1917).shifted(1)),
      packing_of("rows-64-of-256", 1, packed({n(1 << 21), 256}).narrowed(64)),
      packing_of("rows-12-of-16", 1, packed({n(1 << 24), 16}).narrowed(12)),
  };
}

workloads borders(batch_scale n) {
  return {
      image("letterbox", 1, {n(256), 360, 640, 3}, mode::constant, {140, 140, 0, 0}),
      image("pillarbox", 1, {n(256), 640, 427, 3}, mode::constant, {0, 0, 106, 107}),
      image("rgb-1080p-const9", 1, {n(32), 1080, 1920, 3}, mode::constant, {9, 9, 9, 9}),
      image("rgb-1080p-reflect7", 1, {n(32), 1080, 1920, 3}, mode::reflect101, {7, 7, 7, 7}),
      image("rgb-1080p-wide-reflect", 1, {n(32), 1080, 1920, 3}, mode::reflect101,
            {540, 0, 960, 0}),
      image("gray-4k-replicate3", 1, {n(32), 2160, 3840, 1}, mode::replicate, {3, 3, 3, 3}),
      image("rgbf-1080p-wrap5", 4, {n(16), 1080, 1920, 3}, mode::wrap, {5, 5, 5, 5}),
      image("planes-56-zero1", 4, {n(16384), 56, 56, 1}, mode::constant, {1, 1, 1, 1}),
      image("planes-64-reflect1", 2, {n(32768), 64, 64, 1}, mode::reflect101, {1, 1, 1, 1}),
      image("cifar-reflect4", 1, {n(49152), 32, 32, 3}, mode::reflect101, {4, 4, 4, 4}),
  };
}

workloads pads(batch_scale n) {
  return {
      pad_of("whisper", 4, packed({n(128), 480000}), {0, 200}, {0, 200}, mode::reflect101),
      pad_of("video-vae", 2, packed({2, n(512), 4, 120, 208}), {0, 0, 2, 1, 1}, {0, 0, 0, 1, 1},
             mode::constant),
      pad_of("halo-3d", 8, packed({n(320), 320, 320}), {2, 2, 2}, {2, 2, 2}, mode::wrap),
      ragged_images(n(96)),
  };
}

workloads concats(batch_scale n) {
  std::vector<tensor> densenet(16, packed({n(2048), 7, 7, 32}));
  densenet[0] = packed({n(2048), 7, 7, 512});
  return {
      concat_of("stereo-1080p", 1, columns(n(16) * 1080, {5760, 5760}), 1),
      concat_of("stereo-kitti", 1, columns(n(64) * 375, {3726, 3726}), 1),
      concat_of("mla-query", 2, columns(n(1024) * 128, {512, 64}), 1),
      concat_of("features-37+91", 4, columns(n(128) * 4096, {37, 91}), 1),
      concat_of("points-3+1", 4, columns(n(128) * 131072, {3, 1}), 1),
      concat_of("rgb+alpha", 1, columns(n(32) * frame, {3, 1}), 1),
      concat_of("yolo-head", 2, columns(n(32) * 25200, {4, 1, 80}), 1),
      concat_of("four-odd", 1, columns(n(64) * 1024, {1001, 999, 1003, 997}), 1),
      concat_of("embeddings-200", 2, columns(n(64) * 512, ints(200, 16)), 1),
      concat_of("kv-append", 2, {packed({n(48), 16, 1139, 128}), packed({n(48), 16, 1, 128})}, 2),
      concat_of("mla-key", 2,
                {packed({n(4096), 128, 256}).narrowed(128), {{n(4096), 128, 64}, {64, 0, 1}}}, 2),
      concat_of("densenet", 2, densenet, 3),
      concat_of("mamba-state", 4,
                {packed({n(32) * 256, 3}), packed({4096, n(32) * 256}).permuted({1, 0})}, 1),
  };
}

workloads columns_and_splits(batch_scale n) {
  ints mixed;
  while (mixed.size() < 40) mixed.insert(mixed.end(), {1, 2, 3, 1});
  return {
      concat_of("columns-40-u8", 1, columns(n(1 << 21), mixed), 1),
      concat_of("columns-100-f32", 4, columns(n(1 << 19), ints(100, 1)), 1),
      split_of("qkv-split", 2, columns(n(16384), {4096, 1024, 1024}), 1),
      split_of("rgba-split", 1, columns(n(24) * frame, {3, 1}), 1),
  };
}

workloads permutes(batch_scale n) {
  const auto permute = [](const char* name, std::int64_t element, const ints& shape,
                          const std::vector<std::size_t>& order) {
    return packing_of(name, element, packed(shape).permuted(order));
  };
  return {
      permute("rgb-to-planar", 1, {n(32), 1080, 1920, 3}, {0, 3, 1, 2}),
      permute("planes-to-rgb", 1, {n(24), 3, 1080, 1920}, {0, 2, 3, 1}),
      permute("uv-to-planes", 1, {n(32), 1080, 1920, 2}, {0, 3, 1, 2}),
      permute("nchw-to-nhwc", 2, {n(128), 256, 56, 56}, {0, 2, 3, 1}),
      permute("transpose", 4, {n(8191), 8193}, {1, 0}),
      permute("transpose-u8", 1, {n(12289), 12291}, {1, 0}),
      permute("transpose-49x32", 2, {n(49152), 49, 32}, {0, 2, 1}),
      permute("space-to-depth", 2, {n(64), 3, 320, 2, 320, 2}, {0, 3, 5, 1, 2, 4}),
      permute("pixel-shuffle", 2, {n(16), 3, 4, 4, 270, 480}, {0, 1, 4, 2, 5, 3}),
      permute("patchify-14", 2, {n(512), 3, 16, 14, 16, 14}, {0, 2, 4, 1, 3, 5}),
      permute("channel-shuffle", 2, {n(802816), 2, 58}, {0, 2, 1}),
      permute("oihw-to-ohwi", 2, {n(4096), 2048, 3, 3}, {0, 2, 3, 1}),
      permute("reverse-6-axes", 4, {15, 15, n(32), 15, 15, 32}, {5, 4, 3, 2, 1, 0}),
      permute("permute-8-axes", 4, {16, 16, 16, n(16), 16, 4, 4, 2}, {7, 2, 5, 0, 4, 1, 6, 3}),
  };
}

workloads flips(batch_scale n) {
  const tensor gray = packed({n(64), 1080, 1920});
  const tensor rgb = packed({n(24), 1080, 1920, 3});
  return {
      packing_of("mirror-gray", 1, gray.stepped(2, -1)),
      packing_of("mirror-rgb", 1, rgb.stepped(2, -1)),
      packing_of("rotate-gray", 1, gray.stepped(2, -1).permuted({0, 2, 1})),
      packing_of("rotate-rgb", 1, rgb.stepped(2, -1).permuted({0, 2, 1, 3})),
      packing_of("every-second-pixel", 1,
                 packed({n(48), 1080, 1920, 3}).stepped(1, 2).stepped(2, 2)),
      packing_of("upsample-rgb", 1,
                 packed({n(32), 540, 1, 960, 1, 3}).broadcast(2, 2).broadcast(4, 2)),
  };
}

workloads conversions(batch_scale n) {
  return {
      converting(pad_of("letterbox-to-f16", 1, packed({n(96), 360, 640, 3}).permuted({0, 3, 1, 2}),
                        {0, 0, 140, 0}, {0, 0, 140, 0}, mode::constant),
                 dtype::float16, dtype::uint8, 1.0F / 255),
      converting(packing_of("transpose-f32-to-f16", 4, packed({n(8192), 8192}).permuted({1, 0})),
                 dtype::float16, dtype::float32),
      converting(packing_of("nchw-f32-to-nhwc-f16", 4,
                            packed({n(64), 256, 56, 56}).permuted({0, 2, 3, 1})),
                 dtype::float16, dtype::float32),
      requantize_of("requantize-wide", columns(n(1 << 17), {512, 768}), 1),
      requantize_of("requantize-narrow", columns(n(1 << 21), {24, 40, 12}), 1),
  };
}

workloads batches(batch_scale n) {
  return {
      batch_of("batch-32k", n(8192), 32 << 10, 32 << 10),
      batch_of("batch-to-4k", n(131072), 1, 4096),
      batch_of("batch-to-256", n(1 << 21), 1, 256),
      batch_of("batch-to-8m", n(64), 1 << 20, 8 << 20),
  };
}

workloads lookups(batch_scale n) {
  constexpr operation gather = operation::gather;
  return {
      lookup_of("kv-pages", gather, 2, {n(16384), 16, 8, 128}, 0, n(4096)),
      lookup_of("embedding-128", gather, 2, {n(1 << 21), 128}, 0, n(1 << 19)),
      lookup_of("embedding-301", gather, 4, {n(400000), 301}, 0, n(1 << 17)),
      lookup_of("beams", gather, 2, {n(32), 64, 256, 128}, 1, 64),
      lookup_of("columns", gather, 4, {n(8192), 4096}, 1, 4096),
      lookup_of("kv-slots", operation::scatter, 2, {n(262144), 8, 128}, 0, n(65536)),
      lookup_of("rows-656", operation::scatter, 1, {n(1 << 20), 656}, 0, n(1 << 18)),
      crops_of("crops-224", {n(128), 1080, 1920, 3}, n(1024), 224),
      sequences_of("packed-to-padded", 2, n(192), 512, 1024),
  };
}

workloads by_family(std::initializer_list<std::pair<const char*, workloads>> families) {
  workloads all;
  for (const auto& [family, rows] : families) {
    for (const workload& row : rows) all.emplace_back(row).family = family;
  }
  return all;
}

}  // namespace

workloads standard_workloads(double scale) {
  const batch_scale n{scale};
  return by_family({{"copy", copies(n)},
                    {"border", borders(n)},
                    {"border", pads(n)},
                    {"concat, split", concats(n)},
                    {"concat, split", columns_and_splits(n)},
                    {"permute", permutes(n)},
                    {"flip, step", flips(n)},
                    {"convert", conversions(n)},
                    {"batch", batches(n)},
                    {"indexed", lookups(n)}});
}

workloads combined_workloads(double scale) {
  const batch_scale n{scale};
  const auto most_of = [](const char* name, const ints& shape) {
    workload job = lookup_of(name, operation::gather, 4, shape, 0, 0);
    std::mt19937_64 random(1);
    for (std::int64_t i = 0; i < shape[0]; ++i) {
      if (random() % 16 != 0) job.indices.push_back(i);
    }
    job.dsts[0].shape[0] = static_cast<std::int64_t>(job.indices.size());
    job.index_bytes = 4;
    return job;
  };
  const auto head = [&](std::int64_t anchors) {
    return packed({n(64), 85, anchors}).permuted({0, 2, 1});
  };
  workload window = lookup_of("window-gather", operation::gather, 2, {126, 2, 11, 137, 11}, 0, 126);
  window.srcs[0] = packed({126, 2, 11, 139, 13}).narrowed(11);
  window.srcs[0].shape[3] = 137;
  return by_family(
      {{"combined",
        {
            pad_of("head-72-to-128", 2, packed({n(1 << 19), 72}), {0, 0}, {0, 56}, mode::constant),
            concat_of("nv12-to-444", 1,
                      {packed({n(8), 540, 2, 960, 2, 1}),
                       packed({n(8), 540, 1, 960, 1, 2}).broadcast(2, 2).broadcast(4, 2)},
                      5),
            concat_of("upsample-and-skip", 2,
                      {packed({n(16), 128, 1, 128, 1, 16}).broadcast(2, 2).broadcast(4, 2),
                       packed({n(16), 128, 2, 128, 2, 16})},
                      5),
            concat_of("two-rows-of-three", 4,
                      {{{n(1 << 21), 2, 3}, {9, 3, 1}}, packed({n(1 << 21), 2, 1})}, 2),
            window,
            lookup_of("scatter-columns", operation::scatter, 4, {n(8192), 4096}, 1, 4096),
            most_of("keep-most", {n(1 << 26)}),
            most_of("sorted-points", {n(1 << 24), 3}),
            sequences_of("pad-token-ids", 4, n(1 << 18), 200, 1),
            crops_of("crops-32", {n(128), 1080, 1920, 3}, n(49152), 32),
            with_scales(converting(packing_of("fp8-transposed", 2,
                                              packed({n(14336), 8192}).permuted({1, 0})),
                                   dtype::float8_e4m3fn, dtype::bfloat16),
                        device_step::multiplies, {1, 1}),
            at_run_time(converting(
                packing_of("f64-transposed", 8, packed({n(6000), 6000}).permuted({1, 0})),
                dtype::float32, dtype::float64)),
            at_run_time(converting(
                packing_of("mask-broadcast", 1,
                           packed({n(32), 1, 1, 512}).broadcast(1, 16).broadcast(2, 512)),
                dtype::float16, dtype::boolean)),
            at_run_time(
                converting(packing_of("rgb-to-planar-bf16", 1,
                                      packed({n(16), 1080, 1920, 3}).permuted({0, 3, 1, 2})),
                           dtype::bfloat16, dtype::uint8)),
            at_run_time(converting(packing_of("f32-to-f16-any", 4, packed({n(1 << 26)})),
                                   dtype::float16, dtype::float32)),
            at_run_time(converting(packing_of("u8-to-f32-any", 1, packed({n(1 << 26)})),
                                   dtype::float32, dtype::uint8, 1.0F / 255)),
            at_run_time(converting(packing_of("f64-to-f32-any", 8, packed({n(1 << 25)})),
                                   dtype::float32, dtype::float64)),
            at_run_time(converting(packing_of("f32-to-int8-any", 4, packed({n(1 << 26)})),
                                   dtype::int8, dtype::float32)),
            concat_of("detector-heads", 2, {head(6400), head(1600), head(400)}, 1),
            lookup_of("columns-f16", operation::gather, 2, {n(16384), 4096}, 1, 4096),
        }}});
}

workloads quantized_workloads(double scale) {
  const batch_scale n{scale};
  workloads all;
  // `job` writes codes. Its scales have extent 1 but on `axes`, and so do those of its inverse.
  const auto both_ways = [&](workload job, const std::vector<std::size_t>& axes) {
    const std::string name = job.name;
    for (const bool quantizes : {true, false}) {
      ints shape(job.srcs[0].shape.size(), 1);
      for (const std::size_t k : axes) shape[k] = job.srcs[0].shape[k];
      if (job.inner_axis > 0 && shape[job.axis] > 1)
        shape[job.inner_axis] = job.srcs[0].shape[job.inner_axis];
      job.name = (quantizes ? "to-fp8-" : "from-fp8-") + name;
      job.family = "quantized";
      all.push_back(quantizes ? with_scales(converting(job, dtype::float8_e4m3fn, dtype::bfloat16),
                                            device_step::quantizes, shape)
                              : with_scales(converting(job, dtype::bfloat16, dtype::float8_e4m3fn),
                                            device_step::dequantizes, shape));
      std::swap(job.dsts, job.srcs);
      if (job.kind == operation::scatter) job.kind = operation::gather;
    }
  };
  const tensor rows = packed({n(24576), 32, 128});
  both_ways(packing_of("tensor", 2, rows), {});
  both_ways(packing_of("token", 2, rows), {0});
  both_ways(packing_of("head", 2, rows), {1});
  both_ways(packing_of("channel", 2, rows), {1, 2});
  both_ways(packing_of("block", 2, rows), {0, 1});
  const auto paged = [&](const char* name, const ints& cache, std::size_t slots_axis) {
    return paged_lookup_of(name, operation::scatter, 2, cache, 0, slots_axis, n(98304));
  };
  both_ways(paged("nhd-tensor", {n(16384), 16, 8, 128}, 1), {});
  both_ways(paged("nhd-token-head", {n(16384), 16, 8, 128}, 1), {0, 2});
  both_ways(paged("hnd-head", {n(16384), 8, 16, 128}, 2), {1});
  both_ways(paged("hnd-token", {n(16384), 8, 16, 128}, 2), {0});
  both_ways(paged("kv-nhd-channel", {n(16384), 2, 16, 4, 128}, 2), {3, 4});
  return all;
}

workloads cached_workloads() {
  const auto permute = [](const char* name, std::int64_t element, const ints& shape,
                          const std::vector<std::size_t>& order) {
    return packing_of(name, element, packed(shape).permuted(order));
  };
  return by_family(
      {{"cached",
        {
            permute("layer-nchw-to-nhwc", 2, {4, 256, 56, 56}, {0, 2, 3, 1}),
            permute("layer-transpose", 4, {1500, 1024}, {1, 0}),
            permute("layer-heads", 2, {1, 2048, 16, 128}, {0, 2, 1, 3}),
            converting(permute("frame-to-planar-f32", 1, {2, 640, 640, 3}, {0, 3, 1, 2}),
                       dtype::float32, dtype::uint8, 1.0F / 255),
            converting(packing_of("layer-f32-to-f16", 4, packed({2048, 1024})), dtype::float16,
                       dtype::float32),
            with_scales(converting(packing_of("layer-to-fp8", 2, packed({1024, 4096})),
                                   dtype::float8_e4m3fn, dtype::bfloat16),
                        device_step::quantizes, {1024, 1}),
            image("layer-planes-zero1", 2, {1024, 56, 56, 1}, mode::constant, {1, 1, 1, 1}),
            image("frame-reflect7", 1, {1, 1080, 1920, 3}, mode::reflect101, {7, 7, 7, 7}),
            image("frames-letterbox", 1, {4, 360, 640, 3}, mode::constant, {140, 140, 0, 0}),
            packing_of("frame-bgr-to-rgb", 1, packed({1080, 1920, 3}).stepped(2, -1)),
            packing_of("frame-crop", 1, packed({2000, 11520}).narrowed(3001).shifted(3)),
            concat_of("frame-stereo", 1, columns(720, {3840, 3840}), 1),
            concat_of("frame-rgb+alpha", 1, columns(frame, {3, 1}), 1),
            split_of("layer-qkv-split", 2, columns(512, {4096, 1024, 1024}), 1),
            lookup_of("layer-embedding", operation::gather, 2, {32000, 4096}, 0, 1024),
            lookup_of("layer-kv-slots", operation::scatter, 2, {65536, 8, 128}, 0, 2048),
        }}});
}

workloads planning_workloads() {
  return {
      concat_of("stack-512", 1, std::vector(512, packed({1, 3, 224, 448})), 0),
      concat_of("concat-200", 2, columns(32768, ints(200, 16)), 1),
      packing_of("transpose", 4, packed({8191, 8193}).permuted({1, 0})),
      image("frame-border", 1, {1, 1080, 1920, 3}, mode::reflect101, {7, 7, 7, 7}),
  };
}

}  // namespace bench
