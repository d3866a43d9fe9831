// Frames and boxes into a batch of float16 planes. The tests check these calls' bytes; here each
// row's first and last items are compared with the same call on the host.

#include <cstdio>

#include "resize_rows.hpp"
#include "suites.hpp"

namespace bench {
namespace {

double share_of(rig& bench, const resize_row& row, const options& chosen) {
  const std::vector<float> boxes = draw_boxes(row);
  const std::int64_t bytes = bytes_moved(row, boxes);
  const std::int64_t item_bytes = 6 * row.to_height * row.to_width;
  workload job = copy_of(row.name, 1, packed({std::max(item_bytes * row.items(), bytes / 2)}),
                         packed({row.frames * row.frame_bytes()}));
  bench.load(job);
  const arenas at = bench.memory();
  const support::buffer<float> held(boxes);
  const double time = bench.microseconds(
      [&] { resize_items(row, at.dst, at.src, held.data(), 0, row.items(), nullptr); });

  std::vector<std::uint8_t> frames(static_cast<std::size_t>(job.srcs[0].size()));
  std::vector<std::uint8_t> found(static_cast<std::size_t>(item_bytes * row.items()));
  support::on_gpu::copy(frames.data(), at.src, frames.size());
  support::on_gpu::copy(found.data(), at.dst, found.size());
  std::vector<std::uint8_t> wanted = found;
  for (const std::int64_t item : {std::int64_t{0}, row.items() - 1})
    resize_items(row, wanted.data(), frames.data(), boxes.data(), item, item + 1, hb::host);
  if (found != wanted) throw std::runtime_error(row.name + " gave a wrong result");

  const double ceiling = 100 * bench.ceiling(bytes), share = ceiling / time;
  std::printf("%-34s %9.1f us %7.1f%%", row.name.c_str(), time, share);
  for (const earlier_commit& commit : chosen.against) {
    try {
      const auto resize =
          reinterpret_cast<decltype(&with_earlier_resize)>(commit.find("with_earlier_resize"));
      const double earlier = bench.microseconds([&] { resize(row, at.dst, at.src, held.data()); });
      std::printf("  %s %.1f us %.1f%%", commit.name.c_str(), earlier, ceiling / earlier);
    } catch (const std::runtime_error& /*refusal*/) {
      std::printf("  %s refuses it", commit.name.c_str());
    }
  }
  std::printf("\n");
  return share;
}

std::vector<resize_row> drawn_rows(std::uint64_t seed, std::int64_t scale) {
  std::mt19937_64 random(seed);
  const auto even = [&](std::uint64_t low, std::uint64_t high) {
    return static_cast<std::int64_t>((low + random() % (high - low)) / 2 * 2);
  };
  std::vector<resize_row> rows;
  for (int i = 0; i < 10; ++i) {
    resize_row row{"",
                   0,
                   even(400, 1200),
                   even(400, 2000),
                   i % 4 == 2,
                   even(200, 1000),
                   even(200, 1000),
                   i % 2 == 0 ? filter::opencv_linear : static_cast<filter>(1 + i / 2 % 4)};
    row.frames = scale * 200'000'000 / (row.frame_bytes() + 6 * row.to_height * row.to_width);
    row.name = std::string(row.is_nv12 ? "nv12-" : "rgb-") + std::to_string(row.height) + "x" +
               std::to_string(row.width) + "-to-" + std::to_string(row.to_height) + "x" +
               std::to_string(row.to_width) + "-filter" + std::to_string(static_cast<int>(row.way));
    rows.push_back(row);
  }
  return rows;
}

/// Too few pixels are written to fill a GPU, so their times say more than their shares.
std::vector<resize_row> lone_rows() {
  const filter cubic = filter::pillow_bicubic;
  return {{"one-letterbox", 1, 1080, 1920, false, 640, 640, filter::opencv_linear, true},
          {"one-photo", 1, 480, 640, false, 224, 298, cubic},
          {"3x3000-to-300x3", 1, 3, 3000, false, 300, 3, cubic},
          {"3x30000-to-3000x3", 1, 3, 30000, false, 3000, 3, cubic},
          {"4k-to-1x1", 1, 2160, 3840, false, 1, 1, cubic}};
}

}  // namespace

void run_resizing(rig& bench, const options& chosen) {
  const filter linear = filter::opencv_linear;
  std::vector<resize_row> rows = pipeline_rows(chosen.scale);
  for (const resize_row& row : drawn_rows(chosen.seed, chosen.scale)) rows.push_back(row);
  double sums[2] = {}, counts[2] = {};
  for (const resize_row& row : rows) {
    if (row.name.find(chosen.filter) == std::string::npos) continue;
    sums[row.way == linear ? 0 : 1] += std::log(share_of(bench, row, chosen));
    ++counts[row.way == linear ? 0 : 1];
  }
  std::printf("geometric means: %.1f%% for opencv_linear, %.1f%% antialiased\n",
              std::exp(sums[0] / counts[0]), std::exp(sums[1] / counts[1]));
  for (const auto& others : {further_rows(chosen.scale), lone_rows()}) {
    for (const resize_row& row : others) {
      if (row.name.find(chosen.filter) != std::string::npos) share_of(bench, row, chosen);
    }
  }
}

}  // namespace bench
