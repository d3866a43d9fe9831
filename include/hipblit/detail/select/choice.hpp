#pragma once

// Why a call gets its kernel is all in this folder. Each `choose` is a pure function of simplified
// copies and a tuning row. It is called for each run, because alignment takes part.

#include <cstdint>

#include "hipblit/detail/backend/tuning.hpp"

namespace hipblit::detail {

enum class route {
  nothing,
  // Kernels for one copy; box_tiles also takes a list of equal ones.
  buffer_copy,
  bordered_rows,
  bordered_rows_64,  ///< with 64-bit indices
  direct_copy,
  direct_convert,
  box_tiles,
  crop_rows,
  crop_rows_64,
  // Kernels for a list.
  concat_rows,
  direct_concat,
  concat_tiles,
  ragged_rows,
  // Cuts, whose pieces are chosen for in turn.
  cut_border,     ///< into its slabs
  cut_wrap,       ///< where the outermost border wraps round
  cut_channels,   ///< in halves
  cut_elements,   ///< each one's bytes, in halves
  cut_outermost,  ///< the axis of the largest stride, in halves
  cut_longest,    ///< the axis that covers the most bytes on either side, in halves
  cut_list,       ///< evenly
};

struct choice {
  route way;
  std::int64_t pieces = 1;  ///< of a list that is cut
  bool overlap = false;     ///< the pieces' launches may run at once; otherwise in stream order
  bool short_table = false;
};

/// What the choice needs to know of an `Op`.
struct op_facts {
  bool converts = false;
  bool has_tables = false;  ///< in shared memory, one for each part
  int words = 0;            ///< in each part's entry
  int max_channels = INT32_MAX;
  bool any_types =
      false;  ///< known only at run time; direct_convert then stands in for 64-bit rows

  /// For such types. Tiles for 8 bytes would add a quarter to the time that they take to compile.
  static constexpr bool has_tiles_for(std::int64_t dst_bytes, std::int64_t src_bytes) {
    return dst_bytes < 8 && src_bytes < 8;
  }
};

/// The short-row rule: whether threads that each write a chunk would spend their time on the ends
/// of runs. `aligned` says that every run is whole aligned chunks.
inline bool is_short_run(std::int64_t bytes, bool aligned, const tuning& tuned) {
  return bytes < (aligned ? tuned.short_aligned_run_bytes : tuned.short_run_bytes);
}

}  // namespace hipblit::detail
