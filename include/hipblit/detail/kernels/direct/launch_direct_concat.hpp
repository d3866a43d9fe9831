#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/direct/direct_concat.hpp"
#include "hipblit/detail/kernels/join_batch.hpp"
#include "hipblit/detail/kernels/launcher.hpp"
#include "hipblit/detail/kernels/direct/launch_strands.hpp"

namespace hipblit::detail {

/// For a join that has rows, and is not stacked.
inline strand_shape column_shape(const join_batch& batch, const tuning& tuned) {
  const join& shape = batch.shape;
  const int unit = common_alignment(batch.alignment_bits(), chunk_bytes);
  const std::int64_t rows = shape.outer[shape.outer_rank - 1].extent;
  return strand_shape::of(unit, shape.rows() * batch.row_bytes() / (unit * rows), rows,
                          shape.widest, tuned);
}

template <class Kernel, class Executor>
HIPBLIT_OUT_OF_LINE status launch_join_columns(const Executor& executor, const join_batch& batch) {
  const join& shape = batch.shape;
  const strand_shape dealt = column_shape(batch, executor.tuned());
  Kernel body{};
  batch.start(body);
  batch.for_each([&](std::int64_t i) { batch.append(body.pieces, i, 0, batch.width(i)); });
  body.pieces.prepare_to_find(piece_fields::start);
  body.whole = {shape.place_of(batch.begin, batch.whole),
                dealt.row_step * body.rows.axis[shape.outer_rank - 1].stride};
  body.work = dealt.work;
  body.row_step = dealt.row_step;
  body.row_units = divider<int>(batch.row_bytes() / dealt.work.unit);
  return launch(executor, body, dealt.blocks());
}

}  // namespace hipblit::detail
