#pragma once

// The tensors, borders and conversions of one random call.

#include <deque>
#include <hipblit/hipblit.hpp>

#include "tests/support/converted.hpp"
#include "tests/support/random_shapes.hpp"

namespace test {

/// Is told of each tensor before the call. This one is for places where only the result can be
/// seen.
template <class Place>
struct watcher {
  virtual ~watcher() = default;
  virtual void reads(const tensor<Place>& /*t*/, const window& /*part*/) {}
  virtual void writes(const tensor<Place>& /*t*/) {}
  /// Scratch memory, for any use.
  virtual void uses(const tensor<Place>& /*t*/) {}
  virtual void finish() {}
};

template <class Place>
class random_operands : public random_shapes {
 public:
  random_operands(std::uint64_t seed, watcher<Place>& told) : random_shapes(seed), watching(told) {
    element = one_in(60) ? 300 : pick({1, 1, 1, 2, 2, 3, 4, 4, 6, 8, 12, 16, 20});
  }

  tensor<Place>& source(const window& form) {
    watching.reads(tensors_.emplace_back(form), form);
    return tensors_.back();
  }
  tensor<Place>& destination(const window& form) {
    watching.writes(tensors_.emplace_back(form, 40));
    return tensors_.back();
  }

  /// Compares every tensor with what is expected of it.
  void finish() {
    for (const tensor<Place>& each : tensors_) REQUIRE_AS_EXPECTED(each);
    watching.finish();
  }

  mode any_mode() { return one_in(4) ? mode::constant : all_modes[index_below(5)]; }

  /// Draws the constant of `spec`, and gives the same border as the library takes it.
  hb::border border_of(border_spec& spec, const ints& dst_shape) {
    spec.channel_axis = dst_shape.size() - 1;
    if (spec.how != mode::constant || one_in(5)) return spec.how;
    const std::int64_t count = one_or_each(dst_shape);
    spec.values.resize(static_cast<std::size_t>(element * count));
    for (u8& byte : spec.values) byte = static_cast<u8>(between(0, 255));
    return hb::constant_bytes(spec.values.data(), static_cast<std::size_t>(element),
                              static_cast<std::size_t>(count));
  }

  static number_type type_at(std::int64_t i) { return number_types[i]; }
  number_type any_type() { return type_at(between(0, std::size(number_types) - 1)); }

  /// Any two types for void, and often two that can be quantised. Layouts are aligned from now on.
  template <class Dst, class Src>
  conversion_spec types_of() {
    aligned = true;
    if constexpr (std::is_void_v<Dst>) {
      has_narrow_scales = true;
      const number_type code = type_at(one_in(2) ? between(1, 4) : between(13, 16));
      const number_type value = type_at(between(9, 11));
      conversion_spec spec{code, value};
      if (one_in(2)) std::swap(spec.to, spec.from);
      if (spec.to.name == value.name && one_in(8)) spec.from = type_of<int>();
      if (one_in(2)) return spec;
      spec.to = any_type();
      spec.from = any_type();
      return spec;
    } else {
      return {type_of<Dst>(), type_of<Src>()};
    }
  }

