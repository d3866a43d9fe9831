#pragma once

// What one launch has to do: a piece of a call, with the pointers of one run.
//
// A job has a dense side, whose every lane takes part, and a mapped side of one part or several. On
// each axis, index i of the dense side pairs with index `border(i - before)` of a part.

#include <cstdint>
#include <utility>

#include "hipblit/detail/describe/pointers.hpp"

namespace hipblit::detail {

/// What happens to an index on its way to the mapped side.
enum class axis_role : std::uint8_t {
  plain,     ///< nothing
  bordered,  ///< it goes through the border
  join,      ///< the parts follow each other along this axis
  item,      ///< each index is a part, a sequence or a crop of its own
  entry,     ///< it steps through an array of indices
  position,  ///< it counts the rows of a sequence
  origin,    ///< it is added to a crop's origin
};

/// One axis of one part. An entry or a position has the stride and the extent of the indexed view.
struct part_axis {
  std::int64_t stride, extent, before;
};

struct job_axis {
  std::int64_t extent, stride;  ///< of the dense side
  std::int64_t array_stride;    ///< in the call's array; for an origin, the offset of its column
  int operand_stride[operand_count];  ///< in elements
  int view_axis;  ///< the axis of the piece that it comes from; of merged ones, the outermost
  axis_role role;
  bool is_channels;           ///< constants or factors differ along it
  int first_cell, cell_step;  ///< where the job keeps each part's `part_axis`

  /// Whether an index is more than a multiple of a stride on the mapped side.
  [[nodiscard]] bool is_mapped() const {
    return role == axis_role::bordered || role >= axis_role::entry;
  }
};

struct job_part {
  address data;
  std::int64_t number;         ///< among the call's
  int operand[operand_count];  ///< offsets, in elements
};

/// Lanes start as elements in a call that converts. In any other they are bytes, and axis 0 is
/// those of an element. Strides are in bytes.
struct job {
  static constexpr int max_parts = 384, max_cells = 1024;

  const bound_call& run;
  const call_desc& call;
  address dense = 0;
  address array = 0;  ///< of its first entry; where entries are counted, the number of that
  int dense_bytes = 1, mapped_bytes = 1;  ///< of a lane
  std::int64_t pair_stride = 0;           ///< within a lane that is two elements
  bool writes_mapped = false;
  bool fills = false;  ///< there is no source, only the constant

  // Index i of the channel axis is channel `first_channel + i * channel_step`.
  std::int64_t first_channel = 0;
  int channel_step = 1;
  std::int64_t row_channels = 1;  ///< the channel axis's extent, if it is the innermost
  index_range element_bytes = {};

  int rank = 0, part_count = 0, cell_count = 0;
  job_axis axes[max_job_axes];  ///< innermost first
  job_part parts[max_parts];
  part_axis cells[max_cells + 2];

  explicit job(const bound_call& bound) : run(bound), call(bound.call) {}
  job(const job&) = delete;
  job& operator=(const job&) = delete;
  ~job() = default;

  /// The most parts of the call that a job has room for.
  static std::int64_t most_parts(const call_desc& call) {
    return lesser(max_cells / greater(call.whole.form.rank(), 1), +max_parts);
  }

  part_axis& of(const job_axis& axis, int i) { return cells[axis.first_cell + i * axis.cell_step]; }
  [[nodiscard]] const part_axis& of(const job_axis& axis, int i) const {
    return cells[axis.first_cell + i * axis.cell_step];
  }
  /// How many different `part_axis` an axis has.
  [[nodiscard]] int cells_of(const job_axis& axis) const {
    return axis.cell_step == 0 ? 1 : part_count;
  }

  template <class Test>
  [[nodiscard]] bool all_parts(const job_axis& axis, Test test) const {
    int i = 0;
    while (i < cells_of(axis) && test(of(axis, i), i)) ++i;
    return i == cells_of(axis);
  }

  [[nodiscard]] bool is_list() const { return part_count > 1; }
  [[nodiscard]] int dst_bytes() const { return writes_mapped ? mapped_bytes : dense_bytes; }
  [[nodiscard]] int src_bytes() const { return writes_mapped ? dense_bytes : mapped_bytes; }
  [[nodiscard]] std::int64_t dst_stride(int k, int i = 0) const {
    return writes_mapped ? of(axes[k], i).stride : axes[k].stride;
  }
  [[nodiscard]] std::int64_t src_stride(int k, int i = 0) const {
    return writes_mapped ? axes[k].stride : of(axes[k], i).stride;
  }

  /// The lanes from one index of axis `k` to the next.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t weight(int k) const {
    std::int64_t product = 1;
    for (int inner = 0; inner < k; ++inner) product *= axes[inner].extent;
    return product;
  }
  [[nodiscard]] std::int64_t lanes() const { return weight(rank); }
  /// Read and written, if each lane has a source of its own.
  [[nodiscard]] double traffic() const {
    return static_cast<double>(lanes()) * (dense_bytes + mapped_bytes);
  }

