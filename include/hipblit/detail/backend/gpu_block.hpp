#pragma once

// The `block` of machine.hpp on a GPU of either vendor, and how a kernel starts its body.

#include "hipblit/detail/backend/amd_device.hpp"
#include "hipblit/detail/backend/nvidia_device.hpp"

#if defined(HIPBLIT_GPU)

namespace hipblit::detail {
inline namespace HIPBLIT_BACKEND {

template <class T>
struct in_registers {
  T value;
  HIPBLIT_DEVICE T& operator[](int /*thread*/) { return value; }
};

struct gpu_block : device_memory {
  int64_t index;

  template <class Phase>
  HIPBLIT_DEVICE void threads(Phase phase) const {
    phase(thread_number());
  }
  template <class T, int Threads = block_threads>
  HIPBLIT_DEVICE in_registers<T> registers() const {
    return {};
  }

  template <class Test>
  HIPBLIT_DEVICE bool all_of(int count, Test test) const {
    const active_threads active;
    bool holds = true;
    HIPBLIT_ROLLED
    for (int i = active.rank(); i < count; i += active.count()) holds &= test(i);
    return active.all(holds);
  }
  template <class F>
  HIPBLIT_DEVICE static void combine(in_registers<uint32_t>& values, int width, F f) {
    HIPBLIT_ROLLED
    for (int distance = 1; distance < width; distance *= 2)
      values.value = f(values.value, exchange(values.value, distance));
  }

  template <class T>
  HIPBLIT_DEVICE T load(address at) const {
    if constexpr (is_same<T, vector>) {
      return load_vector(at);
    } else if constexpr (__is_class(T)) {
      return {load_streamed<decltype(T::word)>(at)};
    } else {
      return load_word<T>(at);
    }
  }
  template <class T>
  HIPBLIT_DEVICE void store(address at, T value) const {
    store_word(at, value);
  }
  HIPBLIT_DEVICE void store(address at, const vector& value) const { store_vector(at, value); }
  template <class Word>
  HIPBLIT_DEVICE void store(address at, narrow_vector<Word> value) const {
    store_streamed(at, value.word);
  }
  HIPBLIT_DEVICE int64_t load_recent(address at) const { return *pointer_to<const int64_t>(at); }
  HIPBLIT_DEVICE int64_t fetch_add(address at, int64_t value) const {
    using counter = unsigned long long;
    return static_cast<int64_t>(
        add_atomically(pointer_to<counter>(at), static_cast<counter>(value)));
  }

  template <class T>
  HIPBLIT_DEVICE T get(int at) const {
    return *reinterpret_cast<T*>(shared_memory() + at);
  }
  template <class T>
  HIPBLIT_DEVICE T get(int at, int shift) const {
    return *reinterpret_cast<T*>(shared_memory(at, shift));
  }
  template <class T>
  HIPBLIT_DEVICE void put(int at, const T& value) const {
    *reinterpret_cast<T*>(shared_memory() + at) = value;
  }
};

}  // namespace HIPBLIT_BACKEND

/// A kernel's one parameter. The launch's own numbers lead, since each further line of arguments is
/// one more cache miss.
template <class Body>
struct arguments {
  int64_t first_block;
  unsigned first_waiter;  ///< blocks from this one wait for the stream's earlier work
  unsigned blocks;        ///< a block past these does nothing else
  bool admits_next;
  structural<bool> streaming;
  die_order dies;
  Body body;

  HIPBLIT_DEVICE void run() const {
    if (device_memory::overlaps_launches && device_memory::block_number({}) >= first_waiter) {
      device_memory::await_launches();
      if (device_memory::block_number({}) == blocks) return;
    }
    if (admits_next) device_memory::admit_next_launch();
    body(gpu_block{{streaming}, first_block + device_memory::block_number(dies)});
  }
};

}  // namespace hipblit::detail

#endif
