#pragma once

// The tiled kernel, for transposes and short rows, where the vectors of one side are scattered over
// the other. A block loads a tile as aligned vectors, puts them in shared memory as they are, and
// picks the lanes of the destination's vectors from there. This turns RGB pixels into planes:
//
//   source          | R G B R G B R G B ... |       one run
//   shared memory   | R G B R G B R G B ... |
//                     0     3     6                 a thread's picks
//   destination     | R R R ... | G G G ... | B B B ... |      three runs
//
// Finding its place costs a thread as much as moving ten vectors. So it uses its picks for each
// step of a tile, and then for a few more tiles that differ only in their addresses.

#include "hipblit/detail/device/move.hpp"
#include "hipblit/detail/device/tile_layout.hpp"

namespace hipblit::detail {

template <class Map, class Op, int Lanes>
struct tiled_kernel {
  static constexpr const char* name = "tiled";
  using column = typename Map::column;

  tile_layout<column> tile;
  job_arguments<Map> job;
  border_constant constant;
  Op op;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const tile_rounds::share rounds = tile.rounds.share_of(to_int(block.index));
    op.prepare(block, tile.threads);
    if constexpr (Map::has_indices) clear_inverse(block);
    auto states = block.template registers<thread_state, max_tile_threads>();
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      thread_state& own = states[thread];
      const thread_tile placed = place(block, thread, rounds.first, own);
      find_loads(thread, placed, own);
      find_ends(own);
      load(block, own);
      share(block, own);
      if (tile.table_count != 0) fill_tables(block, thread, placed, own.part);
    });
    block.barrier();
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA { find_picks(block, states[thread]); });
    HIPBLIT_ROLLED
    for (int left = rounds.count - 1;; --left) {
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        thread_state& own = states[thread];
        // The compiler would work out each load's addresses ahead of the loop, and hold them all.
        renew(own.src_step), renew(own.shared_step), renew(own.part);
        if (left == 0) own.loads = 0;
        own.src += read(tile.source_round, own.part);
        find_ends(own);
        address at = own.src;
        HIPBLIT_ROLLED
        for (uint32_t rest = tile.prefetches != 0 ? own.loads : 0; rest != 0;
             rest >>= 1, at += own.src_step)
          block.prefetch(at);
        // A list's table is read before the stores, since AMD would wait for those too.
        const int round_bytes = read(tile.destination_round, own.part);
        await(static_cast<uint32_t>(round_bytes)), await(own.ends);
        store(block, own);
        own.dst += round_bytes;
      });
      if (left == 0) return;
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA { load(block, states[thread]); });
      block.barrier();
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA { share(block, states[thread]); });
      block.barrier();
    }
  }

 private:
  using From = decltype(Op::from);
  using To = decltype(Op::to);
  static constexpr int no_source = 0xffff;  ///< in a table; more than any offset

  /// Where a block's first tile is, for the part that a thread works on.
  struct thread_tile {
    address src;  ///< the lowest byte of its first run
    bool has_source;
    int origin;                            ///< in shared memory, of the lane whose number is 0
    int level_origin[2], level_offset[2];  ///< of the mapped axes: a number, and in shared memory
  };

  struct thread_state {
    int part;

    address src;
    int shared, byte;  ///< where its first load goes, and where that starts within its run
    int src_step, shared_step;
    uint32_t loads;  ///< a bit for each vector that it loads
    uint32_t ends;   ///< those that hang over an end of the source
    vector loaded[max_tile_loads];

    address dst;
    int origin;
    int lane, run_number;  ///< its first lane within the run; the number of the run's first
    int from, to;          ///< its lanes that lie in the run, in the first step
    int room;              ///< on the steps' axis; none if it stores nothing
    int job_number;
    lane_group<int, Lanes> picks, steps;  ///< in shared memory. The parts of a concat step apart
    vector missing;                       ///< ones in the lanes that have no source
  };

  [[nodiscard]] HIPBLIT_INLINE int to_bytes() const {
    return To::least_bytes == To::most_bytes ? To::most_bytes : op.to.bytes;
  }
  [[nodiscard]] HIPBLIT_INLINE bool splits() const {
    return Map::is_list && tile.maps_in_tile != 0 && job.writes_mapped();
  }
  [[nodiscard]] HIPBLIT_INLINE bool joins() const {
    return Map::is_list && tile.maps_in_tile != 0 && !job.writes_mapped();
  }
  [[nodiscard]] HIPBLIT_INLINE int read(column own, int part) const {
    return job.geometry.read(own, part);
  }
  [[nodiscard]] HIPBLIT_INLINE small_divider read(const part_divider<column>& own, int part) const {
    const int value = read(own.value, part);
    return Map::is_list && own.multiplier == 0 ? small_divider::of(value)
                                               : small_divider{value, own.multiplier};
  }

  /// The first index of the source that a tile needs of a mapped axis, if its own start at
  /// `position`.
  [[nodiscard]] HIPBLIT_INLINE int mapped_window(const tile_axis<column>& along,
                                                 int position) const {
    const border_mode mode = job.geometry.map.mode;
    if (mode > border_mode::replicate && along.last_window > 0) {
      const stretch<int> first = border_stretch(position, along.source_extent, mode);
      position = first.index - (first.step < 0 ? along.source_extent - along.last_window - 1 : 0);
    }
    return clamped(position, 0, along.last_window);
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE thread_tile place(const Block& block, int thread, int first_round,
                                                 thread_state& own) const {
    const job_geometry<Map>& geometry = job.geometry;
    int outer = to_int(block.index), number = tile.tiles.take_digit(outer), part = 0;
    if constexpr (Map::is_list)
      part = tile.maps_in_tile != 0 ? geometry.map.parts.search(tile.first_thread, thread)
                                    : geometry.map.part_of(outer);
    location at = geometry.start(part);
    geometry.walk(block, outer, tile.level_axes, geometry.rank, at);
    if constexpr (Map::has_indices) {
      if (tile.maps_in_tile == 0) geometry.map.look_up(block, at);
    }

    thread_tile placed{(job.writes_mapped() ? at.dense : at.mapped) + read(tile.source_start, part),
                       at.exists,
                       0,
                       {},
                       {}};
    own.part = part;
    own.dst = job.writes_mapped() ? at.mapped : at.dense;
    own.origin = own.run_number = own.job_number = 0;
    int run = thread - (splits() ? read(tile.first_thread, part) : 0);
    const int run_thread = read(tile.destination_threads, part).take_digit(run);
    int run_origin = 0, run_room = 1, room = 1;
    int least_room =
        at.exists || !job.writes_mapped() ? read(tile.storing_threads, part) - thread : 0;
    HIPBLIT_STRUCTURAL
    for (int a = 0; a < tile.rank; ++a) {
      const tile_axis<column>& along = tile.axes[a];
      const int tile_number = along.tiles.take_digit(number), digit = along.runs.take_digit(run);
      const int origin = (a == tile.rounds.axis ? first_round : tile_number) * along.count,
                index = origin + digit;
      const int shared_stride = read(along.shared_stride, part);
      int window = clamped(origin - along.before, 0, along.last_window);
      if (along.level < 0) {
        placed.origin += (origin - along.before - window) * shared_stride;
      } else {
        window = mapped_window(along, origin - along.before);
        HIPBLIT_EACH(l, 2) {
          placed.level_origin[l] += along.level == l ? origin * tile.levels[l].origin_weight : 0;
          placed.level_offset[l] +=
              along.level == l ? to_int(wrapping_product(window, shared_stride)) : 0;
        }
      }
      placed.src += wide_product(window, read(along.source_stride, part));
      own.dst += wide_product(index, read(along.destination_stride, part));
      own.origin += digit * read(along.run_stride, part);
      own.run_number += digit * along.run_weight;
      own.job_number += index * along.job_weight;
      room = along.extent - index;
      least_room = lesser(least_room, room);
      if (a == tile.run_axis) run_origin = origin, run_room = room;
    }

    placed.origin +=
        read(tile.shared_start, part) + misalignment(placed.src) + read(tile.pick_start, part);
    own.origin = !placed.has_source ? 2 * no_source : own.origin + (joins() ? 0 : placed.origin);
    const int unit = read(tile.unit, part);
    const int skew =
        to_int(static_cast<uint32_t>(own.dst & tile.skew_mask) / static_cast<uint32_t>(to_bytes()));
    const int lane = run_thread * Lanes - skew;
    own.dst += lane * to_bytes();
    own.lane = lane + tile.halo * unit;
    own.from = -lesser(run_origin, tile.halo) * unit - lane;
    own.to = lesser(run_room - tile.halo, tile.run_count + tile.halo) * unit - lane;
    own.room = least_room <= 0 || own.to <= 0 ? 0 : (tile.steps_along_run != 0 ? own.to : room);
    // Lane 0 may lie before the run. Then this is the run's first lane that has the same channel.
    int periods = greater(own.from, 0) + tile.period.value - 1;
    tile.period.take_digit(periods);
    own.job_number += lane + periods * tile.period.value;
    return placed;
  }

  HIPBLIT_INLINE void find_loads(int thread, const thread_tile& placed, thread_state& own) const {
    int run = thread - (joins() ? read(tile.first_thread, own.part) : 0);
    const small_divider run_threads = read(tile.source_threads, own.part);
    const int run_thread = run_threads.take_digit(run), bytes = read(tile.source_bytes, own.part);
    own.src = placed.src;
    own.shared = read(tile.shared_start, own.part) + misalignment(own.src);
    int room = 0, stride = 0, shared_stride = 0;
    HIPBLIT_STRUCTURAL
    for (int a = 0; a < tile.stacked_rank; ++a) {
      const stacked_axis<column>& along = tile.stacked[a];
      const int digit = along.runs.take_digit(run);
      stride = read(along.stride, own.part);
      shared_stride = read(along.shared_stride, own.part);
      own.src += wide_product(digit, stride);
      own.shared += digit * shared_stride;
      room = along.runs.value - digit;
    }
    own.byte = run_thread * vector_bytes - misalignment(own.src);
    own.src += own.byte;
    own.shared += own.byte;

    const bool is_along = tile.load_spacing == 0;
    const int spacing = is_along ? run_threads.value * vector_bytes : tile.load_spacing;
    own.src_step = is_along ? spacing : to_int(wrapping_product(spacing, stride));
    own.shared_step = is_along ? spacing : spacing * shared_stride;
    if (is_along) room = bytes - own.byte;
    if (own.byte >= bytes || thread >= read(tile.loading_threads, own.part) || !placed.has_source)
      room = 0;
    own.loads = bits_where<max_tile_loads>(
        [&](int i) { return i * spacing < room && (!is_specialized || i < tile.loads); });
  }

  HIPBLIT_INLINE void find_ends(thread_state& own) const {
    own.ends = 0;
    if (tile.is_skewed != 0) {
      const auto low = static_cast<uint32_t>(read(tile.low_end, own.part)),
                 high = static_cast<uint32_t>(read(tile.high_end, own.part));
      own.ends = own.loads & bits_where<max_tile_loads>([&](int i) {
                   const uint32_t at =
                       static_cast<uint32_t>(own.src) + wrapping_product(i, own.src_step);
                   return at == low || at == high;
                 });
    }
  }

  template <class Block>
  HIPBLIT_INLINE void load(const Block& block, thread_state& own) const {
    HIPBLIT_EACH(i, max_tile_loads) {
      forget(own.loaded[i]);
      if (has_bit(own.loads ^ own.ends, i))
        own.loaded[i] = block.template load<vector>(own.src + wide_product(i, own.src_step));
    }
  }

  template <class Block>
  HIPBLIT_INLINE void share(const Block& block, thread_state& own) const {
    const auto put_each = [&](auto put) HIPBLIT_INLINE_LAMBDA {
      HIPBLIT_EACH(i, max_tile_loads) {
        if (i == usual_tile_loads && tile.loads <= i) return;
        if (has_bit(own.loads ^ own.ends, i))
          put(own.shared + i * own.shared_step, changed(block, own.loaded[i], own.part));
      }
    };
    if (tile.shares_words == 0) {
      put_each([&](int at, const vector& v) { block.put(at, v); });
    } else {
      put_each([&](int at, const vector& v) {
        HIPBLIT_EACH(w, 4) block.put(tile.padded(at) + 4 * w, v.word[w]);
      });
    }

    // A vector that hangs over an end of the source is loaded byte by byte. A view has just two.
    HIPBLIT_ROLLED
    for (int i = 0; own.ends >> i != 0; ++i) {
      const int first = own.byte + (tile.load_spacing == 0 ? i * own.src_step : 0);
      const int end = has_bit(own.ends, i)
                          ? lesser(read(tile.source_bytes, own.part) - first, vector_bytes)
                          : 0;
      HIPBLIT_ROLLED
      for (int b = greater(-first, 0); b < end; ++b) {
        const vector one{
            {block.template load<uint8_t>(own.src + wide_product(i, own.src_step) + b)}};
        block.put(tile.padded(own.shared + i * own.shared_step) + b,
                  static_cast<uint8_t>(changed(block, one, own.part).word[0]));
      }
    }
  }

  /// An `Op` that keeps the size of lanes works on the way in, where a vector is all of one part.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE vector changed(const Block& block, const vector& loaded,
                                              int part) const {
    vector one[] = {loaded};
    if constexpr (!Op::converts)
      op.template apply<vector_bytes / From::most_bytes>(block, one, first_lane{0, part, {}, 1},
                                                         job.operands);
    return one[0];
  }

  template <class Block>
  HIPBLIT_INLINE void clear_inverse(const Block& block) const {
    if (tile.inverse_lanes == 0) return;
    const pick_level<column>& level = tile.levels[tile.entry_level];
    block.threads([&](int thread) {
      HIPBLIT_ROLLED
      for (int i = thread; i < level.entries; i += tile.threads)
        block.put(level.table + 2 * i, uint16_t{no_source});
    });
    block.barrier();
  }

  /// The tile's own axes have shared memory for their mapped side, so `walk` finds each entry.
  template <class Block>
  HIPBLIT_INLINE void fill_tables(const Block& block, int thread, const thread_tile& own,
                                  int part) const {
    const job_geometry<Map>& geometry = job.geometry;
    if constexpr (Map::is_list) {
      if (joins()) return fill_part(block, thread, own, part);
    }
    HIPBLIT_STRUCTURAL
    for (int l = 0; l < tile.table_count; ++l) {
      const pick_level<column>& level = tile.levels[l];
      const int origin = l == 0 ? +own.level_origin[0] : +own.level_origin[1];
      const int offset =
          read(level.bias, part) - (l == 0 ? +own.level_offset[0] : +own.level_offset[1]);
      const bool inverts = Map::has_indices && l == tile.entry_level && tile.inverse_lanes > 0;
      // The second table goes to the last threads, so that two short ones are filled at once.
      HIPBLIT_ROLLED
      for (int i = l == 0 ? thread : tile.threads - 1 - thread;
           i < (inverts ? tile.inverse_lanes : level.entries); i += tile.threads) {
        location at;
        at.part = splits() ? 0 : part;
        geometry.walk(block, inverts ? i : lesser(origin + i, level.last_number), level.first_axis,
                      level.end_axis, at);
        int entry = i;
        if constexpr (Map::has_indices) {
          location named{0, 0, true, 0, at.entry};
          if (l == tile.entry_level) geometry.map.look_up(block, named);
          if (inverts) {
            entry = to_int(named.mapped) + i - at.repeat_index * tile.inverse_group - origin;
            if (!named.exists || !is_within(entry, level.entries)) continue;
          } else {
            at.mapped += named.mapped;
            at.exists = named.exists;
          }
        }
        block.put(level.table + 2 * entry,
                  static_cast<uint16_t>(at.exists ? at.mapped + offset : no_source));
      }
    }
  }

  /// Each part of a concat has its own place in shared memory, and its own strides there.
  template <class Block>
  HIPBLIT_INLINE void fill_part(const Block& block, int thread, const thread_tile& own,
                                int part) const {
    if (thread >= read(tile.loading_threads, part)) return;
    const pick_level<column>& level = tile.levels[0];
    const int first_thread = read(tile.first_thread, part),
              threads = read(tile.first_thread, part + 1) - first_thread;
    const int first = read(tile.part_starts, part),
              lanes = read(tile.part_starts, part + 1) - first;
    const small_divider row =
        level.entries > tile.row_lanes ? small_divider::of(lanes) : small_divider{lanes, 0};
    const int stride = read(tile.levels[1].stride, part), step = read(tile.shared_step, part);
    HIPBLIT_ROLLED
    for (int i = thread - first_thread;; i += threads) {
      int rows = i;
      const int lane = row.take_digit(rows), entry = rows * tile.row_lanes + first + lane;
      if (lane >= lanes || entry >= level.entries) return;
      location at;
      at.part = part;
      job.geometry.walk(block, entry, 0, level.end_axis, at);
      block.put(
          level.table + 8 * entry,
          join_words(static_cast<uint32_t>(own.origin + to_int(at.mapped)),
                     pack_halves(static_cast<uint32_t>(stride), static_cast<uint32_t>(step))));
    }
  }

  /// The offsets of a thread's lanes in the first step, before padding.
  template <class Block>
  HIPBLIT_INLINE lane_group<int, Lanes> offsets_of_lanes(const Block& block,
                                                         thread_state& own) const {
    const int last = tile.run_span * read(tile.unit, own.part) - 1;
    const auto lanes = own.picks.from([&](int i) { return clamped(own.lane + i, 0, last); });
    const int inner_stride = read(tile.levels[0].stride, own.part),
              outer_stride = read(tile.levels[1].stride, own.part);
    if (tile.is_linear != 0)
      return lanes.template map<int>(
          [&](int lane) { return own.origin + multiply_short(lane, inner_stride); });

    // Twice the digits, which are then the offsets of their entries.
    const small_divider by = read(tile.inner_level, own.part);
    lane_group<int, Lanes> inner, outer;
    HIPBLIT_EACH(i, Lanes) {
      const int twice = 2 * (own.run_number + lanes.lane[i]);
      outer.lane[i] = to_int(multiply_high(static_cast<uint32_t>(twice), by.multiplier));
      inner.lane[i] = twice + multiply_short(outer.lane[i], -2 * by.value);
    }
    if (joins()) {
      return inner.from([&](int i) {
        const auto entry = block.template get<uint64_t>(tile.levels[0].table + 4 * inner.lane[i]);
        own.steps.lane[i] = to_int(static_cast<int64_t>(entry) >> 48);
        return to_int(entry) + multiply_short(outer.lane[i], static_cast<int16_t>(entry >> 32));
      });
    }
    lane_group<int, Lanes> offsets;
    if (tile.levels[1].entries > 0) {
      offsets = outer.template map<int>([&](int digit) {
        return own.origin + block.template get<uint16_t>(tile.levels[1].table + 2 * digit);
      });
    } else {
      offsets = outer.template map<int>(
          [&](int digit) { return own.origin + multiply_short(digit, outer_stride); });
    }
    if (tile.levels[0].entries > 0) {
      HIPBLIT_EACH(i, Lanes)
        offsets.lane[i] += block.template get<uint16_t>(tile.levels[0].table + inner.lane[i]);
    } else {
      HIPBLIT_EACH(i, Lanes) offsets.lane[i] += multiply_short(inner.lane[i] >> 1, inner_stride);
    }
    return offsets;
  }

  [[nodiscard]] HIPBLIT_INLINE bool has_holes() const {
    return Map::has_indices && tile.inverse_lanes > 0;
  }

  template <class Block>
  HIPBLIT_INLINE void find_picks(const Block& block, thread_state& own) const {
    own.missing = {};
    own.steps = own.steps.from([&](int /*i*/) { return read(tile.shared_step, own.part); });
    own.picks = own.steps;
    if (own.room <= 0) return;
    own.picks = offsets_of_lanes(block, own);
    const lane_group<int, Lanes> offsets = own.picks;
    if (tile.padded.bytes != 0)
      own.picks = offsets.template map<int>([&](int offset) { return tile.padded(offset); });
    if (!constant.is_used && !has_holes()) return;
    with_size<To::least_bytes, To::most_bytes>(op.to.bytes, [&](auto size) {
      using Lane = unsigned_of<size.bytes>;
      own.missing = pack<Lane>(offsets.template map<lane_word<Lane>>(
          [](int offset) { return (max_shared_bytes - offset) >> 31; }));
    });
    // A lane that has no source is picked all the same, from a place that every step keeps in the
    // tile.
    const int spare = tile.padded(read(tile.shared_start, own.part)) +
                      greater(-read(tile.shared_step, own.part), 0) * (tile.steps - 1);
    own.picks = own.picks.from(
        [&](int i) { return offsets.lane[i] > max_shared_bytes ? spare : own.picks.lane[i]; });
  }

  template <class Block>
  HIPBLIT_INLINE void store(const Block& block, const thread_state& own) const {
    const int lane_step =
        tile.steps_along_run != 0 ? tile.step_count * read(tile.unit, own.part) : 0;
    const int room_step = tile.steps_along_run != 0 ? lane_step : tile.step_count;
    const bool is_whole = own.from <= 0 && own.to >= Lanes + (tile.steps - 1) * lane_step &&
                          !(has_holes() && (own.missing.word[0] | own.missing.word[1] |
                                            own.missing.word[2] | own.missing.word[3]) != 0);
    const int dst_step = read(tile.destination_step, own.part);
    vector value{};
    if (constant.is_used && own.room > 0) value = constant.at(own.job_number);
    // A tile has one scale and one zero point. Saying so drops the code for one in each lane.
    const operand_arrays operands{
        {job.operands.data[scale_operand], job.operands.data[zero_operand]}, {}};
    const auto vector_of = [&](int step) HIPBLIT_INLINE_LAMBDA {
      vector one[1];
      with_size<From::least_bytes, From::most_bytes>(
          op.from.bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
            one[0] = pick_vector<unsigned_of<size.bytes>>(block, own, step);
          });
      if constexpr (Op::converts)
        op.template apply<Lanes>(block, one, first_lane{own.job_number, 0, {}, 1}, operands);
      HIPBLIT_EACH(w, 4) one[0].word[w] ^= (one[0].word[w] ^ value.word[w]) & own.missing.word[w];
      return one[0];
    };
    // With a known number of steps, a wavefront that is all inside its tile needs no loop or test.
    if constexpr (is_specialized) {
      if (own.room <= 0) return;
      if (block.all(is_whole && (tile.steps - 1) * room_step < own.room)) {
        HIPBLIT_EACH(step, tile.steps)
          store_whole(block, own.dst + wide_product(step, dst_step), vector_of(step));
        return;
      }
    }
    address at = own.dst;
    HIPBLIT_ROLLED
    for (int step = 0; step < tile.steps; ++step, at += dst_step) {
      if (step * room_step >= own.room || own.from - step * lane_step >= Lanes) continue;
      const vector picked = vector_of(step);
      if (is_whole) {
        store_whole(block, at, picked);
      } else {
        store_part(block, at, picked, own.from - step * lane_step, own.to - step * lane_step,
                   own.missing);
      }
    }
  }

  template <class Lane, class Block>
  HIPBLIT_INLINE vector pick_vector(const Block& block, const thread_state& own, int step) const {
    return pack<Lane>(lane_group<lane_word<Lane>, Lanes>::from([&](int i) {
      if constexpr (Map::is_list) {
        return pick<Lane>(block, own.picks.lane[i] + multiply_short(step, own.steps.lane[i]), 0);
      } else {
        return pick<Lane>(block, own.picks.lane[i], step * tile.shared_step);
      }
    }));
  }

  /// Padding keeps words aligned, and nothing longer.
  template <class Lane, class Block>
  HIPBLIT_INLINE static lane_word<Lane> pick(const Block& block, int at, int shift) {
    if constexpr (sizeof(Lane) == 8) {
      return join_words(block.template get<uint32_t>(at, shift),
                        block.template get<uint32_t>(at + 4, shift));
    } else {
      return block.template get<Lane>(at, shift);
    }
  }

  template <class Block>
  HIPBLIT_INLINE void store_whole(const Block& block, address at, const vector& v) const {
    with_size<Lanes * To::least_bytes, Lanes * To::most_bytes>(
        Lanes * to_bytes(), [&](auto size) { store_aligned<size.bytes>(block, at, v); });
  }

  /// Stores the lanes `from` up to `to`, but not a scatter's `holes`.
  template <class Block>
  HIPBLIT_INLINE void store_part(const Block& block, address at, const vector& v, int from, int to,
                                 const vector& holes) const {
    if (has_holes()) {
      with_size<To::least_bytes, To::most_bytes>(to_bytes(), [&](auto size) {
        using Lane = unsigned_of<size.bytes>;
        HIPBLIT_EACH(i, Lanes) {
          if (i >= from && i < to && lane_of<Lane>(holes, i) == 0)
            block.store(at + i * size.bytes, lane_of<Lane>(v, i));
        }
      });
    } else if (from <= 0 && to >= Lanes) {
      store_whole(block, at, v);
    } else {
      store_some<true>(block, at, v, greater(from, 0) * to_bytes(), lesser(to, Lanes) * to_bytes(),
                       To::least_bytes);
    }
  }
};

template <class Map, class Op, int Lanes>
inline constexpr int most_threads<tiled_kernel<Map, Op, Lanes>> =
    most_tile_threads(Map::is_list, Lanes);

}  // namespace hipblit::detail
