#pragma once

// A loaded ELF file of AMD machine code, and its disassembly.

#include <map>
#include <string>
#include <vector>

#include "instruction.hpp"

namespace emulator {

class code_object {
 public:
  struct symbol {
    u64 address, bytes;
    bool is_kernel;  ///< then `address` is that of its descriptor
  };

  struct line {
    std::string text;
    u64 bytes = 0;
    decoded meaning;  ///< empty until the line first runs
  };

  explicit code_object(const std::string& elf);
  code_object(const code_object&) = delete;
  code_object& operator=(const code_object&) = delete;
  ~code_object();

  [[nodiscard]] bool holds(u64 address) const {
    return address - base() < image_.size() * sizeof(page);
  }
  [[nodiscard]] u64 base() const { return reinterpret_cast<u64>(image_.data()); }
  [[nodiscard]] const std::map<std::string, symbol>& symbols() const { return symbols_; }

  /// Throws a fault if no instruction starts there.
  line& line_at(u64 address) {
    const u64 i = (address - base()) / 4;
    if (i >= lines_.size() || lines_[i].bytes == 0) throw fault("a jump to no instruction");
    return lines_[i];
  }

 private:
  struct alignas(4096) page {
    u8 byte[4096];
  };

  void map_segments(const std::string& elf);
  void link(const std::string& elf);
  void disassemble(const std::string& elf);

  std::vector<page> image_;
  std::map<std::string, symbol> symbols_;
  std::vector<line> lines_;  ///< one for each word of the image
};

}  // namespace emulator
