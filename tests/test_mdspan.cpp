#include <hipblit/copy.hpp>
#include <hipblit/interop/mdspan.hpp>

#include "tests/support/catch.hpp"

#if defined(HIPBLIT_CUDA)
#include <cuda/std/mdspan>
#endif

namespace test {
namespace {

#if defined(HIPBLIT_CUDA)
using column_major =
    cuda::std::mdspan<const int, cuda::std::extents<int, 2, 3>, cuda::std::layout_left>;
#else
/// C++17 has no std::mdspan.
struct column_major {
  const int* data;

  static constexpr std::size_t rank() { return 2; }
  static constexpr bool is_always_strided() { return true; }
  static int extent(std::size_t axis) { return axis == 0 ? 2 : 3; }
  static int stride(std::size_t axis) { return axis == 0 ? 1 : 2; }
  [[nodiscard]] const int* data_handle() const { return data; }
};
#endif

TEST_CASE("an mdspan becomes a view", "[host]") {
  const int values[] = {1, 2, 3, 4, 5, 6};
  std::vector<int> out(6);
  REQUIRE_OK(
      hb::copy(hb::view(out.data(), {2, 3}), hb::from_mdspan(column_major{+values}), hb::host));
  CHECK(out == std::vector{1, 3, 5, 2, 4, 6});
}

}  // namespace
}  // namespace test
