// Floating-point arithmetic and conversions, lane by lane.

#include <cmath>
#include <limits>

#include "operands.hpp"

namespace emulator {
namespace {

/// Rounds towards zero and saturates. A NaN becomes 0.
template <class T>
T to_integer(double value) {
  using limits = std::numeric_limits<T>;
  if (std::isnan(value)) return 0;
  if (value >= limits::max()) return limits::max();
  return value <= limits::min() ? limits::min() : static_cast<T>(value);
}

template <int Byte>
meaning from_byte() {
  return lanewise([](u32 a) { return static_cast<float>(a >> 8 * Byte & 255); });
}

// A division is three instructions around some fused steps. The first scales an operand so that no
// step overflows or loses bits, the second undoes that, and the third handles zeros and infinities.

int exponent(float value) { return static_cast<int>(to_bits(value) >> 23 & 255); }

struct scaled {
  float value;
  bool quotient_changed;
};

scaled scale_for_division(float value, float divisor, float dividend) {
  const auto subnormal = [](double x) { return x != 0 && std::fabs(x) < 0x1p-126; };
  const auto by = [&](int power, bool applies = true) {
    return applies ? std::ldexp(value, power) : value;
  };
  const bool tiny_quotient = subnormal(double{dividend} / divisor);
  if (dividend == 0 || divisor == 0) return {NAN, false};
  if (exponent(dividend) - exponent(divisor) >= 96) return {by(64, value == divisor), true};
  if (subnormal(divisor)) return {by(64), false};
  if (subnormal(1.0 / divisor)) return {by(-64, !tiny_quotient || value == divisor), tiny_quotient};
  if (tiny_quotient) return {by(64, value == dividend), true};
  return {by(64, exponent(dividend) <= 23), false};
}

action division_scale(const instruction& parsed) {
  return [all = parsed.operands](wavefront& wave) {
    const source<float> value(wave, all[2]);
    const source<float> divisor(wave, all[3]);
    const source<float> dividend(wave, all[4]);
    const auto result = [&](int lane) {
      return scale_for_division(value[lane], divisor[lane], dividend[lane]);
    };
    const u64 changed = lanes_where(wave, [&](int lane) { return result(lane).quotient_changed; });
    write_lanes(wave, all[0], [&](int lane) { return result(lane).value; });
    write_scalar(wave, all[1], changed);
  };
}

action division_last_step(const instruction& parsed) {
  return [all = parsed.operands](wavefront& wave) {
    const source<float> a(wave, all[1]);
    const source<float> b(wave, all[2]);
    const source<float> c(wave, all[3]);
    write_lanes(wave, all[0], [&](int lane) {
      if ((wave.mask(vcc) >> lane & 1) == 0) return std::fma(a[lane], b[lane], c[lane]);
      return static_cast<float>(
          std::ldexp(std::fmal(a[lane], b[lane], c[lane]), exponent(c[lane]) > 127 ? 64 : -64));
    });
  };
}

float fix_quotient(float quotient, float divisor, float dividend) {
  const auto special = [](float x) { return x == 0 || !std::isfinite(x); };
  if (special(divisor) || special(dividend)) return dividend / divisor;
  if (std::isnan(quotient)) quotient = INFINITY;
  if (exponent(dividend) - exponent(divisor) < -150) quotient = 0;
  return std::copysign(quotient, std::signbit(divisor) == std::signbit(dividend) ? 1.0F : -1.0F);
}

/// With a NaN among them, the least of the others.
float median(float a, float b, float c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return std::fmin(std::fmin(a, b), c);
  return std::fmax(std::fmin(a, b), std::fmin(std::fmax(a, b), c));
}

/// `f` of some floats, twice. Modifiers pick and negate the words of each 64-bit source.
template <std::size_t... Sources, class F>
meaning packed(F f) {
  return [f](const instruction& parsed) -> action {
    const auto picker = [&](std::size_t i, bool high) {
      const int shift = parsed.flag(high ? "op_sel_hi" : "op_sel", i, high) ? 32 : 0;
      const u64 sign = parsed.flag(high ? "neg_hi" : "neg_lo", i, false) ? 0x80000000 : 0;
      const operand& from = parsed.operands[i + 1];
      const std::optional<float> real(from.real);
      return [=](u64 pair) {
        return from_bits<float>((real ? to_bits(*real) : pair) >> shift ^ sign);
      };
    };
    return [f, all = parsed.operands, low = std::array{picker(Sources, false)...},
            high = std::array{picker(Sources, true)...}](wavefront& wave) {
      const source<u64> pairs[] = {source<u64>(wave, all[Sources + 1])...};
      write_lanes(wave, all[0], [&](int lane) {
        return to_bits(f(low[Sources](pairs[Sources][lane])...)) |
               to_bits(f(high[Sources](pairs[Sources][lane])...)) << 32;
      });
    };
  };
}

action packed_move(const instruction& parsed) {
  return [all = parsed.operands, first = parsed.flag("op_sel", 0, false) ? 32 : 0,
          second = parsed.flag("op_sel", 1, false) ? 32 : 0](wavefront& wave) {
    const source<u64> a(wave, all[1]);
    const source<u64> b(wave, all[2]);
    write_lanes(wave, all[0], [&](int lane) {
      return (a[lane] >> first & UINT32_MAX) | b[lane] >> second << 32;
    });
  };
}

/// Modifiers say which sources are halves, and which half of its register each is.
action mixed_fma(const instruction& parsed) {
  std::vector<operand> all = parsed.operands;
  for (std::size_t i = 0; i < 3; ++i) {
    if (!parsed.flag("op_sel_hi", i, false)) continue;
    all[i + 1].bits = 16;
    all[i + 1].first_bit = parsed.flag("op_sel", i, false) ? 16 : 0;
  }
  return [all](wavefront& wave) {
    float values[3][max_lanes];
    for (std::size_t i = 0; i < 3; ++i) {
      const auto read = [&](const auto& from) {
        for (int lane = 0; lane < wave.lanes; ++lane)
          values[i][lane] = static_cast<float>(from[lane]);
      };
      const operand& own = all[i + 1];
      own.bits == 16 ? read(source<f16>(wave, own)) : read(source<float>(wave, own));
    }
    write_lanes(wave, all[0], [&](int lane) {
      return std::fma(values[0][lane], values[1][lane], values[2][lane]);
    });
  };
}

}  // namespace

table float_instructions() {
  const meaning fused = lanewise([](float a, float b, float c) { return std::fma(a, b, c); });
  const meaning fused_doubles =
      lanewise([](double a, double b, double c) { return std::fma(a, b, c); });
  const meaning unfused = lanewise([](float a, float b, float c) { return a * b + c; });
  // clang-format off
  return {
      {"v_add_f32", lanewise([](float a, float b) { return a + b; })},
      {"v_sub_f32", lanewise([](float a, float b) { return a - b; })},
      {"v_subrev_f32", lanewise([](float a, float b) { return b - a; })},
      {"v_mul_f32", lanewise([](float a, float b) { return a * b; })},
      {"v_fma_f32 v_fmamk_f32 v_fmaak_f32", fused},
      {"v_fma_mix_f32", mixed_fma},
      {"v_mad_f32 v_madmk_f32 v_madak_f32", unfused},
      {"v_fmac_f32", accumulating(fused)},
      {"v_mac_f32", accumulating(unfused)},
      {"v_pk_add_f32", packed<0, 1>([](float a, float b) { return a + b; })},
      {"v_pk_mul_f32", packed<0, 1>([](float a, float b) { return a * b; })},
      {"v_pk_fma_f32", packed<0, 1, 2>([](float a, float b, float c) { return std::fma(a, b, c); })},
      {"v_pk_mov_b32", packed_move},
      {"v_med3_f32 v_med3_num_f32", lanewise([](float a, float b, float c) { return median(a, b, c); })},
      {"v_rndne_f32", lanewise([](float a) { return std::nearbyint(a); })},
      {"v_trunc_f32", lanewise([](float a) { return std::trunc(a); })},

      // The hardware's reciprocal may be off by one in the last place. Compilers allow for that.
      {"v_rcp_f32 v_rcp_iflag_f32", lanewise([](float a) { return 1 / a; })},
      {"v_div_scale_f32", division_scale},
      {"v_div_fmas_f32", division_last_step},
      {"v_div_fixup_f32", lanewise([](float a, float b, float c) { return fix_quotient(a, b, c); })},

      {"v_cvt_f32_i32", lanewise([](i32 a) { return static_cast<float>(a); })},
      {"v_cvt_f32_u32", lanewise([](u32 a) { return static_cast<float>(a); })},
      {"v_cvt_f32_ubyte0", from_byte<0>()},
      {"v_cvt_f32_ubyte1", from_byte<1>()},
      {"v_cvt_f32_ubyte2", from_byte<2>()},
      {"v_cvt_f32_ubyte3", from_byte<3>()},
      {"v_cvt_i32_f32", lanewise([](float a) { return to_integer<i32>(a); })},
      {"v_cvt_u32_f32", lanewise([](float a) { return to_integer<u32>(a); })},
      {"v_cvt_f16_f32", lanewise([](float a) { return static_cast<f16>(a); })},
      {"v_cvt_f32_f16", lanewise([](f16 a) { return static_cast<float>(a); })},

      {"v_add_f64", lanewise([](double a, double b) { return a + b; })},
      {"v_mul_f64", lanewise([](double a, double b) { return a * b; })},
      {"v_fma_f64", fused_doubles},
      {"v_fmac_f64", accumulating(fused_doubles)},
      {"v_ldexp_f64", lanewise([](double a, i32 b) { return std::ldexp(a, b); })},
      {"v_rndne_f64", lanewise([](double a) { return std::nearbyint(a); })},
      {"v_trunc_f64", lanewise([](double a) { return std::trunc(a); })},
      {"v_floor_f64", lanewise([](double a) { return std::floor(a); })},
      {"v_cvt_f32_f64", lanewise([](double a) { return static_cast<float>(a); })},
      {"v_cvt_i32_f64", lanewise([](double a) { return to_integer<i32>(a); })},
      {"v_cvt_u32_f64", lanewise([](double a) { return to_integer<u32>(a); })},
      {"v_cvt_f64_u32", lanewise([](u32 a) { return static_cast<double>(a); })},
      {"v_cvt_f64_i32", lanewise([](i32 a) { return static_cast<double>(a); })},
      {"v_cvt_f64_f32", lanewise([](float a) { return double{a}; })},
  };
  // clang-format on
}

}  // namespace emulator
