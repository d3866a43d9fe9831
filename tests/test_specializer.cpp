// The specializer, with the real run-time compiler. Only a GPU build has these.

#include <hipblit/specializer.hpp>
#include <thread>

#include "support/streams.hpp"
#include "tests/support/specialized_cases.hpp"

namespace test {
namespace {

/// Under this tuning even a small call is timed.
const hb::detail::tuning always_timed = as_if_large();

/// A transpose of `rows` matrices, whose result is then checked.
struct transposes {
  tensor<support::on_gpu> src, dst;

  explicit transposes(std::int64_t rows)
      : src(packed(2, {rows, 40, 72})), dst(packed(2, {rows, 72, 40})) {
    dst.expect(dst.form, src, src.form.permuted({0, 2, 1}));
  }
  template <class On>
  hb::status run(On on) {
    return hb::copy(dst.view(), src.view().permute({0, 2, 1}), on);
  }
};

template <class On>
void check_transposes(std::int64_t rows, On on) {
  transposes job(rows);
  REQUIRE_OK(job.run(on));
  REQUIRE_AS_EXPECTED(job.dst);
}

/// Launches nothing, but gives the call's kind a winner that no general kernel could stand in for.
struct crowning_executor : hb::detail::specializing_executor<hb::detail::this_file> {
  template <class Run>
  hb::status run_quickest(const hb::detail::bound_call& run, Run /*run_with*/) const {
    static_assert(hb::detail::candidates[1].forced == hb::detail::kernel_kind::elementwise);
    store->crown(hb::detail::kind_of(run, always_timed, device), {1, true, 2});
    return {};
  }
};

/// Counts the runs that force the tiled kernel, apart from rehearsals.
struct counting_executor : hb::detail::specializing_executor<hb::detail::this_file> {
  int* tiled_runs = nullptr;

  template <class Run>
  hb::status run_quickest(const hb::detail::bound_call& run, Run run_with) const {
    return specializing_executor::run_quickest(run, [&](const specializing_executor& own) {
      if (own.rehearsal == nullptr && own.row.forced == hb::detail::kernel_kind::tiled)
        ++*tiled_runs;
      return run_with(counting_executor{own});
    });
  }
};

TEST_CASE("random calls equal the reference with each candidate forced",
          "[gpu][random-specialized]") {
  with_each_candidate("[random-specialized]", 3, [](std::uint64_t seed, auto on, auto& none) {
    random_case<support::on_gpu, specialized_stream>(seed, on, none).run();
  });
}

TEST_CASE("random calls equal the reference after their candidates are timed",
          "[gpu][random-timed]") {
  for_each_seed("[random-timed]", 12, [](std::uint64_t seed) {
    kernel_store store(2);
    watcher<support::on_gpu> none;
    random_case<support::on_gpu, specialized_stream>(seed, {{}, &store, nullptr, &always_timed},
                                                     none)
        .run();
    REQUIRE_OK(store.last_problem());
  });
}

TEST_CASE("a kind of call is compiled once, whatever its pointers and its batch",
          "[gpu][specializer]") {
  const hb::specializer tuned(1);
  check_transposes(6, tuned.on());
  CHECK(tuned.compiled() == 1);
  check_transposes(6, tuned.on());
  check_transposes(9, tuned.on());
  CHECK(tuned.compiled() == 1);
  REQUIRE_OK(tuned.last_problem());
}

TEST_CASE("only the first call of a kind times its candidates", "[gpu][specializer]") {
  kernel_store store(3);
  const specialized_stream on{{}, &store, nullptr, &always_timed};
  check_transposes(6, on);
  const int compiled = store.compiled();
  CHECK(compiled >= 1);
  CHECK(compiled <= 3);
  check_transposes(6, on);
  CHECK(store.compiled() == compiled);
  REQUIRE_OK(store.last_problem());
}

TEST_CASE("a candidate that has a block for each element is not timed", "[gpu][specializer]") {
  kernel_store store(2);
  int tiled_runs = 0;
  counting_executor counting;
  REQUIRE_OK(counting.open(nullptr));
  counting.store = &store, counting.row = always_timed, counting.tiled_runs = &tiled_runs;

  const literal<u8, support::on_gpu> first({12000}), second({19993}), batch({2, 20000});
  REQUIRE_OK(
      hb::pad_and_stack(batch.view, {first.view, second.view}, hb::border::constant, counting));
  CHECK(tiled_runs == 0);
  check_transposes(6, counting);
  CHECK(tiled_runs > 0);
}

TEST_CASE("the general kernel runs if there is no other, and the cause is told",
          "[gpu][specializer]") {
  kernel_store store(3);
  const bool has_winner = GENERATE(false, true);
  const char* cause = "planted";
  SECTION("the compiler fails") { store.preface = "#error planted\n"; }
  SECTION("the load fails") {
    store.preface = "#define hipblit_specialized another_name\n";
    cause = "loading";
  }
  SECTION("the limit is reached") {
    store.most_kernels = 0;
    cause = "limit of 0";
  }
  if (has_winner) {
    crowning_executor crowning;
    crowning.store = &store;
    REQUIRE_OK(crowning.open(nullptr));
    REQUIRE_OK(transposes(6).run(crowning));
  }
  check_transposes(6, specialized_stream{{}, &store, nullptr, &always_timed});
  CHECK(store.compiled() == 0);
  CHECK(said(store.last_problem()).find(cause) != std::string::npos);
  CHECK(hipGetLastError() == hipSuccess);
}

TEST_CASE("a capture compiles nothing, and uses what there is", "[gpu][specializer]") {
  const support::owned_stream stream;
  for (const bool is_warm : {false, true}) {
    kernel_store store(is_warm ? 1 : 3);
    const specialized_stream on{{}, &store, stream.handle, &always_timed};
    transposes warm_up(6), job(6);
    if (is_warm) REQUIRE_OK(warm_up.run(on));
    hb::status captured;
    const support::captured_graph graph(stream.handle, [&] { captured = job.run(on); });
    REQUIRE_OK(captured);
    CHECK(graph.nodes() == 1);
    graph.launch(stream.handle);
    support::check(hipStreamSynchronize(stream.handle));
    REQUIRE_AS_EXPECTED(job.dst);
    CHECK(store.compiled() == (is_warm ? 1 : 0));
#if defined(HIPBLIT_HIP) && HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR < 506
    CHECK_FALSE(store.last_problem().ok());
#else
    CHECK(store.last_problem().ok() == is_warm);
#endif
  }
}

TEST_CASE("threads share a specializer", "[gpu][specializer]") {
  const hb::specializer tuned(1);
  transposes jobs[] = {transposes(6), transposes(6), transposes(6), transposes(6)};
  hb::status results[std::size(jobs)];
  std::vector<std::thread> threads;
  threads.reserve(std::size(jobs));
  for (std::size_t i = 0; i < std::size(jobs); ++i)
    threads.emplace_back([&, i] { results[i] = jobs[i].run(tuned.on()); });
  for (std::thread& thread : threads) thread.join();
  for (std::size_t i = 0; i < std::size(jobs); ++i) {
    REQUIRE_OK(results[i]);
    REQUIRE_AS_EXPECTED(jobs[i].dst);
  }
  CHECK(tuned.compiled() == 1);
}

TEST_CASE("a specializer needs a candidate", "[gpu][specializer]") {
  const hb::specializer none(0);
  transposes job(1);
  CHECK_REFUSED(invalid_argument, "0 candidates", job.run(none.on()));
}

}  // namespace
}  // namespace test
