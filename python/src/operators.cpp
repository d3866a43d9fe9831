// Registers the operators. A function `f(call, arguments...)` becomes `_f`, which returns a new
// tensor, and `_f_into`, which writes to `out`. _operator.py puts `f` and `f_into` round those.

#include <tuple>

#include "cache_operators.hpp"
#include "resizing_operators.hpp"

namespace hipblit_torch {
namespace {

using library = torch::stable::detail::StableLibrary;
using namespace std::string_literals;

/// The tensor that an operator writes: `given`, or the next of the `windows` in it.
Tensor written(const Tensor& given, const maybe_integers& windows, std::size_t& next) {
  bump_version(given);
  return windows ? take_window(given, *windows, next) : given;
}

/// Starts each message with the Python function's name. _operator.py knows bad input by the colon.
template <class F>
void attributed(const char* name, F f) {
  try {
    f();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(name + ": "s + error.what());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(name + " failed: "s + error.what());
  }
}

template <auto F>
struct forms;

template <class... Arguments, void (*F)(call&, Arguments...)>
struct forms<F> {
  static inline const char* name = nullptr;

  static Tensor returning(std::optional<torch_dtype> dtype, Arguments... arguments) {
    call own(dtype);
    attributed(name, [&] { F(own, arguments...); });
    return own.result();
  }

  /// It also writes its first so many `Others` of the arguments.
  template <std::size_t Others>
  static void writing(const Tensor& out, Arguments... arguments, const maybe_integers& windows) {
    attributed(name, [&] {
      std::size_t next = 0;
      call own(written(out, windows, next));
      run<Others>(own, windows, next, std::index_sequence_for<Arguments...>{}, arguments...);
    });
  }

 private:
  template <std::size_t Others, std::size_t... Places>
  static void run(call& own, const maybe_integers& windows, std::size_t& next,
                  std::index_sequence<Places...> /*places*/, Arguments... arguments) {
    const auto taken = [&](auto is_written, const auto& argument) -> decltype(auto) {
      if constexpr (decltype(is_written)::value) {
        return written(argument, windows, next);
      } else {
        return argument;
      }
    };
    // Braces, so that the windows are taken in order.
    const std::tuple<decltype(taken(std::bool_constant<(Places < Others)>{}, arguments))...> all{
        taken(std::bool_constant<(Places < Others)>{}, arguments)...};
    F(own, std::get<Places>(all)...);
  }
};

/// Defines the operators, or with `implements` gives them their kernels.
class registrar {
 public:
  registrar(library& target, bool implements) : library_(target), implements_(implements) {}

  template <auto F>
  void add(const char* name, const std::string& arguments) {
    add_returning<F>(name, arguments);
    add_writing<F>(name, arguments);
  }
  template <auto F>
  void add_returning(const char* name, const std::string& arguments) {
    forms<F>::name = name;
    add_operator("_"s + name, "(ScalarType? dtype, " + arguments + ") -> Tensor",
                 TORCH_BOX(&forms<F>::returning));
  }
  template <auto F>
  void add_writing(const char* name, const std::string& arguments) {
    add_writing_several<F, 1>(name, "Tensor(a!) out, " + arguments);
  }
  /// `arguments` start with the `Count` tensors that it writes.
  template <auto F, std::size_t Count>
  void add_writing_several(const char* name, const std::string& arguments) {
    forms<F>::name = name;
    add_operator("_"s + name + "_into", "(" + arguments + writing_end,
                 TORCH_BOX(&forms<F>::template writing<Count - 1>));
  }

 private:
  static constexpr const char* writing_end = ", SymInt[]? windows=None) -> ()";

  void add_operator(const std::string& name, const std::string& signature,
                    void (*kernel)(StableIValue*, std::uint64_t, std::uint64_t)) {
    implements_ ? library_.impl(name.c_str(), kernel) : library_.def((name + signature).c_str());
  }

