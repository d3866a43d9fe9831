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

  void assign(const element_type& given, const void* values, std::size_t size, bool is_list) {
    type = given;
    listed = is_list;
    if (bytes.reset(static_cast<std::int64_t>(size) * type.bytes).ok() && bytes.size() > 0)
      std::memcpy(bytes.data(), values, static_cast<std::size_t>(bytes.size()));
  }

  /// Becomes `given`, as elements of `target`, for a view of so many `channels`.
  HIPBLIT_OUT_OF_LINE status resolve(const constant_values& given, const element_type& target,
                                     std::int64_t channels) {
    HIPBLIT_TRY(given.bytes.validate());
    if (given.listed && given.count() != channels) {
      return failure(errc::shape_mismatch, "the constant has {} values, but there are {} channels",
                     given.count(), channels);
    }
    type = target;
    after_conversion = given.after_conversion;
    if (given.all_zero()) return bytes.reset(0);
    listed = !given.uniform();
    HIPBLIT_TRY(bytes.reset((listed ? channels : 1) * target.bytes));
    for (std::int64_t i = 0; i < count(); ++i) {
      HIPBLIT_TRY(given.convert(i, target, &bytes[i * target.bytes]));
    }
    return {};
  }

 private:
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
      return is_doubtful(value, target)
                 ? failure(errc::invalid_argument,
                           "the unsigned constant {} would be the bits of a subnormal float; pass "
                           "a signed or floating-point number, or constant_bytes",
                           type.bits_at(value))
                 : status();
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

  /// Whether an integer that is taken as a float's bits was more likely meant as a value. A byte is
  /// too short to tell.
  [[nodiscard]] bool is_doubtful(const void* value, const element_type& target) const {
    if (!type.format().integer || target.format().kind != number_kind::floating) return false;
    const std::uint64_t bits = type.bits_at(value);
    return type.bytes > 1 && bits != 0 && bits >> target.format().fraction_bits == 0;
  }
};

}  // namespace hipblit::detail
