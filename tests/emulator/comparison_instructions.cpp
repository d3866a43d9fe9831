// Scalar and vector comparisons. Their names are a relation and a type, so the table is generated.

#include "operands.hpp"

namespace emulator {
namespace {

/// A relation is the set of outcomes for which it holds.
enum outcome : u32 { less = 1, equal = 2, greater = 4, unordered = 8 };

template <class T>
bool holds(u32 relation, T a, T b) {
  return (relation & (a < b ? less : (a == b ? equal : (a > b ? greater : unordered)))) != 0;
}

/// `Second` is a 16-bit type in the forms that hold a short constant.
template <class T, class Second = T>
meaning scalar_comparison(u32 relation) {
  return [relation](const instruction& parsed) -> action {
    return [relation, a = parsed.operands[0], b = parsed.operands[1]](wavefront& wave) {
      wave.s[scc] = holds<T>(relation, read_scalar<T>(wave, a), read_scalar<Second>(wave, b));
    };
  };
}

/// A form with no destination writes `exec`.
template <class T>
meaning vector_comparison(u32 relation) {
  return [relation](const instruction& parsed) -> action {
    if (parsed.modifiers.count("op_sel") != 0 && parsed.generation < 11)
      throw fault("unknown modifier 'op_sel'");
    return [relation, all = parsed.operands](wavefront& wave) {
      const source<T> a(wave, all[all.size() - 2]);
      const source<T> b(wave, all.back());
      const u64 result =
          lanes_where(wave, [&](int lane) { return holds(relation, a[lane], b[lane]); });
      all.size() == 2 ? wave.set_mask(exec, result) : write_scalar(wave, all[0], result);
    };
  };
}

template <class T>
void add_comparisons(table& all, const std::string& type) {
  static const std::map<std::string, u32> relations = {{"lt", less},
                                                       {"eq", equal},
                                                       {"le", less | equal},
                                                       {"gt", greater},
                                                       {"lg", less | greater},
                                                       {"ne", less | greater},
                                                       {"ge", greater | equal},
                                                       {"o", ~unordered},
                                                       {"u", unordered},
                                                       {"nlt", ~less},
                                                       {"neq", ~equal},
                                                       {"nle", ~(less | equal)},
                                                       {"ngt", ~greater},
                                                       {"nlg", ~(less | greater)},
                                                       {"nge", ~(greater | equal)}};
  for (const auto& [name, relation] : relations) {
    const std::string rest = name + type;
    all.emplace_back("v_cmp_" + rest, vector_comparison<T>(relation));
    all.emplace_back("v_cmpx_" + rest, vector_comparison<T>(relation));
    all.emplace_back("s_cmp_" + rest, scalar_comparison<T>(relation));
    if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
      using short_constant = std::conditional_t<std::is_signed_v<T>, i16, u16>;
      all.emplace_back("s_cmpk_" + rest, scalar_comparison<T, short_constant>(relation));
    }
  }
}

/// The bit that stands for a float's class: signalling and quiet NaNs, then from -inf to +inf.
u32 class_bit(float value) {
  const auto bits = static_cast<u32>(to_bits(value));
  const u32 size = bits & 0x7fffffff;
  if (size > 0x7f800000) return size >> 22 & 1;
  const u32 from_zero = size == 0x7f800000 ? 3 : (size >= 0x800000 ? 2 : (size != 0 ? 1 : 0));
  return bits >> 31 != 0 ? 5 - from_zero : 6 + from_zero;
}

action class_test(const instruction& parsed) {
  return [all = parsed.operands](wavefront& wave) {
    const source<float> value(wave, all[1]);
    const source<u32> classes(wave, all[2]);
    write_scalar(wave, all[0], lanes_where(wave, [&](int lane) {
                   return (classes[lane] >> class_bit(value[lane]) & 1) != 0;
                 }));
  };
}

meaning bit_test(u32 wanted) {
  return [wanted](const instruction& parsed) -> action {
    return [wanted, a = parsed.operands[0], b = parsed.operands[1]](wavefront& wave) {
      wave.s[scc] = (read_scalar<u32>(wave, a) >> (read_scalar<u32>(wave, b) & 31) & 1) == wanted;
    };
  };
}

}  // namespace

table comparison_instructions() {
  table all = {{"s_bitcmp0_b32", bit_test(0)},
               {"s_bitcmp1_b32", bit_test(1)},
               {"v_cmp_class_f32", class_test}};
  add_comparisons<u16>(all, "_u16");
  add_comparisons<i16>(all, "_i16");
  add_comparisons<u32>(all, "_u32");
  add_comparisons<i32>(all, "_i32");
  add_comparisons<u64>(all, "_u64");
  add_comparisons<i64>(all, "_i64");
  add_comparisons<float>(all, "_f32");
  add_comparisons<double>(all, "_f64");
  return all;
}

}  // namespace emulator
