#pragma once

// A host executor that accounts for every access. It sees what sanitizers cannot: a write to a
// pitch gap, a byte written twice, a misaligned access, and a missing barrier.

#include <cstring>
#include <map>
#include <set>
#include <string>

#include "hipblit/detail/backend/dispatch.hpp"
#include "tests/support/kernel_paths.hpp"
#include "tests/support/random_operands.hpp"

namespace test {

class audit : public watcher<support::on_host> {
 public:
  using address = hb::detail::address;
  using host_tensor = tensor<support::on_host>;
  static constexpr int all_threads = -1;

  bool reversed = false;  ///< run blocks and threads from last to first
  bool as_amd = false;    ///< which loads a vector from any address, as NVIDIA does not
  std::set<std::string> faults;
  std::set<std::string> paths;
  std::int64_t accesses = 0;  ///< reads of memory, and uses of shared memory
  int most_puts = 0;          ///< to shared memory, by one thread between two barriers

  void reads(const host_tensor& t, const window& part) override {
    if (part.size() > 0)
      readable_.emplace(base_of(t) + part.span().first, base_of(t) + part.span().second);
  }
  void writes(const host_tensor& t) override {
    written_[base_of(t)] = {&t, std::vector<u8>(t.writes.size())};
  }
  void uses(const host_tensor& t) override {
    reads(t, t.form);
    scratch_ = {base_of(t) + t.form.span().first, base_of(t) + t.form.span().second};
  }

  void compare_writes() {
    for (const auto& [base, log] : written_) {
      if (log.counts == log.owner->writes) continue;
      const auto [actual, wanted] =
          std::mismatch(log.counts.begin(), log.counts.end(), log.owner->writes.begin());
      faults.insert(*wanted == 0 ? "wrote outside the view"
                                 : (*actual == 0 ? "left a byte unwritten" : "wrote a byte twice"));
    }
  }
  void finish() override {
    compare_writes();
    holds(!admitted_, "the last launch lets the stream's next kernel in");
    CAPTURE(faults);
    REQUIRE(faults.empty());
  }

  // Each of these returns whether the access is safe to make.
  bool read(address at, int size, int alignment) {
    ++accesses;
    const auto after = readable_.upper_bound(at);
    return holds(at % alignment == 0, "misaligned access") &&
           holds(after != readable_.begin() && at + size <= std::prev(after)->second,
                 "read outside the sources");
  }

  bool write(address at, int size) {
    if (!holds(at % size == 0, "misaligned access")) return false;
    if (at >= scratch_.first && at + size <= scratch_.second) return true;
    auto log = written_.upper_bound(at);
    if (!holds(log != written_.begin(), "wrote outside the view")) return false;
    --log;
    const auto offset = static_cast<std::size_t>(at - log->first);
    if (!holds(offset + static_cast<std::size_t>(size) <= log->second.counts.size(),
               "wrote outside the view"))
      return false;
    for (std::size_t i = 0; i < static_cast<std::size_t>(size); ++i)
      ++log->second.counts[offset + i];
    return true;
  }

  /// Null if out of bounds. A race is two threads at one byte between barriers, one of them
  /// writing.
  u8* shared(int at, int size, int alignment, int thread, bool writing) {
    if (!holds(at >= 0 && at + size <= static_cast<int>(shared_.size()), "outside shared memory"))
      return nullptr;
    holds(at % alignment == 0, "misaligned access");
    ++accesses;
    if (writing) most_puts = std::max(most_puts, ++puts_[thread]);
    for (use *byte = uses_.data() + at, *end = byte + size; byte != end; ++byte) {
      if (byte->interval != interval_) *byte = {interval_, thread, false};
      if (byte->thread != thread) byte->thread = all_threads;
      holds(byte->thread != all_threads || !(byte->written || (writing && thread != all_threads)),
            "race in shared memory");
      byte->written = byte->written || writing;
    }
    return shared_.data() + at;
  }

  /// A launch may overlap only one that has itself followed the stream's earlier work.
  void start_launch(int shared_bytes, hb::detail::launch_order order, bool admits_next) {
    admitted_ = admits_next;
    holds(order != hb::detail::launch_order::alongside ||
              last_order_ != hb::detail::launch_order::waiting,
          "launch out of stream order");
    last_order_ = order;
    shared_.assign(static_cast<std::size_t>(shared_bytes), 0xcd);
    uses_.assign(shared_.size(), {});
  }
  void barrier() {
    ++interval_;
    puts_.clear();
  }

  bool holds(bool condition, const char* fault) {
    if (!condition) faults.insert(fault);
    return condition;
  }

