// Signals, queues of packets, and the threads that serve them.

#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "hsa.hpp"
#include "tests/emulator/allocations.hpp"
#include "tests/emulator/report.hpp"

using namespace emulator;

namespace {

union alignas(64) packet {
  u16 header;
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
  hsa_amd_barrier_value_packet_t value_barrier;
};

struct queue {
  amd_queue_t visible{};  ///< first, so that HIP's pointer to it is one to the whole
  std::atomic<u64> written = 0, read = 0;
  std::vector<packet> ring;
};

struct transfer {
  std::function<void()> work;
  std::vector<hsa_signal_t> after;
  hsa_signal_t done;
};

struct handler {
  hsa_signal_t signal;
  hsa_signal_condition_t condition;
  i64 value;
  hsa_amd_signal_handler call;
  void* argument;
};

// Never destroyed, since the threads run until the process ends.
std::mutex& guard = *new std::mutex;
std::condition_variable& changed = *new std::condition_variable;
auto& queues = *new std::list<queue*>;
auto& transfers = *new std::list<transfer>;
auto& handlers = *new std::list<handler>;

/// HIP also writes some values directly, which wakes nobody. So no thread sleeps for longer.
constexpr std::chrono::milliseconds poll{1};

queue& queue_of(const hsa_queue_t* visible) {
  return *reinterpret_cast<queue*>(const_cast<hsa_queue_t*>(visible));
}

std::atomic<i64>& value_of(hsa_signal_t signal) {
  return *reinterpret_cast<std::atomic<i64>*>(
      const_cast<i64*>(&object_of<amd_signal_t>(signal).value));
}

bool is_clear(hsa_signal_t signal) { return signal.handle == 0 || value_of(signal) == 0; }

bool holds(i64 value, u32 condition, i64 other) {
  switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ: return value == other;
    case HSA_SIGNAL_CONDITION_NE: return value != other;
    case HSA_SIGNAL_CONDITION_LT: return value < other;
    default: return value >= other;
  }
}

void announce_change() {
  const std::lock_guard lock(guard);
  changed.notify_all();
}

bool is_ready(const packet& next, u32 header) {
  switch (header & 255) {
    case HSA_PACKET_TYPE_INVALID: return false;
    case HSA_PACKET_TYPE_KERNEL_DISPATCH: return true;
    case HSA_PACKET_TYPE_BARRIER_AND:
      return std::all_of(std::begin(next.barrier.dep_signal), std::end(next.barrier.dep_signal),
                         is_clear);
    default: break;
  }
  if (header == 0) return false;  // not yet written
  const hsa_amd_barrier_value_packet_t& barrier = next.value_barrier;
  if ((header & 255) != HSA_PACKET_TYPE_VENDOR_SPECIFIC ||
      barrier.header.AmdFormat != HSA_AMD_PACKET_TYPE_BARRIER_VALUE) {
    stop("unknown packet, with the header " + std::to_string(header));
  }
  return barrier.signal.handle == 0 ||
         holds(value_of(barrier.signal) & barrier.mask, barrier.cond, barrier.value);
}

/// Runs a queue's next packet if it is ready, and says whether it was.
bool advance(queue& from, std::unique_lock<std::mutex>& lock) {
  if (from.read >= from.written) return false;
  packet& next = from.ring[from.read % from.ring.size()];
  const u32 header = __atomic_load_n(reinterpret_cast<u32*>(&next), __ATOMIC_ACQUIRE);
  if (!is_ready(next, header)) return false;
  if ((header & 255) == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
    lock.unlock();
    run_kernel(next.dispatch);
    lock.lock();
  }
  const hsa_signal_t done = next.dispatch.completion_signal;  // all packets have it there
  next.header = HSA_PACKET_TYPE_INVALID;
  ++from.read;
  if (done.handle != 0) --value_of(done);
  return true;
}

bool finish_a_transfer() {
  const auto ready = std::find_if(transfers.begin(), transfers.end(), [](const transfer& next) {
    return std::all_of(next.after.begin(), next.after.end(), is_clear);
  });
  if (ready == transfers.end()) return false;
  ready->work();
  --value_of(ready->done);
  transfers.erase(ready);
  return true;
}

[[noreturn]] void play_gpu() {
  while (true) {
    std::unique_lock lock(guard);
    bool worked = finish_a_transfer();
    for (queue* each : std::list(queues)) worked = advance(*each, lock) || worked;
    worked ? changed.notify_all() : static_cast<void>(changed.wait_for(lock, poll));
  }
}

[[noreturn]] void call_handlers() {
  std::unique_lock lock(guard);
  while (true) {
    const auto due = std::find_if(handlers.begin(), handlers.end(), [](const handler& next) {
      return holds(value_of(next.signal), next.condition, next.value);
    });
    if (due == handlers.end()) {
      // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the loop looks again
      changed.wait_for(lock, poll);
      continue;
    }
    const handler taken = *due;
    handlers.erase(due);
    lock.unlock();
    const bool again = taken.call(value_of(taken.signal), taken.argument);
    lock.lock();
    if (again) handlers.push_back(taken);
  }
}

}  // namespace

