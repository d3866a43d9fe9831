// Attention's key: each head's own part, sliced from a wider tensor, beside a rotary part that all
// heads share. It is planned once, captured in a graph, and replayed on each step's data.

#include <cstdio>
#include <hipblit/concat.hpp>
#include <numeric>

#include "support/streams.hpp"

namespace hb = hipblit;
using element = std::uint16_t;  // stands for bfloat16: a copy looks only at the size
using support::check;

int main() {
  constexpr std::size_t tokens = 16, heads = 8;
  const support::buffer<element> kv(tokens * heads * 256), rotary(tokens * 64),
      key(tokens * heads * 192);
  const hb::concat_plan plan =
      hb::plan_concat(hb::view<element>(nullptr, {tokens, heads, 192}),
                      {hb::view<element>(nullptr, {tokens, heads, 256}).slice(2, 0, 128),
                       hb::view<element>(nullptr, {tokens, 1, 64}).broadcast({tokens, heads, 64})},
                      2);
  check(plan.status());

  const support::owned_stream stream(0);
  const support::captured_graph replay(stream.handle, [&] {
    check(plan.run(key.data(), {kv.data(), rotary.data()}, stream.handle));
  });

  int wrong = 0;
  for (element step = 0; step < 3; ++step) {
    std::vector<element> own(kv.size()), shared(rotary.size());
    std::iota(own.begin(), own.end(), step);
    std::iota(shared.rbegin(), shared.rend(), step);
    kv.write(own);
    rotary.write(shared);
    replay.launch(stream.handle);

    const std::vector<element> result = key.read();
    for (std::size_t i = 0; i < result.size(); ++i) {
      const std::size_t row = i / 192, column = i % 192;
      wrong += result[i] == (column < 128 ? own[row * 256 + column]
                                          : shared[row / heads * 64 + column - 128])
                   ? 0
                   : 1;
    }
  }
  std::printf("%d wrong values\n", wrong);
  return wrong == 0 ? 0 : 1;
}
