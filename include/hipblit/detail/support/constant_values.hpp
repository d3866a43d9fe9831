#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hipblit/detail/support/number.hpp"
#include "hipblit/detail/support/small_vector.hpp"
#include "hipblit/status.hpp"

namespace hipblit::detail {

/// The value of a constant border or a fill: zeros, one value, or one for each channel.
struct constant_values {
  element_type type;
  bool listed = false;
  small_vector<unsigned char, 128> bytes;  ///< empty for zeros

  [[nodiscard]] std::int64_t count() const {
    return type.bytes == 0 ? 0 : bytes.size() / type.bytes;
  }

  template <class V>
  void assign(const V* values, std::size_t size, bool is_list) {
    type = element_type::of<V>(sizeof(V));
    listed = is_list;
    if (bytes.reset(static_cast<std::int64_t>(size * sizeof(V))).ok() && size > 0) {
      std::memcpy(bytes.data(), static_cast<const void*>(values), size * sizeof(V));
    }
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

  status convert(std::int64_t i, const element_type& target, unsigned char* out) const {
    const unsigned char* value = &bytes[i * type.bytes];
    if (type.bytes == target.bytes &&
        (type.kind == target.kind || target.kind == element_type::family::unknown)) {
      std::memcpy(out, value, static_cast<std::size_t>(type.bytes));
      return {};
    }
    if (type.read == nullptr || target.write == nullptr) {
      return failure(errc::invalid_argument,
                     "the constant ({} bytes) is not of the element's type ({} bytes); pass a "
                     "value of that type",
                     type.bytes, target.bytes);
    }
    const number n = type.read(value);
    if (target.write(n, out)) return {};
    return failure(errc::invalid_argument, "the constant {} does not fit the element type",
                   n.as<double>());
  }
};

}  // namespace hipblit::detail
