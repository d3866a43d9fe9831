#pragma once

// What every call comes to: one or more copies, each `dst[i] = src[border(i - before)]` on
// addresses and byte strides.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hipblit/border_index.hpp"
#include "hipblit/detail/backend/machine.hpp"
#include "hipblit/detail/support/geometry.hpp"
#include "hipblit/dtype.hpp"

namespace hipblit::detail {

/// A view's axes, and the pixel that simplifying puts inside them.
inline constexpr int max_axes = max_rank + 1;

/// Arrays on the device that are read beside the source, at the same index.
enum operand : int { scale_operand, zero_operand, operand_count };

/// What an axis has to do with an array of indices on the device.
enum class axis_role : std::uint8_t {
  plain,
  entry,     ///< it steps through the array; its stride in the indexed view is that of the indexed
             ///< axis
  position,  ///< it counts the rows of a sequence; likewise
  window,    ///< its origin is in the array
};

struct copy_axis {
  std::int64_t extent, dst_stride;
  std::int64_t src_extent, src_stride, before;
  bool channels = false;  ///< constants or scales differ along it
  bool joins = false;     ///< the parts of a concat or a split follow each other along it
  axis_role role = axis_role::plain;
  std::int8_t array_axis = 0;  ///< an entry's axis of the array, or a window's column of it
  int operand_stride[operand_count] = {};  ///< in elements

  [[nodiscard]] bool moves_operands() const {
    return (operand_stride[scale_operand] | operand_stride[zero_operand]) != 0;
  }
  /// Has the source and the operands take `step` of their present steps for each index.
  void step_source_by(int step) {
    src_stride *= step;
    for (int& stride : operand_stride) stride *= step;
  }

  [[nodiscard]] bool has_role() const { return role != axis_role::plain; }
  /// Whether neighbouring indices may lie anywhere in the indexed view.
  [[nodiscard]] bool looked_up() const {
    return role == axis_role::entry || role == axis_role::position;
  }
  /// The bytes from its first index to its last, on the side where that is more.
  [[nodiscard]] std::int64_t length_bytes() const {
    return greater((extent - 1) * magnitude(dst_stride), (src_extent - 1) * magnitude(src_stride));
  }
  [[nodiscard]] bool padded() const { return before != 0 || extent != src_extent || has_role(); }
  /// A bound on its indices and positions.
  [[nodiscard]] std::int64_t reach() const {
    return padded() ? extent + src_extent + magnitude(before) : extent;
  }
  [[nodiscard]] std::int64_t interior_begin() const { return clamped(before, 0, extent); }
  [[nodiscard]] std::int64_t interior_end() const {
    return clamped(before + src_extent, 0, extent);
  }
};

struct copy_desc {
  address dst = 0, src = 0;
  std::int64_t dst_element = 0, src_element = 0;  ///< in bytes
  dtype dst_type = dtype::unknown, src_type = dtype::unknown;
  int operand_offset[operand_count] = {};  ///< in elements, for the source's first index
  std::int64_t view = 0;                   ///< which of the call's list of views it is for
  int rank = 0;
  border_mode mode = border_mode::constant;
  bool fill_only = false;    ///< all constant: the source is not read
  bool border_only = false;  ///< the source is in place, and only the border is written
  bool scaled_by_channel = false;
  bool scatters = false;           ///< the indexed view is the destination
  bool may_lack_source = false;    ///< though no axis says so: a sequence or a part may be empty
  bool converts_constant = false;  ///< it is of the source's type, and the kernel converts it

  const unsigned char* constant = nullptr;  ///< in host memory; null for zeros
  std::int64_t constant_stride = 0;         ///< between channels; 0 if they share a value

  // Index i of the channel axis is channel `first_channel + i * channel_step`.
  std::int64_t first_channel = 0;
  int channel_step = 1;
  /// Set by simplifying: the extent of a channel axis that alternates along the rows, or else 1.
  std::int64_t row_channels = 1;

  union {                      // so that those past the rank are left unwritten
    copy_axis axis[max_axes];  ///< innermost first
  };

  copy_desc() {}  // NOLINT(modernize-use-equals-default)

  /// Unlike `=`, copies no axes past the rank.
  HIPBLIT_FOR_SPEED void assign(const copy_desc& other) {
    const address end = address_of(other.axis + other.rank);
    std::memcpy(static_cast<void*>(this), &other,
                static_cast<std::size_t>(end - address_of(&other)));
  }

  /// For a copy that is not empty: the indices of the axes from `first` outwards.
  [[nodiscard]] std::int64_t count(int first = 0) const {
    std::int64_t product = 1;
    for (int k = first; k < rank; ++k) product *= axis[k].extent;
    return product;
  }
  [[nodiscard]] std::int64_t bytes() const { return count() * dst_element; }
  /// For a simplified copy: the destination's bytes in axis 0.
  [[nodiscard]] std::int64_t pixel_bytes() const { return axis[0].extent * dst_element; }

