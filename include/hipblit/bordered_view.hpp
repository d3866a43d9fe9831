#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "hipblit/border.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// Images as your own kernel reads them: `at` takes coordinates outside the image too.
/// Pass it to the kernel by value. It holds up to `MaxChannels` different constants.
template <class T, int MaxChannels = 4>
class bordered_view {
 public:
  using value_type = std::remove_const_t<T>;

  /// Points this at `images`. On failure it is left as it was.
  status assign(const view<const T>& images, layout order, const border& rule) {
    return detail::attributed("bordered_view", assign(raw(images), order, rule));
  }

  /// The element at row `y` and column `x`, which may be anywhere. `n` and `c` must be in range.
  template <class Row, class Column = Row>
  HIPBLIT_INLINE value_type at(std::int64_t n, Row y, Column x, std::int64_t c) const {
    const auto row = border_index(y, height_, mode_);
    const auto column = border_index(x, width_, mode_);
    if (row < 0 || column < 0) return constant_of(per_channel_ ? c : 0);
    const detail::address place = data_ + n * batch_stride_ + row * row_stride_ +
                                  column * column_stride_ + c * channel_stride_;
    if constexpr (alignof(T) > 1) {
      if (!aligned_) return read_bytes(place);
    }
    return *detail::pointer_to<const value_type>(place);
  }

  [[nodiscard]] HIPBLIT_INLINE int batch() const { return batch_; }
  [[nodiscard]] HIPBLIT_INLINE int height() const { return height_; }
  [[nodiscard]] HIPBLIT_INLINE int width() const { return width_; }
  [[nodiscard]] HIPBLIT_INLINE int channels() const { return channels_; }

 private:
  HIPBLIT_INLINE static value_type read_bytes(detail::address place) {
    value_bytes bytes;
    HIPBLIT_UNROLL
    for (std::size_t i = 0; i < sizeof(T); ++i)
      bytes.byte[i] = detail::pointer_to<const std::uint8_t>(place)[i];
    return detail::bit_cast<value_type>(bytes);
  }

  /// Selected, since a run-time index into a kernel's argument copies it to scratch memory. Clang
  /// 15 and 19 also miscompile that index for gfx1030.
  [[nodiscard]] HIPBLIT_INLINE value_type constant_of(std::int64_t channel) const {
    value_words found{};
    HIPBLIT_UNROLL
    for (int i = 0; i < MaxChannels; ++i) {
      HIPBLIT_UNROLL
      for (std::size_t k = 0; k < word_count; ++k) {
        found.part[k] |= static_cast<word>(constants_[i].part[k] * (channel == i ? 1U : 0U));
      }
    }
    return detail::bit_cast<value_type>(found);
  }

  status assign(const detail::raw_view& images, layout order, const border& rule) {
    using detail::failure;
    using detail::image_axes;
    const detail::geometry& form = images.form;
    HIPBLIT_TRY(form.validate({"the source"}));
    HIPBLIT_TRY(detail::check_mode(rule.mode()));
    HIPBLIT_TRY(image_axes::validate({"the source"}, order, form.rank()));
    if (form.size > 0 && images.data == 0) {
      return failure(errc::invalid_argument, "the source is a null pointer");
    }
    for (const std::int64_t extent : form.shape) {
      if (extent > INT32_MAX) {
        return failure(errc::too_large, "the source has extent {}, past the limit of 2^31 - 1",
                       extent);
      }
    }

    const image_axes axes = image_axes::of(order, form.rank());
    const auto extent = [&](int axis) { return axis < 0 ? 1 : detail::to_int(form.shape[axis]); };
    const auto stride = [&](int axis) { return axis < 0 ? 0 : form.strides[axis]; };
    if (rule.mode() != border::constant && (extent(axes.height) == 0 || extent(axes.width) == 0)) {
      return failure(errc::invalid_argument,
                     "the source is empty, so only a constant border is possible");
    }
    detail::constant_values values;
    HIPBLIT_TRY(
        values.resolve(values_of(rule), detail::element_type::of<T>(), extent(axes.channel)));
    if (values.count() > MaxChannels) {
      return failure(errc::too_large, "the constant has {} values, but MaxChannels is {}",
                     values.count(), MaxChannels);
    }

    data_ = images.data;
    batch_ = extent(axes.batch);
    height_ = extent(axes.height);
    width_ = extent(axes.width);
    channels_ = extent(axes.channel);
    batch_stride_ = stride(axes.batch);
    row_stride_ = stride(axes.height);
    column_stride_ = stride(axes.width);
    channel_stride_ = stride(axes.channel);
    aligned_ = (data_ | batch_stride_ | row_stride_ | column_stride_ | channel_stride_) %
                   std::int64_t{alignof(T)} ==
               0;
    mode_ = rule.mode();
    per_channel_ = values.listed;
    constants_[0] = {};
    std::memcpy(constants_, values.bytes.data(), static_cast<std::size_t>(values.bytes.size()));
    return {};
  }

  using word = std::conditional_t<sizeof(T) % 4 == 0, std::uint32_t, std::uint8_t>;
  static constexpr std::size_t word_count = sizeof(T) % 4 == 0 ? sizeof(T) / 4 : sizeof(T);
  struct value_words {
    word part[word_count];
  };
  struct value_bytes {
    std::uint8_t byte[sizeof(T)];
  };

  detail::address data_ = 0;
  std::int64_t batch_stride_ = 0, row_stride_ = 0, column_stride_ = 0, channel_stride_ = 0;
  int batch_ = 0, height_ = 0, width_ = 0, channels_ = 0;
  border_mode mode_ = border_mode::constant;
  bool per_channel_ = false, aligned_ = true;
  value_words constants_[static_cast<std::size_t>(MaxChannels)] = {};
};

}  // namespace hipblit
