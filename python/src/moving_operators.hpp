#pragma once

// The operators that copy, join, look up and quantise. Modes are the numbers of `hb::border_mode`.

#include "numbers.hpp"

namespace hipblit_torch {

inline void run_pad(const call& own, const transfer& to, const input& src, const hb::dims& before,
                    const hb::dims& after) {
  own.run([&](auto on) { return single_calls<decltype(on)>::pad(to, src, before, after, on); });
}

inline hb::dims no_margins(int rank) {
  hb::dims zeros;
  for (int k = 0; k < rank; ++k) zeros.push_back(0);
  return zeros;
}

inline void run_copy(const call& own, const transfer& to, const input& src) {
  run_pad(own, to, src, no_margins(src.rank()), no_margins(src.rank()));
}

inline std::optional<input> view_if(call& own, const maybe_tensor& t) {
  return t ? std::optional<input>(own.view(*t)) : std::nullopt;
}

inline void copy(call& own, const Tensor& x, const maybe_reals& gain,
                 const maybe_tensor& gain_tensor, const maybe_reals& bias,
                 const maybe_tensor& bias_tensor, std::optional<std::int64_t> channel_dim) {
  const typed_view src = own.view(x);
  const factors given(gain, gain_tensor, bias, bias_tensor);
  transfer to = transfer_to(own.destination(src.shape(), src.held), src.held);
  given.add_to(to, src.held);
  if (!given.differ_by_channel()) return run_copy(own, to, src);

  if (!channel_dim) refuse("a gain or a bias for each channel needs channel_dim");
  const int channels = axis_of(*channel_dim, src.rank());
  hb::dims order;
  for (int k = 0; k < src.rank(); ++k) {
    if (k != channels) order.push_back(k);
  }
  order.push_back(channels);
  to.dst = to.dst.permute(order);
  run_copy(own, to, src.permute(order));
}

template <bool Quantizes>
void quantize(call& own, const Tensor& x, const Tensor& scale, const maybe_tensor& zero_point) {
  const typed_view src = own.view(x);
  const auto is_real = [](torch_dtype type) {
    return format_of(type).kind == hb::detail::number_kind::floating && format_of(type).bytes > 1;
  };
  if (is_real(src.held) != Quantizes) {
    refuse_dtype("x holds {}, but must hold {}", name_of(src.held),
                 Quantizes ? "float32, float16 or bfloat16" : "integers, or 4- or 8-bit floats");
  }
  const typed_view dst =
      own.converted_destination(src.shape(), src.held, aoti_torch_dtype_float32());
  if (is_real(dst.held) == Quantizes) refuse_dtype("the result cannot hold {}", name_of(dst.held));
  run_copy(own, transfer_to(dst, src.held, own.view(scale), view_if(own, zero_point)), src);
}

/// `margins` are in PyTorch's order: two for the last axis, then two for the one before.
inline void pad(call& own, const Tensor& x, const integers& margins, std::int64_t mode_number,
                const maybe_reals& value) {
  const auto mode = static_cast<hb::border_mode>(mode_number);
  const typed_view whole = own.view(x);
  input src = whole;
  if (margins.size() % 2 != 0 || margins.size() / 2 > static_cast<std::size_t>(src.rank()))
    refuse("{} margins do not fit {} axes", margins.size(), src.rank());
  hb::dims shape = src.shape(), before = no_margins(src.rank()), after = before;
  for (std::size_t i = 0; i < margins.size(); i += 2) {
    const int k = src.rank() - 1 - static_cast<int>(i / 2);
    const std::int64_t first = before[k] = margins[i], last = after[k] = margins[i + 1];
    if (!hb::detail::within_limit(first) || !hb::detail::within_limit(last))
      refuse("a margin is past the limit of 2^60");
    const bool wraps = mode == hb::border::wrap, reflects = mode == hb::border::reflect101;
    if ((wraps || reflects) &&
        std::max(first, last) > std::max<std::int64_t>(shape[k] - reflects, 0))
      refuse("a margin is too wide for this mode on extent {}", shape[k]);
    if (wraps) {  // PyTorch crops before it wraps, and hipblit after
      before[k] = std::max<std::int64_t>(first, 0);
      after[k] = std::max<std::int64_t>(last, 0);
      src = src.slice(k, before[k] - first, shape[k] - (after[k] - last));
    }
    shape[k] += first + last;
    if (shape[k] < 0) refuse("the margins {} and {} crop more than there is", first, last);
  }
  transfer to = transfer_to(own.destination(shape, whole.held, suggested_format(x)), whole.held);
  scalar constant(value);
  constant.cast_to(whole.held);
  to.rule = mode == hb::border::constant ? constant.as_constant(whole.held) : mode;
  run_pad(own, to, src, before, after);
}

inline void cat(call& own, const tensors& list, std::int64_t dim) {
  std::vector<input> parts = own.views(list);
  memory_format format = suggested_format(list[0]);
  for (const Tensor& t : list) {
    if (format != memory_format::contiguous) format = suggested_format(t);
  }
  // PyTorch leaves out an input of shape [0], whatever the others' shape.
  const auto is_left_out = [](const input& part) { return part.rank() == 1 && part.size() == 0; };
  parts.erase(std::remove_if(parts.begin(), parts.end(), is_left_out), parts.end());
  hb::dims shape = parts.empty() ? hb::dims{0} : parts[0].shape();
  for (const input& part : parts) {
    if (part.rank() != shape.rank() || part.rank() == 0)
      refuse("the tensors have no axes, or not the same number");
  }
  const int axis = parts.empty() ? 0 : axis_of(dim, shape.rank());
  for (std::size_t i = 1; i < parts.size(); ++i) shape[axis] += parts[i].extent(axis);
  const typed_view dst = own.destination(shape, dtype_of(list[0]), format);
  if (dst.held != dtype_of(list[0]))
    refuse_dtype("out holds {}, but the tensors {}", name_of(dst.held), name_of(dtype_of(list[0])));
  own.run([&](auto on) { return list_calls<decltype(on)>::concat(dst, parts, axis, on); });
}

inline void pad_and_stack(call& own, const tensors& list, const maybe_integers& size,
                          const maybe_reals& value) {
  const std::vector<input> items = own.views(list);
  hb::dims shape{items.size()};
  if (size) {
    for (const std::int64_t extent : *size) shape.push_back(extent);
  } else if (own.has_out()) {
    for (int k = 1; k < own.result().dim(); ++k) shape.push_back(own.result().size(k));
  } else {
    for (int k = 0; k < items[0].rank(); ++k) {
      std::int64_t most = 0;
      for (const input& item : items) most = std::max(most, item.extent(k));
      shape.push_back(most);
    }
  }
  const typed_view dst = own.destination(shape, dtype_of(list[0]));
  transfer to = transfer_to(dst, dtype_of(list[0]));
  to.rule = scalar(value).as_constant(dst.held);
  own.run([&](auto on) { return list_calls<decltype(on)>::pad_and_stack(to, items, on); });
}

inline void crop(call& own, const Tensor& x, const Tensor& origins, const integers& size,
                 std::int64_t mode, const maybe_reals& value) {
  const typed_view src = own.view(x);
  const input corners = own.view(origins);
  hb::dims shape{corners.extent(0)};
  for (const std::int64_t extent : size) shape.push_back(extent);
  const typed_view dst = own.destination(shape, src.held);
  transfer to = transfer_to(dst, src.held);
  to.rule = mode == 0 ? scalar(value).as_constant(dst.held) : static_cast<hb::border_mode>(mode);
  own.run([&](auto on) { return single_calls<decltype(on)>::crop(to, src, corners, on); });
}

inline hb::axes axes_of(const integers& dims, int rank) {
  if (dims.empty()) refuse("the list of dims is empty");
  hb::axes found;
  for (const std::int64_t dim : dims) found.push_back(axis_of(dim, rank));
  return found;
}

inline bool has_axis(const hb::axes& along, int k) {
  return std::find(along.begin(), along.end(), k) != along.end();
}

inline void gather(call& own, const Tensor& x, const Tensor& indices, const integers& dims,
                   bool from_end, const maybe_tensor& scale, const maybe_tensor& zero_point) {
  const typed_view src = own.view(x);
  const input array = own.view(indices);
  const hb::axes along = axes_of(dims, src.rank());
  hb::dims shape;
  for (int k = 0; k < src.rank(); ++k) {
    if (!has_axis(along, k)) shape.push_back(src.extent(k));
    for (int i = 0; k == along[0] && i < array.rank(); ++i) shape.push_back(array.extent(i));
  }
  const transfer to = transfer_to(own.converted_destination(shape, src.held, src.held), src.held,
                                  view_if(own, scale), view_if(own, zero_point));
  own.run([&](auto on) {
    return indexed_calls<decltype(on)>::take(to, src, array, along, false, from_end, on);
  });
}

inline void scatter(call& own, const Tensor& rows, const Tensor& indices, const integers& dims,
                    bool from_end, const maybe_tensor& scale, const maybe_tensor& zero_point) {
  const typed_view src = own.view(rows);
  const input array = own.view(indices);
  const transfer to =
      transfer_to(own.view(own.result()), src.held, view_if(own, scale), view_if(own, zero_point));
  const hb::axes along = axes_of(dims, to.dst.rank());
  own.run([&](auto on) {
    return indexed_calls<decltype(on)>::take(to, src, array, along, true, from_end, on);
  });
}

/// `extent` is the length of a padded sequence, or the number of packed rows.
template <bool Packs>
void sequences(call& own, const Tensor& x, const Tensor& offsets, std::int64_t extent,
               bool right_aligned, const maybe_reals& value) {
  const typed_view src = own.view(x);
  const input array = own.view(offsets);
  if (array.size() == 0) refuse("offsets is empty, but has an entry more than there are sequences");
  hb::dims shape = Packs ? hb::dims{extent} : hb::dims{array.size() - 1, extent};
  for (int k = Packs ? 2 : 1; k < src.rank(); ++k) shape.push_back(src.extent(k));
  const bool needs_zeros = Packs && !own.has_out();
  const typed_view dst = own.destination(shape, src.held);
  if (needs_zeros) own.run([&](auto on) { return single_calls<decltype(on)>::zero(dst, on); });
  transfer to = transfer_to(dst, src.held);
  to.rule = scalar(value).as_constant(dst.held);
  own.run([&](auto on) {
    return indexed_calls<decltype(on)>::sequences(to, src, array, Packs, right_aligned, on);
  });
}

}  // namespace hipblit_torch