  library& library_;
  bool implements_;
};

void add_operators(registrar all) {
  const std::string factors =
      "float[]? gain, Tensor? gain_tensor, float[]? bias, Tensor? bias_tensor";
  const std::string scaled = "Tensor x, Tensor scale, Tensor? zero_point";
  const std::string indexed =
      "Tensor indices, int[] dims, bool from_end, Tensor? scale, Tensor? zero_point";
  const std::string sequenced =
      "Tensor x, Tensor offsets, SymInt extent, bool right_aligned, float[]? value";

  all.add<copy>("copy", "Tensor x, " + factors + ", int? channel_dim");
  all.add<quantize<true>>("quantize", scaled);
  all.add<quantize<false>>("dequantize", scaled);
  all.add_returning<pad>("pad", "Tensor x, SymInt[] margins, int border, float[]? value");
  all.add<cat>("cat", "Tensor[] tensors, int dim");
  all.add<pad_and_stack>("pad_and_stack", "Tensor[] tensors, SymInt[]? size, float[]? value");
  all.add<crop>("crop", "Tensor x, Tensor origins, SymInt[] size, int border, float[]? value");
  all.add<gather>("gather", "Tensor x, " + indexed);
  all.add_writing<scatter>("scatter", "Tensor rows, " + indexed);
  all.add_writing_several<write_kv, 2>(
      "write_kv",
      "Tensor(a!) key_cache, Tensor(b!) value_cache, Tensor keys, Tensor values, Tensor slots, "
      "int[]? key_dims, int[]? value_dims, Tensor? key_scale, Tensor? value_scale, "
      "ScalarType? cache_dtype");
  all.add_writing<write_cache>(
      "write_cache",
      "Tensor rows, Tensor slots, int[]? dims, Tensor? scale, ScalarType? cache_dtype");
  all.add_writing_several<quantize_dynamic, 2>(
      "quantize_dynamic", "Tensor(a!) out, Tensor(b!) scales, Tensor x, int? rule");
  all.add_writing_several<scatter_dynamic, 2>(
      "scatter_dynamic",
      "Tensor(a!) out, Tensor(b!) scales, Tensor rows, Tensor indices, int[] dims, bool from_end, "
      "int? rule");
  all.add_writing_several<write_kv_dynamic, 4>(
      "write_kv_dynamic",
      "Tensor(a!) key_cache, Tensor(b!) value_cache, Tensor(c!) key_scales, "
      "Tensor(d!) value_scales, Tensor keys, Tensor values, Tensor slots, int[]? key_dims, "
      "int[]? value_dims, int? rule, ScalarType? cache_dtype");
  all.add_writing<copy_indexed>(
      "copy_indexed", "Tensor out_indices, Tensor x, Tensor indices, int[] dims, int? max_blocks");
  all.add<gather_pages>(
      "gather_pages",
      "Tensor cache, Tensor block_table, Tensor offsets, SymInt rows, int[] dims, Tensor? scale");
  all.add<sequences<false>>("pad_sequences", sequenced);
  all.add<sequences<true>>("pack_sequences", sequenced);
  all.add<resize>("resize",
                  "Tensor x, Tensor? chroma, int matrix, SymInt[] size, int filter, " + factors);
  all.add<crop_and_resize>("crop_and_resize",
                           "Tensor frames, Tensor? chroma, int matrix, Tensor boxes, "
                           "SymInt[] size, int filter, float[] fill, " +
                               factors);
  all.add<resize_and_stack>("resize_and_stack",
                            "Tensor[] images, int[] matrices, SymInt[] size, SymInt[]? placements, "
                            "int filter, float[] fill, bool after_conversion, " +
                                factors);
}

}  // namespace

STABLE_TORCH_LIBRARY(hipblit, m) { add_operators({m, false}); }
STABLE_TORCH_LIBRARY_IMPL(hipblit, CPU, m) { add_operators({m, true}); }
STABLE_TORCH_LIBRARY_IMPL(hipblit, CUDA, m) { add_operators({m, true}); }

}  // namespace hipblit_torch
