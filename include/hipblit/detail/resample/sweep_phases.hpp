#pragma once

// A thread's part in each phase of the antialiased kernel. resize_antialiased.hpp has the whole.

#include "hipblit/detail/resample/readers.hpp"
#include "hipblit/detail/resample/sweep_plan.hpp"

namespace hipblit::detail {

/// Takes two digits from a thread's number: so many `bits` of one, above `run_bits` of the other.
HIPBLIT_INLINE division digits_of(int thread, int run_bits, int bits) {
  return {renewed((thread >> (run_bits + bits) << run_bits) + (thread & ((1 << run_bits) - 1))),
          renewed(thread >> run_bits & ((1 << bits) - 1))};
}

/// A cell in shared memory is four words of each channel: a quad of pixels in each of four lines,
/// or those lines' sums.
template <int Channels, class Block>
struct cells {
  static constexpr int bytes = cell_bytes_for(Channels);
  using sums = lane_group<int, 4 * Channels>;

  template <class Word = int>
  HIPBLIT_INLINE static lane_group<Word, 4 * Channels> at(const Block& block, int place) {
    const auto cell = lane_group<vector, Channels>::from(
        [&](int c) { return block.template get<vector>(place + c * vector_bytes); });
    return lane_group<Word, 4 * Channels>::from(
        [&](int i) { return cell.lane[i / 4].word[i % 4]; });
  }
  HIPBLIT_INLINE static void keep(const Block& block, int place, const sums& own) {
    HIPBLIT_EACH(c, Channels)
      block.put(place + c * vector_bytes, pack<uint32_t>(own.template part<4>(c)));
  }

  HIPBLIT_INLINE static sums weigh(const Block& block, window_cells own, const sums& so_far) {
    weighted_sums<4 * Channels> found;
    HIPBLIT_EACH(i, 4 * Channels) found.low[i] = so_far.lane[i];
    const auto add_cell = [&]() HIPBLIT_INLINE_LAMBDA {
      found.add(at<uint32_t>(block, own.cells).lane,
                bit_cast<four_weights>(block.template get<vector>(own.weights)));
      own.weights += vector_bytes, own.cells += bytes;
    };
    add_cell();
    HIPBLIT_ROLLED
    while (--own.count > 0) add_cell();
    return sums::from([&](int i) { return found.value(i); });
  }
};

/// A thread makes a cell from four rows and four columns. Neighbours are side by side in a row.
template <int Channels, class Block>
struct staging {
  static constexpr int cell_bytes = cell_bytes_for(Channels);
  int first_line, first_quad;  ///< in a step, and in a chunk

  HIPBLIT_INLINE static staging of(const sweep_plan& plan, int thread) {
    const division own = digits_of(thread, plan.is_vertical_first ? 0 : 4, 2);
    return {own.remainder, own.quotient};
  }

  /// Takes the first step of these `lines`.
  HIPBLIT_INLINE void run(const Block& block, span lines, span chunk) const {
    const int line = lines.first + first_line;
    HIPBLIT_ROLLED
    for (int i = first_quad; i < chunk.size() && line < lines.end;
         i += block_threads / step_quads) {
      const sweep_plan plan = sweep_plan::read(block);
      const int quad = chunk.first + i;
      const int place =
          plan.staged + (multiply_short(first_line, plan.chunk_quads) + i) * cell_bytes;
      const bool turns = plan.is_vertical_first;
      const int x = (turns ? line : quad) * quad_pixels, y = (turns ? quad : line) * quad_pixels;
      with_reader<Channels, 4>(plan.image.source, {y, y + 4}, [&](auto tag) HIPBLIT_INLINE_LAMBDA {
        const typename decltype(tag)::type reader{plan.image.source, x};
        // For the next step. Neighbours ask for the other three rows.
        const int later = y + step_quads * quad_pixels + (quad & 3);
        if (reader.rows_in_flight > 1 && !turns && line + step_quads < lines.end)
          reader.prefetch(block, lesser(later, reader.source.height - 1));
        put_rows(block, reader, y, place);
      });
      for (int at = place; turns && at < place + Channels * vector_bytes; at += vector_bytes)
        block.put(at, transposed_bytes(block.template get<vector>(at)));
    }
  }

