#pragma once

// Why a call gets its kernel is all in this folder. The choice is a pure function of a job and a
// tuning row. It is made for each run, because alignment takes part.

#include <cstdint>

#include "hipblit/detail/kernels/strips/strip_layout.hpp"

namespace hipblit::detail {

enum class route {
  nothing,
  // Kernels.
  buffer_copy,
  strips,  ///< the runs or the direct engine, as the layout says
  box_tiles,
  concat_tiles,
  // Cuts, whose pieces are chosen for in turn.
  cut_list,      ///< evenly
  cut_border,    ///< into the slabs round a source that is in place
  cut_wrap,      ///< where the outermost border wraps round
  cut_in_two,    ///< to fit 32 bits
  cut_elements,  ///< each one's bytes, in halves
};

struct choice {
  route way = route::nothing;
  double nanoseconds = 0;   ///< expected
  std::int64_t pieces = 1;  ///< of a list that is cut
  int folded = 0;           ///< axes that count as part of a row of concat_tiles
  strip_layout layout = {};
  bool short_table = false;
};

enum class op_kind { moves, converts, looks_up_codes };

/// What the choice needs to know of a transform.
struct op_facts {
  op_kind kind = op_kind::moves;
  bool any_types = false;     ///< they are known only at run time
  bool needs_strips = false;  ///< it shares a launch with another job
  bool needs_direct = false;  ///< that job is the direct engine's, so this must be too

  [[nodiscard]] constexpr bool moves() const { return kind == op_kind::moves; }
  /// Run-time types do without, since they would take long to compile.
  [[nodiscard]] constexpr bool has_squares() const { return moves() || (converts() && !any_types); }
  [[nodiscard]] constexpr bool converts() const { return kind == op_kind::converts; }
};

}  // namespace hipblit::detail
