#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/math.hpp"
#include "hipblit/list.hpp"
#include "hipblit/status.hpp"

namespace hipblit {

/// An argument whose type is known only at run time.
struct kernel_arg {
  const void* data;
  std::size_t size;
  std::size_t alignment;
};

/// A kernel's arguments in one buffer, as a module launch takes them: each at its own alignment,
/// with zeros between and nothing after the last. It owns its bytes and uses no heap.
class kernel_args {
 public:
  static constexpr std::size_t max_bytes = detail::max_argument_bytes;
  static constexpr std::size_t max_count = 1024;

  /// Packs values, whose types must be exactly the kernel's parameter types.
  template <class... Args>
  static kernel_args pack(const Args&... values) {
    static_assert(
        ((std::is_trivially_destructible_v<Args> && !std::is_array_v<Args>) && ...),
        "hipblit: kernel arguments are copied as bytes; pass an array as a pointer or in a struct");
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a pointer is meant
    return pack_list({kernel_arg{__builtin_addressof(values), sizeof(Args), alignof(Args)}...});
  }

  /// Packs a list made at run time.
  static kernel_args pack_list(const list<kernel_arg>& arguments) {
    kernel_args packed;
    for (std::int64_t i = 0; i < arguments.size() && packed.ok(); ++i) {
      packed.status_ =
          detail::attributed("kernel_args", packed.append({"argument", i}, arguments[i]));
    }
    if (!packed.ok()) packed.size_ = packed.count_ = 0;
    return packed;
  }

  /// Whether packing succeeded. If not, the buffer is empty and a launch refuses it.
  [[nodiscard]] bool ok() const { return status_.ok(); }
  [[nodiscard]] const hipblit::status& status() const { return status_; }

  [[nodiscard]] const void* data() const { return bytes_; }
  /// In bytes.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  /// Where argument `i` starts; `size()` if there is none.
  [[nodiscard]] std::size_t offset(std::size_t i) const { return i < count_ ? offsets_[i] : size_; }

 private:
  hipblit::status append(detail::label name, const kernel_arg& argument) {
    using detail::failure;
    if (argument.alignment == 0 || (argument.alignment & (argument.alignment - 1)) != 0) {
      return failure(errc::invalid_argument, "{} has alignment {}, which is not a power of two",
                     name, argument.alignment);
    }
    if (argument.data == nullptr && argument.size > 0) {
      return failure(errc::invalid_argument, "{} is a null pointer", name);
    }
    if (count_ == max_count) {
      return failure(errc::too_large, "there are more than {} arguments", max_count);
    }
    const std::size_t offset = detail::round_up(size_, argument.alignment);
    if (offset > max_bytes || argument.size > max_bytes - offset) {
      return failure(errc::too_large, "{} has {} bytes at offset {}, past the limit of {}", name,
                     argument.size, offset, max_bytes);
    }
    std::memset(bytes_ + size_, 0, offset - size_);
    if (argument.size > 0) std::memcpy(bytes_ + offset, argument.data, argument.size);
    offsets_[count_++] = static_cast<std::uint16_t>(offset);
    size_ = offset + argument.size;
    return {};
  }

  alignas(64) unsigned char bytes_[max_bytes];
  std::uint16_t offsets_[max_count];
  std::size_t size_ = 0;
  std::size_t count_ = 0;
  hipblit::status status_;
};

}  // namespace hipblit
