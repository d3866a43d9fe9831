#pragma once

// The memory that the emulated GPU can reach. Safe from any thread.

#include <optional>

#include "wavefront.hpp"

namespace emulator {

struct allocation {
  u64 start, bytes;  ///< as the GPU addresses it
  u8* host;
  bool on_device;
};

/// Ranges may repeat and overlap, as when the same host memory is pinned twice.
void add_allocation(const allocation& range);
void remove_allocation(u64 start);
std::optional<allocation> find_allocation(u64 at, u64 bytes);

/// Where the host has the bytes at a GPU's address. Throws a fault that names `access` if they are
/// not all in one allocation.
u8* device_bytes(u64 at, u64 bytes, const char* access);

}  // namespace emulator
