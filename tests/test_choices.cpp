// How many launches each kind of call takes, with the H200's tuning, and that none falls off a
// cliff. Which kernel takes it is free to change.

#include <hipblit/hipblit.hpp>

#include "tests/support/limits_executor.hpp"
#include "tests/support/tensor.hpp"

namespace test {
namespace {

using byte_view = hb::view<u8>;

/// Aligned, and far from other places.
byte_view at(std::int64_t place, const hb::dims& shape, std::int64_t offset = 0) {
  return {imagined(place) - place + offset, shape};
}

std::vector<byte_view> many(std::int64_t count, const hb::dims& shape, std::int64_t width = 0) {
  std::vector<byte_view> views;
  for (std::int64_t i = 0; i < count; ++i) {
    const byte_view one = at(1, shape, i << 32);
    views.push_back(width == 0 ? one : one.slice(1, 0, width));
  }
  return views;
}

const hb::detail::host_executor on_h200{{}, &hb::detail::tuning_for("sm_90")};

/// A thread that moves less than a vector, in and out, has fallen back to single elements.
constexpr double whole_vectors = 32, single_bytes = 12;

struct expected_choice {
  const char* kind;
  hb::tiling tiles;
  int launches = 1;
  double least_thread_bytes = whole_vectors;
};

void check_choices(const std::vector<expected_choice>& table) {
  for (const expected_choice& row : table) {
    CAPTURE(row.kind, row.tiles.kernel);
    CHECK(row.tiles.launches == row.launches);
    const double bytes = row.tiles.expected_microseconds * on_h200.tuned().bandwidth * 1000;
    const double threads = static_cast<double>(row.tiles.blocks) * row.tiles.threads;
    CHECK(bytes / threads >= row.least_thread_bytes);
  }
}

TEST_CASE("each kind of copy takes few launches, of busy threads", "[host]") {
  const auto packing = [&](const byte_view& src) {
    return hb::plan_copy(at(0, src.shape()), src).tiling(on_h200);
  };
  const auto border = [&](std::int64_t count, std::int64_t height, std::int64_t width, mode how) {
    return hb::plan_pad(at(0, {count, height + 2, width + 2}), at(1, {count, height, width}),
                        {0, 1, 1}, {0, 1, 1}, how)
        .tiling(on_h200);
  };
  const auto in_place = [&](std::int64_t count) {
    const byte_view frame = at(0, {count, 1026, 4096});
    return hb::plan_pad(frame, frame.slice(1, 1, 1025), {0, 1, 0}, {0, 1, 0}, mode::replicate)
        .tiling(on_h200);
  };
  const auto columns_of = [](std::int64_t rows) {
    return at(1, {rows, 1 << 17}).slice(1, 0, 100).permute({1, 0});
  };
  const byte_view video = at(1, {8, 1080, 1920, 3});
  const hb::view<float> floats(reinterpret_cast<float*>(imagined(0)), video.shape());

  const auto converting_border = [&](const byte_view& src, const hb::dims& margins) {
    hb::dims shape = src.shape();
    for (int k = 0; k < 4; ++k) shape[k] += 2 * margins[k];
    return hb::plan_convert_pad(hb::view<hb::float16>(nullptr, shape), src, margins, margins,
                                hb::constant(114), {})
        .tiling(on_h200);
  };
  check_choices({
      {"packed", packing(video)},
      {"long rows", packing(video.slice(2, 1, 1000))},
      {"short rows", packing(video.slice(3, 0, 2))},
      {"to planes", packing(video.permute({0, 3, 1, 2}))},
      {"an aligned transpose", packing(at(1, {8192, 8192}).permute({1, 0}))},
      {"a transpose of 56 GiB", packing(at(1, {1 << 18, 7 << 15}, 1).permute({1, 0})), 32},
      {"a few columns of 28 GiB", packing(columns_of(7 << 15))},
      {"a few columns of 56 GiB", packing(columns_of(7 << 16))},
      {"mirrored", packing(video.flip(2))},
      {"upside down", packing(video.flip(1))},
      {"a small transpose", packing(at(1, {100, 100}).permute({1, 0}))},
      {"an aligned broadcast", packing(at(1, {1, 32768}).broadcast({1000, 32768}))},
      {"to scattered bytes",
       hb::plan_copy(at(0, video.shape()).slice(3, 0, 1), at(1, {8, 1080, 1920, 1}))
           .tiling(on_h200),
       1, single_bytes},
      {"a border of long rows", border(8, 1080, 12000, mode::reflect101)},
      {"a border of short rows", border(10000, 56, 56, mode::reflect101)},
      {"a wrap of tall, narrow planes", border(1000, 4000, 9, mode::wrap), 3},
      {"a large border in place", in_place(64), 2},
      {"a conversion", hb::plan_convert(floats, video, {}).tiling(on_h200)},
      {"a letterbox to planes", converting_border(video.permute({0, 3, 1, 2}), {0, 0, 420, 0}), 3},
      {"a pillarbox to planes", converting_border(video.permute({0, 3, 1, 2}), {0, 0, 0, 140})},
      {"a conversion that pads channels", converting_border(video, {0, 0, 0, 1})},
  });
}

TEST_CASE("each kind of list takes few launches, of busy threads", "[host]") {
  const auto concat = [&](std::int64_t count, std::int64_t rows, std::int64_t width) {
    return hb::plan_concat(at(0, {rows, count * width}), many(count, {rows, width}), 1)
        .tiling(on_h200);
  };
  const std::vector<byte_view> cropped = many(16, {360, 700, 3}, 640);
  std::vector<byte_view> planar = many(16, {360, 640, 3});
  for (byte_view& frame : planar) frame = frame.permute({2, 0, 1});
  const byte_view whole = at(0, {100000, 2000});
  check_choices({
      {"wide parts", concat(2, 100000, 1001)},
      {"narrow parts", concat(40, 1 << 20, 3)},
      {"few rows of narrow parts", concat(4, 100, 3)},
      {"wide parts past 1 GiB", concat(16, 1 << 16, 4096)},
      {"narrow parts past 1 GiB", concat(16, 1 << 26, 3), 2},
      {"long parts past 1 GiB", concat(16, 1, 1 << 28)},
      {"a narrow split",
       hb::plan_split(many(4, {1 << 22, 3}), at(0, {1 << 22, 12}), 1).tiling(on_h200)},
      {"a narrow split with a transposed part",
       hb::plan_split({at(2, {3, 1 << 22}).permute({1, 0}), at(3, {1 << 22, 9})},
                      at(0, {1 << 22, 12}), 1)
           .tiling(on_h200),
       2},
      {"a stack of cropped frames",
       hb::plan_stack(at(0, {16, 360, 640, 3}), cropped, 0).tiling(on_h200)},
      {"a concat of cropped frames",
       hb::plan_concat(at(0, {16 * 360, 640, 3}), cropped, 0).tiling(on_h200)},
      {"a stack of permuted frames",
       hb::plan_stack(at(0, {16, 3, 360, 640}), planar, 0).tiling(on_h200)},
      {"ragged frames",
       hb::plan_pad_and_stack(at(0, {16, 640, 640, 3}), cropped, mode::constant).tiling(on_h200)},
      {"one part in place",
       hb::plan_concat(whole, {whole.slice(1, 0, 1000), at(1, {100000, 1000})}, 1).tiling(on_h200)},
  });
  CHECK(hb::plan_copy(whole, whole).tiling(on_h200).launches == 0);
}

TEST_CASE("many narrow parts keep their threads busy, whatever their widths", "[host]") {
  constexpr std::int64_t rows = 1 << 19;
  for (const std::int64_t widest : {1, 4, 16}) {
    for (const std::int64_t count : {16, 24, 32, 64, 100, 200}) {
      CAPTURE(widest, count);
      std::vector<byte_view> parts;
      std::int64_t width = 0;
      for (std::int64_t i = 0; i < count; ++i) {
        parts.push_back(at(1, {rows, 1 + i * i % 17 % widest}, i << 32));
        width += parts.back().extent(1);
      }
      const byte_view whole = at(0, {rows, width});
      for (const hb::tiling& tiles : {hb::plan_concat(whole, parts, 1).tiling(on_h200),
                                      hb::plan_split(parts, whole, 1).tiling(on_h200)}) {
        CHECK(tiles.launches <= 8);
        CHECK(2 * whole.size() >= 2 * hb::detail::vector_bytes * tiles.blocks * tiles.threads);
      }
    }
  }
}

TEST_CASE("a thread takes several elements, wherever their scales are", "[host]") {
  const auto reals = [](const hb::dims& shape) { return hb::view<float>(nullptr, shape); };
  const auto codes = [](const hb::dims& shape) {
    return hb::view<hb::float8_e4m3fn>(nullptr, shape);
  };
  const auto by = [&](const hb::dims& shape) { return hb::conversion{}.quantizing(reals(shape)); };
  constexpr std::int64_t rows = 1 << 20;
  check_choices({
      {"a scale for each channel of gathered rows",
       hb::plan_gather(codes({rows, 253}), reals({rows, 253}), hb::view<int>(nullptr, {rows}), 0,
                       mode::constant, by({1, 253}))
           .tiling(on_h200)},
      {"a scale for each short row",
       hb::plan_convert(codes({rows, 3}), reals({rows, 3}), by({rows, 1})).tiling(on_h200)},
  });
}

TEST_CASE("each kind of lookup takes one launch, of busy threads", "[host]") {
  const auto array = [](const hb::dims& shape) { return hb::view<int>(nullptr, shape); };
  const auto gather = [&](const hb::dims& from, int axis, std::int64_t count) {
    hb::dims to = from;
    to[axis] = count;
    return hb::plan_gather(at(0, to), at(1, from), array({count}), axis, mode::wrap)
        .tiling(on_h200);
  };
  const auto planes = hb::view<float>(nullptr, {16, 3, 640, 640}).permute({0, 2, 3, 1});
  std::vector<byte_view> frames;
  for (std::int64_t i = 0; i < 16; ++i)
    frames.push_back(at(1, {360 + i, 640 - i, 3}, i << 32).flip(2));
  check_choices({
      {"pages", gather({16384, 32768}, 0, 4096)},
      {"pages past 4 GiB", gather({1 << 20, 32768}, 0, 4096)},
      {"a few rows", gather({16384, 256}, 0, 64)},
      {"columns", gather({8192, 4096}, 1, 4096)},
      {"a few of many columns", gather({8192, 1 << 20}, 1, 100)},
      {"slots", hb::plan_scatter(at(0, {1 << 18, 2048}), at(1, {4096, 2048}), array({4096}), 0)
                    .tiling(on_h200)},
      {"sequences",
       hb::plan_pad_sequences(at(0, {64, 512, 2048}), at(1, {9000, 2048}), array({65}), mode::wrap)
           .tiling(on_h200)},
      {"crops to planes",
       hb::plan_crop_batch(planes, frames[0], array({16, 3}), mode::wrap, {}).tiling(on_h200)},
      {"frames to planes",
       hb::plan_pad_and_stack(planes, frames, hb::constant(114), {{1.0F, 2.0F, 3.0F}})
           .tiling(on_h200)},
  });
}

TEST_CASE("one launch takes as many views as the manual says", "[host]") {
  const auto launches = [](const auto& plan) { return plan.tiling(hb::host).launches; };
  const auto images = [](std::int64_t count) {
    std::vector<byte_view> views;
    for (std::int64_t i = 0; i < count; ++i)
      views.push_back(at(1, {300 + i, 500 - i, 3}, (i << 32) + i * i));
    return views;
  };
  CHECK(launches(hb::plan_pad_and_stack(at(0, {150, 512, 512, 3}), images(150), mode::wrap)) == 1);
  CHECK(launches(hb::plan_pad_and_stack(hb::view<hb::float16>(nullptr, {90, 512, 512, 3}),
                                        images(90), mode::wrap, hb::conversion{})) == 1);

  std::vector<byte_view> matrices;
  std::int64_t width = 0;
  for (std::int64_t i = 0; i < 120; ++i) {
    if (i == 64) {
      const std::vector<hb::quantization> each(64, {0.5F, 3});
      CHECK(launches(hb::plan_concat_requantize(at(0, {1000, width}), {1, 0}, matrices, each, 1)) ==
            1);
    }
    if (i == 75)
      CHECK(launches(hb::plan_concat(hb::view<hb::float16>(nullptr, {1000, width}), matrices, 1,
                                     hb::conversion{})) == 1);
    matrices.push_back(at(1, {1000, 100 + 2 * i}, (i << 32) + i * i).slice(1, 0, 100 + i));
    width += 100 + i;
  }
  CHECK(launches(hb::plan_concat(at(0, {1000, width}), matrices, 1)) == 1);
}

TEST_CASE("a list that overflows a tile's table is cut between its parts", "[host]") {
  std::vector<hb::view<hb::bfloat16>> parts;
  std::int64_t width = 0;
  for (std::int64_t i = 0; i < 100; ++i) {
    parts.emplace_back(nullptr, hb::dims{1 << 20, 1 + i * i % 5});
    width += parts.back().extent(1);
  }
  const hb::view<hb::float8_e4m3fn> codes(nullptr, {1 << 20, width});
  const int launches = hb::plan_concat(codes, parts, 1, hb::conversion{}).tiling(on_h200).launches;
  CHECK(launches > 1);
  CHECK(launches <= 8);
}

TEST_CASE("ragged lists take few launches, whatever they are combined with", "[host]") {
  const auto clips = [](std::int64_t channels) {
    std::vector<hb::view<float>> sources;
    for (std::int64_t k = 0; k < 64; ++k)
      sources.emplace_back(nullptr, hb::dims{100 + k, channels});
    const hb::conversion scaled(std::vector<float>(static_cast<std::size_t>(channels), 2), 1);
    return hb::plan_pad_and_stack(hb::view<hb::float16>(nullptr, {64, 164, channels}), sources,
                                  hb::constant(0).after_conversion(), scaled)
        .tiling(hb::host)
        .launches;
  };
  CHECK(clips(80) == 1);
  CHECK(clips(768) <= 8);

  std::vector<byte_view> flipped;
  for (std::int64_t i = 0; i < 16; ++i)
    flipped.push_back(at(1, {360 + i, 640 - i, 3}, i << 32).flip(2));
  CHECK(hb::plan_pad_and_stack(at(0, {16, 640, 640, 3}), flipped, hb::constant(114))
            .tiling(hb::host)
            .launches == 1);

  std::vector<hb::view<hb::bfloat16>> volumes;
  for (std::int64_t i = 0; i < 20; ++i)
    volumes.emplace_back(nullptr, hb::dims{9, 2, 2 + i % 3 / 2, 4 + i * i % 3, 4093});
  const hb::view<hb::float8_e4m3fn> codes(nullptr, {20, 9, 2, 3, 6, 4093});
  CHECK(hb::plan_pad_and_stack(codes, volumes, mode::symmetric, hb::conversion{})
            .tiling(on_h200)
            .launches <= 4);

  const byte_view batch = at(0, {1000, 64, 256});
  const auto sequences = [&](const byte_view& from) {
    std::vector<byte_view> sources;
    for (std::int64_t i = 0; i < 1000; ++i)
      sources.push_back(from.select(0, i).slice(0, 0, 1 + i % 63));
    return hb::plan_pad_and_stack(batch, sources, mode::constant).tiling(hb::host).launches;
  };
  CHECK(sequences(batch) == sequences(at(1, batch.shape())));
  CHECK(sequences(batch) <= 8);
}

}  // namespace
}  // namespace test
