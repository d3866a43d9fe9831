#pragma once

// How long the runs or the direct engine would take with a layout.

#include <cstdint>

#include "hipblit/detail/kernels/walks/walk.hpp"
#include "hipblit/detail/select/choice.hpp"
#include "hipblit/detail/select/effort.hpp"

namespace hipblit::detail {

/// The memory on one side that threads with consecutive numbers touch.
class thread_sweep {
 public:
  /// For part `i`, whose threads each take so many lanes.
  HIPBLIT_OUT_OF_LINE thread_sweep(const job& work, std::int64_t i, const strip_layout& layout,
                                   bool in_dst, double thread_lanes)
      : layout_(layout),
        lane_bytes_(in_dst ? layout.size.dst_bytes() : layout.size.src_bytes()),
        thread_lanes_(thread_lanes) {
    const bool in_whole = work.is_joined() && in_dst != work.call.splitting();
    const auto axis_of = [&](int k) {
      const copy_axis axis = layout.axis(work[i], k);
      sweep found{real(in_whole ? layout.whole_extent(work, k) : axis.extent),
                  real(magnitude(in_dst ? axis.dst_stride : axis.src_stride)), 0};
      if (axis.role != axis_role::entry || in_dst != work.first.scatters) return found;
      // Indices are taken to lie evenly over all rows, and windows far apart.
      found.spread = real(work.call.indexed_rows());
      if (work.call.lookup.kind == lookup_kind::origins) found.stride = real(max_size);
      return found;
    };
    if (layout.pixel >= 0) pixel_ = axis_of(layout.pixel);
    along_ = axis_of(layout.along);
    for (int n = 0; n < layout.rank; ++n) others_[n] = axis_of(layout.order[n]);
    if (!layout.in_runs && layout.depth > 1) {
      along_.count /= layout.depth;
      row_series_ = {real(layout.depth),
                     along_.spread == 0 ? along_.stride * along_.count : real(max_size)};
    }
    bits_ = (in_dst ? work.dst(i) : work.src(i)) | layout.row_start_bits(work, i, in_dst);
  }

  /// In one step of their series, or in `all_steps`.
  [[nodiscard]] HIPBLIT_OUT_OF_LINE footprint of(double threads, bool all_steps = false) const {
    const double row_threads = pixel_.count * along_.count / thread_lanes_;
    double inner = row_threads;
    for (int n = 0; n < layout_.inner; ++n) inner *= others_[n].count;
    const double outer = greater(lesser(threads, layout_.group), threads / inner);
    const double in_row = lesser(threads / outer, row_threads);

    footprint found(lane_bytes_, bits_);
    const auto take = [&](const sweep& axis, double wanted) {
      const double count = clamped(wanted, 1, axis.count);
      found.add(count, axis.stride * greater(axis.spread / count, 1));
      return wanted / count;
    };
    if (layout_.interleaved && along_.spread == 0) {
      found.add(in_row, along_.stride);
      found.add(thread_lanes_, along_.stride * row_threads);
    } else {
      take(along_, take(pixel_, in_row * thread_lanes_));
    }
    double left = threads / outer / in_row;
    for (int n = 0; n < layout_.rank; ++n) {
      const sweep& axis = others_[n];
      left = n == layout_.inner ? outer : left;
      if (layout_.order[n] != layout_.series) {
        left = take(axis, left);
      } else if (all_steps) {
        left = take(axis, greater(left, layout_.spacing) * layout_.steps);
      } else {
        const double length = real(layout_.spacing * layout_.steps);
        left = take({greater(axis.count / length, 1), axis.stride * length},
                    take({real(layout_.spacing), axis.stride, axis.spread}, left));
      }
    }
    if (all_steps) found.add(row_series_.count, row_series_.stride);
    return found;
  }

 private:
  struct sweep {
    double count = 1, stride = 0, spread = 0;
  };

