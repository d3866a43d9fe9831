#pragma once

// What the plan of a resize remembers, and how it is launched.

#include <cstdint>
#include <cstring>

#include "hipblit/detail/describe/cuts.hpp"
#include "hipblit/detail/describe/resize_desc.hpp"
#include "hipblit/detail/launch/transforms.hpp"
#include "hipblit/detail/plan.hpp"
#include "hipblit/detail/resample/resize_antialiased.hpp"
#include "hipblit/detail/resample/resize_linear.hpp"

namespace hipblit::detail {

/// Where the destination is, and how it is stored to.
HIPBLIT_OUT_OF_LINE inline canvas canvas_of(const resize_desc& resize, address dst) {
  const geometry& form = resize.canvas_form();
  const auto stride = [&](int k) { return form.shape[k] > 1 ? form.strides[k] : 0; };
  const int bytes = to_int(form.element_bytes);
  canvas out{
      dst,
      stride(0),
      stride(3),
      to_int(stride(1)),
      to_int(stride(2)),
      to_int(form.shape[1]),
      to_int(form.shape[2]),
      to_int(form.shape[3]),
      bytes,
      canvas::table_place +
          round_up(greater(to_int(form.shape[3]), 3) * channel_entries * bytes, vector_bytes),
      pairing::none,
      {},
      {},
      {},
      {},
      {}};
  const auto aligns_pairs = [&](std::int64_t also) {
    return bytes < 8 && (dst | stride(0) | stride(1) | also) % (std::int64_t{2} * bytes) == 0;
  };
  if (out.channels >= 3 && stride(2) == bytes)
    out.pairs = aligns_pairs(stride(3)) ? pairing::in_planes : pairing::in_misaligned_planes;
  if (out.channels >= 3 && stride(3) == bytes && stride(2) == out.channels * stride(3) &&
      aligns_pairs(0))
    out.pairs = pairing::interleaved;

  const constant_values& constant = resize.constant;
  for (int c = 0; c < out.channels; ++c) {
    if (constant.count() > 0)
      std::memcpy(&out.constants[c], &constant.bytes[c % constant.count() * constant.type.bytes],
                  static_cast<std::size_t>(constant.type.bytes));
    out.border.code[c] =
        constant.after_conversion ? canvas::own_constant : to_int(out.constants[c]);
  }
  return out;
}

template <class Transform>
struct resize_work : resize_desc {
  Transform transform;

  /// Once the shapes are known. `how` is a conversion, or nothing.
  template <class... How>
  status finish(const How&... how) {
    HIPBLIT_TRY(transform.describe(call, how...));
    return check_operands();
  }

  template <class Executor>
  status run(const launcher<Executor>& on, const void* dst, const image_pointers& src,
             const void* box_data = nullptr) const {
    HIPBLIT_TRY(validate());
    const void* planes[] = {src.pixels, src.chroma};
    return check_and_launch(
        on, address_of(dst),
        address_list(planes, static_cast<std::size_t>(images[0].planes()), as_address{}),
        address_of(box_data));
  }
  template <class Executor>
  status run(const launcher<Executor>& on, const void* dst,
             const pointer_list<const void>& planes) const {
    HIPBLIT_TRY(validate());
    return check_and_launch(on, address_of(dst), internal::items(planes), 0);
  }

  status rehearse(const launcher<tiling_recorder>& on) const {
    HIPBLIT_TRY(validate());
    const address_list planes(nullptr, INT64_MAX, [](const void* /*items*/, std::int64_t /*i*/) {
      return imagined_part;
    });
    return call.is_empty() ? status() : launch(on, imagined_whole, planes, imagined_part);
  }

 private:
  using op_type = typename Transform::scalar_op;

  template <class Executor>
  HIPBLIT_OUT_OF_LINE status check_and_launch(const launcher<Executor>& on, address dst,
                                              const address_list& planes, address box_data) const {
    HIPBLIT_TRY(transform.validate());
    std::int64_t count = 0;
    for (const placed_image& one : images) count += one.planes();
    HIPBLIT_TRY(check_pointer_count(planes.size(), count));
    if (call.is_empty()) return {};
    HIPBLIT_TRY(check_view(on.executor, the_destination, dst, call.whole));
    HIPBLIT_TRY(check_aligned(the_destination, dst, canvas_form()));
    for (std::int64_t i = 0, next = 0; i < images.size(); ++i) {
      for (int p = 0; p < images[i].planes(); ++p)
        HIPBLIT_TRY(check_operand(on.executor, image_name(i, p), planes[next++],
                                  images[i].plane_view(p), call, dst, planes));
    }
    if (has_boxes)
      HIPBLIT_TRY(check_operand(on.executor, {"`boxes`"}, box_data, boxes, call, dst, planes));
    HIPBLIT_TRY(transform.check_operands(on.executor, {call, dst, planes, {}}));
    // The sources are taken to be as large as the destination.
    const std::int64_t written = canvas_form().size * canvas_form().element_bytes;
    return launch(on.moving(2 * static_cast<double>(written)), dst, planes, box_data);
  }

