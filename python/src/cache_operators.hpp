#pragma once

// The operators of a paged cache, and those that compute their scales. A rule is the number of an
// `hb::scale_rule`.

#include "moving_operators.hpp"

namespace hipblit_torch {

using maybe_rule = std::optional<std::int64_t>;

/// `to`, whose conversion writes `scales`.
template <class On>
transfer computing(transfer to, const output& scales, maybe_rule rule) {
  to.how = page_calls<On>::computing(
      scales, rule ? std::optional(static_cast<hb::scale_rule>(*rule)) : std::nullopt);
  return to;
}

/// The scales of codes that are made from a dtype. A wrong dtype is the library's bad argument, but
/// Python's TypeError.
inline output scales_for(call& own, const Tensor& scales, hb::dtype codes, torch_dtype from) {
  const output found = as_scales<void>(own.view(scales));
  hb::detail::conversion_options options;
  options.operands[hb::detail::scale_operand] = raw(found);
  const hb::status fits = hb::detail::check_computed_types(options, codes, number_type(from));
  if (!fits.ok())
    refuse_dtype("{}", call::in_python_terms(hb::detail::attributed("", fits)).c_str());
  return found;
}

inline void quantize_dynamic(call& own, const Tensor& scales, const Tensor& x, maybe_rule rule) {
  const typed_view src = own.view(x);
  const transfer to{own.view(own.result()), {}, {}};
  const output written = scales_for(own, scales, to.dst.type(), src.held);
  const hb::dims none = no_margins(src.rank());
  own.run([&](auto on) {
    using On = decltype(on);
    return single_calls<On>::pad(computing<On>(to, written, rule), src, none, none, on);
  });
}

inline void scatter_dynamic(call& own, const Tensor& scales, const Tensor& rows,
                            const Tensor& indices, const integers& dims, bool from_end,
                            maybe_rule rule) {
  const typed_view src = own.view(rows);
  const input array = own.view(indices);
  const transfer to{own.view(own.result()), {}, {}};
  const output written = scales_for(own, scales, to.dst.type(), src.held);
  const hb::axes along = axes_of(dims, to.dst.rank());
  own.run([&](auto on) {
    using On = decltype(on);
    return indexed_calls<On>::take(computing<On>(to, written, rule), src, array, along, true,
                                   from_end, on);
  });
}

/// The keys or the values of a write_kv.
struct cache_write {
  transfer to;
  input rows;
  hb::axes along;

  /// With `computes`, `to` is left without its conversion.
  cache_write(call& own, const Tensor& cache, const Tensor& given, const input& slots,
              const maybe_integers& dims, const maybe_tensor& given_scale,
              std::optional<torch_dtype> cache_dtype, bool computes = false) {
    const typed_view src = own.view(given);
    std::optional<input> scale = view_if(own, given_scale);
    check_cache_dtype(dtype_of(cache), src.held, scale || computes, cache_dtype);
    const typed_view dst = own.view(cache, cache_dtype);
    if (dims) along = axes_of(*dims, dst.rank());
    for (int k = 0; !dims && k < std::max(dst.rank() - src.rank() + slots.rank(), 1); ++k)
      along.push_back(k);

    // An engine pads its keys and values to the size of a captured graph, but not its slots.
    int tokens = 0;
    for (int k = 0; k < along[0]; ++k) tokens += has_axis(along, k) ? 0 : 1;
    rows = src;
    if (slots.rank() == 1 && src.extent(tokens) > slots.size()) {
      rows = src.slice(tokens, 0, slots.size());
      if (scale && scale->extent(tokens - src.rank()) == src.extent(tokens))
        scale = scale->slice(tokens - src.rank(), 0, slots.size());
    }
    to = computes ? transfer{dst, {}, {}} : transfer_to(dst, src.held, scale, {});
  }

