#pragma once

// Carries a constant from the type that the caller wrote to a view's element type. It is all
// integer arithmetic, so a value rounds once and no compiler flag changes the result.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "hipblit/detail/backend/compiler.hpp"
#include "hipblit/detail/backend/floats.hpp"
#include "hipblit/detail/support/math.hpp"
#include "hipblit/detail/support/number_format.hpp"

namespace hipblit::detail {

/// `digits * 2^power`, with a sign.
struct number {
  bool negative = false;
  bool finite = true;  ///< otherwise `digits` is 0 for infinity, or a NaN's payload in its top bits
  std::uint64_t digits = 0;
  int power = 0;

  HIPBLIT_OUT_OF_LINE static number decode(const number_format& form, std::uint64_t bits) {
    const bool below_zero = form.kind >= number_kind::signed_integer && bits >= sign_bit(form);
    if (form.kind != number_kind::floating)
      return {below_zero, true, below_zero ? 2 * sign_bit(form) - bits : bits, 0};

    const std::uint64_t size = bits % sign_bit(form);
    const std::uint64_t fraction = bits % unit(form);
    if (size > largest_code(form))
      return {below_zero, false, fraction << (64 - form.fraction_bits), 0};
    if (form.specials == float_specials::minus_0_is_nan && bits == sign_bit(form))
      return {false, false, double_sign, 0};
    const int exponent = to_int(size / unit(form));
    return {below_zero, true, exponent > 0 ? unit(form) + fraction : fraction,
            least_power(form) + greater(exponent - 1, 0)};
  }

  /// False if the format cannot hold the number: integers hold it exactly; floats round to the
  /// nearest, ties to even, but do not overflow.
  HIPBLIT_OUT_OF_LINE bool encode(const number_format& form, std::uint64_t& bits) const {
    if (form.kind == number_kind::floating) return encode_float(form, bits);
    if (!to_integer(bits)) return false;
    const bool below_zero = negative && bits != 0;
    const bool has_sign = form.kind == number_kind::signed_integer;
    const std::uint64_t most =
        form.kind == number_kind::boolean ? 1 : (has_sign ? 1 : 2) * sign_bit(form) - 1;
    const bool fits = below_zero ? has_sign && bits - 1 <= most : bits <= most;
    if (below_zero) bits = 0 - bits;
    return fits;
  }

  // The same for long double and 128-bit integers, which have no dtype.
  template <class T>
  static number read_long(const void* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    number result =
        decode(number_format::of(dtype::float64), double_bits(static_cast<double>(value)));
    if (!result.finite) return result;
    const long double fraction = __builtin_frexpl(static_cast<long double>(value), &result.power);
    result.digits = static_cast<std::uint64_t>(__builtin_fabsl(fraction) * 0x1p64L);
    result.power -= 64;
    return result;
  }
  template <class T>
  static bool write_long(const number& n, void* bytes) {
    std::uint64_t whole = 0;
    const long double size = __builtin_ldexpl(static_cast<long double>(n.digits), n.power);
    if (std::is_integral_v<T> &&
        (!n.to_integer(whole) || (n.negative && whole != 0 && !std::is_signed_v<T>)))
      return false;
    const auto value =
        static_cast<T>(n.finite && n.digits != 0 ? (n.negative ? -size : size) : n.to_double());
    std::memcpy(bytes, &value, sizeof(T));
    return true;
  }

  [[nodiscard]] double to_double() const {
    std::uint64_t bits = 0;
    encode(number_format::of(dtype::float64), bits);
    return bit_cast<double>(bits);
  }

 private:
  /// The code of a format's smallest normal number.
  static std::uint64_t unit(const number_format& form) {
    return std::uint64_t{1} << form.fraction_bits;
  }
  /// The power of two of its smallest number.
  static int least_power(const number_format& form) { return 1 - form.bias - form.fraction_bits; }

  bool encode_float(const number_format& form, std::uint64_t& bits) const {
    bits = 0;
    if (!finite) {
      bits = largest_code(form) + 1;
      if (form.specials != float_specials::ieee) return digits != 0;
      bits |= digits >> (64 - form.fraction_bits) | (digits != 0 ? unit(form) / 2 : 0);
    } else if (digits != 0) {
      const int top = power + 63 - __builtin_clzll(digits);
      const int step = greater(top - form.fraction_bits, least_power(form));
      // A carry out of the fraction raises the exponent, as it should.
      bits = static_cast<std::uint64_t>(step - least_power(form)) * unit(form) + rounded_to(step);
      if (bits > largest_code(form)) return false;
    }
    if (negative && (bits != 0 || form.specials != float_specials::minus_0_is_nan))
      bits |= sign_bit(form);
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

}  // namespace hipblit::detail
