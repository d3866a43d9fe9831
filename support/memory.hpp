#pragma once

// Memory and error checks for the tests, examples and benchmarks. Failures throw.

#include <cstddef>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "hipblit/detail/backend/dispatch.hpp"

#if defined(HIPBLIT_GPU)
#include <hip/hip_runtime.h>
#endif

namespace support {

inline void check(const hipblit::status& result) {
  if (!result.ok()) throw std::runtime_error(result.message());
}

/// A place is where memory lives and where the kernels that use it run.
struct on_host {
  static constexpr const char* name = "the host";
  static hipblit::host_t on() { return hipblit::host; }
  static void* allocate(std::size_t bytes) { return ::operator new(bytes); }
  static void release(void* data) { ::operator delete(data); }
  static void copy(void* dst, const void* src, std::size_t bytes) { std::memcpy(dst, src, bytes); }
  static void finish() {}
};

#if defined(HIPBLIT_GPU)

inline void check(hipError_t code) {
  if (code != hipSuccess) throw std::runtime_error(hipGetErrorString(code));
}

inline bool gpu_present() {
  int count = 0;
  return hipGetDeviceCount(&count) == hipSuccess && count > 0;
}

struct on_gpu {
  static constexpr const char* name = "the GPU";
  static hipStream_t on() { return nullptr; }
  static void* allocate(std::size_t bytes) {
    void* data = nullptr;
    check(hipMalloc(&data, bytes));
    return data;
  }
  static void release(void* data) { static_cast<void>(hipFree(data)); }
  static void copy(void* dst, const void* src, std::size_t bytes) {
    check(hipMemcpy(dst, src, bytes, hipMemcpyDefault));
  }
  static void finish() { check(hipDeviceSynchronize()); }
};

struct on_pinned : on_gpu {
  static void* allocate(std::size_t bytes) {
    void* data = nullptr;
    check(hipHostMalloc(&data, bytes));
    return data;
  }
  static void release(void* data) { static_cast<void>(hipHostFree(data)); }
};

using on_best = on_gpu;

#else

inline bool gpu_present() { return false; }
using on_best = on_host;

#endif

/// An array of exactly `size` elements. An empty one has a null pointer.
template <class T, class Place = on_best>
class buffer {
 public:
  explicit buffer(std::size_t size = 0)
      : size_(size),
        data_(static_cast<T*>(size == 0 ? nullptr : Place::allocate(size * sizeof(T))),
              &Place::release) {}
  explicit buffer(const std::vector<T>& values) : buffer(values.size()) { write(values); }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  void write(const std::vector<T>& values) const {
    if (size_ > 0)
      Place::copy(static_cast<void*>(data()), static_cast<const void*>(values.data()),
                  size_ * sizeof(T));
  }

  /// Waits for work on the null stream.
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size_);
    if (size_ > 0)
      Place::copy(static_cast<void*>(values.data()), static_cast<const void*>(data()),
                  size_ * sizeof(T));
    return values;
  }

 private:
  std::size_t size_;
  std::unique_ptr<T, void (*)(void*)> data_;
};

}  // namespace support
