#pragma once

// Resizes bytes exactly as OpenCV, Pillow or PyTorch do. One pass does the colour conversion, the
// resize, the placement, the border and the conversion. `dst` is [N, H, W, C] or [H, W, C] with any
// strides, so a permuted view gives NCHW and a flipped one BGR.

#include <array>  // for std::data and its like; <iterator> is slow to compile
#include <cstdint>
#include <initializer_list>

#include "hipblit/border.hpp"
#include "hipblit/conversion.hpp"
#include "hipblit/detail/resize_work.hpp"
#include "hipblit/image.hpp"
#include "hipblit/list.hpp"

namespace hipblit {

/// `run(dst, src, on)`, where `src` is a pointer, or `{luma, chroma}`.
using resize_plan = detail::plan<detail::resize_work<detail::moving>, void*, const image_pointers&>;
template <class Dst>
using convert_resize_plan =
    detail::plan<detail::resize_work<detail::converting_for<Dst, std::uint8_t>>, Dst*,
                 const image_pointers&>;

/// `run(dst, planes, on)`, with one pointer for each image, and for a YUV one two.
using resize_and_stack_plan =
    detail::plan<detail::resize_work<detail::moving>, void*, const pointer_list<const void>&>;
template <class Dst>
using convert_resize_and_stack_plan =
    detail::plan<detail::resize_work<detail::converting_for<Dst, std::uint8_t>>, Dst*,
                 const pointer_list<const void>&>;

/// `run(dst, frames, boxes, on)`, where `frames` is a pointer, or `{luma, chroma}`.
using crop_and_resize_plan =
    detail::plan<detail::resize_work<detail::moving>, void*, const image_pointers&, const void*>;
template <class Dst>
using convert_crop_and_resize_plan =
    detail::plan<detail::resize_work<detail::converting_for<Dst, std::uint8_t>>, Dst*,
                 const image_pointers&, const void*>;

namespace detail {

/// A braced list of images, or a container of images or of views.
class image_list {
 public:
  image_list(std::initializer_list<image> images)
      : images_(images.begin(), images.size(), as_image{}) {}
  template <class Range, class = item_of<Range>>
  image_list(const Range& images) : images_(std::data(images), std::size(images), as_image{}) {}

  [[nodiscard]] std::int64_t size() const { return images_.size(); }
  image operator[](std::int64_t i) const { return images_[i]; }

  /// Runs a plan of these images on their own pointers.
  template <class Plan, class Pointer, class On>
  status run(const Plan& planned, Pointer dst, On on) const {
    small_vector<const void*, 2 * most_placed_frames> planes;
    HIPBLIT_TRY(planes.reset(2 * size()));
    std::size_t count = 0;
    for (std::int64_t i = 0; i < size(); ++i) {
      const image one = images_[i];
      planes.data()[count++] = one.data().pixels;
      if (internal::items(one).is_yuv) planes.data()[count++] = one.data().chroma;
    }
    return planned.run(
        dst,
        internal::make<pointer_list<const void>>(address_list(planes.data(), count, as_address{})),
        on);
  }

 private:
  struct as_image {
    static image read(const image& item) { return item; }
  };

