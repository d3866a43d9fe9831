#pragma once

// The dtypes, and how each lays out its bits. A `Format` is an `any_format`, a `one_of` or a
// `fixed_format`.

#include "hipblit/detail/support/math.hpp"

namespace hipblit {

/// The types that can be converted. The 8-bit floats have the names that ml_dtypes gives them.
enum class dtype : unsigned char {
  unknown,  ///< any other, which can only be moved
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  float8_e4m3fn,    ///< OCP's, with no infinity
  float8_e5m2,      ///< OCP's
  float8_e4m3fnuz,  ///< MI300's, with no infinity and no -0
  float8_e5m2fnuz,  ///< likewise
  float8_e8m0,      ///< the scale of OCP's MX formats: a power of two, or NaN
  float4_e2m1x2,    ///< a byte of two 4-bit floats, the low half first
};

}  // namespace hipblit

namespace hipblit::detail {

enum class number_kind : uint8_t {
  none,
  boolean,
  unsigned_integer,
  signed_integer,
  floating,
  microscaling  ///< e8m0 and e2m1x2, which are not a sign, an exponent and a fraction
};

/// Which codes of a float are not ordinary numbers.
enum class float_specials : uint8_t {
  ieee,           ///< the top exponent is infinity and NaN
  top_is_nan,     ///< only the top code, of either sign, is NaN
  minus_0_is_nan  ///< the code of -0 is the one NaN
};

/// A format that is known only at run time.
struct number_format {
  number_kind kind = number_kind::none;
  float_specials specials = float_specials::ieee;
  bool integer = false;
  bool wide = false;  ///< a float cannot hold all its values
  int bytes = 0;
  int fraction_bits = 0, bias = 0;
  dtype type = dtype::unknown;

  HIPBLIT_HOST_DEVICE static constexpr number_format of(dtype named) {
    number_format found = bits_of(named);
    found.type = named;
    return found;
  }

 private:
  HIPBLIT_HOST_DEVICE static constexpr number_format bits_of(dtype named) {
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
      case dtype::float8_e8m0:
      case dtype::float4_e2m1x2: return {number_kind::microscaling, {}, false, false, 1};
      default: return {};
    }
  }

  HIPBLIT_HOST_DEVICE static constexpr number_format of_integer(number_kind sign, int size) {
    return {sign, {}, true, size > 2, size};
  }
  HIPBLIT_HOST_DEVICE static constexpr number_format of_float(
      int size, int fraction, int exponent_bias, float_specials others = float_specials::ieee) {
    return {number_kind::floating, others, false, size > 4, size, fraction, exponent_bias};
  }
};

/// One of those that have up to `MostBytes`, but not e2m1x2. Only under 8 can it not be wide.
template <int MostBytes>
struct any_format : number_format {
  static constexpr int least_bytes = 1, most_bytes = MostBytes;
  static constexpr bool may_be_wide = MostBytes == 8;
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
  static constexpr int least_bytes = bytes, most_bytes = bytes;
  static constexpr bool may_be_wide = wide;
};

/// One of a few that are not wide.
template <dtype... Types>
struct one_of : number_format {
  static constexpr int sizes = (fixed_format<Types>::bytes | ...);
  static constexpr int least_bytes = sizes & -sizes, most_bytes = floor_power_of_two(sizes);
  static constexpr bool may_be_wide = false;

  HIPBLIT_INLINE static constexpr bool has(dtype named) { return ((named == Types) || ...); }
};

using short_reals = one_of<dtype::bfloat16, dtype::float16>;
using byte_codes = one_of<dtype::int8, dtype::float8_e4m3fn, dtype::float8_e5m2,
                          dtype::float8_e4m3fnuz, dtype::float8_e5m2fnuz>;

/// What the specializer puts in place of a run-time format, whose room it keeps.
template <dtype Type>
struct settled_format : fixed_format<Type> {
  number_format unused;
};

/// Whether a `Format` can be `Type`. No code is made for what it cannot.
template <class Format, dtype Type>
inline constexpr bool may_be = is_same<Format, fixed_format<Type>>;
template <int MostBytes, dtype Type>
inline constexpr bool may_be<any_format<MostBytes>, Type> =
    Type != dtype::float4_e2m1x2 &&
    (MostBytes == 8 || (fixed_format<Type>::bytes <= MostBytes && !fixed_format<Type>::wide));
template <dtype... Listed, dtype Type>
inline constexpr bool may_be<one_of<Listed...>, Type> = ((Listed == Type) || ...);
template <dtype Own, dtype Type>
inline constexpr bool may_be<settled_format<Own>, Type> = Own == Type;
template <class Format, dtype... Types>
inline constexpr bool may_be_any = (may_be<Format, Types> || ...);

template <class Format>
HIPBLIT_INLINE constexpr uint64_t sign_bit(const Format& format) {
  return uint64_t{1} << (8 * format.bytes - 1);
}

/// The code of a float's largest finite value. The next is what it overflows to.
template <class Format>
HIPBLIT_INLINE constexpr uint64_t largest_code(const Format& format) {
  if (format.specials == float_specials::ieee)
    return sign_bit(format) - (uint64_t{1} << format.fraction_bits) - 1;
  return sign_bit(format) - (format.specials == float_specials::top_is_nan ? 2 : 1);
}

}  // namespace hipblit::detail
