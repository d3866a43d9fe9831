#pragma once

// Whether views share a byte. That is a bounded sum problem, hard in general and easy for the
// strides that slicing makes. A search that runs too long gives up, and says so.

#include <cstdint>
#include <numeric>

#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/geometry.hpp"

namespace hipblit::detail {

enum class overlap { none, some, unknown };

/// The steps that a search may take: about a millisecond's.
inline constexpr std::int64_t overlap_steps = 1 << 16;

/// The sums of `stride * x` over some terms, each x from 0 to its `most`, plus 0 to `slack`.
class stride_sums {
 public:
  stride_sums(std::int64_t slack, std::int64_t& steps_left)
      : steps_left_(steps_left), slack_(slack) {}

  HIPBLIT_OUT_OF_LINE void add(std::int64_t stride, std::int64_t most) {
    if (stride == 0 || most == 0) return;
    int i = 0;
    while (i < count_ && terms_[i].stride > stride) ++i;
    if (i < count_ && terms_[i].stride == stride) {
      terms_[i].most += most;
      return;
    }
    for (int k = count_++; k > i; --k) terms_[k] = terms_[k - 1];
    terms_[i] = {stride, most, 0, 0};
  }

  void add(const geometry& form) {
    for (int axis = 0; axis < form.rank(); ++axis) {
      add(magnitude(form.strides[axis]), form.shape[axis] - 1);
    }
    add(magnitude(form.pair_stride), 1);
  }

  HIPBLIT_OUT_OF_LINE overlap contains(std::int64_t target) {
    std::int64_t reach = slack_;
    std::int64_t divisor = 0;
    for (int i = count_ - 1; i >= 0; --i) {
      divisor = std::gcd(divisor, terms_[i].stride);
      terms_[i].divisor = divisor;
      terms_[i].later_reach = reach;
      reach += terms_[i].stride * terms_[i].most;
    }
    if (target >= 0 && search(0, target)) return overlap::some;
    return steps_left_ < 0 ? overlap::unknown : overlap::none;
  }

 private:
  struct term {
    std::int64_t stride, most;
    std::int64_t divisor;      ///< of this stride and all later ones
    std::int64_t later_reach;  ///< the largest sum of the later terms
  };

  HIPBLIT_OUT_OF_LINE bool search(int i, std::int64_t target) {
    if (i == count_) return target <= slack_;
    const term& t = terms_[i];
    if (target % t.divisor > slack_) return false;
    const std::int64_t last = lesser(target / t.stride, t.most);
    for (std::int64_t x = divide_up(greater(target - t.later_reach, 0), t.stride);
         x <= last && steps_left_-- > 0; ++x) {
      if (search(i + 1, target - x * t.stride)) return true;
    }
    return false;
  }

  term terms_[2 * max_rank + 2] = {};
  int count_ = 0;
  std::int64_t& steps_left_;
  std::int64_t slack_;
};

/// Whether the views' spans, from their lowest bytes to their highest, have a byte in common.
inline bool spans_meet(address at_a, const geometry& a, address at_b, const geometry& b) {
  return a.size > 0 && b.size > 0 && at_a + a.high > at_b + b.low && at_b + b.high > at_a + a.low;
}

/// Whether a byte belongs to both views. The search takes its steps from `steps_left`.
inline overlap overlap_of(address at_a, const geometry& a, address at_b, const geometry& b,
                          std::int64_t& steps_left) {
  if (!spans_meet(at_a, a, at_b, b)) return overlap::none;
  // Counting up from a's lowest byte and down from b's highest, the counts meet at a shared byte.
  stride_sums sums(a.element_bytes + b.element_bytes - 2, steps_left);
  sums.add(a);
  sums.add(b);
  return sums.contains((at_b + b.high - 1) - (at_a + a.low));
}

inline overlap overlap_of(address at_a, const geometry& a, address at_b, const geometry& b) {
  std::int64_t steps_left = overlap_steps;
  return overlap_of(at_a, a, at_b, b, steps_left);
}

/// Whether a byte belongs to two elements of a view.
HIPBLIT_OUT_OF_LINE inline overlap overlap_within(const geometry& form) {
  if (form.size <= 1) return overlap::none;
  if (form.bytes() > form.high - form.low) return overlap::some;

  // Take the axis of the largest stride on which two elements differ: the difference is positive
  // there, and has either sign on the axes inside it.
  int order[max_rank];
  const int count = axes_by_stride(form, order);
  std::int64_t steps_left = overlap_steps;
  std::int64_t inner_reach = form.element_bytes - 1;
  for (int k = 0; k < count; ++k) {
    const std::int64_t stride = magnitude(form.strides[order[k]]);
    if (stride <= inner_reach) {
      stride_sums sums(2 * (form.element_bytes - 1), steps_left);
      sums.add(stride, form.shape[order[k]] - 2);
      for (int i = 0; i < k; ++i) {
        sums.add(magnitude(form.strides[order[i]]), 2 * (form.shape[order[i]] - 1));
      }
      if (const overlap found = sums.contains(inner_reach - stride); found != overlap::none)
        return found;
    }
    inner_reach += stride * (form.shape[order[k]] - 1);
  }
  return overlap::none;
}

}  // namespace hipblit::detail
