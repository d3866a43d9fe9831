#pragma once

// Fits a tile to a block: which threads load and store what, and where it all is in shared memory.

#include <cstdint>

#include "hipblit/detail/describe/cuts.hpp"
#include "hipblit/detail/launch/tile_shape.hpp"

namespace hipblit::detail {

class tile_plan {
 public:
  tile_shape shape;
  const job& work;
  int threads = 0;  ///< 0 if no tile suits the job
  int shared_bytes = 0;

  int loads = 0;       ///< the most that a thread has
  int load_axis = -1;  ///< along which they are spaced; -1 for along a run
  std::int64_t load_spacing = 0;

  int round_axis = -1;  ///< along which a block moves several tiles
  std::int64_t rounds = 1;
  int prefetches = 0;

  /// The axes whose digits make the number of a pick. The first so many are the inner level's.
  int pick_axes[max_job_axes];
  int pick_rank = 0, inner_rank = 0;
  std::int64_t table_entries[2] = {};
  int tables_at, tiles_at = 0;
  shared_padding padding = {};

  /// An `Op` takes the first so many bytes of shared memory.
  HIPBLIT_FOR_SPEED tile_plan(const job& given, int vector_lanes, int op_bytes, const tuning& tuned)
      : shape(given, vector_lanes, tuned), work(given), tables_at(op_bytes) {
    if (shape.period > 1 && work.writes_mapped) return;
    for (int budget = tuned.tile_bytes / vector_bytes; budget >= 32 && threads == 0; budget /= 2) {
      if (shape.fit(budget) && is_expressible() && choose_levels() && lay_out()) share_out();
    }
    if (threads > 0) choose_rounds(tuned);
  }

  /// Whether the block's number alone says where axis `k` is. Those are its slowest digits, so an
  /// inner broadcast axis is not one: the source would be read again after the cache had lost it.
  [[nodiscard]] HIPBLIT_FOR_SPEED bool only_numbers_blocks(int k) const {
    if (shape.count[k] > 1 || k == round_axis || work.axes[k].is_channels) return false;
    const bool is_inner_broadcast = work.axes[k].role == axis_role::plain &&
                                    work.src_stride(k) == 0 && k + 1 < work.rank &&
                                    work.rank <= max_tile_axes;
    return !is_inner_broadcast && period_along(work, k, shape.period) == 1;
  }
  /// Whether it has a `tile_axis`. The others are whole, and lie along the destination's runs.
  [[nodiscard]] HIPBLIT_FOR_SPEED bool is_tile_axis(int k) const {
    if (only_numbers_blocks(k) || (k == shape.join && shape.splits())) return false;
    const bool is_plain_window = work.axes[k].role != axis_role::bordered ||
                                 shape.window(k, 0) == work.of(work.axes[k], 0).extent;
    return !(shape.is_whole(k) && k != shape.step_axis && is_plain_window &&
             has_bit(shape.destination_axes, k));
  }
  [[nodiscard]] HIPBLIT_FOR_SPEED bool is_stacked(int k) const {
    return !has_bit(shape.source_axes, k) && shape.window(k, 0) > 1;
  }
  /// The digits that the picks of one step have on axis `k`.
  [[nodiscard]] std::int64_t pick_span(int k, int i = 0) const {
    return shape.step_count(k, i) + (k == shape.run_axis ? shape.halo : 0);
  }
  /// Or, for a table, that any part's have.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t table_span(int k) const {
    std::int64_t widest = pick_span(k);
    for (int i = 1; i < work.part_count && k == shape.join; ++i)
      widest = greater(widest, pick_span(k, i));
    return widest;
  }
  /// The tiles along a plain axis that lie within it, with their halo.
  [[nodiscard]] std::int64_t whole_tiles(int k) const {
    return work.axes[k].extent / shape.count[k] - (k == shape.run_axis && shape.halo > 0 ? 1 : 0);
  }
  [[nodiscard]] bool shares_words() const {
    return padding.bytes != 0 || misalignment(stagger_) != 0;
  }
  [[nodiscard]] bool is_inverted() const {
    return work.call.scatters() && shape.is_indexed_in_tile();
  }

  [[nodiscard]] HIPBLIT_FOR_SPEED bool is_skewed(int i) const {
    const tile_runs runs = shape.source_runs(i);
    return misalignment((shape.source_of(i) + runs.start) | runs.bytes | shape.source_steps(i)) !=
           0;
  }

