#pragma once

// Checks the shapes of a resize, and describes it.

#include <cstdint>

#include "hipblit/border.hpp"
#include "hipblit/detail/describe/shapes.hpp"
#include "hipblit/detail/resample/resample_work.hpp"
#include "hipblit/image.hpp"

namespace hipblit::detail {

/// An image whose planes are all [frames, H, W, C].
struct placed_image : image_planes {
  placed_axis rows, columns;

  [[nodiscard]] int planes() const { return is_yuv ? 2 : 1; }
  [[nodiscard]] const raw_view& plane_view(int p) const { return p == 0 ? pixels : chroma; }
  [[nodiscard]] std::int64_t frames() const { return pixels.form.shape[0]; }

  /// With the addresses of its planes in one run.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE placed_frame at(address first, address second) const {
    const auto plane_of = [](const geometry& form, address data) {
      const auto stride = [&](int k) { return form.shape[k] > 1 ? to_int(form.strides[k]) : 0; };
      return plane{data, stride(1), stride(2), stride(3)};
    };
    const dims& shape = pixels.form.shape;
    const plane own = plane_of(pixels.form, first);
    const plane rest{first + own.channel_stride, own.row_stride, own.pixel_stride,
                     shape[3] > 2 ? own.channel_stride : 0};
    frame found{own,
                is_yuv ? plane_of(chroma.form, second) : rest,
                static_cast<std::uint16_t>(shape[1]),
                static_cast<std::uint16_t>(shape[2]),
                is_yuv ? frame_format::yuv : frame_format::strided,
                static_cast<std::uint8_t>(matrix),
                false};
    if (!is_yuv && magnitude(own.row_stride) >= frame::overreach) {
      if (own.pixel_stride == 1) found.format = frame_format::planar;
      if (shape[3] > 2 && own.pixel_stride == shape[3] && magnitude(own.channel_stride) == 1) {
        found.format = own.channel_stride == 1 ? frame_format::packed : frame_format::reversed;
        const address lowest = lesser(first, first + (shape[3] - 1) * own.channel_stride);
        found.is_aligned = (lowest | own.row_stride | pixels.form.strides[0] | shape[2]) % 4 == 0;
      }
    }
    return {found, rows, columns};
  }
};

/// Whether the kernels' 32 bits hold a view in [N, H, W, C].
inline status check_sides(label name, const geometry& form, bool is_canvas) {
  if (form.shape[1] > max_side || form.shape[2] > max_side)
    return failure(errc::too_large, "{} is {} x {}, but a side can be at most {}", name,
                   form.shape[1], form.shape[2], max_side);
  const auto stride = [&](int k) { return form.shape[k] > 1 ? magnitude(form.strides[k]) : 0; };
  if (stride(1) <= INT32_MAX && stride(2) <= INT32_MAX / greater(form.shape[2], 1) &&
      (is_canvas || stride(3) <= INT32_MAX))
    return {};
  return failure(errc::too_large, "{} has a row or a stride of 2^31 bytes or more", name);
}

class resize_desc {
 public:
  /// A copy to the canvas, from bytes of its shape, for a conversion to be checked against.
  call_desc call;
  filter way = filter::opencv_linear;
  constant_values constant;
  small_vector<placed_image, 1> images;
  bool is_list = false, has_boxes = false;
  raw_view boxes;

  [[nodiscard]] const geometry& canvas_form() const { return call.whole.form; }
  [[nodiscard]] label image_name(std::int64_t i, int plane = 0) const {
    if (is_list) return {plane == 0 ? "image" : "the chroma of image", i};
    return {plane == 0 ? "the source" : "the chroma"};
  }

  /// `type` is that of the constant.
  HIPBLIT_OUT_OF_LINE status describe_canvas(raw_view dst, filter chosen, const element_type& type,
                                             const border& rule, std::int64_t image_count) {
    HIPBLIT_TRY(check_writable(the_destination, dst.form));
    if (dst.form.rank() == 3) dst.form = dst.form.with_axis(0);
    if (dst.form.rank() != 4)
      return failure(errc::shape_mismatch,
                     "the destination has rank {}, but must be [N, H, W, C] or [H, W, C]",
                     dst.form.rank());
    if (dst.form.shape[3] < 1 || dst.form.shape[3] > max_image_channels)
      return failure(errc::shape_mismatch,
                     "the destination has {} channels, but an image has 1 to 4; to write planes, "
                     "permute its view",
                     dst.form.shape[3]);
    HIPBLIT_TRY(check_sides(the_destination, dst.form, true));
    if (dst.form.shape[0] > INT32_MAX)
      return {errc::too_large, "the destination has more than 2^31 - 1 items"};
    way = chosen;
    if (way < filter::opencv_linear || way > filter::torch_nearest_exact)
      return failure(errc::invalid_argument, "{} is not a filter", to_int(way));
    if (rule.mode() != border::constant)
      return {errc::invalid_argument, "the border must be a constant; resizing has no other modes"};
    HIPBLIT_TRY(constant.resolve(values_of(rule), type, dst.form.shape[3]));
    HIPBLIT_TRY(images.reset(image_count));
    return describe_copy(call, dst, {0, geometry::packed(1, dst.form.shape), dtype::uint8});
  }

