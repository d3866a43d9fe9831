#include "code_object.hpp"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "allocations.hpp"
#include "settings.hpp"

namespace emulator {
namespace {

template <class T>
std::vector<T> array_at(const std::string& elf, u64 offset, u64 count) {
  std::vector<T> items(count);
  elf.copy(reinterpret_cast<char*>(items.data()), count * sizeof(T), offset);
  return items;
}

Elf64_Ehdr header_of(const std::string& elf) { return array_at<Elf64_Ehdr>(elf, 0, 1)[0]; }

template <class T>
std::vector<T> contents(const std::string& elf, const Elf64_Shdr& section) {
  return array_at<T>(elf, section.sh_offset, section.sh_size / sizeof(T));
}

}  // namespace

code_object::code_object(const std::string& elf) {
  map_segments(elf);
  link(elf);
  disassemble(elf);
  add_allocation({base(), image_.size() * sizeof(page), image_[0].byte, true});
}

code_object::~code_object() { remove_allocation(base()); }

void code_object::map_segments(const std::string& elf) {
  for (const auto& segment :
       array_at<Elf64_Phdr>(elf, header_of(elf).e_phoff, header_of(elf).e_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    image_.resize(std::max(image_.size(), (segment.p_vaddr + segment.p_memsz) / sizeof(page) + 1));
    elf.copy(reinterpret_cast<char*>(image_.data()) + segment.p_vaddr, segment.p_filesz,
             segment.p_offset);
  }
}

/// Reads the symbols, and fills in the addresses that unoptimised code loads from memory.
void code_object::link(const std::string& elf) {
  const auto sections = array_at<Elf64_Shdr>(elf, header_of(elf).e_shoff, header_of(elf).e_shnum);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type == SHT_DYNSYM) {
      for (const auto& entry : contents<Elf64_Sym>(elf, section)) {
        const std::string name = &elf[sections[section.sh_link].sh_offset + entry.st_name];
        const bool is_kernel = name.size() > 3 && name.substr(name.size() - 3) == ".kd";
        symbols_[name] = {base() + entry.st_value, entry.st_size, is_kernel};
      }
    } else if (section.sh_type == SHT_RELA && (section.sh_flags & SHF_ALLOC) != 0) {
      const auto targets = contents<Elf64_Sym>(elf, sections[section.sh_link]);
      for (const auto& entry : contents<Elf64_Rela>(elf, section)) {
        const u64 address =
            base() + targets[ELF64_R_SYM(entry.r_info)].st_value + static_cast<u64>(entry.r_addend);
        std::memcpy(reinterpret_cast<char*>(image_.data()) + entry.r_offset, &address,
                    sizeof address);
      }
    }
  }
}

void code_object::disassemble(const std::string& elf) {
  const int file = memfd_create("code object", 0);
  if (write(file, elf.data(), elf.size()) != static_cast<ssize_t>(elf.size()))
    throw fault("cannot write a code object");
  const std::string command = settings().disassembler + " -d /dev/fd/" + std::to_string(file);
  FILE* listing = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)

  // An instruction is "<tab>TEXT  // ADDRESS: WORD WORD", with eight digits in each word.
  lines_.resize(image_.size() * sizeof(page) / 4);
  for (char text[4096]; listing != nullptr && std::fgets(text, sizeof text, listing) != nullptr;) {
    const char* end = std::strstr(text, "// ");
    if (text[0] != '\t' || end == nullptr) continue;
    char* words = nullptr;
    line& entry = lines_.at(std::strtoull(end + 3, &words, 16) / 4);
    entry.bytes = std::strspn(words + 1, " 0123456789ABCDEF") / 9 * 4;
    while (end[-1] == ' ') --end;
    entry.text.assign(static_cast<const char*>(text + 1), end);
  }
  if (listing == nullptr || pclose(listing) != 0) throw fault("'" + command + "' failed");
  close(file);
}

}  // namespace emulator
