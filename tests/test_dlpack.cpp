#include <hipblit/copy.hpp>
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

}  // namespace
}  // namespace test
