#pragma once

// PyTorch's tensors, through the stable ABI alone.

#define TORCH_TARGET_VERSION 0x020a000000000000  // 2.10
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/tensor.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "calls.hpp"

namespace hipblit_torch {

using torch::stable::Tensor;
using tensors = std::vector<Tensor>;
using integers = std::vector<std::int64_t>;
using maybe_tensor = std::optional<Tensor>;
using maybe_integers = std::optional<integers>;
using maybe_reals = std::optional<std::vector<double>>;

/// Bad input. `text` has a `{}` for each value.
template <class... Values>
[[noreturn]] void refuse(const char* text, Values... values) {
  throw std::invalid_argument(
      hb::detail::failure(hb::errc::invalid_argument, text, values...).message());
}

/// The same for a TypeError, which the Python side knows by these first words.
template <class... Values>
[[noreturn]] void refuse_dtype(const char* text, Values... values) {
  refuse("wrong dtype: {}",
         hb::detail::failure(hb::errc::invalid_argument, text, values...).message());
}

/// PyTorch's number for a dtype. The stable ABI's own enumeration lacks the newer ones.
using torch_dtype = std::int32_t;

inline torch_dtype dtype_of(const Tensor& t) {
  torch_dtype type = 0;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_dtype(t.get(), &type));
  return type;
}

/// `unknown` for the types that are only moved.
inline hb::dtype number_type(torch_dtype type) {
  static const std::pair<torch_dtype, hb::dtype> known[] = {
      {aoti_torch_dtype_float32(), hb::dtype::float32},
      {aoti_torch_dtype_float16(), hb::dtype::float16},
      {aoti_torch_dtype_bfloat16(), hb::dtype::bfloat16},
      {aoti_torch_dtype_float64(), hb::dtype::float64},
      {aoti_torch_dtype_bool(), hb::dtype::boolean},
      {aoti_torch_dtype_int8(), hb::dtype::int8},
      {aoti_torch_dtype_uint8(), hb::dtype::uint8},
      {aoti_torch_dtype_int16(), hb::dtype::int16},
      {aoti_torch_dtype_uint16(), hb::dtype::uint16},
      {aoti_torch_dtype_int32(), hb::dtype::int32},
      {aoti_torch_dtype_uint32(), hb::dtype::uint32},
      {aoti_torch_dtype_int64(), hb::dtype::int64},
      {aoti_torch_dtype_uint64(), hb::dtype::uint64},
      {aoti_torch_dtype_float8_e4m3fn(), hb::dtype::float8_e4m3fn},
      {aoti_torch_dtype_float8_e5m2(), hb::dtype::float8_e5m2},
      {aoti_torch_dtype_float8_e4m3fnuz(), hb::dtype::float8_e4m3fnuz},
      {aoti_torch_dtype_float8_e5m2fnuz(), hb::dtype::float8_e5m2fnuz},
      // PyTorch 2.10 has no functions for these two. Saved tensors hold the numbers, which stay.
      {44, hb::dtype::float8_e8m0},
      {45, hb::dtype::float4_e2m1x2}};
  for (const auto& [theirs, ours] : known) {
    if (theirs == type) return ours;
  }
  return hb::dtype::unknown;
}

inline hb::detail::number_format format_of(torch_dtype type) {
  return hb::detail::number_format::of(number_type(type));
}

/// Whether it converts with no scale, and takes a value or a gain.
inline bool is_plain_number(hb::dtype type) {
  return hb::detail::element_type::of<void>(0, type).is_number();
}

inline bool is_complex(torch_dtype type) {
  return type == aoti_torch_dtype_complex32() || type == aoti_torch_dtype_complex64() ||
         type == aoti_torch_dtype_complex128();
}

inline const char* name_of(torch_dtype type) {
  if (number_type(type) != hb::dtype::unknown) return hb::detail::name_of(number_type(type));
  return is_complex(type) ? "a complex dtype" : "a dtype that is only moved";
}

inline int axis_of(std::int64_t dim, int rank) {
  if (dim < -rank || dim >= rank) refuse("dim {} is out of range for {} axes", dim, rank);
  return static_cast<int>(dim < 0 ? dim + rank : dim);
}

enum class memory_format { contiguous, channels_last };

/// The axis that is `i`-th from the innermost in memory.
inline int axis_in_memory(memory_format format, int i, int rank) {
  if (format == memory_format::contiguous || i == rank - 1) return rank - 1 - i;
  return i == 0 ? 1 : rank - i;
}

