// The 8-bit floats of CDNA 3 and RDNA 4, from their formats' definitions. It shares no code with
// the library's conversions.

#include <algorithm>
#include <cmath>

#include "operands.hpp"
#include "settings.hpp"

namespace emulator {
namespace {

/// FP8 has 3 bits of fraction, and BF8 has 2. On CDNA 3 the bias is one more than OCP's, the code
/// of minus zero is the NaN, and there is no infinity.
struct float8 {
  int fraction_bits;
  bool is_ocp = settings().architecture != "gfx942";

  [[nodiscard]] u32 largest() const { return !is_ocp ? 0x7f : (fraction_bits == 3 ? 0x7e : 0x7b); }

  /// As if every code were finite.
  [[nodiscard]] double magnitude(u32 code) const {
    const int exponent = static_cast<int>(code >> fraction_bits);
    const int bias = (1 << (6 - fraction_bits)) - (is_ocp ? 1 : 0);
    const u32 fraction = code % (1U << fraction_bits) + (exponent > 0 ? 1U << fraction_bits : 0);
    return std::ldexp(fraction, std::max(exponent, 1) - bias - fraction_bits);
  }

  [[nodiscard]] float decode(u32 code) const {
    const u32 rest = code & 0x7f;
    if (!is_ocp && (code & 0xff) == 0x80) return NAN;
    const double value =
        rest <= largest() ? magnitude(rest) : (fraction_bits == 2 && rest == 0x7c ? INFINITY : NAN);
    return static_cast<float>((code & 0x80) != 0 ? -value : value);
  }

  /// To the nearest, ties to even. What an overflow gives depends on a mode bit that a kernel
  /// cannot count on, so it is a fault.
  [[nodiscard]] u32 encode(float value) const {
    const u32 sign = std::signbit(value) ? 0x80 : 0;
    if (std::isnan(value)) return is_ocp ? sign | 0x7f : 0x80;
    u32 code = 0;
    for (u32 step = 128; step > 0; step /= 2) {
      const double halfway = (magnitude(code + step - 1) + magnitude(code + step)) / 2;
      if (std::fabs(value) > halfway || (std::fabs(value) == halfway && (code + step) % 2 == 0))
        code += step;
    }
    if (code > largest()) throw fault("an 8-bit float overflows");
    return code == 0 && !is_ocp ? 0 : sign | code;
  }
};

/// Writes one half of its destination, and keeps the other.
meaning pack(int fraction_bits) {
  return [format = float8{fraction_bits}](const instruction& parsed) -> action {
    std::vector<operand> all = parsed.operands;
    all[0].first_bit = parsed.flag("op_sel", 2, all[0].first_bit != 0) ? 16 : 0;
    all[0].bits = 16;
    all[0].keeps_other_bits = true;
    return [format, all](wavefront& wave) {
      const source<float> low(wave, all[1]);
      const source<float> high(wave, all[2]);
      write_lanes(wave, all[0], [&](int lane) {
        return (wave.mask(exec) >> lane & 1) == 0
                   ? 0
                   : format.encode(low[lane]) | format.encode(high[lane]) << 8;
      });
    };
  };
}

meaning unpack(int fraction_bits) {
  return lanewise([format = float8{fraction_bits}](u32 pair) {
    return to_bits(format.decode(pair)) | to_bits(format.decode(pair >> 8)) << 32;
  });
}

}  // namespace

table float8_instructions() {
  return {{"v_cvt_pk_fp8_f32", pack(3)},
          {"v_cvt_pk_bf8_f32", pack(2)},
          {"v_cvt_pk_f32_fp8", unpack(3)},
          {"v_cvt_pk_f32_bf8", unpack(2)}};
}

}  // namespace emulator
