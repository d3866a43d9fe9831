// Calls whose indices are on the device, on values that can be checked by eye.

#include <hipblit/hipblit.hpp>

#include "tests/support/tensor.hpp"
#include "tests/support/tunings.hpp"

namespace test {
namespace {

using numbers = std::vector<int>;

TEST_EVERYWHERE(gather_modes, "a gather's indices go through the border") {
  const literal<int, Place> src({3}, {10, 11, 12});
  const literal<std::int64_t, Place> indices({2, 3}, {2, -1, 3, INT64_MIN, INT64_MAX, 0});
  const auto gathered = [&](const hb::border& rule) {
    const literal<int, Place> dst({2, 3});
    REQUIRE_OK(hb::gather(dst.view, src.view, indices.view, 0, rule, Place::on()));
    return dst.read();
  };
  CHECK(gathered(mode::wrap) == numbers{12, 12, 10, 11, 11, 10});
  CHECK(gathered(mode::replicate) == numbers{12, 10, 12, 10, 12, 10});
  CHECK(gathered(hb::constant(7)) == numbers{12, 7, 7, 7, 7, 10});
}

TEST_EVERYWHERE(empty_table, "a gather from a table of no rows reads none of its scales") {
  const literal<int, Place> indices({3}, {0, 1, -1});
  const hb::view<u8> table(nullptr, {0, 2});
  const auto how = hb::conversion{}.dequantizing(hb::view<float>(nullptr, {0, 1}));
  hb::detail::tuning tuned = as_if_large();
  for (const auto kernel : all_kernels) {
    tuned.forced = kernel;
    const literal<std::uint16_t, Place> bits({3, 2});
    const hb::view dst(reinterpret_cast<hb::float16*>(bits.view.data()), {3, 2});
    REQUIRE_OK(
        hb::gather(dst, table, indices.view, 0, mode::constant, how, with_tuning(Place{}, tuned)));
    CHECK(bits.read() == std::vector<std::uint16_t>(6, 0));
  }
}

TEST_EVERYWHERE(scatter_skips, "a scatter skips what is outside, and takes one of repeated rows") {
  const literal<int, Place> src({5}, {1, 2, 3, 4, 5});
  const literal<int, Place> indices({5}, {2, -1, 0, 4, 0});
  const literal<int, Place> dst({4});
  REQUIRE_OK(hb::scatter(dst.view, src.view, indices.view, 0, Place::on()));
  const numbers result = dst.read();
  CHECK((result == numbers{3, 99, 1, 99} || result == numbers{5, 99, 1, 99}));
}

TEST_EVERYWHERE(indices_from_end, "negative indices count from the end where that is asked for") {
  const literal<int, Place> x({3}, {1, 2, 3});
  const literal<int, Place> rows({2}, {7, 8});
  const literal<std::int8_t, Place> last_and_first({2}, {-1, 0});
  REQUIRE_OK(hb::scatter(x.view, rows.view, hb::from_end(last_and_first.view), 0, Place::on()));
  CHECK(x.read() == numbers{8, 2, 7});

  const literal<int, Place> table({3}, {10, 20, 30});
  const literal<std::int64_t, Place> indices({4}, {-1, 4, -3, -4});
  const literal<int, Place> dst({4});
  REQUIRE_OK(hb::gather(dst.view, table.view, hb::from_end(indices.view), 0, hb::constant(5),
                        Place::on()));
  CHECK(dst.read() == numbers{30, 5, 10, 5});
  const literal<std::uint64_t, Place> huge({4}, {UINT64_MAX, 1, UINT64_MAX - 2, 0});
  REQUIRE_OK(
      hb::gather(dst.view, table.view, hb::from_end(huge.view), 0, hb::constant(5), Place::on()));
  CHECK(dst.read() == numbers{5, 20, 5, 10});
}

TEST_EVERYWHERE(paged_caches, "an engine's slot numbers count through pages and slots") {
  // [pages, keys and values, slots, dim]
  const literal<int, Place> cache({2, 2, 2, 1});
  const literal<int, Place> keys({3, 1}, {1, 2, 3});
  const literal<int, Place> values({3, 1}, {4, 5, 6});
  const literal<std::int16_t, Place> slots({3}, {3, -1, 0});
  const auto plan = hb::plan_scatter_pair({cache.view.select(1, 0), cache.view.select(1, 1)},
                                          {keys.view, values.view}, slots.view, hb::axes{0, 1});
  CHECK(plan.tiling(Place::on()).launches == 1);
  REQUIRE_OK(plan.run(cache.data(), cache.data() + 2, keys.data(), values.data(), slots.data(),
                      Place::on()));
  CHECK(cache.read() == numbers{3, 99, 6, 99, 99, 1, 99, 4});

  const literal<int, Place> both({3, 2, 1});
  REQUIRE_OK(
      hb::gather(both.view, cache.view, slots.view, hb::axes{0, 2}, mode::constant, Place::on()));
  CHECK(both.read() == numbers{1, 4, 0, 0, 3, 6});

  const auto on = Place::on();
  CHECK_REFUSED(invalid_argument, "`axes`",
                hb::scatter(cache.view.select(1, 0).reshape({4, 1}), keys.view, slots.view, 0, on));
  CHECK_REFUSED(invalid_argument, "axis 2 twice",
                hb::gather(both.view, cache.view, slots.view, hb::axes{2, -2}, mode::wrap, on));
  const hb::view<int> half = cache.view.select(1, 0);
  CHECK_REFUSED(
      overlap, "the first destination",
      hb::scatter_pair({half, half}, {keys.view, values.view}, slots.view, hb::axes{0, 1}, on));
  CHECK_REFUSED(shape_mismatch, "the second: ",
                hb::scatter_pair({half, cache.view.select(1, 1)}, {keys.view, both.view},
                                 slots.view, hb::axes{0, 1}, on));
  CHECK(cache.read() == numbers{3, 99, 6, 99, 99, 1, 99, 4});
}

TEST_EVERYWHERE(strided_pair, "a pair of scatters takes rows that are not contiguous") {
  // [keys and values, dim, slots]
  const literal<int, Place> cache({2, 2, 2});
  const literal<int, Place> rows({2, 2, 1}, {1, 2, 3, 4});
  const literal<int, Place> slots({1}, {1});
  REQUIRE_OK(hb::scatter_pair({cache.view.select(0, 0), cache.view.select(0, 1)},
                              {rows.view.select(0, 0), rows.view.select(0, 1)}, slots.view, 1,
                              Place::on()));
  CHECK(cache.read() == numbers{99, 1, 99, 2, 99, 3, 99, 4});

  hb::detail::tuning tuned = as_if_large();
  for (const auto kernel : all_kernels) {
    tuned.forced = kernel;
    const literal<int, Place> other({2, 2, 2});
    REQUIRE_OK(hb::scatter_pair({other.view.select(0, 0), other.view.select(0, 1)},
                                {rows.view.select(0, 0), rows.view.select(0, 1)}, slots.view, 1,
                                with_tuning(Place{}, tuned)));
    CHECK(other.read() == cache.read());
  }
}

TEST_EVERYWHERE(wide_pair, "a pair of scatters takes rows of whole vectors") {
  const literal<int, Place> slots({2}, {2, 0});
  for (const std::int64_t width : {2, 4}) {
    std::vector<int> values(static_cast<std::size_t>(4 * width));
    std::iota(values.begin(), values.end(), 0);
    const literal<int, Place> rows({2, 2, width}, values);
    const literal<int, Place> cache({2, 3, width});
    REQUIRE_OK(hb::scatter_pair({cache.view.select(0, 0), cache.view.select(0, 1)},
                                {rows.view.select(0, 0), rows.view.select(0, 1)}, slots.view, 0,
                                Place::on()));
    numbers expected;
    for (const std::int64_t row : {1, -1, 0, 3, -1, 2}) {
      for (std::int64_t x = 0; x < width; ++x)
        expected.push_back(row < 0 ? 99 : static_cast<numbers::value_type>(row * width + x));
    }
    CHECK(cache.read() == expected);
  }
}

TEST_EVERYWHERE(short_planes,
                "a bad index gets each plane's constant, in short misaligned planes") {
  const std::vector<std::uint64_t> values = {0x0102030405060708, 0x1112131415161718,
                                             0x2122232425262728};
  const literal<std::uint64_t, Place> src({2, 3});
  const literal<int, Place> indices({2}, {7, 7});
  hb::detail::tuning tuned = as_if_large();
  for (const auto kernel : all_kernels) {
    tuned.forced = kernel;
    std::vector<u8> expected(128);
    const support::buffer<u8, Place> bytes(expected);
    const auto dst =
        hb::byte_strided_view(reinterpret_cast<std::uint64_t*>(bytes.data()), {2, 3}, {8, 35});
    REQUIRE_OK(hb::gather(dst, src.view, indices.view, 0, hb::constant(values),
                          with_tuning(Place{}, tuned)));
    for (std::size_t i = 0; i < 6; ++i)
      std::memcpy(&expected[i % 3 * 35 + i / 3 * 8], &values[i % 3], 8);
    CHECK(bytes.read() == expected);
  }
}

TEST_EVERYWHERE(repeated_rows, "where scattered indices repeat, each element is whole") {
  constexpr std::int64_t rows = 512;
  for (const std::int64_t width : {1, 3, 40}) {
    std::vector<std::uint64_t> values;
    for (std::int64_t i = 0; i < rows * width; ++i)
      values.push_back(static_cast<std::uint64_t>(i / width % 255) * 0x0101010101010101U);
    const literal<std::uint64_t, Place> src({rows, width}, values);
    const literal<u8, Place> indices({rows}, std::vector<u8>(rows, 1));
    const literal<std::uint64_t, Place> dst({2, width});
    REQUIRE_OK(hb::scatter(dst.view, src.view, indices.view, 0, Place::on()));
    for (const std::uint64_t found : dst.read())
      CHECK((found == 99 || found == found % 256 * 0x0101010101010101U));
  }
}

TEST_EVERYWHERE(right_aligned_sequences, "sequences can end where their rows end") {
  const literal<int, Place> rows({6}, {1, 2, 3, 4, 5, 6});
  const literal<std::uint16_t, Place> offsets({3}, {0, 2, 6});
  const literal<int, Place> batch({2, 3});
  REQUIRE_OK(hb::pad_sequences(batch.view, rows.view, hb::right_aligned(offsets.view),
                               hb::constant(9), Place::on()));
  CHECK(batch.read() == numbers{9, 1, 2, 4, 5, 6});
  const literal<int, Place> again({6});
  REQUIRE_OK(
      hb::pack_sequences(again.view, batch.view, hb::right_aligned(offsets.view), Place::on()));
  CHECK(again.read() == numbers{1, 2, 99, 4, 5, 6});
}

TEST_EVERYWHERE(crops, "crops pick a frame, and hang over its edge") {
  const literal<int, Place> frames({2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8});
  const literal<std::int64_t, Place> origins({2, 3}, {1, 1, -1, 0, INT64_MAX, INT64_MIN});
  const literal<int, Place> dst({2, 1, 2, 2});
  REQUIRE_OK(hb::crop_batch(dst.view, frames.view, origins.view, mode::replicate, Place::on()));
  CHECK(dst.read() == numbers{7, 7, 7, 7, 3, 3, 3, 3});
  REQUIRE_OK(hb::crop_batch(dst.view, frames.view, origins.view, hb::constant(-1), Place::on()));
  CHECK(dst.read() == numbers{-1, 7, -1, -1, -1, -1, -1, -1});
}

TEST_EVERYWHERE(sequences, "sequences are padded, cut, and packed again") {
  const literal<int, Place> rows({6}, {1, 2, 3, 4, 5, 6});
  const literal<int, Place> offsets({4}, {-5, 2, 2, 60});
  const literal<int, Place> batch({3, 3});
  REQUIRE_OK(hb::pad_sequences(batch.view, rows.view, offsets.view, hb::constant(9), Place::on()));
  CHECK(batch.read() == numbers{1, 2, 9, 9, 9, 9, 3, 4, 5});
  REQUIRE_OK(hb::pad_sequences(batch.view, rows.view, offsets.view, mode::wrap, Place::on()));
  CHECK(batch.read() == numbers{1, 2, 1, 0, 0, 0, 3, 4, 5});
  const literal<int, Place> again({6});
  REQUIRE_OK(hb::pack_sequences(again.view, batch.view, offsets.view, Place::on()));
  CHECK(again.read() == numbers{1, 2, 3, 4, 5, 99});
}

}  // namespace
}  // namespace test
