#pragma once

#include <cstddef>
#include <cstdio>

#include "hipblit/detail/backend/compiler.hpp"
#include "hipblit/detail/support/format.hpp"

namespace hipblit {

/// Why a call failed. Except for `runtime`, nothing was launched or written.
enum class errc {
  ok = 0,
  invalid_argument,  ///< an axis, pointer, constant, scale or other value that cannot be used
  shape_mismatch,    ///< ranks, extents or element sizes that disagree
  too_large,         ///< past one of the limits in docs/limits.md
  overlap,           ///< a destination overlaps a source, another destination or itself
  out_of_memory,     ///< no host memory for a long list
  runtime,           ///< the GPU runtime reported an error
};

/// The result of a call: success, or a code and a message that names the cause. Uses no heap.
class [[nodiscard]] status {
 public:
  status() { message_[0] = '\0'; }
  status(errc code, const char* message) : code_(code) {
    std::snprintf(message_, sizeof message_, "%s", message);
  }

  [[nodiscard]] bool ok() const { return code_ == errc::ok; }
  [[nodiscard]] errc code() const { return code_; }
  /// Empty on success. Lives as long as this status.
  [[nodiscard]] const char* message() const { return message_; }

 private:
  errc code_ = errc::ok;
  char message_[detail::message_bytes];
};

namespace detail {

/// Apart from `failure`, so that it is compiled once and not for each list of types.
HIPBLIT_OUT_OF_LINE inline status formatted(errc code, const char* text,
                                            std::initializer_list<field> fields) {
  char message[message_bytes];
  format(message, text, fields);
  return {code, message};
}

/// A failed status, whose message is `text` with each `{}` replaced by the next value.
template <class... Values>
HIPBLIT_OUT_OF_LINE status failure(errc code, const char* text, Values... values) {
  return formatted(code, text, {field(values)...});
}

/// `result`, with the operation's name before its message.
HIPBLIT_OUT_OF_LINE inline status attributed(const char* operation, const status& result) {
  if (result.ok()) return {};
  return failure(result.code(), "{}: {}", operation, result.message());
}

}  // namespace detail
}  // namespace hipblit

// Returns from the calling function if `call` gives a failed status. Not public.
#define HIPBLIT_TRY(call)                                                                    \
  do {                                                                                       \
    if (::hipblit::status tried_ = (call); __builtin_expect(!tried_.ok(), 0)) return tried_; \
  } while (false)