  /// Part `i` in shared memory. Its strides equal the source's modulo 16, or 4, so that what is
  /// loaded stays aligned.
  struct shared_part {
    std::int64_t bytes, strides[max_job_axes];
  };
  [[nodiscard]] HIPBLIT_FOR_SPEED shared_part in_shared(int i) const {
    const int slack = is_skewed(i) ? vector_bytes - 1 : 0;
    shared_part own;
    own.bytes = shape.source_runs(i).bytes + slack;
    for (int k = 0; k < work.rank; ++k) {
      std::int64_t& stride = own.strides[k] =
          has_bit(shape.source_axes, k) ? work.src_stride(k, i) : 0;
      if (!is_stacked(k)) continue;
      stride = own.bytes + misalignment(work.src_stride(k, i) - own.bytes) + stagger_;
      if (k == shape.step_axis && misalignment(stagger_) == 0)
        stride = for_aligned_steps(stride, shape.step_count(k));
      own.bytes += stride * (shape.window(k, i) - 1) + (misalignment(stagger_) != 0 ? slack : 0);
    }
    own.bytes = round_up(own.bytes + slack, vector_bytes) + stagger_;
    return own;
  }

  /// The threads that share one of part `i`'s runs in the source, and all that part's.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t source_run_threads(int i) const {
    const tile_runs runs = shape.source_runs(i);
    const std::int64_t loading = divide_up(
        vectors_touched(runs.bytes, shape.source_of(i) + runs.start, shape.source_steps(i)),
        load_axis < 0 ? loads : 1);
    if (!shape.joins()) return loading;
    // They also fill the part's entries of the table, which are many even if it is broadcast.
    const job_axis& join = work.axes[shape.join];
    const std::int64_t entries = table_entries[0] * work.of(join, i).extent / join.extent;
    return greater(loading, entries / (most_entries * first_runs(i)));
  }
  [[nodiscard]] std::int64_t loading_threads(int i) const {
    return first_runs(i) * source_run_threads(i);
  }
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t destination_run_threads(int i) const {
    const int bytes = shape.lanes * work.dst_bytes();
    const std::int64_t run = shape.destination_runs(i).bytes;
    return shape.halo > 0
               ? run / bytes
               : vectors_touched(run, shape.destination_of(i), shape.destination_steps(i), bytes);
  }
  [[nodiscard]] std::int64_t storing_threads(int i) const {
    return shape.destination_runs(i).count * destination_run_threads(i);
  }

  /// Parts that a tile holds add up, on their side. Of others a block has just one.
  template <class Each>
  [[nodiscard]] std::int64_t over_parts(bool is_their_side, Each of_part) const {
    std::int64_t total = of_part(0);
    for (int i = 1; i < work.part_count && is_their_side; ++i)
      total = shape.holds_parts() ? total + of_part(i) : greater(total, of_part(i));
    return total;
  }

  /// The share of the lanes that the threads could store in four steps that they do.
  [[nodiscard]] double fullness() const {
    if (threads == 0) return 0;
    double stored = 1;
    for (int k = 0; k < work.rank; ++k) {
      const std::int64_t extent = work.axes[k].extent;
      stored *=
          static_cast<double>(extent) / static_cast<double>(divide_up(extent, shape.count[k]));
    }
    return stored / (greater(shape.steps, 4) * threads * shape.lanes);
  }

 private:
  static constexpr int most_entries = 12;  ///< that a thread fills, of a concat's table

  /// Those of part `i` in which some thread has its first load.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t first_runs(int i) const {
    const std::int64_t runs = shape.source_runs(i).count;
    return load_axis < 0 ? runs : runs / shape.window(load_axis, i) * load_spacing;
  }

  /// The first stride from this one that makes a step of so many indices as aligned as it can be.
  static std::int64_t for_aligned_steps(std::int64_t stride, std::int64_t indices) {
    std::int64_t best = stride;
    for (std::int64_t longer = stride; longer < stride + line_bytes; longer += vector_bytes) {
      if (common_alignment(longer * indices, line_bytes) >
          common_alignment(best * indices, line_bytes))
        best = longer;
    }
    return best;
  }

  [[nodiscard]] bool is_expressible() const {
    // Parts of different extents are told apart only within a run.
    const bool is_uneven = shape.holds_parts() && work.axes[shape.join].role == axis_role::join;
    if (is_uneven &&
        !has_bit(work.writes_mapped ? shape.destination_axes : shape.source_axes, shape.join))
      return false;
    int tile_axes = 0, stacked_axes = 0;
    for (int k = 0; k < work.rank; ++k) {
      if (only_numbers_blocks(k)) continue;
      if (shape.count[k] == 1 && work.axes[k].role != axis_role::plain &&
          (work.is_list() || work.call.is_indexed()))
        return false;
      tile_axes += is_tile_axis(k) ? 1 : 0;
      stacked_axes += is_stacked(k) ? 1 : 0;
    }
    return tile_axes <= max_tile_axes && stacked_axes <= max_tile_axes &&
           !(shape.join == 0 && !shape.holds_parts() && !work.writes_mapped);
  }

  /// The entries of a table for the pick axes from `first` up to `end`: 0 if a stride will do, and
  /// too many if no table can have them.
  [[nodiscard]] HIPBLIT_FOR_SPEED std::int64_t entries_for(int first, int end) const {
    std::int64_t entries = 1, numbers = 1;
    bool is_linear = end - first <= 1;
    for (int n = first; n < end; ++n) {
      const int k = pick_axes[n];
      const job_axis& axis = work.axes[k];
      const bool must_be_last = axis.is_mapped() && (!shape.is_whole(k) || is_inverted());
      entries *= table_span(k);
      numbers *= axis.is_mapped() ? greater(axis.extent, work.of(axis, 0).extent) : table_span(k);
      if ((must_be_last && n + 1 < end) || numbers > max_job_lanes) return max_shared_bytes;
      is_linear = is_linear && !axis.is_mapped();
    }
    return is_linear && !(shape.joins() && first == 0) ? 0 : entries;
  }

  bool choose_levels() {
    pick_rank = 0;
    int after_join = 0;
    for (int k = 0; k < work.rank; ++k) {
      const job_axis& axis = work.axes[k];
      const bool differs = has_bit(shape.destination_axes, k) || shape.joins();
      if (only_numbers_blocks(k) || (shape.splits() && axis.role == axis_role::item)) continue;
      if (axis.is_mapped() || (differs && table_span(k) > 1) || (differs && k == shape.join))
        pick_axes[pick_rank++] = k;
      if (k == shape.join) after_join = pick_rank;
    }
    // A second level costs each thread about what an entry costs one.
    const auto cost = [&](int split) {
      return entries_for(0, split) + entries_for(split, pick_rank) +
             (split < pick_rank ? block_threads : 0);
    };
    inner_rank = pick_rank;
    for (int split = 1; split < pick_rank; ++split) {
      if (cost(split) < cost(inner_rank)) inner_rank = split;
    }
    if (after_join > 0)
      inner_rank = shape.joins() ? greater(after_join, pick_rank - 1) : after_join;
    table_entries[0] = entries_for(0, inner_rank);
    table_entries[1] = entries_for(inner_rank, pick_rank);
    return greater(table_entries[0], table_entries[1]) < max_shared_bytes;
  }

  bool lay_out() {
    const int run = shape.run_axis;
    const int vector = shape.lanes * work.dst_bytes();
    choose_padding();
    std::int64_t margin = 0, step_bits = 0, longest = 0;
    const std::int64_t bytes = over_parts(!work.writes_mapped, [&](int i) {
      const shared_part own = in_shared(i);
      // The lanes of a vector that hang over an end of its run are picked all the same.
      const std::int64_t overhang =
          divide_up<std::int64_t>(shape.lanes - 1, shape.splits() ? 1 : shape.unit(i));
      if (shape.cuts_runs() && !work.axes[run].is_mapped())
        margin = greater(margin, overhang * magnitude(own.strides[run]));
      step_bits |= step_of(own);
      if (inner_rank < pick_rank)
        longest = greater(longest, magnitude(own.strides[pick_axes[inner_rank]]));
      return own.bytes;
    });
    if (shape.destination_alignment() >= vector && shape.halo == 0 &&
        work.axes[run].extent * (shape.splits() ? 1 : shape.unit(0)) % shape.lanes == 0)
      margin = 0;
    padding = padding_for(step_bits, padding.bytes);

    const std::int64_t start = round_up(
        greater(tables_at + table_entries[0] * (shape.joins() ? 8 : 2) + table_entries[1] * 2,
                margin),
        vector_bytes);
    if (start + bytes + margin > max_shared_bytes ||
        (shape.joins() && greater(step_bits, longest) >= 0x6000))
      return false;
    tiles_at = to_int(start);
    shared_bytes = padding(to_int(start + bytes + margin));
    return shared_bytes <= max_shared_bytes;
  }

  [[nodiscard]] std::int64_t step_of(const shared_part& own) const {
    return shape.step_axis < 0
               ? 0
               : magnitude(shape.step_count(shape.step_axis) * own.strides[shape.step_axis]);
  }

  /// Each step must pass the same number of gaps.
  static shared_padding padding_for(std::int64_t step_bits, int bytes) {
    const int shift = log2_of(common_alignment(step_bits, line_bytes));
    return {shift, shift >= 5 ? bytes : 0};
  }

  /// Tries a few layouts on the first picks of 32 neighbouring threads, and keeps the one that has
  /// the fewest of them in any one bank.
  void choose_padding() {
    const int part = shape.splits() ? shape.narrowest() : (shape.joins() ? shape.widest() : 0);
    int fewest = INT32_MAX, best_stagger = 0;
    const bool can_stagger = shape.source_runs(part).count > 1 || shape.joins();
    for (const int stagger : {0, 4, 8, 16}) {
      if (fewest == 1 || (stagger > 0 && !can_stagger)) break;
      stagger_ = stagger;
      const shared_part own = in_shared(part);
      int picks[banks];
      first_picks(own, part, picks);
      for (const int bytes : {0, 4}) {
        const shared_padding tried = padding_for(step_of(own), bytes);
        const int crowd =
            fewest > 1 && tried.bytes == bytes && (bytes == 0 || misalignment(stagger) == 0)
                ? most_in_a_bank(picks, tried, fewest)
                : INT32_MAX;
        if (crowd < fewest) fewest = crowd, best_stagger = stagger_, padding = tried;
      }
    }
    stagger_ = best_stagger;
  }

  static constexpr int banks = line_bytes / 4;

  /// The parts of a concat are all taken to be like this one, or if they are few to be just this
  /// one.
  void first_picks(const shared_part& own, int part, int (&picks)[banks]) const {
    std::uint32_t spans[max_job_axes], digits[max_job_axes] = {};
    for (int k = 0; k < work.rank; ++k)
      spans[k] = static_cast<std::uint32_t>(shape.step_count(k, part));
    const int join = shape.joins() && work.part_count > 4 ? shape.join : -1;
    const auto each = static_cast<std::uint32_t>(
        join < 0 ? 1 : divide_up(spans[join], static_cast<std::uint32_t>(work.part_count)));
    const auto offset_of = [&](int k) {
      return k == join ? digits[k] / each * own.bytes : digits[k] * own.strides[k];
    };
    std::int64_t offset = max_shared_bytes;
    for (int& pick : picks) {
      pick = to_int(offset & 0xfffff);
      auto carry = static_cast<std::uint32_t>(shape.lanes);
      for (int k = 0; k < work.rank && carry != 0; ++k) {
        offset -= offset_of(k);
        digits[k] += std::exchange(carry, 0);
        if (digits[k] >= spans[k]) carry = digits[k] / spans[k], digits[k] %= spans[k];
        offset += offset_of(k);
      }
    }
  }

  /// Stops counting at `limit`.
  static int most_in_a_bank(const int (&picks)[banks], shared_padding padded, int limit) {
    std::uint32_t last[banks] = {};
    int count[banks] = {}, most = 0;
    for (int i = 0; i < banks && most < limit; ++i) {
      const std::uint32_t word = static_cast<std::uint32_t>(padded(picks[i])) / 4 + banks;
      if (std::exchange(last[word % banks], word) != word)
        most = greater(most, ++count[word % banks]);
    }
    return most;
  }

  /// Gives each thread as few loads as the threads that store allow.
  void share_out() {
    const std::int64_t storing =
        round_up(over_parts(work.writes_mapped, [&](int i) { return storing_threads(i); }), 32);
    std::int64_t best = INT64_MAX;
    int best_axis = -1;
    const auto try_axis = [&](int k) {
      load_axis = k;
      if (k >= 0) {
        std::int64_t bits = 0;
        for (int i = 0; i < (work.writes_mapped ? 1 : work.part_count); ++i)
          bits |= magnitude(work.src_stride(k, i));
        load_spacing = lesser(
            round_up(divide_up(shape.window(k, 0), loads), alignment_period(bits, vector_bytes)),
            shape.window(k, 0));
        if (bits > INT32_MAX / load_spacing) return INT64_MAX;
      }
      return over_parts(!work.writes_mapped, [&](int i) { return loading_threads(i); });
    };
    loads = 1;
    const std::int64_t all_loads = try_axis(-1);
    for (loads = to_int(clamped(all_loads / storing, 1, max_tile_loads));
         best > storing && loads <= max_tile_loads; ++loads) {
      best = INT64_MAX;
      // Along a short run, a wavefront's load would take only a little of each line.
      const bool is_long = shape.source_runs(0).bytes >= loads * line_bytes;
      for (int k = -1; k < work.rank; ++k) {
        const std::int64_t needs = k < 0 || is_stacked(k) ? try_axis(k) : INT64_MAX;
        if (needs < best || (!is_long && best_axis < 0 && needs <= greater(storing, best)))
          best = needs, best_axis = k;
      }
    }
    --loads;
    try_axis(best_axis);
    if (greater(best, storing) <= most_tile_threads(work.is_list(), shape.lanes))
      threads = to_int(round_up(greater(best, storing), 32));
  }

  /// Whether the tiles along axis `k` are all alike, and are aligned alike.
  [[nodiscard]] bool has_rounds(int k) const {
    const job_axis& axis = work.axes[k];
    if (axis.role != axis_role::plain || axis.is_channels ||
        shape.count[k] % period_along(work, k, shape.period) != 0)
      return false;
    std::int64_t source = 0, destination = 0;
    for (int i = 0; i < work.part_count; ++i) {
      source |= magnitude(shape.count[k] * work.src_stride(k, i));
      destination |= magnitude(shape.count[k] * work.dst_stride(k, i));
    }
    int tile_axes = is_tile_axis(k) ? 0 : 1;
    for (int other = 0; other < work.rank; ++other) tile_axes += is_tile_axis(other) ? 1 : 0;
    return misalignment(source) == 0 && destination % shape.store_alignment() == 0 &&
           (source | destination) <= INT32_MAX && tile_axes <= max_tile_axes &&
           shape.halo <= shape.count[shape.run_axis];
  }

  /// Enough to repay a thread's set-up. More would end the launch unevenly, or leave the GPU half
  /// empty.
  void choose_rounds(const tuning& tuned) {
    double tiles = 1;
    for (int k = 0; k < work.rank; ++k)
      tiles *= static_cast<double>(divide_up(work.axes[k].extent, shape.count[k]));
    prefetches = work.part_count <= 8 && shape.source_runs(0).bytes >= line_bytes;
    const std::int64_t entries = table_entries[0] + table_entries[1];
    const double set_up = 1 +
                          (entries > 0 ? 0.5 + (work.call.is_indexed() ? 1.0 : 0.3) *
                                                   static_cast<double>(entries) / threads
                                       : 0) +
                          (work.is_list() ? 0.3 : 0) + (inner_rank < pick_rank ? 0.2 : 0);
    const double worth = set_up * tuned.thread_bytes /
                         (shape.steps * shape.lanes * (work.src_bytes() + work.dst_bytes()));
    const double most = set_up * tiles * threads / (tuned.units * tuned.unit_threads);
    std::int64_t wanted = __builtin_llround(lesser(worth, most));
    // A launch of a few waves of blocks is quickest if its last wave is full.
    const int unit_blocks = most_tile_threads(work.is_list(), shape.lanes) / threads;
    const double waves = 1.03 * tiles / (tuned.units * unit_blocks);
    if (waves < 4 * worth)
      wanted = static_cast<std::int64_t>(waves / greater(__builtin_round(waves / worth), 1)) + 1;
    for (int k = work.rank - 1; k >= 0 && wanted > 1; --k) {
      const std::int64_t own = lesser(whole_tiles(k), wanted);
      if (own > 1 && (own > rounds || (own == rounds && whole_tiles(k) >= 4 * wanted)) &&
          has_rounds(k))
        rounds = own, round_axis = k;
    }
  }

  int stagger_ = 0;  ///< bytes between runs, and between parts, that move them to other banks
};

}  // namespace hipblit::detail
