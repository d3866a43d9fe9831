#include <hipblit/hipblit.hpp>
#include <random>
#include <set>

#include "tests/support/tensor.hpp"

namespace test {
namespace {

std::multiset<std::int64_t> bytes_in(const window& form) {
  std::multiset<std::int64_t> bytes;
  for_each_element(form, form, {}, mode::constant, 0,
                   [&](std::int64_t at, std::int64_t /*from*/, std::int64_t /*channel*/) {
                     for (std::int64_t i = 0; i < form.element; ++i) bytes.insert(at + i);
                   });
  return bytes;
}

bool share_a_byte(const window& a, const window& b) {
  const std::multiset<std::int64_t> in_a = bytes_in(a);
  const std::multiset<std::int64_t> in_b = bytes_in(b);
  return std::any_of(in_b.begin(), in_b.end(),
                     [&](std::int64_t byte) { return in_a.count(byte) > 0; });
}

hb::detail::geometry geometry_of(const window& form) {
  return hb::detail::geometry::strided(form.element, form.shape, form.strides, 1);
}

hb::detail::overlap verdict(bool shared) {
  return shared ? hb::detail::overlap::some : hb::detail::overlap::none;
}

struct dice {
  std::mt19937 random{1};
  std::int64_t operator()(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution<std::int64_t>(low, high)(random);
  }

  window any_window() {
    window form{(*this)(1, 3), {}, {}, (*this)(0, 60)};
    for (std::int64_t axes = (*this)(0, 3); axes > 0; --axes) {
      form.shape.push_back((*this)(1, 4));
      form.strides.push_back((*this)(-30, 30));
    }
    return form;
  }

  window window_of(const window& parent) {
    window form = parent;
    for (std::size_t k = 0; k < form.shape.size(); ++k) {
      const std::int64_t begin = (*this)(0, parent.shape[k] - 1);
      form = form.part(k, begin, (*this)(1, parent.shape[k] - begin));
    }
    return form;
  }
};

TEST_CASE("the overlap detector equals brute force on small views", "[host]") {
  dice roll;
  int overlapping = 0;
  for (int round = 0; round < 10000; ++round) {
    const window parent = packed(roll(1, 2), {roll(1, 3), roll(1, 4), roll(1, 4), roll(1, 5)});
    const window a = round % 2 == 0 ? roll.any_window() : roll.window_of(parent);
    const window b = round % 2 == 0 ? roll.any_window() : roll.window_of(parent);
    CAPTURE(round);
    const bool shared = share_a_byte(a, b);
    overlapping += shared ? 1 : 0;
    REQUIRE(overlap_of(a.origin, geometry_of(a), b.origin, geometry_of(b)) == verdict(shared));
    const std::multiset<std::int64_t> bytes = bytes_in(a);
    REQUIRE(overlap_within(geometry_of(a)) ==
            verdict(std::adjacent_find(bytes.begin(), bytes.end()) != bytes.end()));
  }
  CHECK(overlapping > 1000);
  CHECK(overlapping < 9000);
}

TEST_CASE("large windows of one buffer are told apart", "[host]") {
  dice roll;
  const window parent = packed(4, {50, 7, 90, 3, 100, 11, 60, 40});
  for (int round = 0; round < 2000; ++round) {
    window a = parent;
    window b = parent;
    bool boxes_meet = true;
    for (std::size_t k = 0; k < 8; ++k) {
      const std::int64_t n = parent.shape[k];
      const std::int64_t a_end = roll(n / 2, n);
      const std::int64_t b_begin = roll(0, n / 2 + n / 8);
      a = a.part(k, 0, a_end);
      b = b.part(k, b_begin, n - b_begin);
      boxes_meet = boxes_meet && b_begin < a_end;
    }
    REQUIRE(overlap_of(a.origin, geometry_of(a), b.origin, geometry_of(b)) == verdict(boxes_meet));
  }
}

TEST_CASE("a split's outputs are refused exactly when two overlap", "[host]") {
  dice roll;
  const tensor<support::on_host> buffer(packed(1, {400}));
  const tensor<support::on_host> src(packed(1, {400}));
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector<window> outputs;
    std::vector<hb::view<void>> views;
    std::int64_t width = 0;
    bool shared = false;
    for (std::int64_t count = roll(2, 5); count > 0; --count) {
      const window next{1, {3, roll(1, 4)}, {roll(0, 5) == 0 ? 37 : 40, 1}, roll(0, 120)};
      for (const window& other : outputs) shared = shared || share_a_byte(next, other);
      outputs.push_back(next);
      views.push_back(buffer.view(next));
      width += next.shape[1];
    }
    CAPTURE(round);
    REQUIRE(hb::split(views, src.view(packed(1, {3, width})), 1, hb::host).code() ==
            (shared ? hb::errc::overlap : hb::errc::ok));
    refused += shared ? 1 : 0;
  }
  CHECK(refused > 300);
}

TEST_CASE("one overlap is found among thousands of shuffled bricks", "[host]") {
  dice roll;
  const tensor<support::on_host> buffer(packed(1, {26, 26, 39}));
  const tensor<support::on_host> apart(packed(1, {2, 2, 3}));
  std::vector<window> bricks;
  for_each_index({13, 13, 13}, [&](const ints& at) {
    bricks.push_back(buffer.form.part(0, 2 * at[0], 2).part(1, 2 * at[1], 2).part(2, 3 * at[2], 3));
  });
  const auto src = hb::view(apart.expected.data(), {1}).broadcast({2, 2, 3 * bricks.size() + 3});
  for (int round = 0; round < 30; ++round) {
    std::shuffle(bricks.begin(), bricks.end(), roll.random);
    std::vector<hb::view<void>> outputs = {apart.view()};
    for (window brick : bricks) {
      // A step along any axis, towards the middle, takes the first brick into a neighbour.
      const auto k = static_cast<std::size_t>(round % 3);
      const bool at_start = brick.origin / brick.strides[k] % buffer.form.shape[k] == 0;
      if (round > 0 && outputs.size() == 1)
        brick.origin += at_start ? brick.strides[k] : -brick.strides[k];
      outputs.push_back(buffer.view(brick));
    }
    REQUIRE(hb::split(outputs, src, 2, hb::host).code() ==
            (round > 0 ? hb::errc::overlap : hb::errc::ok));
  }
}

}  // namespace
}  // namespace test
