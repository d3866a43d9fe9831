// Launches may overlap, and a stream must still see each call whole and in order.

#include <cstdlib>
#include <hipblit/hipblit.hpp>
#include <numeric>

#include "hipblit/detail/backend/pause.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/tensor.hpp"

namespace test {
namespace {

__global__ void add_one(int* dst, const int* src) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  dst[i] = src[i] + 1;
}

TEST_CASE("each of many queued calls sees all that the last one wrote", "[gpu]") {
  using place = support::on_gpu;
  constexpr int width = 1000;
  // The emulator runs one launch at a time, so more rounds would show it nothing new.
  const int rounds =
      std::getenv("HIPBLIT_EMULATE") != nullptr ? 1 : 21;  // NOLINT(concurrency-mt-unsafe)
  const int slivers = GENERATE(299, 699);
  for (const int rows : {8, 200, 4000}) {
    CAPTURE(rows, slivers);
    std::vector<int> values(static_cast<std::size_t>(rows) * width);
    std::iota(values.begin(), values.end(), 0);
    const std::size_t bytes = values.size() * sizeof(int);
    const support::buffer<int, place> first(values);
    const support::buffer<int, place> second(values.size());
    const hb::view<int> a(first.data(), {rows, width});
    const hb::view<int> b(second.data(), {rows, width});
    const support::buffer<void*, place> pointers(std::vector<void*>{a.data(), b.data()});
    const support::buffer<std::size_t, place> sizes(std::vector<std::size_t>{bytes});
    const support::buffer<char, place> scratch(hb::copy_batch_scratch_bytes(1));

    // The longer list is too long for one launch, and its first launch has the most to do.
    std::vector<hb::view<const int>> pieces = {a.slice(1, slivers, width)};
    for (int x = 0; x < slivers; ++x) pieces.push_back(a.slice(1, x, x + 1));
    if (slivers == 699) REQUIRE(hb::plan_concat(b, pieces, 1).tiling().launches > 1);

    hipblit::detail::pause_kernel<<<1, 1>>>(20'000'000);  // so that the calls queue up
    for (int round = 0; round < rounds; ++round) {
      REQUIRE_OK(hb::concat(b, pieces, 1));
      REQUIRE_OK(hb::pad(a, b, {0, -1}, {0, 1}, mode::wrap));
      REQUIRE_OK(hb::copy(b, a.flip(0)));
      REQUIRE_OK(hb::copy_batch(pointers.data(), pointers.data() + 1, sizes.data(), 1,
                                scratch.data(), scratch.size()));
      add_one<<<static_cast<unsigned>(rows), width>>>(b.data(), a.data());
      REQUIRE_OK(hb::copy(a, b.flip(0)));
    }

    // Each round turned every row left by `slivers + 1`, and added 1.
    for (int& value : values)
      value = value / width * width + (value + rounds * (slivers + 1)) % width + rounds;
    const bool as_expected = first.read() == values;
    CHECK(as_expected);
  }
}

}  // namespace
}  // namespace test
