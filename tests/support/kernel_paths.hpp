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
void note_paths(const hipblit::detail::rows_kernel<Index, Op>& body, path_set& paths) {
  const std::string rows = sizeof(Index) == 4 ? "rows32 " : "rows64 ";
  paths.insert(rows + (body.even_threads > 0 ? "even" : "gathered"));
  if (body.parts[1].end > 0)
    paths.insert(rows +
                 (body.writer.mode == hipblit::border::constant ? "constant side" : "copied side"));
  if (body.writer.keep_interior) paths.insert("rows in place");
  if (body.writer.constant.plane_words > 0) paths.insert("rows constant by plane");
  for (const auto& part : body.parts) {
    if (part.end - part.begin > 32 * part.threads.value - 32 && part.threads.value > 8)
      paths.insert("rows several chunks");
  }
}

template <int Words, class Op>
void note_paths(const hipblit::detail::join_rows_kernel<Words, Op>& body, path_set& paths) {
  paths.insert(Words < 200 ? "join_rows few" : "join_rows many");
  paths.insert(body.splitting ? "join_rows split" : "join_rows concat");
  if (body.run_bytes > 0) paths.insert("join_rows stacked");
}

inline void note_paths(const hipblit::detail::join_tiles_kernel& body, path_set& paths) {
  paths.insert("join_tiles unit " + std::to_string(body.shuffle.unit));
  paths.insert(body.splitting ? "join_tiles split" : "join_tiles concat");
  if (body.groups.value > 1) paths.insert("join_tiles groups");
}

inline void note_paths(const hipblit::detail::repack_kernel& body, path_set& paths) {
  paths.insert("repack unit " + std::to_string(body.shuffle.unit));
  paths.insert(body.rows.axis[0].stride == body.dst_bytes ? "repack flushed" : "repack direct");
  if (body.placed_rows > 1) paths.insert("repack by row");
  if (body.has_constant) paths.insert(body.src_bytes == 0 ? "repack fill" : "repack constant");
}

inline void note_paths(const hipblit::detail::transpose_kernel& body, path_set& paths) {
  paths.insert("transpose unit " + std::to_string(body.shuffle.unit));
  paths.insert(body.down_a ? "transpose down a" : "transpose down b");
  if (body.overhang > 0) paths.insert("transpose overhang");
}

/// All that the plain operations can take.
inline path_set all_paths() {
  return {"linear",
          "rows32 even",
          "rows32 gathered",
          "rows32 constant side",
          "rows32 copied side",
          "rows64 even",
          "rows64 gathered",
          "rows64 constant side",
          "rows64 copied side",
          "rows in place",
          "rows constant by plane",
          "rows several chunks",
          "ragged",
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
