// Integer arithmetic and moves, lane by lane.

#include <algorithm>

#include "operands.hpp"

namespace emulator {
namespace {

u32 low_24(u32 value) { return value & 0xffffff; }
i64 signed_24(i32 value) { return bit_field(value, 0, 24); }

template <class T>
T median(T a, T b, T c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

/// Each byte of `selectors` picks a byte of `a` and `b`, one of their sign bits, 0 or 255.
u32 permute_bytes(u32 a, u32 b, u32 selectors) {
  const u64 both = u64{a} << 32 | b;
  u32 result = 0;
  for (int bit = 0; bit < 32; bit += 8) {
    const u32 pick = selectors >> bit & 255;
    u64 byte = pick == 12 ? 0 : 255;
    if (pick < 12) byte = pick < 8 ? both >> 8 * pick & 255 : (both >> (16 * pick - 113) & 1) * 255;
    result |= static_cast<u32>(byte) << bit;
  }
  return result;
}

/// `sum`, and the products of four pairs of signed bytes.
u32 dot_of_bytes(u32 a, u32 b, u32 sum) {
  for (int bit = 0; bit < 32; bit += 8)
    sum +=
        static_cast<u32>(static_cast<std::int8_t>(a >> bit) * static_cast<std::int8_t>(b >> bit));
  return sum;
}

template <class T>
action select(const instruction& parsed) {
  return [all = with_halves_selected(parsed, sizeof(T))](wavefront& wave) {
    const source<T> if_clear(wave, all[1]);
    const source<T> if_set(wave, all[2]);
    const u64 mask = all.size() > 3 ? read_scalar<u64>(wave, all[3]) : wave.mask(vcc);
    write_lanes(wave, all[0],
                [&](int lane) { return (mask >> lane & 1) != 0 ? if_set[lane] : if_clear[lane]; });
  };
}

/// `f(a, b, carry)` gives 33 bits, of which the last goes to the second operand.
template <class F>
meaning with_carry(F f) {
  return [f](const instruction& parsed) -> action {
    return [f, all = parsed.operands](wavefront& wave) {
      const source<u32> a(wave, all[2]);
      const source<u32> b(wave, all[3]);
      const u64 carries = all.size() > 4 ? read_scalar<u64>(wave, all[4]) : 0;
      const auto sum = [&](int lane) { return f(a[lane], b[lane], carries >> lane & 1); };
      const u64 carried = lanes_where(wave, [&](int lane) { return sum(lane) >> 32 != 0; });
      write_lanes(wave, all[0], [&](int lane) { return static_cast<u32>(sum(lane)); });
      write_scalar(wave, all[1], carried);
    };
  };
}

/// `f` of two unsigned words, which wraps, or with `clamp` saturates.
template <class F>
meaning wrapping_or_clamped(F f) {
  return [f](instruction parsed) {
    const bool clamps = parsed.modifiers.erase("clamp") != 0;
    return lanewise([f, clamps](u32 a, u32 b) {
      return static_cast<u32>(clamps ? std::clamp<i64>(f(a, b), 0, UINT32_MAX) : f(a, b));
    })(parsed);
  };
}

/// A product of two `Half` values plus a `Whole` one, and its bit 64.
template <class Half, class Whole>
action wide_multiply_add(const instruction& parsed) {
  return [all = parsed.operands](wavefront& wave) {
    const source<Half> a(wave, all[2]);
    const source<Half> b(wave, all[3]);
    const source<Whole> c(wave, all[4]);
    const auto product = [&](int lane) { return Whole{a[lane]} * b[lane]; };
    const u64 carried = lanes_where(wave, [&](int lane) {
      Whole sum = 0;
      const bool overflows = __builtin_add_overflow(product(lane), c[lane], &sum);
      return std::is_signed_v<Whole> ? overflows != (to_bits(sum) >> 63 != 0) : overflows;
    });
    write_lanes(wave, all[0], [&](int lane) { return to_bits(product(lane)) + to_bits(c[lane]); });
    write_scalar(wave, all[1], carried);
  };
}

/// `f` of some halves, twice. Modifiers pick the halves of each source.
template <std::size_t... Sources, class F>
meaning packed_halves(F f) {
  return [f](const instruction& parsed) -> action {
    const std::array low{(parsed.flag("op_sel", Sources, false) ? 16 : 0)...};
    const std::array high{(parsed.flag("op_sel_hi", Sources, true) ? 16 : 0)...};
    return [f, all = parsed.operands, low, high](wavefront& wave) {
      const source<u32> pairs[] = {source<u32>(wave, all[Sources + 1])...};
      write_lanes(wave, all[0], [&](int lane) {
        const auto half = [&](const auto& shifts) {
          return f((pairs[Sources][lane] >> shifts[Sources] & 0xffff)...) & 0xffff;
        };
        return half(low) | half(high) << 16;
      });
    };
  };
}

int lane_named(const wavefront& wave, const operand& name) {
  return read_scalar<i32>(wave, name) & (wave.lanes - 1);
}

action read_first_lane(const instruction& parsed) {
  return [all = parsed.operands](wavefront& wave) {
    const int lane = wave.mask(exec) == 0 ? 0 : __builtin_ctzll(wave.mask(exec));
    write_scalar(wave, all[0], wave.v[all[1].index].lane[lane]);
  };
}

action read_lane(const instruction& parsed) {
  return [all = parsed.operands](wavefront& wave) {
    write_scalar(wave, all[0], wave.v[all[1].index].lane[lane_named(wave, all[2])]);
  };
}

action write_lane(const instruction& parsed) {
  return [all = parsed.operands](wavefront& wave) {
    wave.v[all[0].index].lane[lane_named(wave, all[2])] = read_scalar<u32>(wave, all[1]);
  };
}

/// The bits of a mask's low or high word that stand for earlier lanes, added to a number.
template <int Word>
action count_earlier_lanes(const instruction& parsed) {
  return [all = parsed.operands](wavefront& wave) {
    const source<u32> mask(wave, all[1]);
    const source<u32> start(wave, all[2]);
    write_lanes(wave, all[0], [&](int lane) {
      const auto earlier = static_cast<u32>(((u64{1} << lane) - 1) >> 32 * Word);
      return start[lane] + static_cast<u32>(__builtin_popcount(mask[lane] & earlier));
    });
  };
}

/// Each lane reads the one that its address names, which must be active.
action permute_lanes(const instruction& parsed) {
  return
      [all = parsed.operands, offset = static_cast<u32>(parsed.number("offset"))](wavefront& wave) {
        const row addresses = wave.v[all[1].index], values = wave.v[all[2].index];
        wave.for_each_active_lane([&](int lane) {
          const u32 other = (addresses.lane[lane] + offset) / 4 % static_cast<u32>(wave.lanes);
          if ((wave.mask(exec) >> other & 1) == 0)
            throw fault("a read of a lane that is not active");
          wave.v[all[0].index].lane[lane] = values.lane[other];
        });
      };
}

action swap_registers(const instruction& parsed) {
  return [a = parsed.operands[0].index, b = parsed.operands[1].index](wavefront& wave) {
    wave.for_each_active_lane(
        [&](int lane) { std::swap(wave.v[a].lane[lane], wave.v[b].lane[lane]); });
  };
}

}  // namespace

table vector_instructions() {
  // clang-format off
  return {
      {"v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", lanewise([](u32 a) { return a; })},
      {"v_mov_b16", lanewise([](u16 a) { return a; })},
      {"v_mov_b64", lanewise([](u64 a) { return a; })},
      {"v_cndmask_b32", select<u32>},
      {"v_cndmask_b16", select<u16>},
      {"v_readfirstlane_b32", read_first_lane},
      {"v_readlane_b32", read_lane},
      {"v_writelane_b32", write_lane},
      {"v_swap_b32", swap_registers},
      {"ds_bpermute_b32", permute_lanes},
      {"v_mbcnt_lo_u32_b32", count_earlier_lanes<0>},
      {"v_mbcnt_hi_u32_b32", count_earlier_lanes<1>},

      {"v_not_b32", lanewise([](u32 a) { return ~a; })},
      {"v_and_b32", lanewise([](u32 a, u32 b) { return a & b; })},
      {"v_or_b32", lanewise([](u32 a, u32 b) { return a | b; })},
      {"v_xor_b32", lanewise([](u32 a, u32 b) { return a ^ b; })},
      {"v_xnor_b32", lanewise([](u32 a, u32 b) { return ~(a ^ b); })},
      {"v_and_b16", lanewise([](u16 a, u16 b) { return static_cast<u16>(a & b); })},
      {"v_or_b16", lanewise([](u16 a, u16 b) { return static_cast<u16>(a | b); })},
      {"v_xor_b16", lanewise([](u16 a, u16 b) { return static_cast<u16>(a ^ b); })},
      {"v_or3_b32", lanewise([](u32 a, u32 b, u32 c) { return a | b | c; })},
      {"v_xor3_b32", lanewise([](u32 a, u32 b, u32 c) { return a ^ b ^ c; })},
      {"v_and_or_b32", lanewise([](u32 a, u32 b, u32 c) { return (a & b) | c; })},
      {"v_bfi_b32", lanewise([](u32 a, u32 b, u32 c) { return (a & b) | (~a & c); })},
      {"v_bfm_b32", lanewise([](u32 a, u32 b) { return ((1U << (a & 31)) - 1) << (b & 31); })},
      {"v_bfe_u32", lanewise([](u32 a, u32 b, u32 c) { return bit_field(a, b, c); })},
      {"v_bfe_i32", lanewise([](i32 a, u32 b, u32 c) { return bit_field(a, b, c); })},
      {"v_bfrev_b32", lanewise([](u32 a) { return reversed_bits(a); })},
      {"v_bcnt_u32_b32", lanewise([](u32 a, u32 b) { return static_cast<u32>(__builtin_popcount(a)) + b; })},
      {"v_ffbl_b32 v_ctz_i32_b32", lanewise([](u32 a) { return trailing_zeros(a); })},
      {"v_ffbh_u32 v_clz_i32_u32", lanewise([](u32 a) { return leading_zeros(a); })},
      {"v_perm_b32", lanewise([](u32 a, u32 b, u32 c) { return permute_bytes(a, b, c); })},
      {"v_pack_b32_f16", lanewise([](f16 a, f16 b) { return static_cast<u32>(to_bits(a) | to_bits(b) << 16); })},

      {"v_lshlrev_b16", lanewise([](u16 a, u16 b) { return static_cast<u16>(b << (a & 15)); })},
      {"v_lshrrev_b16", lanewise([](u16 a, u16 b) { return static_cast<u16>(b >> (a & 15)); })},
      {"v_ashrrev_i16", lanewise([](u16 a, i16 b) { return static_cast<i16>(b >> (a & 15)); })},
      {"v_pk_lshlrev_b16", packed_halves<0, 1>([](u32 a, u32 b) { return b << (a & 15); })},
      {"v_pk_lshrrev_b16", packed_halves<0, 1>([](u32 a, u32 b) { return b >> (a & 15); })},
      {"v_lshlrev_b32", lanewise([](u32 a, u32 b) { return b << (a & 31); })},
      {"v_lshrrev_b32", lanewise([](u32 a, u32 b) { return b >> (a & 31); })},
      {"v_ashrrev_i32", lanewise([](u32 a, i32 b) { return b >> (a & 31); })},
      {"v_lshlrev_b64", lanewise([](u32 a, u64 b) { return b << (a & 63); })},
      {"v_lshrrev_b64", lanewise([](u32 a, u64 b) { return b >> (a & 63); })},
      {"v_ashrrev_i64", lanewise([](u32 a, i64 b) { return b >> (a & 63); })},
      {"v_lshl_or_b32", lanewise([](u32 a, u32 b, u32 c) { return a << (b & 31) | c; })},
      {"v_alignbit_b32", lanewise([](u32 a, u32 b, u32 c) { return static_cast<u32>((u64{a} << 32 | b) >> (c & 31)); })},
      {"v_alignbyte_b32", lanewise([](u32 a, u32 b, u32 c) { return static_cast<u32>((u64{a} << 32 | b) >> 8 * (c & 3)); })},

      {"v_add_u16 v_add_nc_u16", lanewise([](u16 a, u16 b) { return static_cast<u16>(a + b); })},
      {"v_sub_u16 v_sub_nc_u16", lanewise([](u16 a, u16 b) { return static_cast<u16>(a - b); })},
      {"v_subrev_u16", lanewise([](u16 a, u16 b) { return static_cast<u16>(b - a); })},
      {"v_pk_add_u16", packed_halves<0, 1>([](u32 a, u32 b) { return a + b; })},
      {"v_pk_sub_u16 v_pk_sub_i16", packed_halves<0, 1>([](u32 a, u32 b) { return a - b; })},
      {"v_add_u32 v_add_nc_u32", wrapping_or_clamped([](i64 a, i64 b) { return a + b; })},
      {"v_sub_u32 v_sub_nc_u32", wrapping_or_clamped([](i64 a, i64 b) { return a - b; })},
      {"v_subrev_u32 v_subrev_nc_u32", wrapping_or_clamped([](i64 a, i64 b) { return b - a; })},
      {"v_add3_u32", lanewise([](u32 a, u32 b, u32 c) { return a + b + c; })},
      {"v_xad_u32", lanewise([](u32 a, u32 b, u32 c) { return (a ^ b) + c; })},
      {"v_add_lshl_u32", lanewise([](u32 a, u32 b, u32 c) { return (a + b) << (c & 31); })},
      {"v_lshl_add_u32", lanewise([](u32 a, u32 b, u32 c) { return (a << (b & 31)) + c; })},
      {"v_lshl_add_u64", lanewise([](u64 a, u32 b, u64 c) { return (a << (b & 7)) + c; })},
      {"v_add_co_u32 v_addc_co_u32 v_add_co_ci_u32", with_carry([](u64 a, u64 b, u64 c) { return a + b + c; })},
      {"v_sub_co_u32 v_subb_co_u32 v_sub_co_ci_u32", with_carry([](u64 a, u64 b, u64 c) { return a - b - c; })},
      {"v_subrev_co_u32 v_subbrev_co_u32 v_subrev_co_ci_u32", with_carry([](u64 a, u64 b, u64 c) { return b - a - c; })},

      {"v_mad_u16 v_mad_legacy_u16", lanewise([](u16 a, u16 b, u16 c) { return static_cast<u16>(u32{a} * b + c); })},
      {"v_pk_mad_u16", packed_halves<0, 1, 2>([](u32 a, u32 b, u32 c) { return a * b + c; })},
      {"v_mul_lo_u16", lanewise([](u16 a, u16 b) { return static_cast<u16>(u32{a} * b); })},
      {"v_pk_mul_lo_u16", packed_halves<0, 1>([](u32 a, u32 b) { return a * b; })},
      {"v_mul_lo_u32", lanewise([](u32 a, u32 b) { return a * b; })},
      {"v_mul_hi_u32", lanewise([](u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); })},
      {"v_mul_hi_i32", lanewise([](i32 a, i32 b) { return static_cast<i32>(i64{a} * b >> 32); })},
      {"v_mul_u32_u24", lanewise([](u32 a, u32 b) { return low_24(a) * low_24(b); })},
      {"v_mul_i32_i24", lanewise([](i32 a, i32 b) { return static_cast<i32>(signed_24(a) * signed_24(b)); })},
      {"v_mul_hi_u32_u24", lanewise([](u32 a, u32 b) { return static_cast<u32>(u64{low_24(a)} * low_24(b) >> 32); })},
      {"v_mul_hi_i32_i24", lanewise([](i32 a, i32 b) { return static_cast<i32>(signed_24(a) * signed_24(b) >> 32); })},
      {"v_mad_u32_u24", lanewise([](u32 a, u32 b, u32 c) { return low_24(a) * low_24(b) + c; })},
      {"v_mad_i32_i24", lanewise([](i32 a, i32 b, i32 c) { return static_cast<i32>(signed_24(a) * signed_24(b) + c); })},
      {"v_dot4_i32_i8", lanewise([](u32 a, u32 b, u32 c) { return dot_of_bytes(a, b, c); })},
      {"v_dot4c_i32_i8", accumulating(lanewise([](u32 a, u32 b, u32 c) { return dot_of_bytes(a, b, c); }))},
      {"v_mad_u64_u32 v_mad_co_u64_u32", wide_multiply_add<u32, u64>},
      {"v_mad_i64_i32 v_mad_co_i64_i32", wide_multiply_add<i32, i64>},

      {"v_min_u16", lanewise([](u16 a, u16 b) { return std::min(a, b); })},
      {"v_max_u16", lanewise([](u16 a, u16 b) { return std::max(a, b); })},
      {"v_pk_max_u16", packed_halves<0, 1>([](u32 a, u32 b) { return std::max(a, b); })},
      {"v_min_u32", lanewise([](u32 a, u32 b) { return std::min(a, b); })},
      {"v_max_u32", lanewise([](u32 a, u32 b) { return std::max(a, b); })},
      {"v_min_i32", lanewise([](i32 a, i32 b) { return std::min(a, b); })},
      {"v_max_i32", lanewise([](i32 a, i32 b) { return std::max(a, b); })},
      {"v_min3_u32", lanewise([](u32 a, u32 b, u32 c) { return std::min({a, b, c}); })},
      {"v_max3_u32", lanewise([](u32 a, u32 b, u32 c) { return std::max({a, b, c}); })},
      {"v_min3_i32", lanewise([](i32 a, i32 b, i32 c) { return std::min({a, b, c}); })},
      {"v_max3_i32", lanewise([](i32 a, i32 b, i32 c) { return std::max({a, b, c}); })},
      {"v_med3_u32", lanewise([](u32 a, u32 b, u32 c) { return median(a, b, c); })},
      {"v_med3_i32", lanewise([](i32 a, i32 b, i32 c) { return median(a, b, c); })},
      {"v_maxmin_i32", lanewise([](i32 a, i32 b, i32 c) { return std::min(std::max(a, b), c); })},
      {"v_minmax_i32", lanewise([](i32 a, i32 b, i32 c) { return std::max(std::min(a, b), c); })},
  };
  // clang-format on
}

}  // namespace emulator
