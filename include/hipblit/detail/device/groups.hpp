#pragma once

// The groups kernel, which quantises by scales that it computes. A team of threads holds a group in
// its registers, agrees on the largest magnitude, and writes the scale and the codes. The team
// takes the group's pieces in turn, and a piece is two vectors, so that its codes are one wide
// store:
//
//   source   | 0 0 | 1 1 | 2 2 | 3 3 | 0 0 | 1 1 | 2 2 | 3 3 |     the threads of a team of four
//
// A group that is too long for that has several rounds. All but the last are read a second time,
// from the cache.

#include "hipblit/detail/device/convert_numbers.hpp"
#include "hipblit/detail/device/lookup_maps.hpp"
#include "hipblit/detail/support/scale_rule.hpp"

namespace hipblit::detail {

/// A block has as many teams as fit the usual number of threads, and at least one.
inline constexpr int usual_team_threads = 128, max_team_threads = 512;

struct scale_formula {
  scale_rule rule;
  float largest_value;  ///< of the codes' type
  int largest_power;    ///< the exponent of that
  int bytes;            ///< of a stored scale: 4 for float32, 1 for e8m0

  [[nodiscard]] HIPBLIT_INLINE float scale_for(float largest) const {
    constexpr uint32_t least_bits = 0x2edbe6ff;  // 1e-10f
    const uint32_t bits = float_bits(largest);
    if (bits >= float_infinity) return bit_cast<float>(opaque(float_nan));
    if (rule == scale_rule::ocp_mx) {
      const int code = to_int(bits >> float_fraction_bits) - largest_power;
      return decode_e8m0(static_cast<uint32_t>(greater(code, 0)));
    }
    const float exact =
        divisor::of(largest_value).quotient(bit_cast<float>(greater(bits, least_bits)));
    if (rule == scale_rule::exact) return exact;
    return bit_cast<float>((float_bits(exact) + ~float_sign - float_infinity) & float_infinity);
  }
};

/// Gives what true divisions by a scale would, once they are quantised. A power of two has an exact
/// inverse. Another scale needs a `divisor`, so a huge one and its values are first made smaller.
struct scale_division {
  float factor;  ///< 1 for none
  divisor by;    ///< 0 for none

  HIPBLIT_INLINE static scale_division of(float scale, scale_rule rule) {
    const uint32_t bits = float_bits(scale);
    if (bits > float_infinity) return {scale, {}};
    if (rule != scale_rule::exact)
      return {bit_cast<float>((254U << float_fraction_bits) - (bits & float_infinity)), {}};
    const float factor = bits > divisor::most_bits ? 0x1p-68F : 1.0F;
    return {factor, divisor::of(multiply_rounded(scale, factor))};
  }

  template <int Count>
  HIPBLIT_INLINE void apply(lane_group<float, Count>& values) const {
    const bool divides = float_bits(by.value) != 0;
    if (!divides || float_bits(factor) != float_bits(1.0F))
      values = values.template map<float>([&](float x) { return multiply_rounded(x, factor); });
    if (divides) values = values.template map<float>([&](float x) { return by.quotient(x); });
  }
};

/// The lanes of its geometry are the groups' first elements. A convert has a map with no indices.
struct group_job {
  divider team;  ///< a power of two up to `exchange_width`, or a multiple of that
  int teams;     ///< in a block
  int length, rounds;
  address scales;
  /// Unless it is 0, `length` is that of two groups, and each of a thread's two pieces is in one.
  /// This is then the offset from the first's scale to the second's.
  int64_t second_scale;
  int64_t src_stride, dst_stride;  ///< along a group
  job_geometry<index_map> geometry;
};

/// `Lanes` are those of a vector: 8 of a 16-bit float, 4 of any, or 1 at any stride. A thread holds
/// so many `Pieces`. With two it takes only short groups, and has neither rounds nor a barrier.
template <int Lanes, int Pieces>
struct groups_kernel {
  static constexpr const char* name = "groups";
  static constexpr int piece_lanes = 2 * Lanes;
  static constexpr bool is_short = Pieces == 2;

  using From =
      conditional<Lanes == 8, short_reals, one_of<dtype::bfloat16, dtype::float16, dtype::float32>>;
  using To = byte_codes;

