#pragma once

#include <algorithm>
#include <utility>

#include "hipblit/view.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"

namespace test {

/// A border as the reference takes it. `values` has no element, one, or one for each channel.
struct border_spec {
  ints before;
  mode how = mode::constant;
  std::vector<u8> values = {};
  std::size_t channel_axis = SIZE_MAX;
};

/// An allocation of random bytes that ends where its window does, unless a guard is asked for, and
/// a copy of what it should hold. Comparing all of it shows a write to any gap.
template <class Place>
struct tensor {
  window form;
  std::vector<u8> expected;
  std::vector<u8> writes;  ///< how often each byte should have been written
  support::buffer<u8, Place> memory;

  explicit tensor(window where, std::int64_t guard = 0)
      : form(std::move(where)),
        expected(static_cast<std::size_t>(form.span().second + guard)),
        writes(expected.size()),
        memory(expected.size()) {
    static std::uint64_t state = 1;
    for (u8& byte : expected)
      byte = static_cast<u8>((state = state * 6364136223846793005U + 1442695040888963407U) >> 56);
    memory.write(expected);
  }

  template <class T = void>
  [[nodiscard]] hb::view<T> view(const window& part) const {
    void* data =
        memory.data() == nullptr || part.size() == 0 ? nullptr : memory.data() + part.origin;
    if constexpr (std::is_void_v<T>) {
      return hb::byte_strided_view(data, static_cast<std::size_t>(part.element), part.shape,
                                   part.strides);
    } else {
      return hb::byte_strided_view(static_cast<T*>(data), part.shape, part.strides);
    }
  }
  template <class T = void>
  [[nodiscard]] hb::view<T> view() const {
    return view<T>(form);
  }

  /// Notes that `part` of this should become `from` of `source`, with a border. If the source is
  /// this tensor, elements that would be copied onto themselves should not be written.
  void expect(const window& part, const tensor& source, const window& from,
              const border_spec& rule = {}) {
    for_each_element(part, from, rule.before, rule.how, rule.channel_axis,
                     [&](auto... element) { expect_element(source, rule, element...); });
  }
  /// `at` is -1 for the constant.
  void expect_element(const tensor& source, const border_spec& rule, std::int64_t to,
                      std::int64_t at, std::int64_t channel) {
    if (&source == this && to == at) return;
    const auto size = static_cast<std::size_t>(form.element);
    u8* out = expected.data() + to;
    if (at >= 0) {
      std::memcpy(out, source.expected.data() + at, size);
    } else if (rule.values.empty()) {
      std::memset(out, 0, size);
    } else {
      std::memcpy(
          out, rule.values.data() + (rule.values.size() > size ? channel * form.element : 0), size);
    }
    for (std::size_t i = 0; i < size; ++i) ++writes[static_cast<std::size_t>(to) + i];
  }
  void expect(const tensor& source, const border_spec& rule = {}) {
    expect(form, source, source.form, rule);
  }

  /// The offset of the first wrong byte, or -1.
  [[nodiscard]] std::int64_t first_difference() const {
    const std::vector<u8> actual = memory.read();
    const auto wrong = std::mismatch(actual.begin(), actual.end(), expected.begin()).first;
    return wrong == actual.end() ? -1 : wrong - actual.begin();
  }
};

#define REQUIRE_AS_EXPECTED(tensor) REQUIRE((tensor).first_difference() == -1)

template <class T>
std::vector<u8> bytes_of(const std::vector<T>& values) {
  std::vector<u8> bytes(values.size() * sizeof(T));
  std::memcpy(bytes.data(), static_cast<const void*>(values.data()), bytes.size());
  return bytes;
}

/// `shape` with margins.
inline ints padded(ints shape, const ints& before, const ints& after) {
  for (std::size_t k = 0; k < shape.size(); ++k) shape[k] += before[k] + after[k];
  return shape;
}

template <std::size_t Size>
struct blob {
  u8 byte[Size];
};

/// Small values written out, and what a call makes of them.
template <class T, class Place>
struct literal : support::buffer<T, Place> {
  hb::view<T> view;

  literal(const ints& shape, const std::vector<T>& values)
      : support::buffer<T, Place>(values), view(this->data(), shape) {}
  explicit literal(const ints& shape)
      : literal(shape, std::vector<T>(static_cast<std::size_t>(packed(1, shape).size()), T(99))) {}
};

}  // namespace test
