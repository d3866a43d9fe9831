#pragma once

// The geometry of a concat, a stack or a split: a whole, and pieces that lie side by side along one
// of its axes. The three differ only in which way the bytes go.

#include <cstdint>

#include "hipblit/detail/describe/checks.hpp"
#include "hipblit/detail/describe/disjoint.hpp"
#include "hipblit/detail/describe/copy_desc.hpp"
#include "hipblit/list.hpp"

namespace hipblit::detail {

struct join {
  enum class kind { concat, stack, split };

  struct piece {
    geometry form;
    std::int64_t start;  ///< on the join axis
    bool regular;  ///< its runs are contiguous where the whole's are, so it can share a launch
  };

  /// An axis outside the runs, perhaps merged from several. `axis` is the innermost of them.
  struct outer_axis {
    int axis;
    std::int64_t extent;
  };

  geometry whole;
  int axis = 0;
  bool splitting = false;
  small_vector<piece, 8> pieces;

  std::int64_t run_bytes = 0;  ///< contiguous in the whole, at one index of the join axis
  bool stacked = false;        ///< there are gaps between those runs
  int outer_rank = 0;
  outer_axis outer[max_rank] = {};
  std::int64_t widest = 0;  ///< the largest number that a shared launch would have to hold

  [[nodiscard]] label whole_name() const { return {splitting ? "the source" : "the output"}; }
  [[nodiscard]] label piece_name(std::int64_t i) const {
    return {splitting ? "output" : "input", i};
  }
  [[nodiscard]] std::int64_t extent(std::int64_t i) const { return pieces[i].form.shape[axis]; }
  [[nodiscard]] address place_of(std::int64_t i, address at) const {
    return at + pieces[i].start * whole.strides[axis];
  }

  [[nodiscard]] std::int64_t rows() const {
    std::int64_t product = 1;
    for (int k = 0; k < outer_rank; ++k) product *= outer[k].extent;
    return product;
  }

  status prepare(kind how, const geometry& all, const raw_view_list& parts, int along) {
    splitting = how == kind::split;
    HIPBLIT_TRY(splitting ? all.validate(whole_name()) : check_writable(whole_name(), all));
    HIPBLIT_TRY(check_axis(along, all.rank()));
    HIPBLIT_TRY(pieces.reset(parts.size()));
    whole = all;
    axis = along;

    const dims slice = how == kind::stack ? whole.without_axis(axis).shape : dims();
    std::int64_t total = 0;
    for (std::int64_t i = 0; i < parts.size(); ++i) {
      const geometry& form = parts[i].form;
      HIPBLIT_TRY(splitting ? check_writable(piece_name(i), form) : form.validate(piece_name(i)));
      HIPBLIT_TRY(check_same_elements(piece_name(i), form, whole_name(), whole));
      HIPBLIT_TRY(
          how == kind::stack
              ? check_same_shape(piece_name(i), form.shape, {"a slice of the output"}, slice)
              : check_same_shape(piece_name(i), form.shape, whole_name(), whole.shape, axis));
      pieces[i] = {how == kind::stack ? form.with_axis(axis) : form, total, false};
      total += extent(i);
      if (total > max_size) {
        return failure(errc::too_large, "the extents on axis {} add up past the limit of 2^60",
                       axis);
      }
    }
    if (total != whole.shape[axis]) {
      return failure(errc::shape_mismatch, "the {}s add up to extent {} on axis {}, but {} has {}",
                     piece_name(0).name, total, axis, whole_name(), whole.shape[axis]);
    }
    if (whole.size > 0) find_runs();
    return {};
  }

  /// Whether piece `i` is exactly where it would be copied to.
  [[nodiscard]] bool is_in_place(std::int64_t i, address at_whole, address at) const {
    return at == place_of(i, at_whole) && same_strides(whole, pieces[i].form);
  }

  template <class Executor>
  status check_pointers(const Executor& executor, address at_whole, const address_list& at) const {
    HIPBLIT_TRY(pieces.validate());
    HIPBLIT_TRY(check_pointer_count(at.size(), pieces.size()));
    HIPBLIT_TRY(check_pointer(executor, whole_name(), at_whole, whole));
    for (std::int64_t i = 0; i < at.size(); ++i) {
      const geometry& form = pieces[i].form;
      HIPBLIT_TRY(check_pointer(executor, piece_name(i), at[i], form));
      if (form.size == 0 || is_in_place(i, at_whole, at[i]) ||
          !overlaps(at_whole, whole, at[i], form)) {
        continue;
      }
      return overlap_failure(piece_name(i), whole_name());
    }
    if (!splitting) return {};
    disjoint_check outputs;
    HIPBLIT_TRY(outputs.reserve(at.size()));
    for (std::int64_t i = 0; i < at.size(); ++i) outputs.add(i, at[i], pieces[i].form);
    return outputs.run();
  }

  /// Piece `i` as a job of its own.
  [[nodiscard]] job job_of(std::int64_t i, address at_whole, address at) const {
    geometry place = whole;
    place.shape = pieces[i].form.shape;
    return splitting ? job::of(at, pieces[i].form, place_of(i, at_whole), place)
                     : job::of(place_of(i, at_whole), place, at, pieces[i].form);
  }

 private:
  // Sorts the other axes into those inside a contiguous run, and outer ones, which it merges.
  HIPBLIT_OUT_OF_LINE void find_runs() {
    int order[max_rank];
    const int count = axes_by_stride(whole, order, axis);
    int inner = 0;
    for (run_bytes = whole.element_bytes; inner < count && whole.strides[order[inner]] == run_bytes;
         ++inner) {
      run_bytes *= whole.shape[order[inner]];
    }
    stacked = whole.strides[axis] != run_bytes;

    widest = greater(limited_product(run_bytes, whole.shape[axis]), magnitude(whole.strides[axis]));
    for (piece& part : pieces) {
      const geometry& form = part.form;
      part.regular =
          form.size > 0 && (stacked || form.shape[axis] == 1 || form.strides[axis] == run_bytes);
      for (int k = 0; k < inner; ++k) {
        part.regular = part.regular && form.strides[order[k]] == whole.strides[order[k]];
      }
      if (part.regular && stacked && form.shape[axis] > 1) {
        widest = greater(widest, magnitude(form.strides[axis]));
      }
    }

    for (int k = inner; k < count; ++k) {
      const int next = order[k];
      const outer_axis last = outer[greater(outer_rank - 1, 0)];
      const auto continues = [&](const geometry& form) {
        return form.strides[next] == last.extent * form.strides[last.axis];
      };
      bool merges = outer_rank > 0 && continues(whole);
      for (const piece& part : pieces) merges = merges && (!part.regular || continues(part.form));
      if (merges) {
        outer[outer_rank - 1].extent *= whole.shape[next];
        continue;
      }
      outer[outer_rank++] = {next, whole.shape[next]};
      widest = greater(widest, magnitude(whole.strides[next]));
      for (const piece& part : pieces) {
        widest = greater(widest, part.regular ? magnitude(part.form.strides[next]) : 0);
      }
    }
  }
};

}  // namespace hipblit::detail