 private:
  /// Engines hold 8-bit floats in tensors of uint8, so a cache of integers may not mean integers.
  static void check_cache_dtype(torch_dtype held, torch_dtype from, bool has_scale,
                                std::optional<torch_dtype> said) {
    if (said) {
      if (number_type(*said) != hb::dtype::unknown &&
          format_of(*said).bytes == format_of(held).bytes)
        return;
      refuse("cache_dtype is {}, which a cache of {} cannot hold", name_of(*said), name_of(held));
    }
    if (format_of(held).integer && format_of(from).kind == hb::detail::number_kind::floating &&
        (!has_scale || number_type(held) == hb::dtype::uint8)) {
      refuse(
          "the cache holds {} and the rows {}, with {} scale; say with cache_dtype= what the "
          "cache's bytes are",
          name_of(held), name_of(from), has_scale ? "a" : "no");
    }
  }
};

/// One half of a write_kv, for when a compiled program cannot write both at once.
inline void write_cache(call& own, const Tensor& rows, const Tensor& slots,
                        const maybe_integers& dims, const maybe_tensor& scale,
                        std::optional<torch_dtype> cache_dtype) {
  const input array = own.view(slots);
  const cache_write half(own, own.result(), rows, array, dims, scale, cache_dtype);
  own.run([&](auto on) {
    return indexed_calls<decltype(on)>::take(half.to, half.rows, array, half.along, true, false,
                                             on);
  });
}

inline void write_kv(call& own, const Tensor& value_cache, const Tensor& keys, const Tensor& values,
                     const Tensor& slots, const maybe_integers& key_dims,
                     const maybe_integers& value_dims, const maybe_tensor& key_scale,
                     const maybe_tensor& value_scale, std::optional<torch_dtype> cache_dtype) {
  const input array = own.view(slots);
  const cache_write first(own, own.result(), keys, array, key_dims, key_scale, cache_dtype);
  const cache_write second(own, value_cache, values, array, value_dims ? value_dims : key_dims,
                           value_scale, cache_dtype);
  own.run([&](auto on) {
    return indexed_calls<decltype(on)>::scatter_pair(
        {first.to, second.to}, {first.rows, second.rows}, array, {first.along, second.along}, on);
  });
}

inline void write_kv_dynamic(call& own, const Tensor& value_cache, const Tensor& key_scales,
                             const Tensor& value_scales, const Tensor& keys, const Tensor& values,
                             const Tensor& slots, const maybe_integers& key_dims,
                             const maybe_integers& value_dims, maybe_rule rule,
                             std::optional<torch_dtype> cache_dtype) {
  const input array = own.view(slots);
  const cache_write first(own, own.result(), keys, array, key_dims, {}, cache_dtype, true);
  const cache_write second(own, value_cache, values, array, value_dims ? value_dims : key_dims, {},
                           cache_dtype, true);
  const output scales[] = {scales_for(own, key_scales, first.to.dst.type(), dtype_of(keys)),
                           scales_for(own, value_scales, second.to.dst.type(), dtype_of(values))};
  own.run([&](auto on) {
    using On = decltype(on);
    return indexed_calls<On>::scatter_pair(
        {computing<On>(first.to, scales[0], rule), computing<On>(second.to, scales[1], rule)},
        {first.rows, second.rows}, array, {first.along, second.along}, on);
  });
}

inline void copy_indexed(call& own, const Tensor& out_indices, const Tensor& x,
                         const Tensor& indices, const integers& dims,
                         std::optional<std::int64_t> max_blocks) {
  own.take_pinned_among({own.result(), out_indices, x, indices});
  const typed_view dst = own.view(own.result()), src = own.view(x);
  const input to = own.view(out_indices), from = own.view(indices);
  if (dst.held != src.held)
    refuse_dtype("out holds {}, but x holds {}", name_of(dst.held), name_of(src.held));
  if (max_blocks && *max_blocks < 1)
    refuse("max_blocks is {}, but must be at least 1", *max_blocks);
  std::optional<int> limit;
  if (max_blocks) limit = static_cast<int>(std::min<std::int64_t>(*max_blocks, INT32_MAX));
  const hb::axes along = axes_of(dims, dst.rank());
  own.run([&](auto on) {
    return page_calls<decltype(on)>::copy_indexed(dst, src, to, from, along, limit, on);
  });
  own.hold_pinned();
}

inline void gather_pages(call& own, const Tensor& cache, const Tensor& block_table,
                         const Tensor& offsets, std::int64_t rows, const integers& dims,
                         const maybe_tensor& scale) {
  const typed_view src = own.view(cache);
  const input table = own.view(block_table), ends = own.view(offsets);
  const hb::axes along = axes_of(dims, src.rank());
  hb::dims shape{rows};
  for (int k = 0; k < src.rank(); ++k) {
    if (!has_axis(along, k)) shape.push_back(src.extent(k));
  }
  const bool is_new = !own.has_out();
  const typed_view dst =
      own.converted_destination(shape, src.held, scale ? aoti_torch_dtype_float32() : src.held);
  const transfer to = transfer_to(dst, src.held, view_if(own, scale), {});
  own.run([&](auto on) {
    return page_calls<decltype(on)>::gather_pages(to, src, table, ends, along, is_new, on);
  });
}

}  // namespace hipblit_torch
