#pragma once

// A box of a call's dense view. A call that is too large for one launch is cut into such pieces.

#include <cstdint>

#include "hipblit/detail/describe/call_desc.hpp"

namespace hipblit::detail {

struct index_range {
  std::int64_t begin, end;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
  [[nodiscard]] index_range within(const index_range& other) const {
    return {clamped(begin, other.begin, other.end), clamped(end, other.begin, other.end)};
  }
};

/// The indices of the whole's axis `k` at which part `i` has elements, whether they exist or not.
inline index_range interior_of(const call_desc& call, std::int64_t i, int k) {
  const part& own = call.parts[i];
  const std::int64_t first = k == call.join_axis ? own.start : own.before[k];
  return {first, first + own.view.form.shape[k]};
}

struct piece {
  /// After the view's axes comes one for the bytes of an element.
  static constexpr int bytes_axis = max_rank;

  index_range range[max_rank + 1];

  /// Where scales are computed, a group's first element stands for the group.
  static piece all_of(const call_desc& call) {
    piece all;
    for (int k = 0; k < call.dense().rank(); ++k) all.range[k] = {0, call.dense().shape[k]};
    if (call.computes_scales) all.range[call.dense().rank() - 1].end = 1;
    all.range[bytes_axis] = {0, call.dense().element_bytes};
    return all;
  }

  [[nodiscard]] piece with(int k, const index_range& narrower) const {
    piece result = *this;
    result.range[k] = narrower;
    return result;
  }

  /// The numbers of the call's parts that it meets. Some between the first and the last may be
  /// empty.
  [[nodiscard]] index_range parts(const call_desc& call) const {
    if (call.join_axis < 0) return {0, 1};
    const auto holding = [&](std::int64_t index) {
      std::int64_t found = 0;
      for (std::int64_t count = call.parts.size(); count > 1; count -= count / 2) {
        if (call.parts[found + count / 2].start <= index) found += count / 2;
      }
      return found;
    };
    return {holding(range[call.join_axis].begin), holding(range[call.join_axis].end - 1) + 1};
  }

  /// The part of it where part `i` has elements.
  [[nodiscard]] index_range interior(const call_desc& call, std::int64_t i, int k) const {
    return interior_of(call, i, k).within(range[k]);
  }
};

/// How a piece is to be cut: along one axis, into `count` pieces.
struct cut {
  enum class way { evenly, between_parts, at_bounds };

  std::int64_t count = 0;  ///< 0 for no cut
  int axis = 0;
  way how = way::evenly;
  index_range middle = {};  ///< at_bounds cuts at both ends of this

  static cut at(int axis, const index_range& middle) { return {3, axis, way::at_bounds, middle}; }

  /// Where the `i`-th of them ends. It may be empty.
  [[nodiscard]] std::int64_t end_of(std::int64_t i, const call_desc& call,
                                    const piece& whole) const {
    const index_range& all = whole.range[axis];
    if (i + 1 == count) return all.end;
    if (how == way::at_bounds) return i == 0 ? middle.begin : middle.end;
    const auto share = [&](const index_range& of) {
      return of.begin + of.size() / count * (i + 1) + lesser(i + 1, of.size() % count);
    };
    if (how == way::between_parts) return call.parts[share(whole.parts(call))].start;
    // A long axis is cut where both pieces stay as aligned as the whole.
    return all.begin + round_down(share(all) - all.begin, all.size() > 1024 * count ? 128 : 1);
  }
};

}  // namespace hipblit::detail
