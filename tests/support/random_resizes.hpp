#pragma once

// One random resize, checked against the reference.

#include "tests/support/random_operands.hpp"
#include "tests/support/resize_reference.hpp"

namespace test {

/// Those that convert write `Dst`. With void they all do, to any type.
template <class Place, class On, class Dst = hb::float16>
class random_resize : random_operands<Place> {
  using base = random_operands<Place>;
  using base::between, base::element, base::layout_of, base::one_in, base::up_to;

 public:
  random_resize(std::uint64_t seed, On on, watcher<Place>& told) : base(seed, told), on_(on) {}

  void run() {
    way_ = one_in(5) ? filter::opencv_linear : static_cast<filter>(between(0, 9));
    channels_ = one_in(2) ? 3 : number(1, 4);
    // Now and then one side is very long.
    height_ = side(one_in(12) ? 3 : 70);
    width_ = side(height_ <= 3 ? 3000 : 150);
    converts_ = std::is_void_v<Dst> || one_in(2);
    numbers_ = {type_of<u8>(), type_of<u8>()};
    if constexpr (std::is_void_v<Dst>) {
      numbers_.to = base::any_type();
    } else if (converts_) {
      numbers_.to = type_of<Dst>();
    }
    CAPTURE(way_, channels_, height_, width_);
    one_in(3) ? fill(one_in(2)) : stack();
    base::finish();
  }

 private:
  int number(int low, int high) { return static_cast<int>(between(low, high)); }
  int side(int most) { return one_in(2) ? number(1, most) : static_cast<int>(up_to(most)); }

  /// With an axis of so many frames, whose pixels are added to `frames_`.
  hb::image draw_image(int count) {
    const int height = side(one_in(12) ? 1500 : 100);
    const int width = side(height > 100 ? 8 : (one_in(6) ? 12000 / height : 200));
    element = 1;
    const bool is_yuv = channels_ == 3 && one_in(3);
    window form = layout_of({count, height, width, is_yuv ? 1 : channels_}, true, one_in(2));
    if (one_in(4)) {
      form.origin += form.strides[3] * (form.shape[3] - 1);
      form.strides[3] = -form.strides[3];
    }
    const tensor<Place>& pixels = base::source(form);
    const tensor<Place>& chroma =
        base::source(layout_of({count, (height + 1) / 2, (width + 1) / 2, 2}, true));
    const int matrix = number(0, 3);
    for (int n = 0; n < count; ++n) {
      frames_.push_back(bitmap{0, 0, channels_}.drawn(height, width, [&](int y, int x, int c) {
        const auto byte = [&](const tensor<Place>& plane, std::int64_t row, std::int64_t column,
                              std::int64_t channel) -> int {
          const ints& strides = plane.form.strides;
          return plane.expected[static_cast<std::size_t>(plane.form.origin + n * strides[0] +
                                                         row * strides[1] + column * strides[2] +
                                                         channel * strides[3])];
        };
        return is_yuv ? reference_rgb(byte(pixels, y, x, 0), byte(chroma, y / 2, x / 2, 0),
                                      byte(chroma, y / 2, x / 2, 1), matrix, c)
                      : byte(pixels, y, x, c);
      }));
    }
    if (!is_yuv) return pixels.template view<u8>();
    return hb::yuv420(pixels.template view<u8>().select(3, 0), chroma.template view<u8>(),
                      static_cast<hb::yuv>(matrix));
  }

  void stack() {
    std::vector<hb::image> images;
    std::vector<hb::placement> placements;
    std::vector<bitmap> wanted;
    const bool many = one_in(30);
    if (many) height_ = width_ = 3;
    for (int i = many ? 35 : number(1, 3); i > 0; --i) {
      images.push_back(draw_image(1));
      // Whole ratios have ties, and at an odd one a linear filter only takes samples.
      const int ratio = one_in(4) ? number(1, 5) : 0;
      const auto size = [&](int source, int canvas) {
        return ratio == 0 ? side(2 * canvas) : (source % ratio == 0 ? source / ratio : source);
      };
      const int height = size(frames_.back().height, height_),
                width = size(frames_.back().width, width_);
      const int top = number(-height / 2, height_ / 2), left = number(-width / 2, width_ / 2);
      placements.push_back({height, width, top, left, one_in(3)});
      const bitmap resized = reference_resize(frames_.back(), height, width, way_)
                                 .mirrored(placements.back().mirrored);
      wanted.push_back(resized.drawn(height_, width_, [&](int y, int x, int c) {
        return y >= top && y < top + height && x >= left && x < left + width
                   ? resized.at(y - top, x - left, c)
                   : -1;
      }));
    }
    draw_conversion(wanted.size());
    check(wanted, [&](const auto& dst, const auto&... how) {
      return hb::resize_and_stack(dst, images, placements, way_, numbers_.border(mode::constant),
                                  how..., on_);
    });
  }

