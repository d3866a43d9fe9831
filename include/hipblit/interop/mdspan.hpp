#pragma once

#include <type_traits>

#include "hipblit/view.hpp"

namespace hipblit {

/// A view of a `std::mdspan`, or of anything with its `data_handle`, `rank`, `extent` and `stride`.
template <class Mdspan>
auto from_mdspan(const Mdspan& span) {
  static_assert(std::is_pointer_v<std::decay_t<decltype(span.data_handle())>>,
                "hipblit: the mdspan's data handle must be a pointer");
  static_assert(Mdspan::is_always_strided(), "hipblit: the mdspan's layout must be strided");
  dims shape;
  dims strides;
  if constexpr (Mdspan::rank() > 0) {
    for (decltype(span.rank()) axis = 0; axis < span.rank(); ++axis) {
      shape.push_back(span.extent(axis));
      strides.push_back(span.stride(axis));
    }
  }
  return view(span.data_handle(), shape, strides);
}

}  // namespace hipblit
