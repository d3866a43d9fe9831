// The registered operators. Each writes to `out`; the Python functions allocate that.
// Modes, filters and matrices are the numbers of hipblit's enumerations.

#include "arguments.hpp"

namespace hipblit_torch {
namespace {

/// `value` is one element of the output's type, on the CPU.
void pad_into(const Tensor& out, const Tensor& x, const integers& before, std::int64_t mode,
              const maybe_tensor& value) {
  const call own(out);
  transfer to = own.from(x);
  to.rule = static_cast<hb::border_mode>(mode);
  if (value) {
    if (!value->is_cpu() || value->numel() != 1)
      throw std::invalid_argument("the value must be one element on the CPU");
    to.rule = hb::constant_bytes(value->data_ptr(), value->element_size()).after_conversion();
  }
  const input src = own.view(x);
  hb::dims after;
  for (int k = 0; k < static_cast<int>(before.size()); ++k)
    after.push_back(to.dst.extent(k) - src.extent(k) - before[static_cast<std::size_t>(k)]);
  own.run([&](auto on) { return single_calls<decltype(on)>::pad(to, src, before, after, on); });
}

void copy(const Tensor& out, const call& own, const transfer& to, const Tensor& x) {
  const hb::dims none = integers(static_cast<std::size_t>(out.dim()));
  own.run(
      [&](auto on) { return single_calls<decltype(on)>::pad(to, own.view(x), none, none, on); });
}

void copy_into(const Tensor& out, const Tensor& x, const maybe_reals& gain,
               const maybe_reals& bias) {
  const call own(out);
  transfer to = own.from(x);
  add_factors(to, gain, bias);
  copy(out, own, to, x);
}

void scale_into(const Tensor& out, const Tensor& x, const Tensor& scale,
                const maybe_tensor& zero_point) {
  const call own(out);
  copy(out, own, own.from(x, scale, zero_point), x);
}

void cat_into(const Tensor& out, const std::vector<Tensor>& tensors, std::int64_t dim) {
  const call own(out);
  own.run([&](auto on) {
    return list_calls<decltype(on)>::concat(own.view(out), own.views(tensors),
                                            static_cast<int>(dim), on);
  });
}

void pad_and_stack_into(const Tensor& out, const std::vector<Tensor>& tensors, double value) {
  const call own(out);
  const transfer to = own.from(tensors.empty() ? out : tensors[0], value);
  own.run(
      [&](auto on) { return list_calls<decltype(on)>::pad_and_stack(to, own.views(tensors), on); });
}

void crop_into(const Tensor& out, const Tensor& x, const Tensor& origins, std::int64_t mode,
               double value) {
  const call own(out);
  transfer to = own.from(x, value);
  if (mode != 0) to.rule = static_cast<hb::border_mode>(mode);
  own.run([&](auto on) {
    return single_calls<decltype(on)>::crop(to, own.view(x), own.view(origins), on);
  });
}

template <bool Scatters>
void take_into(const Tensor& out, const Tensor& x, const Tensor& indices, const integers& dims,
               bool from_end, const maybe_tensor& scale, const maybe_tensor& zero_point) {
  const call own(out);
  const transfer to = own.from(x, scale, zero_point);
  own.run([&](auto on) {
    return indexed_calls<decltype(on)>::take(to, own.view(x), own.view(indices), hb::axes(dims),
                                             Scatters, from_end, on);
  });
}

void write_kv(const Tensor& key_cache, const Tensor& value_cache, const Tensor& keys,
              const Tensor& values, const Tensor& slots, const integers& dims,
              const maybe_tensor& key_scale, const maybe_tensor& value_scale) {
  if (dims.size() != 4)
    throw std::invalid_argument("`dims` must have the axes of pages and slots, for each cache");
  const call own(key_cache);
  const transfer to[] = {own.from(keys, key_scale, {}),
                         call(value_cache).from(values, value_scale, {})};
  own.run([&](auto on) {
    return indexed_calls<decltype(on)>::scatter_pair(to, {own.view(keys), own.view(values)},
                                                     own.view(slots),
                                                     {{dims[0], dims[1]}, {dims[2], dims[3]}}, on);
  });
}

template <bool Packs>
void sequences_into(const Tensor& out, const Tensor& x, const Tensor& offsets, bool right_aligned,
                    double value) {
  const call own(out);
  const transfer to = own.from(x, value);
  own.run([&](auto on) {
    return indexed_calls<decltype(on)>::sequences(to, own.view(x), own.view(offsets), Packs,
                                                  right_aligned, on);
  });
}

/// From [..., C, H, W].
output channels_last(const output& planes) {
  return planes.rank() == 3 ? planes.permute({1, 2, 0}) : planes.permute({0, 2, 3, 1});
}

transfer to_batch(const call& own, const Tensor& out, double fill, const maybe_reals& gain,
                  const maybe_reals& bias) {
  transfer to{channels_last(own.view(out)), hb::constant(fill), {}};
  add_factors(to, gain, bias);
  return to;
}

hb::image image_of(const call& own, const Tensor& pixels, const Tensor* chroma,
                   std::int64_t matrix) {
  if (chroma == nullptr) return channels_last(own.view(pixels));
  return hb::yuv420(own.view(pixels), own.view(*chroma), static_cast<hb::yuv>(matrix));
}

void resize_into(const Tensor& out, const Tensor& pixels, const maybe_tensor& chroma,
                 std::int64_t matrix, const maybe_tensor& boxes, std::int64_t filter, double fill,
                 const maybe_reals& gain, const maybe_reals& bias) {
  const call own(out);
  const transfer to = to_batch(own, out, fill, gain, bias);
  const hb::image frames = image_of(own, pixels, chroma ? &*chroma : nullptr, matrix);
  const auto array = boxes ? std::optional<input>(own.view(*boxes)) : std::nullopt;
  own.run([&](auto on) {
    return resizing_calls<decltype(on)>::resize(to, frames, array, static_cast<hb::filter>(filter),
                                                on);
  });
}

/// Each image has a matrix, or -1 if it is one plane and not two, and four numbers of `placements`.
void resize_and_stack_into(const Tensor& out, const std::vector<Tensor>& planes,
                           const integers& matrices, const integers& placements,
                           std::int64_t filter, double fill, const maybe_reals& gain,
                           const maybe_reals& bias) {
  const call own(out);
  std::vector<hb::image> images;
  std::size_t next = 0;
  for (const std::int64_t matrix : matrices) {
    images.push_back(
        image_of(own, planes.at(next), matrix < 0 ? nullptr : &planes.at(next + 1), matrix));
    next += matrix < 0 ? 1 : 2;
  }
  std::vector<hb::placement> places;
  for (std::size_t i = 0; i + 3 < placements.size(); i += 4)
    places.push_back({placements[i], placements[i + 1], placements[i + 2], placements[i + 3]});
  const transfer to = to_batch(own, out, fill, gain, bias);
  own.run([&](auto on) {
    return resizing_calls<decltype(on)>::stack(to, images, places, static_cast<hb::filter>(filter),
                                               on);
  });
}

}  // namespace

STABLE_TORCH_LIBRARY(hipblit, m) {
  m.def("pad_into(Tensor(a!) out, Tensor x, SymInt[] before, int border, Tensor? value) -> ()");
  m.def("copy_into(Tensor(a!) out, Tensor x, float[]? gain, float[]? bias) -> ()");
  m.def("scale_into(Tensor(a!) out, Tensor x, Tensor scale, Tensor? zero_point) -> ()");
  m.def("cat_into(Tensor(a!) out, Tensor[] tensors, int dim) -> ()");
  m.def("pad_and_stack_into(Tensor(a!) out, Tensor[] tensors, float value) -> ()");
  m.def("crop_into(Tensor(a!) out, Tensor x, Tensor origins, int border, float value) -> ()");
  m.def(
      "gather_into(Tensor(a!) out, Tensor x, Tensor indices, int[] dims, bool from_end, Tensor? "
      "scale, Tensor? zero_point) -> ()");
  m.def(
      "scatter_into(Tensor(a!) out, Tensor x, Tensor indices, int[] dims, bool from_end, Tensor? "
      "scale, Tensor? zero_point) -> ()");
  m.def(
      "write_kv(Tensor(a!) key_cache, Tensor(b!) value_cache, Tensor keys, Tensor values, Tensor "
      "slots, int[] dims, Tensor? key_scale, Tensor? value_scale) -> ()");
  m.def(
      "pad_sequences_into(Tensor(a!) out, Tensor x, Tensor offsets, bool right_aligned, float "
      "value) -> ()");
  m.def(
      "pack_sequences_into(Tensor(a!) out, Tensor x, Tensor offsets, bool right_aligned, float "
      "value) -> ()");
  m.def(
      "resize_into(Tensor(a!) out, Tensor pixels, Tensor? chroma, int matrix, Tensor? boxes, int "
      "filter, float fill, float[]? gain, float[]? bias) -> ()");
  m.def(
      "resize_and_stack_into(Tensor(a!) out, Tensor[] planes, int[] matrices, SymInt[] placements, "
      "int filter, float fill, float[]? gain, float[]? bias) -> ()");
}

STABLE_TORCH_LIBRARY_IMPL(hipblit, CompositeExplicitAutograd, m) {
  m.impl("pad_into", TORCH_BOX(&pad_into));
  m.impl("copy_into", TORCH_BOX(&copy_into));
  m.impl("scale_into", TORCH_BOX(&scale_into));
  m.impl("cat_into", TORCH_BOX(&cat_into));
  m.impl("pad_and_stack_into", TORCH_BOX(&pad_and_stack_into));
  m.impl("crop_into", TORCH_BOX(&crop_into));
  m.impl("gather_into", TORCH_BOX(&take_into<false>));
  m.impl("scatter_into", TORCH_BOX(&take_into<true>));
  m.impl("write_kv", TORCH_BOX(&write_kv));
  m.impl("pad_sequences_into", TORCH_BOX(&sequences_into<false>));
  m.impl("pack_sequences_into", TORCH_BOX(&sequences_into<true>));
  m.impl("resize_into", TORCH_BOX(&resize_into));
  m.impl("resize_and_stack_into", TORCH_BOX(&resize_and_stack_into));
}

}  // namespace hipblit_torch
