#pragma once

#include <cstdint>

#include "hipblit/detail/support/geometry.hpp"

namespace hipblit::detail {

/// `shape`, with its first extent of -1 replaced by what makes it `size` elements, if any does.
inline dims with_inferred_extent(dims shape, std::int64_t size) {
  std::int64_t known = 1;
  int unknown = -1;
  for (int axis = 0; axis < lesser(shape.rank(), max_rank); ++axis) {
    if (shape[axis] == -1 && unknown < 0) {
      unknown = axis;
    } else {
      known = limited_product(known, shape[axis]);
    }
  }
  if (unknown >= 0) shape[unknown] = known > 0 ? size / known : 0;
  return shape;
}

/// The same elements in the same order under another shape, or a geometry that says why not.
HIPBLIT_OUT_OF_LINE inline geometry reshaped(const geometry& form, const dims& target) {
  const dims shape = with_inferred_extent(target, form.size);
  const geometry packed = geometry::packed(form.element_bytes, shape);
  if (packed.ok() && packed.size != form.size) {
    return geometry::flawed(errc::shape_mismatch, "reshapes {} elements to a shape of {}",
                            form.size, packed.size);
  }
  if (!packed.ok() || form.size == 0) return packed;

  // From the innermost outwards, each new axis takes its indices from those `left` of the old.
  dims strides = shape;
  std::int64_t left = 1;
  std::int64_t stride = form.element_bytes;
  int old = form.rank();
  int last_taken = 0;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    while (left % shape[axis] != 0) {
      if (form.shape[--old] == 1) continue;
      if (left > 1 && form.strides[old] != left * stride) {
        return geometry::flawed(errc::invalid_argument,
                                "reshapes axes {} and {} into one, but their strides do not allow "
                                "it; copy a source first, or index both with `axes`",
                                old, last_taken);
      }
      if (left == 1) stride = form.strides[old];
      left *= form.shape[old];
      last_taken = old;
    }
    strides[axis] = stride;
    stride *= shape[axis];
    left /= shape[axis];
  }
  return form.with(shape, strides);
}

}  // namespace hipblit::detail
