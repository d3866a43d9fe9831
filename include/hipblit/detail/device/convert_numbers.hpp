#pragma once

// The arithmetic of a conversion, on the bits of a few elements at once. It rounds alike on the
// host and on any GPU, and just once on the way into the destination's type:
//
//   source --decode--> float, or double if it is wide --scale, bias--> --encode--> destination
//
// Every test of a format is the same for all lanes. With a fixed_format it costs nothing.

#include "hipblit/detail/backend/float_pairs.hpp"
#include "hipblit/detail/device/lanes.hpp"

namespace hipblit::detail {

struct conversion_rules {
  structural<bool> computes;     ///< there is arithmetic between the two types
  structural<bool> toward_zero;  ///< for integers
  structural<bool> saturates;    ///< for 8- and 16-bit floats
  structural<bool> wraps;        ///< from an integer to an integer, by its low bits alone
  structural<bool> narrows;      ///< an int32 is first rounded to a float, as ONNX dequantises it
};

/// An integer of any type.
struct sign_and_size {
  bool negative;
  uint64_t size;

  template <class Format>
  HIPBLIT_INLINE static sign_and_size decode(const Format& from, uint64_t bits) {
    const bool below_zero = from.kind == number_kind::signed_integer && bits >= sign_bit(from);
    return {below_zero, below_zero ? 2 * sign_bit(from) - bits : bits};
  }

  HIPBLIT_INLINE static sign_and_size round(double value, bool toward_zero) {
    const uint64_t bits = double_bits(value) & ~double_sign;
    return {double_bits(value) >= double_sign,
            bits > double_infinity ? 0 : whole_number(bit_cast<double>(bits), toward_zero)};
  }

  /// It saturates.
  template <class Format>
  [[nodiscard]] HIPBLIT_INLINE uint64_t encode(const Format& to) const {
    if (to.kind == number_kind::unsigned_integer)
      return negative ? 0 : lesser(size, 2 * sign_bit(to) - 1);
    return negative ? 0 - lesser(size, sign_bit(to)) : lesser(size, sign_bit(to) - 1);
  }

