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

template <class Walk>
void note_walk(const Walk& /*walk*/, const std::string& /*prefix*/, const path_notes& /*notes*/) {}

template <class Index, int MaxAxes>
void note_walk(const hipblit::detail::indexed_walk<Index, MaxAxes>& walk, const std::string& prefix,
               const path_notes& notes) {
  const char* names[2][2] = {{"gather", "scatter"}, {"pad_sequences", "pack_sequences"}};
  notes.add(prefix + names[walk.position_axis >= 0][walk.scatters]);
}

template <class Index, class Op>
void note_features(const hipblit::detail::crop_rows_kernel<Index, Op>& body,
                   const path_notes& notes) {
  notes.add(std::string(sizeof(Index) == 4 ? "32" : "64") + (Op::converts ? " converting" : ""));
  notes.add("two layouts", body.shifted_width > 0);
}

template <class Op>
void note_features(const hipblit::detail::ragged_rows_kernel<Op>& /*body*/,
                   const path_notes& notes) {
  notes.add(Op::converts ? "converting" : "plain");
}

template <class Index, class Op, class Walk>
void note_features(const hipblit::detail::bordered_rows_kernel<Index, Op, Walk>& body,
                   const path_notes& notes) {
  const std::string bits = sizeof(Index) == 4 ? "32 " : "64 ";
  notes.add(bits + (body.groups.even_threads > 0 ? "even" : "strided"));
  notes.add(bits + "converting", Op::converts);
  note_walk(body.writer.rows, bits, notes);
  notes.add(
      bits + (body.writer.mode == hipblit::border::constant ? "constant side" : "copied side"),
      body.groups.zones[1].end > 0);
  notes.add("constant by plane", body.writer.constant.plane_words > 0);
  for (const auto& zone : body.groups.zones) {
    notes.add("several chunks",
              zone.end - zone.begin > 32 * zone.threads.value - 32 && zone.threads.value > 8);
  }
}

template <class Table>
void note_table(const Table& table, const path_notes& notes) {
  notes.add(Table::is_long ? "long table" : "short table");
  notes.add(table.splitting ? "split" : "concat");
  notes.add(table.even ? "equal" : "searched");
}

template <int Words, class Op>
void note_features(const hipblit::detail::concat_rows_kernel<Words, Op>& body,
                   const path_notes& notes) {
  note_table(body.table, notes);
  notes.add("converting", Op::converts);
  notes.add("several runs", body.run_bytes > 0);
  notes.add("inner axes", body.table.rank - body.table.row_axes > 1);
}

template <class Walk>
void note_features(const hipblit::detail::direct_copy_kernel<Walk>& body, const path_notes& notes) {
  note_walk(body.units, "", notes);
  notes.add("unit " + std::to_string(body.work.unit) + (body.work.depth > 1 ? " deep" : ""));
  notes.add("in place", body.border_only);
  notes.add("fill", body.fill_only);
  notes.add("gaps", body.has_gaps);
}

template <int Words>
void note_features(const hipblit::detail::direct_concat_kernel<Words>& body,
                   const path_notes& notes) {
  note_table(body.table, notes);
  notes.add("short columns", body.work.full_threads < body.work.threads);
}

inline void note_series(const hipblit::detail::tile_series& series, const path_notes& notes) {
  notes.add(series.period_bits > 0 ? "interleaved series" : "series", series.length > 1);
}

template <class Op>
void note_features(const hipblit::detail::box_tiles_kernel<Op>& body, const path_notes& notes) {
  notes.add(Op::converts ? (Op::table_bytes > 0 ? "requantizing" : "converting")
                         : "lane " + std::to_string(body.lane.bytes()));
  note_series(body.series, notes);
  notes.add("list", !Op::converts && body.parts[Op::converts ? 0 : 1].dst != 0);
  notes.add("channels in run", Op::converts && body.period.value > 4);
  notes.add(body.constant.plane_words > 0 ? "constant by plane" : "constant", body.has_constant);
  notes.add("converting with constant", Op::converts && body.has_constant);
  notes.add("source's axis innermost", body.tiles_inside[0].value > 1);
  notes.add("bordered series", body.series.length > 1 && body.border_count > 0);
  notes.add(Op::converts ? "converting gather" : "gather", body.gathered.at != 0);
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
  for (const char* kernel :
       {"buffer_copy", "ragged_rows", "batch_reset", "batch_groups", "batch_shares"})
    add(kernel, {"plain"});
  for (const char* kernel : {"concat_rows", "direct_concat"})
    add(kernel, {"long table", "short table", "split", "concat", "equal", "searched"});
  for (const char* kernel : {"box_tiles", "concat_tiles"})
    add(kernel, {"lane 1", "lane 2", "lane 4", "series", "interleaved series"});
  add("bordered_rows",
      {"32 even", "32 strided", "32 converting", "32 constant side", "32 copied side", "64 even",
       "64 strided", "64 converting", "64 constant side", "64 copied side", "constant by plane",
       "several chunks"});
  for (const char* call : {"gather", "scatter", "pad_sequences", "pack_sequences"}) {
    for (const char* kernel : {"bordered_rows 32", "bordered_rows 64", "direct_copy"})
      add(kernel, {call});
  }
  add("crop_rows", {"32", "64", "32 converting", "64 converting", "two layouts"});
  add("ragged_rows", {"converting"});
  add("box_tiles",
      {"gather", "converting gather", "converting with constant", "source's axis innermost"});
  add("concat_rows", {"converting", "several runs", "inner axes"});
  add("direct_copy", {"unit 1", "unit 1 deep", "unit 2", "unit 2 deep", "unit 4", "unit 4 deep",
                      "unit 8", "unit 8 deep", "unit 16", "in place", "fill", "gaps"});
  add("direct_concat", {"short columns"});
  add("box_tiles",
      {"requantizing", "converting", "list", "channels in run", "constant", "constant by plane",
       "bordered series", "overhang", "flip", "repeats", "broadcast series", "partial between runs",
       "converted planes", "border in run", "border between runs", "wrap between spans"});
  add("concat_tiles", {"requantizing lane 1", "requantizing lane 2", "requantizing lane 4", "split",
                       "concat", "groups", "outer axes"});
  return paths;
}

}  // namespace test
