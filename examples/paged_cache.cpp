// A paged key cache of [pages, heads, slots, dim]. One graph writes each sequence's new key to its
// slot, and gathers each sequence's pages. It is captured once, and follows the tables on the
// device.

#include <cstdio>
#include <hipblit/gather.hpp>

#include "support/streams.hpp"

namespace hb = hipblit;
using bits = std::uint16_t;  // stands for bfloat16: a copy looks only at the size
using support::check;

int main() {
  constexpr std::size_t pages = 8, heads = 2, slots = 4, dim = 64, sequences = 2, longest = 8;
  const support::buffer<bits> cache(std::vector<bits>(pages * heads * slots * dim));
  const support::buffer<bits> keys(sequences * heads * dim);
  const support::buffer<bits> history(keys.size() * longest);
  const support::buffer<int> rows(sequences * heads);
  const std::vector<int> page_table = {5, 2, 7, 0};  // [sequences, longest / slots]
  const support::buffer<int> table(page_table);

  const support::owned_stream stream(0);
  const support::captured_graph step(stream.handle, [&] {
    // The heads lie between a page and its slots, so each head of each token gets its own row.
    const hb::view paged(cache.data(), {pages, heads, slots, dim});
    check(hb::scatter(paged.reshape({-1, dim}), hb::view(keys.data(), {sequences, heads, dim}),
                      hb::view(rows.data(), {sequences, heads}), 0, stream.handle));
    const hb::view by_head(history.data(), {sequences, heads, longest / slots, slots, dim});
    check(hb::gather(by_head.permute({0, 2, 1, 3, 4}), paged,
                     hb::view(table.data(), {sequences, longest / slots}), 0, hb::border::constant,
                     stream.handle));
  });

  int wrong = 0;
  for (std::size_t token = 0; token < longest; ++token) {
    const auto key_of = [](std::size_t position, std::size_t i) {
      return static_cast<bits>(1000 * position + i + 1);
    };
    std::vector<bits> next(keys.size());
    for (std::size_t i = 0; i < next.size(); ++i) next[i] = key_of(token, i);
    std::vector<int> places;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto page = static_cast<std::size_t>(page_table[(i / heads * longest + token) / slots]);
      places.push_back(static_cast<int>((page * heads + i % heads) * slots + token % slots));
    }
    keys.write(next);
    rows.write(places);
    step.launch(stream.handle);
    check(hipStreamSynchronize(stream.handle));

    const std::vector<bits> result = history.read();
    for (std::size_t i = 0; i < result.size(); ++i) {
      const std::size_t position = i / dim % longest;
      wrong +=
          result[i] == (position <= token ? key_of(position, i / dim / longest * dim + i % dim) : 0)
              ? 0
              : 1;
    }
  }
  std::printf("%d wrong values, in a graph of %zu launches\n", wrong, step.nodes());
  return wrong == 0 ? 0 : 1;
}
