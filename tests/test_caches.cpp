// What a quantised, paged cache needs: computed scales, MX formats, copy_indexed and gather_pages.

#include "tests/support/audit.hpp"
#include "tests/support/random_caches.hpp"
#include "tests/support/random_cases.hpp"

namespace test {
namespace {

using any_view = hb::view<void>;
using bytes = std::vector<u8>;
using fp4 = hb::float4_e2m1x2;

template <class Place>
any_view bytes_as(const literal<u8, Place>& held, dtype type) {
  return {held.data(), type, held.view.shape()};
}

TEST_EVERYWHERE(each_rule, "each rule gives its scale, and the codes of that scale") {
  const literal<float, Place> src({3, 2}, {-7, 2.5F, 0, -0.0F, 1, INFINITY}), scales({3, 1});
  const literal<u8, Place> codes({3, 1}), powers({3, 1});
  const auto quantize = [&](const any_view& written, auto... rule) {
    REQUIRE_OK(hb::convert(bytes_as(codes, dtype::float4_e2m1x2), any_view(src.view),
                           hb::conversion{}.quantizing_dynamically(written, rule...), Place::on()));
    return codes.read();
  };
  CHECK(quantize(scales.view) == bytes{0x4f, 0x80, 0});
  CHECK(bytes_of(scales.read()) == bytes_of(floats{7.0F / 6, 1e-10F / 6, NAN}));
  CHECK(quantize(bytes_as(powers, dtype::float8_e8m0)) == bytes{0x2e, 0x80, 0});
  CHECK(powers.read() == bytes{128, 92, 255});
  CHECK(quantize(bytes_as(powers, dtype::float8_e8m0), hb::scale_rule::ocp_mx) ==
        bytes{0x4f, 0x80, 0});
  CHECK(powers.read() == bytes{127, 0, 255});
}

TEST_EVERYWHERE(typed_pairs,
                "a pair of 4-bit floats rounds ties to even, with types that are fixed") {
  const floats values = {0.25F, 0.75F, 1.25F, 1.75F, 2.5F, 3.5F, 5, -7, -NAN, -0.1F};
  const literal<float, Place> src({10}, values), back({10});
  const literal<fp4, Place> codes({5}, std::vector<fp4>(5));
  REQUIRE_OK(hb::convert(codes.view, src.view, {}, Place::on()));
  CHECK(bytes_of(codes.read()) == bytes{0x20, 0x42, 0x64, 0xf6, 0x80});
  REQUIRE_OK(hb::convert(back.view, codes.view, {}, Place::on()));
  CHECK(bytes_of(back.read()) == bytes_of(floats{0, 1, 1, 2, 2, 4, 4, -6, 0, -0.0F}));
  for (std::size_t i = 0; i < 5; ++i) {
    const fp4 pair(values[2 * i], values[2 * i + 1]);
    CHECK(pair.bits == codes.read()[i].bits);
    CHECK(floats{pair.low(), pair.high()} == floats{back.read()[2 * i], back.read()[2 * i + 1]});
  }
}

TEST_EVERYWHERE(int32_codes, "an int32 is rounded to a float before it is dequantised") {
  const literal<int, Place> codes({1}, {(1 << 24) + 1});
  const literal<float, Place> scale({}, {3}), back({1});
  REQUIRE_OK(hb::convert(any_view(back.view), any_view(codes.view),
                         hb::conversion{}.dequantizing(scale.view), Place::on()));
  CHECK(back.read() == floats{3 * 0x1p24F});
}

TEST_EVERYWHERE(longest_group, "the longest group takes one launch, wherever its largest is") {
  constexpr std::int64_t length = 65536;
  for (const std::size_t place : {0U, 16383U, 65535U}) {
    std::vector<hb::bfloat16> values(length, hb::bfloat16(3.0F));
    values[place] = hb::bfloat16(-254.0F);
    const literal<hb::bfloat16, Place> src({length}, values);
    const literal<std::int8_t, Place> codes({length});
    const literal<float, Place> scale({1});
    const auto plan = hb::plan_convert(any_view(codes.view), any_view(src.view),
                                       hb::conversion{}.quantizing_dynamically(scale.view));
    CHECK(plan.tiling(Place::on()).launches == 1);
    REQUIRE_OK(plan.run(codes.data(), src.data(), Place::on()));
    std::vector<std::int8_t> wanted(length, 2);
    wanted[place] = -127;
    CHECK(scale.read() == floats{2});
    CHECK((codes.read() == wanted));
  }
}

TEST_EVERYWHERE(falling_offsets, "gather_pages reads sequences whose offsets end in padding") {
  const literal<int, Place> cache({3, 2}, {10, 11, 20, 21, 30, 31}), packed({8});
  const literal<int, Place> table({4, 2}, {2, 0, 1, 3, 0, 0, 0, 0}), offsets({5}, {0, 3, 7, 0, 0});
  REQUIRE_OK(hb::gather_pages(packed.view, cache.view, table.view, offsets.view, hb::axes{0, 1},
                              Place::on()));
  CHECK(packed.read() == std::vector{30, 31, 10, 20, 21, 0, 0, 99});
}

#if defined(HIPBLIT_GPU)
TEST_CASE("a limited stream computes scales, and moves pages to pinned memory and back", "[gpu]") {
  using place = support::on_gpu;
  constexpr int groups = 6, length = 4096;
  const hb::limited_stream few{nullptr, 2};
  floats values(std::size_t{groups} * length);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(i % 128 << i / length);
  const literal<float, place> src({groups, length}, values), scales({groups, 1});
  const literal<std::int8_t, place> codes({groups, length}), back({groups, length});
  REQUIRE_OK(
      hb::convert(codes.view, src.view, hb::conversion{}.quantizing_dynamically(scales.view), few));
  CHECK(scales.read() == floats{1, 2, 4, 8, 16, 32});

  const literal<float, support::on_pinned> host({groups, length});
  const literal<float, place> returned({groups, length});
  const literal<int, place> pages({groups}, {5, 3, 1, 0, 2, 4}),
      places({groups}, {1, 2, 3, 4, 5, 0});
  REQUIRE_OK(hb::copy_indexed(host.view, src.view, places.view, pages.view, 0, few));
  REQUIRE_OK(hb::copy_indexed(returned.view, host.view, pages.view, places.view, 0, few));
  CHECK((returned.read() == values));
  CHECK(host.read()[length + 1] == 32);
}
#endif

TEST_CASE("computed scales that do not suit their call are refused by name", "[host]") {
  using place = support::on_host;
  const literal<float, place> src({2, 4}), scales({2, 1});
  const literal<u8, place> dst({2, 4}), powers({2, 1});
  const literal<int, place> indices({2}, {0, 1});
  const any_view codes = bytes_as(dst, dtype::int8), values = src.view;
  const hb::conversion plain, how = plain.quantizing_dynamically(scales.view);
  const auto writing = [&](const any_view& written, auto... rule) {
    return hb::convert(codes, values, plain.quantizing_dynamically(written, rule...), hb::host);
  };
  CHECK_REFUSED(shape_mismatch, "`scales` has rank 1", writing(scales.view.select(1, 0)));
  CHECK_REFUSED(shape_mismatch, "`scales` has extent 1 on axis 0",
                writing(scales.view.slice(0, 0, 1)));
  CHECK_REFUSED(overlap, "`scales` overlaps itself",
                writing(scales.view.select(0, 0).broadcast({2, 1})));
  CHECK_REFUSED(overlap, "`scales` overlaps the source", writing(src.view.slice(1, 0, 1)));
  CHECK_REFUSED(overlap, "destination overlaps `scales`",
                writing(bytes_as(dst, dtype::float8_e8m0).slice(1, 0, 1)));
  CHECK_REFUSED(invalid_argument, "`scales` holds uint8", writing(powers.view));
  CHECK_REFUSED(invalid_argument, "exact needs",
                writing(bytes_as(powers, dtype::float8_e8m0), hb::scale_rule::exact));
  CHECK_REFUSED(invalid_argument, "not from float32 to uint8",
                hb::convert(any_view(dst.view), values, how, hb::host));
  CHECK_REFUSED(invalid_argument, "no scale or bias",
                hb::convert(codes, values, how.with_scale(2), hb::host));
  CHECK_REFUSED(invalid_argument, "only one of",
                hb::convert(codes, values, how.quantizing(scales.view), hb::host));
  CHECK_REFUSED(invalid_argument, "only in convert, scatter",
                hb::concat(codes, {values}, 0, how, hb::host));
  CHECK_REFUSED(invalid_argument, "only in convert, scatter",
                hb::gather(codes, values, indices.view, 0, {}, how, hb::host));
  CHECK_REFUSED(invalid_argument, "only in convert, scatter",
                hb::convert_pad(codes, values, {1, 0}, {-1, 0}, {}, how, hb::host));
  CHECK_REFUSED(shape_mismatch, "not be indexed",
                hb::scatter(codes, values.slice(1, 0, 2), indices.view, 1, how, hb::host));
  CHECK_REFUSED(overlap, "`scales` overlaps `indices`",
                hb::scatter(codes, values, indices.view, 0,
                            plain.quantizing_dynamically({indices.data(), dtype::float32, {2, 1}}),
                            hb::host));
  const literal<std::int8_t, place> other({2, 4});
  CHECK_REFUSED(overlap, "one's `scales`",
                hb::scatter_pair({codes, any_view(other.view)}, {values, values}, indices.view, 0,
                                 {how, how}, hb::host));
  const auto of_length = [&](std::int64_t length) {
    return hb::plan_convert(any_view(nullptr, dtype::int8, {2, length}),
                            any_view(nullptr, dtype::float16, {2, length}), how)
        .status();
  };
  CHECK_REFUSED(too_large, "has 65537 elements", of_length(65537));
  CHECK_REFUSED(shape_mismatch, "has 0 elements", of_length(0));
  CHECK(dst.read() == bytes(8, 99));
  CHECK(scales.read() == floats(2, 99));
}

TEST_CASE("pairs and pages that do not suit their call are refused by name", "[host]") {
  using place = support::on_host;
  const literal<float, place> src({2, 4}), out({4, 4});
  const literal<u8, place> dst({2, 2});
  const literal<int, place> indices({2}, {0, 1});
  const any_view pairs = bytes_as(dst, dtype::float4_e2m1x2), values = src.view, rows = out.view;
  const hb::conversion plain;
  CHECK_REFUSED(shape_mismatch, "last axis counts pairs",
                hb::convert(pairs, values.slice(1, 0, 2), plain, hb::host));
  CHECK_REFUSED(shape_mismatch, "even extent",
                hb::convert(pairs, values.slice(1, 0, 3), plain, hb::host));
  CHECK_REFUSED(invalid_argument, "this is from int32",
                hb::convert(pairs, any_view(src.data(), dtype::int32, {2, 4}), plain, hb::host));
  CHECK_REFUSED(invalid_argument, "one for all channels",
                hb::convert(pairs, values, plain.with_scale({1, 2}), hb::host));
  CHECK_REFUSED(invalid_argument, "holds pairs",
                hb::gather(pairs, values, indices.view, 1, {}, plain, hb::host));
  CHECK_REFUSED(invalid_argument, "holds pairs",
                hb::convert_pad(pairs, values.slice(1, 0, 2), {0, 1}, {0, 0}, {}, plain, hb::host));
  CHECK_REFUSED(
      invalid_argument, "no conversion to float8_e8m0",
      hb::convert(bytes_as(dst, dtype::float8_e8m0), values.slice(1, 0, 2), plain, hb::host));
  // Only the second element of a pair is under the codes.
  CHECK_REFUSED(overlap, "overlaps the source",
                hb::convert(any_view(src.data() + 1, dtype::float4_e2m1x2, {2}),
                            values.select(0, 0), plain, hb::host));

  const auto copy = [&](const any_view& to, const any_view& from, const any_view& to_indices) {
    return hb::copy_indexed(to, from, to_indices, indices.view, 0, hb::host);
  };
  CHECK_REFUSED(shape_mismatch, "`dst_indices` has extent 1",
                copy(rows, values, indices.view.slice(0, 0, 1)));
  CHECK_REFUSED(shape_mismatch, "extent 3 on axis 1",
                copy(rows, values.slice(1, 0, 3), indices.view));
  CHECK_REFUSED(invalid_argument, "`dst_indices` is not a view of integers",
                copy(rows, values, values.select(1, 0)));
  CHECK_REFUSED(overlap, "overlaps the source", copy(rows, rows.slice(0, 1, 3), indices.view));
  CHECK_REFUSED(overlap, "overlaps `dst_indices`",
                copy(rows, values, any_view(out.data(), dtype::int32, {2})));

  const auto read = [&](const any_view& packed, const any_view& table, const hb::axes& along) {
    return hb::gather_pages(packed, values.unsqueeze(1), table, indices.view, along, hb::host);
  };
  const any_view table = indices.view.unsqueeze(0);
  CHECK_REFUSED(invalid_argument, "axes of pages and of slots", read(rows, table, 0));
  CHECK_REFUSED(shape_mismatch, "`block_table` has rank 1", read(rows, indices.view, {0, 1}));
  CHECK_REFUSED(shape_mismatch, "2 sequences need", read(rows, indices.view.unsqueeze(1), {0, 1}));
  CHECK_REFUSED(shape_mismatch, "a row of `packed` has extent 3",
                read(rows.slice(1, 0, 3), table, {0, 1}));
  CHECK_REFUSED(too_large, "rows, sequences or slots",
                read(any_view(nullptr, dtype::float32, {std::int64_t{1} << 31, 4}), table, {0, 1}));
  CHECK(dst.read() == bytes(4, 99));
  CHECK(out.read() == floats(16, 99));
}

#if defined(HIPBLIT_GPU)
TEST_CASE("random calls on caches equal the reference", "[gpu][random-caches]") {
  for_each_seed("[random-caches]", 600, [](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    watcher<support::on_gpu> none;
    random_cache<support::on_gpu, hb::detail::tuned_stream>(seed, {nullptr, &tuned}, none).run();
  });
}
#else
TEST_CASE("random calls on caches touch each byte once", "[host][random-caches]") {
  path_set reached;
  for_each_seed("[random-caches]", 400, [&](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    audit log;
    log.reversed = seed / 56 % 2 == 1;
    log.as_amd = seed / 112 % 2 == 1;
    random_cache<support::on_host, audit_executor>(seed, {{}, &log, &tuned}, log).run();
    reached.insert(log.paths.begin(), log.paths.end());
  });
  if (setting("HIPBLIT_CASES", 400) < 400) return;
  for (const char* path :
       {"groups lanes 1", "groups lanes 4", "groups lanes 8", "groups rounds", "groups short",
        "groups two for a team", "elementwise repeats across scales", "groups wide team",
        "elementwise pairs", "elementwise vectors of pairs", "elementwise copy_indexed",
        "elementwise gather_pages", "rows copy_indexed", "rows gather_pages"}) {
    CAPTURE(path);
    CHECK(reached.count(path) == 1);
  }
}
#endif

}  // namespace
}  // namespace test
