#pragma once

// Carries a constant from the type that the caller wrote to a view's element type.

#include <cfloat>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "hipblit/float16.hpp"

namespace hipblit::detail {

struct number {
  bool whole = false;  ///< an integer, which `bits` holds exactly in two's complement
  std::uint64_t bits = 0;
  double real = 0;

  static number of(double real) {
    if (!(real >= -0x1p63 && real < 0x1p64) || real != __builtin_trunc(real)) {
      return {false, 0, real};
    }
    const auto bits = static_cast<std::uint64_t>(__builtin_fabs(real));
    return {true, real < 0 ? 0 - bits : bits, real};
  }

  template <class T>
  static number read(const void* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
    if constexpr (std::is_integral_v<T>) {
      return {true, static_cast<std::uint64_t>(+value), static_cast<double>(value)};
    } else if constexpr (is_small_float<T>) {
      return of(static_cast<double>(to_float(value)));
    } else {
      return of(static_cast<double>(value));
    }
  }

  /// False if `T` cannot hold the number: integers hold it exactly; floats round but do not
  /// overflow.
  template <class T>
  static bool write(const number& n, void* bytes) {
    const auto put = [bytes](const T& value) {
      std::memcpy(bytes, static_cast<const void*>(&value), sizeof(T));
      return true;
    };
    if constexpr (std::is_integral_v<T>) {
      using limits = std::numeric_limits<T>;
      const bool fits = n.real < 0 ? static_cast<std::int64_t>(n.bits) >=
                                         static_cast<std::int64_t>(+limits::min())
                                   : n.bits <= static_cast<std::uint64_t>(limits::max());
      return n.whole && fits && put(static_cast<T>(n.bits));
    } else if constexpr (sizeof(T) > sizeof(float)) {
      return put(static_cast<T>(n.real));
    } else {
      const bool finite = __builtin_isfinite(n.real) != 0;
      if (finite && __builtin_fabs(n.real) > static_cast<double>(FLT_MAX)) return false;
      if constexpr (is_small_float<T>) {
        const T rounded = to_small_float<T>(static_cast<float>(n.real));
        return (__builtin_isfinite(to_float(rounded)) != 0) == finite && put(rounded);
      } else {
        return put(static_cast<float>(n.real));
      }
    }
  }
};

/// A type as a value. Two types of one kind and size hold the same numbers in the same bits.
struct element_type {
  enum class family {
    unknown,
    opaque,
    boolean,
    signed_integer,
    unsigned_integer,
    ieee_float,
    brain_float
  };

  family kind = family::unknown;
  std::int64_t bytes = 0;
  number (*read)(const void*) = nullptr;  ///< null unless the type is a number
  bool (*write)(const number&, void*) = nullptr;

  /// `size` is for void, whose size is a view's own.
  template <class Qualified>
  static element_type of(std::int64_t size) {
    using T = std::remove_cv_t<Qualified>;
    if constexpr (std::is_arithmetic_v<T> || is_small_float<T>) {
      return {family_of<T>(), size, &number::read<T>, &number::write<T>};
    } else {
      return {std::is_void_v<T> ? family::unknown : family::opaque, size, nullptr, nullptr};
    }
  }

 private:
  template <class T>
  static constexpr family family_of() {
    if (std::is_same_v<T, bool>) return family::boolean;
    if (std::is_integral_v<T>) {
      return std::is_signed_v<T> ? family::signed_integer : family::unsigned_integer;
    }
    return std::is_same_v<format_of<T>, brain16> ? family::brain_float : family::ieee_float;
  }
};

}  // namespace hipblit::detail
