#pragma once

#include <array>

#include "hipblit/convert.hpp"
#include "tests/support/float_reference.hpp"
#include "tests/support/tensor.hpp"

namespace test {

using floats = std::vector<float>;

enum class device_step { none, multiplies, quantizes, dequantizes };

/// A scale or a zero point on the device. `form` has the source's shape.
struct operand {
  const u8* values = nullptr;
  window form;
};
/// The offsets of an element's scale and zero point.
using operand_offsets = std::array<std::int64_t, 2>;

/// A conversion and its border's constant, as the reference takes them.
struct conversion_spec {
  number_type to, from;
  floats scale = {}, bias = {};  ///< both empty if values are not scaled
  int constant = 0;
  bool constant_after = false, toward_zero = false;
  overflow overflows = overflow::by_type;
  device_step on_device = device_step::none;
  std::array<operand, 2> operands = {};
  bool has_constant = true;  ///< false in the other modes, where only an empty sequence is filled
  number_type scale_type = type_of<float>();

  /// For an index of the source, of which entries that are left out count as 0.
  [[nodiscard]] operand_offsets operands_at(const ints& index) const {
    if (on_device == device_step::none) return {};
    return {operands[0].form.offset_of(index),
            operands[1].values == nullptr ? 0 : operands[1].form.offset_of(index)};
  }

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
  [[nodiscard]] real result(const void* element, std::size_t channel,
                            const operand_offsets& at = {}) const {
    if (element == nullptr && (constant_after || !has_constant)) return to.round(constant);
    real x = element == nullptr ? from.round(constant) : from.decode(element);
    const bool quantizes = on_device == device_step::quantizes;
    const auto factor = static_cast<float>(
        on_device == device_step::none ? 1 : scale_type.decode(operands[0].values + at[0]));
    const number_type& code = quantizes ? to : from;
    const bool has_zero = operands[1].values != nullptr && code.is_integer();
    const auto zero = static_cast<float>(has_zero ? code.decode(operands[1].values + at[1]) : 0);
    const auto computed = [&](auto value) -> real {
      if (on_device == device_step::dequantizes) value = step(value - zero);
      if (!quantizes) value = step(value * factor);
      if (!scale.empty())
        value = step(step(value * scale[channel % scale.size()]) + bias[channel % bias.size()]);
      if (!quantizes) return value;
      value = step(value / factor);
      return to.is_integer() ? step(std::nearbyint(value) + zero) : value;
    };
    const bool computes = !scale.empty() || on_device != device_step::none;
    if (computes)
      x = from.is_wide() && on_device != device_step::dequantizes ? computed(static_cast<double>(x))
                                                                  : computed(static_cast<float>(x));
    const bool wraps =
        overflows == overflow::non_saturating && !computes && to.is_integer() && from.is_integer();
    return wraps ? to.wrap(x)
                 : to.round(x, toward_zero,
                            quantizes && overflows == overflow::by_type ? overflow::saturating
                                                                        : overflows);
  }
};

/// Compares a call's result by value, since the payload of a NaN is not promised.
template <class Place>
class converted_check {
 public:
  converted_check(tensor<Place>& dst, const conversion_spec& spec)
      : dst_(dst), spec_(spec), actual_(dst.memory.read()) {}

  void add(const tensor<Place>& src, std::int64_t to, std::int64_t at, std::int64_t channel,
           const operand_offsets& operands = {}) {
    const u8* element = at < 0 ? nullptr : src.expected.data() + at;
    const real expected = spec_.result(element, static_cast<std::size_t>(channel), operands);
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

  /// `corner` is the index among the operands of the source's first element. Any entries that it
  /// has beyond the source's rank come first, and `first_channel` is that of `part`'s.
  void add(const window& part, const tensor<Place>& src, const window& from,
           const border_spec& rule, const ints& corner = {}, std::int64_t first_channel = 0) {
    for_each_index(part.shape, [&](const ints& index) {
      const ints source = source_index(index, from.shape, rule.before, rule.how);
      const bool inside = std::count(source.begin(), source.end(), -1) == 0;
      ints among = corner.empty() ? ints(index.size()) : corner;
      std::transform(source.rbegin(), source.rend(), among.rbegin(), among.rbegin(),
                     [](auto i, auto first) { return std::max<std::int64_t>(i, 0) + first; });
      add(src, part.offset_of(index), inside ? from.offset_of(source) : -1,
          first_channel + (rule.channel_axis < index.size() ? index[rule.channel_axis] : 0),
          spec_.operands_at(among));
    });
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

/// For void, a view whose type is known only at run time.
template <class T = void, class Place>
hb::view<T> view_as(const tensor<Place>& held, const number_type& type) {
  if constexpr (std::is_void_v<T>) {
    return hb::byte_strided_view(held.view().data(), type.name, held.form.shape, held.form.strides);
  } else {
    return held.template view<T>();
  }
}

}  // namespace test
