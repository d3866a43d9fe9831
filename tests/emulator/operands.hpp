#pragma once

// Reads and writes operands, and makes a meaning from a plain function of one lane.

#include <tuple>
#include <utility>

#include "instruction.hpp"

namespace emulator {

/// A constant or a scalar register, as a `T`.
template <class T>
T read_scalar(const wavefront& wave, const operand& from) {
  if (from.is == operand::kind::scalar) {
    return from_bits<T>(wave.s[from.index] |
                        (from.words > 1 ? u64{wave.s[from.index + 1]} << 32 : 0));
  }
  if (!from.real) {
    // A literal has 32 bits, which are the high ones of a double.
    const bool literal = from.integer > 64 && from.integer <= UINT32_MAX;
    return from_bits<T>(std::is_same_v<T, double> && literal ? from.integer << 32 : from.integer);
  }
  if (sizeof(T) == 2) return from_bits<T>(to_bits(static_cast<f16>(*from.real)));
  return from_bits<T>(sizeof(T) == 4 ? to_bits(static_cast<float>(*from.real))
                                     : to_bits(*from.real));
}

inline void write_scalar(wavefront& wave, const operand& to, u64 bits) {
  if (to.is == operand::kind::none) return;
  wave.s[to.index] = static_cast<u32>(bits);
  if (to.words > 1) wave.s[to.index + 1] = static_cast<u32>(bits >> 32);
}

/// Any operand, as a `T` for each lane.
template <class T>
class source {
 public:
  source(const wavefront& wave, const operand& from) : rows_(&wave.v[from.index]) {
    if (from.is != operand::kind::vector || from.bits < 32 || from.negated || from.absolute) {
      work_out(wave, from);
    }
  }
  source(const source&) = delete;
  source& operator=(const source&) = delete;

  T operator[](int lane) const {
    return from_bits<T>(rows_[0].lane[lane] |
                        (words > 1 ? u64{rows_[words - 1].lane[lane]} << 32 : 0));
  }

 private:
  static constexpr int words = sizeof(T) > 4 ? 2 : 1;

  [[gnu::noinline]] void work_out(const wavefront& wave, const operand& from) {
    if (from.is == operand::kind::vector) {
      std::copy_n(rows_, words, own_);
    } else {
      const u64 bits =
          to_bits(read_scalar<std::conditional_t<sizeof(T) == 2 && std::is_integral_v<T>, u32, T>>(
              wave, from));
      for (int i = 0; i < words; ++i)
        std::fill_n(own_[i].lane, max_lanes, static_cast<u32>(bits >> 32 * i));
    }
    rows_ = own_;

    if (from.bits < 32) {
      const int above = 32 - from.first_bit - from.bits;
      for (u32& word : own_[0].lane) {
        word = from.sign_extends
                   ? static_cast<u32>(static_cast<i32>(word << above) >> (32 - from.bits))
                   : word << above >> (32 - from.bits);
      }
    }
    constexpr u32 sign = sizeof(T) == 2 ? 0x8000 : 0x80000000;
    const u32 cleared = from.absolute ? sign : 0;
    const u32 flipped = from.negated ? sign : 0;
    for (u32& word : own_[words - 1].lane) word = (word & ~cleared) ^ flipped;
  }

