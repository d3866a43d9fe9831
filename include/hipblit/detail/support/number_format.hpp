#pragma once

// How each dtype lays out its bits. Code that takes a `Format` takes any of the three kinds here.

#include <cstdint>
#include <type_traits>

#include "hipblit/dtype.hpp"

namespace hipblit::detail {

enum class number_kind : std::uint8_t { none, boolean, unsigned_integer, signed_integer, floating };

/// Which codes of a float are not ordinary numbers.
enum class float_specials : std::uint8_t {
  ieee,           ///< the top exponent is infinity and NaN
  top_is_nan,     ///< only the top code, of either sign, is NaN
  minus_0_is_nan  ///< the code of -0 is the one NaN
};

/// A format that is known only at run time.
struct number_format {
  using lane = std::uint64_t;  ///< holds its bits

  number_kind kind = number_kind::none;
  float_specials specials = float_specials::ieee;
  bool integer = false;
  bool wide = false;  ///< a float cannot hold all its values
  int bytes = 0;
  int fraction_bits = 0, bias = 0;
  dtype type = dtype::unknown;

  static constexpr number_format of(dtype named) {
    number_format found = bits_of(named);
    found.type = named;
    return found;
  }

 private:
  static constexpr number_format bits_of(dtype named) {
    constexpr number_kind with_sign = number_kind::signed_integer;
    constexpr number_kind without = number_kind::unsigned_integer;
    switch (named) {
      case dtype::boolean: return {number_kind::boolean, {}, false, false, 1};
      case dtype::int8: return of_integer(with_sign, 1);
      case dtype::uint8: return of_integer(without, 1);
      case dtype::int16: return of_integer(with_sign, 2);
      case dtype::uint16: return of_integer(without, 2);
      case dtype::int32: return of_integer(with_sign, 4);
      case dtype::uint32: return of_integer(without, 4);
      case dtype::int64: return of_integer(with_sign, 8);
      case dtype::uint64: return of_integer(without, 8);
      case dtype::float16: return of_float(2, 10, 15);
      case dtype::bfloat16: return of_float(2, 7, 127);
      case dtype::float32: return of_float(4, 23, 127);
      case dtype::float64: return of_float(8, 52, 1023);
      case dtype::float8_e4m3fn: return of_float(1, 3, 7, float_specials::top_is_nan);
      case dtype::float8_e5m2: return of_float(1, 2, 15);
      case dtype::float8_e4m3fnuz: return of_float(1, 3, 8, float_specials::minus_0_is_nan);
      case dtype::float8_e5m2fnuz: return of_float(1, 2, 16, float_specials::minus_0_is_nan);
      default: return {};
    }
  }

  static constexpr number_format of_integer(number_kind sign, int size) {
    return {sign, {}, true, size > 2, size};
  }
  static constexpr number_format of_float(int size, int fraction, int exponent_bias,
                                          float_specials others = float_specials::ieee) {
    return {number_kind::floating, others, false, size > 4, size, fraction, exponent_bias};
  }
};

inline const char* name_of(dtype type) {
  constexpr const char* names[] = {"a type that is not a number",
                                   "bool",
                                   "int8",
                                   "uint8",
                                   "int16",
                                   "uint16",
                                   "int32",
                                   "uint32",
                                   "int64",
                                   "uint64",
                                   "float16",
                                   "bfloat16",
                                   "float32",
                                   "float64",
                                   "float8_e4m3fn",
                                   "float8_e5m2",
                                   "float8_e4m3fnuz",
                                   "float8_e5m2fnuz"};
  return names[number_format::of(type).bytes > 0 ? static_cast<int>(type) : 0];
}

template <int Bytes>
using unsigned_of =
    std::conditional_t<Bytes <= 2, std::conditional_t<Bytes == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>;

/// One whose size is known at compile time. Only at 4 bytes may it be wide or not.
template <class Lane>
struct sized_format : number_format {
  using lane = Lane;
  static constexpr int bytes = sizeof(Lane);
  static constexpr bool wide = bytes == 8;
};
template <>
struct sized_format<std::uint32_t> : number_format {
  using lane = std::uint32_t;
  static constexpr int bytes = 4;
};

/// One that is known in full, so that no code is made for the others.
template <dtype Type>
struct fixed_format {
  static constexpr dtype type = Type;
  static constexpr number_kind kind = number_format::of(Type).kind;
  static constexpr float_specials specials = number_format::of(Type).specials;
  static constexpr bool integer = number_format::of(Type).integer;
  static constexpr bool wide = number_format::of(Type).wide;
  static constexpr int bytes = number_format::of(Type).bytes;
  static constexpr int fraction_bits = number_format::of(Type).fraction_bits;
  static constexpr int bias = number_format::of(Type).bias;
  using lane = unsigned_of<bytes>;
};

/// Whether a `Format` can be `Type`. No code is made for what it cannot.
template <class Format, dtype Type>
inline constexpr bool may_be =
    std::is_same_v<Format, number_format> || std::is_same_v<Format, fixed_format<Type>> ||
    std::is_same_v<Format, sized_format<typename fixed_format<Type>::lane>>;
template <class Format, dtype... Types>
inline constexpr bool may_be_any = (may_be<Format, Types> || ...);

template <class Format>
HIPBLIT_INLINE constexpr std::uint64_t sign_bit(const Format& format) {
  return std::uint64_t{1} << (8 * format.bytes - 1);
}

/// The code of a float's largest finite value. The next is what it overflows to.
template <class Format>
HIPBLIT_INLINE constexpr std::uint64_t largest_code(const Format& format) {
  if (format.specials == float_specials::ieee)
    return sign_bit(format) - (std::uint64_t{1} << format.fraction_bits) - 1;
  return sign_bit(format) - (format.specials == float_specials::top_is_nan ? 2 : 1);
}

}  // namespace hipblit::detail