/// The format that PyTorch gives the results of its calls on `t`.
inline memory_format suggested_format(const Tensor& t) {
  const auto sizes = t.sizes();
  const auto strides = t.strides();
  const auto rank = static_cast<int>(sizes.size());
  if ((rank != 4 && rank != 5) || strides[1] == 0) return memory_format::contiguous;
  std::int64_t inside = 0;
  for (int i = 0; i < rank; ++i) {
    const auto k = static_cast<std::size_t>(axis_in_memory(memory_format::channels_last, i, rank));
    // An item of one element could be in either format.
    if (sizes[k] == 0 || strides[k] < inside || (k == 0 && inside == strides[1]))
      return memory_format::contiguous;
    inside = strides[k] * sizes[k];
  }
  return memory_format::channels_last;
}

struct device {
  std::int32_t type = 0, index = 0;

  static device of(const Tensor& t) {
    device found;
    TORCH_ERROR_CODE_CHECK(aoti_torch_get_device_type(t.get(), &found.type));
    TORCH_ERROR_CODE_CHECK(aoti_torch_get_device_index(t.get(), &found.index));
    return found;
  }
  [[nodiscard]] bool is_cpu() const { return type == aoti_torch_device_type_cpu(); }
  [[nodiscard]] bool is_gpu() const { return type == aoti_torch_device_type_cuda(); }
  [[nodiscard]] bool is_meta() const { return type == aoti_torch_device_type_meta(); }
  bool operator!=(const device& other) const { return type != other.type || index != other.index; }
};

inline Tensor allocate(const hb::dims& shape, torch_dtype type, memory_format format, device on) {
  const int rank = shape.rank();
  const hb::status fits = hb::untyped_view(static_cast<void*>(nullptr), 1, shape).status();
  if (!fits.ok()) refuse("the result cannot have that shape: {}", fits.message());
  std::int64_t strides[hb::max_rank] = {};
  std::uint64_t stride = 1;  // it can wrap only in an empty tensor
  for (int i = 0; i < rank; ++i) {
    const int k = axis_in_memory(format, i, rank);
    strides[k] = static_cast<std::int64_t>(stride);
    stride *= static_cast<std::uint64_t>(std::max<std::int64_t>(shape[k], 1));
  }
  AtenTensorHandle made = nullptr;
  if (aoti_torch_empty_strided(rank, shape.begin(), strides, type, on.type, on.index, &made) != 0)
    throw std::runtime_error("out of memory for the result");
  return Tensor(made);
}

/// Tells autograd of a write, in case it has saved the tensor's earlier values. The stable ABI has
/// no call for that, but a tensor's copy to itself does nothing else.
inline void bump_version(const Tensor& t) {
  TORCH_ERROR_CODE_CHECK(aoti_torch_copy_(t.get(), t.get(), 0));
}

/// Keeps PyTorch from reusing pinned memory before the current stream's work so far has ended. The
/// stable ABI has no call for that, but an asynchronous copy of one element does it.
inline void record_stream(const Tensor& pinned, device on) {
  AtenTensorHandle made = nullptr;
  TORCH_ERROR_CODE_CHECK(
      aoti_torch__reinterpret_tensor(pinned.get(), 0, nullptr, nullptr, 0, &made));
  const Tensor first(made);
  const Tensor copy = allocate({}, dtype_of(pinned), memory_format::contiguous, on);
  TORCH_ERROR_CODE_CHECK(aoti_torch_copy_(copy.get(), first.get(), 1));
}

/// In elements, from the first to just past the last.
inline std::int64_t span_of(const Tensor& t) {
  return raw(hb::untyped_view(static_cast<void*>(nullptr), 1, t.sizes(), t.strides())).form.high;
}

/// The window of `base` that `next` points to, and which it then passes: a rank, an offset from the
/// base's first element, the sizes and the strides. _compiling.py says why there are windows.
inline Tensor take_window(const Tensor& base, const integers& windows, std::size_t& next) {
  const auto rank = static_cast<std::size_t>(windows.at(next));
  if (rank > hb::max_rank || windows.size() < next + 2 + 2 * rank) refuse("a window is cut short");
  const std::int64_t offset = windows[next + 1];
  const std::int64_t* sizes = windows.data() + next + 2;
  const std::int64_t* strides = sizes + rank;
  next += 2 + 2 * rank;
  AtenTensorHandle made = nullptr;
  TORCH_ERROR_CODE_CHECK(aoti_torch__reinterpret_tensor(base.get(), static_cast<std::int64_t>(rank),
                                                        sizes, strides, offset, &made));
  Tensor window(made);
  if (window.numel() > 0 && (offset < 0 || offset > span_of(base) - span_of(window)))
    refuse("a window lies outside its tensor");
  return window;
}

}  // namespace hipblit_torch
