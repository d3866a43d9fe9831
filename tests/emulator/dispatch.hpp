#pragma once

#include <hsa/hsa.h>

#include "code_object.hpp"

namespace emulator {

/// What a compiler says of a kernel, as laid out in LLVM's "AMDGPU Usage" page.
struct kernel_descriptor {
  u32 shared_bytes, scratch_bytes, argument_bytes, reserved;
  i64 entry_offset;
  u8 more_reserved[20];
  u32 resources3, resources1, resources2;
  u16 properties, preloaded_arguments;
};

/// Runs a launch to its end, a block at a time. A fault that it throws says where it happened.
counts dispatch(code_object& code, const hsa_kernel_dispatch_packet_t& packet);

}  // namespace emulator
