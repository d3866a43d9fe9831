#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>

#include "hipblit/status.hpp"

namespace hipblit::detail {

/// An array of plain data that uses the heap only past `Inline` items, and never throws: when
/// memory runs out it is left empty, and `validate()` says so.
template <class T, std::int64_t Inline>
class small_vector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  small_vector() {}  // NOLINT(modernize-use-equals-default): leaves the storage unwritten
  small_vector(const small_vector& other) { *this = other; }
  small_vector& operator=(const small_vector& other) {
    if (this == &other) return *this;
    if (reset(other.size_).ok()) {
      std::memcpy(data(), other.data(), static_cast<std::size_t>(size_) * sizeof(T));
      failed_ = other.failed_;
    }
    return *this;
  }
  ~small_vector() { ::operator delete(heap_); }

  /// Makes room for `size` items, whose values are then unspecified.
  status reset(std::int64_t size) {
    ::operator delete(heap_);
    heap_ = size > Inline ? ::operator new(static_cast<std::size_t>(size) * sizeof(T), std::nothrow)
                          : nullptr;
    failed_ = size > Inline && heap_ == nullptr;
    size_ = failed_ ? 0 : size;
    return validate();
  }

  status validate() const {
    return failed_ ? status(errc::out_of_memory, "no host memory for a list this long") : status();
  }

  [[nodiscard]] std::int64_t size() const { return size_; }
  T* data() { return static_cast<T*>(heap_ != nullptr ? heap_ : inline_); }
  [[nodiscard]] const T* data() const {
    return static_cast<const T*>(heap_ != nullptr ? heap_ : inline_);
  }
  T& operator[](std::int64_t i) { return data()[i]; }
  const T& operator[](std::int64_t i) const { return data()[i]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }

 private:
  void* heap_ = nullptr;
  std::int64_t size_ = 0;
  bool failed_ = false;
  alignas(T) unsigned char inline_[static_cast<std::size_t>(Inline) * sizeof(T)];
};

}  // namespace hipblit::detail
