#pragma once

#include <cstdint>
#include <cstring>

#include "hipblit/detail/kernels/runs/concat_rows.hpp"
#include "hipblit/detail/kernels/join_batch.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// `op_of(i)` gives what is done to the elements of piece `i`.
template <class Kernel, class Executor, class OpOf>
HIPBLIT_OUT_OF_LINE status launch_join_rows(const Executor& executor, const join_batch& batch,
                                            [[maybe_unused]] const OpOf& op_of) {
  const join& shape = batch.shape;
  const auto slots_of = [&](std::int64_t i, std::int64_t bytes) {
    return slots_for(bytes, batch.dst(i), batch.dst_stride_bits(i));
  };

  Kernel body{};
  batch.start(body);
  body.whole = shape.place_of(batch.begin, batch.whole);
  std::int64_t run_slots = 0;
  if (shape.stacked) {
    batch.for_each(
        [&](std::int64_t i) { run_slots = greater(run_slots, slots_of(i, shape.run_bytes)); });
    body.run_bytes = to_int(shape.run_bytes);
    body.run_stride = to_int(shape.whole.strides[shape.axis]);
    body.run_slots = divider<int>(run_slots);
  }
  batch.for_each([&](std::int64_t i) {
    batch.append(body.pieces, i, 0, shape.stacked ? shape.extent(i) : batch.width(i));
    body.pieces.give_last_slots(shape.stacked ? shape.extent(i) * run_slots
                                              : slots_of(i, batch.width(i)));
    if constexpr (Kernel::op_words > 0) {
      const auto op = op_of(i);
      std::memcpy(&body.pieces.word[body.pieces.count * body.pieces.entry_words - Kernel::op_words],
                  &op, sizeof op);
    }
  });
  body.pieces.prepare_to_find(piece_fields::first_slot);
  body.row_slots = divider<int>(body.pieces.get(body.pieces.count, piece_fields::first_slot));
  body.slot_count = to_int(body.row_slots.value * shape.rows());
  return launch(executor, body, divide_up(body.slot_count, block_threads));
}

}  // namespace hipblit::detail
