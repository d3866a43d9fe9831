#pragma once

// Names for the ways through the kernels, read from their arguments.

#include <hipblit/hipblit.hpp>
#include <set>
#include <string>

namespace test {

using path_set = std::set<std::string>;

/// Notes a kernel's name, and each feature that it `has`.
struct path_notes {
  std::string kernel;
  path_set& paths;

  void add(const std::string& feature, bool has = true) const {
    if (has) paths.insert(kernel + " " + feature);
  }
};

template <class Body>
void note_features(const Body& /*body*/, const path_notes& notes) {
  notes.add("plain");
}

inline void note_walk(const hipblit::detail::view_walk& walk, const path_notes& notes) {
  notes.add("fill", walk.fill_only);
  notes.add("in place", walk.border_only);
}

inline void note_walk(const hipblit::detail::index_walk& walk, const path_notes& notes) {
  const char* names[2][2] = {{"gather", "scatter"}, {"pad_sequences", "pack_sequences"}};
  notes.add(names[walk.has_sequences][walk.scatters]);
  notes.add("series of indices", walk.series_role == hipblit::detail::axis_role::entry);
  notes.add("series of positions", walk.series_role == hipblit::detail::axis_role::position);
  notes.add("several axes", walk.indexed_rank > 1);
  notes.add("along a sequence", walk.along_role == hipblit::detail::axis_role::position);
  notes.add(std::string("along indices of a ") + names[0][walk.scatters],
            walk.along_role == hipblit::detail::axis_role::entry);
}

inline void note_walk(const hipblit::detail::crop_walk& /*walk*/, const path_notes& notes) {
  notes.add("crops");
}

template <int Words>
void note_walk(const hipblit::detail::ragged_walk<Words>& /*walk*/, const path_notes& notes) {
  notes.add("ragged");
}

template <int Words, bool Strided>
void note_walk(const hipblit::detail::join_walk<Words, Strided>& /*walk*/,
               const path_notes& notes) {
  notes.add(Words == hipblit::detail::short_table_words ? "short table" : "long table");
}

template <class Walk, class Op, int Jobs>
void note_strips(const hipblit::detail::strip_work<Walk, Op, Jobs>& body, const path_notes& notes) {
  const hipblit::detail::row_format& row = body.walks[0].row;
  note_walk(body.walks[0], notes);
  notes.add(Op::converts ? (Op::table_bytes > 0 ? "requantizing" : "converting")
                         : "lane " + std::to_string(row.size.dst_bytes()));
  notes.add("aligned source", row.aligned_source);
  notes.add("interleaved", row.interleaved);
  notes.add("groups", body.walks[0].group.value > 1);
  notes.add("prefetches", row.prefetches);
  notes.add("converted constant", body.converts_constant);
  notes.add("scales along a row", row.operand_step[0] != 0);
  notes.add(body.walks[0].mode == hipblit::border::constant ? "constant side" : "copied side",
            row.along.before != 0);
}

template <class Walk, class Op, int Jobs>
void note_features(const hipblit::detail::runs_kernel<Walk, Op, Jobs>& body,
                   const path_notes& notes) {
  note_strips(body, notes);
}

template <class Walk, class Op, int Jobs>
void note_features(const hipblit::detail::direct_kernel<Walk, Op, Jobs>& body,
                   const path_notes& notes) {
  note_strips(body, notes);
  const hipblit::detail::series_format& series = body.walks[0].series;
  const hipblit::detail::row_format& row = body.walks[0].row;
  notes.add("series along a row",
            series.axis < 0 && row.lanes > row.threads.value * row.size.count);
  notes.add("series of rows", series.axis >= 0);
  notes.add("series of factors", series.changes_each_step);
}

template <class Walk, class Op, int Jobs>
void note_features(const hipblit::detail::squares_kernel<Walk, Op, Jobs>& body,
                   const path_notes& notes) {
  notes.add(Op::converts ? "converting"
                         : "lane " + std::to_string(body.walks[0].row.size.dst_bytes()));
}

inline void note_series(const hipblit::detail::tile_series& series, const path_notes& notes) {
  notes.add(series.period_bits > 0 ? "interleaved series" : "series", series.length > 1);
}

template <class Op, bool Indexed>
void note_features(const hipblit::detail::box_tiles_kernel<Op, Indexed>& body,
                   const path_notes& notes) {
  notes.add(Op::converts ? (Op::table_bytes > 0 ? "requantizing" : "converting")
                         : "lane " + std::to_string(body.lane.bytes()));
  note_series(body.series, notes);
  notes.add("list", std::size(body.parts) > 1 && body.parts[1 % std::size(body.parts)].dst != 0);
  notes.add("channels in run", Op::converts && body.period.value > 4);
  notes.add(body.constant.plane_words > 0 ? "constant by plane" : "constant", body.has_constant);
  notes.add("converting with constant", Op::converts && body.has_constant);
  notes.add("source's axis innermost", body.tiles_inside[0].value > 1);
  notes.add("bordered series", body.series.length > 1 && body.border_count > 0);
  notes.add(Op::converts ? "converting indexed" : "indexed", Indexed);
  notes.add("overhang", body.sector_mask != 0);
  notes.add("flip", body.first_place != 0);
  notes.add("broadcast series", body.series.length > 1 && body.src_step == 0);
  notes.add("repeats", body.repeats.count > 1);
  notes.add("partial between runs",
            body.partial_digits[0].base > 1 && body.partial_digits[1].base > 1);
  notes.add("converted planes", Op::converts && body.channel_axis >= 0);
  for (int b = 0; b < body.border_count; ++b) {
    notes.add(b < body.run_borders ? "border in run" : "border between runs");
    notes.add("wrap between spans", body.borders[b].wrap_shift != 0);
  }
}

template <class Op>
void note_features(const hipblit::detail::concat_tiles_kernel<Op>& body, const path_notes& notes) {
  notes.add((Op::converts ? "requantizing lane " : "lane ") + std::to_string(body.lane.bytes()));
  notes.add(body.table.splitting ? "split" : "concat");
  notes.add("groups", body.groups.value > 1);
  notes.add("outer axes", body.table.rank > 1);
  note_series(body.series, notes);
}

template <class Body>
void note_paths(const Body& body, path_set& paths) {
  note_features(body, {Body::name, paths});
}

/// All that the operations can take with types that are known at compile time.
inline path_set all_paths() {
  path_set paths;
  const auto add = [&](const char* kernel, std::initializer_list<const char*> features) {
    for (const char* feature : features) path_notes{kernel, paths}.add(feature);
  };
  for (const char* kernel : {"buffer_copy", "batch_reset", "batch_groups", "batch_shares"})
    add(kernel, {"plain"});
  for (const char* kernel : {"runs", "direct"}) {
    add(kernel, {"fill",
                 "gather",
                 "scatter",
                 "pad_sequences",
                 "pack_sequences",
                 "several axes",
                 "along a sequence",
                 "crops",
                 "ragged",
                 "short table",
                 "long table",
                 "requantizing",
                 "converting",
                 "lane 1",
                 "prefetches",
                 "converted constant",
                 "scales along a row",
                 "constant side",
                 "copied side",
                 "aligned source"});
  }
  add("direct", {"series along a row", "series of rows", "series of factors", "series of indices",
                 "series of positions"});
  add("direct", {"in place", "along indices of a gather", "along indices of a scatter", "lane 2",
                 "lane 4", "lane 8", "interleaved", "groups"});
  add("squares", {"converting", "lane 1", "lane 2", "lane 4", "lane 8"});
  for (const char* kernel : {"box_tiles", "concat_tiles"})
    add(kernel, {"lane 1", "lane 2", "lane 4", "series", "interleaved series"});
  add("box_tiles",
      {"indexed", "converting indexed", "converting with constant", "source's axis innermost"});
  add("box_tiles",
      {"requantizing", "converting", "list", "channels in run", "constant", "constant by plane",
       "bordered series", "overhang", "flip", "repeats", "broadcast series", "partial between runs",
       "converted planes", "border in run", "border between runs", "wrap between spans"});
  add("concat_tiles", {"requantizing lane 1", "requantizing lane 2", "requantizing lane 4", "split",
                       "concat", "groups", "outer axes"});
  return paths;
}

}  // namespace test
