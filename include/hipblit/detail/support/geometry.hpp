#pragma once

// A view without its pointer and its type. Every geometry is either within the limits, so that no
// sum or product of its numbers overflows, or carries the defect that a call then reports.

#include <cstdint>

#include "hipblit/detail/support/math.hpp"
#include "hipblit/dims.hpp"
#include "hipblit/status.hpp"

namespace hipblit::detail {

/// The limit on extents, strides, margins, and a view's size and span in bytes.
inline constexpr std::int64_t max_size = std::int64_t{1} << 60;

constexpr bool within_limit(std::int64_t value) { return value >= -max_size && value <= max_size; }

/// `a * b`, or a number past the limit if the product is.
inline std::int64_t limited_product(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) || !within_limit(product) ? max_size + 1 : product;
}

/// Counts a negative `axis` from the end. Returns whether it is one of `rank` axes.
constexpr bool resolve_axis(int& axis, int rank) {
  if (axis < -rank || axis >= rank) return false;
  if (axis < 0) axis += rank;
  return true;
}

/// What is wrong with a view, as the rest of a sentence that starts with the view's name.
struct defect {
  errc code = errc::ok;
  const char* text = nullptr;
  std::int64_t values[3] = {};
};

struct geometry {
  std::int64_t element_bytes = 1;
  dims shape;
  dims strides;           ///< in bytes
  std::int64_t size = 0;  ///< in elements
  std::int64_t low = 0;   ///< offset of the lowest byte from the first element's address
  std::int64_t high = 0;  ///< offset just past the highest byte
  defect flaw;
  std::int64_t pair_stride = 0;  ///< once it is `paired`: from each element to the one beside it

  [[nodiscard]] int rank() const { return shape.rank(); }
  [[nodiscard]] bool ok() const { return flaw.code == errc::ok; }
  [[nodiscard]] std::int64_t bytes() const { return size * element_bytes; }

  HIPBLIT_OUT_OF_LINE status validate(label name) const {
    if (ok()) return {};
    const status rest =
        failure(flaw.code, flaw.text, flaw.values[0], flaw.values[1], flaw.values[2]);
    return failure(flaw.code, "{} {}", name, rest.message());
  }

  static geometry flawed(errc code, const char* text, std::int64_t a = 0, std::int64_t b = 0,
                         std::int64_t c = 0) {
    geometry result;
    result.flaw = {code, text, {a, b, c}};
    return result;
  }

  /// `strides` are in units of `stride_bytes`.
  HIPBLIT_OUT_OF_LINE static geometry strided(std::int64_t element_bytes, const dims& shape,
                                              const dims& strides, std::int64_t stride_bytes) {
    if (shape.rank() > max_rank) {
      return flawed(errc::too_large, "has {} axes, but the limit is {}", shape.rank(), max_rank);
    }
    if (strides.rank() != shape.rank()) {
      return flawed(errc::shape_mismatch, "has {} extents but {} strides", shape.rank(),
                    strides.rank());
    }
    if (element_bytes <= 0 || element_bytes > max_size) {
      return flawed(errc::invalid_argument, "has elements of {} bytes", element_bytes);
    }

    geometry result{element_bytes, shape, strides, 1, 0, element_bytes, {}};
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (shape[axis] < 0) {
        return flawed(errc::invalid_argument, "has the negative extent {} on axis {}", shape[axis],
                      axis);
      }
      if (shape[axis] > max_size) {
        return flawed(errc::too_large, "has extent {} on axis {}, past the limit of 2^60",
                      shape[axis], axis);
      }
      result.size = limited_product(result.size, shape[axis]);
    }
    if (limited_product(result.size, element_bytes) > max_size) {
      return flawed(errc::too_large, "is too large: its size overflows the limit of 2^60 bytes");
    }

    for (int axis = 0; axis < shape.rank(); ++axis) {
      std::int64_t& stride = result.strides[axis];
      stride = result.size == 0 ? 0 : limited_product(stride, stride_bytes);
      if (shape[axis] == 1 && stride > max_size) stride = 0;  // no step is ever taken
      const std::int64_t reach = limited_product(stride, shape[axis] - 1);
      (reach < 0 ? result.low : result.high) += reach;
      if (stride > max_size || result.high - result.low > max_size) {
        return flawed(errc::too_large,
                      "has stride {} on axis {}, which overflows the limit of 2^60 bytes",
                      strides[axis], axis);
      }
    }
    return result;
  }

  /// No gaps, except that axis `pitched_axis` has a stride of `pitch` bytes.
  static geometry packed(std::int64_t element_bytes, const dims& shape, int pitched_axis = -1,
                         std::int64_t pitch = 0) {
    dims strides = shape;
    std::int64_t stride = element_bytes;
    for (int axis = lesser(shape.rank(), max_rank) - 1; axis >= 0; --axis) {
      if (axis == pitched_axis) {
        if (pitch < stride) {
          return flawed(errc::invalid_argument, "has a pitch of {} bytes, but its rows take {}",
                        pitch, stride);
        }
        stride = pitch;
      }
      strides[axis] = stride;
      stride = limited_product(stride, shape[axis]);
    }
    return strided(element_bytes, shape, strides, 1);
  }

  /// The same elements under other extents and byte strides.
  [[nodiscard]] geometry with(const dims& new_shape, const dims& new_strides) const {
    return strided(element_bytes, new_shape, new_strides, 1);
  }

  /// The first of each two elements along the last axis. Its bytes are still those of both.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE geometry paired() const {
    const int last = rank() - 1;
    if (last < 0 || shape[last] % 2 != 0) {
      return flawed(errc::shape_mismatch, "needs a last axis of even extent");
    }
    geometry result = *this;
    result.size /= 2;
    result.shape[last] /= 2;
    result.strides[last] *= result.shape[last] > 1 ? 2 : 0;
    result.pair_stride = strides[last];
    return result;
  }

  /// With an axis of extent 1 before `axis`, which is from 0 to the rank.
  [[nodiscard]] geometry with_axis(int axis) const {
    dims new_shape;
    dims new_strides;
    for (int i = 0; i <= rank(); ++i) {
      new_shape.push_back(i == axis ? 1 : shape[i < axis ? i : i - 1]);
      new_strides.push_back(i == axis ? 0 : strides[i < axis ? i : i - 1]);
    }
    if (rank() == max_rank) return with(new_shape, new_strides);  // which says that it has too many
    geometry result = *this;
    result.shape = new_shape;
    result.strides = new_strides;
    return result;
  }

  [[nodiscard]] geometry without_axis(int axis) const {
    dims new_shape;
    dims new_strides;
    for (int i = 0; i < rank(); ++i) {
      if (i == axis) continue;
      new_shape.push_back(shape[i]);
      new_strides.push_back(strides[i]);
    }
    return with(new_shape, new_strides);
  }
};

/// Lists the axes longer than 1 by rising stride. Returns how many there are.
inline int axes_by_stride(const geometry& form, int (&order)[max_rank]) {
  int count = 0;
  for (int axis = form.rank() - 1; axis >= 0; --axis) {
    if (form.shape[axis] == 1) continue;
    int place = count++;
    for (; place > 0 && magnitude(form.strides[order[place - 1]]) > magnitude(form.strides[axis]);
         --place) {
      order[place] = order[place - 1];
    }
    order[place] = axis;
  }
  return count;
}

}  // namespace hipblit::detail
