#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/runs/buffer_batch.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// The list's group field must hold the number of groups.
inline constexpr std::int64_t max_batch_count = std::int64_t{1} << 31;

/// Groups are made as large as leaves about this many, or fewer on a smaller device.
inline constexpr std::int64_t most_wanted_groups = 1 << 15;

/// The counters, room to align them, and a list item for every group under any tuning.
constexpr std::int64_t batch_scratch_bytes(std::int64_t count) {
  return count == 0 ? 0
                    : batch_list::header_bytes + 8 +
                          batch_list::item_bytes *
                              lesser(count, 2 * most_wanted_groups + count / block_threads + 1);
}

template <class Executor>
status launch_copy_batch(const Executor& executor, address dsts, address srcs, address sizes,
                         std::int64_t count, address scratch) {
  if (count == 0) return {};
  const int resident = executor.tuned().resident_blocks;
  const std::int64_t wanted = lesser(8 * std::int64_t{resident}, most_wanted_groups);
  const batch_groups groups{dsts, srcs, sizes, count,
                            to_int(lesser(floor_power_of_two(count / wanted), block_threads))};
  const batch_list list{(scratch + 7) & ~address{7}};
  const std::int64_t group_count = divide_up(count, groups.group_size);

  // One slow block matters little among many, and a lot among few.
  const int quota = (group_count < resident ? 2 : 8) * batch_list::share_slots;
  executor.expect_several_launches();
  HIPBLIT_TRY(launch(executor, batch_reset_kernel{list, resident}, 1));
  HIPBLIT_TRY(launch(executor, batch_groups_kernel{groups, list, quota}, group_count,
                     batch_groups::shared_bytes));
  return launch(executor, batch_shares_kernel{groups, list}, resident, batch_groups::shared_bytes);
}

}  // namespace hipblit::detail
