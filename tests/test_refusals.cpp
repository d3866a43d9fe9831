#include <hipblit/hipblit.hpp>

#include "tests/support/tensor.hpp"

namespace test {
namespace {

/// Two buffers that must be as they were when the test ends.
template <class Place>
struct untouched {
  tensor<Place> first{packed(1, {4096})};
  tensor<Place> second{packed(1, {4096})};

  template <class T = u8>
  [[nodiscard]] hb::view<T> dst(const hb::dims& shape) const {
    return {reinterpret_cast<T*>(first.memory.data()), shape};
  }
  template <class T = u8>
  [[nodiscard]] hb::view<const T> src(const hb::dims& shape) const {
    return {reinterpret_cast<T*>(second.memory.data()), shape};
  }

  void verify() const {
    REQUIRE_AS_EXPECTED(first);
    REQUIRE_AS_EXPECTED(second);
  }
};

TEST_EVERYWHERE(bad_views, "hostile geometry is refused by name") {
  const untouched<Place> m;
  u8* data = m.first.memory.data();
  const hb::view<u8> good = m.dst({4, 6});
  const auto copy_to = [&](const hb::view<u8>& dst) {
    return hb::copy(dst, m.src({4, 6}), Place::on());
  };

  CHECK_REFUSED(invalid_argument, "copy: the destination has the negative extent -6 on axis 1",
                copy_to(m.dst({4, -6})));
  CHECK_REFUSED(too_large, "17 axes", copy_to(m.dst(ints(17, 1))));
  CHECK_REFUSED(too_large, "17 axes",
                copy_to(m.dst({1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1})));
  CHECK_REFUSED(too_large, "extent 9223372036854775807", copy_to(m.dst({INT64_MAX, 0})));
  CHECK_REFUSED(too_large, "extent", copy_to(m.dst({SIZE_MAX, 1})));
  CHECK_REFUSED(too_large, "overflows", copy_to(m.dst({1LL << 40, 1LL << 40})));
  CHECK_REFUSED(too_large, "stride -9223372036854775808 on axis 0",
                copy_to({data, {4, 6}, {INT64_MIN, 1}}));
  CHECK_REFUSED(invalid_argument, "address space", copy_to({data, {4, 6}, {-(1LL << 57), 1}}));
  CHECK_REFUSED(shape_mismatch, "2 extents but 1 strides", copy_to({data, {4, 6}, {1}}));
  CHECK_REFUSED(shape_mismatch, "extent 6 on axis 1, but the destination has 5",
                copy_to(m.dst({4, 5})));
  CHECK_REFUSED(shape_mismatch, "rank 2, but the destination has rank 1", copy_to(m.dst({24})));
  CHECK_REFUSED(overlap, "overlaps itself", copy_to({data, {4, 6}, {0, 1}}));
  CHECK_REFUSED(overlap, "overlaps itself", copy_to({data, {4, 6}, {5, 1}}));
  CHECK_REFUSED(invalid_argument, "null pointer", copy_to({nullptr, {4, 6}}));
  CHECK_REFUSED(invalid_argument, "null pointer",
                copy_to(hb::view<u8>(nullptr, {5, 6}).slice(0, 1, 5)));
  CHECK_REFUSED(invalid_argument, "never given", copy_to({}));
  CHECK_REFUSED(invalid_argument, "slice [2, 9) of an axis of extent 6",
                copy_to(good.slice(1, 2, 9).flip(0)));
  CHECK_REFUSED(invalid_argument, "step 0", copy_to(good.slice(1, 0, 6, 0)));
  CHECK_REFUSED(invalid_argument, "axis 2 of a view of rank 2", copy_to(good.flip(2)));
  CHECK_REFUSED(invalid_argument, "index 4", copy_to(good.select(0, 4)));
  CHECK_REFUSED(invalid_argument, "axis 1 twice", copy_to(good.permute({1, -1})));
  CHECK_REFUSED(invalid_argument, "broadcasts extent 6 to 7", copy_to(good.broadcast({4, 7})));
  CHECK_REFUSED(invalid_argument, "pitch of 5 bytes",
                copy_to(hb::pitched_view(data, {4, 6}, hb::layout::nhwc, 5)));
  CHECK_REFUSED(shape_mismatch, "elements of 1 bytes",
                hb::copy(hb::untyped_view(data, 2, {4, 6}), m.src({4, 6}), Place::on()));
  CHECK_REFUSED(invalid_argument, "elements of 0 bytes", hb::untyped_view(data, 0, {4}).status());

  CHECK_REFUSED(overlap, "overlaps the source", hb::copy(data + 9, data, 10, Place::on()));
  CHECK_REFUSED(invalid_argument, "the source is a null pointer",
                hb::copy(data, nullptr, 1, Place::on()));
  CHECK_REFUSED(too_large, "limit", hb::copy(data, data, SIZE_MAX, Place::on()));
  const hb::copy_plan failed = hb::plan_copy(good, m.src({4, 7}));
  CHECK_REFUSED(shape_mismatch, failed.status().message(),
                failed.run(data, m.second.memory.data(), Place::on()));
  CHECK(failed.tiling(Place::on()).launches == 0);
  m.verify();
}

TEST_EVERYWHERE(bad_borders, "bad borders and constants are refused by name") {
  const untouched<Place> m;
  const auto border = [&](const hb::margins& around, const hb::border& rule) {
    return hb::copy_make_border(m.dst({6, 6, 3}), m.src({4, 4, 3}), hb::layout::nhwc, around, rule,
                                Place::on());
  };
  CHECK_REFUSED(shape_mismatch, "margins 1 and 2 makes 7", border({1, 1, 1, 2}, mode::wrap));
  CHECK_REFUSED(too_large, "margin 9223372036854775807",
                border({INT64_MAX, 2 - INT64_MAX, 1, 1}, mode::wrap));
  CHECK_REFUSED(too_large, "margin", border({1, 1, INT64_MIN, INT64_MIN}, mode::wrap));
  CHECK_REFUSED(invalid_argument, "the constant 300 does not fit",
                border({1, 1, 1, 1}, hb::constant(300)));
  CHECK_REFUSED(invalid_argument, "the constant -1 does not fit",
                border({1, 1, 1, 1}, hb::constant({1, 2, -1})));
  CHECK_REFUSED(invalid_argument, "the constant 0.5 does not fit",
                border({1, 1, 1, 1}, hb::constant(0.5)));
  CHECK_REFUSED(shape_mismatch, "2 values, but there are 3 channels",
                border({1, 1, 1, 1}, hb::constant({1, 2})));
  CHECK_REFUSED(invalid_argument, "not a border mode",
                border({1, 1, 1, 1}, hb::detail::bit_cast<mode>(17)));
  CHECK_REFUSED(shape_mismatch, "an image has 2, 3 or 4 axes",
                hb::copy_make_border(m.dst({4}), m.src({4}), hb::layout::nhwc, {0, 0, 0, 0},
                                     mode::wrap, Place::on()));
  CHECK_REFUSED(shape_mismatch, "`before` has 2 entries",
                hb::pad(m.dst({6}), m.src({4}), {1, 1}, {1}, mode::wrap, Place::on()));
  CHECK_REFUSED(overlap, "overlaps the source",
                hb::pad(m.dst({6}), m.dst({4}), {1}, {1}, mode::wrap, Place::on()));
  // In place, but the cropped first column of each row lies under the border of the row above.
  const hb::view<u8> shifted(m.first.memory.data() + 1, {3, 4});
  CHECK_REFUSED(overlap, "the border overlaps",
                hb::pad(shifted, m.dst({3, 4}), {0, -1}, {0, 1}, mode::wrap, Place::on()));
  CHECK_REFUSED(invalid_argument, "does not fit",
                hb::fill(m.template dst<float>({4}), 1e300, Place::on()));
  CHECK_REFUSED(invalid_argument, "does not fit",
                hb::fill(m.template dst<hb::float16>({4}), 70000, Place::on()));
  CHECK_REFUSED(invalid_argument, "not of the element's type",
                hb::fill(m.template dst<blob<4>>({4}), 1, Place::on()));
  CHECK_REFUSED(invalid_argument, "must be a constant",
                hb::fill(m.dst({4}), mode::wrap, Place::on()));
  hb::bordered_view<u8, 2> accessor;
  CHECK_REFUSED(too_large, "MaxChannels is 2",
                accessor.assign(m.src({4, 4, 3}), hb::layout::nhwc, hb::constant({1, 2, 3})));
  m.verify();
}

TEST_EVERYWHERE(bad_lists, "bad joins and batches are refused by name") {
  const untouched<Place> m;
  const auto a = m.src({2, 12});
  const auto dst = m.dst({6, 12});
  CHECK(said(hb::concat(dst, {a, a, m.src({2, 27})}, 0, Place::on())) ==
        "concat: input 2 has extent 27 on axis 1, but the output has 12");
  CHECK_REFUSED(shape_mismatch, "add up to extent 4 on axis 0, but the output has 6",
                hb::concat(dst, {a, a}, 0, Place::on()));
  CHECK_REFUSED(shape_mismatch, "add up to extent 0", hb::concat(dst, {}, 0, Place::on()));
  CHECK_REFUSED(invalid_argument, "axis -3 is out of range for rank 2",
                hb::concat(dst, {a, a, a}, -3, Place::on()));
  CHECK_REFUSED(invalid_argument, "input 2 is a null pointer",
                hb::concat(dst, {a, a, hb::view<u8>(nullptr, {2, 12})}, 0, Place::on()));
  CHECK_REFUSED(overlap, "input 2 overlaps the output",
                hb::concat(dst, {a, a, dst.slice(0, 0, 2)}, 0, Place::on()));
  const auto endless = m.src({1}).broadcast({1LL << 60});
  CHECK_REFUSED(too_large, "add up past",
                hb::concat(m.dst({4}), std::vector(16, endless), 0, Place::on()));
  CHECK_REFUSED(invalid_argument, "1 pointers for a plan of 3",
                hb::plan_concat(dst, {a, a, a}, 0).run(dst.data(), {a.data()}, Place::on()));
  CHECK_REFUSED(shape_mismatch, "input 1 has extent 3 on axis 0",
                hb::stack(m.dst({2, 2, 12}), {a, m.src({3, 12})}, 0, Place::on()));
  CHECK_REFUSED(
      overlap, "output 1 overlaps output 0",
      hb::split({dst.slice(0, 0, 2), dst.slice(0, 1, 3)}, m.src({4, 12}), 0, Place::on()));
  CHECK_REFUSED(shape_mismatch, "there are 1 sources",
                hb::pad_and_stack(dst, {m.src({3})}, mode::wrap, Place::on()));
  CHECK_REFUSED(
      shape_mismatch, "2 offsets",
      hb::pad_and_stack(m.dst({1, 4}), {m.src({3})}, {{0}, {0}}, mode::wrap, Place::on()));
  CHECK_REFUSED(invalid_argument, "source 0 is empty",
                hb::pad_and_stack(m.dst({1, 4}), {m.src({0})}, mode::wrap, Place::on()));
  CHECK_REFUSED(
      overlap, "source 1 overlaps",
      hb::pad_and_stack(m.dst({2, 4}), {m.src({3}), m.dst({3})}, mode::wrap, Place::on()));

  auto* pointers = reinterpret_cast<void**>(m.second.memory.data());
  const auto* sizes = reinterpret_cast<std::size_t*>(pointers);
  CHECK_REFUSED(invalid_argument, "the scratch has 8 bytes",
                hb::copy_batch(pointers, pointers, sizes, 4, dst.data(), 8, Place::on()));
  CHECK_REFUSED(invalid_argument, "`sizes` is a null pointer",
                hb::copy_batch(pointers, pointers, nullptr, 4, dst.data(), 4096, Place::on()));
  CHECK_REFUSED(overlap, "the scratch overlaps `dsts`",
                hb::copy_batch(pointers, pointers, sizes, 4, pointers, 4096, Place::on()));
  CHECK_REFUSED(
      too_large, "entries",
      hb::copy_batch(pointers, pointers, sizes, SIZE_MAX, dst.data(), SIZE_MAX, Place::on()));
  m.verify();
}

TEST_EVERYWHERE(bad_lookups, "bad indices, origins and offsets are refused by name") {
  const untouched<Place> m;
  const auto array = [&](const hb::dims& shape) { return m.template src<int>(shape); };
  const auto gather = [&](const hb::dims& shape, const hb::view<const void>& indices,
                          int axis = 0) {
    return hb::gather(m.dst(shape), m.src({5, 4}), indices, axis, mode::wrap, Place::on());
  };
  CHECK_REFUSED(shape_mismatch, "extent 2 on axis 0, but what `indices` selects has 3",
                gather({2, 4}, array({3})));
  CHECK_REFUSED(shape_mismatch, "rank 3", gather({3, 4}, array({3, 1})));
  CHECK_REFUSED(invalid_argument, "axis 2 is out of range", gather({3, 4}, array({3}), 2));
  CHECK_REFUSED(invalid_argument, "`indices` is not a view of integers",
                gather({3, 4}, m.template src<float>({3})));
  CHECK_REFUSED(invalid_argument, "`indices` is a null pointer",
                gather({3, 4}, hb::view<int>(nullptr, {3})));
  CHECK_REFUSED(invalid_argument, "not aligned",
                gather({3, 4}, hb::byte_strided_view(array({3}).data(), {3}, {6})));
  CHECK_REFUSED(overlap, "overlaps `indices`", gather({3, 4}, m.template dst<int>({3})));
  CHECK_REFUSED(invalid_argument, "the source is empty",
                hb::gather(m.dst({3}), m.src({0}), array({3}), 0, mode::wrap, Place::on()));
  CHECK_REFUSED(overlap, "overlaps the source",
                hb::scatter(m.dst({3}), m.dst({3}), array({3}), 0, Place::on()));
  CHECK_REFUSED(overlap, "overlaps itself",
                hb::scatter(m.dst({1}).broadcast({5}), m.src({3}), array({3}), 0, Place::on()));
  CHECK_REFUSED(shape_mismatch, "the source has extent 2",
                hb::scatter(m.dst({5}), m.src({2}), array({3}), 0, Place::on()));

  CHECK_REFUSED(
      shape_mismatch, "`origins` has extent 3 on axis 1",
      hb::crop_batch(m.dst({2, 3, 3}), m.src({5, 4}), array({2, 3}), mode::wrap, Place::on()));
  CHECK_REFUSED(
      shape_mismatch, "an item of the destination has rank 1",
      hb::crop_batch(m.dst({2, 3}), m.src({5, 4}), array({2, 2}), mode::wrap, Place::on()));
  CHECK_REFUSED(shape_mismatch, "2 sequences need one axis of 3",
                hb::pad_sequences(m.dst({2, 3}), m.src({5}), array({2}), mode::wrap, Place::on()));
  CHECK_REFUSED(shape_mismatch, "a row of `padded` has extent 4",
                hb::pack_sequences(m.dst({5, 2}), m.src({2, 3, 4}), array({3}), Place::on()));
  CHECK_REFUSED(shape_mismatch, "[sequences, length, ...]",
                hb::pack_sequences(m.dst({5, 2}), m.src({2, 2}), array({3}), Place::on()));
  m.verify();
}

TEST_EVERYWHERE(bad_conversions, "bad scales are refused by name") {
  const untouched<Place> m;
  const auto dst = m.template dst<hb::float16>({4, 3});
  CHECK_REFUSED(shape_mismatch, "2 scales for 3 channels",
                hb::convert(dst, m.src({4, 3}), {{1.0F, 2.0F}, 0.0F}, Place::on()));
  CHECK_REFUSED(invalid_argument, "must be finite",
                hb::convert(dst, m.src({4, 3}), {1.0F, NAN}, Place::on()));
  CHECK_REFUSED(overlap, "overlaps", hb::convert(dst, m.dst({4, 3}), {}, Place::on()));
  CHECK_REFUSED(
      invalid_argument, "not aligned",
      hb::convert(hb::byte_strided_view(dst.data(), {4}, {3}), m.src({4}), {}, Place::on()));
  const auto scaled_by = [&](const float* factor, const hb::border& rule) {
    return hb::convert_pad(dst, m.src({3, 3}), {1, 0}, {0, 0}, rule,
                           hb::conversion{}.with_device_scale(factor), Place::on());
  };
  CHECK_REFUSED(invalid_argument, "device scale is a null pointer", scaled_by(nullptr, mode::wrap));
  CHECK_REFUSED(overlap, "overlaps the device scale",
                scaled_by(m.template dst<float>({}).data(), mode::wrap));
  for (const float scale : {0.0F, -1.0F, INFINITY, NAN}) {
    CHECK_REFUSED(
        invalid_argument, "input 0 has scale",
        hb::concat_requantize(m.dst({4}), {1, 0}, {m.src({4})}, {{scale, 0}}, 0, Place::on()));
    CHECK_REFUSED(
        invalid_argument, "the output has scale",
        hb::concat_requantize(m.dst({4}), {scale, 0}, {m.src({4})}, {{1, 0}}, 0, Place::on()));
  }
  CHECK_REFUSED(
      invalid_argument, "zero point 256",
      hb::concat_requantize(m.dst({4}), {1, 256}, {m.src({4})}, {{1, 0}}, 0, Place::on()));
  m.verify();
}

TEST_EVERYWHERE(empty_work, "empty work succeeds with null pointers") {
  const hb::view<u8> none(nullptr, {0, 5});
  REQUIRE_OK(hb::copy(nullptr, nullptr, 0, Place::on()));
  REQUIRE_OK(hb::copy(none, none, Place::on()));
  REQUIRE_OK(hb::fill(none, 1, Place::on()));
  REQUIRE_OK(hb::fill(hb::view<u8>(nullptr, {0, 1LL << 59, 1LL << 59}), 1, Place::on()));
  REQUIRE_OK(hb::pad(none, hb::view<u8>(nullptr, {0, 3}), {0, 1}, {0, 1}, mode::wrap, Place::on()));
  REQUIRE_OK(hb::concat(none, {}, 0, Place::on()));
  REQUIRE_OK(hb::split({none, none}, none, 0, Place::on()));
  REQUIRE_OK(hb::pad_and_stack(none, {}, mode::wrap, Place::on()));
  REQUIRE_OK(hb::gather(none, none, hb::view<int>(nullptr, {0}), 0, mode::wrap, Place::on()));
  REQUIRE_OK(hb::crop_batch(none.unsqueeze(1), none, hb::view<int>(nullptr, {0, 2}), mode::wrap,
                            Place::on()));
  REQUIRE_OK(hb::copy_batch(nullptr, nullptr, nullptr, 0, nullptr, 0, Place::on()));
  REQUIRE_OK(hb::convert(hb::view<hb::float16>(nullptr, {0, 5}), none, {}, Place::on()));
}

}  // namespace
}  // namespace test