  template <class Executor>
  status launch(const launcher<Executor>& on, address dst, const address_list& planes,
                address box_data) const {
    return canvas_form().shape[3] < max_image_channels ? launch_for<3>(on, dst, planes, box_data)
                                                       : launch_for<4>(on, dst, planes, box_data);
  }
  template <int Channels, class... Arguments>
  status launch_for(const Arguments&... all) const {
    return antialiases(way) ? launch_as<resize_antialiased_kernel<op_type, Channels>>(all...)
                            : launch_as<resize_linear_kernel<op_type, Channels>>(all...);
  }

  template <class Kernel, class Executor>
  HIPBLIT_OUT_OF_LINE status launch_as(const launcher<Executor>& on, address dst,
                                       const address_list& planes, address box_data) const {
    Kernel body{};
    describe_sources(body, box_data);
    body.out = canvas_of(*this, dst);
    if constexpr (op_type::converts) {
      const number_format to = number_format::of(call.whole.type),
                          from = number_format::of(dtype::uint8);
      transform.describe_formats(body.op, to, from);
      transform.describe_steps(body.op.steps, to, from, 0, 1,
                               call.scaled_by_channel ? body.out.channels : 1);
      for (int o = 0; o < operand_count; ++o) {
        body.out.operands.data[o] = transform.operand_address(o);
        body.out.item_operand_stride[o] = call.operands[o].strides[0];
        body.out.channel_operand_stride[o] = call.operands[o].strides[3];
      }
    }

    tile_needs most{1, 1, body.out.table_end};
    for (const placed_image& one : images) {
      const picture whole = one.at(0, 0).whole(body.out, 0);
      const tile_needs own =
          whole.is_visible() ? body.needs(whole, on.tuned().block_kib * 1024) : most;
      most = {greater(most.strips, own.strips), greater(most.length, own.length),
              greater(most.shared_bytes, own.shared_bytes)};
    }
    // Long tiles share their set-up among more pixels, but the device needs several rounds of them.
    const std::int64_t items = canvas_form().shape[0];
    const std::int64_t most_items =
        is_list ? lesser(most_placed_frames, on.tuned().limits.parts) : items;
    const std::int64_t item_blocks =
        most.strips * clamped(divide_up<std::int64_t>(on.tuned().units * Kernel::unit_blocks,
                                                      lesser(items, most_items) * most.strips),
                              divide_up(most.length, Kernel::most_length),
                              divide_up(most.length, Kernel::least_length));
    body.item_blocks = divider_for(item_blocks);
    body.shared_bytes = most.shared_bytes;

    const std::int64_t launches = divide_up(items, lesser(most_items, max_job_lanes / item_blocks));
    for (std::int64_t piece = 0, next = 0; piece < launches; ++piece) {
      const std::int64_t count = divide_up(items - body.first_item, launches - piece);
      for (std::int64_t i = 0; i < (is_list ? count : 1); ++i) {
        const placed_image& own = images[is_list ? body.first_item + i : 0];
        body.entries[i] = own.at(planes[next], own.is_yuv ? planes[next + 1] : 0);
        next += is_list ? own.planes() : 0;
      }
      HIPBLIT_TRY((launches == 1 ? on : on.overlapping(piece, piece + 1 == launches))
                      .launch(body, count * item_blocks, body.shared_bytes));
      body.first_item += to_int(count);
    }
    return {};
  }

  void describe_sources(resample_arguments& body, address box_data) const {
    body.way = way;
    body.is_list = is_list;
    body.frame_stride = images[0].pixels.form.strides[0];
    body.chroma_frame_stride = images[0].plane_view(images[0].planes() - 1).form.strides[0];
    if (has_boxes)
      body.boxes = {box_data,
                    boxes.form.strides[0],
                    boxes.form.strides[1],
                    {number_format::of(boxes.type)},
                    to_int(boxes.form.shape[1]),
                    to_int(lesser(images[0].frames(), box_array::farthest))};
  }
};

}  // namespace hipblit::detail
