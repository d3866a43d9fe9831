#pragma once

// What the choice and the engines work on: all or a piece of a call, with the pointers of one run.

#include <cstdint>

#include "hipblit/detail/describe/copies.hpp"
#include "hipblit/detail/describe/pointers.hpp"

namespace hipblit::detail {

/// The most axes, beside the pixel, that the kernels of lists have room for.
inline constexpr int max_list_rank = 8;

/// What all the jobs of one run share.
struct bound_call {
  const call_desc& call;
  address whole;
  const address_list& parts;
  address array;  ///< of indices
  channel_range channels = {};

  /// Part `i` as a copy of its own, not simplified.
  [[nodiscard]] copy_desc copy(std::int64_t i) const {
    copy_desc found = copy_of(call, i, whole, parts[i]);
    found.border_only = is_placed(i);
    narrow_channels(found, channels);
    return found;
  }

  /// Whether part `i` is already where it would be copied to.
  [[nodiscard]] bool is_placed(std::int64_t i) const {
    return !call.converts && !call.is_indexed() && is_near_whole(call, i, whole, parts[i]) &&
           is_in_place(copy_of(call, i, whole, parts[i]));
  }
};

/// One copy, or a list: neighbouring parts that were simplified together. Those have the same
/// strides in the whole, and the same extents on every axis but the join axis. A job's lookup and
/// conversion are its call's.
class job {
 public:
  const bound_call& bound;
  const call_desc& call;
  std::int64_t size = 1;
  copy_desc first;  ///< simplified

  /// `given` is not empty, and outlives the job.
  HIPBLIT_FOR_SPEED job(const bound_call& run, const copy_desc& given)
      : bound(run), call(run.call), first(simplified(given)), given_(&given) {}

  /// For two or more parts.
  HIPBLIT_FOR_SPEED job(const bound_call& run, const part* parts, std::int64_t count)
      : bound(run), call(run.call), size(count), parts_(parts) {
    first.assign(parts[0].copy);
    first.dst = dst(0);
    first.src = src(0);
    first.constant = call.constant_bytes();
    for (std::int64_t i = 0; i < size && call.kind == arrangement::ragged; ++i) {
      for (int k = 1; k < rank(); ++k) {
        if (parts[i].copy.axis[k].padded() || parts[i].copy.fill_only)
          first.axis[k].role = axis_role::window;
      }
      first.fill_only = first.fill_only && parts[i].copy.fill_only;
      first.may_lack_source = first.may_lack_source || parts[i].copy.fill_only;
    }
  }

  [[nodiscard]] bool is_list() const { return parts_ != nullptr; }
  [[nodiscard]] bool is_joined() const { return is_list() && call.kind != arrangement::ragged; }
  [[nodiscard]] const part* parts() const { return parts_; }

  /// In a list its addresses are only offsets; the functions below have the real ones.
  const copy_desc& operator[](std::int64_t i) const { return is_list() ? parts_[i].copy : first; }
  /// Part `i` as a copy of its own, not simplified.
  [[nodiscard]] copy_desc alone(std::int64_t i) const {
    return is_list() ? bound.copy((*this)[i].view) : *given_;
  }

  [[nodiscard]] address dst(std::int64_t i) const {
    return (*this)[i].dst + base(i, !call.splitting());
  }
  [[nodiscard]] address src(std::int64_t i) const {
    return (*this)[i].fill_only ? 0 : (*this)[i].src + base(i, call.splitting());
  }
  [[nodiscard]] address in_whole(std::int64_t i) const {
    return call.splitting() ? src(i) : dst(i);
  }
  [[nodiscard]] address own(std::int64_t i) const { return call.splitting() ? dst(i) : src(i); }

  [[nodiscard]] std::int64_t whole_stride(int k) const {
    return call.splitting() ? first.axis[k].src_stride : first.axis[k].dst_stride;
  }
  [[nodiscard]] std::int64_t own_stride(std::int64_t i, int k) const {
    const copy_axis& axis = (*this)[i].axis[k];
    return axis.extent == 1 ? 0 : (call.splitting() ? axis.dst_stride : axis.src_stride);
  }

  [[nodiscard]] int rank() const { return first.rank; }
  /// -1 if there is none; 0 if each part's bytes in a row of the whole are one run.
  [[nodiscard]] int join_axis() const {
    int k = rank() - 1;
    while (k >= 0 && !first.axis[k].joins) --k;
    return k;
  }
  /// In the whole.
  [[nodiscard]] std::int64_t extent(int k) const {
    std::int64_t total = first.axis[k].extent;
    for (std::int64_t i = 1; i < size && first.axis[k].joins; ++i)
      total += (*this)[i].axis[k].extent;
    return total;
  }
  /// Of the destination.
  [[nodiscard]] std::int64_t elements() const {
    std::int64_t total = 0;
    for (std::int64_t i = 0; i < size; ++i) total += (*this)[i].count();
    return total;
  }
  [[nodiscard]] std::int64_t bytes() const { return elements() * first.dst_element; }
  /// Read and written, if each element has a source of its own.
  [[nodiscard]] double traffic() const {
    return static_cast<double>(elements()) *
           static_cast<double>(first.dst_element + first.src_element);
  }

  /// The extent of a channel axis that does not alternate along the rows, or else 1.
  [[nodiscard]] std::int64_t planes() const {
    return first.channel_axis() < 0 ? 1 : extent(first.channel_axis());
  }

  /// All addresses, strides and sizes of pixels, or-ed together.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE std::int64_t alignment_bits() const {
    std::int64_t bits = first.alignment_bits() | unwalked_bits(true) | unwalked_bits(false);
    for (std::int64_t i = 1; i < size; ++i) {
      bits |= dst(i) | src(i) | (*this)[i].pixel_bytes();
      for (int k = 1; k < rank(); ++k) bits |= own_stride(i, k);
    }
    return bits;
  }

  /// The strides on one side that no axis shows, or-ed together: those that an index picks.
  [[nodiscard]] std::int64_t unwalked_bits(bool in_dst) const {
    std::int64_t bits = 0;
    for (int i = 0; i < call.lookup.axis_count && in_dst == call.scatters(); ++i)
      bits |= call.indexed().strides[call.lookup.axes[i]];
    return bits;
  }

 private:
  [[nodiscard]] address base(std::int64_t i, bool in_whole) const {
    return !is_list() ? 0 : (in_whole ? bound.whole : bound.parts[(*this)[i].view]);
  }

  const copy_desc* given_ = nullptr;
  const part* parts_ = nullptr;
};

/// Gives `f(job)` for so many `parts`, of which one alone is simplified further.
template <class F>
auto with_job(const bound_call& run, const part* parts, std::int64_t count, F f) {
  if (count > 1) return f(job(run, parts, count));
  const copy_desc alone = run.copy(parts->copy.view);
  return f(job(run, alone));
}

}  // namespace hipblit::detail
