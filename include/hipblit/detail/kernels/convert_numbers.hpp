#pragma once

// The arithmetic of a conversion, on the bits of a few elements at once. It rounds alike on the
// host and on any GPU, and just once on the way into the destination's type:
//
//   source --decode--> float, or double if it is wide --scale, bias--> --encode--> destination
//
// Every test of a format is the same for all lanes. With a fixed_format it costs nothing.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/float16.hpp"
#include "hipblit/float8.hpp"

namespace hipblit::detail {

template <class T, int Count>
struct lane_group {
  T lane[static_cast<unsigned>(Count)];

  /// From `f(i)` for each lane.
  template <class F>
  HIPBLIT_INLINE static lane_group from(F f) {
    lane_group result;
    HIPBLIT_UNROLL
    for (int i = 0; i < Count; ++i) result.lane[i] = static_cast<T>(f(i));
    return result;
  }

  template <class U, class F>
  [[nodiscard]] HIPBLIT_INLINE lane_group<U, Count> map(F f) const {
    return lane_group<U, Count>::from([&](int i) { return f(lane[i]); });
  }
};

struct conversion_rules {
  bool scaled;       ///< there is a scale or a bias
  bool toward_zero;  ///< for integers
  bool saturates;    ///< for 8- and 16-bit floats
  bool wraps;        ///< an integer from an integer keeps its low bits, unless it is scaled
};

enum class overflow { by_type, saturates, never_saturates };

/// By default only the floats that have no infinity stop at their largest value.
inline bool saturates(const number_format& to, overflow rule) {
  return rule == overflow::by_type ? to.specials != float_specials::ieee
                                   : rule == overflow::saturates;
}

/// An integer of any type.
struct sign_and_size {
  bool negative;
  std::uint64_t size;

  template <class Format>
  HIPBLIT_INLINE static sign_and_size decode(const Format& from, std::uint64_t bits) {
    const bool below_zero = from.kind == number_kind::signed_integer && bits >= sign_bit(from);
    return {below_zero, below_zero ? 2 * sign_bit(from) - bits : bits};
  }

  HIPBLIT_INLINE static sign_and_size round(double value, bool toward_zero) {
    const std::uint64_t bits = double_bits(value) & ~double_sign;
    return {double_bits(value) >= double_sign,
            bits > double_infinity ? 0 : whole_number(bit_cast<double>(bits), toward_zero)};
  }

  /// It saturates.
  template <class Format>
  [[nodiscard]] HIPBLIT_INLINE std::uint64_t encode(const Format& to) const {
    if (to.kind == number_kind::unsigned_integer)
      return negative ? 0 : lesser(size, 2 * sign_bit(to) - 1);
    return negative ? 0 - lesser(size, sign_bit(to)) : lesser(size, sign_bit(to) - 1);
  }

