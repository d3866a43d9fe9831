#pragma once

// From an operator's dtypes, scales, factors and constants to hipblit's conversions and borders.

#include <cmath>

#include "call.hpp"

namespace hipblit_torch {

/// Types change as in `Tensor.to`, except that floats saturate where it is undefined or gives a
/// NaN.
inline transfer transfer_to(const typed_view& dst, torch_dtype from) {
  transfer to{dst, hb::border().after_conversion(), {}};
  if (from == dst.held) return to;
  if (!is_plain_number(dst.type()) || !is_plain_number(number_type(from)))
    refuse_dtype("there is no conversion from {} to {}", name_of(from), name_of(dst.held));
  to.how = hb::conversion{}.with_rounding(hb::rounding::toward_zero);
  if (format_of(from).integer && format_of(dst.held).integer) to.how = to.how->non_saturating();
  return to;
}

/// Engines hold e8m0 scales in tensors of uint8, so that is what those are taken for.
template <class Void>
hb::view<Void> as_scales(const hb::view<Void>& given) {
  if (given.type() != hb::dtype::uint8) return given;
  return {given.data(), hb::dtype::float8_e8m0, given.shape(), given.byte_strides()};
}

/// With a scale, it quantises to codes and dequantises from them.
inline transfer transfer_to(const typed_view& dst, torch_dtype from,
                            const std::optional<input>& scale,
                            const std::optional<input>& zero_point) {
  if (zero_point && !scale) refuse("a zero point needs a scale");
  if (!scale) return transfer_to(dst, from);
  if (dst.type() == hb::dtype::unknown || number_type(from) == hb::dtype::unknown)
    refuse_dtype("there is no scale between {} and {}", name_of(from), name_of(dst.held));
  transfer to{dst, hb::border().after_conversion(), {}};
  const hb::conversion plain;
  const input by = as_scales(*scale);
  if (format_of(dst.held).integer || dst.element_bytes() == 1) {
    to.how = zero_point ? plain.quantizing(by, *zero_point) : plain.quantizing(by);
  } else {
    to.how = zero_point ? plain.dequantizing(by, *zero_point) : plain.dequantizing(by);
  }
  return to;
}

/// A Python number: its real part, its imaginary part, and what a double lacks of a long integer.
class scalar {
 public:
  explicit scalar(const maybe_reals& parts) {
    if (!parts) return;
    real_ = parts->at(0);
    imaginary_ = parts->at(1);
    if (parts->at(2) != 0) real_ += parts->at(2);
  }

  /// Makes it what PyTorch's `pad` would: an integer is truncated.
  void cast_to(torch_dtype type) {
    const hb::detail::number_format format = format_of(type);
    if (format.type == hb::dtype::boolean) real_ = real_ != 0 ? 1 : 0;
    if (format.integer) real_ = std::trunc(real_);
  }

  [[nodiscard]] hb::border as_constant(torch_dtype type) const {
    if (real_ == 0 && imaginary_ == 0 && !std::signbit(real_))
      return hb::border().after_conversion();
    if (type == aoti_torch_dtype_complex32()) return pair_of<hb::float16, float>();
    if (type == aoti_torch_dtype_complex64()) return pair_of<float, float>();
    if (type == aoti_torch_dtype_complex128()) return pair_of<double, double>();
    if (imaginary_ != 0) refuse("the value is complex, but the result holds {}", name_of(type));
    if (!is_plain_number(number_type(type))) refuse("{} takes no value but 0", name_of(type));
    return hb::constant(real_).after_conversion();
  }

 private:
  template <class Part, class Through>
  [[nodiscard]] hb::border pair_of() const {
    const Part parts[] = {Part(static_cast<Through>(real_)),
                          Part(static_cast<Through>(imaginary_))};
    return hb::constant_bytes(parts, sizeof parts).after_conversion();
  }

  long double real_ = 0;
  double imaginary_ = 0;
};

/// `x * gain + bias`, with one of each for all channels or for each.
class factors {
 public:
  /// A compiled program passes a tensor, so that the values can change from run to run.
  factors(const maybe_reals& gain, const maybe_tensor& gain_tensor, const maybe_reals& bias,
          const maybe_tensor& bias_tensor)
      : gain_(gain_tensor ? values_of(*gain_tensor) : gain),
        bias_(bias_tensor ? values_of(*bias_tensor) : bias) {}

  [[nodiscard]] bool differ_by_channel() const {
    return (gain_ && gain_->size() != 1) || (bias_ && bias_->size() != 1);
  }

  /// Gives `to` the factors, for the indices of its last axis. It then rounds to the nearest.
  void add_to(transfer& to, torch_dtype from) const {
    if (!gain_ && !bias_) return;
    if (!is_plain_number(to.dst.type())) refuse_dtype("{} takes no gain or bias", name_of(from));
    check_precision(hb::detail::number_format::of(to.dst.type()), format_of(from));
    to.how = hb::conversion{};
    if (gain_) to.how = to.how->with_scale(*gain_);
    if (bias_) to.how = to.how->with_bias(*bias_);
  }

 private:
  static maybe_reals values_of(const Tensor& t) {
    if (!t.is_cpu() || dtype_of(t) != aoti_torch_dtype_float64() || !t.is_contiguous())
      refuse("a gain or a bias must be on the CPU");
    const auto* first = static_cast<const double*>(t.data_ptr());
    return std::vector<double>(first, first + t.numel());
  }

  /// The kernels hold factors in float32, and work in that or in float64. This refuses the calls in
  /// which that would be less exact than PyTorch.
  void check_precision(const hb::detail::number_format& to,
                       const hb::detail::number_format& from) const {
    const auto largest = [&](const maybe_reals& values, double usual) {
      if (!values) return usual;
      double found = 0;
      for (const double value : *values) {
        if ((to.wide || from.bytes == 8) && std::isfinite(value) &&
            static_cast<float>(value) != value) {
          refuse(
              "{} is not exact in float32, as a gain or a bias from {} to {} must be; use "
              "PyTorch's arithmetic",
              value, hb::detail::name_of(from.type), hb::detail::name_of(to.type));
        }
        found = std::max(found, std::abs(value));
      }
      return found;
    };
    const double reach = std::ldexp(largest(gain_, 1), 8 * from.bytes) + largest(bias_, 0);
    const double exact_up_to = from.wide ? 0x1p53 : 0x1p24;
    if (to.integer && from.kind != hb::detail::number_kind::floating &&
        std::min(reach, std::ldexp(1.0, 8 * to.bytes)) > exact_up_to) {
      refuse("this gain and bias from {} to {} could be inexact; use PyTorch's arithmetic",
             hb::detail::name_of(from.type), hb::detail::name_of(to.type));
    }
  }

  maybe_reals gain_, bias_;
};

}  // namespace hipblit_torch
