#pragma once

// How a call reads a view of integers that only its kernel sees. They may be of any type, and any
// value is safe.

#include "hipblit/dims.hpp"
#include "hipblit/view.hpp"

namespace hipblit {

/// The axes that one index counts through, as if they were merged, the last fastest. On the other
/// side, the indices' axes stand in place of the first, and the rest are gone.
struct axes : dims {
  using dims::dims;
};

namespace detail {

/// A parameter that is a view, or one that is marked to be counted from the end. `Kind` keeps
/// indices and offsets apart.
template <class Kind>
struct marked_view {
  view<const void> entries;
  bool from_end = false;

  template <class T>
  marked_view(const view<T>& given, bool is_marked = false) : entries(given), from_end(is_marked) {}
  /// As a `view<const void>` is made from a braced list.
  marked_view(const void* data, dtype held, const dims& shape) : entries(data, held, shape) {}
  marked_view(const void* data, dtype held, const dims& shape, const dims& strides)
      : entries(data, held, shape, strides) {}
};

using indices_view = marked_view<struct index_kind>;
using offsets_view = marked_view<struct offset_kind>;

}  // namespace detail

/// -n to -1 count from the end, as in Python and ONNX. Other indices are taken as usual.
inline detail::indices_view from_end(const view<const void>& indices) { return {indices, true}; }

/// A sequence ends where its row of the batch ends, and one that is too long keeps its last rows.
inline detail::offsets_view right_aligned(const view<const void>& offsets) {
  return {offsets, true};
}

}  // namespace hipblit
