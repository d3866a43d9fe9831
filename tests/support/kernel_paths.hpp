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

template <class Map, class Op>
void note_job(const hipblit::detail::job_geometry<Map>& geometry, const Op& op,
              const hipblit::detail::border_constant& constant, const path_notes& notes) {
  using namespace hipblit::detail;
  const Map& map = geometry.map;
  if constexpr (is_same<Map, single_map>) {
    notes.add(map.has_source != 0 ? "view" : "fill");
  } else if constexpr (is_same<Map, index_map>) {
    notes.add(geometry.writes_mapped != 0 ? "scatter" : "gather");
    notes.add("several indexed axes", map.indexed_rank > 1);
  } else if constexpr (is_same<Map, sequence_map>) {
    notes.add(geometry.writes_mapped != 0 ? "pack_sequences" : "pad_sequences");
  } else if constexpr (Map::may_skip) {
    notes.add(is_same<Map, page_map> ? "gather_pages" : "copy_indexed");
  } else if constexpr (is_same<Map, crop_map>) {
    notes.add("crops");
  } else {
    notes.add(geometry.writes_mapped != 0 ? "split" : "list");
  }
  notes.add(Op::converts ? "converting" : "lane " + std::to_string(op.to.bytes));
  notes.add("requantizing", op.table_bytes() > 0);
  notes.add("varying scales", geometry.has_operands != 0);
  notes.add(constant.is_uniform ? "constant" : "constant by channel", constant.is_used);
  notes.add("repeats along a mapped axis", geometry.repeat.is_mapped != 0);
  notes.add("repeats across scales", geometry.repeat.scale_stride != 0);
  notes.add("repeats in groups", geometry.repeat.group_mask != 0);
  notes.add("converted constant", constant.is_converted);
  for (int k = 0; k < geometry.rank; ++k)
    notes.add("copied border",
              geometry.axes[k].is_mapped != 0 && map.mode != hipblit::border::constant);
}

template <class Map, class Op, int Lanes, int Count, int Jobs>
void note_features(const hipblit::detail::elementwise_kernel<Map, Op, Lanes, Count, Jobs>& body,
                   const path_notes& notes) {
  note_job(body.jobs[0].geometry, body.op, body.constant, notes);
  notes.add("converting vectors", Lanes > 1);
  notes.add(Lanes > 1 ? "vectors of pairs" : "pairs", hipblit::detail::has_pairs<Op>);
  notes.add("rounds", body.rounds > 1);
  notes.add("in place", Jobs == 1 && body.skips_in_place);
  notes.add("squares", std::is_same_v<Op, hipblit::detail::transposing<16 / Count>> ||
                           std::is_same_v<Op, hipblit::detail::transposing<1>>);
}

template <class Map, class Op, int Lanes>
void note_features(const hipblit::detail::rows_kernel<Map, Op, Lanes>& body,
                   const path_notes& notes) {
  note_job(body.job.geometry, body.op, body.constant, notes);
  notes.add("strided", body.row.is_strided != 0);
  notes.add("repeats within a row", body.row.repeats_within != 0);
  notes.add("joined", body.row.is_joined != 0);
  notes.add("row of several axes", body.row.axes > 1);
}

template <class Map, class Op, int Lanes>
void note_features(const hipblit::detail::tiled_kernel<Map, Op, Lanes>& body,
                   const path_notes& notes) {
  const auto& tile = body.tile;
  note_job(body.job.geometry, body.op, body.constant, notes);
  notes.add(tile.steps_along_run != 0 ? "steps along runs" : "steps across runs", tile.steps > 1);
  notes.add(tile.load_spacing == 0 ? "loads along runs" : "loads across runs");
  notes.add("maps within a tile", tile.maps_in_tile != 0);
  notes.add("two tables", tile.levels[0].entries > 0 && tile.levels[1].entries > 0);
  notes.add("inverse", tile.inverse_lanes > 0);
  notes.add("rounds", tile.rounds.axis >= 0);
  notes.add("halo", tile.halo > 0);
  notes.add("skewed", tile.is_skewed != 0);
  notes.add("padded", tile.padded.bytes > 0);
}

template <int Lanes, int Pieces>
void note_features(const hipblit::detail::groups_kernel<Lanes, Pieces>& body,
                   const path_notes& notes) {
  notes.add("lanes " + std::to_string(Lanes));
  notes.add("short", body.is_short);
  notes.add("two for a team", body.jobs[0].second_scale != 0);
  notes.add("rounds", body.jobs[0].rounds > 1);
  notes.add("wide team", body.jobs[0].team.value > hipblit::detail::exchange_width);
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
  for (const char* kernel : {"elementwise", "rows", "tiled"}) {
    add(kernel, {"view", "list", "split", "gather", "scatter", "several indexed axes", "lane 1",
                 "lane 2", "lane 4", "converting", "requantizing", "constant",
                 "constant by channel", "copied border"});
  }
  for (const char* kernel : {"elementwise", "rows"}) {
    add(kernel, {"fill", "pad_sequences", "pack_sequences", "crops", "varying scales",
                 "converted constant", "repeats along a mapped axis", "repeats in groups"});
  }
  add("elementwise", {"lane 8", "lane 16", "converting vectors", "in place", "squares",
                      "repeats across scales", "rounds"});
  add("rows", {"strided", "repeats within a row", "joined", "row of several axes"});
  add("tiled",
      {"steps along runs", "steps across runs", "loads along runs", "loads across runs",
       "maps within a tile", "two tables", "inverse", "rounds", "halo", "skewed", "padded"});
  return paths;
}

}  // namespace test
