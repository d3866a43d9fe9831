// Calls whose indices are on the device, on values that can be checked by eye.

#include <hipblit/hipblit.hpp>

#include "tests/support/tensor.hpp"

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

TEST_EVERYWHERE(scatter_skips, "a scatter skips what is outside, and takes one of repeated rows") {
  const literal<int, Place> src({5}, {1, 2, 3, 4, 5});
  const literal<int, Place> indices({5}, {2, -1, 0, 4, 0});
  const literal<int, Place> dst({4});
  REQUIRE_OK(hb::scatter(dst.view, src.view, indices.view, 0, Place::on()));
  const numbers result = dst.read();
  CHECK((result == numbers{3, 99, 1, 99} || result == numbers{5, 99, 1, 99}));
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
