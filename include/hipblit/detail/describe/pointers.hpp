#pragma once

// What can be known of a call only once it has its pointers.

#include <cstdint>

#include "hipblit/detail/describe/checks.hpp"
#include "hipblit/detail/describe/disjoint.hpp"
#include "hipblit/detail/describe/piece.hpp"
#include "hipblit/list.hpp"

namespace hipblit::detail {

/// The box of the whole that part `i` and its border fill.
inline piece window_of(const call_desc& call, std::int64_t i) {
  const piece all = piece::all_of(call);
  return call.join_axis < 0 ? all : all.with(call.join_axis, interior_of(call, i, call.join_axis));
}

/// Whether part `i`, at `at`, is exactly where it would be copied to or from.
HIPBLIT_OUT_OF_LINE inline bool is_in_place(const call_desc& call, std::int64_t i, address whole,
                                            address at) {
  const geometry& all = call.whole.form;
  const geometry& own = call.parts[i].view.form;
  const piece window = window_of(call, i);
  for (int k = 0; k < all.rank(); ++k) {
    const index_range interior = window.interior(call, i, k);
    if (interior.size() == 0) return false;
    if (window.range[k].size() > 1 && own.shape[k] > 1 && all.strides[k] != own.strides[k])
      return false;
    whole += interior.begin * all.strides[k];
    at += (interior.begin - interior_of(call, i, k).begin) * own.strides[k];
  }
  return own.size > 0 && all.element_bytes == own.element_bytes && whole == at;
}

/// A call with the pointers of one run.
struct bound_call {
  const call_desc& call;
  address whole;
  const address_list& parts;
  address arrays[2];  ///< the lookup's `array`, and its `second`

  /// Whether part `i` needs no copying, since it is in place.
  [[nodiscard]] bool is_placed(std::int64_t i) const {
    return !call.converts && !call.is_indexed() &&
           spans_meet(whole, call.whole.form, parts[i], call.parts[i].view.form) &&
           is_in_place(call, i, whole, parts[i]);
  }
};

/// For part `i`, which overlaps the whole, or may. That is allowed only in place, and then nothing
/// that is written may be read by another thread.
HIPBLIT_OUT_OF_LINE inline status check_in_place(const call_desc& call, std::int64_t i,
                                                 address whole, address at, overlap found) {
  const geometry& all = call.whole.form;
  const geometry& own = call.parts[i].view.form;
  if (call.is_indexed()) {
    const bool is_same_view = whole == at && all.element_bytes == own.element_bytes &&
                              all.shape == own.shape && all.strides == own.strides;
    return call.copies_by_index() && is_same_view ? status()
                                                  : check_apart(found, the_destination, the_source);
  }
  const bool single = call.kind == arrangement::single;
  piece rest = window_of(call, i);
  bool allowed = is_in_place(call, i, whole, at);
  for (int k = 0; k < all.rank(); ++k) {
    // What a negative margin crops could lie in another part's window.
    const std::int64_t inside = rest.interior(call, i, k).size();
    allowed = allowed && (inside == own.shape[k] || (single && !call.converts)) &&
              (inside == rest.range[k].size() || !call.converts);
  }
  if (!allowed)
    return single ? check_apart(found, the_destination, the_source)
                  : check_apart(found, call.part_name(i), call.whole_name());

  const auto check_margin = [&](const piece& box) {
    dims shape;
    address first = whole;
    for (int k = 0; k < all.rank(); ++k) {
      shape.push_back(box.range[k].size());
      first += box.range[k].begin * all.strides[k];
    }
    return check_apart(overlap_of(first, all.with(shape, all.strides), at, own), {"the border"},
                       call.part_name(i));
  };
  for (int k = 0; k < all.rank(); ++k) {
    const index_range interior = rest.interior(call, i, k);
    HIPBLIT_TRY(check_margin(rest.with(k, {rest.range[k].begin, interior.begin})));
    HIPBLIT_TRY(check_margin(rest.with(k, {interior.end, rest.range[k].end})));
    rest.range[k] = interior;
  }
  return {};
}

/// For the view that was planned, now at `at`.
template <class Executor>
status check_view(const Executor& executor, label name, address at, const raw_view& planned) {
  const int device = executor.device_number();
  if (planned.device >= 0 && device >= 0 && planned.device != device && at == planned.data) {
    return failure(errc::invalid_argument, "{} is on device {}, but the current device is {}", name,
                   planned.device, device);
  }
  return check_pointer(executor, name, at, planned.form);
}

/// For numbers that a kernel reads to know what to do, while it writes the call's destinations.
template <class Executor>
HIPBLIT_OUT_OF_LINE status check_operand(const Executor& executor, label name, address at,
                                         const raw_view& planned, const call_desc& call,
                                         address whole, const address_list& parts) {
  HIPBLIT_TRY(check_view(executor, name, at, planned));
  HIPBLIT_TRY(check_aligned(name, at, planned.form));
  for (std::int64_t i = 0; i < (call.splitting() ? parts.size() : 1); ++i) {
    const overlap found =
        overlap_of(call.splitting() ? parts[i] : whole, call.destination(i).form, at, planned.form);
    HIPBLIT_TRY(check_apart(found, call.destination_name(i), name));
  }
  return {};
}

template <class Executor>
HIPBLIT_FOR_SPEED status check_pointers(const Executor& executor, const call_desc& call,
                                        address whole, const address_list& at) {
  HIPBLIT_TRY(call.validate());
  HIPBLIT_TRY(check_pointer_count(at.size(), call.parts.size()));
  if (call.is_empty()) return {};
  HIPBLIT_TRY(check_view(executor, call.whole_name(), whole, call.whole));
  for (std::int64_t i = 0; i < at.size(); ++i) {
    const geometry& form = call.parts[i].view.form;
    HIPBLIT_TRY(check_view(executor, call.part_name(i), at[i], call.parts[i].view));
    const overlap found = overlap_of(whole, call.whole.form, at[i], form);
    if (found != overlap::none) HIPBLIT_TRY(check_in_place(call, i, whole, at[i], found));
    if (call.converts) HIPBLIT_TRY(check_aligned(call.part_name(i), at[i], form));
  }
  if (call.converts) HIPBLIT_TRY(check_aligned(call.whole_name(), whole, call.whole.form));
  if (!call.splitting()) return {};

  disjoint_check outputs;
  HIPBLIT_TRY(outputs.reserve(at.size()));
  for (std::int64_t i = 0; i < at.size(); ++i) outputs.add(i, at[i], call.parts[i].view.form);
  return outputs.run();
}

}  // namespace hipblit::detail