 private:
  template <class Reader>
  HIPBLIT_INLINE static void put_rows(const Block& block, const Reader& reader, int y, int place) {
    constexpr int rows = Reader::rows_in_flight;
    const bool is_reversed = rows == quad_pixels && reader.source.format == frame_format::reversed;
    HIPBLIT_ROLLED
    for (int row = 0; row < quad_pixels; row += rows) {
      const auto loads = lane_group<typename Reader::loaded, rows>::from(
          [&](int r) { return reader.load(block, y + row + r); });
      HIPBLIT_EACH(c, Channels) {
        const vector words = pack<uint32_t>(loads.template map<uint32_t>(
            [&](const auto& one) { return as_samples(reader.planes(one).lane[c]); }));
        const int at = place + (is_reversed ? Channels - 1 - c : c) * vector_bytes + 4 * row;
        if constexpr (rows == quad_pixels) {
          block.put(at, words);
        } else {
          block.put(at, lane_of<unsigned_of<4 * rows>>(words, 0));
        }
      }
    }
  }
};

/// A thread filters one quad of a step's lines, for one entry of the strip.
template <int Channels, class Block>
struct first_pass {
  using cell = cells<Channels, Block>;
  enum need : uint8_t { resumes, goes_on, overhangs, carries };

  int place;  ///< of its results. A filtered cell has a pair of entries from each half of the strip
  window_cells window = {};  ///< in the chunk at hand
  uint32_t needs = 0;

  HIPBLIT_INLINE static first_pass of(const sweep_plan& plan, int thread) {
    const int half = plan.width() / 2, entry = thread / step_quads;
    return {plan.filtered + (entry & (half - 1)) / 2 * plan.group_bytes +
            (1 + thread % step_quads) * cell::bytes + 4 * (entry % 2 + (entry < half ? 0 : 2))};
  }

  HIPBLIT_INLINE void start_chunk(const Block& block, int thread, span chunk) {
    const sweep_plan plan = sweep_plan::read(block);
    const window_table& table = plan.across;
    const int entry = thread / step_quads, quad = thread % step_quads;
    window.count = 0, needs = plan.image.overhangs ? 1 << overhangs : 0;
    table.fill_weights(block, thread, plan.width(), chunk);
    if (entry >= plan.width() || table.start + entry >= table.axis.visible.end) return;
    const window_table::window taps = table.at(block, entry);
    window = table.cells_of(entry, taps, chunk, table.room.is_whole ? 0 : chunk.first,
                            plan.staged + quad * plan.chunk_quads * cell::bytes, cell::bytes);
    needs |= (taps.first < chunk.first ? 1U << resumes : 0) |
             (taps.end > chunk.end ? 1U << goes_on : 0) |
             (quad == step_quads - 1 ? 1U << carries : 0);
  }

  HIPBLIT_INLINE void run(const Block& block, int thread, bool starts_step,
                          const pixel_codes& outside) const {
    if (has_bit(needs, carries) && starts_step) {
      HIPBLIT_EACH(c, Channels) {  // the last quad of the step before goes ahead of this step's
        const int at = place + c * vector_bytes;
        block.put(at - step_quads * cell::bytes, block.template get<uint32_t>(at));
      }
    }
    if (window.count <= 0) return;
    auto sums = cell::weigh(block, window, cell::sums::from([](int /*i*/) { return half_weight; }));
    if (needs % (1 << carries) != 0) {
      const sweep_plan plan = sweep_plan::read(block);
      const int kept = plan.across_sums + thread * cell::bytes;
      const auto earlier = cell::at(block, has_bit(needs, resumes) ? kept : plan.halves);
      HIPBLIT_EACH(i, 4 * Channels) sums.lane[i] = sums.lane[i] - half_weight + earlier.lane[i];
      if (has_bit(needs, goes_on)) return cell::keep(block, kept, sums);
      const int beyond = plan.across.at(block, thread / step_quads).beyond;
      HIPBLIT_EACH(i, 4 * Channels) sums.lane[i] += multiply_short(outside.code[i / 4], beyond);
    }
    HIPBLIT_EACH(i, 4 * Channels) sums.lane[i] >>= weight_bits;
    HIPBLIT_EACH(c, Channels)
      block.put(place + c * vector_bytes, as_samples(saturated_bytes(sums.template part<4>(c))));
  }
};

/// A thread has four entries of the strip, in resized lines that are evenly spaced. Neighbours are
/// side by side in a row of the canvas.
template <int Channels, class Block>
struct second_pass {
  using cell = cells<Channels, Block>;

