// Letterboxes each image to one square, borders it in each mode, and joins the results. One image
// gives a strip of the five modes; several stand side by side, in a row for each mode.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <hipblit/hipblit.hpp>

#include "picture.hpp"
#include "support/memory.hpp"

namespace {

namespace hb = hipblit;
using place = support::on_best;
using support::check;
constexpr std::int64_t margin = 48, gap = 4, largest_side = 640;

struct image {
  support::buffer<std::uint8_t> memory;
  hb::view<std::uint8_t> view;

  image(std::int64_t height, std::int64_t width)
      : memory(static_cast<std::size_t>(height * width * 3)),
        view(memory.data(), {height, width, 3}) {}
};

/// Runs a step twice, and prints the second time: the first loads the kernel.
template <class Step>
void timed(const std::string& name, const image& result, Step step) {
  check(step());
  place::finish();
  const auto start = std::chrono::steady_clock::now();
  check(step());
  place::finish();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::printf("%-24s %5d x %-5d %9.1f us\n", name.c_str(), static_cast<int>(result.view.extent(1)),
              static_cast<int>(result.view.extent(0)), time.count());
}

image bordered(const std::string& name, const image& source, const hb::margins& around,
               const hb::border& rule) {
  image result(around.top + source.view.extent(0) + around.bottom,
               around.left + source.view.extent(1) + around.right);
  timed(name, result, [&] {
    return hb::copy_make_border(result.view, source.view, hb::layout::nhwc, around, rule,
                                place::on());
  });
  return result;
}

image joined(const std::vector<image>& parts, bool side_by_side) {
  std::vector<hb::view<const std::uint8_t>> views;
  std::int64_t total = 0;
  for (const image& part : parts) {
    views.emplace_back(part.view);
    total += part.view.extent(side_by_side ? 1 : 0);
  }
  image result(side_by_side ? views[0].extent(0) : total,
               side_by_side ? total : views[0].extent(1));
  timed(side_by_side ? "concat_width" : "concat of the rows", result, [&] {
    return side_by_side ? hb::concat_width(result.view, views, hb::layout::nhwc, place::on())
                        : hb::concat(result.view, views, 0, place::on());
  });
  return result;
}

/// It is turned upright on the way.
image letterboxed(const picture& given, std::int64_t side) {
  const support::buffer<std::uint8_t> stored(given.pixels);
  hb::view<std::uint8_t> turned(stored.data(), {given.height, given.width, 3});
  if (given.flips_rows) turned = turned.flip(0);
  if (given.flips_columns) turned = turned.flip(1);
  if (given.transposed) turned = turned.permute({1, 0, 2});
  const hb::placement placed = hb::letterbox(turned.extent(0), turned.extent(1), side, side);
  image result(side, side);
  timed("letterbox of " + std::to_string(placed.width) + " x " + std::to_string(placed.height),
        result, [&] {
          return hb::resize_and_stack(result.view, {turned}, {placed}, hb::filter::opencv_linear,
                                      hb::constant(114), place::on());
        });
  return result;
}

std::int64_t side_for(const std::vector<picture>& pictures) {
  std::int64_t side = 0;
  for (const picture& each : pictures)
    side = std::max<std::int64_t>({side, each.height, each.width});
  return std::min(side, largest_side);
}

/// Before any pixel is decoded.
void check_sizes(const std::vector<picture>& pictures, const std::vector<std::string>& paths,
                 const std::string& output) {
  constexpr std::int64_t modes = 5, longest = 32768, most_pixels = 100'000'000;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const picture& each = pictures[i];
    if (std::max(each.height, each.width) > longest ||
        std::int64_t{each.height} * each.width > most_pixels)
      throw std::runtime_error(
          paths[i] + " is too large: the limits are 100 million pixels, and 32,768 on a side");
  }
  const std::int64_t tile = side_for(pictures) + 2 * (margin + gap);
  const auto count = static_cast<std::int64_t>(pictures.size());
  picture::check_output(output, count == 1 ? tile : modes * tile,
                        count == 1 ? modes * tile : count * tile);
}

picture compose(const std::vector<picture>& pictures) {
  std::vector<image> sources;
  sources.reserve(pictures.size());
  for (const picture& each : pictures) sources.push_back(letterboxed(each, side_for(pictures)));

  const std::pair<std::string, hb::border> modes[] = {{"constant", hb::constant({230, 120, 20})},
                                                      {"replicate", hb::border::replicate},
                                                      {"symmetric", hb::border::symmetric},
                                                      {"reflect101", hb::border::reflect101},
                                                      {"wrap", hb::border::wrap}};
  std::vector<image> rows;
  for (const auto& [name, rule] : modes) {
    std::vector<image> tiles;
    for (const image& source : sources) {
      const image framed =
          bordered("border, " + name, source, {margin, margin, margin, margin}, rule);
      tiles.push_back(bordered("gap", framed, {gap, gap, gap, gap}, hb::constant(114)));
    }
    rows.push_back(tiles.size() == 1 ? std::move(tiles[0]) : joined(tiles, true));
  }
  const image sheet = joined(rows, sources.size() == 1);
  return {static_cast<int>(sheet.view.extent(0)), static_cast<int>(sheet.view.extent(1)),
          sheet.memory.read()};
}

void run(const std::vector<std::string>& arguments) {
  const std::string usage = "usage: scripts/demo [-o OUTPUT.png|OUTPUT.jpg] [IMAGE...]";
  std::string output = "demo.png";
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] == "--help") return static_cast<void>(std::puts(usage.c_str()));
    if (arguments[i] == "-o" && i + 1 < arguments.size()) {
      output = arguments[++i];
    } else if (arguments[i][0] == '-') {
      throw std::runtime_error("cannot use '" + arguments[i] + "'; " + usage);
    } else {
      paths.push_back(arguments[i]);
    }
  }

  std::vector<picture> pictures;
  for (const std::string& path : paths) {
    pictures.push_back(picture::open(path));
    std::error_code no_output_yet;
    if (std::filesystem::equivalent(path, output, no_output_yet))
      throw std::runtime_error(path + " is both an input and the output; name another with -o");
  }
  if (paths.empty()) pictures.push_back(picture::test_card());
  check_sizes(pictures, paths, output);
  for (std::size_t i = 0; i < paths.size(); ++i) pictures[i].decode(paths[i]);
  std::printf("Running on %s. Each time includes the launch and the wait.\n", place::name);
  compose(pictures).write(output);
  std::printf("Wrote %s\n", output.c_str());
}

}  // namespace

int main(int count, char** arguments) {
  try {
    run({arguments + 1, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "demo: %s\n", error.what());
    return 1;
  }
}
