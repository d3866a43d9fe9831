#pragma once

// The rows kernel, for rows that are not aligned, or whose source is strided. A row, or in a concat
// each part of one, is a leftover, a middle of whole vectors, and a leftover:
//
//   destination   |.. a a a|a a a a|a a a a|a a b b|b b b b|b . . .|     aligned vectors
//                  leftover      middle     leftovers middle leftover
//
// A row has a thread for each vector. Its first threads then each take one lane of the leftovers,
// so a wavefront moves those together, and never waits for one thread to move them all.

#include "hipblit/detail/device/lookup_maps.hpp"
#include "hipblit/detail/device/move.hpp"

namespace hipblit::detail {

inline constexpr int row_thread_vectors = 4;

/// The lanes from `begin` up to `end`, counted from the aligned vector in which a row starts.
struct lane_range {
  int begin, end;

  [[nodiscard]] HIPBLIT_INLINE bool has(int lane) const {
    return is_within(lane - begin, end - begin);
  }
  /// Counts on from its end, for a lane that has reached it.
  [[nodiscard]] HIPBLIT_INLINE int skip(int lane) const {
    return lane < begin ? lane : lane + end - begin;
  }
  /// Its whole vectors of `mask + 1` lanes. If it has none, the result is empty and lies in it.
  [[nodiscard]] HIPBLIT_INLINE lane_range whole(int mask, int spare_before = 0,
                                                int spare_after = 0) const {
    const int first = lesser((begin + spare_before + mask) & ~mask, end);
    return {first, greater((end - spare_after) & ~mask, first)};
  }
};

/// The part of the arguments that says what a row is. launch/kernels.hpp works it out.
template <class Column>
struct alignas(8) row_layout {
  structural<divider> threads;  ///< of one row
  structural<int> axes;         ///< the geometry's first so many
  structural<int> length;       ///< in lanes
  structural<int> pixel_lanes;  ///< for each index of its last axis, if that is mapped; else 0
  structural<int> lane_shift;   ///< a vector has 2^lane_shift lanes
  structural<int> dst_shift;    ///< a lane of the destination has 2^dst_shift bytes
  structural<int> skew_mask;    ///< a row's first thread starts at a multiple of this plus 1 lanes
  structural<int> lane_stride;  ///< in the source
  structural<int> is_strided;   ///< so the source is read lane by lane
  /// A thread's vectors are all of one row, and not one of each of several.
  structural<int> repeats_within;
  /// Each part has its own threads, from `parts.starts`, and its own lanes.
  structural<int> is_joined;
  structural<Column> part_starts;
  /// The most that a misaligned load reads on each side of its vector.
  structural<int> spare_lanes;
  /// The low bits of the ends of a source that is not a list. Away from them, a load may overread.
  uint32_t source_low, source_high;
};

/// Whether a thread's last leftover is loaded with its middle, so that it waits for memory just
/// once. That takes registers, which a conversion never has to spare.
template <class Map, class Op>
inline constexpr bool defers_leftovers =
    !Op::converts && !(has_few_registers && (Map::is_list || is_same<Map, crop_map>));

/// A thread moves `Count` vectors.
template <class Map, class Op, int MostLanes, int Count = row_thread_vectors>
struct rows_kernel {
  static constexpr const char* name = "rows";