  const strip_layout& layout_;
  int lane_bytes_;
  double thread_lanes_;
  std::int64_t bits_ = 0;
  sweep pixel_, along_, row_series_, others_[max_axes];
};

/// The instructions with which a thread finds its row.
inline double walk_instructions(const job& work, const strip_layout& layout,
                                const cost_weights& w) {
  double count = w.walk + w.axis * real(layout.rank + (layout.group > 1 ? 2 : 0));
  if (work.is_list())
    count += w.search * (work.is_joined()
                             ? real(64 - __builtin_clzll(static_cast<std::uint64_t>(work.size))) + 1
                             : real(layout.rank + 1));
  if (work.call.is_indexed())
    count += w.look_up * real(work.call.lookup.kind == lookup_kind::origins ? layout.rank + 1 : 1);
  return count;
}

/// Of a part's rows; the others are all the constant.
inline double share_with_source(const copy_desc& copy, const strip_layout& layout) {
  double share = copy.fill_only ? 0 : 1;
  for (int n = 0; n < layout.rank && copy.mode == border_mode::constant; ++n) {
    const copy_axis& axis = copy.axis[layout.order[n]];
    if (axis.padded() && !axis.has_role())
      share *= real(axis.interior_end() - axis.interior_begin()) / real(axis.extent);
  }
  return share;
}

HIPBLIT_OUT_OF_LINE inline effort strip_effort(const job& work, std::int64_t i,
                                               const strip_layout& layout, const op_facts& op,
                                               bool aligned, const tuning& tuned) {
  const cost_weights& w = tuned.cost;
  const copy_desc& copy = work[i];
  const lane_sizes& size = layout.size;
  const bool aligned_stores = layout.has_contiguous_destination(work);
  const bool in_windows =
      layout.in_runs || (aligned && !layout.interleaved && layout.has_contiguous_source(copy));
  // The direct engine's series is counted as that many threads, which share their set-up.
  const double row_steps = layout.in_runs ? 1 : layout.depth;
  const double steps = row_steps * layout.steps;
  const double row_threads = real(layout.row_threads(work, i, aligned_stores)) * row_steps;
  const double row_lanes = real(layout.row_lanes(copy));
  const double thread_lanes = row_lanes / row_threads;
  const double strips = layout.in_runs ? clamped(thread_lanes / size.count, 1, layout.depth) : 1;
  const double lanes = lesser(real(size.count), row_lanes);

  // The share of wavefronts that meet the end of a row or of its source, and the share of strips
  // that are in a border which is not a constant.
  const copy_axis along = layout.axis(copy, layout.along);
  const bool is_padded = work.first.axis[layout.along].padded();
  const bool has_ends =
      !(layout.in_runs ? aligned
                       : (work.dst(i) | layout.row_start_bits(work, i, true)) %
                                 (size.count << size.dst_bits) ==
                             0) ||
      (layout.row_lanes(copy) | (is_padded ? along.src_extent * layout.pixel_lanes(copy) : 0)) %
              size.count !=
          0;
  const double ends = has_ends ? lesser((is_padded ? 2 : 1) * threads_in_step / row_threads, 1) : 0;
  const bool copies_border = is_padded && copy.mode != border_mode::constant;
  const double border =
      copies_border && !along.looked_up()
          ? 1 - real(along.interior_end() - along.interior_begin()) / real(along.extent)
          : 0;
  const bool is_even =
      layout.pixel_stride(copy) == layout.pixel_lanes(copy) * layout.lane_axis(copy).src_stride;
  const double stretches = copies_border ? border * strips + 2 * ends : 0;
  const bool repeats_picks = layout.series < 0 && layout.is_along_indices(work.first);
  const double picks = w.picks * (is_even ? 1.0 : 2.0) + lesser(stretches, 1) * w.border_picks +
                       (layout.is_along_indices(work.first) ? w.index_picks : 0);
  const bool changes_each_step = layout.series >= 0 && copy.axis[layout.series].moves_operands();
  const bool steps_through_indices =
      layout.series >= 0 && copy.axis[layout.series].role == axis_role::entry;

  double each_strip = layout.in_runs
                          ? w.strip
                          : w.direct_strip + (aligned_stores ? 0 : real(size.count) * w.lane_store);
  const double loads = in_windows ? (aligned ? 0 : w.window) : real(size.count) * w.lane_load;
  const double conversion =
      op.moves() ? 0
                 : real(size.count) * w.convert +
                       (op.any_types ? (layout.in_runs ? w.any_types_in_runs : w.any_types) : 0);
  const double reading = share_with_source(copy, layout);
  each_strip += (loads + conversion) * reading;
  const double each_thread = layout.in_runs
                                 ? w.run + stretches * w.stretch + ends * (w.run_end + conversion)
                                 : picks / (repeats_picks ? 1 : steps) +
                                       (aligned_stores ? ends * w.row_end : 0) +
                                       (steps_through_indices ? w.new_steps / 2 : 0) +
                                       (changes_each_step ? w.new_steps : 0);

  // Threads of different parts read a long table of arguments one after another.
  const double parts_met =
      layout.in_runs && along.joins && work.size > 4 ? threads_in_step / row_threads : 0;

  effort found;
  found.threads = real(copy.bytes() >> size.dst_bits) / thread_lanes;
  found.instructions =
      found.threads *
      ((walk_instructions(work, layout, w) + (layout.in_runs ? 0 : w.series)) / steps +
       parts_met * w.search + each_thread + strips * each_strip);
  const double index_waits =
      !work.call.is_indexed() ? 0 : (repeats_picks || steps_through_indices ? 0.5 : 0.5 / steps);
  found.waits =
      found.threads * (reading + index_waits) * (layout.in_runs ? 1 + ends / 2 : w.direct_waits);
  const double wavefronts = found.threads / threads_in_step;
  // The threads whose bytes are in the cache together.
  const double together = lesser(greater(tuned.cache_mib, 1) * real(1 << 18) /
                                     (steps * thread_lanes * (size.dst_bytes() + size.src_bytes())),
                                 found.threads / steps);

  // Neighbouring rows of a transpose start at different lanes, unless they are aligned alike.
  const int strip_bytes = size.count << size.dst_bits;
  const int skews =
      aligned_stores && layout.group > 1
          ? strip_bytes / common_alignment(layout.row_start_bits(work, i, true), strip_bytes)
          : 1;

  for (const bool in_dst : {true, false}) {
    if (!in_dst && copy.fill_only) break;
    const thread_sweep sweep(work, i, layout, in_dst, thread_lanes);
    const footprint wavefront = sweep.of(threads_in_step);
    const footprint thread = sweep.of(1);
    // Lane by lane, each access of a wavefront touches one thread's share of all its pieces.
    const auto turns = [&](int piece) {
      if (in_dst ? aligned_stores : in_windows)
        return greater(wavefront.pieces(piece), strips * threads_in_step / row_threads) *
               (in_dst || aligned ? 1 : 2);
      return lanes * clamped(skews * wavefront.pieces(piece) / lesser(thread.pieces(piece), lanes),
                             1, threads_in_step);
    };
    found.lines += wavefronts * turns(line_bytes) * (in_dst ? 1 : reading);
    const double sectors =
        sweep.of(together, true).pieces(sector_bytes) * found.threads / steps / together;
    if (in_dst) {
      found.sectors_written += wavefronts * turns(sector_bytes);
      found.write(sectors, real(copy.bytes()));
    } else {
      found.sectors_read += reading * found.threads / steps / block_threads *
                            sweep.of(block_threads, true).pieces(sector_bytes);
      found.sectors += reading * sectors;
    }
  }
  found.threads /= steps;
  return found;
}

HIPBLIT_OUT_OF_LINE inline double squares_nanoseconds(const job& work, const strip_layout& layout,
                                                      const op_facts& op, const tuning& tuned) {
  const cost_weights& w = tuned.cost;
  const double side = layout.size.count;
  const double strips = real(work.bytes() >> layout.size.dst_bits) / side;
  effort all;
  all.waits = all.threads = strips / side;
  all.instructions = all.threads * walk_instructions(work, layout, w) +
                     strips * (w.strip + (op.moves() ? 0 : 2 * side * w.convert));
  all.sectors = all.sectors_read = sectors_of(work.first, false);
  all.sectors_written = sectors_of(work.first, true);
  all.write(all.sectors_written, real(work.bytes()));
  all.lines = all.sectors * w.square_lines;
  return all.nanoseconds(work.traffic(), 4, tuned);
}

HIPBLIT_OUT_OF_LINE inline double strip_nanoseconds(const job& work, const strip_layout& layout,
                                                    const op_facts& op, const tuning& tuned) {
  if (layout.in_squares) return squares_nanoseconds(work, layout, op, tuned);
  const bool aligned = row_format::is_aligned(work, layout);
  effort sampled;
  const double share = for_sample_parts(work, [&](std::int64_t i) {
    sampled.add(strip_effort(work, i, layout, op, aligned, tuned), 1);
  });
  effort all;
  all.add(sampled, 1 / share);
  return all.nanoseconds(
      work.traffic(),
      op.any_types || (!layout.in_runs && (op.converts() || work.call.is_indexed())) ? 3 : 4,
      tuned);
}

}  // namespace hipblit::detail
