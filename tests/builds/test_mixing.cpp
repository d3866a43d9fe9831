// Files and shared libraries with different flags share a program, and each keeps its own.

#include "calls.hpp"
#include "hipblit/detail/backend/pause.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/tensor.hpp"

#if defined(HIPBLIT_HIP)
// Stands in for the runtime's. Its function is where to note the stream.
extern "C" hipError_t hipModuleLaunchKernel(hipFunction_t f, unsigned /*gridDimX*/,
                                            unsigned /*gridDimY*/, unsigned /*gridDimZ*/,
                                            unsigned /*blockDimX*/, unsigned /*blockDimY*/,
                                            unsigned /*blockDimZ*/, unsigned /*sharedMemBytes*/,
                                            hipStream_t stream, void** /*kernelParams*/,
                                            void** /*extra*/) {
  *reinterpret_cast<hipStream_t*>(f) = stream;
  return hipSuccess;
}
#endif

namespace test {
namespace {

using gpu = support::on_gpu;
using support::check;

/// `first` makes a long copy, and `second` at once reverses its last bytes.
void check_order(const calls& first, const calls& second) {
  const bool emulated = std::getenv("HIPBLIT_EMULATE") != nullptr;  // NOLINT(concurrency-mt-unsafe)
  const std::int64_t bytes = emulated ? 1 << 16 : 1 << 26;
  const tensor<gpu> sources(packed(1, {2, bytes}));
  const support::buffer<u8, gpu> middle(static_cast<std::size_t>(bytes));
  const hb::view<u8> whole(middle.data(), {bytes});
  tensor<gpu> ends(packed(1, {emulated ? 4 : 200, 4096}));

  hipblit::detail::pause_kernel<<<1, 1>>>(20'000'000);
  for (std::int64_t round = 0; round < ends.form.shape[0]; ++round) {
    const window source = sources.form.item(0, round % 2);
    ends.expect(ends.form.item(0, round), sources, {1, {4096}, {-1}, source.origin + bytes - 1});
    REQUIRE_OK(first.copy(whole, sources.view(source), on::null_stream));
    REQUIRE_OK(second.copy(ends.view().select(0, round),
                           whole.slice(0, bytes - 4096, bytes).flip(0), on::null_stream));
  }
  gpu::finish();
  REQUIRE_AS_EXPECTED(ends);
}

#if defined(HIPBLIT_CUDA)
TEST_CASE("a file for an older architecture keeps its stream's order", "[gpu]") {
  check_order(unoptimised, older);
  check_order(older, unoptimised);
}
#endif

TEST_CASE("two shared libraries each launch their own kernels", "[gpu]") {
  check_order(first_library, second_library);
  check_order(second_library, unoptimised);
}

TEST_CASE("stream 0 is the thread's own in a file that is built for that", "[gpu]") {
  const literal<u8, gpu> src({2}, {1, 2});
  const literal<u8, gpu> dst({2});
  hipGraph_t graph = nullptr;
  check(hipStreamBeginCapture(hipStreamPerThread, hipStreamCaptureModeGlobal));
  const hb::status captured = per_thread.copy(dst.view, src.view.flip(0), on::null_stream);
  check(hipStreamEndCapture(hipStreamPerThread, &graph));
  REQUIRE_OK(captured);
  std::size_t nodes = 0;
  check(hipGraphGetNodes(graph, nullptr, &nodes));
  check(hipGraphDestroy(graph));
  CHECK(nodes == 1);
  CHECK(dst.read() == std::vector<u8>{99, 99});
}

#if defined(HIPBLIT_HIP)
TEST_CASE("so it is for a module's kernel, which HIP itself does not redirect", "[gpu]") {
  hipStream_t given = nullptr;
  REQUIRE_OK(per_thread.launch(static_cast<void*>(&given)));
  CHECK(given == hipStreamPerThread);
  REQUIRE_OK(unoptimised.launch(static_cast<void*>(&given)));
  CHECK(given == nullptr);
}
#endif

}  // namespace
}  // namespace test
