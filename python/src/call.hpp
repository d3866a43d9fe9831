#pragma once

// What all operators share: their device, their result, and how a call is run.

#include <cstring>
#include <string_view>

#include "tensors.hpp"

// Weak, so that a build for a GPU also loads beside a PyTorch that has none.
extern "C" [[gnu::weak]] AOTITorchError aoti_torch_get_current_cuda_stream(std::int32_t device,
                                                                           void** stream);

namespace hipblit_torch {

/// A view, with PyTorch's dtype, which tells apart the types that hipblit only moves.
struct typed_view : output {
  torch_dtype held;
};

/// One call of an operator. It writes to `out`, or else to a new tensor of the `wanted` dtype.
class call {
 public:
  explicit call(std::optional<torch_dtype> wanted) : wanted_(wanted) {}
  explicit call(const Tensor& out) : result_(out) {}

  /// `as` takes the bytes for another dtype of their size.
  typed_view view(const Tensor& t, std::optional<torch_dtype> as = {}) {
    const device own = device::of(t);
    const bool is_beside_gpu = takes_pinned_ && own.is_cpu();
    if (!is_beside_gpu && device_ && *device_ != own)
      refuse("the tensors are on different devices");
    if (!is_beside_gpu) device_ = own;
    const torch_dtype held = as ? *as : dtype_of(t);
    const hb::dtype type = number_type(held);
    void* data = own.is_meta() ? nullptr : (is_beside_gpu ? take_pinned(t) : t.data_ptr());
    const typed_view found{type == hb::dtype::unknown
                               ? hb::untyped_view(data, t.element_size(), t.sizes(), t.strides())
                               : output(data, type, t.sizes(), t.strides()),
                           held};
    if (found.rank() != t.dim()) refuse("{}", found.status().message());
    return found;
  }

  /// If one of the call's tensors is on a GPU, others may then be in pinned memory.
  void take_pinned_among(const tensors& all) {
    for (const Tensor& t : all) takes_pinned_ = takes_pinned_ || device::of(t).is_gpu();
  }
  /// Once the call has run.
  void hold_pinned() const {
    for (const Tensor& t : pinned_) record_stream(t, device_.value_or(device{}));
  }

  /// The views of a list, whose tensors have one dtype.
  std::vector<input> views(const tensors& list) {
    if (list.empty()) refuse("there are no tensors");
    std::vector<input> all;
    all.reserve(list.size());
    for (const Tensor& t : list) {
      if (dtype_of(t) != dtype_of(list[0])) refuse_dtype("the tensors' dtypes differ");
      all.emplace_back(view(t));
    }
    return all;
  }

  [[nodiscard]] bool has_out() const { return result_.has_value(); }
  /// `out`, or the new tensor once there is one.
  [[nodiscard]] const Tensor& result() const {
    if (!result_) throw std::logic_error("the call has no result yet");
    return *result_;
  }

  /// Where the call writes, once it has viewed an input. `usual` is the dtype if none is wanted.
  typed_view destination(const hb::dims& shape, torch_dtype usual,
                         memory_format format = memory_format::contiguous) {
    if (!has_out()) {
      result_ = allocate(shape, wanted_.value_or(usual), format, device_.value_or(device{}));
      return view(result());
    }
    const typed_view out = view(result());
    if (out.shape() != shape) {
      refuse("out has shape {}, but the result has {}", hb::detail::shape_text(out.shape()).text,
             hb::detail::shape_text(shape).text);
    }
    return out;
  }

  /// The same where `shape` is that of a dtype `from`, and a byte of one may hold two numbers.
  typed_view converted_destination(hb::dims shape, torch_dtype from, torch_dtype usual) {
    const auto numbers_in = [](torch_dtype type) {
      return number_type(type) == hb::dtype::float4_e2m1x2 ? 2 : 1;
    };
    const torch_dtype to = has_out() ? dtype_of(result()) : wanted_.value_or(usual);
    if (shape.rank() > 0 && shape.rank() <= hb::max_rank) {
      std::int64_t& last = shape[shape.rank() - 1];
      last = hb::detail::limited_product(last, numbers_in(from)) / numbers_in(to);
    }
    return destination(shape, usual);
  }

  /// Calls `f(on)` on the tensors' device and its current stream.
  template <class F>
  void run(F f) const {
    const device on = device_.value_or(device{});
    const hb::status outcome = on.is_gpu() ? run_on_gpu(on.index, f) : f(hb::host);
    if (outcome.ok()) return;
    if (outcome.code() == hb::errc::runtime || outcome.code() == hb::errc::out_of_memory)
      throw std::runtime_error(in_python_terms(outcome));
    // A meta tensor has no memory, and a call looks at its pointers only after all else.
    if (on.is_meta() && std::strstr(outcome.message(), "is a null pointer") != nullptr) return;
    throw std::invalid_argument(in_python_terms(outcome));
  }

  /// The library's message, without the names that only C++ has.
  static std::string in_python_terms(const hb::status& outcome) {
    constexpr std::pair<std::string_view, std::string_view> terms[] = {
        {"the first: ", "keys: "},
        {"the second: ", "values: "},
        {"the first destination overlaps the second", "key_cache overlaps value_cache"},
        {"quantizing_dynamically", "quantising"},
        {"scale_rule::exact", "the rule \"exact\""},
        {"`dst_indices`", "`out_indices`"},
        {"`src_indices`", "`indices`"},
        {"`axes`", "the list of dims"},
        {" or pass offsets", ""},
        {"`padded`", "the batch"}};
    std::string text = outcome.message();
    text.erase(0, text.find(": ") + 2);
    for (const auto& [theirs, ours] : terms) {
      if (const std::size_t at = text.find(theirs); at != std::string::npos)
        text.replace(at, theirs.size(), ours);
    }
    return text;
  }

 private:
  void* take_pinned(const Tensor& t) {
    void* found = nullptr;
#if defined(WITH_GPU)
    found = t.numel() == 0 ? nullptr : pinned_address(t.data_ptr());
#endif
    if (t.numel() == 0) return found;
    if (found == nullptr)
      refuse("the tensors are on different devices, and one on the CPU is not pinned");
    pinned_.push_back(t);
    return found;
  }

  template <class F>
  static hb::status run_on_gpu([[maybe_unused]] std::int32_t index, [[maybe_unused]] F f) {
#if defined(WITH_GPU)
    if (&aoti_torch_get_current_cuda_stream != nullptr) {
      const torch::stable::accelerator::DeviceGuard guard(index);
      gpu_stream stream{};
      TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(index, &stream.handle));
      return f(stream);
    }
#endif
    throw std::runtime_error(
        "hipblit_torch was built without a GPU, or beside a PyTorch that had none; build it again");
  }

  std::optional<torch_dtype> wanted_;
  maybe_tensor result_;
  std::optional<device> device_;
  bool takes_pinned_ = false;
  tensors pinned_;
};

}  // namespace hipblit_torch
