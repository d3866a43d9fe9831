#pragma once

// The arithmetic of a conversion, on the bits of a few elements at once. It rounds alike on the
// host and on any GPU, and just once on the way into the destination's type:
//
//   source --decode--> float, or double if it is wide --scale, bias--> --encode--> destination
//
// Every test of a format is the same for all lanes. With a fixed_format it costs nothing.

#include <cstdint>
#include <type_traits>

#include "hipblit/detail/backend/float_pairs.hpp"
#include "hipblit/detail/kernels/lanes.hpp"
#include "hipblit/float16.hpp"
#include "hipblit/float8.hpp"

namespace hipblit::detail {

struct conversion_rules {
  bool computes;     ///< there is arithmetic between the two types
  bool toward_zero;  ///< for integers
  bool saturates;    ///< for 8- and 16-bit floats
  bool wraps;        ///< from an integer to an integer, by its low bits alone

  /// Unless a conversion says otherwise.
  template <class Format>
  HIPBLIT_INLINE static conversion_rules usual(const Format& to, bool computes, bool quantizes) {
    return {computes, false, to.specials != float_specials::ieee || quantizes, false};
  }
};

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

/// Calls `f` with the fixed_format of a `format` that is not wide, and of which a chunk holds
/// `Count`.
template <int Count, class Format, class F>
HIPBLIT_INLINE void with_fixed_format(const Format& format, F f) {
  const auto as = [&](auto fixed) HIPBLIT_INLINE_LAMBDA {
    using Fixed = decltype(fixed);
    if constexpr (may_be<Format, Fixed::type> && Fixed::bytes * Count <= chunk_bytes) f(fixed);
  };
  switch (format.type) {
    case dtype::boolean: return as(fixed_format<dtype::boolean>{});
    case dtype::int8: return as(fixed_format<dtype::int8>{});
    case dtype::uint8: return as(fixed_format<dtype::uint8>{});
    case dtype::int16: return as(fixed_format<dtype::int16>{});
    case dtype::uint16: return as(fixed_format<dtype::uint16>{});
    case dtype::float16: return as(fixed_format<dtype::float16>{});
    case dtype::bfloat16: return as(fixed_format<dtype::bfloat16>{});
    case dtype::float8_e4m3fn: return as(fixed_format<dtype::float8_e4m3fn>{});
    case dtype::float8_e5m2: return as(fixed_format<dtype::float8_e5m2>{});
    case dtype::float8_e4m3fnuz: return as(fixed_format<dtype::float8_e4m3fnuz>{});
    case dtype::float8_e5m2fnuz: return as(fixed_format<dtype::float8_e5m2fnuz>{});
    default: return as(fixed_format<dtype::float32>{});
  }
}

template <int Count, dtype Type>
HIPBLIT_INLINE lane_group<float, Count> decode_floats(fixed_format<Type> from, const chunk& in) {
  using Format = fixed_format<Type>;
  const lanes<typename Format::lane, Count> codes{{in}};
  return lane_group<float, Count>::from([&](int i) {
    if constexpr (float_pair<Type>::decodes) {
      const two_floats both = float_pair<Type>::decode(in.word[i / 4] >> 16 * (i / 2 % 2));
      return i % 2 == 0 ? both.low : both.high;
    } else if constexpr (Type == dtype::float32) {
      return bit_cast<float>(codes[i]);
    } else if constexpr (Type == dtype::float16) {
      return binary16::decode(codes[i]);
    } else if constexpr (Type == dtype::bfloat16) {
      return bit_cast<float>(i % 2 == 0 ? in.word[i / 2] << 16 : in.word[i / 2] & 0xffff0000);
    } else if constexpr (Format::kind == number_kind::floating) {
      return decode_float8(from, codes[i]);
    } else if constexpr (Format::kind == number_kind::signed_integer) {
      return static_cast<std::make_signed_t<typename Format::lane>>(codes[i]);
    } else if constexpr (Type == dtype::uint8) {
      return byte_of(in.word[i / 4], i % 4);
    } else {
      return Type == dtype::boolean && codes[i] != 0 ? 1 : codes[i];
    }
  });
}

/// Integers saturate, and take NaN as 0.
template <int Count, dtype Type>
HIPBLIT_INLINE chunk encode_floats(fixed_format<Type> to, const conversion_rules& rules,
                                   lane_group<float, Count> in) {
  using Format = fixed_format<Type>;
  const auto each = [&](auto f) {
    return lanes<typename Format::lane, Count>::from(
               [&](int i) { return static_cast<std::uint32_t>(f(in.lane[i])); })
        .part[0];
  };
  if constexpr (Type == dtype::float32) {
    return each([](float x) { return bit_cast<std::uint32_t>(x); });
  } else if constexpr (Type == dtype::boolean) {
    return each([](float x) { return (float_bits(x) & ~float_sign) != 0; });
  } else if constexpr (Format::integer) {
    constexpr int all = Format::bytes == 1 ? UINT8_MAX : UINT16_MAX;
    constexpr int least = Format::kind == number_kind::signed_integer ? -(all + 1) / 2 : 0;
    if (rules.toward_zero)
      return each([&](float x) { return clamped(truncate_to_int(x), least, least + all); });
    return each([&](float x) { return clamped(round_to_int(x), least, least + all); });
  } else {
    constexpr bool in_pairs = float_pair<Type>::encodes;
    const auto pairs = [&] {
      chunk out{};
      if constexpr (in_pairs) {
        const auto pair = [&](int i) {
          return 2 * i < Count ? float_pair<Type>::encode(in.lane[2 * i % Count],
                                                          in.lane[(2 * i + 1) % Count])
                               : 0;
        };
        HIPBLIT_UNROLL
        for (int w = 0; w < divide_up(Count * Format::bytes, 4); ++w)
          out.word[w] = Format::bytes == 2 ? pair(w) : pack_halves(pair(2 * w), pair(2 * w + 1));
      }
      return out;
    };
    if (rules.saturates) {
      if (in_pairs && Format::bytes == 1) return pairs();
      in = in.template map<float>([&](float x) { return saturated(to, x); });
    }
    if constexpr (Format::bytes == 1) {
      return each([&](float x) { return encode_float8(to, x); });
    } else {
      return in_pairs ? pairs() : each([](float x) {
        return Type == dtype::float16 ? binary16::encode(x) : brain16::encode(x);
      });
    }
  }
}

/// The bits of each of the first `Count` lanes.
template <int Count>
HIPBLIT_INLINE lane_group<std::uint64_t, Count> unpack_lanes(const chunk& in, int bytes) {
  lane_group<std::uint64_t, Count> bits{};
  with_lane<Count>(bytes, [&](auto zero) {
    bits = bits.from([&](int i) { return lanes<decltype(zero), Count>{{in}}[i]; });
  });
  return bits;
}

/// The inverse, which keeps the low bits.
template <int Count>
HIPBLIT_INLINE chunk pack_lanes(const lane_group<std::uint64_t, Count>& bits, int bytes) {
  chunk out{};
  with_lane<Count>(bytes, [&](auto zero) {
    out = lanes<decltype(zero), Count>::from([&](int i) { return bits.lane[i]; }).part[0];
    // Or LLVM 22 for AMD loses a word that this branch only passes on (llvm-project#183792).
    renew(out);
  });
  return out;
}

/// As `convert_numbers`, where neither type is wide and nothing wraps.
template <int Count, class To, class From, class Compute>
HIPBLIT_INLINE chunk convert_floats(const To& to, const From& from, const conversion_rules& rules,
                                    const chunk& in, Compute compute) {
  lane_group<float, Count> floats{};
  with_fixed_format<Count>(
      from, [&](auto fixed) HIPBLIT_INLINE_LAMBDA { floats = decode_floats<Count>(fixed, in); });
  if (rules.computes) compute(floats);
  chunk out{};
  with_fixed_format<Count>(
      to, [&](auto fixed) HIPBLIT_INLINE_LAMBDA { out = encode_floats(fixed, rules, floats); });
  return out;
}

/// Converts the first `Count` lanes of a chunk. `compute(values)` changes a group of floats or
/// doubles in place.
template <int Count, class To, class From, class Compute>
HIPBLIT_INLINE chunk convert_numbers(const To& to, const From& from, const conversion_rules& rules,
                                     const chunk& in, Compute compute) {
  using bits = std::uint64_t;
  if (from.integer && to.integer && rules.wraps) {
    const bits sign = from.kind == number_kind::signed_integer ? sign_bit(from) : 0;
    return pack_lanes(unpack_lanes<Count>(in, from.bytes).template map<bits>([&](bits x) {
      return (x ^ sign) - sign;
    }),
                      to.bytes);
  }

  // No wide type has more lanes in a chunk.
  constexpr bool may_be_wide = Count <= 4;
  lane_group<float, Count> floats{};
  lane_group<double, Count> doubles{};
  if (may_be_wide && from.wide) {
    const auto codes = unpack_lanes<Count>(in, from.bytes);
    if (from.integer && to.integer && !rules.computes)
      return pack_lanes(codes.template map<bits>(
                            [&](bits x) { return sign_and_size::decode(from, x).encode(to); }),
                        to.bytes);
    doubles = codes.template map<double>([&](bits x) {
      return from.integer
                 ? sign_and_size::decode(from, x).to_double(to.bytes < 8 && !rules.computes)
                 : bit_cast<double>(x);
    });
    if (rules.computes) compute(doubles);
    if (!to.wide)
      floats = doubles.template map<float>(
          [&](double x) { return to.bytes == 4 ? narrowed(x) : narrowed_to_odd(x); });
  } else {
    with_fixed_format<Count>(
        from, [&](auto fixed) HIPBLIT_INLINE_LAMBDA { floats = decode_floats<Count>(fixed, in); });
    if (rules.computes) compute(floats);
    if (may_be_wide && to.wide)
      doubles = floats.template map<double>([](float x) { return widened(x); });
  }

  if (may_be_wide && to.wide) {
    return pack_lanes(doubles.template map<bits>([&](double x) {
      return to.integer ? sign_and_size::round(x, rules.toward_zero).encode(to) : double_bits(x);
    }),
                      to.bytes);
  }
  chunk out{};
  with_fixed_format<Count>(
      to, [&](auto fixed) HIPBLIT_INLINE_LAMBDA { out = encode_floats(fixed, rules, floats); });
  return out;
}

}  // namespace hipblit::detail
