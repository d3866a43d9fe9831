#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/element_type.hpp"
#include "hipblit/detail/support/geometry.hpp"
#include "hipblit/detail/support/internal.hpp"
#include "hipblit/detail/support/reshape.hpp"
#include "hipblit/dims.hpp"
#include "hipblit/dtype.hpp"
#include "hipblit/layout.hpp"
#include "hipblit/status.hpp"

namespace hipblit {
namespace detail {

/// A view without its type.
struct raw_view {
  address data = 0;
  geometry form = geometry::flawed(errc::invalid_argument, "was never given a pointer and a shape");
  dtype type = dtype::unknown;
  int device = -1;       ///< the GPU whose memory it is, if an adapter said so
  bool is_bits = false;  ///< made from a size alone, so it may be copied to or from any type
};

template <class T>
constexpr std::int64_t element_bytes_of() {
  static_assert(!std::is_void_v<T>,
                "hipblit: make a view<void> with a dtype, or with untyped_view(pointer, "
                "element_bytes, shape)");
  static_assert(std::is_void_v<T> || std::is_trivially_destructible_v<T>,
                "hipblit: elements are copied as bytes, which this type does not allow");
  return sizeof(std::conditional_t<std::is_void_v<T>, char, T>);
}

}  // namespace detail

/// A pointer, extents and strides. It owns nothing, and is used on the host.
///
/// `T` is any type that can be copied as bytes, or `void` when the size is known only at run time.
/// Nothing here fails: a bad shape or slice is kept, and reported by the call that gets the view.
/// A negative axis counts from the end.
template <class T>
class view {
 public:
  using element_type = T;

  view() = default;

  /// Packed, outermost axis first.
  view(T* data, const dims& shape)
      : raw_{detail::address_of(data),
             detail::geometry::packed(detail::element_bytes_of<T>(), shape), dtype_of<T>} {}

  /// With strides in elements: 0 broadcasts, and a negative one flips.
  view(T* data, const dims& shape, const dims& strides)
      : raw_{detail::address_of(data),
             detail::geometry::strided(detail::element_bytes_of<T>(), shape, strides,
                                       detail::element_bytes_of<T>()),
             dtype_of<T>} {}

  /// For `view<void>`: packed elements of a type that is known only at run time.
  view(T* data, dtype held, const dims& shape)
      : raw_{detail::address_of(data), detail::geometry::packed(bytes_of(held), shape), held} {}

  /// The same with strides in elements.
  view(T* data, dtype held, const dims& shape, const dims& strides)
      : raw_{detail::address_of(data),
             detail::geometry::strided(bytes_of(held), shape, strides, bytes_of(held)), held} {}

  /// Adds const, or becomes a `view<void>`, which still knows its `type()`.
  template <class U, std::enable_if_t<std::is_same_v<const U, T> ||
                                          (std::is_void_v<T> && std::is_convertible_v<U*, T*>),
                                      int> = 0>
  view(const view<U>& other) : raw_(raw(other)) {}

  friend const detail::raw_view& raw(const view& typed) { return typed.raw_; }

  /// The element whose indices are all 0.
  [[nodiscard]] T* data() const { return detail::pointer_to<T>(raw_.data); }
  [[nodiscard]] int rank() const { return form().rank(); }
  [[nodiscard]] const dims& shape() const { return form().shape; }
  /// In bytes, since a pitch need not be a whole number of elements. All 0 in an empty view.
  [[nodiscard]] const dims& byte_strides() const { return form().strides; }
  /// 0 for an axis that the view lacks.
  [[nodiscard]] std::int64_t extent(int axis) const {
    return detail::resolve_axis(axis, rank()) ? shape()[axis] : 0;
  }
  /// The number of elements.
  [[nodiscard]] std::int64_t size() const { return form().size; }
  [[nodiscard]] std::int64_t element_bytes() const { return form().element_bytes; }
  [[nodiscard]] dtype type() const { return raw_.type; }
  /// What a call would say of this view.
  hipblit::status status() const { return form().validate({"the view"}); }

  /// Every `step`-th index from `begin` up to `end` on one axis.
  [[nodiscard]] view slice(int axis, std::int64_t begin, std::int64_t end,
                           std::int64_t step = 1) const {
    if (!has(axis)) return lacking(axis);
    if (begin < 0 || end < begin || end > shape()[axis]) {
      return flawed("is the slice [{}, {}) of an axis of extent {}", begin, end, shape()[axis]);
    }
    if (step < 1) return flawed("is a slice with step {}; use a positive one, and flip", step);
    dims extents = shape();
    dims strides = byte_strides();
    extents[axis] = begin == end ? 0 : (end - begin - 1) / step + 1;
    if (extents[axis] > 1) strides[axis] *= step;
    return moved(begin == end ? 0 : begin * byte_strides()[axis], form().with(extents, strides));
  }

