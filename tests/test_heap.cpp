// A program of its own, because it replaces operator new.

#include <cstdio>
#include <cstdlib>
#include <hipblit/hipblit.hpp>
#include <new>
#include <vector>

namespace {
int allocations = 0;
bool exhausted = false;

bool expect(bool condition, const char* what) {
  std::printf("%s: %s\n", condition ? "ok" : "FAILED", what);
  return condition;
}
}  // namespace

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return exhausted ? nullptr : std::malloc(bytes);
}
void* operator new(std::size_t bytes) {
  void* data = operator new(bytes, std::nothrow);
  if (data == nullptr) std::abort();
  return data;
}
void operator delete(void* data) noexcept { std::free(data); }
void operator delete(void* data, std::size_t /*bytes*/) noexcept { std::free(data); }

int main() {
  namespace hb = hipblit;
  float in[3] = {1, 2, 3};
  float out[300] = {};
  const hb::view<float> a(in, {1, 3});
  const hb::view<float> dst(out, {4, 3});
  const std::vector<hb::view<float>> many(100, a);

  allocations = 0;
  bool ok = hb::copy(out, in, 12, hb::host).ok() &&
            hb::concat(dst, {a, a, a, a}, 0, hb::host).ok() &&
            hb::pad(dst, a, {1, 0}, {2, 0}, hb::constant({1, 2, 3}), hb::host).ok() &&
            hb::split({a}, dst.slice(0, 0, 1), 0, hb::host).ok() &&
            hb::pad_and_stack(dst.unsqueeze(1), {a, a, a, a}, hb::border::wrap, hb::host).ok() &&
            hb::kernel_args::pack(1, 2.0).ok() && !hb::fill(dst, 1e300, hb::host).ok();
  ok = expect(ok && allocations == 0, "calls with up to four inputs use no heap");

  const hb::view<float> large(nullptr, {16, 16, 16, 16, 16, 4, 4, 2});
  const hb::view<float> turned = large.permute({7, 2, 5, 0, 4, 1, 6, 3});
  const hb::tiling tiles =
      hb::plan_copy(hb::view<float>(nullptr, turned.shape()), turned).tiling(hb::host);
  ok = expect(tiles.shared_bytes > 0 && allocations == 0, "nor does choosing a permute's tile") &&
       ok;

  const hb::view<float> all(out, {100, 3});
  ok = expect(hb::concat(all, many, 0, hb::host).ok() && allocations == 1,
              "a long list takes one allocation") &&
       ok;
  const hb::concat_plan plan = hb::plan_concat(all, many, 0);
  exhausted = true;
  ok = expect(hb::concat(all, many, 0, hb::host).code() == hb::errc::out_of_memory,
              "a lack of memory is a status") &&
       ok;
  ok = expect(hb::concat_plan(plan).run(out, {in}, hb::host).code() == hb::errc::out_of_memory,
              "so is a plan that could not be copied") &&
       ok;
  return ok ? 0 : 1;
}
