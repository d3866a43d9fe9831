#pragma once

// Pillow's and PyTorch's resizes: a pass that rounds to bytes, and then one along the other axis.
// A block sweeps along a strip of the resized image, sixteen source lines at a step:
//
//     frame  --stage-->  staged  --across-->  filtered  --along-->  canvas
//
// Lines are rows if the horizontal pass is first, and otherwise columns. In shared memory a word is
// a quad of one channel along the next pass, and a cell has four such lines of each channel. So
// both passes are the same sum, over a window's cells. A window that goes on past the cells at hand
// leaves its sums in shared memory, and so any ratio takes time in proportion to its pixels.

#include "hipblit/detail/resample/resample_work.hpp"
#include "hipblit/detail/resample/sweep_phases.hpp"

namespace hipblit::detail {

template <class Op, int Channels>
struct resize_antialiased_kernel : resample_work<Op, Channels> {
  static constexpr const char* name = "resize_antialiased";
  static constexpr int least_length = 16, most_length = max_side, unit_blocks = 11;

  [[nodiscard]] tile_needs needs(const picture& image, int most_bytes) const {
    const sweep_plan whole = plan_for(image, most_bytes);
    return {whole.grid().strips, whole.along.axis.visible.size(),
            this->boxes.data != 0 ? most_bytes : whole.end};
  }

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    constexpr int planner = block_threads - 1;  // it has the least of the canvas's table to fill
    this->with_picture(block, [&](const picture& image, int number) HIPBLIT_INLINE_LAMBDA {
      block.threads([&](int thread) {
        // As the plan's first member. Clang would copy a whole struct through scratch memory.
        const auto words = bit_cast<lane_group<uint32_t, sizeof(picture) / 4>>(image);
        if (thread == planner) block.put(0, words.from([&](int i) { return words.lane[i]; }));
      });
      HIPBLIT_ROLLED
      for (;; number += this->item_blocks.value) {
        block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
          if (thread != planner) return;
          sweep_plan made = plan_for(sweep_plan::read(block).image, this->shared_bytes);
          made.take_tile(this->out, number, this->item_blocks.value);
          block.put(0, made);
        });
        block.barrier();
        if (uniform(sweep_plan::read(block).lines.size()) > 0) sweep(block);
        if (uniform(sweep_plan::read(block).is_last) != 0) return;
        block.barrier();
      }
    });
  }

 private:
  template <class Block>
  struct thread_state {
    staging<Channels, Block> stage;
    first_pass<Channels, Block> across;
    second_pass<Channels, Block> along;
  };

  [[nodiscard]] HIPBLIT_INLINE sweep_plan plan_for(const picture& image, int limit) const {
    return sweep_plan::of(image, this->way, cell_bytes_for(Channels), this->out.table_end, limit);
  }

  template <class Block>
  HIPBLIT_INLINE void sweep(const Block& block) const {
    auto states = block.template registers<thread_state<Block>>();
    span held = sweep_plan::read(block).lines_held_from(0);
    block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
      const sweep_plan plan = sweep_plan::read(block);
      auto& [stage, across, along] = states[thread];
      stage = stage.of(plan, thread), across = across.of(plan, thread);
      along = along.of(plan, thread);
      start_strip(block, thread, plan);
      fill_windows(block, thread, held);
    });
    block.barrier();

    const sweep_plan plan = sweep_plan::read(block);
    const auto one = plan.across.at(block, 0), other = plan.across.at(block, plan.width() - 1);
    const span strip{uniform(lesser(one.first, other.first)), uniform(greater(one.end, other.end))};
    const int chunk_quads = uniform(plan.chunk_quads), end = uniform(plan.lines.end);
    const bool has_chunks = strip.size() > chunk_quads || uniform(plan.across.room.is_whole) == 0;
    const bool holds_weights = uniform(plan.along.room.is_whole) != 0;
    bool needs_weights = true, has_moved = true, is_filtered = false;
    HIPBLIT_ROLLED
    for (int line = uniform(plan.lines.first), moves_at = 0; line < end;) {
      if (has_moved) moves_at = first_step_past(block, held);
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        if (has_moved || !holds_weights)
          table_of(block, held)
              .fill_weights(block, thread, held.size(), {line - 1, line + step_quads});
      });
      if (is_filtered) block.barrier();
      HIPBLIT_ROLLED
      for (span chunk{strip.first, 0}; !is_filtered; chunk.first = chunk.end) {
        chunk.end = lesser(chunk.first + chunk_quads, strip.end);
        block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
          states[thread].stage.run(block, {line, end}, chunk);
          if (needs_weights) states[thread].across.start_chunk(block, thread, chunk);
        });
        block.barrier();
        block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
          states[thread].across.run(block, thread, chunk.first == strip.first, this->out.border);
        });
        block.barrier();
        needs_weights = has_chunks;
        is_filtered = chunk.end == strip.end;
      }
      block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA {
        auto& [stage, across, along] = states[thread];
        along.template run<decltype(Op::to)>(block, this->out, held, line,
                                             holds_weights ? 0 : line - 1,
                                             has_bit(across.needs, across.overhangs));
      });

      // If the step reaches past the table, that moves on and the second pass is taken again.
      has_moved = is_filtered = line >= moves_at;
      if (has_moved || !holds_weights) block.barrier();
      if (has_moved) {
        held = sweep_plan::read(block).lines_held_from(held.end - most_open_windows);
        block.threads([&](int thread) HIPBLIT_INLINE_LAMBDA { fill_windows(block, thread, held); });
        block.barrier();
      } else {
        line += step_quads;
      }
    }
  }

  template <class Block>
  HIPBLIT_INLINE void start_strip(const Block& block, int thread, const sweep_plan& plan) const {
    if (thread < 4 * Channels) block.put(plan.halves + 4 * thread, +half_weight);
    if (thread >= plan.width()) return;
    // What the first pass would make of a line that is outside the frame.
    const int total = plan.across.fill_window(block, thread, plan.image.overhangs);
    block.put(plan.outside + 4 * thread, saturated_bytes(lane_group<int, 4>::from([&](int c) {
                return (half_weight + this->out.border.code[c] * total) >> weight_bits;
              })));
  }

  /// The second pass's, while it has the resized lines that are `held`.
  template <class Block>
  HIPBLIT_INLINE static window_table table_of(const Block& block, span held) {
    window_table table = sweep_plan::read(block).along;
    table.start = held.first;
    return table;
  }

  /// Later threads do this, so that the first can fill the strip's windows meanwhile.
  template <class Block>
  HIPBLIT_INLINE static void fill_windows(const Block& block, int thread, span held) {
    if (const int entry = thread - block_threads / 2; entry >= 0 && entry < held.size())
      table_of(block, held).fill_window(block, entry, sweep_plan::read(block).image.overhangs);
  }

  /// The first step that reaches the last line that is `held`, if the tile has more.
  template <class Block>
  HIPBLIT_INLINE static int first_step_past(const Block& block, span held) {
    const window_table::window last = table_of(block, held).at(block, held.size() - 1);
    const bool has_more = held.end < sweep_plan::read(block).resized.end;
    return uniform(has_more ? lesser(+last.end, last.first + 2) - step_quads : max_side);
  }
};

template <class Op, int Channels>
inline constexpr int register_budget<resize_antialiased_kernel<Op, Channels>> =
    Channels == 3 ? 64 : 128;

}  // namespace hipblit::detail
