#pragma once

#include <optional>

#include "hipblit/convert.hpp"
#include "tests/support/float_reference.hpp"
#include "tests/support/tensor.hpp"

namespace test {

using floats = std::vector<float>;

/// A conversion and its border's constant, as the reference takes them.
struct conversion_spec {
  number_type to, from;
  floats scale = {}, bias = {};  ///< both empty if values are not scaled
  int constant = 0;
  bool constant_after = false, toward_zero = false;
  overflow overflows = overflow::by_type;
  std::optional<float> device_scale = {};

  [[nodiscard]] hb::conversion how() const {
    hb::conversion scaled =
        scale.empty() ? hb::conversion{} : hb::conversion{}.with_scale(scale).with_bias(bias);
    if (overflows != overflow::by_type)
      scaled = overflows == overflow::saturating ? scaled.saturating() : scaled.non_saturating();
    return scaled.with_rounding(toward_zero ? hb::rounding::toward_zero
                                            : hb::rounding::nearest_even);
  }

  [[nodiscard]] hb::border border(mode rule) const {
    if (rule != mode::constant) return constant_after ? hb::border(rule).after_conversion() : rule;
    return constant_after ? hb::constant(constant).after_conversion() : hb::constant(constant);
  }

  /// `element` is null in a constant border.
  [[nodiscard]] real result(const void* element, std::size_t channel) const {
    if (element == nullptr && constant_after) return to.round(constant);
    real x = element == nullptr ? from.round(constant) : from.decode(element);
    const auto scaled = [&](auto value) -> real {
      if (device_scale && element != nullptr) value = step(value * *device_scale);
      return step(step(value * scale[channel % scale.size()]) + bias[channel % bias.size()]);
    };
    if (!scale.empty())
      x = from.is_wide() ? scaled(static_cast<double>(x)) : scaled(static_cast<float>(x));
    const bool wraps = overflows == overflow::non_saturating && scale.empty() && to.is_integer() &&
                       from.is_integer();
    return wraps ? to.wrap(x) : to.round(x, toward_zero, overflows);
  }
};

/// Compares a call's result by value, since the payload of a NaN is not promised.
template <class Place>
class converted_check {
 public:
  converted_check(tensor<Place>& dst, const conversion_spec& spec)
      : dst_(dst), spec_(spec), actual_(dst.memory.read()) {}

  void add(const tensor<Place>& src, std::int64_t to, std::int64_t at, std::int64_t channel) {
    const u8* element = at < 0 ? nullptr : src.expected.data() + at;
    const real expected = spec_.result(element, static_cast<std::size_t>(channel));
    const real found = spec_.to.decode(actual_.data() + to);
    if (!same_value(found, expected)) {
      FAIL("dtype " << static_cast<int>(spec_.from.name) << " to "
                    << static_cast<int>(spec_.to.name) << ": "
                    << (at < 0 ? spec_.constant : spec_.from.decode(element)) << " gave " << found
                    << ", not " << expected);
    }
    std::copy_n(actual_.begin() + to, spec_.to.bytes, dst_.expected.begin() + to);
    std::fill_n(dst_.writes.begin() + to, spec_.to.bytes, 1);
  }

  void add(const window& part, const tensor<Place>& src, const window& from,
           const border_spec& rule) {
    for_each_element(part, from, rule.before, rule.how, rule.channel_axis,
                     [&](auto... element) { add(src, element...); });
  }

 private:
  tensor<Place>& dst_;
  const conversion_spec& spec_;
  std::vector<u8> actual_;
};

/// For a whole destination, and all its gaps.
template <class Place>
void check_converted(tensor<Place>& dst, const tensor<Place>& src, const window& from,
                     const border_spec& rule, const conversion_spec& spec) {
  converted_check<Place>(dst, spec).add(dst.form, src, from, rule);
  REQUIRE_AS_EXPECTED(dst);
}

/// A view whose type is known only at run time. Its strides are whole elements.
template <class Place>
hb::view<void> view_as(const tensor<Place>& held, const number_type& type) {
  ints strides = held.form.strides;
  for (std::int64_t& stride : strides) stride /= type.bytes;
  return {held.view().data(), type.name, held.form.shape, strides};
}

}  // namespace test
