#pragma once

// An instruction as the disassembler prints it, and the tables that give it a meaning.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "wavefront.hpp"

namespace emulator {

struct operand {
  enum class kind { none, scalar, vector, constant };

  kind is = kind::none;
  int index = 0;  ///< of the first register
  int words = 1;
  u64 integer = 0;
  std::optional<double> real;  ///< a constant such as 0.5, whose bits depend on the instruction

  // A byte or a half of the register may stand for the whole.
  int first_bit = 0, bits = 32;
  bool sign_extends = false;
  bool keeps_other_bits = false;  ///< as a destination

  bool negated = false, absolute = false;
};

struct instruction {
  std::string name;  ///< without what only names an encoding
  std::vector<operand> operands;
  std::map<std::string, std::string> modifiers;
  int generation;  ///< 9 for gfx90a and gfx942, 10 for gfx1030, and so on

  /// The value of a modifier such as `offset:16`, or 0.
  [[nodiscard]] i64 number(const std::string& modifier) const;
  /// Entry `i` of a modifier such as `op_sel:[0,1]`.
  [[nodiscard]] bool flag(const std::string& modifier, std::size_t i, bool otherwise) const;
};

/// An instruction with its operands bound, ready to run.
using action = std::function<void(wavefront&)>;
using meaning = std::function<action(const instruction&)>;

/// Meanings by name. A key lists all of an instruction's names, since generations differ.
using table = std::vector<std::pair<std::string, meaning>>;

table scalar_instructions();
table control_instructions();
table vector_instructions();
table float_instructions();
table float8_instructions();
table comparison_instructions();
table memory_instructions();

struct decoded {
  action run;
  std::int64_t counts::* counter = nullptr;
};

/// Throws a fault for anything that the tables lack.
decoded decode(const std::string& text, int generation);

}  // namespace emulator
