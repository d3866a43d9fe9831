// Shapes that nobody tuned for, in views that start at any element. Copies, pads and concats have
// elements of 1 to 16 bytes, and rows from 3 bytes to 1 MB on a log scale.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <string>
#include <utility>

#include "workload.hpp"

namespace bench {
namespace {

class generator {
 public:
  generator(std::uint64_t seed, std::int64_t scale) : random_(seed), bytes_(scale * 110'000'000) {}

  /// Two in five crop the source; one each pads the destination's pitch, crops both, or transposes.
  workload copy(std::string name) {
    const std::int64_t width = next_row();
    const std::int64_t rows = rows_of(width);
    const auto pitched = [&] {
      return packed({rows, width + log_between(1, width)}).narrowed(width);
    };
    const std::int64_t kind = between(0, 4);
    const tensor dst = kind == 2 || kind == 3 ? pitched() : packed({rows, width});
    const tensor src = kind == 4 ? packed({width, rows}).permuted({1, 0})
                                 : (kind == 2 ? packed({rows, width}) : pitched());
    return scattered(copy_of(std::move(name), element_, dst, src));
  }

  /// Planes of 16 to 2,048 rows, with margins of up to 32 and up to half the extent.
  workload pad(std::string name) {
    const std::int64_t width = next_row();
    const std::int64_t height = std::min(log_between(16, 2048), rows_of(width));
    const auto margin = [&](std::int64_t extent) {
      return between(0, std::clamp<std::int64_t>(extent / 2, 1, 32));
    };
    const tensor src = packed({(rows_of(width) + height - 1) / height, height, width});
    const ints before = {0, margin(height), margin(width)};
    const ints after = {0, margin(height), margin(width)};
    return scattered(pad_of(std::move(name), element_, src, before, after,
                            static_cast<hipblit::border_mode>(between(0, 4))));
  }

  workload concat(std::string name) {
    std::vector<tensor> all = cut_up(next_row());
    return scattered(concat_of(std::move(name), element_, std::move(all), 1));
  }

  workload split(std::string name) {
    std::vector<tensor> all = cut_up(next_row());
    return scattered(split_of(std::move(name), element_, std::move(all), 1));
  }

  /// 2 to 8 axes, in any order but their own.
  workload permute(std::string name) {
    element_ = one_of({1, 2, 4, 8});
    return scattered(packing_of(std::move(name), element_, permuted()));
  }

  workload flip(std::string name) {
    element_ = one_of({1, 2, 3, 4, 8});
    return scattered(packing_of(std::move(name), element_, flipped()));
  }

  workload convert(std::string name) {
    element_ = one_of({1, 2, 4});
    const std::int64_t to = element_ == 2 ? 4 : one_of({2, element_ == 1 ? 4 : 1});
    const std::int64_t from = std::exchange(element_, (element_ + to + 1) / 2);
    const tensor src = between(0, 1) == 0 ? permuted() : flipped();
    return scattered(converting(packing_of(std::move(name), from, src), to));
  }

  workload requantize(std::string name) {
    element_ = 1;
    std::vector<tensor> all = cut_up(log_between(3, 1'000'000));
    return scattered(requantize_of(std::move(name), std::move(all), 1));
  }

 private:
  std::int64_t one_of(const ints& values) { return values[any_index(values.size())]; }
  std::size_t any_index(std::size_t count) {
    return static_cast<std::size_t>(between(0, static_cast<std::int64_t>(count) - 1));
  }

  /// Extents of 2 or more, whose logarithms are random shares of the whole's.
  ints shape_of(std::int64_t rank) {
    ints shape;
    std::int64_t left = bytes_ / element_;
    for (std::int64_t axes = rank; axes > 1; --axes) {
      const double twice_even =
          std::pow(static_cast<double>(left), 2.0 / static_cast<double>(axes));
      shape.push_back(log_between(
          2, std::max<std::int64_t>(
                 std::min(static_cast<std::int64_t>(twice_even), left >> (axes - 1)), 2)));
      left /= shape.back();
    }
    shape.push_back(std::max<std::int64_t>(left, 2));
    std::shuffle(shape.begin(), shape.end(), random_);
    return shape;
  }

