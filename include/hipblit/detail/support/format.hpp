#pragma once

// Builds error messages without the heap.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <type_traits>

#include "hipblit/detail/backend/compiler.hpp"

namespace hipblit::detail {

inline constexpr std::size_t message_bytes = 220;

/// An argument as a message names it: "the source", or "input 2".
struct label {
  const char* name;
  std::int64_t index = -1;
};

/// One value of a message: some text, a number, or both.
class field {
 public:
  explicit field(const char* text) : text_(text) {}
  HIPBLIT_OUT_OF_LINE explicit field(label argument) : text_(argument.name) {
    if (argument.index >= 0) {
      std::snprintf(number_, sizeof number_, " %lld", static_cast<long long>(argument.index));
    }
  }
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  HIPBLIT_OUT_OF_LINE explicit field(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      std::snprintf(number_, sizeof number_, "%.10g", static_cast<double>(number));
    } else if constexpr (std::is_signed_v<Number>) {
      std::snprintf(number_, sizeof number_, "%lld", static_cast<long long>(number));
    } else {
      std::snprintf(number_, sizeof number_, "%llu", static_cast<unsigned long long>(number));
    }
  }

  [[nodiscard]] const char* text() const { return text_; }
  [[nodiscard]] const char* number() const { return number_; }

 private:
  const char* text_ = "";
  char number_[24] = "";
};

/// Copies `text` to `out`, with the next field in place of each `{}`. Cuts what does not fit.
HIPBLIT_OUT_OF_LINE inline void format(char (&out)[message_bytes], const char* text,
                                       std::initializer_list<field> fields) {
  std::size_t size = 0;
  const auto append = [&](const char* part) {
    while (*part != '\0' && size + 1 < message_bytes) out[size++] = *part++;
  };
  for (const field* next = fields.begin(); *text != '\0'; ++text) {
    if (text[0] == '{' && text[1] == '}' && next != fields.end()) {
      append(next->text());
      append(next->number());
      ++next;
      ++text;
    } else {
      const char letter[] = {*text, '\0'};
      append(letter);
    }
  }
  out[size] = '\0';
}

}  // namespace hipblit::detail