  /// One index of an axis, which is then dropped.
  [[nodiscard]] view select(int axis, std::int64_t index) const {
    if (!has(axis)) return lacking(axis);
    if (index < 0 || index >= shape()[axis]) {
      return flawed("selects index {} of an axis of extent {}", index, shape()[axis]);
    }
    return moved(index * byte_strides()[axis], form().without_axis(axis));
  }

  /// One axis reversed.
  [[nodiscard]] view flip(int axis) const {
    if (!has(axis)) return lacking(axis);
    dims strides = byte_strides();
    strides[axis] = -strides[axis];
    return moved((shape()[axis] - 1) * byte_strides()[axis], form().with(shape(), strides));
  }

  /// Axis i of the result is axis `order[i]` of this view.
  [[nodiscard]] view permute(const dims& order) const {
    if (order.rank() != rank()) {
      return flawed("permutes {} axes of a view that has {}", order.rank(), rank());
    }
    dims extents;
    dims strides;
    bool taken[max_rank] = {};
    for (const std::int64_t entry : order) {
      if (entry < -rank() || entry >= rank()) return lacking(entry);
      const int axis = detail::to_int(entry < 0 ? entry + rank() : entry);
      if (taken[axis]) return flawed("has axis {} twice in its permutation", axis);
      taken[axis] = true;
      extents.push_back(shape()[axis]);
      strides.push_back(byte_strides()[axis]);
    }
    return moved(0, form().with(extents, strides));
  }

  /// With a new axis of extent 1, which is `axis` of the result.
  [[nodiscard]] view unsqueeze(int axis) const {
    if (!detail::resolve_axis(axis, rank() + 1)) return lacking(axis);
    return moved(0, form().with_axis(axis));
  }

  /// The same elements in the same order under another shape, in which one extent may be -1. Axes
  /// can always be split, but merge only where their strides continue each other.
  [[nodiscard]] view reshape(const dims& target) const {
    return moved(0, detail::reshaped(form(), target));
  }

  /// Repeated to fill `target`, by NumPy's rule: last axes match, and an extent of 1 stretches.
  [[nodiscard]] view broadcast(const dims& target) const {
    const int added = target.rank() - rank();
    if (added < 0) return flawed("broadcasts {} axes to {}", rank(), target.rank());
    dims strides = target;
    for (int axis = 0; axis < detail::lesser(target.rank(), max_rank); ++axis) {
      const std::int64_t own = axis < added ? 1 : shape()[axis - added];
      if (own != 1 && own != target[axis]) {
        return flawed("broadcasts extent {} to {} on axis {}", own, target[axis], axis);
      }
      strides[axis] = own == 1 ? 0 : byte_strides()[axis - added];
    }
    return moved(0, form().with(target, strides));
  }

 private:
  friend detail::internal;
  explicit view(const detail::raw_view& erased) : raw_(erased) {
    if (!std::is_void_v<T>) raw_.type = dtype_of<T>;
  }

  static std::int64_t bytes_of(dtype held) {
    static_assert(std::is_void_v<T>, "hipblit: only a view<void> takes a dtype");
    return detail::number_format::of(held).bytes;
  }

  [[nodiscard]] const detail::geometry& form() const { return raw_.form; }
  bool has(int& axis) const { return detail::resolve_axis(axis, rank()); }

  // A null pointer stays null, and the first defect is the one that is reported.
  [[nodiscard]] view moved(std::int64_t offset, const detail::geometry& result) const {
    detail::address data = 0;
    if (raw_.data == 0 || __builtin_add_overflow(raw_.data, offset, &data)) data = 0;
    return form().ok() ? view(detail::raw_view{data, result, raw_.type, raw_.device, raw_.is_bits})
                       : *this;
  }
  [[nodiscard]] view flawed(const char* text, std::int64_t a, std::int64_t b = 0,
                            std::int64_t c = 0) const {
    return moved(0, detail::geometry::flawed(errc::invalid_argument, text, a, b, c));
  }
  [[nodiscard]] view lacking(std::int64_t axis) const {
    return flawed("uses axis {} of a view of rank {}", axis, rank());
  }

