#pragma once

// From PyTorch's tensors to hipblit's arguments, through the stable ABI alone.

#define TORCH_TARGET_VERSION 0x020a000000000000  // 2.10
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/tensor.h>

#include <stdexcept>
#include <string>

#include "calls.hpp"

// Weak, so that a build for a GPU also loads beside a PyTorch that has none.
extern "C" [[gnu::weak]] AOTITorchError aoti_torch_get_current_cuda_stream(std::int32_t device,
                                                                           void** stream);

namespace hipblit_torch {

using torch::headeronly::ScalarType;
using torch::stable::Tensor;
using maybe_tensor = std::optional<Tensor>;
using maybe_reals = std::optional<std::vector<double>>;
using integers = std::vector<std::int64_t>;

inline hb::dtype dtype_of(ScalarType type) {
  switch (type) {
    case ScalarType::Bool: return hb::dtype::boolean;
    case ScalarType::Char: return hb::dtype::int8;
    case ScalarType::Byte: return hb::dtype::uint8;
    case ScalarType::Short: return hb::dtype::int16;
    case ScalarType::UInt16: return hb::dtype::uint16;
    case ScalarType::Int: return hb::dtype::int32;
    case ScalarType::UInt32: return hb::dtype::uint32;
    case ScalarType::Long: return hb::dtype::int64;
    case ScalarType::UInt64: return hb::dtype::uint64;
    case ScalarType::Half: return hb::dtype::float16;
    case ScalarType::BFloat16: return hb::dtype::bfloat16;
    case ScalarType::Float: return hb::dtype::float32;
    case ScalarType::Double: return hb::dtype::float64;
    case ScalarType::Float8_e4m3fn: return hb::dtype::float8_e4m3fn;
    case ScalarType::Float8_e5m2: return hb::dtype::float8_e5m2;
    case ScalarType::Float8_e4m3fnuz: return hb::dtype::float8_e4m3fnuz;
    case ScalarType::Float8_e5m2fnuz: return hb::dtype::float8_e5m2fnuz;
    default: return hb::dtype::unknown;
  }
}

/// The tensors of one call, which must all be where its output is.
class call {
 public:
  explicit call(const Tensor& out) : device_(out.device()), out_(out) {}

  [[nodiscard]] output view(const Tensor& t) const {
    if (!(t.device() == device_))
      throw std::invalid_argument("the tensors are on different devices");
    void* data = t.data_ptr();
    const hb::dtype type = dtype_of(t.scalar_type());
    return type == hb::dtype::unknown
               ? hb::untyped_view(data, t.element_size(), t.sizes(), t.strides())
               : output(data, type, t.sizes(), t.strides());
  }
  [[nodiscard]] std::vector<input> views(const std::vector<Tensor>& tensors) const {
    std::vector<input> all;
    all.reserve(tensors.size());
    for (const Tensor& t : tensors) all.emplace_back(view(t));
    return all;
  }

  /// To the output from `src`. Types change as in `Tensor.to`, except that floats saturate where it
  /// is undefined or gives a NaN. A constant is of the output's type.
  [[nodiscard]] transfer from(const Tensor& src, double constant = 0) const {
    transfer to{view(out_), hb::constant(constant).after_conversion(), {}};
    if (src.scalar_type() == out_.scalar_type()) return to;
    const auto is_integer = [](ScalarType type) {
      return dtype_of(type) >= hb::dtype::int8 && dtype_of(type) <= hb::dtype::uint64;
    };
    to.how = hb::conversion{}.with_rounding(hb::rounding::toward_zero);
    if (is_integer(src.scalar_type()) && is_integer(out_.scalar_type()))
      to.how = to.how->non_saturating();
    return to;
  }

  /// With a scale, it quantises to a code and dequantises from one.
  [[nodiscard]] transfer from(const Tensor& src, const maybe_tensor& scale,
                              const maybe_tensor& zero_point, double constant = 0) const {
    transfer to = from(src, constant);
    if (zero_point && !scale) throw std::invalid_argument("a zero point needs a scale");
    if (!scale) return to;
    const hb::conversion plain;
    const bool quantizes = to.dst.type() < hb::dtype::float16 || to.dst.element_bytes() == 1;
    if (zero_point) {
      to.how = quantizes ? plain.quantizing(view(*scale), view(*zero_point))
                         : plain.dequantizing(view(*scale), view(*zero_point));
    } else {
      to.how = quantizes ? plain.quantizing(view(*scale)) : plain.dequantizing(view(*scale));
    }
    return to;
  }

  /// Calls `f(on)` on the output's device and its current stream.
  template <class F>
  void run(F f) const {
    hb::status result(hb::errc::invalid_argument,
                      "this build of hipblit_torch lacks the tensors' device");
    if (device_.is_cpu()) result = f(hb::host);
#if defined(WITH_GPU)
    if (device_.is_cuda()) {
      const torch::stable::accelerator::DeviceGuard guard(device_.index());
      gpu_stream stream{};
      TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(device_.index(), &stream.handle));
      result = f(stream);
    }
#endif
    if (result.code() == hb::errc::runtime) throw std::runtime_error(result.message());
    if (!result.ok()) throw std::invalid_argument(result.message());
  }

 private:
  torch::stable::Device device_;
  const Tensor& out_;
};

/// Adds `x * gain + bias` for each index of the last axis, which rounds to the nearest.
inline void add_factors(transfer& to, const maybe_reals& gain, const maybe_reals& bias) {
  if (!gain && !bias) return;
  to.how = hb::conversion{};
  if (gain) to.how = to.how->with_scale(*gain);
  if (bias) to.how = to.how->with_bias(*bias);
}

}  // namespace hipblit_torch
