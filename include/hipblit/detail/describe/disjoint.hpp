#pragma once

// Whether any two of a split's outputs overlap. Only those whose spans meet are compared, so the
// work is close to linear.

#include <cstdint>
#include <cstdlib>

#include "hipblit/detail/describe/overlap.hpp"
#include "hipblit/detail/support/small_vector.hpp"

namespace hipblit::detail {

class disjoint_check {
 public:
  status reserve(std::int64_t outputs) { return spans_.reset(outputs); }

  void add(std::int64_t index, address at, const geometry& form) {
    if (form.size > 0) spans_[count_++] = {at + form.low, form.high - form.low, index, at, &form};
  }

  HIPBLIT_OUT_OF_LINE status run() {
    sort();
    const std::int64_t pitch = shared_pitch();
    if (pitch > 0) fold(pitch);

    // Compares each span with those that start inside it. Spans taken modulo the pitch may run past
    // it and on from 0, so there the search goes round to the first ones, a pitch later.
    for (std::int64_t i = 0; i < count_; ++i) {
      const span& a = spans_[i];
      for (std::int64_t next = i + 1; next < (pitch > 0 ? i + count_ : count_); ++next) {
        const span& b = spans_[next % count_];
        if (b.begin + (next >= count_ ? pitch : 0) >= a.begin + a.length) break;
        if (!overlaps(a.at, *a.form, b.at, *b.form)) continue;
        return failure(errc::overlap, "output {} overlaps output {}", greater(a.index, b.index),
                       lesser(a.index, b.index));
      }
    }
    return {};
  }

 private:
  struct span {
    std::int64_t begin, length, index;
    address at;
    const geometry* form;
  };

  // std::sort would add much to every user's compile time.
  void sort() {
    bool sorted = true;
    for (std::int64_t i = 1; i < count_; ++i)
      sorted = sorted && spans_[i - 1].begin <= spans_[i].begin;
    if (sorted) return;
    std::qsort(spans_.data(), static_cast<std::size_t>(count_), sizeof(span),
               [](const void* a, const void* b) {
                 const std::int64_t first = static_cast<const span*>(a)->begin;
                 const std::int64_t second = static_cast<const span*>(b)->begin;
                 return first < second ? -1 : (first > second ? 1 : 0);
               });
  }

  /// If the outputs look like columns of one buffer, whose spans all meet: its pitch. Otherwise 0.
  [[nodiscard]] std::int64_t shared_pitch() const {
    if (count_ < 3 || spans_[1].begin >= spans_[0].begin + spans_[0].length) return 0;
    const geometry& first = *spans_[0].form;
    int order[max_rank];
    for (int k = 0, axes = axes_by_stride(first, order); k < axes; ++k) {
      const std::int64_t stride = magnitude(first.strides[order[k]]);
      if (stride > spans_[1].begin - spans_[0].begin) return stride;
    }
    return 0;
  }

  /// Takes the spans modulo `pitch`, where those of columns do not meet.
  void fold(std::int64_t pitch) {
    for (std::int64_t i = 0; i < count_; ++i) {
      span& output = spans_[i];
      output.begin = (output.begin % pitch + pitch) % pitch;
      for (int axis = 0; axis < output.form->rank(); ++axis) {
        const std::int64_t stride = magnitude(output.form->strides[axis]);
        if (stride % pitch == 0) output.length -= stride * (output.form->shape[axis] - 1);
      }
    }
    sort();
  }

  small_vector<span, 8> spans_;
  std::int64_t count_ = 0;
};

}  // namespace hipblit::detail
