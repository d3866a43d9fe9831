// Memory pools, pinning and copies. All of it is the host's heap.

#include <cstdlib>

#include "hsa.hpp"
#include "tests/emulator/allocations.hpp"

using namespace emulator;

namespace {

enum pool : u64 {
  fine_grained = 1,
  kernel_arguments,
  coarse_grained,
  device_memory,
  shared_memory
};

constexpr std::size_t page_bytes = 4096;

/// The GPU sees pinned memory at another address than the host does, as a discrete card may.
constexpr u64 pinned_offset = u64{1} << 47;

u64 address_of(const void* pointer) { return reinterpret_cast<u64>(pointer); }

void* on_host(const void* pointer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(address_of(pointer) & ~pinned_offset);
}

u32 flags_of(u64 handle) {
  if (handle == fine_grained) return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
  if (handle != kernel_arguments) return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
  return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
         HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;
}

}  // namespace

hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent,
                                                hsa_status_t (*visit)(hsa_amd_memory_pool_t, void*),
                                                void* data) {
  const bool is_cpu = agent.handle == cpu_agent.handle;
  for (u64 handle = is_cpu ? fine_grained : device_memory;
       handle <= (is_cpu ? coarse_grained : shared_memory); ++handle) {
    if (const hsa_status_t result = visit({handle}, data); result != success) return result;
  }
  return success;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool,
                                          hsa_amd_memory_pool_info_t attribute, void* value) {
  constexpr int recommended_granule = 18;  // of ROCm 6
  const bool is_shared = pool.handle == shared_memory;
  switch (int{attribute}) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
      return answer(value, is_shared ? HSA_AMD_SEGMENT_GROUP : HSA_AMD_SEGMENT_GLOBAL);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS: return answer(value, flags_of(pool.handle));
    case HSA_AMD_MEMORY_POOL_INFO_SIZE:
      return answer<u64>(value, is_shared ? 64 << 10 : device_memory_bytes);
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT:
    case recommended_granule: return answer(value, page_bytes);
    default: return unknown_attribute;
  }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent, hsa_amd_memory_pool_t pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void* value) {
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS) return answer<u32>(value, 1);
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS) {
    const bool hidden = agent.handle == cpu_agent.handle && pool.handle >= device_memory;
    return answer(value, hidden ? HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED
                                : HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT);
  }
  hsa_amd_memory_pool_link_info_t link{};
  link.link_type = HSA_AMD_LINK_INFO_TYPE_PCIE;
  link.numa_distance = 20;
  link.atomic_support_32bit = link.atomic_support_64bit = true;
  return answer(value, link);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t bytes, u32 /*flags*/,
                                          void** result) {
  if (bytes > device_memory_bytes || posix_memalign(result, page_bytes, bytes) != 0)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  add_allocation(
      {address_of(*result), bytes, static_cast<u8*>(*result), pool.handle == device_memory});
  return success;
}

hsa_status_t hsa_amd_memory_pool_free(void* pointer) {
  remove_allocation(address_of(pointer));
  std::free(pointer);
  return success;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void* pointer, size_t bytes, hsa_agent_t* /*agents*/,
                                         int /*count*/, hsa_amd_memory_pool_t /*pool*/,
                                         u32 /*flags*/, void** result) {
  add_allocation({address_of(pointer) + pinned_offset, bytes, static_cast<u8*>(pointer), false});
  return answer(result, address_of(pointer) + pinned_offset);
}

hsa_status_t hsa_amd_memory_unlock(void* pointer) {
  remove_allocation(address_of(pointer) | pinned_offset);
  return success;
}

hsa_status_t hsa_amd_agents_allow_access(u32 /*count*/, const hsa_agent_t* /*agents*/,
                                         const u32* /*flags*/, const void* /*pointer*/) {
  return success;
}
hsa_status_t hsa_memory_register(void* /*pointer*/, size_t /*bytes*/) { return success; }
hsa_status_t hsa_memory_deregister(void* /*pointer*/, size_t /*bytes*/) { return success; }

hsa_status_t hsa_amd_pointer_info(const void* pointer, hsa_amd_pointer_info_t* info,
                                  void* (* /*allocate*/)(size_t), u32* /*count*/,
                                  hsa_agent_t** /*agents*/) {
  const std::optional<allocation> found = find_allocation(address_of(pointer), 1);
  info->type = found ? HSA_EXT_POINTER_TYPE_HSA : HSA_EXT_POINTER_TYPE_UNKNOWN;
  if (!found) return success;
  info->hostBaseAddress = found->host;
  info->sizeInBytes = found->bytes;
  info->agentOwner = found->on_device ? gpu_agent : cpu_agent;
  return answer(&info->agentBaseAddress, found->start);
}

hsa_status_t hsa_memory_copy(void* dst, const void* src, size_t bytes) {
  std::memcpy(on_host(dst), on_host(src), bytes);
  return success;
}

hsa_status_t hsa_amd_memory_async_copy(void* dst, hsa_agent_t /*dst_agent*/, const void* src,
                                       hsa_agent_t /*src_agent*/, size_t bytes, u32 count,
                                       const hsa_signal_t* after, hsa_signal_t done) {
  enqueue([=] { hsa_memory_copy(dst, src, bytes); }, {after, after + count}, done);
  return success;
}

// Functions of ROCm 6, which Debian's headers lack.
extern "C" {

hsa_status_t hsa_amd_memory_async_copy_on_engine(void* dst, hsa_agent_t dst_agent, const void* src,
                                                 hsa_agent_t src_agent, size_t bytes, u32 count,
                                                 const hsa_signal_t* after, hsa_signal_t done,
                                                 int /*engine*/, bool /*forced*/) {
  return hsa_amd_memory_async_copy(dst, dst_agent, src, src_agent, bytes, count, after, done);
}

hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t /*dst*/, hsa_agent_t /*src*/,
                                               u32* free_engines) {
  return answer<u32>(free_engines, 1);
}
}
