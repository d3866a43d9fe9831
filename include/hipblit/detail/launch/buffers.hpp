#pragma once

// Launches the kernels that copy plain buffers: one, or a batch of them.

#include <cstdint>

#include "hipblit/detail/device/buffer_batch.hpp"
#include "hipblit/detail/launch/launcher.hpp"

namespace hipblit::detail {

template <class Executor>
status launch_buffer_copy(const launcher<Executor>& on, address dst, address src, int64_t bytes) {
  return on.launch(buffer_copy_kernel{dst, src, bytes},
                   divide_up(vectors_touched(bytes, dst), block_threads));
}

/// The list's group field must hold the number of groups.
inline constexpr int64_t max_batch_count = int64_t{1} << 31;

/// Groups are made as large as leaves about this many, or fewer on a smaller device.
inline constexpr int64_t most_wanted_groups = 1 << 15;

/// The counters, room to align them, and a list item for every group under any tuning.
constexpr int64_t batch_scratch_bytes(int64_t count) {
  return count == 0 ? 0
                    : batch_list::header_bytes + 8 +
                          batch_list::item_bytes *
                              lesser(count, 2 * most_wanted_groups + count / block_threads + 1);
}

template <class Executor>
status launch_copy_batch(const launcher<Executor>& on, address dsts, address srcs, address sizes,
                         int64_t count, address scratch) {
  if (count == 0) return {};
  const int resident = on.tuned().resident_blocks();
  const int64_t wanted = lesser(8 * int64_t{resident}, most_wanted_groups);
  const batch_groups groups{dsts, srcs, sizes, count,
                            to_int(lesser(floor_power_of_two(count / wanted), block_threads))};
  const batch_list list{(scratch + 7) & ~address{7}};
  const int64_t group_count = divide_up(count, groups.group_size);

  // One slow block matters little among many, and a lot among few.
  const int quota = (group_count < resident ? 2 : 8) * batch_list::share_slots;
  // The later two call `await_launches` before they touch the list.
  HIPBLIT_TRY(on.overlapping(0, false).launch(batch_reset_kernel{list, resident}, 1));
  HIPBLIT_TRY(on.overlapping(1, false).launch(batch_groups_kernel{groups, list, quota}, group_count,
                                              groups.shared_bytes()));
  return on.overlapping(2, true).launch(batch_shares_kernel{groups, list}, resident,
                                        groups.shared_bytes());
}

}  // namespace hipblit::detail