 private:
  struct write_log {
    const host_tensor* owner;
    std::vector<u8> counts;
  };
  struct use {
    int interval = 0, thread = 0;
    bool written = false;
  };

  static address base_of(const host_tensor& t) {
    return reinterpret_cast<address>(t.memory.data());
  }

  std::map<address, address> readable_;
  std::map<address, write_log> written_;
  std::pair<address, address> scratch_;
  std::vector<u8> shared_;
  std::vector<use> uses_;
  std::map<int, int> puts_;
  int interval_ = 1;
  bool admitted_ = false;
  hb::detail::launch_order last_order_ = hb::detail::launch_order::waiting;
};

struct audit_block {
  using address = hb::detail::address;
  using vector = hb::detail::vector;

  std::int64_t index;
  audit* log;
  int thread_count;
  bool loads_unaligned = log->as_amd;
  mutable int thread = audit::all_threads;
  mutable bool awaited = false;

  template <class Phase>
  void threads(Phase phase) const {
    for (int i = 0; i < thread_count; ++i) phase(thread = log->reversed ? thread_count - 1 - i : i);
    thread = audit::all_threads;
  }
  void barrier() const {
    log->holds(thread == audit::all_threads, "barrier inside a phase");
    log->barrier();
  }
  /// Every other thread is told that a neighbour differs.
  [[nodiscard]] bool all(bool condition) const { return condition && thread % 2 == 0; }
  template <class Test>
  [[nodiscard]] static bool all_of(int count, Test test) {
    return hb::detail::host_block::all_of(count, test);
  }
  template <class Values, class F>
  void combine(Values& values, int width, F f) const {
    log->holds(thread == audit::all_threads && thread_count % hb::detail::exchange_width == 0 &&
                   hb::detail::exchange_width % width == 0,
               "exchange past a wavefront");
    hb::detail::host_block{index, 0, thread_count}.combine(values, width, f);
  }
  void prefetch(address /*at*/) const {}
  void await_launches() const { awaited = true; }

  template <class T>
  [[nodiscard]] T load(address at) const {
    const int alignment = sizeof(T) == sizeof(vector) && loads_unaligned ? 1 : sizeof(T);
    T value{};
    if (log->read(at, sizeof(T), alignment))
      std::memcpy(&value, hb::detail::pointer_to<void>(at), sizeof(T));
    return value;
  }
  template <class T>
  void store(address at, const T& value) const {
    if (log->write(at, sizeof(T))) std::memcpy(hb::detail::pointer_to<void>(at), &value, sizeof(T));
  }
  [[nodiscard]] std::int64_t load_recent(address at) const {
    log->holds(awaited, "race with an earlier launch");
    return load<std::int64_t>(at);
  }
  [[nodiscard]] std::int64_t fetch_add(address at, std::int64_t value) const {
    const std::int64_t before = load_recent(at);
    store(at, before + value);
    return before;
  }

  template <class T>
  [[nodiscard]] T get(int at, int shift = 0) const {
    T value{};
    if (const u8* bytes = log->shared(at + shift, sizeof(T), alignof(T), thread, false))
      std::memcpy(&value, bytes, sizeof(T));
    return value;
  }
  template <class T>
  void put(int at, const T& value) const {
    if (u8* bytes = log->shared(at, sizeof(T), alignof(T), thread, true))
      std::memcpy(bytes, &value, sizeof(T));
  }
  template <class T, int Threads = hb::detail::block_threads>
  [[nodiscard]] hb::detail::thread_array<T, Threads> registers() const {
    log->holds(thread_count <= Threads, "launch past the limits");
    return {};
  }
};

struct audit_executor : hb::detail::executor_tag {
  audit* log;
  const hb::detail::tuning* row;

  [[nodiscard]] const hb::detail::tuning& tuned() const { return *row; }
  static auto access_to(hb::detail::address /*at*/) { return hb::detail::access::granted; }

  template <class Body>
  hb::status launch(const Body& body, const hb::detail::grid& grid) const {
    log->holds(grid.blocks > 0 && grid.blocks <= row->limits.blocks &&
                   grid.shared_bytes <= 48 * 1024 && grid.threads <= hb::detail::most_threads<Body>,
               "launch past the limits");
    log->start_launch(grid.shared_bytes, grid.order, grid.admits_next);
    note_paths(body, log->paths);
    for (std::int64_t i = 0; i < grid.blocks; ++i) {
      const std::int64_t index = grid.first + (log->reversed ? grid.blocks - 1 - i : i);
      body(audit_block{index, log, grid.threads});
      log->barrier();
    }
    return {};
  }
};

}  // namespace test
