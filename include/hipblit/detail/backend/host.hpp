#pragma once

// Runs kernel bodies on the calling thread: one block, one phase and one thread at a time.

#include <cstdint>

#include "hipblit/detail/backend/executor.hpp"
#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/status.hpp"

namespace hipblit::detail {

/// What a GPU's threads would each keep in registers.
template <class T, int Threads>
struct thread_array {
  T values[static_cast<unsigned>(Threads)];

  HIPBLIT_INLINE thread_array() {}  // NOLINT(modernize-use-equals-default): leaves them unwritten
  HIPBLIT_INLINE T& operator[](int thread) { return values[thread]; }
};

struct host_block {
  static constexpr bool loads_unaligned = true;

  std::int64_t index;
  address shared;
  int thread_count;

  template <class Phase>
  HIPBLIT_INLINE void threads(Phase phase) const {
    for (int thread = 0; thread < thread_count; ++thread) phase(thread);
  }
  template <class T, int Threads = block_threads>
  [[nodiscard]] HIPBLIT_INLINE thread_array<T, Threads> registers() const {
    return {};
  }
  HIPBLIT_INLINE void barrier() const {}
  HIPBLIT_INLINE void await_launches() const {}
  HIPBLIT_INLINE void prefetch(address /*at*/) const {}

  template <class T>
  [[nodiscard]] HIPBLIT_INLINE T load(address at) const {
    T value;
    __builtin_memcpy(&value, pointer_to<const void>(at), sizeof(T));
    return value;
  }
  template <class T>
  HIPBLIT_INLINE void store(address at, const T& value) const {
    __builtin_memcpy(pointer_to<void>(at), &value, sizeof(T));
  }
  [[nodiscard]] HIPBLIT_INLINE bool all(bool condition) const { return condition; }
  template <class Test>
  [[nodiscard]] HIPBLIT_INLINE static bool all_of(int count, Test test) {
    int i = 0;
    while (i < count && test(i)) ++i;
    return i == count;
  }
  template <class Values, class F>
  HIPBLIT_INLINE void combine(Values& values, int width, F f) const {
    for (int i = 0; i < thread_count; ++i) values[i & -width] = f(values[i & -width], values[i]);
    for (int i = 0; i < thread_count; ++i) values[i] = values[i & -width];
  }
  [[nodiscard]] HIPBLIT_INLINE std::int64_t load_recent(address at) const {
    return load<std::int64_t>(at);
  }
  [[nodiscard]] HIPBLIT_INLINE std::int64_t fetch_add(address at, std::int64_t value) const {
    const auto before = load<std::int64_t>(at);
    store(at, before + value);
    return before;
  }

  template <class T>
  [[nodiscard]] HIPBLIT_INLINE T get(int at, int shift = 0) const {
    return load<T>(shared + at + shift);
  }
  template <class T>
  HIPBLIT_INLINE void put(int at, const T& value) const {
    store(shared + at, value);
  }
};

struct host_executor : executor_tag {
  const tuning* row = &tuning_for("host");

  [[nodiscard]] const tuning& tuned() const { return *row; }
  static access access_to(address /*at*/) { return access::granted; }

  template <class Body>
  status launch(const Body& body, const grid& blocks) const {
    vector shared[max_shared_bytes / vector_bytes];
    for (std::int64_t i = 0; i < blocks.blocks; ++i) {
      body(host_block{blocks.first + i, address_of(shared), blocks.threads});
    }
    return {};
  }
};

}  // namespace hipblit::detail
