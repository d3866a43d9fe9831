#pragma once

// Names for the ways through the kernels, read from their arguments.

#include <hipblit/hipblit.hpp>
#include <set>
#include <string>

namespace test {

using path_set = std::set<std::string>;

template <class Body>
void note_paths(const Body& /*body*/, path_set& paths) {
  paths.insert(Body::name);
}

template <class Index, class Op>
void note_paths(const hipblit::detail::bordered_rows_kernel<Index, Op>& body, path_set& paths) {
  const std::string rows = sizeof(Index) == 4 ? "rows32 " : "rows64 ";
  paths.insert(rows + (body.even_threads > 0 ? "even" : "gathered"));
  if (Op::converts) paths.insert(rows + "converting");
  if (body.parts[1].end > 0)
    paths.insert(rows +
                 (body.writer.mode == hipblit::border::constant ? "constant side" : "copied side"));
  if (body.writer.constant.plane_words > 0) paths.insert("rows constant by plane");
  for (const auto& part : body.parts) {
    if (part.end - part.begin > 32 * part.threads.value - 32 && part.threads.value > 8)
      paths.insert("rows several chunks");
  }
}

template <int Words, class Op>
void note_paths(const hipblit::detail::concat_rows_kernel<Words, Op>& body, path_set& paths) {
  paths.insert(Words < 200 ? "join_rows few" : "join_rows many");
  paths.insert(body.splitting ? "join_rows split" : "join_rows concat");
  paths.insert(body.pieces.even ? "join_rows equal" : "join_rows searched");
  if (Op::converts) paths.insert("join_rows converting");
  if (body.run_bytes > 0) paths.insert("join_rows stacked");
}

inline void note_paths(const hipblit::detail::join_tiles_kernel& body, path_set& paths) {
  paths.insert("join_tiles unit " + std::to_string(body.shuffle.unit));
  paths.insert(body.splitting ? "join_tiles split" : "join_tiles concat");
  if (body.groups.value > 1) paths.insert("join_tiles groups");
}

inline void note_paths(const hipblit::detail::repack_kernel& body, path_set& paths) {
  paths.insert("repack unit " + std::to_string(body.shuffle.unit));
  paths.insert(body.dst_pitch == body.dst_bytes ? "repack flushed" : "repack direct");
  if (body.plane_rows.value == 1) paths.insert("repack by row");
  if (body.plane_rows.value > 1)
    paths.insert(body.tile_rows > body.plane_rows.value ? "repack planes" : "repack strip");
  if (body.mode == hipblit::border::wrap && body.tile_rows < body.plane.rows &&
      body.plane_rows.value > body.plane.rows)
    paths.insert(body.plane.direction > 0 ? "repack ring" : "repack flipped ring");
  if (body.constant_bytes > 0)
    paths.insert(body.plane.row_bytes == 0 ? "repack fill" : "repack constant");
}

inline std::string path_of(const hipblit::detail::strands& work) {
  return " unit " + std::to_string(work.unit) + (work.depth > 1 ? " deep" : "");
}

inline void note_paths(const hipblit::detail::direct_copy_kernel& body, path_set& paths) {
  paths.insert("columns" + path_of(body.work));
  if (body.keep_interior) paths.insert("columns in place");
  if (body.fill_only) paths.insert("columns fill");
}

template <int Words>
void note_paths(const hipblit::detail::direct_concat_kernel<Words>& body, path_set& paths) {
  paths.insert(Words < 200 ? "join_columns few" : "join_columns many");
  paths.insert(body.splitting ? "join_columns split" : "join_columns concat");
  paths.insert(body.pieces.even ? "join_columns equal" : "join_columns searched");
  if (body.work.full_threads < body.work.threads) paths.insert("join_columns short strands");
}

inline void note_paths(const hipblit::detail::transpose_kernel& body, path_set& paths) {
  paths.insert("transpose unit " + std::to_string(body.shuffle.unit));
  paths.insert(body.down_a ? "transpose down a" : "transpose down b");
  if (body.overhang > 0) paths.insert("transpose overhang");
}

/// All that the operations can take.
inline path_set all_paths() {
  return {"linear",
          "rows32 converting",
          "rows64 converting",
          "join_rows converting",
          "rows32 even",
          "rows32 gathered",
          "rows32 constant side",
          "rows32 copied side",
          "rows64 even",
          "rows64 gathered",
          "rows64 constant side",
          "rows64 copied side",
          "rows constant by plane",
          "rows several chunks",
          "ragged",
          "columns unit 1",
          "columns unit 1 deep",
          "columns unit 2",
          "columns unit 2 deep",
          "columns unit 4",
          "columns unit 4 deep",
          "columns unit 8",
          "columns unit 8 deep",
          "columns unit 16",
          "columns in place",
          "columns fill",
          "join_columns few",
          "join_columns many",
          "join_columns split",
          "join_columns concat",
          "join_columns equal",
          "join_columns searched",
          "join_columns short strands",
          "join_rows equal",
          "join_rows searched",
          "join_rows few",
          "join_rows many",
          "join_rows split",
          "join_rows concat",
          "join_rows stacked",
          "join_tiles unit 1",
          "join_tiles unit 2",
          "join_tiles unit 4",
          "join_tiles split",
          "join_tiles concat",
          "join_tiles groups",
          "repack unit 1",
          "repack unit 2",
          "repack unit 4",
          "repack flushed",
          "repack direct",
          "repack by row",
          "repack planes",
          "repack strip",
          "repack ring",
          "repack flipped ring",
          "repack fill",
          "repack constant",
          "transpose unit 1",
          "transpose unit 2",
          "transpose unit 4",
          "transpose down a",
          "transpose down b",
          "transpose overhang",
          "batch_reset",
          "batch_groups",
          "batch_shares"};
}

}  // namespace test
