// cat and pad as PyTorch operators. Shapes are symbolic, so the same code serves torch.compile.

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/native/TypeProperties.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/scalar_tensor.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/library.h>

#include <hipblit/concat.hpp>
#include <hipblit/pad.hpp>

#if defined(WITH_GPU)
#include <c10/cuda/CUDAStream.h>
#endif

namespace hb = hipblit;

hb::status run_on_gpu(const hb::concat_plan&, void*, const hb::pointer_list<const void>&, void*);
hb::status run_on_gpu(const hb::copy_plan&, void*, const void*, void*);

namespace {

using at::Tensor;
using c10::SymInt;
using torch::autograd::AutogradContext, torch::autograd::variable_list;

hb::view<void> view_of(const Tensor& t) {
  return hb::untyped_view(const_cast<void*>(t.const_data_ptr()), t.itemsize(), t.sizes(),
                          t.strides());
}

template <class Plan, class Source>
void run(const Plan& plan, const Tensor& out, const Source& src) {
  hb::status result(hb::errc::invalid_argument, "this build of hipblit_torch lacks the device");
  if (out.is_cpu()) result = plan.run(out.data_ptr(), src, hb::host);
#if defined(WITH_GPU)
  if (out.is_cuda()) {
    const c10::DeviceGuard device(out.device());
    result = run_on_gpu(plan, out.data_ptr(), src, c10::cuda::getCurrentCUDAStream().stream());
  }
#endif
  TORCH_CHECK(result.ok(), result.message());
}

/// An input of shape [0] is left out, whatever the others' shape.
bool joins(const Tensor& t) { return t.dim() != 1 || t.sym_size(0) != 0; }

variable_list promoted(at::TensorList tensors) {
  TORCH_CHECK_VALUE(!tensors.empty(), "cat: there are no tensors");
  const at::ScalarType type = at::native::result_type(tensors);
  variable_list all = tensors.vec();
  for (Tensor& t : all) t = t.scalar_type() == type ? t : t.to(type);
  return all;
}

Tensor cat(at::TensorList tensors, std::int64_t dim) {
  variable_list parts = promoted(tensors);
  at::MemoryFormat format = parts[0].suggest_memory_format();
  for (const Tensor& t : parts) {
    TORCH_CHECK(t.device() == parts[0].device(), "cat: the tensors are on different devices");
    if (t.suggest_memory_format() != format) format = at::MemoryFormat::Contiguous;
  }
  const auto options = parts[0].options().memory_format(format);
  parts.erase(std::remove_if(parts.begin(), parts.end(), std::not_fn(joins)), parts.end());
  if (parts.empty()) return at::empty({0}, options);

  TORCH_CHECK(parts[0].dim() > 0, "cat: a tensor has no axes");
  dim = c10::maybe_wrap_dim(dim, parts[0].dim());
  c10::SymDimVector shape(parts[0].sym_sizes());
  shape[dim] = 0;
  for (const Tensor& t : parts) shape[dim] += t.sym_size(dim);
  Tensor out = at::empty_symint(shape, options);
  if (out.is_meta()) return out;

  c10::SmallVector<hb::view<const void>, 4> views;
  for (const Tensor& t : parts) views.emplace_back(view_of(t));
  const hb::view_list<const void> sources(views);
  run(hb::plan_concat(view_of(out), sources, static_cast<int>(dim)), out, sources.pointers());
  return out;
}

hb::border border_of(std::string_view mode, const std::optional<at::Scalar>& value,
                     const Tensor& x) {
  if (mode == "constant") {
    if (!value) return hb::border::constant;
    return hb::constant_bytes(at::scalar_tensor(*value, x.dtype()).const_data_ptr(), x.itemsize());
  }
  TORCH_CHECK(!value || value->equal(0), "pad: mode ", mode, " takes no value");
  if (mode == "reflect") return hb::border::reflect101;
  if (mode == "replicate") return hb::border::replicate;
  TORCH_CHECK(mode == "circular", "pad: there is no mode ", mode);
  return hb::border::wrap;
}

/// `margins` are pairs, from the last axis backwards.
Tensor pad(const Tensor& x, c10::SymIntArrayRef margins, std::string_view mode,
           const std::optional<at::Scalar>& value) {
  const auto pairs = static_cast<int>(margins.size() / 2);
  TORCH_CHECK(margins.size() % 2 == 0 && pairs <= x.dim(), "pad: ", margins.size(),
              " margins do not fit ", x.dim(), " axes");
  c10::SymDimVector shape(x.sym_sizes());
  for (int i = 0; i < 2 * pairs; ++i) {
    const SymInt extent = x.sym_size(-1 - i / 2);
    TORCH_CHECK(
        (mode != "reflect" || margins[i] < extent) && (mode != "circular" || margins[i] <= extent),
        "pad: the margin ", margins[i], " is too wide for ", mode, " on extent ", extent);
    shape[shape.size() - 1 - i / 2] += margins[i];
  }
  Tensor out = at::empty_symint(shape, x.options().memory_format(x.suggest_memory_format()));
  if (out.is_meta()) return out;

  hb::view<void> src = view_of(x);
  hb::dims before = c10::DimVector(x.dim());
  hb::dims after = before;
  for (int i = 0; i < pairs && src.status().ok(); ++i) {
    const int axis = src.rank() - 1 - i;
    before[axis] = margins[2 * i].expect_int();
    after[axis] = margins[2 * i + 1].expect_int();
    if (mode != "circular") continue;
    // PyTorch crops before it wraps, and hipblit after.
    const auto crop = [](std::int64_t& margin) {
      return -std::min<std::int64_t>(std::exchange(margin, std::max<std::int64_t>(margin, 0)), 0);
    };
    src = src.slice(axis, crop(before[axis]), src.extent(axis) - crop(after[axis]));
  }
  run(hb::plan_pad(view_of(out), src, before, after, border_of(mode, value, x)), out, src.data());
  return out;
}

// Gradients are written in C++, since Python's would cost more than the rest of a call.

template <auto& Function, class... Arguments>
Tensor dispatch(const char* name, Arguments&&... arguments) {
  static const auto op = c10::Dispatcher::singleton()
                             .findSchemaOrThrow(name, "")
                             .typed<std::remove_reference_t<decltype(Function)>>();
  return op.call(std::forward<Arguments>(arguments)...);
}

bool has_gradient(const Tensor& t) { return t.requires_grad() || t._fw_grad(0).defined(); }

struct cat_function : torch::autograd::Function<cat_function> {
  static Tensor forward(AutogradContext* context, at::TensorList tensors, std::int64_t dim) {
    const at::AutoDispatchBelowADInplaceOrView below;
    Tensor out = dispatch<cat>("hipblit::cat", tensors, dim);
    std::vector<SymInt> sizes;
    for (const Tensor& t : tensors) sizes.push_back(joins(t) ? t.sym_size(dim) : -1);
    context->saved_data = {{"sizes", sizes}, {"dim", dim}};
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    variable_list parts;
    SymInt start = 0;
    for (const SymInt& size : context->saved_data["sizes"].toSymIntVector()) {
      parts.push_back(
          size < 0 ? gradients[0].new_empty({0})
                   : gradients[0].narrow_symint(context->saved_data["dim"].toInt(), start, size));
      start += size.max(0);
    }
    parts.emplace_back();
    return parts;
  }
};

struct pad_function : torch::autograd::Function<pad_function> {
  static Tensor forward(AutogradContext* context, const Tensor& x, c10::SymIntArrayRef margins,
                        std::string_view mode, const std::optional<at::Scalar>& value) {
    const at::AutoDispatchBelowADInplaceOrView below;
    context->saved_data = {{"margins", margins.vec()}, {"mode", std::string(mode)}};
    return dispatch<pad>("hipblit::pad", x, margins, mode, value);
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    std::vector<SymInt> margins = context->saved_data["margins"].toSymIntVector();
    const std::string mode = context->saved_data["mode"].toStringRef();
    Tensor sum = gradients[0];
    if (mode == "constant") {
      for (SymInt& margin : margins) margin = -margin;
      return {dispatch<pad>("hipblit::pad", sum, margins, mode, std::nullopt), {}, {}, {}};
    }
    // On each axis, padding the indices tells where each gradient belongs.
    for (std::int64_t axis = sum.dim() - 1, i = 0; i < static_cast<std::int64_t>(margins.size());
         --axis, i += 2) {
      c10::SymDimVector shape(sum.sym_sizes());
      shape[axis] = shape[axis] - margins[i] - margins[i + 1];
      const Tensor indices = at::arange(shape[axis], sum.options().dtype(at::kLong));
      const Tensor sources = dispatch<pad>("hipblit::pad", indices,
                                           c10::SymIntArrayRef(&margins[i], 2), mode, std::nullopt);
      sum = sum.new_zeros_symint(shape).index_add(axis, sources, sum);
    }
    return {sum, {}, {}, {}};
  }
};

Tensor cat_with_gradient(at::TensorList tensors, std::int64_t dim) {
  if (std::any_of(tensors.begin(), tensors.end(), has_gradient))
    return cat_function::apply(at::TensorList(promoted(tensors)), dim);
  const at::AutoDispatchBelowADInplaceOrView below;
  return dispatch<cat>("hipblit::cat", tensors, dim);
}

Tensor pad_with_gradient(const Tensor& x, c10::SymIntArrayRef margins, std::string_view mode,
                         const std::optional<at::Scalar>& value) {
  if (has_gradient(x)) return pad_function::apply(x, margins, mode, value);
  const at::AutoDispatchBelowADInplaceOrView below;
  return dispatch<pad>("hipblit::pad", x, margins, mode, value);
}

}  // namespace

TORCH_LIBRARY(hipblit, m) {
  m.def("cat(Tensor[] tensors, int dim=0) -> Tensor");
  m.def("pad(Tensor input, SymInt[] pad, str mode='constant', Scalar? value=None) -> Tensor");
  m.impl("cat", c10::DispatchKey::CompositeExplicitAutograd, cat);
  m.impl("pad", c10::DispatchKey::CompositeExplicitAutograd, pad);
  m.impl("cat", c10::DispatchKey::Autograd, cat_with_gradient);
  m.impl("pad", c10::DispatchKey::Autograd, pad_with_gradient);
}
