#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hipblit/detail/support/element_type.hpp"
#include "hipblit/detail/support/small_vector.hpp"
#include "hipblit/status.hpp"

namespace hipblit::detail {

/// The value of a constant border or a fill: zeros, one value, or one for each channel.
struct constant_values {
  element_type type;
  bool listed = false;
  bool after_conversion = false;           ///< it is a value of the destination, not of the source
  small_vector<unsigned char, 128> bytes;  ///< empty for zeros

  [[nodiscard]] std::int64_t count() const {
    return type.bytes == 0 ? 0 : bytes.size() / type.bytes;
  }

  /// False for `border::constant` alone, and true for `constant(0)`.
  [[nodiscard]] bool has_value() const { return has_value_; }

  void assign(const element_type& given, const void* values, std::size_t size, bool is_list) {
    has_value_ = true;
    type = given;
    listed = is_list;
    if (type.bytes == 0) {
      flaw_ = "the constant has elements of 0 bytes";
    } else if (size > static_cast<std::size_t>(max_bytes / type.bytes)) {
      flaw_ = "the constant is past the limit of 2^30 bytes";
    } else if (size > 0 && values == nullptr) {
      flaw_ = "the constant is a null pointer";
    } else if (size > 0 && bytes.reset(static_cast<std::int64_t>(size) * type.bytes).ok()) {
      std::memcpy(bytes.data(), values, static_cast<std::size_t>(bytes.size()));
    }
  }

  /// Becomes `given`, as elements of `target`, for a view of so many `channels`.
  HIPBLIT_OUT_OF_LINE status resolve(const constant_values& given, const element_type& target,
                                     std::int64_t channels) {
    if (given.flaw_ != nullptr) return {errc::invalid_argument, given.flaw_};
    HIPBLIT_TRY(given.bytes.validate());
    if (given.listed && given.count() == 0 && channels > 0)
      return {errc::invalid_argument, "the constant has no values"};
    if (given.listed && given.count() != channels) {
      return failure(errc::shape_mismatch, "the constant has {} values, but there are {} channels",
                     given.count(), channels);
    }
    type = target;
    after_conversion = given.after_conversion;
    has_value_ = given.has_value_;
    if (given.all_zero()) return bytes.reset(0);
    listed = !given.uniform();
    HIPBLIT_TRY(bytes.reset((listed ? channels : 1) * target.bytes));
    for (std::int64_t i = 0; i < count(); ++i) {
      HIPBLIT_TRY(given.convert(i, target, &bytes[i * target.bytes]));
    }
    return {};
  }

 private:
  static constexpr std::int64_t max_bytes = 1 << 30;

  [[nodiscard]] bool all_zero() const {
    bool zero = true;
    for (const unsigned char byte : bytes) zero = zero && byte == 0;
    return zero;
  }

  [[nodiscard]] bool uniform() const {
    return std::memcmp(bytes.data(), bytes.data() + type.bytes,
                       static_cast<std::size_t>(bytes.size() - type.bytes)) == 0;
  }

  HIPBLIT_OUT_OF_LINE status convert(std::int64_t i, const element_type& target,
                                     unsigned char* out) const {
    const unsigned char* value = &bytes[i * type.bytes];
    if (target.takes_bits_of(type)) {
      std::memcpy(out, value, static_cast<std::size_t>(type.bytes));
      return {};
    }
    if (!type.is_number() || !target.is_number()) {
      return failure(errc::invalid_argument,
                     "the constant ({} bytes) is not of the element's type ({} bytes); pass a "
                     "value of that type",
                     type.bytes, target.bytes);
    }
    const number n = type.read(value);
    if (target.write(n, out)) return {};
    return failure(errc::invalid_argument, "the constant {} does not fit the element type",
                   n.to_double());
  }

  bool has_value_ = false;
  const char* flaw_ = nullptr;  ///< why `assign` took nothing
};

}  // namespace hipblit::detail
