// One file of this program defines HIPBLIT_CHECK_POINTERS.

#include <cstdio>

#include "calls.hpp"
#include "tests/support/tensor.hpp"

#if __has_include(<dlpack/dlpack.h>)
#include <hipblit/interop/dlpack.hpp>
#endif

namespace test {
namespace {

using gpu = support::on_gpu;
using support::check;

bool skipped_for_pageable_access() {
  int reaches = 0;
  check(hipDeviceGetAttribute(&reaches, hipDeviceAttributePageableMemoryAccess, 0));
  if (reaches != 0)
    std::puts("SKIPPED: refusals of host memory, since this GPU can reach all of it");
  return reaches != 0;
}

TEST_CASE("the pointer check accepts the device's memory", "[gpu]") {
  const literal<u8, gpu> src({2}, {1, 2});
  const literal<u8, gpu> dst({2});
  REQUIRE_OK(checking.copy(dst.view, src.view, on::null_stream));
  CHECK(dst.read() == src.read());
}

TEST_CASE("only the file that asks for it refuses pageable memory", "[.][pageable-memory]") {
  if (skipped_for_pageable_access()) return;
  const literal<u8, gpu> device({2});
  const literal<u8, support::on_host> host({2});
  CHECK_REFUSED(invalid_argument, "copy: the source is not in memory that the GPU can reach",
                checking.copy(device.view, host.view, on::null_stream));
  // A copy onto itself launches nothing, so it is safe unchecked.
  CHECK_REFUSED(invalid_argument, "the destination is not",
                checking.copy(host.view, host.view, on::null_stream));
  REQUIRE_OK(not_inlined.copy(host.view, host.view, on::null_stream));
}

TEST_CASE("registered memory is refused at the host's address", "[.][registered-memory]") {
  if (skipped_for_pageable_access()) return;
  const tensor<support::on_host> host(packed(1, {1 << 16}));
  tensor<gpu> dst(host.form);
  void* mapped = nullptr;
  check(hipHostRegister(host.memory.data(), host.memory.size(), hipHostRegisterMapped));
  check(hipHostGetDevicePointer(&mapped, host.memory.data(), 0));
  if (mapped == host.memory.data()) {
    std::puts(
        "SKIPPED: the refusal of registered memory, since this GPU has it at the host's address");
  } else {
    CHECK_REFUSED(invalid_argument, "hipHostGetDevicePointer",
                  checking.copy(dst.view(), host.view(), on::null_stream));
    REQUIRE_OK(checking.copy(dst.view(), hb::untyped_view(mapped, 1, {1 << 16}), on::null_stream));
    CHECK(dst.memory.read() == host.expected);
  }
  check(hipHostUnregister(host.memory.data()));
}

TEST_CASE("a pinned tensor that DLPack calls the CPU's is accepted for the GPU", "[gpu]") {
#if __has_include(<dlpack/dlpack.h>)
  const literal<u8, support::on_pinned> pinned({2}, {1, 2});
  const literal<u8, gpu> dst({2});
  std::int64_t shape[] = {2};
  DLTensor exported{pinned.view.data(), {kDLCPU, 0}, 1, {kDLUInt, 8, 1}, shape, nullptr, 0};
  REQUIRE_OK(unoptimised.copy(dst.view, hb::from_dlpack<u8>(exported).flip(0), on::null_stream));
  CHECK(dst.read() == std::vector<u8>{2, 1});

  u8 pageable[2] = {};
  exported.data = pageable;
  CHECK_REFUSED(invalid_argument, "not pinned", hb::from_dlpack<u8>(exported).status());
#else
  std::puts("SKIPPED: pinned DLPack tensors, since dlpack.h is not installed");
#endif
}

}  // namespace
}  // namespace test
