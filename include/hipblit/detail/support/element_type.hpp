#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "hipblit/detail/support/number.hpp"
#include "hipblit/dtype.hpp"

namespace hipblit::detail {

/// The type of a constant, or of the elements that it stands beside.
struct element_type {
  dtype type = dtype::unknown;
  std::int64_t bytes = 0;
  bool is_bits = false;                        ///< it has a size and no meaning
  number (*read_long)(const void*) = nullptr;  ///< these two are for a number that has no dtype
  bool (*write_long)(const number&, void*) = nullptr;

  /// The arguments are for void, whose size and type are a view's own.
  template <class Qualified>
  static element_type of(std::int64_t size = 0, dtype held = dtype::unknown) {
    using T = std::remove_cv_t<Qualified>;
    if constexpr (std::is_void_v<T>) {
      return {held, size};
    } else {
      element_type found{dtype_of<T>, sizeof(T)};
      if constexpr (std::is_arithmetic_v<T> && dtype_of<T> == dtype::unknown) {
        found.read_long = &number::read_long<T>;
        found.write_long = &number::write_long<T>;
      }
      return found;
    }
  }

  static element_type bits(std::int64_t size) { return {dtype::unknown, size, true}; }

  [[nodiscard]] number_format format() const { return number_format::of(type); }
  [[nodiscard]] bool is_number() const {
    return read_long != nullptr ||
           (type != dtype::unknown && format().kind != number_kind::microscaling);
  }

  /// Whether a constant of type `given` is this type's bits as they are.
  [[nodiscard]] bool takes_bits_of(const element_type& given) const {
    return given.bytes == bytes &&
           (is_bits || given.is_bits || (given.type == type && given.read_long == read_long));
  }

  /// These three are for numbers.
  [[nodiscard]] std::uint64_t bits_at(const void* value) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, static_cast<std::size_t>(bytes));
    return opaque(bits);
  }
  [[nodiscard]] number read(const void* value) const {
    return read_long != nullptr ? read_long(value) : number::decode(format(), bits_at(value));
  }
  bool write(const number& n, void* value) const {
    if (write_long != nullptr) return write_long(n, value);
    std::uint64_t bits = 0;
    const bool fits = n.encode(format(), bits);
    std::memcpy(value, &bits, static_cast<std::size_t>(bytes));
    return fits;
  }
};

}  // namespace hipblit::detail
