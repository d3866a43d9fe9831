#pragma once

// The geometry of a copy, a fill or a pad: validated once, and run on any pointers.

#include <cstdint>

#include "hipblit/border.hpp"
#include "hipblit/detail/describe/checks.hpp"
#include "hipblit/detail/select/choose.hpp"
#include "hipblit/layout.hpp"

namespace hipblit::detail {

inline status check_margin(std::int64_t margin, int axis) {
  if (within_limit(margin)) return {};
  return failure(errc::too_large, "the margin {} on axis {} is past the limit of 2^60", margin,
                 axis);
}

/// Only a constant can surround nothing.
inline status check_has_source(label name, const geometry& src, const geometry& dst,
                               border_mode mode) {
  if (mode == border_mode::constant || src.size > 0 || dst.size == 0) return {};
  return failure(errc::invalid_argument, "{} is empty, so only a constant border is possible",
                 name);
}

/// Whether a source is exactly where `job::of` would copy it to.
inline bool is_in_place(address dst, const geometry& to, address src, const geometry& from,
                        const dims& before) {
  if (!same_strides(to, from)) return false;
  for (int axis = 0; axis < to.rank(); ++axis) {
    const std::int64_t first = greater(before[axis], 0);
    if (first >= lesser(to.shape[axis], before[axis] + from.shape[axis])) return false;
    dst += first * to.strides[axis];
    src += (first - before[axis]) * from.strides[axis];
  }
  return dst == src;
}

/// For a source that is in place: what a negative margin crops must not lie under the border.
HIPBLIT_OUT_OF_LINE inline status check_border_misses_source(job work, label name,
                                                             const geometry& from) {
  const address src = work.src;
  return work.peel_border([&](const job& slab) {
    return overlaps(slab.dst, slab.dst_geometry(), src, from)
               ? overlap_failure({"the border"}, name)
               : status();
  });
}

struct mapping {
  geometry dst, src;
  dims before;
  border_mode mode = border_mode::constant;
  int channel_axis = -1;
  constant_values constant;

  [[nodiscard]] std::int64_t channels() const {
    return channel_axis < 0 ? 1 : dst.shape[channel_axis];
  }

  status prepare_copy(const geometry& to, const geometry& from) {
    HIPBLIT_TRY(take(to, from));
    return check_same_shape(the_source, src.shape, the_destination, dst.shape);
  }

  status prepare_fill(const geometry& to, const element_type& type, const border& value) {
    HIPBLIT_TRY(take(to, to));
    src.size = 0;
    if (value.mode() != border::constant) {
      return failure(errc::invalid_argument, "the value must be a constant, not a border mode");
    }
    return constant.resolve(values_of(value), type, channels());
  }

  /// `type` is that of the source's elements.
  status prepare_pad(const geometry& to, const geometry& from, const dims& leading,
                     const dims& trailing, const element_type& type, const border& rule) {
    HIPBLIT_TRY(take(to, from));
    return take_border(leading, trailing, type, rule);
  }

  status prepare_image(const geometry& to, const geometry& from, layout order,
                       const margins& around, const element_type& type, const border& rule) {
    HIPBLIT_TRY(take(to, from));
    HIPBLIT_TRY(image_axes::validate(the_source, src.rank()));
    const image_axes axes = image_axes::of(order, src.rank());
    channel_axis = axes.channel;
    dims leading;
    dims trailing;
    for (int axis = 0; axis < src.rank(); ++axis) {
      leading.push_back(axis == axes.height ? around.top : (axis == axes.width ? around.left : 0));
      trailing.push_back(axis == axes.height ? around.bottom
                                             : (axis == axes.width ? around.right : 0));
    }
    return take_border(leading, trailing, type, rule);
  }

  [[nodiscard]] job job_of(address to, address from, const geometry& source,
                           const dims& offset) const {
    job work = job::of(to, dst, source.size > 0 ? from : 0, source, offset, channel_axis);
    work.mode = mode;
    work.constant = constant.count() > 0 ? constant.bytes.data() : nullptr;
    work.constant_stride = constant.count() > 1 ? dst.element_bytes : 0;
    return work;
  }

  /// Checks the pointers, and makes the job. `moves_bytes` is false if elements change.
  template <class Executor>
  HIPBLIT_OUT_OF_LINE status bind(const Executor& executor, address to, address from,
                                  bool moves_bytes, job& work) const {
    HIPBLIT_TRY(constant.bytes.validate());
    HIPBLIT_TRY(check_pointer(executor, the_destination, to, dst));
    if (dst.size > 0) HIPBLIT_TRY(check_pointer(executor, the_source, from, src));
    work = job_of(to, from, src, before);
    if (!overlaps(to, dst, from, src)) return {};

    if (!is_in_place(to, dst, from, src, before)) {
      return overlap_failure(the_destination, the_source);
    }
    // Each thread of a conversion reads just the elements that it writes, but a border reads
    // others.
    if (!moves_bytes) {
      return work.padded() ? overlap_failure(the_destination, the_source) : status();
    }
    work.keep_interior = true;
    return check_border_misses_source(work, the_source, src);
  }

  template <class Executor>
  status run(const Executor& executor, address to, address from) const {
    job work;
    HIPBLIT_TRY(bind(executor, to, from, true, work));
    return launch_job(executor, work);
  }

 private:
  HIPBLIT_OUT_OF_LINE status take(const geometry& to, const geometry& from) {
    HIPBLIT_TRY(check_writable(the_destination, to));
    HIPBLIT_TRY(from.validate(the_source));
    dst = to;
    src = from;
    channel_axis = dst.rank() - 1;
    return check_same_rank(the_source, src.rank(), the_destination, dst.rank());
  }

  HIPBLIT_OUT_OF_LINE status take_border(const dims& leading, const dims& trailing,
                                         const element_type& type, const border& rule) {
    if (leading.rank() != src.rank() || trailing.rank() != src.rank()) {
      return failure(errc::shape_mismatch,
                     "`before` has {} entries and `after` has {}, but the source has rank {}",
                     leading.rank(), trailing.rank(), src.rank());
    }
    for (int axis = 0; axis < src.rank(); ++axis) {
      HIPBLIT_TRY(check_margin(leading[axis], axis));
      HIPBLIT_TRY(check_margin(trailing[axis], axis));
      const std::int64_t padded = leading[axis] + src.shape[axis] + trailing[axis];
      if (padded == dst.shape[axis]) continue;
      return failure(errc::shape_mismatch,
                     "the destination has extent {} on axis {}, but the source's {} with margins "
                     "{} and {} makes {}",
                     dst.shape[axis], axis, src.shape[axis], leading[axis], trailing[axis], padded);
    }
    before = leading;
    mode = rule.mode();
    HIPBLIT_TRY(check_mode(mode));
    HIPBLIT_TRY(check_has_source(the_source, src, dst, mode));
    return constant.resolve(values_of(rule), type, channels());
  }
};

}  // namespace hipblit::detail