  detail::raw_view raw_;
};

namespace detail {

template <class View>
View view_of(const raw_view& erased) {
  return internal::make<View>(erased);
}

// Not std::conditional on a variable template: nvcc repeats a type as it was first spelled, and
// GCC 12 rejects that spelling inside a user's template.
template <class T>
struct void_like {
  using type = void;
};
template <class T>
struct void_like<const T> {
  using type = const void;
};

template <class T>
using untyped = view<typename void_like<T>::type>;

template <class T>
untyped<T> view_of_bits(T* data, const geometry& form) {
  return view_of<untyped<T>>({address_of(data), form, dtype::unknown, -1, true});
}

inline geometry pitched(std::int64_t element_bytes, const dims& shape, layout order,
                        std::size_t pitch_bytes) {
  if (!is_layout(order))
    return geometry::flawed(errc::invalid_argument, "has {} for a layout", to_int(order));
  if (!image_axes::accepts(shape.rank()))
    return geometry::flawed(errc::shape_mismatch, image_axes::bad_rank, shape.rank());
  return geometry::packed(element_bytes, shape, image_axes::of(order, shape.rank()).height,
                          dims{pitch_bytes}[0]);
}

}  // namespace detail

/// A view with strides in bytes.
template <class T>
view<T> byte_strided_view(T* data, const dims& shape, const dims& byte_strides) {
  return detail::view_of<view<T>>(
      {detail::address_of(data),
       detail::geometry::strided(detail::element_bytes_of<T>(), shape, byte_strides, 1)});
}

/// Images whose rows are `pitch_bytes` apart, as `hipMallocPitch` makes them.
template <class T>
view<T> pitched_view(T* data, const dims& shape, layout order, std::size_t pitch_bytes) {
  return detail::view_of<view<T>>(
      {detail::address_of(data),
       detail::pitched(detail::element_bytes_of<T>(), shape, order, pitch_bytes)});
}

/// The same for a dtype.
template <class T>
detail::untyped<T> pitched_view(T* data, dtype held, const dims& shape, layout order,
                                std::size_t pitch_bytes) {
  const int bytes = detail::number_format::of(held).bytes;
  return detail::view_of<detail::untyped<T>>(
      {detail::address_of(data), detail::pitched(bytes, shape, order, pitch_bytes), held});
}

/// A packed `view<void>` or `view<const void>` of bits, which can be copied to or from any type of
/// their size.
template <class T>
detail::untyped<T> untyped_view(T* data, std::size_t element_bytes, const dims& shape) {
  return detail::view_of_bits(data, detail::geometry::packed(dims{element_bytes}[0], shape));
}

/// The same with strides in elements.
template <class T>
detail::untyped<T> untyped_view(T* data, std::size_t element_bytes, const dims& shape,
                                const dims& strides) {
  const std::int64_t bytes = dims{element_bytes}[0];
  return detail::view_of_bits(data, detail::geometry::strided(bytes, shape, strides, bytes));
}

/// The same with strides in bytes.
template <class T>
detail::untyped<T> byte_strided_view(T* data, std::size_t element_bytes, const dims& shape,
                                     const dims& byte_strides) {
  return detail::view_of_bits(
      data, detail::geometry::strided(dims{element_bytes}[0], shape, byte_strides, 1));
}

/// A `view<void>` or `view<const void>` of a dtype, with strides in bytes.
template <class T>
detail::untyped<T> byte_strided_view(T* data, dtype held, const dims& shape,
                                     const dims& byte_strides) {
  const int bytes = detail::number_format::of(held).bytes;
  return detail::view_of<detail::untyped<T>>(
      {detail::address_of(data), detail::geometry::strided(bytes, shape, byte_strides, 1), held});
}

namespace detail {

/// The compile-time checks of a call that moves `Src` elements into `Dst` elements.
template <class Dst, class Src>
constexpr void require_movable() {
  static_assert(!std::is_const_v<Dst>,
                "hipblit: the destination is a view of const. Are the arguments swapped? "
                "Destinations come first");
  static_assert(std::is_void_v<Dst> || std::is_void_v<Src> || std::is_same_v<const Dst, const Src>,
                "hipblit: the element types differ. hipblit::convert changes the type");
}

/// The type for a constant beside a view's elements. A view of bits takes the `other` view's.
template <class T>
element_type element_type_of(const view<T>& any, dtype other = dtype::unknown) {
  if (!raw(any).is_bits) return element_type::of<T>(any.element_bytes(), any.type());
  if (number_format::of(other).bytes == any.element_bytes())
    return element_type::of<void>(any.element_bytes(), other);
  return element_type::bits(any.element_bytes());
}

/// A destination's pointer, even if require_movable has refused it: one message is enough.
template <class T>
void* output(const view<T>& dst) {
  return pointer_to<void>(raw(dst).data);
}

}  // namespace detail
}  // namespace hipblit
