#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/conversion.hpp"
#include "hipblit/detail/kernels/indexing.hpp"
#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/pattern.hpp"

namespace hipblit::detail {

/// Converts between types that are known only at run time, a thread for each element. It takes
/// the rare copies that are past 32 bits, which would otherwise need a kernel for each pair of
/// sizes.
struct direct_convert_kernel {
  static constexpr const char* name = "direct_convert";
  using index_type = std::int64_t;

  address dst, src;
  std::int64_t count;
  border_mode mode;
  bool fill_only;
  number_format to, from;
  divider<std::int64_t> row_channels;
  copy_walk<std::int64_t> elements;
  pattern<int> constant;
  channel_factors factors;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      const auto index = grid_thread<std::int64_t>(block, thread);
      if (index >= count) return;
      const place mine = elements.locate(block, index, mode);
      const int in_row = to_int(row_channels.divide(index).remainder);
      std::uint64_t bits = 0;
      if (fill_only || (mode == border_mode::constant && !mine.inside)) {
        bits = lanes<std::uint64_t, 2>{{constant.at(mine.plane, in_row * to.bytes)}}[0];
      } else {
        with_lane(from.bytes,
                  [&](auto lane) { bits = block.template load<decltype(lane)>(src + mine.src); });
        const auto scale = [&](auto& values) { factors.apply(block, values, mine.plane + in_row); };
        bits = convert_numbers(to, from, factors.rules, lane_group<std::uint64_t, 1>{{bits}}, scale)
                   .lane[0];
      }
      with_lane(to.bytes,
                [&](auto lane) { block.store(dst + mine.dst, static_cast<decltype(lane)>(bits)); });
    });
  }
};

template <class Executor>
HIPBLIT_OUT_OF_LINE status launch_direct_convert(const launcher<Executor>& on,
                                                 const copy_desc& copy, const number_format& to,
                                                 const number_format& from,
                                                 const channel_factors& factors) {
  direct_convert_kernel body{copy.dst,
                             copy.src,
                             copy.count(),
                             copy.mode,
                             copy.fill_only,
                             to,
                             from,
                             divider<std::int64_t>(copy.row_channels),
                             {},
                             {},
                             factors};
  body.elements.describe(copy, 0);
  body.constant.describe(copy);
  return on.launch(body, divide_up(body.count, block_threads));
}

}  // namespace hipblit::detail
