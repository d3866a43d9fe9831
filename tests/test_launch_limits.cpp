#include <hipblit/hipblit.hpp>

#include "tests/support/limits_executor.hpp"
#include "tests/support/tensor.hpp"

namespace test {
namespace {

TEST_CASE("every launch is within AMD's limits, up to 2^40 bytes", "[host]") {
  for (const hb::detail::tuning& row : hb::detail::tuning_table) {
    for (const int power : {20, 30, 31, 32, 36, 40}) {
      for (const std::int64_t width : {3, 100, 5000, 1 << 19}) {
        CAPTURE(row.architecture, power, width);
        const std::int64_t rows = (std::int64_t{1} << power) / width;
        const auto at = [&](std::int64_t i, std::int64_t columns) {
          return hb::view<u8>(imagined(i), {rows, columns});
        };
        const auto check = [&](auto call) {
          limits_executor::tally seen;
          REQUIRE_OK(call(limits_executor{{}, &seen, &row}));
          CHECK(seen.within_limits);
          CHECK(seen.launches > 0);
        };
        check([&](auto on) {
          return hb::copy(imagined(0), imagined(1), std::size_t{1} << power, on);
        });
        check([&](auto on) {
          return hb::copy(at(0, width), at(1, width + 1).slice(1, 0, width), on);
        });
        check([&](auto on) {
          return hb::copy(at(0, width), hb::view<u8>(imagined(1), {width, rows}).permute({1, 0}),
                          on);
        });
        check([&](auto on) { return hb::fill(at(0, width), 1, on); });
        check([&](auto on) {
          return hb::pad(at(0, width + 2), at(1, width), {5, 1}, {-5, 1}, mode::reflect101, on);
        });
        check(
            [&](auto on) { return hb::concat(at(0, width + 1), {at(1, width), at(2, 1)}, 1, on); });
        check(
            [&](auto on) { return hb::split({at(1, width), at(2, 1)}, at(0, width + 1), 1, on); });
        check([&](auto on) {
          return hb::pad_and_stack(hb::view<u8>(imagined(0), {2, rows, width}),
                                   {at(1, 2), at(2, width)}, mode::wrap, on);
        });
        check([&](auto on) { return hb::convert(at(0, width), at(1, width), {2.0F}, on); });
        const auto array = [](const hb::dims& shape) {
          return hb::view(reinterpret_cast<int*>(imagined(4)), shape);
        };
        check([&](auto on) {
          return hb::gather(at(0, width), at(1, width), array({rows}), 0, mode::wrap, on);
        });
        check([&](auto on) {
          return hb::gather(at(0, width), at(1, width), array({width}), 1, mode::wrap, on);
        });
        check([&](auto on) {
          return hb::scatter(at(0, width), at(1, width), array({width}), 1, on);
        });
        check([&](auto on) {
          return hb::crop_batch(at(0, width), at(1, width).reshape({-1}), array({rows, 1}),
                                mode::wrap, on);
        });
        check([&](auto on) {
          return hb::pack_sequences(at(0, width).reshape({-1}), at(1, width), array({rows + 1}),
                                    on);
        });
        check([&](auto on) {
          auto* arrays = reinterpret_cast<void**>(imagined(0));
          return hb::copy_batch(arrays, arrays, reinterpret_cast<std::size_t*>(arrays),
                                std::size_t{1} << std::min(power, 31), imagined(1), SIZE_MAX, on);
        });
      }
    }
  }
}

TEST_CASE("a destination whose planes are too far apart for a tile's steps is planned", "[host]") {
  const hb::view<u8> src(imagined(1), {16, 3, 22, 2});
  for (const hb::detail::tuning& row : hb::detail::tuning_table) {
    for (std::int64_t stride = 1 << 20; stride < std::int64_t{1} << 31; stride += stride / 64 + 1) {
      const hb::view<u8> dst(imagined(0), {16, 3, 22, 413}, {stride, 211043, 413, 1});
      limits_executor::tally seen;
      REQUIRE_OK(hb::pad(dst, src, {0, 0, 0, 0}, {0, 0, 0, 411}, mode::wrap,
                         limits_executor{{}, &seen, &row}));
      CHECK(seen.within_limits);
    }
  }
}

}  // namespace
}  // namespace test
