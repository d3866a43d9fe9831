#pragma once

#include "tests/support/float_reference.hpp"
#include "tests/support/tensor.hpp"

namespace test {

using floats = std::vector<float>;

/// Compares by value, since the payload of a NaN is not promised, and then all the gaps.
template <class Dst, class Src, class Place>
void check_converted(tensor<Place>& dst, const tensor<Place>& src, const window& from,
                     const border_spec& rule, double constant, const floats& scale,
                     const floats& bias) {
  const std::vector<u8> actual = dst.memory.read();
  std::int64_t wrong = 0;
  for_each_element(
      dst.form, from, rule.before, rule.how, rule.channel_axis,
      [&](std::int64_t to, std::int64_t at, std::int64_t channel) {
        const auto x =
            static_cast<float>(at < 0 ? constant : reference_decode<Src>(src.expected.data() + at));
        const auto c = static_cast<std::size_t>(channel);
        const float y = step(step(x * scale[c % scale.size()]) + bias[c % bias.size()]);
        wrong +=
            same_value(reference_decode<Dst>(actual.data() + to), reference_round<Dst>(y)) ? 0 : 1;
        std::memcpy(dst.expected.data() + to, actual.data() + to, sizeof(Dst));
        std::fill_n(dst.writes.begin() + to, sizeof(Dst), 1);
      });
  REQUIRE(wrong == 0);
  REQUIRE(actual == dst.expected);
}

}  // namespace test
