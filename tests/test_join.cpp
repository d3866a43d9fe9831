#include <hipblit/hipblit.hpp>

#include "tests/support/tensor.hpp"

namespace test {
namespace {

TEST_EVERYWHERE(small_joins, "concat, stack and split move the right elements") {
  const literal<int, Place> a({2, 2}, {1, 2, 3, 4});
  const literal<int, Place> b({2, 2}, {5, 6, 7, 8});
  const literal<int, Place> dst({8});
  const auto as = [&](const hb::dims& shape) { return hb::view<int>(dst.data(), shape); };

  REQUIRE_OK(hb::concat(as({4, 2}), {a.view, b.view}, 0, Place::on()));
  CHECK(dst.read() == std::vector{1, 2, 3, 4, 5, 6, 7, 8});
  REQUIRE_OK(hb::concat(as({2, 4}),
                        std::vector<hb::view<const int>>{a.view, b.view.permute({1, 0})}, -1,
                        Place::on()));
  CHECK(dst.read() == std::vector{1, 2, 5, 7, 3, 4, 6, 8});
  REQUIRE_OK(hb::concat_width(as({2, 4, 1}), {a.view.unsqueeze(2), b.view.unsqueeze(2)},
                              hb::layout::nhwc, Place::on()));
  CHECK(dst.read() == std::vector{1, 2, 5, 6, 3, 4, 7, 8});
  REQUIRE_OK(hb::concat_width(as({1, 2, 4}), {b.view.unsqueeze(0), a.view.unsqueeze(0)},
                              hb::layout::nchw, Place::on()));
  CHECK(dst.read() == std::vector{5, 6, 1, 2, 7, 8, 3, 4});
  REQUIRE_OK(hb::stack(as({2, 2, 2}), {a.view, b.view}, -1, Place::on()));
  CHECK(dst.read() == std::vector{1, 5, 2, 6, 3, 7, 4, 8});
  REQUIRE_OK(hb::split({a.view, b.view}, as({2, 4}), 1, Place::on()));
  CHECK(a.read() == std::vector{1, 5, 3, 7});
  CHECK(b.read() == std::vector{2, 6, 4, 8});
}

TEST_CASE("128 packed inputs take one launch", "[host]") {
  for (const std::int64_t width : {1, 7, 16, 1000}) {
    for (const std::int64_t rows : {3, 8000}) {
      CAPTURE(width, rows);
      const std::vector<hb::view<const u8>> inputs(128, {nullptr, {rows, width}});
      CHECK(hb::plan_concat(hb::view<u8>(nullptr, {rows, 128 * width}), inputs, 1)
                .tiling(hb::host)
                .launches == 1);
      CHECK(hb::plan_concat(hb::view<u8>(nullptr, {128 * rows, width}), inputs, 0)
                .tiling(hb::host)
                .launches == 1);
    }
  }
  const std::vector<hb::view<const u8>> inputs(128, {nullptr, {30, 500}});
  CHECK(hb::plan_concat(hb::view<u8>(nullptr, {128 * 30, 500}, {512, 1}), inputs, 0)
            .tiling(hb::host)
            .launches == 1);
}

TEST_EVERYWHERE(ragged_rows, "pad_and_stack pads, crops and offsets") {
  const literal<int, Place> a({2}, {1, 2});
  const literal<int, Place> b({5}, {3, 4, 5, 6, 7});
  const literal<int, Place> dst({2, 4});
  REQUIRE_OK(
      hb::pad_and_stack(dst.view, {a.view, b.view.slice(0, 0, 4)}, hb::constant(-1), Place::on()));
  CHECK(dst.read() == std::vector{1, 2, -1, -1, 3, 4, 5, 6});
  REQUIRE_OK(hb::pad_and_stack(dst.view, {a.view, b.view}, {{1}, {-2}}, hb::border::replicate,
                               Place::on()));
  CHECK(dst.read() == std::vector{1, 1, 2, 2, 5, 6, 7, 7});
  REQUIRE_OK(hb::pad_and_stack(dst.view, {dst.view.select(0, 0).slice(0, 0, 3), a.view},
                               hb::border::wrap, Place::on()));
  CHECK(dst.read() == std::vector{1, 1, 2, 1, 1, 2, 1, 2});
}

TEST_CASE("thousands of ragged items take few launches", "[host]") {
  std::vector<hb::view<const float>> items;
  for (int i = 0; i < 4000; ++i) items.emplace_back(nullptr, hb::dims{1 + i % 50, 64});
  CHECK(
      hb::plan_pad_and_stack(hb::view<float>(nullptr, {4000, 50, 64}), items, hb::border::constant)
          .tiling(hb::host)
          .launches <= 12);
}

TEST_EVERYWHERE(skewed_batch, "copy_batch takes many tiny entries beside a large one") {
  constexpr std::int64_t count = 300000;
  constexpr std::int64_t large = 3 << 20;
  const tensor<Place> src(packed(1, {2 * count + large}, 3));
  tensor<Place> dst(packed(1, {2 * count + large}, 6), 16);
  dst.expect(src);
  std::vector<void*> dsts;
  std::vector<const void*> srcs;
  std::vector<std::size_t> sizes;
  for (std::size_t i = 0, offset = 0; i <= count; offset += sizes[i++]) {
    dsts.push_back(dst.memory.data() + 6 + offset);
    srcs.push_back(src.memory.data() + 3 + offset);
    sizes.push_back(i == 7777 ? large : 2);
  }
  const support::buffer<void*, Place> to(dsts);
  const support::buffer<const void*, Place> from(srcs);
  const support::buffer<std::size_t, Place> bytes(sizes);
  const support::buffer<char, Place> scratch(hb::copy_batch_scratch_bytes(sizes.size()));
  CHECK(scratch.size() <= 16 * sizes.size() + 16);
  REQUIRE_OK(hb::copy_batch(to.data(), from.data(), bytes.data(), sizes.size(), scratch.data(),
                            scratch.size(), Place::on()));
  REQUIRE_AS_EXPECTED(dst);
}

}  // namespace
}  // namespace test
