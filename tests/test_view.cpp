#include <hipblit/hipblit.hpp>

#include "tests/support/random_shapes.hpp"
#include "tests/support/tensor.hpp"
#include "tests/support/tunings.hpp"

namespace test {
namespace {

ints offsets_of(const window& form) {
  ints offsets;
  for_each_index(form.shape, [&](const ints& index) { offsets.push_back(form.offset_of(index)); });
  return offsets;
}

TEST_CASE("reshape succeeds exactly where strides can keep the elements' order", "[host]") {
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    random_shapes random(seed);
    ints shapes[2] = {ints(random.index_below(4) + 1, 1), ints(random.index_below(4) + 1, 1)};
    for (const std::int64_t factor : {2, 2, 3, 3}) {
      for (ints& shape : shapes) shape[random.index_below(shape.size())] *= factor;
    }
    const window from = random.layout_of(shapes[0], true);
    const ints offsets = offsets_of(from);

    // The only strides that could serve are those from the first element to its neighbours.
    window only = packed(1, shapes[1], from.origin);
    for (std::int64_t& stride : only.strides)
      stride = offsets[static_cast<std::size_t>(stride) % offsets.size()] - from.origin;
    shapes[1][random.index_below(shapes[1].size())] = -1;
    const auto result =
        hb::byte_strided_view<u8>(nullptr, from.shape, from.strides).reshape(shapes[1]);
    REQUIRE(result.status().ok() == (offsets_of(only) == offsets));
    refused += result.status().ok() ? 0 : 1;
    if (!result.status().ok()) continue;
    only.strides.assign(result.byte_strides().begin(), result.byte_strides().end());
    REQUIRE(ints(result.shape().begin(), result.shape().end()) == only.shape);
    REQUIRE(offsets_of(only) == offsets);
  }
  CHECK(refused > 300);
  CHECK(refused < 2700);
}

TEST_CASE("a reshape that fails names the cause", "[host]") {
  const hb::view<u8> matrix(nullptr, {4, 6});
  CHECK_REFUSED(shape_mismatch, "24 elements to a shape of 25", matrix.reshape({5, 5}).status());
  CHECK_REFUSED(invalid_argument, "axes 0 and 1 into one",
                matrix.slice(1, 0, 3).reshape({12}).status());
  CHECK_REFUSED(invalid_argument, "negative extent -1", matrix.reshape({-1, -1}).status());
}

TEST_EVERYWHERE(many_axes, "permutes of 9 and of 16 axes that cannot be merged") {
  // A video model's patches, and every axis reversed.
  const std::pair<ints, std::vector<std::size_t>> cases[] = {
      {{2, 2, 3, 3, 2, 7, 4, 2, 7}, {0, 3, 6, 4, 7, 2, 1, 5, 8}},
      {ints(16, 2), {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}}};
  for (const auto& one : cases) {
    const tensor<Place> src(packed(2, one.first));
    const window turned = src.form.permuted(one.second);
    as_small_and_large<Place>([&](auto on) {
      tensor<Place> dst(packed(2, turned.shape));
      dst.expect(dst.form, src, turned);
      REQUIRE_OK(hb::copy(dst.view(),
                          src.view().reshape({-1}).reshape(one.first).permute(one.second), on));
      REQUIRE_AS_EXPECTED(dst);
    });
  }
}

}  // namespace
}  // namespace test
