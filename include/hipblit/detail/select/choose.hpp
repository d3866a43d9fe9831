#pragma once

// Each kernel that can take a job estimates its time, and so does each cut. The cheapest wins.

#include <cstdint>

#include "hipblit/detail/describe/cuts.hpp"
#include "hipblit/detail/kernels/ops/requantization.hpp"
#include "hipblit/detail/kernels/walks/join_walk.hpp"
#include "hipblit/detail/kernels/walks/ragged_walk.hpp"
#include "hipblit/detail/select/layouts.hpp"
#include "hipblit/detail/select/strip_estimate.hpp"
#include "hipblit/detail/select/tile_estimate.hpp"

namespace hipblit::detail {

/// A function of a piece, with its type erased so that the cuts are compiled once.
class piece_visitor {
 public:
  template <class F>
  piece_visitor(const F& f)
      : function_(&f), call_([](const void* own, const copy_desc& piece) -> status {
          return (*static_cast<const F*>(own))(piece);
        }) {}
  status operator()(const copy_desc& piece) const { return call_(function_, piece); }

 private:
  const void* function_;
  status (*call_)(const void*, const copy_desc&);
};

/// For a job of one copy.
HIPBLIT_OUT_OF_LINE inline status for_each_piece(const job& work, route cut, const tuning& tuned,
                                                 const piece_visitor& visit) {
  const copy_desc given = work.alone(0);
  if (cut == route::cut_border) return given.for_each_slab(visit);
  if (cut == route::cut_wrap) return for_each_zone(given, visit);
  if (cut == route::cut_elements || given.count() == 1) return for_each_half_element(given, visit);
  return for_each_half(work.call, given, tuned.limits.int32, visit);
}

class chooser {
 public:
  /// `forced` is the number of the candidate to take, or negative for the cheapest.
  HIPBLIT_FOR_SPEED chooser(const job& work, const op_facts& op, const tuning& tuned,
                            int forced = -1)
      : work_(work), op_(op), tuned_(tuned) {
    if (forced >= 0) {
      forced_ = INT32_MAX;
      consider_all();
      forced_ = forced % candidates_;
      candidates_ = 0;
    }
    consider_all();
  }

  [[nodiscard]] const choice& best() const { return best_; }
  [[nodiscard]] int candidates() const { return candidates_; }

 private:
  HIPBLIT_FOR_SPEED void consider_all() {
    const copy_desc& copy = work_.first;
    const bool is_plain = !work_.is_list() && !work_.call.is_indexed();
    if (is_plain && copy.border_only && !copy.padded()) return offer({route::nothing});
    if (is_plain && copy.rank == 1 && !copy.fill_only && op_.moves())
      return offer({route::buffer_copy, least_nanoseconds(work_.traffic(), tuned_)});
    if (!pattern_shape::of(copy).fits())
      return offer(work_.is_list() ? cut_list(1) : choice{route::cut_elements});
    if (work_.is_list() && work_.rank() > 1 + max_list_rank) return offer(cut_list(1));

    const bool fits = fits_walks();
    if (fits) consider_strips();
    if (!is_settled() && (fits || is_plain) && !op_.needs_strips) consider_tiles();
    if (!is_settled() && (fits || is_plain)) consider_cuts();
    if (candidates_ > 0) return;
    if (work_.is_list()) return offer(cut_list(divide_up(work_.size, 2)));
    offer({copy.border_only ? route::cut_border : route::cut_in_two,
           2 * least_nanoseconds(work_.traffic() / 2, tuned_)});
  }

  void offer(choice next) {
    if (work_.is_list() && next.way < route::cut_list) fit_table(next);
    if (forced_ >= 0 ? candidates_ == forced_
                     : candidates_ == 0 || next.nanoseconds < best_.nanoseconds)
      best_ = next;
    ++candidates_;
  }

