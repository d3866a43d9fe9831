#pragma once

// The transforms of calls that convert.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "hipblit/detail/describe/call_desc.hpp"
#include "hipblit/detail/kernels/conversion.hpp"
#include "hipblit/detail/kernels/direct/direct_convert.hpp"
#include "hipblit/detail/kernels/tiles/box_tiles.hpp"
#include "hipblit/detail/select/choice.hpp"

namespace hipblit::detail {

/// What a `conversion` holds beside its scales and biases.
struct conversion_options {
  address device_scale = 0;
  bool has_device_scale = false;
  int way_of_rounding = 0;  ///< a `rounding`
  overflow overflows = overflow::by_type;
};

/// Two types, and one scale and bias for all channels or one for each.
class scaling {
 public:
  /// `call` leaves with its constant in the destination's type.
  template <class Conversion>
  HIPBLIT_OUT_OF_LINE status describe(call_desc& call, const Conversion& how) {
    const auto& scales = internal::items(how.scale_);
    const auto& biases = internal::items(how.bias_);
    HIPBLIT_TRY(take_types(call));
    HIPBLIT_TRY(check_count("scales", scales, call.channels()));
    HIPBLIT_TRY(check_count("biases", biases, call.channels()));
    if (scales.size() == 0 || biases.size() == 0)
      return factors_.reset(0);  // no channels, so no work
    HIPBLIT_TRY(factors_.reset(greater(scales.size(), biases.size())));
    const conversion_options& options = internal::options(how);
    if (options.way_of_rounding != 0 && options.way_of_rounding != 1)
      return failure(errc::invalid_argument, "{} is not a way of rounding",
                     options.way_of_rounding);
    call.has_device_scale = options.has_device_scale;
    call.device_scale = device_scale_ = options.device_scale;
    call.scaled_by_channel = factors_.size() > 1;
    rules_ = {options.has_device_scale, options.way_of_rounding == 1,
              saturates(to_, options.overflows), options.overflows == overflow::never_saturates};

    for (std::int64_t c = 0; c < factors_.size(); ++c) {
      const affine& factors = factors_[c] = {scales[c % scales.size()], biases[c % biases.size()]};
      if (!is_finite(factors.scale) || !is_finite(factors.bias)) {
        return failure(errc::invalid_argument,
                       "channel {} has scale {} and bias {}, but both must be finite", c,
                       factors.scale, factors.bias);
      }
      // Adding +0 changes -0, which integers lack.
      const bool adds = float_bits(factors.bias) != float_sign &&
                        (float_bits(factors.bias) != 0 || !from_.integer);
      rules_.scaled = rules_.scaled || adds || float_bits(factors.scale) != float_bits(1.0F);
    }
    return convert_constant(call.constant, call.whole.type);
  }

  status validate() const { return factors_.validate(); }

 protected:
  [[nodiscard]] HIPBLIT_OUT_OF_LINE channel_factors factors_for(const copy_desc& copy) const {
    channel_factors found{
        device_scale_, rules_, copy.row_channels > 1 && copy.scaled_by_channel ? 1 : 0, {}};
    const std::int64_t channels = copy.row_channels * copy.planes();
    for (std::int64_t i = 0; i < channels + chunk_bytes; ++i)
      found.table[i] = factor(copy.first_channel + i % channels * copy.channel_step);
    return found;
  }

  number_format to_, from_;

 private:
  status take_types(const call_desc& call) {
    to_ = number_format::of(call.whole.type);
    from_ = call.parts.size() > 0 ? number_format::of(call.parts[0].view.type) : to_;
    if (to_.bytes > 0 && from_.bytes > 0) return {};
    return failure(errc::invalid_argument,
                   "{} has no dtype; make it with view<void>(pointer, dtype, shape)",
                   to_.bytes == 0 ? call.whole_name() : call.part_name(0));
  }

  template <class Floats>
  static status check_count(const char* what, const Floats& values, std::int64_t channels) {
    HIPBLIT_TRY(values.validate());
    if (values.size() == 1 || values.size() == channels) return {};
    return failure(errc::shape_mismatch, "there are {} {} for {} channels", values.size(), what,
                   channels);
  }

