#pragma once

// Cuts a batch of a join's pieces to the table that a kernel's arguments hold.

#include <cstdint>

#include "hipblit/detail/kernels/join_batch.hpp"

namespace hipblit::detail {

// Kernel arguments cost launch time, so a few pieces get a small table.
inline constexpr int few_table_words = 96;
inline constexpr int many_table_words = 940;

/// Calls `launch_part(part, type_identity<Kernel>)` for parts of a batch that each fit the table of
/// a `Kernel`. They are of even length, so that no launch is left with a sliver.
template <class Kernel, class Executor, class F>
status launch_in_parts(const Executor& executor, join_batch part, std::int64_t pieces,
                       F launch_part) {
  const int capacity =
      lesser(join_batch::capacity<Kernel>(part.shape), executor.tuned().limits.table_entries);
  if (pieces > capacity) executor.expect_several_launches();
  for (part.end = part.begin; pieces > 0; part.begin = part.end) {
    std::int64_t wanted = divide_up(pieces, divide_up(pieces, capacity));
    for (pieces -= wanted; wanted > 0; ++part.end) {
      if (part.shape.extent(part.end) > 0) --wanted;
    }
    HIPBLIT_TRY(launch_part(part, type_identity<Kernel>{}));
  }
  return {};
}

/// The same, with the kernel of few entries if that is enough.
template <class Few, class Many, class Executor, class F>
status launch_in_tables(const Executor& executor, const join_batch& batch, std::int64_t pieces,
                        F launch_part) {
  return pieces <= join_batch::capacity<Few>(batch.shape)
             ? launch_in_parts<Few>(executor, batch, pieces, launch_part)
             : launch_in_parts<Many>(executor, batch, pieces, launch_part);
}

}  // namespace hipblit::detail