void emulator::start_threads() {
  std::thread(play_gpu).detach();
  std::thread(call_handlers).detach();
}

void emulator::enqueue(std::function<void()> work, std::vector<hsa_signal_t> after,
                       hsa_signal_t done) {
  const std::lock_guard lock(guard);
  transfers.push_back({std::move(work), std::move(after), done});
  changed.notify_all();
}

// Signals. They are never freed, since a queue may still name one.

hsa_status_t hsa_signal_create(i64 value, u32 /*count*/, const hsa_agent_t* /*agents*/,
                               hsa_signal_t* signal) {
  *signal = handle_of<hsa_signal_t>(new amd_signal_t{});
  value_of(*signal) = value;
  return success;
}
hsa_status_t hsa_amd_signal_create(i64 value, u32 count, const hsa_agent_t* agents,
                                   u64 /*attributes*/, hsa_signal_t* signal) {
  return hsa_signal_create(value, count, agents, signal);
}
hsa_status_t hsa_signal_destroy(hsa_signal_t /*signal*/) { return success; }

i64 hsa_signal_load_relaxed(hsa_signal_t signal) { return value_of(signal); }
i64 hsa_signal_load_scacquire(hsa_signal_t signal) { return value_of(signal); }
void hsa_signal_silent_store_relaxed(hsa_signal_t signal, i64 value) { value_of(signal) = value; }
void hsa_signal_store_relaxed(hsa_signal_t signal, i64 value) {
  value_of(signal) = value;
  announce_change();
}
void hsa_signal_store_screlease(hsa_signal_t signal, i64 value) {
  hsa_signal_store_relaxed(signal, value);
}
void hsa_signal_add_relaxed(hsa_signal_t signal, i64 value) {
  value_of(signal) += value;
  announce_change();
}
void hsa_signal_subtract_relaxed(hsa_signal_t signal, i64 value) {
  hsa_signal_add_relaxed(signal, -value);
}

i64 hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition, i64 value,
                              u64 timeout, hsa_wait_state_t /*how*/) {
  const u64 start = nanoseconds();
  std::unique_lock lock(guard);
  while (!holds(value_of(signal), condition, value) && nanoseconds() - start < timeout)
    changed.wait_for(lock, poll);
  return value_of(signal);
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t condition,
                                          i64 value, hsa_amd_signal_handler call, void* argument) {
  const std::lock_guard lock(guard);
  handlers.push_back({signal, condition, value, call, argument});
  changed.notify_all();
  return success;
}

// Queues. They are never freed either, since the GPU's thread may be looking at one.

hsa_status_t hsa_queue_create(hsa_agent_t /*agent*/, u32 size, hsa_queue_type32_t /*type*/,
                              void (* /*on_error*/)(hsa_status_t, hsa_queue_t*, void*),
                              void* /*data*/, u32 /*scratch*/, u32 /*shared*/,
                              hsa_queue_t** result) {
  auto* made = new queue;
  made->ring.assign(size, packet{HSA_PACKET_TYPE_INVALID});
  auto* bytes = reinterpret_cast<u8*>(made->ring.data());
  add_allocation({reinterpret_cast<u64>(bytes), size * sizeof(packet), bytes, false});
  *result = &made->visible.hsa_queue;
  (*result)->size = size;
  (*result)->base_address = bytes;
  const std::lock_guard lock(guard);
  queues.push_back(made);
  return hsa_signal_create(0, 0, nullptr, &(*result)->doorbell_signal);
}

hsa_status_t hsa_queue_destroy(hsa_queue_t* visible) {
  const std::lock_guard lock(guard);
  queues.remove(&queue_of(visible));
  return success;
}

u64 hsa_queue_add_write_index_screlease(const hsa_queue_t* visible, u64 count) {
  return queue_of(visible).written.fetch_add(count);
}
u64 hsa_queue_load_write_index_relaxed(const hsa_queue_t* visible) {
  return queue_of(visible).written;
}
u64 hsa_queue_load_read_index_relaxed(const hsa_queue_t* visible) { return queue_of(visible).read; }
u64 hsa_queue_load_read_index_scacquire(const hsa_queue_t* visible) {
  return queue_of(visible).read;
}
hsa_status_t hsa_amd_queue_set_priority(hsa_queue_t* /*queue*/,
                                        hsa_amd_queue_priority_t /*priority*/) {
  return success;
}
hsa_status_t hsa_amd_queue_cu_set_mask(const hsa_queue_t* /*queue*/, u32 /*bits*/,
                                       const u32* /*mask*/) {
  return success;
}

// The emulator models no time, so all work takes none.

hsa_status_t hsa_amd_profiling_async_copy_enable(bool /*enable*/) { return success; }
hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t* /*queue*/, int /*enable*/) {
  return success;
}
hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t /*agent*/, hsa_signal_t /*signal*/,
                                                 hsa_amd_profiling_dispatch_time_t* time) {
  time->start = time->end = nanoseconds();
  return success;
}
hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t /*signal*/,
                                                   hsa_amd_profiling_async_copy_time_t* time) {
  time->start = time->end = nanoseconds();
  return success;
}
