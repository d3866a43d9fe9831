// A libFuzzer target: any geometry is refused with a reason, or launched within the limits, and no
// arithmetic overflows on the way.

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>
#include <hipblit/hipblit.hpp>
#include <vector>

#include "tests/support/limits_executor.hpp"

namespace {

namespace hb = hipblit;
using u8 = std::uint8_t;

class fuzzer {
 public:
  fuzzer(const u8* data, std::size_t size) : in_(data, size) {}

  hb::status call(const test::limits_executor& on) {
    const int rank = in_.ConsumeIntegralInRange(0, hb::max_rank + 1);
    const hb::dims shape = numbers(rank);
    const auto mode = static_cast<hb::border_mode>(in_.ConsumeIntegralInRange(0, 4));
    const std::vector<u8> values(in_.ConsumeIntegral<u8>() * 2U, 1);
    const hb::border rule = mode == hb::border::constant && !values.empty()
                                ? (values.size() == 2 ? hb::constant(7) : channel_values(values))
                                : mode;
    const int axis = in_.ConsumeIntegralInRange(-9, 9);
    const hb::dims before = numbers(rank);
    const hb::dims after = numbers(rank);
    hb::dims grown = shape;
    for (int k = 0; k < std::min(rank, hb::max_rank); ++k)
      grown[k] = sum(sum(shape[k], before[k]), after[k]);

    switch (in_.ConsumeIntegralInRange(0, 10)) {
      case 0: return hb::copy(view_of(shape), view_of(shape), on);
      case 1: return hb::fill(view_of(shape), rule, on);
      case 2: return hb::pad(view_of(grown), view_of(shape), before, after, rule, on);
      case 3:
        return hb::convert_pad(view_of(grown), view_of(shape), before, after, rule, {2.0F}, on);
      case 4:
        return hb::pad_and_stack(view_of(grown).unsqueeze(0), {view_of(shape)}, {before}, rule, on);
      case 5: {
        hb::dims batch{2};
        for (const std::int64_t extent : grown) batch.push_back(extent);
        return hb::pad_and_stack(view_of(batch), {view_of(shape), view_of(after)}, {before, after},
                                 rule, on);
      }
      case 6:
      case 7:
      case 8: return look_up(shape, grown, axis, rule, on);
      default: return join(shape, axis, on);
    }
  }

  const hb::detail::tuning& tuning() {
    return hb::detail::tuning_table[in_.ConsumeIntegralInRange<std::size_t>(
        0, std::size(hb::detail::tuning_table) - 1)];
  }

 private:
  static std::int64_t sum(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  }

  static hb::border channel_values(std::vector<u8> values) {
    values[0] = 2;
    return hb::constant(values);
  }

  /// Small, near a power of two, or anything.
  std::int64_t number() {
    const int kind = in_.ConsumeIntegralInRange(0, 7);
    if (kind < 5) return in_.ConsumeIntegralInRange(kind == 4 ? -300 : 0, kind < 2 ? 4 : 600);
    if (kind == 7) return in_.ConsumeIntegral<std::int64_t>();
    const std::int64_t near = (std::int64_t{1} << in_.ConsumeIntegralInRange(0, 62)) +
                              in_.ConsumeIntegralInRange(-300, 300);
    return kind == 5 ? near : -near;
  }

  hb::dims numbers(int count) {
    hb::dims values;
    for (int k = 0; k < count; ++k) values.push_back(number());
    return values;
  }

  hb::view<u8> view_of(const hb::dims& shape) {
    const std::int64_t place = in_.ConsumeBool() ? std::int64_t{++views_} << 60 : 4096;
    u8* data = hb::detail::pointer_to<u8>(sum(place, in_.ConsumeBool() ? number() : 0));
    hb::view<u8> view = in_.ConsumeBool() ? hb::view<u8>(data, shape)
                                          : hb::view<u8>(data, shape, numbers(shape.rank()));
    const int axis = in_.ConsumeIntegralInRange(-9, 9);
    switch (in_.ConsumeIntegralInRange(0, 15)) {
      case 1: return view.flip(axis);
      case 2: return view.slice(axis, number(), number(), number());
      case 3: return view.permute(numbers(shape.rank()));
      case 4: return view.select(axis, number()).unsqueeze(axis).broadcast(shape);
      case 5: return view.reshape(numbers(axis));
      default: return view;
    }
  }

  /// `other` has the rank of `shape`.
  hb::status look_up(const hb::dims& shape, const hb::dims& other, int axis, const hb::border& rule,
                     const test::limits_executor& on) {
    const auto array = [](const hb::dims& extents) {
      return hb::view(hb::detail::pointer_to<int>(std::int64_t{1} << 59), extents);
    };
    const int kind = in_.ConsumeIntegralInRange(0, 4);
    const std::int64_t count = number();
    hb::dims dense = shape;
    if (kind < 2) {
      dense[axis & 7] = count;
      return kind == 0 ? hb::gather(view_of(dense), view_of(shape), array({count}), axis, rule, on)
                       : hb::scatter(view_of(shape), view_of(dense), array({count}), axis, on);
    }
    dense = {count};
    for (int k = 0; k < std::min(shape.rank(), hb::max_rank); ++k)
      dense.push_back(kind == 2 || k == 0 ? other[k] : shape[k]);
    if (kind == 2)
      return hb::crop_batch(view_of(dense), view_of(shape), array({count, shape.rank()}), rule, on);
    return kind == 3
               ? hb::pad_sequences(view_of(dense), view_of(shape), array({sum(count, 1)}), rule, on)
               : hb::pack_sequences(view_of(shape), view_of(dense), array({sum(count, 1)}), on);
  }

  hb::status join(hb::dims shape, int axis, const test::limits_executor& on) {
    const int k = axis & 7;
    std::vector<hb::view<u8>> pieces;
    std::int64_t total = 0;
    for (int count = in_.ConsumeIntegralInRange(0, 4); count > 0; --count) {
      total = sum(total, shape[k] = number());
      pieces.push_back(view_of(shape));
    }
    shape[k] = total;
    return in_.ConsumeBool() ? hb::concat(view_of(shape), pieces, axis, on)
                             : hb::split(pieces, view_of(shape), axis, on);
  }

  FuzzedDataProvider in_;
  int views_ = 0;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const u8* data, std::size_t size) {
  fuzzer input(data, size);
  test::limits_executor::tally seen;
  seen.most_launches = 20;
  const hb::status result = input.call({{}, &seen, &input.tuning()});
  const bool refused = !result.ok() && result.code() != hb::errc::runtime;
  if (!seen.within_limits || (refused && (seen.launches > 0 || result.message()[0] == '\0')))
    std::abort();
  return 0;
}