  /// If it will be rounded `again`, the digits that a double lacks are folded into a last 1.
  [[nodiscard]] HIPBLIT_INLINE double to_double(bool again) const {
    constexpr uint64_t lost = (1 << 11) - 1;
    const auto kept = again && size >> 53 != 0 ? (size | ((size & lost) + lost)) & ~lost : size;
    return bit_cast<double>(double_bits(static_cast<double>(kept)) | (negative ? double_sign : 0));
  }
};

/// A float that any narrower type rounds as it would round `value`: one that is odd, unless exact.
HIPBLIT_INLINE float narrowed_to_odd(double value) {
  const float nearest = narrowed(value);
  const uint64_t exact = double_bits(value);
  const uint64_t kept = double_bits(widened(nearest));
  if (kept == exact || (exact & ~double_sign) > double_infinity) return nearest;
  return bit_cast<float>((float_bits(nearest) - (kept > exact ? 1 : 0)) | 1);
}

template <class Format>
struct software_float8 {
  const Format& format;
};

/// Two floats in each word, by the GPU's instruction.
template <dtype Type, int Lanes>
HIPBLIT_INLINE auto encode_pairs(const lane_group<float, Lanes>& in) {
  return lane_group<uint32_t, divide_up(Lanes, 2)>::from([&](int i) {
    return float_pair<Type>::encode(in.lane[2 * i], in.lane[(2 * i + 1) % Lanes]);
  });
}

/// Calls `f` with the format of a number that is not wide. That is a fixed_format, except for the
/// 8-bit floats that the GPU has no instruction for, which share one copy of their code.
template <class Format, class F>
HIPBLIT_INLINE void with_narrow_format(const Format& format, F f) {
  const auto as = [&](auto fixed) HIPBLIT_INLINE_LAMBDA {
    using Fixed = decltype(fixed);
    constexpr bool is_shared = Fixed::bytes == 1 && Fixed::kind == number_kind::floating &&
                               !float_pair<Fixed::type>::decodes;
    if constexpr (may_be<Format, Fixed::type> && !is_shared) {
      if (format.type == Fixed::type) return f(fixed), true;
    }
    return false;
  };
  const bool is_done =
      as(fixed_format<dtype::float32>{}) || as(fixed_format<dtype::bfloat16>{}) ||
      as(fixed_format<dtype::float16>{}) || as(fixed_format<dtype::uint8>{}) ||
      as(fixed_format<dtype::float8_e4m3fn>{}) || as(fixed_format<dtype::float8_e4m3fnuz>{}) ||
      as(fixed_format<dtype::int8>{}) || as(fixed_format<dtype::float8_e5m2>{}) ||
      as(fixed_format<dtype::float8_e5m2fnuz>{}) || as(fixed_format<dtype::boolean>{}) ||
      as(fixed_format<dtype::int16>{}) || as(fixed_format<dtype::uint16>{}) ||
      as(fixed_format<dtype::float4_e2m1x2>{}) || as(fixed_format<dtype::float8_e8m0>{});
  if constexpr (may_be_any<Format, dtype::float8_e4m3fn, dtype::float8_e4m3fnuz, dtype::float8_e5m2,
                           dtype::float8_e5m2fnuz>) {
    if (!is_done) f(software_float8<Format>{format});
  } else if (!is_done) {
    __builtin_unreachable();
  }
}

template <int Lanes, dtype Type>
HIPBLIT_INLINE lane_group<float, Lanes> decode_floats(fixed_format<Type> /*from*/,
                                                      const vector& in) {
  using Format = fixed_format<Type>;
  return lane_group<float, Lanes>::from([&](int i) {
    [[maybe_unused]] const auto code = lane_of<unsigned_of<Format::bytes>>(in, i);
    if constexpr (float_pair<Type>::decodes) {
      const two_floats both = float_pair<Type>::decode(in.word[i / 4] >> 16 * (i / 2 % 2));
      return i % 2 == 0 ? both.low : both.high;
    } else if constexpr (Type == dtype::float32) {
      return bit_cast<float>(code);
    } else if constexpr (Type == dtype::float16) {
      return binary16::decode(code);
    } else if constexpr (Type == dtype::bfloat16) {
      return bit_cast<float>(
          finished(i % 2 == 0 ? in.word[i / 2] << 16 : in.word[i / 2] & 0xffff0000));
    } else if constexpr (Type == dtype::float4_e2m1x2) {
      return decode_e2m1(in.word[0], i);
    } else if constexpr (Type == dtype::float8_e8m0) {
      return decode_e8m0(code);
    } else if constexpr (Format::bytes == 1 && Format::kind == number_kind::floating) {
      return decode_float8(Format{}, code);
    } else if constexpr (Type == dtype::int32) {
      return to_int(code);
    } else if constexpr (Format::kind == number_kind::signed_integer) {
      return static_cast<conditional<Format::bytes == 1, int8_t, int16_t>>(code);
    } else if constexpr (Type == dtype::uint8) {
      return byte_of(in.word[i / 4], i % 4);
    } else {
      return Type == dtype::boolean && code != 0 ? 1 : code;
    }
  });
}

template <int Lanes, class Format>
HIPBLIT_INLINE lane_group<float, Lanes> decode_floats(const software_float8<Format>& from,
                                                      const vector& in) {
  return lane_group<float, Lanes>::from(
      [&](int i) { return decode_float8(from.format, lane_of<uint8_t>(in, i)); });
}

/// Four codes of e5m2, with 0x7e for NaN as on the host. An instruction may give 0x7f.
HIPBLIT_INLINE uint32_t with_usual_nans(uint32_t codes) {
  return codes ^ (((codes & 0x7f7f7f7f) + 0x01010101) >> 7 & 0x01010101);
}

/// Gives each vector the `Lane`s that `f` makes of its floats.
template <class Lane, int Count, int Vectors, class F>
HIPBLIT_INLINE void encode_each(const lane_group<float, Count>& in, vector (&out)[Vectors], F f) {
  HIPBLIT_EACH(v, Vectors)
    out[v] = pack<Lane>(in.template part<Count / Vectors>(v).template map<uint32_t>(f));
}

template <class Format, int Count, int Vectors>
HIPBLIT_INLINE void encode_floats(const software_float8<Format>& to, const conversion_rules& rules,
                                  const lane_group<float, Count>& in, vector (&out)[Vectors]) {
  encode_each<uint8_t>(in, out, [&](float x) {
    return encode_float8(to.format, rules.saturates ? saturated(to.format, x) : x);
  });
}

/// Integers saturate unless they wrap, and take NaN as 0.
template <dtype Type, int Count, int Vectors>
HIPBLIT_INLINE void encode_floats(fixed_format<Type> to, const conversion_rules& rules,
                                  lane_group<float, Count> in, vector (&out)[Vectors]) {
  using Format = fixed_format<Type>;
  constexpr int lanes = Count / Vectors;
  const auto each = [&](auto f) HIPBLIT_INLINE_LAMBDA {
    encode_each<unsigned_of<Format::bytes>>(in, out, f);
  };
  if constexpr (Type == dtype::float32) {
    each([](float x) { return bit_cast<uint32_t>(x); });
  } else if constexpr (Type == dtype::boolean) {
    each([](float x) { return (float_bits(x) & ~float_sign) != 0; });
  } else if constexpr (Format::integer) {
    constexpr int all = Format::bytes == 1 ? 0xff : 0xffff;
    constexpr int least = Format::kind == number_kind::signed_integer ? -(all + 1) / 2 : 0;
    if (!rules.toward_zero && !rules.wraps)
      return each([&](float x) { return clamped(round_to_int(x), least, least + all); });
    const int slack = rules.wraps ? 1 << 16 : 0;
    each([&](float x) { return clamped(truncate_to_int(x), least - slack, least + all + slack); });
  } else if constexpr (Type == dtype::float4_e2m1x2) {
    in = in.template map<float>([](float x) { return unless_nan(x); });
    HIPBLIT_EACH(v, Vectors) out[v] = {{encode_e2m1(in.template part<lanes>(v).lane)}};
  } else if constexpr (Type == dtype::float8_e8m0) {
    each([](float /*x*/) { return 0; });  // no call converts to it
  } else if constexpr (Format::bytes == 1) {
    if (!rules.saturates)  // which the instruction always does
      return each([&](float x) { return encode_float8(to, x); });
    HIPBLIT_EACH(v, Vectors) {
      out[v] = pack<uint16_t>(encode_pairs<Type>(in.template part<lanes>(v)));
      if constexpr (Type == dtype::float8_e5m2)
        HIPBLIT_EACH(w, divide_up(lanes, 4)) out[v].word[w] = with_usual_nans(out[v].word[w]);
    }
  } else {
    if (rules.saturates) in = in.template map<float>([&](float x) { return saturated(to, x); });
    if constexpr (float_pair<Type>::encodes) {
      HIPBLIT_EACH(v, Vectors)
        out[v] = pack<uint32_t>(encode_pairs<Type>(in.template part<lanes>(v)));
    } else {
      each([](float x) {
        return Type == dtype::float16 ? binary16::encode(x) : brain16::encode(x);
      });
    }
  }
}

/// The bits of each lane of some vectors.
template <int Lanes, int Vectors, class Format>
HIPBLIT_INLINE auto unpack_bits(const Format& from, const vector (&vectors)[Vectors]) {
  lane_group<uint64_t, Vectors * Lanes> bits;
  with_size<Format::least_bytes, Format::most_bytes>(from.bytes, [&](auto size) {
    using Lane = unsigned_of<size.bytes>;
    bits = bits.from([&](int i) { return lane_of<Lane>(vectors[i / Lanes], i % Lanes); });
  });
  return bits;
}

/// The inverse, which keeps the low bits.
template <int Lanes, int Vectors, class Format>
HIPBLIT_INLINE void pack_bits(const Format& to, const lane_group<uint64_t, Vectors * Lanes>& bits,
                              vector (&vectors)[Vectors]) {
  with_size<Format::least_bytes, Format::most_bytes>(to.bytes, [&](auto size) {
    HIPBLIT_EACH(v, Vectors)
      vectors[v] = pack<unsigned_of<size.bytes>>(bits.template part<Lanes>(v));
  });
}

template <int Lanes, int Vectors, class To, class From>
HIPBLIT_INLINE void convert_integers(const To& to, const From& from, bool wraps,
                                     vector (&vectors)[Vectors]) {
  auto bits = unpack_bits<Lanes>(from, vectors);
  const uint64_t sign = from.kind == number_kind::signed_integer ? sign_bit(from) : 0;
  if (wraps) {
    bits = bits.template map<uint64_t>([&](uint64_t x) { return (x ^ sign) - sign; });
  } else {
    bits = bits.template map<uint64_t>(
        [&](uint64_t x) { return sign_and_size::decode(from, x).encode(to); });
  }
  pack_bits<Lanes>(to, bits, vectors);
}

/// For a wide format. `again` says that the result will be rounded to a narrower one.
template <int Lanes, int Vectors, class From>
HIPBLIT_INLINE auto decode_doubles(const From& from, bool again, const vector (&vectors)[Vectors]) {
  const auto bits = unpack_bits<Lanes>(from, vectors);
  if (!from.integer)
    return bits.template map<double>([](uint64_t x) { return bit_cast<double>(x); });
  if (from.bytes == 8)
    return bits.template map<double>(
        [&](uint64_t x) { return sign_and_size::decode(from, x).to_double(again); });
  if (from.kind == number_kind::signed_integer)
    return bits.template map<double>([](uint64_t x) { return to_int(x); });
  return bits.template map<double>([](uint64_t x) { return static_cast<uint32_t>(x); });
}

/// Converts vectors of so many lanes in place. `compute(values)` changes all their floats or
/// doubles.
template <int Lanes, int Vectors, class To, class From, class Compute>
HIPBLIT_INLINE void convert_numbers(const To& to, const From& from, const conversion_rules& rules,
                                    vector (&vectors)[Vectors], Compute compute) {
  const bool narrows = may_be<From, dtype::int32> && rules.narrows;
  const bool from_wide = From::may_be_wide && from.wide && !narrows;
  const bool to_wide = To::may_be_wide && to.wide;
  if ((from_wide || to_wide) && from.integer && to.integer && !rules.computes)
    return convert_integers<Lanes>(to, from, rules.wraps, vectors);

  lane_group<float, Vectors * Lanes>
      floats;  // zeroing so many would put them in AMD's scratch memory
  lane_group<double, Vectors * Lanes> doubles{};
  if (from_wide) {
    doubles = decode_doubles<Lanes>(from, to.bytes < 8 && !rules.computes, vectors);
    if (rules.computes) compute(doubles);
    if (!to_wide && to.bytes == 4)
      floats = doubles.template map<float>([](double x) { return narrowed(x); });
    if (!to_wide && to.bytes < 4)
      floats = doubles.template map<float>([](double x) { return narrowed_to_odd(x); });
  } else {
    const auto decode = [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
      HIPBLIT_EACH(v, Vectors) floats.set_part(v, decode_floats<Lanes>(format, vectors[v]));
    };
    narrows ? decode(fixed_format<dtype::int32>{}) : with_narrow_format(from, decode);
    if (rules.computes) compute(floats);
    if (to_wide) doubles = floats.template map<double>([](float x) { return widened(x); });
  }

  if (to_wide) {
    auto bits = doubles.template map<uint64_t>([](double x) { return bit_cast<uint64_t>(x); });
    if (to.integer) {
      bits = doubles.template map<uint64_t>(
          [&](double x) { return sign_and_size::round(x, rules.toward_zero).encode(to); });
    }
    return pack_bits<Lanes>(to, bits, vectors);
  }
  with_narrow_format(to, [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
    // Tests for one short vector would be if-converted, so that both ways ran. Many long vectors at
    // once would take too many of AMD's registers.
    constexpr int together = Lanes <= 2 ? Vectors : 1;
    HIPBLIT_EACH(group, Vectors / together) {
      vector codes[together];
      encode_floats(format, rules, floats.template part<together * Lanes>(group), codes);
      HIPBLIT_EACH(v, together) vectors[group * together + v] = codes[v];
    }
  });
}

}  // namespace hipblit::detail
