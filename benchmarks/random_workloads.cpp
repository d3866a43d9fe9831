// Shapes that nobody tuned for: elements of 1 to 16 bytes, rows from 3 bytes to 1 MB on a log
// scale, and views that start at any element.

#include <algorithm>
#include <cmath>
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
    std::vector<tensor> all = pieces();
    return scattered(concat_of(std::move(name), element_, std::move(all), 1));
  }

  workload split(std::string name) {
    std::vector<tensor> all = pieces();
    return scattered(split_of(std::move(name), element_, std::move(all), 1));
  }

 private:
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
  std::vector<tensor> pieces() {
    const std::int64_t width = next_row();
    const std::int64_t count = std::min(log_between(2, 64), width);
    ints cuts = {0, width - count};
    for (std::int64_t i = 1; i < count; ++i) cuts.push_back(between(0, width - count));
    std::sort(cuts.begin(), cuts.end());
    ints widths;
    for (std::size_t i = 1; i < cuts.size(); ++i) widths.push_back(cuts[i] - cuts[i - 1] + 1);
    return columns(rows_of(width), widths);
  }

  workload scattered(workload job) {
    for (auto* side : {&job.dsts, &job.srcs}) {
      for (tensor& t : *side) t.offset = between(0, 15) * element_;
    }
    return job;
  }

  std::mt19937_64 random_;
  std::int64_t bytes_;  // on each side, so that twice as many move
  std::int64_t element_ = 1;
};

}  // namespace

std::vector<workload> random_workloads(std::uint64_t seed, int count, std::int64_t scale) {
  generator next(seed, scale);
  std::vector<workload> jobs;
  for (int i = 0; i < count; ++i) {
    const std::string number = "-" + std::to_string(i);
    jobs.push_back(next.copy("copy" + number));
    jobs.push_back(next.pad("pad" + number));
    jobs.push_back(next.concat("concat" + number));
    jobs.push_back(next.split("split" + number));
  }
  return jobs;
}

}  // namespace bench
