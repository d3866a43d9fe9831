#pragma once

// Parameter types for lists. Each borrows a braced list or a contiguous container for the length of
// a call, so do not keep one in a variable.

#include <array>  // for std::data and its like; <iterator> is slow to compile
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "hipblit/detail/support/internal.hpp"
#include "hipblit/view.hpp"

namespace hipblit {
namespace detail {

/// Items of any type, each read as a `Value`.
template <class Value>
class any_list {
 public:
  any_list(const void* items, std::int64_t size, Value (*read)(const void*, std::int64_t))
      : items_(items), size_(size), read_(read) {}

  template <class Item, class Reader>
  any_list(const Item* items, std::size_t size, Reader /*reader*/)
      : items_(items),
        size_(static_cast<std::int64_t>(size)),
        read_([](const void* all, std::int64_t i) -> Value {
          return Reader::read(static_cast<const Item*>(all)[i]);
        }) {}

  [[nodiscard]] std::int64_t size() const { return size_; }
  Value operator[](std::int64_t i) const { return read_(items_, i); }

 private:
  const void* items_;
  std::int64_t size_;
  Value (*read_)(const void*, std::int64_t);
};

template <class Range>
using item_of =
    std::remove_cv_t<std::remove_pointer_t<decltype(std::data(std::declval<const Range&>()))>>;

struct as_raw_view {
  static const raw_view& read(const raw_view& item) { return item; }
  template <class T>
  static const raw_view& read(const view<T>& item) {
    return raw(item);
  }
};

struct as_address {
  static address read(const void* item) { return address_of(item); }
  template <class View, std::enable_if_t<std::is_class_v<View>, int> = 0>
  static address read(const View& item) {
    return as_raw_view::read(item).data;
  }
};

using raw_view_list = any_list<const raw_view&>;
using address_list = any_list<address>;

}  // namespace detail

/// A list of values.
template <class T>
class list {
 public:
  list(std::initializer_list<T> items) : list(items.begin(), items.size()) {}
  template <class Range, std::enable_if_t<std::is_same_v<detail::item_of<Range>, T>, int> = 0>
  list(const Range& items) : list(std::data(items), std::size(items)) {}
  list(const T* items, std::size_t size) : items_(items), size_(static_cast<std::int64_t>(size)) {}

  [[nodiscard]] std::int64_t size() const { return size_; }
  const T& operator[](std::int64_t i) const { return items_[i]; }

 private:
  const T* items_;
  std::int64_t size_;
};

/// A list of pointers, as plans take them. `Void` is `void` or `const void`.
template <class Void>
class pointer_list {
 public:
  pointer_list(std::initializer_list<Void*> items)
      : items_(items.begin(), items.size(), detail::as_address{}) {}
  template <class Range,
            std::enable_if_t<std::is_convertible_v<detail::item_of<Range>, Void*>, int> = 0>
  pointer_list(const Range& items)
      : items_(std::data(items), std::size(items), detail::as_address{}) {}

  [[nodiscard]] std::int64_t size() const { return items_.size(); }

 private:
  friend detail::internal;
  explicit pointer_list(const detail::address_list& addresses) : items_(addresses) {}

  detail::address_list items_;
};

/// A list of views that convert to `view<T>`.
template <class T>
class view_list {
  friend detail::internal;

  // Takes a view of any type, so that the wrong one gets a sentence, not a list of overloads.
  struct item : detail::raw_view {
    template <class U>
    item(const view<U>& any) : detail::raw_view(raw(any)) {
      require_element<U>();
    }
  };

  template <class U>
  static constexpr void require_element() {
    if constexpr (std::is_const_v<T>) {
      detail::require_movable<std::remove_const_t<T>, U>();
    } else {
      detail::require_movable<U, T>();
    }
  }

  template <class Item>
  view_list(const Item* items, std::size_t size, detail::as_raw_view reader)
      : items_(items, size, reader), addresses_(items, size, detail::as_address{}) {}

 public:
  view_list(std::initializer_list<item> views) : view_list(views.begin(), views.size(), {}) {}
  template <class Range, class U = typename detail::item_of<Range>::element_type>
  view_list(const Range& views) : view_list(std::data(views), std::size(views), {}) {
    require_element<U>();
  }

  [[nodiscard]] std::int64_t size() const { return items_.size(); }

  /// The views' pointers, for a plan's `run`.
  [[nodiscard]] auto pointers() const {
    return detail::internal::make<pointer_list<typename detail::void_like<T>::type>>(addresses_);
  }

 private:
  detail::raw_view_list items_;
  detail::address_list addresses_;
};

namespace detail {

/// The element type of a container of views. A braced list stands for a `view_list` of void.
template <class Views>
struct element_in {
  using type = typename item_of<Views>::element_type;
};
template <class T>
struct element_in<view_list<T>> {
  using type = T;
};
template <class Views>
using element_of = std::remove_const_t<typename element_in<Views>::type>;

template <class T>
using sources_of = same<view_list<const T>>;
template <class T>
using outputs_of = same<view_list<std::remove_const_t<T>>>;

}  // namespace detail

}  // namespace hipblit