  static constexpr uint32_t is_in_row = 16, has_pairs = is_in_row | 15;

  int next;      ///< the first of its lines that it has not written
  int place;     ///< of its filtered cells
  address to;    ///< of its first entry, in the resized image's first line
  uint32_t has;  ///< a bit for each entry that is visible, and `is_in_row`

  HIPBLIT_INLINE static second_pass of(const sweep_plan& plan, int thread) {
    const auto [line, group] =
        digits_of(thread, plan.is_vertical_first ? 4 : 0, plan.width_bits - 2);
    const int first = plan.across.start + 2 * group;
    const uint32_t visible = bits_where<4>(
        [&](int i) { return plan.across.axis.visible.has(first + plan.entry_in_cell(i)); });
    return {plan.resized.first + line, renewed(plan.filtered + group * plan.group_bytes),
            plan.origin + wide_product(2 * group, plan.entry_step),
            visible | (plan.is_vertical_first ? 0 : is_in_row)};
  }

  /// Writes those of the `held` lines that end in a step, and starts on the next. That leaves the
  /// step's last quad to the next step, so a short window is never left open. The table has weights
  /// from quad `from` on.
  template <class To>
  HIPBLIT_INLINE void run(const Block& block, const canvas& out, span held, int line, int from,
                          bool overhangs) {
    HIPBLIT_ROLLED
    while (next < held.end) {
      sweep_plan plan = sweep_plan::read(block);
      const window_table::window taps = plan.along.at(block, next - held.first);
      const bool ends = taps.end <= line + step_quads;
      const span quads{line - 1, line + step_quads - (ends ? 0 : 1)};
      if (taps.first >= quads.end) return;
      // Steps take turns between two sets of sums, since a later window may have the same slot.
      const auto slot = [&](int of_line) {
        const int number = (next & (most_open_windows - 1)) * 2 + (of_line >> 2 & 1);
        return place + (1 + step_quads + number) * cell::bytes;
      };
      auto sums = cell::weigh(
          block, plan.along.cells_of(next - held.first, taps, quads, from, place, cell::bytes),
          cell::at(block, taps.first < quads.first ? slot(line) : plan.halves));
      if (!ends) return cell::keep(block, slot(line + step_quads), sums);

      plan = sweep_plan::read(block);
      if (overhangs) {
        const int first = (place - plan.filtered) / plan.group_bytes * 2;
        HIPBLIT_EACH(i, 4 * Channels) {
          const int at = plan.outside + 4 * (first + plan.entry_in_cell(i % 4));
          sums.lane[i] +=
              multiply_short(to_int(byte_of(block.template get<uint32_t>(at), i / 4)), taps.beyond);
        }
      }
      pixel_codes pixels[4];
      HIPBLIT_EACH(i, 4 * Channels)
        pixels[i % 4].code[i / 4] = clamped_to_byte(sums.lane[i] >> weight_bits);
      renew(has);  // or each of its bits would hold a register throughout
      const pixel_pair pair{to + wide_product(next, plan.line_step), plan.entry_step, has,
                            has == has_pairs ? out.pairs : pairing::none};
      out.write<To, Channels>(block, pair, pixels, plan.half_step);
      next += plan.line_threads;
    }
  }
};

}  // namespace hipblit::detail
