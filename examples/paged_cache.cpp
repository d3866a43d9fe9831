// A paged fp8 cache of [pages, heads, slots, dim], with a scale for each head. One graph writes
// each sequence's new keys and values to its slot, and reads each sequence's keys back as bfloat16.
// It is captured once, and follows the slots and the scales on the device.

#include <cstdio>
#include <hipblit/hipblit.hpp>

#include "support/streams.hpp"

namespace hb = hipblit;
using support::buffer, support::check;
using fp8 = hb::float8_e4m3fn;  // float8_e4m3fnuz on an MI300

int main() {
  constexpr std::size_t pages = 8, heads = 2, slots = 4, dim = 64, sequences = 2, longest = 8;
  const buffer<fp8> cache(std::vector<fp8>(2 * pages * heads * slots * dim));
  const buffer<hb::bfloat16> rows(2 * sequences * heads * dim);
  const buffer<hb::bfloat16> history(sequences * heads * longest * dim);
  const buffer<float> head_scales(
      std::vector{0.5F, 2.0F, 0.25F, 4.0F});                 // the keys', then the values'
  const std::vector<std::size_t> page_table = {5, 2, 7, 0};  // [sequences, longest / slots]
  const buffer<std::size_t> table(page_table), places(sequences);

  const hb::view caches(cache.data(), {2, pages, heads, slots, dim});
  const hb::view fresh(rows.data(), {2, sequences, heads, dim});
  const hb::view scales(head_scales.data(), {2, heads, 1});
  const auto quantize = [&](int which) {
    return hb::conversion{}.quantizing(scales.select(0, which));
  };

  const support::owned_stream stream(0);
  const support::captured_graph step(stream.handle, [&] {
    check(hb::scatter_pair({caches.select(0, 0), caches.select(0, 1)},
                           {fresh.select(0, 0), fresh.select(0, 1)},
                           hb::view(places.data(), {sequences}), hb::axes{0, 2},
                           {quantize(0), quantize(1)}, stream.handle));
    const hb::view by_head(history.data(), {sequences, heads, longest / slots, slots, dim});
    check(hb::gather(by_head.permute({0, 2, 1, 3, 4}), caches.select(0, 0),
                     hb::view(table.data(), {sequences, longest / slots}), 0, hb::border::constant,
                     hb::conversion{}.dequantizing(scales.select(0, 0).unsqueeze(1)),
                     stream.handle));
  });

  // Small whole numbers, which fp8 holds exactly.
  const auto key_of = [](std::size_t position, std::size_t i) {
    return static_cast<float>((position + i / 8) % 15 + 1);
  };
  int wrong = 0;
  for (std::size_t token = 0; token < longest; ++token) {
    std::vector<hb::bfloat16> next(rows.size());
    for (std::size_t i = 0; i < next.size(); ++i) next[i] = hb::bfloat16(key_of(token, i));
    std::vector<std::size_t> numbers(sequences);
    for (std::size_t s = 0; s < sequences; ++s)
      numbers[s] = page_table[(s * longest + token) / slots] * slots + token % slots;
    rows.write(next);
    places.write(numbers);
    step.launch(stream.handle);
    check(hipStreamSynchronize(stream.handle));

    const std::vector<hb::bfloat16> result = history.read();
    for (std::size_t i = 0; i < result.size(); ++i) {
      const std::size_t position = i / dim % longest;
      const float wanted =
          position <= token ? key_of(position, i / dim / longest * dim + i % dim) : 0;
      wrong += static_cast<float>(result[i]) == wanted ? 0 : 1;
    }
  }
  std::printf("%d wrong values, in a graph of %zu launches\n", wrong, step.nodes());
  return wrong == 0 ? 0 : 1;
}