  HIPBLIT_OUT_OF_LINE status describe_image(std::int64_t i, const image_planes& given,
                                            const placement& where) {
    placed_image& own = images[i] = {given, {}, {}};
    for (int p = 0; p < own.planes(); ++p)
      HIPBLIT_TRY(
          describe_plane(image_name(i, p), p == 0 ? own.pixels : own.chroma, own.is_yuv && p == 0));
    const dims& shape = own.pixels.form.shape;
    if (own.is_yuv) {
      if (own.matrix < yuv::bt601_limited || own.matrix > yuv::bt709_full)
        return failure(errc::invalid_argument, "{} is not a yuv matrix", to_int(own.matrix));
      HIPBLIT_TRY(check_same_shape(image_name(i, 1), own.chroma.form.shape,
                                   {"[frames, (H + 1) / 2, (W + 1) / 2, 2]"},
                                   {shape[0], (shape[1] + 1) / 2, (shape[2] + 1) / 2, 2}));
    }
    const std::int64_t channels = own.is_yuv ? 3 : shape[3];
    if (channels != canvas_form().shape[3])
      return failure(errc::shape_mismatch, "{} has {} channels, but the destination has {}",
                     image_name(i), channels, canvas_form().shape[3]);
    const std::int64_t frames = is_list ? 1 : canvas_form().shape[0];
    if (!has_boxes && shape[0] != frames)
      return failure(errc::shape_mismatch, "{} has {} frames, but must have {}", image_name(i),
                     shape[0], frames);
    if (call.is_empty()) return {};
    if (shape[1] == 0 || shape[2] == 0)
      return failure(errc::shape_mismatch, "{} has no pixels", image_name(i));
    HIPBLIT_TRY(place(i, &placed_image::rows, 1, where.height, where.top));
    HIPBLIT_TRY(place(i, &placed_image::columns, 2, where.width, where.left));
    own.columns.is_mirrored = where.mirrored;
    return {};
  }

  HIPBLIT_OUT_OF_LINE status describe_boxes(const raw_view& given) {
    boxes = given;
    has_boxes = true;
    HIPBLIT_TRY(boxes.form.validate({"`boxes`"}));
    const number_format format = number_format::of(boxes.type);
    if (!format.integer && format.kind != number_kind::floating)
      return {errc::invalid_argument, "`boxes` is not a view of floats or integers"};
    if (has_torch_weights(way))
      return {errc::invalid_argument,
              "torch_bilinear and torch_bicubic need sizes that the host knows; the pillow12_ "
              "filters are within 2 of them"};
    if (constant.after_conversion)
      return {errc::invalid_argument,
              "the constant is resized with the box, so it cannot be after_conversion()"};
    const bool may_mirror = boxes.form.rank() == 2 && boxes.form.shape[1] == 6;
    return check_same_shape({"`boxes`"}, boxes.form.shape, {"[items, 5 or 6]"},
                            {canvas_form().shape[0], may_mirror ? 6 : 5});
  }

  /// Once the conversion has been described.
  status check_operands() const {
    for (const operand_desc& operand : call.operands) {
      if (operand.strides[1] != 0 || operand.strides[2] != 0)
        return {errc::invalid_argument,
                "in a resize, a scale or a zero point can differ only between items and channels"};
    }
    return {};
  }

  status validate() const {
    HIPBLIT_TRY(call.validate());
    HIPBLIT_TRY(constant.bytes.validate());
    return images.validate();
  }

 private:
  static status describe_plane(label name, raw_view& plane, bool is_luma) {
    HIPBLIT_TRY(plane.form.validate(name));
    if (plane.form.element_bytes != 1 || (plane.type != dtype::uint8 && !plane.is_bits))
      return failure(errc::invalid_argument, "{} holds {}, but only uint8 is resized", name,
                     name_of(plane.type));
    const int rank = plane.form.rank();
    const int least = is_luma ? 2 : 3;
    if (rank != least && rank != least + 1)
      return failure(errc::shape_mismatch,
                     "{} has rank {}, but must be {}, with or without an axis of frames", name,
                     rank, is_luma ? "[H, W]" : "[H, W, C]");
    if (is_luma) plane.form = plane.form.with_axis(rank);
    if (rank == least) plane.form = plane.form.with_axis(0);
    return check_sides(name, plane.form, false);
  }

  status place(std::int64_t i, placed_axis placed_image::* axis, int k, std::int64_t extent,
               std::int64_t first) {
    if (extent < 1 || extent > max_side) {
      return failure(extent < 1 ? errc::invalid_argument : errc::too_large,
                     "placement {} has a side of {}, but it must be from 1 to {}", i, extent,
                     max_side);
    }
    placed_axis& own =
        images[i].*axis = {to_int(clamped(first, -max_side, max_side)),
                           static_cast<std::uint16_t>(extent), window_filter::pillow_bits, false};
    if (!has_torch_weights(way)) return {};
    const std::int64_t n = images[i].pixels.form.shape[k];
    const bool is_as_last =
        i > 0 && images[i - 1].pixels.form.shape[k] == n && (images[i - 1].*axis).extent == extent;
    own.bits = is_as_last ? (images[i - 1].*axis).bits
                          : static_cast<std::uint8_t>(window_filter::torch_bits(
                                to_int(n), to_int(extent), is_bicubic(way)));
    return {};
  }
};

}  // namespace hipblit::detail
