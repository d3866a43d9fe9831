#pragma once

#include <cstdint>

#include "hipblit/detail/kernels/tiles/join_tiles.hpp"
#include "hipblit/detail/kernels/join_batch.hpp"
#include "hipblit/detail/kernels/launcher.hpp"

namespace hipblit::detail {

/// Packs a batch's pieces into groups that fit a tile, and cuts up any piece too wide for one.
class join_tiler {
 public:
  HIPBLIT_OUT_OF_LINE join_tiler(const join_batch& batch, const tuning& tuned)
      : batch_(batch),
        shape_(batch.shape),
        next_(batch.begin),
        capacity_(
            lesser(join_batch::capacity<join_tiles_kernel>(shape_), tuned.limits.table_entries)),
        alignment_bits_(batch.alignment_bits()) {
    const std::int64_t row_bytes = batch.row_bytes();
    std::int64_t piece_steps = 0;
    batch.for_each([&](std::int64_t i) {
      piece_steps += greater(batch.width(i), magnitude(piece_layout(i, batch.width(i)).step));
    });
    budget_ = tile_budget(tuned.tile_bytes, row_bytes * shape_.rows(), tuned);
    const std::int64_t step = greater(piece_steps, magnitude(whole_layout(row_bytes).step));
    // Whole rows, since the whole is then one run, unless that leaves too few to follow.
    const std::int64_t rows = budget_ / step >= 16 ? budget_ / step : 32;
    tile_rows_ = lesser(round_tile_rows(rows), shape_.outer[0].extent);
    skip_finished();
  }

  [[nodiscard]] bool done() const { return next_ == batch_.end; }

  /// Launches as many of the remaining pieces as one table holds.
  template <class Executor>
  HIPBLIT_OUT_OF_LINE status launch_some(const Executor& executor) {
    join_tiles_kernel body{};
    batch_.start(body);
    body.whole = shape_.place_of(next_, batch_.whole) + offset_;
    int groups = 0;
    group most{};
    std::int64_t whole_image = 0;
    while (!done() && body.pieces.count < capacity_) {
      const group added = add_group(body.pieces);
      body.group_start[++groups] = static_cast<std::uint8_t>(body.pieces.count);
      most = {greater(most.entries, added.entries), greater(most.width, added.width),
              greater(most.images, added.images)};
      whole_image =
          greater(whole_image, whole_layout(added.width).image_bytes(tile_rows_, added.width));
    }
    const std::int64_t row_tiles = divide_up(shape_.outer[0].extent, tile_rows_);
    body.tile_rows = to_int(tile_rows_);
    body.groups = divider<int>(groups);
    body.row_tiles = divider<int>(row_tiles);
    body.piece_images = round_up((most.entries + 1) * join_tiles_kernel::panel_bytes, line_bytes);
    body.whole_image = round_up(to_int(body.piece_images + most.images), line_bytes);
    body.shuffle =
        shuffler::of(most.width, alignment_bits_, most.width <= 4 * std::int64_t{most.entries});
    return launch(executor, body, shape_.rows() / shape_.outer[0].extent * row_tiles * groups,
                  body.whole_image + line_bytes + whole_image);
  }

 private:
  struct group {
    int entries;
    std::int64_t width, images;
  };

  group add_group(join_tiles_kernel::table_type& table) {
    const std::int64_t widest = round_up(budget_ / tile_rows_, chunk_bytes);
    group added{};
    while (!done() && table.count < capacity_ && added.entries < join_tiles_kernel::max_group) {
      const std::int64_t bytes = lesser(batch_.width(next_) - offset_, widest);
      // An odd number of chunks, so that the pieces' images start in different banks.
      const std::int64_t chunks =
          piece_layout(next_, bytes).image_bytes(tile_rows_, bytes) / chunk_bytes | 1;
      const group grown{added.entries + 1, added.width + bytes,
                        added.images + chunks * chunk_bytes};
      if (added.entries > 0 && (grown.width > widest || grown.images > budget_ + budget_ / 4)) {
        break;
      }
      batch_.append(table, next_, offset_, bytes);
      table.give_last_slots(chunks);
      added = grown;
      offset_ += bytes;
      skip_finished();
    }
    return added;
  }

  void skip_finished() {
    for (; !done() && offset_ == batch_.width(next_); ++next_) offset_ = 0;
  }

  [[nodiscard]] panel_layout layout_of(const geometry& form, std::int64_t bytes,
                                       bool is_source) const {
    return panel_layout::of(to_int(form.strides[shape_.outer[0].axis]), to_int(bytes), is_source);
  }
  [[nodiscard]] panel_layout whole_layout(std::int64_t bytes) const {
    return layout_of(shape_.whole, bytes, shape_.splitting);
  }
  [[nodiscard]] panel_layout piece_layout(std::int64_t i, std::int64_t bytes) const {
    return layout_of(shape_.pieces[i].form, bytes, !shape_.splitting);
  }

  const join_batch& batch_;
  const join& shape_;
  std::int64_t next_;        ///< the first piece that is not yet in a table
  std::int64_t offset_ = 0;  ///< and how many bytes of its rows are
  int capacity_;
  std::int64_t alignment_bits_;
  std::int64_t budget_ = 0;
  std::int64_t tile_rows_ = 0;
};

template <class Executor>
HIPBLIT_OUT_OF_LINE status launch_join_tiles(const Executor& executor, const join_batch& batch) {
  for (join_tiler tiler(batch, executor.tuned()); !tiler.done();) {
    HIPBLIT_TRY(tiler.launch_some(executor));
  }
  return {};
}

}  // namespace hipblit::detail
