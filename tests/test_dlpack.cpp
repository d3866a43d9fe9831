#include <hipblit/copy.hpp>
#include <hipblit/fill.hpp>
#include <hipblit/interop/dlpack.hpp>

#include "tests/support/catch.hpp"

namespace test {
namespace {

TEST_CASE("a DLTensor becomes a view, or is refused by name", "[dlpack]") {
  float data[] = {0, 1, 2, 3, 4};
  std::int64_t shape[] = {2, 2};
  std::int64_t strides[] = {1, 2};
  DLTensor tensor{data, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, nullptr, 4};
  const auto copied = [&] {
    std::vector<float> out(4);
    REQUIRE_OK(hb::copy(hb::view(out.data(), {2, 2}),
                        hb::from_dlpack<const float>(tensor, hb::host), hb::host));
    return out;
  };
  CHECK(copied() == std::vector<float>{1, 2, 3, 4});
  tensor.strides = strides;
  CHECK(copied() == std::vector<float>{1, 3, 2, 4});
  CHECK(hb::from_dlpack<void>(tensor, hb::host).element_bytes() == 4);

  CHECK_REFUSED(invalid_argument, "holds float32", hb::from_dlpack<int>(tensor, hb::host).status());
  tensor.dtype = {kDLBfloat, 16, 1};
  CHECK_REFUSED(invalid_argument, "holds bfloat16",
                hb::from_dlpack<hb::float16>(tensor, hb::host).status());
  tensor.device.device_type = kDLROCM;
  CHECK_REFUSED(invalid_argument, "kDLROCM",
                hb::from_dlpack<hb::bfloat16>(tensor, hb::host).status());
}

struct on_device_0 : hb::detail::host_executor {
  static int device_number() { return 0; }
};

TEST_CASE("a DLTensor brings its dtype and its device", "[dlpack]") {
  std::uint16_t data[4] = {};
  std::int64_t shape[] = {2};
  DLTensor tensor{data, {kDLCPU, 0}, 1, {kDLBfloat, 16, 1}, shape, nullptr, 0};
  REQUIRE_OK(hb::fill(hb::from_dlpack<void>(tensor, hb::host), 1, hb::host));
  CHECK(data[1] == 0x3f80);
  tensor.dtype = {10, 8, 1};
  CHECK(hb::from_dlpack<void>(tensor, hb::host).type() == hb::dtype::float8_e4m3fn);
  tensor.dtype = {kDLInt, 4, 1};
  CHECK_REFUSED(invalid_argument, "whole bytes", hb::from_dlpack<void>(tensor, hb::host).status());

  // An empty tensor's device cannot matter.
  tensor.dtype = {kDLUInt, 16, 1};
  tensor.device = {kDLROCM, 7};
  shape[0] = 0;
  REQUIRE_OK(hb::from_dlpack<void>(tensor, hb::host).status());

  shape[0] = 2;
  const auto elsewhere = hb::detail::dlpack_view<void>(tensor, hb::detail::memory_kind::amd);
  CHECK_REFUSED(invalid_argument, "the source is on device 7, but the current device is 0",
                hb::copy(hb::view(data + 2, {2}), elsewhere.flip(0), on_device_0{}));
}

}  // namespace
}  // namespace test