  any_list<image> images_;
};

/// `describe(resize)` checks its sources. `how` is a conversion, or nothing.
template <class Plan, class Dst, class Describe, class... How>
Plan make_resize_plan(const char* operation, const view<Dst>& dst, std::int64_t images, filter way,
                      const border& rule, Describe describe, const How&... how) {
  if constexpr (sizeof...(How) == 0) require_movable<Dst, std::uint8_t>();
  const element_type type =
      values_of(rule).after_conversion ? element_type_of(dst) : element_type::of<std::uint8_t>();
  return internal::make<Plan>(operation, [&](auto& made) {
    HIPBLIT_TRY(made.describe_canvas(raw(dst), way, type, rule, images));
    HIPBLIT_TRY(describe(made));
    return made.finish(how...);
  });
}

/// For a resize, or with `boxes` a crop_and_resize.
template <class Plan, class Dst, class... How>
Plan make_filling_plan(const view<Dst>& dst, const image& src, const view<const void>* boxes,
                       filter way, const border& rule, const How&... how) {
  return make_resize_plan<Plan>(
      boxes == nullptr ? "resize" : "crop_and_resize", dst, 1, way, rule,
      [&](resize_desc& resize) {
        if (boxes != nullptr) HIPBLIT_TRY(resize.describe_boxes(raw(*boxes)));
        return resize.describe_image(
            0, internal::items(src),
            {resize.canvas_form().shape[1], resize.canvas_form().shape[2], 0, 0});
      },
      how...);
}

template <class Plan, class Dst, class... How>
Plan make_stacking_plan(const view<Dst>& dst, const image_list& images,
                        const list<placement>& placements, filter way, const border& rule,
                        const How&... how) {
  return make_resize_plan<Plan>(
      "resize_and_stack", dst, images.size(), way, rule,
      [&](resize_desc& resize) {
        resize.is_list = true;
        const std::int64_t items = resize.canvas_form().shape[0];
        if (images.size() != items || placements.size() != items) {
          return failure(errc::shape_mismatch,
                         "there are {} images and {} placements, but the destination has {} items",
                         images.size(), placements.size(), items);
        }
        for (std::int64_t i = 0; i < items; ++i)
          HIPBLIT_TRY(resize.describe_image(i, internal::items(images[i]), placements[i]));
        return status();
      },
      how...);
}

}  // namespace detail

/// Plans a resize.
template <class Dst>
resize_plan plan_resize(const view<Dst>& dst, const image& src, filter way) {
  return detail::make_filling_plan<resize_plan>(dst, src, nullptr, way, {});
}
template <class Dst>
convert_resize_plan<Dst> plan_resize(const view<Dst>& dst, const image& src, filter way,
                                     const conversion& how) {
  return detail::make_filling_plan<convert_resize_plan<Dst>>(dst, src, nullptr, way, {}, how);
}

/// Resizes an image, or each of its frames, to the size of `dst`.
template <class Dst, class On = detail::default_on, class = detail::this_file>
status resize(const view<Dst>& dst, const image& src, filter way, On on = {}) {
  return plan_resize(dst, src, way).run(detail::output(dst), src.data(), on);
}

/// A resize, then a convert, in one pass.
template <class Dst, class On = detail::default_on, class = detail::this_file>
status resize(const view<Dst>& dst, const image& src, filter way, const conversion& how,
              On on = {}) {
  return plan_resize(dst, src, way, how).run(dst.data(), src.data(), on);
}

/// Plans a resize_and_stack.
template <class Dst>
resize_and_stack_plan plan_resize_and_stack(const view<Dst>& dst, const detail::image_list& images,
                                            const list<placement>& placements, filter way,
                                            const border& rule) {
  return detail::make_stacking_plan<resize_and_stack_plan>(dst, images, placements, way, rule);
}
template <class Dst>
convert_resize_and_stack_plan<Dst> plan_resize_and_stack(const view<Dst>& dst,
                                                         const detail::image_list& images,
                                                         const list<placement>& placements,
                                                         filter way, const border& rule,
                                                         const conversion& how) {
  return detail::make_stacking_plan<convert_resize_and_stack_plan<Dst>>(dst, images, placements,
                                                                        way, rule, how);
}

/// Resizes image i as `placements[i]` says, and puts it there in `dst[i]`. What falls outside is
/// cropped, and what it does not cover gets the constant.
template <class Dst, class On = detail::default_on, class = detail::this_file>
status resize_and_stack(const view<Dst>& dst, const detail::image_list& images,
                        const list<placement>& placements, filter way, const border& rule,
                        On on = {}) {
  return images.run(plan_resize_and_stack(dst, images, placements, way, rule), detail::output(dst),
                    on);
}

/// The same, then a convert, in one pass.
template <class Dst, class On = detail::default_on, class = detail::this_file>
status resize_and_stack(const view<Dst>& dst, const detail::image_list& images,
                        const list<placement>& placements, filter way, const border& rule,
                        const conversion& how, On on = {}) {
  return images.run(plan_resize_and_stack(dst, images, placements, way, rule, how), dst.data(), on);
}

/// Plans a crop_and_resize.
template <class Dst>
crop_and_resize_plan plan_crop_and_resize(const view<Dst>& dst, const image& frames,
                                          const view<const void>& boxes, filter way,
                                          const border& rule) {
  return detail::make_filling_plan<crop_and_resize_plan>(dst, frames, &boxes, way, rule);
}
template <class Dst>
convert_crop_and_resize_plan<Dst> plan_crop_and_resize(const view<Dst>& dst, const image& frames,
                                                       const view<const void>& boxes, filter way,
                                                       const border& rule, const conversion& how) {
  return detail::make_filling_plan<convert_crop_and_resize_plan<Dst>>(dst, frames, &boxes, way,
                                                                      rule, how);
}

/// Cuts box n from its frame, and resizes it to `dst[n]`. `boxes` is [N, 5] numbers that only the
/// kernel reads: frame, x0, y0, x1, y1, each rounded down. A sixth mirrors the result, unless it is
/// 0. Pixels outside the frame are the constant, and so is all of a box that is empty, too large,
/// not finite or of no frame.
template <class Dst, class On = detail::default_on, class = detail::this_file>
status crop_and_resize(const view<Dst>& dst, const image& frames, const view<const void>& boxes,
                       filter way, const border& rule, On on = {}) {
  return plan_crop_and_resize(dst, frames, boxes, way, rule)
      .run(detail::output(dst), frames.data(), boxes.data(), on);
}

/// The same, then a convert, in one pass.
template <class Dst, class On = detail::default_on, class = detail::this_file>
status crop_and_resize(const view<Dst>& dst, const image& frames, const view<const void>& boxes,
                       filter way, const border& rule, const conversion& how, On on = {}) {
  return plan_crop_and_resize(dst, frames, boxes, way, rule, how)
      .run(dst.data(), frames.data(), boxes.data(), on);
}

}  // namespace hipblit