  [[nodiscard]] bool is_tiny() const { return forced_ < 0 && work_.bytes() <= tuned_.tiny_bytes; }
  /// Whether it is not worth the host's time to look further.
  [[nodiscard]] bool is_settled() const {
    constexpr double near_enough = 1.05;
    return forced_ < 0 && candidates_ > 0 &&
           (is_tiny() ||
            best_.nanoseconds <= near_enough * least_nanoseconds(sectors_bytes(), tuned_));
  }
  /// A bound on what must move, whatever is broadcast.
  [[nodiscard]] double sectors_bytes() const {
    bool broadcasts = work_.first.padded() || work_.first.fill_only;
    for (int k = 1; k < work_.rank(); ++k)
      broadcasts = broadcasts || work_.first.axis[k].src_stride == 0;
    return broadcasts ? real(work_.bytes()) : work_.traffic();
  }

  [[nodiscard]] HIPBLIT_FOR_SPEED bool fits_walks() const {
    const std::int64_t limit = tuned_.limits.int32;
    const copy_desc& first = work_.first;
    bool fits =
        limited_product(work_.extent(0), greater(first.dst_element, first.src_element)) <= limit;
    // Where channels alternate along axis 1, its lanes are numbered.
    if (first.row_channels > 1 && first.axis[0].extent == 1)
      fits = fits && limited_product(first.axis[1].extent,
                                     greater(first.dst_element, first.src_element)) <= limit;
    for (int k = 1; k < work_.rank(); ++k) {
      fits = fits && work_.extent(k) <= limit &&
             (!first.axis[k].joins || magnitude(work_.whole_stride(k)) <= limit);
      for (std::int64_t i = 0; fits && i < work_.size; ++i)
        fits = fits_walk(work_.call, work_[i].axis[k], limit);
    }
    return fits;
  }

  HIPBLIT_FOR_SPEED void consider_strips() {
    layout_candidates layouts(work_, op_, tuned_);
    choice next{route::strips};
    for (int which = 0; which < layout_candidates::count && !is_settled(); ++which) {
      if (!layouts.make(which, next.layout)) continue;
      next.nanoseconds =
          is_tiny() ? tuned_.cost.launch : strip_nanoseconds(work_, next.layout, op_, tuned_);
      offer(next);
    }
  }

  HIPBLIT_OUT_OF_LINE void consider_tiles() {
    for (int folded = 0; folded <= panel_list::most_folded; ++folded) {
      const double time = concat_tiles_nanoseconds(work_, folded, op_, tuned_);
      if (time > 0) offer({route::concat_tiles, time, 1, folded});
    }
    if (work_.call.lookup.kind > lookup_kind::indices) return;
    const copy_desc copy = box_copy(work_);
    if (!suits_box(work_, copy, op_)) return;
    if (fits_box(copy, lesser(work_.size, max_box_parts), tuned_)) {
      const double time = box_nanoseconds(work_, copy, op_, tuned_);
      if (time > 0) offer({route::box_tiles, time});
    } else if (!work_.is_list() && !work_.call.is_indexed() &&
               work_.bytes() > tuned_.limits.int32 / 2) {
      consider_cut(route::cut_in_two);
    }
  }

  HIPBLIT_OUT_OF_LINE void consider_cuts() {
    if (work_.is_list()) return consider_parts();
    if (work_.call.is_indexed()) return;
    if (work_.first.border_only) return consider_cut(route::cut_border);
    if (has_narrow_wrap() && work_.bytes() >= launch_bytes) consider_cut(route::cut_wrap);
  }

  HIPBLIT_OUT_OF_LINE void consider_cut(route cut) {
    double total = 0;
    double last = 0;
    static_cast<void>(for_each_piece(work_, cut, tuned_, [&](const copy_desc& piece) {
      // Halves are alike, and to estimate both would double the work at each level.
      if (cut != route::cut_in_two || last == 0)
        last = chooser(job(work_.bound, piece), op_, tuned_).best().nanoseconds;
      total += last;
      return status();
    }));
    offer({cut, total});
  }

