#pragma once

// The operators that resize. Filters and matrices are the numbers of hipblit's enumerations.

#include "numbers.hpp"

namespace hipblit_torch {

/// From [..., C, H, W].
inline output channels_last(const output& planes) {
  return planes.rank() == 3 ? planes.permute({1, 2, 0}) : planes.permute({0, 2, 3, 1});
}

/// An image, and its shape as PyTorch has it.
struct source_image {
  hb::image planes;
  std::optional<std::int64_t> frames;
  std::int64_t channels;

  static source_image of(call& own, const Tensor& first, const Tensor* chroma,
                         std::int64_t matrix) {
    const auto bytes_of = [&](const Tensor& t) {
      const typed_view found = own.view(t);
      if (found.type() != hb::dtype::uint8)
        refuse_dtype("only uint8 is resized, not {}", name_of(found.held));
      return found;
    };
    const typed_view pixels = bytes_of(first);
    const auto frames_at = [&](int rank) {
      return pixels.rank() == rank ? std::optional(pixels.extent(0)) : std::nullopt;
    };
    if (chroma != nullptr)
      return {hb::yuv420(pixels, bytes_of(*chroma), static_cast<hb::yuv>(matrix)), frames_at(3), 3};
    if (pixels.rank() > 4 || pixels.extent(-3) < 1 || pixels.extent(-3) > 4) {
      refuse("an image is [N, C, H, W] or [C, H, W] with 1 to 4 channels, not {}",
             hb::detail::shape_text(pixels.shape()).text);
    }
    return {channels_last(pixels), frames_at(4), pixels.extent(-3)};
  }
};

/// To a batch of so many `items`, or with none to one image.
inline transfer to_batch(call& own, std::optional<std::int64_t> items, std::int64_t channels,
                         const integers& size, const factors& given,
                         memory_format format = memory_format::contiguous) {
  constexpr std::int64_t most = hb::detail::max_side;
  if (size.size() != 2 || std::min(size[0], size[1]) < 1 || std::max(size[0], size[1]) > most) {
    refuse("the size must be (height, width), each from 1 to {}, not {}", most,
           hb::detail::shape_text(size).text);
  }
  const hb::dims shape =
      items ? hb::dims{*items, channels, size[0], size[1]} : hb::dims{channels, size[0], size[1]};
  const typed_view dst = own.destination(shape, aoti_torch_dtype_uint8(), format);
  transfer to = transfer_to(dst, aoti_torch_dtype_uint8());
  to.dst = channels_last(dst);
  given.add_to(to, aoti_torch_dtype_uint8());
  return to;
}

inline hb::border fill_of(const std::vector<double>& values) {
  return values.size() == 1 ? hb::constant(values[0]) : hb::constant(values);
}

/// Of whole frames, or of `boxes` in them.
inline void resize_frames(call& own, const Tensor& pixels, const maybe_tensor& chroma,
                          std::int64_t matrix, const std::optional<input>& boxes,
                          const integers& size, std::int64_t filter, const hb::border& fill,
                          const factors& given) {
  const source_image image = source_image::of(own, pixels, chroma ? &*chroma : nullptr, matrix);
  const memory_format format =
      boxes || chroma ? memory_format::contiguous : suggested_format(pixels);
  transfer to =
      to_batch(own, boxes ? boxes->extent(0) : image.frames, image.channels, size, given, format);
  to.rule = fill;
  own.run([&](auto on) {
    return resizing_calls<decltype(on)>::resize(to, image.planes, boxes,
                                                static_cast<hb::filter>(filter), on);
  });
}

inline void resize(call& own, const Tensor& x, const maybe_tensor& chroma, std::int64_t matrix,
                   const integers& size, std::int64_t filter, const maybe_reals& gain,
                   const maybe_tensor& gain_tensor, const maybe_reals& bias,
                   const maybe_tensor& bias_tensor) {
  resize_frames(own, x, chroma, matrix, {}, size, filter, {},
                {gain, gain_tensor, bias, bias_tensor});
}

inline void crop_and_resize(call& own, const Tensor& frames, const maybe_tensor& chroma,
                            std::int64_t matrix, const Tensor& boxes, const integers& size,
                            std::int64_t filter, const std::vector<double>& fill,
                            const maybe_reals& gain, const maybe_tensor& gain_tensor,
                            const maybe_reals& bias, const maybe_tensor& bias_tensor) {
  resize_frames(own, frames, chroma, matrix, own.view(boxes), size, filter, fill_of(fill),
                {gain, gain_tensor, bias, bias_tensor});
}

/// Each image has a matrix, or -1 if it is one plane and not two, and five numbers of `placements`.
inline void resize_and_stack(call& own, const tensors& planes, const integers& matrices,
                             const integers& size, const maybe_integers& placements,
                             std::int64_t filter, const std::vector<double>& fill,
                             bool after_conversion, const maybe_reals& gain,
                             const maybe_tensor& gain_tensor, const maybe_reals& bias,
                             const maybe_tensor& bias_tensor) {
  if (matrices.empty()) refuse("there are no images");
  std::vector<hb::image> images;
  std::int64_t channels = 0;
  std::size_t next = 0;
  for (const std::int64_t matrix : matrices) {
    const source_image image =
        source_image::of(own, planes.at(next), matrix < 0 ? nullptr : &planes.at(next + 1), matrix);
    if (next == 0) channels = image.channels;
    images.push_back(image.planes);
    next += matrix < 0 ? 1 : 2;
  }
  transfer to = to_batch(own, static_cast<std::int64_t>(images.size()), channels, size,
                         {gain, gain_tensor, bias, bias_tensor});
  to.rule = after_conversion ? fill_of(fill).after_conversion() : fill_of(fill);
  std::vector<hb::placement> places(placements ? 0 : images.size(), {size[0], size[1], 0, 0});
  for (std::size_t i = 0; placements && i + 4 < placements->size(); i += 5) {
    const std::int64_t* fields = placements->data() + i;
    places.push_back({fields[0], fields[1], fields[2], fields[3], fields[4] != 0});
  }
  own.run([&](auto on) {
    return resizing_calls<decltype(on)>::stack(to, images, places, static_cast<hb::filter>(filter),
                                               on);
  });
}

}  // namespace hipblit_torch
