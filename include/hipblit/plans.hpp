#pragma once

// The plans of the calls on views. All are one class template, which has `ok()`, `status()`,
// `tiling(on)`, and a `run` that takes the call's pointers and then `on`.

#include "hipblit/detail/work.hpp"

namespace hipblit {

/// `run(dst, on)`. It keeps a copy of the value.
using fill_plan = detail::moving_plan<detail::single_map, void*>;

/// Of a strided copy, a pad or a copy_make_border: `run(dst, src, on)`.
using copy_plan = detail::moving_plan<detail::single_map, void*, const void*>;
template <class Dst, class Src>
using convert_plan = detail::converting_plan<detail::single_map, Dst, Src, Dst*, const Src*>;

/// Of a concat, a concat_width or a stack: `run(dst, sources, on)`.
using concat_plan =
    detail::moving_plan<detail::any_list_map, void*, const pointer_list<const void>&>;
template <class Dst, class Src>
using convert_concat_plan =
    detail::converting_plan<detail::any_list_map, Dst, Src, Dst*, const pointer_list<const void>&>;

/// `run(outputs, src, on)`.
using split_plan =
    detail::moving_plan<detail::any_list_map, const pointer_list<void>&, const void*>;
template <class Dst, class Src>
using convert_split_plan =
    detail::converting_plan<detail::any_list_map, Dst, Src, const pointer_list<void>&, const Src*>;

/// `run(dst, sources, on)`.
using pad_and_stack_plan =
    detail::moving_plan<detail::any_list_map, void*, const pointer_list<const void>&>;
template <class Dst, class Src>
using convert_pad_and_stack_plan =
    detail::converting_plan<detail::any_list_map, Dst, Src, Dst*, const pointer_list<const void>&>;

/// Of a gather, a scatter, a pad_sequences or a pack_sequences: `run(dst, src, indices, on)`.
using indexed_plan =
    detail::moving_plan<detail::index_or_sequence_map, void*, const void*, const void*>;
template <class Dst, class Src>
using convert_indexed_plan =
    detail::converting_plan<detail::index_or_sequence_map, Dst, Src, Dst*, const Src*, const void*>;

/// `run(dst, src, origins, on)`.
using crop_batch_plan = detail::moving_plan<detail::crop_map, void*, const void*, const void*>;
template <class Dst, class Src>
using convert_crop_batch_plan =
    detail::converting_plan<detail::crop_map, Dst, Src, Dst*, const Src*, const void*>;

/// `run(dst, src, dst_indices, src_indices, on)`.
using copy_indexed_plan =
    detail::moving_plan<detail::index_pair_map, void*, const void*, const void*, const void*>;
template <class Dst, class Src>
using convert_copy_indexed_plan = detail::converting_plan<detail::index_pair_map, Dst, Src, Dst*,
                                                          const Src*, const void*, const void*>;

/// `run(packed, cache, block_table, offsets, on)`.
using gather_pages_plan =
    detail::moving_plan<detail::page_map, void*, const void*, const void*, const void*>;
template <class Dst, class Src>
using convert_gather_pages_plan =
    detail::converting_plan<detail::page_map, Dst, Src, Dst*, const Src*, const void*, const void*>;

namespace detail {

/// The plan of a one-shot call that has an array on the device. It compiles only that map's
/// kernels.
template <class Map>
using lookup_plan = moving_plan<Map, void*, const void*, const void*>;
template <class Map, class Dst, class Src>
using convert_lookup_plan = converting_plan<Map, Dst, Src, Dst*, const Src*, const void*>;

}  // namespace detail
}  // namespace hipblit
