#include <hipblit/kernel_args.hpp>

#include "tests/support/tensor.hpp"

namespace test {
namespace {

std::vector<u8> packed_bytes(const hb::kernel_args& args) {
  const auto* bytes = static_cast<const u8*>(args.data());
  return {bytes, bytes + args.size()};
}

TEST_CASE("arguments are aligned, with zeros between and none after", "[host]") {
  short value = 0x0302;
  const hb::kernel_args typed = hb::kernel_args::pack(u8{1}, value, std::uint64_t{4}, u8{5});
  value = 0;
  CHECK(packed_bytes(typed) == std::vector<u8>{1, 0, 2, 3, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 5});
  CHECK(typed.count() == 4);
  CHECK(typed.offset(3) == 16);
  CHECK(hb::kernel_args::pack().size() == 0);

  const hb::kernel_args listed = hb::kernel_args::pack_list({{"abc", 3, 1}, {"de", 2, 8}});
  CHECK(packed_bytes(listed) == std::vector<u8>{'a', 'b', 'c', 0, 0, 0, 0, 0, 'd', 'e'});
}

TEST_CASE("the packer refuses what no kernel takes", "[host]") {
  const std::vector<char> large(4096);
  const auto packing = [](const std::vector<hb::kernel_arg>& list) {
    const hb::kernel_args args = hb::kernel_args::pack_list(list);
    CHECK((args.ok() || args.size() == 0));
    return args.status();
  };
  CHECK_REFUSED(invalid_argument, "argument 0 has alignment 0", packing({{"a", 1, 0}}));
  CHECK_REFUSED(invalid_argument, "argument 1 has alignment 12",
                packing({{"a", 1, 1}, {"a", 1, 12}}));
  CHECK_REFUSED(invalid_argument, "null", packing({{nullptr, 1, 1}}));
  REQUIRE_OK(packing({{large.data(), 4096, 16}}));
  CHECK_REFUSED(too_large, "limit of 4096", packing({{"a", 1, 1}, {large.data(), 4096, 1}}));
  CHECK_REFUSED(too_large, "limit of 4096", packing({{"a", 1, 1}, {"a", 1, std::size_t{1} << 63}}));
  CHECK_REFUSED(too_large, "limit of 4096", packing({{"a", 1, 1}, {"a", SIZE_MAX, 1}}));
  CHECK_REFUSED(too_large, "more than 1024",
                packing(std::vector<hb::kernel_arg>(1025, {"a", 1, 1})));
  CHECK_REFUSED(too_large, "limit of 4096", hb::kernel_args::pack(blob<5000>{}).status());
}

}  // namespace
}  // namespace test
