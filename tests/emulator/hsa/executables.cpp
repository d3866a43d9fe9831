// Loads code objects, and finds their kernels.

#include <list>
#include <mutex>

#include "hsa.hpp"
#include "tests/emulator/dispatch.hpp"
#include "tests/emulator/report.hpp"

using namespace emulator;

namespace {

using executable = std::optional<code_object>;

// Never destroyed, nor is any executable: a launch that is queued may still need it.
std::mutex& guard = *new std::mutex;
auto& executables = *new std::list<executable>;

std::pair<code_object*, std::string> find_kernel(u64 descriptor) {
  const std::lock_guard lock(guard);
  for (executable& code : executables) {
    if (!code || !code->holds(descriptor)) continue;
    for (const auto& [name, symbol] : code->symbols()) {
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): checked above
      if (symbol.is_kernel && symbol.address == descriptor) return {&*code, name};
    }
  }
  stop("a launch of no kernel");
}

}  // namespace

void emulator::run_kernel(const hsa_kernel_dispatch_packet_t& packet) {
  const auto [code, name] = find_kernel(packet.kernel_object);
  try {
    note_launch(name, dispatch(*code, packet));
  } catch (const fault& error) {
    stop(error.what(), name);
  }
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void* elf, size_t bytes,
                                                       hsa_code_object_reader_t* reader) {
  *reader =
      handle_of<hsa_code_object_reader_t>(new std::string(static_cast<const char*>(elf), bytes));
  return success;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
  delete &object_of<std::string>(reader);
  return success;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t /*profile*/,
                                       hsa_default_float_rounding_mode_t /*rounding*/,
                                       const char* /*options*/, hsa_executable_t* result) {
  const std::lock_guard lock(guard);
  *result = handle_of<hsa_executable_t>(&executables.emplace_back());
  return success;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t into, hsa_agent_t /*agent*/,
                                                   hsa_code_object_reader_t reader,
                                                   const char* /*options*/,
                                                   hsa_loaded_code_object_t* /*loaded*/) {
  const std::lock_guard lock(guard);
  try {
    for (const auto& [name, symbol] :
         object_of<executable>(into).emplace(object_of<std::string>(reader)).symbols()) {
      if (symbol.is_kernel) note_kernel(name);
    }
  } catch (const fault& error) {
    stop(error.what());
  }
  return success;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t /*executable*/, const char* /*options*/) {
  return success;
}
hsa_status_t hsa_executable_destroy(hsa_executable_t /*executable*/) { return success; }

hsa_status_t hsa_executable_iterate_symbols(
    hsa_executable_t /*executable*/,
    hsa_status_t (* /*visit*/)(hsa_executable_t, hsa_executable_symbol_t, void*), void* /*data*/) {
  return success;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t in, const char* name,
                                               const hsa_agent_t* /*agent*/,
                                               hsa_executable_symbol_t* result) {
  const executable& code = object_of<executable>(in);
  if (!code || code->symbols().count(name) == 0) return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
  *result = handle_of<hsa_executable_symbol_t>(&code->symbols().at(name));
  return success;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t handle,
                                            hsa_executable_symbol_info_t attribute, void* value) {
  const auto& symbol = object_of<const code_object::symbol>(handle);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* kernel = reinterpret_cast<const kernel_descriptor*>(symbol.address);
  switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
      return answer(value, symbol.is_kernel ? HSA_SYMBOL_KIND_KERNEL : HSA_SYMBOL_KIND_VARIABLE);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS: return answer(value, symbol.address);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
      return answer(value, static_cast<u32>(symbol.bytes));
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK: return answer(value, false);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
      return answer(value, kernel->shared_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
      return answer(value, kernel->scratch_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
      return answer(value, kernel->argument_bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT: return answer<u32>(value, 16);
    default: return unknown_attribute;
  }
}