  [[nodiscard]] bool padded() const {
    bool any = false;
    for (int k = 0; k < rank; ++k) any = any || axis[k].padded();
    return any;
  }
  /// Of the padded axes with several indices, the one of the largest stride in the destination.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE int outermost_border() const {
    const auto key = [&](int k) {
      return axis[k].padded() && axis[k].extent > 1 ? magnitude(axis[k].dst_stride) : 0;
    };
    int found = 0;
    for (int k = 1; k < rank; ++k) found = key(k) > key(found) ? k : found;
    return found;
  }
  [[nodiscard]] bool uses_constant() const {
    return fill_only || may_lack_source || (mode == border_mode::constant && !scatters && padded());
  }
  [[nodiscard]] std::int64_t constant_element() const {
    return converts_constant ? src_element : dst_element;
  }

  /// Starts the source and the operands so many `indices` further along one of its axes.
  void advance_source(const copy_axis& along, std::int64_t indices) {
    src += indices * along.src_stride;
    for (int o = 0; o < operand_count; ++o)
      operand_offset[o] += to_int(indices * along.operand_stride[o]);
  }

  [[nodiscard]] HIPBLIT_OUT_OF_LINE int channel_axis() const {
    int k = rank - 1;
    while (k >= 0 && !axis[k].channels) --k;
    return k;
  }
  /// The extent of a channel axis that does not alternate along the rows, or else 1.
  [[nodiscard]] std::int64_t planes() const {
    return channel_axis() < 0 ? 1 : axis[channel_axis()].extent;
  }

  /// The destination's strides from axis `first` outwards, or-ed together.
  [[nodiscard]] std::int64_t dst_stride_bits(int first) const {
    std::int64_t bits = 0;
    for (int k = first; k < rank; ++k) bits |= axis[k].dst_stride;
    return bits;
  }

  /// For a simplified copy: its addresses, its strides and its pixel's size, or-ed together.
  [[nodiscard]] std::int64_t alignment_bits() const {
    std::int64_t bits = pixel_bytes() | dst | (fill_only ? 0 : src);
    for (int k = 1; k < rank; ++k) bits |= axis[k].dst_stride | axis[k].src_stride;
    return bits;
  }

  /// Whether every extent and stride is at most `limit`, borders included.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE bool fits_int32(std::int64_t limit) const {
    bool fits = true;
    for (int k = 0; k < rank; ++k) {
      const copy_axis& a = axis[k];
      fits = fits && a.reach() <= limit && magnitude(a.dst_stride) <= limit &&
             magnitude(a.src_stride) <= limit;
    }
    return fits;
  }

  /// The part from `begin` up to `end` of the destination's axis `k`.
  [[nodiscard]] copy_desc slice(int k, std::int64_t begin, std::int64_t end) const {
    copy_desc piece = *this;
    if (scatters && axis[k].looked_up()) {
      piece.advance_source(axis[k], begin);
    } else {
      piece.dst += begin * axis[k].dst_stride;
    }
    piece.axis[k].extent = end - begin;
    piece.axis[k].before -= begin;
    if (axis[k].channels) piece.first_channel += begin;
    return piece;
  }

  /// The bytes from `begin` up to `end` of each element.
  [[nodiscard]] copy_desc slice_elements(std::int64_t begin, std::int64_t end) const {
    copy_desc piece = *this;
    piece.dst_element = piece.src_element = end - begin;
    piece.dst += begin;
    piece.src += begin;
    if (constant != nullptr) piece.constant += begin;
    return piece;
  }

  /// Calls `f(slab)` for boxes that together make up the border of an interior that is not empty.
  template <class F>
  HIPBLIT_OUT_OF_LINE status for_each_slab(F f) const {
    copy_desc rest = *this;
    rest.border_only = false;
    for (int k = rank - 1; k >= 0; --k) {
      const std::int64_t begin = axis[k].interior_begin();
      const std::int64_t end = axis[k].interior_end();
      if (begin > 0) HIPBLIT_TRY(f(rest.slice(k, 0, begin)));
      if (end < axis[k].extent) HIPBLIT_TRY(f(rest.slice(k, end, axis[k].extent)));
      rest = rest.slice(k, begin, end);
    }
    return {};
  }

  [[nodiscard]] HIPBLIT_OUT_OF_LINE geometry dst_geometry() const {
    dims shape;
    dims strides;
    for (int k = 0; k < rank; ++k) {
      shape.push_back(axis[k].extent);
      strides.push_back(axis[k].dst_stride);
    }
    return geometry::strided(dst_element, shape, strides, 1);
  }
};

}  // namespace hipblit::detail
