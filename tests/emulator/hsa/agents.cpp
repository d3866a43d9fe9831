// The system as HIP discovers it: one CPU, and one small GPU of the emulated architecture.

#include <array>
#include <chrono>
#include <mutex>

#include "hsa.hpp"
#include "tests/emulator/report.hpp"
#include "tests/emulator/settings.hpp"

using namespace emulator;

namespace {

/// Attributes of ROCm 6, which Debian's headers lack.
enum later_attribute {
  dmabuf_supported = 0x204,
  virtual_memory_supported = 0x205,
  xnack_enabled = 0x206,
  available_memory = 0xA015,
  timestamp_frequency = 0xA016,
  microcode_version = 0xA108,
  copy_engines = 0xA10A,
  link_copy_engines = 0xA10B,
  dies = 0xA111,
  driver_id = 0xA112,
  nearest_cpu = 0xA113,
  memory_properties = 0xA114,
};

hsa_status_t answer_text(void* to, const std::string& text) {
  std::memcpy(to, text.c_str(), text.size() + 1);
  return success;
}

hsa_status_t host_address_of(const void* device, const void** host) {
  *host = device;
  return success;
}

}  // namespace

u64 emulator::nanoseconds() {
  return static_cast<u64>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

hsa_status_t hsa_init() {
  static std::once_flag once;
  std::call_once(once, [] {
    start_threads();
    report_at_exit();
  });
  return success;
}

hsa_status_t hsa_shut_down() { return success; }

hsa_status_t hsa_status_string(hsa_status_t /*status*/, const char** text) {
  *text = "an error of the emulator";
  return success;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void* value) {
  switch (int{attribute}) {
    case HSA_SYSTEM_INFO_TIMESTAMP: return answer(value, nanoseconds());
    case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY: return answer<u64>(value, 1'000'000'000);
    case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
    case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT:
    case dmabuf_supported:
    case virtual_memory_supported:
    case xnack_enabled: return answer(value, false);
    default: return unknown_attribute;
  }
}

hsa_status_t hsa_system_extension_supported(u16 /*extension*/, u16 /*major*/, u16 /*minor*/,
                                            bool* result) {
  return answer(result, false);
}

hsa_status_t hsa_agent_extension_supported(u16 /*extension*/, hsa_agent_t /*agent*/, u16 /*major*/,
                                           u16 /*minor*/, bool* result) {
  return answer(result, false);
}

/// HIP asks only for the loader's table, and uses only its first function.
hsa_status_t hsa_system_get_major_extension_table(u16 /*extension*/, u16 /*major*/, size_t bytes,
                                                  void* table) {
  std::memset(table, 0, bytes);
  return answer(table, &host_address_of);
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void*), void* data) {
  const hsa_status_t result = visit(cpu_agent, data);
  return result != success ? result : visit(gpu_agent, data);
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t /*agent*/, hsa_status_t (*visit)(hsa_isa_t, void*),
                                    void* data) {
  return visit({1}, data);
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t /*isa*/, hsa_isa_info_t attribute, void* value) {
  const std::string name = "amdgcn-amd-amdhsa--" + settings().architecture +
                           (settings().generation == 9 ? ":sramecc+:xnack-" : "");
  if (attribute == HSA_ISA_INFO_NAME_LENGTH) return answer(value, static_cast<u32>(name.size()));
  if (attribute != HSA_ISA_INFO_NAME) return unknown_attribute;
  name.copy(static_cast<char*>(value), name.size());
  return success;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* value) {
  static u32 flush_registers[2];
  switch (int{attribute}) {
    case HSA_AGENT_INFO_NAME: return answer_text(value, settings().architecture);
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
      return answer_text(value, "emulated " + settings().architecture);
    case HSA_AMD_AGENT_INFO_UUID: return answer_text(value, "GPU-0123456789abcdef");
    case HSA_AGENT_INFO_DEVICE:
      return answer(value,
                    agent.handle == gpu_agent.handle ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
    case HSA_AGENT_INFO_ISA: return answer(value, hsa_isa_t{1});
    case nearest_cpu: return answer(value, cpu_agent);
    case HSA_AGENT_INFO_WAVEFRONT_SIZE:
      return answer<u32>(value, settings().generation == 9 ? 64 : 32);
    case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
      return answer(value, std::array<u16, 3>{1024, 1024, 1024});
    case HSA_AGENT_INFO_QUEUE_MAX_SIZE: return answer<u32>(value, 1 << 17);
    case HSA_AGENT_INFO_CACHE_SIZE: return answer(value, std::array<u32, 4>{32 << 10, 4 << 20});
    case HSA_AGENT_INFO_EXTENSIONS: return answer(value, std::array<u8, 128>{});
    case HSA_AMD_AGENT_INFO_CACHELINE_SIZE: return answer<u32>(value, 128);
    case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU: return answer<u32>(value, 32);
    case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU: return answer<u32>(value, 4);
    case HSA_AMD_AGENT_INFO_HDP_FLUSH:
      return answer(value, hsa_amd_hdp_flush_t{flush_registers, flush_registers + 1});
    case timestamp_frequency: return answer<u64>(value, 100'000'000);
    case available_memory: return answer(value, device_memory_bytes);
    case memory_properties: return answer<u64>(value, 0);

    case HSA_AGENT_INFO_VERSION_MAJOR:
    case HSA_AGENT_INFO_VERSION_MINOR: return answer<u16>(value, 1);
    case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:
    case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS: return answer(value, false);
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT: return answer<u32>(value, 8);
    case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
    case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
    case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
    case HSA_AMD_AGENT_INFO_MEMORY_WIDTH: return answer<u32>(value, 1024);
    case HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES:
    case HSA_AMD_AGENT_INFO_NUM_SHADER_ARRAYS_PER_SE:
    case copy_engines:
    case dies: return answer<u32>(value, 1);
    case HSA_AGENT_INFO_PROFILE:
    case HSA_AGENT_INFO_NODE:
    case HSA_AMD_AGENT_INFO_CHIP_ID:
    case HSA_AMD_AGENT_INFO_BDFID:
    case HSA_AMD_AGENT_INFO_DOMAIN:
    case HSA_AMD_AGENT_INFO_ASIC_REVISION:
    case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID:
    case driver_id:
    case microcode_version:
    case link_copy_engines: return answer<u32>(value, 0);
    default: return unknown_attribute;
  }
}

hsa_status_t hsa_amd_coherency_set_type(hsa_agent_t /*agent*/, hsa_amd_coherency_type_t /*type*/) {
  return success;
}
