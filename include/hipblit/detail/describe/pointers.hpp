#pragma once

// What can be known of a call only once it has its pointers.

#include <cstdint>

#include "hipblit/detail/describe/checks.hpp"
#include "hipblit/detail/describe/copies.hpp"
#include "hipblit/detail/describe/disjoint.hpp"
#include "hipblit/list.hpp"

namespace hipblit::detail {

/// Whether the source of a copy, not yet simplified, is exactly where it would be copied to.
inline bool is_in_place(const copy_desc& copy) {
  address dst = copy.dst;
  address src = copy.src;
  for (int k = 0; k < copy.rank; ++k) {
    const copy_axis& axis = copy.axis[k];
    const std::int64_t first = axis.interior_begin();
    if (first == axis.interior_end()) return false;
    if (axis.extent > 1 && axis.src_extent > 1 && axis.dst_stride != axis.src_stride) return false;
    dst += first * axis.dst_stride;
    src += (first - axis.before) * axis.src_stride;
  }
  return !copy.fill_only && copy.dst_element == copy.src_element && dst == src;
}

/// Whether part `i` has any byte of the whole's span in its own. Only such a part can be in place.
inline bool is_near_whole(const call_desc& call, std::int64_t i, address whole, address at) {
  return spans_meet(whole, call.whole.form, at, call.parts[i].view.form);
}

/// For part `i`, which overlaps the whole, or may. That is allowed only in place, and then nothing
/// that is written may be read by another thread.
HIPBLIT_OUT_OF_LINE inline status check_in_place(const call_desc& call, std::int64_t i,
                                                 address whole, address at, overlap found) {
  if (call.is_indexed()) return check_apart(found, the_destination, the_source);
  const copy_desc copy = copy_of(call, i, whole, at);
  const bool single = call.kind == arrangement::single;
  bool allowed = is_in_place(copy) && !(call.converts && copy.padded());
  // What a negative margin crops could lie in another part's window.
  for (int k = 0; k < copy.rank && !single; ++k) {
    const copy_axis& axis = copy.axis[k];
    allowed = allowed && axis.interior_end() - axis.interior_begin() == axis.src_extent;
  }
  if (!allowed)
    return single ? check_apart(found, the_destination, the_source)
                  : check_apart(found, call.part_name(i), call.whole_name());
  return copy.for_each_slab([&](const copy_desc& slab) {
    return check_apart(overlap_of(slab.dst, slab.dst_geometry(), at, call.parts[i].view.form),
                       {"the border"}, call.part_name(i));
  });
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
