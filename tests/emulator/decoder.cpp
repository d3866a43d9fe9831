// From a line of llvm-objdump to an action.

#include <regex>
#include <set>
#include <sstream>

#include "instruction.hpp"

namespace emulator {
namespace {

using std::string;

bool starts_with(const string& text, const char* prefix) { return text.rfind(prefix, 0) == 0; }

/// Takes `prefix` and as many closing characters off `text`, if it starts with that.
bool unwrap(string& text, const string& prefix, std::size_t closing) {
  if (!starts_with(text, prefix.c_str())) return false;
  text = text.substr(prefix.size(), text.size() - prefix.size() - closing);
  return true;
}

operand constant(u64 value) {
  operand result{operand::kind::constant};
  result.integer = value;
  return result;
}

operand parse_bare_operand(const string& text) {
  using kind = operand::kind;
  static const std::map<string, operand> named = {
      {"vcc", {kind::scalar, vcc, 2}},
      {"vcc_lo", {kind::scalar, vcc}},
      {"vcc_hi", {kind::scalar, vcc + 1}},
      {"exec", {kind::scalar, exec, 2}},
      {"exec_lo", {kind::scalar, exec}},
      {"exec_hi", {kind::scalar, exec + 1}},
      {"m0", {kind::scalar, m0}},
      {"src_scc", {kind::scalar, scc}},
      {"src_private_base", constant(u64{scratch_aperture} << 48)},
      {"src_shared_base", constant(u64{shared_aperture} << 48)},
      {"hwreg(HW_REG_SH_MEM_BASES, 0, 16)", constant(scratch_aperture)},
      {"hwreg(HW_REG_SH_MEM_BASES, 16, 16)", constant(shared_aperture)},
      // Each wavefront has a scratch array of its own, so where scratch starts is of no interest.
      {"flat_scratch_lo", {}},
      {"flat_scratch_hi", {}},
      {"null", {}},
      {"off", {}}};
  if (const auto found = named.find(text); found != named.end()) return found->second;

  static const std::regex registers(R"((s|v|a|ttmp)(?:(\d+)|\[(\d+):(\d+)\])(?:\.([lh]))?)");
  if (std::smatch part; std::regex_match(text, part, registers)) {
    const int first = std::stoi(part[part[2].matched ? 2 : 3]);
    const int bank = part[1] == "ttmp" ? int{first_ttmp} : (part[1] == "a" ? first_accumulator : 0);
    operand result{part[1] == "v" || part[1] == "a" ? kind::vector : kind::scalar, bank + first,
                   part[4].matched ? std::stoi(part[4]) - first + 1 : 1};
    if (part[5].matched) {
      result.first_bit = part[5] == "h" ? 16 : 0;
      result.bits = 16;
      result.keeps_other_bits = true;
    }
    return result;
  }

  static const std::regex integer("-?(\\d+|0x[0-9a-f]+)");
  static const std::regex real(R"(-?\d\.\d+)");
  if (std::regex_match(text, integer)) return constant(std::stoull(text, nullptr, 0));
  if (!std::regex_match(text, real)) throw fault("unknown operand '" + text + "'");
  operand result{kind::constant};
  result.real = std::stod(text);
  return result;
}

operand parse_operand(string text) {
  const bool negated =
      unwrap(text, "neg(", 1) || (std::isdigit(text[1]) == 0 && unwrap(text, "-", 0));
  const bool absolute = unwrap(text, "|", 1);
  unwrap(text, "lit(", 1);
  const bool sign_extends = unwrap(text, "sext(", 1);
  operand result = parse_bare_operand(text);
  result.negated = negated;
  result.absolute = absolute;
  result.sign_extends = sign_extends;
  return result;
}

/// Moves modifiers such as `src0_sel:BYTE_1` into the operands that they are about.
void apply_selectors(instruction& parsed) {
  const auto select = [&](const char* modifier, std::size_t i) {
    const auto found = parsed.modifiers.find(modifier);
    if (found == parsed.modifiers.end() || found->second == "DWORD") return;
    operand& chosen = parsed.operands.at(i);
    chosen.bits = starts_with(found->second, "BYTE") ? 8 : 16;
    chosen.first_bit = chosen.bits * (found->second.back() - '0');
  };
  const std::size_t first_source = parsed.name.find("_co_") == string::npos ? 1 : 2;
  select("dst_sel", 0);
  select("src0_sel", first_source);
  select("src1_sel", first_source + 1);
  if (const auto found = parsed.modifiers.find("dst_unused"); found != parsed.modifiers.end()) {
    if (found->second == "UNUSED_SEXT") throw fault("unknown modifier 'dst_unused:UNUSED_SEXT'");
    parsed.operands[0].keeps_other_bits = found->second == "UNUSED_PRESERVE";
  }
}

void parse_arguments(instruction& parsed, const string& text) {
  static const std::regex token(R"((?:[^ ,\[(]|\[[^\]]*\]|\([^)]*\))+)");
  static const std::regex modifier(
      R"((offset[01]?|op_sel(?:_hi)?|neg_lo|neg_hi|dst_sel|dst_unused|src[01]_sel|th|scope):(.*))"
      R"(|(glc|slc|dlc|nt|sc0|sc1|offen|clamp)|(vmcnt|lgkmcnt|expcnt)\((\d+)\))");
  for (std::sregex_iterator next(text.begin(), text.end(), token), end; next != end; ++next) {
    const string word = next->str();
    if (std::smatch part; std::regex_match(word, part, modifier)) {
      parsed.modifiers[part.str(1) + part.str(3) + part.str(4)] = part.str(2) + part.str(5);
    } else {
      parsed.operands.push_back(parse_operand(word));
    }
  }
  apply_selectors(parsed);
}

const meaning& meaning_of(const string& name) {
  static const std::map<string, meaning> all = [] {
    std::map<string, meaning> merged;
    for (const table& family : {scalar_instructions(), control_instructions(),
                                vector_instructions(), float_instructions(), float8_instructions(),
                                comparison_instructions(), memory_instructions()}) {
      for (const auto& [names, entry] : family) {
        std::istringstream words(names);
        for (string word; words >> word;) merged[word] = entry;
      }
    }
    return merged;
  }();
  const auto found = all.find(name);
  if (found == all.end()) throw fault("unknown instruction '" + name + "'");
  return found->second;
}

/// Hints, and waits that mean nothing where every instruction ends at once.
bool does_nothing(const string& text) {
  static const std::regex pattern(
      "(s_nop|s_sleep|s_delay_alu|s_clause|s_wait_|s_waitcnt_|s_barrier_signal|s_set_inst_prefetch"
      "|s_inst_prefetch|s_sendmsg |buffer_gl|buffer_wbinvl1|buffer_inv|buffer_wbl2|global_inv"
      "|s_setreg_b32 hwreg\\(HW_REG_FLAT_SCR).*");
  return std::regex_match(text, pattern);
}

std::int64_t counts::* counter_of(const string& name) {
  if (name == "s_waitcnt" || name == "s_endpgm" || starts_with(name, "s_barrier")) return nullptr;
  if (starts_with(name, "s_")) return &counts::scalar;
  if (starts_with(name, "v_")) return &counts::vector;
  return starts_with(name, "ds_") ? &counts::shared : &counts::global;
}

instruction parse(const string& text, int generation) {
  static const std::regex encoding("_(e32|e64|sdwa)$|_dual");
  const std::size_t end = std::min(text.find(' '), text.size());
  instruction parsed{std::regex_replace(text.substr(0, end), encoding, ""), {}, {}, generation};
  meaning_of(parsed.name);  // an unknown name is a better message than an unknown operand
  parse_arguments(parsed, text.substr(end));
  return parsed;
}

/// Two vector instructions in one. Both read before either writes.
action both(const instruction& first, const instruction& second) {
  return [run_first = meaning_of(first.name)(first), run_second = meaning_of(second.name)(second),
          written = first.operands[0].index](wavefront& wave) {
    row held = wave.v[written];
    run_first(wave);
    std::swap(held, wave.v[written]);
    run_second(wave);
    wave.v[written] = held;
  };
}

}  // namespace

i64 instruction::number(const string& modifier) const {
  const auto found = modifiers.find(modifier);
  return found == modifiers.end() ? 0 : std::stoll(found->second, nullptr, 0);
}

bool instruction::flag(const string& modifier, std::size_t i, bool otherwise) const {
  const auto found = modifiers.find(modifier);
  return found == modifiers.end() ? otherwise : found->second.at(1 + 2 * i) == '1';
}

decoded decode(const string& text, int generation) {
  // An s_nop takes a turn to issue, as any scalar instruction does.
  if (does_nothing(text))
    return {[](wavefront& /*wave*/) {}, starts_with(text, "s_nop") ? &counts::scalar : nullptr};
  if (const std::size_t split = text.find(" :: "); split != string::npos) {
    return {
        both(parse(text.substr(0, split), generation), parse(text.substr(split + 4), generation)),
        &counts::vector};
  }
  const instruction parsed = parse(text, generation);
  return {meaning_of(parsed.name)(parsed), counter_of(parsed.name)};
}

}  // namespace emulator
