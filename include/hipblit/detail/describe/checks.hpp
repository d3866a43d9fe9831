#pragma once

// The checks that all operations share.

#include <cstdint>
#include <cstdio>
#include <cstring>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/backend/executor.hpp"
#include "hipblit/detail/describe/overlap.hpp"
#include "hipblit/detail/support/geometry.hpp"
#include "hipblit/status.hpp"
#include "hipblit/view.hpp"

namespace hipblit::detail {

inline constexpr label the_source{"the source"};
inline constexpr label the_destination{"the destination"};

/// A shape as a message gives it: "[1080, 1920, 3]".
struct shape_text {
  char text[64] = "[";

  HIPBLIT_OUT_OF_LINE explicit shape_text(const dims& shape) {
    for (int axis = 0; axis <= shape.rank(); ++axis) {
      const std::size_t size = std::strlen(text);
      if (axis == shape.rank()) {
        std::snprintf(text + size, sizeof text - size, "]");
      } else {
        std::snprintf(text + size, sizeof text - size, axis > 0 ? ", %lld" : "%lld",
                      static_cast<long long>(shape[axis]));
      }
    }
  }
};

/// Refuses what the search `found` of two views, unless that is nothing.
inline status check_apart(overlap found, label written, label other) {
  if (found == overlap::none) return {};
  return failure(errc::overlap,
                 found == overlap::some ? "{} overlaps {}"
                                        : "could not tell whether {} overlaps {}: their strides "
                                          "interleave with too little in common",
                 written, other);
}

inline status check_writable(label name, const geometry& form) {
  HIPBLIT_TRY(form.validate(name));
  return check_apart(overlap_within(form), name, {"itself"});
}

inline status check_axis(int& axis, int rank) {
  if (resolve_axis(axis, rank)) return {};
  return failure(errc::invalid_argument, "axis {} is out of range for rank {}", axis, rank);
}

inline status check_same_rank(label name, int rank, label other, int other_rank) {
  if (rank == other_rank) return {};
  return failure(errc::shape_mismatch, "{} has rank {}, but {} has rank {}", name, rank, other,
                 other_rank);
}

/// For two views that a call moves elements between, as they are.
inline status check_same_elements(label name, const raw_view& one, label other_name,
                                  const raw_view& other) {
  const bool same_size = one.form.element_bytes == other.form.element_bytes;
  if (one.type != other.type && !one.is_bits && !other.is_bits) {
    return failure(
        same_size ? errc::invalid_argument : errc::shape_mismatch,
        "{} holds {}, but {} holds {}; convert changes the type, and untyped_view moves bits", name,
        name_of(one.type), other_name, name_of(other.type));
  }
  if (same_size) return {};
  return failure(errc::shape_mismatch, "{} has elements of {} bytes, but {} has elements of {}",
                 name, one.form.element_bytes, other_name, other.form.element_bytes);
}

/// Equal shapes, except on `free_axis`.
HIPBLIT_OUT_OF_LINE inline status check_same_shape(label name, const dims& shape, label other,
                                                   const dims& other_shape, int free_axis = -1) {
  HIPBLIT_TRY(check_same_rank(name, shape.rank(), other, other_shape.rank()));
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (axis == free_axis || shape[axis] == other_shape[axis]) continue;
    return failure(errc::shape_mismatch, "{} has extent {} on axis {}, but {} has {}", name,
                   shape[axis], axis, other, other_shape[axis]);
  }
  return {};
}

inline status check_pointer_count(std::int64_t given, std::int64_t planned) {
  if (given == planned) return {};
  return failure(errc::invalid_argument, "got {} pointers for a plan of {} views", given, planned);
}

/// For the bytes from `low` up to `high` around `at`. Leaves room for kernels' sums past them.
template <class Executor>
status check_pointer(const Executor& executor, label name, address at, std::int64_t low,
                     std::int64_t high) {
  if (at == 0) return failure(errc::invalid_argument, "{} is a null pointer", name);
  if (at < INT64_MIN + 2 * max_size || at > INT64_MAX - 2 * max_size ||
      (at > 0) != (at + low > 0) || (at > 0) != (at + high > 0)) {
    return failure(errc::invalid_argument, "{} runs out of the address space", name);
  }
  for (const address end : {at + low, at + high - 1}) {
    const access found = executor.access_to(end);
    if (found == access::granted) continue;
    return failure(
        errc::invalid_argument,
        found == access::denied
            ? "{} is not in memory that the GPU can reach"
            : "{} has another address on the GPU; pass what hipHostGetDevicePointer gives",
        name);
  }
  return {};
}

template <class Executor>
status check_pointer(const Executor& executor, label name, address at, const geometry& form) {
  return form.size == 0 ? status() : check_pointer(executor, name, at, form.low, form.high);
}

/// `bits` are an address and any strides, or-ed together.
inline status check_aligned(label name, std::int64_t bits, std::int64_t alignment) {
  if (bits % alignment == 0) return {};
  return failure(errc::invalid_argument, "{} is not aligned to its elements of {} bytes", name,
                 alignment);
}

HIPBLIT_OUT_OF_LINE inline status check_aligned(label name, address at, const geometry& form) {
  for (int axis = 0; axis < form.rank(); ++axis) {
    at |= form.shape[axis] > 1 ? form.strides[axis] : 0;
  }
  return form.size == 0 ? status() : check_aligned(name, at | form.pair_stride, form.element_bytes);
}

inline status overlap_failure(label written, label read) {
  return check_apart(overlap::some, written, read);
}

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

}  // namespace hipblit::detail
