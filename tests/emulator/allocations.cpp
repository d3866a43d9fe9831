#include "allocations.hpp"

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <sstream>

namespace emulator {
namespace {

// Never destroyed, since the runtime frees memory while the program exits.
std::mutex& guard = *new std::mutex;
auto& ranges = *new std::multimap<u64, allocation>;
std::atomic<u64> removals = 0;

bool holds(const allocation& range, u64 at, u64 bytes) {
  return at - range.start < range.bytes && bytes <= range.bytes - (at - range.start);
}

}  // namespace

void add_allocation(const allocation& range) {
  const std::lock_guard lock(guard);
  ranges.emplace(range.start, range);
}

void remove_allocation(u64 start) {
  const std::lock_guard lock(guard);
  if (const auto found = ranges.find(start); found != ranges.end()) ranges.erase(found);
  ++removals;
}

std::optional<allocation> find_allocation(u64 at, u64 bytes) {
  const std::lock_guard lock(guard);
  for (auto next = std::make_reverse_iterator(ranges.upper_bound(at)); next != ranges.rend();
       ++next) {
    if (holds(next->second, at, bytes)) return next->second;
  }
  return std::nullopt;
}

u8* device_bytes(u64 at, u64 bytes, const char* access) {
  // Only the GPU's thread comes here, and nearly always for an allocation that it has just used.
  static std::array<allocation, 4> recent;
  static std::size_t misses = 0;
  static u64 removals_seen = 0;
  if (removals_seen != removals) {
    removals_seen = removals;
    recent = {};
  }
  for (const allocation& range : recent) {
    if (holds(range, at, bytes)) return range.host + (at - range.start);
  }

  const std::optional<allocation> found = find_allocation(at, bytes);
  if (!found) {
    std::ostringstream text;
    text << access << " of " << bytes << " bytes outside every allocation, at 0x" << std::hex << at;
    throw fault(text.str());
  }
  recent[misses++ % recent.size()] = *found;
  return found->host + (at - found->start);
}

}  // namespace emulator