  tensor permuted() {
    const ints shape = shape_of(between(2, 8));
    std::vector<std::size_t> order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    while (std::is_sorted(order.begin(), order.end()))
      std::shuffle(order.begin(), order.end(), random_);
    return packed(shape).permuted(order);
  }

  /// 2 to 5 axes, of which one or two are flipped, stepped through, or broadcast.
  tensor flipped() {
    const ints shape = shape_of(between(2, 5));
    ints steps(shape.size(), 1);
    for (int i = 0; i < 2; ++i)
      steps[any_index(shape.size())] = one_of({-1, -1, -1, -2, 0, 0, 2, 2, 3});
    ints stored = shape;
    for (std::size_t k = 0; k < shape.size(); ++k)
      stored[k] = std::max<std::int64_t>(shape[k] * std::abs(steps[k]), 1);
    tensor src = packed(stored);
    for (std::size_t k = 0; k < shape.size(); ++k)
      src = steps[k] == 0 ? src.broadcast(k, shape[k]) : src.stepped(k, steps[k]);
    return src;
  }

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution<std::int64_t>(low, high)(random_);
  }

  std::int64_t log_between(std::int64_t low, std::int64_t high) {
    return static_cast<std::int64_t>(
        std::exp(std::uniform_real_distribution<>(std::log(low), std::log(high + 1))(random_)));
  }

  /// Draws the element's size, and returns a row's length in elements.
  std::int64_t next_row() {
    const std::int64_t sizes[] = {1, 1, 2, 2, 3, 4, 4, 6, 8, 12, 16};
    const std::int64_t bytes = log_between(3, 1'000'000);
    do {
      element_ = sizes[between(0, std::size(sizes) - 1)];
    } while (2 * element_ > bytes);
    return bytes / element_;
  }

  [[nodiscard]] std::int64_t rows_of(std::int64_t width) const {
    return bytes_ / (width * element_) + 1;
  }

  /// A row cut at random places into 2 to 64 pieces.
  std::vector<tensor> cut_up(std::int64_t width) {
    const std::int64_t count = std::min(log_between(2, 64), width);
    ints cuts = {0, width - count};
    for (std::int64_t i = 1; i < count; ++i) cuts.push_back(between(0, width - count));
    std::sort(cuts.begin(), cuts.end());
    ints widths;
    for (std::size_t i = 1; i < cuts.size(); ++i) widths.push_back(cuts[i] - cuts[i - 1] + 1);
    return columns(rows_of(width), widths);
  }

  workload scattered(workload job) {
    for (tensor& t : job.dsts) t.offset = between(0, 15) * job.dst_element;
    for (tensor& t : job.srcs) t.offset = between(0, 15) * job.element;
    return job;
  }

  std::mt19937_64 random_;
  std::int64_t bytes_;  // on each side, so that twice as many move
  std::int64_t element_ = 1;
};

using family = std::pair<const char*, workload (generator::*)(std::string)>;

std::vector<workload> draw(generator next, int count, std::initializer_list<family> families) {
  std::vector<workload> jobs;
  for (int i = 0; i < count; ++i) {
    for (const auto& [name, make] : families)
      jobs.emplace_back((next.*make)(name + ("-" + std::to_string(i)))).family = name;
  }
  return jobs;
}

}  // namespace

std::vector<workload> random_workloads(std::uint64_t seed, int count, std::int64_t scale) {
  return draw({seed, scale}, count,
              {{"copy", &generator::copy},
               {"pad", &generator::pad},
               {"concat", &generator::concat},
               {"split", &generator::split}});
}

std::vector<workload> random_layouts(std::uint64_t seed, int count, std::int64_t scale) {
  return draw({seed, scale}, count,
              {{"permute", &generator::permute},
               {"flip", &generator::flip},
               {"convert", &generator::convert},
               {"requantize", &generator::requantize}});
}

}  // namespace bench
