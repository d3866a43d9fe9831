#pragma once

// copy_batch. A block takes a group of entries, numbers all their vectors, and deals those to its
// threads, so that tiny entries share a block. A group too large for one block is put on a list
// instead, and a second kernel deals the listed groups to all blocks in small shares.

#include "hipblit/detail/device/buffer_copy.hpp"

namespace hipblit::detail {

/// The caller's three arrays, cut into groups.
struct batch_groups {
  static_assert(sizeof(void*) == 8, "hipblit needs a 64-bit platform");

  /// The most slots in one `copy`, so that it can count in 32 bits.
  static constexpr int max_window = 1 << 20;

  // Shared memory: two cells of 64 bits, then columns of one for each entry of the group. Small
  // groups take little, which lets more blocks share an AMD compute unit.
  enum : int { total_cell = 0, spare_cell = 8, first_cell = 16 };
  enum column {
    dst_column,
    src_column,
    size_column,
    slots_column,
    partial_column,
    key_column,
    columns
  };

  address dsts, srcs, sizes;
  int64_t count;
  int group_size;  ///< a power of two, at most block_threads

  [[nodiscard]] int shared_bytes() const { return cell(columns, 0); }

  /// Reads a group, to be copied from its slot `begin`. Returns how many slots there are from
  /// there.
  template <class Block>
  HIPBLIT_INLINE int64_t read(const Block& block, int64_t group, int64_t begin) const {
    each_entry(block, [&](int i) {
      const int64_t entry = group * group_size + i;
      const auto fetch = [&](address array) {
        return entry < count ? block.template load<int64_t>(array + entry * 8) : 0;
      };
      const address dst = fetch(dsts);
      const address src = fetch(srcs);
      const int64_t size = fetch(sizes);
      block.put(cell(dst_column, i), dst);
      block.put(cell(src_column, i), src);
      block.put(cell(size_column, i), size);
      block.put(cell(slots_column, i), size > 0 && dst != src ? vectors_touched(size, dst) : 0);
    });

    // A running total in two rounds: within each sixteen, then across them.
    each_entry(block, [&](int i) {
      block.put(cell(partial_column, i), sum(block, slots_column, i & ~15, i + 1, 1));
    });
    each_entry(block, [&](int i) {
      const int64_t end =
          get(block, partial_column, i) + sum(block, partial_column, 15, i & ~15, 16) - begin;
      if (i == group_size - 1) block.put(total_cell, end);

      // An entry that starts long before the window is cut to start just before it.
      const int64_t start = end - get(block, slots_column, i);
      const int64_t cut = greater(-2 - start, 0) * vector_bytes;
      block.put(cell(dst_column, i), get(block, dst_column, i) + cut);
      block.put(cell(src_column, i), get(block, src_column, i) + cut);
      block.put(cell(size_column, i), to_int(clamped(get(block, size_column, i) - cut, 0,
                                                     2 * max_window * vector_bytes)));
      block.put(key(i), to_int(clamped(start, -2, max_window)));
    });
    return block.template get<int64_t>(total_cell);
  }

  /// Copies so many slots of what was read last.
  template <class Block>
  HIPBLIT_INLINE void copy(const Block& block, int slot_count) const {
    block.threads([&](int thread) {
      HIPBLIT_ROLLED
      for (int slot = thread; slot < slot_count; slot += block_threads) {
        int i = 0;  // a binary search, which the group's size being a power of two unrolls
        HIPBLIT_UNROLL
        for (int step = block_threads / 2; step > 0; step /= 2) {
          if (step < group_size && block.template get<int>(key(i + step)) <= slot) i += step;
        }
        copy_slot(block, get(block, dst_column, i), get(block, src_column, i),
                  block.template get<int>(cell(size_column, i)),
                  slot - block.template get<int>(key(i)));
      }
    });
  }

 private:
  [[nodiscard]] HIPBLIT_INLINE int cell(column which, int i) const {
    return first_cell + (which * group_size + i) * 8;
  }
  /// Where an entry's first slot is, counted from the window's.
  [[nodiscard]] HIPBLIT_INLINE int key(int i) const { return cell(key_column, 0) + 4 * i; }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE int64_t get(const Block& block, column which, int i) const {
    return block.template get<int64_t>(cell(which, i));
  }

