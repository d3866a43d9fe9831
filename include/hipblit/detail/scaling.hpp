#pragma once

#include <cstdint>
#include <cstring>

#include "hipblit/detail/describe/call_desc.hpp"
#include "hipblit/detail/kernels/conversion.hpp"
#include "hipblit/detail/select/choice.hpp"

namespace hipblit::detail {

/// The transform of a conversion: one scale and bias for all channels, or one for each.
template <class Dst, class Src>
class scaling {
 public:
  using op_type = affine_conversion<Dst, Src>;
  static constexpr op_facts facts{true, false, 0, op_type::max_channels};

  /// `call` comes with its constant in the source's type, and leaves with it converted.
  template <class Floats>
  status describe(call_desc& call, const Floats& scales, const Floats& biases) {
    HIPBLIT_TRY(check_count("scales", scales, call.channels()));
    HIPBLIT_TRY(check_count("biases", biases, call.channels()));
    HIPBLIT_TRY(factors_.reset(greater(scales.size(), biases.size())));
    for (std::int64_t c = 0; c < factors_.size(); ++c) {
      factors_[c] = {scales[c % scales.size()], biases[c % biases.size()]};
      if (is_finite(factors_[c].scale) && is_finite(factors_[c].bias)) continue;
      return failure(errc::invalid_argument,
                     "channel {} has scale {} and bias {}, but both must be finite", c,
                     factors_[c].scale, factors_[c].bias);
    }
    call.scaled_by_channel = factors_.size() > 1;
    return convert_constant(call.constant);
  }

  status validate() const { return factors_.validate(); }

  [[nodiscard]] op_type op_for(const copy_desc& copy) const {
    op_type op{};
    const std::int64_t channels = copy.row_channels * copy.planes();
    op.channel_step = copy.row_channels > 1 && copy.scaled_by_channel ? 1 : 0;
    for (std::int64_t i = 0; i < channels + op_type::count; ++i) {
      op.table[i] = factor(copy.first_channel + i % channels * copy.channel_step);
    }
    return op;
  }

 private:
  template <class Floats>
  static status check_count(const char* what, const Floats& values, std::int64_t channels) {
    HIPBLIT_TRY(values.validate());
    if (values.size() == 1 || (values.size() == channels && channels > 0)) return {};
    return failure(errc::shape_mismatch, "there are {} {} for {} channels", values.size(), what,
                   channels);
  }

  status convert_constant(constant_values& constant) const {
    const constant_values given = constant;
    const std::int64_t count = greater(given.count(), factors_.size());
    HIPBLIT_TRY(given.bytes.validate());
    HIPBLIT_TRY(constant.bytes.reset(count * std::int64_t{sizeof(Dst)}));
    constant.type = element_type::of<Dst>(sizeof(Dst));
    for (std::int64_t c = 0; c < count; ++c) {
      const number value =
          given.count() == 0 ? number{}
                             : given.type.read(&given.bytes[c % given.count() * given.type.bytes]);
      const bits_of<Dst> bits = rounded_bits<Dst>(factor(c)(value.as<float>()));
      std::memcpy(&constant.bytes[c * std::int64_t{sizeof bits}], &bits, sizeof bits);
    }
    return {};
  }

  [[nodiscard]] affine factor(std::int64_t channel) const {
    return factors_[factors_.size() == 1 ? 0 : channel];
  }

  small_vector<affine, 8> factors_;
};

}  // namespace hipblit::detail