  /// If it will be rounded `again`, the digits that a double lacks are folded into a last 1.
  [[nodiscard]] HIPBLIT_INLINE double to_double(bool again) const {
    constexpr std::uint64_t lost = (1 << 11) - 1;
    const auto kept = again && size >> 53 != 0 ? (size | ((size & lost) + lost)) & ~lost : size;
    return bit_cast<double>(double_bits(static_cast<double>(kept)) | (negative ? double_sign : 0));
  }
};

/// A float that any narrower type rounds as it would round `value`: one that is odd, unless exact.
HIPBLIT_INLINE float narrowed_to_odd(double value) {
  const float nearest = narrowed(value);
  const std::uint64_t exact = double_bits(value);
  const std::uint64_t kept = double_bits(widened(nearest));
  if (kept == exact || (exact & ~double_sign) > double_infinity) return nearest;
  return bit_cast<float>((float_bits(nearest) - (kept > exact ? 1 : 0)) | 1);
}

/// From a format that is not wide.
template <class Format, int Count>
HIPBLIT_INLINE lane_group<float, Count> decode_floats(const Format& from,
                                                      const lane_group<std::uint32_t, Count>& in) {
  using bits = std::uint32_t;
  const auto each = [&](auto f) { return in.template map<float>(f); };
  if (from.kind == number_kind::floating) {
    if (from.bytes == 4) return each([](bits x) { return bit_cast<float>(x); });
    if (from.bytes == 1) return each([&](bits x) { return decode_float8(from, x); });
    if (from.bias == 15)
      return each([](bits x) { return binary16::decode(static_cast<std::uint16_t>(x)); });
    return each([](bits x) { return brain16::decode(static_cast<std::uint16_t>(x)); });
  }
  if (from.kind == number_kind::boolean) return each([](bits x) { return x != 0 ? 1.0F : 0.0F; });
  if (from.kind == number_kind::unsigned_integer) return each([](bits x) { return x; });
  const int unused = from.bytes == 1 ? 24 : 16;
  return each([&](bits x) { return static_cast<int>(x << unused) >> unused; });
}

/// To a format that is not wide. Integers saturate, and take NaN as 0.
template <class Format, int Count>
HIPBLIT_INLINE lane_group<std::uint32_t, Count> encode_floats(const Format& to,
                                                              const conversion_rules& rules,
                                                              lane_group<float, Count> in) {
  const auto each = [&](auto f) { return in.template map<std::uint32_t>(f); };
  if (to.bytes == 4) return each([](float x) { return bit_cast<std::uint32_t>(x); });
  if (to.integer) {
    const int all = to.bytes == 1 ? UINT8_MAX : UINT16_MAX;
    const int least = to.kind == number_kind::signed_integer ? -(all + 1) / 2 : 0;
    const auto within = [&](int x) { return clamped(x, least, least + all) & all; };
    if (rules.toward_zero) return each([&](float x) { return within(truncate_to_int(x)); });
    return each([&](float x) { return within(round_to_int(x)); });
  }
  if (to.kind == number_kind::boolean)
    return each([](float x) { return (float_bits(x) & ~float_sign) != 0; });
  if (rules.saturates) in = in.template map<float>([&](float x) { return saturated(to, x); });
  if (to.bytes == 1) return each([&](float x) { return encode_float8(to, x); });
  if (to.bias == 15) return each([](float x) { return binary16::encode(x); });
  return each([](float x) { return brain16::encode(x); });
}

/// `scale(values)` changes a group of floats or doubles in place.
template <class To, class From, class Bits, int Count, class Scale>
HIPBLIT_INLINE lane_group<lane_word<typename To::lane>, Count> convert_numbers(
    const To& to, const From& from, const conversion_rules& rules,
    const lane_group<Bits, Count>& bits, Scale scale) {
  using word = lane_word<typename To::lane>;
  const auto as_bits = [](auto x) { return x; };

  if (from.integer && to.integer && rules.wraps && !rules.scaled) {
    const std::uint64_t sign = from.kind == number_kind::signed_integer ? sign_bit(from) : 0;
    return bits.template map<word>(
        [&](std::uint64_t x) { return ((x ^ sign) - sign) & (2 * sign_bit(to) - 1); });
  }

  lane_group<float, Count> floats;
  lane_group<double, Count> doubles;
  if (from.wide) {
    if (from.integer && to.integer && !rules.scaled) {
      const std::uint64_t all = 2 * sign_bit(to) - 1;
      return bits.template map<word>(
          [&](std::uint64_t x) { return sign_and_size::decode(from, x).encode(to) & all; });
    }
    doubles = bits.template map<double>([&](std::uint64_t x) {
      return from.integer ? sign_and_size::decode(from, x).to_double(to.bytes < 8 && !rules.scaled)
                          : bit_cast<double>(x);
    });
    if (rules.scaled) scale(doubles);
    if (!to.wide) {
      floats = doubles.template map<float>(
          [&](double x) { return to.bytes == 4 ? narrowed(x) : narrowed_to_odd(x); });
    }
  } else if constexpr (may_be_short<From>) {
    floats = decode_floats(from, bits.template map<std::uint32_t>(as_bits));
    if (rules.scaled) scale(floats);
    if (to.wide) doubles = floats.template map<double>([](float x) { return widened(x); });
  }

  if constexpr (may_be_short<To>) {
    if (!to.wide) return encode_floats(to, rules, floats).template map<word>(as_bits);
  }
  if (!to.integer) return doubles.template map<word>([](double x) { return double_bits(x); });
  return doubles.template map<word>(
      [&](double x) { return sign_and_size::round(x, rules.toward_zero).encode(to); });
}

}  // namespace hipblit::detail