  const row* rows_;
  row own_[words];
};

/// Writes the active lanes of one register, or of the part of it that `to` selects.
[[gnu::noinline]] inline void write_row(wavefront& wave, const operand& to, int word,
                                        const row& values) {
  const u32 part = ~0U >> (32 - to.bits) << to.first_bit;
  const u32 kept = to.keeps_other_bits ? ~part : 0;
  const int shift = to.first_bit;
  for (int half = 0; half < wave.lanes / 32; ++half) {
    const u32 active = wave.s[exec + half];
    u32* out = wave.v[to.index + word].lane + 32 * half;
    const u32* in = values.lane + 32 * half;
    for (u32 i = 0; i < 32; ++i) {
      out[i] = (active >> i & 1) != 0 ? (out[i] & kept) | (in[i] << shift & part) : out[i];
    }
  }
}

/// Sets each active lane of a vector operand to `value(lane)`.
template <class F>
void write_lanes(wavefront& wave, const operand& to, F value) {
  constexpr int words = sizeof(value(0)) > 4 ? 2 : 1;
  row result[words];
  const int lanes = wave.lanes;
  for (int lane = 0; lane < lanes; ++lane) {
    const u64 bits = to_bits(value(lane));
    for (int i = 0; i < words; ++i) result[i].lane[lane] = static_cast<u32>(bits >> 32 * i);
  }
  for (int i = 0; i < words; ++i) write_row(wave, to, i, result[i]);
}

/// A bit for each active lane where `holds(lane)`.
template <class F>
u64 lanes_where(const wavefront& wave, F holds) {
  u64 bits = 0;
  const int lanes = wave.lanes;
  for (int lane = 0; lane < lanes; ++lane) bits |= u64{holds(lane)} << lane;
  return bits & wave.mask(exec);
}

/// The operands of an instruction whose result has `result_bytes`, with their halves selected.
inline std::vector<operand> with_halves_selected(const instruction& parsed,
                                                 std::size_t result_bytes) {
  std::vector<operand> all = parsed.operands;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!parsed.flag("op_sel", (i + all.size() - 1) % all.size(), false)) continue;
    all[i].first_bit = all[i].bits = 16;
    all[i].keeps_other_bits = true;
  }
  // A 16-bit result clears the other half on gfx9, and keeps it since.
  if (result_bytes == 2 && parsed.generation > 9 && parsed.modifiers.count("dst_sel") == 0) {
    all[0].bits = 16;
    all[0].keeps_other_bits = true;
  }
  return all;
}

template <class F, class Result, class... Sources, std::size_t... I>
meaning lanewise(F f, Result (F::* /*call*/)(Sources...) const,
                 std::index_sequence<I...> /*each*/) {
  return [f](const instruction& parsed) -> action {
    if (parsed.operands.size() != 1 + sizeof...(I) || parsed.modifiers.count("clamp") != 0) {
      throw fault("unknown form of '" + parsed.name + "'");
    }
    return [f, all = with_halves_selected(parsed, sizeof(Result))](wavefront& wave) {
      [&](const source<Sources>&... in) {
        write_lanes(wave, all[0], [&](int lane) { return f(in[lane]...); });
      }({wave, all[I + 1]}...);
    };
  };
}

template <class F, class Result, class... Sources>
constexpr auto sources_of(Result (F::* /*call*/)(Sources...) const) {
  return std::index_sequence_for<Sources...>{};
}

/// The instruction that applies `f` in each lane. The types of `f` are those of the operands.
template <class F>
meaning lanewise(F f) {
  return lanewise(f, &F::operator(), sources_of(&F::operator()));
}

/// The instruction whose last source is its destination, as in `d += a * b`.
inline meaning accumulating(const meaning& plain) {
  return [plain](instruction parsed) {
    parsed.operands.push_back(parsed.operands[0]);
    return plain(parsed);
  };
}

/// `count` bits from `first`, extended as `T` is. Both take five bits, as the hardware's do.
template <class T>
T bit_field(T value, u32 first, u32 count) {
  constexpr u32 bits = 8 * sizeof(T);
  count &= bits - 1;
  if (count == 0) return 0;
  const auto low = static_cast<std::make_unsigned_t<T>>(value >> (first & (bits - 1)));
  return static_cast<T>(low << (bits - count)) >> (bits - count);
}

inline u32 reversed_bits(u32 value) {
  u32 result = 0;
  for (int i = 0; i < 32; ++i) result |= (value >> i & 1) << (31 - i);
  return result;
}

// These give -1 if no bit is set.
inline i32 trailing_zeros(u32 value) { return value == 0 ? -1 : __builtin_ctz(value); }
inline i32 leading_zeros(u32 value) { return value == 0 ? -1 : __builtin_clz(value); }

}  // namespace emulator
