// Types that are known only at run time, and the vendors' own.

#include <random>

#include "tests/support/random_cases.hpp"

#if defined(HIPBLIT_CUDA)
#include <cuda_fp8.h>
#elif !defined(HIPBLIT_GPU)
#include "tests/support/audit.hpp"
#endif

namespace test {
namespace {

/// Codes of `type`: near each power of two, where its neighbours' limits and ties are, and others.
std::vector<u8> telling_codes(const number_type& type, std::int64_t count) {
  std::mt19937_64 random(1);
  std::vector<u8> bytes;
  for (std::int64_t i = 0; i < count; ++i) {
    const auto near_power = [&](int bits) {
      return (std::uint64_t{1} << random() % static_cast<unsigned>(bits)) + random() % 5 - 2;
    };
    std::uint64_t code = near_power(8 * type.bytes) + (i % 2 == 0 ? 0 : near_power(8 * type.bytes));
    if (type.kind == 'f') {
      const auto exponent = static_cast<std::uint64_t>(type.bias - 26) + random() % 92;
      code = (exponent << type.fraction_bits) + (i % 2 == 0 ? 0 : near_power(type.fraction_bits)) +
             near_power(type.fraction_bits);
      code ^= random() % 2 << (8 * type.bytes - 1);
    } else if (i % 3 == 0) {
      code = 0 - code;
    }
    if (i % 5 == 0) code = random();
    if (type.bytes <= 2 && count >> 8 * type.bytes > 0) code = static_cast<std::uint64_t>(i);
    for (int byte = 0; byte < type.bytes; ++byte)
      bytes.push_back(static_cast<u8>(code >> 8 * byte));
  }
  return bytes;
}

template <class Place>
void check_every_pair(std::int64_t side) {
  const hb::detail::tuning tuned = as_if_large();
  for (const number_type& from : number_types) {
    tensor<Place> src(packed(from.bytes, {side, side}));
    src.memory.write(src.expected = telling_codes(from, side * side));
    for (const number_type& to : number_types) {
      tensor<Place> rows(packed(to.bytes, {side, side}));
      tensor<Place> tiles(rows.form.permuted({1, 0}));
      for (const conversion_spec& spec :
           {conversion_spec{to, from},
            {to, from, {}, {}, 0, false, true, overflow::saturating},
            {to, from, {}, {}, 0, false, false, overflow::non_saturating},
            {to, from, {0.3F}, {-7.5F}}}) {
        tensor<Place>& dst = spec.toward_zero ? tiles : rows;
        REQUIRE_OK(hb::convert(view_as(dst, to), view_as(src, from), spec.how(),
                               with_tuning(Place{}, tuned)));
        check_converted(dst, src, src.form, {}, spec);
      }
    }
  }
}

TEST_EVERYWHERE(every_pair, "every pair of types converts by its definition") {
  check_every_pair<Place>(24);
}

TEST_EVERYWHERE_TAGGED(every_code, "so does every code of the 16-bit types", "[.][large]",
                       "[large-gpu]") {
  check_every_pair<Place>(256);
}

#if defined(HIPBLIT_GPU)
TEST_CASE("random conversions of any types equal the reference", "[gpu][random-types]") {
  for_each_seed("[random-types]", 400, [](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    watcher<support::on_gpu> none;
    random_case<support::on_gpu, hb::detail::tuned_stream, void, void>(seed, {nullptr, &tuned},
                                                                       none)
        .run_conversion();
  });
}
#else
TEST_CASE("random conversions of any types touch each byte once", "[host][random-types]") {
  path_set kernels;
  for_each_seed("[random-types]", 200, [&](std::uint64_t seed) {
    const hb::detail::tuning tuned = tuning_for_seed(seed);
    audit log;
    random_case<support::on_host, audit_executor, void, void>(seed, {{}, &log, &tuned}, log)
        .run_conversion();
    for (const std::string& path : log.paths) kernels.insert(path.substr(0, path.find(' ')));
  });
  if (setting("HIPBLIT_CASES", 200) >= 200)
    CHECK(kernels == path_set{"elementwise", "rows", "tiled"});
}
#endif

template <class Dst, class Src>
std::vector<Dst> cast(const std::vector<Src>& values, const hb::conversion& how = {}) {
  std::vector<Dst> result(values.size());
  REQUIRE_OK(hb::convert(hb::view<void>(result.data(), hb::dtype_of<Dst>, {values.size()}),
                         hb::view(values.data(), {values.size()}), how, hb::host));
  return result;
}

TEST_CASE("integers convert exactly, saturate, and round either way", "[host]") {
  using bytes = std::vector<std::int8_t>;
  const floats fractions = {1.5F, 2.7F, -2.7F};
  CHECK(cast<std::int8_t>(fractions) == bytes{2, 3, -3});
  CHECK(cast<std::int8_t>(fractions, hb::conversion{}.with_rounding(hb::rounding::toward_zero)) ==
        bytes{1, 2, -2});
  CHECK(cast<int>(ints{INT64_MIN, 16777217, INT64_MAX}) ==
        std::vector{INT32_MIN, 16777217, INT32_MAX});
  CHECK(cast<std::uint64_t>(ints{-1, INT64_MAX}) == std::vector<std::uint64_t>{0, INT64_MAX});
}

TEST_CASE("a constant takes a run-time type's value, or is given as bytes", "[host]") {
  float value = 0;
  const hb::view<void> any(&value, hb::dtype::float32, {1});
  const auto filled = [&](const auto& dst, const hb::border& constant) {
    REQUIRE_OK(hb::fill(dst, constant, hb::host));
    return value;
  };
  CHECK(filled(any, hb::constant(1)) == 1);
  CHECK(filled(hb::view<void>(hb::view(&value, {1})), hb::constant(2)) == 2);
  CHECK(filled(any, hb::constant(0.5)) == 0.5F);
  const float three = 3;
  CHECK(filled(any, hb::constant_bytes(&three, 4)) == 3);
  CHECK(filled(hb::untyped_view(&value, 4, {1}), hb::constant(0x40800000)) == 4);

  CHECK_REFUSED(invalid_argument, "(2 bytes)",
                hb::fill(any, hb::constant_bytes("ab", 2), hb::host));
  CHECK_REFUSED(invalid_argument, "does not fit",
                hb::fill(hb::view<void>(&value, hb::dtype::float8_e4m3fn, {4}), 500, hb::host));
  double other = 0;
  CHECK_REFUSED(invalid_argument, "the source has no dtype",
                hb::convert(any, hb::untyped_view(&other, 8, {1}), {}, hb::host));
  CHECK(value == 4);
}

#if defined(HIPBLIT_CUDA)
template <class Vendors>
void compare_with_vendor() {
  std::mt19937 random(1);
  floats values;
  while (values.size() < 20000)
    values.push_back(
        std::ldexp(static_cast<float>(random() % 256) - 128, static_cast<int>(random() % 40) - 26));
  const std::vector<Vendors> own = cast<Vendors>(values, hb::conversion{}.saturating());
  CHECK((bytes_of(own) == bytes_of(std::vector<Vendors>(values.begin(), values.end()))));
}

TEST_CASE("NVIDIA's 8-bit floats get what its own conversions give", "[host]") {
  compare_with_vendor<__nv_fp8_e4m3>();
  compare_with_vendor<__nv_fp8_e5m2>();
}
#endif

}  // namespace
}  // namespace test