  int first_job_blocks;
  From from;
  To to;  ///< or float4_e2m1x2
  conversion_rules rules;
  scale_formula formula;
  group_job jobs[2];  ///< the second is for a scatter_pair
  kernel_addresses compiled;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const bool is_second = to_int(block.index) >= first_job_blocks;
    const group_job& job = jobs[is_second ? 1 : 0];
    const int first = (to_int(block.index) - (is_second ? first_job_blocks : 0)) * job.teams;
    const bool is_wide = !is_short && job.team.value > exchange_width;
    auto states = block.template registers<thread_state, max_team_threads>();
    auto largest = block.template registers<uint32_t, max_team_threads>();

    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      const division place = job.team.divide(thread);
      const int teams = lesser(job.teams, job.geometry.count - first);
      states[thread].member = place.quotient < teams ? place.remainder : job.length;
      largest[thread] =
          read_group(block, job, first + lesser(place.quotient, teams - 1), states[thread]);
    });
    block.combine(largest, is_wide ? exchange_width : job.team.value, [](uint32_t a, uint32_t b) {
      return is_short ? greater_halves(a, b) : greater(a, b);
    });
    if (is_wide) {
      block.threads([&](int thread) {
        if (thread % exchange_width == 0) block.put(cell_of(thread), largest[thread]);
      });
      block.barrier();
    }
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      thread_state& own = states[thread];
      if (own.member >= job.length) return;
      if (is_wide) {
        HIPBLIT_ROLLED
        for (int at = cell_of(thread - own.member), end = at + cell_of(job.team.value); at < end;
             at += 4)
          largest[thread] = greater(largest[thread], block.template get<uint32_t>(at));
      }
      write_group(block, job, largest[thread], own);
    });
  }

  /// In shared memory, for the maximum of a thread and of those that it exchanges with.
  HIPBLIT_INLINE static int cell_of(int thread) { return (thread >> log2_of(exchange_width)) * 4; }

 private:
  static constexpr int count = 2 * Pieces;

  struct thread_state {
    int member;  ///< of its team; the group's length, if it has nothing to do
    address src, dst, scale;
    vector vectors[count];
  };

  /// The first lane of a thread's piece, within its group.
  HIPBLIT_INLINE static int piece_start(const group_job& job, int member, int round, int piece) {
    return (member + (round * Pieces + piece) * job.team.value) * piece_lanes;
  }

  /// The bits of the largest magnitude in some pieces. Without their signs, floats are in the order
  /// of their bits, with NaN last.
  HIPBLIT_INLINE uint32_t largest_in(const thread_state& own, int first_piece, int pieces) const {
    uint32_t bits = 0;
    with_size<From::least_bytes, From::most_bytes>(from.bytes, [&](auto size) {
      HIPBLIT_EACH(v, 2 * pieces)
        HIPBLIT_EACH(w, divide_up(Lanes * size.bytes, 4)) {
          const uint32_t word = own.vectors[2 * first_piece + v].word[w];
          bits = size.bytes == 2 ? greater_halves(bits, word & 0x7fff7fff)
                                 : greater(bits, word & ~float_sign);
        }
      if (size.bytes == 2) bits = greater(bits >> 16, bits & 0xffff);
    });
    return bits;
  }

  /// Returns the largest of the thread's elements. If it `is_short`, each piece has a half of that.
  template <class Block>
  HIPBLIT_INLINE uint32_t read_group(const Block& block, const group_job& job, int group,
                                     thread_state& own) const {
    const job_geometry<index_map>& geometry = job.geometry;
    const bool scatters = geometry.writes_mapped != 0;
    location at = geometry.start(0);
    geometry.walk(block, group, 0, geometry.rank, at);
    own.src = scatters ? at.dense : at.mapped;
    load(block, job, 0, own);
    if (scatters) geometry.map.look_up(block, at);  // while the loads are on their way
    if (!at.exists) own.member = job.length;
    own.dst = scatters ? at.mapped : at.dense;
    own.scale = job.scales + wide_product(to_int(at.operand[scale_operand]), formula.bytes);

    if constexpr (is_short) {
      const uint32_t low = largest_in(own, 0, 1), high = largest_in(own, 1, 1);
      return job.second_scale != 0 ? pack_halves(low, high) : greater(low, high);
    }
    uint32_t largest = largest_in(own, 0, Pieces);
    HIPBLIT_ROLLED
    for (int round = 1; round < job.rounds; ++round) {
      load(block, job, round, own);
      largest = greater(largest, largest_in(own, 0, Pieces));
    }
    return largest;
  }

  template <class Block>
  HIPBLIT_INLINE void load(const Block& block, const group_job& job, int round,
                           thread_state& own) const {
    with_size<From::least_bytes, From::most_bytes>(
        from.bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
          const int64_t stride = Lanes == 1 ? job.src_stride : size.bytes;
          HIPBLIT_EACH(v, count) {
            const int start = piece_start(job, own.member, round, v / 2);
            own.vectors[v] = {};
            if (start + (Lanes == 1 ? v % 2 : 0) >= job.length) continue;
            own.vectors[v] = load_aligned<Lanes * size.bytes>(
                block, own.src + start * stride + v % 2 * Lanes * stride);
          }
        });
  }

  /// The team's first thread stores it.
  template <class Block>
  HIPBLIT_INLINE scale_division write_scale(const Block& block, int member, address at,
                                            uint32_t largest) const {
    float scale = 0;
    with_narrow_format(from, [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
      scale = decode_floats<1>(format, vector{{largest}}).lane[0];
    });
    scale = formula.scale_for(scale);
    const uint32_t bits = float_bits(scale);
    if (member == 0 && formula.bytes == 4) block.store(at, bits);
    if (member == 0 && formula.bytes == 1)
      block.store(at, static_cast<uint8_t>(bits >> float_fraction_bits));
    return scale_division::of(scale, formula.rule);
  }

  template <class Block>
  HIPBLIT_INLINE void write_group(const Block& block, const group_job& job, uint32_t largest,
                                  thread_state& own) const {
    scale_division division = write_scale(block, own.member, own.scale, largest);
    HIPBLIT_ROLLED
    for (int round = is_short ? 0 : job.rounds - 1;; load(block, job, --round, own)) {
      HIPBLIT_EACH(p, Pieces) {
        const int start = piece_start(job, own.member, round, p);
        if (start >= job.length) continue;
        if (is_short && p == 1 && job.second_scale != 0)
          division = write_scale(block, own.member, own.scale + job.second_scale, largest >> 16);
        lane_group<float, piece_lanes> values;
        with_narrow_format(from, [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
          HIPBLIT_EACH(v, 2)
            values.set_part(v, decode_floats<Lanes>(format, own.vectors[2 * p + v]));
        });
        division.apply(values);
        to.type == dtype::float4_e2m1x2
            ? store_halves(block, job, own.dst, start, values, is_nan(division.factor))
            : store_bytes(block, job, own.dst, start, values);
      }
      if (round == 0) return;
    }
  }

  template <class Block>
  HIPBLIT_INLINE void store_bytes(const Block& block, const group_job& job, address dst, int start,
                                  const lane_group<float, piece_lanes>& values) const {
    vector codes[1] = {};
    with_narrow_format(to, [&](const auto& format) HIPBLIT_INLINE_LAMBDA {
      encode_floats(format, rules, values, codes);
    });
    if constexpr (Lanes == 1) {
      HIPBLIT_EACH(i, 2) {
        if (start + i < job.length)
          block.store(dst + (start + i) * job.dst_stride, lane_of<uint8_t>(codes[0], i));
      }
    } else {
      store_aligned<piece_lanes>(block, dst + start, codes[0]);
    }
  }

  /// Only a group whose scale is NaN has quotients that are, and their code is 0.
  template <class Block>
  HIPBLIT_INLINE static void store_halves(const Block& block, const group_job& job, address dst,
                                          int start, const lane_group<float, piece_lanes>& values,
                                          bool are_nan) {
    constexpr int word_lanes = lesser(piece_lanes, 8);
    vector codes{};
    HIPBLIT_EACH(w, piece_lanes / word_lanes) {
      const uint32_t word = encode_e2m1(values.template part<word_lanes>(w).lane);
      codes.word[w] = are_nan ? 0 : word;
    }
    store_aligned<Lanes>(block, dst + (start >> 1) * (Lanes == 1 ? job.dst_stride : 1), codes);
  }
};

template <int Lanes, int Pieces>
inline constexpr int most_threads<groups_kernel<Lanes, Pieces>> =
    Pieces == 2 ? usual_team_threads : max_team_threads;
template <int Lanes, int Pieces>
inline constexpr int register_budget<groups_kernel<Lanes, Pieces>> = Pieces == 2 ? 48 : 64;
/// The two loads of a piece share their sectors, and a long group is read twice.
template <int Lanes, int Pieces>
inline constexpr bool may_stream<groups_kernel<Lanes, Pieces>> = false;
template <int Lanes, int Pieces>
inline constexpr bool is_compiled_apart<groups_kernel<Lanes, Pieces>> = true;

}  // namespace hipblit::detail
