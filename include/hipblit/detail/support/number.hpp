#pragma once

// Carries a constant from the type that the caller wrote to a view's element type. It is all
// integer arithmetic, so a value rounds once and no compiler flag changes the result.

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "hipblit/detail/support/math.hpp"
#include "hipblit/float16.hpp"

namespace hipblit::detail {

/// The fields of a binary floating-point type of up to 64 bits.
struct float_fields {
  int exponent_bits, fraction_bits;

  template <class T>
  static constexpr float_fields of() {
    if (sizeof(T) > 2) return sizeof(T) == 4 ? float_fields{8, 23} : float_fields{11, 52};
    return std::is_same_v<format_of<T>, brain16> ? float_fields{8, 7} : float_fields{5, 10};
  }

  [[nodiscard]] constexpr std::uint64_t unit() const { return std::uint64_t{1} << fraction_bits; }
  [[nodiscard]] constexpr std::uint64_t sign() const { return unit() << exponent_bits; }
  [[nodiscard]] constexpr std::uint64_t infinity() const { return sign() - unit(); }
  /// The power of two of the smallest number.
  [[nodiscard]] constexpr int least_power() const {
    return 2 - (1 << (exponent_bits - 1)) - fraction_bits;
  }
};

/// `digits * 2^power`, with a sign.
struct number {
  bool negative = false;
  bool finite = true;  ///< otherwise `digits` is 0 for infinity, or a NaN's payload in its top bits
  std::uint64_t digits = 0;
  int power = 0;

  template <class T>
  static number read(const void* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
      const auto bits = static_cast<std::uint64_t>(+value);
      const bool below_zero = std::is_signed_v<T> && bits >> 63 != 0;
      return {below_zero, true, below_zero ? 0 - bits : bits, 0};
    } else if constexpr (sizeof(T) <= 8) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, bytes, sizeof(T));
      return decode(opaque(bits), float_fields::of<T>());
    } else {
      const auto nearby = static_cast<double>(value);
      number result = read<double>(&nearby);
      if (!result.finite) return result;
      const long double fraction = __builtin_frexpl(static_cast<long double>(value), &result.power);
      result.digits = static_cast<std::uint64_t>(__builtin_fabsl(fraction) * 0x1p64L);
      result.power -= 64;
      return result;
    }
  }

  /// False if `T` cannot hold the number: integers hold it exactly; floats round but do not
  /// overflow.
  template <class T>
  static bool write(const number& n, void* bytes) {
    std::uint64_t bits = 0;
    if constexpr (std::is_integral_v<T>) {
      if (!n.to_integer(bits)) return false;
      const bool below_zero = n.negative && bits != 0;
      if (below_zero) --bits;  // now its complement
      constexpr int width = lesser(std::numeric_limits<T>::digits, 64);
      if ((below_zero && !std::is_signed_v<T>) || bits >> (width - 1) > 1) return false;
      const auto value = static_cast<T>(below_zero ? static_cast<T>(-1) - static_cast<T>(bits)
                                                   : static_cast<T>(bits));
      std::memcpy(bytes, &value, sizeof(T));
    } else if constexpr (sizeof(T) <= 8) {
      if (!n.encode(float_fields::of<T>(), bits)) return false;
      std::memcpy(bytes, &bits, sizeof(T));
    } else {
      const T size = __builtin_ldexpl(static_cast<T>(n.digits), n.power);
      const T value = n.finite && n.digits != 0 ? (n.negative ? -size : size) : n.as<double>();
      std::memcpy(bytes, &value, sizeof(T));
    }
    return true;
  }

  /// For a `T` that is known to be wide enough.
  template <class T>
  [[nodiscard]] T as() const {
    T value{};
    write<T>(*this, &value);
    return value;
  }

 private:
  static number decode(std::uint64_t bits, float_fields form) {
    const bool below_zero = (bits & form.sign()) != 0;
    const std::uint64_t fraction = bits % form.unit();
    if ((bits & form.infinity()) == form.infinity()) {
      return {below_zero, false, fraction << (64 - form.fraction_bits), 0};
    }
    const int exponent = to_int(bits % form.sign() / form.unit());
    return {below_zero, true, exponent > 0 ? form.unit() + fraction : fraction,
            form.least_power() + greater(exponent - 1, 0)};
  }

  /// The nearest value of a form, ties to even. False if that overflows.
  bool encode(float_fields form, std::uint64_t& bits) const {
    bits = 0;
    if (!finite) {
      bits = form.infinity() | digits >> (64 - form.fraction_bits) |
             (digits != 0 ? form.unit() / 2 : 0);
    } else if (digits != 0) {
      const int top = power + 63 - __builtin_clzll(digits);
      const int step = greater(top - form.fraction_bits, form.least_power());
      // A carry out of the fraction raises the exponent, as it should.
      bits = static_cast<std::uint64_t>(step - form.least_power()) * form.unit() + rounded_to(step);
      if (bits >= form.infinity()) return false;
    }
    if (negative) bits |= form.sign();
    return true;
  }

  /// How many times `2^step` this is, to the nearest and ties to even.
  [[nodiscard]] std::uint64_t rounded_to(int step) const {
    const int dropped = step - power;
    if (dropped <= 0) return digits << -dropped;
    if (dropped > 64) return 0;
    const std::uint64_t kept = digits >> (dropped - 1) >> 1;
    const std::uint64_t rest = digits << (64 - dropped);
    constexpr std::uint64_t half = std::uint64_t{1} << 63;
    return kept + (rest > half || (rest == half && kept % 2 == 1) ? 1 : 0);
  }

  /// The magnitude, if it is whole and fits 64 bits.
  bool to_integer(std::uint64_t& size) const {
    size = 0;
    if (!finite || digits == 0) return finite;
    if (-power > __builtin_ctzll(digits) || power > __builtin_clzll(digits)) return false;
    size = rounded_to(0);
    return true;
  }
};

/// A type as a value. Two types of one kind and size hold the same numbers in the same bits.
struct element_type {
  enum class family {
    unknown,
    opaque,
    boolean,
    signed_integer,
    unsigned_integer,
    ieee_float,
    brain_float
  };

  family kind = family::unknown;
  std::int64_t bytes = 0;
  number (*read)(const void*) = nullptr;  ///< null unless the type is a number
  bool (*write)(const number&, void*) = nullptr;

  /// `size` is for void, whose size is a view's own.
  template <class Qualified>
  static element_type of(std::int64_t size) {
    using T = std::remove_cv_t<Qualified>;
    if constexpr (std::is_arithmetic_v<T> || is_small_float<T>) {
      return {family_of<T>(), size, &number::read<T>, &number::write<T>};
    } else {
      return {std::is_void_v<T> ? family::unknown : family::opaque, size, nullptr, nullptr};
    }
  }

 private:
  template <class T>
  static constexpr family family_of() {
    if (std::is_same_v<T, bool>) return family::boolean;
    if (std::is_integral_v<T>) {
      return std::is_signed_v<T> ? family::signed_integer : family::unsigned_integer;
    }
    return std::is_same_v<format_of<T>, brain16> ? family::brain_float : family::ieee_float;
  }
};

}  // namespace hipblit::detail