  /// Draws the rest of `spec`, and gives the same conversion as the library takes it. Its operands
  /// broadcast against `src_shape`.
  hb::conversion conversion_of(conversion_spec& spec, const ints& dst_shape, const ints& src_shape,
                               mode how) {
    spec.toward_zero = one_in(3);
    spec.overflows = static_cast<overflow>(between(0, 2));
    spec.constant_after = one_in(3);
    spec.has_constant = how == mode::constant;
    spec.constant =
        how != mode::constant ? 0 : (spec.to.kind == 'b' || spec.from.kind == 'b' ? 1 : 112);
    const auto factors = [&](float divisor) {
      floats values(static_cast<std::size_t>(one_or_each(dst_shape)));
      for (float& value : values) value = static_cast<float>(between(-900, 900)) / divisor;
      return values;
    };
    if (!one_in(3)) {
      spec.scale = factors(257.5F);
      spec.bias = factors(7);
    }

    const auto is_code = [](const number_type& type) {
      return type.kind == 'f' ? type.bytes == 1 : type.is_integer() && type.bytes <= 2;
    };
    const auto is_value = [](const number_type& type) {
      return type.kind == 'f' && (type.bytes == 2 || type.bytes == 4);
    };
    const bool quantizes = is_code(spec.to) && is_value(spec.from);
    if (one_in(2) || !(quantizes || ((is_code(spec.from) || spec.from.name == dtype::int32) &&
                                     is_value(spec.to)))) {
      if (!one_in(4)) return spec.how();
      spec.on_device = device_step::multiplies;
      return spec.how().with_device_scale(
          static_cast<const float*>(draw_operand(spec, 0, type_of<float>(), {}, src_shape).data()));
    }
    spec.on_device = quantizes ? device_step::quantizes : device_step::dequantizes;
    spec.toward_zero = false;
    if (has_narrow_scales && one_in(2))
      spec.scale_type = one_in(3) ? e8m0 : type_at(pick({9, 10, 13}));
    const hb::view<const void> scale =
        draw_operand(spec, 0, spec.scale_type, broadcast_shape(src_shape), src_shape);
    if (one_in(2)) return quantizes ? spec.how().quantizing(scale) : spec.how().dequantizing(scale);
    const hb::view<const void> zero = draw_operand(spec, 1, quantizes ? spec.to : spec.from,
                                                   broadcast_shape(src_shape), src_shape);
    return quantizes ? spec.how().quantizing(scale, zero) : spec.how().dequantizing(scale, zero);
  }

  /// An array that holds the low bits of `values`, with any strides.
  hb::view<const void> integers(const number_type& type, const ints& shape, const ints& values) {
    random_shapes layouts(static_cast<std::uint64_t>(between(0, INT32_MAX)));
    layouts.element = type.bytes;
    layouts.aligned = true;
    tensor<Place>& array = source(layouts.layout_of(shape, false));
    const std::int64_t* next = values.data();
    for_each_index(shape, [&](const ints& index) {
      std::memcpy(array.expected.data() + array.form.offset_of(index), next++,
                  static_cast<std::size_t>(type.bytes));
    });
    array.memory.write(array.expected);
    return view_as(array, type);
  }

  watcher<Place>& watching;
  bool has_narrow_scales = false;  ///< and not only those of float32

 private:
  std::int64_t one_or_each(const ints& shape) {
    return !shape.empty() && shape.back() > 0 && shape.back() < 400 && one_in(2) ? shape.back() : 1;
  }

  /// The last few of `shape`'s extents, many of them as 1.
  ints broadcast_shape(const ints& shape) {
    ints own(shape.begin() + (one_in(2) ? 0 : between(0, static_cast<std::int64_t>(shape.size()))),
             shape.end());
    for (std::int64_t& extent : own) extent = one_in(2) ? 1 : extent;
    return own;
  }

  /// Scales are mostly moderate, and now and then any bits at all.
  hb::view<const void> draw_operand(conversion_spec& spec, std::size_t which,
                                    const number_type& type, const ints& shape,
                                    const ints& src_shape) {
    const std::int64_t held = std::exchange(element, type.bytes);
    tensor<Place>& values = source(layout_of(shape, true));
    element = held;
    for (std::size_t at = 0; which == 0 && at < values.expected.size();
         at += static_cast<std::size_t>(type.bytes)) {
      const std::int64_t steps = between(1, 900);
      const float scale = static_cast<float>(steps) / 256;
      const std::int64_t narrow = type.kind == 'e' ? 122 + steps % 9
                                                   : ((type.bias - 4) << type.fraction_bits) +
                                                         steps % (7 << type.fraction_bits);
      if (!one_in(30))
        std::memcpy(&values.expected[at],
                    type.bytes == 4 ? static_cast<const void*>(&scale) : &narrow,
                    static_cast<std::size_t>(type.bytes));
    }
    values.memory.write(values.expected);
    window spread{type.bytes, src_shape, ints(src_shape.size()), values.form.origin};
    for (std::size_t k = 0; k < shape.size(); ++k)
      spread.strides[k + src_shape.size() - shape.size()] =
          shape[k] == 1 ? 0 : values.form.strides[k];
    spec.operands[which] = {values.expected.data(), spread};
    spec.constant_after = spec.constant_after || values.form.size() != 1;
    return view_as(values, type);
  }

  std::deque<tensor<Place>> tensors_;
};

}  // namespace test