  /// Gives it a value for each channel that has factors of its own.
  HIPBLIT_OUT_OF_LINE status convert_constant(constant_values& constant, dtype type) const {
    const constant_values given = constant;
    HIPBLIT_TRY(given.bytes.validate());
    if (given.count() == 0 && given.after_conversion) return {};
    if (given.count() > 0 && !given.after_conversion && device_scale_ != 0) {
      return failure(
          errc::invalid_argument,
          "the host cannot apply a device scale to the constant; give it after_conversion()");
    }
    const std::int64_t count = greater(given.count(), factors_.size());
    HIPBLIT_TRY(constant.bytes.reset(count * to_.bytes));
    constant.type = element_type::of<void>(to_.bytes, type);
    for (std::int64_t c = 0; c < count; ++c) {
      std::uint64_t bits =
          given.count() == 0
              ? 0
              : given.type.bits_at(&given.bytes[c % given.count() * given.type.bytes]);
      if (!given.after_conversion) bits = converted(bits, factor(c));
      std::memcpy(&constant.bytes[c * to_.bytes], &bits, static_cast<std::size_t>(to_.bytes));
    }
    return {};
  }

  [[nodiscard]] std::uint64_t converted(std::uint64_t bits, const affine& factors) const {
    return convert_numbers(to_, from_, rules_, lane_group<std::uint64_t, 1>{{bits}}, factors)
        .lane[0];
  }

  [[nodiscard]] affine factor(std::int64_t channel) const {
    return factors_[factors_.size() == 1 ? 0 : channel];
  }

  small_vector<affine, 8> factors_;
  address device_scale_ = 0;
  conversion_rules rules_{};
};

/// For types that the compiler knows, which get kernels of their own.
template <dtype To, dtype From>
struct typed_scaling : scaling {
  using op_type = affine_conversion<fixed_format<To>, fixed_format<From>>;
  static constexpr op_facts facts{true, false, 0, channel_factors::max_channels};

  [[nodiscard]] op_type op_for(const copy_desc& copy) const { return {{}, {}, factors_for(copy)}; }
};

/// For types that are known only at run time. All pairs of the same two sizes share their kernels.
struct any_scaling : scaling {
  static constexpr op_facts facts{true, false, 0, channel_factors::max_channels, true};

  /// Gives `f(op)`.
  template <class F>
  status with_op(const copy_desc& copy, F f) const {
    const channel_factors factors = factors_for(copy);
    return with_size(to_, [&](auto to) {
      return with_size(from_, [&](auto from) {
        return f(affine_conversion<decltype(to), decltype(from)>{to, from, factors});
      });
    });
  }

  template <class Executor>
  status launch_direct(const launcher<Executor>& on, const copy_desc& copy) const {
    return launch_direct_convert(on, copy, to_, from_, factors_for(copy));
  }

 private:
  template <class F>
  static status with_size(const number_format& format, F f) {
    if (format.bytes == 1) return f(sized_format<std::uint8_t>{format});
    if (format.bytes == 2) return f(sized_format<std::uint16_t>{format});
    return format.bytes == 4 ? f(sized_format<std::uint32_t>{format})
                             : f(sized_format<std::uint64_t>{format});
  }
};

/// The compile-time checks of a call that converts, and its transform. A refused pair falls back to
/// one that compiles, so that the assertion is the only message.
template <class Dst, class Src, bool TakesVoid = false>
struct checked_scaling {
  static constexpr bool typed = dtype_of<Dst> != dtype::unknown && dtype_of<Src> != dtype::unknown;
  static constexpr bool numbers = (dtype_of<Dst> != dtype::unknown || std::is_void_v<Dst>) &&
                                  (dtype_of<Src> != dtype::unknown || std::is_void_v<Src>);
  static_assert(!std::is_const_v<Dst>,
                "hipblit: the destination is a view of const. Are the arguments swapped? "
                "Destinations come first");
  static_assert(
      numbers,
      "hipblit: conversions take bool, integers of up to 64 bits, and floats of 8 to 64 bits");
  static_assert(typed || !numbers || TakesVoid,
                "hipblit: only convert, convert_pad and convert_make_border convert a view<void>");

  using type = std::conditional_t<
      typed,
      typed_scaling<typed ? dtype_of<Dst> : dtype::float32, typed ? dtype_of<Src> : dtype::float32>,
      std::conditional_t<TakesVoid, any_scaling, typed_scaling<dtype::float32, dtype::float32>>>;
};

template <class Dst, class Src, bool TakesVoid = false>
using scaling_for = typename checked_scaling<Dst, Src, TakesVoid>::type;

}  // namespace hipblit::detail
