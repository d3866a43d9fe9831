#pragma once

// The ways to run a call that the specializer times, and the kinds of call that share a winner.

#include <cstdint>

#include "hipblit/detail/backend/tuning.hpp"
#include "hipblit/detail/describe/pointers.hpp"

namespace hipblit::detail {

/// A change to the device's tuning. Each still goes through the rules, so it suits any job.
struct candidate {
  kernel_kind forced = kernel_kind::by_rules;
  float tile_bytes = 1, thread_bytes = 1, launch_bytes = 1, page_bytes = 1;  ///< factors
  int plain_tile_lanes = 0;
  bool doubts_cache = false;  ///< takes a large job for one that fits the cache, and the reverse

  [[nodiscard]] tuning applied_to(tuning row, double traffic) const {
    const auto scale = [](int& value, float by) { value = to_int(static_cast<float>(value) * by); };
    scale(row.tile_bytes, tile_bytes), scale(row.thread_bytes, thread_bytes);
    scale(row.launch_bytes, launch_bytes), scale(row.page_bytes, page_bytes);
    row.forced = forced;
    row.plain_tile_lanes = plain_tile_lanes;
    if (doubts_cache) row.cache_mib = row.caches(traffic) ? 0 : INT32_MAX;
    return row;
  }
};

/// The first is the rules' own choice. For any one job, most give the same launches as another.
inline constexpr candidate candidates[] = {
    {},
    {kernel_kind::elementwise},
    {kernel_kind::rows},
    {kernel_kind::squares},
    {kernel_kind::tiled},
    // Other tiles, and other numbers of them for a block.
    {kernel_kind::tiled, 0.25F},
    {kernel_kind::tiled, 0.5F},
    {kernel_kind::tiled, 0.75F},
    {kernel_kind::tiled, 1.5F},
    {kernel_kind::tiled, 2},
    {kernel_kind::tiled, 1, 0.25F},
    {kernel_kind::tiled, 1, 0.5F},
    {kernel_kind::tiled, 1, 2},
    {kernel_kind::tiled, 0.5F, 0.25F},
    {kernel_kind::tiled, 0.5F, 0.5F},
    {kernel_kind::tiled, 2, 0.5F},
    // Other widths.
    {kernel_kind::tiled, 1, 1, 1, 1, 8},
    {kernel_kind::tiled, 1, 1, 1, 1, 16},
    {kernel_kind::tiled, 0.5F, 1, 1, 1, 16},
    {kernel_kind::tiled, 2, 1, 1, 1, 16},
    // More cuts, and fewer; a thread's vectors closer together, and further apart.
    {kernel_kind::by_rules, 1, 1, 0.0625F},
    {kernel_kind::by_rules, 1, 1, 16},
    {kernel_kind::by_rules, 1, 1, 1, 0.125F},
    {kernel_kind::by_rules, 1, 1, 1, 16},
    {kernel_kind::by_rules, 1, 1, 1, 1, 0, true},
};

/// For `tuning::vector_factor`, the likeliest first.
inline constexpr float vector_factors[] = {0.5F, 2, 0.25F};

/// Folds numbers into one, where a collision costs only speed.
struct fingerprint {
  std::uint64_t value = 0;

  template <class... Numbers>
  void add(Numbers... numbers) {
    ((value = (value ^ value >> 29 ^ static_cast<std::uint64_t>(numbers)) * 0x9e3779b97f4a7c15 + 1),
     ...);
  }
};

/// Calls of one kind differ only in their addresses, but not in how those are aligned, in the
/// values of their scales and indices, and in their outermost extents.
HIPBLIT_FOR_SPEED inline std::uint64_t kind_of(const bound_call& run, const tuning& row,
                                               int device) {
  const call_desc& call = run.call;
  fingerprint kind;
  kind.add(device, call.kind, call.join_axis, call.mode, call.converts, call.scaled_by_channel,
           call.computes_scales, call.lookup.kind, call.lookup.axes[0], call.lookup.axis_count,
           call.operands[scale_operand].varying_axes, row.caches(call.traffic()));
  const auto add_view = [&](const raw_view& view, address at) {
    const geometry& form = view.form;
    kind.add(view.type, form.element_bytes, form.rank(), at % vector_bytes);
    for (int k = 0; k < form.rank(); ++k) kind.add(k > 0 ? form.shape[k] : 0, form.strides[k]);
  };
  add_view(call.whole, run.whole);
  // A few parts stand for a long list, so that looking it up stays quick.
  const std::int64_t count = call.parts.size();
  kind.add(count);
  for (std::int64_t i = 0; i < lesser(count, 8); ++i) add_view(call.parts[i].view, run.parts[i]);
  return kind.value;
}

/// Whether a call reads what it writes, so that its result might change if it were repeated.
HIPBLIT_OUT_OF_LINE inline bool works_in_place(const bound_call& run) {
  const call_desc& call = run.call;
  if (call.is_indexed()) return run.whole == run.parts[0];
  for (std::int64_t i = 0; i < call.parts.size(); ++i) {
    if (is_in_place(call, i, run.whole, run.parts[i])) return true;
  }
  return false;
}

}  // namespace hipblit::detail