  void fill(bool has_boxes) {
    const int count = number(1, 3);
    const hb::image src = draw_image(count);
    if (has_boxes && is_torch_antialiased(way_)) way_ = filter::pillow_bicubic;
    const int items = has_boxes ? number(1, 4) : count;
    draw_conversion(static_cast<std::size_t>(items), has_boxes);
    std::vector<bitmap> wanted;
    floats boxes;
    const int fields = number(5, 6);
    for (int n = 0; n < items && !has_boxes; ++n)
      wanted.push_back(
          reference_resize(frames_[static_cast<std::size_t>(n)], height_, width_, way_));
    for (int n = 0; n < items && has_boxes; ++n) {
      const float flag = floats{0, -0.0F, 1, 0.5F, -3, NAN}[base::index_below(fields == 6 ? 6 : 1)];
      wanted.push_back(draw_box(boxes).mirrored(flag != 0));
      if (fields == 6) boxes.push_back(flag);
    }
    tensor<Place>& held = base::source(packed(4, {has_boxes ? items : 0, fields}));
    CAPTURE(boxes);
    if (has_boxes) held.memory.write(held.expected = bytes_of(boxes));
    check(wanted, [&](const auto& dst, const auto&... how) {
      return has_boxes ? hb::crop_and_resize(dst, src, held.template view<float>(), way_,
                                             hb::constant(numbers_.constant), how..., on_)
                       : hb::resize(dst, src, way_, how..., on_);
    });
  }

  bitmap draw_box(floats& boxes) {
    const int n = number(0, static_cast<int>(frames_.size()) - 1);
    const bitmap& frame = frames_[static_cast<std::size_t>(n)];
    const int beyond = one_in(2) ? 0 : (one_in(8) ? 200 : 40);
    const int left = number(-beyond, frame.width - 1), top = number(-beyond, frame.height - 1);
    const int right = number(left + 1, frame.width + beyond),
              bottom = number(top + 1, frame.height + beyond);
    for (const int edge : {n, left, top, right, bottom})
      boxes.push_back(static_cast<float>(edge) + static_cast<float>(between(0, 3)) / 4);
    if (one_in(6)) {
      const floats unusable = {NAN, INFINITY, -1e30F, 4e4F, -4e4F};
      boxes.end()[-between(1, 5)] = unusable[base::index_below(unusable.size())];
      return frame.drawn(height_, width_, [](auto... /*index*/) { return -1; });
    }
    return reference_resize(
        frame.drawn(bottom - top, right - left,
                    [&](int y, int x, int c) {
                      const bool inside = y + top >= 0 && y + top < frame.height && x + left >= 0 &&
                                          x + left < frame.width;
                      return inside ? frame.at(y + top, x + left, c) : numbers_.constant;
                    }),
        height_, width_, way_);
  }

  void draw_conversion(std::size_t items, bool has_boxes = false) {
    shape_ = {static_cast<std::int64_t>(items), height_, width_, channels_};
    base::aligned = true;
    numbers_.constant = 114;
    if (converts_)
      how_ = base::conversion_of(numbers_, shape_, {shape_[0], 1, 1, channels_}, mode::constant);
    numbers_.constant_after = !has_boxes && converts_ && one_in(2);
  }

  /// -1 stands for the constant. `call(dst, conversion or nothing)` should write those items.
  template <class Call>
  void check(const std::vector<bitmap>& wanted, Call call) {
    element = numbers_.to.bytes;
    const window planes =
        packed(element, {shape_[0], channels_, height_, width_}).permuted({0, 2, 3, 1});
    tensor<Place>& dst = base::destination(one_in(3) ? planes : layout_of(shape_, false));
    if (converts_) {
      REQUIRE_OK(call(view_as<Dst>(dst, numbers_.to), how_));
    } else if constexpr (!std::is_void_v<Dst>) {
      REQUIRE_OK(call(dst.template view<u8>()));
    }
    tensor<Place> codes(packed(1, {256}));
    std::iota(codes.expected.begin(), codes.expected.end(), 0);
    converted_check<Place> converted(dst, numbers_);
    for_each_index(shape_, [&](const ints& i) {
      const int code = wanted[static_cast<std::size_t>(i[0])].at(
          static_cast<int>(i[1]), static_cast<int>(i[2]), static_cast<int>(i[3]));
      converted.add(codes, dst.form.offset_of(i), code, i[3], numbers_.operands_at(i));
    });
  }

  On on_;
  filter way_ = filter::opencv_linear;
  int channels_ = 0, height_ = 0, width_ = 0;
  ints shape_;
  bool converts_ = false;
  conversion_spec numbers_{};
  hb::conversion how_;
  std::vector<bitmap> frames_;
};

}  // namespace test
