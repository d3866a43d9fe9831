#pragma once

#include <cstdint>
#include <type_traits>

#include "hipblit/status.hpp"

namespace hipblit {

/// The order of an image's axes. Both also take a plain HW image.
enum class layout {
  nhwc,  ///< HWC or NHWC: channels interleaved
  nchw,  ///< CHW or NCHW: one plane for each channel
};

/// Pixels added on each side of an image. A negative margin crops.
struct margins {
  std::int64_t top, bottom, left, right;

  /// All four are stated, as integers of any types.
  template <class Top, class Bottom, class Left, class Right>
  constexpr margins(Top top_rows, Bottom bottom_rows, Left left_columns, Right right_columns)
      : top(widen(top_rows)),
        bottom(widen(bottom_rows)),
        left(widen(left_columns)),
        right(widen(right_columns)) {}

 private:
  template <class Integer>
  static constexpr std::int64_t widen(Integer value) {
    static_assert(std::is_integral_v<Integer>, "hipblit: margins are integers");
    return static_cast<std::int64_t>(value);
  }
};

namespace detail {

constexpr bool is_layout(layout order) { return order == layout::nhwc || order == layout::nchw; }

/// Where an image's axes are; -1 for one that it lacks.
struct image_axes {
  int batch, height, width, channel;

  static constexpr bool accepts(int rank) { return rank >= 2 && rank <= 4; }
  static constexpr const char* bad_rank = "has rank {}, but an image has 2, 3 or 4 axes";

  static status validate(label name, layout order, int rank) {
    if (!is_layout(order))
      return failure(errc::invalid_argument, "{} is not a layout", static_cast<int>(order));
    if (accepts(rank)) return {};
    return failure(errc::shape_mismatch, "{} {}", name,
                   failure(errc::shape_mismatch, bad_rank, rank).message());
  }

  static constexpr image_axes of(layout order, int rank) {
    const int batch = rank == 4 ? 0 : -1;
    if (rank == 2) return {batch, 0, 1, -1};
    if (order == layout::nhwc) return {batch, rank - 3, rank - 2, rank - 1};
    return {batch, rank - 2, rank - 1, rank - 3};
  }
};

}  // namespace detail
}  // namespace hipblit