  int planned_count = Count;  ///< more need the specializer
  row_layout<typename Map::column> row;
  job_arguments<Map> job;
  border_constant constant;
  Op op;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    op.prepare(block, threads_for<Op>);
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      const int number = to_int(block.index) * threads_for<Op> + thread;
      if (number >= job.geometry.count) return;
      thread_rows own = find_rows(block, number);
      leftover last = start_leftovers(block, own);
      move_middle(block, own, last);
      if (defers && last.moves.writes != 0) last.store(block, op, job.operands, constant);
    });
  }

 private:
  using From = decltype(Op::from);
  using To = decltype(Op::to);
  static constexpr int least_stored = Op::converts ? MostLanes * To::least_bytes : 8;
  static constexpr int most_stored = lesser(MostLanes * To::most_bytes, vector_bytes);
  static constexpr int most_loaded = lesser(MostLanes * From::most_bytes, vector_bytes);
  static constexpr int least_loaded = Op::converts ? greater(MostLanes * From::least_bytes, 4) : 16;

  /// One lane of each of a thread's rows.
  using leftover = aligned_move<Op, 1, Count>;
  static constexpr bool defers = defers_leftovers<Map, Op>;

  /// A thread's rows. They are all equally aligned in the destination.
  struct thread_rows {
    transfers<Count> at;
    int lane = 0;  ///< of the rows, that `at` has reached
    int64_t dst_offset = 0, src_offset = 0;
    int thread, threads;  ///< within a row
    int skew;             ///< the lanes before a row's first
    lane_range all, middle;
    lane_range margins[2];  ///< their whole vectors of the constant
    int64_t middle_offset;  ///< on the mapped side, were lane 0 in the middle
    uint32_t middle_operand[operand_count];
  };

  [[nodiscard]] HIPBLIT_INLINE int shift() const {
    return Op::converts ? log2_of(MostLanes) : row.lane_shift;
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE bool loads_at_once(const Block& block) const {
    return block.loads_unaligned && op.from.bytes << shift() == vector_bytes;
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE thread_rows find_rows(const Block& block, int number) const {
    const job_geometry<Map>& geometry = job.geometry;
    location at = geometry.start(geometry.map.part_of(number));
    thread_rows own;
    own.thread = row.threads.take_digit(number);
    own.threads = row.threads.value;
    own.all = {0, row.length};
    if constexpr (Map::is_list) {
      if (row.is_joined != 0) {
        const int first_thread = geometry.read(geometry.map.parts.starts, at.part);
        own.thread -= first_thread;
        own.threads = geometry.read(geometry.map.parts.starts, at.part + 1) - first_thread;
        own.all = {geometry.read(row.part_starts, at.part),
                   geometry.read(row.part_starts, at.part + 1)};
      }
    }
    geometry.walk(block, number, row.axes, geometry.rank, at);
    own.at = geometry.template spread<Count>(block, at, number * row.length, planned_count,
                                             job.writes_mapped());
    own.at.first.scale_step = 0;  // it always is, and saying so drops the code for any other

    bool has_margins = false;
    lane_range inside = own.all;
    own.middle_offset = 0;
    HIPBLIT_EACH(o, operand_count) own.middle_operand[o] = 0;
    if constexpr (!Map::has_indices) {
      if (row.pixel_lanes != 0) inside = interior(block, own, has_margins);
    }
    const address dst = own.at.dst[0] + (job.writes_mapped() ? own.middle_offset : 0);
    own.skew =
        (((to_int(dst & (line_bytes - 1)) >> row.dst_shift) + own.all.begin) & row.skew_mask) -
        own.all.begin;
    const int mask = (1 << shift()) - 1;
    const int spare = overreads(block, own, inside) ? row.spare_lanes : 0;
    own.all = {own.all.begin + own.skew, own.all.end + own.skew};
    inside = {inside.begin + own.skew, inside.end + own.skew};
    own.middle = inside.whole(mask, spare, spare);
    own.margins[0] = own.margins[1] = {};
    if (has_margins) {
      own.margins[0] = lane_range{own.all.begin, inside.begin}.whole(mask);
      own.margins[1] = lane_range{inside.end, own.all.end}.whole(mask);
    }
    return own;
  }

  /// The lanes of a row that are evenly spaced on the mapped side, where its last axis is mapped.
  /// `has_margins` says that the others all lack a source.
  template <class Block>
  HIPBLIT_INLINE lane_range interior(const Block& block, thread_rows& own,
                                     bool& has_margins) const {
    const job_geometry<Map>& geometry = job.geometry;
    location at;
    at.part = own.at.first.part;
    const auto along = [&](int a, int lanes) HIPBLIT_INLINE_LAMBDA {
      const auto found = geometry.map.window_of(block, a, at);
      const int extent = geometry.axes[a].extent.value;
      at.mapped -= found.before *
                   (lanes * (job.writes_mapped() ? 1 << row.dst_shift : int64_t{row.lane_stride}));
      HIPBLIT_EACH(o, operand_count) {
        if (!job.writes_mapped())
          at.operand[o] -=
              wrapping_product(to_int(found.before), geometry.axes[a].operand_stride[o]);
      }
      has_margins = geometry.map.mode == border_mode::constant || found.extent < 1;
      return lane_range{to_int(clamped(found.before, 0, extent)) * lanes,
                        to_int(clamped(found.before + found.extent, 0, extent)) * lanes};
    };
    // A crop's pixel has an origin too, and may be cut.
    const lane_range pixel =
        is_same<Map, crop_map> && row.axes > 1 && geometry.axes[0].is_mapped != 0
            ? along(0, 1)
            : lane_range{0, row.pixel_lanes};
    const lane_range inside = along(row.axes - 1, row.pixel_lanes);
    own.middle_offset = at.mapped;
    HIPBLIT_EACH(o, operand_count) own.middle_operand[o] = at.operand[o];
    if (pixel.end - pixel.begin == row.pixel_lanes) return inside;
    has_margins = false;
    return {};
  }

  /// Whether loading whole words might read outside the source, at an end of the middle.
  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE bool overreads(const Block& block, const thread_rows& own,
                                              lane_range inside) const {
    if (row.spare_lanes == 0 || loads_at_once(block)) return false;
    if (Map::is_list) return true;
    const auto offset = static_cast<uint32_t>(job.writes_mapped() ? 0 : own.middle_offset);
    const uint32_t low = row.source_low - offset - wrapping_product(inside.begin, row.lane_stride);
    const uint32_t high = row.source_high - offset - wrapping_product(inside.end, row.lane_stride);
    bool is_near = false;
    HIPBLIT_EACH(i, Count) {
      const auto start = static_cast<uint32_t>(own.at.src[i]);
      is_near |= lesser(start - low, high - start) < 3;
    }
    return is_near;
  }

  /// Goes so many `lanes` along the rows, which are so many bytes on each side.
  HIPBLIT_INLINE void advance(thread_rows& own, int lanes, int64_t dense, int64_t mapped) const {
    const int64_t dst = job.writes_mapped() ? mapped : dense,
                  src = job.writes_mapped() ? dense : mapped;
    own.at.first.number += lanes - own.lane;
    HIPBLIT_EACH(i, Count)
      own.at.dst[i] += dst - own.dst_offset, own.at.src[i] += src - own.src_offset;
    own.lane = lanes, own.dst_offset = dst, own.src_offset = src;
  }

  template <class Block>
  HIPBLIT_INLINE void move_middle(const Block& block, thread_rows& own,
                                  const leftover& last) const {
    const int first = own.thread << shift(), lane = first - own.skew;
    const int spacing = row.repeats_within != 0 ? own.threads << shift() : 0;
    const int64_t dst = wide_product(lane, 1 << row.dst_shift),
                  src = wide_product(lane, row.lane_stride);
    advance(own, lane, job.writes_mapped() ? src : dst,
            own.middle_offset + (job.writes_mapped() ? dst : src));
    if (spacing != 0) {
      HIPBLIT_EACH(i, Count) {
        own.at.dst[i] = own.at.dst[0] + wide_product(i * spacing, 1 << row.dst_shift);
        own.at.src[i] = own.at.src[0] + wide_product(i * spacing, row.lane_stride);
      }
    }
    transfers<Count> moves = own.at;
    HIPBLIT_EACH(o, operand_count) {
      moves.first.operand[o] +=
          own.middle_operand[o] + wrapping_product(lane, job.operands.lane_step[o]);
    }
    const auto is_filled = [&](int at) { return own.margins[0].has(at) || own.margins[1].has(at); };
    uint32_t in_middle = own.middle.has(first) ? ~0U : 0, filled = is_filled(first) ? ~0U : 0;
    if (spacing != 0) {
      in_middle = bits_where<Count>([&](int i) { return own.middle.has(first + i * spacing); });
      filled = bits_where<Count>([&](int i) { return is_filled(first + i * spacing); });
      moves.reads = moves.reads != 0 ? ~0U : 0;
      moves.writes = moves.writes != 0 ? ~0U : 0;
      // The first may lie before the row.
      moves.first.number += lane < 0 ? spacing : 0;
    }
    moves.reads &= in_middle;
    moves.writes &= in_middle | (job.writes_mapped() ? 0 : filled);
    moves.first.reads = moves.reads;

    vector vectors[Count] = {};
    row.is_strided != 0 ? load_strided(block, moves, vectors) : load_words(block, moves, vectors);
    if constexpr (defers)
      HIPBLIT_EACH(i, Count) await(last.vectors[i].word[0]), await(vectors[i]);
    if (moves.writes == 0) return;
    convert_and_store<MostLanes, least_stored, most_stored>(block, op, job.operands, constant,
                                                            op.to.bytes << shift(), vectors, moves);
  }

  /// Moves the thread's leftovers. If the kernel `defers`, the last is loaded and not yet stored.
  template <class Block>
  HIPBLIT_INLINE leftover start_leftovers(const Block& block, thread_rows& own) const {
    leftover last{};
    HIPBLIT_ROLLED
    for (int i = own.all.begin + own.thread;; i += own.threads) {
      const int lane = own.margins[1].skip(own.middle.skip(own.margins[0].skip(i))) - own.skew;
      if (lane + own.skew >= own.all.end) return last;
      if (defers && last.moves.writes != 0) last.store(block, op, job.operands, constant);
      location at;
      at.part = own.at.first.part;
      job.geometry.walk(block, lane, 0, row.axes, at);
      advance(own, lane, at.dense, at.mapped);
      transfers<Count> moves = own.at;
      HIPBLIT_EACH(o, operand_count) moves.first.operand[o] += at.operand[o];
      if (!at.exists) moves.reads = moves.first.reads = 0;
      if (job.writes_mapped()) moves.writes = moves.reads;
      last = {moves};
      last.load(block, op);
      if (!defers) last.store(block, op, job.operands, constant);
    }
  }

  template <class Block>
  HIPBLIT_INLINE void load_strided(const Block& block, const transfers<Count>& moves,
                                   vector (&vectors)[Count]) const {
    with_size<From::least_bytes, From::most_bytes>(
        op.from.bytes, [&](auto size) HIPBLIT_INLINE_LAMBDA {
          using Lane = unsigned_of<size.bytes>;
          lane_group<lane_word<Lane>, lesser(MostLanes, vector_bytes / size.bytes)> loaded[Count] =
              {};
          HIPBLIT_EACH(v, Count) {
            if (!moves.is_read(v)) continue;
            loaded[v] = loaded[v].from([&](int i) {
              return block.template load<Lane>(moves.src[v] + wide_product(i, row.lane_stride));
            });
          }
          HIPBLIT_EACH(v, Count) vectors[v] = pack<Lane>(loaded[v]);
        });
  }

  /// Reads the aligned words that hold each vector, and shifts them into place.
  template <class Block>
  HIPBLIT_INLINE void load_words(const Block& block, const transfers<Count>& moves,
                                 vector (&vectors)[Count]) const {
    if (loads_at_once(block)) {
      HIPBLIT_EACH(v, Count) {
        if (moves.is_read(v)) vectors[v] = block.template load<vector>(moves.src[v]);
      }
      return;
    }
    with_size<least_loaded, greater(most_loaded, 4)>(
        op.from.bytes << shift(), [&](auto size) HIPBLIT_INLINE_LAMBDA {
          constexpr int words = size.bytes / 4;
          uint32_t loaded[Count][words + 1] = {};
          HIPBLIT_EACH(v, Count) {
            const address first = moves.src[v] & ~address{3};
            if (!moves.is_read(v)) continue;
            HIPBLIT_EACH(w, words) loaded[v][w] = block.template load<uint32_t>(first + 4 * w);
            if ((moves.src[v] & 3) != 0)
              loaded[v][words] = block.template load<uint32_t>(first + size.bytes);
          }
          HIPBLIT_EACH(v, Count)
            HIPBLIT_EACH(w, words) {
              vectors[v].word[w] =
                  align_bytes(loaded[v][w], loaded[v][w + 1], to_int(moves.src[v]));
            }
        });
  }
};

template <class Map, class Op, int MostLanes, int Count>
inline constexpr int register_budget<rows_kernel<Map, Op, MostLanes, Count>> =
    Op::converts ? 80 : (defers_leftovers<Map, Op> ? 64 : 56);

template <class Map, class Op, int MostLanes, int Count>
inline constexpr int most_threads<rows_kernel<Map, Op, MostLanes, Count>> = threads_for<Op>;

}  // namespace hipblit::detail