  /// The first axis that passes a test, or -1.
  template <class Test>
  [[nodiscard]] int find_axis(Test test) const {
    int k = 0;
    while (k < rank && !test(axes[k])) ++k;
    return k < rank ? k : -1;
  }
  [[nodiscard]] HIPBLIT_FOR_SPEED int axis_with(axis_role role) const {
    return find_axis([&](const job_axis& axis) { return axis.role == role; });
  }
  /// The axis along which the parts, the sequences or the crops follow each other, or -1.
  [[nodiscard]] HIPBLIT_FOR_SPEED int part_axis_number() const {
    return find_axis([](const job_axis& axis) {
      return axis.role == axis_role::join || axis.role == axis_role::item;
    });
  }
  /// The channel axis, unless that is the innermost.
  [[nodiscard]] HIPBLIT_FOR_SPEED int plane_axis() const {
    return find_axis([](const job_axis& axis) { return axis.is_channels; });
  }
  [[nodiscard]] std::int64_t planes() const {
    return plane_axis() < 0 ? 1 : axes[plane_axis()].extent;
  }

  /// The addresses of the lowest byte of the view that part `i` reads, and of the one after its
  /// last.
  [[nodiscard]] index_range source_ends(int i) const {
    const geometry& form = call.source(parts[i].number).form;
    const address first = call.splitting() ? run.whole : run.parts[parts[i].number];
    return {first + form.low, first + form.high};
  }

  [[nodiscard]] bool uses_constant() const {
    if (call.writes_by_index()) return false;
    if (call.lookup.kind == lookup_kind::offsets || fills) return true;
    return call.mode == border_mode::constant &&
           (call.is_indexed() || axis_with(axis_role::bordered) >= 0);
  }

  /// Whether each part's lanes follow each other along axis 0. A fill's are taken to.
  [[nodiscard]] bool mapped_is_contiguous() const {
    return fills || all_parts(axes[0], [&](const part_axis& own, int /*i*/) {
             return own.stride == mapped_bytes;
           });
  }

  /// The strides that an array on the device multiplies, or-ed together: on the mapped side, and
  /// in the destination.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t indexed_stride_bits() const {
    return call.indexed_stride_bits(call.indexed());
  }
  [[nodiscard]] std::int64_t written_stride_bits() const {
    return call.writes_by_index() ? call.indexed_stride_bits(call.whole.form) : 0;
  }

  /// Whether pairs, and their scales, are plain runs of elements along axis 0. `address_bits` are
  /// those of the side that has them.
  [[nodiscard]] bool pairs_follow_each_other(std::int64_t address_bits) const {
    const int bytes = greater(dense_bytes, mapped_bytes);
    return 2 * pair_stride == bytes && address_bits % bytes == 0 &&
           axes[0].operand_stride[scale_operand] ==
               2 * std::int64_t{call.operands[scale_operand].pair_stride};
  }

  /// How many neighbouring lanes, up to `most`, are always one aligned access on each side.
  [[nodiscard]] HIPBLIT_FOR_SPEED int aligned_lanes(int most) const {
    const job_axis& inner = axes[0];
    const bool is_straight =
        inner.role == axis_role::plain || inner.role == axis_role::join ||
        (inner.role == axis_role::bordered && call.mode == border_mode::constant);
    if (!is_straight || inner.is_channels || inner.stride != dense_bytes || !mapped_is_contiguous())
      return 1;
    std::int64_t lane_bits = inner.extent, mapped_bits = indexed_stride_bits();
    std::int64_t dense_bits = dense | (call.copies_by_index() ? written_stride_bits() : 0);
    for (int i = 0; i < part_count; ++i) {
      lane_bits |= of(inner, i).extent | of(inner, i).before;
      mapped_bits |= parts[i].data;
    }
    for (int k = 1; k < rank; ++k) {
      dense_bits |= axes[k].stride;
      for (int i = 0; i < cells_of(axes[k]); ++i) mapped_bits |= of(axes[k], i).stride;
    }
    if (call.has_pairs && !pairs_follow_each_other(dense_bytes > 1 ? dense_bits : mapped_bits))
      return 1;
    return common_alignment(
        lane_bits | dense_bits >> log2_of(dense_bytes) | mapped_bits >> log2_of(mapped_bytes),
        most);
  }

  /// Makes each so many aligned lanes one.
  HIPBLIT_FOR_SPEED void widen(int by) {
    if (by == 1) return;
    const int shift = log2_of(by);
    dense_bytes *= by;
    mapped_bytes *= by;
    axes[0].extent >>= shift;
    axes[0].stride *= by;
    for (int i = 0; i < cells_of(axes[0]); ++i) {
      part_axis& own = of(axes[0], i);
      own = {own.stride * by, own.extent >> shift, own.before >> shift};
    }
    if (axes[0].extent > 1 || axes[0].role != axis_role::plain || rank == 1) return;
    --rank;
    for (int k = 0; k < rank; ++k) axes[k] = axes[k + 1];
  }

  /// For one part: the dense side becomes the mapped one. Doing it twice changes nothing.
  void swap_sides() {
    std::swap(dense, parts[0].data);
    std::swap(dense_bytes, mapped_bytes);
    writes_mapped = !writes_mapped;
    for (int k = 0; k < rank; ++k) {
      std::swap(axes[k].stride, of(axes[k], 0).stride);
      std::swap(axes[k].extent, of(axes[k], 0).extent);
    }
  }
};

}  // namespace hipblit::detail