  template <class Block>
  [[nodiscard]] HIPBLIT_INLINE int64_t sum(const Block& block, column which, int begin, int end,
                                           int step) const {
    int64_t total = 0;
    HIPBLIT_ROLLED
    for (int i = begin; i < end; i += step) total += get(block, which, i);
    return total;
  }

  template <class Block, class Phase>
  HIPBLIT_INLINE void each_entry(const Block& block, Phase phase) const {
    block.threads([&](int thread) {
      if (thread < group_size) phase(thread);
    });
    block.barrier();
  }
};

/// The list of large groups, in scratch memory: two counters, then an item for each group. The
/// first counter holds both the list's shares and its length, so one atomic addition keeps it
/// sorted. An item holds the shares before it and its group, in the same way.
struct batch_list {
  static constexpr int group_bits = 24;
  static constexpr int header_bytes = 16;
  static constexpr int item_bytes = 8;
  static constexpr int share_slots = 4 * block_threads;

  address at;

  HIPBLIT_INLINE static int64_t pack(int64_t shares, int64_t groups) {
    return (shares << group_bits) + groups;
  }
  HIPBLIT_INLINE static int64_t shares(int64_t both) { return both >> group_bits; }
  HIPBLIT_INLINE static int groups(int64_t both) { return to_int(both & (pack(1, 0) - 1)); }

  [[nodiscard]] HIPBLIT_INLINE address listed() const { return at; }
  [[nodiscard]] HIPBLIT_INLINE address shares_taken() const { return at + 8; }
  [[nodiscard]] HIPBLIT_INLINE address item(int i) const {
    return at + header_bytes + int64_t{i} * item_bytes;
  }
};

struct batch_reset_kernel {
  static constexpr const char* name = "batch_reset";

  batch_list list;
  int64_t share_blocks;  ///< each starts with the share of its own number

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.threads([&](int thread) {
      if (thread != 0) return;
      block.store(list.listed(), int64_t{0});
      block.store(list.shares_taken(), share_blocks);
    });
  }
};

/// A block for each group.
struct batch_groups_kernel {
  static constexpr const char* name = "batch_groups";

  batch_groups groups;
  batch_list list;
  int quota;  ///< the most slots that a block copies itself

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    const int64_t slot_count = groups.read(block, block.index, 0);
    if (slot_count <= quota) return groups.copy(block, to_int(slot_count));
    block.await_launches();
    block.threads([&](int thread) {
      if (thread != 0) return;
      const int64_t before = block.fetch_add(
          list.listed(), batch_list::pack(divide_up(slot_count, batch_list::share_slots), 1));
      block.store(list.item(batch_list::groups(before)),
                  batch_list::pack(batch_list::shares(before), block.index));
    });
  }
};

/// A fixed number of blocks, which each take the next share that is left. That keeps them all busy
/// to the end, and close together in memory.
struct batch_shares_kernel {
  static constexpr const char* name = "batch_shares";

  batch_groups groups;
  batch_list list;

  template <class Block>
  HIPBLIT_INLINE void operator()(const Block& block) const {
    block.await_launches();
    const int64_t listed = block.load_recent(list.listed());
    const auto item_at = [&](int i) { return block.load_recent(list.item(i)); };
    HIPBLIT_ROLLED
    for (int64_t share = block.index; share < batch_list::shares(listed);
         share = block.template get<int64_t>(batch_groups::spare_cell)) {
      int found = 0;  // the last item that starts at or before the share
      HIPBLIT_ROLLED
      for (int count = batch_list::groups(listed); count > 1; count -= count >> 1) {
        if (batch_list::shares(item_at(found + (count >> 1))) <= share) found += count >> 1;
      }
      const int64_t item = item_at(found);
      const int64_t slot_count =
          groups.read(block, batch_list::groups(item),
                      (share - batch_list::shares(item)) * batch_list::share_slots);
      block.threads([&](int thread) {
        if (thread == 0)
          block.put(batch_groups::spare_cell, block.fetch_add(list.shares_taken(), 1));
      });
      groups.copy(block, to_int(lesser(slot_count, batch_list::share_slots)));
      block.barrier();
    }
  }
};

}  // namespace hipblit::detail
