// Streams, graphs, threads and errors. Only a GPU build has these.

#include <atomic>
#include <hipblit/hipblit.hpp>
#include <thread>

#include "support/streams.hpp"
#include "tests/support/tensor.hpp"

#if defined(HIPBLIT_HIP)
#include <hipblit/launch_kernel.hpp>
#endif

namespace test {
namespace {

using gpu = support::on_gpu;
using support::check, support::on_pinned, support::owned_stream;

/// Captures `call(stream)`, runs `between()`, and replays. Returns the number of nodes.
template <class Call, class Between>
std::size_t capture_and_replay(Call call, Between between) {
  const owned_stream stream;
  hb::status captured;
  const support::captured_graph graph(stream.handle, [&] { captured = call(stream.handle); });
  REQUIRE_OK(captured);
  between();
  gpu::finish();
  for (int replay = 0; replay < 2; ++replay) graph.launch(stream.handle);
  check(hipStreamSynchronize(stream.handle));
  return graph.nodes();
}

TEST_CASE("a captured concat outlives its host lists and sees new data", "[gpu]") {
  for (const std::int64_t count : {3, 200, 900}) {
    tensor<gpu> src(packed(2, {count, 50, 16}));
    tensor<gpu> dst(packed(2, {50, count, 16}));
    const std::size_t nodes = capture_and_replay(
        [&](hipStream_t stream) {
          std::vector<hb::view<const void>> inputs;
          for (std::int64_t i = 0; i < count; ++i) inputs.push_back(src.view().select(0, i));
          return hb::concat(hb::untyped_view(dst.memory.data(), 2, {50, count * 16}), inputs, 1,
                            stream);
        },
        [&] { src.memory.write(src.expected = tensor<gpu>(src.form).expected); });
    CHECK((nodes == 1) == (count <= 200));
    dst.expect(dst.form, src, src.form.permuted({1, 0, 2}));
    REQUIRE_AS_EXPECTED(dst);
  }
}

#if defined(HIPBLIT_HIP) && HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR < 506
TEST_CASE("a module's kernel is refused in a capture that would miss it", "[gpu]") {
  const owned_stream stream;
  const literal<u8, gpu> dst({1});
  int never_read = 0;
  const support::captured_graph graph(stream.handle, [&] {
    CHECK_REFUSED(invalid_argument, "cannot capture",
                  hb::launch_kernel(reinterpret_cast<hb::function_t>(&never_read), 1, 1, {}, 0,
                                    stream.handle));
    REQUIRE_OK(hb::fill(dst.view, 0, stream.handle));
  });
  CHECK(graph.nodes() == 1);
}
#endif

TEST_CASE("every operation replays from a graph", "[gpu]") {
  const literal<u8, gpu> a({2, 2}, {1, 2, 3, 4});
  const literal<u8, gpu> dst({8});
  const auto as = [&](const hb::dims& shape) { return hb::view<u8>(dst.data(), shape); };
  const auto replayed = [&](auto call) {
    capture_and_replay(call, [&] { dst.write(std::vector<u8>(8)); });
    return dst.read();
  };
  const support::buffer<void*, gpu> pointers(std::vector<void*>{dst.data() + 1, a.data()});
  const support::buffer<std::size_t, gpu> sizes(std::vector<std::size_t>{3});
  const support::buffer<char, gpu> scratch(hb::copy_batch_scratch_bytes(1));
  const hb::layout nhwc = hb::layout::nhwc;
  using bytes = std::vector<u8>;

  CHECK(replayed([&](auto on) { return hb::copy(dst.data(), a.data(), 3, on); }) ==
        bytes{1, 2, 3, 0, 0, 0, 0, 0});
  CHECK(replayed([&](auto on) { return hb::copy(as({2, 2}), a.view.permute({1, 0}), on); }) ==
        bytes{1, 3, 2, 4, 0, 0, 0, 0});
  CHECK(replayed([&](auto on) { return hb::fill(as({3, 2}), hb::constant({5, 6}), on); }) ==
        bytes{5, 6, 5, 6, 5, 6, 0, 0});
  CHECK(replayed([&](auto on) {
          return hb::pad(as({2, 3}), a.view, {0, 1}, {0, 0}, hb::constant(9), on);
        }) == bytes{9, 1, 2, 9, 3, 4, 0, 0});
  CHECK(replayed([&](auto on) {
          return hb::copy_make_border(as({3, 2}), a.view, nhwc, {0, 1, 0, 0}, mode::wrap, on);
        }) == bytes{1, 2, 3, 4, 1, 2, 0, 0});
  CHECK(replayed([&](auto on) {
          return hb::concat_width(as({2, 4}), {a.view, a.view}, nhwc, on);
        }) == bytes{1, 2, 1, 2, 3, 4, 3, 4});
  CHECK(replayed([&](auto on) { return hb::stack(as({2, 2, 2}), {a.view, a.view}, 2, on); }) ==
        bytes{1, 1, 2, 2, 3, 3, 4, 4});
  CHECK(replayed([&](auto on) {
          return hb::split({as({2, 1}), as({4, 1}).slice(0, 2, 4)}, a.view, 1, on);
        }) == bytes{1, 3, 2, 4, 0, 0, 0, 0});
  CHECK(replayed([&](auto on) {
          return hb::pad_and_stack(as({2, 3}), {a.view.select(0, 0), a.view.select(0, 1)},
                                   mode::replicate, on);
        }) == bytes{1, 2, 2, 3, 4, 4, 0, 0});
  CHECK(replayed([&](auto on) {
          return hb::copy_batch(pointers.data(), pointers.data() + 1, sizes.data(), 1,
                                scratch.data(), scratch.size(), on);
        }) == bytes{0, 1, 2, 3, 0, 0, 0, 0});
  CHECK(replayed([&](auto on) {
          return hb::convert(hb::view(reinterpret_cast<hb::float16*>(dst.data()), {2, 2}), a.view,
                             {2.0F}, on);
        }) == bytes{0, 0x40, 0, 0x44, 0, 0x46, 0, 0x48});
  CHECK(replayed([&](auto on) {
          return hb::concat_requantize(as({4, 2}), {1, 0}, {a.view, a.view}, {{2, 0}, {3, 1}}, 0,
                                       on);
        }) == bytes{2, 4, 6, 8, 0, 3, 6, 9});
}

TEST_CASE("a graph of one launch follows new indices and a new scale", "[gpu]") {
  using bytes = std::vector<u8>;
  const literal<u8, gpu> src({2, 2}, {1, 2, 3, 4});
  const literal<u8, gpu> dst({2, 2});
  const literal<int, gpu> array({3});
  const literal<float, gpu> scale({});
  const hb::view<int> two = array.view.slice(0, 0, 2);
  const auto replayed = [&](const std::vector<int>& later, auto call) {
    array.write({0, 0, 0});
    scale.write({1});
    CHECK(capture_and_replay(call, [&] {
            array.write(later);
            scale.write({2});
            dst.write(bytes(4));
          }) == 1);
    return dst.read();
  };
  CHECK(replayed({1, 0, 0}, [&](auto on) {
          return hb::gather(dst.view, src.view, two, 1, mode::wrap, on);
        }) == bytes{2, 1, 4, 3});
  CHECK(replayed({1, -1, 0}, [&](auto on) {
          return hb::scatter(dst.view, src.view, two, 0, on);
        }) == bytes{0, 0, 1, 2});
  CHECK(replayed({3, 1, 0}, [&](auto on) {
          return hb::crop_batch(dst.view, src.view.reshape({4}), two.unsqueeze(1), mode::wrap, on);
        }) == bytes{4, 1, 2, 3});
  CHECK(replayed({1, 2, 4}, [&](auto on) {
          return hb::pad_sequences(dst.view, src.view.reshape({4}), array.view, hb::constant(9),
                                   on);
        }) == bytes{2, 9, 3, 4});
  CHECK(replayed({1, 2, 4}, [&](auto on) {
          return hb::pack_sequences(dst.view.reshape({4}), src.view, array.view, on);
        }) == bytes{0, 1, 3, 4});
  CHECK(replayed({1, 0, 0}, [&](auto on) {
          return hb::gather(hb::view(reinterpret_cast<hb::float16*>(dst.data()), {2}),
                            src.view.select(0, 0), two, 0, mode::wrap,
                            hb::conversion{}.with_device_scale(scale.data()), on);
        }) == bytes{0, 0x44, 0, 0x40});
}

TEST_CASE("a limited stream's few blocks do all the work", "[gpu]") {
  constexpr std::size_t bytes = 300001;
  const tensor<on_pinned> src(packed(1, {bytes}, 3));
  for (const int blocks : {1, 3, 1000}) {
    const hb::limited_stream few{nullptr, blocks};
    const tensor<gpu> between(packed(1, {bytes}));
    tensor<on_pinned> dst(packed(1, {bytes}, 5), 16);
    dst.expect(src);
    CHECK(hb::plan_copy(bytes).tiling(few).blocks ==
          std::min<std::int64_t>(blocks, hb::plan_copy(bytes).tiling().blocks));
    REQUIRE_OK(hb::copy(between.view().data(), src.view().data(), bytes, few));

    // These kernels use shared memory, and depend on each other.
    const support::buffer<void*, gpu> pointers(
        std::vector{dst.view().data(), between.view().data()});
    const support::buffer<std::size_t, gpu> sizes(std::vector{bytes});
    const support::buffer<char, gpu> scratch(hb::copy_batch_scratch_bytes(1));
    REQUIRE_OK(hb::copy_batch(pointers.data(), pointers.data() + 1, sizes.data(), 1, scratch.data(),
                              scratch.size(), few));
    gpu::finish();
    REQUIRE_AS_EXPECTED(dst);
  }
  CHECK_REFUSED(invalid_argument, "limited to 0 blocks",
                hb::copy(nullptr, nullptr, 0, hb::limited_stream{nullptr, 0}));
}

TEST_CASE("the null stream can be spelled four ways", "[gpu]") {
  const literal<u8, gpu> src({4}, {1, 2, 3, 4});
  const literal<u8, gpu> dst({4});
  REQUIRE_OK(hb::copy(dst.data(), src.data(), 1));
  REQUIRE_OK(hb::copy(dst.data() + 1, src.data() + 1, 1, 0));
  REQUIRE_OK(hb::copy(dst.data() + 2, src.data() + 2, 1, nullptr));
  REQUIRE_OK(hb::copy(dst.data() + 3, src.data() + 3, 1, hb::stream_t{}));
  CHECK(dst.read() == src.read());
  CHECK_REFUSED(invalid_argument, "not a stream", hb::copy(dst.data(), src.data(), 1, 7));
}

TEST_CASE("eight threads share a plan, each on its own stream", "[gpu]") {
  const tensor<gpu> src(packed(1, {300, 400, 3}));
  tensor<gpu> dst(packed(1, {8, 310, 410, 3}));
  for (std::int64_t i = 0; i < 8; ++i)
    dst.expect(dst.form.item(0, i), src, src.form, {{5, 5, 0}, mode::symmetric});
  const hb::copy_plan plan = hb::plan_copy_make_border(
      dst.view().select(0, 0), src.view(), hb::layout::nhwc, {5, 5, 5, 5}, mode::symmetric);
  gpu::finish();

  std::atomic<int> successes{0};
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&, i] {
      const owned_stream stream(i % 2 == 0 ? hipStreamNonBlocking : 0);
      const hb::view<void> mine = dst.view().select(0, i);
      for (int round = 0; round < 20; ++round) {
        successes += hb::fill(mine, 0, stream.handle).ok() &&
                             plan.run(mine.data(), src.view().data(), stream.handle).ok()
                         ? 1
                         : 0;
      }
      check(hipStreamSynchronize(stream.handle));
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(successes == 160);
  REQUIRE_AS_EXPECTED(dst);
}

TEST_CASE("pinned host memory is a source and a destination", "[gpu]") {
  for (const std::int64_t rows : {7, 9000}) {
    const tensor<on_pinned> src(packed(1, {rows, 101}, 3));
    tensor<on_pinned> dst(packed(1, {rows, 101}, 5), 16);
    const tensor<gpu> turned(packed(1, {101, rows}));
    dst.expect(src);
    REQUIRE_OK(hb::copy(turned.view().permute({1, 0}), src.view()));
    REQUIRE_OK(hb::copy(dst.view(), turned.view().permute({1, 0})));
    gpu::finish();
    REQUIRE_AS_EXPECTED(dst);
  }
}

// These make the runtime fail on purpose, so leave [errors] out under a sanitizer.

/// Asks for more shared memory than any GPU has.
struct greedy_executor : hb::detail::gpu_executor<hb::detail::this_file> {
  template <class Body>
  hb::status launch(const Body& body, hb::detail::grid blocks) const {
    blocks.shared_bytes = 1 << 24;
    return gpu_executor::launch(body, blocks);
  }
};

TEST_CASE("a failed launch is reported in the status", "[gpu][errors]") {
  const literal<u8, gpu> src({4}, {1, 2, 3, 4});
  const literal<u8, gpu> dst({4});
  greedy_executor greedy;
  REQUIRE_OK(greedy.open(nullptr));
  CHECK_REFUSED(runtime, "copy: the launch failed: ", hb::copy(dst.data(), src.data(), 4, greedy));
  static_cast<void>(hipGetLastError());
  CHECK(dst.read() == std::vector<u8>(4, 99));
}

/// Before 7.0, each of HIP's calls replaces the last error.
bool keeps_the_last_error() {
#if defined(HIPBLIT_HIP)
  int version = 0;
  check(hipRuntimeGetVersion(&version));
  return version >= 70'000'000;
#else
  return true;
#endif
}

TEST_CASE("an earlier error is neither reported nor cleared", "[gpu][errors]") {
  const literal<u8, gpu> dst({4});
  void* never = nullptr;
  const hipError_t earlier = hipMalloc(&never, std::size_t{1} << 60);
  REQUIRE(earlier != hipSuccess);
  REQUIRE_OK(hb::fill(dst.view, 1));
  CHECK(hipGetLastError() == (keeps_the_last_error() ? earlier : hipSuccess));
}

}  // namespace
}  // namespace test
