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

  /// Draws the rest of `spec`, and gives the same conversion as the library takes it.
  hb::conversion conversion_of(conversion_spec& spec, const ints& dst_shape, mode how) {
    spec.toward_zero = one_in(3);
    spec.overflows = static_cast<overflow>(between(0, 2));
    spec.constant_after = one_in(3);
    spec.constant =
        how != mode::constant ? 0 : (spec.to.kind == 'b' || spec.from.kind == 'b' ? 1 : 112);
    if (one_in(5)) return spec.how();

    const auto factors = [&](float divisor) {
      floats values(static_cast<std::size_t>(one_or_each(dst_shape)));
      for (float& value : values) value = static_cast<float>(between(-900, 900)) / divisor;
      return values;
    };
    spec.scale = factors(257.5F);
    spec.bias = factors(7);
    if (!spec.constant_after || one_in(2)) return spec.how();
    tensor<Place>& factor = source(packed(4, {}));
    factor.memory.write(factor.expected = bytes_of(floats{spec.device_scale.emplace(0.37F)}));
    return spec.how().with_device_scale(factor.template view<float>().data());
  }

  watcher<Place>& watching;

 private:
  std::int64_t one_or_each(const ints& shape) {
    return !shape.empty() && shape.back() > 0 && shape.back() < 400 && one_in(2) ? shape.back() : 1;
  }

  std::deque<tensor<Place>> tensors_;
};

}  // namespace test