  /// A launch for each part.
  HIPBLIT_OUT_OF_LINE void consider_parts() {
    const double launches = tuned_.cost.launch * real(work_.size);
    // Small parts would wait for the host, whose time no estimate counts.
    constexpr double least_traffic = 1 << 20;
    if (forced_ < 0 && candidates_ > 0 &&
        (reluctance() * launches > best_.nanoseconds ||
         work_.traffic() < least_traffic * real(work_.size)))
      return;
    double sampled = 0;
    const double share = for_sample_parts(work_, [&](std::int64_t i) {
      const copy_desc alone = work_.alone(i);
      const job part(work_.bound, alone);
      // A small part is no nearer to the cache than the rest of the list is.
      tuning as_whole = tuned_;
      as_whole.tiny_bytes = 0;
      if (!tuned_.caches(work_.traffic()))
        as_whole.cache_mib =
            clamped(to_int(part.traffic() / (1 << 20)), 1, greater(as_whole.cache_mib, 1));
      sampled += greater(chooser(part, op_, as_whole).best().nanoseconds - tuned_.cost.launch, 0);
    });
    choice cut = cut_list(1);
    cut.nanoseconds = reluctance() * (launches + sampled / share);
    offer(cut);
  }

  /// A tile reads an axis that wraps index by index, unless it has all of it. Where the indices lie
  /// close together, the two borders and the interior may be better off apart.
  [[nodiscard]] bool has_narrow_wrap() const {
    const copy_desc& copy = work_.first;
    if (copy.mode != border_mode::wrap || !copy.padded()) return false;
    const copy_axis& axis = copy.axis[copy.outermost_border()];
    const bool wraps_once = axis.before <= axis.src_extent &&
                            axis.extent - axis.before <= 2 * axis.src_extent &&
                            axis.interior_begin() < axis.interior_end();
    return wraps_once && magnitude(axis.src_stride) < line_bytes;
  }

  /// Into pieces of at most `capacity` parts.
  [[nodiscard]] choice cut_list(std::int64_t capacity) const {
    return {route::cut_list, 0, divide_up(work_.size, capacity)};
  }

  /// One launch is given up only for a clear gain, and by a batch of frames only for a large one.
  [[nodiscard]] double reluctance() const { return work_.is_joined() ? 1.15 : 2; }

  /// Makes a cut of a kernel whose arguments cannot hold the list.
  HIPBLIT_OUT_OF_LINE void fit_table(choice& kernel) const {
    std::int64_t capacity = tuned_.limits.parts;
    if (kernel.way == route::box_tiles) capacity = lesser(capacity, max_box_parts);
    if (kernel.way == route::concat_tiles)
      capacity = lesser(capacity, panel_capacity(panel_list(work_, kernel.folded),
                                                 op_.moves() ? 0 : op_words<requantization>));
    if (kernel.way == route::strips && work_.is_joined()) {
      const join_fields fields(work_, kernel.layout);
      kernel.short_table = fields.entries() * fields.count() <= short_table_words ||
                           fields.entries() <= table_capacity(fields, short_table_words);
      if (!kernel.short_table)
        capacity =
            lesser(capacity, table_capacity(fields, join_fields::table_words(!op_.moves())) - 1);
      if (op_.kind == op_kind::looks_up_codes)
        capacity = lesser(capacity, requantizations::most_parts);
    } else if (kernel.way == route::strips) {
      capacity = lesser(capacity, table_capacity(ragged_fields(work_, kernel.layout),
                                                 ragged_fields::table_words(!op_.moves())));
    }
    if (work_.size <= capacity) return;
    const double in_one = kernel.nanoseconds;
    kernel = cut_list(capacity);
    kernel.nanoseconds = reluctance() * (in_one + tuned_.cost.launch * real(kernel.pieces - 1));
  }

  const job& work_;
  const op_facts& op_;
  const tuning& tuned_;
  int forced_ = -1, candidates_ = 0;
  choice best_;
};

}  // namespace hipblit::detail
