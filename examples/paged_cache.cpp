// A paged cache of MXFP8, with a scale for each 32 numbers. One graph writes each sequence's new
// keys and values to its slot, moves some pages, and reads the sequences back as bfloat16. It is
// captured once, and follows the slots, the pages and the lengths on the device.

#include <cmath>
#include <cstdio>
#include <hipblit/hipblit.hpp>

#include "support/streams.hpp"

namespace hb = hipblit;
using support::buffer, support::check;
using fp8 = hb::float8_e4m3fn;  // float8_e4m3fnuz on an MI300

constexpr int pages = 8, slots = 4, heads = 2, blocks = 2, block = 32, sequences = 2, longest = 8;
constexpr int row = heads * blocks * block;

/// Small whole numbers times a power of two for each block, which MXFP8 holds exactly.
static float number(int half, int sequence, int position, int i) {
  return std::ldexp(static_cast<float>((position + i) % 15 - 7),
                    9 * half - 20 * sequence + i / block);
}

int main() {
  // The keys' and the values' are each one half of these.
  const buffer<fp8> code_memory(2 * pages * slots * row);
  const buffer<hb::float8_e8m0> scale_memory(code_memory.size() / block);
  const buffer<hb::bfloat16> fresh_memory(2 * sequences * row),
      history_memory(2 * sequences * longest * row);
  const hb::view codes(code_memory.data(), {2, pages, slots, heads, blocks, block});
  const hb::view scales(scale_memory.data(), {2, pages, slots, heads, blocks, 1});
  const hb::view fresh(fresh_memory.data(), {2, sequences, heads, blocks, block});
  const hb::view history(history_memory.data(), {sequences * longest, 2, heads, blocks, block});

  const buffer<int> places(sequences), moves(2), table(sequences * longest / slots),
      offsets(sequences + 1);
  const hb::view from(moves.data(), {1}), to(moves.data() + 1, {1});
  const auto quantize = [&](int half) {
    return hb::conversion{}.quantizing_dynamically(scales.select(0, half));
  };

  const support::owned_stream stream(0);
  const support::captured_graph step(stream.handle, [&] {
    check(hb::scatter_pair({codes.select(0, 0), codes.select(0, 1)},
                           {fresh.select(0, 0), fresh.select(0, 1)},
                           hb::view(places.data(), {sequences}), hb::axes{0, 1},
                           {quantize(0), quantize(1)}, stream.handle));
    check(hb::copy_indexed(codes, codes, to, from, 1, stream.handle));
    check(hb::copy_indexed(scales, scales, to, from, 1, stream.handle));
    check(hb::gather_pages(history, codes, hb::view(table.data(), {sequences, longest / slots}),
                           hb::view(offsets.data(), {sequences + 1}), hb::axes{1, 2},
                           hb::conversion{}.dequantizing(scales), stream.handle));
  });

  std::vector<int> page_table = {5, 2, 7, 0};
  int wrong = 0, free_page = 3;
  for (int length = 1; length <= longest; ++length) {
    const auto page_of = [&](int s, int t) -> int& {
      return page_table[static_cast<std::size_t>((s * longest + t) / slots)];
    };
    std::vector<hb::bfloat16> next;
    for (int i = 0; i < 2 * sequences * row; ++i)
      next.emplace_back(number(i / row / sequences, i / row % sequences, length - 1, i % row));
    fresh_memory.write(next);
    const int slot = (length - 1) % slots;
    places.write({page_of(0, length - 1) * slots + slot, page_of(1, length - 1) * slots + slot});
    // Each step moves one sequence's first page to the one that is free.
    moves.write({page_of(length % sequences, 0), free_page});
    std::swap(page_of(length % sequences, 0), free_page);
    table.write(page_table);
    offsets.write({0, length, 2 * length});
    step.launch(stream.handle);
    check(hipStreamSynchronize(stream.handle));

    const std::vector<hb::bfloat16> found = history_memory.read();
    for (int i = 0; i < sequences * length * 2 * row; ++i) {
      const int token = i / row / 2;
      const float wanted = number(i / row % 2, token / length, token % length, i % row);
      wrong += static_cast<float>(found[static_cast<std::size_t>(i)]) == wanted ? 0 : 1;
    }
  }
  std::printf("%d wrong values, in a graph of %zu launches\n", wrong, step.nodes());
  return wrong == 0 && step.nodes() == 4 ? 0 : 1;
}
