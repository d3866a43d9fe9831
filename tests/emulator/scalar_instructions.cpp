// Arithmetic that a wavefront does once for all its lanes.

#include <cmath>

#include "operands.hpp"

namespace emulator {
namespace {

/// A result, and the condition code that it leaves.
template <class T>
struct flagged {
  T value;
  bool condition;
};

/// As a last parameter: the condition code before the instruction.
struct carry {
  u32 bit;
};

template <class T>
flagged<T> nonzero(T value) {
  return {value, value != 0};
}
flagged<u32> carried(u64 sum) { return {static_cast<u32>(sum), sum >> 32 != 0}; }
flagged<i32> overflowed(i64 sum) { return {static_cast<i32>(sum), sum != static_cast<i32>(sum)}; }

template <class T>
T argument(const wavefront& wave, const std::vector<operand>& all, std::size_t i) {
  if constexpr (std::is_same_v<T, carry>) {
    return {wave.s[scc]};
  } else {
    return read_scalar<T>(wave, all.at(i));
  }
}

template <class T>
void deliver(wavefront& wave, const operand& to, T result) {
  write_scalar(wave, to, to_bits(result));
}
template <class T>
void deliver(wavefront& wave, const operand& to, flagged<T> result) {
  deliver(wave, to, result.value);
  wave.s[scc] = result.condition ? 1 : 0;
}

template <class F, class Result, class... Sources, std::size_t... I>
meaning scalar(F f, Result (F::* /*call*/)(Sources...) const, std::index_sequence<I...> /*each*/) {
  return [f](const instruction& parsed) -> action {
    return [f, all = parsed.operands](wavefront& wave) {
      deliver(wave, all[0], f(argument<Sources>(wave, all, I + 1)...));
    };
  };
}

/// The instruction that applies `f`, whose types are those of the operands.
template <class F>
meaning scalar(F f) {
  return scalar(f, &F::operator(), sources_of(&F::operator()));
}

/// Adds `s_NAME_b32`, `s_NAME_b64`, and the forms that apply `f` to `exec` and save its old value.
template <class F>
void add_logic(table& all, std::initializer_list<std::string> names, F f) {
  const meaning saving_exec = [f](const instruction& parsed) -> action {
    return [f, to = parsed.operands[0], from = parsed.operands[1]](wavefront& wave) {
      const u64 before = wave.mask(exec);
      wave.set_mask(exec, f(read_scalar<u64>(wave, from), before));
      wave.s[scc] = wave.mask(exec) != 0 ? 1 : 0;
      write_scalar(wave, to, before);
    };
  };
  for (const std::string& name : names) {
    all.emplace_back("s_" + name + "_b32", scalar([f](u32 a, u32 b) { return nonzero(f(a, b)); }));
    all.emplace_back("s_" + name + "_b64", scalar([f](u64 a, u64 b) { return nonzero(f(a, b)); }));
    all.emplace_back("s_" + name + "_saveexec_b32", saving_exec);
    all.emplace_back("s_" + name + "_saveexec_b64", saving_exec);
  }
}

template <int Shift>
meaning shifted_add() {
  return scalar([](u32 a, u32 b) { return carried((u64{a} << Shift) + b); });
}

u32 saturated(float value) {
  return value > 0 ? (value >= 0x1p32F ? UINT32_MAX : static_cast<u32>(value)) : 0;
}

}  // namespace

table scalar_instructions() {
  // clang-format off
  table all = {
      {"s_mov_b32 s_getreg_b32", scalar([](u32 a) { return a; })},
      {"s_mov_b64", scalar([](u64 a) { return a; })},
      {"s_movk_i32 s_sext_i32_i16", scalar([](i16 a) { return i32{a}; })},
      {"s_sext_i32_i8", scalar([](i32 a) { return i32{static_cast<i8>(a)}; })},
      {"s_cselect_b32", scalar([](u32 a, u32 b, carry c) { return c.bit != 0 ? a : b; })},
      {"s_cselect_b64", scalar([](u64 a, u64 b, carry c) { return c.bit != 0 ? a : b; })},
      {"s_pack_ll_b32_b16", scalar([](u32 a, u32 b) { return (a & 0xffff) | b << 16; })},

      {"s_not_b32", scalar([](u32 a) { return nonzero(~a); })},
      {"s_not_b64", scalar([](u64 a) { return nonzero(~a); })},
      {"s_lshl_b32", scalar([](u32 a, u32 b) { return nonzero(a << (b & 31)); })},
      {"s_lshr_b32", scalar([](u32 a, u32 b) { return nonzero(a >> (b & 31)); })},
      {"s_ashr_i32", scalar([](i32 a, u32 b) { return nonzero(a >> (b & 31)); })},
      {"s_lshl_b64", scalar([](u64 a, u32 b) { return nonzero(a << (b & 63)); })},
      {"s_lshr_b64", scalar([](u64 a, u32 b) { return nonzero(a >> (b & 63)); })},
      {"s_ashr_i64", scalar([](i64 a, u32 b) { return nonzero(a >> (b & 63)); })},
      {"s_bfm_b32", scalar([](u32 a, u32 b) { return ((1U << (a & 31)) - 1) << (b & 31); })},
      {"s_bfe_u32", scalar([](u32 a, u32 b) { return nonzero(bit_field(a, b, b >> 16)); })},
      {"s_bfe_i32", scalar([](i32 a, u32 b) { return nonzero(bit_field(a, b, b >> 16)); })},
      {"s_bfe_i64", scalar([](i64 a, u32 b) { return nonzero(bit_field(a, b, b >> 16)); })},
      {"s_bitset0_b32", accumulating(scalar([](u32 a, u32 d) { return d & ~(1U << (a & 31)); }))},
      {"s_bitset1_b32", accumulating(scalar([](u32 a, u32 d) { return d | 1U << (a & 31); }))},
      {"s_brev_b32", scalar([](u32 a) { return reversed_bits(a); })},
      {"s_bcnt1_i32_b32", scalar([](u32 a) { return nonzero(__builtin_popcount(a)); })},
      {"s_bcnt1_i32_b64", scalar([](u64 a) { return nonzero(__builtin_popcountll(a)); })},
      {"s_ff1_i32_b32 s_ctz_i32_b32", scalar([](u32 a) { return trailing_zeros(a); })},
      {"s_ff1_i32_b64", scalar([](u64 a) { return a == 0 ? -1 : __builtin_ctzll(a); })},
      {"s_flbit_i32_b64 s_clz_i32_u64", scalar([](u64 a) { return a == 0 ? -1 : __builtin_clzll(a); })},
      {"s_flbit_i32_b32 s_clz_i32_u32", scalar([](u32 a) { return leading_zeros(a); })},

      {"s_add_u32 s_add_co_u32", scalar([](u32 a, u32 b) { return carried(u64{a} + b); })},
      {"s_sub_u32 s_sub_co_u32", scalar([](u32 a, u32 b) { return carried(u64{a} - b); })},
      {"s_addc_u32 s_add_co_ci_u32", scalar([](u32 a, u32 b, carry c) { return carried(u64{a} + b + c.bit); })},
      {"s_subb_u32 s_sub_co_ci_u32", scalar([](u32 a, u32 b, carry c) { return carried(u64{a} - b - c.bit); })},
      {"s_add_i32 s_add_co_i32", scalar([](i32 a, i32 b) { return overflowed(i64{a} + b); })},
      {"s_sub_i32 s_sub_co_i32", scalar([](i32 a, i32 b) { return overflowed(i64{a} - b); })},
      {"s_addk_i32 s_addk_co_i32", accumulating(scalar([](i16 a, i32 d) { return overflowed(i64{d} + a); }))},
      {"s_add_nc_u64", scalar([](u64 a, u64 b) { return a + b; })},
      {"s_sub_nc_u64", scalar([](u64 a, u64 b) { return a - b; })},
      {"s_lshl1_add_u32", shifted_add<1>()},
      {"s_lshl2_add_u32", shifted_add<2>()},
      {"s_lshl3_add_u32", shifted_add<3>()},
      {"s_lshl4_add_u32", shifted_add<4>()},
      {"s_mul_i32", scalar([](u32 a, u32 b) { return a * b; })},
      {"s_mulk_i32", accumulating(scalar([](i16 a, i32 d) { return static_cast<i32>(i64{d} * a); }))},
      {"s_mul_u64", scalar([](u64 a, u64 b) { return a * b; })},
      {"s_mul_hi_u32", scalar([](u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); })},
      {"s_mul_hi_i32", scalar([](i32 a, i32 b) { return static_cast<i32>(i64{a} * b >> 32); })},
      {"s_abs_i32", scalar([](i32 a) { return nonzero(static_cast<u32>(std::abs(i64{a}))); })},
      {"s_min_i32", scalar([](i32 a, i32 b) { return flagged<i32>{std::min(a, b), a < b}; })},
      {"s_min_u32", scalar([](u32 a, u32 b) { return flagged<u32>{std::min(a, b), a < b}; })},
      {"s_max_i32", scalar([](i32 a, i32 b) { return flagged<i32>{std::max(a, b), a >= b}; })},
      {"s_max_u32", scalar([](u32 a, u32 b) { return flagged<u32>{std::max(a, b), a >= b}; })},

      // gfx12 divides integers with scalar floats.
      {"s_cvt_f32_i32", scalar([](i32 a) { return static_cast<float>(a); })},
      {"s_cvt_f32_u32", scalar([](u32 a) { return static_cast<float>(a); })},
      {"s_cvt_u32_f32", scalar([](float a) { return saturated(a); })},
      {"s_mul_f32", scalar([](float a, float b) { return a * b; })},
      {"s_fmac_f32", accumulating(scalar([](float a, float b, float d) { return std::fma(a, b, d); }))},
      {"s_fmamk_f32 s_fmaak_f32", scalar([](float a, float b, float c) { return std::fma(a, b, c); })},
      {"s_trunc_f32", scalar([](float a) { return std::trunc(a); })},
      {"v_s_rcp_f32", scalar([](float a) { return 1 / a; })},
  };
  // clang-format on
  add_logic(all, {"and"}, [](auto a, auto b) { return a & b; });
  add_logic(all, {"or"}, [](auto a, auto b) { return a | b; });
  add_logic(all, {"xor"}, [](auto a, auto b) { return a ^ b; });
  add_logic(all, {"nor"}, [](auto a, auto b) { return ~(a | b); });
  add_logic(all, {"xnor"}, [](auto a, auto b) { return ~(a ^ b); });
  add_logic(all, {"andn2", "and_not1"}, [](auto a, auto b) { return a & ~b; });
  add_logic(all, {"orn2", "or_not1"}, [](auto a, auto b) { return a | ~b; });
  return all;
}

}  // namespace emulator
