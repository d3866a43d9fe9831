#pragma once

#include <type_traits>
#include <utility>

#include "hipblit/view.hpp"

namespace hipblit {
namespace detail {

/// Whether an mdspan's accessor gives the elements themselves, and not values made from them.
template <class Mdspan, class = void>
inline constexpr bool has_plain_access = true;
template <class Mdspan>
inline constexpr bool has_plain_access<Mdspan, std::void_t<typename Mdspan::reference>> =
    std::is_same_v<std::decay_t<typename Mdspan::reference>,
                   std::decay_t<decltype(*std::declval<Mdspan>().data_handle())>> &&
    std::is_lvalue_reference_v<typename Mdspan::reference>;

}  // namespace detail

/// A view of a `std::mdspan`, or of anything with its `data_handle`, `rank`, `extent` and `stride`.
template <class Mdspan>
auto from_mdspan(const Mdspan& span) {
  static_assert(std::is_pointer_v<std::decay_t<decltype(span.data_handle())>>,
                "hipblit: the mdspan's data handle must be a pointer");
  static_assert(detail::has_plain_access<Mdspan>,
                "hipblit: the mdspan's accessor computes its values, as a scaling one does, and a "
                "copy of its memory would not");
  using result = decltype(view(span.data_handle(), dims()));
  if constexpr (!Mdspan::is_always_strided()) {
    if (!span.is_strided()) {
      return detail::view_of<result>(
          {0, detail::geometry::flawed(errc::invalid_argument,
                                       "is an mdspan whose layout is not strided")});
    }
  }
  dims shape;
  dims strides;
  if constexpr (Mdspan::rank() > 0) {
    for (decltype(span.rank()) axis = 0; axis < span.rank(); ++axis) {
      shape.push_back(span.extent(axis));
      strides.push_back(span.stride(axis));
    }
  }
  return result(span.data_handle(), shape, strides);
}

}  // namespace hipblit
