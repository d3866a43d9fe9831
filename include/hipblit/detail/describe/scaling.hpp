#pragma once

#include <cstdint>
#include <cstring>

#include "hipblit/detail/kernels/conversion.hpp"
#include "hipblit/detail/describe/call_desc.hpp"

namespace hipblit::detail {

/// The transform of a conversion: one scale and bias for all channels, or one for each.
template <class Dst, class Src>
class scaling {
 public:
  using op_type = affine_conversion<Dst, Src>;

  /// `shape` comes with its constant in the source's type, and leaves with it converted.
  template <class Floats>
  status prepare(mapping& shape, const Floats& scales, const Floats& biases) {
    HIPBLIT_TRY(check_count("scales", scales, shape.channels()));
    HIPBLIT_TRY(check_count("biases", biases, shape.channels()));
    HIPBLIT_TRY(factors_.reset(greater(scales.size(), biases.size())));
    for (std::int64_t c = 0; c < factors_.size(); ++c) {
      factors_[c] = {scales[c % scales.size()], biases[c % biases.size()]};
      if (is_finite(factors_[c].scale) && is_finite(factors_[c].bias)) continue;
      return failure(errc::invalid_argument,
                     "channel {} has scale {} and bias {}, but both must be finite", c,
                     factors_[c].scale, factors_[c].bias);
    }

    const constant_values given = shape.constant;
    const std::int64_t count = greater(given.count(), factors_.size());
    HIPBLIT_TRY(given.bytes.validate());
    HIPBLIT_TRY(shape.constant.bytes.reset(count * std::int64_t{sizeof(Dst)}));
    shape.constant.type = element_type::of<Dst>(sizeof(Dst));
    for (std::int64_t c = 0; c < count; ++c) {
      const number value =
          given.count() == 0 ? number{}
                             : given.type.read(&given.bytes[c % given.count() * given.type.bytes]);
      const bits_of<Dst> bits = rounded_bits<Dst>(factor(c)(value.as<float>()));
      std::memcpy(&shape.constant.bytes[c * std::int64_t{sizeof bits}], &bits, sizeof bits);
    }
    return {};
  }

  template <class Executor>
  status run(const Executor& executor, const mapping& shape, address dst, address src) const {
    HIPBLIT_TRY(factors_.validate());
    job work;
    HIPBLIT_TRY(shape.bind(executor, dst, src, false, work));
    HIPBLIT_TRY(check_aligned(the_destination, dst, shape.dst));
    HIPBLIT_TRY(check_aligned(the_source, src, shape.src));
    work.scaled_by_channel = factors_.size() > 1;
    return launch_job(executor, work, *this);
  }

  [[nodiscard]] static bool fits(const job& work) {
    return work.row_channels * work.planes() <= op_type::max_channels;
  }

  [[nodiscard]] op_type op_for(const job& work) const {
    op_type op{};
    const std::int64_t channels = work.row_channels * work.planes();
    op.channel_step = work.row_channels > 1 && work.scaled_by_channel ? 1 : 0;
    for (std::int64_t i = 0; i < channels + op_type::count; ++i) {
      op.table[i] = factor(work.first_channel + i % channels * work.channel_step);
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

  [[nodiscard]] affine factor(std::int64_t channel) const {
    return factors_[factors_.size() == 1 ? 0 : channel];
  }

  small_vector<affine, 8> factors_;
};

}  // namespace hipblit::detail
